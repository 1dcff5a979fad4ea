//! Mutants: copies of a source with one small change.
//!
//! `diagnose` looks for a mutant that repairs a wrong program. `harden` seeks mutants of a right
//! program that the tests let through. Both build them as a [`MutantSet`], and run them with a
//! [`Runner`]. CONTRIBUTING.md says how to add a kind of mutant.

mod conditions;
mod constants;
mod mutant;
mod names;
mod operators;
mod outputs;
mod runner;
mod set;
mod shared;
mod sizes;
mod statements;
mod terms;
#[cfg(test)]
mod tests;
mod ties;
mod values;

use std::collections::HashSet;

pub(crate) use mutant::{Mutant, MutantKind};
pub(crate) use operators::shifted;
pub(crate) use outputs::Mismatch;
pub(crate) use runner::{Build, Patience, Runner};
pub(crate) use set::{MutantSet, is_cheap};
use tree_sitter::Node;
pub(crate) use values::HUGE;

use super::syntax::{Construct, Expressions, Printers, SourceFile, Variables};
use super::syntax::{ancestors, descendants, line_of};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    /// To make a wrong program right.
    Repair,
    /// To make a right program wrong.
    Fault,
}

/// What the makers of mutants know about a source.
pub(crate) struct Context<'a> {
    pub file: &'a SourceFile,
    pub variables: Variables<'a>,
    pub expressions: Expressions<'a>,
    pub printers: Printers<'a>,
    pub aim: Aim,
}

impl<'a> Context<'a> {
    pub fn new(file: &'a SourceFile, aim: Aim) -> Self {
        let (variables, expressions) = (Variables::of(file), Expressions::of(file));
        Self { file, variables, expressions, printers: Printers::of(file), aim }
    }

    /// The mutants of `node` that serve either aim, and then the language's own.
    fn mutants(&self, node: Node<'a>) -> Vec<Mutant> {
        let mut mutants = operators::edits(self.file, node, &self.variables);
        mutants.extend(values::edits(self, node));
        mutants.extend(statements::edits(self.file, node, &self.printers));
        mutants.extend(self.file.language.mutants(self, node));
        mutants
    }
}

/// Every small change of the wanted lines that may repair `file`. A `mismatch` suggests changes to
/// the text that it prints.
pub(crate) fn repairs(
    file: &SourceFile,
    mismatch: &Mismatch,
    is_wanted: impl Fn(usize) -> bool,
) -> Vec<Mutant> {
    let context = &Context::new(file, Aim::Repair);
    let (moduli, members) = (constants::Moduli::of(context, mismatch), names::Members::of(file));
    let mut mutants = file.language.declaration_mutants(context);
    mutants.retain(|mutant| is_wanted(mutant.line));
    for node in descendants(file.root()).filter(|node| is_wanted(line_of(*node))) {
        mutants.extend(context.mutants(node));
        mutants.extend(outputs::edits(file, node, &context.printers, mismatch));
        mutants.extend(constants::edits(context, node, &moduli));
        mutants.extend(names::edits(context, node, &members));
        mutants.extend(terms::edits(context, node));
        mutants.extend(conditions::edits(context, node));
    }
    // Of two equal mutants, the one of the more common kind stays.
    mutants.sort_by_key(|mutant| mutant.kind);
    distinct(file, mutants)
}

/// Every small change that may make a right `file` wrong.
pub(crate) fn faults(file: &SourceFile) -> Vec<Mutant> {
    let context = Context::new(file, Aim::Fault);
    let mut mutants = file.language.declaration_mutants(&context);
    for node in descendants(file.root()) {
        mutants.extend(sizes::halved(file, node));
        // An array that is one longer or shorter is the same program, and costs a build.
        if ancestors(node).all(|outer| file.construct(outer) != Construct::ArrayDeclarator) {
            mutants.extend(context.mutants(node));
            mutants.extend(ties::faults(file, node));
        }
    }
    distinct(file, mutants)
}

fn distinct(file: &SourceFile, mut mutants: Vec<Mutant>) -> Vec<Mutant> {
    let mut known = HashSet::new();
    mutants.retain(|mutant| mutant.changes_one_line(file) && known.insert(mutant.new_line(file)));
    mutants
}
