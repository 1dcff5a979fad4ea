//! Sources as trees: their variables, loops and printing statements, and copies with probes.
//!
//! The parser is tree-sitter's, which sees no headers and expands no macros. So everything that is
//! found here is a guess, until a compiler and the cases have confirmed it.

mod constants;
mod construct;
mod expressions;
mod file;
mod format;
mod loops;
mod printers;
mod probed;
mod site;
mod variables;
mod wrap;

pub(crate) use constants::{constant_value, constants};
pub(crate) use construct::Construct;
pub(crate) use expressions::{Expressions, has_effect};
pub(crate) use file::{SourceFile, ancestors, children, descendants, field, line_of};
pub(crate) use format::{Conversion, conversions, with_conversions};
pub(crate) use loops::deciding_variables;
pub(crate) use printers::Printers;
pub(crate) use probed::{Narrowing, Probed, TIME_VARIABLE};
pub(crate) use site::{Role, Site, Sites};
pub(crate) use variables::{Shape, Variable, Variables};
pub(crate) use wrap::Wrap;
