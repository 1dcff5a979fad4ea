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
        let line = |command, problem: &Path, flags: &[&str]| {
            format!("`{}`", self.suggest(command, &[problem.as_os_str()], flags))
        };
        Some(match suggestion {
            Suggestion::ListProblems => "run `grader list` to see the known problems".to_owned(),
            Suggestion::ShareFolder => {
                let flag =
                    if self.has_flag("allow-read") { "pass --allow-read PATH, or " } else { "" };
                format!(
                    "if you trust the problem, {flag}add a folder that holds both the problem \
                     and that file to `shared_folders`, in the grader.toml of your \
                     configuration folder"
                )
            }
            Suggestion::NameInteractor => {
                "write an interactor and name it in problem.toml, or type the judge's lines \
                 yourself with `grader run --paste`"
                    .to_owned()
            }
            Suggestion::NameReference if self.0.given.subcommand_name() == Some("solve") => {
                "give a solver as the second argument".to_owned()
            }
            Suggestion::Explain => format!("run `{}` to see why", self.rephrase("explain")),
            Suggestion::ReadStatement(address) => to_read_statement(address),
            Suggestion::Infer(problem) => {
                let infer = line("infer", problem, &[]);
                format!("run {infer} to print the guess, then correct it and pass it with --input")
            }
            Suggestion::Generate(problem) => format!("run {}", line("gen", problem, &[])),
            Suggestion::GenerateWithReference(problem) => {
                let generate = line("gen", problem, &["--reference", "FILE"]);
                format!("add the answer files, or make them with {generate}")
            }
            Suggestion::DeleteAnswer(path) => format!(
                "if {} is wrong, delete that file and try again",
                escape(path.to_string_lossy().as_ref())
            ),
            Suggestion::Regenerate(problem) => {
                let generate = line("gen", problem, &["--force"]);
                format!("if you meant to change the data, run {generate}")
            }
            Suggestion::Export(problem) => {
                let generate = line("gen", problem, &["--out", "DIR"]);
                format!("to get a copy of all cases with their answers, run {generate}")
            }
            Suggestion::Harden(problem) => {
                format!("run {} to look for more cases", line("harden", problem, &[]))
            }
            _ => by_flag(suggestion).filter(|words| self.has_flags_in(words))?.to_owned(),
        })
    }

    /// Whether the running command has every flag that `words` name.
    fn has_flags_in(&self, words: &str) -> bool {
        let mut named = words.split([' ', ',']).filter_map(|word| word.strip_prefix("--"));
        named.all(|long| self.has_flag(long))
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

fn to_read_statement(address: &str) -> String {
    let address = escape(shell_quote(address));
    format!("to follow the statement's constraints, add --statement {address}")
}

/// The suggestions that only ask for flags.
fn by_flag(suggestion: &Suggestion) -> Option<&'static str> {
    use Suggestion::*;
    Some(match suggestion {
        NameLanguage => "choose the language with --language",
        NameEncoding => {
            "give their encoding with --name-encoding, such as gbk, shift_jis or windows-874"
        }
        NameColumn => "choose the column with --roster-column",
        NameProtocol => "if it is a CMS checker, add --protocol cms",
        TakeAsPlain => "add --plain to use only its cases, without its limits, checker and scoring",
        AllowRead => "to let programs read a file or folder, add --allow-read PATH",
        DisableSandbox => "pass --no-sandbox if you trust every submission",
        NameReference => "name a correct solution with --reference FILE",
        SetCheckerAside => "add --compare tokens to judge without the checker",
        CompareNumbers => "add --tolerance 0 to compare numbers by value",
        AllowError => "if the statement allows a small error, add a flag such as --tolerance 1e-6",
        ChooseCases => "add --case '*' to run every case",
        NameFiles => "if the problem uses files, name them with --input-file and --output-file",
        PoseAsJudge => {
            "add --flags '-DONLINE_JUDGE -ULOCAL', or name the files with --input-file and \
             --output-file"
        }
        IgnorePrompts => "add --ignore-prompts",
        GiveTimeLimit => "set a limit with --time-limit",
        DescribeInput => "describe the input with --input",
        GiveInputSource => "give --input DESCRIPTION or --generator FILE",
        NarrowInput => "give --input smaller bounds to search faster",
        ShrinkLonger => "allow more time with --shrink-time",
        SearchLonger => "allow more time with --time",
        ChoosePort => {
            "choose another port with --port, and add that port in the extension's options"
        }
        GenerateInPlace => "first run `grader gen` without --out to fix that",
        ListProblems
        | ShareFolder
        | NameInteractor
        | Explain
        | Infer(_)
        | ReadStatement(_)
        | Generate(_)
        | GenerateWithReference(_)
        | DeleteAnswer(_)
        | Regenerate(_)
        | Harden(_)
        | Export(_) => return None,
    })
}
