//! `report.html`: one file that works offline. The data is embedded as JSON, and the script puts
//! it into the page only as text.

mod data;
mod frame;
pub(crate) mod verification;

pub(crate) use frame::check_replaceable;

use crate::class::Gradebook;
use crate::error::{Context, Result};

/// They share one scope, and the last starts the page.
const SCRIPTS: [&str; 11] = [
    include_str!("elements.js"),
    include_str!("course.js"),
    include_str!("address.js"),
    include_str!("charts.js"),
    include_str!("findings.js"),
    include_str!("overview.js"),
    include_str!("students.js"),
    include_str!("problem.js"),
    include_str!("cases.js"),
    include_str!("submission.js"),
    include_str!("page.js"),
];

pub(crate) fn render(book: &Gradebook) -> Result<String> {
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(&data::Course::new(book)).context("report.html")?;
    let data = data.replace('<', "\\u003c");
    let head = frame::head("Grading report", include_str!("class.css"));
    let (body, script) = (include_str!("body.html"), SCRIPTS.join("\n"));
    Ok(format!(
        "{head}{body}\
         <script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script>\n{script}</script>\n"
    ))
}
