//! Naming the compile errors of programs that did compile on their author's machine.

use std::path::Path;

use bstr::ByteSlice;

use super::directives::included;
use super::java;
use super::language::Family;
use super::sources::Sources;
use crate::base::text::regex;
use crate::base::{files, text};

/// Names that only Windows has, and what to do about them.
const WINDOWS_ONLY: &[(&str, &str)] = &[
    ("conio.h", "remove it, and any `getch()` or `clrscr()`; `getchar()` reads a character"),
    ("windows.h Windows.h dos.h io.h direct.h tchar.h", "remove it, with the calls that need it"),
    ("stdafx.h pch.h", "remove it, and include the standard headers that you use"),
    ("scanf_s", "write `scanf`, without the buffer sizes"),
    ("sscanf_s", "write `sscanf`, without the buffer sizes"),
    ("printf_s", "write `printf`"),
    ("sprintf_s", "write `snprintf`"),
    ("gets_s", "write `fgets`"),
    ("strcpy_s strcat_s", "write `strcpy` or `strcat`, without the size"),
    ("fopen_s freopen_s", "write `fopen` or `freopen`"),
    ("getch _getch getche", "remove it, or write `getchar()`"),
    ("clrscr Sleep", "remove it"),
    ("itoa _itoa", "write `sprintf(text, \"%d\", number)`"),
    ("stricmp _stricmp strcmpi", "write `strcasecmp`, from <strings.h>"),
    ("strrev strupr strlwr", "write a loop over the characters"),
    ("__int64", "write `long long`"),
    ("_tmain", "write `main`"),
];

/// What compilers say of code for an older standard, and what has changed.
const OUTDATED: &[(&str, &str)] = &[
    (
        r"'gets' was not declared|undeclared identifier 'gets'|declaration of function 'gets'",
        "`gets` needs a standard before C11 or C++14; write `fgets` or `getline`",
    ),
    (
        r"does not allow dynamic exception spec",
        "`throw(...)` after a function needs a standard before C++17; remove it",
    ),
    (r"error: .*does not allow 'register'", "`register` needs a standard before C++17; remove it"),
    (
        r"reference to '(byte|data|size|empty|gcd|lcm|sample|apply|lerp|midpoint)' is ambiguous",
        "your `$1` clashes with `std::$1`, which an older standard does not have; rename yours",
    ),
    (
        r"no match for 'operator>>'.* and 'char\*'",
        "`cin >>` into a `char*` needs a standard before C++20; read into a `string`",
    ),
    (
        r"error: expected .* before '(concept|requires|constinit|consteval)'",
        "`$1` is a keyword in C++20, so it works as a name only in an older standard; rename it",
    ),
    (
        r"error: .*\[-Wimplicit-int\]",
        "leaving out `int` needs a standard before C99; write the type, as in `int main`",
    ),
    (
        r"error: ((?:iostream|fstream|iomanip))\.h: No such file",
        "<$1.h> is older than standard C++; write <$1>, and `using namespace std;`",
    ),
    (
        r"Missing parentheses in call to 'print'",
        "this is Python 2, an older standard of the language; write `print(...)`",
    ),
];

const MISSING_HEADER: &str = r"error: (?:(\S+): No such file|'(\S+)' file not found)";
const UNKNOWN_NAME: &str = concat!(
    r"undefined reference to .(\w+)|error: '(\w+)' (?:was not declared|undeclared|does not name)",
    r"|error: (?:unknown type name|implicit declaration of function|use of undeclared identifier)",
    r" '(\w+)'"
);
const STANDARD_HEADERS: &str = "algorithm assert.h bits/stdc++.h cmath cstdio cstdlib cstring \
    ctype.h fstream iomanip iostream limits.h map math.h queue set stdbool.h stdio.h stdlib.h \
    string string.h time.h vector";

/// What each match of `pattern` names, in whichever of its groups.
fn named<'a>(pattern: &str, message: &'a str) -> Vec<&'a str> {
    let regex = regex(pattern);
    let names = regex.captures_iter(message).map(|found| found.iter().skip(1).flatten().next());
    names.flatten().map(|name| name.as_str()).collect()
}

pub(super) fn of_compile_error(message: &str, sources: &Sources) -> Option<String> {
    let message = &message.replace(['‘', '’'], "'");
    let headers = named(MISSING_HEADER, message);
    let misnamed = headers.first().and_then(|header| misnamed_header(header, sources));
    let unfound = headers.first().and_then(|header| unfound_header(header, sources));
    let hint = misnamed
        .or_else(|| windows_only(&[headers, named(UNKNOWN_NAME, message)].concat()))
        .or_else(|| second_main(message, sources))
        .or_else(|| compact_java(message, sources))
        .or_else(|| outdated(message))
        .or(unfound)
        .or_else(|| lone_file(message, sources));
    hint.map(text::escape)
}

