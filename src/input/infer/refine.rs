//! Tests each guess of a draft against the problem's validator.
//!
//! From a reading whose inputs the validator accepts, each slot in turn is made as wide as keeps
//! it so. A bound is then sought between the last claim accepted and the first rejected.

use super::draft::Draft;
use super::evidence::is_numeric;
use super::slot::{Claim, Level, Slot};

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
    draft: &'a mut Draft,
    /// A reading whose inputs are legal.
    choices: Vec<usize>,
    validator: Validator<'a>,
}

pub(crate) fn refine(draft: &mut Draft, validator: Validator) -> Refined {
    Refiner { draft, choices: Vec::new(), validator }.run().unwrap_or(Refined::Partly)
}

impl Refiner<'_> {
    fn run(&mut self) -> Option<Refined> {
        let mut levels = [Level::Likely, Level::Smaller, Level::Seen].into_iter();
        loop {
            let Some(level) = levels.next() else { return Some(Refined::Rejected) };
            self.choices = self.draft.choices(level);
            if self.is_legal()? {
                break;
            }
        }
        // From the last slot to the first, so that sizes grow last and most trials are small.
        for place in (0..self.choices.len()).rev() {
            self.widen(place)?;
            self.bisect(place)?;
            let choice = self.choices[place];
            self.slot(place).settle(choice);
        }
        Some(Refined::Wholly)
    }

    fn slot(&mut self, place: usize) -> &mut Slot {
        self.draft.slots_mut().nth(place).expect("there is a slot for each choice")
    }

    fn widen(&mut self, place: usize) -> Option<()> {
        let accepted = self.choices[place];
        for wider in (accepted + 1..self.slot(place).0.len()).rev() {
            self.choices[place] = wider;
            if self.is_legal()? {
                return Some(());
            }
        }
        self.choices[place] = accepted;
        Some(())
    }

    /// Adds and chooses a claim between two numbers, of which only the first was accepted.
    fn bisect(&mut self, place: usize) -> Option<()> {
        let choice = self.choices[place];
        let number = |claim: Option<&Claim>| number(&claim?.text);
        let claims = &self.slot(place).0;
        let (Some(start), Some(mut rejected)) =
            (number(claims.get(choice)), number(claims.get(choice + 1)))
        else {
            return Some(());
        };
        let (mut accepted, between) = (start, claims[choice].clone());
        self.slot(place).0.insert(choice + 1, between);
        self.choices[place] += 1;
        while accepted.abs_diff(rejected) > 1 {
            let middle = accepted.midpoint(rejected);
            self.slot(place).0[choice + 1].text = middle.to_string();
            *(if self.is_legal_at(middle)? { &mut accepted } else { &mut rejected }) = middle;
        }
        self.slot(place).0[choice + 1].text = accepted.to_string();
        if accepted == start || !self.is_legal()? {
            self.choices[place] = choice;
        }
        Some(())
    }

    fn is_legal(&mut self) -> Option<bool> {
        let Ok(description) = self.draft.with(&self.choices) else { return Some(false) };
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
        let Ok(description) = self.draft.with(&self.choices) else { return Some(false) };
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

/// The value of a claim such as `50` or `-1e9`.
fn number(text: &str) -> Option<i64> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    digits.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(exponent.parse().ok()?)?)
}
