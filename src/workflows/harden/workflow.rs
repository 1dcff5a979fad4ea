//! The steps of hardening, each with its share of the time.

use std::sync::{OnceLock, PoisonError};

use super::breadth::broadest;
use super::cover::cover;
use super::examples::Examples;
use super::gap::{Gap, Gaps};
use super::hardening::{Hardening, Weakness};
use super::killing::{Survivor, kill};
use super::search::{ExposureSearch, search};
use super::solution::Solution;
use crate::analysis::language::ANALYSED;
use crate::analysis::mutation::Runner;
use crate::analysis::search::{InputPool, InputSource, Oracle, SearchOptions};
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::plural;
use crate::engine::judge::{TestCase, TestSet};
use crate::input::Unreached;

/// By this share of the budget, the variants have been run.
const KILLING_SHARE: f64 = 0.5;
/// By these the search has ended: if it has found something to shrink, and if not.
const SEARCH_SHARES: [f64; 2] = [0.7, 0.95];

/// With fewer inputs than this, it says little that a survivor was not told apart.
const FEW_INPUTS: u64 = 100;

/// How a gap is closed.
#[derive(Clone, Copy)]
struct Closing {
    /// An index among the new cases.
    case: usize,
    is_stopped: bool,
}

struct Hardener<'a> {
    request: &'a SearchOptions,
    /// Its deadline is the end of the whole budget.
    runner: Runner<'a>,
    /// Runners with the deadlines of [`SEARCH_SHARES`].
    searching: [Runner<'a>; 2],
    examples: &'a Examples<'a>,
    solutions: &'a [Solution<'a>],
}

pub(crate) fn harden(whole: &TestSet, request: &SearchOptions) -> Result<Hardening> {
    let set = &whole.scored_cases();
    let (judge, problem) = (&set.judge, set.judge.problem);
    set.require_answers()?;
    // A generator that cannot be built is the user's mistake, and must not pass as a note.
    InputSource::given(judge, request.generator.as_ref())?;
    let cases = smallest_first(set);
    let examples = Examples::judge(set)?;
    let mut found = Hardening {
        problem: problem.id().to_owned(),
        cases: cases.len(),
        seed: request.seed,
        notes: examples.notes.clone(),
        ..Hardening::default()
    };
    if cases.len() < whole.cases.len() {
        found.notes.push(Note::new(format!(
            "left out {} that no group gives points for",
            plural(whole.cases.len() - cases.len(), "case")
        )));
    }
    let (deadline, fault) = (judge.engine.no_deadline(), &OnceLock::new());
    let runner = Runner { judge, deadline, fault, needs_every_run: true };
    let solutions = solutions(&runner, &examples, &cases, &mut found)?;
    let (examples, solutions) = (&examples, &solutions[..]);
    let runner = Runner { deadline: judge.engine.deadline(request.budget), ..runner };
    let searching = SEARCH_SHARES.map(|share| runner.for_share(share));
    let hardener = Hardener { request, runner, searching, examples, solutions };
    let survivors = kill(&runner.for_share(KILLING_SHARE), solutions, &cases, &mut found)?;
    if found.untried > 0 {
        let text =
            format!("time ran out, so {} could not be tried", plural(found.untried, "mutant"));
        found.notes.push(Note::new(text).with(Suggestion::SearchLonger));
    }
    hardener.expose(&survivors, &unreached_bounds(set, &cases)?, &mut found)?;
    found.notes.extend(runner.fault.get().cloned());
    if judge.engine.is_cancelled() { Err(Error::cancelled()) } else { Ok(found) }
}

/// Most variants die on the first case that they meet.
fn smallest_first<'a>(set: &'a TestSet) -> Vec<&'a TestCase> {
    let mut cases = Vec::from_iter(&set.cases);
    cases.sort_by_cached_key(|case| case.input.len().unwrap_or(u64::MAX));
    cases
}

fn solutions<'a>(
    runner: &Runner,
    examples: &'a Examples<'a>,
    cases: &[&TestCase],
    found: &mut Hardening,
) -> Result<Vec<Solution<'a>>> {
    let engine = runner.judge.engine;
    let _stage = engine.stage("building mutants", None);
    let right = Vec::from_iter(&examples.right);
    let mut solutions = Vec::new();
    for made in engine.workers.map(&right, |it| Solution::new(runner, it, cases, found.seed))? {
        match made {
            Ok(solution) => solutions.push(solution),
            Err(why) => found.notes.extend(why),
        }
    }
    if solutions.is_empty() && examples.passing_wrong.is_empty() {
        let why: String = found.notes.iter().map(|note| format!("; {note}")).collect();
        bail!(
            Suggestion::NameReference =>
            "{} has no accepted source in {ANALYSED} to make mutants of{why}",
            found.problem
        );
    }
    found.solutions = solutions.iter().map(|solution| solution.label().to_owned()).collect();
    Ok(solutions)
}

