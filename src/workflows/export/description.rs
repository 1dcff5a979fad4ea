//! The input description, as a validator in Python that stands alone.

use std::collections::BTreeMap;

use super::package::{Package, group_word};
use crate::base::error::{Context, Result};
use crate::base::text::escape;
use crate::engine::problem::Problem;

const READER: &str = include_str!("validator.py");

pub(super) fn add_validator(problem: &Problem, package: &mut Package) -> Result<()> {
    let authoring = problem.authoring();
    let Some(whole) = &authoring.description else {
        if authoring.validators.is_empty() {
            package.lose(
                "the problem has no input description or validator, but the format requires one",
            );
        }
        return Ok(());
    };
    let mut by_group = BTreeMap::from([(String::new(), &whole.parsed)]);
    let mut told = whole.text.trim().to_owned();
    for subtask in &authoring.subtasks {
        if let Some(narrowed) = &subtask.description {
            by_group.insert(group_word(&subtask.name), &narrowed.parsed);
            let conditions = narrowed.text.strip_prefix(&whole.text).unwrap_or_default();
            told += &format!("\nIn the group {}: {}", subtask.name, conditions.trim());
        }
    }
    let comment: String = told.lines().map(|line| format!("# {}\n", escape(line))).collect();
    // A text in JSON is one in Python too.
    let parsed =
        serde_json::Value::from(serde_json::to_string(&by_group).context("the description")?);
    let path = package.free_path("input_validators", "description.py");
    package
        .add_text(path, format!("#!/usr/bin/env python3\n{READER}\n\n{comment}main({parsed})\n"));
    Ok(())
}
