//! Parses the items of one line: words, declarations, and repeats that stay on the line.

use std::ops::Range;

use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::description::expression::Expression;
use crate::input::description::model::{Repeat, Step};

impl Parser<'_> {
    pub fn rest_of_line(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        self.further_items(steps)?;
        self.line_ended = false;
        steps.push(Step::EndLine);
        self.trailing_conditions(steps)
    }

    fn further_items(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        while self.tokens.accept(",") {
            if self.line_ended {
                let wanted = "nothing after a list without a count, or a text with spaces";
                return Err(self.tokens.unexpected(wanted));
            }
            self.item(steps)?;
        }
        Ok(())
    }

    pub fn trailing_conditions(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        while self.tokens.accept_after_breaks("where") {
            self.conditions(steps)?;
        }
        Ok(())
    }

    /// Whether a bare number comes next.
    pub fn is_at_tag(&self) -> bool {
        self.tokens.is_at(Class::Number) || self.tokens.peek().text == "-"
    }

    pub fn item(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        let start = self.tokens.position;
        if self.is_at_tag() {
            steps.push(Step::Word(self.integer(i64::MIN..=i64::MAX)?.to_string()));
        } else if self.tokens.is_at(Class::Quoted) {
            let words = self.tokens.peek().content().split_whitespace();
            let words: Vec<_> = words.map(|word| Step::Word(word.into())).collect();
            if words.is_empty() {
                return Err(self.tokens.unexpected("a word"));
            }
            self.tokens.advance();
            steps.extend(words);
        } else if self.tokens.accept("repeat") {
            let count = self.arithmetic()?;
            self.tokens.expect("inline")?;
            self.inline_repeat(steps, count, self.tokens.span_from(start))?;
        } else {
            let names = self.names()?;
            self.declarations(steps, names, false)?;
        }
        Ok(())
    }

    /// What follows `repeat COUNT inline`.
    pub fn inline_repeat(
        &mut self,
        steps: &mut Vec<Step>,
        count: Expression,
        span: Range<usize>,
    ) -> Parsed<()> {
        let body = self.in_braces(|parser| {
            let (mut body, start) = (Vec::new(), parser.tokens.position);
            parser.tokens.skip_breaks();
            parser.item(&mut body)?;
            parser.further_items(&mut body)?;
            if parser.line_ended {
                let message = "this takes the rest of its line, so it cannot be repeated there";
                return Err(parser.tokens.error_from(start, message));
            }
            parser.trailing_conditions(&mut body)?;
            parser.tokens.skip_breaks();
            Ok(body)
        })?;
        steps.push(Step::Repeat(Repeat::counted(count, body, span)));
        Ok(())
    }
}
