//! Joining a C or C++ source and the headers that it includes into one source.
//!
//! No condition is evaluated, so the result still suits any compiler and any macros.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::directives::header_name;
use super::sources::Sources;
use crate::base::error::{Result, bail};
use crate::base::files::{self, MAX_TEXT_BYTES};
use crate::base::text::LazyRegex;

const MAX_DEPTH: usize = 200;

/// Comments and literals. A word is matched too, so that `1'000` starts no character literal.
static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r#"(?s)//(?:\\\n|[^\n])*|/\*.*?\*/|\b(?:u8|[uUL])?R"\w*\(.*?\)\w*""#,
    r#"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w']*|\w+|\\\n"#
));

/// A line, and the name and operand of the directive that it holds.
struct Line<'a> {
    text: &'a [u8],
    directive: Option<(&'a [u8], &'a [u8])>,
}

fn lines_of(source: &[u8]) -> Vec<Line<'_>> {
    let readable = source.to_str_lossy();
    let (mut continued, mut number, mut counted) = (BTreeSet::new(), 0, 0);
    for token in TOKEN.find_iter(&readable) {
        number += readable[counted..token.start()].matches('\n').count();
        let breaks = token.as_str().matches('\n').count();
        continued.extend(number + 1..=number + breaks);
        (number, counted) = (number + breaks, token.end());
    }
    let lines = source.lines().enumerate().map(|(number, text)| {
        let rest = text.trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start);
        let split = rest.filter(|_| !continued.contains(&number)).map(|rest| {
            rest.split_at(rest.iter().take_while(|it| it.is_ascii_alphabetic()).count())
        });
        Line { text, directive: split.map(|(name, operand)| (name, operand.trim_ascii())) }
    });
    lines.collect()
}

fn is_pragma_once(line: &Line) -> bool {
    line.directive.is_some_and(|(name, rest)| name == b"pragma" && rest.starts_with(b"once"))
}

/// Whether all its directives lie between `#ifndef X`, `#define X` and their `#endif`.
fn has_guard(lines: &[Line]) -> bool {
    let others = lines.iter().filter(|line| !is_pragma_once(line));
    let directives: Vec<_> = others.filter_map(|line| line.directive).collect();
    let [(b"ifndef", tested), (b"define", defined), inner @ .., (b"endif", _)] = &directives[..]
    else {
        return false;
    };
    let mut depth = 0;
    let stays_inside = |(name, _): &(&[u8], _)| {
        depth += i32::from(name.starts_with(b"if")) - i32::from(*name == b"endif");
        depth > 0 || (depth == 0 && !name.starts_with(b"el"))
    };
    tested.split(u8::is_ascii_whitespace).next() == defined.split(u8::is_ascii_whitespace).next()
        && inner.iter().all(stays_inside)
}

struct Bundler<'a> {
    sources: &'a Sources,
    text: Vec<u8>,
    /// For the top level and each open condition, the headers that are surely included there. A
    /// header is known by its content, as it is for GCC.
    included: Vec<BTreeSet<&'a [u8]>>,
    /// The number of each guard that stands in for a `#pragma once`.
    guards: BTreeMap<&'a [u8], usize>,
}

impl Sources {
    /// The main source, with each header of the author or of a library in place of its `#include`.
    pub fn bundle(&self) -> Result<Vec<u8>> {
        let (text, guards) = Default::default();
        let mut bundler = Bundler { sources: self, text, included: vec![BTreeSet::new()], guards };
        bundler.add(&self.main, &self.files[&self.main], 0)?;
        Ok(bundler.text)
    }

    /// The header that the compiler would find, unless it is the system's.
    fn header(&self, includer: &Path, operand: &[u8]) -> Option<(&PathBuf, &Vec<u8>)> {
        let (name, is_angled) = header_name(operand)?;
        let beside = (!is_angled).then(|| files::parent(includer));
        let folders = beside.into_iter().chain(self.includes.search_folders.iter().map(|it| &**it));
        let own = folders.map(|folder| files::normalize(&folder.join(name)));
        own.chain(self.libraries.find(name, None)).find_map(|path| {
            self.files.get_key_value(&path).or(self.libraries.headers.get_key_value(&path))
        })
    }
}

impl<'a> Bundler<'a> {
    fn add(&mut self, path: &Path, source: &'a [u8], depth: usize) -> Result<()> {
        if self.included.iter().any(|headers| headers.contains(source)) {
            return Ok(());
        } else if depth > MAX_DEPTH {
            bail!("{} includes itself; give it `#pragma once`", files::name(path));
        } else if self.text.len() as u64 > MAX_TEXT_BYTES {
            bail!("the joined source would be larger than {} MiB", MAX_TEXT_BYTES >> 20);
        }
        let lines = lines_of(source);
        let (is_guarded, is_once) = (has_guard(&lines), lines.iter().any(is_pragma_once));
        if let Some(here) = self.included.last_mut().filter(|_| is_guarded || is_once) {
            here.insert(source);
        }
        // Under a condition it may not be included, so a later `#include` must bring it again.
        let is_in_doubt = self.included.len() > 1 || self.guards.contains_key(source);
        let needs_guard = is_once && !is_guarded && is_in_doubt;
        if needs_guard {
            let count = self.guards.len();
            let name = format!("BUNDLED_HEADER_{}", self.guards.entry(source).or_insert(count + 1));
            self.text.extend(format!("#ifndef {name}\n#define {name}\n").bytes());
        }
        self.add_lines(path, &lines, is_guarded, depth)?;
        self.text.extend(if needs_guard { &b"#endif\n"[..] } else { b"" });
        Ok(())
    }

    fn add_lines(
        &mut self,
        path: &Path,
        lines: &[Line],
        has_guard: bool,
        depth: usize,
    ) -> Result<()> {
        // A guard is no real condition: what it holds is included, now or earlier.
        let mut open = -i32::from(has_guard);
        for line in lines.iter().filter(|line| !is_pragma_once(line)) {
            let (name, operand) = line.directive.unwrap_or_default();
            let mut text = line.text;
            if name == b"include"
                && let Some((header, source)) = self.sources.header(path, operand)
            {
                self.add(header, source, depth + 1)?;
                // A comment that begins on this line may end on a later one.
                text = operand.find("/*").map_or(&[][..], |start| &operand[start..]);
                if text.is_empty() {
                    continue;
                }
            } else if name.starts_with(b"if") {
                open += 1;
                self.included.extend((open > 0).then(BTreeSet::new));
            } else if open > 0 && (name == b"endif" || name.starts_with(b"el")) {
                self.included.pop();
                self.included.extend((name != b"endif").then(BTreeSet::new));
                open -= i32::from(name == b"endif");
            }
            self.text.extend(text.iter().chain(b"\n"));
        }
        Ok(())
    }
}
