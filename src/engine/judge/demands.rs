//! Judging a finished run by all that its case asks for.

use bstr::ByteSlice;

use super::calls::quoted;
use super::check::Check;
use super::pass::Pass;
use super::unit_tests;
use super::verdict::Judgement;
use crate::base::error::Result;
use crate::base::model::{CaseKind, Data, Verdict};
use crate::base::text;
use crate::engine::compare::Demand;
use crate::engine::exec::IsCancelled;
use crate::platform::Termination;

impl Check<'_> {
    pub(super) fn judge_pass(
        &mut self,
        pass: &Pass,
        is_cancelled: IsCancelled,
    ) -> Result<Judgement> {
        let settings = &self.case.settings;
        let has_checker = self.judge.task.checker().is_some() && !settings.describes_answer;
        let judgement = match (settings.kind, &pass.reply) {
            (CaseKind::UnitTest, Some(reply)) => unit_tests::judge(reply),
            (CaseKind::Call, Some(reply)) if !has_checker || reply.raised().is_some() => {
                self.judge_call(reply)?
            }
            _ if settings.describes_answer && self.answer.is_some() => {
                Judgement::new(Verdict::Accepted, "")
            }
            _ => self.judge(&pass.output, is_cancelled)?,
        };
        for demand in settings.demands.iter().filter(|_| judgement.verdict == Verdict::Accepted) {
            if let Some(failure) = self.unmet(demand, pass)? {
                return Ok(failure);
            }
        }
        Ok(judgement)
    }

    fn unmet(&self, demand: &Demand, pass: &Pass) -> Result<Option<Judgement>> {
        let exit_code = match pass.outcome.termination {
            Termination::Exited(code) => Some(code),
            _ => None,
        };
        let (rule, reply) = (&self.case.settings.comparison, pass.reply.as_ref());
        let printed = || reply.map_or_else(|| pass.output.bytes(), |it| Ok(it.prints.clone()));
        let message = match demand {
            Demand::Prints(expected) => {
                let judgement = reply.map(|it| self.judge_prints(expected, it)).transpose()?;
                return Ok(judgement.filter(|it| it.verdict.is_failure()));
            }
            Demand::Writes(name, content) => return self.unwritten(name, content, pass),
            Demand::Vpl(case) => {
                let usual = || format!("the output is not {}", quoted(case.in_words()));
                let is_accepted = case.accepts(&text::unix(&printed()?).to_str_lossy(), exit_code);
                (!is_accepted).then(|| case.fail_message.as_ref().map_or_else(usual, text::escape))
            }
            // A program that fails on purpose may well say why on standard error.
            _ if !self.case.settings.exit.allows(0)
                && demand.missing_in(&pass.stderr, rule).is_none() =>
            {
                None
            }
            _ => demand.missing_in(&printed()?, rule),
        };
        Ok(message.map(|message| Judgement::new(Verdict::WrongAnswer, message)))
    }

    fn unwritten(&self, name: &str, content: &str, pass: &Pass) -> Result<Option<Judgement>> {
        let (rule, shown) = (&self.case.settings.comparison, text::escape(name));
        let wrong = |message| Judgement::new(Verdict::WrongAnswer, message);
        let Some((_, file)) = pass.written.iter().find(|(it, _)| it == name) else {
            return Ok(Some(wrong(format!("did not write the file {shown}"))));
        };
        let difference = rule.check(&Data::from(content.as_bytes().to_vec()), file)?;
        Ok(difference
            .map(|it| Judgement { diff: it.diff, ..wrong(format!("{shown}: {}", it.message)) }))
    }
}
