//! Writes an edited record, pulling values back into their ranges and lengths on the way.

use std::collections::HashSet;

use crate::input::description::form;
use crate::input::description::model::{Description, End, Field, Kind, Node, Record, Step, Table};
use crate::input::description::scope::Scope;
use crate::input::description::text::Text;

struct Repairer<'a> {
    scope: Scope<'a>,
    text: Text,
}

/// `None` if values are missing. Conditions are left for the reader to check.
pub(super) fn write(description: &Description, record: Record) -> Option<Vec<u8>> {
    let mut repairer = Repairer { scope: Scope::new(&description.fields), text: Text::default() };
    repairer.block(&description.steps, record)?;
    Some(repairer.text.bytes)
}

impl Repairer<'_> {
    fn block(&mut self, steps: &[Step], record: Record) -> Option<()> {
        for (step, node) in steps.iter().zip(record) {
            match (step, node) {
                (Step::Field(id), Node::Single(value)) => {
                    let field = &self.scope.fields[*id];
                    let (low, high) = self.scope.bounds(field)?;
                    self.scope.singles[*id] =
                        form::single(field, (low, high), value.max(low).min(high))?;
                    self.text.single(field, self.scope.singles[*id]);
                }
                (Step::Field(id), Node::Table(table)) => {
                    let field = &self.scope.fields[*id];
                    self.scope.set_table(*id, self.table(field, &table)?);
                    self.text.table(field, &self.scope.tables[*id]);
                }
                (Step::Repeat(repeat), Node::Repeat(records)) => {
                    let count = self.scope.count(&repeat.count)?;
                    for (done, record) in records.into_iter().take(count).enumerate() {
                        self.scope.begin_pass(repeat, done);
                        self.block(&repeat.body, record)?;
                    }
                    if let End::Sentinel(line) = &repeat.end {
                        self.text.word(line);
                        self.text.end_line();
                    }
                }
                (Step::Choice(alternatives), Node::Choice(index, record)) => {
                    self.block(&alternatives[index], record)?;
                }
                (Step::Word(word), _) => self.text.word(word),
                (Step::EndLine, _) => self.text.end_line(),
                _ => {}
            }
        }
        Some(())
    }

    fn table(&self, field: &Field, old: &Table) -> Option<Table> {
        let (rows, columns) = self.scope.shape(field)?;
        let bounds = self.scope.bounds(field)?;
        if rows > old.rows || columns > old.columns {
            return None;
        }
        let kept = (0..rows).flat_map(|row| &old.cells[row * old.columns..][..columns]);
        let mut cells: Vec<i64> = kept.copied().collect();
        if field.kind == Kind::Permutation {
            let mut order: Vec<usize> = (0..cells.len()).collect();
            order.sort_by_key(|&index| cells[index]);
            for (rank, index) in (bounds.0..).zip(order) {
                cells[index] = rank;
            }
        }
        for (index, cell) in cells.iter_mut().enumerate() {
            if !field.marks.contains(cell) {
                *cell = (*cell).max(bounds.0).min(field.high_at(index, bounds));
            }
        }
        if field.distinct && field.kind != Kind::Permutation {
            replace_repeats(&mut cells, bounds)?;
        }
        form::impose(field, bounds, &mut cells, columns);
        Some(Table { rows, columns, cells })
    }
}

/// Gives each repeated cell the simplest value that is not in use.
fn replace_repeats(cells: &mut [i64], (low, high): (i64, i64)) -> Option<()> {
    let used: HashSet<i64> = cells.iter().copied().collect();
    let simplest = low.max(0).min(high);
    let mut unused =
        (simplest..=high).chain((low..simplest).rev()).filter(|value| !used.contains(value));
    let mut seen = HashSet::new();
    for cell in cells {
        if !seen.insert(*cell) {
            *cell = unused.next()?;
        }
    }
    Some(())
}
