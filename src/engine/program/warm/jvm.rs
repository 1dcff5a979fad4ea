//! The server for Java and Kotlin.

use std::ffi::OsString;
use std::path::Path;

use super::ServerPlan;
use crate::base::model::{BuildOptions, ProgramSpec, SourceSpec};
use crate::engine::exec::IsCancelled;
use crate::engine::program::{Builder, Program};
use crate::platform::ServerKind;

const OPTIONS: [&str; 3] = [
    // The server must reopen the standard streams after a program has closed them.
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    // Java 8 needs no such option, and does not know it.
    "-XX:+IgnoreUnrecognizedVMOptions",
    // Garbage is then collected early, so that many tiny runs do not fill the whole heap.
    "-Xms16m",
];

/// Whether its command line ends in `-cp FOLDER CLASS` or in `-jar FILE`.
pub(super) fn is_on_jvm(program: &Program) -> bool {
    start_of_program(program).is_some()
}

/// The index of that `-cp` or `-jar`.
fn start_of_program(program: &Program) -> Option<usize> {
    program.language.as_ref().filter(|it| program.is_from_source && it.run.0[0] == "java")?;
    match &program.arguments[..] {
        [options @ .., flag, _, _] if flag == "-cp" => Some(options.len()),
        [options @ .., flag, _] if flag == "-jar" => Some(options.len()),
        _ => None,
    }
}

pub(super) fn server_plan(
    builder: &Builder,
    program: &Program,
    is_cancelled: IsCancelled,
) -> Option<ServerPlan> {
    let (options, start) = program.arguments.split_at(start_of_program(program)?);
    // Kotlin may run on an older JVM than the one that `javac` belongs to.
    let flags = ["-source", "8", "-target", "8"].map(str::to_owned).into();
    let source = SourceSpec {
        text: Some(include_bytes!("GraderServer.java").into()),
        language: Some("java".to_owned()),
        options: BuildOptions { flags, ..BuildOptions::default() },
        ..SourceSpec::at(Path::new("GraderServer.java"))
    };
    let plan = builder.plan(&ProgramSpec::Source(source)).ok()?;
    let built = builder.build(&plan, is_cancelled).ok()?.ok()?;
    let server = &built.arguments[start_of_program(&built)?..];
    Some(ServerPlan {
        kind: ServerKind::Jvm,
        arguments: [options, &OPTIONS.map(OsString::from), server, start].concat(),
        replaces: program.arguments.clone(),
        readable: Some(server[1].clone()),
        ordinary_runs: 0,
        is_urgent: program.framework().is_some(),
        max_runs: super::MAX_RUNS,
    })
}
