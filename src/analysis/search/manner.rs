//! The ways of making an input from a description, and how a long search mixes them.

use crate::input::Constants;

/// Between these and the largest sizes lies all that a slow reference can still answer.
const SIZES: [i64; 8] = [20, 40, 70, 130, 300, 1000, 3000, 20_000];
/// So many shapes of the largest inputs are tried.
pub(super) const SHAPES: u64 = 6;
/// By this round, a mixture has tried each shape.
pub(super) const OPENING_ROUNDS: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Manner {
    /// As the source gives them: mostly small, and now and then very large.
    Drawn,
    Small,
    /// A small change to a stored input, or to one that made the program do something new.
    Varied,
    /// Of sizes between the small and the largest, and of those that the source names.
    Growing,
    Largest,
    /// All the kinds from `Small` on, in turns.
    Mixed,
}

impl Manner {
    /// The manner of this round, and the round's number in that manner.
    pub(super) fn of_round(self, round: u64) -> (Self, u64) {
        match round {
            _ if self != Self::Mixed => (self, round),
            // With many programs there may be time for few rounds, so these come early.
            24..OPENING_ROUNDS if round % 16 == 8 => (Self::Largest, round / 16 - 1),
            _ if round % 1024 == 1023 => (Self::Largest, SHAPES + 1 + round / 1024),
            _ if round % 32 == 31 => (Self::Growing, round / 32),
            12.. if round % 2 == 1 => (Self::Varied, round),
            _ => (Self::Small, round),
        }
    }

    pub fn is_large(self) -> bool {
        matches!(self, Self::Growing | Self::Largest)
    }
}

/// The sizes of [`Manner::Growing`], the smallest first.
pub(super) fn sizes(constants: &Constants) -> Vec<i64> {
    let named =
        constants.numbers.iter().copied().filter(|it| (13..SIZES[SIZES.len() - 1]).contains(it));
    let mut sizes: Vec<_> = SIZES.into_iter().chain(named.take(4)).collect();
    sizes.sort_unstable();
    sizes
}
