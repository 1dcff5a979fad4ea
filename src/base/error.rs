//! The grader's own failures. A contestant's failure is a verdict, never an [`Error`].
//!
//! An error is one sentence for people, a kind for programs to match on, and its cause.

use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use crate::base::suggestion::{Note, Suggestion};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = dyn std::error::Error + Send + Sync;

/// Why something could not be judged.
///
/// Its text is meant for people, and already includes that of its
/// [`source`](std::error::Error::source).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    suggestion: Option<Suggestion>,
    /// Only ever read, so a panic cannot leave it half changed.
    source: Option<Arc<AssertUnwindSafe<Box<Cause>>>>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no problem of that name.
    ProblemNotFound,
    /// The problem's files cannot be read, make no sense, or use a feature that is not supported.
    InvalidProblem,
    /// One of the problem's own programs failed, or its data is not what was pinned.
    BadData,
    /// The submission cannot be read, or it is not clear which program it is.
    InvalidSubmission,
    /// The language is unknown, or its tools are not installed.
    NoToolchain,
    /// A `grader.toml` or an [`Options`](crate::Options) value cannot be used.
    InvalidSettings,
    /// The input given to [`solve`](crate::solve) is malformed.
    InvalidInput,
    /// The operating system refused or failed something that the grader needs.
    Io,
    /// The work was called off.
    Cancelled,
    /// None of these. A later release may give such an error a kind of its own.
    Other,
}

impl Error {
    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(message: impl Display) -> Self {
        Self::of(ErrorKind::Other, message)
    }

    pub(crate) fn of(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), suggestion: None, source: None }
    }

    /// A library's failure, in its own words.
    pub(crate) fn caused_by(cause: impl Into<Box<Cause>>) -> Self {
        match cause.into().downcast::<Self>() {
            Ok(ours) => *ours,
            Err(cause) => {
                let kind = if cause.is::<io::Error>() { ErrorKind::Io } else { ErrorKind::Other };
                let error = Self::of(kind, &cause);
                Self { source: Some(Arc::new(AssertUnwindSafe(cause))), ..error }
            }
        }
    }

    pub(crate) fn cancelled() -> Self {
        Self::of(ErrorKind::Cancelled, "interrupted")
    }

    /// A mistake at `span` of `text`, shown with its line.
    pub(crate) fn at(origin: &str, text: &str, span: Range<usize>, message: &str) -> Self {
        let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
        let snippet =
            Snippet::source(text).path(origin).annotation(AnnotationKind::Primary.span(span));
        let group = Level::ERROR.no_name().primary_title(message).element(snippet);
        Self::new(Renderer::plain().render(&[group]))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.kind == ErrorKind::Cancelled
    }

    pub(crate) fn with(self, suggestion: Suggestion) -> Self {
        Self { suggestion: Some(suggestion), ..self }
    }

    pub(crate) fn to_note(&self) -> Note {
        Note { text: self.message.clone(), suggestion: self.suggestion.clone() }
    }

    /// The same failure, with what it happened to in front.
    pub(crate) fn within(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// For a caller that knows whose files were being read: a failure that says no more than
    /// that something went wrong becomes one of `kind`.
    pub(crate) fn or_kind(self, kind: ErrorKind) -> Self {
        match self.kind {
            ErrorKind::Io | ErrorKind::Other => Self { kind, ..self },
            _ => self,
        }
    }
}

pub(crate) trait Context<T>: Sized {
    /// Puts `subject` in front of a failure.
    fn context(self, subject: impl Display) -> Result<T>;

    /// See [`Error::or_kind`].
    fn or_kind(self, kind: ErrorKind) -> Result<T>;

    fn at(self, path: &Path) -> Result<T> {
        self.context(path.display())
    }
}

impl<T, E: Into<Box<Cause>>> Context<T> for Result<T, E> {
    fn context(self, subject: impl Display) -> Result<T> {
        self.map_err(|cause| Error::caused_by(cause).within(subject))
    }

    fn or_kind(self, kind: ErrorKind) -> Result<T> {
        self.map_err(|cause| Error::caused_by(cause).or_kind(kind))
    }
}

/// Returns an error with this message, and with the suggestion that stands before a `=>` or the
/// [`ErrorKind`] that follows `kind =`.
macro_rules! bail {
    (kind = $kind:ident, $($message:tt)*) => {
        return Err($crate::base::error::Error::of(
            $crate::base::error::ErrorKind::$kind,
            format!($($message)*),
        ))
    };
    ($suggestion:expr => $($message:tt)*) => {
        return Err($crate::base::error::Error::new(format!($($message)*)).with($suggestion))
    };
    ($($message:tt)*) => {
        return Err($crate::base::error::Error::new(format!($($message)*)))
    };
}
pub(crate) use bail;

/// The value in `cell`, which `make` computes when it is first needed. An error is kept too.
pub(crate) fn once<T>(
    cell: &std::sync::OnceLock<Result<T>>,
    make: impl FnOnce() -> Result<T>,
) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Clone::clone)
}
