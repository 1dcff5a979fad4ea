//! Leaving out the problem or the submission.

use crate::world::{Ran, SUM, World};

#[test]
fn in_a_problems_folder_the_source_is_enough_and_a_lone_one_needs_no_name() {
    let world = World::new();
    world.case("test/1", "1 2\n", "3\n");
    world.run("run").exits(2).complains("no source");
    world.run("run a.c").exits(2).complains("a.c: No such file");
    world.c("a.c", SUM).write("build.sh", "exit 1").c("checker.c", "");
    for line in ["a.c", "", "."] {
        assert_eq!(world.expect(line, "AC", "")["submission"], "a.c");
    }
    world.c("b.c", r#"puts("4");"#).run("run").exits(2).complains("any of a.c, b.c");
    world.run("run b.c").exits(1).prints("Next: grader explain b.c");
    world.run("explain b.c --time 1").exits(1).prints("WA on case 1");
    world.run("stress b.c --reference a.c").exits(1);
}

#[test]
fn in_a_contests_folder_a_source_finds_its_own_problem() {
    let world = World::new();
    world.case("A/1", "1 2\n", "3\n").c("a.c", SUM);
    world.case("b/tests/1", "2 2\n", "4\n").c("b/main.c", SUM);
    world.run("new c").exits(0);
    std::fs::copy(world.path("c/submissions/right.c"), world.path("c/mine.c")).unwrap();
    for (source, problem) in [("a.c", "A"), ("b/main.c", "b"), ("c/mine.c", "c")] {
        assert_eq!(world.expect(source, "AC", "")["problem"], problem);
    }
    let mut elsewhere = world.command("run ../b/main.c");
    Ran::of(elsewhere.current_dir(world.path("c")).spawn().unwrap()).exits(0).prints("b   2 s");
    world.c("d.c", SUM).run("run d.c").exits(2).complains("no case is named for d.c");
    world.c("my.c", SUM).run("run my.c").complains("the cases in A, b are treated as one problem");
}

#[test]
fn a_named_problem_still_means_its_reference() {
    let world = World::new();
    world.run("new p").exits(0);
    world.c("p/mine.c", "").executable("hdu1010", "", &[]);
    world.expect("p", "AC", "");
    world.expect("hdu1010 --case sample-1", "AC", "");
}

#[test]
fn main_is_taken_from_among_several_programs() {
    let world = World::new();
    world.case("1", "1 2\n", "3\n").c("main.c", SUM).c("brute.c", "").c("gen.c", "");
    world.run("run").exits(0).prints("main.c");
    world.run("infer").exits(0).prints("Guessed from 1 input");
}

#[test]
fn a_project_is_built_whole_when_nothing_is_named() {
    let world = World::new();
    world.case("tests/1", "1 2\n", "3\n").write("include/three.h", "int three(void);\n");
    world.write("src/three.c", "int three(void) { return 3; }\n");
    world.c("main.c", "#include \"three.h\"\nMAIN printf(\"%d\\n\", three());");
    world.run("run").exits(0).prints("1 of 1 passed");
}
