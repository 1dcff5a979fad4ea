//! Parses what a line declares: names, their ranges or alphabets, and their options.

use std::ops::{Range, RangeInclusive};

use super::analysis::extent;
use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::error::DescriptionError;
use crate::input::expression::{Expression, Operator};
use crate::input::model::{Field, Kind, Step};

const MAX_NAME_BYTES: usize = 64;
const MAX_MARKS: usize = 94;
const MAX_DECIMALS: i64 = 15;
const RESERVED: &str = "repeat sets until one where sum and or not tree graph permutation parents";

/// A name on the left of `:`.
pub(super) struct Name {
    pub text: String,
    pub span: Range<usize>,
    pub dimensions: Vec<Expression>,
    /// The field that stands for a length given as a range, and the guards on it.
    length: Vec<Step>,
}

impl Parser<'_> {
    pub fn names(&mut self) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        while self.tokens.is_at(Class::Name) {
            names.push(self.name()?);
        }
        if names.is_empty() {
            return Err(self.tokens.unexpected("a name, as in `n: 1..100`"));
        }
        if !self.tokens.accept(":") {
            return Err(self.tokens.unexpected("`:`, as in `n m: 1..100`"));
        }
        Ok(names)
    }

    fn name(&mut self) -> Parsed<Name> {
        let start = self.tokens.position;
        let text = self.tokens.advance().text;
        if RESERVED.split(' ').any(|word| word == text) {
            let message = format!("`{text}` is a reserved word and cannot be a name");
            return Err(self.tokens.error_from(start, message));
        } else if text.len() > MAX_NAME_BYTES {
            let message = format!("a name may have at most {MAX_NAME_BYTES} bytes");
            return Err(self.tokens.error_from(start, message));
        }
        let (mut dimensions, mut length) = (Vec::new(), Vec::new());
        while self.tokens.accept("[") {
            let (size, _) = self.size(&mut length, format!("len({text})"), Kind::WordLength)?;
            dimensions.push(size);
            self.tokens.expect("]")?;
        }
        if dimensions.len() > 2 {
            let message = "there can be two dimensions at most; put a grid in `repeat` for more";
            return Err(self.tokens.error_from(start, message));
        }
        Ok(Name { text: text.into(), span: self.tokens.span_from(start), dimensions, length })
    }

    pub fn declarations(
        &mut self,
        steps: &mut Vec<Step>,
        names: Vec<Name>,
        grid: bool,
    ) -> Parsed<()> {
        // Each name parses the type anew, since the range of a permutation follows its length.
        let start = self.tokens.position;
        let mut declared = Vec::new();
        for name in names {
            self.tokens.position = start;
            let field = self.typed(&name)?;
            let length_kind = match (field.is_text(), field.has_spaces()) {
                (false, _) => Kind::ListLength,
                (true, true) => Kind::LineLength,
                (true, false) => Kind::WordLength,
            };
            let has_options = field.sorted || field.distinct || !field.marks.is_empty();
            let fault = if field.is_grid() && !grid {
                "a grid needs a line of its own"
            } else if self.line_ended {
                "nothing can follow a list without a count, or a text with spaces"
            } else if !name.length.is_empty() && field.is_grid() {
                "a grid cannot have a range for a side; declare the size first"
            } else if field.is_single() && field.has_spaces() {
                "a text with spaces needs a length, as in `s[1..80]`"
            } else if field.is_single() && (has_options || field.kind != Kind::Plain) {
                "this needs a length, as in `a[n]`"
            } else if field.sorted && !field.marks.is_empty() {
                "`sorted` and `once` do not go together"
            } else {
                if let Some(Step::Field(id)) = name.length.first() {
                    self.fields[*id].kind = length_kind;
                }
                let is_open_list = !name.length.is_empty() && !field.is_text();
                self.line_ended = !field.is_grid() && (is_open_list || field.has_spaces());
                declared.push((name.length, field));
                continue;
            };
            return Err(DescriptionError::new(&name.span, fault));
        }
        for (length, field) in declared {
            steps.extend(length);
            self.declare(steps, field)?;
        }
        Ok(())
    }

    fn typed(&mut self, name: &Name) -> Parsed<Field> {
        let start = self.tokens.position;
        let zero = Expression::whole(0);
        let mut field = Field::new(name.text.clone(), name.span.clone(), zero.clone(), zero);
        field.dimensions.clone_from(&name.dimensions);
        if self.tokens.is_at(Class::Quoted) {
            self.text(&mut field)?;
        } else if self.tokens.accept("permutation") {
            field.distinct = true;
            self.vertex_labels(&mut field, Kind::Permutation)?;
        } else if self.tokens.accept("parents") {
            self.vertex_labels(&mut field, Kind::Parents)?;
        } else if matches!(self.tokens.peek().text, "tree" | "graph") {
            let message = "the ends of an edge must come first on their line";
            return Err(self.tokens.error_from(start, message));
        } else {
            self.numbers(&mut field)?;
        }
        field.span.end = self.tokens.span_from(start).end;
        Ok(field)
    }

    fn vertex_labels(&mut self, field: &mut Field, kind: Kind) -> Parsed<()> {
        let first = match self.option(&["from"])? {
            Some(_) => self.integer(0..=1)?,
            None => 1,
        };
        let sizes = field.dimensions.iter().cloned();
        let length = sizes.reduce(|rows, columns| rows.join(Operator::Multiply, columns));
        field.kind = kind;
        field.low = Expression::whole(first);
        field.high = length.unwrap_or(Expression::whole(1)).offset(first - 1);
        Ok(())
    }

    fn numbers(&mut self, field: &mut Field) -> Parsed<()> {
        let start = self.tokens.position;
        field.low = self.arithmetic()?;
        field.high = if self.tokens.accept("..") { self.arithmetic()? } else { field.low.clone() };
        while let Some(option) = self.option(&["sorted", "distinct", "decimals", "once"])? {
            match option {
                "sorted" => field.sorted = true,
                "distinct" => field.distinct = true,
                "decimals" => field.decimals = self.integer(1..=MAX_DECIMALS)? as u32,
                _ => self.number_marks(field)?,
            }
        }
        let is_real = |bound: &Expression| match bound {
            Expression::Constant(number) => number.decimals > 0,
            _ => false,
        };
        let fault = if field.decimals == 0 && (is_real(&field.low) || is_real(&field.high)) {
            "a real needs its precision, as in `0.5..1 decimals 3`"
        } else if field.decimals > 0 && !field.marks.is_empty() {
            "`decimals` and `once` do not go together"
        } else {
            return Ok(());
        };
        Err(self.tokens.error_from(start, fault))
    }

    fn number_marks(&mut self, field: &mut Field) -> Parsed<()> {
        let low = extent(&field.low, &self.fields).0;
        let high = extent(&field.high, &self.fields).1;
        loop {
            let start = self.tokens.position;
            let mark = self.integer(-1_000_000_000..=1_000_000_000)?;
            if (low..=high).contains(&(mark as f64)) || field.marks.contains(&mark) {
                let message = "a mark must differ from the range and from the other marks";
                return Err(self.tokens.error_from(start, message));
            } else if field.marks.len() == MAX_MARKS {
                let message = format!("there can be at most {MAX_MARKS} marks");
                return Err(self.tokens.error_from(start, message));
            }
            field.marks.push(mark);
            if !self.tokens.is_at(Class::Number) && self.tokens.peek().text != "-" {
                return Ok(());
            }
        }
    }

    fn text(&mut self, field: &mut Field) -> Parsed<()> {
        let start = self.tokens.position;
        let mut alphabet = self.letters()?;
        let (mut marks, mut floor) = (Vec::new(), Vec::new());
        while let Some(option) = self.option(&["sorted", "distinct", "once", "joined"])? {
            match option {
                "sorted" => field.sorted = true,
                "distinct" => field.distinct = true,
                "once" => marks = self.letters()?,
                _ => {
                    self.tokens.expect("by")?;
                    floor = self.letters()?;
                }
            }
        }
        alphabet.retain(|letter| !marks.contains(letter));
        if alphabet.is_empty() {
            let message = "the alphabet needs a character that is not a mark";
            return Err(self.tokens.error_from(start, message));
        }
        let index_of = |letter| Some(memchr::memchr(letter, &alphabet)? as i64);
        field.floor = floor.iter().copied().filter_map(index_of).collect();
        if field.floor.len() < floor.len() || (!floor.is_empty() && marks.len() < 2) {
            let message = "`joined by` needs two marks or more, and characters of the alphabet";
            return Err(self.tokens.error_from(start, message));
        }
        field.high = Expression::whole(alphabet.len() as i64 - 1);
        field.marks = (alphabet.len() as i64..).take(marks.len()).collect();
        field.letters = [alphabet, marks].concat();
        Ok(())
    }

    /// Sets of characters in quotes. It takes two to hold both kinds of quote.
    fn letters(&mut self) -> Parsed<Vec<u8>> {
        let mut letters = Vec::new();
        while letters.is_empty() || self.tokens.is_at(Class::Quoted) {
            let token = self.tokens.peek();
            let is_printable = token.text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
            if token.class != Class::Quoted || token.text.len() == 2 || !is_printable {
                let wanted = "printable ASCII characters in quotes, such as \"a-z\"";
                return Err(self.tokens.unexpected(wanted));
            }
            add_letters(self.tokens.advance().content().as_bytes(), &mut letters);
        }
        Ok(letters)
    }

    /// The next word, if there is one, which must be one of `options`.
    pub fn option(&mut self, options: &[&'static str]) -> Parsed<Option<&'static str>> {
        if !self.tokens.is_at(Class::Name) || self.tokens.peek().text == "where" {
            return Ok(None);
        }
        match options.iter().find(|option| self.tokens.accept(option)) {
            Some(option) => Ok(Some(option)),
            None => {
                let wanted = format!("`,` or an option ({})", options.join(", "));
                Err(self.tokens.unexpected(&wanted))
            }
        }
    }

    pub fn integer(&mut self, allowed: RangeInclusive<i64>) -> Parsed<i64> {
        let sign = if self.tokens.accept("-") { "-" } else { "" };
        let value = format!("{sign}{}", self.tokens.peek().text).parse().ok();
        let Some(value) = value.filter(|value| allowed.contains(value)) else {
            let wanted = format!("an integer in {}..{}", allowed.start(), allowed.end());
            return Err(self.tokens.unexpected(&wanted));
        };
        self.tokens.advance();
        Ok(value)
    }
}

/// In `set`, `a-z` is a range of letters or of digits.
fn add_letters(mut set: &[u8], letters: &mut Vec<u8>) {
    while let Some(&first) = set.first() {
        let (last, length) = match *set {
            [b'a'..=b'z', b'-', last @ b'a'..=b'z', ..]
            | [b'A'..=b'Z', b'-', last @ b'A'..=b'Z', ..]
            | [b'0'..=b'9', b'-', last @ b'0'..=b'9', ..]
                if first <= last =>
            {
                (last, 3)
            }
            _ => (first, 1),
        };
        for letter in first..=last {
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        set = &set[length..];
    }
}
