//! A case as a problem describes it, before its data is made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{Glob, GlobBuilder, GlobSet};

use super::description::InputDescription;
use crate::base::error::{Error, Result};
use crate::base::model::{CaseKind, Data, ProgramSpec, Score};
use crate::base::{files, text};
use crate::engine::compare::{Comparison, Demand, Exit};
use crate::platform;

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub name: String,
    /// Whether students may see it.
    pub sample: bool,
    pub input: Input,
    pub answer: Answer,
    pub settings: Arc<CaseSettings>,
}

/// The extension of a file with the program's side of a sample dialogue, in place of an answer.
pub(crate) const DIALOGUE_EXTENSION: &str = "dialogue";

pub(crate) const ARGUMENTS_EXTENSION: &str = "args";
pub(crate) const CALL_EXTENSION: &str = "call";
pub(crate) const EXIT_EXTENSION: &str = "exit";
pub(crate) const FILES_EXTENSION: &str = "files";
pub(crate) const GUESSED_EXTENSION: &str = "guessed";

impl Case {
    /// A hidden case that the reference answers.
    pub fn generated(name: String, recipe: Recipe, settings: Arc<CaseSettings>) -> Self {
        let input = Input::Generated(Arc::new(recipe));
        Self { name, sample: false, input, answer: Answer::FromReference, settings }
    }

    /// How its input is made, if it is generated.
    pub fn recipe(&self) -> Option<&Recipe> {
        if let Input::Generated(recipe) = &self.input { Some(recipe) } else { None }
    }