/// The largest sizes are left out: such a case belongs with a generator, and is not to be stored.
fn unreached_bounds(set: &TestSet, cases: &[&TestCase]) -> Result<Vec<Unreached>> {
    let Some(written) = &set.judge.problem.authoring().description else { return Ok(Vec::new()) };
    let mut ends = written.parsed.unreached(&set.judge.reach(&written.parsed, cases)?);
    ends.retain(|end| !end.is_largest_size);
    Ok(ends)
}

impl Hardener<'_> {
    fn expose(
        &self,
        survivors: &[Survivor],
        bounds: &[Unreached],
        found: &mut Hardening,
    ) -> Result<()> {
        let Examples { right, passing_wrong, .. } = self.examples;
        let all = survivors.iter().map(|it| Gap::Variant(it.solution, &it.program));
        let all = all.chain(passing_wrong.iter().map(Gap::Wrong));
        let gaps = Gaps {
            all: all.chain(bounds.iter().map(|it| Gap::Bound(it.end))).collect(),
            solutions: self.solutions,
            right: right.iter().map(|(_, program)| program).collect(),
            disputes: Default::default(),
        };
        let mut exposing = self.close(&gaps, found)?.into_iter();
        let changes = survivors.iter().map(|it| self.solutions[it.solution].change(it.number));
        found.survivors = weaknesses(changes, &mut exposing);
        found.survivors.sort_by_cached_key(|Weakness { what, .. }| {
            (what.solution.clone(), what.file.clone(), what.line, what.column, what.after.clone())
        });
        found.wrong = weaknesses(passing_wrong.iter().map(|it| it.label.clone()), &mut exposing);
        found.bounds = weaknesses(bounds.iter().map(|it| it.name.clone()), &mut exposing);
        let disputes = gaps.disputes.into_inner().unwrap_or_else(PoisonError::into_inner);
        found.notes.extend(disputes.into_values().map(|(_, note)| note));
        Ok(())
    }

    /// For each gap, how it is closed, if it is.
    fn close(&self, gaps: &Gaps, found: &mut Hardening) -> Result<Vec<Option<Closing>>> {
        let SearchOptions { generator, selection, seed, max_runs, .. } = self.request;
        let mut exposing = vec![None; gaps.all.len()];
        if gaps.all.is_empty() {
            return Ok(exposing);
        }
        let (judge, generator) = (self.runner.judge, generator.as_ref());
        let oracle =
            &Oracle::new(judge, judge.problem.task().needs_answers().then_some(gaps.right[0]))?;
        let mut pool = match InputPool::new(oracle, generator, selection, *seed) {
            Err(error) if error.kind() != ErrorKind::Cancelled => {
                found.notes.push(error.within("no input was searched for").to_note());
                return Ok(exposing);
            }
            pool => pool?.with_ordinary_starts(),
        };
        pool.inputs.constants =
            self.solutions.first().map(|it| it.mutants.constants()).unwrap_or_default();
        let [brief, patient] = self.searching;
        let plan = ExposureSearch { brief, patient, max_rounds: max_runs.unwrap_or(u64::MAX) };
        let (exposures, inputs) = search(&plan, &pool, gaps)?;
        let was_cut_short = inputs < FEW_INPUTS && brief.must_stop();
        let broad = broadest(&self.runner, gaps, &exposures)?;
        let cover = cover(&self.runner, &pool, gaps, exposures)?;
        for (is_true, text) in [
            (was_cut_short, "time ran out before enough inputs were tried"),
            (cover.is_unfinished, "time ran out before the new cases were fully shrunk"),
        ] {
            found.notes.extend(is_true.then(|| Note::new(text).with(Suggestion::SearchLonger)));
        }
        for exposure in cover.kept {
            for gap in exposure.gaps {
                let (case, is_stopped) = (found.new_cases.len(), cover.stopped.contains(&gap));
                exposing[gap] = Some(Closing { case, is_stopped });
            }
            found.new_cases.push(exposure.case);
        }
        broad.map_or(Ok(()), |case| add_unshrunk(case, found))?;
        found.notes.extend(pool.notes());
        (found.inputs, found.guess) = (inputs, pool.guess);
        Ok(exposing)
    }
}

fn add_unshrunk(case: TestCase, found: &mut Hardening) -> Result<()> {
    let hashes = found.new_cases.iter().map(|it| it.input.pin()).collect::<Result<Vec<_>>>()?;
    if !hashes.is_empty() && !hashes.contains(&case.input.pin()?) {
        found.new_cases.push(case);
        found.notes.push(Note::new(format!(
            "new case {} was not shrunk, so that it can catch bugs that need several queries or \
             data sets",
            found.new_cases.len()
        )));
    }
    Ok(())
}

fn weaknesses<What>(
    all: impl Iterator<Item = What>,
    exposing: impl Iterator<Item = Option<Closing>>,
) -> Vec<Weakness<What>> {
    let weakness = |(what, closing): (What, Option<Closing>)| Weakness {
        what,
        exposed_by: closing.map(|it| it.case),
        is_stopped: closing.is_some_and(|it| it.is_stopped),
    };
    all.zip(exposing).map(weakness).collect()
}
