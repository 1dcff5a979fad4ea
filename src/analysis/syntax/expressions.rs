//! Which expressions may be numbers, and where they need brackets when they are changed.

use std::collections::HashMap;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, ancestors, descendants, field, line_of};
use super::variables::{Shape, Variables};
use crate::analysis::language::has_word;

const ARITHMETIC: &str = "+ - * / // % ** & | ^ << >>";
const COMPARISONS: &str = "< <= > >= == !=";

/// How a source uses its names. That tells lists from numbers where there are no types.
pub(crate) struct Expressions<'a> {
    file: &'a SourceFile,
    /// For each name, the most indices or members that follow it, such as 2 for `a[i].x`.
    depths: HashMap<String, usize>,
    /// For each name, the lines that have it, in order.
    lines: HashMap<String, Vec<usize>>,
}

/// Whether evaluating `node` may change something.
pub(crate) fn has_effect(file: &SourceFile, node: Node) -> bool {
    use Construct::{Assignment, Call, Increment};
    descendants(node).any(|inner| matches!(file.construct(inner), Call | Increment | Assignment))
}

impl<'a> Expressions<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let mut found = Self { file, depths: HashMap::new(), lines: HashMap::new() };
        for node in descendants(file.root()) {
            let Some((name, depth)) = found.path(node) else { continue };
            let known = found.depths.entry(name.clone()).or_default();
            *known = depth.max(*known);
            if depth == 0 {
                found.lines.entry(name).or_default().push(line_of(node));
            }
        }
        found
    }

    /// What `node` takes an element or a member of.
    fn base(&self, node: Node<'a>) -> Option<Node<'a>> {
        match self.file.construct(node) {
            Construct::Element | Construct::Member => node.named_child(0),
            Construct::Call => field(node, "object"),
            _ => None,
        }
    }

    /// The name that `node` starts with, and how many indices or members follow it.
    fn path(&self, node: Node<'a>) -> Option<(String, usize)> {
        let (depth, root) =
            std::iter::successors(Some(node), |it| self.base(*it)).enumerate().last()?;
        (self.file.construct(root) == Construct::Name).then(|| (self.file.text(root).into(), depth))
    }

    pub fn depth(&self, name: &str) -> usize {
        self.depths.get(name).copied().unwrap_or_default()
    }

    /// How many lines from `line` the nearest use of `name` is.
    pub fn distance(&self, name: &str, line: usize) -> usize {
        let Some(lines) = self.lines.get(name) else { return 0 };
        let place = lines.partition_point(|other| *other < line);
        let around = &lines[place.saturating_sub(1)..lines.len().min(place + 1)];
        around.iter().map(|other| other.abs_diff(line)).min().unwrap_or_default()
    }

    /// Whether `node` is a link of a chain such as `cout << a << b`.
    pub fn is_stream(&self, node: Node) -> bool {
        let first = std::iter::successors(Some(node), |it| field(*it, "left")).last();
        let name = first.map(|first| self.file.text(first)).unwrap_or_default();
        has_word("cin cout cerr endl", name.trim_start_matches("std::"))
    }

    /// False if `node` is surely no number.
    pub fn may_be_number(&self, variables: &Variables, node: Node<'a>) -> bool {
        let is_number = |inner: Node<'a>| self.may_be_number(variables, inner);
        match self.file.construct(node) {
            Construct::Name => variables.used_by(node).is_some_and(|used| {
                used.is_number() || (used.shape == Shape::Unknown && self.depth(&used.name) == 0)
            }),
            Construct::Element => {
                self.path(node).is_none_or(|(it, depth)| depth >= self.depth(&it))
            }
            Construct::Member => self.path(node).is_some_and(|(it, _)| it != "System"),
            Construct::Call => {
                let callee = self.file.language.callee(self.file, node);
                let name = callee.rsplit(['.', ':']).next().unwrap_or_default();
                !has_word(self.file.facts().not_numbers, name)
            }
            Construct::Binary if !self.is_stream(node) => {
                let Some((left, sign, right)) = self.file.language.operands(node) else {
                    return false;
                };
                has_word(ARITHMETIC, &self.file.text(sign))
                    && [left, right].into_iter().flatten().all(is_number)
            }
            Construct::Unary => self.file.text(node).starts_with(['-', '*']),
            Construct::Parentheses => node.named_child(0).is_some_and(is_number),
            Construct::Conditional => {
                node.named_children(&mut node.walk()).last().is_some_and(is_number)
            }
            Construct::Number | Construct::Character | Construct::Cast => true,
            _ => false,
        }
    }

    /// Whether the value of `node` is used where another number could stand.
    pub fn is_operand(&self, variables: &Variables, node: Node<'a>) -> bool {
        let Some(parent) = node.parent() else { return false };
        let is = |role: &str| field(parent, role) == Some(node);
        let is_value = match self.file.construct(parent) {
            Construct::Arguments | Construct::Return | Construct::Slice => true,
            Construct::List => !ancestors(node).any(|outer| self.is_target(outer)),
            Construct::Assignment => is("right"),
            Construct::Initialisation => is("value"),
            Construct::ArrayDeclarator => {
                self.file.language.array_length(self.file, parent) == Some(node)
            }
            Construct::Conditional => self.file.language.condition(parent) != Some(node),
            Construct::Element => self.file.language.index(parent) == Some(node),
            Construct::Binary if self.is_stream(parent) => {
                is("right") && self.file.operator(parent) == "<<"
            }
            Construct::Binary => {
                let sign = self.file.operator(parent);
                has_word(ARITHMETIC, &sign) || has_word(COMPARISONS, &sign)
            }
            _ => false,
        };
        (is_value || self.file.language.is_operand(self.file, node))
            && self.may_be_number(variables, node)
    }

    fn is_target(&self, node: Node) -> bool {
        node.parent().is_some_and(|outer| {
            self.file.construct(outer) == Construct::Assignment
                && field(outer, "left") == Some(node)
        })
    }

    /// The text of `node`, in brackets unless no operator could split it.
    pub fn as_factor(&self, node: Node) -> String {
        let is_loose =
            matches!(self.file.construct(node), Construct::Binary | Construct::Conditional);
        bracketed(is_loose, self.file.text(node).into())
    }

    /// The text of `node`, in brackets unless something can be added to it as it is.
    pub fn as_term(&self, node: Node) -> String {
        match has_word("+ - * / // % **", &self.file.operator(node)) {
            true => self.file.text(node).into(),
            false => self.as_factor(node),
        }
    }

    /// A sum or a product that is to replace `node`, in brackets if its neighbours bind closer.
    pub fn in_place_of(&self, node: Node, text: String) -> String {
        let binds_closer = node.parent().is_some_and(|outer| match self.file.construct(outer) {
            Construct::Binary => {
                !self.is_stream(outer) && !has_word(COMPARISONS, &self.file.operator(outer))
            }
            other => matches!(other, Construct::Unary | Construct::Cast),
        });
        bracketed(binds_closer, text)
    }
}

fn bracketed(is_needed: bool, text: String) -> String {
    if is_needed { format!("({text})") } else { text }
}
