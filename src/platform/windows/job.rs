//! A job object: a program and all that it starts, limited, measured and ended together.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::IO::{CreateIoCompletionPort, GetQueuedCompletionStatus};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::SystemServices::JOB_OBJECT_MSG_JOB_MEMORY_LIMIT;
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION};

use crate::platform::process::MAX_TASKS;

/// One more than is allowed, so that a sample can see the excess.
const MAX_PROCESSES: usize = MAX_TASKS + 1;
/// Memory that is asked for and never touched is free on a Linux judge, but counts towards a job's
/// limit. So samples decide, and that limit lies far enough above only to protect the machine.
const UNTOUCHED_BYTES: u64 = 2 << 30;

/// Closing it, as the grader's death does, ends every process in it.
pub(super) struct Job {
    handle: OwnedHandle,
    /// Where the system tells of what it has refused.
    messages: OwnedHandle,
}

pub(super) struct Accounts {
    /// Of ended processes too.
    pub cpu: Duration,
    pub processes: usize,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_PROCESSES],
}

impl Job {
    pub fn new(memory: u64) -> io::Result<Self> {
        // SAFETY: both calls take no memory, and return a new handle or null.
        let job = unsafe {
            Self {
                handle: owned(CreateJobObjectW(null(), null()))?,
                messages: owned(CreateIoCompletionPort(INVALID_HANDLE_VALUE, null_mut(), 0, 1))?,
            }
        };
        let committed = memory.saturating_add(UNTOUCHED_BYTES);
        let limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
            BasicLimitInformation: JOBOBJECT_BASIC_LIMIT_INFORMATION {
                LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                    | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                    | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
                    | JOB_OBJECT_LIMIT_JOB_MEMORY,
                ActiveProcessLimit: MAX_PROCESSES as u32,
                ..Default::default()
            },
            JobMemoryLimit: committed.try_into().unwrap_or(usize::MAX),
            ..Default::default()
        };
        job.set(JobObjectExtendedLimitInformation, &limits)?;
        let port = JOBOBJECT_ASSOCIATE_COMPLETION_PORT {
            CompletionKey: null_mut(),
            CompletionPort: job.messages.as_raw_handle(),
        };
        job.set(JobObjectAssociateCompletionPortInformation, &port)?;
        Ok(job)
    }

    fn set<T>(&self, class: JOBOBJECTINFOCLASS, value: &T) -> io::Result<()> {
        let (job, bytes) = (self.handle.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the value is live, and has the size that is given.
        check(unsafe { SetInformationJobObject(job, class, (&raw const *value).cast(), bytes) })
    }

    /// # Safety
    /// Any bytes must be a value of `T`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> io::Result<T> {
        let (job, bytes) = (self.handle.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the buffer has the size that is given, and the caller vouches for its type.
        unsafe {
            let mut value: T = std::mem::zeroed();
            check(QueryInformationJobObject(
                job,
                class,
                (&raw mut value).cast(),
                bytes,
                null_mut(),
            ))?;
            Ok(value)
        }
    }

    pub fn assign(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe {
            AssignProcessToJobObject(self.handle.as_raw_handle(), child.as_raw_handle())
        })
    }

    /// Returns before the processes are gone.
    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.handle.as_raw_handle(), 1) };
    }

    pub fn accounts(&self) -> io::Result<Accounts> {
        const NANOSECONDS_PER_TICK: u64 = 100;
        // SAFETY: the structure is plain integers.
        let counted: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            unsafe { self.query(JobObjectBasicAccountingInformation)? };
        let ticks = (counted.TotalUserTime + counted.TotalKernelTime) as u64;
        Ok(Accounts {
            cpu: Duration::from_nanos(ticks * NANOSECONDS_PER_TICK),
            processes: counted.ActiveProcesses as usize,
        })
    }

    /// The sum of its processes' working sets.
    pub fn resident_bytes(&self) -> u64 {
        // SAFETY: the structure is plain integers.
        let Ok(list) = (unsafe { self.query::<ProcessList>(JobObjectBasicProcessIdList) }) else {
            return 0;
        };
        // SAFETY: the call takes no memory, and returns a new handle or null.
        let open = |id: &usize| unsafe {
            owned(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, *id as u32))
        };
        let processes = list.ids.iter().take(list.listed as usize).flat_map(open);
        processes.map(|process| memory_of(&process).WorkingSetSize as u64).sum()
    }

    /// Whether the limit has refused it memory since this was last asked.
    pub fn was_refused_memory(&self) -> bool {
        let next_message = || {
            let (port, mut message, mut key, mut process) =
                (self.messages.as_raw_handle(), 0, 0, null_mut());
            // SAFETY: the handle is open, and the pointers are to live locals of the right types.
            let has_one =
                unsafe { GetQueuedCompletionStatus(port, &mut message, &mut key, &mut process, 0) };
            (has_one != 0).then_some(message)
        };
        std::iter::from_fn(next_message).any(|message| message == JOB_OBJECT_MSG_JOB_MEMORY_LIMIT)
    }
}

/// All zero if the system does not say.
pub(super) fn memory_of(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let bytes = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the structure has the size that is given.
    unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, bytes) };
    counters
}

pub(super) fn check(has_succeeded: i32) -> io::Result<()> {
    if has_succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// `handle` is what a call has just returned: a handle that nobody owns yet, or null.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the caller vouches for it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
