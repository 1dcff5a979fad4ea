//! Keeping work in the background away from timed cases, across processes.
//!
//! A grader that times cases shares the lock `timing`. The background holds `working` only while
//! it runs, and takes it before it looks at `timing`. So once a grader has both, nothing runs.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// The background has the lowest priority, so on a busy machine it may be slow to answer.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct PauseLock {
    timing: File,
    working: File,
}

impl PauseLock {
    pub fn create(folder: &Path) -> io::Result<Self> {
        Self::in_folder(folder, true)
    }

    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        Self::in_folder(folder, false)
    }

    fn in_folder(folder: &Path, creates: bool) -> io::Result<Self> {
        let open =
            |name| File::options().create(creates).read(true).append(true).open(folder.join(name));
        Ok(Self { timing: open("timing")?, working: open("working")? })
    }

    /// Waits until background work has paused. It stays paused until the result is dropped.
    pub fn pause(self) -> io::Result<Self> {
        self.timing.lock_shared()?;
        let started = Instant::now();
        while self.working.try_lock_shared().is_err() && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(self)
    }

    /// Whether the background may run. If not, it must pause, and then [`Self::leave`].
    pub(super) fn is_open(&self) -> bool {
        self.working.try_lock().is_ok()
            && self.timing.try_lock().is_ok()
            && self.timing.unlock().is_ok()
    }

    pub(super) fn leave(&self) {
        let _ = self.working.unlock();
    }

    /// For a short step that cannot be paused. Graders wait until this lock is dropped.
    pub fn try_enter(&self) -> bool {
        let is_open = self.is_open();
        if !is_open {
            self.leave();
        }
        is_open
    }
}
