//! Reading what a checker or interactor decided, in each protocol. Nothing here runs a program.
//!
//! An `Err` is a fault of the program itself, in words that read after its name.

use bstr::ByteSlice;

use super::verdict::Judgement;
use crate::base::model::{Credit, Score, Verdict};
use crate::base::text;
use crate::engine::problem::{Protocol, Scale, ScoreFile};
use crate::platform::Termination;

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
/// These runtimes end an uncaught error with exit 1 or 2, which testlib reads as "wrong answer".
const CRASH_SIGNS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread \"", "Node.js v", "goroutine 1 ["];

/// Whether an interactor that ended like this has found nothing wrong.
pub(super) fn has_no_objection(protocol: Protocol, termination: Termination) -> bool {
    match protocol {
        Protocol::Icpc => termination == Termination::Exited(ICPC_ACCEPTED),
        _ => matches!(termination, Termination::Exited(0 | 4..)),
    }
}

/// How a validator ends that finds an input legal.
pub(super) fn valid_input(protocol: Protocol) -> Termination {
    match protocol {
        Protocol::Icpc => Termination::Exited(ICPC_ACCEPTED),
        _ => Termination::Exited(0),
    }
}

fn one_line(bytes: impl AsRef<[u8]>) -> String {
    let lines: Vec<_> = bytes
        .as_ref()
        .lines()
        .map(|line| text::escape(line.trim_ascii()))
        .filter(|line| !line.is_empty())
        .collect();
    text::shorten(&lines.join("; "), 1000)
}

fn rejection(message: String) -> Judgement {
    Judgement::new(
        Verdict::WrongAnswer,
        if message.is_empty() { "rejected, with no reason given".to_owned() } else { message },
    )
}

/// The files that an ICPC output validator left.
#[derive(Default)]
pub(super) struct Feedback {
    pub judge_message: Option<Vec<u8>>,
    pub team_message: Option<Vec<u8>>,
    pub score: Option<Vec<u8>>,
    pub multiplier: Option<Vec<u8>>,
    pub asks_for_pass: bool,
    /// Its files may be those of an earlier pass.
    pub is_later_pass: bool,
}

pub(super) fn icpc(
    termination: Termination,
    feedback: &Feedback,
    rule: &ScoreFile,
) -> Result<Judgement, String> {
    let said = feedback.judge_message.as_ref().or(feedback.team_message.as_ref());
    let message = said.map(one_line).unwrap_or_default();
    let team_message = feedback.team_message.as_ref().map(one_line);
    let has_score = feedback.score.is_some() || feedback.multiplier.is_some();
    match termination {
        Termination::Exited(ICPC_ACCEPTED) => {
            let credit = icpc_credit(feedback, rule)?;
            Ok(Judgement { credit, team_message, ..Judgement::new(Verdict::Accepted, message) })
        }
        Termination::Exited(ICPC_REJECTED) if feedback.asks_for_pass => {
            Err("rejected the output, but asked for another pass".to_owned())
        }
        Termination::Exited(ICPC_REJECTED) if has_score && !feedback.is_later_pass => {
            Err("rejected the output, but gave a score".to_owned())
        }
        Termination::Exited(ICPC_REJECTED) => Ok(Judgement { team_message, ..rejection(message) }),
        other => Err(other.to_string()),
    }
}

fn icpc_credit(feedback: &Feedback, rule: &ScoreFile) -> Result<Credit, &'static str> {
    let number = |text: &[u8]| text.to_str_lossy().parse::<Score>().ok().map(Box::new);
    match (&feedback.score, &feedback.multiplier, rule) {
        (None, _, ScoreFile::Required) if !feedback.asks_for_pass => Err("wrote no score.txt"),
        (None, None, _) => Ok(Credit::Full),
        (.., ScoreFile::Forbidden) => Err("gave a score, but the problem has no points"),
        (Some(_), Some(_), _) => Err("wrote both score.txt and score_multiplier.txt"),
        (Some(points), None, _) => number(points)
            .filter(|points| !matches!(rule, ScoreFile::UpTo(most) if **points > *most))
            .map(Credit::Points)
            .ok_or("wrote a score.txt that is not a number from 0 to the case's maximum"),
        (None, Some(share), _) => number(share)
            .filter(|share| !share.exceeds_one())
            .map(Credit::Fraction)
            .ok_or("wrote a multiplier that is not a number from 0 to 1"),
    }
}

