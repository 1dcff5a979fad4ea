//! One validated [`Problem`], and a loader for each format. Nothing after the loaders knows which
//! format a problem came from.

mod adjust;
pub(crate) mod archive;
mod bundled;
mod case;
mod description;
pub(crate) mod descriptor;
mod example;
mod group;
mod icpc;
mod library_checker;
mod locate;
mod pins;
mod plain;
mod polygon;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use adjust::Adjustments;
pub(crate) use case::{Answer, Case, CaseSettings, Generator, Input, Patterns, Recipe, ScoreFile};
pub(crate) use description::InputDescription;
pub(crate) use example::{Bound, Example, Expectation};
pub(crate) use group::{Acceptance, Fold, Group, Member, Scoring};
pub(crate) use locate::{known_ids, load, load_allowing_empty};
pub(crate) use pins::{Pins, pin_name};
use serde::Deserialize;

use crate::compare::Comparison;
use crate::model::{Bytes, Extra, Limits, ProgramSpec, Time};

/// A problem, ready to judge. [`Grader::problem`](crate::Grader::problem) loads one.
#[derive(Clone, Default)]
pub struct Problem {
    pub(crate) id: String,
    pub(crate) title: String,
    /// Where the problem comes from.
    pub(crate) credit: String,
    pub(crate) root: PathBuf,
    pub(crate) statement: Option<PathBuf>,
    /// Where new cases go. Unset if the problem must not be written into.
    pub(crate) case_folder: Option<PathBuf>,
    pub(crate) limits: Limits,
    pub(crate) language_limits: BTreeMap<String, LanguageLimits>,
    pub(crate) jury_limits: Option<Limits>,
    pub(crate) timing: Timing,
    /// For cases that are made up later, as `stress` does.
    pub(crate) settings: Arc<CaseSettings>,
    pub(crate) checker: Option<Referee>,
    pub(crate) interactor: Option<Referee>,
    /// How often the checker may ask for another run on one case.
    pub(crate) extra_passes: u32,
    pub(crate) io: Io,
    pub(crate) cases: Vec<Case>,
    /// A group comes after its members, and the last is the whole. Empty without scoring.
    pub(crate) groups: Vec<Group>,
    pub(crate) validators: Vec<Referee>,
    pub(crate) description: Option<Arc<InputDescription>>,
    pub(crate) reference: Option<ProgramSpec>,
    /// Whose solvers `builtin:NAME` means.
    pub(crate) family: String,
    pub(crate) examples: Vec<Example>,
    pub(crate) self_tests: Vec<SelfTest>,
    pub(crate) extras: Vec<Extra>,
    pub(crate) pins: Pins,
    pub(crate) warnings: Vec<String>,
    /// What only `verify` needs to mention.
    pub(crate) notes: Vec<String>,
}

/// A checker, interactor or validator.
#[derive(Clone, Debug)]
pub(crate) struct Referee {
    pub program: ProgramSpec,
    pub protocol: Protocol,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// `checker IN OUT ANS`; exit 0 accepts, 1 or 2 rejects
    #[default]
    Testlib,
    /// `checker IN ANS FEEDBACK/ < OUT`; exit 42 accepts, 43 rejects
    Icpc,
}

/// What the number after a testlib checker's `points` means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scale {
    /// A share of the case's points, from 0 to 1
    #[default]
    Fraction,
    /// A share from 0 to 100
    Percent,
    /// The points themselves
    Absolute,
}

/// Limits that replace the problem's for one language.
#[derive(Clone, Copy, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageLimits {
    pub time: Option<Time>,
    pub memory: Option<Bytes>,
}

/// How a program gets its input and gives its output.
#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Io {
    /// The file that holds the input, besides standard input.
    pub input: Option<String>,
    /// The file that is judged, in place of standard output.
    pub output: Option<String>,
    /// Keep CRLF and a byte-order mark in inputs.
    #[serde(default)]
    pub raw_input: bool,
}

/// How the time limit relates to the example submissions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// The limit is not given, and follows from the accepted submissions.
    pub is_derived: bool,
    pub accepted_margin: f64,
    pub too_slow_margin: f64,
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            is_derived: false,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            resolution: Duration::from_millis(500),
        }
    }
}

impl Timing {
    /// The lowest limit that leaves the slowest accepted case its margin.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = (slowest.mul_f64(self.accepted_margin).div_duration_f64(self.resolution)).ceil();
        self.resolution.mul_f64(steps.max(1.0))
    }
}

/// Data that tests the problem's own validators and checker.
#[derive(Clone, Debug)]
pub(crate) enum SelfTest {
    InvalidInput(Case),
    Output { case: Case, output: PathBuf, is_valid: bool },
}

impl Referee {
    pub fn new(program: ProgramSpec, protocol: Protocol) -> Self {
        Self { program, protocol, scale: Scale::default() }
    }
}

impl Problem {
    /// The name by which reports know it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its title; empty for a plain folder of cases.
    pub fn title(&self) -> &str {
        &self.title
    }

    fn new(root: &Path, id: &str) -> Self {
        Self { id: id.to_owned(), family: id.to_owned(), root: root.to_owned(), ..Self::default() }
    }

    pub(crate) fn jury_limits(&self) -> Limits {
        self.jury_limits.unwrap_or(Limits::JURY)
    }

    pub(crate) fn comparison(&self) -> Comparison {
        self.settings.comparison
    }

    /// `builtin:NAME` or a path, with the problem's grader files beside it.
    pub(crate) fn submission(&self, name: &Path, language: Option<&str>) -> ProgramSpec {
        let mut spec = name
            .to_str()
            .and_then(|name| ProgramSpec::builtin(name, &self.family))
            .unwrap_or_else(|| ProgramSpec::path(name));
        if let ProgramSpec::Source(source) = &mut spec {
            source.language = language.map(str::to_owned);
            source.extras = self.extras.clone();
        }
        spec
    }

    /// Keeps only the chosen cases. Points are then no longer given by group.
    pub(crate) fn select(&mut self, is_chosen: impl Fn(&Case) -> bool) {
        let before = self.cases.len();
        self.cases.retain(is_chosen);
        if self.cases.len() != before {
            self.groups.clear();
        }
    }
}

impl std::fmt::Debug for Problem {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Problem")
            .field("id", &self.id)
            .field("root", &self.root)
            .finish_non_exhaustive()
    }
}
