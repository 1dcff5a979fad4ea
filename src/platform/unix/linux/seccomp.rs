//! The system-call filters, as classic BPF. See seccomp(2).
//!
//! They are assembled here because one filter needs several outcomes, and because runs of
//! neighbouring calls can share one test, which keeps the filter quick to install.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{c_long, sock_filter};

use super::landlock::checked;
use super::syscalls::{self, architecture};

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const FORBID: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
const UNKNOWN: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
const UNSUPPORTED: u32 = libc::SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32;
/// Reports success and does nothing.
const PRETEND: u32 = libc::SECCOMP_RET_ERRNO;

const ASK_BROKER: u32 = libc::SECCOMP_RET_USER_NOTIF;

const NUMBER_OFFSET: u32 = 0;
const ARCHITECTURE_OFFSET: u32 = 4;
const NEW_NAMESPACES: u32 = 0x7E02_0000;
const F_SETOWN_EX: u32 = 15;

/// The offset of an argument's low half.
const fn argument(index: u32) -> u32 {
    16 + 8 * index
}

const fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt, jf, k }
}

const fn load(offset: u32) -> sock_filter {
    instruction(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset, 0, 0)
}

const fn mask(bits: u32) -> sock_filter {
    instruction(libc::BPF_ALU | libc::BPF_AND, bits, 0, 0)
}

/// Skips `then` instructions if the loaded word equals `value`, and `otherwise` if not.
const fn if_equal(value: u32, then: u8, otherwise: u8) -> sock_filter {
    instruction(libc::BPF_JMP | libc::BPF_JEQ, value, then, otherwise)
}

const fn answer(action: u32) -> sock_filter {
    instruction(libc::BPF_RET, action, 0, 0)
}

struct Filter(Vec<sock_filter>);

impl Filter {
    /// `body` must end in an answer on every path.
    fn on(&mut self, call: c_long, body: &[sock_filter]) {
        self.0.push(if_equal(call as u32, 0, body.len() as u8));
        self.0.extend(body);
    }

    /// Answers `matched` if the masked argument is one of `values`, and `otherwise` if not.
    fn on_argument(
        &mut self,
        call: c_long,
        (index, bits): (u32, u32),
        values: &[u32],
        matched: u32,
        otherwise: u32,
    ) {
        let mut body = vec![load(argument(index)), mask(bits)];
        body.extend(
            values
                .iter()
                .enumerate()
                .map(|(place, value)| if_equal(*value, (values.len() - place) as u8, 0)),
        );
        body.extend([answer(otherwise), answer(matched)]);
        self.on(call, &body);
    }

    /// Allows the call only with `password` in the unused argument at `index`.
    fn on_password(&mut self, call: c_long, index: u32, password: u64, otherwise: u32) {
        let body = [
            load(argument(index)),
            if_equal(password as u32, 0, 3),
            load(argument(index) + 4),
            if_equal((password >> 32) as u32, 0, 1),
            answer(ALLOW),
            answer(otherwise),
        ];
        self.on(call, &body);
    }

    fn on_each(&mut self, mut calls: Vec<c_long>, action: u32) {
        calls.sort_unstable();
        for run in calls.chunk_by(|a, b| a + 1 == *b) {
            self.0.extend([
                instruction(libc::BPF_JMP | libc::BPF_JGT, run[run.len() - 1] as u32, 2, 0),
                instruction(libc::BPF_JMP | libc::BPF_JGE, run[0] as u32, 0, 1),
                answer(action),
            ]);
        }
    }
}

/// The calls that are harmless with some arguments only.
fn guard_arguments(filter: &mut Filter) {
    const ALL: u32 = u32::MAX;
    filter.on_argument(libc::SYS_clone, (0, NEW_NAMESPACES), &[0], ALLOW, FORBID);
    // That would hide its open files from the launcher.
    filter.on_argument(libc::SYS_prctl, (0, ALL), &[libc::PR_SET_DUMPABLE as u32], PRETEND, ALLOW);
    // With a listener of its own, a program that outlived the launcher could be its own broker.
    let listens = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as u32;
    filter.on_argument(libc::SYS_seccomp, (1, listens), &[0], ALLOW, FORBID);
    // These could otherwise be aimed at another process.
    filter.on_argument(libc::SYS_prlimit64, (0, ALL), &[0], ALLOW, FORBID);
    filter.on_argument(libc::SYS_sched_setaffinity, (0, ALL), &[0], ALLOW, FORBID);
    // Mono gives each thread its priority, and aborts if it cannot.
    filter.on(libc::SYS_sched_setscheduler, &[answer(PRETEND)]);
    // An owner gets signals, and a lease blocks other readers.
    filter.on_argument(
        libc::SYS_fcntl,
        (1, ALL),
        &[libc::F_SETOWN as u32, F_SETOWN_EX, libc::F_SETLEASE as u32],
        FORBID,
        ALLOW,
    );
    // Other requests can change a file's attributes through a read-only descriptor.
    let harmless = [
        libc::TCGETS,
        libc::TIOCGWINSZ,
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
    ]
    .map(|request| request as u32);
    filter.on_argument(
        libc::SYS_ioctl,
        (1, ALL),
        &harmless,
        ALLOW,
        libc::SECCOMP_RET_ERRNO | libc::ENOTTY as u32,
    );
    // One half of a datagram pair could send to any named socket.
    filter.on_argument(
        libc::SYS_socketpair,
        (1, 0xf),
        &[libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32],
        ALLOW,
        FORBID,
    );
}

