//! Guesses a description from inputs that follow it.
//!
//! `layout` finds the cheapest way to count out the lines and words of the `evidence`. `outline`
//! turns that into a `tree` of fields, with the choices that `numbers`, `strings` and `relations`
//! propose for each `column` of words. The `draft` keeps the choices that fit the evidence, and can
//! be read at any [`Level`] of boldness. Nothing here touches files, processes or the clock.

mod column;
mod draft;
mod estimate;
mod evidence;
mod items;
mod layout;
mod names;
mod numbers;
mod outline;
mod part;
mod print;
mod refine;
mod relations;
mod shape;
mod size;
mod slot;
mod strings;
mod tables;
#[cfg(test)]
mod tests;
mod tree;
mod variables;

pub(crate) use draft::Draft;
pub(crate) use evidence::InferError;
pub(crate) use refine::{Refined, refine};
pub(crate) use slot::{Level, Reading};

use evidence::{Blanks, Evidence};

/// What it costs to say that blank lines mean nothing, in the units of `shape`.
const IGNORING_BLANKS: u32 = 50;

/// `inputs` have LF line ends. Every reading of the draft accepts them all, white space aside.
pub(crate) fn infer(inputs: &[&[u8]]) -> Result<Draft, InferError> {
    let spaced = Evidence::new(inputs, Blanks::Kept)?;
    let dense =
        spaced.has_inner_blanks().then(|| Evidence::new(inputs, Blanks::Dropped)).transpose()?;
    let mut found = vec![(&spaced, layout::search(&spaced), 0)];
    found.extend(dense.iter().map(|dense| (dense, layout::search(dense), IGNORING_BLANKS)));
    found.sort_by_key(|(_, layout, extra)| {
        layout.as_ref().map_or(u32::MAX, |layout| layout.cost + extra)
    });
    let mut drafts = found.into_iter().map(|(evidence, layout, _)| {
        layout.and_then(|layout| {
            Draft::new(outline::of(evidence, &layout), layout.is_last_resort(), inputs)
        })
    });
    let first = drafts.next().expect("the inputs are read at least as they are");
    first.or_else(|failure| drafts.next().unwrap_or(Err(failure)))
}

/// Whether any description could hold this input.
pub(crate) fn is_readable(input: &[u8]) -> bool {
    Evidence::new(&[input], Blanks::Dropped).is_ok()
}
