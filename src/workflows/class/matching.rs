//! Deciding which of a student's files are for which problem.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::hand_in::HandIn;
use super::problem_ids::{ProblemIds, is_named_exactly};
use crate::base::model::{BuildRules, Harness, SourceSpec, Status};
use crate::base::{files, text};
use crate::engine::problem::Problem;
use crate::engine::program::{self, Choice, Chooser, NoChoice, ProjectFile, Settings};
use crate::platform;

/// What is sought.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub problem: &'a str,
    /// The problem brings the file in which the program starts.
    pub has_driver: bool,
    pub harness: Option<&'a Harness>,
    pub rules: &'a BuildRules,
}

/// Why nothing was chosen.
pub(super) struct Unmatched {
    pub status: Status,
    pub reason: String,
}

impl<'a> Wanted<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let harness = problem.harness();
        let has_driver = !problem.grader_files().is_empty() || harness.is_some();
        Self { problem: problem.id(), has_driver, harness, rules: problem.build_rules() }
    }
}

/// The student's submission for one of `problems`.
pub(super) fn choose(
    hand_in: &HandIn,
    wanted: Wanted,
    problems: &ProblemIds,
    settings: &Settings,
) -> Result<Choice, Unmatched> {
    let Wanted { problem, has_driver, harness, rules } = wanted;
    let owned_by = |owner| hand_in.files_for(owner, problems);
    // A file that names no problem is for the only one there is, or else at most a helper.
    let (mut own, mut unclaimed) = (owned_by(Some(problem)), owned_by(None));
    if problems.len() == 1 {
        own.append(&mut unclaimed);
    } else if !own.iter().any(|file| settings.by_extension(&file.path).is_some()) {
        // A student may pack all their work into `sum.zip`, also the program for `max`.
        let misplaced = hand_in.files.iter().filter(|file| is_misplaced(file, problem, problems));
        own.extend(misplaced);
        unclaimed = hand_in
            .files
            .iter()
            .filter(|it| !own.iter().any(|item| item.path == it.path))
            .collect();
    }
    let is_named = |file: &ProjectFile| is_named_exactly(&file.name, problem);
    let chooser = Chooser { settings, is_named: &is_named, has_driver, harness, rules };
    let by_sources = || match chooser.choose(&own, &unclaimed) {
        Err(NoChoice::NoSource(_)) => executable_among(&own, is_named),
        chosen => chosen,
    };
    let by_makefile = || {
        let found = makefile_among(&own, hand_in).or_else(|| makefile_among(&unclaimed, hand_in));
        Some(chooser.without_second_copies(&own).and(found?))
    };
    let chosen = rules.make.as_ref().and_then(|_| by_makefile()).unwrap_or_else(by_sources);
    chosen.map_err(|why| match why {
        NoChoice::Ambiguous(_) | NoChoice::TwoVersions(_) => {
            Unmatched { status: Status::Ambiguous, reason: why.to_string() }
        }
        NoChoice::TooLarge => Unmatched { status: Status::Unreadable, reason: why.to_string() },
        NoChoice::NoSource(names) => nothing_found(hand_in, names, problem, settings),
    })
}

/// Whether `file` is named for `problem`, but lies in a folder that is named for another.
fn is_misplaced(file: &ProjectFile, problem: &str, problems: &ProblemIds) -> bool {
    let is_for_problem = |name: &Path| problems.of_file(name).is_some_and(|id| id == problem);
    !is_for_problem(&file.name) && is_for_problem(Path::new(&files::name(&file.name)))
}

/// `None` if there is none.
fn makefile_among(files: &[&ProjectFile], hand_in: &HandIn) -> Option<Result<Choice, NoChoice>> {
    let makefile = match program::top_makefiles(files, |file| &file.path)[..] {
        [] => return None,
        [makefile] => makefile,
        ref several => {
            let names = several.iter().map(|file| file.name.clone());
            return Some(Err(NoChoice::Ambiguous(names.collect())));
        }
    };
    let rules = files::read(&makefile.path).unwrap_or_default();
    // The Makefile knows whether `part-1.c` is a second `part.c`.
    let as_known = |file: &ProjectFile| {
        let name = files::name(&file.name);
        if rules.contains_str(&name) { file.path.with_file_name(name) } else { file.path.clone() }
    };
    let project = hand_in.files.iter().filter(|file| file.home == makefile.home);
    let source = SourceSpec {
        path: makefile.path.clone(),
        home: Some(makefile.home.clone()),
        attachments: project.map(as_known).collect(),
        ..SourceSpec::at(&makefile.name)
    };
    Some(Ok(Choice::whole(source)))
}

