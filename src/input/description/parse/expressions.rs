//! Parses bounds, sizes and conditions.

use super::analysis;
use super::parser::Parser;
use super::tokens::{Class, Parsed, Token};
use crate::input::description::error::DescriptionError;
use crate::input::description::expression::{Axis, Expression, FieldId, Fold, Operator};
use crate::input::description::model::{Field, Kind, Step};
use crate::input::description::number::Number;
use crate::input::description::scope::Scope;

/// Bounds the depth of recursion and the cost of one evaluation.
const MAX_TERMS: usize = 100;

const COMPARISON: u8 = 3;
const ARITHMETIC: u8 = 4;
const POWER: u8 = 6;

/// The operator that `text` spells, and how tightly it binds.
fn infix(text: &str) -> Option<(Operator, u8)> {
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => (Operator::Equal, COMPARISON),
        "!=" => (Operator::Unequal, COMPARISON),
        "<" => (Operator::Less, COMPARISON),
        "<=" => (Operator::AtMost, COMPARISON),
        ">" => (Operator::Greater, COMPARISON),
        ">=" => (Operator::AtLeast, COMPARISON),
        "+" => (Operator::Add, ARITHMETIC),
        "-" => (Operator::Subtract, ARITHMETIC),
        "*" => (Operator::Multiply, 5),
        "/" => (Operator::Divide, 5),
        "%" => (Operator::Remainder, 5),
        "^" => (Operator::Power, POWER),
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn arithmetic(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.expression(ARITHMETIC)
    }

    pub fn condition(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.expression(0)
    }

    /// A condition up to the next `and` or `or` outside brackets.
    pub fn comparison(&mut self) -> Parsed<Expression> {
        self.terms = 0;
        self.expression(COMPARISON)
    }

    /// A length or count, and whether it was a range. A range gets a field of its own that is
    /// never written, so that the generator and the shrinker treat all sizes alike.
    pub fn size(
        &mut self,
        steps: &mut Vec<Step>,
        name: String,
        kind: Kind,
    ) -> Parsed<(Expression, bool)> {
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

    fn expression(&mut self, loosest: u8) -> Parsed<Expression> {
        let start = self.tokens.position;
        let mut left = self.operand()?;
        let mut last_compared: Option<Expression> = None;
        while let Some((operator, binding)) = infix(self.tokens.peek().text)
            && binding >= loosest
        {
            self.tokens.advance();
            let right = self.expression(binding + u8::from(binding != POWER))?;
            let compared = operator.is_comparison().then(|| right.clone());
            left = match last_compared {
                // `a < b < c` means what it does in a statement.
                Some(middle) if operator.is_comparison() => {
                    let middle = self.copy(&middle)?;
                    left.join(Operator::And, middle.join(operator, right))
                }
                _ => left.join(operator, right),
            };
            left = self.folded(left, start)?;
            last_compared = compared;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expression> {
        self.count_terms(1)?;
        let start = self.tokens.position;
        let token = self.tokens.advance();
        let operand = match (token.class, token.text) {
            (Class::Number, literal) => Number::from_literal(literal)
                .map(Expression::Constant)
                .ok_or_else(|| self.tokens.error_from(start, "cannot read this number"))?,
            (Class::Quoted, _) => match token.content().as_bytes() {
                &[letter] => Expression::whole(letter.into()),
                _ => return Err(self.tokens.error_from(start, "expected one character")),
            },
            (_, "-") => Expression::whole(0).join(Operator::Subtract, self.expression(POWER)?),
            (_, "not") => self.expression(COMPARISON)?.join(Operator::Equal, Expression::whole(0)),
            (_, "(") => self.expression_before(")")?,
            (Class::Name, _) if self.tokens.accept("(") => self.call(&token)?,
            (Class::Name, _) => self.variable(&token)?,
            _ => {
                self.tokens.position = start;
                return Err(self.tokens.unexpected("a number or a name"));
            }
        };
        self.folded(operand, start)
    }

    /// Like [`Self::arithmetic`], but its terms count for the expression around it.
    pub fn inner_arithmetic(&mut self) -> Parsed<Expression> {
        self.expression(ARITHMETIC)
    }

    fn expression_before(&mut self, closer: &str) -> Parsed<Expression> {
        let expression = self.expression(0)?;
        self.tokens.expect(closer)?;
        Ok(expression)
    }

    fn call(&mut self, function: &Token) -> Parsed<Expression> {
        let operator = match function.text {
            "min" => Operator::Min,
            "max" => Operator::Max,
            "gcd" => Operator::Gcd,
            "sum" | "count" => Operator::Add,
            "all" => Operator::And,
            "abs" => return Ok(Expression::Absolute(self.expression_before(")")?.into())),
            "len" => return self.length(),
            "held" if self.is_in_condition && self.folded_arrays.is_none() => return self.held(),
            "held" => {
                let message =
                    "`held` works only after `where`, and not inside a function such as `all`";
                return Err(DescriptionError::new(&function.span, message));
            }
            name @ ("new" | "sorted" | "increasing" | "put" | "take") => {
                let message = format!(
                    "`{name}` must come directly after `where` or `and`, and cannot be used with \
                     `or`"
                );
                return Err(DescriptionError::new(&function.span, message));
            }
            other => {
                let known = "min, max, gcd, abs, len, sum, count, all";
                let message = format!("unknown function `{other}`; there are {known}");
                return Err(DescriptionError::new(&function.span, message));
            }
        };
        if matches!(operator, Operator::Add | Operator::And) || !self.tokens.has_second_argument() {
            return self.fold(function, operator);
        }
        let left = self.expression_before(",")?;
        Ok(left.join(operator, self.expression_before(")")?))
    }

    fn fold(&mut self, function: &Token, operator: Operator) -> Parsed<Expression> {
        let name = function.text;
        let fail = |message: String| Err(DescriptionError::new(&function.span, message));
        if self.folded_arrays.replace(Vec::new()).is_some() {
            return fail(format!("`{name}` over an array cannot be inside another such function"));
        }
        let mut term = self.expression_before(")")?;
        let arrays = self.folded_arrays.take().unwrap_or_default();
        if arrays.is_empty() {
            return fail(format!("`{name}` needs the name of an array, as in `{name}(a)`"));
        } else if name == "count" {
            term = term.join(Operator::Unequal, Expression::whole(0));
        }
        self.folds += 1;
        let fields = term.fields();
        Ok(Expression::Fold(Box::new(Fold { id: self.folds, operator, term, arrays, fields })))
    }

    fn length(&mut self) -> Parsed<Expression> {
        if !self.tokens.is_at(Class::Name) {
            return Err(self.tokens.unexpected("a name"));
        }
        let name = self.tokens.advance();
        let Some(length) = self.fields[self.resolve(&name)?].dimensions.first() else {
            let message = "`len` needs a string or an array";
            return Err(DescriptionError::new(&name.span, message));
        };
        let length = length.clone();
        self.tokens.expect(")")?;
        self.copy(&length)
    }

    fn variable(&mut self, name: &Token) -> Parsed<Expression> {
        let axis = match name.text {
            _ if self.folded_arrays.is_none() || self.lookup(name.text).is_some() => None,
            "index" => Some(Axis::Index),
            "row" => Some(Axis::Row),
            "column" => Some(Axis::Column),
            _ => None,
        };
        if let Some(axis) = axis {
            return Ok(Expression::Place(axis));
        }
        let field = self.resolve(name)?;
        let mut indices = Vec::new();
        while self.tokens.accept("[") {
            indices.push(self.expression_before("]")?);
        }
        let needs = match self.fields[field].dimensions.len() {
            0 if indices.is_empty() => return Ok(Expression::Field(field)),
            count if count == indices.len() => return Ok(Expression::Element(field, indices)),
            0 => "no index",
            _ if let (Some(arrays), []) = (&mut self.folded_arrays, &indices[..]) => {
                arrays.push(field);
                return Ok(Expression::Each(field));
            }
            1 if indices.is_empty() => "one index, except in a function such as `all` or `max`",
            1 => "one index",
            _ => "two indices, row and column",
        };
        let message = format!("`{}` takes {needs}", name.text);
        Err(DescriptionError::new(&name.span, message))
    }

    fn resolve(&self, name: &Token) -> Parsed<FieldId> {
        let text = name.text;
        self.lookup(text).ok_or_else(|| {
            let names = self.visible.iter().map(|&id| &self.fields[id].name);
            let nearest = names.min_by_key(|known| strsim::damerau_levenshtein(known, text));
            let hint = match nearest {
                _ if self.fields.iter().any(|field| field.name == text) => {
                    "; it was declared inside a `{ }` block, and cannot be used after that block"
                        .into()
                }
                Some(nearest) => format!("; did you mean `{nearest}`?"),
                None => "; a name can be used only after it is declared".into(),
            };
            DescriptionError::new(&name.span, format!("unknown name `{text}`{hint}"))
        })
    }

    /// Works out operations on constants once, here, where a fault can be pointed at.
    fn folded(&self, expression: Expression, start: usize) -> Parsed<Expression> {
        let is_place = &mut |part: &Expression| matches!(part, Expression::Place(_));
        if !expression.fields().is_empty() || expression.any(is_place) || expression.reads_a_bag() {
            return Ok(expression);
        }
        let value = Scope::new(&[]).value(&expression);
        let message = "this number is too large, divides by zero or has a negative exponent";
        value.map(Expression::Constant).ok_or_else(|| self.tokens.error_from(start, message))
    }

    /// Copies count as terms, or a short text could stand for an enormous expression.
    fn copy(&mut self, expression: &Expression) -> Parsed<Expression> {
        let mut terms = 0;
        expression.any(&mut |_| {
            terms += 1;
            false
        });
        self.count_terms(terms)?;
        Ok(expression.clone())
    }

    fn count_terms(&mut self, terms: usize) -> Parsed<()> {
        self.terms += terms;
        if self.terms > MAX_TERMS {
            let message = format!("an expression may have at most {MAX_TERMS} terms");
            return Err(DescriptionError::new(&self.tokens.peek().span, message));
        }
        Ok(())
    }
}
