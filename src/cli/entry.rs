//! Where a process begins: as the `grader` command, or as one of the helpers that it starts.

use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;

use clap::{CommandFactory, FromArgMatches};

use super::advice::Advisor;
use super::commands::Command;
use super::exit::ExitStatus;
use super::{solve, terminal};
use crate::api::HAS_CALLED_INIT;
use crate::base::error::Error;
use crate::engine::program::{BUILTIN_ARGUMENT, PRECOMPILE_ARGUMENT, precompile_in_background};
use crate::platform;

/// Lets this executable start judged programs. Call it first in `main`.
///
/// A [`Grader`](crate::Grader) starts copies of the executable, with a first argument of its own
/// and an empty environment. In such a copy this function does the copy's work and exits the
/// process; anywhere else it returns at once and changes nothing.
///
/// Whatever `main` does before the call is therefore done again in every copy. That is safe: a
/// file opened by then stays open, and no judged program gets it. But it costs time, and memory
/// that the copy holds is counted as the least that a judged program uses.
pub fn init() {
    let mut arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut next_word = || arguments.next().unwrap_or_default();
    let first = next_word();
    let result = match platform::serve_as_launcher(&first) {
        Some(served) => served.map_err(Error::caused_by),
        None if first == BUILTIN_ARGUMENT => solve::builtin(&next_word(), &next_word()),
        None if first == PRECOMPILE_ARGUMENT => precompile_in_background(),
        None => return HAS_CALLED_INIT.store(true, Relaxed),
    };
    if let Err(error) = result {
        terminal::error(error);
        std::process::exit(ExitStatus::CouldNotJudge as i32);
    }
    std::process::exit(ExitStatus::Success as i32)
}

/// The whole `grader` command, reading this process's arguments.
pub fn command_line() -> ExitCode {
    init();
    super::logging::start_if_wanted();
    // Without it, such a write ends the grader with no word of why.
    let _ = platform::survive_file_size_limit();
    let mut definition = Command::command();
    let given = definition.get_matches_mut();
    let command = Command::from_arg_matches(&given).unwrap_or_else(|error| error.exit());
    let advisor = Advisor::new(definition, given);
    let status = match command.run(&advisor) {
        Ok(status) => status,
        Err(error) if error.is_cancelled() => ExitStatus::Interrupted,
        Err(error) => {
            terminal::error(advisor.error(&error));
            ExitStatus::CouldNotJudge
        }
    };
    ExitCode::from(status as u8)
}
