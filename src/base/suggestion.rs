//! What the engine knows would help, without knowing how a user asks for it.
//!
//! The same fact calls for different words in different commands, and for none in the library.
//! So errors and notes carry a [`Suggestion`], and only `cli` turns it into flags and commands.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

/// A path in one of these is a problem, by the name under which it was opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Suggestion {
    ListProblems,
    NameLanguage,
    NameEncoding,
    /// Name the roster's column that gets the grades.
    NameColumn,
    NameProtocol,
    /// Ignore the file that describes the problem.
    TakeAsPlain,
    /// Open more files to the sandbox.
    AllowRead,
    /// Let a problem use files outside its folder.
    ShareFolder,
    /// Say which cases a program is for.
    ChooseCases,
    DisableSandbox,
    NameReference,
    NameInteractor,
    /// Compare outputs in place of the problem's checker.
    SetCheckerAside,
    /// Compare numbers by their values.
    CompareNumbers,
    IgnorePrompts,
    /// Let numbers differ by a small error.
    AllowError,
    /// Judge through the files that the program uses.
    NameFiles,
    /// Give a debug build the macros of a judge.
    PoseAsJudge,
    GiveTimeLimit,
    DescribeInput,
    /// Read the statement at this address.
    ReadStatement(String),
    /// A description or a generator.
    GiveInputSource,
    /// See the guessed description, to correct it.
    Infer(PathBuf),
    NarrowInput,
    ShrinkLonger,
    SearchLonger,
    /// Ask why a stored case fails.
    Explain,
    ChoosePort,
    /// Write missing answers and pins.
    Generate(PathBuf),
    /// Write missing answers, for a problem that has no reference yet.
    GenerateWithReference(PathBuf),
    /// Have an answer that the checker cannot read made anew.
    DeleteAnswer(PathBuf),
    /// Replace the answers and pins that differ.
    Regenerate(PathBuf),
    /// Make the data in another folder.
    Export(PathBuf),
    /// Search for the cases that it lacks.
    Harden(PathBuf),
    /// Work on the problem's own folder before exporting it.
    GenerateInPlace,
}

/// A fact for people that is no failure. In JSON it is a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub(crate) struct Note {
    pub text: String,
    #[serde(skip)]
    pub suggestion: Option<Suggestion>,
}

impl Note {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), suggestion: None }
    }

    pub fn with(self, suggestion: Suggestion) -> Self {
        Self { suggestion: Some(suggestion), ..self }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