    pub fn answer_file(&self) -> Option<&Path> {
        if let Answer::Stored(path) = &self.answer { Some(path) } else { None }
    }
    pub fn is_dialogue(&self) -> bool {
        let Answer::Missing(path) = &self.answer else { return false };
        path.with_extension(DIALOGUE_EXTENSION).exists()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Input {
    Stored(PathBuf),
    Generated(Arc<Recipe>),
    /// The case has only arguments or files.
    Empty,
    /// It stands in a file with other cases.
    Inline(Data),
}

impl Input {
    /// `None` if it has none, or if that must be generated.
    pub fn data(&self) -> Option<Data> {
        match self {
            Self::Stored(path) => Some(Data::File(path.clone())),
            Self::Inline(data) => Some(data.clone()),
            Self::Generated(_) | Self::Empty => None,
        }
    }
}

/// Programs and strict validators expect a last line break, which a text in TOML often lacks.
pub(super) fn with_last_break(text: &str) -> Data {
    let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    format!("{text}{ending}").into_bytes().into()
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Stored(PathBuf),
    /// Whatever the reference solution prints, unless the generator gives an answer.
    FromReference,
    /// Made when needed by this solution, in place of the reference.
    FromSolution(Arc<ProgramSpec>),
    FromGenerator,
    /// There is none. If it were stored, it would be here.
    Missing(PathBuf),
    /// It stands in a file with other cases.
    Inline(Data),
    /// The entry at this index in a file of cases gives none. The reference may answer it.
    Unwritten(usize),
}

impl Answer {
    /// `None` if it has none, or if that must be generated.
    pub fn data(&self) -> Option<Data> {
        match self {
            Self::Stored(path) => Some(Data::File(path.clone())),
            Self::Inline(data) => Some(data.clone()),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub generator: Generator,
    pub arguments: Vec<String>,
    pub seed: u64,
    pub stdin: Option<PathBuf>,
    pub delivery: Delivery,
    /// Other arguments to try in turn while it fails.
    pub retries: Vec<Vec<String>>,
    /// In place of the problem's description, for a case in groups that narrow it.
    pub narrowed: Option<Arc<InputDescription>>,
}

/// How a generator hands over what it made.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Delivery {
    /// It prints the input.
    Stdout,
    /// It writes the input to the file of this name.
    File(String),
    /// It prints the input, and the answer on standard error.
    BothStreams,
    /// It prints the input or writes `testcase.in`, and may write `testcase.ans`.
    Testcase,
}

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a problem has few")]
pub(crate) enum Generator {
    Builtin(String),
    Program(ProgramSpec),
    /// The problem's input description, at this share of its largest size, or at any size.
    Description(Option<f64>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct CaseSettings {
    pub kind: CaseKind,
    pub comparison: Comparison,
    pub exit: Exit,
    pub demands: Vec<Demand>,
    /// Its answer is not compared. It only tells people what `exit` and `demands` ask for.
    pub describes_answer: bool,
    /// What a function that it calls may read.
    pub stdin: Option<Data>,
    /// The file and the source of its unit test.
    pub test: Option<(PathBuf, String)>,
    /// What it earns by itself, besides what its groups earn.
    pub points: Option<Score>,
    /// It has no files of its own, so it needs no pins.
    pub is_listed: bool,
    /// For the submission.
    pub arguments: Vec<String>,
    /// Where those were read from.
    pub arguments_file: Option<PathBuf>,
    /// It was made from a guessed description, and is not accepted yet. It costs no points.
    pub is_guessed: bool,
    /// For the checker or interactor.
    pub checker_arguments: Vec<String>,
    /// By validator name; the empty name is for those not listed.
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// Its input must be legal in each of these.
    pub subtasks: Vec<Arc<Subtask>>,
    /// Copied into the submission's folder.
    pub files: Option<PathBuf>,
    /// Further files for that folder, by name.
    pub given_files: Vec<(PathBuf, Data)>,
    pub score_file: ScoreFile,
    /// Its share of the problem's time limit, where that is not all.
    pub time_share: Option<f64>,
    /// The share of the problem's memory limit that this case has.
    pub memory_share: Option<f64>,
    /// Even if it is a sample, a student is told only the verdict and a checker's word for them.
    pub hides_details: bool,
    /// What a statement shows of it, each with a heading. `None` means its input and answer.
    pub shown: Option<Vec<(&'static str, PathBuf)>>,
}

/// What a group of a descriptor asks of its cases' inputs.
#[derive(Debug)]
pub(crate) struct Subtask {
    pub name: String,
    /// Its index among the problem's groups, from 0.
    pub index: usize,
    /// A case is in the group if these match its name.
    pub cases: Patterns,
    /// The problem's description under the group's conditions, if it has any.
    pub description: Option<InputDescription>,
}

/// Whether an ICPC checker may or must give a score.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum ScoreFile {
    #[default]
    Optional,
    UpTo(Score),
    Required,
    Forbidden,
}

impl CaseSettings {
    /// The program's arguments as one would type them, ready to show.
    pub fn shown_arguments(&self) -> String {
        let words: Vec<_> = self.arguments.iter().map(|word| platform::shell_quote(word)).collect();
        text::shorten(&text::escape(words.join(" ")), 1000)
    }

    /// Each file that is put in the program's folder, by its name there.
    pub fn listed_files(&self) -> Result<Vec<(PathBuf, Data)>> {
        let mut all = self.given_files.clone();
        if let Some(folder) = &self.files {
            let names = files::walk(folder)?.into_iter();
            all.extend(names.map(|name| (name.clone(), Data::File(folder.join(name)))));
        }
        Ok(all)
    }

    pub fn has_arguments_or_files(&self) -> bool {
        !self.arguments.is_empty() || self.files.is_some() || !self.given_files.is_empty()
    }

    /// Equal for cases that give a program the same, apart from their inputs.
    pub fn invocation(&self) -> String {
        format!("{:?}", (&self.arguments, &self.files, &self.given_files, &self.stdin))
    }

    /// Whether it is a call that reads nothing.
    pub fn is_only_a_call(&self) -> bool {
        let reads = self.stdin.as_ref().is_some_and(|it| it.len().is_ok_and(|size| size > 0));
        self.kind == CaseKind::Call && !reads && !self.has_arguments_or_files()
    }
}

impl Generator {
    pub fn program(&self) -> Option<&ProgramSpec> {
        if let Self::Program(program) = self { Some(program) } else { None }
    }
}

impl Recipe {
    pub fn new(generator: Generator, arguments: Vec<String>) -> Self {
        Self {
            generator,
            arguments,
            seed: 0,
            stdin: None,
            delivery: Delivery::Stdout,
            retries: Vec::new(),
            narrowed: None,
        }
    }

    /// The seed replaces `{seed}` in the arguments, or else follows them.
    pub fn seeded(generator: Generator, arguments: &[String], seed: u64) -> Self {
        let mut filled: Vec<_> =
            arguments.iter().map(|word| word.replace("{seed}", &seed.to_string())).collect();
        if filled == arguments {
            filled.push(seed.to_string());
        }
        Self { seed, ..Self::new(generator, filled) }
    }
}

/// Globs over case names. One that matches a folder covers all below it, and one without a folder
/// matches in any.
#[derive(Clone, Debug)]
pub(crate) struct Patterns {
    globs: GlobSet,
}

impl Patterns {
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Self> {
        let forms =
            |pattern: &str| [pattern.to_owned(), format!("{pattern}/**"), format!("**/{pattern}")];
        let globs = patterns
            .iter()
            .flat_map(|pattern| forms(pattern.as_ref()))
            .map(|form| Glob::new(&form));
        Self::of(globs)
    }

    /// The ICPC format's globs, which match from the top and whose `*` stays within one name.
    pub(super) fn anchored(pattern: &str) -> Result<Self> {
        // No name holds a blank, so one after a comma in braces is only for reading.
        let pattern = pattern.replace(' ', "");
        let forms = [pattern.clone(), format!("{}/**", pattern.trim_end_matches('/'))];
        Self::of(forms.iter().map(|form| GlobBuilder::new(form).literal_separator(true).build()))
    }

    fn of(globs: impl Iterator<Item = Result<Glob, globset::Error>>) -> Result<Self> {
        let globs = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        Ok(Self { globs: globs.map_err(Error::new)? })
    }

    pub fn matches(&self, name: &str) -> bool {
        self.globs.is_match(name)
    }
}

/// The cases that a search saves are named with one of these, and a number.
pub(crate) const SAVED_BY_STRESS: &str = "stress";
pub(crate) const SAVED_BY_HARDEN: &str = "harden";

/// Whether it is a name such as `stress-2`, perhaps in a folder.
pub(crate) fn is_saved_name(name: &str) -> bool {
    name.rsplit_once('-').is_some_and(|(stem, number)| {
        let word = stem.rsplit(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        [SAVED_BY_STRESS, SAVED_BY_HARDEN].contains(&word) && number.parse::<u32>().is_ok()
    })
}
