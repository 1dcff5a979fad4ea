//! Which files a program can open, and whom it can signal. See landlock(7).
//!
//! The three system calls are made directly, since the last two run between `vfork` and `exec`,
//! where nothing may allocate.

use std::cell::LazyCell;
use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};
use rustix::process::Pid;

use crate::platform::process::Command;
use crate::platform::unix::paths::{SYSTEM_PATHS, TOOL_PATHS};

pub(super) const TRUNCATE_ABI: u32 = 3;
pub(super) const SCOPE_ABI: u32 = 6;

const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_CHAR: u64 = 1 << 6;
const MAKE_SOCK: u64 = 1 << 9;
const MAKE_BLOCK: u64 = 1 << 11;
const SCOPE_SOCKETS_AND_SIGNALS: u64 = 0b11;
const CREATE_RULESET_VERSION: u32 = 1;
const RULE_PATH_BENEATH: u32 = 1;

#[repr(C)]
struct RulesetAttributes {
    handled_access_fs: u64,
    handled_access_net: u64,
    scoped: u64,
}

#[repr(C, packed)]
struct PathBeneath {
    allowed_access: u64,
    parent_fd: i32,
}

pub(super) struct Landlock {
    abi: u32,
    system: Vec<(OwnedFd, u64)>,
    tools: LazyCell<Vec<(OwnedFd, u64)>>,
}

pub(super) struct Rules {
    ruleset: OwnedFd,
    /// On 9p, which WSL uses for Windows' drives, a rule holds only while its path is open.
    /// So the rules must be kept until the run ends.
    granted: Vec<OwnedFd>,
}

impl Landlock {
    pub fn open(max_abi: u32) -> io::Result<Self> {
        // SAFETY: with this flag the call takes no attributes and only returns the version.
        let abi = checked(unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, CREATE_RULESET_VERSION)
        })?;
        let abi = (abi as u32).min(max_abi);
        if abi == 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let mut system = open_all(SYSTEM_PATHS);
        system.push((open_path("/dev/null")?, READ_FILE | WRITE_FILE));
        Ok(Self { abi, system, tools: LazyCell::new(|| open_all(TOOL_PATHS)) })
    }

    pub fn abi(&self) -> u32 {
        self.abi
    }

    /// The rules for one run: read the system, what `command` names and `stdin`; write in `folder`.
    pub fn rules(&self, folder: &CStr, command: &Command, stdin: BorrowedFd) -> io::Result<Rules> {
        // Later versions added linking across folders, then truncation.
        let handled = (1 << (12 + self.abi.min(TRUNCATE_ABI))) - 1;
        let scoped = if self.abi >= SCOPE_ABI { SCOPE_SOCKETS_AND_SIGNALS } else { 0 };
        let attributes =
            RulesetAttributes { handled_access_fs: handled, handled_access_net: 0, scoped };
        // SAFETY: the pointer and size describe `attributes`; older kernels accept trailing zeroes.
        let file = checked(unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                &attributes,
                size_of_val(&attributes),
                0u32,
            )
        })?;
        // SAFETY: the call returned a new descriptor that nothing else owns.
        let ruleset = unsafe { OwnedFd::from_raw_fd(file as i32) };
        let mut rules = Rules { ruleset, granted: Vec::new() };
        let tools = if command.is_self_contained { &[][..] } else { &self.tools };
        for (path, access) in self.system.iter().chain(tools) {
            rules.allow(path.as_fd(), *access)?;
        }
        let readable = command.readable.iter().flat_map(|path| open_readable(Path::new(path)));
        let writable = (open_path(folder)?, handled & !(MAKE_CHAR | MAKE_BLOCK | MAKE_SOCK));
        for (path, access) in readable.chain([writable]) {
            rules.allow(path.as_fd(), access)?;
            rules.granted.push(path);
        }
        // For `/dev/stdin`. This fails for pipes and anonymous files, which need no rule.
        let _ = rules.allow(stdin, READ_FILE);
        Ok(rules)
    }
}

impl Rules {
    fn allow(&self, path: BorrowedFd, allowed_access: u64) -> io::Result<()> {
        let rule = PathBeneath { allowed_access, parent_fd: path.as_raw_fd() };
        // SAFETY: the pointer is to a live rule of the type that is named.
        checked(unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                self.ruleset.as_raw_fd(),
                RULE_PATH_BENEATH,
                &rule,
                0u32,
            )
        })
        .map(drop)
    }

    /// For rules that the process `pid` will enforce itself: lets it read its folder in `/proc`.
    pub fn allow_proc(&self, pid: Pid) -> io::Result<()> {
        let folder = open_path(format!("/proc/{}", pid.as_raw_pid()))?;
        self.allow(folder.as_fd(), READ_FILE | READ_DIR)
    }

    /// Confines the calling process for good. Runtimes and sanitizers read their own memory map,
    /// so its own folder in `/proc` stays readable. Does not allocate.
    pub fn enforce(&self) -> io::Result<()> {
        self.allow(open_path(c"/proc/self")?.as_fd(), READ_FILE | READ_DIR)?;
        // SAFETY: the call takes a descriptor and flags, and touches no memory.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0u32)
        })
        .map(drop)
    }
}

impl AsFd for Rules {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ruleset.as_fd()
    }
}

/// Opens each path that exists, once: `/lib` is usually `/usr/lib` again.
fn open_all(patterns: &[&str]) -> Vec<(OwnedFd, u64)> {
    let in_etc = LazyCell::new(|| {
        std::fs::read_dir("/etc")
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect::<Vec<_>>()
    });
    let mut opened = Vec::new();
    for pattern in patterns {
        match pattern.strip_suffix('*') {
            Some(start) => opened.extend(
                in_etc
                    .iter()
                    .filter(|path| path.to_string_lossy().starts_with(start))
                    .flat_map(|path| open_readable(path)),
            ),
            None => opened.extend(open_readable(Path::new(pattern))),
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    opened.retain(|(file, _)| {
        rustix::fs::fstat(file).is_ok_and(|stat| seen.insert((stat.st_dev, stat.st_ino)))
    });
    opened
}

fn open_path(path: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
}

fn open_readable(path: &Path) -> io::Result<(OwnedFd, u64)> {
    let file = open_path(path)?;
    let is_folder =
        FileType::from_raw_mode(rustix::fs::fstat(&file)?.st_mode) == FileType::Directory;
    Ok((file, EXECUTE | READ_FILE | if is_folder { READ_DIR } else { 0 }))
}

pub(super) fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
