//! A folder of cases, with the settings that it has or inherits.

use std::collections::BTreeMap;

use super::words::{self, Words};
use crate::base::error::Result;
use crate::base::yaml::Node;
use crate::engine::problem::group::Scoring;

/// The keys of `testdata.yaml`, `test_group.yaml` and a case's own file.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub args: Option<Words>,
    pub output_validator_args: Option<Words>,
    pub input_validator_args: Option<BTreeMap<String, Vec<String>>>,
    pub full_feedback: Option<bool>,
    /// Whether `on_reject` says to go on after a rejected case.
    pub continues: Option<bool>,
    pub grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<String>,
    pub reject_score: Option<String>,
    pub range: Option<Words>,
    pub max_score: Option<String>,
    pub score_aggregation: Option<Scoring>,
    pub require_pass: Option<Words>,
    /// It has a draft's shape, with a meaning that no version can express.
    pub has_draft_scoring: bool,
}

#[rustfmt::skip]
pub(super) const KEYS: [&str; 22] = [
    "args", "output_validator_args", "output_validator_flags", "input_validator_args",
    "input_validator_flags", "on_reject", "grading", "grader_flags", "accept_score", "reject_score",
    "range", "max_score", "score_aggregation", "require_pass", "scoring", "full_feedback", "hint",
    "description", "input_visualizer_args", "output_visualizer_args", "static_validator_args",
    "static_validation_score",
];

impl Settings {
    /// Where `node` lacks a key, the `parent`'s holds, unless it is one of 2025-09's for scoring.
    pub fn of(node: &Node, parent: Self) -> Result<Self> {
        let text = |key| Result::<_>::Ok(node.text_of(key)?.map(str::to_owned));
        let output_keys = ["output_validator_args", "output_validator_flags"];
        let input_keys = ["input_validator_args", "input_validator_flags"];
        let input_arguments = node.any(&input_keys).map(words::by_validator);
        let on_reject = [("break", false), ("continue", true)];
        let continues = node.get("on_reject").map(|it| it.one_of(&on_reject));
        let aggregations =
            [("pass-fail", Scoring::All), ("sum", Scoring::Sum), ("min", Scoring::Min)];
        // The draft's `score` is each case's, which under `min` is also the group's.
        let draft = node.get("scoring").cloned().unwrap_or_default();
        let aggregation = node.get("score_aggregation").or(draft.get("aggregation"));
        let aggregation = aggregation.map(|it| it.one_of(&aggregations)).transpose()?;
        Ok(Self {
            args: Words::under(node, &["args"])?.or(parent.args),
            output_validator_args: Words::under(node, &output_keys)?
                .or(parent.output_validator_args),
            input_validator_args: input_arguments.transpose()?.or(parent.input_validator_args),
            full_feedback: node.flag("full_feedback")?.or(parent.full_feedback),
            continues: continues.transpose()?.or(parent.continues),
            grading: text("grading")?.or(parent.grading),
            grader_flags: Words::under(node, &["grader_flags"])?.or(parent.grader_flags),
            accept_score: text("accept_score")?.or(parent.accept_score),
            reject_score: text("reject_score")?.or(parent.reject_score),
            range: Words::under(node, &["range"])?.or(parent.range),
            max_score: text("max_score")?.or(draft.parsed("score")?),
            score_aggregation: aggregation,
            require_pass: Words::under(node, &["require_pass"])?,
            has_draft_scoring: draft.get("score").is_some() && aggregation != Some(Scoring::Min),
        })
    }
}

/// A folder below `data/`.
pub(super) struct Folder {
    /// Relative to `data/`.
    pub name: String,
    pub settings: Settings,
    pub has_settings_file: bool,
    pub children: Vec<Child>,
}

pub(super) enum Child {
    Case(usize),
    Folder(Box<Folder>),
}
