//! The one place that decides what a student may see of a result.
//!
//! The feedback files and Gradescope's output are written from a [`StudentView`], and never from
//! the result itself. It holds no data of a hidden case, and no text of the problem's own files.

use super::redaction::Secrets;
use crate::analysis::diagnose::{Repair, Suspect};
use crate::base::model::{CaseKind, CaseResult, GroupResult, Mistake, Verdict};
use crate::workflows::class::{Entry, Step};

pub(super) struct StudentView<'a> {
    pub problem: &'a str,
    pub title: &'a str,
    pub file: &'a str,
    pub notes: &'a [String],
    /// `None` if it could not be judged.
    pub outcome: Option<Outcome<'a>>,
    /// Whether the grade is held back.
    pub is_open: bool,
    /// From the points on the cases to those that count.
    pub steps: &'a [Step],
    pub suspects: Vec<Suspect>,
    pub repair: Option<&'a Repair>,
    pub search_unfinished: bool,
}

pub(super) struct Outcome<'a> {
    pub verdict: Verdict,
    /// The points on the cases and their maximum. `None` if they are in doubt.
    pub points: Option<(f64, Option<f64>)>,
    pub doubt: Option<&'a str>,
    /// Why no case was run, such as the compiler's message.
    pub message: Option<String>,
    pub samples: Vec<CaseResult>,
    pub hidden: Vec<HiddenCase<'a>>,
    pub groups: &'a [GroupResult],
}

/// All that a student learns of a case that is no sample.
pub(super) struct HiddenCase<'a> {
    pub verdict: Verdict,
    pub partial: bool,
    pub slip: Option<Mistake>,
    pub exception: Option<&'a str>,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
}

impl<'a> StudentView<'a> {
    pub fn of(entry: &'a Entry, shows_repairs: bool) -> Self {
        let Entry { report, notes, explanation, .. } = entry;
        let secrets = Secrets::of(&entry.sources);
        let redact = |text: &str| match &secrets {
            Some(secrets) => secrets.redact(text, ""),
            None => text.to_owned(),
        };
        let suspect = |suspect: &Suspect| Suspect {
            reason: redact(suspect.team_reason.as_ref().unwrap_or(&suspect.reason)),
            team_reason: None,
            ..suspect.clone()
        };
        let repair = explanation.repair.as_ref();
        let outcome = (!report.has_judge_error()).then(|| {
            let cases = if report.was_judged() { &report.cases[..] } else { &[] };
            let (samples, hidden): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.sample);
            Outcome {
                verdict: report.verdict,
                points: (!entry.is_open()).then(|| entry.judged_points()),
                doubt: entry
                    .doubt
                    .as_deref()
                    .filter(|_| entry.is_open() && !report.submission.is_empty()),
                message: (!report.was_judged()).then(|| redact(&report.message)),
                samples: samples.into_iter().map(|case| sample(case, secrets.as_ref())).collect(),
                hidden: hidden.into_iter().map(HiddenCase::of).collect(),
                groups: if report.was_judged() && !entry.is_open() { &report.groups } else { &[] },
            }
        });
        Self {
            problem: &report.problem,
            title: &report.title,
            file: &report.submission,
            notes,
            outcome,
            is_open: entry.is_open(),
            steps: if entry.is_open() { &[] } else { &entry.steps },
            suspects: explanation.suspects.iter().map(suspect).collect(),
            repair: repair.filter(|repair| shows_repairs && !repair.quotes_hidden_answer),
            search_unfinished: explanation.search_unfinished,
        }
    }
}

impl<'a> HiddenCase<'a> {
    fn of(case: &'a CaseResult) -> Self {
        let &CaseResult { verdict, partial, slip, score, max_score, .. } = case;
        Self { verdict, partial, slip, exception: case.exception.as_deref(), score, max_score }
    }
}

fn sample(case: &CaseResult, secrets: Option<&Secrets>) -> CaseResult {
    let mut case = case.clone();
    let printed = case.printed.take().unwrap_or_default();
    let mut summary = case.team_message.take();
    if let Some(secrets) = secrets {
        let texts = case.texts.iter().flat_map(|it| [&*it.arguments, &it.input, &it.expected]);
        let public = texts.collect::<Vec<_>>().join("\n");
        let kind = case.texts.as_ref().map_or(CaseKind::Program, |texts| texts.kind);
        let shown = case.texts.iter().map(|texts| &texts.actual);
        let outputs = shown.chain([&printed.output]).chain(case.diff.iter().map(|it| &it.text));
        if Vec::from_iter(outputs).into_iter().any(|output| secrets.is_quoted_in(output, &public)) {
            summary = Some(
                "your output is not shown, because it contains text from the teacher's files"
                    .into(),
            );
            case.texts = None;
        }
        // A driver may print its tests, and so may a student's line for debugging.
        let is_masked = |text: &str| secrets.redact(text, &public).trim_end() != text.trim_end();
        // An exception can carry any text that the student's code has read.
        if kind == CaseKind::UnitTest {
            case.message = secrets.redact(&case.message, &public);
        }
        let is_output_masked =
            is_masked(&printed.output) || case.diff.iter().any(|row| is_masked(&row.text));
        if kind.is_program() && is_output_masked {
            if case.verdict == Verdict::WrongAnswer || case.partial {
                case.message =
                    "values from the teacher's test code are hidden in your output".to_owned();
            }
            (case.hint, case.diff) = (case.slip.map(|it| it.in_words().to_owned()), Vec::new());
        }
        if let Some(texts) = case.texts.as_mut().filter(|_| kind != CaseKind::Call) {
            texts.actual = secrets.redact(&texts.actual, &public);
        }
        case.detail = secrets.redact(&case.detail, &public);
    }
    if let Some(message) = summary {
        let hint = case.slip.map(|slip| slip.in_words().to_owned());
        return CaseResult { message, hint, diff: Vec::new(), detail: String::new(), ..case };
    }
    case
}
