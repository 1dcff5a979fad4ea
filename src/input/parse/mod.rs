//! Parses a description: its blocks and constraints here, its lines in `lines`.

mod analysis;
mod edges;
mod expressions;
mod lines;
mod tokens;

use super::expression::Expression;
use super::model::{End, Field, FieldId, Guard, Kind, MAX_SUMS, Repeat, Rule, Step};
use super::{Description, DescriptionError};
use tokens::{Class, Tokens};

const MAX_BYTES: usize = 16 * 1024;
const MAX_NESTING: usize = 6;

type Parsed<T> = Result<T, DescriptionError>;

struct Parser<'a> {
    tokens: Tokens<'a>,
    fields: Vec<Field>,
    /// The fields that can be named at this point.
    visible: Vec<FieldId>,
    nesting: usize,
    sums: usize,
    /// Terms so far in the expression being parsed.
    terms: usize,
    /// Whether a repeat has run to the end of the file, so that no line can follow.
    file_ended: bool,
}

pub(super) fn description(text: &str) -> Parsed<Description> {
    if text.len() > MAX_BYTES {
        let at = text.floor_char_boundary(MAX_BYTES);
        let message = format!("a description may have at most {MAX_BYTES} bytes");
        return Err(DescriptionError::new(&(at..at), message));
    }
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        fields: Vec::new(),
        visible: Vec::new(),
        nesting: 0,
        sums: 0,
        terms: 0,
        file_ended: false,
    };
    let steps = parser.statements()?;
    if !parser.tokens.is_at(Class::End) {
        return Err(parser.tokens.unexpected("the end of the description"));
    }
    let mut fields = parser.fields;
    analysis::assign_roles(&steps, &mut fields);
    Ok(Description { fields, steps })
}

impl Parser<'_> {
    fn statements(&mut self) -> Parsed<Vec<Step>> {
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

    /// Runs `parse`, and then forgets the names it declared.
    fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let visible = self.visible.len();
        let parsed = parse(self);
        self.visible.truncate(visible);
        parsed
    }

    fn in_braces<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.tokens.skip_breaks();
        let start = self.tokens.position;
        self.tokens.expect("{")?;
        if self.nesting == MAX_NESTING {
            let message = format!("blocks may nest at most {MAX_NESTING} deep");
            return Err(self.tokens.error_from(start, message));
        }
        self.nesting += 1;
        let parsed = self.scoped(parse)?;
        self.nesting -= 1;
        self.tokens.expect("}")?;
        Ok(parsed)
    }

    fn repeat(&mut self, steps: &mut Vec<Step>, start: usize, is_sets: bool) -> Parsed<()> {
        let name = format!("the number of {}", if is_sets { "sets" } else { "repeats" });
        let (count, is_range) = self.size(steps, name, Kind::RepeatCount)?;
        let end = if is_range {
            self.tokens.expect("until")?;
            self.end_of_repeat()?
        } else if self.tokens.peek().text == "{" || self.tokens.is_at(Class::Break) {
            End::Counted
        } else {
            let wanted = "`{`, or a range of counts as in `1..100 until eof`";
            return Err(self.tokens.unexpected(wanted));
        };
        let span = self.tokens.span_from(start);
        let body = self.in_braces(Self::statements)?;
        self.file_ended = end == End::Eof;
        steps.push(Step::Repeat(Repeat { count, end, is_sets, graph: None, body, span }));
        Ok(())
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
        if token.class != Class::Quoted || token.content().trim().is_empty() {
            let wanted = "`eof` or a last line such as \"0 0\"";
            return Err(self.tokens.unexpected(wanted));
        }
        let words: Vec<_> = self.tokens.advance().content().split_whitespace().collect();
        Ok(End::Sentinel(words.join(" ")))
    }

    /// A length or count, and whether it was a range. A range gets a field of its own that is
    /// never written, so that the generator and the shrinker treat all sizes alike.
    fn size(&mut self, steps: &mut Vec<Step>, name: String, kind: Kind) -> Parsed<(Expression, bool)> {
        let start = self.tokens.position;
        let low = self.arithmetic()?;
        if analysis::extent(&low, &self.fields).1 < 0.0 {
            return Err(self.tokens.error_from(start, "a size cannot be negative"));
        }
        if !self.tokens.accept("..") {
            return Ok((low, false));
        }
        let high = self.arithmetic()?;
        let mut field = Field::new(name, self.tokens.span_from(start), low, high);
        field.kind = kind;
        Ok((Expression::Field(self.add_field(steps, field)?), true))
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
                    let message = "each alternative must start with a quoted word of its own";
                    return Err(self.tokens.error_from(start, message));
                }
            }
            self.end_statement()?;
            alternatives.push(steps);
        }
        Ok(alternatives)
    }

    /// Each side of a top-level `and` is a guard of its own, to be checked as early as it can be.
    fn conditions(&mut self, steps: &mut Vec<Step>) -> Parsed<()> {
        let start = self.tokens.position;
        let whole = self.condition()?;
        let whole = self.guard(Rule::Holds(whole), start);
        let end = std::mem::replace(&mut self.tokens.position, start);
        let mut guards = Vec::new();
        while guards.is_empty() || self.tokens.accept("and") {
            let start = self.tokens.position;
            let part = self.comparison()?;
            guards.push(self.guard(Rule::Holds(part), start));
        }
        if std::mem::replace(&mut self.tokens.position, end) != end {
            guards = vec![whole];
        }
        for guard in guards {
            if matches!(guard.subject(), Expression::Constant(truth) if truth.units == 0) {
                return Err(DescriptionError::new(&guard.span, "this is never true"));
            }
            self.place(steps, guard);
        }
        Ok(())
    }

    fn sum(&mut self, steps: &mut Vec<Step>, start: usize) -> Parsed<()> {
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
            let message = "`sum` goes inside the block whose values it adds up";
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
    fn place(&self, steps: &mut Vec<Step>, guard: Guard) {
        let mut needed = guard.subject().fields();
        if let Rule::Sum { limit, .. } = &guard.rule {
            needed.extend(limit.fields());
        }
        let last = steps.iter().rposition(|step| matches!(step, Step::Field(id) if needed.contains(id)));
        let after = last.map_or(steps.len(), |last| last + 1);
        let passed = steps[after..].iter().take_while(|step| match step {
            Step::Field(id) => self.fields[*id].kind == Kind::Endpoint,
            other => matches!(other, Step::Guard(_)),
        });
        steps.insert(after + passed.count(), Step::Guard(guard));
    }

    fn lookup(&self, name: &str) -> Option<FieldId> {
        let mut visible = self.visible.iter().copied();
        visible.find(|&id| self.fields[id].name == name)
    }
}
