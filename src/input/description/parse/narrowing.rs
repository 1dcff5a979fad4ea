//! Parses conditions that narrow a finished description, and puts each into the block it is about.

use super::analysis::extent;
use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::{Expression, FieldId, Operator};
use crate::input::description::model::{Field, Guard, Kind, Rule, Step, guards};
use crate::input::description::number::Number;

impl Parser<'_> {
    /// Adds to `steps` the conditions that the remaining tokens hold.
    pub fn narrow(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        // Any condition may turn out to belong inside a block.
        self.nesting = 1;
        let mut unplaced = self.conditions_for(&[])?;
        self.narrow_block(steps, Vec::new(), None, &mut unplaced)?;
        if let Some(guard) = unplaced.iter().find(|guard| !guard.fields().is_empty()) {
            let message = "this condition mixes names from different `{ }` blocks of the input \
                 description; write one condition for each block";
            return Err(DescriptionError::new(&guard.span, message));
        }
        Ok(())
    }

    /// Blocks may use the same name, so the conditions are read anew with each one's `scope`.
    fn conditions_for(&mut self, scope: &[FieldId]) -> Parsed<Vec<Guard>> {
        let (start, sums) = (self.tokens.position, self.sums);
        self.visible = scope.iter().copied().chain(0..self.fields.len()).collect();
        let mut steps = Vec::new();
        self.tokens.skip_breaks();
        while steps.is_empty() || !self.tokens.is_at(Class::End) {
            let first = self.tokens.position;
            if self.tokens.accept("sum") && self.tokens.peek().text != "(" {
                self.sum(&mut steps, first)?;
            } else {
                self.tokens.position = first;
                self.conditions(&mut steps)?;
            }
            if !self.tokens.is_at(Class::Break) && !self.tokens.is_at(Class::End) {
                return Err(self.tokens.unexpected("`and`, `or` or the end of the line"));
            }
            self.tokens.skip_breaks();
        }
        (self.tokens.position, self.sums) = (start, sums);
        Ok(guards(&steps).cloned().collect())
    }

    /// `scope` has the fields of the blocks round this one, and `index` counts its passes.
    fn narrow_block(
        &mut self,
        steps: &mut Vec<Step>,
        mut scope: Vec<FieldId>,
        index: Option<FieldId>,
        unplaced: &mut Vec<Guard>,
    ) -> Parsed<()> {
        let inherited = scope.len();
        scope.extend(index);
        for step in steps.iter_mut() {
            match step {
                Step::Field(id) => scope.push(*id),
                Step::Repeat(repeat) => {
                    self.narrow_block(&mut repeat.body, scope.clone(), repeat.index, unplaced)?;
                }
                Step::Choice(alternatives) => {
                    for alternative in alternatives {
                        self.narrow_block(alternative, scope.clone(), None, unplaced)?;
                    }
                }
                Step::Word(_) | Step::EndLine | Step::Guard(_) => {}
            }
        }
        for guard in self.conditions_for(&scope)? {
            let named = guard.fields();
            if named.iter().all(|id| scope.contains(id))
                && named.iter().any(|id| scope[inherited..].contains(id))
            {
                unplaced.retain(|other| other.span != guard.span);
                if let Rule::Holds(condition) = &guard.rule {
                    tighten(condition, &mut self.fields);
                }
                self.update_extents(&guard)?;
                self.place(steps, guard);
            }
        }
        Ok(())
    }

    fn update_extents(&mut self, cause: &Guard) -> Parsed<()> {
        for id in 0..self.fields.len() {
            let Field { name, low, high, .. } = &self.fields[id];
            let (low, high) = (extent(low, &self.fields).0, extent(high, &self.fields).1);
            if low > high && cause.fields().contains(&id) {
                let message = format!("with this condition, no value of {name} is possible");
                return Err(DescriptionError::new(&cause.span, message));
            } else if !self.fields[id].is_text() {
                self.fields[id].extent = (low, high);
            }
        }
        Ok(())
    }
}

/// Makes a comparison with a constant part of the field's range, whose ends the generator aims at.
fn tighten(condition: &Expression, fields: &mut [Field]) {
    use Expression::{Binary, Constant, Each, Fold};
    let (operator, sides) = match condition {
        Fold(fold) if fold.operator == Operator::And => return tighten(&fold.term, fields),
        Binary(Operator::And, sides) => return sides.iter().for_each(|side| tighten(side, fields)),
        Binary(operator, sides) => (*operator, &**sides),
        _ => return,
    };
    match sides {
        [Expression::Field(id) | Each(id), Constant(limit)] => {
            limit_range(&mut fields[*id], operator, *limit)
        }
        [Constant(limit), Expression::Field(id) | Each(id)] => {
            limit_range(&mut fields[*id], mirrored(operator), *limit)
        }
        _ => None,
    };
}

fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::Greater,
        Operator::Greater => Operator::Less,
        Operator::AtMost => Operator::AtLeast,
        Operator::AtLeast => Operator::AtMost,
        other => other,
    }
}

/// `None` if the range stays as it is.
fn limit_range(field: &mut Field, operator: Operator, limit: Number) -> Option<()> {
    let is_free =
        matches!(field.kind, Kind::Plain | Kind::WordLength | Kind::ListLength | Kind::LineLength);
    if !is_free || field.is_text() {
        return None;
    }
    let (floor, ceiling) = (limit.floor(field.decimals)?, limit.ceiling(field.decimals)?);
    let (low, high) = match operator {
        Operator::Equal => (Some(ceiling), Some(floor)),
        Operator::AtMost => (None, Some(floor)),
        Operator::Less => (None, ceiling.checked_sub(1)),
        Operator::AtLeast => (Some(ceiling), None),
        Operator::Greater => (floor.checked_add(1), None),
        _ => return None,
    };
    let Field { low: own_low, high: own_high, decimals, .. } = field;
    for (end, choose, units) in [(own_low, Operator::Max, low), (own_high, Operator::Min, high)] {
        let Some(limit) = units.map(|units| Number::scaled(units, *decimals)) else { continue };
        *end = match &*end {
            Expression::Constant(own) => Expression::Constant(choose.apply(*own, limit)?),
            own => own.clone().join(choose, Expression::Constant(limit)),
        };
    }
    Some(())
}
