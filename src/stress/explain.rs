//! Saying why the first failing case fails.

use std::time::Duration;

use super::trial::Trial;
use super::{Diagnosis, Failure, Finding, diagnosis, growth};
use crate::error::{Result, bail};
use crate::generate::{Freshness, Maker, TestSet};
use crate::judge::{Course, Skipping, Terms, TestCase, Validators};
use crate::model::{Limits, MIB, ProgramSpec, Verdict};
use crate::program::{Plan, Profile, Program};

/// Run-time checks make a program this much slower, at a guess, and much larger.
const CHECKED_SLOWDOWN: u32 = 10;
const CHECKED_TIME: Duration = Duration::from_secs(20);

/// With `inspects_passed`, cases that pass are searched for hidden faults too.
pub(crate) fn explain(
    set: &TestSet,
    spec: &ProgramSpec,
    inspects_passed: bool,
    shrink_budget: Duration,
) -> Result<Finding> {
    let (judge, engine) = (&set.judge, set.judge.engine);
    engine.stage(format!("building {spec}"), 0);
    let mut submission = match engine.build(spec, Profile::Judging)? {
        Ok(program) => program,
        Err(rejection) => {
            return Ok(Finding { compile_error: Some(rejection.message), ..Finding::default() });
        }
    };
    judge.guard_answers(&mut submission, &set.cases);
    engine.stage(format!("judging {spec}"), set.cases.len());
    let terms = judge.terms_for(&submission);
    let results = judge.run_cases(
        &submission,
        &terms,
        &set.cases,
        Course { skipping: Skipping::AfterFailure, ..Course::default() },
    )?;
    let failed = results.iter().position(|result| result.verdict.is_failure());
    if let Some(result) =
        failed.map(|index| &results[index]).filter(|result| result.verdict == Verdict::JudgeError)
    {
        bail!("case {}: {}", result.name, result.message);
    }
    let mut finding = Finding::default();
    let replay = |index: usize| {
        let (case, result) = (set.cases[index].clone(), results[index].clone());
        let output = match result.verdict {
            Verdict::TimeLimit => crate::model::Data::empty(),
            _ => judge.play(&submission, &terms, &case, &|| engine.is_cancelled())?.output,
        };
        Result::<_>::Ok(Failure { case, result, output })
    };
    let Some(index) = failed else {
        if inspects_passed {
            let inspector = Inspector::new(set, spec, &submission, &mut finding)?;
            for (index, case) in set.cases.iter().enumerate() {
                if let Some(diagnosis) = inspector.inspect(case, Verdict::Accepted)? {
                    return Ok(Finding {
                        failure: Some(replay(index)?),
                        diagnosis: Some(diagnosis),
                        ..finding
                    });
                }
            }
        }
        return Ok(finding);
    };

    finding.failure = Some(replay(index)?);
    let maker = Maker::new(judge, Freshness::Cached);
    let maker = if judge.problem.reference.is_some() && judge.problem.description.is_some() {
        maker.with_reference()?
    } else {
        maker
    };
    let trial = Trial {
        judge,
        submission: &submission,
        reference: maker.reference(),
        validators: Validators::new(engine, judge.problem)?,
    };
    let verdict = results[index].verdict;
    if verdict == Verdict::TimeLimit {
        finding.growth = growth::measure(&trial)?;
    }
    trial.shrink(&mut finding, shrink_budget)?;
    trial.draw(&mut finding)?;
    if verdict != Verdict::TimeLimit {
        let inspector = Inspector::new(set, spec, &submission, &mut finding)?;
        let shrunk =
            finding.failure.as_ref().filter(|_| finding.shrunk_from.is_some()).map(|failure| &failure.case);
        finding.diagnosis = shrunk.map_or(Ok(None), |case| inspector.inspect(case, verdict))?;
        if finding.diagnosis.is_none() {
            finding.diagnosis = inspector.inspect(&set.cases[index], verdict)?;
            if finding.diagnosis.is_some() && shrunk.is_some() {
                finding.notes.push(format!(
                    "the line was found on the whole case {}, not on the shrunk input",
                    set.cases[index].name
                ));
            }
        }
        if finding.diagnosis.is_none() && inspector.has_checks {
            finding.notes.push("run-time checks found no bad index or overflow, so look at the logic or for a variable that is never set".to_owned());
        }
    }
    Ok(finding)
}

/// The submission, rebuilt with its language's run-time checks.
struct Inspector<'a> {
    set: &'a TestSet<'a>,
    plan: Plan,
    program: Program,
    has_checks: bool,
}

impl<'a> Inspector<'a> {
    fn new(
        set: &'a TestSet<'a>,
        spec: &ProgramSpec,
        ordinary: &Program,
        finding: &mut Finding,
    ) -> Result<Self> {
        let engine = set.judge.engine;
        engine.stage("rebuilding with run-time checks", 0);
        let plan = engine.builder.plan(spec, Profile::Debugging)?;
        if plan.sources().is_none() {
            finding.notes.push("give the source, and the guilty line can be looked for".to_owned());
        }
        let built = engine.builder.build(&plan, &|| engine.is_cancelled())?;
        if let Err(rejection) = &built {
            finding.notes.push(format!(
                "could not rebuild with run-time checks: {}",
                crate::text::head(&rejection.message, 2)
            ));
        }
        let has_checks = built.as_ref().is_ok_and(|program| program.identity != ordinary.identity);
        Ok(Self { set, plan, program: built.unwrap_or_else(|_| ordinary.clone()), has_checks })
    }

    fn inspect(&self, case: &TestCase, verdict: Verdict) -> Result<Option<Diagnosis>> {
        let (judge, Some(sources)) = (&self.set.judge, self.plan.sources()) else { return Ok(None) };
        let mut terms = judge.terms_for(&self.program);
        if self.has_checks {
            let Limits { time, memory, output } = terms.limits;
            let limits = Limits {
                time: (time * CHECKED_SLOWDOWN).min(CHECKED_TIME).max(time),
                memory: memory * 4 + 512 * MIB,
                output,
            };
            // With the stack cut to the real limit, endless recursion gets a stack trace.
            terms =
                Terms { stack: (verdict == Verdict::MemoryLimit).then_some(memory), ..Terms::new(limits) };
        }
        let played = judge.play(&self.program, &terms, case, &|| judge.engine.is_cancelled())?;
        let report = String::from_utf8_lossy(&played.stderr);
        Ok(diagnosis::read(&report, sources).filter(|_| played.result.verdict.is_failure()))
    }
}
