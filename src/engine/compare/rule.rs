//! What counts as the same output.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// The same words, with any whitespace between them
    #[default]
    Tokens,
    /// The same lines, apart from trailing whitespace and blank lines at the end
    Lines,
    /// The same bytes
    Exact,
}

/// Where another judge's rule departs from the nearest mode.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LineBreaks {
    #[default]
    AsMode,
    /// Between two tokens there must be as many as in the answer. When lines are compared, so
    /// must there be at the end.
    Counted,
    /// Between two tokens there must be some if, and only if, the answer has any.
    Separating,
    /// Of exact bytes: CRLF equals LF, and the last may be missing.
    AnyStyle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub mode: Mode,
    pub line_breaks: LineBreaks,
    pub ignore_case: bool,
    /// With neither tolerance, nothing is read as a number. With both, meeting one is enough.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
    /// No tolerance applies where the answer is written as an integer.
    pub exact_integers: bool,
    pub ignore_prompts: bool,
    /// The share of its points that an output earns if only its format is wrong.
    pub slip_credit: Option<f64>,
}

impl Comparison {
    /// The error that it allows, where absolute and relative ones are not told apart.
    pub fn tolerance(&self) -> Option<f64> {
        self.relative.or(self.absolute)
    }

    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), ..self }
    }
}
