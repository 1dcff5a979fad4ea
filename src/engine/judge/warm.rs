//! When an ordinary run must decide in place of one that started warm.

use bstr::ByteSlice;

use super::pass::PassRunner;
use super::run::Run;
use crate::base::model::{Limits, Purpose, Verdict};
use crate::platform::{ServerKind, Termination};

/// From this share of a limit on, the small differences of a warm start could change the verdict.
const NEAR_TIME: f64 = 0.75;
/// This share is lower, because a warm run may not count all of its runtime's files.
const NEAR_MEMORY: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Repeat {
    /// The run came near a limit of time, memory or recursion. The program's later runs may do so
    /// too, so they start in the ordinary way at once.
    NearLimit,
    /// It failed in a new way, or in a search. If an ordinary run ends otherwise, the program is
    /// not fit for warm starts.
    Failure,
}

/// Why `run`, which had these `limits`, must be repeated with an ordinary start.
pub(super) fn reason_to_repeat(runner: &PassRunner, run: &Run, limits: &Limits) -> Option<Repeat> {
    let (kind, result) = (runner.server_plan?.kind, &run.result);
    let start_up = run.start_up?;
    let is_first_failure = !runner.program.warm.has_agreed(result.verdict);
    let must_confirm = match runner.purpose() {
        Purpose::Search => true,
        // Each Python mutant is a program of its own, so it would nearly always be repeated.
        Purpose::Screening if kind == ServerKind::Python => false,
        // A mutant's time is cut to fit a warm JVM, so an ordinary start would end otherwise.
        Purpose::Screening if kind == ServerKind::Jvm && runner.program.is_mutant => false,
        // A second start of JUnit would cost as much as all the other tests together.
        _ if kind == ServerKind::Jvm && runner.program.framework().is_some() => {
            let is_reported = result.verdict == Verdict::WrongAnswer
                || result.exception.as_ref().is_some_and(|name| name.ends_with("Exception"));
            is_first_failure && !is_reported
        }
        _ => is_first_failure,
    };
    // The server may have imported a module that this run would never have reached.
    let is_far_over = result.stopped && result.cpu() > start_up + limits.time.div_f64(NEAR_TIME);
    let is_near_time = result.cpu() > limits.time.mul_f64(NEAR_TIME) && !is_far_over;
    let is_near_memory = (result.memory_kib * 1024) as f64 > limits.memory as f64 * NEAR_MEMORY
        || result.verdict == Verdict::MemoryLimit;
    // The server's own calls take a little of the stack.
    let is_near_depth = result.verdict.is_failure()
        && kind == ServerKind::Python
        && (matches!(run.termination(), Termination::Crashed(_))
            || run.stderr.contains_str("RecursionError"));
    if (is_near_time || is_near_memory || is_near_depth) && runner.purpose() != Purpose::Screening {
        Some(Repeat::NearLimit)
    } else {
        (result.verdict.is_failure() && must_confirm).then_some(Repeat::Failure)
    }
}
