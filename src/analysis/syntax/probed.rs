//! A copy of the sources with probes: calls that record what the program does.
//!
//! The probes call the language's probe runtime. Coverage tools would not do: they know nothing of
//! output or of uninitialised variables, and they differ from compiler to compiler.

use std::path::PathBuf;

use super::file::SourceFile;
use super::site::{Site, Sites};
use super::wrap::{Wrap, wrapped};
use crate::engine::judge::crash::Place;
use crate::engine::program::Variant;

/// Quick to compile, true to the source's lines, and not stopped by a user's `-Werror`.
pub(crate) const PLAIN_FLAGS: &[&str] = &["-O0", "-g", "-w"];
/// Says after how much CPU time a traced program stops itself.
pub(crate) const TIME_VARIABLE: &str = "GRADER_TRACE_MS";

#[derive(Default)]
pub(crate) struct Probed {
    sites: Sites,
    texts: Vec<(PathBuf, Vec<u8>)>,
    runtime: Option<(&'static str, &'static str)>,
}

impl Probed {
    pub fn for_tracing(files: &[SourceFile]) -> Self {
        let mut probed = Self::default();
        for file in files {
            let probes = file.language.trace_probes(file, &mut probed.sites);
            probed.add(file, probes);
        }
        probed
    }

    /// `None` if the line has no variables with a number in them.
    pub fn for_values(files: &[SourceFile], place: &Place) -> Option<Self> {
        let file = files.iter().find(|file| file.path == place.path)?;
        let mut probed = Self::default();
        probed.add(file, file.language.value_probes(file, place.line));
        (!probed.texts.is_empty()).then_some(probed)
    }

    /// `wraps` may use all that the runtime offers.
    pub fn add(&mut self, file: &SourceFile, mut wraps: Vec<Wrap>) {
        self.runtime = Some(file.facts().probe_runtime);
        let Some(first) = wraps.iter().map(|wrap| wrap.range.start).min() else { return };
        wraps.splice(0..0, file.language.probe_header(file, first));
        self.texts.push((file.path.clone(), wrapped(&file.bytes, &wraps)));
    }

    pub fn variant(&self) -> Variant {
        let texts = self.texts.clone();
        Variant { texts, helper: self.runtime, flags: PLAIN_FLAGS, ..Variant::default() }
    }

    pub fn site(&self, number: usize) -> Option<&Site> {
        self.sites.0.get(number.checked_sub(1)?)
    }

    pub fn sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        (1..).zip(&self.sites.0)
    }
}
