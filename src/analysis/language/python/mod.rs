//! Python.

mod mutants;
mod probes;
mod repairs;

use std::collections::BTreeSet;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::{Facts, Language, Operands, Spelling};
use crate::analysis::mutation::{Aim, Context, Mutant};
use crate::analysis::syntax::{
    Construct, Shape, Sites, SourceFile, Variable, Wrap, children, descendants, field,
};

const FACTS: Facts = Facts {
    printers: "print stdout",
    streams: "",
    error_stream: "stderr",
    scanners: "",
    prompter: Some("input"),
    ways_out: "break continue return raise yield exit quit abort assert",
    harmless_calls: "abs min max pow sqrt print int str len append",
    opposites: &[
        ["True", "False"],
        ["min", "max"],
        ["any", "all"],
        ["floor", "ceil"],
        ["append", "extend"],
    ],
    not_numbers: "input split readline rstrip strip list map range set sorted reversed zip \
        enumerate str join tuple dict deque print lower upper replace",
    relatives: &[
        "bisect_left bisect_right",
        "bisect bisect_left",
        "pop popleft",
        "append appendleft",
        "sort reverse",
        "sorted reversed",
        "int round",
        "floor ceil round",
        "sqrt isqrt",
        "min max sum len",
        "find rfind",
        "lower upper",
        "keys values",
        "remove discard",
        "set list",
        "gcd lcm",
        "permutations combinations combinations_with_replacement",
    ],
    spelling: Spelling {
        larger: "max($1, $2)",
        smaller: "min($1, $2)",
        absolute: "abs($1)",
        both: "$1 and $2",
        either: "$1 or $2",
        negation: "not ($1)",
        guarded: "if $1: $2",
        infinities: &["(10**18)", "(10**30)"],
        wide_suffix: "",
    },
    lenient_flags: &[],
    quick_flags: &[],
    missing_operators: "&& ||",
    integer_division: "//",
    else_if: "elif",
    is_typed: false,
    has_references: false,
    is_c_family: false,
    probe_runtime: ("grader_runtime.py", include_str!("runtime.py")),
};

pub(crate) struct Python;

impl Language for Python {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn construct(&self, kind: &str) -> Construct {
        match kind {
            "identifier" => Construct::Name,
            "integer" | "float" => Construct::Number,
            "true" | "false" => Construct::Boolean,
            "string" => Construct::Text,
            "subscript" => Construct::Element,
            "attribute" => Construct::Member,
            "slice" => Construct::Slice,
            "call" => Construct::Call,
            "argument_list" => Construct::Arguments,
            "parenthesized_expression" => Construct::Parentheses,
            "not_operator" | "unary_operator" => Construct::Unary,
            "comparison_operator" | "binary_operator" | "boolean_operator" => Construct::Binary,
            "assignment" | "augmented_assignment" => Construct::Assignment,
            "conditional_expression" => Construct::Conditional,
            "tuple" | "list" | "expression_list" => Construct::List,
            "function_definition" => Construct::Function,
            "class_definition" => Construct::Class,
            "while_statement" => Construct::While,
            "return_statement" => Construct::Return,
            "block" => Construct::Block,
            "expression_statement" => Construct::ExpressionStatement,
            "if_statement" => Construct::If,
            "for_statement" => Construct::For,
            "try_statement" => Construct::Try,
            "break_statement" => Construct::Break,
            "continue_statement" => Construct::Continue,
            _ if kind == "named_expression" || kind.contains("pattern") => Construct::Binding,
            _ if kind.ends_with("_statement") => Construct::OtherStatement,
            _ => Construct::Other,
        }
    }

    fn operands<'a>(&self, node: Node<'a>) -> Option<Operands<'a>> {
        let operator = match node.kind() {
            "comparison_operator" => {
                return Some((node.child(0), field(node, "operators")?, node.child(2)));
            }
            "assignment" => node.child(1),
            "binary_operator" | "boolean_operator" | "augmented_assignment" => {
                field(node, "operator")
            }
            _ => None,
        };
        Some((field(node, "left"), operator?, field(node, "right")))
    }

    fn index<'a>(&self, element: Node<'a>) -> Option<Node<'a>> {
        field(element, "subscript")
    }

    fn condition<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        match node.kind() {
            "conditional_expression" => children(node).get(1).copied(),
            "if_clause" => node.named_child(0),
            _ => field(node, "condition"),
        }
    }

    fn is_operand(&self, _file: &SourceFile, node: Node) -> bool {
        node.parent().is_some_and(|outer| match outer.kind() {
            "list_comprehension" | "generator_expression" | "lambda" => {
                field(outer, "body") == Some(node)
            }
            kind => kind == "interpolation",
        })
    }

    /// As in `[0] * n`.
    fn array_length<'a>(&self, file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
        let (left, operator, right) = self.operands(node)?;
        right.filter(|_| file.text(operator) == "*" && left.is_some_and(|it| it.kind() == "list"))
    }

    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>> {
        descendants(file.root()).flat_map(|scope| bound_by(file, scope)).collect()
    }

    fn may_change_unseen(&self, file: &SourceFile, _whole: Node, _name: &str) -> bool {
        ["global ", "nonlocal "].iter().any(|word| file.bytes.contains_str(word))
    }

    fn empty_statement(&self, parent: Node) -> &'static str {
        if children(parent).len() == 1 { "pass" } else { "" }
    }

    fn mutants(&self, context: &Context, node: Node) -> Vec<Mutant> {
        let mut found = mutants::of_node(context.file, node);
        if context.aim == Aim::Repair {
            found.extend(repairs::of_node(context, node));
        }
        found
    }

    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)> {
        vec![(format!("(1 // 0 if {left} == {right} else {whole})"), "fails")]
    }

    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
        probes::wraps(file, sites)
    }

    fn probe_header(&self, file: &SourceFile, first_probe: Option<usize>) -> Option<Wrap> {
        first_probe.and(probes::import(file))
    }
}

/// The names that a Python function, or the module, binds itself.
fn bound_by<'a>(file: &SourceFile, scope: Node<'a>) -> Vec<Variable<'a>> {
    if !matches!(scope.kind(), "function_definition" | "module") {
        return Vec::new();
    }
    let (mut targets, mut pending) = (Vec::new(), children(scope));
    pending.reverse();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "function_definition" | "class_definition" => continue,
            "parameters" | "lambda_parameters" => targets.extend(children(node)),
            "typed_parameter"
            | "default_parameter"
            | "typed_default_parameter"
            | "named_expression" => targets.extend(node.named_child(0)),
            "assignment" | "for_statement" | "for_in_clause" => targets.extend(field(node, "left")),
            _ => {}
        }
        pending.extend(children(node).into_iter().rev());
    }
    let mut known = BTreeSet::new();
    let is_pattern = |node: &Node| node.kind().contains("pattern");
    let names = targets
        .into_iter()
        .flat_map(|target| if is_pattern(&target) { names_in(target) } else { vec![target] })
        .filter(|name| name.kind() == "identifier" && known.insert(file.text(*name)));
    let variable = |name: Node<'a>| Variable {
        name: file.text(name).into_owned(),
        node: name,
        declaration: name,
        shape: Shape::Unknown,
        is_local: scope.kind() != "module",
        is_uninitialised: false,
        scope: name.start_byte()..scope.end_byte(),
    };
    names.map(variable).collect()
}

/// The parts of a pattern such as `a, (b, c)`.
fn names_in(pattern: Node) -> Vec<Node> {
    let parts = children(pattern).into_iter();
    parts
        .flat_map(|it| if it.kind().contains("pattern") { names_in(it) } else { vec![it] })
        .collect()
}
