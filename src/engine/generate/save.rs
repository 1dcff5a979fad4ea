//! Storing one more case among a problem's.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Error, Result, bail};
use crate::base::files;
use crate::base::model::Data;
use crate::engine::judge::TestCase;
use crate::engine::problem::{ARGUMENTS_EXTENSION, FILES_EXTENSION, GUESSED_EXTENSION, Problem};

const GUESSED_TEXT: &str = "\
This case was made from a guessed description, so it changes no grade.
If the statement allows its input, delete this file to make the case count.
";

pub(super) fn writable_folder(problem: &Problem) -> Result<&Path> {
    let refusal = || {
        Error::new(format!(
            "cases cannot be saved in {}, because it is bundled, is in another tool's format or \
             keeps its cases elsewhere",
            problem.id()
        ))
    };
    problem.origin().case_folder.as_deref().ok_or_else(refusal)
}

/// New answers are named like the problem's others.
pub(super) fn answer_extension(problem: &Problem) -> &'static str {
    let mut answers = problem.tests().cases.iter().filter_map(|case| case.answer_file());
    if answers.any(|path| files::extension(path) == "out") { "out" } else { "ans" }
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
                && ["in", "ans", "out", ARGUMENTS_EXTENSION, FILES_EXTENSION, GUESSED_EXTENSION]
                    .iter()
                    .all(|extension| !path(name, extension).exists())
        };
        let name = match name {
            Some(name) if !files::stays_inside(Path::new(name)) || files::is_junk(name) => {
                bail!("`{name}` cannot be a case's name")
            }
            Some(name) if is_free(&name.to_owned()) => name.to_owned(),
            Some(name) => bail!("there is already a case `{name}`"),
            None => {
                let start = &problem.origin().case_prefix;
                (1..)
                    .map(|number| format!("{start}{prefix}-{number}"))
                    .find(is_free)
                    .unwrap_or_default()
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
            bail!(
                "another program has just created {}, so it was not replaced",
                self.input.display()
            );
        }
        for (path, data) in files_of_case(case, &self.input, &self.answer)? {
            files::write_with(&path, |file| data.write_to(file))?;
        }
        Ok(self.input)
    }
}

/// The files that store `case`, in the order in which to write them. If the grader is killed
/// between two of them, the folder has no case that judges wrongly.
pub(super) fn files_of_case(
    case: &TestCase,
    input: &Path,
    answer: &Path,
) -> Result<Vec<(PathBuf, Data)>> {
    let mut all = Vec::new();
    if case.settings.is_guessed {
        all.push((
            input.with_extension(GUESSED_EXTENSION),
            GUESSED_TEXT.as_bytes().to_vec().into(),
        ));
    }
    if !case.settings.arguments.is_empty() {
        let words = case.settings.arguments.iter().map(String::as_str);
        let line = shlex::try_join(words).at(input)? + "\n";
        all.push((input.with_extension(ARGUMENTS_EXTENSION), line.into_bytes().into()));
    }
    let folder = input.with_extension(FILES_EXTENSION);
    all.extend(case.files()?.into_iter().map(|(name, data)| (folder.join(name), data)));
    let mut pair = vec![(input.to_owned(), case.input.clone())];
    pair.extend(case.answer.clone().map(|data| (answer.to_owned(), data)));
    // An answer alone is no case, but an answer with arguments is one without input.
    if !case.settings.has_arguments_or_files() {
        pair.reverse();
    }
    all.append(&mut pair);
    Ok(all)
}
