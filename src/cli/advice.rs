//! Wording what to do next.
//!
//! Advice is built from the parser's own definition of the commands: a flag is named only where
//! the running command has it, and a suggested command gets only flags that it takes.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgMatches, Command};

use super::settings::typed;
use crate::base::settings::Settings;
use crate::engine::problem::Overrides;

use crate::base::error::Error;
use crate::base::model::{CaseResult, Mistake, Report};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::escape;
use crate::platform::shell_quote;

pub(super) const RUNNING_HEADING: &str = "Running";
/// Besides those under the shared headings, these flags mean the same in every command.
const SHARED_FLAGS: [&str; 4] = ["command", "language", "flags", "shrink-time"];

#[derive(Clone)]
pub(super) struct Advisor(Arc<Invocation>);

struct Invocation {
    definition: Command,
    /// With every command's flags, which only advice needs.
    whole_definition: OnceLock<Command>,
    given: ArgMatches,
}

impl Advisor {
    /// `given` is what `definition` made of the user's words.
    pub fn new(definition: Command, given: ArgMatches) -> Self {
        Self(Arc::new(Invocation { definition, whole_definition: OnceLock::new(), given }))
    }

    /// The error's message, and what to do about it.
    pub fn error(&self, error: &Error) -> String {
        self.note(&error.to_note())
    }

    pub fn note(&self, note: &Note) -> String {
        match note.suggestion.as_ref().and_then(|suggestion| self.words(suggestion)) {
            Some(advice) => format!("{note}; {advice}"),
            None => note.text.clone(),
        }
    }

    /// Writes each note's advice into its text, for a report to show.
    pub fn complete<'a>(&self, notes: impl IntoIterator<Item = &'a mut Note>) {
        for note in notes {
            *note = Note::new(self.note(note));
        }
    }

    pub fn complete_report(&self, report: &mut Report) {
        let text = std::mem::take(&mut report.message);
        report.message = self.note(&Note { text, suggestion: report.suggestion.take() });
    }

    /// Adds to a hint how to judge otherwise. That is not for a student's feedback.
    pub fn complete_hint(&self, case: &mut CaseResult) {
        if let Some(text) = case.hint.take() {
            case.hint = Some(
                self.note(&Note { text, suggestion: case.slip.and_then(Mistake::suggestion) }),
            );
        }
    }

    fn words(&self, suggestion: &Suggestion) -> Option<String> {
        let generate = |problem: &Path, flags: &[&str]| {
            format!("`{}`", self.suggest("gen", &[problem.as_os_str()], flags))
        };
        Some(match suggestion {
            Suggestion::ListProblems => "`grader list` shows the ids".to_owned(),
            Suggestion::ShareFolder => {
                let flag =
                    if self.has_flag("allow-read") { "pass --allow-read PATH, or " } else { "" };
                format!(
                    "if you trust the problem, {flag}list a folder that holds both under \
                     `shared_folders` in the grader.toml of your configuration folder"
                )
            }
            Suggestion::NameInteractor => "write one and name it in problem.toml, \
                or paste the judge's side into `grader run --paste`"
                .to_owned(),
            Suggestion::NameReference if self.0.given.subcommand_name() == Some("solve") => {
                "name a solver after the problem".to_owned()
            }
            Suggestion::Explain => format!("`{}` says why", self.rephrase("explain")),
            Suggestion::Infer(problem) => {
                let infer = self.suggest("infer", &[problem.as_os_str()], &[]);
                format!("`{infer}` prints it, to correct and pass as --input")
            }
            Suggestion::Generate(problem) => format!("run {}", generate(problem, &[])),
            Suggestion::GenerateWithReference(problem) => {
                format!("add them, or run {}", generate(problem, &["--reference", "FILE"]))
            }
            Suggestion::DeleteAnswer(path) => format!(
                "if {} is at fault, delete it and try again",
                escape(path.to_string_lossy().as_ref())
            ),
            Suggestion::Regenerate(problem) => {
                format!("if that is meant, run {}", generate(problem, &["--force"]))
            }
            Suggestion::Export(problem) => {
                format!("{} makes them", generate(problem, &["--out", "DIR"]))
            }
            Suggestion::Harden(problem) => {
                format!("`{}` looks for more", self.suggest("harden", &[problem.as_os_str()], &[]))
            }
            _ => by_flag(suggestion).filter(|(long, _)| self.has_flag(long))?.1.to_owned(),
        })
    }

    /// The flags and operands that the command of this name takes.
    fn arguments_of(&self, command: &str) -> impl Iterator<Item = &Arg> + use<'_> {
        let whole = self.0.whole_definition.get_or_init(|| {
            let mut whole = self.0.definition.clone();
            whole.build();
            whole
        });
        whole.find_subcommand(command).into_iter().flat_map(Command::get_arguments)
    }

    fn own_arguments(&self) -> impl Iterator<Item = &Arg> {
        self.arguments_of(self.0.given.subcommand_name().unwrap_or_default())
    }

    fn has_flag(&self, long: &str) -> bool {
        self.own_arguments().any(|flag| flag.get_long() == Some(long))
    }

    /// What the user wrote for one of the running command's arguments.
    fn values(&self, argument: &Arg) -> Vec<&OsStr> {
        let given = self.0.given.subcommand();
        given.map(|(_, given)| typed(given, argument.get_id().as_str())).unwrap_or_default()
    }

    /// Another command on the same problem and submission, such as `explain` after `run`.
    pub fn rephrase(&self, command: &str) -> String {
        self.rephrase_with(command, &[])
    }

    pub fn rephrase_with(&self, command: &str, flags: &[&str]) -> String {
        let operands = self.own_arguments().filter(|argument| argument.is_positional());
        let operands: Vec<_> = operands.flat_map(|operand| self.values(operand)).collect();
        self.suggest(command, &operands, flags)
    }

    /// A line to paste into a shell. The user's own flags come along where they apply.
    pub fn suggest(&self, command: &str, operands: &[&OsStr], flags: &[&str]) -> String {
        let owned = |word: &&OsStr| word.to_string_lossy().into_owned();
        let operands: Vec<_> = operands.iter().map(owned).collect();
        let mut all_flags = self.carried_flags(command);
        all_flags.extend(flags.iter().map(ToString::to_string));
        let mut words = vec!["grader".to_owned(), command.to_owned()];
        if operands.iter().any(|operand| operand.starts_with('-')) {
            words.extend([all_flags, vec!["--".to_owned()], operands].concat());
        } else {
            words.extend([operands, all_flags].concat());
        }
        escape(words.iter().map(|word| shell_quote(word)).collect::<Vec<_>>().join(" "))
    }

    fn carried_flags(&self, command: &str) -> Vec<String> {
        let mut words = Vec::new();
        for flag in self.own_arguments() {
            let Some(long) = flag.get_long() else { continue };
            let is_shared = SHARED_FLAGS.contains(&long)
                || flag.get_help_heading() == Some(RUNNING_HEADING)
                || Overrides::key(flag.get_id().as_str()).is_some();
            let is_taken = self.arguments_of(command).any(|other| other.get_long() == Some(long));
            // Given a description, `gen` would also store new cases. `infer` runs no solution.
            if !is_shared
                || !is_taken
                || matches!((command, long), ("gen", "input") | ("infer", "reference" | "input"))
            {
                continue;
            }
            for value in self.values(flag).into_iter().map(OsStr::to_string_lossy) {
                if !flag.get_action().takes_values() {
                    words.push(format!("--{long}"));
                } else if value.starts_with('-') {
                    words.push(format!("--{long}={value}"));
                } else {
                    words.extend([format!("--{long}"), value.into_owned()]);
                }
            }
        }
        words
    }
}

