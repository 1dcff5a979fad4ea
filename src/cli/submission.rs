//! The operands that name a problem and a submission to it, and the flags for building that.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::terminal;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{BuildOptions, ProgramSpec, SourceSpec};
use crate::base::text;
use crate::engine::problem::{self, Case, Origin, Problem};
use crate::engine::program::{Settings, choose_in_folder};
use crate::platform::shell_split;

#[derive(clap::Args)]
pub(super) struct SubmissionArguments {
    /// A folder, a zip, or an id from `grader list`
    ///
    /// By default, the cases that an editor keeps for the submission, the problem that the
    /// submission names, the submission's folder, or the current folder.
    problem: Option<PathBuf>,
    /// A source file, a folder of sources, or an executable
    ///
    /// It may also be builtin:NAME. By default, the reference solution of the problem that you
    /// name, or the only source in the problem's folder.
    submission: Option<PathBuf>,
    /// Judge this command line instead of a submission
    #[arg(long, short, value_name = "LINE", conflicts_with_all = ["submission", "language"])]
    command: Option<String>,
    /// The submission's language, if its extension does not show it. See `grader doctor`
    #[arg(long, short, value_name = "ID")]
    language: Option<String>,
    /// More flags for the compiler, such as '-DLOCAL -Wall'; may be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, conflicts_with = "command")]
    flags: Vec<String>,
}

/// What the operands stand for. Either may have been left out.
pub(super) struct Operands<'a> {
    given: &'a SubmissionArguments,
    problem: Option<PathBuf>,
    pub submission: Option<PathBuf>,
    library_checker: Option<PathBuf>,
}

impl Operands<'_> {
    pub fn problem(&self) -> PathBuf {
        let near = || {
            Some(problem::problem_near(self.submission.as_ref()?, self.library_checker.as_deref()))
        };
        self.problem.clone().or_else(near).unwrap_or_else(|| ".".into())
    }

    /// The problem, for work that needs no cases. `None` if a lone source has no described problem.
    pub fn described_problem(&self) -> Option<PathBuf> {
        match (&self.problem, &self.submission) {
            (None, Some(source)) => problem::described_near(source),
            _ => Some(self.problem()),
        }
    }

    /// Loads the problem for the submission. If that was not named, it is found in the problem's
    /// folder. A plain folder is then loaded again, as it may hold other programs' cases too.
    pub fn load(
        &self,
        settings: &Settings,
        load: impl Fn(&Path, Option<&PathBuf>) -> Result<Problem>,
    ) -> Result<Problem> {
        let name = self.problem();
        let problem = load(&name, self.submission.as_ref())?;
        if self.submission.is_some() || !problem.origin().is_plain {
            return Ok(problem);
        }
        match self.path(&problem, settings)? {
            Some(source) if problem.has_cases_of_others(&source) => load(&name, Some(&source)),
            _ => Ok(problem),
        }
    }

    /// The submission's path. `None` if it is a command line, or the reference.
    pub fn path(&self, problem: &Problem, settings: &Settings) -> Result<Option<PathBuf>> {
        let has_reference = problem.authoring().reference.is_some();
        if self.submission.is_some()
            || self.given.command.is_some()
            || (has_reference && self.problem.is_some())
        {
            return Ok(self.submission.clone());
        }
        let mut sources = users_sources(problem, settings)?;
        log::debug!("no submission was named; the problem's folder has {sources:?}");
        if is_project(problem, &sources, settings) {
            return Ok(Some(
                Path::new(".").join(files::shown(&problem.origin().root)).components().collect(),
            ));
        }
        let is_main = |path: &PathBuf| files::stem(path).eq_ignore_ascii_case("main");
        // Beside `A.py` and `B.py`, it is a template or just one more program.
        if sources.iter().any(is_main) && sources.iter().all(|it| files::stem(it).len() > 1) {
            sources.retain(is_main);
        }
        match &sources[..] {
            [only] => Ok(Some(files::shown(only).into())),
            [] if has_reference => Ok(None),
            [] => bail!(
                "there is no program to judge: {} has no reference solution, and its folder has \
                 no source file; add your program's file name to the command",
                problem.id()
            ),
            several => {
                let names: Vec<_> = several.iter().map(|path| files::shown(path)).collect();
                bail!(
                    "it is not clear which file to judge: it could be any of {}; name the \
                     submission",
                    text::some_of(&names)
                )
            }
        }
    }

    pub fn spec(
        &self,
        problem: &Problem,
        settings: &Settings,
        is_debug: bool,
    ) -> Result<ProgramSpec> {
        let named = self.path(problem, settings)?;
        let named = named
            .map(|path| problem.submission(&path, self.given.language.as_deref()).named_by_user());
        let line = self.given.command.clone().map(ProgramSpec::Command);
        let Some(mut spec) = named.or(line).or_else(|| problem.authoring().reference.clone())
        else {
            bail!("name a submission")
        };
        let options = build_options(&self.given.flags, is_debug)?;
        match &mut spec {
            ProgramSpec::Source(source) => source.options = options,
            _ if options == BuildOptions::default() => {}
            _ => {
                bail!("{spec} is not a source file, so --debug and --flags cannot be used with it")
            }
        }
        Ok(spec)
    }

    /// Nobody named the problem, and its cases may be those of several.
    pub fn warn_of_mixed_cases(&self, problem: &Problem) {
        let folder = |case: &Case| Some(case.name.split_once('/')?.0.to_owned());
        let cases = &problem.tests().cases;
        let folders: Option<BTreeSet<_>> = cases.iter().map(folder).collect();
        if self.problem.is_none()
            && !cases.iter().any(|case| case.sample)
            && problem.origin().descriptor.is_none()
            && let folders @ [_, _, ..] = &Vec::from_iter(folders.unwrap_or_default())[..]
        {
            terminal::warn(format_args!(
                "the cases in {} are treated as one problem; to judge only one of these \
                 folders, name it before the submission",
                text::some_of(folders)
            ));
        }
    }
}

