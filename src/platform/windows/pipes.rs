//! The grader's ends of a running program's standard streams. Neither reading nor writing blocks.
//!
//! Each has a thread that does the blocking, and wakes the thread that made the pipe.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::windows::io::FromRawHandle;
use std::process::Stdio;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use bstr::ByteSlice;
use windows_sys::Win32::System::Pipes::CreatePipe;

use super::job::check;

const PIPE_BYTES: usize = 64 << 10;

pub(crate) struct Pipes {
    /// Only for `Stdin::Pipe`.
    pub stdin: Option<InputPipe>,
    pub stdout: OutputPipe,
    pub stderr: OutputPipe,
}

/// The end to read, and the end to write. The standard library's holds only 4 KiB.
fn pipe() -> io::Result<(File, File)> {
    let (mut reader, mut writer) = (null_mut(), null_mut());
    // SAFETY: the pointers are to live locals, which on success hold handles that nobody owns yet.
    unsafe {
        check(CreatePipe(&mut reader, &mut writer, null(), PIPE_BYTES as u32))?;
        Ok((File::from_raw_handle(reader), File::from_raw_handle(writer)))
    }
}

/// What has been taken from a pipe, and is yet to be read.
#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<InboxState>,
    changed: Condvar,
}

#[derive(Default)]
struct InboxState {
    bytes: Vec<u8>,
    /// The program has ended, so no more than a pipeful is still to come.
    is_draining: bool,
    has_ended: bool,
}

impl Inbox {
    fn state(&self) -> MutexGuard<'_, InboxState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// CRLF becomes LF, which undoes what the C library and Python do to `\n`.
    fn fill(&self, mut pipe: File, waiter: &Thread) {
        let mut buffer = vec![0; PIPE_BYTES];
        // A CR that ends one piece stays at the buffer's start for the next.
        let mut kept = 0;
        while let Ok(count @ 1..) = pipe.read(&mut buffer[kept..]) {
            let piece = &buffer[..kept + count];
            kept = usize::from(piece.ends_with(b"\r"));
            let text = piece[..piece.len() - kept].replace("\r\n", "\n");
            buffer[0] = b'\r';
            let is_full = |state: &mut InboxState| {
                state.bytes.len() >= PIPE_BYTES * if state.is_draining { 16 } else { 4 }
            };
            let state = self.changed.wait_while(self.state(), is_full);
            state.unwrap_or_else(PoisonError::into_inner).bytes.extend(text);
            waiter.unpark();
        }
        let mut state = self.state();
        state.bytes.extend(&buffer[..kept]);
        state.has_ended = true;
        self.changed.notify_all();
        waiter.unpark();
    }

    /// For when the program has ended. Only a process outside its job could keep the pipe open.
    pub fn wait_for_end(&self) {
        const PATIENCE: Duration = Duration::from_secs(10);
        let mut state = self.state();
        state.is_draining = true;
        self.changed.notify_all();
        drop(self.changed.wait_timeout_while(state, PATIENCE, |state| !state.has_ended));
    }
}

/// Unless asked to, it never signals its end: the program's outcome does.
pub(crate) struct OutputPipe {
    inbox: Arc<Inbox>,
    notices_closing: bool,
    is_closed: bool,
    total: u64,
    buffer: Vec<u8>,
}

impl OutputPipe {
    /// With the program's end.
    pub(super) fn new() -> io::Result<(Self, Stdio)> {
        let (reader, programs_end) = pipe()?;
        let inbox = Arc::<Inbox>::default();
        let (filled, waiter) = (inbox.clone(), thread::current());
        thread::Builder::new().spawn(move || filled.fill(reader, &waiter))?;
        let pipe =
            Self { inbox, notices_closing: false, is_closed: false, total: 0, buffer: Vec::new() };
        Ok((pipe, programs_end.into()))
    }

    pub(super) fn inbox(&self) -> Arc<Inbox> {
        self.inbox.clone()
    }

    pub(super) fn is_ready(&self) -> bool {
        let state = self.inbox.state();
        !state.bytes.is_empty() || (self.notices_closing && state.has_ended)
    }

    /// The bytes that are ready; none if the program has written nothing new.
    pub fn read(&mut self) -> io::Result<&[u8]> {
        let mut state = self.inbox.state();
        self.buffer.clear();
        std::mem::swap(&mut self.buffer, &mut state.bytes);
        self.inbox.changed.notify_all();
        self.is_closed = self.notices_closing && state.has_ended && self.buffer.is_empty();
        self.total += self.buffer.len() as u64;
        Ok(&self.buffer)
    }

    /// From now on, [`Self::is_closed`] can come true.
    pub fn notice_closing(&mut self) {
        self.notices_closing = true;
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
    pieces: Sender<Vec<u8>>,
    unread: Arc<AtomicUsize>,
}

impl InputPipe {
    /// With the program's end.
    pub(super) fn new() -> io::Result<(Self, Stdio)> {
        let (programs_end, mut writer) = pipe()?;
        let (pieces, queued) = channel::<Vec<u8>>();
        let unread = Arc::<AtomicUsize>::default();
        let (left, waiter) = (unread.clone(), thread::current());
        thread::Builder::new().spawn(move || {
            while let Ok(mut bytes) = queued.recv() {
                bytes.extend(queued.try_iter().flatten());
                // Flushing a pipe returns once the other side has read it all, or has gone.
                let _ = writer.write_all(&bytes).and_then(|()| writer.sync_all());
                left.fetch_sub(bytes.len(), SeqCst);
                waiter.unpark();
            }
        })?;
        Ok((Self { pieces, unread }, programs_end.into()))
    }

    pub(super) fn has_room(&self) -> bool {
        self.unread.load(SeqCst) < PIPE_BYTES
    }

    /// Returns how many of the bytes there was room for.
    pub fn write(&mut self, bytes: &[u8]) -> usize {
        let count = bytes.len().min(PIPE_BYTES - self.unread.load(SeqCst));
        if count > 0 {
            self.unread.fetch_add(count, SeqCst);
            let _ = self.pieces.send(bytes[..count].to_vec());
        }
        count
    }

    /// Whether the program has yet to read some of what was written.
    pub fn has_unread(&self) -> bool {
        self.unread.load(SeqCst) > 0
    }
}