pub(super) fn testlib(
    termination: Termination,
    said: &[u8],
    scale: Scale,
) -> Result<Judgement, String> {
    let Termination::Exited(code) = termination else { return Err(termination.to_string()) };
    let message = one_line(said);
    let after = |start: &str| {
        let rest = said.lines().find_map(|line| line.strip_prefix(start.as_bytes()));
        rest.map(|rest| rest.to_str_lossy())
    };
    if let Some(score) = partially_correct(said, code) {
        let scale = if scale == Scale::Absolute { scale } else { Scale::Percent };
        return scored(Score::whole(score.into()), scale, message);
    }
    match code {
        0 => Ok(Judgement::new(Verdict::Accepted, message)),
        1 | 2 if has_crashed(said) => Err("crashed".to_owned()),
        1 | 2 | 4 | 8 => Ok(rejection(message)),
        3 => Err("found a fault in the problem".to_owned()),
        7 if let Some(rest) = after("partial ") => {
            let share =
                Score::try_from(rest.trim().to_owned()).ok().filter(|share| !share.is_negative());
            scored(
                share.ok_or("gave part credit, but did not say how much")?,
                Scale::Fraction,
                message,
            )
        }
        7 => {
            let rest = after("points ").or_else(|| after("")).unwrap_or_default();
            let number = rest.split_whitespace().next().and_then(|word| word.parse().ok());
            scored(number.ok_or("gave points without a number")?, scale, message)
        }
        ICPC_ACCEPTED | ICPC_REJECTED => Err(format!(
            "exited with code {code}, which belongs to the ICPC protocol; set its protocol \
                 to icpc"
        )),
        _ => Err(format!("exited with the unknown code {code}")),
    }
}

/// Testlib's older form of a score. Its exit code is the score, or 50 more, so it can look like
/// any other.
fn partially_correct(said: &[u8], code: i32) -> Option<u16> {
    // A rejection may quote the output, which is the contestant's to choose.
    let mut lines = said.lines().take_while(|line| !line.starts_with(b"wrong "));
    let rest = lines.find_map(|line| line.strip_prefix(b"partially correct ("))?.to_str_lossy();
    let score: u16 = rest.split(')').next()?.parse().ok()?;
    [0, 50].iter().any(|base| (i32::from(score) + base) % 256 == code).then_some(score)
}

pub(super) fn hydro(termination: Termination, said: &[u8]) -> Result<Judgement, String> {
    let (words, message) = (said.to_str_lossy(), one_line(said));
    let starts = |start: &str| words.starts_with(start);
    let number =
        ["points ", "partially correct ("].iter().find_map(|start| words.strip_prefix(start));
    match (termination, number) {
        (Termination::Exited(_), Some(rest)) => {
            let number: Score = rest.split([' ', ')', '\n']).next().unwrap_or_default().parse()?;
            let scale = if number.exceeds_one() { Scale::Percent } else { Scale::Fraction };
            scored(number, scale, message)
        }
        (Termination::Exited(_), _) if starts("ok ") => {
            Ok(Judgement::new(Verdict::Accepted, message))
        }
        (Termination::Exited(_), _)
            if starts("wrong answer ") || starts("wrong output format ") =>
        {
            Ok(rejection(message))
        }
        _ => testlib(termination, said, Scale::Fraction),
    }
}

pub(super) fn exit_code(termination: Termination, said: &[u8]) -> Result<Judgement, String> {
    match termination {
        Termination::Exited(0) => Ok(Judgement::new(Verdict::Accepted, one_line(said))),
        Termination::Exited(_) if has_crashed(said) => Err("crashed".to_owned()),
        Termination::Exited(_) => Ok(rejection(one_line(said))),
        other => Err(other.to_string()),
    }
}

fn has_crashed(said: &[u8]) -> bool {
    said.lines().any(|line| CRASH_SIGNS.iter().any(|sign| line.starts_with(sign.as_bytes())))
}

/// The score that a CMS checker prints first.
fn outcome(stdout: &[u8]) -> Option<Score> {
    let score = Score::parse(&stdout.trim_ascii_start().lines().next()?.to_str_lossy())?;
    (!score.is_negative() && !score.exceeds_one()).then_some(score)
}

pub(super) fn cms_score(termination: Termination, stdout: &[u8]) -> Option<Score> {
    outcome(stdout).filter(|_| termination == Termination::Exited(0))
}

pub(super) fn cms(
    termination: Termination,
    stdout: &[u8],
    stderr: &[u8],
) -> Result<Judgement, String> {
    if termination != Termination::Exited(0) {
        return Err(termination.to_string());
    }
    let said = one_line(stderr);
    let message = match said.as_str() {
        "translate:success" => "",
        "translate:wrong" => "the output is not correct",
        "translate:partial" => "the output is partly correct",
        own => own,
    };
    scored(
        outcome(stdout).ok_or("printed no score from 0 to 1")?,
        Scale::Fraction,
        message.to_owned(),
    )
}

fn scored(number: Score, scale: Scale, message: String) -> Result<Judgement, String> {
    if number.is_zero() {
        return Ok(rejection(message));
    }
    let credit = match scale {
        Scale::Absolute => Credit::Points(Box::new(number.clone())),
        Scale::Fraction => Credit::Fraction(Box::new(number.clone())),
        Scale::Percent => Credit::Fraction(Box::new(number.share(100))),
    };
    if matches!(&credit, Credit::Fraction(share) if share.exceeds_one()) {
        return Err(format!(
            "gave {number} points, which is more than full marks; set its `points` to \
             \"percent\" or \"absolute\""
        ));
    }
    Ok(Judgement { credit, ..Judgement::new(Verdict::Accepted, message) })
}
