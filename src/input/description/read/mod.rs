//! Reads an input against its description: the validator, and the shrinker's way in.
//!
//! This file walks the steps, `fields` checks the values of one field, and `scanner` knows the
//! layout of words and lines. Reading stops at the first violation.

mod breaches;
mod fields;
mod layout;
mod scanner;

pub(crate) use scanner::canonical_number;

use super::error::Violation;
use super::expression::{Expression, FieldId, Operator};
use super::model::{Description, End, Guard, Kind, MAX_VALUES, Node, Record, Repeat, Rule, Step};
use super::reach::Reach;
use super::scope::Scope;
use breaches::Part;
use scanner::Scanner;

/// A count over an array, made anew for each query, takes quadratic time.
const MAX_VISITS: usize = 200_000_000;
/// As in `repeat n as i { repeat i-1 { ... } }`, where the first pass reads nothing.
const MAX_IDLE_PASSES: usize = 8;

struct Reader<'a> {
    scanner: Scanner<'a>,
    scope: Scope<'a>,
    /// Whether to build records; validation alone holds only the latest value of each field.
    keep: bool,
    /// `None` unless it is asked for.
    reach: Option<Reach>,
    /// After a violation, this is the part that was broken. `None` for a fault in the layout.
    part_in_hand: Option<Part>,
}

impl Description {
    /// Checks every constraint and the exact layout: single spaces, LF, canonical numbers.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        Reader::new(self, input, false).file(&self.steps).map(drop)
    }

    /// Checks every constraint, with any white space between the words.
    pub fn validate_loosely(&self, input: &[u8]) -> Result<(), Violation> {
        Reader::new(self, input, true).file(&self.steps).map(drop)
    }

    /// Checks only that the words are of the right kind and number, whatever their values.
    pub fn validate_layout(&self, input: &[u8]) -> Result<(), Violation> {
        layout::of(self).validate_loosely(input)
    }

    /// How near a loosely valid input comes to the ends of each range.
    pub fn reach(&self, input: &[u8]) -> Result<Reach, Violation> {
        let mut reader = Reader { reach: Some(Reach::default()), ..Reader::new(self, input, true) };
        reader.file(&self.steps)?;
        Ok(reader.reach.unwrap_or_default())
    }

    /// The values of a valid input. If it is read as `loose`, any white space separates words.
    pub(super) fn record(&self, input: &[u8], loose: bool) -> Result<Record, Violation> {
        Reader { keep: true, ..Reader::new(self, input, loose) }.file(&self.steps)
    }
}

impl<'a> Reader<'a> {
    fn new(Description { fields, .. }: &'a Description, input: &'a [u8], loose: bool) -> Self {
        let scanner = Scanner::new(input, loose);
        Self { scanner, scope: Scope::new(fields), keep: false, reach: None, part_in_hand: None }
    }

    fn file(&mut self, steps: &[Step]) -> Result<Record, Violation> {
        let record = self.block(steps)?;
        self.part_in_hand = None;
        self.scanner.skip_loose_space();
        if !self.scanner.is_at_end() {
            return Err(self.scanner.unexpected(self.scanner.position, "the end of the file"));
        }
        Ok(record)
    }

    /// For the latest values of the field.
    fn note_reach(&mut self, id: FieldId) {
        let (field, scope) = (&self.scope.fields[id], &self.scope);
        if let Some(reach) = &mut self.reach
            && let Some(bounds) = scope.bounds(field)
        {
            let single = &scope.singles[id..=id];
            reach.note(
                id,
                if field.is_single() { single } else { &scope.tables[id].cells },
                bounds,
            );
        }
    }

    fn block(&mut self, steps: &[Step]) -> Result<Record, Violation> {
        let mut record = Vec::with_capacity(if self.keep { steps.len() } else { 0 });
        for step in steps {
            let node = self.step(step)?;
            // The unwritten count before an open-ended repeat is known only now.
            if let (Step::Repeat(repeat), Node::Repeat(records)) = (step, &node)
                && repeat.end != End::Counted
                && let Some(count) = record.last_mut()
            {
                *count = Node::Single(records.len() as i64);
            }
            if self.keep {
                record.push(node);
            }
        }
        Ok(record)
    }

    fn step(&mut self, step: &Step) -> Result<Node, Violation> {
        self.part_in_hand = None;
        if self.scope.visits.get() > MAX_VISITS {
            let message = format!("its conditions take over {MAX_VISITS} steps to check");
            return Err(self.scanner.at_last_word(message));
        }
        match step {
            Step::Field(id) => {
                let node = self.field(*id)?;
                if self.scope.fields[*id].kind != Kind::RepeatCount {
                    self.note_reach(*id);
                }
                return Ok(node);
            }
            Step::Repeat(repeat) => {
                let used = self.scope.used.len();
                let records = self.repeat(repeat)?;
                self.scope.used.truncate(used);
                return Ok(Node::Repeat(records));
            }
            Step::Choice(alternatives) => return self.choice(alternatives),
            Step::Guard(guard) => self.guard(guard)?,
            Step::EndLine => self.scanner.end_line()?,
            Step::Word(word) if self.scanner.word() == word.as_bytes() => {}
            Step::Word(word) => {
                let at = self.scanner.word_start;
                return Err(self.scanner.unexpected(at, &format!("`{word}`")));
            }
        }
        Ok(Node::Nothing)
    }

