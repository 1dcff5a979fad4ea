//! The system headers that a C++ source opens with, as the text of one header to precompile.
//!
//! The source is compiled unchanged behind that header, so its opening is read a second time, and
//! then finds each system header included already. For that the header must leave no other trace.
//! It holds nothing of the author's but pragmas and macros that bear on system headers, and it
//! fails to compile where a condition was read wrongly here.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::directives::{Leading, header_name};
use super::sources::Sources;
use crate::base::files;
use crate::base::text::LazyRegex;

const MAX_DEPTH: usize = 16;
const MAX_DIRECTIVES: usize = 500;

/// `#pragma GCC optimize` changes these, and `pop_options` does not change them back.
#[rustfmt::skip]
const OPTIMIZATION_MACROS: [&str; 11] = [
    "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__FAST_MATH__", "__NO_MATH_ERRNO__",
    "__FINITE_MATH_ONLY__", "__SUPPORT_SNAN__", "__RECIPROCAL_MATH__", "__NO_SIGNED_ZEROS__",
    "__NO_TRAPPING_MATH__", "__ASSOCIATIVE_MATH__", "__ROUNDING_MATH__",
];

/// The headers of the compiler and the C library, which may all be included twice.
static SYSTEM_HEADER: LazyRegex =
    LazyRegex::new(r"^(?:(?:bits|ext|ext/pb_ds|sys|tr1|tr2)/[\w+.]+|\w+(?:\.h)?)$");
/// Only options under which the program was seen to come out the same. Under `Os` it does not.
static OPTION_PRAGMA: LazyRegex = LazyRegex::new(concat!(
    r#"^GCC\s+(?:target\b[\w\s"(),=.-]*|optimize\b(?:[\s"(),]|\bO?[23]\b|\b(?:Ofast|inline"#,
    r"|unroll-loops|fast-math|no-stack-protector|omit-frame-pointer|trapv)\b)*)$"
));
static IDLE_PRAGMA: LazyRegex =
    LazyRegex::new(r"^(?:once$|(?:comment|warning|region|endregion)\b)");
/// The macros that system headers read and never set.
static SWITCH: LazyRegex = LazyRegex::new(
    r"^(NDEBUG|_USE_MATH_DEFINES|_CRT_\w+|_GLIBCXX_(?:DEBUG\w*|ASSERTIONS))(?:\s+\d)?$",
);
static GUARD: LazyRegex = LazyRegex::new(r"(?i)^(\w*_(?:H|HH|HPP|INCLUDED|GUARD)_*)(?:\s+1)?$");
static DEFINED: LazyRegex = LazyRegex::new(r"^(!?)\s*defined\s*(?:\(\s*(\w+)\s*\)|\b(\w+))$");

#[derive(Clone, Default)]
pub(super) struct IncludePrefix {
    lines: Vec<String>,
    /// The macros that those lines define.
    defined: BTreeSet<String>,
    /// The macros that conditions ask about, each with whether the command line defines it.
    tested: BTreeSet<(String, bool)>,
    has_pragmas: bool,
    pub headers: Vec<String>,
}

impl IncludePrefix {
    /// A prefix that includes only `header`.
    pub fn of_header(header: &str) -> Self {
        let mut include_prefix = Self::default();
        include_prefix.include(header);
        include_prefix
    }

    /// The main source's prefix, as far as it is understood. `given` are the command line's macros.
    pub fn of(sources: &Sources, given: &BTreeSet<&str>) -> Self {
        let (include_prefix, settled, entered, guards) = Default::default();
        let mut reader = PrefixReader {
            sources,
            given,
            include_prefix,
            settled,
            entered,
            guards,
            directives: 0,
        };
        reader.read(sources.main(), 0);
        reader.settled
    }

    pub fn text(&self) -> String {
        let mut lines = self.lines.clone();
        if self.has_pragmas {
            let saved = OPTIMIZATION_MACROS.map(|name| format!("#pragma push_macro(\"{name}\")"));
            lines.splice(0..0, saved.into_iter().chain(["#pragma GCC push_options".to_owned()]));
            lines.push("#pragma GCC pop_options".to_owned());
        }
        lines.extend(self.defined.iter().map(|name| format!("#undef {name}")));
        lines.extend(self.tested.iter().map(|(name, is_given)| assertion(name, *is_given)));
        lines.join("\n") + "\n"
    }

    /// What must follow the precompiled header. Within it, it would come too early: GCC reads a
    /// whole file before it acts on the pragmas.
    pub fn epilogue(&self) -> String {
        let restored = OPTIMIZATION_MACROS.map(|name| format!("#pragma pop_macro(\"{name}\")\n"));
        if self.has_pragmas { restored.concat() } else { String::new() }
    }

    fn include(&mut self, header: &str) {
        self.lines.push(format!("#include <{header}>"));
        self.headers.push(header.to_owned());
    }

    fn define(&mut self, name: &str, definition: &str) {
        if self.defined.insert(name.to_owned()) {
            self.lines.push(assertion(name, false));
        }
        self.lines.push(format!("#define {definition}"));
    }
}

