//! The platform layer for Unix.
//!
//! Here a `Launcher` is a process of its own (`supervisor`), which the grader talks to over a
//! socket (`launcher`, `protocol`). It starts programs through a back end: `linux` with the
//! sandbox, or `posix` with limits only.

mod backend;
mod background;
mod console;
mod crash;
mod descriptors;
mod files;
mod folder;
mod helper;
mod inherited;
mod interrupt;
mod launcher;
#[cfg(target_os = "macos")]
mod libproc;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
mod native;
mod paths;
mod pipes;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod portable;
mod posix;
mod programs;
mod protocol;
#[cfg(not(target_os = "macos"))]
mod ps;
mod supervisor;

pub(crate) use background::{lower_priority, spawn_detached};
pub(crate) use console::*;
pub(crate) use crash::{describe_crash, is_bad_access};
pub(crate) use files::*;
pub(crate) use folder::{empty as empty_folder, remove as remove_folder};
pub(crate) use inherited::{inherited_limits, survive_file_size_limit};
pub(crate) use interrupt::on_interrupt;
pub(crate) use launcher::{Launcher, wait_for};
pub(crate) use native::{HAS_SANDBOX, READ_MARKER_LIBRARY};
pub(crate) use paths::*;
pub(crate) use pipes::{InputPipe, OutputPipe, Pipes};
pub(crate) use programs::*;
pub(crate) use supervisor::serve_as_launcher;
