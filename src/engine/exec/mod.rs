//! Running programs under limits, from any number of threads, with no notion of a verdict.
//!
//! A thread borrows a [`Slot`] from the [`Executor`]: a launcher with an empty folder. The launcher
//! starts, watches and reaps the program, while the thread moves its output.

mod capture;
mod dialogue;
mod executor;
mod inherited;
mod monitor;
mod peer;
mod servers;
mod slot;
mod termination;
mod transcript;

pub(crate) use capture::{Finished, run, run_copying_stderr};
pub(crate) use dialogue::{Dialogue, converse};
pub(crate) use executor::Executor;
pub(crate) use monitor::IsCancelled;
pub(crate) use servers::WarmMode;
pub(crate) use slot::Slot;
