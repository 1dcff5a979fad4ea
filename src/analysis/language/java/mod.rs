//! Java.

mod mutants;
mod probes;
mod schema;
mod variables;

use std::borrow::Cow;

use tree_sitter::Node;

use super::facts::C_SPELLING;
use super::{Facts, Language, Operands, Schema, Spelling};
use crate::analysis::mutation::{Aim, Context, Mutant};
use crate::analysis::syntax::{
    Construct, Narrowing, Sites, SourceFile, Variable, Wrap, descendants, field,
};

/// The class of `GraderProbes.java`. It has a package, so that every package can name it.
const RUNTIME: &str = "graderprobes.GraderProbes";
const FLAGS: &[&str] = &["-nowarn", "-Xlint:none", "-Xmaxerrs", "10000"];

const FACTS: Facts = Facts {
    printers: "print println printf write",
    streams: "",
    error_stream: "System.err",
    scanners: "",
    prompter: None,
    ways_out: "break continue return throw yield exit assert",
    harmless_calls: "print println printf abs min max pow sqrt add append",
    not_numbers: "next nextLine readLine split substring toString toCharArray equals contains \
        containsKey isEmpty startsWith endsWith valueOf format join append stream keySet values \
        entrySet reverse repeat replace trim hasNext asList of comparing clone copyOf toArray",
    opposites: &[["true", "false"], ["min", "max"], ["floor", "ceil"], ["MIN_VALUE", "MAX_VALUE"]],
    relatives: &[
        "print println",
        "next nextLine",
        "floor ceil round",
        "first last",
        "firstKey lastKey",
        "floorKey lowerKey",
        "ceilingKey higherKey",
        "floor lower",
        "ceiling higher",
        "addFirst addLast",
        "pollFirst pollLast",
        "peekFirst peekLast",
        "getKey getValue",
        "indexOf lastIndexOf",
        "startsWith endsWith contains equals",
        "toLowerCase toUpperCase",
        "HashSet TreeSet LinkedHashSet",
        "HashMap TreeMap LinkedHashMap",
    ],
    missing_operators: "// //= **",
    integer_division: "/",
    else_if: "else if",
    spelling: Spelling {
        larger: "Math.max($1, $2)",
        smaller: "Math.min($1, $2)",
        absolute: "Math.abs($1)",
        infinities: &["2000000000", "(1L << 60)", "Long.MAX_VALUE"],
        wide_suffix: "L",
        ..C_SPELLING
    },
    is_typed: true,
    has_references: false,
    is_c_family: false,
    probe_runtime: ("GraderProbes.java", include_str!("GraderProbes.java")),
    lenient_flags: FLAGS,
    quick_flags: FLAGS,
};

pub(crate) struct Java;

impl Language for Java {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_java::LANGUAGE.into()
    }

    fn construct(&self, kind: &str) -> Construct {
        match kind {
            "identifier" => Construct::Name,
            "character_literal" => Construct::Character,
            "true" | "false" => Construct::Boolean,
            "string_literal" => Construct::Text,
            "array_access" => Construct::Element,
            "field_access" => Construct::Member,
            "method_invocation" => Construct::Call,
            "argument_list" => Construct::Arguments,
            "object_creation_expression" | "array_creation_expression" => Construct::Allocation,
            "parenthesized_expression" => Construct::Parentheses,
            "unary_expression" => Construct::Unary,
            "binary_expression" => Construct::Binary,
            "ternary_expression" => Construct::Conditional,
            "cast_expression" => Construct::Cast,
            "array_initializer" => Construct::List,
            "assignment_expression" => Construct::Assignment,
            "update_expression" => Construct::Increment,
            "variable_declarator" => Construct::Initialisation,
            "dimensions_expr" => Construct::ArrayDeclarator,
            "method_declaration" | "constructor_declaration" => Construct::Function,
            "class_body" | "interface_body" | "enum_body" => Construct::Class,
            "block" | "constructor_body" => Construct::Block,
            "expression_statement" => Construct::ExpressionStatement,
            "if_statement" => Construct::If,
            "for_statement" | "enhanced_for_statement" => Construct::For,
            "while_statement" | "do_statement" => Construct::While,
            "return_statement" => Construct::Return,
            "try_statement" | "try_with_resources_statement" => Construct::Try,
            "break_statement" => Construct::Break,
            "continue_statement" => Construct::Continue,
            "local_variable_declaration" => Construct::OtherStatement,
            _ if kind.ends_with("integer_literal") || kind.ends_with("point_literal") => {
                Construct::Number
            }
            _ if kind.ends_with("_statement") => Construct::OtherStatement,
            _ => Construct::Other,
        }
    }

    fn operands<'a>(&self, node: Node<'a>) -> Option<Operands<'a>> {
        match node.kind() {
            "binary_expression" | "assignment_expression" => {
                Some((field(node, "left"), field(node, "operator")?, field(node, "right")))
            }
            "update_expression" => {
                Some((None, node.children(&mut node.walk()).find(|it| !it.is_named())?, None))
            }
            _ => None,
        }
    }

    fn callee<'a>(&self, file: &'a SourceFile, call: Node) -> Cow<'a, str> {
        if call.kind() == "method_invocation" { file.field_text(call, "name") } else { "".into() }
    }

    fn index<'a>(&self, element: Node<'a>) -> Option<Node<'a>> {
        field(element, "index")
    }

    fn is_operand(&self, _file: &SourceFile, node: Node) -> bool {
        node.parent().is_some_and(|outer| {
            outer.kind() == "lambda_expression" && field(outer, "body") == Some(node)
        })
    }

    fn array_length<'a>(&self, _file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
        node.named_child(0).filter(|_| node.kind() == "dimensions_expr")
    }

    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>> {
        descendants(file.root()).filter_map(|node| variables::declared_by(file, node)).collect()
    }

    fn may_change_unseen(&self, _file: &SourceFile, _whole: Node, _name: &str) -> bool {
        false
    }

    fn empty_statement(&self, parent: Node) -> &'static str {
        if self.construct(parent.kind()) == Construct::Block { "" } else { "{}" }
    }

    fn mutants(&self, context: &Context, node: Node) -> Vec<Mutant> {
        match context.aim {
            Aim::Repair => mutants::repairs(context, node),
            Aim::Fault => Vec::from_iter(mutants::unwidened(context.file, node)),
        }
    }

    fn schema(&self) -> Option<&dyn Schema> {
        Some(&schema::Copies)
    }

    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)> {
        vec![(format!("({left} == {right} ? 1 / 0 > 0 : {whole})"), "fails")]
    }

    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
        probes::wraps(file, sites)
    }

    fn overflow_probes(&self, file: &SourceFile, sites: &mut Sites, _: &[&Narrowing]) -> Vec<Wrap> {
        probes::overflow_wraps(file, sites)
    }

    fn probe_header(&self, _file: &SourceFile, _first_probe: Option<usize>) -> Option<Wrap> {
        None
    }
}
