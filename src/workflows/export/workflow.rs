//! Putting a whole package together, and writing it.

use std::path::Path;

use serde_json::json;

use super::config::Config;
use super::data::DataWriter;
use super::package::{Package, Version};
use super::scoring::{Folder, Layout};
use super::solutions::{self, Solutions};
use super::{
    comparison, description, input_validators, output_validator, statement, subtasks, writing,
};
use crate::base::error::{Result, bail};
use crate::base::suggestion::Note;
use crate::engine::generate::refuse_invalid;
use crate::engine::judge::TestSet;
use crate::engine::problem::{CaseSettings, Input};

pub(crate) struct Exported {
    pub cases: usize,
    pub solutions: usize,
    /// What the package lacks, or has otherwise than the problem.
    pub losses: Vec<Note>,
}

/// Writes a zip if `out` is named like one, and else a folder.
pub(crate) fn export(set: &TestSet, version: Version, out: &Path) -> Result<Exported> {
    let (engine, problem) = (set.judge.engine, set.judge.problem);
    let _stage = engine.stage("putting the package together", None);
    set.require_answers()?;
    let is_plain = |it: &CaseSettings| {
        it.kind.is_program() && it.demands.is_empty() && it.exit.is_usual() && !it.describes_answer
    };
    if let Some(case) = set.cases.iter().find(|case| !is_plain(&case.settings)) {
        bail!(
            "the case {} cannot be exported: the format has no calls, unit tests, patterns or exit \
             codes",
            case.name
        );
    }
    if problem.tests().scorer.is_some() {
        bail!("{} cannot be exported, because it has a custom grader", problem.id());
    }
    refuse_invalid(set)?;
    let mut package = Package::new(version);
    let config = add_data(set, &mut package)?;
    config.add(&mut package)?;
    statement::add(problem, &mut package)?;
    description::add_validator(problem, &mut package)?;
    input_validators::add(set, &mut package)?;
    solutions::add_included(set, &mut package);
    let solutions = Solutions { set, is_scored: config.is_scored }.add(&mut package)?;
    if !problem.build_rules().forbidden.is_empty() || problem.build_rules().checks_leaks {
        package.lose("`forbid` and `check_leaks` are left out");
    }
    if problem.tests().cases.iter().any(|case| matches!(case.input, Input::Generated(_))) {
        package.lose("the generators are left out, and their cases are stored as files");
    }
    for warning in problem.origin().warnings.iter().chain(&problem.origin().notes) {
        package.lose(format!("the original problem has this warning too: {warning}"));
    }
    writing::write(&package, out, engine.executor().scratch())?;
    Ok(Exported { cases: set.cases.len(), solutions, losses: package.losses })
}

/// The cases and what judges them, which decide what kind of problem the package says it is.
fn add_data<'a>(set: &'a TestSet, package: &mut Package) -> Result<Config<'a>> {
    let (samples, mut secret): (Vec<_>, Vec<_>) =
        (0..set.cases.len()).partition(|index| set.cases[*index].sample);
    let subtasks = subtasks::flatten(&set.groups, &secret).unwrap_or_else(|rule| {
        package.lose(format!(
            "the package is pass-fail and has no points, because the format cannot express {rule}"
        ));
        Vec::new()
    });
    if set.groups.len() < set.judge.problem.tests().groups.len() && !set.is_whole() {
        package.lose("the groups are left out, because only some of the cases were chosen");
    }
    let is_scored = !subtasks.is_empty();
    let has_scores = output_validator::add(set, is_scored, package)?;
    let folders = if is_scored {
        Layout { groups: &set.groups, subtasks: &subtasks, samples: &samples, has_scores }
            .folders(package)
    } else {
        // The format wants a secret case.
        if secret.is_empty() {
            secret.clone_from(&samples);
        }
        vec![Folder::new("sample", &samples, json!({})), Folder::new("secret", &secret, json!({}))]
    };
    let rule = set.cases[0].settings.comparison;
    let has_global_flags = package.is_legacy()
        && set.judge.problem.task().is_compared()
        && set.cases.iter().all(|case| case.settings.comparison == rule);
    let writer = DataWriter { set, has_global_flags };
    folders.iter().try_for_each(|folder| writer.add_folder(folder, package))?;
    writer.add_self_tests(package)?;
    let flags = if has_global_flags { comparison::arguments(&rule, package) } else { Vec::new() };
    Ok(Config { set, is_scored, has_scores, flags })
}
