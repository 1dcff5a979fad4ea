//! Measuring a process group on macOS, by the calls of `<libproc.h>`.

use std::ffi::c_int;
use std::mem::zeroed;
use std::time::Duration;

use crate::platform::process::MAX_TASKS;
use crate::platform::usage::Sample;

pub(super) struct GroupMeter {
    group: i32,
    ticks_per_second: f64,
}

impl GroupMeter {
    pub fn new(group: i32) -> Self {
        Self { group, ticks_per_second: ticks_per_second() as f64 }
    }

    pub fn sample(&mut self) -> Sample {
        // One more than is allowed is enough to stop the program.
        let mut members: [libc::pid_t; MAX_TASKS + 1] = [0; _];
        let bytes = size_of_val(&members) as c_int;
        // SAFETY: the buffer is live, and has the size that is given.
        unsafe { libc::proc_listpgrppids(self.group, members.as_mut_ptr().cast(), bytes) };
        let (mut sample, mut ticks) = (Sample::default(), 0);
        for process in members.into_iter().filter(|process| *process > 0) {
            if let Some(task) = task_of(process) {
                sample.tasks += task.pti_threadnum as usize;
                sample.wants_a_core |= task.pti_numrunning > 0;
            }
            if let Some(used) = usage_of(process) {
                // Unlike the resident size, this counts pages that were compressed.
                sample.memory += used.ri_phys_footprint;
                ticks += used.ri_user_time + used.ri_system_time;
                ticks += used.ri_child_user_time + used.ri_child_system_time;
            }
        }
        Sample { cpu: Duration::from_secs_f64(ticks as f64 / self.ticks_per_second), ..sample }
    }
}

/// Times are in the hardware's ticks, whose length `mach_timebase_info` misstates under Rosetta.
fn ticks_per_second() -> u64 {
    const ON_INTEL: u64 = 1_000_000_000;
    let (name, mut rate, mut bytes) = (c"hw.tbfrequency", 0u64, size_of::<u64>());
    // SAFETY: the name ends in NUL, `rate` has the size in `bytes`, and no new value is given.
    unsafe {
        libc::sysctlbyname(
            name.as_ptr(),
            (&raw mut rate).cast(),
            &mut bytes,
            std::ptr::null_mut(),
            0,
        )
    };
    if rate == 0 { ON_INTEL } else { rate }
}

fn task_of(process: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let bytes = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: the structure is plain integers, and has the size that is given.
    unsafe {
        let mut task: libc::proc_taskinfo = zeroed();
        let filled =
            libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), bytes);
        (filled == bytes).then_some(task)
    }
}

fn usage_of(process: libc::pid_t) -> Option<libc::rusage_info_v2> {
    // SAFETY: the structure is plain integers, and is of the version that is asked for.
    unsafe {
        let mut used: libc::rusage_info_v2 = zeroed();
        let failure = libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut used).cast());
        (failure == 0).then_some(used)
    }
}
