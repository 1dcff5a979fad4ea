//! Parses the constraints `where` and `sum`, and places each where it can first be checked.

use super::parser::Parser;
use super::tokens::Parsed;
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::Expression;
use crate::input::description::model::{Guard, Kind, MAX_SUMS, Rule, Step};

impl Parser<'_> {
    /// Each side of a top-level `and` is a guard of its own, to be checked as early as it can be.
    pub fn conditions(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        let start = self.tokens.position;
        let mut guards = Vec::new();
        self.is_in_condition = true;
        while guards.is_empty() || self.tokens.accept("and") {
            let start = self.tokens.position;
            let rule = if self.tokens.accept_call("new") {
                self.new_values(start)?
            } else if self.tokens.accept_call("sorted") {
                self.rising(start, 0)?
            } else if self.tokens.accept_call("increasing") {
                self.rising(start, 1)?
            } else if self.tokens.accept_call("put") {
                self.change(true)?
            } else if self.tokens.accept_call("take") {
                self.change(false)?
            } else {
                Rule::Holds(self.comparison()?)
            };
            guards.push(self.guard(rule, start));
        }
        if self.tokens.peek().text == "or" {
            self.tokens.position = start;
            let whole = self.condition()?;
            guards = vec![self.guard(Rule::Holds(whole), start)];
        }
        self.is_in_condition = false;
        for guard in guards {
            if matches!(guard.rule, Rule::Holds(Expression::Constant(truth)) if truth.units == 0) {
                return Err(DescriptionError::new(&guard.span, "this condition can never be true"));
            }
            self.place(steps, guard);
        }
        Ok(())
    }

    /// A value. If `may_be_array`, it can also be the name of a whole array.
    pub fn term(&mut self, may_be_array: bool) -> Parsed<Expression> {
        match self.lookup(self.tokens.peek().text).filter(|&id| !self.fields[id].is_single()) {
            Some(id) if may_be_array && self.tokens.accept_without_index() => {
                Ok(Expression::Each(id))
            }
            _ => self.arithmetic(),
        }
    }

    /// What follows `new(`.
    fn new_values(&mut self, start: usize) -> Parsed<Rule> {
        let mut terms = Vec::new();
        while terms.is_empty() || self.tokens.accept(",") {
            terms.push(self.term(true)?);
        }
        self.tokens.expect(")")?;
        if self.nesting == 0 {
            let message = "`new` must be inside a `repeat` block";
            return Err(self.tokens.error_from(start, message));
        }
        Ok(Rule::New { id: start, terms })
    }

    /// What follows `sorted(` or `increasing(`.
    fn rising(&mut self, start: usize, step: i64) -> Parsed<Rule> {
        let term = self.arithmetic()?;
        self.tokens.expect(")")?;
        match term {
            Expression::Field(field) if self.nesting > 0 && !self.fields[field].is_text() => {
                Ok(Rule::Rising { id: start, field, step })
            }
            _ => {
                let message = "this needs the name of one number, and must be inside a `repeat` \
                               block; for an array, write `sorted` after its range";
                Err(self.tokens.error_from(start, message))
            }
        }
    }

    pub fn sum(&mut self, steps: &mut Vec<Step>, start: usize) -> Parsed<()> {
        let term_start = self.tokens.position;
        let term = self.arithmetic()?;
        let text = self.tokens.source[self.tokens.span_from(term_start)].into();
        self.tokens.expect("<=")?;
        let limit = self.arithmetic()?;
        let index = self.sums;
        self.sums += 1;
        if self.sums > MAX_SUMS {
            let message = format!("a description may have at most {MAX_SUMS} sums");
            return Err(self.tokens.error_from(start, message));
        } else if self.nesting == 0 {
            let message =
                "`sum` must be inside the `repeat` or `sets` block whose values it adds up";
            return Err(self.tokens.error_from(start, message));
        }
        let guard = self.guard(Rule::Sum { index, term, limit }, start);
        self.place(steps, Guard { text, ..guard });
        Ok(())
    }

    fn guard(&self, rule: Rule, start: usize) -> Guard {
        let span = self.tokens.span_from(start);
        let text = self.tokens.source[span.clone()].into();
        Guard { rule, text, span }
    }

    /// Puts a guard after the last field it needs: a violation then points at that value, and
    /// the generator learns of a bad size before it has filled a grid.
    pub fn place(&self, steps: &mut Vec<Step>, guard: Guard) {
        let mut needed = guard.fields();
        if let Rule::Sum { limit, .. } = &guard.rule {
            needed.extend(limit.fields());
        }
        // What uses a bag must keep its order, so it waits for every value so far.
        let uses_bag = match &guard.rule {
            Rule::Holds(condition) => condition.reads_a_bag(),
            rule => matches!(rule, Rule::Change { .. }),
        };
        let last = steps.iter().rposition(|step| match step {
            Step::Field(id) => uses_bag || needed.contains(id),
            Step::EndLine | Step::Guard(_) => false,
            _ => uses_bag,
        });
        let after = last.map_or(steps.len(), |last| last + 1);
        let passed = steps[after..].iter().take_while(|step| match step {
            Step::Field(id) => matches!(self.fields[*id].kind, Kind::Endpoint | Kind::Corner),
            other => matches!(other, Step::Guard(_)),
        });
        steps.insert(after + passed.count(), Step::Guard(guard));
    }
}
