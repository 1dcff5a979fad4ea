//! Which of the limits that the grader inherited may be to blame for a program's failure.

use std::fmt;

use crate::base::model::{Bytes, MIB, Time};
use crate::platform::{
    self, HardLimits, InheritedLimit, MAX_TASKS, Outcome, StopReason, Termination,
};

/// Runtimes such as the JVM reserve this much address space besides what they use.
const RESERVED_BYTES: u64 = 8192 * MIB;
/// The system's limit counts all the user's tasks, and not only the program's.
const AMPLE_TASKS: u64 = 4 * MAX_TASKS as u64;

impl InheritedLimit {
    /// Whether it is lower than what a program with these limits may need.
    pub fn binds(self, limits: &HardLimits) -> bool {
        match self {
            Self::Stack(bytes) => bytes < limits.stack.min(limits.memory),
            Self::FileSize(bytes) => bytes <= limits.disk,
            Self::AddressSpace(bytes) => bytes < 4 * limits.memory + RESERVED_BYTES,
            Self::Tasks(count) => count < AMPLE_TASKS,
            Self::Cpu(time) => time <= limits.cpu,
        }
    }

    /// Whether a program that ran into it could have ended like this.
    pub fn may_explain(self, outcome: &Outcome, limits: &HardLimits) -> bool {
        let termination = outcome.termination;
        let has_failed = matches!(termination, Termination::Exited(1..) | Termination::Crashed(_));
        let was_stopped = |reason| termination == Termination::Stopped(reason);
        let fits = match self {
            Self::Stack(_) => platform::is_bad_access(termination),
            Self::FileSize(_) => {
                was_stopped(StopReason::Disk) || (has_failed && outcome.left_files)
            }
            Self::AddressSpace(_) => has_failed,
            Self::Tasks(_) => has_failed || was_stopped(StopReason::Wall),
            Self::Cpu(time) => has_failed && outcome.cpu >= time / 2,
        };
        fits && self.binds(limits)
    }
}

impl fmt::Display for InheritedLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (name, value, letter) = match *self {
            Self::Stack(bytes) => ("stack", Bytes(bytes).to_string(), 's'),
            Self::FileSize(bytes) => ("file size", Bytes(bytes).to_string(), 'f'),
            Self::AddressSpace(bytes) => ("address space", Bytes(bytes).to_string(), 'v'),
            Self::Tasks(count) => ("process", count.to_string(), 'u'),
            Self::Cpu(time) => ("CPU time", Time(time).to_string(), 't'),
        };
        write!(formatter, "the hard {name} limit here is {value} (ulimit -{letter})")
    }
}
