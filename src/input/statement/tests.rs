//! Statements of each style.
