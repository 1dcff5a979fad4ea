//! Tests of the real binary that hold on every system, with its own C, C++ and Python.

mod commands;
mod dialogues;
mod paths;
mod processes;
mod programs;
mod verdicts;
#[allow(dead_code, unused_imports, reason = "the tests for Linux use the rest")]
#[path = "../world/mod.rs"]
mod world;
