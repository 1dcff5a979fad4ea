//! Function calls as inputs: the values in them, and other calls that are like the known ones.
//!
//! One notation covers the literals of Python, Java, C, C++ and JavaScript. A value keeps its own
//! spelling, so a generated call is in the language of the call that it was made from.

mod equality;
mod expected;
mod expression;
mod generate;
mod literal;
mod relation;
mod shape;
mod shrink;
mod signatures;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use equality::{Dialect, Equality};
pub(crate) use expected::Expected;
pub(crate) use expression::Call;
pub(crate) use signatures::Signatures;
pub(crate) use value::{Kind, Value, last_name};
