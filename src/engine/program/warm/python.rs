//! The server for Python and PyPy, and the modules that it imports for a program.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{MAX_RUNS, ServerPlan};
use crate::base::files;
use crate::base::model::{CaseKind, Framework};
use crate::base::text::LazyRegex;
use crate::engine::program::harness::{PYTHON_CALLS, PYTHON_TESTS, is_harness};
use crate::engine::program::{Language, Program};
use crate::platform::ServerKind;

/// The packages that a server may import. Importing them reads no input, prints nothing and leaves
/// no state that runs should not share. A program imports any other module itself.
const PRELOADED: &str = "__future__ abc array atcoder bisect bitarray calendar cmath collections \
    contextlib copy csv dataclasses datetime decimal enum fractions functools graphlib heapq json \
    linecache more_itertools networkx numbers numpy operator pathlib pprint queue random re \
    resource scipy sortedcontainers statistics string struct sympy textwrap threading traceback \
    types typing unicodedata";
/// Larger sources are not searched for imports.
const MAX_SOURCE_BYTES: u64 = 256 << 10;

/// The runs of one server share the seed of `hash`, which decides the order in a set of strings. So
/// a program with sets begins with ordinary runs, which have a seed each, and changes servers
/// often.
const ORDINARY_RUNS_WITH_SETS: u32 = 8;
const MAX_RUNS_WITH_SETS: u32 = 32;

/// The harness, and what pytest would otherwise import anew for each test.
#[rustfmt::skip]
const PYTEST_MODULES: &[&str] = &[
    PYTHON_TESTS, "json", "unittest", "pdb", "pytest", "_pytest.helpconfig", "_pytest.junitxml",
    "_pytest.setuponly", "_pytest.setupplan", "_pytest.skipping", "_pytest.unittest",
    "_pytest.warnings",
];

/// The options that only switch something on or off. Others can make Python load any module.
static PLAIN_OPTION: LazyRegex = LazyRegex::new(r"^-(?:[BEIOSsu]+|Xutf8)$");
static COMMENT_OR_TEXT: LazyRegex =
    LazyRegex::new(r#"#.*|(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#);
/// Braces hold a set unless they have a colon outside square brackets.
static SET_OR_HASH: LazyRegex = LazyRegex::new(concat!(
    r"\b(?:(?:frozen)?set|hash)\b|(?:keys|items)\(\) *[-&|^]",
    r"|\{(?:[^{}:]|\[[^\]]*\])+\}"
));

pub(super) fn is_python(language: &Language) -> bool {
    language.base_id() == "python"
}

pub(super) fn is_interpreted(program: &Program) -> bool {
    program.language.as_ref().is_some_and(is_python)
}

pub(super) fn server_plan(program: &Program) -> Option<ServerPlan> {
    let start = plan_for(&program.arguments, &[]).filter(|_| is_interpreted(program))?;
    // A harness is followed by the script that it loads.
    let mut scripts = program.arguments[start.replaces.len()..].iter().map(PathBuf::from);
    let script = scripts.find(|path| !is_harness(path))?;
    let is_source =
        |path: &&PathBuf| (files::extension(path) == "py" && !is_harness(path)) || **path == script;
    let own = program.cached_files.iter().chain([&script]).filter(is_source);
    let sources: BTreeMap<_, _> = own.map(|path| (path.as_path(), code_of(path))).collect();
    let of_harness = match program.framework() {
        Some(Framework::Pytest) => PYTEST_MODULES,
        Some(_) => &[PYTHON_TESTS, "inspect", "json", "typing", "unittest"],
        None if program.kind == CaseKind::Call => &[PYTHON_CALLS, "_ast"],
        None => &[],
    };
    let modules = Vec::from_iter(of_harness.iter().copied().chain(preloads(&script, &sources)));
    let server_plan = plan_for(&program.arguments, &modules)?;
    if program.framework().is_some() {
        return Some(ServerPlan { is_urgent: true, ..server_plan });
    }
    if program.is_variant || !sources.values().any(|code| SET_OR_HASH.is_match(code)) {
        return Some(server_plan);
    }
    Some(ServerPlan {
        ordinary_runs: ORDINARY_RUNS_WITH_SETS,
        max_runs: MAX_RUNS_WITH_SETS,
        ..server_plan
    })
}

/// The source without its comments and texts. One that is too large to search counts as using sets.
fn code_of(path: &Path) -> String {
    let is_small = path.metadata().is_ok_and(|file| file.len() <= MAX_SOURCE_BYTES);
    let source = is_small.then(|| files::read(path).ok()).flatten();
    source.map_or("set".to_owned(), |source| without_texts(&source.to_str_lossy()))
}

fn without_texts(source: &str) -> String {
    // An f-string can hold code.
    let rest = |text: &regex_lite::Captures| if text[0].contains("set(") { " set " } else { " " };
    COMMENT_OR_TEXT.replace_all(source, rest).into_owned()
}

/// For a command line of the form `python OPTIONS (SCRIPT | -c CODE) ARGUMENTS`.
pub(super) fn plan_for(command: &[OsString], modules: &[&str]) -> Option<ServerPlan> {
    let is_option = |word: &&OsString| word.to_str().is_some_and(|it| PLAIN_OPTION.is_match(it));
    let (replaces, rest) =
        command.split_at(1 + command.get(1..)?.iter().take_while(is_option).count());
    rest.first().filter(|first| *first == "-c" || Path::new(first).is_absolute())?;
    let code = ["-c", include_str!("server.py")].into_iter().chain(modules.iter().copied());
    Some(ServerPlan {
        kind: ServerKind::Python,
        arguments: replaces.iter().cloned().chain(code.map(OsString::from)).collect(),
        replaces: replaces.to_vec(),
        readable: Some("/".into()),
        ordinary_runs: 0,
        is_urgent: false,
        max_runs: MAX_RUNS,
    })
}

/// The modules that `code` imports at its top level. Any other import may never be reached.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    let lines =
        code.lines().filter(|line| line.starts_with("import ") || line.starts_with("from "));
    let listed = lines.flat_map(|line| line.split(';')).filter_map(|statement| {
        let statement = statement.trim();
        (statement.strip_prefix("import "))
            .or_else(|| statement.strip_prefix("from ")?.split_whitespace().next())
    });
    listed.flat_map(|listed| listed.split(',')).filter_map(|item| item.split_whitespace().next())
}

