//! Putting text around many parts of a source at once.

use std::cmp::Reverse;
use std::ops::Range;

/// Wraps may nest, but not overlap. Of two around the same part, the earlier is the outer.
pub(crate) struct Wrap {
    pub range: Range<usize>,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

impl Wrap {
    pub fn new(range: Range<usize>, before: impl Into<Vec<u8>>, after: impl Into<Vec<u8>>) -> Self {
        Self { range, before: before.into(), after: after.into() }
    }
}

pub(crate) fn wrapped(source: &[u8], wraps: &[Wrap]) -> Vec<u8> {
    let mut outer_first: Vec<_> = wraps.iter().collect();
    outer_first.sort_by_key(|wrap| (wrap.range.start, Reverse(wrap.range.end)));
    // At one offset, what ends there is closed before anything opens.
    let closings = outer_first.iter().rev().map(|wrap| (wrap.range.end, &wrap.after));
    let openings = outer_first.iter().map(|wrap| (wrap.range.start, &wrap.before));
    let mut insertions: Vec<_> = closings.chain(openings).collect();
    insertions.sort_by_key(|(offset, _)| *offset);
    let (mut text, mut copied) = (Vec::new(), 0);
    for (offset, inserted) in insertions {
        text.extend(&source[copied..offset]);
        text.extend(inserted);
        copied = offset;
    }
    text.extend(&source[copied..]);
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_nest_and_neighbours_close_before_the_next_opens() {
        let wraps = [(2..3, "<", ">"), (0..2, "[", "]"), (0..3, "(", ")"), (0..3, "{", "}")];
        let wraps = wraps.map(|(range, before, after)| Wrap::new(range, before, after));
        assert_eq!(wrapped(b"abcd", &wraps), b"({[ab]<c>})d");
    }
}
