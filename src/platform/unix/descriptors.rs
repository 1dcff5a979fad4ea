//! Keeping new descriptors from the long-lived processes that other threads start.
//!
//! macOS makes a pipe first, and marks it close-on-exec afterwards. A launcher that began in
//! between would hold the pipe open for good, and its reader would never see the end.

use std::sync::{PoisonError, RwLock};

static TURN: RwLock<()> = RwLock::new(());

pub(super) fn while_none_is_started<T>(make_descriptors: impl FnOnce() -> T) -> T {
    let _shared = TURN.read().unwrap_or_else(PoisonError::into_inner);
    make_descriptors()
}

pub(super) fn while_none_is_made<T>(start_process: impl FnOnce() -> T) -> T {
    // Elsewhere both are one step, and nobody need wait for a process to start.
    let is_needed = cfg!(target_vendor = "apple");
    let _alone = is_needed.then(|| TURN.write().unwrap_or_else(PoisonError::into_inner));
    start_process()
}
