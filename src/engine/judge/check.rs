//! The one step that decides whether an output is right, whoever printed it.

use super::jury::JuryProcess;
use super::pass::PassRunner;
use super::problem_judge::Judge;
use super::test_case::{CaseFile, TestCase};
use super::verdict::Judgement;
use crate::base::error::{Result, bail};
use crate::base::model::{Credit, Data, Purpose, Score, Verdict, Warning};
use crate::engine::compare::Mode;
use crate::engine::exec::IsCancelled;

/// The checking of one case, through all its passes.
pub(super) struct Check<'a> {
    pub judge: &'a Judge<'a>,
    pub case: &'a TestCase,
    pub input: CaseFile,
    pub answer: Option<CaseFile>,
    /// The source of the program that printed the output, if that is known.
    pub source: Option<&'a str>,
    /// That program was built to know that it is not on a judge.
    pub is_local: bool,
    /// What has run that program, if the output is a program's.
    pub runner: Option<PassRunner<'a>>,
    /// Started only when it is first needed, so that it gets the launcher that the submission has
    /// just left, on the same core.
    checker: Option<JuryProcess<'a>>,
}

impl<'a> Check<'a> {
    pub fn new(judge: &'a Judge<'a>, case: &'a TestCase) -> Result<Self> {
        let (input, answer) = (judge.input_of(case)?, judge.answer_of(case)?);
        Ok(Self {
            judge,
            case,
            input,
            answer,
            source: None,
            is_local: false,
            runner: None,
            checker: None,
        })
    }

    pub fn judge(&mut self, output: &Data, is_cancelled: IsCancelled) -> Result<Judgement> {
        let Some(answer) = &self.answer else { return Ok(Judgement::new(Verdict::Ran, "")) };
        let checker = match (&mut self.checker, self.judge.task.checker()) {
            (Some(started), _) => started,
            (unstarted, Some(jury)) => unstarted.insert(self.judge.start_jury(jury, self.case)?),
            (None, None) => return self.compare(&answer.loaded, output),
        };
        let judgement = checker.check(&self.input.named, &answer.named, output, is_cancelled)?;
        let (verdict, warm) = (judgement.verdict, &checker.jury.program.warm);
        if checker.was_warm
            && verdict.is_failure()
            && (self.case.purpose == Purpose::Search || !warm.has_agreed(verdict))
        {
            let case = self.case.to_confirm();
            let again = Check::new(self.judge, &case)?.judge(output, is_cancelled)?;
            warm.note_repeat(verdict, again.verdict == verdict);
            return Ok(again);
        }
        if judgement.may_be_misread {
            self.judge
                .engine
                .warn(Warning::OtherProtocol { checker: checker.jury.program.label.clone() });
        }
        Ok(judgement)
    }

    /// Whether a plain comparison accepts `output`. No checker is started for a hint's sake.
    pub fn matches(&self, output: &Data) -> Result<bool> {
        match &self.answer {
            Some(answer)
                if self.judge.task.is_compared() && !self.case.settings.describes_answer =>
            {
                let Judgement { verdict, credit, .. } = self.compare(&answer.loaded, output)?;
                Ok(verdict == Verdict::Accepted && credit == Credit::Full)
            }
            _ => Ok(false),
        }
    }

    pub fn compare(&self, answer: &Data, printed: &Data) -> Result<Judgement> {
        let rule = &self.case.settings.comparison;
        // A CRLF that the program wrote itself has got one more CR, and has lost only that.
        let printed = &match rule.mode {
            Mode::Exact => {
                printed.clone().without_systems_line_ends(self.judge.engine.executor().scratch())?
            }
            _ => printed.clone(),
        };
        let accepted = || Ok(Judgement::new(Verdict::Accepted, ""));
        let Some(mut difference) = rule.check(answer, printed)? else { return accepted() };
        let has_prompts = rule.ignore_prompts && self.case.settings.kind.is_program();
        let kept = has_prompts.then(|| self.without_prompts(answer, printed)).transpose()?;
        if let Some((answer, output)) = &kept {
            let Some(remaining) = rule.check(answer, output)? else { return accepted() };
            difference = remaining;
            difference.message.insert_str(0, "with prompts left out, ");
        }
        let (answer, output) = kept.as_ref().map_or((answer, printed), |it| (&it.0, &it.1));
        let mut judgement = Judgement {
            hint: rule.hint(&difference, answer, output, self.source)?,
            diff: difference.diff,
            ..Judgement::new(Verdict::WrongAnswer, difference.message)
        };
        if let Some(share) = rule.slip_credit.and_then(Score::from_f64)
            && !share.is_zero()
            && rule.differs_only_in_format(answer, output)?
        {
            judgement.verdict = Verdict::Accepted;
            judgement.credit = Credit::Fraction(Box::new(share));
        }
        Ok(judgement)
    }
}

impl Judge<'_> {
    /// Whether one call of a checker decides a case, so that it can be asked about any output.
    pub fn has_simple_checker(&self) -> bool {
        let task = &self.task;
        task.checker().is_some() && task.interactor().is_none() && task.max_passes() == 1
    }

    /// Fails if the checker rejects the case's answer, which the reference has just printed.
    pub fn require_accepted_answer(&self, case: &TestCase) -> Result<()> {
        let Some(answer) = case
            .answer
            .as_ref()
            .filter(|_| self.has_simple_checker() && !case.settings.describes_answer)
        else {
            return Ok(());
        };
        let Judgement { verdict, message, .. } = self.check(case, answer)?;
        if verdict.is_failure() {
            bail!(kind = BadData, "the checker rejects the reference's own output: {message}");
        }
        Ok(())
    }
    /// What a program would get for printing `output`.
    pub fn check(&self, case: &TestCase, output: &Data) -> Result<Judgement> {
        let check = || Check::new(self, case)?.judge(output, &|| self.engine.is_cancelled());
        self.engine.executor().shared(check).0
    }
}
