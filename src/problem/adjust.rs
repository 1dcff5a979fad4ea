//! Settings from the command line, which override a problem's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CaseSettings, Group, InputDescription, Patterns, Problem, Protocol, Referee, Scale, Scoring};
use crate::compare::Mode;
use crate::error::{Context, Result, bail};
use crate::model::{Bytes, Extra, Jury, ProgramSpec, Score, SourceSpec, Time};
use crate::{files, text};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Overriding the problem")]
pub(crate) struct Adjustments {
    /// CPU time for a case: 1.5s, 500ms; a bare number is seconds
    #[arg(long, short, value_name = "TIME")]
    pub time_limit: Option<Time>,
    /// Resident memory: 256MiB; a bare number is MiB
    #[arg(long, short, value_name = "SIZE")]
    pub memory_limit: Option<Bytes>,
    /// Size of the output [default: 64MiB or twice the answer]
    #[arg(long, value_name = "SIZE")]
    pub output_limit: Option<Bytes>,
    /// How output and answer are compared [default: tokens]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    pub compare: Option<Mode>,
    /// Take `yes` and `YES` for the same
    #[arg(long)]
    pub ignore_case: bool,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// Only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub cases: Vec<String>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE", conflicts_with_all = ["compare", "ignore_case", "tolerance"])]
    pub checker: Option<PathBuf>,
    /// A program that the submission talks to
    #[arg(long, value_name = "FILE")]
    pub interactor: Option<PathBuf>,
    /// A program that decides whether an input is legal; may be repeated
    #[arg(long = "validator", value_name = "FILE")]
    pub validators: Vec<PathBuf>,
    /// How the checker, interactor and validators are called [default: testlib]
    #[arg(long, ignore_case = true)]
    pub protocol: Option<Protocol>,
    /// What a testlib checker's points mean [default: fraction]
    #[arg(long, value_name = "SCALE", ignore_case = true)]
    pub points: Option<Scale>,
    /// Let the checker ask for up to this many runs of each case
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    pub passes: Option<u32>,
    /// Give 100 points over all cases in this way, in place of any groups
    #[arg(long, value_name = "RULE", ignore_case = true)]
    pub scoring: Option<Scoring>,
    /// The program reads this file
    #[arg(long, value_name = "NAME")]
    pub input_file: Option<String>,
    /// The program writes this file
    #[arg(long, value_name = "NAME")]
    pub output_file: Option<String>,
    /// Keep CRLF and a byte-order mark in inputs
    #[arg(long)]
    pub raw_input: bool,
    /// A file to compile with the submission; may be repeated
    #[arg(long = "grader-file", value_name = "FILE")]
    pub grader_files: Vec<PathBuf>,
    /// The solution that answers come from: a file or builtin:NAME
    #[arg(long, visible_alias = "solution", value_name = "PROGRAM")]
    pub reference: Option<PathBuf>,
    /// A description of the input, or a file that holds one
    #[arg(long, value_name = "DESCRIPTION")]
    pub input: Option<String>,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|tolerance: &f64| tolerance.is_finite() && *tolerance >= 0.0)
        .ok_or("expected a number such as 1e-6")
}

impl Adjustments {
    /// A program of the user's own, which may include anything from its folder.
    pub fn own_program(path: &Path) -> Result<ProgramSpec> {
        let folder = if path.is_dir() { path } else { files::parent(path) }.canonicalize().at(path)?;
        let source = SourceSpec {
            path: path.to_owned(),
            label: path.display().to_string(),
            jury: Some(Jury::at(&folder)),
            ..SourceSpec::default()
        };
        Ok(ProgramSpec::Source(source))
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        self.adjust_limits(problem);
        self.adjust_comparison(problem)?;
        self.adjust_referees(problem)?;
        problem.io.input = self.input_file.clone().or(problem.io.input.take());
        problem.io.output = self.output_file.clone().or(problem.io.output.take());
        problem.io.raw_input |= self.raw_input;
        if !self.grader_files.is_empty() {
            let files =
                self.grader_files.iter().map(|path| (files::name(path).into(), path.clone())).collect();
            problem.extras = vec![Extra { language: None, files }];
        }
        if let Some(reference) = &self.reference {
            problem.reference = Some(problem.submission(reference, None));
        }
        if let Some(input) = &self.input {
            // One word without a colon is no description, so it was meant as a file.
            problem.description =
                Some(Arc::new(match Path::new(input).is_file() || !input.contains([':', ' ']) {
                    true => InputDescription::inline(input, &files::read_text(Path::new(input))?)?,
                    false => InputDescription::inline("--input", input)?,
                }));
        }
        if !self.cases.is_empty() {
            let names: Vec<_> = problem.cases.iter().map(|case| case.name.clone()).collect();
            let patterns = Patterns::new(&self.cases).map_err(|error| error.within("--case"))?;
            problem.select(|case| patterns.matches(&case.name) || self.cases.contains(&case.name));
            if problem.cases.is_empty() {
                bail!(
                    "no case matches `{}`; {} has {}",
                    self.cases.join("`, `"),
                    problem.id,
                    text::some_of(&names)
                );
            }
        }
        if let Some(scoring) = self.scoring {
            let all: Vec<_> = (0..problem.cases.len()).collect();
            problem.groups = vec![Group {
                stops_at_failure: false,
                ..Group::of_cases("", &all, Some(Score::whole(100)), scoring)
            }];
        }
        problem.check_kind().map_err(crate::Error::new)
    }

