//! The problem's validators, each behind a script if it needs one to speak the format's protocol.

use std::path::Path;

use super::package::{Package, group_word};
use super::programs::{Commands, HERE, Portable};
use crate::base::error::Result;
use crate::base::files;
use crate::engine::judge::TestSet;
use crate::engine::problem::{JuryProgram, Protocol};

pub(super) fn add(set: &TestSet, package: &mut Package) -> Result<()> {
    for validator in &set.judge.problem.authoring().validators {
        match add_one(set, validator, package) {
            Err(error) if !error.is_cancelled() => {
                package.lose(format!("an input validator: {error}"))
            }
            added => added?,
        }
    }
    Ok(())
}

fn add_one(set: &TestSet, validator: &JuryProgram, package: &mut Package) -> Result<()> {
    let program = Portable::of(set, "validator", &validator.program)?;
    let folder = package.free_path("input_validators", &files::stem(Path::new(&program.label)));
    let groups = group_lines(set, validator.protocol);
    if validator.protocol != Protocol::Icpc || !groups.is_empty() {
        let Commands { build, start } = program.commands()?;
        let start = start.join(" ").replace(HERE, r#""$(dirname "$0")"/"#);
        let call = match validator.protocol {
            Protocol::Icpc => format!("exec {start} \"$@\"\n"),
            // It takes the input as a file too.
            Protocol::Cms => format!(
                "input=$(mktemp)\ntrap 'rm -f \"$input\"' EXIT\ncat > \"$input\"\n\
                 {start} \"$input\" \"$@\" < \"$input\" || exit 43\nexit 42\n"
            ),
            _ => format!("{start} \"$@\" || exit 43\nexit 42\n"),
        };
        package.add_script(format!("{folder}/build"), build);
        package.add_script(format!("{folder}/run"), &(groups + &call));
    }
    program.add_to(&folder, package)
}

/// Lines of a script that tell the validator each group as it is told here, where that differs.
fn group_lines(set: &TestSet, protocol: Protocol) -> String {
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    let mut lines = String::new();
    for subtask in &set.judge.problem.authoring().subtasks {
        let word = group_word(&subtask.name);
        let told = match protocol {
            Protocol::Cms => (subtask.index + 1).to_string(),
            _ if word != subtask.name => format!("--group {}", quoted(&subtask.name)),
            _ => continue,
        };
        lines += &format!("[ \"$2\" = {} ] && set -- {told}\n", quoted(&word));
    }
    lines
}
