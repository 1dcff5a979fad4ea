//! The flags that override a problem's own settings, and their way into the engine's types.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::advice::OVERRIDES_HEADING;
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{BuildRules, Bytes, ExactFlags, MakeProduct, ProgramSpec, Time};
use crate::engine::compare::Mode;
use crate::engine::problem::{InputDescription, Overrides, Protocol, Scale, Scoring, Selection};
use crate::platform::shell_split;

const COMPARING: [&str; 5] =
    ["compare", "ignore_case", "tolerance", "ignore_prompts", "slip_credit"];

#[derive(clap::Args)]
#[command(next_help_heading = OVERRIDES_HEADING)]
pub(super) struct OverrideArguments {
    /// CPU time for a case: 1.5s, 500ms; a bare number is seconds
    #[arg(long, short, value_name = "TIME")]
    time_limit: Option<Time>,
    /// Resident memory: 256MiB; a bare number is MiB
    #[arg(long, short, value_name = "SIZE")]
    memory_limit: Option<Bytes>,
    /// Size of the output [default: 64MiB or twice the answer]
    #[arg(long, value_name = "SIZE", hide_short_help = true)]
    output_limit: Option<Bytes>,
    /// How output and answer are compared [default: tokens]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    compare: Option<Mode>,
    /// Take `yes` and `YES` for the same
    #[arg(long)]
    ignore_case: bool,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// Allow no error where the answer is an integer
    #[arg(long, hide_short_help = true)]
    exact_integers: bool,
    /// Leave prompts such as `Enter n: ` out of the output
    #[arg(long, hide_short_help = true)]
    ignore_prompts: bool,
    /// Give this share of the points, such as 50%, where only the format is wrong
    #[arg(long, value_name = "SHARE", value_parser = parse_share, hide_short_help = true)]
    slip_credit: Option<f64>,
    /// Only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<String>,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "FILE", conflicts_with_all = COMPARING)]
    checker: Option<PathBuf>,
    /// A program that the submission talks to
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// A program that decides whether an input is legal; may be repeated
    #[arg(long = "validator", value_name = "FILE", hide_short_help = true)]
    validators: Vec<PathBuf>,
    /// How the checker, interactor and validators are called [default: testlib]
    #[arg(long, ignore_case = true, hide_short_help = true)]
    protocol: Option<Protocol>,
    /// What a testlib checker's points mean [default: fraction]
    #[arg(long, value_name = "SCALE", ignore_case = true, hide_short_help = true)]
    points: Option<Scale>,
    /// Let the checker ask for up to this many runs of each case
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100))]
    #[arg(hide_short_help = true)]
    passes: Option<u32>,
    /// Give 100 points over all cases in this way, in place of any groups
    #[arg(long, value_name = "RULE", ignore_case = true, hide_short_help = true)]
    scoring: Option<Scoring>,
    /// The program reads this file
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,
    /// The program writes this file
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,
    /// Keep CRLF and a byte-order mark in inputs
    #[arg(long, hide_short_help = true)]
    raw_input: bool,
    /// Take the problem as a plain folder of cases, whatever describes it
    #[arg(long, hide_short_help = true)]
    pub plain: bool,
    /// A file to compile with the submission; may be repeated
    #[arg(long = "grader-file", value_name = "FILE", hide_short_help = true)]
    grader_files: Vec<PathBuf>,
    /// The only languages that submissions may be in, such as c,cpp
    #[arg(long, value_name = "IDS", value_delimiter = ',', hide_short_help = true)]
    languages: Vec<String>,
    /// All flags for C and C++, with no -O2 or -lm added; for one language, ID=FLAGS
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true, value_parser = parse_flags)]
    #[arg(hide_short_help = true)]
    compiler_flags: Vec<ExactFlags>,
    /// Build with the submission's own Makefile, and run PROGRAM [default: the only one built]
    #[arg(long, value_name = "PROGRAM", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", hide_short_help = true)]
    make: Option<String>,
    /// The solution that answers come from: a file or builtin:NAME
    #[arg(long, visible_alias = "solution", value_name = "PROGRAM")]
    reference: Option<PathBuf>,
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

fn parse_flags(text: &str) -> Result<ExactFlags, &'static str> {
    let named = text.split_once('=').filter(|(id, _)| !id.trim_start().starts_with('-'));
    let flags = shell_split(named.map_or(text, |(_, flags)| flags));
    Ok(ExactFlags {
        language: named.map(|(id, _)| id.trim().to_owned()),
        flags: flags.ok_or("a quotation mark is not closed")?,
    })
}

pub(super) fn parse_share(text: &str) -> Result<f64, &'static str> {
    // Moving the point in the text keeps the share an exact decimal.
    let share = text.strip_suffix('%').map_or(text.to_owned(), |percent| format!("{percent}e-2"));
    let share = share.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share such as 50% or 0.5")
}

fn description(given: &str) -> Result<Arc<InputDescription>> {
    let path = Path::new(given);
    // One word without a colon is no description, so it was meant as a file.
    let description = if path.is_file() || !given.contains([':', ' ']) {
        InputDescription::inline(given, &files::read_text(path)?)?
    } else {
        InputDescription::inline("--input", given)?
    };
    Ok(Arc::new(description))
}

impl OverrideArguments {
    pub fn selection(&self) -> Selection {
        if self.cases.is_empty() { Selection::All } else { Selection::Matching(self.cases.clone()) }
    }

    /// For a command that judges one submission.
    pub fn read_for(&self, submission: Option<&PathBuf>) -> Result<Overrides> {
        let overrides = self.read()?;
        let named = submission.cloned().filter(|_| self.cases.is_empty());
        Ok(Overrides { program: named.or(overrides.program.clone()), ..overrides })
    }

    pub fn read(&self) -> Result<Overrides> {
        let program = |path: &PathBuf| ProgramSpec::trusted(path);
        Ok(Overrides {
            as_plain: self.plain,
            program: self.reference.clone().filter(|_| self.cases.is_empty()),
            time_limit: self.time_limit.map(|time| time.0),
            memory_limit: self.memory_limit.map(|size| size.0),
            output_limit: self.output_limit.map(|size| size.0),
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            exact_integers: self.exact_integers,
            ignore_prompts: self.ignore_prompts,
            slip_credit: self.slip_credit,
            checker: self.checker.as_ref().map(program).transpose()?,
            interactor: self.interactor.as_ref().map(program).transpose()?,
            validators: self.validators.iter().map(program).collect::<Result<_>>()?,
            protocol: self.protocol,
            scale: self.points,
            max_passes: self.passes,
            scoring: self.scoring,
            input_file: self.input_file.clone(),
            output_file: self.output_file.clone(),
            raw_input: self.raw_input,
            grader_files: self.grader_files.clone(),
            build_rules: BuildRules {
                languages: self.languages.iter().map(|id| id.trim().to_owned()).collect(),
                package_languages: Vec::new(),
                exact_flags: self.compiler_flags.clone(),
                make: self.make.as_deref().map(|name| match name {
                    "" => MakeProduct::OnlyExecutable,
                    _ => MakeProduct::At(files::normalize(Path::new(name))),
                }),
            },
            reference: self.reference.clone(),
            description: self.input.as_deref().map(description).transpose()?,
        })
    }
}
