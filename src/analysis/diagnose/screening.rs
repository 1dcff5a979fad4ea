//! Running a mutant on just enough failing and passing cases to tell how much it helps.

use std::sync::OnceLock;
use std::time::Duration;

use super::coverage::{CoverageMatrix, Observation, QUICK, is_right};
use super::subject::Subject;
use super::tally::{Effect, Tally};
use crate::analysis::mutation::Patience;
use crate::analysis::search::answer_class;
use crate::analysis::syntax::SourceFile;
use crate::analysis::syntax::TIME_VARIABLE;
use crate::base::error::{Result, once};
use crate::base::model::{Mistake, Purpose, Verdict};
use crate::engine::judge::{Run, TestCase};
use crate::engine::program::Program;

const MAX_FAILING: usize = 12;
/// So many passing cases are tried for each failing one.
const PASSING_PER_FAILING: usize = 2;
const PATIENCE: Patience = Patience { slowdown: 4, spare: Duration::from_millis(12) };
/// What a runtime with brakes gets on top, as it may have to start or to collect garbage.
const RUNTIME_SPARE: Duration = Duration::from_millis(700);
/// A server starts after a few runs. Until then, a time says little about the later ones.
const WARM_UP_RUNS: usize = 10;
/// A failing case that costs this much more than a passing one is tried after it.
const COSTLY: Duration = Duration::from_millis(30);

struct Sample<'a> {
    seen: &'a Observation,
    is_trusted: bool,
    /// The run of the unchanged program. `None` if it broke a limit.
    baseline: OnceLock<Result<Option<Run>>>,
}

pub(super) struct Screen<'a> {
    subject: &'a Subject<'a>,
    /// The build that mutants are timed against.
    unchanged: Program,
    has_brakes: bool,
    /// The smallest first.
    failing: Vec<Sample<'a>>,
    passing: Vec<Sample<'a>>,
}

/// The passing cases, with many early ones that print what the failing case wrongly prints. A
/// mutant that turns every `No` into `Yes` breaks only those.
fn telling_first(coverage: &CoverageMatrix) -> Result<Vec<&Observation>> {
    let printed =
        coverage.focus.trace.as_ref().map(|trace| trace.output.clone()).unwrap_or_default();
    let (wrong_class, mut counts, mut placed) =
        (answer_class(&printed.into())?, [0, 0], Vec::new());
    let least = coverage.passing().map(|seen| seen.result.cpu()).min().unwrap_or_default();
    for seen in coverage.passing() {
        let is_other =
            seen.case.answer.as_ref().map(answer_class).transpose()?.as_ref() != Some(&wrong_class);
        counts[usize::from(is_other)] += 1 + usize::from(is_other);
        let place = if coverage.is_trusted(seen) { 0 } else { counts[usize::from(is_other)] };
        placed.push((seen.result.cpu() > least * 2 + COSTLY, place, seen));
    }
    placed.sort_by_key(|(is_costly, place, _)| (*is_costly, *place));
    Ok(placed.into_iter().map(|(.., seen)| seen).collect())
}

