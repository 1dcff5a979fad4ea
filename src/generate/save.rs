//! Storing one more case among a problem's.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bail};
use crate::files;
use crate::judge::TestCase;
use crate::problem::{Answer, Problem};

pub(super) fn writable_folder(problem: &Problem) -> Result<&Path> {
    let refusal = || {
        Error::new(format!(
            "{} is bundled or in another tool's format, so nothing is written into it",
            problem.id()
        ))
    };
    problem.origin().case_folder.as_deref().ok_or_else(refusal)
}

/// New answers are named like the problem's others.
pub(super) fn answer_extension(problem: &Problem) -> &'static str {
    let uses_out = problem.tests().cases.iter().any(
        |case| matches!(&case.answer, Answer::Stored(path) if files::extension(path) == "out"),
    );
    if uses_out { "out" } else { "ans" }
}

/// Two free paths for a case.
pub(crate) struct NewCaseFiles {
    input: PathBuf,
    answer: PathBuf,
}

impl NewCaseFiles {
    /// In `folder` or the problem's own; as `name`, or else as the first free `prefix-N`.
    pub fn find(
        problem: &Problem,
        folder: Option<&Path>,
        name: Option<&str>,
        prefix: &str,
    ) -> Result<Self> {
        let folder = folder.map_or_else(|| writable_folder(problem), Ok)?;
        let path = |name: &str, extension: &str| folder.join(format!("{name}.{extension}"));
        let is_free = |name: &String| {
            !problem.tests().cases.iter().any(|case| case.name.eq_ignore_ascii_case(name))
                && ["in", "ans", "out"].iter().all(|extension| !path(name, extension).exists())
        };
        let name = match name {
            Some(name) if !files::stays_inside(Path::new(name)) || files::is_junk(name) => {
                bail!("`{name}` cannot be a case's name")
            }
            Some(name) if is_free(&name.to_owned()) => name.to_owned(),
            Some(name) => bail!("there is already a case `{name}`"),
            None => {
                (1..).map(|number| format!("{prefix}-{number}")).find(is_free).unwrap_or_default()
            }
        };
        Ok(Self { input: path(&name, "in"), answer: path(&name, answer_extension(problem)) })
    }

    pub(super) fn name(&self) -> String {
        files::stem(&self.input)
    }

    /// Returns the input's path.
    pub fn fill(self, case: &TestCase) -> Result<PathBuf> {
        if self.input.exists() || self.answer.exists() {
            bail!("{} has appeared meanwhile, and is left as it is", self.input.display());
        }
        // The answer first: an input alone would be a case with no answer.
        if let Some(answer) = &case.answer {
            files::write_with(&self.answer, |file| answer.write_to(file))?;
        }
        files::write_with(&self.input, |file| case.input.write_to(file)).map(|()| self.input)
    }
}
