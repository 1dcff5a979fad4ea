//! Shapes long parts from a spread of their lines, until a whole layout is worth reading in full.
//!
//! The search tries hundreds of ways to count out an input, and cannot read a large one for each.

use std::rc::Rc;

use super::evidence::Evidence;
use super::part::{Layout, Part};
use super::shape::Sighting;
use super::size::Variable;

/// About how many lines stand for a part that has at least twice as many.
const SPREAD: usize = 100;

/// A part whose shape and cost come from some of its lines, with what was known before it.
pub(super) struct Estimate {
    before: Layout,
    variables: Vec<Variable>,
    used: Vec<Variable>,
    cost: u32,
}

/// The lines that stand for `part`, as [`Part::lines`] gives them, if they need not be all.
///
/// Both ends of every run are among them, as that is where a wrong count shows.
pub(super) fn spread(part: &Part) -> Option<Vec<(usize, usize)>> {
    let stride = part.runs.iter().map(ExactSizeIterator::len).sum::<usize>() / SPREAD;
    // The words of a single line may count later parts, so its shape must not change afterwards.
    if stride < 2 || part.count.is_none() {
        return None;
    }
    let lines = part.runs.iter().filter(|run| !run.is_empty()).flat_map(|run| {
        let numbers = (1..run.len()).step_by(stride).chain([run.len()]);
        numbers.map(|number| (run.start + number - 1, number))
    });
    Some(lines.collect())
}

impl Estimate {
    pub fn new(sighting: Sighting, cost: u32) -> Self {
        let Sighting { layout, variables, used, .. } = sighting;
        Self { before: layout.clone(), variables: variables.to_vec(), used: used.to_vec(), cost }
    }

    /// Gives the part in `layout` the shape and cost of all its lines, if any shape fits them.
    pub fn settle(&self, evidence: &Evidence, layout: &mut Layout) -> Option<()> {
        let Self { before, variables, used, .. } = self;
        let part = Rc::make_mut(&mut layout.parts[before.parts.len()]);
        let lines: &Vec<_> = &part.lines().collect();
        let (shape, cost) =
            Sighting { evidence, layout: before, variables, used, lines, is_repeated: true }
                .cheapest()?;
        part.shape = shape;
        layout.cost = layout.cost + cost - self.cost;
        Some(())
    }
}
