//! `run` judges one submission and prints the report.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::SharedArguments;
use super::exit::ExitStatus;
use super::judging::JudgingArguments;
use super::submission::{Operands, SubmissionArguments};
use super::{paste, terminal};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{ProgramSpec, Report};
use crate::engine::generate::{prepare, prepare_for};
use crate::engine::judge::{Engine, Submission, TestSet};
use crate::engine::problem::{Problem, Selection};
use crate::report;
use crate::workflows::class::{Entry, Gradebook};

/// `-h` shows only these flags, so that it fits on one screen.
const COMMON: [&str; 7] =
    ["debug", "verbose", "paste", "time_limit", "memory_limit", "tolerance", "case"];

const SHORT_EXAMPLES: &str = "\
Examples:
  grader run mine.cpp          In a folder with .in and .ans files
  grader run hdu1728 mine.py   On a bundled problem";

const EXAMPLES: &str = "\
Examples:
  grader run mine.cpp --debug      In a folder with cases
  grader run mine.cpp --paste      On an input that you paste
  grader run hdu1728 mine.cpp
  grader run test/ mine.py --time-limit 500ms --tolerance 1e-6
  grader run test/ --command 'perl mine.pl'
  grader run package.zip mine.java --format json";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Junit,
    Gradescope,
}

#[derive(clap::Args)]
#[command(after_help = SHORT_EXAMPLES, after_long_help = EXAMPLES, mut_args = |flag| {
    let is_common = flag.is_positional() || COMMON.contains(&flag.get_id().as_str());
    flag.hide_short_help(!is_common)
})]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    #[command(flatten)]
    judging: JudgingArguments,
    /// Run on an input that you paste or pipe in
    #[arg(long, short, conflicts_with = "case")]
    paste: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the result as an HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    /// A pasted input needs no cases, nor even a problem.
    fn load(&self, engine: &Engine, operands: &Operands) -> Result<Problem> {
        if !self.paste {
            return operands.load(engine.settings(), |name, source| {
                // A grade must not depend on the name that a student gives their file.
                let mut overrides = self.shared.overrides.for_program(source);
                overrides.keeps_all_cases = self.format == Format::Gradescope;
                engine.load(name, &overrides)
            });
        }
        let empty = || {
            let folder = engine.executor().scratch().join("no problem");
            std::fs::create_dir(&folder).at(&folder).map(|()| folder)
        };
        let name = operands.described_problem().map_or_else(empty, Ok)?;
        engine.load_allowing_empty(&name, &self.shared.overrides)
    }

    fn test_set<'a>(
        &self,
        engine: &'a Engine,
        problem: &'a Problem,
        spec: &ProgramSpec,
    ) -> Result<TestSet<'a>> {
        let selection = self.shared.overrides.selection();
        // A grade and a page need the cases, even of a program that does not compile.
        if !self.paste && (self.format == Format::Gradescope || self.report.is_some()) {
            return prepare(engine, problem, &selection);
        } else if !self.paste {
            return prepare_for(engine, problem, &selection, spec);
        }
        let judge = prepare(engine, problem, &Selection::Nothing)?.judge;
        let cases = vec![paste::case(&judge, None)?];
        Ok(TestSet { judge, cases, groups: Vec::new() })
    }

    pub fn run(mut self, advisor: &Advisor) -> Result<ExitStatus> {
        self.report.as_deref().map_or(Ok(()), report::page::check_replaceable)?;
        self.shared.running.is_interactive = true;
        self.judging.verbose |= self.paste;
        let engine = match self.paste {
            true => self.shared.running.engine_for_typing(advisor)?,
            false => self.shared.running.engine(advisor)?,
        };
        let operands = self.submission.operands(engine.settings());
        let problem = self.load(&engine, &operands)?;
        let spec = operands.spec(&problem, engine.settings(), self.judging.debug)?;
        operands.warn_of_mixed_cases(&problem);
        let set = self.test_set(&engine, &problem, &spec)?;
        if self.format == Format::Gradescope {
            let set = set.without_guessed_cases();
            return self.grade_for_gradescope(&set, &spec).inspect_err(|error| {
                let _ = terminal::print_json(&report::gradescope::refusal(error));
            });
        }
        let submission = set.admit(&spec)?;
        let mut report = set.evaluate(&submission, self.judging.policy())?;
        advisor.complete_report(&mut report);
        report.cases.iter_mut().for_each(|case| advisor.complete_hint(case));
        match self.format {
            Format::Human => {
                let explain =
                    |flags: &[&str]| (!self.paste).then(|| advisor.rephrase_with("explain", flags));
                self.judging.print(&report, &spec, explain)?
            }
            Format::Json | Format::Gradescope => terminal::print_json(&report)?,
            Format::Junit => terminal::print(&report::junit::render(&report)?)?,
        }
        let mut commands = Vec::new();
        if self.report.is_some() && report.first_failure().is_some() && !self.paste {
            commands.push(("To find out why it fails, run", advisor.rephrase("explain")));
            commands.push(("To see all its output, run", advisor.rephrase_with("run", &["-v"])));
        }
        self.finish(&set, report, &submission, commands)
    }

    /// This is a grade, so it is held back wherever `grade` would hold it back.
    fn grade_for_gradescope(&self, set: &TestSet, spec: &ProgramSpec) -> Result<ExitStatus> {
        set.require_answers()?;
        let submission = set.admit(spec)?;
        let report = set.evaluate(&submission, self.judging.policy())?;
        let doubt = set.doubt(&submission, &report, self.judging.policy())?;
        let entry = Entry { doubt, ..Entry::of_one(report, submission.sources()) };
        let status = self.finish(set, entry.report.clone(), &submission, Vec::new())?;
        terminal::print_json(&report::gradescope::json(&entry)).map(|()| status)
    }

    fn finish(
        &self,
        set: &TestSet,
        report: Report,
        submission: &Submission,
        commands: Vec<(&'static str, String)>,
    ) -> Result<ExitStatus> {
        let status = ExitStatus::of_report(&report);
        if let Some(path) = &self.report {
            let mut book = Gradebook::of_one(set, report, submission.sources())?;
            book.title = format!("Results for {}", book.results[0].report.submission);
            book.commands = commands;
            files::write_with(path, |file| report::page::write(&book, file))?;
            terminal::wrote(path);
        }
        Ok(status)
    }
}
