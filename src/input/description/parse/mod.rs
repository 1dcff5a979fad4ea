//! Parses a description by recursive descent.
//!
//! The rules are methods of one `Parser`, in a file for each level of the grammar. A file calls
//! only those after it in this list: `narrowing`, `statements`, `pairs`, `lines`, `declarations`,
//! `types`, `guards`, `expressions`, `parser`, `tokens`. `analysis` works out what holds for every
//! input.

mod analysis;
mod bags;
mod declarations;
mod expressions;
mod guards;
mod lines;
mod narrowing;
mod pairs;
mod parser;
mod statements;
mod tokens;
mod types;

use super::error::DescriptionError;
use super::model::Description;
use parser::Parser;
use tokens::{Class, Parsed, Tokens};

const MAX_BYTES: usize = 16 * 1024;

impl Description {
    pub fn parse(text: &str) -> Parsed<Self> {
        Self::parse_narrowed(text, text.len())
    }

    /// The description in the first `length` bytes of `text`, under the conditions that follow it.
    pub fn parse_narrowed(text: &str, length: usize) -> Parsed<Self> {
        if text.len() > MAX_BYTES {
            let at = text.floor_char_boundary(MAX_BYTES);
            let message = format!("a description may have at most {MAX_BYTES} bytes");
            return Err(DescriptionError::new(&(at..at), message));
        }
        let mut parser = Parser { tokens: Tokens::new(&text[..length])?, ..Parser::default() };
        let mut steps = parser.statements()?;
        if !parser.tokens.is_at(Class::End) {
            return Err(parser.tokens.unexpected("the end of the description"));
        }
        if length < text.len() {
            parser.tokens = Tokens::new(text)?;
            while parser.tokens.peek().span.start < length && !parser.tokens.is_at(Class::End) {
                parser.tokens.advance();
            }
            parser.narrow(&mut steps)?;
        }
        parser.check_bags_are_filled()?;
        let mut fields = parser.fields;
        analysis::assign_roles(&steps, &mut fields);
        Ok(Self { fields, steps })
    }
}
