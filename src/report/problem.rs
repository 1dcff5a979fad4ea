//! A problem as `show` and `list` print it.

use super::style::{self, BOLD, DIM, indent, paint};
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{Bytes, CaseKind, Data, Time};
use crate::base::text::{self, escape, plural};
use crate::engine::compare::{LineBreaks, Mode};
use crate::engine::problem::{Case, Problem};
use crate::solvers;

const SAMPLE_LINES: usize = 60;
const MAX_SAMPLES: usize = 10;

fn limits(problem: &Problem) -> String {
    let time = if problem.limits().timing.is_derived {
        "time limit derived from the accepted submissions".to_owned()
    } else {
        Time(problem.limits().usual.time).to_string()
    };
    format!("{time}, {}", Bytes(problem.limits().usual.memory))
}

fn kind(problem: &Problem) -> Vec<String> {
    let task = problem.task();
    let mut traits = Vec::new();
    if task.interactor().is_some() {
        traits.push("interactive".to_owned());
    }
    if task.checker().is_some() {
        traits.push("checker".to_owned());
    }
    if task.is_compared() {
        let comparison = problem.tests().settings.comparison;
        let mode = match comparison.mode {
            Mode::Tokens if comparison.line_breaks != LineBreaks::AsMode => {
                "compared by the tokens of each line"
            }
            Mode::Tokens => "compared by tokens",
            Mode::Lines => "compared by lines",
            Mode::Exact => "compared exactly",
        };
        traits.push(mode.to_owned());
        if comparison.ignore_case {
            traits.push("any letter case".to_owned());
        }
        if let Some(error) = comparison.absolute.or(comparison.relative) {
            traits.push(format!("tolerance {error:e}"));
        }
    }
    if let Some(harness) = problem.harness() {
        traits.extend(harness.calls.first().map(|_| "function calls".to_owned()));
        traits.extend(harness.tests.as_ref().map(|_| "unit tests".to_owned()));
    }
    if task.max_passes() > 1 {
        traits.push(format!("up to {} passes", task.max_passes()));
    }
    if !problem.tests().groups.is_empty() {
        traits.push("scored".to_owned());
    }
    traits.extend(task.files().input.iter().map(|name| format!("reads {name}")));
    traits.extend(task.files().output.iter().map(|name| format!("writes {name}")));
    traits
}

/// One line of `list`.
pub(crate) fn row(problem: &Problem) -> Vec<String> {
    vec![
        paint(BOLD, escape(problem.id())),
        escape(problem.title()),
        limits(problem),
        plural(problem.tests().cases.len(), "case"),
        escape(kind(problem).join(", ")),
    ]
}

/// Each with its heading.
fn facts(problem: &Problem) -> Vec<(String, String)> {
    let cases = format!("{}; {}", problem.tests().cases.len(), kind(problem).join(", "));
    let mut facts = vec![("Limits".to_owned(), limits(problem)), ("Cases".to_owned(), cases)];
    for (language, own) in &problem.limits().by_language {
        let own = [own.time.map(|time| time.to_string()), own.memory.map(|size| size.to_string())];
        let own: Vec<_> = own.into_iter().flatten().collect();
        facts.push((format!("In {language}"), own.join(", ")));
    }
    for group in problem.tests().groups.iter().filter(|group| !group.name.is_empty()) {
        let points = group.points.as_ref().map(|points| format!(", {points} points"));
        let size = plural(group.members.len(), "case");
        facts.push((format!("Group {}", group.name), size + &points.unwrap_or_default()));
    }
    if let forbidden @ [_, ..] = &problem.build_rules().forbidden[..] {
        facts.push(("Forbidden".to_owned(), forbidden.join(", ")));
    }
    if let Some(family) = solvers::family(&problem.authoring().family) {
        let names: Vec<_> =
            family.solvers.iter().map(|solver| format!("builtin:{}", solver.name)).collect();
        facts.push(("Solvers".to_owned(), names.join(", ")));
    }
    if !problem.origin().credit.is_empty() {
        facts.push(("Source".to_owned(), problem.origin().credit.clone()));
    }
    facts
}

fn section(title: &str, body: &str) -> String {
    format!("\n{}", style::section(&escape(title), body))
}

fn excerpt(data: &Data) -> Result<String> {
    let start = data.start(1 << 16)?;
    Ok(text::head(text::unix(&start), SAMPLE_LINES))
}

/// What there is to see of a case, each part with a heading.
fn shown(case: &Case, is_interactive: bool) -> Vec<(&'static str, Data)> {
    let settings = &case.settings;
    if let Some(shown) = &settings.shown {
        return shown.iter().map(|(heading, path)| (*heading, Data::File(path.clone()))).collect();
    } else if let Some((_, source)) = &settings.test {
        return vec![("test", source.clone().into_bytes().into())];
    }
    let heading = match settings.kind {
        CaseKind::Call => "call",
        _ if is_interactive => "what the interactor reads",
        _ => "input",
    };
    let answer = case.answer.data().filter(|_| !is_interactive).map(|data| ("answer", data));
    case.input.data().map(|data| (heading, data)).into_iter().chain(answer).collect()
}

pub(crate) fn render(problem: &Problem) -> Result<String> {
    let row = |(heading, fact)| vec![paint(DIM, escape(heading)), escape(fact)];
    let facts = style::table(facts(problem).into_iter().map(row));
    let title = format!("{}  {}", escape(problem.id()), escape(problem.title()));
    let mut page = format!("{}\n{}", paint(BOLD, title.trim_end()), indent(&facts, 2));
    if let Some(path) = &problem.origin().statement {
        let statement = text::escape_lines(text::unix(&files::read(path)?));
        page +=
            &format!("\n{}\n", text::replace_all(&statement, &problem.origin().constants).trim());
    }
    let is_interactive = problem.task().interactor().is_some();
    if !is_interactive && let Some(description) = &problem.authoring().description {
        page += &section("Input description", &text::escape_lines(description.text.trim()));
    }
    for case in problem.tests().cases.iter().filter(|case| case.sample).take(MAX_SAMPLES) {
        if !case.settings.arguments.is_empty() {
            page +=
                &section(&format!("{}: arguments", case.name), &case.settings.shown_arguments());
        }
        for (name, data) in case.settings.listed_files()?.iter().take(MAX_SAMPLES) {
            let heading = format!("{}: file {}", case.name, files::slashed(name));
            page += &section(&heading, &excerpt(data)?);
        }
        for (heading, data) in shown(case, is_interactive) {
            page += &section(&format!("{}: {heading}", case.name), &excerpt(&data)?);
        }
    }
    Ok(page)
}
