//! Tests each guess of a draft against the problem's validator.
//!
//! From a reading whose inputs the validator accepts, each guess in turn is made as wide as keeps
//! it so.

use super::draft::Draft;
use super::slot::Level;

/// Tiny rounds meet the lower bounds, and later ones have room for repeats and disorder.
const ROUNDS: [u64; 28] = [
    0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 18, 21, 24, 27, 30, 34, 38, 42, 46, 50, 55, 60, 65, 70, 75,
    80, 85, 90,
];
/// Inputs go to the validator so many at a time.
const BATCH: usize = 4;

/// Says whether all the inputs are legal; `None` ends the refining.
type Validator<'a> = &'a mut dyn FnMut(&[Vec<u8>]) -> Option<bool>;

/// Makes `Likely` the widest reading that the validator allows, and drops all beyond it. Where no
/// reading satisfies it, a rejection says nothing about any one guess: the draft is then left as
/// it is, and the answer is `false`.
pub(crate) fn refine(draft: &mut Draft, validator: Validator) -> bool {
    let levels = [Level::Likely, Level::Smaller, Level::Seen].into_iter();
    let mut readings = levels.map(|level| draft.choices(level));
    let Some(mut choices) =
        readings.find(|choices| is_legal(draft, choices, validator) == Some(true))
    else {
        return false;
    };
    widen(draft, &mut choices, validator);
    for (slot, choice) in draft.slots_mut().zip(choices) {
        slot.0.truncate(choice + 1);
        for claim in &mut slot.0 {
            claim.until = claim.until.min(Level::Smaller);
        }
        slot.0[choice].until = Level::Any;
    }
    true
}

/// Goes from the last guess to the first, so that sizes grow last and most trials are small.
fn widen(draft: &Draft, choices: &mut [usize], validator: Validator) -> Option<()> {
    let claims: Vec<_> = draft.slots().map(|slot| slot.0.len()).collect();
    for (place, claims) in claims.into_iter().enumerate().rev() {
        for wider in (choices[place] + 1..claims).rev() {
            let mut tried = choices.to_vec();
            tried[place] = wider;
            if is_legal(draft, &tried, validator)? {
                choices[place] = wider;
                break;
            }
        }
    }
    Some(())
}

fn is_legal(draft: &Draft, choices: &[usize], validator: Validator) -> Option<bool> {
    let Ok(description) = draft.with(choices) else { return Some(false) };
    for rounds in ROUNDS.chunks(BATCH) {
        let inputs: Result<Vec<_>, _> =
            rounds.iter().map(|&round| description.generate(0, round)).collect();
        if !inputs.map_or(Some(false), |inputs| validator(&inputs))? {
            return Some(false);
        }
    }
    // Conditions may rule out having every size at its largest at once.
    description.generate_scaled(0, 1.0).map_or(Some(true), |largest| validator(&[largest.input]))
}
