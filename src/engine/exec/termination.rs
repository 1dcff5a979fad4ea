//! Saying how a program ended.

use std::fmt;

use crate::platform::{MAX_TASKS, StopReason, Termination, describe_crash};

/// Reads after "the program".
impl fmt::Display for Termination {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Crashed(code) => formatter.write_str(&describe_crash(code)),
            Self::Stopped(StopReason::Cpu) => formatter.write_str("ran out of time"),
            Self::Stopped(StopReason::Wall) => formatter.write_str("was idle for too long"),
            Self::Stopped(StopReason::Memory) => formatter.write_str("ran out of memory"),
            Self::Stopped(StopReason::Stdout) => formatter.write_str("printed too much"),
            Self::Stopped(StopReason::Stderr) => {
                formatter.write_str("printed too much to standard error")
            }
            Self::Stopped(StopReason::Disk) => formatter.write_str("wrote too much to files"),
            Self::Stopped(StopReason::Tasks) => {
                write!(formatter, "started more than {MAX_TASKS} processes and threads")
            }
            Self::Stopped(StopReason::Cancelled) => formatter.write_str("was stopped"),
        }
    }
}
