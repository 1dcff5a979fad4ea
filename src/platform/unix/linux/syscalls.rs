//! Which system calls a sandboxed program may make.

use libc::*;

/// Calls that touch only the caller, or that Landlock checks.
#[rustfmt::skip]
pub(super) const ALLOWED: &[c_long] = &[
    // Open files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_fstat, SYS_fstatfs, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_flock, SYS_getdents64,
    SYS_splice, SYS_tee, SYS_copy_file_range, SYS_fchdir,
    // Paths.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_mkdirat, SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat,
    SYS_symlinkat, SYS_umask,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // Processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_getcpu, SYS_getrusage, SYS_times,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getresuid, SYS_getresgid, SYS_capget, SYS_kcmp,
    // Signals. Landlock or a second filter decides who can be sent one.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_kill, SYS_tkill,
    SYS_tgkill,
    // Time and waiting.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl,
    SYS_epoll_pwait, SYS_eventfd2,
    // Socket pairs, the only sockets that can be made. Not `sendmsg`, which could park open files
    // where no sample sees them.
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockopt,
    SYS_getsockname, SYS_getpeername,
    // Facts about the machine, and giving up rights. With no capability to change ids, a program
    // can only set those that it has, as `make` does.
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_landlock_create_ruleset, SYS_landlock_add_rule,
    SYS_landlock_restrict_self, SYS_setresuid, SYS_setresgid,
];

/// Refused as "not permitted". Any call that is listed nowhere is refused as "not implemented",
/// which makes libraries fall back to an older one.
#[rustfmt::skip]
pub(super) const FORBIDDEN: &[c_long] = &[
    SYS_socket, SYS_connect, SYS_bind, SYS_ptrace, SYS_fchmod, SYS_fchmodat, SYS_fchown,
    SYS_fchownat, SYS_utimensat, SYS_setpriority,
];

/// Refused as "not supported", which is what callers expect of a file system that lacks them.
/// `fallocate` could reserve disk space past the size limit.
#[rustfmt::skip]
pub(super) const UNSUPPORTED: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr,
    SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr,
    SYS_fremovexattr, SYS_fallocate,
];

/// Where there is a broker, it hears of these, and of every call that may create a file.
pub(super) const BROKERED: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat];

/// What a brokered call asks for. Paths and times are addresses in the caller, and `base` is the
/// descriptor that a path starts from or, with a null path, the file itself.
pub(super) enum Operation {
    Create { path: u64, flags: i32 },
    LinkOrUnlink { path: u64 },
    SetMode { base: i32, path: u64, mode: u32 },
    SetTimes { base: i32, path: u64, times: u64, follows_link: bool },
}

pub(super) fn operation_of(call: c_long, arguments: [u64; 6]) -> Option<Operation> {
    let [first, second, third, fourth, ..] = arguments;
    let base = first as i32;
    Some(match call {
        libc::SYS_openat => Operation::Create { path: second, flags: third as i32 },
        libc::SYS_linkat | libc::SYS_unlinkat => Operation::LinkOrUnlink { path: second },
        libc::SYS_fchmod => Operation::SetMode { base, path: 0, mode: second as u32 },
        libc::SYS_fchmodat => Operation::SetMode { base, path: second, mode: third as u32 },
        libc::SYS_utimensat => {
            let follows_link = fourth as i32 & AT_SYMLINK_NOFOLLOW == 0;
            Operation::SetTimes { base, path: second, times: third, follows_link }
        }
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => Operation::Create { path: first, flags: second as i32 },
        #[cfg(target_arch = "x86_64")]
        libc::SYS_link | libc::SYS_unlink => Operation::LinkOrUnlink { path: first },
        #[cfg(target_arch = "x86_64")]
        libc::SYS_chmod => Operation::SetMode { base: AT_FDCWD, path: first, mode: second as u32 },
        _ => return None,
    })
}

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) mod architecture {
    use libc::*;

    pub const AUDIT_ID: u32 = 0xC000_003E;
    pub const ALLOWED: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_pipe, SYS_dup2,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork, SYS_vfork,
        SYS_pause, SYS_alarm, SYS_time, SYS_getpgrp, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit,
        SYS_sendfile, SYS_fadvise64,
    ];
    pub const FORBIDDEN: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
    pub const BROKERED: &[c_long] = &[SYS_chmod, SYS_link, SYS_unlink];
    /// Each call that opens a file, with the position of its flags.
    pub const OPENING: &[(c_long, u32)] = &[(SYS_openat, 2), (SYS_open, 1)];
}

#[cfg(target_arch = "aarch64")]
pub(super) mod architecture {
    use libc::*;

    pub const AUDIT_ID: u32 = 0xC000_00B7;
    /// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` does not
    /// name here.
    pub const ALLOWED: &[c_long] = &[38, 71, 163, 164, 223];
    pub const FORBIDDEN: &[c_long] = &[];
    pub const BROKERED: &[c_long] = &[SYS_linkat, SYS_unlinkat];
    pub const OPENING: &[(c_long, u32)] = &[(SYS_openat, 2)];
}
