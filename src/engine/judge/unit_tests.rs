//! Listing a problem's unit tests, and the verdict on one of them.

use std::sync::Arc;

use super::engine::{Engine, JuryCall};
use super::reply::{Reply, Request};
use super::verdict::Judgement;
use crate::base::error::{Context, Result, bail};
use crate::base::model::{
    CaseKind, Harness, Limits, ProgramSpec, Purpose, SourceSpec, TestList, UnitTests, Verdict,
};
use crate::base::{files, text};
use crate::platform::Termination;

impl Engine {
    /// Asks Python's framework which tests there are. No submission is needed for that.
    pub fn list_tests(&self, tests: &UnitTests) -> Result<TestList> {
        let listing = UnitTests { is_for_listing: true, ..tests.clone() };
        let spec = SourceSpec {
            text: Some(Vec::new()),
            harness: Some(Arc::new(Harness { tests: Some(listing), ..Harness::default() })),
            ..SourceSpec::at("no_submission.py".as_ref())
        };
        let built = self.build_jury("test runner", &ProgramSpec::Source(spec))?;
        let key = built.identity.of("list of tests").with_value(tests);
        let key = key.with(self.builder.installed_state(built.language.as_ref()));
        if let Some(known) = self.store().recall(key) {
            return Ok(known);
        }
        let program = &*built.for_kind(CaseKind::UnitTest)?;
        let names = tests.test_files.iter().map(|name| format!("\n{}", files::slashed(name)));
        let request = Request::new(program, &format!("list{}", String::from_iter(names)), &[])?;
        let (limits, input, files) = (&Limits::JURY, &request.data, &program.data_files[..]);
        let (purpose, success) = (Purpose::Confirmation, Termination::Exited(0));
        let call = JuryCall { program, limits, arguments: &[], input, files, purpose, success };
        let (finished, _) = self.run_jury(&call, &mut std::io::sink())?;
        let Some(outcome) = request.reply_in(&finished.stdout.bytes()?).outcome else {
            let said = program.in_users_names(&text::tail(&finished.stderr, 6));
            if said.ends_with("No module named 'pytest'") {
                bail!(kind = NoToolchain, "the tests need pytest, which is not installed");
            }
            bail!("the tests cannot be loaded: Python {}\n{said}", finished.outcome.termination);
        };
        let list = serde_json::from_str(&outcome).context("cannot read the list of tests")?;
        self.store().remember(key, &list).map(|()| list)
    }
}

/// For a test that has an outcome.
pub(super) fn judge(reply: &Reply) -> Judgement {
    if let Some(raised) = reply.raised() {
        return Judgement::new(Verdict::RuntimeError, format!("raised {}", raised.in_words()));
    }
    let mut words = reply.outcome.as_deref().unwrap_or_default().split_whitespace();
    let (verdict, usual) = match words.next() {
        Some("passed") => (Verdict::Accepted, ""),
        Some("skipped") => (Verdict::Skipped, "the test has skipped itself"),
        Some("slow") => (Verdict::TimeLimit, "the test's own time limit was exceeded"),
        Some("missing") => (Verdict::JudgeError, "the framework did not find this test"),
        _ => (Verdict::WrongAnswer, "an assertion failed"),
    };
    let said = text::shorten(&text::escape(Vec::from_iter(words.take(200)).join(" ")), 300);
    Judgement::new(verdict, if said.is_empty() { usual } else { &said })
}
