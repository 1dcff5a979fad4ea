//! The structure of C, C++ and Python sources, and the small edits that can be made to them.
//!
//! The parser is tree-sitter's, which sees no headers and expands no macros. So all that is found
//! here is a guess, until a compiler and the cases have confirmed it.

mod capacity;
mod edit;
mod fault;
mod file;
mod operators;
mod outputs;
mod reads;
mod schema;
mod statements;
#[cfg(test)]
mod tests;
mod ties;
mod values;
mod variables;
mod wrap;

pub(crate) use edit::{Edit, EditKind};
pub(crate) use fault::Fault;
pub(crate) use file::{Dialect, SourceFile, ancestors, descendants, field, line_of};
pub(crate) use outputs::{Mismatch, Printers};
pub(crate) use reads::reading_expression;
pub(crate) use schema::{Host, HostKind, Schema};
pub(crate) use statements::void_main;
pub(crate) use variables::{Shape, Variable, Variables};
pub(crate) use wrap::{Wrap, wrapped};

/// Every small edit of `file`. A `mismatch` suggests edits of the text that it prints.
pub(crate) fn edits(file: &SourceFile, mismatch: &Mismatch) -> Vec<Edit> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let mut edits = Vec::new();
    for node in descendants(file.root()) {
        edits.extend(operators::edits(file, node, &variables));
        edits.extend(values::edits(file, node, &variables));
        edits.extend(statements::edits(file, node, &printers));
        edits.extend(outputs::edits(file, node, &printers, mismatch));
    }
    edits.extend(values::declaration_edits(file, &variables));
    let mut known = std::collections::HashSet::new();
    edits.retain(|edit| edit.changes_one_line(file) && known.insert(edit.new_line(file)));
    edits
}

/// Every small change that may make a right `file` wrong.
pub(crate) fn faults(file: &SourceFile) -> Vec<Fault> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let capacities = capacity::Capacities::of(file, &variables);
    let mut faults = Vec::new();
    for node in descendants(file.root()) {
        faults.extend(capacities.faults(node));
        // An array that is one longer or shorter is the same program, and costs a build.
        if ancestors(node).any(|outer| outer.kind() == "array_declarator") {
            continue;
        }
        let mut edits = operators::edits(file, node, &variables);
        edits.extend(values::edits(file, node, &variables));
        edits.extend(statements::faults(file, node, &printers));
        // A wider type mends programs, and breaks none.
        edits.retain(|edit| edit.kind != EditKind::Type);
        faults.extend(edits.into_iter().map(Fault::from).chain(ties::faults(file, node)));
    }
    let mut known = std::collections::HashSet::new();
    faults.retain(|Fault { edit, .. }| {
        edit.changes_one_line(file) && known.insert(edit.new_line(file))
    });
    faults
}
