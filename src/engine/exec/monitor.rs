//! What the thread that attends a running program keeps track of, alone or in a dialogue.

use std::time::{Duration, Instant};

use crate::base::error::{Context, Result};
use crate::platform::{HardLimits, OutputPipe, StopReason};

/// How often a waiting thread asks whether its result is still wanted.
pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(20);
const KEPT_BYTES: usize = 32 << 10;

/// Says whether a running program's result is no longer wanted.
pub(crate) type IsCancelled<'a> = &'a (dyn Fn() -> bool + Sync);

pub(super) fn read(pipe: &mut OutputPipe) -> Result<&[u8]> {
    pipe.read().context("cannot read a program's output")
}

/// Which of its two outputs a program has written too much to.
pub(super) fn overflow(
    stdout: &OutputPipe,
    stderr: &OutputPipe,
    limits: &HardLimits,
) -> Option<StopReason> {
    if stdout.total() > limits.stdout {
        Some(StopReason::Stdout)
    } else if stderr.total() > limits.stderr {
        Some(StopReason::Stderr)
    } else {
        None
    }
}

/// Notices that a loop which should turn every few milliseconds has stood still.
pub(super) struct PauseDetector {
    last_beat: Instant,
    pub has_paused: bool,
}

impl PauseDetector {
    pub fn new() -> Self {
        Self { last_beat: Instant::now(), has_paused: false }
    }

    pub fn beat(&mut self) {
        const PAUSE: Duration = Duration::from_millis(500);
        self.has_paused |= std::mem::replace(&mut self.last_beat, Instant::now()).elapsed() > PAUSE;
    }
}

/// Keeps the start and the end of a stream of any length.
#[derive(Default)]
pub(super) struct Excerpt(pub Vec<u8>);

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
        if self.0.len() > 3 * KEPT_BYTES {
            self.0.splice(KEPT_BYTES..self.0.len() - KEPT_BYTES, "\n…\n".bytes());
        }
    }
}
