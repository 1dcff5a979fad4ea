//! Building and running changed copies of a submission, until a deadline.

use std::sync::OnceLock;
use std::time::Duration;

use crate::base::error::Result;
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::judge::{Deadline, Judge, Run, RunLimits, Submission, TestCase};
use crate::engine::program::{CompileError, Program, Variant};

const SPARE_OUTPUT: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub judge: &'a Judge<'a>,
    pub deadline: Deadline<'a>,
    /// The first fault of the machine or the problem. The step that met it says nothing about the
    /// program, so it is left out, and the user must be told.
    pub fault: &'a OnceLock<Note>,
    /// A run that the machine fails is an error. Otherwise it is only noted in `fault`.
    pub needs_every_run: bool,
}

/// A program, or the compiler's message.
pub(crate) type Build = Result<Program, String>;

/// How much slower than its original a copy may be before it is taken to hang. Many mutants hang,
/// and waiting out the real limit for each would leave time for nothing else.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub slowdown: u32,
    pub spare: Duration,
}

impl Patience {
    pub fn time_for(self, original: Duration) -> Duration {
        original * self.slowdown + self.spare
    }

    /// Like [`Self::time_for`]. If the time of the runtime's own start is known, it counts once.
    pub fn time_after(self, original: &Run) -> Duration {
        let start_up = original.start_up.unwrap_or_default();
        self.time_for(original.result.cpu().saturating_sub(start_up)) + start_up
    }

    /// The output at which a copy is stopped, if the right output has this length.
    pub fn output_for(right_bytes: u64) -> Option<u64> {
        Some(right_bytes * 4 + SPARE_OUTPUT)
    }
}

impl Runner<'_> {
    /// A runner that stops after `share` of the time that is left.
    pub fn for_share(self, share: f64) -> Self {
        Self { deadline: self.deadline.after_share(share), ..self }
    }

    pub fn must_stop(&self) -> bool {
        self.deadline.must_stop()
    }

    fn note_fault(&self, fault: impl std::fmt::Display) {
        let text = format!(
            "part of the search was skipped because of this error: {}",
            text::first_line(fault)
        );
        self.fault.get_or_init(|| Note::new(text));
    }

    pub fn build(&self, submission: &Submission, variant: Variant) -> Result<Build> {
        let Some(variant) = submission.variant(variant) else {
            return Ok(Err("it has no source".to_owned()));
        };
        let built = variant.program()?;
        if let Err(CompileError { message, is_certain: false }) = built {
            self.note_fault(message);
        }
        Ok(built.cloned().map_err(|error| error.message.text.clone()))
    }

    /// `None` if the deadline came first, or if the machine cannot run the program.
    pub fn run(
        &self,
        program: &Program,
        limits: RunLimits,
        case: &TestCase,
    ) -> Result<Option<Run>> {
        if self.must_stop() {
            return self.deadline.check_interrupt().map(|()| None);
        }
        self.unless_failed(self.judge.run(program, limits, case, &|| self.must_stop()))
    }

    /// The result of `work`. `None` if the deadline cut it short, or if its fault has been noted.
    pub fn unless_failed<T>(&self, work: Result<T>) -> Result<Option<T>> {
        match self.deadline.unless_late(work) {
            Err(error) if !error.is_cancelled() && !self.needs_every_run => {
                self.note_fault(error);
                Ok(None)
            }
            work => work,
        }
    }
}
