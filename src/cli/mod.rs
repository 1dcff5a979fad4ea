//! The command line: one file a command, and the pieces that commands share.
//!
//! Only this module knows flags, prints or exits. It turns flags into the engine's own types, and
//! the engine's remedies back into flags and commands.

mod add;
mod advice;
mod arguments;
mod bundle;
mod commands;
mod doctor;
mod entry;
mod exit;
mod explain;
mod export;
mod generate;
mod grade;
mod harden;
mod infer;
mod judging;
mod list;
mod locations;
mod logging;
mod man;
mod merge;
mod new;
mod paste;
mod progress;
mod publishing;
mod receive;
#[cfg(test)]
mod reference;
mod remembered;
mod run;
mod schema;
mod searching;
mod settings;
mod show;
mod solve;
mod stress;
mod submission;
mod terminal;
mod verify;
mod watch;

pub use entry::{command_line, init};
