//! C and C++.

mod capacity;
mod probes;
mod reads;
mod variables;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::{Facts, Language};
use crate::analysis::mutation::{Mutant, MutantKind};
use crate::analysis::syntax::{
    Sites, SourceFile, Variable, Variables, Wrap, ancestors, children, descendants, field,
};

pub(crate) struct CFamily(Facts);

pub(crate) const C: CFamily = CFamily(Facts {
    printers: "printf puts putchar putchar_unlocked putc fputc fputs fprintf fwrite cout",
    missing_operators: "// //= **",
    integer_division: "/",
    else_if: "else if",
    is_typed: true,
    has_references: false,
    is_c_family: true,
    probe_runtime: ("grader_runtime.c", include_str!("runtime.c")),
});
pub(crate) const CPP: CFamily = CFamily(Facts { has_references: true, ..C.0 });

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

    fn for_parser(&self, source: &[u8]) -> Vec<u8> {
        if self.is_cpp() { source.to_vec() } else { with_typed_main(source) }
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

    /// They fix a program's form, and would not make a right one wrong.
    fn mutants(&self, file: &SourceFile, node: Node, may_repair: bool) -> Vec<Mutant> {
        match node.kind() {
            _ if !may_repair => Vec::new(),
            "function_definition" => Vec::from_iter(int_main(file, node)),
            "return_statement" => Vec::from_iter(final_line_break(file, node)),
            "call_expression" if file.field_text(node, "function") == "scanf" => {
                missing_addresses(file, node)
            }
            _ => Vec::new(),
        }
    }

    fn narrower_types(&self, file: &SourceFile, variables: &Variables) -> Vec<Mutant> {
        capacity::faults(file, variables)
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

    fn value_probes(&self, file: &SourceFile, line: usize) -> Vec<Wrap> {
        probes::value_wraps(file, line)
    }

    fn probe_header(&self, file: &SourceFile, first_probe: usize) -> Option<Wrap> {
        probes::declarations(file, first_probe, self.is_cpp())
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

fn int_main(file: &SourceFile, function: Node) -> Option<Mutant> {
    let is_main = file.field_text(field(function, "declarator")?, "declarator") == "main";
    let result = field(function, "type").filter(|result| file.text(*result) == "void")?;
    is_main.then(|| MutantKind::Omission.at(result, "int"))
}

/// One line break at the end of `main`, for all the statements that leave theirs out.
fn final_line_break(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let function = statement.parent()?.parent()?;
    let is_main = file.field_text(field(function, "declarator")?, "declarator") == "main";
    let uses_stream = file.bytes.contains_str("cout");
    let print = if uses_stream { r"std::cout << '\n';" } else { r#"printf("\n");"# };
    is_main
        .then(|| MutantKind::Statement.at(statement, format!("{print} {}", file.text(statement))))
}

fn missing_addresses(file: &SourceFile, call: Node) -> Vec<Mutant> {
    let targets = field(call, "arguments").map_or(Vec::new(), children).into_iter().skip(1);
    let bare: Vec<_> = targets
        .filter(|target| matches!(target.kind(), "identifier" | "subscript_expression"))
        .collect();
    let address = |target: &Node| format!("&{}", file.text(*target));
    let mut edits: Vec<_> =
        bare.iter().map(|target| MutantKind::Operator.at(*target, address(target))).collect();
    if let [first, .., last] = bare[..] {
        let all: Vec<_> = bare.iter().map(address).collect();
        edits.push(MutantKind::Operator.between(first, last, all.join(", ")));
    }
    edits
}
