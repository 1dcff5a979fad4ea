//! The first lines of the cases that somebody failed, kept once for the whole class.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::model::{Data, Report};
use crate::base::{files, text};
use crate::engine::judge::TestSet;

const LINES: usize = 20;
/// For one problem. Each student's first failures are taken first.
const MAX_CASES: usize = 300;
/// The page of a single run holds a whole input or answer up to this size.
const WHOLE_BYTES: u64 = 64 << 10;
/// Those whole texts share this much room.
const WHOLE_ROOM: usize = 4 << 20;

/// Ready to show. A line that begins with `…` marks a cut.
#[derive(Serialize, Deserialize)]
pub(crate) struct Preview {
    pub input: String,
    pub expected: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    /// For each text that was cut: a title, and then the whole text or the path of its file.
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    pub whole: Vec<(String, String)>,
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
                input: head(&case.shown_input())?,
                expected: case.answer.as_ref().map(head).transpose()?.unwrap_or_default(),
                arguments: case.settings.shown_arguments(),
                whole: Vec::new(),
            };
            previews.insert(case.name.clone(), preview);
        }
    }
    Ok(previews)
}

pub(super) fn add_whole_texts(set: &TestSet, all: &mut BTreeMap<String, Preview>) -> Result<()> {
    let mut used = 0;
    for case in &set.cases {
        let Some(Preview { input, expected, whole, .. }) = all.get_mut(&case.name) else {
            continue;
        };
        let answer = case.answer.as_ref().map(|answer| ("expected output", &*expected, answer));
        let shown = case.shown_input();
        let texts = [("input", &*input, &shown)].into_iter().chain(answer);
        for (name, _, data) in texts.filter(|(_, shown, _)| shown.contains('…')) {
            if data.len()? <= WHOLE_BYTES && used < WHOLE_ROOM {
                let text = data.unix(set.judge.engine.executor().scratch())?.text(WHOLE_BYTES)?;
                used += text.len();
                whole.push((format!("The whole {name}"), text));
            } else if let Data::File(path) = data {
                whole.push((
                    format!("The file of the whole {name}"),
                    text::escape(files::shown(path)),
                ));
            }
        }
    }
    Ok(())
}
