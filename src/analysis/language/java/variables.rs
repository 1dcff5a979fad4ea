//! The variables that a Java source declares.

use tree_sitter::Node;

use crate::analysis::language::has_word;
use crate::analysis::syntax::{Shape, SourceFile, Variable, ancestors, field};

const SCOPES: &str = "block constructor_body switch_block for_statement enhanced_for_statement \
    method_declaration constructor_declaration lambda_expression class_body record_declaration \
    interface_body enum_body program";

/// The variable whose name is `name`, if it is declared there.
pub(super) fn declared_by<'a>(file: &SourceFile, name: Node<'a>) -> Option<Variable<'a>> {
    let parent = name.parent().filter(|_| name.kind() == "identifier")?;
    let is = |role: &str| field(parent, role) == Some(name);
    let declaration = match parent.kind() {
        "variable_declarator" if is("name") => parent.parent()?,
        "formal_parameter" | "enhanced_for_statement" if is("name") => parent,
        "lambda_expression" if is("parameters") => parent,
        "inferred_parameters" => parent,
        _ => return None,
    };
    let scope = ancestors(name).find(|outer| has_word(SCOPES, outer.kind()))?;
    let is_local = declaration.kind() != "field_declaration";
    let type_name = file.field_text(declaration, "type");
    let shape = match &*type_name {
        _ if type_name.ends_with(']') || field(parent, "dimensions").is_some() => Shape::Array,
        "int" | "long" | "short" | "byte" | "char" | "Integer" | "Long" => Shape::Integer,
        "double" | "float" | "Double" => Shape::Real,
        "var" | "" => Shape::Unknown,
        _ => Shape::Other,
    };
    Some(Variable {
        name: file.text(name).into_owned(),
        node: name,
        declaration,
        shape,
        is_local,
        is_uninitialised: false,
        scope: if is_local { name.start_byte() } else { scope.start_byte() }..scope.end_byte(),
    })
}
