//! Parses what stands after a declaration's colon: a range or an alphabet, and its options.

use std::ops::{Range, RangeInclusive};

use super::analysis::extent;
use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::description::expression::{Expression, Operator};
use crate::input::description::model::{Field, Form, Kind};

const MAX_MARKS: usize = 94;
const MAX_DECIMALS: i64 = 15;
const MARKS: RangeInclusive<i64> = -1_000_000_000..=1_000_000_000;
const OF_NUMBERS: [&str; 8] =
    ["sorted", "distinct", "descending", "decimals", "once", "prime", "symmetric", "diagonal"];
const OF_TEXT: [&str; 10] = [
    "sorted",
    "distinct",
    "descending",
    "once",
    "joined",
    "balanced",
    "integer",
    "signed",
    "symmetric",
    "diagonal",
];

impl Parser<'_> {
    pub fn typed(
        &mut self,
        name: &str,
        span: &Range<usize>,
        dimensions: &[Expression],
    ) -> Parsed<Field> {
        let start = self.tokens.position;
        let zero = Expression::whole(0);
        let mut field = Field::new(name.into(), span.clone(), zero.clone(), zero);
        field.dimensions = dimensions.to_vec();
        if self.tokens.is_at(Class::Quoted) {
            self.text(&mut field)?;
        } else if self.tokens.accept("permutation") {
            field.distinct = true;
            self.vertex_labels(&mut field, Kind::Permutation)?;
        } else if self.tokens.accept("parents") {
            self.vertex_labels(&mut field, Kind::Parents)?;
        } else if matches!(self.tokens.peek().text, "tree" | "graph") {
            let message = "the two vertices of an edge must come first on their line, as in `u v: \
                 tree(n), w: 1..9`";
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
        while let Some(option) = self.option(&OF_NUMBERS)? {
            match option {
                "decimals" => field.decimals = self.integer(1..=MAX_DECIMALS)? as u32,
                "once" => self.number_marks(field)?,
                "diagonal" => field.diagonal = Some(self.integer(MARKS)?),
                _ => switch_on(option, field),
            }
        }
        let is_real = |bound: &Expression| match bound {
            Expression::Constant(number) => number.decimals > 0,
            _ => false,
        };
        let fault = if field.decimals == 0 && (is_real(&field.low) || is_real(&field.high)) {
            "a real number needs its number of decimals, as in `0.5..1 decimals 3`"
        } else if field.decimals > 0 && !field.marks.is_empty() {
            "`decimals` and `once` cannot be used together"
        } else if field.decimals > 0 && field.diagonal.is_some_and(|value| value != 0) {
            "the diagonal of a grid of reals can only be 0"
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
            let mark = self.integer(MARKS)?;
            if (low..=high).contains(&(mark as f64)) || field.marks.contains(&mark) {
                let message = "each value after `once` must be outside the range, and must \
                     differ from the other such values";
                return Err(self.tokens.error_from(start, message));
            } else if field.marks.len() == MAX_MARKS {
                let message = format!("`once` can list at most {MAX_MARKS} values");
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
        let (mut marks, mut floor, mut diagonal) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(option) = self.option(&OF_TEXT)? {
            match option {
                "once" => marks = self.letters()?,
                "diagonal" => diagonal = self.letters()?,
                "joined" => {
                    self.tokens.expect("by")?;
                    floor = self.letters()?;
                }
                "signed" => add_letters(b"-", &mut alphabet),
                _ => switch_on(option, field),
            }
        }
        alphabet.retain(|letter| !marks.contains(letter));
        let index_of = |letter| Some(memchr::memchr(letter, &alphabet)? as i64);
        field.floor = floor.iter().copied().filter_map(index_of).collect();
        field.diagonal = diagonal.first().copied().and_then(index_of);
        let digits = alphabet.strip_suffix(b"-").unwrap_or(&alphabet);
        let fault = if alphabet.is_empty() {
            "the alphabet needs a character that is not listed after `once`"
        } else if field.floor.len() < floor.len() || (!floor.is_empty() && marks.len() < 2) {
            "`joined by` needs at least two characters after `once`, and its own characters \
             must be in the alphabet"
        } else if diagonal.len() != usize::from(field.diagonal.is_some()) {
            "`diagonal` needs one character of the alphabet"
        } else if field.form == Form::Balanced && alphabet.len() % 2 == 1 {
            "`balanced` needs pairs of brackets, as in \"()[]\""
        } else if field.form == Form::Integer
            && (!digits.starts_with(b"01") || digits.contains(&b'-'))
        {
            "`integer` needs digits from 0 up, as in \"0-9\" integer signed"
        } else {
            ""
        };
        if !fault.is_empty() {
            return Err(self.tokens.error_from(start, fault));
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

/// An option that takes no value.
fn switch_on(option: &str, field: &mut Field) {
    match option {
        "sorted" => field.sorted = true,
        "descending" => (field.sorted, field.descending) = (true, true),
        "distinct" => field.distinct = true,
        "symmetric" => field.symmetric = true,
        "prime" => field.form = Form::Prime,
        "balanced" => field.form = Form::Balanced,
        _ => field.form = Form::Integer,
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
