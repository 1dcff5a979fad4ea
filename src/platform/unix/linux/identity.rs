//! Who the sandboxed programs are, and the hard cap on processes that follows from it.

use std::io;

use rustix::process::{Uid, geteuid, getpid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::platform::process::MAX_TASKS;

/// Above the ranges that login managers and container tools hand out.
const FIRST_PRIVATE_UID: u32 = 0x7f00_0000;
/// Room above the machine's present number of tasks, which the user's other programs share.
const SHARED_HEADROOM: u64 = 1024;

pub(super) enum Identity {
    /// A user id that only this launcher has.
    Private,
    /// The ordinary user who runs the grader.
    User,
    /// Root, where no other id can be had.
    Root(io::Error),
}

impl Identity {
    /// Gives up every privilege that programs do not need.
    ///
    /// `RLIMIT_NPROC` does not bind root, so root takes a private id. It keeps the one capability
    /// that lets it reach toolchains in root's home; Landlock still decides what can be opened.
    pub fn assume() -> io::Result<Self> {
        let identity = if geteuid().is_root() {
            take_private_id().map_or_else(Self::Root, |()| Self::Private)
        } else {
            Self::User
        };
        let kept = match identity {
            Self::Private => CapabilitySet::DAC_OVERRIDE,
            _ => CapabilitySet::empty(),
        };
        thread::set_capabilities(
            None,
            CapabilitySets { effective: kept, permitted: kept, inheritable: kept },
        )?;
        if !kept.is_empty() {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        Ok(identity)
    }

    pub fn describe_cap(&self) -> Result<String, String> {
        match self {
            Self::Private => Ok("a resource limit on a private user id".to_owned()),
            Self::User => Ok("a resource limit".to_owned()),
            Self::Root(error) => Err(format!(
                "root cannot change its user id here ({error}), \
                 so processes are only counted by sampling"
            )),
        }
    }

    /// The value for `RLIMIT_NPROC`, which counts all of a user's tasks. It only has to hold a
    /// fork bomb until the next sample sees it.
    pub fn task_ceiling(&self) -> u64 {
        if let Self::Private = self {
            return 2 * MAX_TASKS as u64;
        }
        let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
        let tasks = load.split(['/', ' ']).nth(4).and_then(|tasks| tasks.parse::<u64>().ok());
        tasks.map_or(u64::MAX, |tasks| tasks + SHARED_HEADROOM)
    }
}

fn take_private_id() -> io::Result<()> {
    if !thread::capabilities(None)?.permitted.contains(CapabilitySet::DAC_OVERRIDE) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    // Keeps the capability across the change of id, and makes `access` honour it.
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    let id = Uid::from_raw(FIRST_PRIVATE_UID + getpid().as_raw_pid() as u32);
    Ok(thread::set_thread_res_uid(id, id, id)?)
}
