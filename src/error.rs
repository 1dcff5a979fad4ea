//! The grader's own failures. A contestant's failure is a verdict, never an [`Error`].

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be judged. Its text is meant for people.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: Kind,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The work was called off.
    Cancelled,
    /// No language or toolchain here can run a program.
    NoToolchain,
    /// Test data could not be made, or breaks a pin.
    BadData,
    Other,
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::of(Kind::Other, message)
    }

    pub(crate) fn of(kind: Kind, message: impl Display) -> Self {
        let message = message.to_string();
        Self { kind, message }
    }

    pub(crate) fn cancelled() -> Self {
        Self::of(Kind::Cancelled, "interrupted")
    }

    /// A mistake at `span` of `text`, shown with its line.
    pub(crate) fn at(origin: &str, text: &str, span: Range<usize>, message: &str) -> Self {
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let snippet = Snippet::source(text).path(origin).annotation(AnnotationKind::Primary.span(span));
        let group = Level::ERROR.no_name().primary_title(message).element(snippet);
        Self::new(Renderer::plain().render(&[group]))
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.kind == Kind::Cancelled
    }

    /// The same failure, with what it happened to in front.
    pub(crate) fn within(self, subject: impl Display) -> Self {
        Self::of(self.kind, format!("{subject}: {}", self.message))
    }
}

pub(crate) trait Context<T>: Sized {
    /// Puts `subject` in front of a failure.
    fn context(self, subject: impl Display) -> Result<T>;

    fn at(self, path: &Path) -> Result<T> {
        self.context(path.display())
    }
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, subject: impl Display) -> Result<T> {
        self.map_err(|cause| Error::new(format!("{subject}: {cause}")))
    }
}

macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use bail;
