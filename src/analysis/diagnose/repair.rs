//! The search for one small edit after which every case passes.
//!
//! Mutants are tried in waves, from the common and cheap to the rare and costly. What each one does
//! is evidence against its line, even if it is no repair.

use std::cmp::Reverse;

use super::challenge::Challenge;
use super::confirmed::{ConfirmedRepair, Target};
use super::lines::Lines;
use super::screening::Screen;
use super::subject::Subject;
use super::tally::{Effect, Tally};
use crate::analysis::language::has_word;
use crate::analysis::mutation::{self, Mutant, MutantKind, MutantSet, is_cheap};
use crate::analysis::syntax::SourceFile;
use crate::base::error::Result;
use crate::base::model::Mistake;
use crate::base::text;
use crate::engine::judge::Deadline;
use crate::engine::judge::crash::Place;
use crate::engine::program::{Program, Variant};

/// The most mutants in a wave. Where mutants share builds, a wave has two such builds instead.
const MAX_WAVE: usize = 4000;
/// Without a reference, the search ends with the first batch of this many that holds a repair.
const BATCH: usize = 32;
/// So many mutants with a build of their own are tried early, and so many in all.
const EARLY_BUILDS: usize = 4;
const MAX_BUILDS: usize = 40;
/// Of the mutants that help without being a repair, so many get a second edit.
const PARENTS: usize = 6;
/// After a repair is found, so many other lines are checked for one.
const RIVALS: usize = 4;

/// A mutant, with the index of its file.
type Edit = (usize, Mutant);

/// A mutant that has helped.
struct Helper {
    edit: Edit,
    tally: Tally,
    /// Set while it may be a repair.
    program: Option<Program>,
}

pub(super) struct RepairSearch<'a> {
    pub target: &'a Target<'a>,
    pub challenge: Challenge<'a>,
    pub lines: &'a mut Lines,
    /// With a reference there are cases enough to tell a rare edit from luck.
    pub has_reference: bool,
    /// No confirmation begins after it. It is later than the subject's deadline.
    pub overtime: Deadline<'a>,
}

#[derive(Default)]
pub(super) struct Progress {
    helpers: Vec<Helper>,
    pub repair: Option<ConfirmedRepair>,
    /// A wave used up its share of the time.
    pub is_cut_short: bool,
}

impl Progress {
    pub fn is_done(&self) -> bool {
        self.repair.as_ref().is_some_and(|repair| !repair.leaves_fault)
    }
}

impl<'a> RepairSearch<'a> {
    pub fn run(mut self) -> Result<Progress> {
        let (subject, found) = (self.target.subject, &mut Progress::default());
        let (cheap, mut costly): (Vec<_>, Vec<_>) = self
            .edits()
            .into_iter()
            .partition(|(file, mutant)| is_cheap(&subject.files[*file], mutant));
        let (mut rare, common): (Vec<_>, Vec<_>) =
            cheap.into_iter().partition(|(_, it)| it.kind.is_rare());
        let indicated =
            costly.extract_if(.., |edit| self.is_indicated(edit)).take(2 * EARLY_BUILDS).collect();
        self.wave(&subject.for_share(0.5), indicated, None, found)?;
        self.wave(
            &subject.for_share(if self.has_reference { 0.75 } else { 1.0 }),
            common,
            None,
            found,
        )?;
        costly.retain(|(_, mutant)| !mutant.kind.is_rare());
        costly.sort_by_key(|(_, mutant)| mutant.kind != MutantKind::Constant);
        let constants = costly
            .extract_if(.., |(_, it)| it.kind == MutantKind::Constant)
            .take(2 * EARLY_BUILDS)
            .collect();
        self.wave(&subject.for_share(0.6), constants, None, found)?;
        if self.has_reference || subject.has_thorough_cases() {
            let score = |(file, mutant): &Edit| self.lines.score((*file, mutant.line)) as i64;
            rare.sort_by_cached_key(|edit| {
                (
                    Reverse(score(edit) / 4 - 2 * i64::from(edit.1.kind == MutantKind::Condition)),
                    edit.1.kind,
                )
            });
            self.wave(&subject.for_share(0.75), rare, None, found)?;
            self.second_edits(found)?;
        }
        costly.truncate(MAX_BUILDS);
        self.wave(subject, costly, None, found)?;
        self.weigh(found)?;
        Ok(std::mem::take(found))
    }

