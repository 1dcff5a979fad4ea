//! What can be wrong with a description, or with an input that should follow one.

use std::ops::Range;

/// A fault in the description itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct DescriptionError {
    /// Bytes of the description's text, on character boundaries.
    pub span: Range<usize>,
    pub message: String,
}

/// The first place where an input departs from its description.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub(crate) struct Violation {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl DescriptionError {
    pub(super) fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}
