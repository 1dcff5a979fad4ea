//! The solvers and the comparison with their own tests, and no more of the crate than they need.
//!
//! Under qemu they are too slow unless optimised, and optimising the whole crate takes minutes.
#![allow(dead_code, unused_imports, unused_macros, reason = "the rest of the crate is missing")]

#[path = "../src/base/mod.rs"]
mod base;
#[path = "../src/engine"]
mod engine {
    pub(crate) mod compare;
}
#[path = "../src/platform/mod.rs"]
mod platform;
#[path = "../src/solvers/mod.rs"]
mod solvers;
