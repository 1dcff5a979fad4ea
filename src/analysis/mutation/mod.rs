//! Mutants: copies of a source with one small change.
//!
//! `diagnose` looks for a mutant that repairs a wrong program. `harden` seeks mutants of a right
//! program that the tests let through. Both build them as a [`MutantSet`], and run them with a
//! [`Runner`]. To add a kind of mutant, write a function that makes it, and call it from
//! [`repairs`], [`faults`] or both.

mod mutant;
mod operators;
mod outputs;
mod runner;
mod schema;
mod set;
mod sizes;
mod statements;
#[cfg(test)]
mod tests;
mod ties;
mod values;

use std::collections::HashSet;

pub(crate) use mutant::{Mutant, MutantKind};
pub(crate) use operators::shifted;
pub(crate) use outputs::Mismatch;
pub(crate) use runner::{Build, Patience, Runner};
pub(crate) use set::MutantSet;
use tree_sitter::Node;

use super::syntax::{Printers, SourceFile, Variables, ancestors, descendants};

/// Every small change that may repair `file`. A `mismatch` suggests changes to the text it prints.
pub(crate) fn repairs(file: &SourceFile, mismatch: &Mismatch) -> Vec<Mutant> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let mut mutants = Vec::new();
    for node in descendants(file.root()) {
        mutants.extend(common(file, node, &variables, &printers));
        mutants.extend(file.language.mutants(file, node, true));
        mutants.extend(outputs::edits(file, node, &printers, mismatch));
    }
    mutants.extend(values::declaration_edits(file, &variables));
    distinct(file, mutants)
}

/// Every small change that may make a right `file` wrong.
pub(crate) fn faults(file: &SourceFile) -> Vec<Mutant> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let mut mutants = file.language.narrower_types(file, &variables);
    for node in descendants(file.root()) {
        mutants.extend(sizes::halved(file, node));
        // An array that is one longer or shorter is the same program, and costs a build.
        if ancestors(node).any(|outer| outer.kind() == "array_declarator") {
            continue;
        }
        // A wider type repairs programs, and breaks none.
        let changes = common(file, node, &variables, &printers).into_iter();
        mutants.extend(changes.filter(|mutant| mutant.kind != MutantKind::Type));
        mutants.extend(file.language.mutants(file, node, false));
        mutants.extend(ties::faults(file, node));
    }
    distinct(file, mutants)
}

fn common<'a>(
    file: &SourceFile,
    node: Node<'a>,
    variables: &Variables<'a>,
    printers: &Printers,
) -> Vec<Mutant> {
    let mut mutants = operators::edits(file, node, variables);
    mutants.extend(values::edits(file, node, variables));
    mutants.extend(statements::edits(file, node, printers));
    mutants
}

fn distinct(file: &SourceFile, mut mutants: Vec<Mutant>) -> Vec<Mutant> {
    let mut known = HashSet::new();
    mutants.retain(|mutant| mutant.changes_one_line(file) && known.insert(mutant.new_line(file)));
    mutants
}
