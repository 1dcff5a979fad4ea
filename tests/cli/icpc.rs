//! ICPC and Kattis packages.

use crate::world::{SUM, World, c_source, column};

const MODERN: &str = "problem_format_version: 2025-09\nname: {en: Sum}\nlimits: {time_limit: 1}\n";

fn package(config: &str) -> World {
    let world = World::new();
    world
        .write("p/problem.yaml", config)
        .case("p/data/sample/1", "1 2\n", "3\n")
        .c("p/submissions/accepted/sum.c", SUM);
    world
}

#[test]
fn a_legacy_package_derives_its_time_limit_and_checks_its_folders() {
    let world = package("name: Sum\nlimits: {memory: 64}\n");
    world.case("p/data/secret/10", "2 2\n", "4\n").case("p/data/secret/2", "5 5\n", "10\n").case(
        "p/data/secret/no good",
        "",
        "",
    );
    world
        .c("p/submissions/accepted/slow.c", &format!("spin(0.22); {SUM}"))
        .write("p/submissions/accepted/sum.ml", "let () = ()");
    world
        .c("p/submissions/wrong_answer/three.c", r#"puts("3");"#)
        .c("p/input_validators/valid.c", "return 42;");
    world.c("p/submissions/run_time_error/hog.c", "touch(99);");
    let before = world.files("p");
    let report = world.expect("p", "AC", "");
    assert_eq!(
        (column(&report["cases"], "name"), &report["time_limit_ms"]),
        ("sample/1 secret/10 secret/2".into(), &2000.0.into())
    );
    world.run("verify p").exits(0).prints("inputs are valid").prints("not run: accepted/sum.ml");
    world.run("gen p --out data").exits(0);
    world
        .c("slower.c", &format!("spin(1.2); {SUM}"))
        .write("q/problem.yaml", "")
        .case("q/data/secret/1", "1 2\n", "3\n")
        .c("q/submissions/accepted/a.c", SUM);
    world
        .run("stress q slower.c --input 'a: 1, b: 2' --runs 1 --shrink-time 1ms")
        .exits(1)
        .prints("more than 1 s");
    world.run("show p").exits(0).prints("derived");
    assert_eq!((world.files("p"), &*world.read("data/secret/2.ans")), (before, "10\n"));
    world.write("p/.timelimit", "3.5\n");
    assert_eq!(world.judge("p")["time_limit_ms"], 3500.0);
    world
        .c("p/submissions/wrong_answer/three.c", SUM)
        .run("verify p")
        .exits(1)
        .prints("wrong_answer/three.c: expected WA");
}

#[test]
fn the_default_validator_follows_the_formats_rules() {
    for (arguments, answer, output, verdict) in [
        ("", "Yes 3", "yES\x0b\x0c3", "AC"),
        ("", "3", "3.0", "WA"),
        ("case_sensitive", "Yes", "yes", "WA"),
        ("space_change_sensitive", "A b\n", "a b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_tolerance, 0", "3", "3.", "AC"),
        ("float_absolute_tolerance, 0.1", "100", "101", "WA"),
        ("float_relative_tolerance, 0.1", "100", "109", "AC"),
        ("float_relative_tolerance, 0.1", "0", ".01", "WA"),
        ("float_tolerance, 1e-6", "inf", "INF", "AC"),
    ] {
        let world = package(MODERN);
        world.case("p/data/sample/1", output, answer).write(
            "p/data/sample/test_group.yaml",
            format!("output_validator_args: [{arguments}]"),
        );
        world.expect("p --command cat", verdict, "");
    }
}

#[test]
fn legacy_subtasks_score_by_their_flags() {
    let world = package("type: scoring\n");
    world.write("p/.timelimit", "1").write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    );
    world.write("p/data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted");
    for (group, points) in [("easy", 35), ("hard", 65)] {
        world.write(
            &format!("p/data/secret/{group}/testdata.yaml"),
            format!("on_reject: break\naccept_score: {points}\ngrader_flags: min"),
        );
        world.case(&format!("p/data/secret/{group}/2"), "2 1\n", "3\n");
    }
    world
        .case("p/data/secret/hard/1", "2 2\n", "4\n")
        .c("p/submissions/partially_accepted/three.c", r#"puts("3");"#);
    let report = world.judge("p p/submissions/partially_accepted/three.c");
    assert_eq!(
        (column(&report["cases"], "verdict"), &report["score"]),
        ("AC AC WA SKIP".into(), &35.into())
    );
    assert_eq!(world.judge("p")["score"], 100);
    world.run("verify p").exits(0).prints("AC 35").prints("secret/hard");
}

#[test]
fn modern_groups_score_and_submissions_yaml_is_held() {
    let world = package(&format!("{MODERN}type: scoring\nconstants: {{three: 3}}\n"));
    world
        .write("p/data/secret/a/test_group.yaml", "max_score: 30\nscore_aggregation: sum")
        .write("p/data/secret/b/test_group.yaml", "max_score: 70\nrequire_pass: sample");
    world.case("p/data/secret/a/1", "2 1\n", "3\n").case("p/data/secret/a/2", "2 2\n", "4\n").case(
        "p/data/secret/b/1",
        "0 3\n",
        "3\n",
    );
    world
        .c("p/submissions/rejected/three.c", r#"puts("{{three}}");"#)
        .write("p/data/invalid_output/1.out", "4")
        .case("p/data/invalid_output/1", "1 2\n", "3\n");
    world.write(
        "p/submissions/submissions.yaml",
        "rejected/*:\n  score: 85\n  secret/a: {required: [WA]}\n  \
         secret/b: {permitted: [AC], score: 70}\n",
    );
    world.run("verify p").exits(0);
    world
        .edit("p/submissions/submissions.yaml", "85", "[0, 80]")
        .run("verify p")
        .exits(1)
        .prints("expected a score of 0 to 80, got 85");
    world
        .write("p/data/invalid_output/1.out", "3")
        .run("verify p")
        .exits(1)
        .prints("invalid_output/1: its output gets AC");
    assert_eq!(column(&world.judge("p --command 'echo 4'")["groups"], "verdict"), "WA WA SKIP");
    world
        .write("p/data/sample/testdata.yaml", "hnit: x")
        .run("run p")
        .exits(0)
        .prints("100 / 100")
        .complains("did you mean `hint`");
    world.edit("p/data/secret/a/test_group.yaml", "30", "80").expect(
        "p",
        "JE",
        "give 150 points, but its maximum is 100",
    );
}

#[test]
fn scripts_included_files_arguments_and_case_files_work_from_a_zip() {
    let world = World::new();
    let main = c_source(concat!(
        r#"int add(int, int), b; fscanf(fopen("b.txt", "r"), "%d", &b); "#,
        r#"printf("%d", add(atoi(argv[1]), b));"#,
    ));
    let check = c_source(r#"int got; scanf("%d", &got); return got == atoi(argv[4]) ? 42 : 43;"#);
    world.write("add.c", "int add(int a, int b) { return a + b; }").zip(
        "p.kpp",
        &[
            ("p/problem.yaml", MODERN.as_bytes()),
            ("p/include/c/main.c", main.as_bytes()),
            ("p/output_validator/check.c", check.as_bytes()),
            ("p/output_validator/build", b"#!/bin/sh\r\ncc check.c -o check\r\n"),
            ("p/output_validator/run", b"#!/bin/sh\nexec \"$(dirname \"$0\")/check\" \"$@\"\n"),
            ("p/data/secret/1.in", b""),
            ("p/data/secret/1.ans", b""),
            ("p/data/secret/1.yaml", b"args: [40]\noutput_validator_args: ['42']"),
            ("p/data/secret/1.files/b.txt", b"2"),
        ],
    );
    world.expect("p.kpp add.c", "AC", "");
    world.edit("add.c", "a + b", "a - b").expect("p.kpp add.c", "WA", "");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (file, text, words) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "`submit-answer` is not supported",
        ),
        ("problem.yaml", "problem_format_version: 2031-01", "`2031-01` is not supported"),
        ("problem.yaml", "validation: custom", "asks for a checker, but has none"),
        ("problem.yaml", "name: x\nlimits: {memory: lots}", "problem.yaml:2: `lots`"),
        ("static_validator/check.py", "", "a static validator is not supported"),
        (
            "data/testdata.yaml",
            "grading: custom",
            "a custom grader is supported only for the type `scoring`",
        ),
        ("data/test_group.yaml", "output_validator_args: [sorted]", "no argument `sorted`"),
    ] {
        package(MODERN).write(&format!("p/{file}"), text).run("run p").exits(2).complains(words);
    }
}

#[test]
fn a_derived_time_limit_comes_from_every_case_whichever_are_chosen() {
    let world = package("name: Sum\n");
    world.case("p/data/secret/slow", "7 7\n", "14\n");
    world.c("p/submissions/accepted/sum.c", &format!("{SUM} if (a == 7) spin(0.45);"));
    // Five times the slowest case, in whole seconds. The sample alone would give 1 s.
    assert_eq!(world.judge("p --case sample")["time_limit_ms"], 3000.0);
    assert_eq!(world.judge("p")["time_limit_ms"], 3000.0);
    let verified = world.run("verify p --case sample --format json").json();
    assert_eq!(verified["problems"][0]["time_limit_ms"], 3000.0);
}
