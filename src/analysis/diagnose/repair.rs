//! The search for one small edit after which every case passes.
//!
//! Edits are screened on a few small cases, most of them from one build. The few that pass those
//! are then confirmed.

use super::confirmed::{ConfirmedRepair, Target};
use super::coverage::{CoverageMatrix, Observation, QUICK, is_right};
use super::subject::{PATIENCE, Subject};
use super::suspect::{Clue, Evidence};
use crate::analysis::mutation::{self, Mismatch, Mutant, MutantKind, MutantSet, Patience};
use crate::analysis::syntax::{PLAIN_FLAGS, Probed, Role, SourceFile};
use crate::base::error::Result;
use crate::base::model::{Mistake, Verdict};
use crate::engine::program::{Program, Variant};

const MAX_EDITS: usize = 1500;
/// Edits are tried this many at a time, so that the first repair in their order is the one found.
const BATCH: usize = 16;
/// An edit that fixes none of this many failing cases is dropped.
const SCREENING_CASES: usize = 2;
/// On an input this small, a compiled program that takes any time at all is taken to hang.
const TINY_BYTES: u64 = 256;

#[derive(Default)]
pub(super) struct Found {
    pub confirmed: Option<ConfirmedRepair>,
    /// The line where an edit helped most, short of a repair.
    pub partial: Option<Clue>,
    /// Time ran out first.
    pub is_unfinished: bool,
}

struct RepairSearch<'a> {
    subject: &'a Subject<'a>,
    /// The smallest first.
    failing: Vec<&'a Observation>,
    passing: Vec<&'a Observation>,
}

/// In how many failing cases an edit gives the right values, and how many of those then pass.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gain {
    helped: usize,
    passed: usize,
}

pub(super) fn search(target: &Target, probed: &Probed) -> Result<Found> {
    let Target { subject, coverage, mismatch, .. } = *target;
    let mut failing: Vec<_> = coverage.failing().collect();
    failing.sort_by_cached_key(|seen| seen.case.input.len().unwrap_or(u64::MAX));
    let search = RepairSearch { subject, failing, passing: coverage.passing().collect() };
    let Subject { runner, submission, files, .. } = subject;
    let (candidates, settings) =
        (candidates(subject, probed, coverage, mismatch), Variant::default());
    let settings = Variant { flags: PLAIN_FLAGS, ..settings };
    let mutants = MutantSet::new(runner, submission, files.to_vec(), candidates, settings)?;
    let screen = |index: &usize| match subject.is_late() {
        true => Ok(Gain::default()),
        false => {
            mutants.program(runner, *index)?.map_or(Ok(Gain::default()), |it| search.gain(&it))
        }
    };
    // A mutant with a build of its own costs as much as all the others, so it waits.
    let is_early = |index: &usize| {
        mutants.is_shared(*index)
            || (mutants.get(*index).1.kind == MutantKind::Omission && is_left_to_chance(coverage))
    };
    let (early, late): (Vec<_>, Vec<_>) = (0..mutants.len()).partition(is_early);
    let (mut best, mut fallback) = (None, None);
    for batch in early.chunks(BATCH).chain(late.chunks(BATCH)) {
        let gains = subject.judge().engine.workers.map(batch, screen)?;
        for (index, gain) in batch.iter().zip(gains) {
            let candidate @ (file, mutant) = mutants.get(*index);
            if gain.passed == search.failing.len()
                && let Some(confirmed) = target.confirm(file, mutant)?
            {
                if !confirmed.leaves_fault {
                    return Ok(Found { confirmed: Some(confirmed), ..Found::default() });
                }
                fallback.get_or_insert(confirmed);
            }
            if gain > best.map_or(Gain::default(), |(most, _)| most) {
                best = Some((gain, candidate));
            }
        }
    }
    if fallback.is_some() {
        return Ok(Found { confirmed: fallback, partial: None, is_unfinished: subject.is_late() });
    }
    let partial = best.and_then(|(gain, candidate)| search.partial(gain, candidate));
    Ok(Found { confirmed: None, partial, is_unfinished: subject.is_late() })
}

/// Then any edit may pass by luck, so those that supply the value go first.
fn is_left_to_chance(coverage: &CoverageMatrix) -> bool {
    let mut traces = coverage.all().filter_map(|seen| seen.trace.as_ref());
    coverage.focus.result.slip == Some(Mistake::ExitCode)
        || traces.any(|trace| !trace.faults.is_empty())
}

