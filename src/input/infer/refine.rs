//! Tests each guess of a draft against the problem's validator.
//!
//! From a reading whose inputs the validator accepts, each slot in turn is made as wide as keeps
//! it so. A bound is then sought between the last claim accepted and the first rejected.

use super::draft::Draft;
use super::evidence::is_numeric;
use super::slot::{Claim, Level, Term};

/// Tiny rounds meet the lower bounds, and later ones have room for repeats and disorder.
const ROUNDS: [u64; 28] = [
    0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 30, 34, 38, 42, 46, 50, 55, 60, 65, 70, 75,
    80, 85, 90,
];
/// Inputs go to the validator so many at a time.
const BATCH: usize = 4;

/// Says whether all the inputs are legal; `None` ends the refining.
type Validator<'a> = &'a mut dyn FnMut(&[Vec<u8>]) -> Option<bool>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refined {
    /// `Likely` is the widest reading that the validator allows, and none goes beyond it.
    Wholly,
    /// Only some slots were put to the validator before the time ran out.
    Partly,
    /// No reading satisfies it, so a rejection says nothing about any one slot.
    Rejected,
}

struct Refiner<'a> {
    /// Between tests, its chosen claims give legal inputs.
    draft: &'a mut Draft,
    validator: Validator<'a>,
}

pub(crate) fn refine(draft: &mut Draft, validator: Validator) -> Refined {
    Refiner { draft, validator }.run().unwrap_or(Refined::Partly)
}

impl Refiner<'_> {
    fn run(&mut self) -> Option<Refined> {
        let mut levels = [Level::Likely, Level::Smaller, Level::Seen].into_iter();
        loop {
            let Some(level) = levels.next() else { return Some(Refined::Rejected) };
            self.draft.choose(level);
            if self.is_legal()? {
                break;
            }
        }
        // From the last slot to the first, so that sizes grow last and most trials are small.
        for place in (0..self.draft.slots().len()).rev() {
            self.widen(place)?;
            self.bisect(place)?;
            self.draft.slot(place).settle();
        }
        Some(Refined::Wholly)
    }

    fn widen(&mut self, place: usize) -> Option<()> {
        let accepted = self.draft.slot(place).chosen;
        for wider in (accepted + 1..self.draft.slot(place).claims.len()).rev() {
            self.draft.slot(place).chosen = wider;
            if self.is_legal()? {
                return Some(());
            }
        }
        self.draft.slot(place).chosen = accepted;
        Some(())
    }

    /// Adds and chooses a claim between two numbers, of which only the first was accepted.
    fn bisect(&mut self, place: usize) -> Option<()> {
        let slot = self.draft.slot(place);
        let choice = slot.chosen;
        let [
            Claim { term: Term::Integer(start), .. },
            Claim { term: Term::Integer(mut rejected), .. },
            ..,
        ] = slot.claims[choice..]
        else {
            return Some(());
        };
        let mut accepted = start;
        slot.chosen += 1;
        slot.claims.insert(choice + 1, slot.claims[choice].clone());
        while accepted.abs_diff(rejected) > 1 {
            let middle = accepted.midpoint(rejected);
            self.draft.slot(place).claims[choice + 1].term = Term::Integer(middle);
            *(if self.is_legal_at(middle)? { &mut accepted } else { &mut rejected }) = middle;
        }
        self.draft.slot(place).claims[choice + 1].term = Term::Integer(accepted);
        if accepted == start || !self.is_legal()? {
            self.draft.slot(place).chosen = choice;
        }
        Some(())
    }

    fn is_legal(&mut self) -> Option<bool> {
        let Ok(description) = self.draft.chosen() else { return Some(false) };
        for rounds in ROUNDS.chunks(BATCH) {
            let inputs: Result<Vec<_>, _> =
                rounds.iter().map(|&round| description.generate(0, round)).collect();
            if !inputs.map_or(Some(false), |inputs| (self.validator)(&inputs))? {
                return Some(false);
            }
        }
        // Conditions may rule out having every size at its largest at once.
        description
            .generate_scaled(0, 1.0)
            .map_or(Some(true), |largest| (self.validator)(&[largest.input]))
    }

    /// A quicker test, on a few inputs that hold this bound as a number or as a string's length.
    fn is_legal_at(&mut self, bound: i64) -> Option<bool> {
        let Ok(description) = self.draft.chosen() else { return Some(false) };
        let largest =
            std::iter::once_with(|| Some(description.generate_scaled(0, 1.0).ok()?.input));
        let inputs = ROUNDS.iter().map(|&round| description.generate(0, round).ok()).chain(largest);
        let (word, length) = (bound.to_string().into_bytes(), usize::try_from(bound).ok());
        let (mut as_number, mut as_length) = (Vec::new(), Vec::new());
        for input in inputs.map_while(|input| input) {
            let words = || input.split(u8::is_ascii_whitespace);
            if words().any(|it| it == word) {
                as_number.push(input);
            } else if words().any(|it| !is_numeric(it) && Some(it.len()) == length) {
                as_length = vec![input];
            }
            if as_number.len() == 2 {
                break;
            }
        }
        let inputs = [as_number, as_length].concat();
        Some(!inputs.is_empty() && (self.validator)(&inputs)?)
    }
}
