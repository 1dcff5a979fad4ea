//! The verdict on a function call.

use bstr::ByteSlice;

use super::check::Check;
use super::exception;
use super::reply::{Raised, Reply};
use super::verdict::Judgement;
use crate::base::error::{Result, bail};
use crate::base::model::{Data, Mistake, Verdict};
use crate::base::text;
use crate::engine::program::{Family, Language};
use crate::input::call::{Dialect, Equality, Expected, Value};

/// Code or a value, ready to stand in a message.
pub(super) fn quoted(code: impl AsRef<[u8]>) -> String {
    format!("`{}`", text::shorten(&text::escape(code.as_ref().trim_ascii()), 80))
}

impl Raised<'_> {
    pub(super) fn in_words(&self) -> String {
        let words = format!("{}: {}", self.kinds[0], text::first_line(self.message));
        text::shorten(&text::escape(words.trim_end_matches([':', ' '])), 120)
    }
}

fn dialect(language: Option<&Language>) -> Dialect {
    match language {
        Some(it) if it.family == Some(Family::C) => Dialect::C,
        Some(it) if it.base_id() == "python" => Dialect::Python,
        _ => Dialect::Other,
    }
}

impl Check<'_> {
    /// For a call that has an outcome.
    pub(super) fn judge_call(&self, reply: &Reply) -> Result<Judgement> {
        let (call, raised) = (quoted(self.input.loaded.start(1000)?), reply.raised());
        let answer = self.answer.as_ref().filter(|_| !self.case.settings.describes_answer);
        let Some(answer) = answer else { return Ok(self.without_answer(&call, raised)) };
        let answer = answer.loaded.bytes()?;
        let Some(expected) = Expected::parse(&answer.to_str_lossy()) else {
            bail!("the answer {} is not a value that can be compared", quoted(&answer));
        };
        let wish = match &expected {
            Expected::Returns(_) => format!("{call} should return {}", quoted(&answer)),
            Expected::Raises(name) => format!("{call} should raise {}", text::escape(name)),
            Expected::Prints(output) => format!("{call} should print {}", quoted(output)),
        };
        let outcome = reply.outcome.as_deref().unwrap_or_default();
        let (verdict, fact) = match (&expected, raised) {
            (Expected::Raises(name), Some(it)) if it.kinds.contains(&name.as_str()) => {
                return Ok(Judgement::new(Verdict::Accepted, ""));
            }
            (Expected::Returns(value), None) if self.is_equal(value, outcome) => {
                return Ok(Judgement::new(Verdict::Accepted, ""));
            }
            (Expected::Prints(output), None) => return self.judge_prints(output, reply),
            (_, Some(it)) => (Verdict::RuntimeError, format!("raised {}", it.in_words())),
            (_, None) => (Verdict::WrongAnswer, format!("returned {}", quoted(outcome))),
        };
        let mut judgement = Judgement::new(verdict, format!("{wish}, but {fact}"));
        if let Expected::Returns(value) = &expected
            && reply.returns_nothing()
            && let Some(line) =
                reply.prints.trim_ascii().lines().next_back().map(|it| it.to_str_lossy())
            && (self.is_equal(value, &line) || matches!(value, Value::Text(it, _) if *it == line))
        {
            let text = "the function prints the right value; use `return` to give it back";
            judgement.hint = Some(Mistake::PrintsResult.hint(text));
        }
        Ok(judgement)
    }

    /// An exception that the source names is raised on purpose.
    fn without_answer(&self, call: &str, raised: Option<Raised>) -> Judgement {
        let has_answer = self.answer.is_some();
        let is_meant =
            |it: &Raised| !has_answer && exception::is_raised_in(self.source, it.kinds[0]);
        match raised.filter(|it| !is_meant(it)) {
            Some(it) => {
                Judgement::new(Verdict::RuntimeError, format!("{call} raised {}", it.in_words()))
            }
            None => Judgement::new(if has_answer { Verdict::Accepted } else { Verdict::Ran }, ""),
        }
    }

    fn is_equal(&self, expected: &Value, outcome: &str) -> bool {
        let rule = &self.case.settings.comparison;
        let equality = Equality {
            dialect: dialect(self.runner.and_then(|it| it.program.language.as_ref())),
            tolerance: rule.tolerance(),
            ignores_case: rule.ignore_case,
        };
        Value::parse(outcome).is_some_and(|actual| equality.holds(expected, &actual))
    }

    pub(super) fn judge_prints(&self, expected: &str, reply: &Reply) -> Result<Judgement> {
        let [expected, printed] = [expected.as_bytes(), &reply.prints].map(<[u8]>::to_vec);
        let mut judgement = self.compare(&Data::from(expected), &printed.into())?;
        if judgement.verdict.is_failure() {
            let call = quoted(self.input.loaded.start(1000)?);
            judgement.message = format!("in what {call} prints, {}", judgement.message);
        }
        Ok(judgement)
    }
}
