//! Running one program on one input and collecting what it prints.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::monitor::{self, Excerpt, IsCancelled, POLL_INTERVAL, PauseDetector};
use super::slot::Slot;
use crate::base::error::{Context, Error, Result};
use crate::base::model::{Data, Spool};
use crate::platform::{Awaited, Command, Outcome, Pipes, Stdin, StopReason, Termination, wait_for};

/// Most cases end within this time, with an output that fits the pipe. Waiting for the end alone
/// wakes this thread only once for them.
const HEAD_START: Duration = Duration::from_millis(3);
const CANNOT_KEEP: &str = "cannot keep a program's output";
const CANNOT_WAIT: &str = "cannot wait for a program";

pub(crate) struct Finished {
    pub outcome: Outcome,
    pub stdout: Data,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
}

fn stdin_of(input: Option<&Data>) -> Result<Stdin<'_>> {
    let open = |path: &Path| File::open(path).map(Stdin::File).at(path);
    match input {
        None => Ok(Stdin::Nothing),
        Some(Data::Memory(bytes)) => Ok(Stdin::Bytes(bytes)),
        Some(Data::File(path)) => open(path),
        Some(Data::Temporary(path)) => open(path),
    }
}

pub(crate) fn run(
    slot: &mut Slot,
    command: &Command,
    input: Option<&Data>,
    is_cancelled: IsCancelled,
) -> Result<Finished> {
    run_copying_stderr(slot, command, input, &mut io::sink(), is_cancelled)
}

/// `stderr_copy` gets all of it, and not just its start and end.
pub(crate) fn run_copying_stderr(
    slot: &mut Slot,
    command: &Command,
    input: Option<&Data>,
    stderr_copy: &mut dyn Write,
    is_cancelled: IsCancelled,
) -> Result<Finished> {
    if is_cancelled() {
        return Err(Error::cancelled());
    }
    let mut pauses = PauseDetector::new();
    let Pipes { mut stdout, mut stderr, .. } = slot.start(command, stdin_of(input)?)?;
    let (mut output, mut errors) = (Spool::new(slot.scratch), Excerpt::default());
    let [has_ended] = wait_for([Some(slot.end())], HEAD_START).context(CANNOT_WAIT)?;
    let mut outcome = has_ended.then(|| slot.outcome()).transpose()?;
    let stopped = loop {
        pauses.beat();
        let awaited = [Awaited::Output(&stdout), Awaited::Output(&stderr), slot.end()].map(Some);
        let timeout = if outcome.is_some() { Duration::ZERO } else { POLL_INTERVAL };
        let [has_output, has_errors, has_ended] =
            wait_for(awaited, timeout).context(CANNOT_WAIT)?;
        if has_output {
            let bytes = monitor::read(&mut stdout)?;
            output.write_all(bytes).context(CANNOT_KEEP)?;
        }
        if has_errors {
            let bytes = monitor::read(&mut stderr)?;
            errors.push(bytes);
            stderr_copy.write_all(bytes).context(CANNOT_KEEP)?;
        }
        if let Some(reason) = monitor::overflow(&stdout, &stderr, &command.limits) {
            break Some(reason);
        } else if outcome.is_some() && !has_output && !has_errors {
            break None;
        } else if has_ended && outcome.is_none() {
            outcome = Some(slot.outcome()?);
        } else if is_cancelled() {
            break Some(StopReason::Cancelled);
        }
    };
    let outcome = Outcome { grader_paused: pauses.has_paused, ..conclude(slot, outcome, stopped)? };
    Ok(Finished { outcome, stdout: output.finish(), stderr: errors.0 })
}

/// Stops the program unless it has `ended`.
fn conclude(
    slot: &mut Slot,
    ended: Option<Outcome>,
    stopped: Option<StopReason>,
) -> Result<Outcome> {
    let outcome = match ended {
        Some(outcome) => outcome,
        None => {
            slot.stop();
            slot.outcome()?
        }
    };
    match stopped {
        Some(StopReason::Cancelled) => Err(Error::cancelled()),
        Some(reason) => Ok(Outcome { termination: Termination::Stopped(reason), ..outcome }),
        None => Ok(outcome),
    }
}