    fn field(&mut self, id: FieldId) -> Result<Node, Violation> {
        self.part_in_hand = Some(Part::Field(id));
        let field = &self.scope.fields[id];
        self.scope.singles[id] = match field.kind {
            Kind::RepeatCount => 0,
            Kind::WordLength | Kind::ListLength | Kind::LineLength => self.length(field)?,
            _ if field.is_single() => self.single(field)?,
            _ => {
                let table = self.table(field)?;
                self.scope.set_table(id, table);
                if !self.keep {
                    return Ok(Node::Nothing);
                }
                return Ok(Node::Table(Box::new(self.scope.tables[id].clone())));
            }
        };
        Ok(Node::Single(self.scope.singles[id]))
    }

    fn guard(&mut self, guard: &Guard) -> Result<(), Violation> {
        let verdict = self.scope.enforce(&guard.rule);
        if verdict == Some(true) {
            return Ok(());
        }
        self.part_in_hand = Some(Part::Guard(guard.span.start));
        let text = &guard.text;
        if let Rule::Sum { index, limit, .. } = &guard.rule
            && let (Some(_), Some(limit)) = (verdict, self.scope.value(limit))
        {
            let sum = self.scope.sums[*index];
            let message = format!("the sum of {text} reaches {sum}, but must be at most {limit}");
            return Err(self.scanner.at_last_word(message));
        }
        let mut message = match verdict {
            Some(_) => format!("`{text}` does not hold"),
            None => format!("`{text}` overflows, divides by zero or has an index out of range"),
        };
        if let Rule::Holds(Expression::Fold(fold)) = &guard.rule
            && fold.operator == Operator::And
            && let Some(place) = self.scope.first_false(fold)
        {
            message += &format!(" at index {}", place + 1);
        }
        let mut separator = ':';
        for id in guard.fields() {
            let field = &self.scope.fields[id];
            if field.is_single() {
                let value = fields::show(field, self.scope.singles[id]);
                message += &format!("{separator} {} is {value}", field.name);
                separator = ',';
            }
        }
        Err(self.scanner.at_last_word(message))
    }

    fn choice(&mut self, alternatives: &[Vec<Step>]) -> Result<Node, Violation> {
        let mut words = alternatives.iter().map(|steps| match steps.first() {
            Some(Step::Word(word)) => word.as_str(),
            _ => "",
        });
        let (all, next) = (words.clone(), self.scanner.peek_word());
        if let Some(index) = words.position(|word| word.as_bytes() == next) {
            return Ok(Node::Choice(index, self.block(&alternatives[index])?));
        }
        self.scanner.word();
        let wanted = format!("`{}`", all.collect::<Vec<_>>().join("` or `"));
        Err(self.scanner.unexpected(self.scanner.word_start, &wanted))
    }

    fn repeat(&mut self, repeat: &Repeat) -> Result<Vec<Record>, Violation> {
        let counted = match repeat.end {
            End::Counted => Some(self.count(&repeat.count)?),
            _ => None,
        };
        let (mut records, mut pairs, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut done, mut idle_passes) = (0, 0);
        while !counted.map_or_else(|| self.accept_end(&repeat.end), |count| Ok(done == count))? {
            let start = self.scanner.position;
            self.scope.begin_pass(repeat, done);
            let record = self.block(&repeat.body)?;
            idle_passes = if self.scanner.position == start { idle_passes + 1 } else { 0 };
            // Nothing was read, and only an index could make a further pass differ.
            if idle_passes > if repeat.index.is_some() { MAX_IDLE_PASSES } else { 0 } {
                break;
            }
            if let Some(pair) = repeat.pair() {
                pairs.push(pair.map(|id| self.scope.singles[id]));
                starts.push(start);
            }
            if self.keep {
                records.push(record);
            }
            done += 1;
        }
        if let (None, Expression::Field(id)) = (counted, &repeat.count) {
            self.part_in_hand = Some(Part::Field(*id));
            self.scope.singles[*id] = self.check_size(&self.scope.fields[*id], done)?;
            self.note_reach(*id);
        }
        self.part_in_hand = repeat.pair().map(Part::Pairs);
        if let Some((index, message)) = self.fault_of_pairs(repeat, &pairs)? {
            let at = starts.get(index).unwrap_or(&self.scanner.position);
            return Err(self.scanner.violation(*at, message));
        }
        Ok(records)
    }

    fn fault_of_pairs(
        &self,
        repeat: &Repeat,
        pairs: &[[i64; 2]],
    ) -> Result<Option<(usize, String)>, Violation> {
        let Some(graph) = &repeat.graph else {
            return Ok(repeat.polygon.and_then(|polygon| polygon.fault(pairs)));
        };
        let edge = |pair: &[i64; 2]| pair.map(|end| (end - graph.first_vertex) as usize);
        let edges: Vec<_> = pairs.iter().map(edge).collect();
        Ok(graph.fault(self.count(&graph.vertices)?, self.scope.root(graph), &edges))
    }

    fn accept_end(&mut self, end: &End) -> Result<bool, Violation> {
        let is_at_end = self.scanner.is_at_end();
        match end {
            End::Sentinel(line) if is_at_end && !(line.is_empty() && self.scanner.loose) => {
                let wanted = format!("the last line `{line}`");
                Err(self.scanner.unexpected(self.scanner.position, &wanted))
            }
            End::Sentinel(line) => self.scanner.accept_line(line),
            _ => Ok(is_at_end),
        }
    }

    fn count(&self, count: &Expression) -> Result<usize, Violation> {
        let message = || format!("the count that this gives must be in 0..{MAX_VALUES}");
        self.scope.count(count).ok_or_else(|| self.scanner.at_last_word(message()))
    }
}
