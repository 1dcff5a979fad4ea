//! Measuring and ending everything that a program started. See proc(5).
//!
//! The launcher is a subreaper with one program at a time, so its descendants are exactly that
//! program's processes.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::platform::process::MAX_TASKS;
use crate::platform::unix::backend::{Reaped, reap};
use crate::platform::usage::Sample;

const OWN_THREAD: &str = "/proc/thread-self";

const MAX_BLIND_CHECKS: u32 = 20;

pub(super) fn is_visible() -> bool {
    Path::new(OWN_THREAD).join("children").exists()
}

#[derive(Default)]
pub(super) struct Tree {
    root: Option<Pid>,
    /// The CPU ticks of every process ever seen, by id and start time. A child whose parent
    /// ignores SIGCHLD takes its time with it, so the kernel's own sum is not enough.
    ticks: BTreeMap<(i32, u64), u64>,
    blind_checks: u32,
}

struct Stat {
    is_runnable: bool,
    own_ticks: u64,
    reaped_ticks: u64,
    threads: usize,
    started: u64,
}

impl Stat {
    fn read(task: &Path) -> Option<Self> {
        let line = fs::read(task.join("stat")).ok()?;
        // The program chooses its name, which may hold anything; the fields follow its last `)`.
        let rest = std::str::from_utf8(&line[memchr::memrchr(b')', &line)? + 1..]).ok()?;
        let fields: Vec<_> = rest.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Self {
            is_runnable: *fields.first()? == "R",
            own_ticks: field(14)? + field(15)?,
            reaped_ticks: field(16)? + field(17)?,
            threads: field(20)? as usize,
            started: field(22)?,
        })
    }
}

impl Tree {
    pub fn of(root: Pid) -> Self {
        Self { root: Some(root), ..Self::default() }
    }

    pub fn root(&self) -> Option<Pid> {
        self.root
    }

    pub fn was_sampled(&self) -> bool {
        !self.ticks.is_empty()
    }

    /// Measures all the launcher's descendants but the `spared` one.
    pub fn sample(&mut self, count_files: bool, spared: Option<Pid>) -> Sample {
        let mut sample = Sample::default();
        let mut live_ticks = 0;
        // One thread of each process. The first thread will not do: it may have ended.
        let mut processes = Vec::new();
        let mut pending = children(Path::new(OWN_THREAD));
        pending.retain(|pid| Pid::from_raw(*pid) != spared);
        while let Some(pid) = pending.pop() {
            let process = PathBuf::from(format!("/proc/{pid}"));
            let Some(stat) = Stat::read(&process) else { continue };
            sample.tasks += stat.threads;
            if sample.tasks > MAX_TASKS {
                return sample;
            }
            self.ticks.insert((pid, stat.started), stat.own_ticks);
            live_ticks += stat.own_ticks + stat.reaped_ticks;
            sample.wants_a_core |= stat.is_runnable;
            let mut threads = match stat.threads {
                1 => vec![process.join(format!("task/{pid}"))],
                _ => entries(&process.join("task")).collect(),
            };
            for thread in &threads {
                pending.extend(children(thread));
                sample.wants_a_core = sample.wants_a_core
                    || (stat.threads > 1
                        && Stat::read(thread).is_some_and(|stat| stat.is_runnable));
            }
            processes.extend(threads.pop().map(|thread| (pid, thread)));
        }
        let ticks = live_ticks.max(self.ticks.values().sum());
        sample.cpu = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        sample.memory = memory(&processes);
        if count_files {
            let deleted = deleted_bytes(&processes);
            // A process is briefly unreadable as it starts and ends. One that stays so is hiding.
            self.blind_checks = if deleted.is_some() { 0 } else { self.blind_checks + 1 };
            sample.disk =
                deleted.unwrap_or(if self.blind_checks > MAX_BLIND_CHECKS { u64::MAX } else { 0 });
        }
        sample
    }

    /// Kills the root and its group, and reaps the root.
    fn kill(&self) -> io::Result<(Pid, Reaped)> {
        let root = self.root.ok_or(io::ErrorKind::NotFound)?;
        // The root is not reaped yet, so neither id can have been given to a stranger.
        let _ = kill_process_group(root, Signal::KILL);
        let _ = kill_process(root, Signal::KILL);
        Ok((root, reap(root.as_raw_pid(), libc::__WALL)?.ok_or(io::ErrorKind::NotFound)?))
    }

