//! Work that nobody waits for: starting it, and making it give way.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process_group, setpriority_process};

use super::descriptors::while_none_is_made;
use crate::platform::pause_lock::PauseLock;

const LOWEST_PRIORITY: i32 = 19;

/// The process then outlives a Ctrl-C in the terminal.
pub(crate) fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    while_none_is_made(|| command.process_group(0).spawn())
}

/// For this process, and those that it starts.
pub(crate) fn lower_priority() {
    let _ = setpriority_process(None, LOWEST_PRIORITY);
}

/// Pauses a program while a grader holds its [`PauseLock`].
pub(super) struct Pacer {
    pause_lock: PauseLock,
    is_stopped: bool,
}

impl Pacer {
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self { pause_lock: PauseLock::open(folder)?, is_stopped: false })
    }

    /// `group` is the program's, and not yet reaped.
    pub fn pace(&mut self, group: Option<Pid>) {
        let must_stop = !self.pause_lock.is_open();
        if let Some(group) = group
            && std::mem::replace(&mut self.is_stopped, must_stop) != must_stop
        {
            let _ = kill_process_group(group, if must_stop { Signal::STOP } else { Signal::CONT });
        }
        if must_stop {
            self.pause_lock.leave();
        }
    }
}
