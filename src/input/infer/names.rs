//! The names that statements usually give to what a description declares.

pub(super) const SIZES: &str = "n m k l";
pub(super) const SETS: &str = "t";
pub(super) const QUERIES: &str = "q";
pub(super) const VALUES: &str = "x y z w";
pub(super) const VERTICES: &str = "u v";
pub(super) const ARRAYS: &str = "a b c d";
pub(super) const STRINGS: &str = "s t";
pub(super) const GRIDS: &str = "g h";
/// Without `i`, which is the index of a repeat.
const OTHERS: &str = "p r e f j o";

/// The names that are visible at one place of a description.
#[derive(Default)]
pub(super) struct Names(Vec<String>);

impl Names {
    pub fn fresh(&mut self, usual: &str) -> String {
        let letters = usual.split(' ').chain(OTHERS.split(' ')).map(str::to_owned);
        let mut all = letters.chain((1..).map(|number| format!("{}{number}", &usual[..1])));
        let name = all.find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.push(name.clone());
        name
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Frees all but the first `count`, as a block ends.
    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }
}
