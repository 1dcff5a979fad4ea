//! Putting a checker and an interactor behind `adapter.c`.

use super::package::Package;
use super::programs::{Commands, HERE, Portable};
use crate::base::error::Result;
use crate::engine::problem::{Argument, JuryProgram, Protocol, Scale};

const SOURCE: &str = include_str!("adapter.c");
const PLACE_OF_DEFINITIONS: &str = "#include \"adapter.h\"\n";

type Adapted<'a> = Option<&'a (&'a JuryProgram, Portable)>;

pub(super) fn add(
    checker: Adapted,
    interactor: Adapted,
    folder: &str,
    package: &mut Package,
) -> Result<()> {
    // A package that was exported before has an adapter already.
    let names = checker.into_iter().chain(interactor).flat_map(|(_, it)| it.files.keys());
    let earlier = names.filter(|name| name.starts_with("adapter")).count();
    let stem = if earlier == 0 { "adapter".to_owned() } else { format!("adapter{earlier}") };
    let mut definitions = format!("enum {{ IS_LEGACY = {} }};\n", u8::from(package.is_legacy()));
    let mut build = "set -e\n".to_owned();
    for (role, own) in [("checker", checker), ("interactor", interactor)] {
        let Some((jury, program)) = own else {
            definitions +=
                &format!("static const struct program {role} = {{TESTLIB, FRACTION, NULL}};\n");
            continue;
        };
        let program = with_scripts_aside(program.clone(), &format!("{stem}-{role}"));
        program.add_to(folder, package)?;
        build += &program.commands()?.build;
        definitions += &definition(role, jury, program.commands()?);
    }
    package
        .add_text(format!("{folder}/{stem}.c"), SOURCE.replace(PLACE_OF_DEFINITIONS, &definitions));
    package.add_script(format!("{folder}/build"), &format!("{build}cc -O2 -o run {stem}.c\n"));
    Ok(())
}

/// The names `build` and `run` are the adapter's, so a program's own scripts get others.
fn with_scripts_aside(mut program: Portable, stem: &str) -> Portable {
    let own_build = program.files.remove("build");
    if own_build.is_none() && !program.files.contains_key("run") {
        return program;
    }
    // A copy is made executable, as the build may not own the files that it was given.
    let copy = |from: &str, to: &str| format!("cat {from} > {to}; chmod +x {to}");
    let mut steps = copy("run", &format!("{stem}-run")) + "; rm -f run";
    if let Some(script) = own_build {
        let (kept, started) = (format!("{stem}-build"), format!("{stem}-building"));
        steps = format!("{}; ./{started}; {steps}", copy(&kept, &started));
        program.files.insert(kept, script);
    }
    let build = format!("if [ ! -e {stem}-run ]; then {steps}; fi\n");
    program.commands = Some(Commands { build, start: vec![format!("{HERE}{stem}-run")] });
    program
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