impl<'a> Screen<'a> {
    /// `shared` is a shared build with no mutant switched on.
    pub fn new(
        subject: &'a Subject<'a>,
        coverage: &'a CoverageMatrix,
        shared: Option<Program>,
    ) -> Result<Self> {
        let mut failing: Vec<_> = coverage.failing().collect();
        let size = |seen: &&Observation| {
            (!coverage.is_trusted(seen), seen.case.input.len().unwrap_or(u64::MAX))
        };
        let smallest =
            (0..failing.len()).min_by_key(|place| size(&failing[*place])).unwrap_or_default();
        failing[..=smallest].rotate_right(1);
        let costly = failing[0].result.cpu() * 2 + COSTLY;
        failing[1..].sort_by_key(|seen| seen.result.cpu() > costly);
        let samples = |all: Vec<&'a Observation>, count| {
            all.into_iter()
                .take(count)
                .map(|seen| Sample {
                    seen,
                    is_trusted: coverage.is_trusted(seen),
                    baseline: OnceLock::new(),
                })
                .collect()
        };
        let brakes =
            |file: &SourceFile| file.language.schema().map_or(Vec::new(), |it| it.brakes(file));
        let screen = Self {
            subject,
            has_brakes: subject.files.iter().any(|file| !brakes(file).is_empty()),
            unchanged: shared.unwrap_or_else(|| subject.program.clone()).into_mutant(),
            failing: samples(failing, MAX_FAILING),
            passing: samples(telling_first(coverage)?, MAX_FAILING * PASSING_PER_FAILING),
        };
        let first = screen.passing.first().unwrap_or(&screen.failing[0]).seen;
        if screen.has_brakes && !first.result.stopped {
            let warm_up = |_: &()| {
                subject.run(&screen.unchanged, subject.limits(), &screened(first)).map(drop)
            };
            subject.judge().engine.workers.map(&[(); WARM_UP_RUNS], warm_up)?;
        }
        Ok(screen)
    }

    /// What `program` does on one case, under limits that soon stop a mutant which hangs.
    fn effect(
        &self,
        subject: &Subject,
        program: &Program,
        Sample { seen, baseline, .. }: &Sample,
    ) -> Result<Effect> {
        let (case, mut limits) = (&screened(seen), subject.limits());
        let measure = || match seen.result.stopped {
            true => Ok(None),
            false => Ok(self
                .subject
                .run(&self.unchanged, limits, case)?
                .filter(|run| !run.result.stopped)),
        };
        let baseline = once(baseline, measure)?.as_ref();
        let mut time = baseline.map_or(QUICK, |run| PATIENCE.time_after(run));
        let mut program = std::borrow::Cow::Borrowed(program);
        if self.has_brakes {
            let own =
                time - baseline.and_then(|run| run.start_up).unwrap_or_default() + PATIENCE.spare;
            program = std::borrow::Cow::Owned(
                program.into_owned().with_variable(TIME_VARIABLE, own.as_millis()),
            );
            time += RUNTIME_SPARE;
        }
        limits.nominal.time = limits.nominal.time.min(time);
        if let Some(answer) = &case.answer {
            limits.nominal.output = Patience::output_for(answer.len()?);
        }
        let Some(Run { result, output, .. }) = subject.run(&program, limits, case)? else {
            return Ok(Effect::Worse);
        };
        let has_values = |slip: Option<Mistake>| slip.is_some_and(Mistake::is_of_format);
        let printed = baseline.map(|run| run.output.digest()).transpose()?;
        Ok(match result.verdict {
            _ if is_right(&result) => Effect::Right,
            _ if has_values(result.slip) && !has_values(seen.result.slip) => Effect::Closer,
            Verdict::WrongAnswer if seen.result.verdict != Verdict::WrongAnswer => {
                Effect::Different
            }
            Verdict::WrongAnswer if printed != Some(output.digest()?) => Effect::Different,
            // A unit test tells of the wrong value only in its message.
            Verdict::WrongAnswer
                if case.settings.test.is_some() && result.message != seen.result.message =>
            {
                Effect::Different
            }
            verdict if verdict == seen.result.verdict && !result.stopped => Effect::Same,
            _ => Effect::Worse,
        })
    }

    /// What `program` does on the smallest failing case. A repair must pass it.
    pub fn first_effect(&self, subject: &Subject, program: &Program) -> Result<Effect> {
        let first = &self.failing[0];
        let is_cheaper = |it: &&Sample| it.seen.result.cpu() * 2 + COSTLY < first.seen.result.cpu();
        for passing in self.passing.iter().take(6).filter(is_cheaper) {
            if self.effect(subject, program, passing)? != Effect::Right {
                return Ok(Effect::Worse);
            }
        }
        self.effect(subject, program, first)
    }

    /// Goes on from the `first` effect, until the mutant is hopeless or has met all the cases.
    /// `None` if time ran out.
    pub fn tally(
        &self,
        subject: &Subject,
        program: &Program,
        first: Effect,
    ) -> Result<Option<Tally>> {
        let passes_trusted = first == Effect::Right && self.failing[0].is_trusted;
        let mut tally = Tally { passes_trusted, ..Tally::default() };
        tally.add(first);
        for sample in self.failing[1..].iter().chain(&self.passing).filter(|it| it.is_trusted) {
            tally.passes_trusted =
                tally.passes_trusted && self.effect(subject, program, sample)? == Effect::Right;
        }
        let (mut failing, mut passing) = (self.failing[1..].iter(), self.passing.iter());
        while !tally.is_hopeless() && failing.len() + passing.len() > 0 {
            let is_due = tally.changed > 0
                && (tally.passing as usize) < PASSING_PER_FAILING * tally.changed as usize;
            if let Some(sample) = (is_due || failing.len() == 0).then(|| passing.next()).flatten() {
                tally.passing += 1;
                tally.broken += u32::from(self.effect(subject, program, sample)? != Effect::Right);
            } else if let Some(sample) = failing.next() {
                tally.add(self.effect(subject, program, sample)?);
            }
            if subject.is_late() {
                return Ok(None);
            } else if tally.changed == 0 && failing.len() == 0 {
                break;
            }
        }
        Ok(Some(tally))
    }
}

fn screened(seen: &Observation) -> TestCase {
    TestCase { purpose: Purpose::Screening, ..seen.case.clone() }
}
