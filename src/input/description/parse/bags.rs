//! The arguments of `put`, `take` and `held`.

use std::ops::Range;

use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::base::text::plural;
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::Expression;
use crate::input::description::model::Rule;

/// A bag needs no declaration, so a wrong name can only be noticed by how it is used.
pub(super) struct Bag {
    name: String,
    first_mention: Range<usize>,
    /// How many values make one element.
    width: Option<usize>,
    is_filled: bool,
}

impl Parser<'_> {
    /// What follows `put(` or `take(`.
    pub fn change(&mut self, is_added: bool) -> Parsed<Rule> {
        let start = self.tokens.position;
        let (bag, mut terms) = (self.bag()?, Vec::new());
        while !matches!(terms[..], [Expression::Each(_)]) && self.tokens.accept(",") {
            terms.push(self.term(terms.is_empty())?);
        }
        self.check_width(bag, terms.len(), start)?;
        self.tokens.expect(")")?;
        self.bags[bag].is_filled |= is_added;
        Ok(Rule::Change { bag, terms, is_added })
    }

    /// What follows `held(`.
    pub fn held(&mut self) -> Parsed<Expression> {
        let start = self.tokens.position;
        let (bag, mut terms) = (self.bag()?, Vec::new());
        while self.tokens.accept(",") {
            terms.push(self.inner_arithmetic()?);
        }
        if !terms.is_empty() {
            self.check_width(bag, terms.len(), start)?;
        }
        self.tokens.expect(")")?;
        Ok(Expression::Held(bag, terms))
    }

    pub fn check_bags_are_filled(&self) -> Parsed<()> {
        let Some(Bag { name, first_mention, .. }) = self.bags.iter().find(|bag| !bag.is_filled)
        else {
            return Ok(());
        };
        let message = format!("the bag `{name}` is always empty, because no `put` names it");
        Err(DescriptionError::new(first_mention, message))
    }

    fn bag(&mut self) -> Parsed<usize> {
        if !self.tokens.is_at(Class::Name) {
            return Err(self.tokens.unexpected("a name for the bag, as in `put(S, x)`"));
        }
        let token = self.tokens.advance();
        if self.lookup(token.text).is_some() {
            let message = "the bag needs a name of its own and comes first, as in `put(S, x)`";
            return Err(DescriptionError::new(&token.span, message));
        }
        Ok(self.bags.iter().position(|known| known.name == token.text).unwrap_or_else(|| {
            let (name, first_mention) = (token.text.to_owned(), token.span.clone());
            self.bags.push(Bag { name, first_mention, width: None, is_filled: false });
            self.bags.len() - 1
        }))
    }

    fn check_width(&mut self, bag: usize, given: usize, start: usize) -> Parsed<()> {
        let width = *self.bags[bag].width.get_or_insert(given);
        if width == given {
            return Ok(());
        }
        let (name, values) = (&self.bags[bag].name, plural(width, "value"));
        let message = format!("each element of `{name}` has {values}, but here it has {given}");
        Err(self.tokens.error_from(start, message))
    }
}
