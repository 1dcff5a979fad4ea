//! Makes a problem from a statement: its samples, limits, tolerance and input description.

use std::path::Path;

use super::write;
use crate::analysis::search::guess::StatementSource;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::{Bytes, Time};
use crate::input::statement::{Markup, Stated, Statement};

/// Returns the names of the files that it made, and what the user still has to do.
pub(crate) fn create_from(folder: &Path, place: &Path) -> Result<(Vec<String>, Vec<String>)> {
    let source = StatementSource::open(place)?;
    let statement = source.read()?;
    if statement.samples.is_empty() {
        bail!(
            "no sample input with its output was found in {}; put them under the headings \
             \"Sample Input\" and \"Sample Output\"",
            place.display()
        );
    }
    let stated = statement.describe(&[]);
    let copy = &format!("statement.{}", source.markup.extension());
    let title = statement.title.clone().unwrap_or_else(|| files::name(folder));
    let descriptor = descriptor(&title, copy, &statement, &stated);
    let mut contents =
        vec![("problem.toml".to_owned(), descriptor), (copy.to_owned(), source.text)];
    for (number, (input, answer)) in (1..).zip(&statement.samples) {
        contents.push((format!("cases/sample-{number}.in"), input.clone()));
        contents.push((format!("cases/sample-{number}.ans"), answer.clone()));
    }
    let mut advice = advice(&statement, &stated);
    if source.markup == Markup::Plain {
        advice.push("Plain text does not show where a sample ends, so check the cases.".to_owned());
    }
    Ok((write(folder, contents)?, advice))
}

/// Only a complete description goes in. Any other would pass for one that a person has checked.
fn descriptor(title: &str, copy: &str, statement: &Statement, stated: &Stated) -> String {
    let title = toml::Value::from(title);
    let mut text = format!("version = 1\ntitle = {title}\nstatement = \"{copy}\"\n");
    if stated.is_complete() {
        text += &format!("\ninput = {}\n", toml::Value::from(stated.commented()));
    }
    let judging = &statement.judging;
    let time = judging.time.map(|time| format!("time = \"{}\"\n", Time(time)));
    let memory = judging.memory.map(|bytes| format!("memory = \"{}\"\n", Bytes(bytes)));
    if time.is_some() || memory.is_some() {
        text += &format!("\n[limits]\n{}", String::from_iter(time.into_iter().chain(memory)));
    }
    text.extend(judging.tolerance.map(|error| format!("\n[compare]\ntolerance = {error:e}\n")));
    text
}

fn advice(statement: &Statement, stated: &Stated) -> Vec<String> {
    let judging = &statement.judging;
    let all = [
        (judging.time.is_none(), "The statement gives no time limit, so the default applies."),
        (
            judging.has_several_answers,
            "The statement seems to allow several answers. If so, add a checker.",
        ),
        (judging.is_interactive, "The problem seems to be interactive. If so, add an interactor."),
        (
            !stated.is_complete(),
            "The input was not wholly understood, so problem.toml has no description. `grader \
             infer` shows what is missing.",
        ),
    ];
    let found = [
        judging.time.map(|time| format!("time limit {}", Time(time))),
        judging.memory.map(|bytes| format!("memory limit {}", Bytes(bytes))),
        judging.tolerance.map(|error| format!("tolerance {error:e}")),
    ];
    let found = found.into_iter().flatten().reduce(|all, next| format!("{all}, {next}"));
    let advice = all.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned());
    found.map(|it| format!("From the statement: {it}.")).into_iter().chain(advice).collect()
}
