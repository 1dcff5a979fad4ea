//! `problem.toml` as types. Their doc comments become the JSON Schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use crate::base::model::{Bytes, Time, Verdict};
use crate::engine::compare::Mode;
use crate::engine::problem::group::Scoring;
use crate::engine::problem::limits::LanguageLimits;
use crate::engine::problem::task::{Protocol, Scale};

/// A problem for `grader`. Paths are relative to this file.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub(super) struct Descriptor {
    /// The version of this format: 1.
    #[schemars(range(min = 1, max = 1))]
    #[expect(dead_code, reason = "it is checked before the rest is parsed")]
    pub version: u32,
    /// The name that people know the problem by.
    #[serde(default)]
    pub title: String,
    /// Where the problem comes from.
    #[serde(default)]
    pub source: String,
    /// The statement; by default `statement.md`, if there is one.
    #[schemars(with = "Option<String>")]
    pub statement: Option<Spanned<String>>,
    /// The folder of stored cases; by default `cases`, or else the problem's own folder.
    #[schemars(with = "Option<String>")]
    pub cases: Option<Spanned<String>>,
    /// Globs for the cases that students may see; by default those named `sample*` or `example*`.
    #[schemars(with = "Option<Vec<String>>")]
    pub samples: Option<Spanned<Vec<String>>>,
    /// The solution that answers come from: a path, or `builtin:NAME`.
    #[schemars(with = "Option<String>")]
    pub reference: Option<Spanned<String>>,
    /// The bundled problem whose solvers and generators `builtin:` names; by default the
    /// folder's name.
    pub builtin: Option<String>,
    /// The input, in the description language.
    #[schemars(with = "Option<String>")]
    pub input: Option<Spanned<String>>,
    /// How many runs of one case an ICPC checker or interactor may ask for.
    #[schemars(with = "Option<u32>")]
    pub passes: Option<Spanned<u32>>,
    /// Files and folders with tests for pytest, unittest or JUnit, and with what those tests need.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub unit_tests: Vec<Spanned<String>>,
    /// What submissions must not use, such as `sorted`, `import numpy` or `while`.
    #[serde(default)]
    pub forbid: Vec<String>,
    /// Fail a case on which a program in C or C++ leaks memory. It needs Valgrind.
    #[serde(default)]
    pub check_leaks: bool,
    #[serde(default)]
    #[schemars(with = "Vec<CaseTable>")]
    pub case: Vec<Spanned<CaseTable>>,
    #[serde(default)]
    pub limits: LimitsTable,
    #[serde(default)]
    pub compare: CompareTable,
    #[serde(default)]
    pub io: Io,
    /// A program that decides whether an output is right.
    pub checker: Option<JuryTable>,
    /// A program that the submission talks to.
    pub interactor: Option<JuryTable>,
    /// Programs that decide whether an input is legal.
    #[serde(default)]
    pub validator: Vec<JuryTable>,
    /// By language id, files that are compiled with each submission.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<String>>")]
    pub grader_files: BTreeMap<String, Vec<Spanned<String>>>,
    #[serde(default)]
    pub generate: Vec<GenerateTable>,
    #[serde(default)]
    pub group: Vec<GroupTable>,
    #[serde(default)]
    pub submission: Vec<SubmissionTable>,
    #[serde(default)]
    pub validator_test: Vec<ValidatorTestTable>,
    #[serde(default)]
    pub checker_test: Vec<CheckerTestTable>,
}

/// One case. A table with only `name`, `points` and `sample` applies to the cases of that name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CaseTable {
    /// By default the function's name or `case`, with a number.
    #[schemars(with = "Option<String>")]
    pub name: Option<Spanned<String>>,
    /// An expression in the submission's language. Statements may come before it.
    #[schemars(with = "Option<String>")]
    pub call: Option<Spanned<String>>,
    /// The value of the call, as a literal.
    #[schemars(with = "Option<serde_json::Value>")]
    pub returns: Option<Spanned<toml::Value>>,
    /// The class of the exception that the call must raise.
    #[schemars(with = "Option<String>")]
    pub raises: Option<Spanned<String>>,
    /// The program's arguments.
    pub args: Option<Vec<String>>,
    /// Standard input. It gets a last line break if it lacks one.
    #[schemars(with = "Option<String>")]
    pub input: Option<Spanned<String>>,
    /// Files for the working folder: a table of names and texts, or a list of paths.
    #[schemars(with = "Option<serde_json::Value>")]
    pub files: Option<Spanned<toml::Value>>,
    /// All that must be printed.
    #[schemars(with = "Option<String>")]
    pub output: Option<Spanned<String>>,
    /// A text that the output must contain, or a list of such texts.
    #[schemars(with = "Option<serde_json::Value>")]
    pub contains: Option<Spanned<toml::Value>>,
    /// A regular expression that must be found in the output, or a list of them.
    #[schemars(with = "Option<serde_json::Value>")]
    pub matches: Option<Spanned<toml::Value>>,
    /// A number, `"nonzero"` or `"any"`; 0 by default.
    #[schemars(with = "Option<serde_json::Value>")]
    pub exit_code: Option<Spanned<toml::Value>>,
    /// The names and texts of files that must be written.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, String>")]
    pub writes: BTreeMap<String, Spanned<String>>,
    /// What passing it earns.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Spanned<f64>>,
    /// Whether students may see it.
    pub sample: Option<bool>,
}

