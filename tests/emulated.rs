//! The solvers and the comparison with their own tests, and no more of the crate than they need.
//!
//! Under qemu they are too slow unless optimised, and optimising the whole crate takes minutes.
#![allow(dead_code, unused_imports, reason = "the rest of the crate is missing")]

#[path = "../src/compare/mod.rs"]
mod compare;
#[path = "../src/error.rs"]
mod error;
#[path = "../src/files.rs"]
mod files;
#[path = "../src/model/mod.rs"]
mod model;
#[path = "../src/platform/mod.rs"]
mod platform;
#[path = "../src/random.rs"]
mod random;
#[path = "../src/remedy.rs"]
mod remedy;
#[path = "../src/solvers/mod.rs"]
mod solvers;
#[path = "../src/text.rs"]
mod text;
