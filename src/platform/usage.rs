//! Holding a running program to its limits, from samples of what it uses.

use std::time::Duration;

use super::process::{HardLimits, MAX_TASKS, StopReason};

/// However busy the machine, a program gets at most this many times its wall limit.
const MAX_WALL_STRETCH: u32 = 64;

/// What a program and its descendants use at one moment.
#[derive(Default)]
pub(super) struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub tasks: usize,
    /// Bytes in its files, as far as they were counted.
    pub disk: u64,
    pub wants_a_core: bool,
}

/// The most that was seen so far.
#[derive(Default)]
pub(super) struct Usage {
    pub cpu: Duration,
    pub memory: u64,
    wall: Duration,
    /// How long it was running, or waiting for a core.
    runnable: Duration,
}

impl Usage {
    /// Takes in a sample made `wall` after the start, and says which limit is exceeded.
    pub fn add(
        &mut self,
        sample: &Sample,
        wall: Duration,
        limits: &HardLimits,
    ) -> Option<StopReason> {
        if sample.wants_a_core {
            self.runnable += wall - self.wall;
        }
        self.wall = wall;
        self.cpu = self.cpu.max(sample.cpu);
        self.memory = self.memory.max(sample.memory);
        let charged = wall.saturating_sub(self.runnable.saturating_sub(self.cpu));
        if self.memory > limits.memory {
            Some(StopReason::Memory)
        } else if sample.tasks > MAX_TASKS {
            Some(StopReason::Tasks)
        } else if self.cpu > limits.cpu {
            Some(StopReason::Cpu)
        } else if charged > limits.wall || wall > limits.wall * MAX_WALL_STRETCH {
            Some(StopReason::Wall)
        } else if sample.disk > limits.disk {
            Some(StopReason::Disk)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second in which a program that never gets any CPU time is stopped.
    fn stopped_after(wants_a_core: bool) -> Option<u64> {
        let limits = HardLimits { wall: Duration::from_secs(2), ..HardLimits::default() };
        let (mut usage, sample) = (Usage::default(), Sample { wants_a_core, ..Sample::default() });
        (1..1000).find(|second| {
            usage.add(&sample, Duration::from_secs(*second), &limits) == Some(StopReason::Wall)
        })
    }

    #[test]
    fn sleeping_counts_on_the_clock_but_waiting_for_a_core_hardly_does() {
        assert_eq!([stopped_after(false), stopped_after(true)], [Some(3), Some(129)]);
    }
}
