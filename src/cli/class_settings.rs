//! The settings of `grade` that an assignment file can hold too, under the same names.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::overrides::{OverrideArguments, parse_share};
use crate::base::model::Time;
use crate::workflows::class::{AttemptChoice, Extension, Moment, Penalty};

pub(super) const USUAL_OUT: &str = "grades";

// Those that hold for the whole assignment. A doc comment would become the command's summary.
#[derive(clap::Args)]
pub(super) struct ClassArguments {
    /// A folder or archive with a file, folder or archive for each student
    #[arg(long, value_name = "DIR")]
    pub submissions: Option<PathBuf>,
    /// Where grades.csv, report.html and the other results go
    #[arg(long, value_name = "DIR", default_value = USUAL_OUT)]
    pub out: PathBuf,
    /// The assignment's name, for the report and the feedback
    #[arg(long, value_name = "TEXT")]
    #[arg(hide_short_help = true)]
    pub title: Option<String>,
    /// A Moodle worksheet, Canvas gradebook or other CSV of the class, to fill in as import.csv
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// The roster's column for the total [default: those titled like the problems, or Grade]
    #[arg(long, value_name = "TITLE")]
    #[arg(hide_short_help = true)]
    pub roster_column: Option<String>,
    /// Your changes to grades [default: adjustments.toml by assignment.toml or the results]
    #[arg(long, value_name = "FILE")]
    #[arg(hide_short_help = true)]
    pub adjustments: Option<PathBuf>,
    /// Which of a student's attempts is graded [default: latest]
    #[arg(long, value_name = "WHICH", ignore_case = true)]
    pub attempt: Option<AttemptChoice>,
    /// Work after this is late, such as '2026-03-01 23:59' [default: the platform's mark decides]
    #[arg(long, value_name = "TIME")]
    pub due: Option<Moment>,
    /// What late work loses of its points: 20%, or 10%/day
    #[arg(long, value_name = "SHARE", value_parser = parse_penalty)]
    pub late_penalty: Option<Penalty>,
    /// A student's own due time, or without one a pardon; may be repeated
    #[arg(long = "extension", value_name = "STUDENT[=TIME]", value_parser = parse_extension)]
    #[arg(hide_short_help = true)]
    pub extensions: Vec<Extension>,
    /// Try the accepted programs on N generated inputs (200 by default); it changes no grade
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "200", value_parser = clap::value_parser!(u64).range(1..=10_000))]
    pub cross_check: Option<u64>,
    /// Add suspect lines to the feedback, searching each program for TIME (10s by default)
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "10s")]
    pub explain: Option<Time>,
    /// With --explain, let students see the edit that makes their program pass
    #[arg(long)]
    #[arg(hide_short_help = true)]
    pub show_repairs: bool,
    /// The encoding of file names in zips that are not UTF-8, such as gbk or shift_jis
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    #[arg(hide_short_help = true)]
    pub name_encoding: Option<&'static Encoding>,
}

// Those that each problem may have its own of.
#[derive(clap::Args)]
pub(super) struct ProblemArguments {
    /// What full marks on a problem are worth [default: its own points]
    #[arg(long, value_name = "POINTS", value_parser = parse_weight)]
    pub weight: Option<f64>,
    /// For --cross-check, a program that prints an input, given a seed as its argument
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub generator: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: OverrideArguments,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(label.as_bytes())
        .ok_or("expected a name such as gbk, big5, shift_jis, euc-kr, ibm866 or windows-874")
}

fn parse_penalty(text: &str) -> Result<Penalty, &'static str> {
    let text = text.replace(' ', "").to_lowercase();
    let daily = text.strip_suffix("/day");
    let share =
        parse_share(daily.unwrap_or(&text)).or(Err("expected a share such as 20% or 10%/day"))?;
    Ok(Penalty { share, is_daily: daily.is_some() })
}

fn parse_extension(text: &str) -> Result<Extension, String> {
    Ok(match text.rsplit_once('=') {
        Some((student, until)) => {
            Extension { student: student.trim().to_owned(), until: Some(until.parse()?) }
        }
        None => Extension { student: text.trim().to_owned(), until: None },
    })
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (0.0..=1e9).contains(weight));
    weight.ok_or("expected a number of points, such as 2 or 12.5")
}
