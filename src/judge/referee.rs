//! Calling checkers and interactors, and reading their answers, in both protocols.

use std::ffi::OsString;

use bstr::ByteSlice;

use super::verdict::Ruling;
use crate::error::Result;
use crate::exec::{Command, Ending, Slot};
use crate::model::{Credit, Data, Limits, Score, Verdict};
use crate::problem::{CaseSettings, Protocol, Referee, Scale, ScoreFile};
use crate::program::Program;
use crate::text;

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
const LOG: &str = "grader.log";
/// These runtimes end an uncaught error with exit 1 or 2, which testlib reads as "wrong answer".
const CRASH_SIGNS: [&str; 4] =
    ["Traceback (most recent call last)", "Exception in thread \"", "Node.js v", "goroutine 1 ["];

/// A checker or interactor at work on one case. Its folder lasts through all passes.
pub(super) struct Hearing<'a> {
    pub role: &'static str,
    pub referee: &'a Referee,
    pub program: &'a Program,
    pub limits: Limits,
    pub settings: &'a CaseSettings,
    pub slot: Slot<'a>,
}

impl Protocol {
    /// Whether a referee that ended like this has found nothing wrong.
    pub(super) fn is_content(self, ending: Ending) -> bool {
        match self {
            Self::Icpc => ending == Ending::Exited(ICPC_ACCEPTED),
            Self::Testlib => matches!(ending, Ending::Exited(0 | 4..)),
        }
    }
}

