//! Hearing of a program's system calls, and answering in the kernel's place.
//! See seccomp_unotify(2).

use std::ffi::{OsStr, c_long};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use super::landlock::checked;

pub(super) struct Listener(pub OwnedFd);

/// A call that waits for its answer.
pub(super) struct Call<'a> {
    listener: &'a Listener,
    id: u64,
    pub thread: u32,
    pub number: c_long,
    pub arguments: [u64; 6],
}

pub(super) enum Reply {
    /// The kernel carries it out, under Landlock's rules. Nothing that was read of the caller's
    /// memory may justify this, as that can change meanwhile.
    Proceed,
    Done,
    /// It returns a descriptor for this file.
    Opened {
        file: File,
        closes_on_exec: bool,
    },
    Failed(io::Error),
}

impl Listener {
    /// # Safety
    /// `T` must be the type that `request` reads or fills.
    unsafe fn control<T>(&self, request: libc::Ioctl, argument: &mut T) -> io::Result<c_long> {
        // SAFETY: the pointer is to a live value, of the right type as the caller promises.
        checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut *argument) }.into())
    }

    pub fn next_call(&self) -> io::Result<Call<'_>> {
        // SAFETY: it is plain integers, and the kernel wants them all zero.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: this request fills a `seccomp_notif`.
        unsafe { self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) }?;
        let (number, arguments) = (call.data.nr.into(), call.data.args);
        Ok(Call { listener: self, id: call.id, thread: call.pid, number, arguments })
    }
}

impl Call<'_> {
    /// Fails once the caller has gone, after which its id may be another's.
    pub fn require_waiting(&self) -> io::Result<()> {
        // SAFETY: this request reads a 64-bit id.
        unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { self.id }) }
            .map(drop)
    }

    /// Fills as much of `buffer` as the caller has memory at `address`.
    pub fn read(&self, address: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let memory = File::open(format!("/proc/{}/mem", self.thread))?;
        self.require_waiting()?;
        memory.read_at(buffer, address)
    }

    pub fn path_at(&self, address: u64) -> io::Result<PathBuf> {
        let mut buffer = [0; libc::PATH_MAX as usize];
        let length = self.read(address, &mut buffer)?;
        let end = memchr::memchr(0, &buffer[..length]).ok_or(io::ErrorKind::InvalidInput)?;
        Ok(OsStr::from_bytes(&buffer[..end]).into())
    }

    pub fn answer(self, reply: Reply) {
        let mut flags = 0;
        let result = match reply {
            Reply::Proceed => {
                flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Reply::Done => Ok(0),
            Reply::Opened { file, closes_on_exec } => self.hand_over(&file, closes_on_exec),
            Reply::Failed(error) => Err(error),
        };
        let (val, error) = match result {
            Ok(value) => (value, 0),
            Err(error) => (0, -error.raw_os_error().unwrap_or(libc::EPERM)),
        };
        let mut response = libc::seccomp_notif_resp { id: self.id, val, error, flags };
        // SAFETY: this request reads a `seccomp_notif_resp`. It fails if the caller has gone.
        let _ = unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Returns the file's descriptor in the caller.
    fn hand_over(&self, file: &File, closes_on_exec: bool) -> io::Result<c_long> {
        let mut request = libc::seccomp_notif_addfd {
            id: self.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 },
        };
        // SAFETY: this request reads a `seccomp_notif_addfd`.
        unsafe { self.listener.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request) }
    }
}
