//! The mistakes that beginners make, as far as one run shows them.

use serde::{Deserialize, Serialize};

use crate::base::suggestion::Suggestion;

/// A kind of mistake. It tells nothing of a case's data, so a student may learn it for any case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mistake {
    FinalLineBreak,
    Spacing,
    LetterCase,
    SameNumber,
    LeadingZeros,
    Decimals,
    Precision,
    Punctuation,
    Spelling,
    ExtraText,
    MissingText,
    Order,
    StopsEarly,
    WrongStream,
    OwnFile,
    LocalFile,
    ExitCode,
    WindowsOnly,
    SecondReader,
    LeftoverLine,
    Unflushed,
    PrintsResult,
    EchoedInput,
    MemoryLeak,
    MissingModule,
}

/// The likely mistake in one case, in a sentence that may quote its data.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Hint {
    pub slip: Mistake,
    pub text: String,
}

impl Mistake {
    pub fn hint(self, text: impl Into<String>) -> Hint {
        Hint { slip: self, text: text.into() }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::FinalLineBreak => "the last line break is missing, or there is one too many",
            Self::Spacing => "the spaces or line breaks differ",
            Self::LetterCase => "the letter case differs",
            Self::SameNumber => "a number has the right value, but is written differently",
            Self::LeadingZeros => "a number has too few or too many leading zeros",
            Self::Decimals => "a number has too few or too many decimals",
            Self::Precision => "a number differs only in its last decimals",
            Self::Punctuation => "the punctuation differs",
            Self::Spelling => "a word is misspelled",
            Self::ExtraText => "the program prints extra text, such as a prompt",
            Self::MissingText => "the text around the numbers is missing",
            Self::Order => "the lines are right, but in the wrong order",
            Self::StopsEarly => "the output ends too early",
            Self::WrongStream => "the answer goes to standard error",
            Self::OwnFile => "the program uses a file that the problem does not name",
            Self::LocalFile => "the program opens a file when ONLINE_JUDGE is not defined",
            Self::ExitCode => "the output is right, but the program then ends with an error",
            Self::WindowsOnly => "the program uses something that only Windows has",
            Self::SecondReader => "the program reads its input through more than one reader",
            Self::LeftoverLine => "`nextLine` gets the rest of a line that another call has read",
            Self::Unflushed => "the output stays in a buffer that is never flushed",
            Self::PrintsResult => "the function prints its result, and does not return it",
            Self::EchoedInput => "the answer has the typed input in it, as a terminal shows it",
            Self::MemoryLeak => "the output is right, but some memory is never freed",
            Self::MissingModule => "the program imports a module that was not found",
        }
    }

    /// Whether the values are right, and only the way that they are printed is not.
    pub fn is_of_format(self) -> bool {
        match self {
            Self::FinalLineBreak
            | Self::Spacing
            | Self::LetterCase
            | Self::SameNumber
            | Self::LeadingZeros
            | Self::Decimals
            | Self::Precision
            | Self::Punctuation
            | Self::Spelling
            | Self::ExtraText
            | Self::MissingText => true,
            Self::Order
            | Self::StopsEarly
            | Self::WrongStream
            | Self::OwnFile
            | Self::LocalFile
            | Self::ExitCode
            | Self::WindowsOnly
            | Self::SecondReader
            | Self::LeftoverLine
            | Self::Unflushed
            | Self::PrintsResult
            | Self::EchoedInput
            | Self::MemoryLeak
            | Self::MissingModule => false,
        }
    }

    /// How to judge otherwise, if it is the problem that was set up wrongly.
    pub fn suggestion(self) -> Option<Suggestion> {
        match self {
            Self::SameNumber => Some(Suggestion::CompareNumbers),
            Self::Precision => Some(Suggestion::AllowError),
            Self::OwnFile => Some(Suggestion::NameFiles),
            Self::LocalFile => Some(Suggestion::PoseAsJudge),
            Self::EchoedInput => Some(Suggestion::IgnorePrompts),
            _ => None,
        }
    }
}
