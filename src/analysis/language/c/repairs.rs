//! The repairs that only C and C++ have. They would not make a right program wrong.

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::analysis::mutation::{Context, HUGE, Mutant, MutantKind};
use crate::analysis::syntax::{Construct, descendants};
use crate::analysis::syntax::{
    Printers, Shape, SourceFile, Variable, Variables, children, conversions, field,
    with_conversions,
};

pub(super) fn of_node(context: &Context, node: Node) -> Vec<Mutant> {
    let file = context.file;
    let is_scanf = |call: Node| file.field_text(call, "function") == "scanf";
    match node.kind() {
        "binary_expression" => Vec::from_iter(widened(context, node)),
        "function_definition" => Vec::from_iter(int_main(file, node)),
        "return_statement" => Vec::from_iter(final_line_break(file, node)),
        "expression_statement" => of_printing(file, node, &context.printers),
        "call_expression" if is_scanf(node) => missing_addresses(file, node),
        "string_literal" if node.parent().and_then(|it| it.parent()).is_some_and(is_scanf) => {
            reading_formats(file, node)
        }
        _ => Vec::new(),
    }
}

/// With a cast that makes the calculation wide, or makes a division exact.
fn widened(context: &Context, operation: Node) -> Option<Mutant> {
    let left = field(operation, "left").filter(|left| left.kind() != operation.kind())?;
    let operand = context.file.text(left);
    let wider = match &*context.file.field_text(operation, "operator") {
        "*" | "+" | "<<" if !operand.contains("cout") => "long long",
        "/" => "double",
        _ => return None,
    };
    let cast = MutantKind::Type.at(left, format!("({wider}){operand}"));
    let is_number = context.expressions.may_be_number(&context.variables, operation);
    (is_number && !context.variables.has_real(operation)).then_some(cast)
}

fn reading_formats(file: &SourceFile, literal: Node) -> Vec<Mutant> {
    let quoted = file.text(literal);
    let Some(text) = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Vec::new();
    };
    let mut texts = vec![conversions(text).join(" "), text.replace("%c", " %c")];
    for other in ["%d", "%lld", "%f", "%lf"] {
        texts.push(with_conversions(text, "dif", |_| other.to_owned()));
    }
    texts.iter().map(|text| MutantKind::Text.at(literal, format!("\"{text}\""))).collect()
}

fn of_printing(file: &SourceFile, statement: Node, printers: &Printers) -> Vec<Mutant> {
    let (text, mut edits) = (file.text(statement), Vec::new());
    if let Some(chain) = text.strip_suffix(';')
        && statement.named_child(0).is_some_and(|inner| field(inner, "operator").is_some())
        && printers.is_stream_used_in(statement)
    {
        for end in [r"'\n'", "' '"] {
            edits.push(MutantKind::Text.at(statement, format!("{chain} << {end};")));
        }
    }
    // One edit for the whole line, as reading and printing must change together.
    if text.contains("%I64") {
        let start = file.line_start(statement.start_byte());
        let line = file.bytes[start..].split(|byte| *byte == b'\n').next().unwrap_or_default();
        let text = String::from_utf8_lossy(line).replace("%I64", "%ll");
        edits.push(Mutant {
            span: start..start + line.len(),
            ..MutantKind::Text.at(statement, text)
        });
    }
    edits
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

/// Initial values for variables that have none, and other types.
pub(super) fn of_declarations(file: &SourceFile, variables: &Variables) -> Vec<Mutant> {
    let mut edits = Vec::new();
    for variable in variables.all().filter(|it| it.is_number() || it.shape == Shape::Array) {
        if variable.is_uninitialised {
            edits.extend(initialisers(file, variable));
        }
        let Some(type_name) = field(variable.declaration, "type") else { continue };
        let others: &[_] = match &*file.text(type_name) {
            "int" | "unsigned" | "unsigned int" => &["long long", "double", "float"],
            "short" | "char" | "bool" => &["int"],
            "float" | "long" | "long long" => &["double"],
            _ => &[],
        };
        edits.extend(others.iter().map(|other| MutantKind::Type.at(type_name, *other)));
    }
    // Also in a container's type, and in the result of a function.
    let declarations = variables.all().map(|variable| variable.declaration);
    for declaration in declarations.chain(file.all(Construct::Function)) {
        let end = field(declaration, "body").map_or(declaration.end_byte(), |it| it.start_byte());
        let ints = descendants(declaration).take_while(|node| node.start_byte() < end);
        let ints = ints.filter(|node| node.kind() == "primitive_type" && file.text(*node) == "int");
        if !file.field_text(declaration, "declarator").starts_with("main") {
            edits.extend(MutantKind::Type.at_each(file, ints, "long long"));
        }
    }
    edits
}

fn initialisers(file: &SourceFile, variable: &Variable) -> Vec<Mutant> {
    let mut declarator = variable.node;
    while let Some(array) = declarator.parent().filter(|outer| outer.kind() == "array_declarator") {
        declarator = array;
    }
    let values = match variable.shape {
        Shape::Array => vec!["{0}".to_owned()],
        _ => vec!["0".to_owned(), "1".to_owned(), HUGE.to_owned(), format!("-{HUGE}")],
    };
    let text = file.text(declarator);
    let edit = |value| MutantKind::Omission.at(declarator, format!("{text} = {value}"));
    values.into_iter().map(edit).collect()
}
