//! What became of a submission as a whole, apart from how its cases went.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict;

/// Whether a submission came to be judged on its cases, and why not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    #[default]
    Judged,
    CompileError,
    /// The student handed in nothing for this problem.
    Missing,
    /// Several files could be meant.
    Ambiguous,
    Unreadable,
    /// The machine lacks its toolchain, or the problem's points do not add up.
    JudgeError,
}

impl Status {
    /// `None` where the cases decide.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Judged => None,
            Self::CompileError => Some(Verdict::CompileError),
            Self::Missing | Self::Ambiguous | Self::Unreadable => Some(Verdict::Skipped),
            Self::JudgeError => Some(Verdict::JudgeError),
        }
    }

    /// What a message begins with, where the verdict does not tell the statuses apart.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Missing => "missing: ",
            Self::Ambiguous => "ambiguous: ",
            Self::Unreadable => "unreadable: ",
            Self::Judged | Self::CompileError | Self::JudgeError => "",
        }
    }
}
