//! The code that is built into a submission, so that its functions can be called and unit tests
//! can be run on it. The program's own `main` still works for the cases that start it.
//!
//! A harness reads one request from standard input: ten digits that give the length of the rest, a
//! random mark on a line of its own, and then the call or the test. It prints the mark when the
//! submission has been loaded. After the call or the test, it prints the outcome between two more
//! marks. It never learns the expected value.

mod c;
mod java;
mod placing;
mod start;
mod wire;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use start::HarnessStarts;

use super::language::Family;
use super::sources::Sources;
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{Framework, Harness, UnitTests};
use crate::base::text::LazyRegex;
use crate::input::call::Call;

/// It holds no file of a submission, so none can take the place of a module that a harness imports.
const FOLDER: &str = "grader_harness";
pub(super) const PYTHON_CALLS: &str = include_str!("calls.py");
pub(super) const PYTHON_TESTS: &str = include_str!("tests.py");

/// How a harness is started in place of the program. Its paths are those of [`Sources::files`].
#[derive(Clone, Debug)]
enum Entry {
    /// The interpreter runs `script`, which loads `host`.
    Script {
        script: PathBuf,
        host: PathBuf,
    },
    Class(String),
    /// It runs before `main`, if a variable of the environment says so.
    Constructor,
}

/// What a harness has added to a program's sources.
#[derive(Clone, Debug, Default)]
pub(super) struct Fitting {
    calls: Option<Entry>,
    tests: Option<(Entry, Framework)>,
    /// For a compiled language, the calls that were compiled.
    compiled_calls: Option<Arc<[Call]>>,
    /// A file, and the text that the compiler gets at its end.
    epilogue: Option<(PathBuf, &'static str)>,
    opens_private_methods: bool,
    /// Jars. They are read in place.
    pub libraries: Vec<PathBuf>,
    /// The added files that hold no secret of the problem.
    pub public_files: Vec<PathBuf>,
}

impl Fitting {
    /// A file as the compiler gets it. Its lines stay where the author sees them.
    pub fn for_compiler(&self, name: &Path, content: &[u8]) -> Vec<u8> {
        match (&self.epilogue, &self.compiled_calls) {
            (Some((host, epilogue)), _) if host == name => [content, epilogue.as_bytes()].concat(),
            (_, Some(calls)) if self.opens_private_methods => java::without_private(content, calls),
            _ => content.to_vec(),
        }
    }
}

/// A compiler's message without the harness's own code, if it is about the problem's calls.
pub(super) fn about_calls(message: &str) -> Option<String> {
    static OWN_CODE: LazyRegex = LazyRegex::new(r"(?i)\bgrader(?:_|Calls|\.)|collect2:|^[\s|^~]*$");
    static PLACE: LazyRegex =
        LazyRegex::new(r"^(?:grader_calls\.h|\S*GraderCalls\.java)[:\d]* (error:)");
    let is_missing = message.contains("grader_start") && message.contains("undefined reference");
    let first_error = message.lines().find(|line| line.contains("error"))?;
    (is_missing || PLACE.is_match(first_error)).then(|| {
        let lines = message.lines().map(|line| PLACE.replace(line, "$1"));
        let is_kept =
            |it: &Cow<str>| !OWN_CODE.is_match(it) && !it.trim_start().starts_with("from ");
        let heading =
            "the problem calls a function that is missing here, or that has other parameters";
        format!("{heading}\n{}", Vec::from_iter(lines.filter(is_kept)).join("\n"))
    })
}

/// Why a submission cannot be tested, in words for its author.
type Refusal = Option<String>;

impl Sources {
    pub(super) fn fit(&mut self, harness: &Harness) -> Result<Refusal> {
        if let Some(tests) = &harness.tests
            && let refusal @ Some(_) = self.fit_tests(tests)?
        {
            return Ok(refusal);
        }
        Ok(if harness.calls.is_empty() { None } else { self.fit_calls(harness) })
    }

    fn fit_tests(&mut self, tests: &UnitTests) -> Result<Refusal> {
        let wanted = tests.framework.language();
        if self.language.base_id() != wanted {
            let (name, wanted) = (&self.language.name, wanted[..1].to_uppercase() + &wanted[1..]);
            return Ok(Some(format!("{name} is not allowed here; hand in {wanted}")));
        }
        let refusal = self.add_tests(tests)?;
        let entry = match tests.framework {
            Framework::Unittest | Framework::Pytest => {
                self.add_script("tests.py", PYTHON_TESTS, self.main.clone())
            }
            Framework::JUnit4 | Framework::JUnit5 => java::add_junit(self, tests)?,
        };
        self.fitting.tests = Some((entry, tests.framework));
        Ok(refusal)
    }

    fn fit_calls(&mut self, harness: &Harness) -> Refusal {
        let host = self.unit_with(&harness.names);
        let entry = match (self.language.base_id().as_str(), self.language.family) {
            ("python", _) => self.add_script("calls.py", PYTHON_CALLS, host),
            ("javascript", _) => self.add_script("calls.cjs", include_str!("calls.cjs"), host),
            (_, Some(family)) => {
                let calls = distinct_calls(&harness.calls);
                self.fitting.compiled_calls = Some(calls.clone());
                match family {
                    Family::C => c::add_calls(self, &calls, host),
                    Family::Java => java::add_calls(self, &calls, &host),
                }
            }
            _ => {
                let name = &self.language.name;
                return Some(format!("functions cannot be called in {name}; {CALLABLE}"));
            }
        };
        self.fitting.calls = Some(entry);
        None
    }

    /// The author's source that seems to define the most of `names`, or else the main one.
    fn unit_with(&self, names: &[String]) -> PathBuf {
        let score = |(path, text): &(&Path, &[u8])| {
            (super::entry::defined_among(names, text), *path == self.main)
        };
        let own = self.own_files().filter(|(path, _)| self.is_unit(path));
        own.max_by_key(score).map_or(self.main.clone(), |(path, _)| path.to_owned())
    }

    /// Adds a file of the grader's own.
    fn add_harness_file(&mut self, path: PathBuf, text: impl Into<Vec<u8>>) {
        self.files.insert(path.clone(), text.into());
        self.given.push(path.clone());
        self.fitting.public_files.push(path);
    }

    fn add_script(&mut self, name: &str, text: &str, host: PathBuf) -> Entry {
        let script = Path::new(FOLDER).join(name);
        self.add_harness_file(script.clone(), text);
        Entry::Script { script, host }
    }
}

pub(super) const CALLABLE: &str = "hand in a source in Python, Java, C, C++ or JavaScript";

/// Whether `path` is one of the files that every harness of its language has.
pub(super) fn is_harness(path: &Path) -> bool {
    files::parent(path).ends_with(FOLDER) || files::stem(path) == FOLDER
}

/// One for all the calls that can share their code.
fn distinct_calls(all: &[String]) -> Arc<[Call]> {
    let mut distinct: Vec<Call> = Vec::new();
    for call in all.iter().map(|code| Call::parse(code)) {
        if !distinct.iter().any(|known| known.serves(&call)) {
            distinct.push(call);
        }
    }
    distinct.into()
}

/// The statements of `code`, and the expression that ends it.
fn split_statements(code: &str) -> (&str, &str) {
    let (code, mut depth, mut start) = (code.trim_end_matches([';', ' ', '\n']), 0, 0);
    for token in super::java::TOKEN.find_iter(code) {
        match token.as_str() {
            "(" | "{" => depth += 1,
            ")" | "}" => depth -= 1,
            ";" if depth == 0 => start = token.end(),
            _ => {}
        }
    }
    code.split_at(start)
}
