//! The settings of an assignment, which its file and the command line both fill in.

use std::path::PathBuf;

use encoding_rs::Encoding;

use super::assignment::AttemptChoice::{self, Best, Latest};
use super::deadline::{Extension, Penalty};
use super::moment::Moment;
use crate::base::model::Time;
use crate::base::settings::{Field, choice, path, settings, switch, value};
use crate::engine::problem::{Overrides, parse_share};

pub(crate) const USUAL_OUT: &str = "grades";

/// The settings that can differ from one problem to the next.
pub(crate) type ProblemSettings = (GradingSettings, Overrides);

settings! {
    /// The settings that hold for the whole assignment.
    struct ClassSettings under "The class" {
        /// A folder or archive with a file, folder or archive for each student
        submissions: Option<PathBuf> = path("DIR"),
        /// Where grades.csv, report.html and the other results go [default: grades]
        out: Option<PathBuf> = path("DIR"),
        /// The assignment's name, for the report and the feedback
        title: Option<String> = value("TEXT", str::parse),
        /// A Moodle worksheet, Canvas gradebook or other CSV of the class, to fill in as import.csv
        roster: Option<PathBuf> = path("FILE"),
        /// The roster's column for the total [default: a column for each problem, or Grade]
        roster_column: Option<String> = value("TITLE", str::parse),
        /// A file with your own changes to grades [default: adjustments.toml]
        adjustments: Option<PathBuf> = path("FILE"),
        /// Which of a student's attempts is graded [default: latest]
        attempt: Option<AttemptChoice> = choice("WHICH", [Latest, Best], &[
            ("latest", "The last that was handed in"),
            ("best", "For each problem, the one with the most points after any late penalty"),
        ]),
        /// The deadline, such as '2026-03-01 23:59' [default: the platform marks late work]
        due: Option<Moment> = value("TIME", str::parse),
        /// The share of its points that late work loses, such as 20% or 10%/day
        late_penalty: Option<Penalty> = value("SHARE", parse_penalty),
        /// One student's own deadline. Without a time they are never late; may be repeated
        extension: Extensions = value("STUDENT[=TIME]", parse_extension),
        /// Test accepted programs on N generated inputs (200 by default). No grade changes
        cross_check: Option<u64> = value("N", |text| {
            text.parse().ok().filter(|n| (1..=10_000).contains(n)).ok_or("expected 1 to 10000")
        }).or("200"),
        /// Add the likely faulty lines to the feedback. TIME is for each program (10s by default)
        explain: Option<Time> = value("TIME", str::parse).or("10s"),
        /// With --explain, let students see the edit that makes their program pass
        show_repairs: bool = switch(),
        /// The encoding of file names in zips that are not UTF-8, such as gbk or shift_jis
        name_encoding: Option<&'static Encoding> = value("NAME", parse_encoding),
    }
}

settings! {
    struct GradingSettings under "Each problem" {
        /// For `grade`: the points for full marks on a problem [default: the problem's own points]
        weight: Option<f64> = value("POINTS", parse_weight),
        /// For --cross-check, a program that prints an input, given a seed as its argument
        generator: Option<PathBuf> = path("FILE"),
    }
}

/// Unlike other lists, this one grows when it is set again: each entry is about another student.
#[derive(Clone, Default)]
pub(crate) struct Extensions(pub Vec<Extension>);

impl Field for Extensions {
    type Value = Extension;
    const IS_LIST: bool = true;

    fn assign(&mut self, values: Vec<Extension>) {
        self.0.extend(values);
    }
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
    let (student, until) = text.rsplit_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
    Ok(Extension { student: student.trim().to_owned(), until: until.map(str::parse).transpose()? })
}

fn parse_weight(text: &str) -> Result<f64, &'static str> {
    let weight = text.parse().ok().filter(|weight| (0.0..=1e9).contains(weight));
    weight.ok_or("expected a number of points, such as 2 or 12.5")
}
