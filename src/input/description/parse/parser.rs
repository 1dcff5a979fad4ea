//! The state that all rules of the grammar share: the tokens left, and the fields declared so far.

use super::analysis::extent;
use super::bags::Bag;
use super::tokens::{Parsed, Tokens};
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::{Expression, FieldId};
use crate::input::description::model::{Field, Step};
use crate::input::description::scope::Scope;

const MAX_FIELDS: usize = 200;
const MAX_NESTING: usize = 6;

#[derive(Default)]
pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub fields: Vec<Field>,
    /// The fields that can be named at this point.
    pub visible: Vec<FieldId>,
    pub nesting: usize,
    pub sums: usize,
    pub bags: Vec<Bag>,
    /// Whether a condition is being parsed. Only conditions may look into a bag.
    pub is_in_condition: bool,
    /// Terms so far in the expression being parsed.
    pub terms: usize,
    pub folds: usize,
    /// While a function's argument is parsed, the arrays that it has named without an index.
    pub folded_arrays: Option<Vec<FieldId>>,
    /// Whether a repeat has run to the end of the file, so that no line can follow.
    pub file_ended: bool,
    /// Whether the last field has taken the rest of its line, so that no item can follow.
    pub line_ended: bool,
}

impl Parser<'_> {
    /// Runs `parse`, and then forgets the names it declared.
    pub fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let visible = self.visible.len();
        let parsed = parse(self);
        self.visible.truncate(visible);
        parsed
    }

    pub fn in_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.tokens.skip_breaks();
        let start = self.tokens.position;
        self.tokens.expect("{")?;
        if self.nesting >= MAX_NESTING {
            let message = format!("blocks may nest at most {MAX_NESTING} deep");
            return Err(self.tokens.error_from(start, message));
        }
        self.nesting += 1;
        let parsed = self.scoped(parse)?;
        self.nesting -= 1;
        self.tokens.expect("}")?;
        Ok(parsed)
    }

    pub fn lookup(&self, name: &str) -> Option<FieldId> {
        let mut visible = self.visible.iter().copied();
        visible.find(|&id| self.fields[id].name == name)
    }

    /// Adds a field that later expressions can name.
    pub fn declare(&mut self, steps: &mut Vec<Step>, field: Field) -> Parsed<()> {
        if self.lookup(&field.name).is_some() {
            let message = format!("`{}` is already declared", field.name);
            return Err(DescriptionError::new(&field.span, message));
        }
        let id = self.add_field(steps, field)?;
        self.visible.push(id);
        Ok(())
    }

    pub fn add_field(&mut self, steps: &mut Vec<Step>, mut field: Field) -> Parsed<FieldId> {
        let fail = |message: String| Err(DescriptionError::new(&field.span, message));
        if self.fields.len() == MAX_FIELDS {
            return fail(format!("there can be at most {MAX_FIELDS} names"));
        }
        let low = extent(&field.low, &self.fields).0;
        let high = extent(&field.high, &self.fields).1;
        // The margin allows for rounding in the extents; constant bounds are checked exactly.
        let mut is_empty = low > high + high.abs() * 1e-9;
        if let (Expression::Constant(_), Expression::Constant(_)) = (&field.low, &field.high) {
            let Some((low, high)) = Scope::new(&[]).bounds(&field) else {
                return fail("values must fit in 64 bits, decimals included".into());
            };
            is_empty = low > high;
        }
        if is_empty {
            return fail(format!("the range of {} is empty", field.name));
        }
        if !field.is_text() {
            field.extent = (low, high);
        }
        steps.push(Step::Field(self.fields.len()));
        self.fields.push(field);
        Ok(self.fields.len() - 1)
    }
}
