//! Naming the exception that ended a program, for people who have not met it before.

use windows_sys::Win32::Foundation::*;

use crate::platform::process::Termination;

/// What Microsoft's and GCC's C++ runtimes raise for `throw`.
const THROWN: [i32; 2] = [0xE06D_7363_u32 as i32, 0x2047_4343];

fn meaning(status: i32) -> Option<&'static str> {
    Some(match status {
        STATUS_ACCESS_VIOLATION => {
            "an access violation: usually an index out of range or a bad pointer"
        }
        STATUS_STACK_OVERFLOW => "a stack overflow: usually recursion that is endless or too deep",
        STATUS_INTEGER_DIVIDE_BY_ZERO => "an integer division by zero",
        STATUS_INTEGER_OVERFLOW => "an integer division that overflows",
        STATUS_ILLEGAL_INSTRUCTION | STATUS_PRIVILEGED_INSTRUCTION | STATUS_BREAKPOINT => {
            "an illegal instruction: usually a function that ends without returning a value"
        }
        STATUS_STACK_BUFFER_OVERRUN => {
            "an abort: usually a failed assertion, an uncaught exception or a damaged stack"
        }
        STATUS_HEAP_CORRUPTION => "a damaged heap: usually a write outside an allocated array",
        STATUS_NO_MEMORY => "a lack of memory",
        STATUS_CONTROL_C_EXIT => "Ctrl-C or Ctrl-Break",
        STATUS_DLL_NOT_FOUND => "a DLL that it needs and that is not on the PATH",
        STATUS_ENTRYPOINT_NOT_FOUND | STATUS_INVALID_IMAGE_FORMAT => {
            "a DLL on the PATH that is not the one it was built for"
        }
        _ if THROWN.contains(&status) => "an exception that nothing catches",
        _ => return None,
    })
}

/// An exception's status becomes the exit code. The system's own all begin with 0xC0.
pub(super) fn termination_of(code: i32) -> Termination {
    if code as u32 >> 24 == 0xC0 || meaning(code).is_some() {
        Termination::Crashed(code)
    } else {
        Termination::Exited(code)
    }
}

/// Reads after "the program".
pub(crate) fn describe_crash(status: i32) -> String {
    match meaning(status) {
        Some(meaning) => format!("was ended by {meaning} ({status:#X})"),
        None => format!("crashed with the Windows error code {status:#X}"),
    }
}

/// Whether it ended as a program does that runs out of stack.
pub(crate) fn is_bad_access(termination: Termination) -> bool {
    matches!(termination, Termination::Crashed(STATUS_STACK_OVERFLOW | STATUS_ACCESS_VIOLATION))
}
