//! Evaluates bounds and conditions at a point in an input.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use super::bags::Bags;
use super::expression::{Axis, Expression, FieldId, Fold, Operator};
use super::model::{Field, Graph, MAX_SUMS, MAX_VALUES, Repeat, Rule, Table};
use super::number::Number;

/// The latest value of every field, and the running sums.
///
/// Results are `None` after an overflow, a division by zero or an index out of range.
pub(super) struct Scope<'a> {
    pub fields: &'a [Field],
    /// For an array or grid, how often it has been set.
    pub singles: Vec<i64>,
    pub tables: Vec<Table>,
    pub sums: [Number; MAX_SUMS],
    pub used: Used,
    pub bags: Bags,
    /// The place that a fold has in hand, and the columns of its arrays.
    place: Cell<(usize, usize)>,
    /// By the fold's id. Without these, `x: 1..max(a)` would cost all of `a` in every query.
    last_folds: RefCell<HashMap<usize, Folded>>,
    /// How many places folds have visited.
    pub visits: Cell<usize>,
}

/// The values that the rules `New` and `Rising` have met, with a way back to any earlier point.
#[derive(Default)]
pub(super) struct Used {
    set: HashSet<Key>,
    order: Vec<Key>,
    /// For each rule of the kind `Rising`, its values so far.
    risen: HashMap<usize, Vec<i128>>,
}

/// A rule's id, and the units of its terms.
type Key = (usize, Vec<i128>);

impl Used {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The least value that the rule `Rising` with this `id` and `step` now allows.
    pub fn least_after(&self, id: usize, step: i64) -> Option<i128> {
        Some(self.risen.get(&id)?.last()? + i128::from(step))
    }

    pub fn truncate(&mut self, length: usize) {
        for key in self.order.drain(length..) {
            self.set.remove(&key);
            self.risen.get_mut(&key.0).and_then(Vec::pop);
        }
    }
}

struct Folded {
    /// The `singles` of the fold's fields at the time.
    given: Vec<i64>,
    value: Option<Number>,
}

impl<'a> Scope<'a> {
    pub fn new(fields: &'a [Field]) -> Self {
        Self {
            fields,
            singles: vec![0; fields.len()],
            tables: vec![Table::default(); fields.len()],
            sums: Default::default(),
            used: Used::default(),
            bags: Bags::default(),
            place: Cell::default(),
            last_folds: RefCell::default(),
            visits: Cell::default(),
        }
    }

    pub fn set_table(&mut self, field: FieldId, table: Table) {
        self.tables[field] = table;
        self.singles[field] += 1;
    }

    pub fn value(&self, expression: &Expression) -> Option<Number> {
        match expression {
            Expression::Constant(number) => Some(*number),
            Expression::Field(field) => self.decode(*field, self.singles[*field]),
            Expression::Element(field, indices) => {
                let table = &self.tables[*field];
                let mut offset = 0;
                for (index, (size, stride)) in
                    indices.iter().rev().zip([(table.columns, 1), (table.rows, table.columns)])
                {
                    let index = self.count(index).filter(|at| (1..=size).contains(at))?;
                    offset += (index - 1) * stride;
                }
                self.decode(*field, *table.cells.get(offset)?)
            }
            Expression::Fold(fold) => self.remembered(fold),
            Expression::Held(bag, terms) => Some(Number::whole(match terms[..] {
                [] => self.bags.size(*bag) as u64,
                _ => self.bags.count(&self.key(*bag, terms)?) as u64,
            })),
            Expression::Each(field) => {
                self.decode(*field, *self.tables[*field].cells.get(self.place.get().0)?)
            }
            Expression::Place(axis) => {
                let (index, columns) = self.place.get();
                let from_zero = match axis {
                    Axis::Index => index,
                    Axis::Row => index.checked_div(columns)?,
                    Axis::Column => index.checked_rem(columns)?,
                };
                Some(Number::whole(from_zero as u64 + 1))
            }
            Expression::Absolute(inner) => {
                let Number { units, decimals } = self.value(inner)?;
                Some(Number::scaled(units.checked_abs()?, decimals))
            }
            Expression::Binary(operator, sides) => {
                let left = self.value(&sides[0])?;
                match (operator, left.units != 0) {
                    (Operator::Or, true) | (Operator::And, false) => Some(left),
                    _ => operator.apply(left, self.value(&sides[1])?),
                }
            }
        }
    }

    fn remembered(&self, fold: &Fold) -> Option<Number> {
        let given: Vec<_> = fold.fields.iter().map(|&field| self.singles[field]).collect();
        if let Some(last) = self.last_folds.borrow().get(&fold.id)
            && last.given == given
        {
            return last.value;
        }
        let value = self.fold(fold);
        self.last_folds.borrow_mut().insert(fold.id, Folded { given, value });
        value
    }

