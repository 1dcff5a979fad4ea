//! The inputs of one search: where they come from, and the making of each with its answer.

use std::sync::Arc;

use super::corpus::{Corpus, Novelty};
use super::domain::{Domain, signatures};
use super::guess::{self, Guess};
use super::manner::{self, Manner};
use super::oracle::{Oracle, Skip, Skipped};
use super::preflight::{Preflight, smallest_stored_cases};
use super::source::InputSource;
use super::widening::{self, Step};
use crate::base::error::{Result, bail};
use crate::base::model::{CaseKind, Data, Purpose};
use crate::base::random::Random;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::TestCase;
use crate::engine::problem::{CaseSettings, Selection};
use crate::input::Constants;
use crate::input::call::Signatures;

/// So many in a hundred varied inputs start from a new one, and not from the corpus.
const FRESH_PERCENT: usize = 35;

pub(crate) struct Inputs<'a> {
    /// One step for a generator, and several for a description.
    pub steps: Vec<Step<'a>>,
    pub guess: Option<Arc<Guess>>,
    pub seed: u64,
    pub preflight: Preflight,
    /// What the runs that validate and answer an input are for.
    pub purpose: Purpose,
    /// Of the program that is tried.
    pub constants: Constants,
    pub corpus: Corpus,
}

/// `None` if there is no input that can be tried.
pub(super) type Made = Result<Option<Result<TestCase, Skipped>>>;

impl<'a> Inputs<'a> {
    /// Without a `given` source, a description is guessed from the cases of `selection`.
    pub fn new(
        oracle: &Oracle,
        given: Option<InputSource<'a>>,
        selection: &Selection,
        seed: u64,
    ) -> Result<Self> {
        let preflight = Preflight::check(oracle, selection)?;
        let problem = oracle.judge.problem;
        refuse_loose_cases(oracle, selection)?;
        let (steps, guess) = match given {
            None if problem.tests().settings.kind == CaseKind::Call => {
                let Some(calls) = signatures(problem, selection, None)? else {
                    bail!(
                        "no call of {} has a literal argument that could be changed",
                        problem.id()
                    );
                };
                (widening::within_limits(|| InputSource::Calls(calls.clone())), None)
            }
            Some(InputSource::Written(written)) => {
                (widening::within_limits(|| InputSource::Written(written)), None)
            }
            Some(generator) => (vec![Step::only(generator)], None),
            None => {
                let mut cases = guess::evidence(oracle.judge, selection)?;
                // One sample with huge values would otherwise leave a brute force nothing that it
                // can do.
                if cases.len() > preflight.too_slow.len() {
                    cases.retain(|case| !preflight.too_slow.contains(&case.name));
                }
                let guess = Guess::new(oracle.judge, &oracle.validators, &cases, None)?;
                // Past a limit that nobody knows, a right program may overrun an array.
                let is_wary = !oracle.validators.has_programs() && !oracle.lacks_answers();
                (widening::steps(&guess, is_wary)?, Some(Arc::new(guess)))
            }
        };
        let (constants, corpus) = (Constants::default(), Corpus::default());
        for case in smallest_stored_cases(oracle.judge.problem, selection)? {
            corpus.offer(Novelty { case, coverage: Vec::new() })?;
        }
        Ok(Self { steps, guess, seed, preflight, purpose: Purpose::Search, constants, corpus })
    }

    /// Set if the inputs are calls that were guessed from the problem's own.
    pub fn calls(&self) -> Option<&Arc<Signatures>> {
        if let InputSource::Calls(calls) = &self.steps[0].source { Some(calls) } else { None }
    }

    /// The case that `step` gives in this round.
    pub fn case(
        &self,
        oracle: &Oracle,
        step: &Step,
        round: u64,
        is_cancelled: IsCancelled,
    ) -> Made {
        self.case_in(oracle, step, step.manner.of_round(step.first_round + round), is_cancelled)
    }

    /// A large input that the reference cannot answer still shows a crash or a slow program. Its
    /// case has no answer.
    pub(super) fn case_in(
        &self,
        oracle: &Oracle,
        step: &Step,
        (manner, round): (Manner, u64),
        is_cancelled: IsCancelled,
    ) -> Made {
        let Some(input) = self.input(oracle, step, manner, round)? else { return Ok(None) };
        step.variety.add(&input)?;
        if self.calls().is_some() || (matches!(manner, Manner::Small | Manner::Varied) && round > 0)
        {
            return self.answered_quickly(oracle, input, is_cancelled);
        }
        // Their times are reported, so they must be those of ordinary starts.
        let purpose = if manner == Manner::Largest { Purpose::Confirmation } else { self.purpose };
        let may_be_illegal = self.guess.as_ref().is_some_and(|guess| guess.lacks_stated_rules());
        match oracle.case(input.clone(), purpose, None, is_cancelled)? {
            made @ Some(Err(Skipped { reason: Skip::ReferenceFailed, .. })) if may_be_illegal => {
                Ok(made)
            }
            None
            | Some(Err(Skipped {
                reason: Skip::ReferenceTooSlow | Skip::ReferenceFailed, ..
            })) if manner.is_large() => {
                oracle.validated(TestCase { purpose, ..oracle.judge.case_for(input) }).map(Some)
            }
            made => Ok(made),
        }
    }

