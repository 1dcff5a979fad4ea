//! Many mutants in one C or C++ source.

use tree_sitter::Node;

use super::host::{Host, HostKind};
use crate::analysis::language::{Form, Schema};
use crate::analysis::mutation::Mutant;
use crate::analysis::syntax::SourceFile;

/// The variable of `runtime.c` that holds the number of the chosen mutant.
const CHOSEN: &str = "grader_edit";

pub(super) struct Copies;

impl Schema for Copies {
    fn capacity(&self) -> usize {
        1500
    }

    fn host<'a>(
        &self,
        file: &'a SourceFile,
        node: Node<'a>,
        _: &Mutant,
    ) -> Option<(Node<'a>, Form)> {
        let Host { node, kind } = Host::of(file, node)?;
        let form = match kind {
            HostKind::Statement => Form::statement(CHOSEN),
            HostKind::Condition => Form::value(CHOSEN, "", "!!"),
            HostKind::Effect => Form::value(CHOSEN, "", "(void)"),
            HostKind::Value => Form::value(CHOSEN, "", ""),
        };
        // Without its semicolon, an empty body takes in the next statement.
        (file.text(node) != ";").then_some((node, form))
    }
}
