//! Starting a program so that it is in its job before it runs, and shows no window.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Stdio};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Console::GetConsoleCP;
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, DETACHED_PROCESS,
};

use super::job::Job;
use crate::platform::process::Command;

// The standard library keeps the first thread's handle to itself, so `ResumeThread` cannot be used.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// The variables that say where a program may keep files, and their folders below its own.
const HOMES: [(&str, &str); 7] = [
    ("HOME", ""),
    ("USERPROFILE", ""),
    ("TMPDIR", ""),
    ("TMP", ""),
    ("TEMP", ""),
    ("APPDATA", ".config"),
    ("LOCALAPPDATA", ".cache"),
];

/// Programs inherit this. One that crashes or lacks a DLL would otherwise wait for a click.
pub(super) fn suppress_error_dialogs() {
    // SAFETY: both calls take and return only flags.
    unsafe { SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

pub(super) fn start(
    command: &Command,
    folder: &Path,
    [stdin, stdout, stderr]: [Stdio; 3],
    job: &Job,
) -> io::Result<Child> {
    let (program, arguments) =
        command.arguments.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut process = process::Command::new(program);
    process.args(arguments).current_dir(folder).env_clear();
    for (name, below) in HOMES {
        process.env(name, if below.is_empty() { folder.to_owned() } else { folder.join(below) });
    }
    for variable in &command.environment {
        if let Some((name, value)) = variable.to_string_lossy().split_once('=') {
            process.env(name, value);
        }
    }
    // SAFETY: the call takes nothing.
    let has_console = unsafe { GetConsoleCP() } != 0;
    // A hidden console is slow to make. It is for tools, whose children would each open a window.
    let window = match (has_console, command.is_self_contained) {
        (true, _) => 0,
        (false, true) => DETACHED_PROCESS,
        (false, false) => CREATE_NO_WINDOW,
    };
    // In a group of its own, it does not hear Ctrl-C.
    process.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | window);
    let mut child = process.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
    match job.assign(&child).and_then(|()| resume(&child)) {
        Ok(()) => Ok(child),
        Err(error) => child.kill().and(Err(error)),
    }
}

fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed (status {status:#X})"))),
    }
}
