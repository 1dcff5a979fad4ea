//! `grade` judges a whole class and writes the gradebook.

use std::path::{Path, PathBuf};

use super::advice::Advisor;
use super::arguments::{Format, RunningArguments};
use super::assignment_file::{self, AssignmentFile};
use super::class_settings::{ClassArguments, ProblemArguments};
use super::exit::ExitStatus;
use super::publishing::{claim, publish};
use super::settings::{Settings, definition, is_switch, key_of};
use super::terminal;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::ProgramSpec;
use crate::base::text;
use crate::engine::judge::Engine;
use crate::engine::problem;
use crate::platform::expand_wildcards;
use crate::workflows::class::{
    Adjustments, AssignedProblem, Assignment, Deadline, Roster, Shard, grade,
};

const EXAMPLES: &str = "\
Examples:
  grader grade                         As assignment.toml says
  grader grade week3/* --submissions moodle.zip --roster worksheet.csv --late-penalty 20%
  grader grade lab --submissions class/ --scoring sum          Points for each case
  grader grade lab --submissions class/ --languages c --compare exact \\
      --compiler-flags '-Wall -Werror -ansi -lm'               As strict as your own script
  grader grade sum echo --submissions class/ --weight 1 --set sum.weight=3
  grader grade hdu1010 --submissions class/ --out part-2 --shard 2/8";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, zips, or ids from `grader list` [default: those of the assignment file]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A file with the problems and any of these settings [default: assignment.toml]
    #[arg(long, value_name = "FILE", conflicts_with = "problems")]
    assignment: Option<PathBuf>,
    // These two are read through `Settings`, where they are laid over the file's.
    #[command(flatten)]
    _class: ClassArguments,
    /// A setting for one problem, such as sum.weight=2 or sum.compare=exact; may be repeated
    #[arg(long = "set", value_name = "PROBLEM.KEY=VALUE", hide_short_help = true)]
    own_settings: Vec<String>,
    /// Run everything afresh, whatever results are stored
    #[arg(long)]
    rejudge: bool,
    /// Do only part K of N; `grader merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    _problem: ProblemArguments,
    #[command(flatten)]
    running: RunningArguments,
}

/// A problem's name, with the flags that are for it alone.
type OwnSettings<'a> = Vec<(&'a str, Settings)>;

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let (path, file) = self.file()?;
        let class: ClassArguments =
            Settings::given::<ClassArguments>(advisor).over(&file.class).parse()?;
        let adjustments = adjustments_path(&class, path)?;
        let pending = adjustments.as_deref().map(Adjustments::read).transpose()?;
        let engine = self.running.engine(advisor)?;
        let problems = self.load(&engine, &file, &Settings::given::<ProblemArguments>(advisor))?;
        let mut assignment = self.assignment(class, problems)?;
        assignment.own_files.extend(path.map(Path::to_owned).into_iter().chain(adjustments));
        let _claim = claim(&assignment.out, || engine.is_cancelled())?;
        let mut book = grade(&engine, &assignment)?;
        book.pending_adjustments = pending;
        for entry in &mut book.results {
            advisor.complete_report(&mut entry.report);
        }
        publish(book, &assignment.out, self.format, advisor)
    }

    /// With its path, unless the problems were named on the command line.
    fn file(&self) -> Result<(Option<&Path>, AssignmentFile)> {
        let usual = Path::new(assignment_file::FILE_NAME);
        if !self.problems.is_empty() {
            if usual.is_file() {
                terminal::warn(format_args!(
                    "{} is not read, as problems are named",
                    usual.display()
                ));
            }
            let problems = expand_wildcards(&self.problems)
                .into_iter()
                .map(|path| (path, Settings::default()));
            return Ok((
                None,
                AssignmentFile { problems: problems.collect(), ..Default::default() },
            ));
        } else if self.assignment.is_none() && !usual.exists() {
            bail!(
                "name the problems and give --submissions, or write an {}; see `grader grade \
                 --help`",
                usual.display()
            );
        }
        let path = self.assignment.as_deref().unwrap_or(usual);
        Ok((Some(path), AssignmentFile::read(path)?))
    }

    fn own_settings(&self) -> Result<OwnSettings<'_>> {
        let flags = definition::<ProblemArguments>();
        let mut all = Vec::new();
        for word in &self.own_settings {
            let (name, value) =
                word.split_once('=').map_or((&**word, None), |(name, value)| (name, Some(value)));
            let Some((problem, key)) = name.rsplit_once('.') else {
                bail!("--set {word}: expected PROBLEM.KEY=VALUE, such as sum.weight=2");
            };
            let Some(flag) =
                flags.get_arguments().find(|flag| key_of(flag) == key.replace('-', "_"))
            else {
                let keys: Vec<_> = flags.get_arguments().map(key_of).collect();
                bail!(
                    "--set {word}: unknown key{}",
                    text::did_you_mean(key, keys.iter().map(String::as_str))
                );
            };
            let mut own = Settings::default();
            match value {
                Some("false") if is_switch(flag) => own.set(flag, []),
                Some("true") if is_switch(flag) => own.set(flag, [None]),
                _ => own.set(flag, [value.map(Into::into)]),
            }
            all.push((problem, own));
        }
        Ok(all)
    }

    /// `for_all` is what the command line says of every problem.
    fn load(
        &self,
        engine: &Engine,
        file: &AssignmentFile,
        for_all: &Settings,
    ) -> Result<Vec<AssignedProblem>> {
        let (own_settings, mut problems, mut named) =
            (self.own_settings()?, Vec::new(), Vec::new());
        for (path, written) in &file.problems {
            let settings = for_all.over(written);
            let overrides = settings.parse::<ProblemArguments>().at(path)?.overrides.read()?;
            for path in problem::problems_in(path, &overrides, engine.store()) {
                let names = [files::name(&path), files::stem(&path)];
                let own = own_settings.iter().filter(|(name, _)| names.iter().any(|it| it == name));
                let settings = own.fold(settings.clone(), |lower, (_, it)| it.over(&lower));
                let ProblemArguments { weight, generator, overrides } =
                    settings.parse().at(&path)?;
                let problem = engine.load(&path, &overrides.read()?)?;
                problems.push(AssignedProblem {
                    problem,
                    selection: overrides.selection(),
                    generator: generator.as_deref().map(ProgramSpec::trusted).transpose()?,
                    weight,
                });
                named.extend(names);
            }
        }
        if let Some((name, _)) =
            own_settings.iter().find(|(name, _)| !named.iter().any(|it| it == name))
        {
            let hint = text::did_you_mean(name, named.iter().map(String::as_str));
            bail!("--set: there is no problem `{name}`{hint}");
        }
        Ok(problems)
    }

    fn assignment(
        &self,
        class: ClassArguments,
        problems: Vec<AssignedProblem>,
    ) -> Result<Assignment> {
        let Some(submissions) = class.submissions else {
            bail!("give --submissions: the folder or archive with the students' work");
        };
        if class.show_repairs && class.explain.is_none() {
            bail!("--show-repairs needs --explain");
        } else if class.roster_column.is_some() && class.roster.is_none() {
            bail!("--roster-column needs --roster");
        }
        let ids: Vec<_> = problems.iter().map(|it| it.problem.id()).collect();
        let roster = |path| Roster::read(path, class.roster_column.as_deref(), &ids);
        Ok(Assignment {
            title: text::escape(class.title.unwrap_or_default()),
            roster: class.roster.as_deref().map(roster).transpose()?,
            problems,
            submissions,
            name_encoding: class.name_encoding,
            attempt: class.attempt.unwrap_or_default(),
            deadline: Deadline {
                due: class.due,
                penalty: class.late_penalty,
                extensions: class.extensions,
            },
            out: class.out,
            own_files: class.roster.into_iter().collect(),
            shard: self.shard,
            rejudge: self.rejudge,
            explain: class.explain.map(|time| time.0),
            shows_repairs: class.show_repairs,
            cross_check: class.cross_check,
        })
    }
}

/// Several assignments may share a folder, so only `assignment.toml` owns the file beside it.
fn adjustments_path(class: &ClassArguments, assignment: Option<&Path>) -> Result<Option<PathBuf>> {
    let owner = assignment.filter(|path| files::name(path) == assignment_file::FILE_NAME);
    let beside = owner.map(|path| path.with_file_name(Adjustments::FILE_NAME));
    let usual = beside.into_iter().chain([class.out.join(Adjustments::FILE_NAME)]);
    let mut found: Vec<_> =
        class.adjustments.iter().cloned().chain(usual.filter(|path| path.exists())).collect();
    found.dedup_by_key(|path| path.real_path().ok());
    let unread =
        assignment.and_then(Path::parent).unwrap_or(Path::new("")).join(Adjustments::FILE_NAME);
    match &found[..] {
        [] if unread.exists() => terminal::warn(format_args!(
            "{} is not read; name it with --adjustments, or move it into {}",
            unread.display(),
            class.out.display()
        )),
        [one, other, ..] => {
            bail!("{} and {} both hold adjustments; keep one", one.display(), other.display())
        }
        _ => {}
    }
    Ok(found.pop())
}
