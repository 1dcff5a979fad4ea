//! The libraries that a project's manifest asks for: Cargo's crates, Go's modules and jars.
//!
//! Nothing is ever downloaded. The project's own tool builds the libraries once, in the sandbox,
//! from what the user has fetched. The program itself is then compiled like any other.

mod cargo;
mod cargo_manifest;
mod go;
pub(super) mod jars;
pub(super) mod rust_modules;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cargo::Crates;
use go::GoModule;

use super::builder::Builder;
use super::built::CompileError;
use super::compilation::Compilation;
use crate::base::error::{Error, Result};
use crate::base::store::Key;
use crate::engine::exec::{IsCancelled, Slot};
use crate::platform::Command;

/// The content of files, by their paths.
pub(super) type Files = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Clone, Default)]
pub(super) enum Packages {
    #[default]
    None,
    Cargo(Crates),
    Go(GoModule),
    /// The manifest cannot be followed.
    Unusable(Error),
}

/// Whether the libraries are ready, or the author's own library or manifest has an error.
pub(super) type Readiness = Result<(), CompileError>;

impl Packages {
    /// What decides a build, besides the program's own files.
    pub fn key(&self) -> Key {
        match self {
            Self::Cargo(crates) => crates.key(),
            _ => Key::default(),
        }
    }
}

fn with_files(key: Key, files: &Files) -> Key {
    files.iter().fold(key, |key, (name, content)| key.with_value(name).with(content))
}

fn place_all(slot: &mut Slot, files: &Files) -> Result<()> {
    files.iter().try_for_each(|(name, content)| slot.place(name, &content.clone().into()))
}

/// Replaces a variable of the command's environment.
fn set_variable(command: &mut Command, name: &str, value: impl AsRef<Path>) {
    let start = format!("{name}=");
    command.environment.retain(|it| !it.as_encoded_bytes().starts_with(start.as_bytes()));
    command.environment.push([start.as_ref(), value.as_ref().as_os_str()].into_iter().collect());
}

impl Builder {
    /// Builds the program's libraries if need be, and lets `command` use them in `slot`.
    /// Fails if this machine lacks them.
    pub(super) fn use_packages(
        &self,
        compilation: &Compilation,
        slot: &mut Slot,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<Readiness> {
        match &compilation.sources.packages {
            Packages::None => Ok(Ok(())),
            Packages::Cargo(crates) => crates.supply(self, compilation, command, is_cancelled),
            Packages::Go(module) => module.supply(self, compilation, slot, command, is_cancelled),
            Packages::Unusable(error) => {
                Ok(Err(CompileError { message: error.to_note(), is_certain: true }))
            }
        }
    }
}
