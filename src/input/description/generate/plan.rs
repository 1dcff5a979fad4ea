//! Decides how large an input should be.

use super::values::Distribution;
use crate::base::random::Random;
use crate::input::description::expression::FieldId;
use crate::input::description::model::{Field, MAX_VALUES, Role};

/// How far sizes may go above their lower bounds.
#[derive(Debug, Clone, Copy)]
struct Reach {
    sets: i64,
    length: i64,
    side: i64,
}

const fn reach(sets: i64, length: i64, side: i64) -> Reach {
    Reach { sets, length, side }
}

/// Ordinary rounds, small to large, each with its share in a thousand. The shares fall as the
/// cost rises, so that no tier takes most of the time.
const TIERS: [(usize, Reach); 8] = [
    (120, reach(100, 3, 2)),
    (220, reach(100, 5, 4)),
    (250, reach(100, 8, 5)),
    (190, reach(100, 12, 7)),
    (120, reach(40, 30, 11)),
    (70, reach(10, 120, 20)),
    (27, reach(3, 1200, 50)),
    (3, reach(1, 12_000, 130)),
];
const LARGEST: Reach = reach(1, 4_000_000, 3000);
/// The shrinker asks for hundreds of packed inputs, and can do without any one of them.
const MAX_PACKED_WORK: usize = 200_000;
/// These rounds have one data set and grow from the smallest input there is.
const OPENING_ROUNDS: u64 = 12;
/// Each further tier opens after this many rounds.
const ROUNDS_PER_TIER: u64 = 10;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// Anywhere within reach, the ends favoured.
    Varied,
    Largest,
    /// One size at its largest and the others small: a thin grid, or a file of tiny data sets.
    Stretched(FieldId),
    /// Every size at this share of its largest, and plainly random values.
    Fraction(f64),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Plan {
    pub aim: Aim,
    reach: Reach,
    /// The most values that one data set may hold.
    pub set_ceiling: usize,
    /// The most steps and cells that one attempt may take.
    pub max_work: usize,
    /// Where all values come from, if that is not left to chance.
    pub values: Option<Distribution>,
    /// Each list counts up from its lowest value.
    pub counts_up: bool,
}

impl Plan {
    fn new(aim: Aim, reach: Reach) -> Self {
        Self {
            aim,
            reach,
            set_ceiling: usize::MAX,
            max_work: MAX_VALUES,
            values: None,
            counts_up: false,
        }
    }

    pub fn for_round(
        round: u64,
        fields: &[Field],
        may_be_large: bool,
        random: &mut Random,
    ) -> Self {
        if round < OPENING_ROUNDS {
            let size = round.div_ceil(3) as i64;
            return Self::new(Aim::Varied, reach(0, size, size));
        }
        // Often at first, so that a short search meets the limits, and then rarely. The periods
        // are prime so that the costly rounds do not all fall to one of several workers.
        let period = if round < 1000 { 127 } else { 601 };
        if may_be_large && round.is_multiple_of(period) {
            return Self::new(Aim::Largest, LARGEST);
        }
        let is_rare_round = may_be_large && round % period == period / 2;
        let stretchable: Vec<_> = (0..fields.len())
            .filter(|&id| fields[id].role != Role::Value)
            .filter(|&id| is_rare_round || fields[id].extent.1 <= 1000.0)
            .collect();
        if !stretchable.is_empty() && (is_rare_round || random.chance(3)) {
            return Self::new(Aim::Stretched(*random.pick(&stretchable)), reach(1, 3, 2));
        }
        let open = (round / ROUNDS_PER_TIER + 1).min(TIERS.len() as u64);
        Self::ordinary(open as usize, random)
    }

    /// One of the first `open` tiers.
    fn ordinary(open: usize, random: &mut Random) -> Self {
        let mut ticket = random.below(TIERS[..open].iter().map(|tier| tier.0).sum());
        let mut tier = 0;
        while ticket >= TIERS[tier].0 {
            ticket -= TIERS[tier].0;
            tier += 1;
        }
        Self::new(Aim::Varied, TIERS[tier].1)
    }

