//! The `.cases` files of Moodle's Virtual Programming Lab (VPL).

use std::path::Path;
use std::sync::Arc;

use super::names::names_a_sample;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::Score;
use crate::base::text::LazyRegex;
use crate::engine::compare::{Demand, Exit, VplCase};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input};

pub(super) const EXTENSION: &str = "cases";
/// A reduction that is no percentage is of VPL's usual highest grade.
const USUAL_GRADE: f64 = 10.0;

static TAG: LazyRegex = LazyRegex::new(r"^\s*([A-Za-z][A-Za-z \t]*?)\s*= ?(.*)$");

#[derive(Default)]
struct Draft {
    name: String,
    line: usize,
    input: String,
    arguments: String,
    /// What failing it costs, out of 100.
    reduction: Option<f64>,
    expected: VplCase,
}

/// The value that further lines belong to.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Input,
    Output,
}

#[derive(Default)]
struct Reader {
    drafts: Vec<Draft>,
    /// The texts that end an input and an output. Until then, nothing is taken for a tag.
    input_end: String,
    output_end: String,
}

impl Reader {
    /// Returns what is open after `line`.
    fn take(&mut self, line: &str, number: usize, open: Open) -> Result<Open, String> {
        let end = if open == Open::Input { &self.input_end } else { &self.output_end };
        if open != Open::Nothing && !end.is_empty() {
            let last = line.split_once(end.as_str()).map(|(last, _)| last);
            self.extend(open, &last.map_or(format!("{line}\n"), str::to_owned));
            return Ok(if last.is_some() { Open::Nothing } else { open });
        }
        if let Some(parts) = TAG.captures(line)
            && let tag = parts[1].to_lowercase().replace([' ', '\t'], "")
            && let Some(open) = self.take_tag(&tag, &parts[2], number)?
        {
            return Ok(open);
        }
        self.extend(open, &format!("{line}\n"));
        Ok(open)
    }

    fn extend(&mut self, open: Open, text: &str) {
        let Some(Draft { input, expected, .. }) = self.drafts.last_mut() else { return };
        match (open, expected.outputs.last_mut()) {
            (Open::Input, _) => *input += text,
            (Open::Output, Some(output)) => *output += text,
            _ => {}
        }
    }

    /// `None` if VPL has no such tag.
    fn take_tag(&mut self, tag: &str, value: &str, line: usize) -> Result<Option<Open>, String> {
        let (text, mut open) = (value.trim().to_owned(), Open::Nothing);
        if tag == "case" || (self.drafts.is_empty() && matches!(tag, "input" | "output")) {
            self.drafts.push(Draft { line, ..Draft::default() });
        }
        match (tag, self.drafts.last_mut()) {
            ("inputend", _) => self.input_end = text,
            ("outputend", _) => self.output_end = text,
            ("programtorun" | "variation", _) => {
                return Err("`program to run` and `variation` are not supported".to_owned());
            }
            ("case", Some(draft)) => draft.name = text,
            ("input", _) => open = Open::Input,
            ("output", Some(draft)) => {
                draft.expected.outputs.push(String::new());
                open = Open::Output;
            }
            ("programarguments", Some(draft)) => draft.arguments = text,
            ("failmessage", Some(draft)) => draft.expected.fail_message = Some(text),
            ("expectedexitcode", Some(draft)) => {
                draft.expected.exit_code = Some(text.parse().map_err(|_| "expected a number")?);
            }
            ("gradereduction", Some(draft)) => {
                let scale = if text.ends_with('%') { 1.0 } else { 100.0 / USUAL_GRADE };
                let number = text.trim_end_matches(['%', ' ']).parse::<f64>().ok();
                let number = number.filter(|it| (0.0..1e6).contains(it));
                draft.reduction = Some(number.ok_or("expected a number or a percentage")? * scale);
            }
            _ => return Ok(None),
        }
        let end = if open == Open::Input { &self.input_end } else { &self.output_end };
        let last = value.split_once(end.as_str()).filter(|_| !end.is_empty()).map(|it| it.0);
        self.extend(open, &last.map_or(format!("{value}\n"), str::to_owned));
        Ok(Some(if last.is_some() { Open::Nothing } else { open }))
    }
}

/// Each case is worth what failing it would cost.
pub(super) fn read(path: &Path, usual: &CaseSettings) -> Result<Vec<Case>> {
    let (source, shown) = (files::read_text(path)?, files::shown(path));
    let (mut reader, mut open) = (Reader::default(), Open::Nothing);
    for (line, number) in source.lines().zip(1..) {
        let ends = format!("input end ={}\noutput end ={}\n", reader.input_end, reader.output_end);
        open = match reader.take(line, number, open) {
            Ok(open) => open,
            Err(why) => bail!("{shown}:{number}: {why}"),
        };
        if let Some(Draft { expected, line: first, .. }) = reader.drafts.last_mut() {
            let has_ends = *first == number && ends.lines().any(|it| !it.ends_with('='));
            expected.source += &format!("{}{line}\n", if has_ends { &ends } else { "" });
        }
    }
    let equal_share = Score::whole(100).share(reader.drafts.len().max(1));
    let case = |(draft, number): (Draft, usize)| {
        let Draft { name, line, input, arguments, reduction, expected } = draft;
        if let Err(why) = expected.check() {
            bail!("{shown}:{line}: this case has a pattern that cannot be read: {why}");
        } else if expected.outputs.is_empty() && expected.exit_code.is_none() {
            bail!("{shown}:{line}: this case has no `output`");
        }
        let Some(arguments) = shlex::split(&arguments) else {
            bail!("{shown}:{line}: a quotation mark in this case's arguments is not closed");
        };
        let name = if name.is_empty() { format!("case-{number}") } else { files::safe_name(&name) };
        let answer = Answer::Inline((expected.in_words() + "\n").into_bytes().into());
        let settings = Arc::new(CaseSettings {
            arguments,
            exit: Exit::Any,
            demands: vec![Demand::Vpl(expected)],
            describes_answer: true,
            points: reduction.and_then(Score::from_f64).or(Some(equal_share.clone())),
            is_listed: true,
            ..usual.clone()
        });
        let input = Input::Inline(input.into_bytes().into());
        Ok(Case { sample: names_a_sample(&name), name, input, answer, settings })
    };
    reader.drafts.into_iter().zip(1..).map(case).collect()
}
