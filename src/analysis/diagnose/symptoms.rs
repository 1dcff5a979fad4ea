//! The lines at which a run goes wrong, by which one fault is told from another.

use super::checks::CheckedBuild;
use super::coverage::{Observation, Tracer};
use super::output::WrongOutput;
use super::subject::Subject;
use crate::analysis::syntax::{Probed, SourceFile};
use crate::base::error::Result;
use crate::engine::judge::crash::Place;

#[derive(Clone, Default)]
pub(super) struct Symptoms {
    pub crash: Option<Place>,
    uninit_read: Option<Place>,
    running_loop: Option<Place>,
    /// Of the first wrong byte.
    printer: Option<Place>,
}

impl Symptoms {
    /// All but the crash, which takes another build to see.
    pub fn traced(probed: &Probed, seen: &Observation, wrong: Option<&WrongOutput>) -> Self {
        let Some(trace) = &seen.trace else { return Self::default() };
        let place = |number: Option<usize>| {
            let site = probed.site(number?)?;
            Some(Place { path: site.path.clone(), line: site.line })
        };
        let wrong = wrong.filter(|_| trace.late.is_none());
        Self {
            crash: None,
            uninit_read: place(trace.uninit_read()),
            running_loop: place(seen.running_loop(probed)),
            printer: place(wrong.and_then(|wrong| wrong.site)),
        }
    }

    /// Looks for the crash and the uninitialised read again, with `edited` in place.
    pub fn after_edit(
        &self,
        subject: &Subject,
        edited: SourceFile,
        focus: &Observation,
    ) -> Result<Self> {
        let mut remaining = Self::default();
        if self.crash.is_some() {
            let checked =
                CheckedBuild::new(subject, vec![(edited.path.clone(), edited.bytes.clone())])?;
            if checked.has_checks {
                let crash = checked.crash(subject, &focus.case, focus.result.verdict)?;
                remaining.crash = crash.and_then(|(crash, _)| crash.place);
            }
        }
        if self.uninit_read.is_some() {
            let mut files = subject.files.to_vec();
            files.retain(|file| file.path != edited.path);
            files.push(edited);
            let subject = &Subject { files: &files, ..*subject };
            let tracer = Tracer::new(subject, &[])?;
            let seen = tracer.observe(subject, &focus.case, &focus.result)?;
            remaining.uninit_read = Self::traced(&tracer.probed, &seen, None).uninit_read;
        }
        Ok(remaining)
    }

    /// Whether something was seen to go wrong, and all of that still does in `later`.
    pub fn persist_in(&self, later: &Self) -> bool {
        (self.crash.is_some() || self.uninit_read.is_some())
            && (&self.crash, &self.uninit_read) == (&later.crash, &later.uninit_read)
    }

    /// The printing line counts only where a repair does not tell more.
    pub fn match_those_of(&self, other: &Self, has_repair: bool) -> bool {
        self.crash == other.crash
            && self.uninit_read == other.uninit_read
            && self.running_loop == other.running_loop
            && (has_repair || self.printer.is_none() || self.printer == other.printer)
    }
}