    fn adjust_limits(&self, problem: &mut Problem) {
        if let Some(Time(time)) = self.time_limit {
            problem.limits.time = time;
            problem.timing.is_derived = false;
            problem.language_limits.values_mut().for_each(|limits| limits.time = None);
        }
        if let Some(Bytes(memory)) = self.memory_limit {
            problem.limits.memory = memory;
            problem.language_limits.values_mut().for_each(|limits| limits.memory = None);
        }
        problem.limits.output = self.output_limit.map(|limit| limit.0).or(problem.limits.output);
    }

    fn adjust_comparison(&self, problem: &mut Problem) -> Result<()> {
        if self.compare.is_some() {
            problem.checker = None;
        } else if !self.ignore_case && self.tolerance.is_none() {
            return Ok(());
        } else if problem.checker.is_some() {
            bail!(
                "{} has a checker, which decides by its own rules; add --compare to set it aside",
                problem.id
            );
        }
        let adjusted = |settings: &CaseSettings| {
            let mut comparison =
                self.tolerance.map_or(settings.comparison, |error| settings.comparison.with_tolerance(error));
            comparison.mode = self.compare.unwrap_or(comparison.mode);
            comparison.ignore_case |= self.ignore_case;
            Arc::new(CaseSettings { comparison, ..settings.clone() })
        };
        problem.settings = adjusted(&problem.settings);
        problem.cases.iter_mut().for_each(|case| case.settings = adjusted(&case.settings));
        Ok(())
    }

    fn adjust_referees(&self, problem: &mut Problem) -> Result<()> {
        let referee =
            |path: &PathBuf| Ok(Referee::new(Self::own_program(path)?, self.protocol.unwrap_or_default()));
        for (path, place) in
            [(&self.checker, &mut problem.checker), (&self.interactor, &mut problem.interactor)]
        {
            if let Some(path) = path {
                *place = Some(referee(path)?);
            }
            if let Some(referee) = place {
                referee.scale = self.points.unwrap_or(referee.scale);
                if self.checker.is_none() && self.interactor.is_none() && self.validators.is_empty() {
                    referee.protocol = self.protocol.unwrap_or(referee.protocol);
                }
            }
        }
        problem.validators.extend(self.validators.iter().map(referee).collect::<Result<Vec<_>>>()?);
        problem.extra_passes = self.passes.map_or(problem.extra_passes, |passes| passes - 1);
        Ok(())
    }
}

impl Problem {
    /// Refuses combinations that have no meaning.
    pub(super) fn check_kind(&self) -> Result<(), String> {
        let is_icpc = |referee: &Option<Referee>| {
            referee.as_ref().is_some_and(|referee| referee.protocol == Protocol::Icpc)
        };
        let mut names = [&self.io.input, &self.io.output].into_iter().flatten();
        if let Some(name) = names.find(|name| name.contains('/') || !files::stays_inside(Path::new(name))) {
            Err(format!("`{name}` is not a plain file name"))
        } else if self.interactor.is_some() && (self.io.input.is_some() || self.io.output.is_some()) {
            Err("an interactive problem cannot have named input or output files".to_owned())
        } else if is_icpc(&self.interactor) && self.checker.is_some() {
            Err("an ICPC interactor gives the verdict itself, so there can be no checker".to_owned())
        } else if self.extra_passes > 0 && !is_icpc(&self.interactor) && !is_icpc(&self.checker) {
            Err("several passes need a checker or interactor in the ICPC protocol".to_owned())
        } else {
            Ok(())
        }
    }
}
