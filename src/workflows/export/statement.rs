//! The statement, in the forms that judges read.

use super::package::Package;
use super::{config, latex};
use crate::base::error::Result;
use crate::base::{files, text};
use crate::engine::problem::Problem;

pub(super) fn add(problem: &Problem, package: &mut Package) -> Result<()> {
    let folder = package.pick("problem_statement", "statement");
    let Some(path) = &problem.origin().statement else {
        package.lose("the problem has no statement, but the format requires one");
        return Ok(());
    };
    let extension = files::extension(path);
    if ["pdf", "html"].contains(&extension.as_str()) {
        package.add_text(format!("problem.{extension}"), files::read(path)?);
        package.lose(format!("only DOMjudge reads a statement in .{extension}"));
        return Ok(());
    }
    let text = text::replace_all(&files::read_text(path)?, &problem.origin().constants);
    if ["![", "<img", "\\includegraphics", "\\illustration", "\\input{"]
        .iter()
        .any(|sign| text.contains(sign))
    {
        package.lose("the pictures and other files that the statement refers to are left out");
    }
    // DOMjudge reads neither LaTeX nor Markdown.
    package.add_text("problem.txt".to_owned(), text.clone());
    // The newer version allows Markdown, but BAPCtools does not read it.
    let is_latex = extension == "tex";
    if is_latex && !text.contains("\\problemname") {
        package.lose("the statement is copied as it is, and lacks the format's \\problemname");
    }
    let text = if is_latex { text } else { latex::statement(config::title(problem), &text) };
    package.add_text(format!("{folder}/problem.en.tex"), text);
    Ok(())
}
