//! Rust.

mod probes;
mod schema;
mod variables;

use tree_sitter::Node;

use super::facts::C_SPELLING;
use super::{Facts, Language, Operands, Schema, Spelling};
use crate::analysis::mutation::{Aim, Context, Mutant, MutantKind, shifted};
use crate::analysis::syntax::{
    Construct, Narrowing, Sites, SourceFile, Variable, Wrap, children, descendants, field,
};
use crate::base::text::LazyRegex;

/// The module of `runtime.rs`.
const RUNTIME: &str = "crate::grader_runtime";

const FACTS: Facts = Facts {
    printers: "print println write writeln",
    streams: "",
    error_stream: "stderr",
    scanners: "",
    prompter: None,
    ways_out: "break continue return exit panic unreachable assert",
    harmless_calls: "print println abs min max pow push",
    not_numbers: "new vec_ iter into_iter iter_mut chars bytes map filter collect rev enumerate \
        zip clone to_string to_vec join split_whitespace lines next is_empty contains contains_key \
        from Some Reverse format cmp parse lock stdin stdout trim",
    opposites: &[
        ["true", "false"],
        ["min", "max"],
        ["floor", "ceil"],
        ["MIN", "MAX"],
        ["any", "all"],
    ],
    relatives: &[
        "push_back push_front",
        "pop_back pop_front",
        "first last",
        "front back",
        "next next_back",
        "sort reverse",
        "floor ceil round",
    ],
    missing_operators: "// //= **",
    integer_division: "/",
    else_if: "else if",
    spelling: Spelling {
        larger: "std::cmp::max($1, $2)",
        smaller: "std::cmp::min($1, $2)",
        absolute: "($1).abs()",
        guarded: "if $1 { $2 }",
        infinities: &["2_000_000_000", "(1 << 60)", "9_000_000_000_000_000_000"],
        ..C_SPELLING
    },
    is_typed: true,
    has_references: false,
    is_c_family: false,
    probe_runtime: ("grader_runtime.rs", include_str!("runtime.rs")),
    lenient_flags: &["--cap-lints=allow", "--error-format=short"],
    quick_flags: &[
        "--cap-lints=allow",
        "--error-format=short",
        "-Copt-level=0",
        "-Cdebug-assertions=no",
    ],
};

/// The macros whose arguments are expressions.
static MACRO: LazyRegex = LazyRegex::new(r"\b(?:(?:print|write)(?:ln)?|format)!\(|\bvec!\[");

pub(crate) struct Rust;

impl Language for Rust {
    fn facts(&self) -> &Facts {
        &FACTS
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_rust::LANGUAGE.into()
    }

    fn construct(&self, kind: &str) -> Construct {
        match kind {
            "identifier" => Construct::Name,
            "integer_literal" | "float_literal" => Construct::Number,
            "char_literal" => Construct::Character,
            "boolean_literal" => Construct::Boolean,
            "string_literal" => Construct::Text,
            "index_expression" => Construct::Element,
            "field_expression" | "scoped_identifier" => Construct::Member,
            "range_expression" => Construct::Slice,
            "call_expression" => Construct::Call,
            "arguments" => Construct::Arguments,
            "parenthesized_expression" => Construct::Parentheses,
            "unary_expression" => Construct::Unary,
            "binary_expression" => Construct::Binary,
            "type_cast_expression" => Construct::Cast,
            "tuple_expression" | "array_expression" => Construct::List,
            "assignment_expression" | "compound_assignment_expr" => Construct::Assignment,
            "let_declaration" | "const_item" | "static_item" => Construct::Initialisation,
            "reference_expression" => Construct::Binding,
            "function_item" => Construct::Function,
            "impl_item" | "mod_item" => Construct::Class,
            "block" => Construct::Block,
            "expression_statement" => Construct::ExpressionStatement,
            "if_expression" => Construct::If,
            "for_expression" => Construct::For,
            "while_expression" | "loop_expression" => Construct::While,
            "return_expression" => Construct::Return,
            "break_expression" => Construct::Break,
            "continue_expression" => Construct::Continue,
            _ => Construct::Other,
        }
    }

