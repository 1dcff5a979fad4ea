//! Running a compiler or a build script in the sandbox, and keeping what it made.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::built::CompileError;
use super::project::HIDDEN_ENVIRONMENT;
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::model::{Bytes, Data, MIB, Time};
use crate::base::suggestion::Note;
use crate::base::text::{self, LazyRegex};
use crate::engine::exec::{self, Executor, IsCancelled, Slot};
use crate::platform::{self, Command, HardLimits, Outcome, StopReason, Termination};

pub(super) const LIMITS: HardLimits = HardLimits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory: 2048 * MIB,
    stack: 64 * MIB,
    stdout: 4 * MIB,
    stderr: 4 * MIB,
    disk: 1024 * MIB,
};

pub(super) const SHARED_WORK_TIME: Time = Time(Duration::from_secs(300));
const MESSAGE_LINES: usize = 60;

/// What a compiler that succeeded has printed.
pub(super) struct Printed {
    pub stdout: Data,
    /// Their start, ready to show.
    pub warnings: String,
    pub stderr: Vec<u8>,
}

impl Builder {
    pub(super) fn compile_time(&self) -> Time {
        self.settings.compile_time.unwrap_or(Time(LIMITS.cpu))
    }
}

pub(super) fn limits_within(time: Time) -> HardLimits {
    HardLimits { cpu: time.0, wall: time.0, ..LIMITS }
}

/// Runs `command` under a compiler's limits.
pub(super) fn run(
    builder: &Builder,
    slot: &mut Slot,
    command: Command,
    is_cancelled: IsCancelled,
) -> Result<Result<Printed, CompileError>> {
    run_within(builder.compile_time(), &builder.executor, slot, command, is_cancelled)
}

/// Like [`run`], for a variant. Its message has the first line of every error, however many.
pub(super) fn run_for_errors(
    builder: &Builder,
    slot: &mut Slot,
    command: Command,
    is_cancelled: IsCancelled,
) -> Result<Result<Printed, CompileError>> {
    let limits = HardLimits { stderr: 64 * MIB, ..limits_within(builder.compile_time()) };
    let errors = |said: &[u8]| {
        let tells = |line: &&[u8]| {
            ["error", "required from here", "expansion of"].iter().any(|it| line.contains_str(it))
        };
        let lines = said.lines().filter(tells).map(|line| text::head(line, 1));
        let errors = lines.collect::<Vec<_>>().join("\n");
        if errors.is_empty() { first_errors(said) } else { errors }
    };
    run_with(&builder.executor, slot, Command { limits, ..command }, errors, is_cancelled)
}

pub(super) fn first_errors(said: &[u8]) -> String {
    text::head(from_first_error(said), MESSAGE_LINES)
}

pub(super) fn run_within(
    time: Time,
    executor: &Executor,
    slot: &mut Slot,
    command: Command,
    is_cancelled: IsCancelled,
) -> Result<Result<Printed, CompileError>> {
    let command = Command { limits: limits_within(time), ..command };
    run_with(executor, slot, command, first_errors, is_cancelled)
}

/// `errors` makes the message of a failed build from all that the compiler said.
pub(super) fn run_with(
    executor: &Executor,
    slot: &mut Slot,
    command: Command,
    errors: fn(&[u8]) -> String,
    is_cancelled: IsCancelled,
) -> Result<Result<Printed, CompileError>> {
    let time = Time(command.limits.cpu);
    let mut stderr = Vec::new();
    let run = || exec::run_copying_stderr(slot, &command, None, &mut stderr, is_cancelled);
    let finished = executor.shared(run).0?;
    let lists_dependencies = command.arguments.iter().any(|word| word == "-MF");
    let stdout = finished.stdout.start(if lists_dependencies { 0 } else { 32 << 10 })?;
    let said = [&stdout[..], &stderr].concat();
    let has_failed = !matches!(finished.outcome.termination, Termination::Exited(0));
    let said = if has_failed { errors(&said) } else { text::head(&said, MESSAGE_LINES) };
    let said = said.replace(&slot.folder().join("").display().to_string(), "");
    let (message, is_certain) = match finished.outcome.termination {
        Termination::Exited(0) => {
            return Ok(Ok(Printed { stdout: finished.stdout, warnings: said, stderr }));
        }
        Termination::Exited(_) if !said.is_empty() => (said, true),
        other => (format!("the compiler {}\n{said}", describe(other, time)), false),
    };
    blame_machine(executor, &finished.outcome, &message)?;
    Ok(Err(CompileError { message: Note::new(message.trim_end()), is_certain }))
}