    /// Leaves the launcher's other children alone. Only the sandbox keeps a run in its group.
    pub fn kill_and_reap_group(&self) -> io::Result<Reaped> {
        let (root, mut total) = self.kill()?;
        loop {
            match reap(-root.as_raw_pid(), libc::__WALL) {
                Ok(orphan) => orphan.into_iter().for_each(|orphan| total.add(orphan)),
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(total),
                Err(error) => return Err(error),
            }
        }
    }

    pub fn kill_and_reap(&self) -> io::Result<Reaped> {
        let (_, mut total) = self.kill()?;
        loop {
            match reap(-1, libc::__WALL | libc::WNOHANG) {
                Ok(Some(orphan)) => total.add(orphan),
                // Still dying, or, without the sandbox, in a group of their own.
                Ok(None) => {
                    for orphan in
                        children(Path::new(OWN_THREAD)).into_iter().filter_map(Pid::from_raw)
                    {
                        let _ = kill_process(orphan, Signal::KILL);
                    }
                    std::thread::sleep(Duration::from_micros(100));
                }
                Err(error) if error.raw_os_error() == Some(libc::ECHILD) => return Ok(total),
                Err(error) => return Err(error),
            }
        }
    }
}

fn children(thread: &Path) -> Vec<i32> {
    let list = fs::read_to_string(thread.join("children")).unwrap_or_default();
    list.split_ascii_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Resident memory. Several processes share pages after a fork, so each counts its share.
fn memory(processes: &[(i32, PathBuf)]) -> u64 {
    let share = |thread: &Path| {
        let rollup = fs::read_to_string(thread.join("smaps_rollup")).ok()?;
        let kib: u64 = rollup
            .lines()
            .find_map(|line| line.strip_prefix("Pss:"))?
            .split_whitespace()
            .next()?
            .parse()
            .ok()?;
        Some(kib * 1024)
    };
    // Shares are slow to work out, and cannot matter much beside one large process.
    let sizes: Vec<_> = processes.iter().filter_map(|(_, thread)| resident(thread)).collect();
    let (sum, largest) = (sizes.iter().sum::<u64>(), sizes.iter().copied().max().unwrap_or(0));
    if sum - largest <= largest / 16 {
        return sum;
    }
    let mut counted: Vec<i32> = Vec::new();
    let mut total = 0;
    for (pid, thread) in processes {
        if !counted.iter().any(|other| have_one_address_space(*pid, *other)) {
            counted.push(*pid);
            total += share(thread).or_else(|| resident(thread)).unwrap_or(0);
        }
    }
    total
}

/// True of a child between `vfork` and `exec`, which shows its parent's memory as its own.
fn have_one_address_space(one: i32, other: i32) -> bool {
    const KCMP_VM: i32 = 1;
    // SAFETY: this kind of comparison takes integers only.
    unsafe { libc::syscall(libc::SYS_kcmp, one, other, KCMP_VM, 0, 0) == 0 }
}

/// `None` if a live process's open files cannot be seen.
fn deleted_bytes(processes: &[(i32, PathBuf)]) -> Option<u64> {
    let mut sizes = BTreeMap::new();
    for (_, thread) in
        processes.iter().filter(|(_, thread)| resident(thread).is_some_and(|bytes| bytes > 0))
    {
        if thread
            .join("cwd")
            .read_link()
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
        {
            return None;
        }
        // The input has no name either, but the program did not write it.
        let is_input = |path: &Path| {
            path.read_link().is_ok_and(|target| target.to_string_lossy().starts_with("/memfd:"))
        };
        let deleted = |path: PathBuf| {
            path.metadata()
                .ok()
                .filter(|file| file.is_file() && file.nlink() == 0 && !is_input(&path))
        };
        sizes.extend(
            entries(&thread.join("fd")).filter_map(deleted).map(|file| (file.ino(), file.size())),
        );
    }
    Some(sizes.values().sum())
}

pub(super) fn resident_bytes(pid: Pid) -> u64 {
    resident(Path::new(&format!("/proc/{}", pid.as_raw_pid()))).unwrap_or(0)
}

fn resident(thread: &Path) -> Option<u64> {
    let pages: u64 =
        fs::read_to_string(thread.join("statm")).ok()?.split(' ').nth(1)?.parse().ok()?;
    Some(pages * rustix::param::page_size() as u64)
}