    /// The mutants that may change the failing case, the likeliest first.
    fn edits(&self) -> Vec<Edit> {
        let (Target { subject, mismatch, .. }, lines) = (self.target, &*self.lines);
        let mut edits = Vec::new();
        for (index, file) in subject.files.iter().enumerate() {
            let mut all =
                mutation::repairs(file, mismatch, |line| lines.is_near_run((index, line)));
            // A statement that did not run may do so with another indentation.
            all.retain(|it| {
                lines.has_run((index, it.line)) || it.span.start == file.line_start(it.span.start)
            });
            edits.extend(all.into_iter().map(|mutant| (index, mutant)));
        }
        edits.sort_by_cached_key(|(file, Mutant { line, kind, .. })| {
            let coverage = (lines.coverage_score((*file, *line)) * 2.0) as u8;
            (lines.is_library((*file, *line)), *kind > MutantKind::Modulo, Reverse(coverage), *kind)
        });
        edits
    }

    /// Whether what was seen to go wrong calls for this edit. Any other might then pass by luck.
    fn is_indicated(&self, (file, mutant): &Edit) -> bool {
        let Target { subject, coverage, overflowing, .. } = self.target;
        let mut traces = coverage.all().filter_map(|seen| seen.trace.as_ref());
        match mutant.kind {
            MutantKind::Omission => {
                coverage.focus.result.slip == Some(Mistake::ExitCode)
                    || traces.any(|trace| !trace.faults.is_empty())
            }
            MutantKind::Type => {
                let is_declared_there =
                    |it: &Place| it.path == subject.files[*file].path && it.line == mutant.line;
                !has_word("double float", &mutant.replacement)
                    && overflowing.iter().any(is_declared_there)
            }
            _ => false,
        }
    }

    /// Tries `edits`. With a `parent`, they are edits of the source that this has changed.
    fn wave(
        &mut self,
        subject: &Subject,
        mut edits: Vec<Edit>,
        parent: Option<(&Edit, &SourceFile)>,
        found: &mut Progress,
    ) -> Result<()> {
        if found.is_done() || edits.is_empty() || subject.is_late() {
            return Ok(());
        }
        let mut files = subject.files.to_vec();
        edits.truncate(files[0].language.schema().map_or(MAX_WAVE, |schema| 2 * schema.capacity()));
        parent.into_iter().for_each(|((file, _), changed)| files[*file] = changed.clone());
        let settings =
            Variant { flags: subject.flags(|facts| facts.quick_flags), ..Variant::default() };
        let mutants =
            MutantSet::new(&subject.runner, subject.submission, files, edits.clone(), settings)?;
        log::debug!("a wave of {} mutants is built", edits.len());
        if let Some(((file, first), changed)) = parent {
            edits
                .iter_mut()
                .for_each(|(_, next)| *next = first.then(&subject.files[*file], next, changed));
        }
        let counts_unhelpful = parent.is_none() && !edits[0].1.kind.is_rare();
        self.screen(subject, &edits, &mutants, counts_unhelpful, found)?;
        found.is_cut_short |= subject.is_late();
        Ok(())
    }

    /// Runs each mutant on the first failing case, and those that help there on the other cases.
    /// With `counts_unhelpful`, the other mutants follow, as evidence, if there is no repair.
    fn screen(
        &mut self,
        subject: &Subject,
        edits: &[Edit],
        mutants: &MutantSet,
        counts_unhelpful: bool,
        found: &mut Progress,
    ) -> Result<()> {
        let screen = Screen::new(self.target.subject, self.target.coverage, mutants.unchanged())?;
        let first = |index: &usize| {
            let program =
                if subject.is_late() { None } else { mutants.program(&subject.runner, *index)? };
            let Some(program) = program else { return Ok(None) };
            let effect = screen.first_effect(subject, &program)?;
            let helps = matches!(effect, Effect::Right | Effect::Closer);
            let tally =
                if helps { screen.tally(self.target.subject, &program, effect)? } else { None };
            Ok(Some((program, effect, tally)))
        };
        let size = if self.has_reference { MAX_WAVE } else { BATCH };
        let (workers, mut unhelpful) = (&subject.judge().engine.workers, Vec::new());
        for batch in Vec::from_iter(0..edits.len()).chunks(size).take_while(|_| !subject.is_late())
        {
            for (index, tried) in batch.iter().zip(workers.map(batch, first)?) {
                let Some((program, effect, tally)) = tried else { continue };
                self.record(&edits[*index], &program, effect, tally, found);
                unhelpful.extend(
                    matches!(effect, Effect::Different | Effect::Same)
                        .then_some((*index, program, effect)),
                );
            }
            // Among a few cases the first repair is as good as any.
            if !self.has_reference && self.confirm(found)? {
                return Ok(());
            }
        }
        log::debug!("the wave has met the first case; late: {}", subject.is_late());
        if self.confirm(found)? || !counts_unhelpful {
            return Ok(());
        }
        unhelpful.sort_by_key(|(.., effect)| *effect == Effect::Same);
        let brief = &self.target.subject.for_share(0.4);
        let tallies = workers
            .map(&unhelpful, |(_, program, effect)| screen.tally(brief, program, *effect))?;
        for ((index, program, effect), tally) in unhelpful.iter().zip(tallies) {
            self.record(&edits[*index], program, *effect, tally, found);
        }
        log::debug!("the wave has met the other cases; late: {}", brief.is_late());
        Ok(())
    }

