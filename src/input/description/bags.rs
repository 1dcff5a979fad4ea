//! What queries have put in and taken out so far: the state behind `put`, `take` and `held`.

use std::collections::HashMap;

use crate::base::random::Random;

/// How many earlier changes are looked at to find an element that is still there.
const PICKS: usize = 32;

/// A bag's number, and the units of an element's values.
type Element = (usize, Vec<i128>);

/// Multisets, with a way back to any earlier point.
#[derive(Default)]
pub(super) struct Bags {
    counts: HashMap<Element, usize>,
    sizes: HashMap<usize, usize>,
    /// Each change, and whether it was an addition.
    changes: Vec<(Element, bool)>,
}

impl Bags {
    /// False if the element is to be taken, but is not there.
    pub fn change(&mut self, element: Element, is_added: bool) -> bool {
        let is_possible = is_added || self.count(&element) > 0;
        if is_possible {
            self.apply(element.clone(), is_added);
            self.changes.push((element, is_added));
        }
        is_possible
    }

    fn apply(&mut self, element: Element, is_added: bool) {
        for count in
            [self.sizes.entry(element.0).or_default(), self.counts.entry(element).or_default()]
        {
            *count = if is_added { *count + 1 } else { *count - 1 };
        }
    }

    pub fn count(&self, element: &Element) -> usize {
        self.counts.get(element).copied().unwrap_or(0)
    }

    pub fn size(&self, bag: usize) -> usize {
        self.sizes.get(&bag).copied().unwrap_or(0)
    }

    pub fn changes(&self) -> usize {
        self.changes.len()
    }

    /// Undoes all but the first `kept` changes.
    pub fn undo(&mut self, kept: usize) {
        for (element, was_added) in
            self.changes.split_off(kept.min(self.changes.len())).into_iter().rev()
        {
            self.apply(element, !was_added);
        }
    }

    /// The values of some element of `bag`. `None` if none is found soon.
    pub fn pick(&self, bag: usize, random: &mut Random) -> Option<&[i128]> {
        let anywhere = (0..PICKS.min(self.changes.len())).map(|_| random.pick(&self.changes));
        let mut seen = anywhere.chain(self.changes.iter().rev().take(PICKS));
        let (element, _) = seen.find(|(element, _)| element.0 == bag && self.count(element) > 0)?;
        Some(&element.1)
    }
}