impl Hearing<'_> {
    /// The command for a checker, given the `output`, or for an interactor, given none.
    pub fn command(&self, input: &Data, answer: &Data, output: Option<&Data>) -> Result<Command> {
        let folder = self.slot.folder().to_owned();
        let mut readable = Vec::new();
        let mut path_of = |extension: &str, data: &Data| {
            let path =
                data.path().map_or_else(|| self.slot.lend(extension, data), |path| Ok(path.to_owned()))?;
            readable.push(OsString::from(&path));
            Result::<_>::Ok(path)
        };
        let (input, answer) = (path_of("in", input)?, path_of("ans", answer)?);
        let paths = match (self.referee.protocol, output) {
            (Protocol::Icpc, _) => [input, answer, folder.join("")],
            (Protocol::Testlib, Some(output)) => [input, path_of("out", output)?, answer],
            (Protocol::Testlib, None) => [input, folder.join(LOG), answer],
        };
        let arguments = paths
            .into_iter()
            .map(OsString::from)
            .chain(self.settings.referee_arguments.iter().map(Into::into));
        let mut command = self.program.command(&self.limits, arguments);
        command.readable.extend(readable);
        command.bounds.cpu = self.limits.time;
        command.bounds.wall = self.limits.time;
        Ok(command)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn log(&self) -> Result<Data> {
        Ok(self.slot.take(LOG)?.unwrap_or_else(Data::empty))
    }

    /// Its ruling, and the input of the next pass if it asks for one.
    pub fn conclude(&self, ending: Ending, said: &[u8]) -> Result<(Ruling, Option<Data>)> {
        let (ruling, next) = match self.referee.protocol {
            Protocol::Testlib => (testlib(ending, said, self.referee.scale), None),
            Protocol::Icpc => {
                let next = self.slot.take("nextpass.in")?;
                (self.icpc(ending, next.is_some())?, next)
            }
        };
        let broken = |why: String| {
            let last_words =
                Some(text::tail(said, 1)).filter(|words| !words.is_empty()).map(|words| format!(": {words}"));
            Ruling::new(
                Verdict::JudgeError,
                format!("the {} {} {why}{}", self.role, self.program.label, last_words.unwrap_or_default()),
            )
        };
        Ok((ruling.unwrap_or_else(broken), next))
    }

    fn icpc(&self, ending: Ending, asks_for_pass: bool) -> Result<Result<Ruling, String>> {
        let read = |name: &str| self.slot.take(name)?.map(|file| file.start(4096)).transpose();
        let message =
            read("judgemessage.txt")?.or(read("teammessage.txt")?).map(one_line).unwrap_or_default();
        let (points, multiplier) = (read("score.txt")?, read("score_multiplier.txt")?);
        let number = |text: &[u8]| {
            Score::parse(&text.to_str_lossy()).filter(|score| !score.is_negative()).map(Box::new)
        };
        let credit = match (&points, &multiplier, &self.settings.score_file) {
            _ if ending != Ending::Exited(ICPC_ACCEPTED) && ending != Ending::Exited(ICPC_REJECTED) => {
                return Ok(Err(ending.to_string()));
            }
            _ if ending == Ending::Exited(ICPC_REJECTED) && asks_for_pass => {
                Err("rejected, yet asked for another pass")
            }
            (None, None, _) if ending == Ending::Exited(ICPC_REJECTED) => return Ok(Ok(rejection(message))),
            _ if ending == Ending::Exited(ICPC_REJECTED) => Err("rejected, yet gave a score"),
            (None, _, ScoreFile::Required) if !asks_for_pass => Err("wrote no score.txt"),
            (None, None, _) => Ok(Credit::Full),
            (.., ScoreFile::Forbidden) => Err("gave a score where the problem has none"),
            (Some(_), Some(_), _) => Err("wrote both score.txt and score_multiplier.txt"),
            (Some(points), None, rule) => {
                let points = number(points)
                    .filter(|points| !matches!(rule, ScoreFile::UpTo(most) if **points > *most));
                points
                    .map(Credit::Points)
                    .ok_or("wrote a score.txt that is no number from 0 to the case's maximum")
            }
            (None, Some(share), _) => number(share)
                .filter(|share| !share.exceeds_one())
                .map(Credit::Fraction)
                .ok_or("wrote a multiplier that is no number from 0 to 1"),
        };
        Ok(credit
            .map(|credit| Ruling { credit, ..Ruling::new(Verdict::Accepted, message) })
            .map_err(str::to_owned))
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

fn rejection(message: String) -> Ruling {
    Ruling::new(
        Verdict::WrongAnswer,
        if message.is_empty() { "rejected, with no reason given".to_owned() } else { message },
    )
}

fn testlib(ending: Ending, said: &[u8], scale: Scale) -> Result<Ruling, String> {
    let Ending::Exited(code) = ending else { return Err(ending.to_string()) };
    let message = one_line(said);
    let after = |start: &str| {
        said.lines().find_map(|line| line.strip_prefix(start.as_bytes())).map(|rest| rest.to_str_lossy())
    };
    // This older form's exit code is the score, or 50 more, so it can look like any other.
    let older = message
        .strip_prefix("partially correct (")
        .and_then(|rest| rest.split(')').next()?.parse::<u16>().ok());
    let (number, scale) = match (
        older.filter(|score| [0, 50].iter().any(|base| (i32::from(*score) + base) % 256 == code)),
        code,
    ) {
        (Some(score), _) => {
            (Some(Score::whole(score.into())), if scale == Scale::Absolute { scale } else { Scale::Percent })
        }
        (None, 0) => return Ok(Ruling::new(Verdict::Accepted, message)),
        (None, 1 | 2) if CRASH_SIGNS.iter().any(|sign| after(sign).is_some()) => {
            return Err("crashed".to_owned());
        }
        (None, 1 | 2 | 4 | 8) => return Ok(rejection(message)),
        (None, 3) => return Err("found a fault in the problem".to_owned()),
        (None, 7) => (
            after("points ")
                .or_else(|| after(""))
                .and_then(|rest| Score::parse(rest.split_whitespace().next()?)),
            scale,
        ),
        _ => return Err(format!("exited with the unknown code {code}")),
    };
    let number = number.filter(|number| !number.is_negative()).ok_or("gave points without a number")?;
    let share = number.share(if scale == Scale::Percent { 100 } else { 1 });
    let credit = match scale {
        _ if number.is_zero() => return Ok(rejection(message)),
        Scale::Absolute => Credit::Points(Box::new(number)),
        _ if share.exceeds_one() => {
            return Err(format!(
                "gave {number} points, more than all; say whether they are \"percent\" or \"absolute\""
            ));
        }
        _ => Credit::Fraction(Box::new(share)),
    };
    Ok(Ruling { credit, ..Ruling::new(Verdict::Accepted, message) })
}