/// A compiler's messages without the warnings that come before the first error.
fn from_first_error(messages: &[u8]) -> &[u8] {
    // A line that quotes the source starts with a space, or with its number and a bar.
    static KIND: LazyRegex = LazyRegex::new(
        r"(?i)^(?:[^\s|][^|]*?[:)] )??(?:(warning)|(?:fatal )?error|undefined reference)\b",
    );
    static CONTEXT: LazyRegex =
        LazyRegex::new(r"(?i): in \w+ |: at (top|global)|required (from|by)|^in file inc|^ +from ");
    let (mut offset, mut context_start, mut has_warned) = (0, 0, false);
    for line in messages.lines_with_terminator() {
        let start = line[..line.len().min(400)].to_str_lossy();
        match KIND.captures(&start).map(|found| found.get(1).is_some()) {
            Some(false) if has_warned => return &messages[context_start..],
            Some(false) => break,
            is_warning => has_warned |= is_warning.is_some(),
        }
        offset += line.len();
        if !CONTEXT.is_match(&start) || KIND.is_match(&start) {
            context_start = offset;
        }
    }
    messages
}

/// Fails if the compiler lacked something. A source can fake the message, but not the machine.
fn blame_machine(executor: &Executor, outcome: &Outcome, message: &str) -> Result<()> {
    const SIGNS_OF_WANT: [&str; 7] =
        ["memory", "alloc", "heap", "resource", "thread", "too large", "limit exceeded"];
    const SIGNS_OF_KILL: [&str; 3] =
        ["killed signal terminated program", "unable to execute command: killed", "(sigkill)"];
    let message = message.to_lowercase();
    let room_needed = if message.contains("no space left") { LIMITS.disk } else { MIB };
    if executor.has_less_room_than(room_needed) {
        bail!("no space left to compile in {}", executor.scratch().display());
    }
    // The grader stops a whole build at once. One process alone is killed by the system, for
    // example in a container that has less memory than a compiler may use.
    if SIGNS_OF_KILL.iter().any(|sign| message.contains(sign)) {
        let message = "the system killed the compiler, probably for lack of memory";
        return Err(Error::of(ErrorKind::NoToolchain, message));
    }
    let was_in_want = !matches!(outcome.termination, Termination::Exited(_))
        || SIGNS_OF_WANT.iter().any(|sign| message.contains(sign));
    match executor.inherited_limits().find(|limit| limit.may_explain(outcome, &LIMITS)) {
        Some(limit) if was_in_want => {
            bail!(kind = NoToolchain, "the compiler failed, perhaps only because {limit}")
        }
        _ => Ok(()),
    }
}

fn describe(termination: Termination, time: Time) -> String {
    match termination {
        Termination::Stopped(StopReason::Cpu | StopReason::Wall) => {
            format!("was stopped after {time}")
        }
        Termination::Stopped(StopReason::Memory) => {
            format!("needed more than {} of memory", Bytes(LIMITS.memory))
        }
        Termination::Stopped(StopReason::Stdout | StopReason::Stderr) => {
            format!("printed more than {}", Bytes(LIMITS.stderr))
        }
        Termination::Stopped(StopReason::Disk) => format!("wrote more than {}", Bytes(LIMITS.disk)),
        other => other.to_string(),
    }
}

/// Copies what a build left, without its caches and without following links.
pub(super) fn keep_products(from: &Path, to: &Path) -> Result<()> {
    let is_product = |entry: &DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        !(entry.file_type().is_dir() && is_hidden && entry.file_name() != HIDDEN_ENVIRONMENT)
    };
    mirror(from, to, is_product, keep_executable)
}

/// Makes the wanted folders of `from` in `to`, and lets `share` put each wanted file there.
pub(super) fn mirror(
    from: &Path,
    to: &Path,
    is_wanted: impl Fn(&DirEntry) -> bool,
    share: impl Fn(&Path, &Path) -> io::Result<()>,
) -> Result<()> {
    for entry in WalkDir::new(from).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.at(from)?;
        let target = to.join(entry.path().strip_prefix(from).at(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target).at(&target)?;
        } else if entry.file_type().is_file() {
            share(entry.path(), &target).at(&target)?;
        }
    }
    Ok(())
}

/// Not every sandbox lets a linker mark its product itself.
pub(super) fn keep_executable(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).and_then(|_| platform::prepare_program(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn warnings_before_the_first_error_are_dropped_and_its_context_stays() {
        let warning = "a.c: In function 'f':\na.c:2:5: warning: error: in a text\n\
                       \x20   2 | puts(\"x: error: y\");\n      | ^\n";
        for error in [
            "a.c: In function 'main':\na.c:9:1: error: expected ';'\na.c:10:1: warning: later\n",
            "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x9): undefined reference to `g'\n",
            "error[E0308]: mismatched types\n",
            "a.pas(3,1) Error: Identifier not found\n",
        ] {
            assert_eq!(from_first_error([warning, error].concat().as_bytes()), error.as_bytes());
            assert_eq!(from_first_error(error.as_bytes()), error.as_bytes());
        }
        assert_eq!(from_first_error(warning.as_bytes()), warning.as_bytes());
    }
}
