//! Storing one more case among a problem's.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Error, Result, bail};
use crate::base::files;
use crate::base::model::{CaseKind, Data};
use crate::engine::judge::TestCase;
use crate::engine::problem::{
    ARGUMENTS_EXTENSION, CALL_EXTENSION, EXIT_EXTENSION, FILES_EXTENSION, GUESSED_EXTENSION,
    Problem,
};
use crate::input::call::Expected;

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
                    .chain(&[CALL_EXTENSION, EXIT_EXTENSION])
                    .all(|extension| !path(name, extension).exists())
        };
        let start = &problem.origin().case_prefix;
        // Without that start, the case would not be found again.
        let whole = name.map(|it| format!("{start}{}", it.strip_prefix(start).unwrap_or(it)));
        let name = match whole.as_deref() {
            Some(name) if !files::stays_inside(Path::new(name)) || files::is_junk(name) => {
                bail!("`{name}` cannot be a case's name")
            }
            Some(name) if is_free(&name.to_owned()) => name.to_owned(),
            Some(name) => bail!("there is already a case `{name}`"),
            None => (1..)
                .map(|number| format!("{start}{prefix}-{number}"))
                .find(is_free)
                .unwrap_or_default(),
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
        Ok(input_path(case, &self.input))
    }
}

fn input_path(case: &TestCase, usual: &Path) -> PathBuf {
    let is_call = case.settings.kind == CaseKind::Call;
    if is_call { usual.with_extension(CALL_EXTENSION) } else { usual.to_owned() }
}

/// The key and the text with which a `[[case]]` table gives the answer of `case`.
pub(crate) fn key_of_answer(case: &TestCase) -> Result<(&'static str, String)> {
    let Ok(answer) = String::from_utf8(case.answer.as_ref().map_or(Ok(vec![]), Data::bytes)?)
    else {
        bail!("the answer of {} is not UTF-8 text, so the case needs files of its own", case.name);
    };
    Ok(match Expected::parse(&answer) {
        _ if case.settings.kind.is_program() => ("output", answer),
        Some(Expected::Raises(name)) => ("raises", name),
        Some(Expected::Prints(output)) => ("output", output),
        _ => ("returns", answer.trim().to_owned()),
    })
}

/// The files that store `case`, in the order in which to write them. If the grader is killed
/// between two of them, the folder has no case that judges wrongly.
pub(crate) fn files_of_case(
    case: &TestCase,
    input: &Path,
    answer: &Path,
) -> Result<Vec<(PathBuf, Data)>> {
    let (settings, mut all) = (&case.settings, Vec::new());
    if settings.describes_answer || !settings.demands.is_empty() {
        bail!("the case {} asks for more than an exact answer, so files cannot hold it", case.name);
    }
    if !settings.exit.is_usual() {
        let line = format!("{}\n", settings.exit);
        all.push((input.with_extension(EXIT_EXTENSION), line.into_bytes().into()));
    }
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
    let mut pair = vec![(input_path(case, input), case.input.clone())];
    pair.extend(case.answer.clone().map(|data| (answer.to_owned(), data)));
    // An answer alone is no case, but an answer with arguments is one without input.
    if !settings.has_arguments_or_files() && settings.exit.is_usual() {
        pair.reverse();
    }
    all.append(&mut pair);
    let stdin = settings.stdin.clone().filter(|_| !settings.is_only_a_call());
    all.extend(stdin.map(|data| (input.to_owned(), data)));
    Ok(all)
}
