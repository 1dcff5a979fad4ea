//! Takes positions out of a size: rows, columns, elements, repeats or vertices, together with
//! whatever is counted or numbered by it.

use std::collections::HashSet;
use std::ops::Range;

use crate::input::description::expression::{Expression, FieldId};
use crate::input::description::graph::{Components, Edge};
use crate::input::description::model::{
    Description, Field, Graph, Kind, Node, Record, Role, Step, Table,
};
use crate::input::description::tree::{Site, children};

/// What becomes of things that refer to the positions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    /// Values bounded by the size follow their positions; a vertex takes its edges with it.
    Renumber,
    /// A vertex merges into a neighbour, which keeps a graph connected.
    Contract,
    /// Values bounded by the size stay, since they may be amounts and not positions.
    KeepValues,
}

struct Cut<'a> {
    fields: &'a [Field],
    size: FieldId,
    gone: Range<usize>,
    style: Style,
    /// New values for the size, and for the edge counts of graphs that lost vertices.
    counts: Vec<(FieldId, usize)>,
}

/// The result may break constraints; `repair` fixes some, and the reader rejects the rest.
pub(super) fn apply(
    description: &Description,
    mut record: &mut Record,
    site: &Site,
    gone: Range<usize>,
    style: Style,
) {
    let mut steps = &description.steps[..];
    for &(step, number) in &site.path {
        let (inner, records) = children(&steps[step], &mut record[step]);
        (steps, record) = (inner, &mut records[number]);
    }
    let mut cut = Cut {
        fields: &description.fields,
        size: site.field,
        counts: vec![(site.field, site.size - gone.len())],
        gone,
        style,
    };
    cut.block(steps, record);
}

impl Cut<'_> {
    fn block(&mut self, steps: &[Step], record: &mut Record) {
        for (step, node) in steps.iter().zip(record.iter_mut()) {
            match (step, &mut *node) {
                (Step::Field(id), Node::Single(value)) => {
                    self.renumber(&self.fields[*id], std::slice::from_mut(value));
                }
                (Step::Field(id), Node::Table(table)) => self.table(&self.fields[*id], table),
                (Step::Repeat(repeat), Node::Repeat(records)) => match &repeat.graph {
                    Some(graph) if graph.vertices.mentions(self.size) => {
                        self.vertices(graph, records);
                        if let Expression::Field(count) = repeat.count {
                            self.counts.push((count, records.len()));
                        }
                    }
                    _ if repeat.count.mentions(self.size) => {
                        records.drain(self.within(records.len()));
                    }
                    _ => {}
                },
                _ => {}
            }
            let (steps, records) = children(step, node);
            for record in records {
                self.block(steps, record);
            }
        }
        for (step, node) in steps.iter().zip(record) {
            if let Step::Field(id) = step
                && let Some(index) = self.counts.iter().position(|(field, _)| field == id)
            {
                *node = Node::Single(self.counts.remove(index).1 as i64);
            }
        }
    }

    fn within(&self, length: usize) -> Range<usize> {
        self.gone.start.min(length)..self.gone.end.min(length)
    }

    /// Where a position ends up; one that is gone takes the place of the next that stays.
    fn moved(&self, position: usize) -> usize {
        position - self.within(position).len()
    }

    fn renumber(&self, field: &Field, values: &mut [i64]) {
        let is_position = field.kind == Kind::Plain && field.role == Role::Value;
        if self.style == Style::KeepValues || !is_position || !field.high.mentions(self.size) {
            return;
        }
        let from_zero = matches!(field.low, Expression::Constant(low) if low.units == 0)
            && !matches!(field.high, Expression::Field(_));
        let first = i64::from(!from_zero);
        for value in values {
            if *value >= first && !field.marks.contains(value) {
                *value = self.moved((*value - first) as usize) as i64 + first;
            }
        }
    }

    fn table(&self, field: &Field, table: &mut Table) {
        self.renumber(field, &mut table.cells);
        let is_cut = |size: Option<&Expression>| size.is_some_and(|size| size.mentions(self.size));
        let cuts_rows = field.is_grid() && is_cut(field.dimensions.first());
        let cuts_columns = is_cut(field.dimensions.last());
        if field.kind == Kind::Parents && cuts_columns && !field.is_grid() {
            return self.parents(field, table);
        } else if !cuts_rows && !cuts_columns {
            return;
        }
        let gone = |cuts: bool, length| if cuts { self.within(length) } else { 0..0 };
        let (rows, columns) = (gone(cuts_rows, table.rows), gone(cuts_columns, table.columns));
        let old = std::mem::take(table);
        (table.rows, table.columns) = (old.rows - rows.len(), old.columns - columns.len());
        let mut lost_marks = Vec::new();
        for (index, &cell) in old.cells.iter().enumerate() {
            let (row, column) = (index / old.columns, index % old.columns);
            if !rows.contains(&row) && !columns.contains(&column) {
                table.cells.push(cell);
            } else if field.marks.contains(&cell) {
                let row = if cuts_rows { self.moved(row) } else { row };
                let column = if cuts_columns { self.moved(column) } else { column };
                lost_marks.push((cell, row, column));
            }
        }
        for (mark, row, column) in lost_marks {
            let distance = |index: &usize| {
                (index / table.columns).abs_diff(row) + (index % table.columns).abs_diff(column)
            };
            let free = (0..table.cells.len()).filter(|&at| !field.marks.contains(&table.cells[at]));
            if let Some(nearest) = free.min_by_key(distance) {
                table.cells[nearest] = mark;
            }
        }
    }

    /// The children of a vertex that goes pass to its nearest ancestor that stays, or to the root.
    fn parents(&self, field: &Field, table: &mut Table) {
        let first = i64::from(matches!(field.low, Expression::Constant(low) if low.units == 1));
        let mut new_numbers = vec![0];
        let mut kept = Vec::new();
        for (vertex, &parent) in (1..).zip(&table.cells) {
            let parent = new_numbers[(parent - first) as usize];
            if self.gone.contains(&vertex) {
                new_numbers.push(parent);
            } else if self.moved(vertex) == 0 {
                new_numbers.push(0);
            } else {
                new_numbers.push(self.moved(vertex));
                kept.push(parent as i64 + first);
            }
        }
        (table.columns, table.cells) = (kept.len(), kept);
    }

    fn vertices(&self, graph: &Graph, records: &mut Vec<Record>) {
        let ends = |record: &Record| -> Edge {
            [0, 1].map(|end| match record[end] {
                Node::Single(vertex) => (vertex - graph.first_vertex) as usize,
                _ => 0,
            })
        };
        let last = records.iter().flat_map(ends).max().unwrap_or(0);
        let mut merged = Components::new(last + 1);
        if self.style != Style::Renumber {
            for edge in records.iter().map(ends) {
                let [from, to] = edge.map(|vertex| merged.root(vertex));
                if self.gone.contains(&from) {
                    merged.merge(from, to);
                } else if self.gone.contains(&to) {
                    merged.merge(to, from);
                }
            }
        }
        let mut seen = HashSet::new();
        records.retain_mut(|record| {
            let before = ends(record);
            let after = before.map(|vertex| merged.root(vertex));
            for (node, vertex) in record.iter_mut().zip(after) {
                *node = Node::Single(self.moved(vertex) as i64 + graph.first_vertex);
            }
            let collapsed = after[0] == after[1] && before[0] != before[1];
            let dangles = after.iter().any(|vertex| self.gone.contains(vertex));
            !collapsed && !dangles && (!graph.simple || seen.insert(graph.identity(after)))
        });
    }
}
