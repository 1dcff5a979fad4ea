//! The problem's own program that scores a group. The ICPC format calls it a custom grader.
//!
//! It reads a verdict and a score for each member of the group, and prints those of the group.

use super::engine::JuryCall;
use super::problem_judge::Judge;
use super::scoring::{self, Earned, Scores};
use super::test_set::TestSet;
use crate::base::error::{Result, bail};
use crate::base::model::{CaseResult, Purpose, Score, Verdict};
use crate::base::text;
use crate::engine::program::Program;
use crate::platform::Termination;

/// The format has no codes for the other failures.
const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::TimeLimit),
    ("RTE", Verdict::RuntimeError),
    ("RTE", Verdict::MemoryLimit),
    ("WA", Verdict::OutputLimit),
];

impl TestSet<'_> {
    /// Fails if the problem's scorer does.
    pub fn scores(&self, results: &[CaseResult]) -> Result<Scores> {
        let Some(program) = &self.judge.scorer else {
            return Ok(scoring::score(&self.groups, results));
        };
        let scorer =
            |arguments: &[String], members: &[Earned]| self.judge.ask(program, arguments, members);
        scoring::score_by(&self.groups, results, Some(&scorer))
    }
}

impl Judge<'_> {
    fn ask(
        &self,
        program: &Program,
        arguments: &[String],
        members: &[Earned],
    ) -> Result<(Verdict, Score)> {
        let mut lines = String::new();
        for member in members {
            let verdict = member.failure.unwrap_or(Verdict::Accepted);
            // A group with a case that was not judged earns nothing.
            let Some((code, _)) = CODES.iter().find(|(_, known)| *known == verdict) else {
                return Ok((verdict, Score::default()));
            };
            lines += &format!("{code} {}\n", member.score.to_f64());
        }
        let call = JuryCall {
            program,
            limits: &self.problem.limits().jury,
            arguments,
            input: &lines.into_bytes().into(),
            files: &program.data_files,
            purpose: Purpose::Verdict,
            success: Termination::Exited(0),
        };
        let (finished, _slot) = self.engine.run_jury(&call, &mut std::io::sink())?;
        let (label, ending) = (&program.label, finished.outcome.termination);
        if ending != call.success {
            let said = program.in_users_names(&text::tail(&finished.stderr, 4));
            bail!("the custom grader {label} {ending}\n{said}");
        }
        let printed = finished.stdout.head(2)?;
        if let [code, score] = printed.split_whitespace().collect::<Vec<_>>()[..]
            && let Some((_, verdict)) = CODES.iter().find(|(known, _)| *known == code)
            && let Some(score) = Score::parse(score)
        {
            return Ok((*verdict, score));
        }
        bail!(
            "the custom grader {label} printed `{}`, and not a verdict with a score",
            printed.trim()
        )
    }
}