impl SubmissionArguments {
    pub fn operands(&self, settings: &Settings) -> Operands<'_> {
        let is_submission = |name: &PathBuf| {
            (name.is_file() || settings.by_extension(name).is_some()) && !problem::is_problem(name)
        };
        let only_source = || match &settings.sources_in(Path::new(".")).ok()?[..] {
            [only] => problem::case_file_for(only).map(|_| files::name(only).into()),
            _ => None,
        };
        let (problem, submission) = match (self.problem.clone(), self.submission.clone()) {
            (Some(name), None) if self.command.is_none() && is_submission(&name) => {
                (None, Some(name))
            }
            (None, None) if self.command.is_none() => (None, only_source()),
            named => named,
        };
        Operands {
            given: self,
            problem,
            submission,
            library_checker: settings.library_checker.clone(),
        }
    }
}

pub(super) fn build_options(flags: &[String], is_debug: bool) -> Result<BuildOptions> {
    let mut options = BuildOptions { is_debug, ..BuildOptions::default() };
    for line in flags {
        let Some(words) = shell_split(line) else {
            bail!("--flags: a quotation mark is not closed")
        };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            // The compiler runs elsewhere, and reads only what it is granted.
            let folder =
                match ["-I", "-isystem", "-iquote"].iter().find_map(|it| word.strip_prefix(it)) {
                    Some("") => words.next(),
                    attached => attached.map(str::to_owned),
                };
            match folder.as_deref().map(Path::new) {
                Some(folder) => options.libraries.push(folder.real_path().at(folder)?),
                None => options.flags.push(word),
            }
        }
    }
    Ok(options)
}

/// Whether the problem's folder is also a project, whose program is more than one of `sources`.
fn is_project(problem: &Problem, sources: &[PathBuf], settings: &Settings) -> bool {
    let root = &problem.origin().root;
    let ProgramSpec::Source(folder) = problem.complete(SourceSpec::at(root)) else { return false };
    problem.task().programs().next().is_none()
        && problem.authoring().examples.is_empty()
        && choose_in_folder(&folder, settings).is_ok_and(|choice| {
            let is_at_top = sources.contains(&choice.source.path);
            (is_at_top && choice.has_parts) || (sources.is_empty() && root.join("src").is_dir())
        })
}

/// The sources in the problem's folder that are not the problem's own.
fn users_sources(problem: &Problem, settings: &Settings) -> Result<Vec<PathBuf>> {
    let Origin { root, unused_checker, .. } = problem.origin();
    let own = problem.program_files().cloned();
    let own = own.chain(unused_checker.iter().map(|name| root.join(name)));
    let own: HashSet<_> = own.flat_map(|path| path.real_path()).collect();
    let mut sources = settings.sources_in(root)?;
    sources.retain(|path| path.real_path().is_ok_and(|real| !own.contains(&real)));
    Ok(sources)
}
