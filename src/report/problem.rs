//! A problem as `show` and `list` print it.

use super::style::{self, BOLD, DIM, indent, paint};
use crate::compare::Mode;
use crate::error::Result;
use crate::files;
use crate::model::{Bytes, Data, Time};
use crate::problem::{Answer, Input, Problem};
use crate::text::{self, escape, plural};

const SAMPLE_LINES: usize = 60;
const MAX_SAMPLES: usize = 10;

fn limits(problem: &Problem) -> String {
    let time = if problem.timing.is_derived {
        "time limit derived from the accepted submissions".to_owned()
    } else {
        Time(problem.limits.time).to_string()
    };
    format!("{time}, {}", Bytes(problem.limits.memory))
}

fn kind(problem: &Problem) -> Vec<String> {
    let comparison = problem.comparison();
    let is_compared = problem.checker.is_none() && problem.interactor.is_none();
    let mode = match comparison.mode {
        Mode::Tokens => "compared by tokens",
        Mode::Lines => "compared by lines",
        Mode::Exact => "compared exactly",
    };
    let traits = [
        problem.interactor.as_ref().map(|_| "interactive".to_owned()),
        problem.checker.as_ref().map(|_| "checker".to_owned()),
        is_compared.then(|| mode.to_owned()),
        (is_compared && comparison.ignore_case).then(|| "any letter case".to_owned()),
        comparison
            .absolute
            .or(comparison.relative)
            .filter(|_| is_compared)
            .map(|error| format!("tolerance {error:e}")),
        (problem.extra_passes > 0).then(|| format!("up to {} passes", problem.extra_passes + 1)),
        (!problem.groups.is_empty()).then(|| "scored".to_owned()),
        problem.io.input.as_ref().map(|name| format!("reads {name}")),
        problem.io.output.as_ref().map(|name| format!("writes {name}")),
    ];
    traits.into_iter().flatten().collect()
}

/// One line of `list`.
pub(crate) fn row(problem: &Problem) -> Vec<String> {
    vec![
        paint(BOLD, escape(&problem.id)),
        escape(&problem.title),
        limits(problem),
        plural(problem.cases.len(), "case"),
        escape(kind(problem).join(", ")),
    ]
}

pub(crate) fn json(problem: &Problem) -> serde_json::Value {
    serde_json::json!({
        "id": problem.id,
        "title": problem.title,
        "time_limit_ms": (!problem.timing.is_derived).then(|| crate::model::milliseconds(problem.limits.time)),
        "memory_limit_kib": problem.limits.memory / 1024,
        "cases": problem.cases.iter().map(|case| &case.name).collect::<Vec<_>>(),
    })
}

pub(crate) fn render(problem: &Problem) -> Result<String> {
    let mut facts = vec![
        vec!["Limits".to_owned(), limits(problem)],
        vec!["Cases".to_owned(), format!("{}; {}", problem.cases.len(), kind(problem).join(", "))],
    ];
    for (language, own) in &problem.language_limits {
        let own: Vec<_> = own
            .time
            .map(|time| time.to_string())
            .into_iter()
            .chain(own.memory.map(|memory| memory.to_string()))
            .collect();
        facts.push(vec![format!("In {language}"), own.join(", ")]);
    }
    for group in problem.groups.iter().filter(|group| !group.name.is_empty()) {
        let points = group.points.as_ref().map(|points| format!(", {points} points"));
        facts.push(vec![
            format!("Group {}", group.name),
            plural(group.members.len(), "case") + &points.unwrap_or_default(),
        ]);
    }
    if let Some(family) = crate::solvers::family(&problem.family) {
        facts.push(vec![
            "Solvers".to_owned(),
            family
                .solvers
                .iter()
                .map(|solver| format!("builtin:{}", solver.name))
                .collect::<Vec<_>>()
                .join(", "),
        ]);
    }
    facts.extend((!problem.credit.is_empty()).then(|| vec!["Source".to_owned(), problem.credit.clone()]));
    let facts: Vec<_> =
        facts.iter().map(|fact| vec![paint(DIM, escape(&fact[0])), escape(&fact[1])]).collect();
    let title = format!("{}  {}", escape(&problem.id), escape(&problem.title));
    let mut page = format!("{}\n{}", paint(BOLD, title.trim_end()), indent(&style::table(&facts), 2));
    if let Some(path) = &problem.statement {
        page += &format!("\n{}\n", text::escape_lines(text::unix(&files::read(path)?)).trim());
    }
    let mut section =
        |title: String, body: &str| page += &format!("\n{}\n{}", paint(BOLD, escape(title)), indent(body, 4));
    if let Some(description) = problem.description.as_ref().filter(|_| problem.interactor.is_none()) {
        section("Input description".to_owned(), &text::escape_lines(description.text.trim()));
    }
    let excerpt = |path: &std::path::PathBuf| {
        Data::File(path.clone()).start(1 << 16).map(|bytes| text::head(text::unix(&bytes), SAMPLE_LINES))
    };
    for case in problem.cases.iter().filter(|case| case.sample).take(MAX_SAMPLES) {
        if let Input::Stored(path) = &case.input {
            section(
                format!(
                    "{}: {}",
                    case.name,
                    if problem.interactor.is_some() { "what the interactor reads" } else { "input" }
                ),
                &excerpt(path)?,
            );
        }
        if let (Answer::Stored(path), None) = (&case.answer, &problem.interactor) {
            section(format!("{}: answer", case.name), &excerpt(path)?);
        }
    }
    Ok(page)
}
