//! Whether each generator prints the same input when it is run again.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::verification::Verification;
use crate::base::error::Result;
use crate::base::model::Purpose;
use crate::base::suggestion::Note;
use crate::base::text::some_of;
use crate::engine::generate::{CacheUse, DataMaker};
use crate::engine::judge::{TestCase, TestSet};
use crate::engine::problem::{Case, Generator, Input, pin_name};

/// A generator that takes its seed from the clock repeats itself within the same second.
const PAUSE: Duration = Duration::from_millis(1100);

impl Verification {
    /// `set` was made from `listed` at the time `made`. A pin that holds is proof enough.
    pub(super) fn check_generators(
        &mut self,
        set: &TestSet,
        listed: &[&Case],
        made: Instant,
    ) -> Result<()> {
        let (engine, pins) = (set.judge.engine, &set.judge.problem.authoring().pins.hashes);
        let mut doubtful = Vec::new();
        for (Case { input, .. }, TestCase { name, input: first, .. }) in
            listed.iter().copied().zip(&set.cases)
        {
            if let Input::Generated(recipe) = input
                && let Generator::Program(program) = &recipe.generator
                && let hash = first.pin()?
                && pins.get(&pin_name(name, false)) != Some(&hash)
            {
                doubtful.push((name, recipe, program, hash));
            }
        }
        if doubtful.is_empty() {
            return Ok(());
        }
        let _stage = engine.stage("running the generators again", Some(doubtful.len()));
        let generators = doubtful.iter().map(|(_, recipe, ..)| &recipe.generator);
        let mut maker =
            DataMaker::new(&set.judge, CacheUse::Refresh).with_generators(generators)?;
        // Warm runs of Python share the order of their sets, and so could agree by luck.
        maker.purpose = Purpose::Confirmation;
        std::thread::sleep(PAUSE.saturating_sub(made.elapsed()));
        let hashes = engine.workers.map(&doubtful, |(_, recipe, ..)| {
            engine.advance(1);
            maker.input(recipe)?.pin()
        })?;
        let mut by_generator = BTreeMap::<_, Vec<_>>::new();
        for ((name, _, program, first), second) in doubtful.into_iter().zip(hashes) {
            if first != second {
                by_generator.entry(program.to_string()).or_default().push(name);
            }
        }
        self.faults.extend(by_generator.into_iter().map(|(program, names)| {
            Note::new(format!(
                "the generator {program} is not repeatable: a second run printed something else \
                 for {}; take all its randomness from the seed in its arguments",
                some_of(&names)
            ))
        }));
        Ok(())
    }
}
