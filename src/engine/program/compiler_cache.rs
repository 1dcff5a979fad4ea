//! A compiler's own cache, filled once by a command that sees no submission.
//!
//! Each build gets it as links in its own folder, and can only read what they point to. What the
//! build adds goes with that folder, so no submission reaches another through the cache.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::builder::Builder;
use super::compilation::Compilation;
use super::compiler::{SHARED_WORK_TIME, mirror, run_within};
use crate::base::error::{Context, Result, bail};
use crate::base::store::Key;
use crate::engine::exec::{IsCancelled, Slot};
use crate::platform::{self, Command};

/// Within the entry.
const HOME: &str = "home";
/// Smaller files are copied, as a compiler rewrites its bookkeeping in place.
const LINKED_BYTES: u64 = 64;

/// Puts the files of `cache` into `slot`, where `command` can read them and cannot change them.
pub(super) fn lay_cache(cache: &Path, slot: &mut Slot, command: &mut Command) -> Result<()> {
    let share = |from: &Path, to: &Path| {
        let _ = fs::remove_file(to);
        match from.metadata()?.len() {
            ..LINKED_BYTES => copy_with_time(from, to),
            _ => platform::link_file(from, to),
        }
    };
    command.readable.push(cache.into());
    mirror(cache, slot.folder_to_fill(), |_| true, share)
}

/// Cargo tells by the times of its files what it must build again.
pub(super) fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
    io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}

impl Builder {
    /// Lays the warm cache into `slot`, where `command` is about to run.
    pub(super) fn use_warm_cache(
        &self,
        compilation: &Compilation,
        slot: &mut Slot,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        let line = &compilation.sources.language.warm_up;
        if line.0.is_empty() {
            return Ok(());
        }
        let warm_up = compilation.compiler(self, line)?;
        let key = Key::new("warm-up").with(compilation.tool.identity);
        let key = key.with_value(&(&warm_up.arguments, &warm_up.environment));
        let fill = |entry: &Path| self.warm_up(warm_up, &entry.join(HOME), is_cancelled);
        let home = self.exclusively(key, || self.store.get_or_put(key, fill))?.join(HOME);
        lay_cache(&home, slot, command)
    }

    /// Leaves `home` empty if the compiler refuses. Builds are then slower, and no more.
    fn warm_up(&self, command: Command, home: &Path, is_cancelled: IsCancelled) -> Result<()> {
        fs::create_dir(home).at(home)?;
        let mut slot = self.executor.slot()?;
        match run_within(SHARED_WORK_TIME, &self.executor, &mut slot, command, is_cancelled)? {
            Ok(_) => mirror(slot.folder(), home, |_| true, |from, to| fs::copy(from, to).map(drop)),
            Err(error) if error.is_certain => Ok(()),
            Err(error) => {
                bail!(
                    kind = NoToolchain,
                    "the compiler's cache could not be filled: {}",
                    error.message
                )
            }
        }
    }
}
