//! The statement, in a form that the version allows.

use super::package::Package;
use super::{config, latex};
use crate::error::Result;
use crate::files;
use crate::problem::Problem;

pub(super) fn add(problem: &Problem, package: &mut Package) -> Result<()> {
    let folder = package.pick("problem_statement", "statement");
    let Some(path) = &problem.origin().statement else {
        package.lose("the problem has no statement, and the format wants one");
        return Ok(());
    };
    let extension = files::extension(path);
    if ["pdf", "html"].contains(&extension.as_str()) {
        package.add_text(format!("problem.{extension}"), files::read(path)?);
        package.lose(format!("only DOMjudge reads a statement in .{extension}"));
        return Ok(());
    }
    let text = files::read_text(path)?;
    if ["![", "<img", "\\includegraphics", "\\illustration", "\\input{"]
        .iter()
        .any(|sign| text.contains(sign))
    {
        package.lose("the pictures and other files that the statement refers to");
    }
    // DOMjudge reads neither LaTeX nor Markdown.
    package.add_text("problem.txt".to_owned(), text.clone());
    if extension == "tex" {
        if !text.contains("\\problemname") {
            package.lose("the statement is copied as it is, and lacks the format's \\problemname");
        }
        package.add_text(format!("{folder}/problem.en.tex"), text);
    } else if package.is_legacy() {
        let text = latex::statement(config::title(problem), &text);
        package.add_text(format!("{folder}/problem.en.tex"), text);
    } else {
        package.add_text(format!("{folder}/problem.en.md"), text);
    }
    Ok(())
}
