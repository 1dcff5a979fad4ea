//! A copy of the sources with calls in it that tell what the program does.
//!
//! The calls go to `runtime.c` or `runtime.py`, and `trace` reads what those write. Coverage tools
//! know nothing of output or of unset variables, and differ from compiler to compiler.

mod c;
mod loops;
mod python;
mod site;

pub(super) use site::{Role, Site};

use std::path::PathBuf;

use super::subject::PLAIN_FLAGS;
use crate::analysis::syntax::{Dialect, SourceFile, Wrap, wrapped};
use crate::engine::judge::crash::Place;
use crate::engine::program::Variant;

/// The variable that holds the number of the edit to switch on, and its source.
pub(super) const CHOSEN_EDIT: &str = "grader_edit";
pub(super) const EDIT_VARIABLE: &str = "GRADER_EDIT";
/// Says after how much CPU time a traced program stops itself.
pub(super) const TIME_VARIABLE: &str = "GRADER_TRACE_MS";

#[derive(Default)]
pub(super) struct Probed {
    sites: site::Sites,
    texts: Vec<(PathBuf, Vec<u8>)>,
    is_python: bool,
}

impl Probed {
    pub fn for_tracing(files: &[SourceFile]) -> Self {
        let mut probed = Self::default();
        for file in files {
            let wraps = match file.dialect {
                Dialect::Python => python::wraps(file, &mut probed.sites),
                Dialect::C | Dialect::Cpp => c::wraps(file, &mut probed.sites),
            };
            probed.add(file, wraps);
        }
        probed
    }

    /// Unset if the line has no variables with a number in them.
    pub fn for_values(files: &[SourceFile], place: &Place) -> Option<Self> {
        let file =
            files.iter().find(|file| file.path == place.path && file.dialect != Dialect::Python)?;
        let mut probed = Self::default();
        probed.add(file, c::value_wraps(file, place.line));
        (!probed.texts.is_empty()).then_some(probed)
    }

    /// `wraps` may use all that the runtime offers.
    pub fn add(&mut self, file: &SourceFile, mut wraps: Vec<Wrap>) {
        self.is_python = file.dialect == Dialect::Python;
        let Some(first) = wraps.iter().map(|wrap| wrap.range.start).min() else { return };
        let opening =
            if self.is_python { python::import(file) } else { c::declarations(file, first) };
        wraps.splice(0..0, opening);
        self.texts.push((file.path.clone(), wrapped(&file.bytes, &wraps)));
    }

    pub fn variant(&self) -> Variant {
        let helper = if self.is_python {
            ("grader_runtime.py", include_str!("runtime.py"))
        } else {
            ("grader_runtime.c", include_str!("runtime.c"))
        };
        Variant {
            texts: self.texts.clone(),
            helper: Some(helper),
            flags: PLAIN_FLAGS,
            ..Variant::default()
        }
    }

    pub fn site(&self, number: usize) -> Option<&Site> {
        self.sites.get(number)
    }

    pub fn sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        self.sites.all()
    }
}
