//! The whole output and the exit code of each command, on small examples.
//!
//! After an intended change, `INSTA_UPDATE=always cargo test snapshots` rewrites the files in
//! `snapshots/`. Read their diff before you commit it.

use crate::world::World;

const RIGHT: &str = "#include <stdio.h>
int main(void) {
    int a, b;
    scanf(\"%d %d\", &a, &b);
    printf(\"%d\\n\", a > b ? a : b);
}
";

/// The problem `max`, and a class whose programs fail in different ways.
fn course() -> World {
    let world = World::new();
    world.case("max/sample-1", "3 5\n", "5\n").case("max/large", "900 70\n", "900\n");
    world.write("max/right.c", RIGHT).write("max/statement.md", "Print the larger number.\n");
    let descriptor =
        "version = 1\ntitle = 'Maximum'\nreference = 'right.c'\ninput = 'a b: 0..999'\n";
    world.write("max/problem.toml", descriptor).write("class/ann.c", RIGHT);
    for (student, from, to) in [
        ("bob", "a > b", "a < b"),
        ("cy", "\"%d\\n\"", "\"Max: %d\\n\""),
        ("dee", "&b);", "&b)"),
        ("eve", "? a : b", "? a : b + (a == b)"),
    ] {
        world.write(&format!("class/{student}.c"), RIGHT.replace(from, to));
    }
    // A mutant that reads only one of them would otherwise act differently in each run.
    world.edit("class/eve.c", "int a, b;", "int a = 0, b = 0;");
    world
}

/// Runs each command line, and compares everything but times, sizes and paths with the snapshot.
#[track_caller]
fn assert_snapshot(name: &str, world: &World, lines: &[&str]) {
    let mut text = String::new();
    for line in lines {
        let ran = world.run(line);
        let stdout = match line.contains("--format json") || line.contains("gradescope") {
            true => format!("{:#}\n", ran.json()),
            false => ran.stdout,
        };
        text += &format!("$ grader {line}\n{stdout}{}[exit {}]\n\n", ran.stderr, ran.code.unwrap());
    }
    let text = text.replace(&world.absolute(""), "");
    let filters = vec![
        (r#""(\w+_ms|memory_kib|seconds)": [\d.e-]+"#, r#""$1": 0"#),
        (r#""input_bytes": \d+"#, r#""input_bytes": 0"#),
        (r", built in [\d.]+ m?s", ""),
        (r"slowest [\d.]+ m?s \(\S+\)", "slowest"),
        (r" +[\d.]+ (ms|s|KiB|MiB)\b", " N $1"),
        (r"N (ms|s)\b", "TIME"),
        (r"[0-9a-f]{32}", "HASH"),
    ];
    insta::with_settings!({ filters => filters, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn run() {
    let lines = [
        "run max class/ann.c",
        "run max class/bob.c --all",
        "run max class/cy.c --scoring sum",
        "run max class/bob.c --format json",
        "run max class/bob.c --format gradescope",
        "run max nowhere.c",
    ];
    assert_snapshot("run", &course(), &lines);
}

#[test]
fn explain_and_stress() {
    let lines = [
        "explain max class/bob.c --time 5min --shrink-time 5min",
        "explain max class/cy.c --time 5min --shrink-time 5min --format json",
        "stress max class/eve.c --time 5min --shrink-time 5min --save",
        "stress max class/ann.c --runs 20 --time 5min --format json",
    ];
    assert_snapshot("explain_and_stress", &course(), &lines);
}

#[test]
fn grade() {
    let world = course();
    std::fs::remove_file(world.path("class/dee.c")).unwrap();
    world.write("class/fay.zip", "damaged").write("roster.csv", "Name,Grade\nAnn,\nBob,\nGus,\n");
    let line = "grade max --submissions class --roster roster.csv --cross-check=50";
    assert_snapshot("grade", &world, &[line]);
    let files = ["grades.csv", "import.csv"].map(|name| world.read(&format!("grades/{name}")));
    insta::with_settings!({ omit_expression => true }, {
        insta::assert_snapshot!("grade_files", files.join("\n").replace('\r', ""));
    });
}

#[test]
fn setting_a_problem() {
    let lines = [
        "show max",
        "infer max",
        "gen max",
        "export max --to icpc --out max.zip",
        "export max --to icpc --format-version 2025-09 --out package --format json",
    ];
    assert_snapshot("setting_a_problem", &course(), &lines);
}

#[test]
fn help() {
    assert_snapshot("help", &World::new(), &["--help", "run -h", "grade -h"]);
}
