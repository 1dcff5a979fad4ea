//! The command line: one file a command. Only this module prints errors or exits.

mod add;
mod common;
mod doctor;
mod explain;
mod generate;
mod grade;
mod list;
mod merge;
mod new;
mod receive;
mod run;
mod show;
mod solve;
mod stress;
mod terminal;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::error::{Error, Kind, Result};
use crate::exec::launcher;
use crate::program::BUILTIN_ARGUMENT;

const OVERVIEW: &str = "\
Examples:
  grader list                        See the bundled problems
  grader run hdu1728 mine.cpp        Judge a source on a problem
  grader run test/ mine.py           ... or on a folder of .in and .ans files
  grader stress hdu1728 mine.cpp     Find the smallest input that it gets wrong

Exit status: 0 accepted or all well; 1 not accepted, or a fault found; 2 could not judge; 130 interrupted.";

/// A local online judge
#[derive(Parser)]
#[command(name = "grader", version, after_help = OVERVIEW)]
enum Command {
    /// Judge a submission on every case
    Run(run::Arguments),
    /// Judge again whenever the source or a case is saved
    Watch(watch::Arguments),
    /// Say why the first failing case fails
    Explain(explain::Arguments),
    /// Search for a failing input, and shrink it
    Stress(stress::Arguments),
    /// Judge a whole class, and write the gradebook
    Grade(grade::Arguments),
    /// Join the shards of `grade --shard`
    Merge(merge::Arguments),
    /// List the bundled problems and those under ./problems
    List(list::Arguments),
    /// Print a problem's statement, limits and samples
    Show(show::Arguments),
    /// Run a problem's solver from standard input to standard output
    Solve(solve::Arguments),
    /// Make a small problem to start from
    New(new::Arguments),
    /// Save a case, from files or a paste
    Add(add::Arguments),
    /// Make inputs and expected outputs, and pin them
    Gen(generate::Arguments),
    /// Check problems' data, pins and example submissions
    Verify(verify::Arguments),
    /// Take problems from the Competitive Companion browser extension
    Receive(receive::Arguments),
    /// Show the toolchains found and the protections active
    Doctor(doctor::Arguments),
    /// Print a shell's completion script
    #[command(
        after_help = "Examples:\n  source <(grader completions bash)\n  grader completions fish > ~/.config/fish/completions/grader.fish"
    )]
    Completions { shell: clap_complete::Shell },
    /// Print the JSON Schema of problem.toml, for editors
    #[command(
        after_help = "Examples:\n  grader schema > problem.schema.json\n\nThen begin problem.toml with the line: #:schema ./problem.schema.json"
    )]
    Schema,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Status {
    Well = 0,
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

impl Status {
    fn failed_if(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Well }
    }

    /// Prints `error`, and says how to exit.
    fn after(error: &Error) -> Self {
        if error.kind() == Kind::Cancelled {
            return Self::Interrupted;
        }
        terminal::error(error);
        Self::CouldNotJudge
    }
}

/// Lets this executable start judged programs. Call it first in `main`, before any thread.
///
/// A [`Grader`](crate::Grader) starts copies of the executable with an argument of its own. In
/// those, this function does their work and exits; otherwise it returns at once.
pub fn init() {
    let mut arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let result = match arguments.next().as_deref() {
        Some(launcher::ARGUMENT) => launcher::serve().map_err(Error::new),
        Some(BUILTIN_ARGUMENT) => {
            solve::builtin(&arguments.next().unwrap_or_default(), &arguments.next().unwrap_or_default())
        }
        _ => return launcher::offer(),
    };
    std::process::exit(result.map_or_else(|error| Status::after(&error), |()| Status::Well) as i32)
}

/// The whole `grader` command, reading this process's arguments.
pub fn command_line() -> ExitCode {
    init();
    ExitCode::from(dispatch(Command::parse()).unwrap_or_else(|error| Status::after(&error)) as u8)
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Run(arguments) => arguments.run(),
        Command::Watch(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run(),
        Command::Stress(arguments) => arguments.run(),
        Command::Grade(arguments) => arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::List(arguments) => arguments.run(),
        Command::Show(arguments) => arguments.run(),
        Command::Solve(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(),
        Command::Add(arguments) => arguments.run(),
        Command::Gen(arguments) => arguments.run(),
        Command::Verify(arguments) => arguments.run(),
        Command::Receive(arguments) => arguments.run(),
        Command::Doctor(arguments) => arguments.run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "grader", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| Status::Well)
        }
        Command::Schema => {
            terminal::print(&format!("{:#}\n", crate::problem::descriptor::json_schema().as_value()))
                .map(|()| Status::Well)
        }
    }
}
