//! The search for one small edit after which every case passes.
//!
//! Edits are screened on a few small cases, most of them from one build. The few that pass those
//! are then confirmed.

use super::mended::{Candidate, Mended, Target};
use super::probes::{Probed, Role};
use super::shared_build::{Share, SharedBuild};
use super::subject::{PLAIN_FLAGS, SPARE_TIME, Subject};
use super::survey::{Observation, QUICK, Survey, is_right};
use super::suspect::{Clue, Evidence};
use crate::analysis::syntax::{self, EditKind, Mismatch};
use crate::base::error::Result;
use crate::base::model::{Slip, Verdict};
use crate::engine::program::{Program, Variant};

const MAX_EDITS: usize = 1500;
/// Edits are tried this many at a time, so that the first repair in their order is the one found.
const BATCH: usize = 16;
/// An edit that mends none of this many failing cases is dropped.
const SCREENING_CASES: usize = 2;
/// On an input this small, a compiled program that takes any time at all is taken to hang.
const TINY_BYTES: u64 = 256;

#[derive(Default)]
pub(super) struct Found {
    pub mended: Option<Mended>,
    /// The line where an edit helped most, short of a repair.
    pub partial: Option<Clue>,
    /// Time ran out first.
    pub is_unfinished: bool,
}

struct Search<'a> {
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
    let Target { subject, survey, mismatch, .. } = *target;
    let mut failing: Vec<_> = survey.failing().collect();
    failing.sort_by_cached_key(|seen| seen.case.input.len().unwrap_or(u64::MAX));
    let search = Search { subject, failing, passing: survey.passing().collect() };
    let candidates = candidates(subject, probed, survey, mismatch);
    let numbered: Vec<_> = (1..).zip(&candidates).collect();
    let shared = shared_build(subject, &numbered)?;
    let screen = |(number, candidate): &(usize, &Candidate)| match shared.share(*number) {
        _ if subject.is_late() => Ok(Gain::default()),
        Share::Program(program) => search.gain(&program),
        Share::DoesNotCompile => Ok(Gain::default()),
        Share::NeedsOwnBuild => {
            match subject.build(Variant { flags: PLAIN_FLAGS, ..candidate.variant() })? {
                Ok(program) => search.gain(&program),
                Err(_) => Ok(Gain::default()),
            }
        }
    };
    // An edit with a build of its own costs as much as all the others, so it waits.
    let is_early = |(number, candidate): &(usize, &Candidate)| {
        shared.holds(*number)
            || (candidate.edit.kind == EditKind::Omission && is_left_to_chance(survey))
    };
    let (early, late): (Vec<_>, Vec<_>) = numbered.into_iter().partition(is_early);
    let (mut best, mut fallback): (Option<(Gain, &Candidate)>, _) = (None, None);
    for batch in early.chunks(BATCH).chain(late.chunks(BATCH)) {
        let gains = subject.judge().engine.workers.map(batch, screen)?;
        for ((_, candidate), gain) in batch.iter().zip(gains) {
            if gain.passed == search.failing.len()
                && let Some(mended) = target.confirm(candidate)?
            {
                if !mended.leaves_fault {
                    return Ok(Found { mended: Some(mended), ..Found::default() });
                }
                fallback.get_or_insert(mended);
            }
            if gain > best.map_or(Gain::default(), |(most, _)| most) {
                best = Some((gain, candidate));
            }
        }
    }
    if fallback.is_some() {
        return Ok(Found { mended: fallback, partial: None, is_unfinished: subject.is_late() });
    }
    let partial = best.and_then(|(gain, candidate)| search.partial(gain, candidate));
    Ok(Found { mended: None, partial, is_unfinished: subject.is_late() })
}

fn shared_build(subject: &Subject, numbered: &[(usize, &Candidate)]) -> Result<SharedBuild> {
    let edits = numbered.iter().map(|(number, Candidate { file, edit })| (*number, *file, edit));
    SharedBuild::new(subject.files, edits, |variant| match subject.is_late() {
        true => Ok(Err("time ran out".to_owned())),
        false => subject.build(variant),
    })
}

/// Then any edit may pass by luck, so those that supply the value go first.
fn is_left_to_chance(survey: &Survey) -> bool {
    let mut traces = survey.all().filter_map(|seen| seen.trace.as_ref());
    survey.focus.result.slip == Some(Slip::ExitCode) || traces.any(|trace| !trace.faults.is_empty())
}

/// The edits of statements that the failing case runs, the likeliest first.
fn candidates<'a>(
    subject: &Subject<'a>,
    probed: &Probed,
    survey: &Survey,
    mismatch: &Mismatch,
) -> Vec<Candidate<'a>> {
    let runs = |seen: &Observation, site| {
        seen.trace.as_ref().is_none_or(|trace| trace.ran.contains(&site))
    };
    let statements: Vec<_> =
        probed.sites().filter(|(_, site)| matches!(site.role, Role::Statement { .. })).collect();
    let mut ranked = Vec::new();
    for file in subject.files {
        for edit in syntax::edits(file, mismatch) {
            let holding = statements.iter().filter(|(_, site)| {
                site.path == file.path && site.range.contains(&edit.range.start)
            });
            let site = holding.min_by_key(|(_, site)| site.range.len()).map(|(number, _)| *number);
            if site.is_none_or(|site| runs(&survey.focus, site)) {
                let passing =
                    survey.passing().filter(|seen| site.is_none_or(|site| runs(seen, site)));
                ranked.push((passing.count() > 0, Candidate { file, edit }));
            }
        }
    }
    ranked.sort_by_key(|(is_tested, candidate)| (candidate.edit.kind, *is_tested));
    ranked.into_iter().take(MAX_EDITS).map(|(_, candidate)| candidate).collect()
}

impl Search<'_> {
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
                SPARE_TIME
            }
            Verdict::TimeLimit | Verdict::OutputLimit => QUICK,
            _ if self.subject.sources.language.is_script() => seen.result.cpu() * 2 + SPARE_TIME,
            _ => Subject::time_for(&seen.result),
        };
        limits.nominal.time = limits.nominal.time.min(needed);
        if let Some(answer) = &seen.case.answer {
            limits.nominal.output = Some(answer.len()? * 4 + (64 << 10));
        }
        let Some(run) = self.subject.run(program, limits, &seen.case)? else {
            return Ok(Gain::default());
        };
        let has_values = |slip: Option<Slip>| slip.is_some_and(Slip::is_of_format);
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

    fn partial(&self, gain: Gain, Candidate { file, edit }: &Candidate) -> Option<Clue> {
        let is_weak = gain.helped * 2 < self.failing.len();
        let evidence = if is_weak { Evidence::WeakRepair } else { Evidence::PartialRepair };
        let reason = format!(
            "a small edit of this line gives the right values in {} of {} failing cases tried",
            gain.helped,
            self.failing.len()
        );
        Some((evidence, self.subject.suspect(&file.path, edit.line, reason)?))
    }
}
