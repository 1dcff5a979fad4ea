//! Where a Unix system keeps its programs, libraries and headers.

use std::ffi::OsString;
use std::path::Path;

/// What every sandboxed program may read. Not all of `/usr` or `/etc`: people keep work in
/// `/usr/src` and secrets in `/etc`.
#[rustfmt::skip]
pub(super) const SYSTEM_PATHS: &[&str] = &[
    "/bin", "/lib", "/lib64", "/nix/store", "/gnu/store", "/usr/bin", "/usr/lib", "/usr/lib64",
    "/usr/share", "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache", "/dev/random",
    "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu",
];

/// What compilers and interpreters may read besides. Each path costs time in every run, so a
/// compiled program goes without. A final `*` matches the rest of a name in `/etc`.
#[rustfmt::skip]
pub(super) const TOOL_PATHS: &[&str] = &[
    "/usr/include", "/usr/libexec", "/usr/local/bin", "/usr/local/include", "/usr/local/libexec",
    "/etc/localtime", "/etc/ssl/openssl.cnf", "/etc/crypto-policies", "/etc/java*", "/etc/perl",
    "/etc/pypy*", "/etc/python*", "/etc/fpc*", "/etc/mono", "/var/lib/ghc", "/var/lib/gems",
    "/proc/cpuinfo", "/proc/meminfo",
];

/// At least one of these changes whenever a program, a library or a header is installed.
#[rustfmt::skip]
pub(crate) const INSTALLATION_PATHS: &[&str] = &[
    "/etc/ld.so.cache", "/usr/bin", "/usr/include", "/usr/local/bin", "/usr/local/include",
    "/usr/local/lib", "/var/lib/dpkg/status", "/var/lib/pacman/local", "/lib/apk/db/installed",
    "/opt/homebrew/opt",
];

/// What is granted of a prefix that also holds other things, such as a home folder.
pub(crate) const TOOL_FOLDERS: [&str; 6] =
    ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// Whether the sandbox leaves `path` open to any compiler or interpreter.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM_PATHS.iter().chain(TOOL_PATHS).any(|system| path.starts_with(system))
}

/// Whether `path` is a header or library that changes only with the system's compiler.
pub(crate) fn is_system_header(path: &Path) -> bool {
    path.starts_with("/usr/include") || path.starts_with("/usr/lib")
}

/// Whether much else is installed under `prefix`, besides any one toolchain.
pub(crate) fn is_shared_prefix(prefix: &Path) -> bool {
    ["/", "/usr", "/usr/local", "/opt"].iter().any(|shared| prefix == Path::new(shared))
}

/// Whether `path` means something else to each process, as `/dev/stdin` does.
pub(crate) fn is_device_path(path: &Path) -> bool {
    path.starts_with("/dev") || path.starts_with("/proc")
}

/// Where programs look for tools, after their own toolchain's folders.
pub(crate) fn system_search_path() -> OsString {
    "/usr/local/bin:/usr/bin:/bin".into()
}

/// What every program's environment holds besides `PATH`.
pub(crate) fn system_variables() -> Vec<OsString> {
    vec![if cfg!(target_os = "macos") { "LANG=en_US.UTF-8" } else { "LANG=C.UTF-8" }.into()]
}
