//! Many mutants in one C or C++ source.
//!
//! Each mutant gets a copy of the statement or condition around it, which needs no knowledge of
//! types.

use std::collections::{BTreeMap, BTreeSet};

use super::host::{Host, HostKind};
use crate::analysis::language::Schema;
use crate::analysis::mutation::Mutant;
use crate::analysis::syntax::{SourceFile, Wrap, line_of};
use crate::base::text::regex;

/// The variable of `runtime.c` that holds the number of the chosen mutant.
const CHOSEN: &str = "grader_edit";
/// Each copy is given line numbers of its own, by which a compiler's error names it.
const FIRST_LINE: usize = 1_000_000;
const LINES_PER_COPY: usize = 20;

pub(super) struct Copies;

fn host_of<'a>(file: &'a SourceFile, Mutant { span, .. }: &Mutant) -> Option<Host<'a>> {
    let host = Host::of(file, file.root().named_descendant_for_byte_range(span.start, span.end)?)?;
    let text = file.text(host.node);
    // Without its semicolon, an empty body takes in the next statement.
    (text != ";" && text.lines().count() < LINES_PER_COPY).then_some(host)
}

impl Schema for Copies {
    fn can_hold(&self, file: &SourceFile, mutant: &Mutant) -> bool {
        host_of(file, mutant).is_some()
    }

    fn wraps(&self, file: &SourceFile, mutants: &[(usize, &Mutant)]) -> Vec<Wrap> {
        let mut hosts = BTreeMap::new();
        for (number, mutant) in mutants {
            let Some(host) = host_of(file, mutant) else { continue };
            let (_, held) = hosts.entry(host.node.start_byte()).or_insert((host, Vec::new()));
            held.push((number, mutant));
        }
        let wrap = |(host, held): (Host, Vec<(&usize, &&Mutant)>)| {
            let (opening, test, between, last, closing) = match host.kind {
                HostKind::Statement => ("{", ["if (", ") {"], "} else ", "{", "}}"),
                HostKind::Condition => ("(", ["", " ? !!("], ") : ", "!!(", "))"),
                HostKind::Effect => ("(", ["", " ? (void)("], ") : ", "(void)(", "))"),
                HostKind::Value => ("(", ["", " ? ("], ") : ", "(", "))"),
            };
            let mut before = opening.as_bytes().to_vec();
            for (number, edit) in held {
                let line = FIRST_LINE + number * LINES_PER_COPY;
                before.extend(
                    format!("\n#line {line}\n{}{CHOSEN} == {number}{}", test[0], test[1]).bytes(),
                );
                before.extend(edit.applied_to(file, host.node.byte_range()));
                before.extend(between.bytes());
            }
            before.extend(format!("\n#line {}\n{last}", line_of(host.node)).bytes());
            Wrap::new(host.node.byte_range(), before, closing)
        };
        hosts.into_values().map(wrap).collect()
    }

    fn named_in(&self, message: &str) -> BTreeSet<usize> {
        let place = regex(r":(\d{7,9}):");
        let lines = place.captures_iter(message).filter_map(|found| found[1].parse::<usize>().ok());
        lines.map(|line| line.saturating_sub(FIRST_LINE) / LINES_PER_COPY).collect()
    }
}
