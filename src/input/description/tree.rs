//! Finds and changes values in a record.

use crate::input::description::expression::FieldId;
use crate::input::description::model::{Description, Kind, Node, Record, Role, Step};

/// Calls `visit` with the values of each field in turn, in the order of the input. It is also told
/// the way to their record, as in [`Site`]. `path` is the way to `record`.
pub(super) fn for_each_field(
    steps: &[Step],
    record: &mut Record,
    path: &mut Vec<(usize, usize)>,
    visit: &mut impl FnMut(&[(usize, usize)], FieldId, &mut [i64]),
) {
    for (index, (step, node)) in steps.iter().zip(record).enumerate() {
        match (step, node) {
            (Step::Field(id), Node::Single(value)) => visit(path, *id, std::slice::from_mut(value)),
            (Step::Field(id), Node::Table(table)) => visit(path, *id, &mut table.cells),
            (step, node) => {
                let (steps, records) = children(step, node);
                for (number, record) in records.iter_mut().enumerate() {
                    path.push((index, number));
                    for_each_field(steps, record, path, visit);
                    path.pop();
                }
            }
        }
    }
}

/// The records inside a node, and the steps they follow.
pub(super) fn children<'a, 'b>(
    step: &'a Step,
    node: &'b mut Node,
) -> (&'a [Step], &'b mut [Record]) {
    match (step, node) {
        (Step::Repeat(repeat), Node::Repeat(records)) => (&repeat.body, records),
        (Step::Choice(alternatives), Node::Choice(index, record)) => {
            (&alternatives[*index], std::slice::from_mut(record))
        }
        _ => (&[], &mut []),
    }
}

/// One size in an input.
#[derive(Clone)]
pub(super) struct Site {
    /// The way to its record: pairs of a step, and a record inside that step.
    pub path: Vec<(usize, usize)>,
    pub field: FieldId,
    pub size: usize,
}

/// The first `limit` sizes of the input, outer ones first.
pub(super) fn sites(description: &Description, record: &mut Record, limit: usize) -> Vec<Site> {
    let mut sites = Vec::new();
    for_each_field(&description.steps, record, &mut Vec::new(), &mut |path, id, values| {
        let field = &description.fields[id];
        if field.is_single() && field.role != Role::Value && sites.len() < limit {
            sites.push(Site { path: path.to_vec(), field: id, size: values[0].max(0) as usize });
        }
    });
    sites
}

/// Which values an edit applies to. Sizes and marks are never among them.
#[derive(Clone, Copy)]
pub(super) enum Selection {
    Field(FieldId),
    /// Numbers other than vertices and permutations, in any field.
    Numbers,
    /// Values that stand alone, outside arrays and grids.
    Singles,
}

impl Selection {
    /// Calls `edit` with each selected value and its number among them.
    pub fn edit(
        self,
        description: &Description,
        record: &mut Record,
        mut edit: impl FnMut(usize, &mut i64),
    ) {
        let mut number = 0;
        for_each_field(&description.steps, record, &mut Vec::new(), &mut |_, id, values| {
            let field = &description.fields[id];
            let is_selected = match self {
                Self::Field(selected) => id == selected,
                Self::Numbers => {
                    matches!(field.kind, Kind::Plain | Kind::Corner) && !field.is_text()
                }
                Self::Singles => field.kind == Kind::Plain && field.is_single(),
            };
            if is_selected && (field.role == Role::Value || !field.is_single()) {
                for value in values.iter_mut().filter(|value| !field.marks.contains(value)) {
                    edit(number, value);
                    number += 1;
                }
            }
        });
    }
}
