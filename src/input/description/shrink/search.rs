//! The state of a shrink: the input in hand, and the verdicts already paid for.

use std::collections::HashMap;

use crate::input::description::model::{Description, Record};
use crate::input::description::{repair, tree};

/// The clock is read only through `fails`, so the search stops by itself after handling this many
/// values without reason to call it.
const MAX_IDLE_VALUES: usize = 50_000_000;

/// The search must end now.
pub(super) struct Stop;

pub(super) type Searched<T = ()> = Result<T, Stop>;

/// A valid input.
#[derive(Clone)]
pub(super) struct Candidate {
    pub text: Vec<u8>,
    pub record: Record,
    pub values: usize,
    /// How far the values are from zero, or from the first letter.
    weight: u128,
}

impl Candidate {
    pub fn new(description: &Description, text: Vec<u8>, mut record: Record) -> Self {
        let (mut values, mut weight) = (0, 0);
        tree::for_each_field(
            &description.steps,
            &mut record,
            &mut Vec::new(),
            &mut |_, _, cells| {
                values += cells.len();
                for &cell in cells.iter() {
                    weight += 2 * u128::from(cell.unsigned_abs()) + u128::from(cell < 0);
                }
            },
        );
        Self { text, record, values, weight }
    }

    pub fn read(description: &Description, text: Vec<u8>) -> Option<Self> {
        let record = description.record(&text, false).ok()?;
        Some(Self::new(description, text, record))
    }

    pub fn is_simpler_than(&self, other: &Self) -> bool {
        (self.values, self.weight, &self.text) < (other.values, other.weight, &other.text)
    }
}

pub(super) struct ShrinkSearch<'a> {
    pub description: &'a Description,
    /// Always fails.
    pub current: Candidate,
    /// How many times `current` has got simpler.
    pub gains: usize,
    /// How many times `fails` has been called.
    pub calls: usize,
    fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    verdicts: HashMap<blake3::Hash, bool>,
    idle_values: usize,
}

impl<'a> ShrinkSearch<'a> {
    pub fn new(
        description: &'a Description,
        failing: Candidate,
        fails: &'a mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Self {
        Self {
            description,
            verdicts: HashMap::from([(blake3::hash(&failing.text), true)]),
            current: failing,
            gains: 0,
            calls: 0,
            fails,
            idle_values: 0,
        }
    }

    /// Edits a copy of the current input, and keeps it if it is valid, simpler and still fails.
    pub fn attempt(&mut self, edit: impl FnOnce(&Description, &mut Record)) -> Searched<bool> {
        self.idle_values += self.current.values + 1;
        if self.idle_values > MAX_IDLE_VALUES {
            return Err(Stop);
        }
        let mut record = self.current.record.clone();
        edit(self.description, &mut record);
        let candidate = repair::write(self.description, record)
            .filter(|text| *text != self.current.text)
            .and_then(|text| Candidate::read(self.description, text))
            .filter(|candidate| candidate.is_simpler_than(&self.current));
        match candidate {
            Some(candidate) if self.still_fails(&candidate.text)? => {
                self.current = candidate;
                self.gains += 1;
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub fn still_fails(&mut self, text: &[u8]) -> Searched<bool> {
        let key = blake3::hash(text);
        if let Some(&verdict) = self.verdicts.get(&key) {
            return Ok(verdict);
        }
        let verdict = (self.fails)(text).ok_or(Stop)?;
        self.verdicts.insert(key, verdict);
        self.calls += 1;
        self.idle_values = 0;
        Ok(verdict)
    }
}
