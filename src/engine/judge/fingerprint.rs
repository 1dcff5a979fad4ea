//! Telling whether a report would change, without building a program or generating a case.

use super::engine::Engine;
use super::test_case::TestCase;
use crate::base::error::Result;
use crate::base::model::{Data, ProgramSpec, Purpose};
use crate::base::store::Key;
use crate::engine::problem::{Answer, Case, Problem};

impl Engine {
    /// Changes with whatever can change the report of `spec` on `problem`.
    pub fn fingerprint(&self, problem: &Problem, spec: &ProgramSpec) -> Result<Key> {
        let (plan, tests) = (self.plan(&self.resolve(spec)?)?, problem.tests());
        let installed = self.builder.installed_state(plan.language());
        let inherited: Vec<_> = self.executor().tight_limits().collect();
        let mut key = (self.builder.identity(&plan).of("report").with(installed))
            .with_value(&(inherited, self.executor().warm_mode))
            .with_value(&(problem.id(), problem.limits(), problem.task()))
            .with_value(&(&tests.groups, tests.scoring, tests.overall))
            .with_value(&(
                tests.raw_input,
                tests.completes_lines,
                &problem.authoring().pins.hashes,
            ));
        let solutions = tests.cases.iter().filter_map(|case| match &case.answer {
            Answer::FromSolution(solution) => Some(&**solution),
            _ => None,
        });
        let mut programs: Vec<_> = problem.programs().chain(solutions).collect();
        programs.sort_by_cached_key(ToString::to_string);
        programs.dedup();
        for program in programs {
            // A program that cannot be read matters only if it is run, and then nothing is stored.
            let plan = self.resolve(program).and_then(|program| self.builder.plan(&program));
            key = key.with(plan.map_or(Key::default(), |plan| plan.key()));
        }
        tests.cases.iter().try_fold(key, |key, case| Ok(key.with(of_case(case)?)))
    }
}

fn of_case(case: &Case) -> Result<Key> {
    let Case { name, sample, settings, .. } = case.clone();
    let stdin = case.recipe().and_then(|recipe| recipe.stdin.clone()).map(Data::File);
    let (input, answer) =
        (case.input.data().or(stdin).unwrap_or_else(Data::empty), case.answer.data());
    let stored = TestCase { name, sample, input, answer, settings, purpose: Purpose::Verdict };
    Ok(stored.identity()?.with_value(&(&case.name, case.recipe())))
}
