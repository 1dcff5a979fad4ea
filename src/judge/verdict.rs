//! The pure rules that turn outcomes and checks into verdicts.

use bstr::ByteSlice;

use crate::exec::{Dialogue, Ending, Outcome, Reason};
use crate::model::{Bytes, Credit, DiffLine, Limits, Time, Verdict};

/// A verdict with its reason.
#[derive(Clone, Debug)]
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub credit: Credit,
    pub diff: Vec<DiffLine>,
}

impl Ruling {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), credit: Credit::Full, diff: Vec::new() }
    }
}

/// What is wrong with a run whatever it printed. `out_of_memory` is how its runtime says so.
pub(super) fn of_outcome(
    outcome: &Outcome,
    limits: &Limits,
    stderr: &[u8],
    out_of_memory: &str,
) -> Option<Ruling> {
    use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
    let (time, memory) = (Time(limits.time), Bytes(limits.memory));
    // An indented line is a traceback quoting the source.
    let says_so = |line: &[u8]| !line.starts_with(b" ") && line.contains_str(out_of_memory);
    let (verdict, message) = match outcome.ending {
        Ending::Stopped(Reason::Stdout) => {
            (OutputLimit, format!("printed more than {}", Bytes(limits.output_for(0))))
        }
        ending @ Ending::Stopped(Reason::Stderr | Reason::Disk) => (OutputLimit, ending.to_string()),
        ending @ Ending::Stopped(Reason::Tasks) => (RuntimeError, ending.to_string()),
        _ if outcome.memory > limits.memory => (MemoryLimit, format!("used more than {memory}")),
        _ if outcome.cpu > limits.time => (TimeLimit, format!("used more than {time} of CPU time")),
        Ending::Stopped(Reason::Wall) => {
            (TimeLimit, format!("idle: stopped after {} of sleeping or waiting", Time(outcome.wall)))
        }
        Ending::Exited(0) => return None,
        _ if !out_of_memory.is_empty() && stderr.lines().any(says_so) => {
            (MemoryLimit, format!("asked for more memory than {memory}"))
        }
        ending => (RuntimeError, ending.to_string()),
    };
    Some(Ruling::new(verdict, message))
}

/// Whoever failed first decides. `failure` is the solution's own, and `ruling` the interactor's.
pub(super) fn of_dialogue(talk: &Dialogue, failure: Option<Ruling>, ruling: Ruling) -> Ruling {
    let Some(failure) = failure else { return ruling };
    let out_of_time = |message: String| Ruling::new(Verdict::TimeLimit, message);
    match (talk.solution.ending, talk.interactor.ending) {
        // It waited in vain for an interactor that hung.
        (Ending::Stopped(Reason::Wall), Ending::Stopped(_)) if talk.fell_silent => ruling,
        (Ending::Stopped(Reason::Wall), _)
            if talk.fell_silent && talk.interactor.cpu > talk.solution.wall * 3 / 4 =>
        {
            Ruling::new(
                Verdict::JudgeError,
                "the interactor computed for longer than the submission may wait",
            )
        }
        (Ending::Stopped(Reason::Wall), _) if !talk.fell_silent => {
            out_of_time(format!("the dialogue was stopped after {}", Time(talk.solution.wall)))
        }
        (Ending::Stopped(Reason::Wall), _) if ruling.verdict != Verdict::Accepted => {
            out_of_time("idle: both sides were waiting to read; flush the output after each line".to_owned())
        }
        _ if talk.interactor_ended_first && ruling.verdict.is_failure() => ruling,
        _ => failure,
    }
}

/// Whether a TLE might have been caused by the cases that ran beside it: it ended by itself,
/// within the margin.
pub(super) fn is_near_time_limit(outcome: &Outcome, verdict: Verdict) -> bool {
    verdict == Verdict::TimeLimit && !matches!(outcome.ending, Ending::Stopped(_))
}
