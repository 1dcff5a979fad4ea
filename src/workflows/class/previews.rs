//! The first lines of the cases that somebody failed, kept once for the whole class.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::model::{Data, Report};
use crate::engine::judge::TestSet;

const LINES: usize = 20;
/// For one problem. Each student's first failures are taken first.
const MAX_CASES: usize = 300;

/// Ready to show. A line that begins with `…` marks a cut.
#[derive(Serialize, Deserialize)]
pub(crate) struct Preview {
    pub input: String,
    pub expected: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arguments: String,
}

/// By the case's name.
pub(super) fn of_failed<'a>(
    set: &TestSet,
    reports: impl IntoIterator<Item = &'a Report>,
) -> Result<BTreeMap<String, Preview>> {
    let mut ranked = BTreeSet::new();
    for report in reports {
        let cases = report.cases.iter().enumerate();
        let failed = cases.filter(|(_, case)| case.has_lost());
        ranked.extend(failed.map(|(index, _)| index).enumerate());
    }
    let head = |data: &Data| data.unix(set.judge.engine.executor().scratch())?.head(LINES);
    let mut previews = BTreeMap::new();
    for case in ranked.into_iter().map(|(_, index)| &set.cases[index]) {
        if previews.len() < MAX_CASES && !previews.contains_key(&case.name) {
            let preview = Preview {
                input: head(&case.input)?,
                expected: case.answer.as_ref().map(head).transpose()?.unwrap_or_default(),
                arguments: case.settings.shown_arguments(),
            };
            previews.insert(case.name.clone(), preview);
        }
    }
    Ok(previews)
}
