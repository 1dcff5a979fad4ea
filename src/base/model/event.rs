//! What a long job tells whoever watches it: a progress bar, `watch`, or a library's caller.

use std::path::PathBuf;
use std::time::Instant;

use super::report::CaseResult;
use crate::base::suggestion::{Note, Suggestion};
use crate::base::{files, text};

pub(crate) enum Event<'a> {
    /// A stage began, with its title and its number of steps if that is known. Stages nest:
    /// grading a class holds the building and judging of each submission, several at a time.
    StageStarted(&'a str, Option<usize>),
    StageEnded,
    /// This many steps were finished.
    Advanced(usize),
    /// One more try was made in a search, which has no known number of steps.
    Tried,
    /// One more case of a problem has its data. The work on them began at `started`.
    CaseMade {
        problem: &'a str,
        done: usize,
        total: usize,
        started: Instant,
    },
    /// A case was run just now, and not skipped or recalled.
    CaseJudged(&'a CaseResult),
    Warning(&'a Warning),
}

/// Something that does not stop the work, but may make its result other than was meant.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Warning {
    /// Each protection that this machine lacks, with the reason.
    #[error("these parts of the sandbox are off: {}", with_reasons(.0))]
    SandboxGaps(Vec<(String, String)>),
    #[error(
        "there is no sandbox on this system. Programs run under limits, but can read and change \
         your files, so judge only code that you trust. This is shown only once."
    )]
    NoSandbox,
    /// A limit that the grader was started under, in words.
    #[error(
        "{0}, so a program that needs more cannot be judged; remove that limit, or make it a soft \
         limit with `ulimit -S`"
    )]
    Inherited(String),
    #[error(
        "this compiler has no sanitizers, so bad pointers are not found. Array indices, \
         arithmetic and containers are still checked"
    )]
    NoSanitizers,
    /// What a loader had to pass over.
    #[error("{id}: {text}")]
    Problem { id: String, text: String },
    #[error("not run: {0}")]
    ValidatorNotRun(Note),
    #[error(
        "{} is not read; only the nearest grader.toml in the current folder or above it is used",
        files::shown(.0)
    )]
    SettingsNotRead(PathBuf),
    #[error(
        "these cases were not run, because their names belong to other programs: {}",
        text::some_of(.0)
    )]
    ForeignCases(Vec<String>),
    #[error("some names in an archive are not UTF-8, and may be garbled")]
    NamesNotUtf8,
    #[error("{checker} prints a score and exits with 0, so it seems to use the CMS protocol")]
    OtherProtocol { checker: String },
    /// How a class's download was read, where that is in doubt.
    #[error("{0}")]
    Download(String),
    #[error(
        "programs can read the answers, because {answer} is in a folder that the sandbox allows; \
         move the problem to another folder"
    )]
    AnswersReadable { answer: PathBuf },
    /// A script imports files that exist, but that it is not given.
    #[error(
        "the sandbox hides {} from {submission}; to use these files, submit the whole folder",
        text::some_paths(.files)
    )]
    FilesHidden { submission: String, files: Vec<PathBuf> },
    /// A folder holds sources that are no part of the program that was found in it.
    #[error("{submission} is judged without {}", text::some_paths(.files))]
    PassedOver { submission: String, files: Vec<PathBuf> },
    #[error(
        "{origin} gave the same input {runs} times; a generator must use the seed that is its \
         first argument"
    )]
    SameInput { origin: String, runs: u64 },
}

fn with_reasons(gaps: &[(String, String)]) -> String {
    gaps.iter().map(|(name, why)| format!("{name} ({why})")).collect::<Vec<_>>().join("; ")
}

impl Warning {
    pub fn to_note(&self) -> Note {
        let suggestion = match self {
            Self::ValidatorNotRun(why) => why.suggestion.clone(),
            Self::OtherProtocol { .. } => Some(Suggestion::NameProtocol),
            Self::NamesNotUtf8 => Some(Suggestion::NameEncoding),
            Self::ForeignCases(_) => Some(Suggestion::ChooseCases),
            Self::FilesHidden { .. } => Some(Suggestion::AllowRead),
            _ => None,
        };
        Note { text: self.to_string(), suggestion }
    }
}