/// The flag that is the suggestion, and how to say so.
fn by_flag(suggestion: &Suggestion) -> Option<(&'static str, &'static str)> {
    use Suggestion::*;
    Some(match suggestion {
        NameLanguage => ("language", "choose one with --language"),
        NameEncoding => (
            "name-encoding",
            "--name-encoding reads them, given one such as gbk, shift_jis or windows-874",
        ),
        NameColumn => ("roster-column", "name one with --roster-column"),
        NameProtocol => ("protocol", "say so with --protocol cms"),
        TakeAsPlain => ("plain", "--plain takes only its cases, without its own rules"),
        AllowRead => ("allow-read", "--allow-read opens more to programs"),
        DisableSandbox => ("no-sandbox", "pass --no-sandbox if you trust every submission"),
        NameReference => ("reference", "name one with --reference FILE"),
        SetCheckerAside => ("compare", "add --compare to set it aside"),
        CompareNumbers => ("tolerance", "--tolerance 0 compares numbers by value"),
        AllowError => {
            ("tolerance", "if the statement allows an error, give it, as in --tolerance 1e-6")
        }
        ChooseCases => ("case", "--case '*' takes them all the same"),
        NameFiles => ("output-file", "if it should, name them with --input-file and --output-file"),
        PoseAsJudge => (
            "flags",
            "add --flags '-DONLINE_JUDGE -ULOCAL', or name the files with --input-file and \
             --output-file",
        ),
        GiveTimeLimit => ("time-limit", "give --time-limit"),
        DescribeInput => ("input", "give one with --input"),
        GiveInputSource => ("generator", "give --input DESCRIPTION or --generator FILE"),
        NarrowInput => ("input", "a narrower --input searches faster"),
        ShrinkLonger => ("shrink-time", "--shrink-time gives it more"),
        SearchLonger => ("time", "--time gives the search more"),
        ChoosePort => ("port", "choose another with --port, and add it in the extension's options"),
        GenerateInPlace => ("out", "settle that without --out"),
        ListProblems
        | ShareFolder
        | NameInteractor
        | Explain
        | Infer(_)
        | Generate(_)
        | GenerateWithReference(_)
        | DeleteAnswer(_)
        | Regenerate(_)
        | Harden(_)
        | Export(_) => return None,
    })
}
