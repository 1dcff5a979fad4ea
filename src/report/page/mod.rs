//! `report.html`: one file that works offline. The data is embedded as JSON, and the script puts
//! it into the page only as text.

mod data;
mod frame;
pub(crate) mod verification;

pub(crate) use frame::check_replaceable;

use std::io::{self, Write};

use crate::workflows::class::Gradebook;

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

/// Writes JSON without any `<`, so that nothing in it can end its element.
struct Embedded<'a>(&'a mut dyn Write);

impl Write for Embedded<'_> {
    fn write(&mut self, json: &[u8]) -> io::Result<usize> {
        match memchr::memchr(b'<', json) {
            Some(0) => self.0.write_all(br"\u003c").map(|()| 1),
            end => self.0.write(&json[..end.unwrap_or(json.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(crate) fn write(book: &Gradebook, page: &mut dyn Write) -> io::Result<()> {
    let head = frame::head("Grading report", include_str!("class.css"));
    write!(
        page,
        "{head}{}<script type=\"application/json\" id=\"data\">",
        include_str!("body.html")
    )?;
    serde_json::to_writer(Embedded(page), &data::Course::new(book))?;
    write!(page, "</script>\n<script>\n{}</script>\n", SCRIPTS.join("\n"))
}
