//! What a run is for, which decides how far it may rely on a warm start.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Purpose {
    /// Its result is a verdict, or data that is kept. Only Python starts warm.
    #[default]
    Verdict,
    /// It looks for a failure. Any program starts warm, and an ordinary run decides each failure.
    Search,
    /// Failures are common, as among mutants or while shrinking. Any program starts warm, and the
    /// caller confirms what it reports.
    Screening,
    /// It starts in the ordinary way: to confirm what a search has found, or to measure exactly.
    Confirmation,
}
