//! What a program printed: its standard error, its unchecked output and its dialogue.

use crate::world::{SUM, World};

fn chatty() -> World {
    let world = World::with_sum();
    world
        .case("sum/2", "2 2\n", "5\n")
        .c("a.c", &format!(r#"{SUM} fprintf(stderr, "a=%ld\033\n", a);"#));
    world
}

#[test]
fn standard_error_is_shown_for_a_failure_and_for_the_rest_on_request() {
    let world = chatty();
    let brief = world.run("run sum a.c --report brief.html").exits(1).prints("a=2\\x1b");
    assert!(!brief.stdout.contains("a=1") && !brief.stdout.contains('\x1b'));
    assert!(world.read("brief.html").contains("a=2") && !world.read("brief.html").contains("a=1"));
    world.run("run sum a.c --all --report all.html").prints("a=1").prints("a=2");
    assert!(world.read("all.html").contains("a=1"));

    assert!(world.judge("sum a.c")["cases"][0]["printed"].is_null());
    assert_eq!(world.judge("sum a.c --all")["cases"][0]["printed"]["stderr"], "a=1\\x1b");
    world.run("explain sum a.c --time 1").exits(1).prints("Standard error\n    a=2");
    assert_eq!(world.run("explain sum a.c --time 1 --format json").json()["stderr"], "a=2\\x1b");
}

#[test]
fn long_texts_say_where_they_are_cut_and_come_whole_on_request() {
    let world = World::with_sum();
    world.c(
        "a.c",
        r#"for (int i = 0; i < 99; i++) printf("o%d.\n", i), fprintf(stderr, "e%d.\n", i);"#,
    );
    let brief = world.run("run sum a.c").prints("earlier lines are left out").prints("e98.");
    assert!(!brief.stdout.contains("e0."));
    world.run("run sum a.c -v").prints("e0.").prints("o98.");
}

#[test]
fn a_case_with_no_answer_shows_its_output_and_is_no_failure() {
    let world = World::with_sum();
    world.write("sum/mine.in", "700 77\n").c("a.c", SUM);
    let ran = world.run("run sum a.c").exits(0).prints("output:\n        777\n");
    ran.prints("Ran: 1 of 1 passed; 1 more case with no answer to compare.");
    let report = world.judge("sum a.c");
    assert_eq!(report["score"], 100);
    assert_eq!(report["cases"][1]["printed"]["output"], "777");

    world.c("b.c", r#"fputs("DEBUG\n", stderr); puts("777");"#);
    let ran = world.run("run sum b.c --all").exits(1).prints("DEBUG").prints("        777\n");
    ran.prints("Wrong answer: 0 of 1 passed; 1 more");
}

#[test]
fn a_passing_dialogue_is_shown_on_request() {
    let world = World::new();
    world.run("new p --kind interactive").exits(0);
    let line = "run p p/submissions/right.c --case sample-1";
    assert!(!world.run(&format!("{line} --all")).exits(0).stdout.contains("dialogue"));
    world.run(&format!("{line} -v")).exits(0).prints("dialogue:").prints("> ").prints("< ");
}

#[test]
fn a_pasted_input_needs_no_problem_and_shows_everything() {
    let world = chatty();
    let before = world.files("sum");
    for line in ["run a.c --paste", "run sum a.c -p", "run --paste --debug"] {
        let ran = world.feed(line, "\u{feff}40\r\n2").exits(0).prints("output:\n        42\n");
        ran.prints("a=40");
    }
    assert_eq!(world.files("sum"), before);
    assert!(world.has_no_scratch());
    world.run("run -h").prints("--paste");

    world.c("b.c", "puts(\"partly\"); return 3;");
    let ran = world.feed("run b.c --paste", "").exits(1).prints("partly").prints("Runtime error");
    assert!(!ran.stdout.contains("explain"));
}

#[test]
fn a_pasted_input_goes_where_its_problem_says() {
    let world = World::new();
    world.write("p/problem.toml", "version = 1\n[io]\ninput = 'a.txt'");
    world.c("p/a.c", &format!(r#"freopen("a.txt", "r", stdin); {SUM}"#));
    world.feed("run p/a.c --paste", "40 2").exits(0).prints("  42\n");

    world.run("new q --kind interactive").exits(0);
    let secret = world.read("q/cases/sample-1.in");
    world.feed("run q --paste", &secret).exits(0).prints("dialogue:").prints("Accepted");
}