    /// A short input with one huge number may cost the reference as much as a thousand others.
    pub(super) fn answered_quickly(
        &self,
        oracle: &Oracle,
        input: Data,
        is_cancelled: IsCancelled,
    ) -> Made {
        let time = Some(self.preflight.quick_time()).filter(|_| self.purpose == Purpose::Search);
        oracle.case(input, self.purpose, time, is_cancelled)
    }

    fn input(
        &self,
        oracle: &Oracle,
        step: &Step,
        manner: Manner,
        round: u64,
    ) -> Result<Option<Data>> {
        let drawn = |is_small| step.source.input(oracle.judge.problem, self.seed, round, is_small);
        if let Some(calls) = self.calls() {
            return Ok(self.call(calls, manner, round).map(Data::from));
        }
        let Some(description) = step.source.description() else { return drawn(false) };
        let sized = |shape, size| {
            Ok(description.generate_sized(self.seed, shape, size).ok().map(Data::from))
        };
        match manner {
            Manner::Drawn | Manner::Mixed => drawn(false),
            Manner::Small => drawn(true),
            Manner::Varied => {
                let mut random = self.random(round);
                let kept = self.corpus.pick(&mut random).filter(|_| !random.chance(FRESH_PERCENT));
                let varied = |parent: &[u8]| {
                    description
                        .vary(parent, &self.constants, &mut self.random(!round))
                        .map(Data::from)
                };
                if let Some(input) = kept.as_deref().and_then(varied) {
                    return Ok(Some(input));
                }
                let Some(fresh) = drawn(true)? else { return Ok(None) };
                Ok(Some(varied(&fresh.bytes()?).unwrap_or(fresh)))
            }
            Manner::Growing => {
                // Each size comes in three shapes before the next.
                let sizes = manner::sizes(&self.constants);
                sized(round / 3 * 6 + round % 3, sizes[(round / 3) as usize % sizes.len()])
            }
            Manner::Largest => sized(round, i64::MAX),
        }
    }

    fn call(&self, calls: &Signatures, manner: Manner, round: u64) -> Option<Vec<u8>> {
        let (random, constants) = (&mut self.random(round), &self.constants.numbers);
        let size = match manner {
            Manner::Largest => return None,
            Manner::Growing => 10 + round as usize % 4 * 5,
            _ => 1 + random.below(8.min(2 + round as usize / 4)),
        };
        let parent = self.corpus.pick(random).filter(|_| manner == Manner::Varied);
        let varied = parent.and_then(|parent| calls.vary(&parent, constants, random));
        varied.or_else(|| calls.generate(size, constants, random))
    }

    fn random(&self, round: u64) -> Random {
        Random::new(Random::new(!self.seed).bits().wrapping_add(round))
    }

    pub(super) fn varied(
        &self,
        domain: &Domain,
        parent: &[u8],
        constants: &Constants,
        round: u64,
    ) -> Option<Data> {
        domain.vary(parent, constants, &mut self.random(!round)).map(Data::from)
    }
}

/// Fails if the problem's cases give no pattern for new ones.
fn refuse_loose_cases(oracle: &Oracle, selection: &Selection) -> Result<()> {
    let problem = oracle.judge.problem;
    let (id, cases) = (problem.id(), selection.cases_of(problem)?);
    if !cases.is_empty() && cases.iter().all(|case| case.settings.kind == CaseKind::UnitTest) {
        bail!(
            "{id} has only unit tests; add a case with a `call`, so that more can be made like it"
        );
    }
    let is_loose =
        |it: &CaseSettings| it.kind.is_program() && it.describes_answer && it.exit.allows(0);
    if oracle.reference.is_some()
        && (problem.tests().settings.kind.is_program() && problem.task().is_compared())
        && cases.iter().any(|case| is_loose(&case.settings))
    {
        bail!(
            "the cases of {id} allow many outputs, so the reference's output cannot judge a new one"
        );
    }
    Ok(())
}
