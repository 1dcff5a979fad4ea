//! The statement that printed the first wrong byte, and whether it is itself to blame.

use bstr::ByteSlice;

use super::clues::Clues;
use super::coverage::{CoverageMatrix, Observation};
use super::subject::Subject;
use super::suspect::{Clue, Evidence};
use crate::analysis::mutation::Mismatch;
use crate::analysis::syntax::{Role, Site};
use crate::base::error::Result;
use crate::base::model::{Mistake, Verdict};
use crate::base::text;
use crate::engine::compare::{Atom, Kind, atoms};
use crate::engine::judge::TestCase;

/// How much of an answer is searched for a word.
const SEARCHED_BYTES: u64 = 16 << 10;
/// How much of a line is looked at, on each side of the difference.
const REACH_BYTES: usize = 200;
/// What runtimes print for a value that has gone wrong.
const VALUE_WORDS: [&str; 3] = ["nan", "inf", "None"];

/// Where a traced output first departs from the answer.
pub(super) struct WrongOutput {
    pub mismatch: Mismatch,
    /// The mistake in the traced run, in which uninitialised variables hold zero.
    pub slip: Option<Mistake>,
    /// The statement that printed there.
    pub site: Option<usize>,
    /// The line differs in what the author typed, and not only in values that were computed.
    is_misshapen: bool,
}

/// The part of a line around a place in it.
struct Line {
    text: String,
    place: usize,
}

impl Line {
    fn at(text: &[u8], offset: usize) -> Self {
        let near = offset.saturating_sub(REACH_BYTES)..text.len().min(offset + REACH_BYTES);
        let start = text[near.start..offset]
            .rfind_byte(b'\n')
            .map_or(near.start, |end| near.start + end + 1);
        let end =
            text[offset..near.end].find_byte(b'\n').map_or(near.end, |length| offset + length);
        Self { text: text[start..end].to_str_lossy().into_owned(), place: offset - start }
    }

    /// The word, number or sign that holds the place, or else the last before it.
    fn atom(&self) -> Option<Atom<'_>> {
        atoms(&self.text).into_iter().take_while(|atom| atom.offset <= self.place).last()
    }

    /// Its signs, and how its numbers are written, whatever their values and their count.
    fn shape(&self, counts_decimals: bool) -> Vec<(&str, usize)> {
        let atoms = atoms(&self.text).into_iter().filter(|atom| atom.kind != Kind::Word);
        let shape = atoms.map(|atom| match atom.kind {
            Kind::Number if !counts_decimals => ("", 0),
            Kind::Number => {
                ("", atom.text.split_once('.').map_or(0, |(_, decimals)| decimals.len()))
            }
            _ => (atom.text, 0),
        });
        let mut shape: Vec<_> = shape.collect();
        shape.dedup();
        shape
    }
}

impl WrongOutput {
    /// `None` where a checker decides, as it names no place.
    pub fn of(subject: &Subject, focus: &Observation) -> Result<Option<Self>> {
        let Observation { case, result, trace } = focus;
        let has_output = matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        let task = subject.judge().problem.task();
        let is_compared = task.is_compared()
            && task.files().output.is_none()
            && case.settings.kind.is_program()
            && !case.settings.describes_answer;
        let (Some(answer), Some(trace), true) = (&case.answer, trace, has_output && is_compared)
        else {
            return Ok(None);
        };
        let (rule, output) = (&case.settings.comparison, trace.output.clone().into());
        let Some(difference) = rule.check(answer, &output)?.filter(|_| !rule.ignore_prompts) else {
            return Ok(None);
        };
        let (in_answer, at) = (difference.at.answer as usize, difference.at.output as usize);
        let has_ended = at == trace.output.len();
        // A crash or the end of the trace's time has cut the output, and no statement has.
        if has_ended && (result.verdict == Verdict::RuntimeError || trace.late.is_some()) {
            return Ok(None);
        }
        let right = answer.start((in_answer + REACH_BYTES) as u64)?;
        // What is missing between two pieces of output should have ended the first.
        let is_unended = has_ended
            || (right.get(in_answer).is_some_and(u8::is_ascii_whitespace)
                && !trace.output[at].is_ascii_whitespace());
        let (expected, actual) = (Line::at(&right, in_answer), Line::at(&trace.output, at));
        let text = |line: &Line| line.atom().map_or(String::new(), |atom| atom.text.to_owned());
        let mismatch = Mismatch {
            expected: text(&expected),
            actual: text(&actual),
            input_words: words_of(case)?,
        };
        let are_filled = !mismatch.expected.is_empty() && !mismatch.actual.is_empty();
        let is_unpadded = mismatch.expected.len() > mismatch.actual.len()
            && mismatch.expected.starts_with('0')
            && !mismatch.expected.contains('.');
        let is_drawing = atoms(&expected.text).iter().all(|atom| atom.kind == Kind::Sign);
        let hint = rule.hint(&difference, answer, &output, subject.program.source.as_deref())?;
        let slip = hint.map(|hint| hint.slip);
        let is_exact = rule.tolerance().is_none() && slip != Some(Mistake::Precision);
        let is_misshapen = are_filled
            && !is_drawing
            && (is_unpadded || expected.shape(is_exact) != actual.shape(is_exact));
        Ok(Some(Self {
            slip,
            site: trace.printer_of(if is_unended { at.saturating_sub(1) } else { at }),
            is_misshapen: is_misshapen && !VALUE_WORDS.contains(&&*mismatch.actual),
            mismatch,
        }))
    }