    /// The rounds take turns: random values, the highest, any shape, many small parts, the lowest,
    /// and values that count up.
    pub fn sized(size: i64, round: u64, fields: &[Field], random: &mut Random) -> Self {
        let length = size.min(LARGEST.length);
        let side = length.min(3 * length.isqrt()).min(LARGEST.side);
        let plan = Self::new(Aim::Largest, reach(0, length, side));
        let sizes: Vec<_> =
            (0..fields.len()).filter(|&id| fields[id].role != Role::Value).collect();
        match round % 6 {
            0 => Self { values: Some(Distribution::Uniform), ..plan },
            1 => Self { values: Some(Distribution::Highest), ..plan },
            3 if !sizes.is_empty() && length == LARGEST.length => {
                Self::new(Aim::Stretched(*random.pick(&sizes)), reach(1, 3, 2))
            }
            4 => Self { values: Some(Distribution::Lowest), ..plan },
            5 => Self { counts_up: true, ..plan },
            _ => plan,
        }
    }

    pub fn scaled(fraction: f64) -> Self {
        Self::new(Aim::Fraction(fraction), reach(0, i64::MAX, i64::MAX))
    }

    /// Many data sets, each of at most `set_ceiling` values.
    pub fn packed(size: i64, set_ceiling: usize) -> Self {
        Self {
            set_ceiling,
            max_work: MAX_PACKED_WORK,
            ..Self::new(Aim::Varied, reach(100, size, size))
        }
    }

    pub fn is_scaled(&self) -> bool {
        matches!(self.aim, Aim::Fraction(_))
    }

    /// What to try when this plan's input was too large.
    pub fn smaller(self) -> Self {
        let Reach { sets, length, side } = self.reach;
        let aim = match self.aim {
            Aim::Stretched(_) => Aim::Varied,
            other => other,
        };
        let reach = reach(sets / 8, length / 8, side / 8);
        Self { aim, reach, ..self }
    }

    /// What to try after `attempts` inputs could not meet the constraints.
    pub fn after_failure(self, attempts: usize, random: &mut Random) -> Self {
        match self.aim {
            Aim::Fraction(_) => self,
            _ if attempts < 3 => self,
            _ => {
                let tier = random.below((attempts / 3).min(TIERS.len()));
                let reach = Reach { sets: TIERS[tier].1.sets >> random.below(8), ..TIERS[tier].1 };
                Self::new(Aim::Varied, reach)
            }
        }
    }

    /// A size in `low..=high`. It strays further with `retries`, as the one aimed at may be
    /// forbidden.
    pub fn size(
        &self,
        (id, field): (FieldId, &Field),
        (low, high): (i64, i64),
        retries: usize,
        random: &mut Random,
    ) -> i64 {
        let reach = match field.role {
            _ if self.aim == Aim::Stretched(id) => LARGEST.length,
            Role::SetCount => self.reach.sets,
            Role::Side => self.reach.side,
            Role::Length | Role::Value => self.reach.length,
        };
        let slack = retries as i64 / 2;
        // Zero data sets would test nothing.
        let floor = low.max(i64::from(field.role == Role::SetCount));
        let top = high.min(floor.saturating_add(reach).saturating_add(slack));
        let aimed = match self.aim {
            Aim::Fraction(fraction) => {
                let largest = if field.extent.1.is_finite() { field.extent.1 } else { high as f64 };
                if fraction >= 1.0 { top } else { (fraction * largest).round() as i64 }
            }
            Aim::Largest if field.role != Role::SetCount => top,
            Aim::Stretched(stretched) if stretched == id => top,
            _ => {
                return match (random.below(10), field.role) {
                    (0, _) => floor.min(top),
                    (1 | 2, _) | (3..=6, Role::SetCount) => top,
                    _ => random.between(low, top),
                };
            }
        };
        let strayed = aimed.saturating_add(random.between(-slack, slack));
        strayed.clamp(low, top)
    }
}
