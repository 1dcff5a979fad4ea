//! The verdicts, with their codes and their names in words.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a case, or a whole submission, came out. It displays as its short code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC", alias = "ac")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA", alias = "wa")]
    WrongAnswer,
    /// Too much CPU time, or idle for too long.
    #[serde(rename = "TLE", alias = "tle")]
    TimeLimit,
    /// Too much resident memory.
    #[serde(rename = "MLE", alias = "mle")]
    MemoryLimit,
    /// Too much output.
    #[serde(rename = "OLE", alias = "ole")]
    OutputLimit,
    /// A crash, or an exit code other than 0.
    #[serde(rename = "RE", alias = "re")]
    RuntimeError,
    /// The source does not compile.
    #[serde(rename = "CE", alias = "ce")]
    CompileError,
    /// The problem or the grader is at fault, not the submission.
    #[serde(rename = "JE")]
    JudgeError,
    /// Not run.
    #[serde(rename = "SKIP")]
    Skipped,
    /// Ran cleanly, with no answer to compare.
    #[serde(rename = "RAN")]
    Ran,
}

impl Verdict {
    pub(crate) fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped | Self::Ran)
    }

    /// Whether it comes from checking the output, which a case's message and hint may then quote.
    pub(crate) fn is_about_output(self) -> bool {
        matches!(self, Self::Accepted | Self::WrongAnswer)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "Accepted"),
            Self::WrongAnswer => ("WA", "Wrong answer"),
            Self::TimeLimit => ("TLE", "Time limit exceeded"),
            Self::MemoryLimit => ("MLE", "Memory limit exceeded"),
            Self::OutputLimit => ("OLE", "Output limit exceeded"),
            Self::RuntimeError => ("RE", "Runtime error"),
            Self::CompileError => ("CE", "Compile error"),
            Self::JudgeError => ("JE", "Judge error"),
            Self::Skipped => ("SKIP", "Not run"),
            Self::Ran => ("RAN", "Ran, with no answer to compare"),
        }
    }

    pub(crate) fn in_words(self) -> &'static str {
        self.names().1
    }

    /// The first failure in order; with none, AC only if nothing went uncompared.
    pub(crate) fn overall(verdicts: impl IntoIterator<Item = Self>) -> Self {
        let mut overall = Self::Skipped;
        for verdict in verdicts {
            match verdict {
                Self::Skipped => {}
                Self::Accepted if overall == Self::Ran => {}
                Self::Accepted | Self::Ran => overall = verdict,
                failure => return failure,
            }
        }
        overall
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.names().0)
    }
}
