//! Parses the statements of a description, and the blocks in which they nest.

use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::description::expression::{Expression, FieldId, Operator};
use crate::input::description::model::{End, Field, Kind, Repeat, Step};

impl Parser<'_> {
    pub fn statements(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        while self.has_statement() {
            self.statement(&mut steps)?;
            self.end_statement()?;
        }
        if steps.iter().all(|step| matches!(step, Step::Guard(_))) {
            return Err(self.tokens.unexpected("a line such as `n: 1..100`"));
        }
        Ok(steps)
    }

    fn has_statement(&mut self) -> bool {
        self.tokens.skip_breaks();
        !self.tokens.is_at(Class::End) && self.tokens.peek().text != "}"
    }

    fn end_statement(&mut self) -> Parsed<()> {
        if !self.tokens.is_at(Class::Break) && self.has_statement() {
            return Err(self.tokens.unexpected("`,` or the end of the line"));
        }
        Ok(())
    }

    fn statement(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        let start = self.tokens.position;
        if self.tokens.accept("where") {
            self.conditions(steps)
        } else if self.tokens.accept("sum") {
            self.sum(steps, start)
        } else if self.file_ended {
            Err(self.tokens.unexpected("no line after `until eof`"))
        } else if self.tokens.accept("repeat") {
            self.repeat(steps, start, false)
        } else if self.tokens.accept("sets") {
            self.repeat(steps, start, true)
        } else if self.tokens.accept("one") {
            self.tokens.expect("of")?;
            let alternatives = self.in_braces(Self::alternatives)?;
            steps.push(Step::Choice(alternatives));
            Ok(())
        } else {
            self.line(steps)
        }
    }

    fn line(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        let start = self.tokens.position;
        if self.tokens.accept("\"\"") || self.tokens.accept("''") {
            steps.push(Step::EndLine);
            return Ok(());
        } else if self.tokens.is_at(Class::Quoted) || self.is_at_tag() {
            self.item(steps)?;
            return self.rest_of_line(steps);
        }
        let names = self.names()?;
        if matches!(self.tokens.peek().text, "tree" | "graph") {
            return self.edges(steps, names, start);
        } else if self.tokens.accept_call("polygon") {
            return self.corners(steps, names, start);
        }
        let is_grid = names.len() == 1 && names[0].dimensions.len() == 2;
        self.declarations(steps, names, is_grid)?;
        if is_grid && self.tokens.peek().text != "," {
            self.trailing_conditions(steps)
        } else if is_grid {
            Err(self.tokens.unexpected("nothing else on the line of a grid"))
        } else {
            self.rest_of_line(steps)
        }
    }

    fn repeat(&mut self, steps: &mut Vec<Step>, start: usize, is_sets: bool) -> Parsed<()> {
        let name = format!("the number of {}", if is_sets { "sets" } else { "repeats" });
        let (count, is_range) = self.size(steps, name, Kind::RepeatCount)?;
        if !is_range && !is_sets && self.tokens.accept("inline") {
            self.inline_repeat(steps, count, self.tokens.span_from(start))?;
            return self.rest_of_line(steps);
        }
        let end = if is_range {
            self.tokens.expect("until")?;
            self.end_of_repeat()?
        } else if matches!(self.tokens.peek().text, "{" | "as") || self.tokens.is_at(Class::Break) {
            End::Counted
        } else {
            let wanted = "`{`, or a range of counts as in `1..100 until eof`";
            return Err(self.tokens.unexpected(wanted));
        };
        let span = self.tokens.span_from(start);
        let (index, body) = self.scoped(|parser| {
            let index = parser.index_of_repeat(&count)?;
            Ok((index, parser.in_braces(Self::statements)?))
        })?;
        self.file_ended = end == End::Eof;
        let repeat = Repeat { end, is_sets, index, ..Repeat::counted(count, body, span) };
        steps.push(Step::Repeat(repeat));
        Ok(())
    }

    /// `as i`, if that comes next.
    fn index_of_repeat(&mut self, count: &Expression) -> Parsed<Option<FieldId>> {
        if !self.tokens.accept("as") {
            return Ok(None);
        } else if !self.tokens.is_at(Class::Name) {
            return Err(self.tokens.unexpected("a name for the index, as in `repeat n as i`"));
        }
        let name = self.tokens.advance();
        let last = count.clone().join(Operator::Max, Expression::whole(1));
        let mut field = Field::new(name.text.into(), name.span, Expression::whole(1), last);
        field.kind = Kind::Index;
        self.declare(&mut Vec::new(), field)?;
        Ok(Some(self.fields.len() - 1))
    }

    fn end_of_repeat(&mut self) -> Parsed<End> {
        let start = self.tokens.position;
        if self.tokens.accept("eof") {
            if self.nesting > 0 {
                let message = "`until eof` cannot be inside a block";
                return Err(self.tokens.error_from(start, message));
            }
            return Ok(End::Eof);
        }
        let token = self.tokens.peek();
        if token.class != Class::Quoted {
            let wanted = "`eof` or a last line such as \"0 0\"";
            return Err(self.tokens.unexpected(wanted));
        }
        let words: Vec<_> = self.tokens.advance().content().split_whitespace().collect();
        Ok(End::Sentinel(words.join(" ")))
    }

    fn alternatives(&mut self) -> Parsed<Vec<Vec<Step>>> {
        let mut alternatives = Vec::new();
        let mut words = Vec::new();
        while self.has_statement() || alternatives.is_empty() {
            let start = self.tokens.position;
            let mut steps = Vec::new();
            if self.tokens.peek().text == "{" {
                steps = self.in_braces(Self::statements)?;
            } else {
                self.scoped(|parser| parser.line(&mut steps))?;
            }
            match steps.first() {
                Some(Step::Word(word)) if !words.contains(word) => words.push(word.clone()),
                _ => {
                    let message =
                        "each alternative must start with a number or a quoted word of its own";
                    return Err(self.tokens.error_from(start, message));
                }
            }
            self.end_statement()?;
            alternatives.push(steps);
        }
        Ok(alternatives)
    }
}
