//! Doing for a program, inside its folder, what the sandbox could only allow everywhere or nowhere.
//!
//! Landlock does not confine modes and times, and the C library names shared folders for temporary
//! files and semaphores. So seccomp hands these calls to a thread of the launcher. That thread acts
//! only on a file that it holds open and has seen to lie in the folder, so a program gains nothing
//! by changing a path or a link meanwhile.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Sender, channel};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};

use super::notify::{Call, Listener, Reply};
use super::syscalls::{Operation, operation_of};

const STACK_BYTES: usize = 64 << 10;
const SHARED_MEMORY: &str = "/dev/shm";
/// The C library's semaphores and Python's shared values, whose names are removed at once.
const SHORT_LIVED_NAMES: [&str; 2] = ["sem.", "pym-"];

pub(super) struct Broker {
    listener: Sender<Listener>,
    has_refused: Arc<AtomicBool>,
}

struct Service {
    folder: PathBuf,
    has_refused: Arc<AtomicBool>,
}

impl Broker {
    /// Must come before the filter is installed, which then does not bind this thread.
    pub fn start(folder: &Path) -> io::Result<Self> {
        let (listener, handed_over) = channel();
        let has_refused = Arc::<AtomicBool>::default();
        let service = Service { folder: folder.to_owned(), has_refused: has_refused.clone() };
        let serve = move || handed_over.recv().map(|listener| service.serve(&listener));
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?;
        Ok(Self { listener, has_refused })
    }

    pub fn listen_on(&self, listener: OwnedFd) {
        let _ = self.listener.send(Listener(listener));
    }

    /// Whether a program was kept from a file outside its folder since this was last asked.
    pub fn take_refusal(&self) -> bool {
        self.has_refused.swap(false, Relaxed)
    }
}

impl Service {
    fn serve(&self, listener: &Listener) {
        loop {
            match listener.next_call() {
                Ok(call) => {
                    let reply = self.reply_to(&call);
                    call.answer(reply);
                }
                // The caller was killed or signalled first.
                Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR)) => {}
                Err(_) => return,
            }
        }
    }

    fn reply_to(&self, call: &Call) -> Reply {
        if call.thread == std::process::id() {
            return Reply::Proceed;
        }
        let changed = match operation_of(call.number, call.arguments) {
            Some(Operation::Create { path, flags }) => {
                return call.path_at(path).map_or(Reply::Proceed, |path| self.create(&path, flags));
            }
            Some(Operation::LinkOrUnlink { path }) => {
                let is_ours = call.path_at(path).is_ok_and(|path| is_short_lived(&path));
                return if is_ours { Reply::Done } else { Reply::Proceed };
            }
            Some(Operation::SetMode { base, path, mode }) => {
                self.change(call, base, path, OFlags::empty(), |file| set_mode(file, mode))
            }
            Some(Operation::SetTimes { base, path, times, follows_link }) => {
                let flags = if follows_link { OFlags::empty() } else { OFlags::NOFOLLOW };
                self.change(call, base, path, flags, |file| set_times(call, file, times))
            }
            None => Err(io::ErrorKind::PermissionDenied.into()),
        };
        changed.map_or_else(Reply::Failed, |()| Reply::Done)
    }

    /// A file that would have no name for long gets none, and lies in the program's folder.
    fn create(&self, path: &Path, flags: i32) -> Reply {
        let is_nameless = flags & libc::O_TMPFILE == libc::O_TMPFILE && path == Path::new("/tmp");
        if is_nameless || (flags & libc::O_EXCL != 0 && is_short_lived(path)) {
            let closes_on_exec = flags & libc::O_CLOEXEC != 0;
            return tempfile::tempfile_in(&self.folder)
                .map_or_else(Reply::Failed, |file| Reply::Opened { file, closes_on_exec });
        }
        let is_stream = path.starts_with("/proc")
            || (path.starts_with("/dev") && !path.starts_with(SHARED_MEMORY));
        if path.is_absolute() && !path.starts_with(&self.folder) && !is_stream {
            self.has_refused.store(true, Relaxed);
        }
        Reply::Proceed
    }

    /// Opens what the caller means by the descriptor `base` and the path at the address `path`.
    /// If that lies in the folder, `apply` is given a path that cannot come to mean another file.
    fn change(
        &self,
        call: &Call,
        base: i32,
        path: u64,
        flags: OFlags,
        apply: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let caller = PathBuf::from(format!("/proc/{}", call.thread));
        let mut meant =
            caller.join(if base == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{base}") });
        if path != 0 {
            let path = call.path_at(path)?;
            meant = path
                .strip_prefix("/proc/self")
                .map_or_else(|_| meant.join(&path), |it| caller.join(it));
        }
        let file = rustix::fs::open(&meant, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        call.require_waiting()?;
        let held = PathBuf::from(format!("/proc/thread-self/fd/{}", file.as_raw_fd()));
        let place = held.read_link()?;
        if !place.starts_with(&self.folder) {
            self.has_refused.store(true, Relaxed);
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        // The folder itself serves later programs, and a link's own mode and times mean nothing.
        if place == self.folder || held.metadata()?.is_symlink() {
            return Ok(());
        }
        apply(&held)
    }
}

fn is_short_lived(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.parent() == Some(Path::new(SHARED_MEMORY))
        && SHORT_LIVED_NAMES.iter().any(|start| name.starts_with(start))
        && !path.exists()
}

/// Never with the set-id bits.
fn set_mode(file: &Path, mode: u32) -> io::Result<()> {
    let mode = mode & 0o777;
    // Under root, a file that the grader placed is not the program's, yet may be as it wants it.
    if file.metadata()?.mode() & 0o777 == mode {
        return Ok(());
    }
    fs::set_permissions(file, Permissions::from_mode(mode))
}

/// `times` is the address of two `timespec`s, or null for now.
fn set_times(call: &Call, file: &Path, times: u64) -> io::Result<()> {
    let mut numbers = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW];
    if times != 0 {
        let mut bytes = [[0; 8]; 4];
        call.read(times, bytes.as_flattened_mut())?;
        numbers = bytes.map(i64::from_ne_bytes);
    }
    let time = |index: usize| Timespec { tv_sec: numbers[index], tv_nsec: numbers[index + 1] };
    let times = Timestamps { last_access: time(0), last_modification: time(2) };
    Ok(rustix::fs::utimensat(CWD, file, &times, AtFlags::empty())?)
}
