//! The server for Python and PyPy, and the modules that it imports for a program.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{ORDINARY_RUNS_WITH_SETS, Recipe};
use crate::base::files;
use crate::base::text::LazyRegex;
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

/// The options that only switch something on or off. Others can make Python load any module.
static PLAIN_OPTION: LazyRegex = LazyRegex::new(r"^-(?:[BEIOSsu]+|Xutf8)$");
static COMMENT_OR_TEXT: LazyRegex =
    LazyRegex::new(r#"#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#);
static SET_OR_HASH: LazyRegex =
    LazyRegex::new(r"\b(?:(?:frozen)?set|hash)\b|\{[^{}:]+\}|(?:keys|items)\(\) *[-&|^]");

pub(super) fn is_python(language: &Language) -> bool {
    language.variant_of.as_ref().unwrap_or(&language.id) == "python"
}

pub(super) fn is_interpreted(program: &Program) -> bool {
    program.language.as_ref().is_some_and(is_python)
}

pub(super) fn recipe(program: &Program) -> Option<Recipe> {
    let start = recipe_for(&program.arguments, &[]).filter(|_| is_interpreted(program))?;
    let script = PathBuf::from(program.arguments.get(start.replaces.len())?);
    let others = program.cached_files.iter().filter(|it| files::extension(it) == "py");
    let source: Vec<u8> = BTreeSet::from_iter(others.chain([&script]))
        .into_iter()
        .filter(|path| path.metadata().is_ok_and(|file| file.len() <= MAX_SOURCE_BYTES))
        .flat_map(|path| [files::read(path).unwrap_or_default(), vec![b'\n']].concat())
        .collect();
    let source = source.to_str_lossy();
    let recipe = recipe_for(&program.arguments, &Vec::from_iter(imports(&source)))?;
    let is_first_in_doubt = !program.is_variant && uses_sets(&source);
    Some(Recipe {
        ordinary_runs: if is_first_in_doubt { ORDINARY_RUNS_WITH_SETS } else { 0 },
        ..recipe
    })
}

/// For a command line of the form `python OPTIONS (SCRIPT | -c CODE) ARGUMENTS`.
pub(super) fn recipe_for(command: &[OsString], modules: &[&str]) -> Option<Recipe> {
    let is_option = |word: &&OsString| word.to_str().is_some_and(|it| PLAIN_OPTION.is_match(it));
    let (replaces, rest) =
        command.split_at(1 + command.get(1..)?.iter().take_while(is_option).count());
    rest.first().filter(|first| *first == "-c" || Path::new(first).is_absolute())?;
    let code = ["-c", include_str!("server.py")].into_iter().chain(modules.iter().copied());
    Some(Recipe {
        kind: ServerKind::Python,
        arguments: replaces.iter().cloned().chain(code.map(OsString::from)).collect(),
        replaces: replaces.to_vec(),
        readable: Some("/".into()),
        ordinary_runs: 0,
    })
}

/// The modules that `source` names, and that a server may import.
fn imports(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for statement in source.split(['\n', ';']) {
        let statement = statement.split('#').next().unwrap_or_default().trim();
        let listed = statement
            .strip_prefix("import ")
            .or_else(|| statement.strip_prefix("from ")?.split_whitespace().next());
        let items = listed.into_iter().flat_map(|listed| listed.split(','));
        names.extend(items.filter_map(|item| item.split_whitespace().next()));
    }
    // With another search path, a name may mean another module.
    let changes_search_path = source.contains("sys.path");
    names.retain(|name| {
        let mut parts = name.split('.');
        let is_plain = |part: &str| !part.contains("test") && part.starts_with(char::is_alphabetic);
        !changes_search_path
            && parts.next().is_some_and(|top| PRELOADED.split(' ').any(|known| known == top))
            && parts.all(is_plain)
    });
    names
}

/// Whether the output may depend on the seed of `hash`.
fn uses_sets(source: &str) -> bool {
    SET_OR_HASH.is_match(&COMMENT_OR_TEXT.replace_all(source, "0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_packages_are_imported_ahead() {
        let source = "import sys, heapq as h, mine; import this\nfrom scipy.sparse import x\n\
                      def f():\n    import re # , json\nimport numpy.f2py.__main__, numpy.testing\n\
                      # import random\nfrom . import bisect\n";
        assert_eq!(Vec::from_iter(imports(source)), ["heapq", "re", "scipy.sparse"]);
        assert!(imports("import sys, heapq\nsys.path.insert(0, 'lib')").is_empty());
    }

    #[test]
    fn sets_are_told_from_dictionaries_and_texts() {
        for source in ["set(a)", "x = {'a', 'b'}", "{w for w in a}", "hash(s)", "a.keys() & b"] {
            assert!(uses_sets(source), "{source}");
        }
        for source in ["print(f'{a} set')", "d = {}", "{1: 2}", "offset = 1 # a set", "d.keys()"] {
            assert!(!uses_sets(source), "{source}");
        }
    }

    #[test]
    fn an_option_that_could_load_a_module_rules_out_a_server() {
        let has_server = |line: &str| {
            recipe_for(&Vec::from_iter(line.split(' ').map(OsString::from)), &[]).is_some()
        };
        assert!(has_server("python3 -IS -c pass"));
        for line in ["python3 -Wignore::a.B -c pass", "python3 -m a", "python3 -i -c 1", "python3"]
        {
            assert!(!has_server(line), "{line}");
        }
    }
}
