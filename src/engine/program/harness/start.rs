//! Starting a built program's harness in place of its `main`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Entry, Fitting, is_harness, wire};
use crate::base::error::{Error, Result, bail};
use crate::base::files;
use crate::base::model::{CaseKind, Data, Framework};
use crate::engine::program::packages::jars::extend_class_path;
use crate::engine::program::{Program, Sources};
use crate::input::call::Call;

#[derive(Debug)]
pub(crate) struct HarnessStarts {
    fitting: Fitting,
    /// Where the built program lies.
    folder: PathBuf,
    main: PathBuf,
    /// Tests may start the program themselves, or open its files, in their working folder.
    test_files: Vec<(PathBuf, Data)>,
}

impl HarnessStarts {
    /// `None` if the program has no harness.
    pub fn of(sources: &Sources, folder: &Path) -> Option<Self> {
        let Fitting { calls, tests, .. } = &sources.fitting;
        let is_needed = |name: &&PathBuf| {
            tests.is_some() && !is_harness(name) && files::extension(name) != "java"
        };
        let names = sources.files.keys().filter(is_needed);
        (calls.is_some() || tests.is_some()).then(|| Self {
            test_files: names.map(|name| (name.clone(), Data::File(folder.join(name)))).collect(),
            fitting: sources.fitting.clone(),
            main: folder.join(&sources.main),
            folder: folder.to_owned(),
        })
    }

    fn enter(&self, entry: &Entry, program: &mut Program) -> Result<()> {
        let words = &mut program.arguments;
        match entry {
            Entry::Script { script, host } => {
                let place = words.iter().position(|word| *word == self.main).unwrap_or(0);
                words.splice(place..=place, [script, host].map(|it| self.folder.join(it).into()));
            }
            Entry::Class(name) => {
                // The jars come first, so that no class of the submission replaces one of theirs.
                extend_class_path(words, &self.fitting.libraries, &[])?;
                words.splice(words.len() - 1.., [OsString::from(name)]);
                // Maven and Gradle switch `assert` on for tests.
                words.splice(1..1, (program.kind == CaseKind::UnitTest).then(|| "-ea".into()));
            }
            Entry::Constructor => program.environment.push("GRADER_CALL=1".into()),
        }
        Ok(())
    }
}

impl Program {
    /// The same program, as the cases of this kind start it.
    pub fn for_kind(&self, kind: CaseKind) -> Result<Cow<'_, Self>> {
        if kind == self.kind {
            return Ok(Cow::Borrowed(self));
        }
        let entry = self.harness.as_deref().and_then(|harness| match kind {
            CaseKind::Call => Some((harness, harness.fitting.calls.as_ref()?)),
            _ => Some((harness, &harness.fitting.tests.as_ref()?.0)),
        });
        let Some((harness, entry)) = entry else {
            bail!("{} has no source whose functions could be called", self.label);
        };
        let mut program = Self { kind, warm: self.warm.for_kind(kind), ..self.clone() };
        harness.enter(entry, &mut program)?;
        if kind == CaseKind::UnitTest {
            program.data_files.extend(harness.test_files.iter().cloned());
        }
        Ok(Cow::Owned(program))
    }

    /// Set if it starts a unit test.
    pub fn framework(&self) -> Option<Framework> {
        let (_, framework) = self.harness.as_ref()?.fitting.tests.as_ref()?;
        (self.kind == CaseKind::UnitTest).then_some(*framework)
    }

    /// What its harness must be told in order to make a call, or to run the test with an id.
    pub fn request(&self, wanted: &str) -> Result<String> {
        let compiled = self.harness.as_ref().and_then(|it| it.fitting.compiled_calls.as_ref());
        match (self.framework(), compiled) {
            (Some(framework), _) => Ok(format!("{framework:?}\n").to_lowercase() + wanted),
            (None, None) => Ok(wanted.to_owned()),
            (None, Some(compiled)) => {
                wire::request(compiled, &Call::parse(wanted)).ok_or_else(|| {
                    Error::new(
                        "in a compiled language, a new call must have the form of a case's call",
                    )
                })
            }
        }
    }
}
