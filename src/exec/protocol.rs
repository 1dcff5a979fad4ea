//! What the grader and a launcher say to each other over their socket.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The most processes and threads that one program may have at once.
pub(crate) const MAX_TASKS: usize = 256;

/// A program to start. Its environment is exactly `environment`, plus `HOME` and `TMPDIR`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Command {
    /// The first is the executable's absolute path.
    pub arguments: Vec<OsString>,
    pub environment: Vec<OsString>,
    /// Files and folders that it may read, besides the system's.
    pub readable: Vec<OsString>,
    /// It is a compiled program, and needs no compiler's or interpreter's files.
    pub is_self_contained: bool,
    pub bounds: Bounds,
}

/// Where a program is stopped. The limits that decide its verdict may be lower.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub stdout: u64,
    pub stderr: u64,
    /// The size of everything in its folder.
    pub disk: u64,
}

/// How a program ended and what it used. This holds no verdict.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub left_files: bool,
    /// The grader stood still meanwhile, as after Ctrl-Z, so the program may have waited for it.
    pub was_neglected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reason {
    Cpu,
    Wall,
    Memory,
    Stdout,
    Stderr,
    Disk,
    Tasks,
    /// The grader no longer needs the result.
    Asked,
}

/// One promise of the sandbox, and whether this machine keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Protection {
    pub name: String,
    pub active: bool,
    /// Whether strangers' code is unsafe to run without it.
    pub essential: bool,
    /// By what means, or why not.
    pub how: String,
}

impl Protection {
    pub fn new(name: &str, essential: bool, state: Result<String, String>) -> Self {
        let active = state.is_ok();
        Self { name: name.to_owned(), active, essential, how: state.unwrap_or_else(|why| why) }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub version: String,
    pub scratch: OsString,
    pub folder: OsString,
    pub sandbox: bool,
    pub posix: bool,
    pub max_landlock_abi: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Comes with the program's standard input, output and error.
    Start(Command),
    Stop,
    Quit,
}

/// A failure to start is an error of its own, so that it cannot pass for a crash.
pub(super) type Reply = Result<Outcome, String>;

const LENGTH_BYTES: usize = 4;

pub(super) fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
    let length = (frame.len() - LENGTH_BYTES) as u32;
    frame[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    if files.is_empty() {
        return socket.write_all(&frame);
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(files));
    let sent = retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty()))?;
    socket.write_all(&frame[sent..])
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = [0; LENGTH_BYTES];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(received) = message {
            files.extend(received);
        }
    }
    for file in &files {
        rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[got.bytes..])?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((postcard::from_bytes(&body).map_err(io::Error::other)?, files))
}
