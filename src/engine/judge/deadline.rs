//! The time budget of a search.

use std::time::{Duration, Instant};

use super::engine::Engine;
use crate::base::error::{Error, Result};

/// Says when work must stop: when its time is up, or when the user interrupts it.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    engine: &'a Engine,
    /// `None` if there is no time limit.
    end: Option<Instant>,
}

impl Engine {
    pub fn deadline(&self, budget: Duration) -> Deadline<'_> {
        Deadline { engine: self, end: Instant::now().checked_add(budget) }
    }

    pub fn no_deadline(&self) -> Deadline<'_> {
        Deadline { engine: self, end: None }
    }
}

impl Deadline<'_> {
    pub fn has_passed(&self) -> bool {
        self.end.is_some_and(|end| Instant::now() > end)
    }

    pub fn must_stop(&self) -> bool {
        self.engine.is_cancelled() || self.has_passed()
    }

    /// An earlier deadline, after `share` of the time that is left.
    pub fn after_share(self, share: f64) -> Self {
        let now = Instant::now();
        let end = self.end.map(|end| now + end.saturating_duration_since(now).mul_f64(share));
        Self { end, ..self }
    }

    /// This deadline, or a later one if that leaves less than `time`.
    pub fn leaving_at_least(self, time: Duration) -> Self {
        Self {
            end: self.end.zip(Instant::now().checked_add(time)).map(|(end, least)| end.max(least)),
            ..self
        }
    }

    /// Fails if the user has interrupted the work.
    pub fn check_interrupt(&self) -> Result<()> {
        if self.engine.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// The result of `work`, or `None` if the deadline cut it short. An interrupt is an error.
    pub fn unless_late<T>(&self, work: Result<T>) -> Result<Option<T>> {
        self.check_interrupt()?;
        match work {
            Err(error) if error.is_cancelled() => Ok(None),
            work => work.map(Some),
        }
    }
}