    fn operands<'a>(&self, node: Node<'a>) -> Option<Operands<'a>> {
        let is_operation =
            matches!(self.construct(node.kind()), Construct::Binary | Construct::Assignment);
        let operator = field(node, "operator").or(node.child(1)).filter(|_| is_operation)?;
        Some((field(node, "left"), operator, field(node, "right")))
    }

    fn index<'a>(&self, element: Node<'a>) -> Option<Node<'a>> {
        element.named_child(1)
    }

    /// The value of a block or of a closure.
    fn is_operand(&self, _file: &SourceFile, node: Node) -> bool {
        node.parent().is_some_and(|outer| {
            matches!(outer.kind(), "block" | "closure_expression")
                && children(outer).pop() == Some(node)
        })
    }

    /// As in `vec![0; n]`.
    fn array_length<'a>(&self, file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
        let is_repeated =
            |length: &Node| file.bytes[..length.start_byte()].trim_ascii_end().ends_with(b";");
        field(node, "length")
            .or_else(|| children(field(node, "arguments")?).pop().filter(is_repeated))
    }

    /// The grammar sees only tokens in a macro. So it is given calls in place of the usual ones.
    fn for_parser(&self, source: &[u8]) -> Vec<u8> {
        let mut plain = source.to_vec();
        let Ok(text) = str::from_utf8(source) else { return plain };
        for found in MACRO.find_iter(text) {
            let opening = found.end() - 1;
            if source[opening] == b'(' {
                plain[opening - 1] = b' ';
            } else {
                list_as_call(&mut plain[opening - 1..]);
            }
        }
        plain
    }

    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>> {
        descendants(file.root()).flat_map(|node| variables::declared_by(file, node)).collect()
    }

    fn may_change_unseen(&self, _file: &SourceFile, _whole: Node, _name: &str) -> bool {
        false
    }

    fn empty_statement(&self, _parent: Node) -> &'static str {
        ""
    }

    fn mutants(&self, context: &Context, node: Node) -> Vec<Mutant> {
        let file = context.file;
        match node.kind() {
            "range_expression" => {
                children(node).into_iter().flat_map(|it| shifted(file, it)).collect()
            }
            "let_declaration" | "function_item" if context.aim == Aim::Repair => {
                let end = field(node, "body").map_or(node.end_byte(), |body| body.start_byte());
                let widened = |(narrow, wide): (&str, &str)| {
                    let types = descendants(node).take_while(|it| it.start_byte() < end);
                    let types = types
                        .filter(|it| it.kind() == "primitive_type" && file.text(*it) == narrow);
                    MutantKind::Type.at_each(file, types, wide)
                };
                [("i32", "i64"), ("u32", "u64"), ("usize", "i64")]
                    .into_iter()
                    .filter_map(widened)
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn schema(&self) -> Option<&dyn Schema> {
        Some(&schema::Copies)
    }

    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)> {
        vec![(format!("({left} != {right} || panic!()) && {whole}"), "fails")]
    }

    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
        probes::wraps(file, sites)
    }

    fn overflow_probes(&self, file: &SourceFile, sites: &mut Sites, _: &[&Narrowing]) -> Vec<Wrap> {
        probes::cast_wraps(file, sites)
    }

    /// The runtime is a module of the file that has `main`.
    fn probe_header(&self, file: &SourceFile, _first_probe: Option<usize>) -> Option<Wrap> {
        let is_main =
            |it: &Node| it.kind() == "function_item" && file.field_text(*it, "name") == "main";
        let main = children(file.root()).into_iter().find(is_main)?;
        Some(Wrap::new(main.byte_range(), "", " mod grader_runtime;"))
    }
}

/// Turns the `![a; b]` that `code` starts with into `_(a, b)`.
fn list_as_call(code: &mut [u8]) {
    let (mut depth, mut separator) = (0, None);
    for place in 1..code.len() {
        match code[place] {
            b'[' | b'(' | b'{' => depth += 1,
            b';' if depth == 1 => separator = Some(place),
            b']' if depth == 1 => {
                (code[0], code[1], code[place]) = (b'_', b'(', b')');
                separator.into_iter().for_each(|separator| code[separator] = b',');
                return;
            }
            b']' | b')' | b'}' => depth -= 1,
            _ => {}
        }
    }
}
