//! Joining a C or C++ source and the headers that it includes into one source.
//!
//! No condition is evaluated, so the result still suits any compiler and any macros.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::directives::{Line, header_name, logical_lines};
use super::sources::Sources;
use crate::base::error::{Result, bail};
use crate::base::files::{self, MAX_TEXT_BYTES, RealPath};

const MAX_DEPTH: usize = 200;

fn is_pragma_once(line: &Line) -> bool {
    line.directive() == Some(("pragma", "once"))
}

/// The macro X, if all the code lies between `#ifndef X`, `#define X` and their `#endif`.
fn guard_of(lines: &[Line]) -> Option<String> {
    let code = lines.iter().filter(|line| !is_pragma_once(line) && !line.code.trim().is_empty());
    let directives: Vec<_> = code.map(|line| line.directive().unwrap_or_default()).collect();
    let [("ifndef", tested), ("define", defined), inner @ .., ("endif", _)] = &directives[..]
    else {
        return None;
    };
    let mut depth = 0;
    let stays_inside = |(name, _): &(&str, _)| {
        depth += i32::from(name.starts_with("if")) - i32::from(*name == "endif");
        depth > 0 || (depth == 0 && !name.starts_with("el"))
    };
    (defined.split_whitespace().next() == Some(tested) && inner.iter().all(stays_inside))
        .then(|| (*tested).to_owned())
}

struct Bundler<'a> {
    sources: &'a Sources,
    text: Vec<u8>,
    /// For the top level and each open condition, the headers that are surely included there. Each
    /// has the macro of its guard, unless it says `#pragma once`.
    included: Vec<BTreeMap<PathBuf, Option<String>>>,
    /// The number of each guard that stands in for a `#pragma once`.
    guards: BTreeMap<PathBuf, usize>,
}

impl Sources {
    /// The main source, with each header of the author or of a library in place of its `#include`.
    pub fn bundle(&self) -> Result<Vec<u8>> {
        let (text, guards) = Default::default();
        let mut bundler = Bundler { sources: self, text, included: vec![BTreeMap::new()], guards };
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

impl Bundler<'_> {
    fn add(&mut self, path: &Path, source: &[u8], depth: usize) -> Result<()> {
        let real = self.sources.base.join(path).real_path().unwrap_or(path.to_owned());
        if self.included.iter().any(|headers| headers.contains_key(&real)) {
            return Ok(());
        } else if depth > MAX_DEPTH {
            bail!("{} includes itself; give it `#pragma once`", files::name(path));
        } else if self.text.len() as u64 > MAX_TEXT_BYTES {
            bail!("the joined source would be larger than {} MiB", MAX_TEXT_BYTES >> 20);
        }
        let lines = logical_lines(source);
        let (guard, is_once) = (guard_of(&lines), lines.iter().any(is_pragma_once));
        let is_guarded = guard.is_some();
        if let Some(here) = self.included.last_mut().filter(|_| is_guarded || is_once) {
            here.insert(real.clone(), guard.filter(|_| !is_once));
        }
        // Under a condition it may not be included, so a later `#include` must bring it again.
        let is_in_doubt = self.included.len() > 1 || self.guards.contains_key(&real);
        let needs_guard = is_once && !is_guarded && is_in_doubt;
        if needs_guard {
            let count = self.guards.len();
            let name = format!("BUNDLED_HEADER_{}", self.guards.entry(real).or_insert(count + 1));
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
            let (name, operand) = line.directive().unwrap_or_default();
            if name == "include"
                && let Some((header, source)) = self.sources.header(path, operand.as_bytes())
            {
                self.add(header, source, depth + 1)?;
                continue;
            } else if name == "undef" {
                for headers in &mut self.included {
                    headers.retain(|_, guard| guard.as_deref() != Some(operand));
                }
            } else if name.starts_with("if") {
                open += 1;
                self.included.extend((open > 0).then(BTreeMap::new));
            } else if open > 0 && (name == "endif" || name.starts_with("el")) {
                self.included.pop();
                self.included.extend((name != "endif").then(BTreeMap::new));
                open -= i32::from(name == "endif");
            }
            // A header may have a `main` of its own for when it is not included.
            match name {
                "if" | "elif" if depth > 0 => {
                    self.text.extend(line.text.replace("__INCLUDE_LEVEL__", depth.to_string()));
                }
                _ => self.text.extend(line.text),
            }
            self.text.extend((!line.text.ends_with(b"\n")).then_some(b'\n'));
        }
        Ok(())
    }
}
