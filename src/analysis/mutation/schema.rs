//! Many edits in one C or C++ source, of which a number chooses one when the program starts.
//!
//! A build takes as long as dozens of runs, so this is what makes a wide search affordable. Each
//! edit gets a copy of the statement or condition around it, which needs no knowledge of types.

use std::collections::{BTreeMap, BTreeSet};

use super::mutant::Mutant;
use crate::analysis::syntax::{Host, HostKind, SourceFile, Wrap, line_of};
use crate::base::text::regex;

/// Each copy is given line numbers of its own, by which a compiler's error names it.
const FIRST_LINE: usize = 1_000_000;
const LINES_PER_COPY: usize = 20;

type Numbered<'a> = (usize, &'a Mutant);

/// The edits of one file that can share a build, by the numbers that choose them.
pub(super) struct Schema<'a> {
    file: &'a SourceFile,
    /// By where they start.
    hosts: BTreeMap<usize, (Host<'a>, Vec<Numbered<'a>>)>,
}

impl<'a> Schema<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        Self { file, hosts: BTreeMap::new() }
    }

    /// False if the edit needs a build of its own. `number` is above zero.
    pub fn add(&mut self, number: usize, edit: &'a Mutant) -> bool {
        let edited =
            self.file.root().named_descendant_for_byte_range(edit.span.start, edit.span.end);
        let Some(host) = edited.and_then(|node| Host::of(self.file, node)) else { return false };
        let text = self.file.text(host.node);
        // Without its semicolon, an empty body takes in the next statement.
        let fits = text != ";" && text.lines().count() < LINES_PER_COPY;
        if fits {
            self.hosts
                .entry(host.node.start_byte())
                .or_insert((host, Vec::new()))
                .1
                .push((number, edit));
        }
        fits
    }

    /// What to put into the source, for the variable `chosen` to choose among all but `rejected`.
    pub fn wraps(&self, chosen: &str, rejected: &BTreeSet<usize>) -> Vec<Wrap> {
        let wrap = |(host, edits): &(Host, Vec<Numbered>)| {
            let (opening, test, between, last, closing) = match host.kind {
                HostKind::Statement => ("{", ["if (", ") {"], "} else ", "{", "}}"),
                HostKind::Condition => ("(", ["", " ? !!("], ") : ", "!!(", "))"),
                HostKind::Effect => ("(", ["", " ? (void)("], ") : ", "(void)(", "))"),
                HostKind::Value => ("(", ["", " ? ("], ") : ", "(", "))"),
            };
            let mut before = opening.as_bytes().to_vec();
            for (number, edit) in edits.iter().filter(|(number, _)| !rejected.contains(number)) {
                let line = FIRST_LINE + number * LINES_PER_COPY;
                before.extend(
                    format!("\n#line {line}\n{}{chosen} == {number}{}", test[0], test[1]).bytes(),
                );
                before.extend(edit.applied_to(self.file, host.node.byte_range()));
                before.extend(between.bytes());
            }
            before.extend(format!("\n#line {}\n{last}", line_of(host.node)).bytes());
            Wrap::new(host.node.byte_range(), before, closing)
        };
        self.hosts.values().map(wrap).collect()
    }

    /// The numbers of the edits that a compiler's message complains of.
    pub fn named_in(message: &str) -> BTreeSet<usize> {
        let place = regex(r":(\d{7,9}):");
        let lines = place.captures_iter(message).filter_map(|found| found[1].parse::<usize>().ok());
        lines.map(|line| line.saturating_sub(FIRST_LINE) / LINES_PER_COPY).collect()
    }
}
