//! The mutants that only Java has.

use tree_sitter::Node;

use crate::analysis::mutation::{Context, Mutant, MutantKind};
use crate::analysis::syntax::{Construct, Shape, SourceFile, children, descendants, field};

pub(super) fn repairs(context: &Context, node: Node) -> Vec<Mutant> {
    let file = context.file;
    match node.kind() {
        "binary_expression" => {
            widened(context, node).into_iter().chain(compared_by_value(context, node)).collect()
        }
        "local_variable_declaration" | "field_declaration" => Vec::from_iter(with_long(file, node)),
        "method_invocation" if file.field_text(node, "name").starts_with("print") => {
            let arguments = field(node, "arguments").map_or(Vec::new(), children);
            let is_number = |it: &Node| context.expressions.may_be_number(&context.variables, *it);
            let whole = |it: Node| {
                MutantKind::Text.at(it, format!("(long) {}", context.expressions.as_factor(it)))
            };
            arguments.into_iter().filter(is_number).map(whole).collect()
        }
        _ => Vec::new(),
    }
}

/// With a cast that makes the calculation wide, or makes a division exact.
fn widened(context: &Context, operation: Node) -> Option<Mutant> {
    let left = field(operation, "left").filter(|left| left.kind() != operation.kind())?;
    let operand = context.file.text(left);
    let text = match &*context.file.operator(operation) {
        "*" | "+" | "<<" if operand.parse::<u32>().is_ok() => format!("{operand}L"),
        "*" | "+" | "<<" => format!("(long) {operand}"),
        "/" => format!("(double) {operand}"),
        _ => return None,
    };
    let is_number = context.expressions.may_be_number(&context.variables, operation);
    (is_number && !context.variables.has_real(operation)).then(|| MutantKind::Type.at(left, text))
}

/// `equals` in place of `==`, which compares the addresses of strings and of boxed numbers.
fn compared_by_value(context: &Context, comparison: Node) -> Option<Mutant> {
    let file = context.file;
    let negation = match &*file.operator(comparison) {
        "==" => "",
        "!=" => "!",
        _ => return None,
    };
    let (left, right) = (field(comparison, "left")?, field(comparison, "right")?);
    let may_be_object = |side: Node| match file.construct(side) {
        Construct::Call | Construct::Text | Construct::Member => true,
        _ => context.variables.root_of(side).is_some_and(|variable| {
            let type_name = file.field_text(variable.declaration, "type");
            variable.shape == Shape::Unknown || type_name.starts_with(char::is_uppercase)
        }),
    };
    let text = format!("{negation}{}.equals({})", file.text(left), file.text(right));
    (may_be_object(left) && may_be_object(right)).then(|| MutantKind::Type.at(comparison, text))
}

/// `long` for every `int` of a declaration, and for a number that a `var` starts with.
fn with_long(file: &SourceFile, declaration: Node) -> Option<Mutant> {
    let type_name = field(declaration, "type")?;
    if declaration.parent()?.kind() == "for_statement" {
        return None;
    } else if file.text(type_name) == "var" {
        let value = field(field(declaration, "declarator")?, "value")?;
        let is_number = file.text(value).parse::<u32>().is_ok();
        return is_number.then(|| MutantKind::Type.at(type_name, "long"));
    }
    let ints = descendants(declaration)
        .filter(|it| it.kind() == "integral_type" && file.text(*it) == "int");
    let mut edit = MutantKind::Type.at_each(file, ints, "long")?;
    // A number that is read must be read as a `long` too.
    let rest = edit.span.end..declaration.end_byte();
    let end = String::from_utf8_lossy(&file.bytes[rest.clone()]);
    if !end.contains('\n') {
        edit.replacement +=
            &end.replace("nextInt", "nextLong").replace("Integer.parseInt", "Long.parseLong");
        edit.span.end = rest.end;
    }
    file.text(type_name).starts_with("int").then_some(edit)
}

/// Without the cast or the suffix that makes a calculation wide.
pub(super) fn unwidened(file: &SourceFile, node: Node) -> Option<Mutant> {
    let plain = match node.kind() {
        "cast_expression" if file.field_text(node, "type") == "long" => {
            file.field_text(node, "value").into_owned()
        }
        "decimal_integer_literal" => file.text(node).strip_suffix(['L', 'l'])?.to_owned(),
        _ => return None,
    };
    (node.parent()?.kind() == "binary_expression").then(|| MutantKind::Type.at(node, plain))
}