/// How a program gets its input and gives its output.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Io {
    /// The file that holds the input, besides standard input.
    pub input: Option<String>,
    /// The file that is judged, in place of standard output.
    pub output: Option<String>,
    /// Judge standard output if that file is not written.
    #[serde(default)]
    pub allow_stdout: bool,
    /// Keep CRLF and a byte-order mark in inputs.
    #[serde(default)]
    pub raw_input: bool,
}

/// Limits for one case.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitsTable {
    /// CPU time; 2 s by default.
    pub time: Option<Time>,
    /// Resident memory; 256 MiB by default.
    pub memory: Option<Bytes>,
    /// By default 64 MiB or twice the answer, whichever is more.
    pub output: Option<Bytes>,
    /// CPU time for the checker, interactor or a validator; 10 s by default.
    pub checker_time: Option<Time>,
    /// By language id, limits that replace these.
    #[serde(default)]
    pub language: BTreeMap<String, LanguageLimits>,
}

/// How output and answer are compared when there is no checker.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CompareTable {
    #[serde(default)]
    #[schemars(with = "Option<Mode>")]
    pub mode: Mode,
    /// Take `yes` and `YES` for the same.
    #[serde(default)]
    pub ignore_case: bool,
    /// Accept numbers within this absolute or relative error.
    #[schemars(with = "Option<f64>")]
    pub tolerance: Option<Spanned<f64>>,
    /// Allow no error where the answer is written as an integer.
    #[serde(default)]
    pub exact_integers: bool,
    /// Leave prompts such as `Enter n: ` out of the output.
    #[serde(default)]
    pub ignore_prompts: bool,
    /// The share of its points, from 0 to 1, for an output in which only the format is wrong.
    #[schemars(with = "Option<f64>")]
    pub slip_credit: Option<Spanned<f64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct JuryTable {
    /// A source file, a folder of sources or an executable.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    pub protocol: Option<Protocol>,
    pub points: Option<Scale>,
}

/// Cases that are made on demand.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GenerateTable {
    /// With `seeds`, the cases are named `NAME-SEED`.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// A program that prints an input, or `builtin:NAME`; by default the input description.
    #[schemars(with = "Option<String>")]
    pub generator: Option<Spanned<String>>,
    /// The program's arguments. The seed replaces `{seed}`, or else follows them.
    #[serde(default)]
    pub args: Vec<String>,
    /// One case for each; by default one case, with seed 1.
    pub seeds: Option<Vec<u64>>,
    /// For the input description: the share of the largest size, from 0 to 1.
    pub size: Option<f64>,
}

/// Cases that earn points together.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupTable {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    #[schemars(with = "f64")]
    pub points: Spanned<f64>,
    /// Globs for its cases. A case may be in several groups.
    #[schemars(with = "Vec<String>")]
    pub cases: Spanned<Vec<String>>,
    /// Conditions on its inputs, such as `n <= 1000`, which narrow the input description.
    #[serde(rename = "where")]
    #[schemars(with = "Option<String>")]
    pub conditions: Option<Spanned<String>>,
    pub scoring: Option<Scoring>,
    /// Earlier groups whose cases must all be accepted for this one to be run.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub requires: Vec<Spanned<String>>,
}

/// A submission that `grader verify` judges.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SubmissionTable {
    /// A path, or `builtin:NAME`.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    /// The verdict that it must get, a list of which any will do, or `"rejected"` for any failure.
    #[schemars(with = "Expected")]
    pub expect: Spanned<toml::Value>,
    /// The score that it must get.
    #[schemars(with = "Option<f64>")]
    pub score: Option<Spanned<f64>>,
    /// Globs for the cases to judge it on; by default all.
    #[schemars(with = "Option<Vec<String>>")]
    pub cases: Option<Spanned<Vec<String>>>,
    /// A language id, where the extension does not say.
    pub language: Option<String>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "it only describes, as an untagged enum gives poor messages")]
enum Expected {
    One(Verdict),
    Several(Vec<Verdict>),
    Rejected(#[schemars(regex(pattern = "^rejected$"))] String),
}

/// An input that `grader verify` puts to the description and the validators.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ValidatorTestTable {
    /// The text itself. It gets a last line break if it lacks one.
    #[schemars(with = "String")]
    pub input: Spanned<String>,
    /// Whether it must be found legal.
    pub valid: bool,
    /// The group that it is tried in.
    #[schemars(with = "Option<String>")]
    pub group: Option<Spanned<String>>,
}

/// An output that `grader verify` puts to the checker, or to the comparison.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckerTestTable {
    /// The text itself, as are the next two. Each gets a last line break if it lacks one.
    #[schemars(with = "String")]
    pub input: Spanned<String>,
    pub output: String,
    /// Empty by default.
    #[serde(default)]
    pub answer: String,
    /// AC, WA or JE.
    #[schemars(with = "Verdict")]
    pub expect: Spanned<Verdict>,
}
