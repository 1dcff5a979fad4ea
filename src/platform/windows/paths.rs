//! Where Windows keeps its programs, and what they need in their environment.

use std::ffi::OsString;
use std::path::Path;

/// Programs and compilers find the system, its DLLs and Visual Studio by these.
const PASSED_ON: [&str; 8] = [
    "SystemRoot",
    "SystemDrive",
    "windir",
    "ComSpec",
    "PATHEXT",
    "ProgramData",
    "ProgramFiles",
    "ProgramFiles(x86)",
];

/// Windows has no common place for libraries: each toolchain keeps its own.
pub(crate) const INSTALLATION_PATHS: &[&str] = &[];

/// With no sandbox, nothing has to be granted.
pub(crate) const TOOL_FOLDERS: [&str; 0] = [];

/// With no sandbox, every path is open to every program.
pub(crate) fn is_system_path(_path: &Path) -> bool {
    true
}

/// A compiler may lie anywhere, so its headers cannot be told from a user's.
pub(crate) fn is_system_header(_path: &Path) -> bool {
    false
}

/// Whether much else is installed under `prefix`, besides any one toolchain.
pub(crate) fn is_shared_prefix(prefix: &Path) -> bool {
    prefix.parent().is_none()
}

/// Whether `path` means something else to each process. Other judges' packages write `/dev/null`.
pub(crate) fn is_device_path(path: &Path) -> bool {
    path.starts_with("/dev") || path.as_os_str().as_encoded_bytes().starts_with(br"\\.\")
}

/// Where programs look for tools and DLLs, after their own toolchain's folders.
pub(crate) fn system_search_path() -> OsString {
    std::env::var_os("PATH").unwrap_or_default()
}

/// What every program's environment holds besides `PATH`.
pub(crate) fn system_variables() -> Vec<OsString> {
    let variable =
        |name| Some(OsString::from_iter([format!("{name}=").into(), std::env::var_os(name)?]));
    PASSED_ON.into_iter().filter_map(variable).collect()
}
