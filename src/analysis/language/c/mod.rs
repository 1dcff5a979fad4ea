//! C and C++.

mod capacity;
mod host;
mod macros;
mod narrowing;
mod probes;
mod reads;
mod repairs;
mod schema;
mod variables;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::facts::C_SPELLING;
use super::{Facts, Language, Operands, Schema, Spelling};
use crate::analysis::mutation::{Aim, Context, Mutant};
use crate::analysis::syntax::Narrowing;
use crate::analysis::syntax::{
    Construct, Sites, SourceFile, Variable, Wrap, ancestors, descendants, field,
};

pub(crate) struct CFamily(Facts);

pub(crate) const C: CFamily = CFamily(Facts {
    printers: "printf puts putchar putchar_unlocked putc fputc fputs fprintf fwrite cout",
    streams: "",
    error_stream: "stderr",
    scanners: "scanf",
    prompter: None,
    ways_out: "break continue return goto throw exit abort longjmp assert",
    harmless_calls: "printf puts putchar scanf getchar abs min max pow sqrt push_back append",
    not_numbers: "begin end rbegin rend all rall find lower_bound upper_bound max_element \
        min_element unique substr to_string string vector make_pair make_tuple tie greater \
        setprecision setw empty c_str",
    relatives: &[
        "INT_MAX LLONG_MAX",
        "INT_MIN LLONG_MIN",
        "first second",
        "front back",
        "push_back push_front",
        "pop_back pop_front",
        "chmin chmax",
        "min_element max_element",
        "less greater",
        "sort stable_sort reverse",
        "set multiset",
        "sqrt sqrtl",
        "floor ceil round",
    ],
    spelling: C_SPELLING,
    lenient_flags: &["-w"],
    quick_flags: &["-O0", "-g", "-w"],
    opposites: &[
        ["true", "false"],
        ["min", "max"],
        ["floor", "ceil"],
        ["INT_MIN", "INT_MAX"],
        ["lower_bound", "upper_bound"],
    ],
    missing_operators: "// //= **",
    integer_division: "/",
    else_if: "else if",
    is_typed: true,
    has_references: false,
    is_c_family: true,
    probe_runtime: ("grader_runtime.c", include_str!("runtime.c")),
});
pub(crate) const CPP: CFamily = CFamily(Facts {
    streams: "cout",
    has_references: true,
    spelling: Spelling {
        larger: "std::max<long long>($1, $2)",
        smaller: "std::min<long long>($1, $2)",
        absolute: "std::abs($1)",
        ..C_SPELLING
    },
    ..C.0
});

impl CFamily {
    fn is_cpp(&self) -> bool {
        self.0.has_references
    }
}

impl Language for CFamily {
    fn facts(&self) -> &Facts {
        &self.0
    }

    fn grammar(&self) -> tree_sitter::Language {
        if self.is_cpp() { tree_sitter_cpp::LANGUAGE } else { tree_sitter_c::LANGUAGE }.into()
    }

    fn construct(&self, kind: &str) -> Construct {
        match kind {
            "identifier" => Construct::Name,
            "number_literal" => Construct::Number,
            "char_literal" => Construct::Character,
            "true" | "false" => Construct::Boolean,
            "string_literal" => Construct::Text,
            "subscript_expression" => Construct::Element,
            "field_expression" => Construct::Member,
            "call_expression" => Construct::Call,
            "argument_list" => Construct::Arguments,
            "new_expression" => Construct::Allocation,
            "parenthesized_expression" | "condition_clause" => Construct::Parentheses,
            "unary_expression" => Construct::Unary,
            "binary_expression" => Construct::Binary,
            "conditional_expression" => Construct::Conditional,
            "cast_expression" => Construct::Cast,
            "initializer_list" => Construct::List,
            "function_definition" => Construct::Function,
            "struct_specifier" | "class_specifier" | "namespace_definition" => Construct::Class,
            "while_statement" | "do_statement" => Construct::While,
            "return_statement" => Construct::Return,
            "assignment_expression" => Construct::Assignment,
            "update_expression" => Construct::Increment,
            "init_declarator" => Construct::Initialisation,
            "array_declarator" => Construct::ArrayDeclarator,
            "preproc_def" | "preproc_function_def" => Construct::Macro,
            "compound_statement" => Construct::Block,
            "expression_statement" => Construct::ExpressionStatement,
            "if_statement" => Construct::If,
            "for_statement" => Construct::For,
            "try_statement" => Construct::Try,
            "break_statement" => Construct::Break,
            "continue_statement" => Construct::Continue,
            _ if kind.ends_with("_statement") => Construct::OtherStatement,
            _ => Construct::Other,
        }
    }

