//! The pure rules that turn outcomes and checks into verdicts.

use bstr::ByteSlice;

use super::exception;
use crate::base::model::{Bytes, Credit, Data, DiffLine, Hint, Limits, Time, Verdict};
use crate::engine::compare::Exit;
use crate::engine::exec::Dialogue;
use crate::platform::{Outcome, StopReason, Termination};

/// A verdict with its reason.
#[derive(Clone, Debug)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    pub message: String,
    /// What a checker meant for the contestant, where `message` is for the judges.
    pub team_message: Option<String>,
    pub credit: Credit,
    pub diff: Vec<DiffLine>,
    pub hint: Option<Hint>,
    pub exception: Option<String>,
    /// The checker seems to speak another protocol than it was asked to.
    pub may_be_misread: bool,
    /// The input of the next pass, if the checker asks for one.
    pub next_input: Option<Data>,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            team_message: None,
            credit: Credit::Full,
            diff: Vec::new(),
            hint: None,
            exception: None,
            may_be_misread: false,
            next_input: None,
        }
    }
}

/// What is wrong with a run whatever it printed. `out_of_memory` is how its runtime says so.
pub(super) fn of_outcome(
    outcome: &Outcome,
    limits: &Limits,
    stderr: &[u8],
    out_of_memory: &str,
) -> Option<Judgement> {
    use Verdict::{MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
    let (time, memory) = (Time(limits.time), Bytes(limits.memory));
    let (verdict, message) = match outcome.termination {
        Termination::Stopped(StopReason::Stdout) => {
            (OutputLimit, format!("printed more than {}", Bytes(limits.output_for(0))))
        }
        termination @ Termination::Stopped(StopReason::Stderr | StopReason::Disk) => {
            (OutputLimit, termination.to_string())
        }
        termination @ Termination::Stopped(StopReason::Tasks) => {
            (RuntimeError, termination.to_string())
        }
        _ if outcome.memory > limits.memory => (MemoryLimit, format!("used more than {memory}")),
        Termination::Stopped(StopReason::Memory) => {
            (MemoryLimit, format!("asked for more memory than {memory}"))
        }
        _ if outcome.cpu > limits.time => (TimeLimit, format!("used more than {time} of CPU time")),
        Termination::Stopped(StopReason::Wall) => (
            TimeLimit,
            format!("idle: stopped after {} of sleeping or waiting", Time(outcome.wall)),
        ),
        Termination::Exited(0) => return None,
        _ if reports_no_memory(stderr, out_of_memory) => {
            (MemoryLimit, format!("asked for more memory than {memory}"))
        }
        termination => (RuntimeError, termination.to_string()),
    };
    Some(Judgement::new(verdict, message))
}

/// `failure` is what [`of_outcome`] gave. A crash is no way to end with the code that is `wanted`.
pub(super) fn of_exit(
    failure: Option<Judgement>,
    wanted: Exit,
    termination: Termination,
    stderr: &[u8],
) -> Option<Judgement> {
    let is_open = failure.as_ref().is_none_or(|it| it.verdict == Verdict::RuntimeError);
    match termination {
        _ if wanted.is_usual() || !is_open => failure,
        Termination::Exited(_) if wanted == Exit::Any => None,
        Termination::Exited(code) if code == 0 || !exception::is_uncaught(stderr) => {
            let message = format!("ended with exit code {code}, but needs {}", wanted.in_words());
            (!wanted.allows(code)).then(|| Judgement::new(Verdict::WrongAnswer, message))
        }
        _ => failure,
    }
}

fn reports_no_memory(stderr: &[u8], out_of_memory: &str) -> bool {
    // An indented line is a traceback quoting the source.
    let says_so = |line: &[u8]| !line.starts_with(b" ") && line.contains_str(out_of_memory);
    !out_of_memory.is_empty() && stderr.lines().any(says_so)
}

/// For a program that exited with 0, but without the right output: the crash of one of its threads,
/// if there was one. Many programs do all their work in a thread, to get a larger stack.
pub(super) fn of_dead_thread(stderr: &[u8], out_of_memory: &str) -> Option<Judgement> {
    exception::ended_a_thread(stderr).then(|| match reports_no_memory(stderr, out_of_memory) {
        true => Judgement::new(Verdict::MemoryLimit, "a thread ran out of memory"),
        false => Judgement::new(Verdict::RuntimeError, "a thread crashed"),
    })
}

/// Whoever failed first decides. `failure` is the solution's own, and `judgement` the interactor's.
pub(super) fn of_dialogue(
    talk: &Dialogue,
    failure: Option<Judgement>,
    judgement: Judgement,
) -> Judgement {
    let out_of_time = |message: String| Judgement::new(Verdict::TimeLimit, message);
    let failure = match failure {
        Some(failure) => failure,
        None if talk.was_cut_short => {
            return out_of_time(
                "the program sent requests faster than the interactor could answer them".to_owned(),
            );
        }
        None => return judgement,
    };
    match (talk.solution.termination, talk.interactor.termination) {
        // It waited in vain for an interactor that hung.
        (Termination::Stopped(StopReason::Wall), Termination::Stopped(_)) if talk.fell_silent => {
            judgement
        }
        (Termination::Stopped(StopReason::Wall), _)
            if talk.fell_silent && talk.interactor.cpu > talk.solution.wall * 3 / 4 =>
        {
            Judgement::new(
                Verdict::JudgeError,
                "the interactor took longer to answer than the time limit allows",
            )
        }
        (Termination::Stopped(StopReason::Wall), _) if !talk.fell_silent => {
            out_of_time(format!("the dialogue was stopped after {}", Time(talk.solution.wall)))
        }
        (Termination::Stopped(StopReason::Wall), _) if judgement.verdict != Verdict::Accepted => {
            out_of_time(
                "idle: both sides were waiting to read; flush the output after each line"
                    .to_owned(),
            )
        }
        _ if talk.interactor_ended_first && judgement.verdict.is_failure() => judgement,
        _ => failure,
    }
}

/// Whether a TLE might have been caused by the cases that ran beside it: it ended by itself,
/// within the margin.
pub(super) fn is_near_time_limit(outcome: &Outcome, verdict: Verdict) -> bool {
    verdict == Verdict::TimeLimit && !matches!(outcome.termination, Termination::Stopped(_))
}

/// What the sandbox has, or may have, to do with a program's failure.
pub(super) fn refusal(outcome: &Outcome, stderr: &[u8]) -> Option<&'static str> {
    const SIGNS: [&str; 4] = [
        "Permission denied",
        "Operation not permitted",
        "Function not implemented",
        "AccessDenied",
    ];
    if outcome.was_refused {
        Some("the sandbox did not let the program create or change a file outside its own folder")
    } else if SIGNS.iter().any(|sign| stderr.contains_str(sign)) {
        Some(
            "perhaps the sandbox did not let the program use the network, or a file outside its \
             own folder",
        )
    } else {
        None
    }
}
