//! The problem's limit, which the generators keep to and the walker's map relies on.

pub const LONGEST_SIDE: usize = 30;
