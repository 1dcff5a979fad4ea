//! `grade` judges a whole class and writes the gradebook.

use std::path::{Path, PathBuf};

use super::advice::Advisor;
use super::arguments::{Format, RunningArguments};
use super::exit::ExitStatus;
use super::publishing::{claim, publish};
use super::settings::Flags;
use super::terminal;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::ProgramSpec;
use crate::base::settings::Settings;
use crate::base::text;
use crate::engine::judge::Engine;
use crate::engine::problem;
use crate::platform::expand_wildcards;
use crate::workflows::class::{
    Adjustments, AssignedProblem, Assignment, AssignmentFile, ClassSettings, Deadline,
    ProblemSettings, Roster, Shard, USUAL_OUT, grade,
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
    #[command(flatten)]
    class: Flags<ClassSettings>,
    /// A setting for one problem, such as sum.weight=2 or sum.compare=exact; may be repeated
    #[arg(long = "set", value_name = "PROBLEM.KEY=VALUE", hide_short_help = true)]
    own_settings: Vec<String>,
    /// Judge everything again, even if its result is stored
    #[arg(long)]
    rejudge: bool,
    /// Grade only part K of N. `grader merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    for_all: Flags<ProblemSettings>,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let (path, file) = self.file()?;
        let class = self.class.over(file.class)?;
        let out = class.out.clone().unwrap_or(USUAL_OUT.into());
        let adjustments = adjustments_path(&class, &out, path)?;
        let pending = adjustments.as_deref().map(Adjustments::read).transpose()?;
        let engine = self.running.engine(advisor)?;
        let problems = self.load(&engine, file.problems)?;
        let mut assignment = self.assignment(class, out, problems)?;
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
        let usual = Path::new(AssignmentFile::NAME);
        if !self.problems.is_empty() {
            if usual.is_file() {
                terminal::warn(
                    "assignment.toml is not read, because the command line names problems; \
                     leave them out to use the file",
                );
            }
            let paths = expand_wildcards(&self.problems).into_iter();
            let problems = paths.map(|path| (path, ProblemSettings::default())).collect();
            return Ok((None, AssignmentFile { problems, ..Default::default() }));
        } else if self.assignment.is_none() && !usual.exists() {
            bail!(
                "there is nothing to grade; name the problems and give --submissions, or write \
                 an assignment.toml; see `grader grade --help`"
            );
        }
        let path = self.assignment.as_deref().unwrap_or(usual);
        Ok((Some(path), AssignmentFile::read(path)?))
    }

    /// The flags win over the file's settings, and `--set` wins over both.
    fn load(
        &self,
        engine: &Engine,
        listed: Vec<(PathBuf, ProblemSettings)>,
    ) -> Result<Vec<AssignedProblem>> {
        let own_settings = self.own_settings.iter().map(|word| OwnSetting::parse(word));
        let own_settings = own_settings.collect::<Result<Vec<_>>>()?;
        let (mut problems, mut named) = (Vec::new(), Vec::new());
        for (path, written) in listed {
            let for_all = self.for_all.over(written)?;
            for path in problem::problems_in(&path, &for_all.1, engine.store()) {
                let (names, mut settings) =
                    ([files::name(&path), files::stem(&path)], for_all.clone());
                for own in own_settings.iter().filter(|own| names.contains(&own.problem)) {
                    let flag = format!("--set {}.{}", own.problem, own.key);
                    settings.set(own.key, &own.values).context(flag)?;
                }
                let (grading, overrides) = settings;
                problems.push(AssignedProblem {
                    problem: engine.load(&path, &overrides)?,
                    selection: overrides.selection(),
                    generator: grading
                        .generator
                        .as_deref()
                        .map(ProgramSpec::trusted)
                        .transpose()?,
                    weight: grading.weight,
                });
                named.extend(names);
            }
        }
        if let Some(own) = own_settings.iter().find(|own| !named.contains(&own.problem)) {
            let hint = text::did_you_mean(&own.problem, named.iter().map(String::as_str));
            bail!("--set: there is no problem `{}`{hint}", own.problem);
        }
        Ok(problems)
    }

    fn assignment(
        &self,
        class: ClassSettings,
        out: PathBuf,
        problems: Vec<AssignedProblem>,
    ) -> Result<Assignment> {
        let Some(submissions) = class.submissions.clone() else {
            bail!(
                "no submissions were given; give --submissions with the folder or archive of \
                 the students' work"
            );
        };
        if class.show_repairs && class.explain.is_none() {
            bail!("--show-repairs needs --explain");
        } else if class.roster_column.is_some() && class.roster.is_none() {
            bail!("--roster-column needs --roster");
        }
        let ids: Vec<_> = problems.iter().map(|it| it.problem.id()).collect();
        let roster = |path| Roster::read(path, class.roster_column.as_deref(), &ids);
        Ok(Assignment {
            roster: class.roster.as_deref().map(roster).transpose()?,
            problems,
            submissions,
            deadline: Deadline {
                due: class.due,
                penalty: class.late_penalty,
                extensions: class.extension.0.clone(),
            },
            out,
            own_files: class.roster.iter().cloned().collect(),
            shard: self.shard,
            rejudge: self.rejudge,
            settings: class,
        })
    }
}

/// One use of `--set`.
struct OwnSetting {
    problem: String,
    key: &'static str,
    values: Vec<std::ffi::OsString>,
}

impl OwnSetting {
    fn parse(word: &str) -> Result<Self> {
        let (name, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let Some((problem, name)) = name.rsplit_once('.') else {
            bail!("--set {word}: expected PROBLEM.KEY=VALUE, such as sum.weight=2");
        };
        let Some(key) = ProblemSettings::key(&name.replace('-', "_")) else {
            let known = ProblemSettings::keys().into_iter().map(|key| key.name);
            bail!("--set {word}: unknown key{}", text::did_you_mean(name, known));
        };
        let value = match (value, key.implied) {
            (None, None) => bail!("--set {word}: give a value, as in sum.weight=2"),
            (Some("false"), Some(_)) => None,
            (None | Some("true"), Some(implied)) => Some(implied),
            _ => value,
        };
        let values = Vec::from_iter(value.map(Into::into));
        Ok(Self { problem: problem.to_owned(), key: key.name, values })
    }
}

/// Several assignments may share a folder, so only `assignment.toml` owns the file beside it.
fn adjustments_path(
    class: &ClassSettings,
    out: &Path,
    assignment: Option<&Path>,
) -> Result<Option<PathBuf>> {
    let owner = assignment.filter(|path| files::name(path) == AssignmentFile::NAME);
    let beside = owner.map(|path| path.with_file_name(Adjustments::FILE_NAME));
    let usual = beside.into_iter().chain([out.join(Adjustments::FILE_NAME)]);
    let mut found: Vec<_> =
        class.adjustments.iter().cloned().chain(usual.filter(|path| path.exists())).collect();
    found.dedup_by_key(|path| path.real_path().ok());
    let unread =
        assignment.and_then(Path::parent).unwrap_or(Path::new("")).join(Adjustments::FILE_NAME);
    match &found[..] {
        [] if unread.exists() => terminal::warn(format_args!(
            "{} is not read; name it with --adjustments, or move it into {}",
            unread.display(),
            out.display()
        )),
        [one, other, ..] => {
            bail!(
                "{} and {} both hold adjustments; keep one of the two files",
                one.display(),
                other.display()
            )
        }
        _ => {}
    }
    Ok(found.pop())
}
