//! The answer to a call.

use super::value::{Value, last_name};
use crate::base::model::{PRINTS, RAISES};

pub(crate) enum Expected {
    Returns(Value),
    /// The name of the exception's class, without its package.
    Raises(String),
    /// For a function that returns nothing.
    Prints(String),
}

impl Expected {
    pub fn parse(answer: &str) -> Option<Self> {
        let answer = answer.trim_start_matches('\u{feff}').trim();
        if let Some(name) = answer.strip_prefix(RAISES) {
            let is_name = name.chars().all(|it| it.is_alphanumeric() || "_.:$".contains(it));
            return is_name.then(|| Self::Raises(last_name(name).to_owned()));
        }
        match answer.strip_prefix(PRINTS).map(Value::parse) {
            Some(Some(Value::Text(output, _))) => Some(Self::Prints(output)),
            Some(_) => None,
            None => Value::parse(answer).map(Self::Returns),
        }
    }
}
