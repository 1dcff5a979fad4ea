//! The checker, the interactor and the validators, each made to speak the format's protocol.

use std::path::Path;

use super::package::Package;
use super::programs::{Commands, HERE, Portable};
use crate::error::{Error, Result};
use crate::files;
use crate::judge::TestSet;
use crate::problem::{Argument, JuryProgram, Protocol, Scale};

const ADAPTER: &str = include_str!("adapter.c");
/// A program that gives part credit has one of these words, in any protocol but that of CMS.
const CREDIT_WORDS: [&str; 6] = ["quitp", "_pc(", "points", "partial", "score.txt", "score_multi"];

/// Adds the output validator, if there is one. Returns whether it gives scores.
pub(super) fn add_output_validator(
    set: &TestSet,
    is_scored: bool,
    package: &mut Package,
) -> Result<bool> {
    let task = set
        .judge
        .problem
        .task()
        .try_map(|role, jury| Ok((jury, Portable::of(set, role, &jury.program)?)))?;
    let folder = package.pick("output_validators/validator", "output_validator");
    task.programs().try_for_each(|(_, program)| program.add_to(folder, package))?;
    let gives_credit = task
        .programs()
        .any(|(jury, program)| jury.protocol == Protocol::Cms || program.mentions(&CREDIT_WORDS));
    let is_native = task
        .programs()
        .all(|(jury, _)| jury.protocol == Protocol::Icpc && jury.arguments.is_none());
    // DOMjudge does not know a legacy interactor that gives scores, so none does without need.
    let has_scores =
        is_scored && !task.is_compared() && (gives_credit || !(is_native || task.is_interactive()));
    if is_native && !gives_credit {
        return Ok(false);
    }
    if gives_credit && !is_scored {
        package.lose("part credit, if the checker gives any: without groups it is a rejection");
    }
    let (mut header, mut build) = (String::new(), "set -e\n".to_owned());
    for (role, own) in [("checker", task.checker()), ("interactor", task.interactor())] {
        let Some((jury, program)) = own else {
            header +=
                &format!("static const struct program {role} = {{TESTLIB, FRACTION, NULL}};\n");
            continue;
        };
        let commands = commands_of(program)?;
        build += &commands.build;
        header += &definition(role, jury, commands);
    }
    header += &format!("enum {{ IS_LEGACY = {} }};\n", u8::from(package.is_legacy()));
    let own = [("adapter.c", ADAPTER.to_owned()), ("adapter.h", header)];
    let files = own.map(|(name, text)| (name.to_owned(), text.into_bytes())).into();
    Portable { label: "the adapter".to_owned(), files, commands: None }.add_to(folder, package)?;
    package.add_script(format!("{folder}/build"), &(build + "cc -O2 -o run adapter.c\n"));
    Ok(has_scores)
}

fn commands_of(program: &Portable) -> Result<&Commands> {
    program.commands.as_ref().ok_or_else(|| {
        Error::new(format!(
            "{} must be adapted to the ICPC protocol, which takes a source in C, C++, Python \
             or shell",
            program.label
        ))
    })
}

/// Its `struct program`, in C.
fn definition(role: &str, jury: &JuryProgram, commands: &Commands) -> String {
    let protocol = match jury.protocol {
        Protocol::Testlib => "TESTLIB",
        Protocol::Hydro => "HYDRO",
        Protocol::Icpc => "ICPC",
        Protocol::Cms => "CMS",
        Protocol::ExitCode => "EXIT_CODE",
    };
    let scale = match jury.scale {
        Scale::Fraction => "FRACTION",
        Scale::Percent => "PERCENT",
        Scale::Absolute => "ABSOLUTE",
    };
    let word = |argument| match argument {
        Argument::Input => "{input}".to_owned(),
        Argument::Output => "{output}".to_owned(),
        Argument::Answer => "{answer}".to_owned(),
        Argument::Feedback => "{feedback}".to_owned(),
        Argument::OfCase => "{arguments}".to_owned(),
        Argument::Word(word) => word,
    };
    let words = commands.start.iter().cloned().chain(jury.arguments().into_iter().map(word));
    let words: String = words.map(|word| format!("{}, ", serde_json::Value::from(word))).collect();
    format!(
        "static const char *const {role}_command[] = {{{words}NULL}};\n\
         static const struct program {role} = {{{protocol}, {scale}, {role}_command}};\n"
    )
}

pub(super) fn add_input_validators(set: &TestSet, package: &mut Package) -> Result<()> {
    for validator in &set.judge.problem.authoring().validators {
        match add_input_validator(set, validator, package) {
            Err(error) if !error.is_cancelled() => {
                package.lose(format!("an input validator: {error}"))
            }
            added => added?,
        }
    }
    Ok(())
}

fn add_input_validator(
    set: &TestSet,
    validator: &JuryProgram,
    package: &mut Package,
) -> Result<()> {
    let program = Portable::of(set, "validator", &validator.program)?;
    let folder = package.free_path("input_validators", &files::stem(Path::new(&program.label)));
    if validator.protocol != Protocol::Icpc {
        let Commands { build, start } = commands_of(&program)?;
        let start = start.join(" ").replace(HERE, r#""$(dirname "$0")"/"#);
        let call = match validator.protocol {
            Protocol::Cms => cms_call(set, &start),
            _ => format!("{start} \"$@\""),
        };
        package.add_script(format!("{folder}/build"), build);
        package.add_script(format!("{folder}/run"), &format!("{call} || exit 43\nexit 42\n"));
    }
    program.add_to(&folder, package)
}

/// Such a validator takes the input as a file, and a group by its number.
fn cms_call(set: &TestSet, start: &str) -> String {
    let mut script = "input=$(mktemp)\ntrap 'rm -f \"$input\"' EXIT\ncat > \"$input\"\n".to_owned();
    for subtask in &set.judge.problem.authoring().subtasks {
        let (name, number) =
            (shlex::try_quote(&subtask.name).unwrap_or_default(), subtask.index + 1);
        script += &format!("[ \"$2\" = {name} ] && set -- {number}\n");
    }
    script + &format!("{start} \"$input\" \"$@\" < \"$input\"")
}