    fn record(
        &mut self,
        edit @ (file, mutant): &Edit,
        program: &Program,
        effect: Effect,
        tally: Option<Tally>,
        found: &mut Progress,
    ) {
        if !matches!(effect, Effect::Same | Effect::Worse) {
            self.lines.note_that_it_matters((*file, mutant.line));
        }
        let Some(tally) = tally else { return };
        if tally.helped > 0 {
            let program = tally.is_perfect().then(|| program.clone());
            found.helpers.push(Helper { edit: edit.clone(), tally, program });
        }
        // A perfect tally counts once it has been challenged.
        if !tally.is_perfect() && tally.changed > 0 {
            self.lines.add(*file, mutant, tally);
        }
    }

    /// Challenges the mutants that may be a repair, the likeliest first. Says whether one is.
    fn confirm(&mut self, found: &mut Progress) -> Result<bool> {
        let Progress { helpers, repair, .. } = found;
        let mut open: Vec<_> = helpers.iter_mut().filter(|it| it.program.is_some()).collect();
        open.sort_by_key(|Helper { edit: (file, mutant), .. }| {
            // Reading the values in another order hides a mistake that is made later.
            let source = &self.target.subject.files[*file];
            let line = mutant.new_line(source).1;
            let reads = text::identifiers(&String::from_utf8_lossy(&line))
                .any(|word| has_word(source.facts().scanners, word));
            (self.lines.is_library((*file, mutant.line)), mutant.kind, reads)
        });
        for helper in open.into_iter().take_while(|_| !self.overtime.has_passed()) {
            let (Some(program), (file, mutant)) = (helper.program.take(), &helper.edit) else {
                continue;
            };
            let subject = self.target.subject;
            let subject =
                &subject.until(subject.runner.deadline.leaving_at_least(self.challenge.time * 2));
            let confirmed = match self.challenge.passes_known(subject, &program)? {
                true => self.target.confirm(
                    subject,
                    &subject.files[*file],
                    mutant,
                    &mut self.challenge,
                )?,
                false => None,
            };
            log::debug!(
                "evidence of a challenge: {} {:?} {}",
                mutant.line,
                mutant.kind,
                confirmed.is_some()
            );
            self.lines.add(
                *file,
                mutant,
                if confirmed.is_some() { helper.tally } else { helper.tally.refuted() },
            );
            match confirmed {
                Some(confirmed) if !confirmed.leaves_fault => {
                    *repair = Some(confirmed);
                    return Ok(true);
                }
                confirmed => *repair = repair.take().or(confirmed),
            }
        }
        Ok(false)
    }

    /// Many mistakes need two changes of a line, of which one already helps.
    fn second_edits(&mut self, found: &mut Progress) -> Result<()> {
        let Target { subject, mismatch, .. } = *self.target;
        let mut helpers: Vec<_> =
            found.helpers.iter().filter(|it| it.edit.1.kind != MutantKind::Condition).collect();
        helpers.sort_by(|one, other| other.tally.quality().total_cmp(&one.tally.quality()));
        let parents: Vec<_> = helpers.into_iter().take(PARENTS).map(|it| it.edit.clone()).collect();
        for parent @ (index, first) in parents.iter().take_while(|_| !subject.is_late()) {
            let file = &subject.files[*index];
            let Ok(changed) =
                SourceFile::parse(file.path.clone(), file.language, first.applied(file))
            else {
                continue;
            };
            let mut edits = mutation::repairs(&changed, mismatch, |line| line == first.line);
            edits.retain(|it| {
                it.line == first.line && it.kind < MutantKind::Stranger && is_cheap(&changed, it)
            });
            self.wave(
                subject,
                edits.into_iter().map(|it| (*index, it)).collect(),
                Some((parent, &changed)),
                found,
            )?;
        }
        Ok(())
    }

    /// Counts the mutants that were not challenged. A few lines get a short challenge first.
    fn weigh(&mut self, found: &mut Progress) -> Result<()> {
        let subject = &self.target.subject.until(self.overtime);
        let mut settled = Vec::from_iter(found.repair.as_ref().map(|it| it.repair.line));
        found.helpers.sort_by_key(|it| it.edit.1.kind);
        for Helper { edit: (file, mutant), tally, program } in &found.helpers {
            let Some(program) = program.as_ref().filter(|_| !settled.contains(&mutant.line)) else {
                continue;
            };
            let stands =
                settled.len() <= RIVALS && self.challenge.passes_known(subject, program)?;
            settled.extend(stands.then_some(mutant.line));
            self.lines.add(
                *file,
                mutant,
                if stands || subject.is_late() { *tally } else { tally.refuted() },
            );
        }
        Ok(())
    }
}
