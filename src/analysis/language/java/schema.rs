//! Many mutants in one Java source.

use tree_sitter::Node;

use super::RUNTIME;
use super::probes::loop_body;
use crate::analysis::language::{Form, Schema, has_word};
use crate::analysis::mutation::{Mutant, MutantKind};
use crate::analysis::syntax::{Construct, SourceFile, Wrap, ancestors, descendants, field};

pub(super) struct Copies;

impl Schema for Copies {
    /// A method may have 64 KiB of code, and all the copies may be in one.
    fn capacity(&self) -> usize {
        700
    }

    fn host<'a>(
        &self,
        file: &'a SourceFile,
        node: Node<'a>,
        mutant: &Mutant,
    ) -> Option<(Node<'a>, Form)> {
        let mut outward = std::iter::once(node).chain(ancestors(node));
        let (host, form) = outward.find_map(|node| Some((node, form_of(file, node)?)))?;
        let is_simple = descendants(host).all(|it| !matches!(it.kind(), "block" | "class_body"));
        let declares = host.parent().and_then(|it| it.parent());
        // A copy of another type would change the type of the variable for all of them.
        let changes_type = declares.is_some_and(|it| file.field_text(it, "type") == "var")
            && matches!(mutant.kind, MutantKind::Type | MutantKind::Constant);
        (is_simple && !host.has_error() && !changes_type).then_some((host, form))
    }

    /// A JVM that is killed takes as long to start again as a hundred runs.
    fn brakes(&self, file: &SourceFile) -> Vec<Wrap> {
        let brake = |node: Node| match loop_body(file, node) {
            Some(body) => {
                Some(Wrap::new(body.byte_range(), format!("{{ {RUNTIME}.brake(); "), " }"))
            }
            None => {
                let body = field(node, "body").filter(|_| node.kind() == "method_declaration")?;
                Some(Wrap::new(body.child(0)?.byte_range(), "", format!(" {RUNTIME}.brake();")))
            }
        };
        descendants(file.root()).filter_map(brake).collect()
    }
}

fn form_of(file: &SourceFile, node: Node) -> Option<Form> {
    let (parent, chosen) = (node.parent()?, &format!("{RUNTIME}.EDIT"));
    let is = |role: &str| field(parent, role) == Some(node);
    // `while (true)` must stay constant, as the compiler knows that it does not end.
    let condition = || (node.kind() != "true").then(|| Form::value(chosen, "", ""));
    match (file.construct(node), parent.kind()) {
        (_, "switch_rule") => None,
        (
            Construct::ExpressionStatement
            | Construct::Return
            | Construct::Break
            | Construct::Continue,
            _,
        ) => Some(Form::statement(chosen)),
        (Construct::OtherStatement | Construct::List, _) => None,
        (_, "parenthesized_expression") => {
            let outer = file.construct(parent.parent()?);
            condition().filter(|_| matches!(outer, Construct::If | Construct::While))
        }
        (_, "for_statement") if is("condition") => condition(),
        (_, "for_statement") if is("update") || is("init") => {
            Some(Form::value(chosen, &format!("{RUNTIME}.ignore"), ""))
        }
        (_, "enhanced_for_statement") if is("value") => Some(Form::value(chosen, "", "")),
        (_, "variable_declarator") if is("value") => {
            let type_name = file.field_text(parent.parent()?, "type");
            // The compiler would blame the whole choice for one copy that is too wide.
            let is_number = has_word("int long short byte char float", &type_name)
                && field(parent, "dimensions").is_none();
            let cast = if is_number { format!("({type_name})") } else { String::new() };
            Some(Form::value(chosen, "", &cast))
        }
        _ => None,
    }
}
