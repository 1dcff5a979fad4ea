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
        let declaration = host.parent().and_then(|it| it.parent());
        let form = match declaration.is_some_and(|it| file.field_text(it, "type") == "var") {
            true => keeping_type(file, host, mutant, form)?,
            false => form,
        };
        (is_simple && !host.has_error()).then_some((host, form))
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

/// For the `value` of a `var`. One copy of another type would change the variable for all of them.
fn keeping_type(file: &SourceFile, value: Node, mutant: &Mutant, form: Form) -> Option<Form> {
    // A boxed number may be null, and a choice between it and a plain number would unbox it.
    let may_be_null = matches!(file.construct(value), Construct::Call | Construct::Name)
        && !file.language.callee(file, value).starts_with("next");
    if mutant.kind == MutantKind::Type || may_be_null {
        return (mutant.kind != MutantKind::Type && mutant.span.start > value.start_byte())
            .then_some(form);
    }
    let like = format!("{RUNTIME}.like(false ? ({}) : 0, ", file.text(value));
    let call = |arm: String| arm.trim_end_matches('(').to_owned() + &like;
    Some(Form { arm: call(form.arm), last_arm: call(form.last_arm), ..form })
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
            let is_number = has_word("int long short byte char float Integer Long", &type_name)
                && field(parent, "dimensions").is_none();
            let cast = if is_number { format!("({type_name})") } else { String::new() };
            Some(Form::value(chosen, "", &cast))
        }
        _ => None,
    }
}
