//! The settings with which a user overrides a problem's own. `overrides` applies them.

use std::path::PathBuf;

use super::group::Scoring;
use super::selection::Selection;
use super::task::{Protocol, Scale};
use crate::base::model::{Bytes, ExactFlags, Time};
use crate::base::settings::{choice, path, settings, switch, value};
use crate::engine::compare::Mode;
use crate::platform::shell_split;

settings! {
    struct Overrides under "Overriding the problem" {
        /// CPU time for each case, such as 2, 1.5s or 500ms
        time_limit: Option<Time> = value("TIME", str::parse),
        /// Memory for each case, such as 256 or 1GiB
        memory_limit: Option<Bytes> = value("SIZE", str::parse),
        /// The largest output allowed [default: 64MiB, or twice the answer if that is larger]
        output_limit: Option<Bytes> = value("SIZE", str::parse),
        /// How output and answer are compared [default: tokens]
        compare: Option<Mode> = choice("MODE", [Mode::Tokens, Mode::Lines, Mode::Exact], &[
            ("tokens", "The same words, with any whitespace between them"),
            ("lines", "The same lines, apart from trailing whitespace and blank lines at the end"),
            ("exact", "The same bytes"),
        ]),
        /// Ignore the case of ASCII letters, so that `yes` matches `YES`
        ignore_case: bool = switch(),
        /// Accept numbers within this error, such as 1e-6
        tolerance: Option<f64> = value("ERROR", parse_tolerance),
        /// Do not apply the tolerance where the answer is written as an integer
        exact_integers: bool = switch(),
        /// Ignore what is printed just before reading, such as `Enter n: `
        ignore_prompts: bool = switch(),
        /// Give this share of the points, such as 50%, if only the formatting is wrong
        slip_credit: Option<f64> = value("SHARE", parse_share),
        /// Use only the cases whose names match
        case: Vec<String> = value("GLOB", str::parse),
        /// A program that decides whether an output is right
        checker: Option<PathBuf> = path("FILE"),
        /// For an interactive problem, the program that the submission talks to
        interactor: Option<PathBuf> = path("FILE"),
        /// A program that decides whether an input is legal; may be repeated
        validator: Vec<PathBuf> = path("FILE"),
        /// How the checker, interactor and validators are called [default: testlib]
        protocol: Option<Protocol> =
            choice("PROTOCOL", [Protocol::Testlib, Protocol::Icpc, Protocol::Cms], &[
                ("testlib", "`checker IN OUT ANS`; exit 0 accepts, 1 or 2 rejects"),
                ("icpc", "`checker IN ANS FEEDBACK/ < OUT`; exit 42 accepts, 43 rejects"),
                ("cms", "`checker IN ANS OUT`; it prints a score from 0 to 1"),
            ]),
        /// What a testlib checker's points mean [default: fraction]
        points: Option<Scale> =
            choice("SCALE", [Scale::Fraction, Scale::Percent, Scale::Absolute], &[
                ("fraction", "A share of the case's points, from 0 to 1"),
                ("percent", "A share from 0 to 100"),
                ("absolute", "The points themselves"),
            ]),
        /// Let the checker ask for up to this many runs of each case
        passes: Option<u32> = value("N", |text| {
            text.parse().ok().filter(|count| (1..=100).contains(count)).ok_or("expected 1 to 100")
        }),
        /// Share 100 points among the cases by this rule, and ignore any groups
        scoring: Option<Scoring> = choice("RULE", [Scoring::All, Scoring::Sum, Scoring::Min], &[
            ("all", "All points if every case has full marks, else none"),
            ("sum", "Each case earns an equal share"),
            ("min", "The worst case decides"),
        ]),
        /// Put the input into a file of this name, as well as on standard input
        input_file: Option<String> = value("NAME", str::parse),
        /// Judge the file of this name that the program writes, instead of standard output
        output_file: Option<String> = value("NAME", str::parse),
        /// Keep CRLF and a byte-order mark in inputs
        raw_input: bool = switch(),
        /// Use only the problem's input and answer files, and ignore its settings
        plain: bool = switch(),
        /// A file to compile with the submission; may be repeated
        grader_file: Vec<PathBuf> = path("FILE"),
        /// The only languages that submissions may be in, such as c,cpp
        languages: Vec<String> = value("IDS", str::parse),
        /// Replace all compiler flags for C and C++. Write ID=FLAGS for one language
        compiler_flags: Vec<ExactFlags> = value("FLAGS", parse_flags),
        /// Build with the submission's own Makefile, and run PROGRAM [default: the only one built]
        make: Option<String> = value("PROGRAM", str::parse).or(""),
        /// Refuse a source that uses this, such as sorted, 'import numpy' or while; may be repeated
        forbid: Vec<String> = value("WHAT", str::parse),
        /// Fail a case on which a C or C++ program leaks memory (needs Valgrind)
        check_leaks: bool = switch(),
        /// A correct solution that gives the answers: a file or builtin:NAME
        reference: Option<PathBuf> = path("PROGRAM"),
        /// A description of the legal inputs, or a file that holds one
        input: Option<String> = value("DESCRIPTION", str::parse),
        /// The problem's statement, to read the legal inputs from: a file or a web address
        statement: Option<PathBuf> = path("FILE"),
        ;
        /// The source that will be judged. In a plain folder, other programs' cases are left out.
        program: Option<PathBuf>,
        ;
        /// No case is left out because of its name, whatever `program` and `reference` are.
        keeps_all_cases: bool,
    }
}

impl Overrides {
    pub fn for_program(&self, program: Option<&PathBuf>) -> Self {
        Self { program: program.cloned(), ..self.clone() }
    }

    pub fn selection(&self) -> Selection {
        if self.case.is_empty() { Selection::All } else { Selection::Matching(self.case.clone()) }
    }
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|tolerance| (0.0..=f64::MAX).contains(tolerance));
    tolerance.ok_or("expected a number such as 1e-6")
}

fn parse_flags(text: &str) -> Result<ExactFlags, &'static str> {
    let named = text.split_once('=').filter(|(id, _)| !id.trim_start().starts_with('-'));
    let flags = shell_split(named.map_or(text, |(_, flags)| flags));
    Ok(ExactFlags {
        language: named.map(|(id, _)| id.trim().to_owned()),
        flags: flags.ok_or("a quotation mark is not closed")?,
    })
}

pub(crate) fn parse_share(text: &str) -> Result<f64, &'static str> {
    // Moving the point in the text keeps the share an exact decimal.
    let share = text.strip_suffix('%').map_or(text.to_owned(), |percent| format!("{percent}e-2"));
    let share = share.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share such as 50% or 0.5")
}
