//! Parses the names that a line declares, and checks that their type suits them.

use std::ops::Range;

use super::parser::Parser;
use super::tokens::{Class, Parsed};
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::{Expression, Operator};
use crate::input::description::model::{Field, Form, Guard, Kind, Rule, Step};

const MAX_NAME_BYTES: usize = 64;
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
            let field = self.typed(&name.text, &name.span, &name.dimensions)?;
            let length_kind = match (field.is_text(), field.has_spaces()) {
                (false, _) => Kind::ListLength,
                (true, true) => Kind::LineLength,
                (true, false) => Kind::WordLength,
            };
            let fault = if field.is_grid() && !grid {
                "a grid needs a line of its own"
            } else if self.line_ended {
                "a list without a count, or a text with spaces, must be the last item on its line"
            } else if !name.length.is_empty() && field.is_grid() {
                "a grid's size cannot be a range; declare the size first, as in `n: 1..9; \
                 g[n][n]: 0..9`"
            } else if field.is_single() && field.has_spaces() {
                "a text with spaces needs a length, as in `s[1..80]`"
            } else if let Some(clash) = clash_of_options(&field) {
                clash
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
            if let (Form::Balanced, [length]) = (field.form, &field.dimensions[..]) {
                let remainder = length.clone().join(Operator::Remainder, Expression::whole(2));
                let rule = Rule::Holds(remainder.join(Operator::Equal, Expression::whole(0)));
                let text = format!("len({}) % 2 == 0", field.name);
                self.place(steps, Guard { rule, text, span: field.span.clone() });
            }
            self.declare(steps, field)?;
        }
        Ok(())
    }
}

fn clash_of_options(field: &Field) -> Option<&'static str> {
    let is_ordered = field.sorted || field.distinct;
    let has_marks = !field.marks.is_empty();
    let is_of_strings = matches!(field.form, Form::Balanced | Form::Integer);
    let is_of_squares = field.symmetric || field.diagonal.is_some();
    Some(
        if field.is_single()
            && (is_ordered || has_marks || is_of_strings || field.kind != Kind::Plain)
        {
            "this needs a length, as in `a[n]`"
        } else if field.sorted && has_marks {
            "`sorted` and `once` cannot be used together"
        } else if is_of_strings && (is_ordered || has_marks || field.is_grid()) {
            "`balanced` and `integer` are for one string, with no other option"
        } else if is_of_squares && (is_ordered || has_marks || !field.is_grid()) {
            "`symmetric` and `diagonal` work only for a grid without `sorted`, `distinct` or \
             `once`"
        } else if field.form == Form::Prime && (has_marks || field.decimals > 0) {
            "`prime` cannot be used with `once` or `decimals`"
        } else {
            return None;
        },
    )
}
