//! Reading from a failure that a program needs something which this machine does not have.

use bstr::ByteSlice;
use regex_lite::Regex;

use super::hints;
use super::sources::Sources;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::text::{self, LazyRegex};
use crate::platform::shell_quote;

/// What make, the shell, the linker and pkg-config say. A relative path is the project's own file.
static NEEDED_BY_MAKE: LazyRegex = LazyRegex::new(concat!(
    r"(?m)^\S*make(?:\[\d+\])?: ([\w+][\w+.-]*|/\S+): (?:No such|Command not found|Permission)",
    r"|^\S*sh: (?:(?:line )?\d+: )?([\w+][\w+.-]*|/\S+): (?:command )?not found",
    r"|^\S*env: \W*([\w+][\w+.-]*)\W*: No such file",
    r"|(?:cannot find|library not found for|unable to find library) (-l[\w+.-]+)",
    r"|^Package '?([\w+.-]+)'?(?:,.*,)? (?:was )?not found",
));

/// What compilers and interpreters say of a library or a command that they cannot find.
static NOT_FOUND: LazyRegex = LazyRegex::new(concat!(
    r"(?m)^\w*Error: No module named '?(\w+)",
    r"|error: package ([\w.]+) does not exist\n\s*import ",
    r"|Cannot find (?:module|package) '([^']+)'",
    r"|cannot load such file -- (\S+)",
    r"|(?:can't find crate for|unresolved import|undeclared crate or module) `(\w+)`",
    r#"|cannot find package "([^"]+)""#,
    r"|Could not find module .([\w.]+).",
    r"|: line \d+: ([\w+.-]+): command not found",
));

static NO_MODULE: LazyRegex = LazyRegex::new(r"(?m)^ModuleNotFoundError: No module named '(\w+)'");

/// Files that list a project's dependencies. Each has the id of its language, the text after which
/// the list begins, and the advice, in which `{}` stands for the file.
#[rustfmt::skip]
const DEPENDENCY_LISTS: [(&str, &str, &str, &str); 5] = [
    ("requirements.txt", "python", "", "run `python3 -m pip install -r {}`"),
    ("pyproject.toml", "python", "dependencies", "run `uv sync` or `pip install .` beside {}"),
    ("pom.xml", "java", "<dependencies>",
        "run `mvn -f {} dependency:copy-dependencies -DoutputDirectory=lib`"),
    ("build.gradle", "java", "dependencies", "copy the jars that {} lists into the folder lib"),
    ("build.gradle.kts", "java", "dependencies", "copy the jars that {} lists into the folder lib"),
];

fn first_name<'a>(pattern: &Regex, message: &'a str) -> Option<&'a str> {
    Some(pattern.captures(message)?.iter().skip(1).flatten().next()?.as_str())
}

/// Fails if a Makefile's build stopped for want of a tool or a library.
pub(super) fn blame_machine_for_make(message: &str) -> Result<()> {
    // Make goes on after a command that is marked with `-`, so that one is not the cause.
    let message = message.rsplit("(ignored)").next().unwrap_or(message);
    let Some(name) = first_name(&NEEDED_BY_MAKE, message) else { return Ok(()) };
    let name = text::shorten(name, 60);
    bail!(kind = NoToolchain, "its Makefile needs `{name}`, which this machine does not have")
}

/// The module that Python did not find, by its standard error.
pub(crate) fn missing_module(stderr: &str) -> Option<&str> {
    first_name(&NO_MODULE, stderr)
}

/// Fails if a compiler or a run did not find a library that the project lists as a dependency.
pub(crate) fn blame_missing_dependency(message: &str, sources: &Sources) -> Result<()> {
    let name = first_name(&NOT_FOUND, message);
    let is_plain = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it));
    let is_used = |name: &&str| sources.own_files().any(|(_, text)| text.contains_str(name));
    let Some(name) = name.filter(is_plain).filter(is_used) else { return Ok(()) };
    // Java's packages begin like the group of their library.
    let start = Vec::from_iter(name.split('.').take(2)).join(".").replace('_', "[-_]");
    let is_listed = text::regex(&format!(r"(?i)\b{}\b", start.replace('.', r"\.")));
    for (file, language, heading, advice) in DEPENDENCY_LISTS {
        let paths = sources.project_folders.iter().map(|folder| folder.join(file));
        for path in paths.filter(|_| sources.language.base_id() == language) {
            let list = files::read_text(&path).unwrap_or_default();
            if list.split_once(heading).is_some_and(|(_, list)| is_listed.is_match(list)) {
                let advice = advice.replace("{}", &shell_quote(&files::shown(&path)));
                let name = text::shorten(name, 60);
                bail!(kind = NoToolchain, "it needs `{name}`, which is not installed; {advice}");
            }
        }
    }
    Ok(())
}

/// A sentence on the library that a compiler or a failed run did not find, if `message` names one.
/// Only a name from the author's own sources is repeated, so the sentence is safe to show them.
pub(crate) fn missing_library(message: &str, sources: &Sources) -> Option<String> {
    let name = hints::missing_header(message, sources).or_else(|| {
        // Java's own packages are all there, so such a name is misspelt.
        let is_foreign = |name: &&str| !name.to_lowercase().starts_with("java.");
        first_name(&NOT_FOUND, message).filter(is_foreign).map(str::to_owned)
    })?;
    if sources.own_files().any(|(_, text)| text.contains_str(&name)) {
        let name = text::shorten(&name, 60);
        return Some(format!(
            "it needs `{name}`, which is not installed here and is not among the submitted files"
        ));
    }
    sources.files.values().any(|text| text.contains_str(&name)).then(|| {
        "the problem's driver imports a file that is missing; the student's file may have the \
         wrong name"
            .to_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_or_library_that_make_misses_is_told_from_a_file_of_the_project() {
        for (message, name) in [
            ("make: clang: No such file or directory", Some("clang")),
            ("make[1]: /opt/bin/g++-13: No such file or directory", Some("/opt/bin/g++-13")),
            ("/bin/sh: 1: bison: not found", Some("bison")),
            ("/usr/bin/env: ‘python2.6’: No such file or directory", Some("python2.6")),
            ("/usr/bin/ld: cannot find -lgmp: No such file or directory", Some("-lgmp")),
            ("Package glib-2.0 was not found in the pkg-config search path.", Some("glib-2.0")),
            ("make: ./prepare.sh: No such file or directory", None),
            ("make: *** No rule to make target 'a.c', needed by 'a'.  Stop.", None),
            ("cc1: fatal error: a.c: No such file or directory", None),
        ] {
            assert_eq!(first_name(&NEEDED_BY_MAKE, message), name, "{message}");
        }
    }
}
