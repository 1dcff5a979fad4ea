//! What a long job tells whoever watches it: a progress bar, `watch`, or a library's caller.

use std::path::PathBuf;

use super::report::CaseResult;
use crate::base::suggestion::{Note, Suggestion};
use crate::base::{files, text};

pub(crate) enum Event<'a> {
    /// A stage began, with this many steps if that is known. Stages nest: grading a class
    /// holds the building and judging of each submission, several at a time.
    StageStarted(Stage<'a>, Option<usize>),
    StageEnded,
    /// This many steps were finished.
    Advanced(usize),
    /// One more try was made in a search, which has no known number of steps.
    Tried,
    /// A case was run just now, and not skipped or recalled.
    CaseJudged(&'a CaseResult),
    Warning(&'a Warning),
}

#[derive(Clone, Copy)]
pub(crate) enum Stage<'a> {
    Preparing { problem: &'a str },
    MakingCases { problem: &'a str },
    DerivingTimeLimit,
    RunningReference,
    Validating,
    RepeatingGenerators,
    Building { submission: &'a str },
    BuildingExamples,
    Judging { submission: &'a str },
    JudgingExamples,
    BuildingVariants,
    RunningVariants,
    ExposingSurvivors,
    Exporting,
    Grading,
    CrossChecking { problem: &'a str },
    Inferring,
    Searching,
    Shrinking,
    MeasuringGrowth,
    Inspecting,
    Tracing,
    TryingEdits,
    Explaining,
}

/// Something that does not stop the work, but may make its result other than was meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Warning {
    /// Each protection that this machine lacks, with the reason.
    SandboxGaps(Vec<(String, String)>),
    /// The grader has none for this system.
    NoSandbox,
    /// A limit that the grader was started under, in words.
    Inherited(String),
    /// A debug build has only the checks that need no library.
    NoSanitizers,
    /// What a loader had to pass over.
    Problem {
        id: String,
        text: String,
    },
    ValidatorNotRun(Note),
    SettingsNotRead(PathBuf),
    /// The cases that were left out, as they are named for other programs.
    ForeignCases(Vec<String>),
    NamesNotUtf8,
    OtherProtocol {
        checker: String,
    },
    /// How a class's download was read, where that is in doubt.
    Download(String),
    AnswersReadable {
        answer: PathBuf,
    },
    /// A script imports files that exist, but that it is not given.
    FilesHidden {
        submission: String,
        files: Vec<PathBuf>,
    },
    /// A folder holds sources that are no part of the program that was found in it.
    PassedOver {
        submission: String,
        files: Vec<PathBuf>,
    },
    SameInput {
        source: String,
        runs: u64,
    },
}

const NO_SANDBOX: &str = "there is no sandbox on this system. Programs run under limits, but can \
    read and change your files, so judge only code that you trust. This is shown only once.";
const NO_SANITIZERS: &str = "this compiler has no sanitizers, so bad pointers are not found. Array \
    indices, arithmetic and containers are still checked";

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
        Note { text: self.text(), suggestion }
    }

    fn text(&self) -> String {
        match self {
            Self::SandboxGaps(gaps) => {
                let gaps: Vec<_> =
                    gaps.iter().map(|(name, why)| format!("{name} ({why})")).collect();
                format!("these parts of the sandbox are off: {}", gaps.join("; "))
            }
            Self::NoSandbox => NO_SANDBOX.to_owned(),
            Self::Inherited(limit) => format!(
                "{limit}, so a program that needs more cannot be judged; remove that limit, or \
                 make it a soft limit with `ulimit -S`"
            ),
            Self::NoSanitizers => NO_SANITIZERS.to_owned(),
            Self::Problem { id, text } => format!("{id}: {text}"),
            Self::ValidatorNotRun(why) => format!("not run: {why}"),
            Self::OtherProtocol { checker } => format!(
                "{checker} prints a score and exits with 0, so it seems to use the CMS protocol"
            ),
            Self::Download(text) => text.clone(),
            Self::NamesNotUtf8 => {
                "some names in an archive are not UTF-8, and may be garbled".into()
            }
            Self::ForeignCases(names) => format!(
                "these cases were not run, because their names belong to other programs: {}",
                text::some_of(names)
            ),
            Self::SettingsNotRead(path) => format!(
                "{} is not read; only the nearest grader.toml in the current folder or above it \
                 is used",
                files::shown(path)
            ),
            Self::AnswersReadable { answer } => format!(
                "programs can read the answers, because {} is in a folder that the sandbox \
                 allows; move the problem to another folder",
                answer.display()
            ),
            Self::FilesHidden { submission, files } => format!(
                "the sandbox hides {} from {submission}; to use these files, submit the whole \
                 folder",
                text::some_paths(files)
            ),
            Self::PassedOver { submission, files } => {
                format!("{submission} is judged without {}", text::some_paths(files))
            }
            Self::SameInput { source, runs } => format!(
                "{source} gave the same input {runs} times; \
                 a generator must use the seed that is its first argument"
            ),
        }
    }
}
