//! A copy of the sources with probes: calls that record what the program does.
//!
//! The probes call the language's probe runtime. Coverage tools would not do: they know nothing of
//! output or of uninitialised variables, and they differ from compiler to compiler.

use std::path::PathBuf;

use super::file::SourceFile;
use super::site::{Site, Sites};
use super::wrap::{Wrap, wrapped};
use crate::analysis::language::Facts;
use crate::engine::judge::crash::Place;
use crate::engine::program::Variant;

/// Says after how much CPU time a traced program stops itself.
pub(crate) const TIME_VARIABLE: &str = "GRADER_TRACE_MS";

/// A place where the compiler says that a wide number is converted to `int`.
pub(crate) struct Narrowing {
    pub place: Place,
    pub column: usize,
}

#[derive(Default)]
pub(crate) struct Probed {
    sites: Sites,
    texts: Vec<(PathBuf, Vec<u8>)>,
    facts: Option<&'static Facts>,
}

impl Probed {
    /// With `narrowings`, even an empty list, it also watches for numbers that do not fit.
    pub fn for_tracing(files: &[SourceFile], narrowings: Option<&[Narrowing]>) -> Self {
        let mut probed = Self::default();
        for file in files {
            let mut probes = file.language.trace_probes(file, &mut probed.sites);
            if let Some(narrowings) = narrowings {
                let own = narrowings.iter().filter(|it| it.place.path == file.path);
                let own = Vec::from_iter(own);
                probes.extend(file.language.overflow_probes(file, &mut probed.sites, &own));
            }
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
        self.facts = Some(file.facts());
        let first = wraps.iter().map(|wrap| wrap.range.start).min();
        wraps.splice(0..0, file.language.probe_header(file, first));
        if !wraps.is_empty() {
            self.texts.push((file.path.clone(), wrapped(&file.bytes, &wraps)));
        }
    }

    pub fn variant(&self) -> Variant {
        Variant {
            texts: self.texts.clone(),
            helper: self.facts.map(|facts| facts.probe_runtime),
            flags: self.facts.map_or(&[], |facts| facts.quick_flags),
            ..Variant::default()
        }
    }

    pub fn site(&self, number: usize) -> Option<&Site> {
        self.sites.0.get(number.checked_sub(1)?)
    }

    pub fn sites(&self) -> impl Iterator<Item = (usize, &Site)> {
        (1..).zip(&self.sites.0)
    }
}