/// What stands beside the filter.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub landlock_checks_truncation: bool,
    pub has_broker: bool,
}

/// The rule for a call that opens a file, whose flags are the argument at `index`.
fn opening(index: u32, support: Support) -> Vec<sock_filter> {
    let mut body = Vec::new();
    if !support.landlock_checks_truncation {
        // Opening for reading with O_TRUNC would empty a file that is only readable.
        let truncate = libc::O_TRUNC as u32;
        body.extend([load(argument(index)), mask(truncate | 3)]);
        body.extend([if_equal(truncate, 1, 0), if_equal(truncate | 3, 0, 1), answer(FORBID)]);
    }
    if support.has_broker {
        let creating = (libc::O_CREAT | (libc::O_TMPFILE & !libc::O_DIRECTORY)) as u32;
        body.extend([load(argument(index)), mask(creating), if_equal(0, 1, 0), answer(ASK_BROKER)]);
    }
    body.push(answer(ALLOW));
    body
}

/// The filter that a launcher installs once, and its programs inherit.
pub(super) fn main_filter(password: u64, support: Support) -> Vec<sock_filter> {
    let mut filter = Filter(vec![
        load(ARCHITECTURE_OFFSET),
        if_equal(architecture::AUDIT_ID, 1, 0),
        answer(UNKNOWN),
        load(NUMBER_OFFSET),
    ]);
    for &(call, flags) in architecture::OPENING {
        filter.on(call, &opening(flags, support));
    }
    if support.has_broker {
        filter.on_each([syscalls::BROKERED, architecture::BROKERED].concat(), ASK_BROKER);
    }
    let mut allowed = [syscalls::ALLOWED, architecture::ALLOWED].concat();
    allowed.extend(support.landlock_checks_truncation.then_some(libc::SYS_truncate));
    filter.on_each(allowed, ALLOW);
    filter.on_each(syscalls::UNSUPPORTED.to_vec(), UNSUPPORTED);

    guard_arguments(&mut filter);
    // Everything a program starts stays in its group, so one signal ends it all, racing no fork.
    filter.on(libc::SYS_setsid, &[answer(PRETEND)]);
    filter.on_password(libc::SYS_setpgid, 2, password, PRETEND);
    // The launcher watches a server's child, and passes a run's streams to it.
    filter.on_password(libc::SYS_pidfd_open, 2, password, UNKNOWN);
    filter.on_password(libc::SYS_sendmsg, 3, password, UNKNOWN);
    filter.on_each([syscalls::FORBIDDEN, architecture::FORBIDDEN].concat(), FORBID);
    filter.0.push(answer(UNKNOWN));
    filter.0
}

/// Lets a program signal only its first process and its own group. Does not allocate.
pub(super) fn signal_filter(pid: i32) -> [sock_filter; 10] {
    [
        load(NUMBER_OFFSET),
        if_equal(libc::SYS_kill as u32, 2, 0),
        if_equal(libc::SYS_tkill as u32, 1, 0),
        if_equal(libc::SYS_tgkill as u32, 0, 5),
        load(argument(0)),
        if_equal(0, 3, 0),
        if_equal(pid as u32, 2, 0),
        if_equal(-pid as u32, 1, 0),
        answer(FORBID),
        answer(ALLOW),
    ]
}

pub(super) fn install(filter: &[sock_filter]) -> io::Result<()> {
    install_with(filter, 0).map(drop)
}

/// Returns where the calls for the broker arrive. This fails under a container runtime that
/// listens itself.
pub(super) fn install_listening(filter: &[sock_filter]) -> io::Result<OwnedFd> {
    let listener = install_with(filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the call returns a new descriptor that nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}

fn install_with(filter: &[sock_filter], flags: libc::c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
    // Without the flag, older kernels slow filtered programs down with a speculation barrier.
    // SAFETY: `program` describes `filter`, which the kernel only reads.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW,
            &program,
        )
    })
}
