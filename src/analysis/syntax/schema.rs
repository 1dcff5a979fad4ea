//! Many edits in one C or C++ source, of which a number chooses one when the program starts.
//!
//! A build takes as long as dozens of runs, so this is what makes a wide search affordable. Each
//! edit gets a copy of the statement or condition round it, which needs no knowledge of types.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;
use tree_sitter::Node;

use super::edit::Edit;
use super::file::{SourceFile, ancestors, descendants, field};
use super::wrap::Wrap;

/// Each copy is given line numbers of its own, by which a compiler's error names it.
const FIRST_LINE: usize = 1_000_000;
const LINES_PER_COPY: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HostKind {
    Statement,
    Condition,
    /// An expression whose value is not used.
    Effect,
    /// What a variable starts with.
    Value,
}

/// A part of a function that can be exchanged while the program runs.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    pub node: Node<'a>,
    pub kind: HostKind,
}

impl<'a> Host<'a> {
    /// The smallest one that is, or holds, `node`.
    pub fn of(file: &SourceFile, node: Node<'a>) -> Option<Self> {
        let mut outward = std::iter::once(node).chain(ancestors(node));
        let host = outward.find_map(|node| Some(Self { node, kind: kind_of(file, node)? }))?;
        let is_simple =
            |inner: Node| !matches!(inner.kind(), "compound_statement" | "lambda_expression");
        (file.is_plain_code(host.node) && descendants(host.node).all(is_simple)).then_some(host)
    }
}

fn kind_of(file: &SourceFile, node: Node) -> Option<HostKind> {
    let parent = node.parent()?;
    let is = |role: &str| field(parent, role) == Some(node);
    match (node.kind(), parent.kind()) {
        (
            "expression_statement" | "return_statement" | "break_statement" | "continue_statement",
            _,
        ) => Some(HostKind::Statement),
        ("declaration" | "initializer_list" | "argument_list" | "string_literal", _) => None,
        (_, "parenthesized_expression" | "condition_clause") => {
            let kind = parent.parent()?.kind();
            matches!(kind, "if_statement" | "while_statement" | "do_statement")
                .then_some(HostKind::Condition)
        }
        (_, "for_statement") if is("condition") => Some(HostKind::Condition),
        (_, "for_statement") if is("initializer") || is("update") => Some(HostKind::Effect),
        (_, "init_declarator")
            if is("value") && field(parent, "declarator")?.kind() == "identifier" =>
        {
            let declaration = file.text(parent.parent()?);
            let is_fixed = declaration.starts_with("const") || declaration.starts_with("static");
            (!is_fixed).then_some(HostKind::Value)
        }
        _ => None,
    }
}

type Numbered<'a> = (usize, &'a Edit);

/// The edits of one file that can share a build, by the numbers that choose them.
pub(crate) struct Schema<'a> {
    file: &'a SourceFile,
    /// By where they start.
    hosts: BTreeMap<usize, (Host<'a>, Vec<Numbered<'a>>)>,
}

impl<'a> Schema<'a> {
    pub fn new(file: &'a SourceFile) -> Self {
        Self { file, hosts: BTreeMap::new() }
    }

    /// False if the edit needs a build of its own. `number` is above zero.
    pub fn add(&mut self, number: usize, edit: &'a Edit) -> bool {
        let edited =
            self.file.root().named_descendant_for_byte_range(edit.range.start, edit.range.end);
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
            before
                .extend(format!("\n#line {}\n{last}", host.node.start_position().row + 1).bytes());
            Wrap::new(host.node.byte_range(), before, closing)
        };
        self.hosts.values().map(wrap).collect()
    }

    /// The numbers of the edits that a compiler's message complains of.
    pub fn named_in(message: &str) -> BTreeSet<usize> {
        let place = Regex::new(r":(\d{7,9}):").expect("it is valid");
        let lines = place.captures_iter(message).filter_map(|found| found[1].parse::<usize>().ok());
        lines.map(|line| line.saturating_sub(FIRST_LINE) / LINES_PER_COPY).collect()
    }
}
