//! What a search or an explanation found.

use std::time::Duration;

use crate::analysis::diagnose::{Diagnoser, Diagnosis};
use crate::analysis::language::ANALYSED;
use crate::base::error::Error;
use crate::base::model::{CaseResult, Data};
use crate::base::suggestion::Note;
use crate::engine::judge::{Run, TestCase, Verbosity};
use crate::engine::program::CompileError;
use crate::input::statement::Stated;

/// A case, and what the submission did on it in one run.
#[derive(Clone)]
pub(crate) struct Failure {
    pub case: TestCase,
    pub result: CaseResult,
    pub output: Data,
    /// The ends of both, ready to show.
    pub stderr: String,
    pub dialogue: String,
}

/// What `stress` or `explain` found.
#[derive(Default)]
pub(crate) struct Finding {
    pub failure: Option<Failure>,
    /// The failure was first seen on one of the problem's cases, and not on a generated input.
    pub is_of_stored_case: bool,
    /// The input that failed first, if it has been shrunk.
    pub original: Option<Data>,
    /// Whether `original` is surer to be legal, since the problem's own generator made it.
    pub is_original_surer: bool,
    /// Set if inputs were made or shrunk by a guessed description.
    pub guessed: Option<Guessed>,
    pub diagnosis: Diagnosis,
    /// How the time grows, in words.
    pub growth: Option<String>,
    /// The input drawn with the routes that prove each yes.
    pub drawing: Option<String>,
    /// What the compiler said, if the submission does not compile.
    pub compile_error: Option<Note>,
    pub stats: Option<SearchStats>,
    pub notes: Vec<Note>,
}

/// A description that was guessed, as far as a finding rests on it.
#[derive(Default)]
pub(crate) struct Guessed {
    /// It describes the arguments of calls.
    pub is_of_calls: bool,
    pub description: String,
    /// How many inputs it was guessed from.
    pub evidence: usize,
    /// Whether the problem's validators have the last word on what is legal.
    pub is_validated: bool,
    /// Whether the failing input is not even smaller than those.
    pub is_like_evidence: bool,
    /// Each way in which the failing input goes beyond what those inputs show.
    pub beyond: Vec<String>,
    /// What the problem's statement says, if it has one.
    pub stated: Option<Stated>,
}

/// How much was searched.
pub(crate) struct SearchStats {
    pub seed: u64,
    pub runs: u64,
    pub seconds: f64,
    /// Inputs that a validator rejected.
    pub invalid: u64,
    /// Inputs that the reference or the checker could not cope with.
    pub unanswered: u64,
    /// The generator gave one input over and over, so the search showed nothing.
    pub is_one_input: bool,
    /// Of the inputs that the submission passed.
    pub slowest: Option<Slowest>,
}

pub(crate) struct Slowest {
    pub input: Data,
    pub cpu_ms: f64,
    pub limit: Duration,
}

impl Failure {
    pub fn new(case: TestCase, run: Run) -> Self {
        let [stderr, dialogue] = run.endings(Verbosity::Usual);
        Self { case, result: run.result, output: run.output, stderr, dialogue }
    }
}

impl Finding {
    /// Whether only a guess says that its input is legal.
    pub fn rests_on_guess(&self) -> bool {
        self.guessed.as_ref().is_some_and(|guessed| !guessed.is_validated)
    }
    /// Takes over the notes of the diagnosis, and says why there is no line if there is none.
    pub fn note_diagnosis(&mut self, diagnoser: Option<&Diagnoser>) {
        self.notes.append(&mut self.diagnosis.notes);
        let is_missing = self.failure.is_some() && self.diagnosis.suspects.is_empty();
        self.notes.push(Note::new(match diagnoser {
            None => "to look for the faulty line, give the program's source file".to_owned(),
            Some(_) if !is_missing => return,
            Some(diagnoser) if diagnoser.knows_language() => "no faulty line was found".to_owned(),
            Some(_) => format!(
                "no faulty line was found; the line of a wrong answer can be found only in \
                 {ANALYSED}"
            ),
        }));
    }

    pub fn note_not_shrunk(&mut self, why: &Error) {
        let Note { text, suggestion } = why.to_note();
        self.notes
            .push(Note { text: format!("the input was not shrunk, because {text}"), suggestion });
    }

    pub fn not_compiled(error: &CompileError) -> Self {
        Self { compile_error: Some(error.message.clone()), ..Self::default() }
    }
}