fn names(files: &[&ProjectFile]) -> Vec<PathBuf> {
    files.iter().map(|file| file.name.clone()).collect()
}

fn is_executable(file: &ProjectFile) -> bool {
    let is_part = platform::OBJECT_EXTENSIONS.contains(&files::extension(&file.path).as_str());
    (platform::is_machine_code(&file.path) && !is_part)
        || (platform::is_marked_executable(&file.path) && files::starts_with(&file.path, b"#!"))
}

fn executable_among(
    own: &[&ProjectFile],
    is_named: impl Fn(&ProjectFile) -> bool,
) -> Result<Choice, NoChoice> {
    let found: Vec<_> = own.iter().copied().filter(|file| is_executable(file)).collect();
    let (named, others): (Vec<&ProjectFile>, _) =
        found.iter().partition(|file| found.len() == 1 || is_named(file));
    match named[..] {
        [program] => {
            let spec =
                |it: &ProjectFile| SourceSpec { path: it.path.clone(), ..SourceSpec::at(&it.name) };
            let source =
                SourceSpec { rivals: others.iter().map(|it| spec(it)).collect(), ..spec(program) };
            Ok(Choice {
                has_rivals: !others.is_empty(),
                passed_over: names(&others),
                ..Choice::whole(source)
            })
        }
        _ if found.is_empty() => Err(NoChoice::NoSource(names(own))),
        _ => Err(NoChoice::Ambiguous(names(&found))),
    }
}

/// `own` are the student's files for the problem.
fn nothing_found(
    hand_in: &HandIn,
    own: Vec<PathBuf>,
    problem: &str,
    settings: &Settings,
) -> Unmatched {
    if !hand_in.faults.is_empty() {
        return Unmatched { status: Status::Unreadable, reason: text::some_of(&hand_in.faults) };
    }
    let all: Vec<_> = hand_in.files.iter().map(|file| file.name.clone()).collect();
    let reason = if all.is_empty() {
        "nothing was handed in".to_owned()
    } else if own.is_empty() {
        format!("no file has {problem} in its name; the files are {}", text::some_paths(&all))
    } else {
        NoChoice::NoSource(own).to_string()
    };
    Unmatched { status: Status::Missing, reason: reason + &settings.advice_on_names(&all) }
}

/// Whether a hand-in in which nothing was found for `problem` has a file that may be meant for it.
pub(super) fn has_unrecognised(
    hand_in: &HandIn,
    wanted: Wanted,
    problems: &ProblemIds,
    settings: &Settings,
) -> bool {
    let unclaimed = hand_in.files_for(None, problems);
    let has_other_work = unclaimed.len() < hand_in.files.len();
    let may_be_meant = |file: &&ProjectFile| {
        let language = settings.by_extension(&file.path);
        let is_starter =
            || files::read(&file.path).is_ok_and(|text| program::is_starter(&file.name, &text));
        !has_other_work
            || (wanted.harness.is_some() && language.is_some() && !is_starter())
            || settings.may_hide_source(&file.path)
            || language.is_some_and(|language| language.can_start_in(&file.path) && !is_starter())
    };
    // `sum/b.c` may be for another problem, but `sum_old.c` is not.
    let names_no_problem = |name: &PathBuf| problems.of_file(files::name(name).as_ref()).is_none();
    let has_spare_program = |problem: &String| {
        !hand_in.files_for(Some(problem), problems).is_empty()
            && choose(hand_in, Wanted { problem, ..wanted }, problems, settings)
                .is_ok_and(|it| it.has_rivals && it.passed_over.iter().any(names_no_problem))
    };
    !hand_in.files_for(Some(wanted.problem), problems).is_empty()
        || unclaimed.iter().any(may_be_meant)
        || problems.iter().any(has_spare_program)
}
