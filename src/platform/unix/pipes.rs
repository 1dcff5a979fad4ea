//! The grader's ends of a running program's standard streams. Neither reading nor writing blocks.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::io::Errno;

use super::descriptors::while_none_is_started;
use super::native;

pub(crate) struct Pipes {
    /// Only for `Stdin::Pipe`.
    pub stdin: Option<InputPipe>,
    pub stdout: OutputPipe,
    pub stderr: OutputPipe,
}

/// Unless asked to, it never signals its end: the launcher's reply does, so a leftover process that
/// holds the pipe cannot make anyone wait.
pub(crate) struct OutputPipe {
    pub(super) reader: PipeReader,
    programs_end: Option<PipeWriter>,
    is_closed: bool,
    total: u64,
    buffer: Vec<u8>,
}

impl OutputPipe {
    pub(super) fn new() -> io::Result<Self> {
        let (reader, programs_end) = while_none_is_started(io::pipe)?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(Self {
            reader,
            programs_end: Some(programs_end),
            is_closed: false,
            total: 0,
            buffer: Vec::new(),
        })
    }

    /// The bytes that are ready; none if the program has written nothing new.
    pub fn read(&mut self) -> io::Result<&[u8]> {
        const SMALL: usize = 4 << 10;
        const LARGE: usize = 256 << 10;
        self.buffer.clear();
        if self.total >= SMALL as u64 && self.buffer.capacity() < LARGE {
            native::enlarge_pipe(self.reader.as_fd());
            self.buffer.reserve(LARGE);
        }
        self.buffer.reserve(SMALL);
        match rustix::io::read(&self.reader, rustix::buffer::spare_capacity(&mut self.buffer)) {
            Ok(0) => self.is_closed = true,
            Ok(_) | Err(Errno::AGAIN | Errno::INTR) => self.total += self.buffer.len() as u64,
            Err(error) => return Err(error.into()),
        }
        Ok(&self.buffer)
    }

    pub(super) fn programs_end(&self) -> io::Result<BorrowedFd<'_>> {
        Ok(self.programs_end.as_ref().ok_or(io::ErrorKind::BrokenPipe)?.as_fd())
    }

    /// From now on, [`Self::is_closed`] can come true.
    pub fn notice_closing(&mut self) {
        self.programs_end = None;
    }

    /// Whether all was read, and the program can write no more.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// How many bytes were read so far.
    pub fn total(&self) -> u64 {
        self.total
    }
}

/// Dropping it tells the program that nothing more will come. Writing never fails for want of a
/// reader.
pub(crate) struct InputPipe {
    pub(super) writer: PipeWriter,
    pub(super) programs_end: PipeReader,
}

impl InputPipe {
    pub(super) fn new() -> io::Result<Self> {
        let (programs_end, writer) = while_none_is_started(io::pipe)?;
        rustix::io::ioctl_fionbio(&writer, true)?;
        Ok(Self { writer, programs_end })
    }

    /// Returns how many of the bytes there was room for.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        self.writer.write(bytes).unwrap_or(0)
    }

    /// Whether the program has yet to read some of what was written.
    pub fn has_unread(&self) -> bool {
        rustix::io::ioctl_fionread(&self.programs_end).is_ok_and(|bytes| bytes > 0)
    }
}