/// The mutants of statements that the failing case runs, the likeliest first. Each comes with the
/// index of its file.
fn candidates(
    subject: &Subject,
    probed: &Probed,
    coverage: &CoverageMatrix,
    mismatch: &Mismatch,
) -> Vec<(usize, Mutant)> {
    let runs = |seen: &Observation, site| {
        seen.trace.as_ref().is_none_or(|trace| trace.ran.contains(&site))
    };
    let statements: Vec<_> =
        probed.sites().filter(|(_, site)| matches!(site.role, Role::Statement { .. })).collect();
    let mut ranked = Vec::new();
    for (index, file) in subject.files.iter().enumerate() {
        for edit in mutation::repairs(file, mismatch) {
            let holding = statements.iter().filter(|(_, site)| {
                site.path == file.path && site.range.contains(&edit.span.start)
            });
            let site = holding.min_by_key(|(_, site)| site.range.len()).map(|(number, _)| *number);
            if site.is_none_or(|site| runs(&coverage.focus, site)) {
                let passing =
                    coverage.passing().filter(|seen| site.is_none_or(|site| runs(seen, site)));
                ranked.push((passing.count() > 0, (index, edit)));
            }
        }
    }
    ranked.sort_by_key(|(is_tested, (_, edit))| (edit.kind, *is_tested));
    ranked.into_iter().take(MAX_EDITS).map(|(_, candidate)| candidate).collect()
}

impl RepairSearch<'_> {
    /// What `program` gains on one case, under limits that soon stop an edit that hangs.
    fn retry(&self, program: &Program, seen: &Observation) -> Result<Gain> {
        let mut limits = self.subject.limits();
        let needed = match seen.result.verdict {
            Verdict::TimeLimit | Verdict::OutputLimit
                if self.subject.sources.language.is_script() =>
            {
                QUICK
            }
            Verdict::TimeLimit | Verdict::OutputLimit if seen.case.input.len()? < TINY_BYTES => {
                PATIENCE.spare
            }
            Verdict::TimeLimit | Verdict::OutputLimit => QUICK,
            // A script's copy is no slower than the script itself.
            _ if self.subject.sources.language.is_script() => {
                Patience { slowdown: 2, ..PATIENCE }.time_for(seen.result.cpu())
            }
            _ => PATIENCE.time_for(seen.result.cpu()),
        };
        limits.nominal.time = limits.nominal.time.min(needed);
        if let Some(answer) = &seen.case.answer {
            limits.nominal.output = Patience::output_for(answer.len()?);
        }
        let Some(run) = self.subject.run(program, limits, &seen.case)? else {
            return Ok(Gain::default());
        };
        let has_values = |slip: Option<Mistake>| slip.is_some_and(Mistake::is_of_format);
        let is_passed = is_right(&run.result);
        let is_closer =
            has_values(run.result.slip) && !has_values(seen.result.slip) && !is_right(&seen.result);
        Ok(Gain { helped: usize::from(is_passed || is_closer), passed: usize::from(is_passed) })
    }

    /// Nothing if it breaks a case that passed.
    fn gain(&self, program: &Program) -> Result<Gain> {
        let mut total = Gain::default();
        for (index, seen) in self.failing.iter().enumerate() {
            if index == SCREENING_CASES && total.helped == 0 {
                break;
            }
            let Gain { helped, passed } = self.retry(program, seen)?;
            total = Gain { helped: total.helped + helped, passed: total.passed + passed };
        }
        for seen in self.passing.iter().take_while(|_| total.helped > 0) {
            if self.retry(program, seen)?.passed == 0 {
                return Ok(Gain::default());
            }
        }
        Ok(total)
    }

    fn partial(&self, gain: Gain, (file, edit): (&SourceFile, &Mutant)) -> Option<Clue> {
        let is_weak = gain.helped * 2 < self.failing.len();
        let evidence = if is_weak { Evidence::WeakRepair } else { Evidence::PartialRepair };
        let reason = format!(
            "a small edit of this line fixes the values in {} of the {} failing cases that were \
             tried",
            gain.helped,
            self.failing.len()
        );
        Some((evidence, self.subject.suspect(&file.path, edit.line, reason)?))
    }
}
