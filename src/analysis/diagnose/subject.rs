//! The submission under diagnosis: its sources, its variants, and the time that is left.

use std::path::Path;
use std::time::Duration;

use super::suspect::Suspect;
use crate::analysis::language::{self, Facts};
use crate::analysis::mutation::{Build, Patience, Runner};
use crate::analysis::syntax::SourceFile;
use crate::base::error::Result;
use crate::base::model::Event;
use crate::base::text;
use crate::engine::judge::{Deadline, Judge, Run, RunLimits, Submission, TestCase, TestSet};
use crate::engine::program::{Program, Sources, Variant};

/// For a copy that is not optimised, or that has probes in it.
pub(super) const PATIENCE: Patience = Patience { slowdown: 8, spare: Duration::from_millis(25) };

const THOROUGH_CASES: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub set: &'a TestSet<'a>,
    pub submission: &'a Submission<'a>,
    pub program: &'a Program,
    pub sources: &'a Sources,
    /// The author's files that could be parsed.
    pub files: &'a [SourceFile],
    pub runner: Runner<'a>,
}

impl Subject<'_> {
    pub fn judge(&self) -> &Judge<'_> {
        &self.set.judge
    }

    /// The same, with another deadline.
    pub fn until<'s>(&'s self, deadline: Deadline<'s>) -> Subject<'s> {
        Subject { runner: Runner { deadline, ..self.runner }, ..*self }
    }

    /// The same, for `share` of the time that is left.
    pub fn for_share(&self, share: f64) -> Self {
        Self { runner: self.runner.for_share(share), ..*self }
    }

    /// Flags that make the compiler quick or lenient. A language that is not analysed has none.
    pub fn flags(&self, which: fn(&Facts) -> &'static [&'static str]) -> &'static [&'static str] {
        language::of(&self.sources.language).map_or(&[], |language| which(language.facts()))
    }

    /// A teacher's calls or unit tests are chosen to cover the code, unlike a contest's samples.
    /// So an edit seldom passes them all by luck.
    pub fn has_thorough_cases(&self) -> bool {
        self.set.cases.iter().filter(|case| !case.settings.kind.is_program()).count()
            >= THOROUGH_CASES
    }

    pub fn is_late(&self) -> bool {
        self.runner.deadline.has_passed()
    }

    pub fn build(&self, variant: Variant) -> Result<Build> {
        self.runner.build(self.submission, variant)
    }

    /// `None` if time ran out, or the machine cannot run this variant.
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
        judge.engine.tell(Event::Tried);
        Runner { judge, ..self.runner }.run(program, limits, case)
    }

    pub fn limits(&self) -> RunLimits {
        self.judge().run_limits_for(self.program)
    }

    /// `None` unless it is a line that the author wrote: a problem's own files may be secret.
    pub fn suspect(&self, path: &Path, line: usize, reason: impl AsRef<str>) -> Option<Suspect> {
        let source = self.sources.own_line(path, line)?;
        Some(Suspect {
            file: text::escape(self.sources.users_name(path)),
            line,
            column: text::first_column(source),
            source: text::shorten(&text::escape_lines(source.trim_ascii()), 160),
            reason: text::shorten(&text::escape(reason.as_ref()), 400),
            team_reason: None,
        })
    }
}