    fn fold(&self, fold: &Fold) -> Option<Number> {
        let places = self.tables[fold.arrays[0]].cells.len();
        if fold.arrays.iter().any(|&array| self.tables[array].cells.len() != places) {
            return None;
        }
        let first = match fold.operator {
            Operator::Add | Operator::Gcd => Number::whole(0),
            Operator::And => Number::whole(1),
            _ => self.term(fold, 0)?,
        };
        (0..places).try_fold(first, |all, place| fold.operator.apply(all, self.term(fold, place)?))
    }

    /// The first place, from 0, at which the term of `fold` is not true.
    pub fn first_false(&self, fold: &Fold) -> Option<usize> {
        let mut places = 0..self.tables[fold.arrays[0]].cells.len();
        places.find(|&place| self.term(fold, place).is_none_or(|truth| truth.units == 0))
    }

    /// The term of `fold` at one place.
    pub fn term(&self, fold: &Fold, place: usize) -> Option<Number> {
        self.visits.set(self.visits.get() + 1);
        self.place.set((place, self.tables[fold.arrays[0]].columns));
        self.value(&fold.term)
    }

    fn decode(&self, field: FieldId, value: i64) -> Option<Number> {
        let field = &self.fields[field];
        Some(if field.is_text() {
            Number::whole(*field.letters.get(value as usize)?)
        } else {
            Number::scaled(value, field.decimals)
        })
    }

    /// Begins a pass over `repeat`, after `done` others.
    pub fn begin_pass(&mut self, repeat: &Repeat, done: usize) {
        if repeat.is_sets {
            self.bags.undo(0);
        }
        if let Some(index) = repeat.index {
            self.singles[index] = done as i64 + 1;
        }
    }

    /// The value as a length, which must be in `0..=MAX_VALUES`.
    pub fn count(&self, expression: &Expression) -> Option<usize> {
        let count = usize::try_from(self.value(expression)?.floor(0)?).ok()?;
        (count <= MAX_VALUES).then_some(count)
    }

    /// The graph's root, numbered from 0, if it has one.
    pub fn root(&self, graph: &Graph) -> Option<usize> {
        let root = self.count(graph.root.as_ref()?)?.checked_sub(graph.first_vertex as usize)?;
        (root < self.count(&graph.vertices)?).then_some(root)
    }

    /// The field's bounds in its own units; the low one may exceed the high one.
    pub fn bounds(&self, field: &Field) -> Option<(i64, i64)> {
        let low = self.value(&field.low)?.ceiling(field.decimals)?;
        let high = self.value(&field.high)?.floor(field.decimals)?;
        Some((low.try_into().ok()?, high.try_into().ok()?))
    }

    /// The rows and columns of an array or grid.
    pub fn shape(&self, field: &Field) -> Option<(usize, usize)> {
        let (columns, rows) = field.dimensions.split_last()?;
        let rows = rows.first().map_or(Some(1), |rows| self.count(rows))?;
        let columns = self.count(columns)?;
        (rows.checked_mul(columns)? <= MAX_VALUES).then_some((rows, columns))
    }

    /// Whether the rule holds; the term of a sum is added to its total on the way.
    pub fn enforce(&mut self, rule: &Rule) -> Option<bool> {
        match rule {
            Rule::Holds(condition) => Some(self.value(condition)?.units != 0),
            Rule::Sum { index, term, limit } => {
                self.sums[*index] = self.sums[*index].plus(self.value(term)?)?;
                Some(self.sums[*index].at_most(self.value(limit)?))
            }
            Rule::New { id, terms } => {
                let key = self.key(*id, terms)?;
                let is_new = self.used.set.insert(key.clone());
                self.used.order.extend(is_new.then_some(key));
                Some(is_new)
            }
            Rule::Rising { id, field, step } => {
                let (value, least) =
                    (self.singles[*field].into(), self.used.least_after(*id, *step));
                self.used.order.push((*id, Vec::new()));
                self.used.risen.entry(*id).or_default().push(value);
                Some(least.is_none_or(|least| least <= value))
            }
            Rule::Change { bag, terms, is_added } => {
                let mut elements = vec![self.key(*bag, terms)?];
                if let [Expression::Each(array)] = terms[..] {
                    let cells = self.tables[array].cells.iter();
                    let element = |cell: &i64| Some((*bag, vec![self.decode(array, *cell)?.units]));
                    elements = cells.map(element).collect::<Option<_>>()?;
                }
                Some(elements.into_iter().all(|element| self.bags.change(element, *is_added)))
            }
        }
    }

    /// Whether `rule` wants new values, and these are not.
    pub fn is_repeating(&self, rule: &Rule) -> bool {
        let Rule::New { id, terms } = rule else { return false };
        self.key(*id, terms).is_some_and(|key| self.used.set.contains(&key))
    }

    fn key(&self, id: usize, terms: &[Expression]) -> Option<Key> {
        let mut units = Vec::new();
        for term in terms {
            if let Expression::Each(field) = term {
                let cells = &self.tables[*field].cells;
                units.push(cells.len() as i128);
                units.extend(cells.iter().copied().map(i128::from));
            } else {
                units.push(self.value(term)?.units);
            }
        }
        Some((id, units))
    }
}