    /// Numbers that are only close were computed differently, so they do not count.
    pub fn has_right_values(&self) -> bool {
        self.slip.is_some_and(|slip| slip.is_of_format() && slip != Mistake::Precision)
    }

    pub fn clue(&self, clues: &Clues, coverage: &CoverageMatrix) -> Result<Option<Clue>> {
        let Some(trace) = &coverage.focus.trace else { return Ok(None) };
        if trace.output.is_empty() || self.slip == Some(Mistake::StopsEarly) {
            let is_idle = |(number, site): &(usize, &Site)| {
                matches!(site.role, Role::Statement { prints: true })
                    && !trace.has_run(*number)
                    && Some(*number) > self.site
            };
            let reason = "the output ends too early, and this line never runs";
            let idle = clues.probed.sites().find(is_idle);
            if idle.is_some() || trace.output.is_empty() {
                return Ok(idle.and_then(|(_, site)| clues.clue(Evidence::Result, site, reason)));
            }
        }
        let source = clues.subject.program.source.as_deref().unwrap_or_default();
        let is_typed = source.contains(&self.mismatch.actual);
        let (evidence, reason) = if self.has_right_values()
            && coverage.focus.is_spoilt_by_uninit_read()
        {
            (
                Evidence::Mistake,
                "the output has the wrong format, starting with what this line prints",
            )
        } else if self.has_right_values() {
            (
                Evidence::Mistake,
                "the values are right, but this line prints them in the wrong format",
            )
        } else if self.slip == Some(Mistake::StopsEarly) {
            (Evidence::Printing, "the output ends too early; this line printed its last part")
        } else if self.is_misshapen || (is_typed && is_stray_word(coverage, &self.mismatch.actual)?)
        {
            (
                Evidence::StrayText,
                "this line prints text in a form that the expected output does not have",
            )
        } else if has_surplus(coverage, &trace.output)? {
            (Evidence::Surplus, "this line adds to an output that has more values than any answer")
        } else {
            (
                Evidence::Printing,
                "this line prints the first wrong value; the mistake may be in an earlier line",
            )
        };
        Ok(self.site.and_then(|site| clues.clue(evidence, clues.probed.site(site)?, reason)))
    }
}

/// The words at the start of the input, unless that is a stored case which students must not see.
fn words_of(case: &TestCase) -> Result<Vec<String>> {
    let start = case.input.start(if case.is_public() { REACH_BYTES as u64 } else { 0 })?;
    Ok(text::identifiers(&start.to_str_lossy()).map(str::to_owned).collect())
}

/// Whether all the answers have one number of words, and `output` has more. Then the program
/// prints too often, whatever it has worked out.
fn has_surplus(coverage: &CoverageMatrix, output: &[u8]) -> Result<bool> {
    let mut counts = Vec::new();
    for answer in coverage.all().filter_map(|seen| seen.case.answer.as_ref()) {
        counts.push(answer.start(SEARCHED_BYTES)?.fields_with(char::is_whitespace).count());
    }
    let printed = output[..output.len().min(SEARCHED_BYTES as usize)]
        .fields_with(char::is_whitespace)
        .count();
    Ok(counts.len() >= 2 && counts.iter().all(|count| *count == counts[0] && *count < printed))
}

/// Whether `word` is one that no answer has.
fn is_stray_word(coverage: &CoverageMatrix, word: &str) -> Result<bool> {
    if !word.starts_with(char::is_alphabetic) || VALUE_WORDS.contains(&word) {
        return Ok(false);
    }
    for answer in coverage.all().filter_map(|seen| seen.case.answer.as_ref()) {
        let start = answer.start(SEARCHED_BYTES)?;
        if atoms(&start.to_str_lossy()).iter().any(|atom| atom.text == word) {
            return Ok(false);
        }
    }
    Ok(true)
}
