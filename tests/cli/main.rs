//! Tests of the real binary with real programs. They share one executable, which links faster.
//!
//! They lean on the sandbox, `/proc` and GNU's tools. Those in `systems` run everywhere.
#![cfg(target_os = "linux")]

mod advice;
mod archives;
mod assignments;
mod autograders;
mod background;
mod browser;
mod building;
mod bundled;
mod checkers;
mod class;
mod cms;
mod comparing;
mod course_rules;
mod cross_checking;
mod debugging;
mod descriptors;
mod dmoj;
mod docs;
mod downloads;
mod editing;
mod explaining;
mod exporting;
mod feedback;
mod folders;
mod generating;
mod hardening;
mod hints;
mod hydro;
mod icpc;
mod icpc_generators;
mod icpc_rules;
mod inferring;
mod languages;
mod libraries;
mod library;
mod limits;
mod machine_faults;
mod operands;
mod other_judges;
mod packages;
mod page;
mod precompiling;
mod projects;
mod receiving;
mod released;
mod resuming;
mod rosters;
mod sandbox;
mod saved_files;
mod scoring;
mod settings;
mod showing;
mod stored_formats;
mod stressing;
mod structure;
mod subtasks;
mod suspects;
mod toolchains;
mod verifying;
#[path = "../world/mod.rs"]
mod world;