    fn operands<'a>(&self, node: Node<'a>) -> Option<Operands<'a>> {
        use Construct::{Assignment, Binary, Increment};
        let is_operation = matches!(self.construct(node.kind()), Binary | Assignment | Increment);
        let operator = field(node, "operator").filter(|_| is_operation)?;
        Some((field(node, "left"), operator, field(node, "right")))
    }

    fn index<'a>(&self, element: Node<'a>) -> Option<Node<'a>> {
        field(element, "index").or_else(|| field(element, "indices")?.named_child(0))
    }

    fn is_operand(&self, file: &SourceFile, node: Node) -> bool {
        node.parent().is_some_and(|outer| outer.kind() == "subscript_argument_list")
            || macros::is_argument(file, node)
    }

    fn array_length<'a>(&self, _file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
        field(node, "size").filter(|_| node.kind() == "array_declarator")
    }

    fn for_parser(&self, source: &[u8]) -> Vec<u8> {
        let plain = macros::with_plain_loops(source);
        if self.is_cpp() { plain } else { with_typed_main(&plain) }
    }

    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>> {
        let aliases = variables::type_aliases(file);
        let declared = |node| variables::declared_by(file, node, &aliases);
        descendants(file.root()).flat_map(declared).collect()
    }

    /// It could do so through a pointer or a reference.
    fn may_change_unseen(&self, file: &SourceFile, whole: Node, name: &str) -> bool {
        let is_scanned_earlier = |address: Node| {
            let call = ancestors(address).nth(1);
            !whole.byte_range().contains(&address.start_byte())
                && call.is_some_and(|call| file.field_text(call, "function").ends_with("scanf"))
        };
        let is_alias = |node: Node| match node.kind() {
            "pointer_expression" => {
                file.field_text(node, "argument") == name && !is_scanned_earlier(node)
            }
            "init_declarator" => {
                file.field_text(node, "value") == name
                    && file.field_text(node, "declarator").starts_with('&')
            }
            _ => false,
        };
        let function = ancestors(whole).find(|outer| outer.kind() == "function_definition");
        descendants(function.unwrap_or(whole)).any(is_alias)
    }

    fn empty_statement(&self, parent: Node) -> &'static str {
        if parent.kind() == "compound_statement" { "" } else { "{}" }
    }

    fn mutants(&self, context: &Context, node: Node) -> Vec<Mutant> {
        match context.aim {
            Aim::Repair => repairs::of_node(context, node),
            Aim::Fault => Vec::new(),
        }
    }

    fn declaration_mutants(&self, context: &Context) -> Vec<Mutant> {
        match context.aim {
            Aim::Repair => repairs::of_declarations(context.file, &context.variables),
            Aim::Fault => capacity::faults(context.file, &context.variables),
        }
    }

    fn schema(&self) -> Option<&dyn Schema> {
        Some(&schema::Copies)
    }

    /// The tie must go on to decide the output, and not merely occur.
    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)> {
        let spoil = |(step, effect)| {
            let change = format!("(void)({step}{left}, {step}{right})");
            (format!("({left} == {right} ? {change} : (void)0, {whole})"), effect)
        };
        [("--", "subtracts 1 from both values"), ("++", "adds 1 to both values")].map(spoil).into()
    }

    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
        probes::wraps(file, sites)
    }

    fn overflow_probes(
        &self,
        file: &SourceFile,
        sites: &mut Sites,
        at: &[&Narrowing],
    ) -> Vec<Wrap> {
        narrowing::wraps(file, sites, at)
    }

    fn value_probes(&self, file: &SourceFile, line: usize) -> Vec<Wrap> {
        probes::value_wraps(file, line)
    }

    fn probe_header(&self, file: &SourceFile, first_probe: Option<usize>) -> Option<Wrap> {
        probes::declarations(file, first_probe?, self.is_cpp())
    }
}

/// The C grammar wants a type before `main`, which old courses leave out. This gives it one, and
/// moves no byte.
fn with_typed_main(bytes: &[u8]) -> Vec<u8> {
    let mut typed = bytes.to_vec();
    let is_untyped = |start: &usize| {
        let before = bytes[..*start].trim_ascii_end();
        let is_name = bytes[start + 4..].trim_ascii_start().starts_with(b"(");
        is_name && !before.ends_with(b"int") && !before.ends_with(b"void")
    };
    let mut starts = bytes.find_iter("\nmain").map(|line_break| line_break + 1);
    if let Some(start) = starts.find(is_untyped) {
        typed[start..start + 4].copy_from_slice(b"t ma");
    }
    typed
}
