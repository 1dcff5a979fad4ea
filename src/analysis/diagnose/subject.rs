//! The submission under inquiry: its sources, its variants, and the time that is left.

use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::suspect::Suspect;
use crate::analysis::syntax::SourceFile;
use crate::base::error::{Error, Result};
use crate::base::model::{CaseResult, Event};
use crate::base::text;
use crate::engine::judge::{Judge, Run, RunLimits, Submission, TestCase, TestSet};
use crate::engine::program::{CompileError, Program, Sources, Variant};

/// Quick to compile, true to the source's lines, and deaf to a user's `-Werror`.
pub(super) const PLAIN_FLAGS: &[&str] = &["-O0", "-g", "-w"];
/// How much slower than the judged build a variant may be before it is taken to hang.
const SLOWDOWN: u32 = 8;
pub(super) const SPARE_TIME: Duration = Duration::from_millis(25);

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub set: &'a TestSet<'a>,
    pub submission: &'a Submission<'a>,
    pub program: &'a Program,
    pub sources: &'a Sources,
    /// The author's files that could be parsed.
    pub files: &'a [SourceFile],
    pub deadline: Instant,
    /// The first step that the machine failed. Such a step says nothing about the program.
    pub machine_fault: &'a OnceLock<String>,
}

/// A variant, or what the compiler said against it.
pub(super) type Build = Result<Program, String>;

impl Subject<'_> {
    pub fn judge(&self) -> &Judge<'_> {
        &self.set.judge
    }

    pub fn is_late(&self) -> bool {
        Instant::now() > self.deadline
    }

    pub fn build(&self, variant: Variant) -> Result<Build> {
        let Some(variant) = self.submission.variant(variant) else {
            return Ok(Err("it has no source".to_owned()));
        };
        let built = variant.program()?;
        if let Err(CompileError { message, is_certain: false }) = built {
            self.machine_fault.get_or_init(|| text::first_line(message));
        }
        Ok(built.cloned().map_err(|error| error.message.text.clone()))
    }

    /// Unset if time ran out, or the machine cannot run this variant.
    pub fn run(
        &self,
        program: &Program,
        limits: RunLimits,
        case: &TestCase,
    ) -> Result<Option<Run>> {
        self.run_by(self.judge(), program, limits, case)
    }

    pub fn run_by(
        &self,
        judge: &Judge,
        program: &Program,
        limits: RunLimits,
        case: &TestCase,
    ) -> Result<Option<Run>> {
        let engine = judge.engine;
        let run = judge.run(program, limits, case, &|| engine.is_cancelled() || self.is_late());
        engine.tell(Event::Tried);
        match run {
            _ if engine.is_cancelled() => Err(Error::cancelled()),
            Err(error) if !error.is_cancelled() => {
                self.machine_fault.get_or_init(|| text::first_line(error));
                Ok(None)
            }
            run => Ok(run.ok()),
        }
    }

    pub fn limits(&self) -> RunLimits {
        self.judge().run_limits_for(self.program)
    }

    /// Enough for a variant to do the work for which the judged build got `result`.
    pub fn time_for(result: &CaseResult) -> Duration {
        result.cpu() * SLOWDOWN + SPARE_TIME
    }

    /// Unset unless it is a line that the author wrote: a problem's own files may be secret.
    pub fn suspect(&self, path: &Path, line: usize, reason: impl AsRef<str>) -> Option<Suspect> {
        let (_, content) = self.sources.own_files().find(|(own, _)| *own == path)?;
        let source = content.lines().nth(line.checked_sub(1)?)?;
        Some(Suspect {
            file: text::escape(self.sources.users_name(path)),
            line,
            source: text::shorten(&text::escape_lines(source.trim_ascii()), 160),
            reason: text::shorten(&text::escape(reason.as_ref()), 400),
            team_reason: None,
        })
    }
}
