//! Naming the signal that ended a program, for people who have not met it before.

use crate::platform::process::Termination;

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
pub(crate) fn describe_crash(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    let name = name.map_or_else(|| format!("signal {signal}"), str::to_owned);
    match usual_cause(signal) {
        Some(cause) => format!("was killed by {name} ({cause})"),
        None => format!("was killed by {name}"),
    }
}

/// Whether it ended as a program does that runs out of stack, or a shell whose command did.
pub(crate) fn is_bad_access(termination: Termination) -> bool {
    [Termination::Crashed(libc::SIGSEGV), Termination::Exited(128 + libc::SIGSEGV)]
        .contains(&termination)
}
