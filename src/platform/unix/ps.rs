//! Measuring a process group by `ps`, the only portable view of a running process.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::platform::usage::Sample;

/// It is too slow to ask more often.
const INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct GroupMeter {
    group: i32,
    last_asked: Instant,
    wants_a_core: bool,
}

impl GroupMeter {
    pub fn new(group: i32) -> Self {
        Self { group, last_asked: Instant::now(), wants_a_core: false }
    }

    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample::default();
        if self.last_asked.elapsed() < INTERVAL {
            return Sample { wants_a_core: self.wants_a_core, ..sample };
        }
        let listing = Command::new("/bin/ps")
            .args(["-A", "-o", "pgid=", "-o", "rss=", "-o", "stat=", "-o", "time="])
            .output();
        let listing = listing.map(|listing| listing.stdout).unwrap_or_default();
        for line in String::from_utf8_lossy(&listing).lines() {
            if let [group, kib, state, time] = line.split_whitespace().collect::<Vec<_>>()[..]
                && group.parse() == Ok(self.group)
            {
                let seconds = time
                    .split(':')
                    .fold(0.0, |total, part| total * 60.0 + part.parse().unwrap_or(0.0));
                sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
                sample.memory += kib.parse().unwrap_or(0) * 1024;
                sample.tasks += 1;
                sample.wants_a_core |= state.starts_with('R');
            }
        }
        (self.last_asked, self.wants_a_core) = (Instant::now(), sample.wants_a_core);
        sample
    }
}