fn assertion(name: &str, is_defined: bool) -> String {
    format!("#{} {name}\n#error\n#endif", if is_defined { "ifndef" } else { "ifdef" })
}

/// The macro that a condition asks about, and whether it holds when that is defined.
fn condition<'a>(directive: &str, operand: &'a str) -> Option<(&'a str, bool)> {
    let is_name = !operand.is_empty() && operand.chars().all(|c| c.is_alphanumeric() || c == '_');
    match directive {
        "ifdef" | "ifndef" => is_name.then_some((operand, directive == "ifdef")),
        _ => {
            let found = DEFINED.captures(operand)?;
            Some((found.get(2).or(found.get(3))?.as_str(), found[1].is_empty()))
        }
    }
}

struct PrefixReader<'a> {
    sources: &'a Sources,
    given: &'a BTreeSet<&'a str>,
    include_prefix: IncludePrefix,
    /// As it was after its last system header.
    settled: IncludePrefix,
    entered: BTreeSet<PathBuf>,
    guards: BTreeSet<String>,
    directives: usize,
}

impl PrefixReader<'_> {
    /// `None` once the opening has ended.
    fn read(&mut self, path: &Path, depth: usize) -> Option<()> {
        let Sources { files, libraries, .. } = self.sources;
        let content = files.get(path).or(libraries.headers.get(path))?;
        if depth > MAX_DEPTH || !self.entered.insert(path.to_owned()) {
            return None;
        }
        let mut directives = Leading(content);
        // For each open condition, whether its present branch is taken.
        let mut branches = Vec::new();
        let mut missing = None;
        for (directive, operand) in directives.by_ref() {
            self.directives += 1;
            let is_active = !branches.contains(&false);
            let last_missing = missing.take();
            match directive {
                _ if self.directives > MAX_DIRECTIVES => return None,
                "if" | "ifdef" | "ifndef" if is_active => {
                    let (name, wanted) = condition(directive, operand)?;
                    branches.push(self.is_defined(name)? == wanted);
                    missing = (!wanted).then_some(name);
                }
                "if" | "ifdef" | "ifndef" => branches.push(false),
                "else" => *branches.last_mut()? ^= true,
                "endif" => _ = branches.pop()?,
                "elif" | "elifdef" | "elifndef" => return None,
                _ if !is_active => {}
                "define" => self.define(operand, last_missing)?,
                "pragma" => self.pragma(operand)?,
                "include" => self.include(path, operand, depth)?,
                _ => return None,
            }
        }
        (directives.is_at_end() && branches.is_empty()).then_some(())
    }

    /// Any other macro is taken to be undefined, which the header asserts.
    fn is_defined(&mut self, name: &str) -> Option<bool> {
        let is_given = self.given.contains(name);
        let is_defined = is_given || self.include_prefix.defined.contains(name);
        self.include_prefix.lines.push(assertion(name, is_defined));
        self.include_prefix.tested.insert((name.to_owned(), is_given));
        (!self.guards.contains(name)).then_some(is_defined)
    }

    /// `missing` is the macro that the line before found undefined.
    fn define(&mut self, definition: &str, missing: Option<&str>) -> Option<()> {
        let name_in = |pattern: &Regex| Some(pattern.captures(definition)?.get(1)?.as_str());
        // Between two headers it would act on the second reading of the first, as on <cassert>.
        if let (Some(name), []) = (name_in(&SWITCH), &self.include_prefix.headers[..]) {
            self.include_prefix.define(name, definition);
            return Some(());
        }
        // A guard stays out of the header, which asserts that no system header has the same.
        let guard = name_in(&GUARD).filter(|name| Some(*name) == missing)?;
        self.guards.insert(guard.to_owned());
        Some(())
    }

    fn pragma(&mut self, operand: &str) -> Option<()> {
        if !OPTION_PRAGMA.is_match(operand) {
            return IDLE_PRAGMA.is_match(operand).then_some(());
        }
        self.include_prefix.lines.push(format!("#pragma {operand}"));
        self.include_prefix.has_pragmas = true;
        Some(())
    }

    fn include(&mut self, includer: &Path, operand: &str, depth: usize) -> Option<()> {
        let Sources { files, libraries, language, .. } = self.sources;
        let (name, is_angled) = header_name(operand.as_bytes())?;
        let folder = (!is_angled).then(|| files::parent(includer));
        let own = folder.map(|folder| files::normalize(&folder.join(name)));
        let own = own.filter(|path| files.contains_key(path));
        let has_everything = self.include_prefix.headers.contains(&language.precompile);
        if let Some(path) = own.or_else(|| libraries.find(name, folder)) {
            return if has_everything { None } else { self.read(&path, depth + 1) };
        }
        let name = name.to_str().filter(|name| SYSTEM_HEADER.is_match(name))?;
        self.include_prefix.include(name);
        // A standard header adds nothing then, and would only set this opening apart from others.
        if !has_everything || name.contains(['/', '.']) {
            self.settled = self.include_prefix.clone();
        }
        Some(())
    }
}
