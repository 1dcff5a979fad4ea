//! The checker and the interactor, as the format's one output validator.

use super::adapter;
use super::package::Package;
use super::programs::Portable;
use crate::base::error::Result;
use crate::engine::judge::TestSet;
use crate::engine::problem::{JuryProgram, Protocol};

/// Nothing but a run can show that a program gives part credit, but one that does is likely to
/// have one of these in its text.
const ICPC_CREDIT_SIGNS: [&str; 2] = ["score.txt", "score_multiplier"];
const TESTLIB_CREDIT_SIGNS: [&str; 11] = [
    "quitp",
    "_pc(",
    "_points",
    "\"points",
    "'points",
    "echo points",
    "partially correct",
    "\"partial",
    "exit(7)",
    "exit 7",
    "return 7",
];

fn seems_to_give_credit((jury, program): &(&JuryProgram, Portable)) -> bool {
    match jury.protocol {
        Protocol::Cms => true,
        Protocol::ExitCode => false,
        Protocol::Icpc => program.mentions(&ICPC_CREDIT_SIGNS),
        Protocol::Testlib | Protocol::Hydro => program.mentions(&TESTLIB_CREDIT_SIGNS),
    }
}

/// Adds it, if there is one. Returns whether it gives scores.
pub(super) fn add(set: &TestSet, is_scored: bool, package: &mut Package) -> Result<bool> {
    let task = set.judge.problem.task();
    let task = task.try_map(|role, jury| Ok((jury, Portable::of(set, role, &jury.program)?)))?;
    let folder = package.pick("output_validators/validator", "output_validator");
    let gives_credit = task.programs().any(seems_to_give_credit);
    let is_native =
        |(jury, _): &(&JuryProgram, _)| jury.protocol == Protocol::Icpc && jury.arguments.is_none();
    if !gives_credit && task.programs().all(is_native) {
        task.programs().try_for_each(|(_, program)| program.add_to(folder, package))?;
        return Ok(false);
    }
    adapter::add(task.checker(), task.interactor(), folder, package)?;
    if gives_credit && !is_scored {
        package.lose(
            "part credit from the checker counts as a wrong answer, because there are no groups",
        );
    }
    // DOMjudge 8.3 drops a legacy validator that gives scores, so none does without need.
    if is_scored && package.is_legacy() && !gives_credit {
        let role = if task.is_interactive() { "interactor" } else { "checker" };
        package.lose(format!(
            "if your {role} gives part credit, this package treats that as a wrong answer \
             (grader saw no sign of part credit in its source); to keep part credit, export \
             format version 2025-09",
        ));
        return Ok(false);
    }
    Ok(is_scored)
}
