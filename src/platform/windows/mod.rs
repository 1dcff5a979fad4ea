//! The platform layer for Windows: limits, but no sandbox.
//!
//! Each program runs in a job object of its own (`job`), which ends with the grader. A thread
//! watches it (`watcher`), and since no call waits on a pipe, others move its bytes (`pipes`).

mod absent;
mod console;
mod crash;
mod files;
mod interrupt;
mod job;
mod launcher;
mod owner;
mod paths;
mod pipes;
mod programs;
mod spawn;
mod watcher;

pub(crate) use absent::*;
pub(crate) use console::*;
pub(crate) use crash::{describe_crash, is_bad_access};
pub(crate) use files::*;
pub(crate) use interrupt::on_interrupt;
pub(crate) use launcher::{Launcher, wait_for};
pub(crate) use owner::is_users_own;
pub(crate) use paths::*;
pub(crate) use pipes::{InputPipe, OutputPipe, Pipes};
pub(crate) use programs::*;
