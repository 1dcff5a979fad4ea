//! Everything that depends on the operating system, and all `unsafe` code.
//!
//! The cut is where a program is started: above it there are commands, pipes and outcomes, and no
//! descriptor, handle or signal. A system is one module that offers the items listed below.

mod executable;
// Windows has no work in the background, no inherited limits, and no helper process.
mod overrides;
#[cfg_attr(windows, allow(dead_code))]
mod pause_lock;
#[cfg_attr(windows, allow(dead_code))]
mod process;
#[cfg(unix)]
mod unix;
mod usage;
#[cfg(windows)]
mod windows;

pub(crate) use executable::{OBJECT_EXTENSIONS, is_machine_code};
pub(crate) use overrides::SYSTEM_LANGUAGES;
pub(crate) use pause_lock::PauseLock;
pub(crate) use process::{
    Awaited, BUILD_ID, Command, HardLimits, InheritedLimit, LauncherOptions, MAX_TASKS, Outcome,
    Protection, Server, ServerKind, Stdin, StopReason, Termination,
};
#[cfg(unix)]
use unix as system;
#[cfg(windows)]
use windows as system;

// Running programs.
pub(crate) use system::{
    HAS_SANDBOX, InputPipe, Launcher, OutputPipe, Pipes, READ_MARKER_LIBRARY, describe_crash,
    inherited_limits, is_bad_access, lower_priority, serve_as_launcher, spawn_detached, wait_for,
};

// What its programs are like.
pub(crate) use system::{
    CPU_CLOCK_TICK, HAS_PAUSE_COMMAND, PROGRAM_NAME, SCANS_NEW_PROGRAMS, STARTS_SCRIPTS,
    WRITES_CRLF, can_pass_path, prepare_program,
};

// Files and folders.
pub(crate) use system::{
    bytes_on_disk, create_private_folder, empty_folder, file_version, free_bytes,
    is_marked_executable, is_usable_name, is_users_own, link_file, mark_executable, new_draft,
    new_private_folder, owner_access, passable_path, remove_folder, rename, touch,
};

// Where the system keeps things.
pub(crate) use system::{
    INSTALLATION_PATHS, TOOL_FOLDERS, is_device_path, is_shared_prefix, is_system_header,
    is_system_path, system_search_path, system_variables,
};

// The user's terminal and shell.
pub(crate) use system::{
    END_OF_INPUT_KEYS, MAX_TYPED_LINE_BYTES, expand_wildcards, on_interrupt, shell_quote,
    shell_split, survive_file_size_limit,
};
