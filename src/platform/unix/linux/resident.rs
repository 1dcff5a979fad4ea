//! A server that stays between runs, so that they need not start their runtime.
//!
//! `fork_server.c` is the server's side. The server writes 32-bit numbers to a socket, and the
//! first number says that it is ready. After that:
//!
//! - A fork server gets one byte through a pipe for each run. It forks, and writes the child's id.
//!   The child then reads its request from the socket, so the server learns nothing about a run.
//! - A JVM reads each request itself, and writes the exit code when the run is over.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::Pid;

use super::landlock::checked;
use crate::platform::process::{Command, Server, ServerKind};

/// What a server finds open as descriptor 5.
pub(super) const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/fork_server.so"));
const LIBRARY_PATH: &str = "/proc/self/fd/5";
/// The size of the buffer that a server reads a run's arguments and variables into.
const MAX_WORDS_BYTES: usize = 16 << 10;

pub(super) struct Resident {
    pub server: Server,
    pub pid: Pid,
    pub pidfd: OwnedFd,
    pub channel: Channel,
    /// The CPU time and the memory that it had used when it was ready.
    pub start_up: Duration,
    pub memory: u64,
    /// Its own CPU time when the last run ended. What it uses later counts for the next run.
    pub charged: Duration,
    pub runs: u32,
}

pub(super) struct Channel {
    socket: UnixStream,
    orders: PipeWriter,
    /// A fork server's end of `socket`, to see whether a child has left its request unread.
    far_end: Option<OwnedFd>,
}

/// The command that starts `server` with the library loaded.
pub(super) fn command_of(server: &Server) -> Command {
    let mut command = server.command.clone();
    // Symbols are then looked up once, and not again in each child.
    let preload = [format!("LD_PRELOAD={LIBRARY_PATH}"), "LD_BIND_NOW=1".to_owned()];
    match server.kind {
        ServerKind::Jvm => command.arguments.insert(1, format!("-agentpath:{LIBRARY_PATH}").into()),
        _ => command.environment.extend(preload.map(OsString::from)),
    }
    if server.kind == ServerKind::Native {
        command.environment.push("GRADER_SERVE_AT_MAIN=1".into());
    }
    command
}

impl Channel {
    /// Also returns what the server must have as descriptors 3, 4 and 5.
    pub fn new(kind: ServerKind, library: &File) -> io::Result<(Self, [OwnedFd; 3])> {
        let ((socket, theirs), (their_orders, orders)) = (UnixStream::pair()?, io::pipe()?);
        socket.set_nonblocking(true)?;
        rustix::io::ioctl_fionbio(&orders, true)?;
        // Above their later numbers, so that putting one in place cannot close another.
        let lifted = |file: BorrowedFd| rustix::io::fcntl_dupfd_cloexec(file, 6);
        let passed =
            [lifted(theirs.as_fd())?, lifted(their_orders.as_fd())?, lifted(library.as_fd())?];
        let far_end = (kind != ServerKind::Jvm).then(|| theirs.into());
        Ok((Self { socket, orders, far_end }, passed))
    }

    /// Has a fork server make the next run's child now, while the grader checks the last run.
    pub fn order_fork(&mut self) -> io::Result<()> {
        if self.far_end.is_some() { self.orders.write_all(b"f") } else { Ok(()) }
    }

    /// The next number from the server, if one has come.
    pub fn number(&mut self) -> Option<i32> {
        let mut bytes = [0; 4];
        self.socket.read_exact(&mut bytes).ok().map(|()| i32::from_ne_bytes(bytes))
    }

    pub fn has_unread_request(&self) -> bool {
        self.far_end.as_ref().is_some_and(|end| rustix::io::ioctl_fionread(end) != Ok(0))
    }

    /// The filter forbids `sendmsg` to everyone who does not know the `password`.
    pub fn send(&self, request: &[u8], files: &[BorrowedFd], password: u64) -> io::Result<()> {
        #[repr(C)]
        struct Rights(libc::cmsghdr, [libc::c_int; 4]);
        // SAFETY: both structures hold only integers and pointers, for which zero is a value.
        let (mut rights, mut message): (Rights, libc::msghdr) = unsafe { std::mem::zeroed() };
        rights.1.iter_mut().zip(files).for_each(|(place, file)| *place = file.as_raw_fd());
        let length = size_of::<libc::cmsghdr>() + size_of::<libc::c_int>() * files.len().min(4);
        (rights.0.cmsg_level, rights.0.cmsg_type) = (libc::SOL_SOCKET, libc::SCM_RIGHTS);
        (rights.0.cmsg_len, message.msg_controllen) = (length as _, length as _);
        let mut body = [io::IoSlice::new(request)];
        (message.msg_iov, message.msg_iovlen) = (body.as_mut_ptr().cast(), 1);
        message.msg_control = (&raw mut rights).cast();
        // SAFETY: `message` points to `body` and `rights`, which are live and have the sizes that
        // it gives. An `IoSlice` has the layout of an `iovec`.
        let sent = checked(unsafe {
            libc::syscall(libc::SYS_sendmsg, self.socket.as_raw_fd(), &message, 0, password)
        })?;
        if sent as usize == request.len() { Ok(()) } else { Err(io::ErrorKind::WriteZero.into()) }
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

impl Resident {
    /// What `command` has beyond the server's own: each argument after an `a`, and each variable
    /// after an `e`, all ended by NUL. `None` if this server cannot run `command`.
    pub fn words_for(&self, command: &Command) -> Option<Vec<u8>> {
        let Server { replaces, command: own, .. } = &self.server;
        let arguments = command.arguments.strip_prefix(&replaces[..])?;
        let variables = command.environment.iter().filter(|it| !own.environment.contains(it));
        let marked = arguments.iter().map(|it| (b'a', it)).chain(variables.map(|it| (b'e', it)));
        let mut words = Vec::new();
        for (mark, word) in marked {
            if word.as_bytes().contains(&0) {
                return None;
            }
            words.extend([&[mark], word.as_bytes(), &[0]].concat());
        }
        words.push(0);
        (words.len() <= MAX_WORDS_BYTES).then_some(words)
    }

    /// The CPU time of all its threads. See clock_getcpuclockid(3).
    pub fn cpu(&self) -> io::Result<Duration> {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both pointers are to live locals of the right type.
        let has_failed = unsafe {
            libc::clock_getcpuclockid(self.pid.as_raw_pid(), &mut clock) != 0
                || libc::clock_gettime(clock, &mut time) != 0
        };
        if has_failed {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

/// A `struct header` of `fork_server.c`, and the `words` after it.
pub(super) fn request(
    command: &Command,
    filter: Option<[libc::sock_filter; 10]>,
    words: &[u8],
) -> Vec<u8> {
    let [cpu_seconds, file_bytes] = super::super::backend::backstops(&command.limits);
    let mut request =
        [cpu_seconds, file_bytes, filter.is_some().into()].map(u64::to_ne_bytes).concat();
    let nothing = libc::sock_filter { code: 0, jt: 0, jf: 0, k: 0 };
    for libc::sock_filter { code, jt, jf, k } in filter.unwrap_or([nothing; 10]) {
        request.extend(code.to_ne_bytes().into_iter().chain([jt, jf]).chain(k.to_ne_bytes()));
    }
    request.extend(words);
    request
}
