//! The description that a failing input is shrunk by. If it is a guess, the finding says so.

use std::sync::Arc;
use std::time::Duration;

use super::finding::{Finding, Guessed};
use super::trial::{SameFault, Trial};
use crate::analysis::search::Domain;
use crate::analysis::search::guess::Guess;
use crate::base::error::Result;
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text;
use crate::engine::problem::Origin;
use crate::input::Description;
use crate::input::call::Signatures;
use crate::input::infer::{Level, Reading};

pub(crate) enum Basis<'a> {
    Written(&'a Description),
    Guessed(Arc<Guess>, Reading),
    Calls(Arc<Signatures>),
}

impl Basis<'_> {
    /// For an input that fits `guess` at `reading`.
    pub fn guessed(guess: Arc<Guess>, reading: impl Into<Reading>) -> Self {
        let reading = guess.for_shrinking(reading);
        Self::Guessed(guess, reading)
    }

    fn domain(&self) -> Result<Domain> {
        Ok(match self {
            Self::Written(description) => Domain::Text(Description::clone(description)),
            Self::Guessed(guess, reading) => Domain::Text(guess.description(*reading)?),
            Self::Calls(calls) => Domain::Calls(calls.clone()),
        })
    }

    /// How the submission's time grows with the size of its input, in words.
    pub fn growth(&self, trial: &Trial, budget: Duration) -> Result<Option<String>> {
        let Domain::Text(description) = self.domain()? else { return Ok(None) };
        super::growth::measure(trial, &description, budget).map(Some)
    }

    /// Shrinks the finding's input, if it has one, and records what the finding rests on.
    pub fn shrink(
        &self,
        trial: &Trial,
        finding: &mut Finding,
        budget: Duration,
        has_same_fault: SameFault,
    ) -> Result<()> {
        trial.shrink(finding, &self.domain()?, budget, has_same_fault)?;
        if let Self::Calls(calls) = self {
            let (description, evidence) = (calls.in_words(), calls.evidence());
            finding.guessed =
                Some(Guessed { is_of_calls: true, description, evidence, ..Guessed::default() });
        }
        let Self::Guessed(guess, reading) = self else { return Ok(()) };
        let input =
            finding.failure.as_ref().map(|failure| failure.case.input.bytes()).transpose()?;
        let input = input.as_deref().map(text::unix);
        let breaches = |level: Level| {
            let description = guess.description(level)?;
            Result::<_>::Ok(input.as_ref().map(|it| description.breaches(it)).unwrap_or_default())
        };
        finding.guessed = Some(Guessed {
            is_of_calls: false,
            description: guess.text(*reading),
            stated: guess.stated.clone(),
            evidence: guess.evidence,
            is_validated: guess.refined.is_some(),
            is_like_evidence: breaches(Level::Seen)?.is_empty(),
            beyond: breaches(Level::Smaller)?.iter().map(ToString::to_string).collect(),
        });
        // A stored case that stayed as it was owes nothing to the guess.
        if guess.refined.is_none()
            && guess.stated_text().is_none()
            && (!finding.is_of_stored_case || finding.original.is_some())
        {
            let doubt = if guess.draft.is_last_resort {
                "the input description is a poor guess, because no number in the input seems to \
                 give the number of lines"
            } else {
                "the input description is a guess"
            };
            // A generator's inputs are not among the problem's, so they cannot be guessed again.
            let Origin { name, credit, .. } = trial.oracle.judge.problem.origin();
            let suggestion = if guess.stated.is_none() && credit.starts_with("https://") {
                Suggestion::ReadStatement(credit.clone())
            } else if finding.is_original_surer {
                Suggestion::DescribeInput
            } else {
                Suggestion::Infer(name.clone())
            };
            finding.notes.push(Note::new(doubt).with(suggestion));
        }
        Ok(())
    }
}
