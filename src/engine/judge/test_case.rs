//! A case with its data at hand, and that data as programs get it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::model::{CaseResult, Data, Purpose, Verdict};
use crate::base::store::Key;
use crate::engine::problem::CaseSettings;

#[derive(Clone, Debug)]
pub(crate) struct TestCase {
    pub name: String,
    pub sample: bool,
    pub input: Data,
    /// Without one, a program is run but its output is not checked.
    pub answer: Option<Data>,
    pub settings: Arc<CaseSettings>,
    /// What the runs on it are for.
    pub purpose: Purpose,
}

impl TestCase {
    /// The same case, for runs that confirm what a search has found.
    pub fn to_confirm(&self) -> Self {
        Self { purpose: Purpose::Confirmation, ..self.clone() }
    }
    /// What is put in the working folder of a program that runs on it, by name.
    pub fn files(&self) -> Result<Vec<(PathBuf, Data)>> {
        self.settings.listed_files()
    }

    /// Its input, or the source of its unit test.
    pub fn shown_input(&self) -> Data {
        let source = self.settings.test.as_ref().filter(|(_, source)| !source.is_empty());
        source.map_or(self.input.clone(), |(_, source)| source.clone().into_bytes().into())
    }

    /// As many of its files as a report has room for.
    pub fn shown_files(&self) -> Result<impl Iterator<Item = (PathBuf, Data)>> {
        Ok(self.files()?.into_iter().take(10))
    }

    /// Whether students may see its data. A statement may show other files in its place.
    pub fn is_public(&self) -> bool {
        let is_input = |(_, path): &(_, PathBuf)| self.input.path() == Some(path);
        self.sample
            && !self.settings.hides_details
            && self.settings.shown.as_ref().is_none_or(|shown| shown.iter().any(is_input))
    }

    /// Everything about it that decides a result.
    pub fn identity(&self) -> Result<Key> {
        let CaseSettings {
            comparison,
            arguments,
            checker_arguments,
            score_file,
            hides_details,
            time_share,
            memory_share,
            kind,
            exit,
            demands,
            describes_answer,
            stdin,
            ..
        } = &*self.settings;
        let mut key = Key::new("case")
            .with_value(&(comparison, arguments, checker_arguments, score_file, hides_details))
            .with_value(&(time_share, memory_share, self.is_public()))
            .with_value(&(kind, exit, demands, describes_answer))
            .with_data(&self.input)?;
        key = stdin.iter().try_fold(key, Key::with_data)?;
        for (name, file) in self.files()? {
            key = key.with_value(&name).with_data(&file)?;
        }
        self.answer.as_ref().map_or(Ok(key), |answer| key.with_data(answer))
    }

    /// A result for it with nothing measured.
    pub(super) fn result(&self, verdict: Verdict, message: String) -> CaseResult {
        CaseResult { sample: self.sample, ..CaseResult::new(&self.name, verdict, message) }
    }
}

/// One file as the submission gets it, and as the jury's programs do. The two differ only in where
/// they lie: a checker needs a path, and the submission must not learn one.
pub(super) struct CaseFile {
    pub loaded: Data,
    pub named: Data,
}

impl CaseFile {
    /// With a line break at the end of its last line.
    pub fn completed(self, scratch: &Path) -> Result<Self> {
        let loaded = self.loaded.with_final_newline(scratch)?;
        Ok(Self { named: loaded.clone(), loaded })
    }

    pub fn raw(data: &Data) -> Result<Self> {
        Ok(Self { loaded: data.loaded()?, named: data.clone() })
    }

    /// Without a byte-order mark, and with LF line ends.
    pub fn normalized(data: &Data, scratch: &Path) -> Result<Self> {
        let raw = Self::raw(data)?;
        if !raw.loaded.looks_like_windows()? {
            return Ok(raw);
        }
        let loaded = raw.loaded.unix(scratch)?;
        Ok(Self { named: loaded.clone(), loaded })
    }
}
