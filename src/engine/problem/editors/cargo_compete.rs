//! The test suites of cargo-compete: `testcases/a.yml` has the cases of `src/bin/a.rs`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::add_case;
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{MIB, Time};
use crate::base::text::LazyRegex;
use crate::base::yaml::Node;
use crate::engine::compare::{Comparison, LineBreaks, Mode};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input, Patterns};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::listed::Names;
use crate::engine::problem::settings::Overrides;

pub(super) const EXTENSION: &str = "yml";
/// The format has no memory limit. This is AtCoder's.
const MEMORY: u64 = 1024 * MIB;

static KIND: LazyRegex = LazyRegex::new(r#"(?m)^type: *"?(?:Batch|Interactive|Unsubmittable)\b"#);
static CASES: LazyRegex = LazyRegex::new(r"(?m)^cases:");

/// A file whose `type` is damaged is known by its place, so that reading it can name the mistake.
pub(super) fn is_test_suite(path: &Path) -> bool {
    let is_in_place = files::parent(path).ends_with("testcases");
    files::read_text(path)
        .is_ok_and(|text| KIND.is_match(&text) || (is_in_place && CASES.is_match(&text)))
}

pub(super) fn file_for(source: &Path) -> Option<PathBuf> {
    let whole = files::normalize(&std::path::absolute(source).ok()?);
    let program = if whole.ends_with("main.rs") { files::parent(&whole) } else { &whole };
    let name = format!("testcases/{}.{EXTENSION}", files::stem(program));
    let package =
        program.ancestors().take(3).find(|it| it.ends_with("src") || it.ends_with("examples"));
    let file = package?.with_file_name(name);
    is_test_suite(&file).then(|| files::shown(&file).into())
}

pub(super) fn read(path: &Path, problem: &mut Problem, overrides: &Overrides) -> Result<()> {
    let suite = Node::read(path)?;
    problem.limits.usual.time = time_limit(&suite)?.unwrap_or(problem.limits.usual.time);
    problem.limits.usual.memory = MEMORY;
    let kind = suite.get("type").ok_or_else(|| suite.mistake("add the line `type: Batch`"))?;
    problem.origin.is_meant_interactive =
        kind.one_of(&[("Batch", false), ("Interactive", true), ("Unsubmittable", false)])?;
    let is_replaced = overrides.checker.is_some() || overrides.compare.is_some();
    let limit = problem.limits.usual.time;
    let settings_of = |node: &Node, usual: &CaseSettings| -> Result<_> {
        let rule = node.get("match").filter(|_| !is_replaced).map(comparison).transpose()?;
        let share =
            time_limit(node)?.filter(|it| *it != limit).map(|it| it.div_duration_f64(limit));
        let comparison = rule.unwrap_or(usual.comparison);
        Ok(Arc::new(CaseSettings { comparison, time_share: share, ..usual.clone() }))
    };
    let usual = settings_of(&suite, &CaseSettings::default())?;
    let mut names = Names::of(&[]);
    for case in suite.items_of("cases") {
        let name = match case.text_of("name")? {
            Some(name) => names.unique(files::safe_name(name)),
            None => names.numbered("case"),
        };
        let texts = [case.text_of("in")?, case.text_of("out")?].map(Option::unwrap_or_default);
        add_case(problem, &name, texts, settings_of(case, &usual)?);
    }
    for more in suite.items_of("extend") {
        if more.text_of("type")? != Some("Text") {
            problem.origin.warnings.push("the judge's own system tests are not used".to_owned());
            continue;
        }
        let stored = stored_cases(more, &problem.origin.root, &settings_of(more, &usual)?)?;
        let named = stored.into_iter().map(|it| Case { name: names.unique(it.name), ..it });
        problem.tests.cases.extend(named);
    }
    problem.tests.settings = usual;
    Ok(())
}

/// It is written like `2s 500ms`.
fn time_limit(node: &Node) -> Result<Option<Duration>> {
    let Some(limit) = node.get("timelimit") else { return Ok(None) };
    let parts = limit.words()?.into_iter().map(|part| Ok(part.parse::<Time>()?.0));
    let sum = parts.sum::<Result<Duration, String>>().map_err(|why| limit.mistake(why))?;
    Ok(Some(sum).filter(|time| !time.is_zero()))
}

fn comparison(rule: &Node) -> Result<Comparison> {
    if let Some(errors) = rule.get("Float") {
        return Ok(Comparison {
            absolute: errors.parsed("absolute_error")?.or(Some(0.0)),
            relative: errors.parsed("relative_error")?,
            line_breaks: LineBreaks::Counted,
            ..Comparison::default()
        });
    } else if rule.get("Checker").is_some() {
        return Err(rule.mistake("a `Checker` command is not supported; name a checker program"));
    }
    let modes = [("Exact", Mode::Exact), ("Lines", Mode::Lines), ("SplitWhitespace", Mode::Tokens)];
    Ok(Comparison { mode: rule.one_of(&modes)?, ..Comparison::default() })
}

/// The files below `path` that the patterns `in` and `out` match. They pair up by their stems.
fn stored_cases(entry: &Node, home: &Path, settings: &Arc<CaseSettings>) -> Result<Vec<Case>> {
    let folder = files::normalize(&home.join(entry.text_of("path")?.unwrap_or_default()));
    if !folder.starts_with(home) {
        return Err(entry.mistake("`path` leads out of the folder of test cases"));
    }
    let names = if folder.is_dir() { files::walk(&folder)? } else { Vec::new() };
    let matching = |key: &str| -> Result<BTreeMap<_, _>> {
        let patterns = match entry.text_of(key)?.unwrap_or_default() {
            anchored if anchored.contains('/') => {
                Patterns::anchored(anchored.trim_start_matches('/'))
            }
            anywhere => Patterns::new(&[anywhere]),
        }?;
        let chosen = names.iter().filter(|name| patterns.matches(&files::slashed(name)));
        Ok(chosen.map(|name| (files::stem(name), folder.join(name))).collect())
    };
    let mut answers = matching("out")?;
    let case = |(name, input): (String, PathBuf)| {
        let missing = Answer::Missing(folder.join("out").join(files::name(&input)));
        let answer = answers.remove(&name).map_or(missing, Answer::Stored);
        Case {
            name,
            sample: false,
            input: Input::Stored(input),
            answer,
            settings: settings.clone(),
        }
    };
    Ok(matching("in")?.into_iter().map(case).collect())
}
