//! Shrinks a failing input. Each candidate is an edit of the input's values, repaired and then read
//! back, so the programs see only valid inputs.
//!
//! `passes` chooses the edits and `search` keeps those that still fail. When they stall, this file
//! starts again from fresh small inputs.

mod cut;
mod passes;

mod search;

use super::error::Violation;
use super::model::{Description, Role};
use super::{generate, repair, tree};
use crate::base::random::Random;
use search::{Candidate, Searched, ShrinkSearch};

/// Fresh inputs to try once editing has stalled; fewer when there is little left to gain.
const MAX_FRESH_INPUTS: usize = 250;
/// How many fresh failures may shrink to nothing better before the search ends.
const MAX_FRUITLESS_RESTARTS: usize = 4;

impl Description {
    /// The smallest valid input found for which `fails` says `Some(true)`; `None` ends the search.
    ///
    /// `input` is taken to fail and may be loosely spaced. It comes back unchanged if nothing
    /// else fails.
    pub fn shrink(
        &self,
        input: &[u8],
        fails: &mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Result<Vec<u8>, Violation> {
        let record = self.record(input, false).or_else(|_| self.record(input, true))?;
        let original = Candidate::new(self, input.to_vec(), record);
        let mut search = ShrinkSearch::new(self, original, fails);
        let mut best = None;
        // A stop only ends the search early: whatever it holds by then still fails.
        let _ = run(&mut search, &mut best);
        Ok(match best {
            Some(best) if best.is_simpler_than(&search.current) => best.text,
            _ => search.current.text,
        })
    }
}

/// `best` holds the simplest input while the search works on another.
fn run(search: &mut ShrinkSearch, best: &mut Option<Candidate>) -> Searched {
    search.descend()?;
    search.polish()?;
    tidy(search)?;
    let mut random = Random::new(0);
    let mut fruitless = 0;
    let best = best.insert(search.current.clone());
    for _ in 0..MAX_FRESH_INPUTS.min(best.values.saturating_pow(2) / 2) {
        if best.values > passes::SMALL_INPUT || fruitless == MAX_FRUITLESS_RESTARTS {
            break;
        }
        if let Some(fresh) = fresh_input(search.description, best, &mut random)
            && search.still_fails(&fresh.text)?
        {
            search.current = fresh;
            search.descend()?;
            if search.current.values < best.values {
                search.polish()?;
                *best = search.current.clone();
            } else {
                fruitless += 1;
            }
        }
    }
    Ok(())
}

/// Puts a loosely spaced input that no edit improved into the strict layout, if it fails so too.
fn tidy(search: &mut ShrinkSearch) -> Searched {
    let text = repair::write(search.description, search.current.record.clone());
    if let Some(tidied) = text.and_then(|text| Candidate::read(search.description, text))
        && search.still_fails(&tidied.text)?
    {
        search.current = tidied;
    }
    Ok(())
}

/// Edits can stall far from the smallest failure, so this looks elsewhere: at an input smaller
/// than `best` or, where there are data sets, at a whole file of smaller ones for one call.
fn fresh_input(
    description: &Description,
    best: &mut Candidate,
    random: &mut Random,
) -> Option<Candidate> {
    let sites = tree::sites(description, &mut best.record, passes::SMALL_INPUT);
    let (set_counts, sizes): (Vec<_>, Vec<_>) =
        sites.iter().partition(|site| description.fields[site.field].role == Role::SetCount);
    let largest = sizes.iter().map(|site| site.size).max()?;
    let sets = set_counts.first().map(|site| site.size.max(1));
    // One value is the count of data sets, and one more must go.
    let ceiling = best.values.checked_sub(2)? / sets.unwrap_or(1);
    let size = random.between(1, largest.clamp(1, passes::SMALL_INPUT) as i64);
    let fresh = generate::small(description, size, ceiling, random)?;
    Candidate::read(description, fresh).filter(|fresh| sets.is_some() || fresh.values < best.values)
}
