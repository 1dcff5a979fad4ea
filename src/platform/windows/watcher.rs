//! Holding one running program to its limits, and adding up what it used.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::path::PathBuf;
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use walkdir::WalkDir;
use windows_sys::Win32::Foundation::{STATUS_CONTROL_C_EXIT, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::WaitForSingleObject;

use super::crash::termination_of;
use super::job::{Accounts, Job, memory_of};
use crate::platform::process::{HardLimits, Outcome, StopReason, Termination};
use crate::platform::usage::{Sample, Usage};

const SAMPLE_INTERVAL_MS: u32 = 10;
/// Walking a folder costs more than reading a job's counters.
const SAMPLES_PER_DISK_CHECK: u32 = 3;
/// No cheap call tells whether a thread waits for a core. One that had some this lately may.
const LATELY: Duration = Duration::from_millis(250);
/// How long terminated processes may take to go.
const PATIENCE: Duration = Duration::from_secs(20);
const MAX_FILES: usize = 10_000;

/// What the watching thread shares with the launcher.
pub(super) struct Control {
    pub job: Job,
    is_cancelled: AtomicBool,
}

impl Control {
    pub fn new(job: Job) -> Arc<Self> {
        Arc::new(Self { job, is_cancelled: AtomicBool::new(false) })
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, SeqCst);
        self.job.terminate();
    }
}

pub(super) struct Watcher {
    pub control: Arc<Control>,
    pub child: Child,
    pub folder: PathBuf,
    pub limits: HardLimits,
    pub started: Instant,
}

impl Watcher {
    /// Returns when the program and all that it started are gone.
    pub fn run(mut self) -> io::Result<Outcome> {
        let mut usage = Usage::default();
        let stopped = self.watch(&mut usage);
        let wall = self.started.elapsed();
        let cpu = self.end_all()?;
        let code = self.child.wait()?.code().unwrap_or_default();
        if code == STATUS_CONTROL_C_EXIT {
            // A closing console ends its newest process first. That is no verdict on the program,
            // so the grader's own end must come before this outcome.
            std::thread::sleep(Duration::from_secs(1));
        }
        let disk = self.folder_size();
        let termination = match stopped? {
            Some(reason) => Termination::Stopped(reason),
            None if disk > self.limits.disk => Termination::Stopped(StopReason::Disk),
            None if code != 0 && self.control.job.was_refused_memory() => {
                Termination::Stopped(StopReason::Memory)
            }
            None => termination_of(code),
        };
        Ok(Outcome {
            termination,
            cpu,
            wall,
            memory: usage.memory.max(memory_of(&self.child).PeakWorkingSetSize as u64),
            left_files: disk > 0,
            was_refused: false,
            grader_paused: false,
            start_up: None,
            has_server: false,
        })
    }

    /// Returns when the program has ended, or with the reason to stop it.
    fn watch(&self, usage: &mut Usage) -> io::Result<Option<StopReason>> {
        let (mut samples, mut last_progress) = (0, None);
        loop {
            // SAFETY: the handle is open.
            let waited =
                unsafe { WaitForSingleObject(self.child.as_raw_handle(), SAMPLE_INTERVAL_MS) };
            if self.control.is_cancelled.load(SeqCst) {
                return Ok(Some(StopReason::Cancelled));
            }
            if waited != WAIT_TIMEOUT {
                return Ok(None);
            }
            samples += 1;
            let Accounts { cpu, processes } = self.control.job.accounts()?;
            if cpu > usage.cpu {
                last_progress = Some(Instant::now());
            }
            let sample = Sample {
                cpu,
                memory: self.control.job.resident_bytes(),
                tasks: processes,
                disk: if samples % SAMPLES_PER_DISK_CHECK == 0 { self.folder_size() } else { 0 },
                wants_a_core: last_progress.is_some_and(|moment| moment.elapsed() < LATELY),
            };
            if let Some(reason) = usage.add(&sample, self.started.elapsed(), &self.limits) {
                return Ok(Some(reason));
            }
        }
    }

    /// Returns the CPU time of them all.
    fn end_all(&self) -> io::Result<Duration> {
        let asked = Instant::now();
        loop {
            self.control.job.terminate();
            match self.control.job.accounts()? {
                Accounts { cpu, processes: 0 } => return Ok(cpu),
                _ if asked.elapsed() > PATIENCE => {
                    return Err(io::Error::other("a process of it cannot be ended"));
                }
                _ => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }

    /// Each entry counts as at least one byte, and too many as endless. A file that cannot be
    /// asked is being deleted.
    fn folder_size(&self) -> u64 {
        let mut entries = WalkDir::new(&self.folder).min_depth(1).into_iter().flatten();
        // A folder's listing has stale sizes for files that are open.
        let size = |entry: walkdir::DirEntry| {
            entry.path().symlink_metadata().map_or(0, |file| file.len()).max(1)
        };
        let total = entries.by_ref().take(MAX_FILES).map(size).fold(0, u64::saturating_add);
        if entries.next().is_some() { u64::MAX } else { total }
    }
}
