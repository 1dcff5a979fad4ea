//! The source of a build that holds many mutants, and the mutants that a compiler refuses in it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::mutant::Mutant;
use crate::analysis::language::{Form, Schema, spelled};
use crate::analysis::syntax::{Probed, SourceFile, Wrap};

/// Each copy starts a line with this and with its number, so that an error's line leads to it.
const MARK: &str = "/*grader ";
const MAX_HOST_LINES: usize = 20;

pub(super) struct SharedSource {
    pub probed: Probed,
    /// The index of each mutant. Its number in the build is its place here plus 1.
    pub indices: Vec<usize>,
    infers_types: bool,
}

pub(super) fn host_of<'a>(
    schema: &dyn Schema,
    file: &'a SourceFile,
    mutant: &Mutant,
) -> Option<(Node<'a>, Form)> {
    let node = file.root().named_descendant_for_byte_range(mutant.span.start, mutant.span.end)?;
    let (host, form) = schema.host(file, node, mutant).filter(|_| mutant.companions.is_empty())?;
    (file.text(host).lines().count() < MAX_HOST_LINES).then_some((host, form))
}

fn mark(first: usize, last: usize) -> String {
    format!("\n{MARK}{first} {last}*/")
}

impl SharedSource {
    /// It holds those of the `mutants` that have the `wanted` indices.
    pub fn new(
        schema: &dyn Schema,
        files: &[SourceFile],
        mutants: &[(usize, Mutant)],
        wanted: &[usize],
    ) -> Self {
        let infers_types = schema.infers_types();
        let mut source = Self { probed: Probed::default(), indices: Vec::new(), infers_types };
        for (place, file) in files.iter().enumerate() {
            let mut hosts = BTreeMap::new();
            for &index in wanted.iter().filter(|index| mutants[**index].0 == place) {
                let Some((host, form)) = host_of(schema, file, &mutants[index].1) else { continue };
                let range = (host.start_byte(), host.end_byte());
                hosts.entry(range).or_insert((form, Vec::new())).1.push(index);
            }
            let mut wraps = schema.brakes(file);
            for ((start, end), (form, held)) in hosts {
                let (first, last) = (source.indices.len() + 1, source.indices.len() + held.len());
                let before = mark(first, last)
                    + &spelled(&form.opening, &first.to_string(), &last.to_string());
                let mut after = form.end_of_arm.as_bytes().to_vec();
                for (number, index) in (first..).zip(&held) {
                    let arm = if number == last { &form.last_arm } else { &form.arm };
                    after.extend(
                        (mark(number, number) + &spelled(arm, &number.to_string(), "")).bytes(),
                    );
                    after.extend(mutants[*index].1.applied_to(file, start..end));
                    after.extend(form.end_of_arm.bytes());
                }
                after.extend((form.closing.to_owned() + &mark(1, 0)).bytes());
                wraps.push(Wrap::new(start..end, before, after));
                source.indices.extend(held);
            }
            source.probed.add(file, wraps);
        }
        source
    }

    /// The indices of the mutants on the lines that `message` names. It calls a file by `name_of`.
    pub fn blamed_in(
        &self,
        message: &str,
        name_of: impl Fn(&std::path::Path) -> String,
    ) -> Vec<usize> {
        let mut numbers: Vec<RangeInclusive<usize>> = Vec::new();
        for (path, text) in self.probed.variant().texts {
            let marked = |line: &[u8]| {
                let (first, last) = line
                    .strip_prefix(MARK.as_bytes())?
                    .to_str_lossy()
                    .split_once("*/")?
                    .0
                    .split_once(' ')
                    .map(|(first, last)| (first.parse().ok(), last.parse().ok()))?;
                Some(first?..=last?)
            };
            let by_line: Vec<_> = text
                .split(|byte| *byte == b'\n')
                .scan(None, |owner, line| {
                    *owner = marked(line).or(owner.take());
                    Some(owner.clone())
                })
                .collect();
            let lines = message
                .split(&format!("{}:", name_of(&path)))
                .skip(1)
                .map(str::to_owned)
                .collect::<Vec<_>>();
            let lines =
                lines.iter().filter_map(|rest| rest.split(':').next()?.parse::<usize>().ok());
            numbers.extend(lines.filter_map(|line| by_line.get(line.checked_sub(1)?)?.clone()));
        }
        // If the original of a host is wrong too, a mutant of another host has probably spoiled it.
        let (originals, mut copies): (Vec<_>, Vec<_>) =
            numbers.iter().cloned().partition(|range| range.start() != range.end());
        copies.retain(|copy| !originals.iter().any(|host| host.contains(copy.start())));
        (if self.infers_types && !copies.is_empty() { copies } else { numbers })
            .into_iter()
            .flatten()
            .filter_map(|number| self.indices.get(number.checked_sub(1)?).copied())
            .collect()
    }
}