/// The modules that a server may import for `script`, and for the files beside it that it imports.
fn preloads<'a>(script: &Path, sources: &'a BTreeMap<&Path, String>) -> BTreeSet<&'a str> {
    let (mut names, mut unread) = (BTreeSet::new(), vec![script.to_owned()]);
    while let Some(path) = unread.pop() {
        let Some(code) = sources.get(path.as_path()) else { continue };
        // With another search path, a name may mean another module.
        if code.contains("sys.path") {
            return BTreeSet::new();
        }
        let new = imports(code).filter(|name| names.insert(*name));
        unread.extend(new.map(|name| script.with_file_name(format!("{name}.py"))));
    }
    names.retain(|name| {
        let mut parts = name.split('.');
        let is_plain = |part: &str| !part.contains("test") && part.starts_with(char::is_alphabetic);
        parts.next().is_some_and(|top| PRELOADED.split(' ').any(|known| known == top))
            && !sources.contains_key(&*script.with_file_name(format!("{name}.py")))
            && parts.all(is_plain)
    });
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_packages_that_are_surely_needed_are_imported_ahead() {
        let found = |main: &str| {
            let files =
                [("a.py", main), ("mine.py", "import csv, a"), ("unused.py", "import json")];
            let sources = BTreeMap::from(files.map(|it| (Path::new(it.0), without_texts(it.1))));
            Vec::from_iter(preloads(Path::new("a.py"), &sources)).join(" ")
        };
        let source = "import sys, heapq as h, mine; import this # , re\n\
                      from scipy.sparse import x\n\
                      def f():\n    import re\nimport numpy.f2py.__main__, numpy.testing\n\
                      '''\nimport random\n'''\nfrom . import bisect\n";
        assert_eq!(found(source), "csv heapq scipy.sparse");
        assert_eq!(found("import sys, heapq\nsys.path.insert(0, 'lib')"), "");
    }

    #[test]
    fn sets_are_told_from_dictionaries_and_texts() {
        let uses_sets = |source| SET_OR_HASH.is_match(&without_texts(source));
        for source in [
            "set(a)",
            "f'{set(a)}'",
            "x = {'a', 'b'}",
            "{w[1:] for w in a}",
            "hash(s)",
            "a.keys() & b",
        ] {
            assert!(uses_sets(source), "{source}");
        }
        for source in ["print(f'{a} set')", "d = {}", "{1: 2}", "offset = 1 # a set", "d.keys()"] {
            assert!(!uses_sets(source), "{source}");
        }
    }

    #[test]
    fn an_option_that_could_load_a_module_rules_out_a_server() {
        let has_server = |line: &str| {
            plan_for(&Vec::from_iter(line.split(' ').map(OsString::from)), &[]).is_some()
        };
        assert!(has_server("python3 -IS -c pass"));
        for line in ["python3 -Wignore::a.B -c pass", "python3 -m a", "python3 -i -c 1", "python3"]
        {
            assert!(!has_server(line), "{line}");
        }
    }
}
