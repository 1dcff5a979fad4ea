//! What a problem builds into each submission, in order to call its functions or run unit tests.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// What a case does with a submission.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CaseKind {
    /// It starts the program. Its answer is the output.
    #[default]
    Program,
    /// Its input is a call. Its answer is a value, an exception or a printed text.
    Call,
    /// Its input is the id of a unit test.
    UnitTest,
}

/// How the answer or the result of a call begins if it is an exception.
pub(crate) const RAISES: &str = "raises ";
/// How it begins if the function returns nothing and prints a text, which follows as a literal.
pub(crate) const PRINTS: &str = "prints ";

impl CaseKind {
    pub fn is_program(&self) -> bool {
        *self == Self::Program
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Harness {
    /// The calls of all cases.
    pub calls: Vec<String>,
    pub tests: Option<UnitTests>,
    /// The functions and modules that a submission should have.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Framework {
    Unittest,
    Pytest,
    JUnit4,
    JUnit5,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnitTests {
    pub framework: Framework,
    /// The tests and what they need: each file's name beside the submission, and where it is.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// The names of the files that hold tests.
    pub test_files: Vec<PathBuf>,
    /// The names of the files that tell nothing about a hidden test.
    pub public_files: Vec<PathBuf>,
    /// The problem's jars.
    pub libraries: Vec<PathBuf>,
    /// The Python modules that the tests import, and that a submission must bring.
    pub modules: Vec<String>,
    /// The tests are only listed, so they need not use the submission.
    pub is_for_listing: bool,
}

/// The tests that were found in a problem's files.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TestList {
    pub tests: Vec<ListedTest>,
    pub modules: Vec<String>,
    /// How many more tests are marked to be skipped.
    pub disabled: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ListedTest {
    /// What the harness is told in order to run it.
    pub id: String,
    pub file: PathBuf,
    /// Its classes, its function and its parameters.
    pub names: Vec<String>,
    pub source: String,
    pub points: Option<f64>,
    pub is_visible: bool,
}

impl Framework {
    /// The id of the language of its tests.
    pub fn language(self) -> &'static str {
        match self {
            Self::Unittest | Self::Pytest => "python",
            Self::JUnit4 | Self::JUnit5 => "java",
        }
    }
}
