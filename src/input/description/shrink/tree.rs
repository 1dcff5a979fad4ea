//! Finds and changes values in a record.

use crate::input::description::expression::FieldId;
use crate::input::description::model::{Kind, Node, Record, Role, Schema, Step};

/// Calls `visit` with the values of each field in turn, in the order of the input.
pub(super) fn for_each_field(
    steps: &[Step],
    record: &mut Record,
    visit: &mut impl FnMut(FieldId, &mut [i64]),
) {
    for (step, node) in steps.iter().zip(record) {
        match (step, node) {
            (Step::Field(id), Node::Single(value)) => visit(*id, std::slice::from_mut(value)),
            (Step::Field(id), Node::Table(table)) => visit(*id, &mut table.cells),
            (step, node) => {
                let (steps, records) = children(step, node);
                for record in records {
                    for_each_field(steps, record, visit);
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
pub(super) fn sites(schema: &Schema, record: &mut Record, limit: usize) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut found = |path: &[(usize, usize)], field: FieldId, value: i64| {
        if schema.fields[field].role != Role::Value && sites.len() < limit {
            let (path, size) = (path.to_vec(), value.max(0) as usize);
            sites.push(Site { path, field, size });
        }
    };
    for_each_single(&schema.steps, record, &mut Vec::new(), &mut found);
    sites
}

fn for_each_single(
    steps: &[Step],
    record: &mut Record,
    path: &mut Vec<(usize, usize)>,
    visit: &mut impl FnMut(&[(usize, usize)], FieldId, i64),
) {
    for (index, (step, node)) in steps.iter().zip(record).enumerate() {
        if let (Step::Field(id), Node::Single(value)) = (step, &node) {
            visit(path, *id, *value);
        }
        let (steps, records) = children(step, node);
        for (number, record) in records.iter_mut().enumerate() {
            path.push((index, number));
            for_each_single(steps, record, path, visit);
            path.pop();
        }
    }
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
    pub fn edit(self, schema: &Schema, record: &mut Record, mut edit: impl FnMut(usize, &mut i64)) {
        let mut number = 0;
        for_each_field(&schema.steps, record, &mut |id, values| {
            let field = &schema.fields[id];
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
