//! Saying how a program ended.

use std::fmt;

use super::{Ending, MAX_TASKS, Reason};

fn usual_cause(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "segmentation fault: usually an index out of range or a bad pointer",
        libc::SIGFPE => "usually an integer division by zero",
        libc::SIGABRT => "usually a failed assertion, an uncaught exception or a damaged heap",
        libc::SIGILL | libc::SIGTRAP => "usually a function that ends without returning a value",
        libc::SIGBUS => "usually a bad pointer",
        _ => return None,
    })
}

/// Reads after "the program".
impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Exited(code) => write!(formatter, "exited with code {code}"),
            Self::Signalled(signal) => {
                match signal_hook::low_level::signal_name(signal) {
                    Some(name) => write!(formatter, "was killed by {name}")?,
                    None => write!(formatter, "was killed by signal {signal}")?,
                }
                usual_cause(signal).map_or(Ok(()), |cause| write!(formatter, " ({cause})"))
            }
            Self::Stopped(Reason::Cpu) => formatter.write_str("ran out of time"),
            Self::Stopped(Reason::Wall) => formatter.write_str("was idle for too long"),
            Self::Stopped(Reason::Memory) => formatter.write_str("ran out of memory"),
            Self::Stopped(Reason::Stdout) => formatter.write_str("printed too much"),
            Self::Stopped(Reason::Stderr) => formatter.write_str("printed too much to standard error"),
            Self::Stopped(Reason::Disk) => formatter.write_str("wrote too much to files"),
            Self::Stopped(Reason::Tasks) => {
                write!(formatter, "started more than {MAX_TASKS} processes and threads")
            }
            Self::Stopped(Reason::Asked) => formatter.write_str("was stopped"),
        }
    }
}
