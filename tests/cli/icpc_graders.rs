//! ICPC packages whose groups are scored by a program of their own.

use crate::world::{SUM, World, column};

/// Gives its argument for each accepted member, and accepts the group if any member is.
const GRADER: &str = r#"char verdict[9]; double score; int passed = 0;
    while (scanf("%8s %lf", verdict, &score) == 2) passed += !strcmp(verdict, "AC");
    printf("%s %f\n", passed ? "AC" : "WA", passed * atof(argv[1]));"#;

fn package() -> World {
    let world = World::new();
    let custom = "grading: custom\non_reject: continue\ngrader_flags";
    world
        .write("p/problem.yaml", "type: scoring\nlimits:\n  time_limit: 1")
        .write(
            "p/data/testdata.yaml",
            "on_reject: continue\nrange: 0 100\ngrader_flags: always_accept",
        )
        .write("p/data/secret/one/testdata.yaml", format!("{custom}: 15\nrange: 0 30"))
        .write("p/data/secret/two/testdata.yaml", format!("{custom}: 70\nrange: 0 70"))
        .write("p/data/secret/two/inner/testdata.yaml", "grading: default\ngrader_flags: min")
        .case("p/data/secret/one/1", "1 2\n", "3\n")
        .case("p/data/secret/one/2", "2 2\n", "4\n")
        .case("p/data/secret/two/inner/1", "5 5\n", "10\n")
        .c("p/graders/grader.c", GRADER)
        .c("p/submissions/accepted/right.c", SUM)
        .c("three.c", "puts(\"3\");");
    world
}

#[test]
fn a_custom_grader_gives_each_group_its_verdict_and_points() {
    let world = package();
    assert_eq!(world.expect("p p/submissions/accepted/right.c", "AC", "")["score"], 100);
    let report = world.expect("p three.c", "WA", "");
    assert_eq!(column(&report["groups"], "name"), "secret/one secret/two");
    assert_eq!(column(&report["groups"], "score"), "15 0");
    assert_eq!(report["score"], 15);
    world.run("verify p").exits(0);
    world.run("export p --to icpc --out copy").exits(2).complains("custom grader");
}

#[test]
fn a_custom_grader_may_reject_a_submission_that_passes_every_case() {
    let world = package();
    world.c("p/graders/grader.c", "puts(\"WA 0\");").edit(
        "p/data/testdata.yaml",
        "always_accept",
        "min",
    );
    let line = "run p p/submissions/accepted/right.c";
    let ran =
        world.run(line).exits(1).prints("custom grader rejects it").prints("Wrong answer: 3 of 3");
    assert!(!ran.stdout.contains("explain"));
    world.run(&format!("{line} --format junit")).exits(1).prints("failures=\"1\"");
}

#[test]
fn a_custom_grader_that_fails_is_the_problems_fault() {
    let world = package();
    world.c("p/graders/grader.c", "puts(\"AC lots\");").expect(
        "p three.c",
        "JE",
        "printed `AC lots`",
    );
    world.c("p/graders/grader.c", "return 3;").expect("p three.c", "JE", "exited with");
    world.c("p/graders/other.c", "").run("run p three.c").exits(2).complains("exactly one program");
}

#[test]
fn a_dialogue_may_be_longer_than_the_usual_output_limit() {
    let world = World::new();
    world
        .write("p/problem.yaml", "validation: custom interactive\nlimits:\n  time_limit: 10")
        .case("p/data/secret/1", "", "")
        .c("p/output_validators/listen.c", "while (getchar() != EOF); return 42;")
        .c("long.c", "for (int i = 0; i < 9 << 10; i++) printf(\"%1023d\\n\", i);");
    world.expect("p long.c", "AC", "");
}
