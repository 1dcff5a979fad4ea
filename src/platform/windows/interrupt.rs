//! Noticing Ctrl-C.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};

use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;

use super::job::check;

/// Each flag to set, and the status to exit with if it is set already.
static LISTENERS: Mutex<Vec<(Arc<AtomicBool>, i32)>> = Mutex::new(Vec::new());

/// Sets `flag` on Ctrl-C, Ctrl-Break or a closing console. A second exits at once with `status`.
pub(crate) fn on_interrupt(flag: &Arc<AtomicBool>, status: i32) -> io::Result<()> {
    LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).push((flag.clone(), status));
    // SAFETY: the handler has the type that is asked for, and lives as long as the process.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

/// It runs in a thread of its own. Saying that the event is handled keeps other handlers from it.
extern "system" fn handle(_event: u32) -> i32 {
    for (flag, status) in LISTENERS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        if flag.swap(true, SeqCst) {
            std::process::exit(*status);
        }
    }
    true.into()
}