/// The header that the compiler did not find, unless that is surely a mistake in the source.
pub(super) fn missing_header(message: &str, sources: &Sources) -> Option<String> {
    let message = &message.replace(['‘', '’'], "'");
    let header = *named(MISSING_HEADER, message).first()?;
    let mut includes = sources.files.values().flat_map(|it| included(it));
    let (_, is_in_brackets) = includes.find(|(name, _)| *name == header)?;
    // In quotation marks, `game.h` is the author's own header, and no misspelt `time.h`.
    let is_near =
        |known: &str| (1..=known.len() / 3).contains(&strsim::osa_distance(known, header));
    let is_misspelt = is_in_brackets && STANDARD_HEADERS.split(' ').any(is_near);
    (!is_misspelt && outdated(message).is_none()).then(|| header.to_owned())
}

/// A header of its own usually has a source beside it, which a single file does not bring.
fn lone_file(message: &str, sources: &Sources) -> Option<String> {
    let is_unlinked = regex("undefined reference to|Undefined symbols").is_match(message);
    (is_unlinked && sources.is_lone_file && sources.own_files().count() > 1).then(|| {
        "only this file was built; if the program has more sources, name its folder".to_owned()
    })
}

fn windows_only(unknown: &[&str]) -> Option<String> {
    unknown.iter().find_map(|name| {
        let is_listed = |(names, _): &&(&str, _)| names.split(' ').any(|known| known == *name);
        let (_, advice) = WINDOWS_ONLY.iter().find(is_listed)?;
        Some(format!("`{name}` exists only on Windows; {advice}"))
    })
}

/// Windows finds a header in any letter case, and behind either slash.
fn misnamed_header(header: &str, sources: &Sources) -> Option<String> {
    if header.contains('\\') {
        let meant = header.replace('\\', "/");
        return Some(format!(
            "a backslash in a header's name works only on Windows; write {meant}"
        ));
    }
    let lower_case = header.to_lowercase();
    let standard = STANDARD_HEADERS.split(' ').find(|known| *known == lower_case);
    let meant = standard.map(str::to_owned).or_else(|| {
        let folders = sources.origins.iter().map(|origin| files::parent(origin));
        let mut searched =
            folders.flat_map(|folder| ["", "include", "../include"].map(|name| folder.join(name)));
        searched.find_map(|folder| in_any_case(&folder, header))
    })?;
    (meant != header).then(|| {
        format!("the header's name has the wrong capital letters: {header} should be {meant}")
    })
}

fn unfound_header(header: &str, sources: &Sources) -> Option<String> {
    if sources.language.family != Some(Family::C) {
        return None;
    }
    if let Some(gone) = sources.libraries.folders.iter().find(|folder| !folder.is_dir()) {
        return Some(format!(
            "`include` in grader.toml names {}, which is not a folder",
            gone.display()
        ));
    }
    let example = if header.starts_with("atcoder/") { "ac-library" } else { "lib" };
    Some(format!(
        "if {header} belongs to a library, name the library's folder in grader.toml, \
         as in include = [\"{example}\"]"
    ))
}

/// How the file `path` below `folder` is really spelt.
fn in_any_case(folder: &Path, path: &str) -> Option<String> {
    let mut spelt: Vec<String> = Vec::new();
    for part in path.split('/') {
        let entries = files::children(&folder.join(spelt.join("/"))).ok()?;
        let mut names =
            entries.iter().map(|entry| files::name(entry)).chain([".".into(), "..".into()]);
        spelt.push(names.find(|name| name.to_lowercase() == part.to_lowercase())?);
    }
    Some(spelt.join("/"))
}

fn second_main(message: &str, sources: &Sources) -> Option<String> {
    if !regex(r"multiple definition of .main'|duplicate symbol.*main").is_match(message) {
        return None;
    }
    Some(match sources.driver() {
        Some(driver) => format!(
            "the problem brings its own `main`, in {}; remove yours, and keep only the functions",
            files::name(driver)
        ),
        None => "two of the files have a `main`; remove one of them".to_owned(),
    })
}

fn compact_java(message: &str, sources: &Sources) -> Option<String> {
    let is_compact = || java::outline(&sources.files[sources.main()].to_str_lossy()).is_compact;
    let is_refused = regex("class, interface,.* expected|preview feature").is_match(message);
    (sources.language.family == Some(Family::Java) && is_refused && is_compact())
        .then(|| "a `main` outside any class needs Java 25 or later".to_owned())
}

fn outdated(message: &str) -> Option<String> {
    OUTDATED.iter().find_map(|(pattern, advice)| {
        let mut hint = String::new();
        regex(pattern).captures(message)?.expand(advice, &mut hint);
        Some(hint)
    })
}
