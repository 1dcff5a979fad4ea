//! Checkers, interactors and several passes.

use crate::world::{SUM, World};

#[test]
fn a_testlib_checkers_exit_code_and_words_decide() {
    let world = World::with_sum();
    world.c("a.c", SUM);
    for (script, flags, verdict, words, score) in [
        (
            r#"test "$(cat "$1" "$2" "$3" | tr '\n' /)" = '1 2/3/3/' && echo ok fine >&2"#,
            "",
            "AC",
            "ok fine",
            100,
        ),
        ("echo wrong answer too big >&2; exit 1", "", "WA", "too big", 0),
        ("exit 2", "", "WA", "rejected", 0),
        ("echo 'wrong answer got:\npartially correct (1)' >&2; exit 1", "", "WA", "got", 0),
        ("echo points 0.25 nearly >&2; exit 7", "", "AC", "nearly", 25),
        ("echo points 40 >&2; exit 7", "--points percent", "AC", "", 40),
        ("echo points 0 >&2; exit 7", "", "WA", "", 0),
        ("echo 'partially correct (2) poor' >&2; exit 2", "", "AC", "poor", 2),
        ("echo points 40 >&2; exit 7", "", "JE", "percent", 0),
        ("echo FAIL bad answer >&2; exit 3", "", "JE", "bad answer", 0),
        ("exit 42", "", "JE", "code 42, which belongs to the ICPC protocol", 0),
        ("kill -SEGV $$", "", "JE", "SIGSEGV", 0),
        ("echo 'Traceback (most recent call last):' >&2; exit 1", "", "JE", "crashed", 0),
    ] {
        let report = world.script("check", script).expect(
            &format!("sum a.c --checker check {flags}"),
            verdict,
            words,
        );
        assert_eq!(report["score"], score, "{script}");
    }
}

#[test]
fn an_icpc_checker_reads_the_output_and_writes_feedback() {
    let world = World::with_sum();
    world.c("a.c", SUM);
    for (script, verdict, words, score) in [
        (r#"read got; test "$got" = "$(cat "$2")" && exit 42"#, "AC", "", 100),
        (r#"echo too small > "$3judgemessage.txt"; exit 43"#, "WA", "too small", 0),
        (r#"echo 0.5 > "$3score_multiplier.txt"; exit 42"#, "AC", "", 50),
        (r#"echo 1 > "$3score.txt"; exit 43"#, "JE", "but gave a score", 0),
        (r#"echo many > "$3score.txt"; exit 42"#, "JE", "not a number", 0),
        ("exit 0", "JE", "exited with code 0", 0),
    ] {
        assert_eq!(
            world.script("check", script).expect(
                "sum a.c --checker check --protocol icpc",
                verdict,
                words
            )["score"],
            score,
            "{script}"
        );
    }
}

#[test]
fn a_checker_is_limited_and_sandboxed() {
    let world = World::with_sum();
    world.c("a.c", SUM).write(
        "sum/problem.toml",
        "version = 1\n[limits]\nchecker_time = '300ms'\n[checker]\nprogram = 'check.c'",
    );
    world.c("sum/check.c", "sleep(30);").expect("sum a.c", "JE", "idle");
    world.c("sum/check.c", "for (;;);").run("run sum a.c").exits(2).prints("ran out of time");
    world
        .c("sum/check.c", &format!(r#"return creat("{}", 0600) >= 0;"#, world.absolute("escaped")))
        .expect("sum a.c", "AC", "");
    world
        .c("sum/check.c", "oops")
        .run("run sum a.c")
        .exits(2)
        .complains("the checker check.c does not compile");
}

/// Sends the input's two numbers, and wants their sum back.
fn interactive(protocol: &str) -> World {
    let (accept, reject) = if protocol == "icpc" { (42, 43) } else { (0, 1) };
    let world = World::with_sum();
    world.c(
        "sum/talk.c",
        &format!(
            "int a, b, c; fscanf(fopen(argv[1], \"r\"), \"%d %d\", &a, &b); \
             printf(\"%d %d\\n\", a, b); fflush(stdout); \
             return scanf(\"%d\", &c) == 1 && c == a + b ? {accept} : {reject};"
        ),
    );
    world.write(
        "sum/problem.toml",
        format!(
            "version = 1\n[limits]\ntime = '300ms'\n[interactor]\nprogram = 'talk.c'\n\
             protocol = '{protocol}'"
        ),
    );
    world
}

#[test]
fn whoever_fails_first_decides_a_dialogue() {
    for protocol in ["icpc", "testlib"] {
        let world = interactive(protocol);
        for (body, verdict, words) in [
            (SUM.to_owned(), "AC", ""),
            (r#"for (;;) puts("4");"#.to_owned(), "WA", ""),
            (r#"puts("4"); fflush(stdout); abort();"#.to_owned(), "WA", ""),
            (String::new(), "WA", ""),
            ("abort();".to_owned(), "RE", "SIGABRT"),
            (format!("{SUM} return 3;"), "RE", "code 3"),
            (format!("{SUM} fflush(stdout); for (;;);"), "TLE", "CPU time"),
            (format!(r#"{SUM} scanf("%ld", &a);"#), "TLE", "flush"),
        ] {
            world.c("a.c", &body).expect("sum a.c", verdict, words);
        }
        world
            .c("a.c", r#"getchar(); puts("4");"#)
            .run("run sum a.c")
            .exits(1)
            .prints("dialogue:\n        < 1 2\n        > 4");
    }
}

#[test]
fn a_broken_interactor_is_never_the_contestants_fault() {
    let world = interactive("icpc");
    world.c("a.c", SUM).edit("sum/problem.toml", "[limits]", "[limits]\nchecker_time = '300ms'");
    for body in ["abort();", "return 0;", "sleep(60);", "for (;;);"] {
        world.c("sum/talk.c", body).expect("sum a.c", "JE", "the interactor talk.c");
    }
}

#[test]
fn a_long_dialogue_moves_more_than_a_pipe_holds() {
    let world = interactive("icpc");
    let talk = concat!(
        r#"int n = 300000, got; for (int i = 0; i < n; i++) printf("%d\n", i); "#,
        "fflush(stdout); for (int i = 0; i < n; i++) ",
        r#"if (scanf("%d", &got) != 1 || got != i) return 43; return 42;"#,
    );
    world.c("sum/talk.c", talk).expect("sum --command cat -t 10", "AC", "");
}

#[test]
fn a_testlib_interactors_log_goes_to_the_checker() {
    let world = World::with_sum();
    world
        .c("a.c", SUM)
        .script("talk", r#"cat "$1"; read got; echo "$got" > "$2""#)
        .script("check", r#"cmp -s "$2" "$3""#);
    world.expect("sum a.c --interactor talk --checker check", "AC", "");
    world.expect("sum --command 'echo 4' --interactor talk --checker check", "WA", "");
}

#[test]
fn a_second_pass_gets_the_checkers_input_and_a_fresh_folder() {
    let world = World::with_sum();
    world.script(
        "check",
        concat!(
            r#"read got; case "$(cat "$1") $got" in '1 2 3') echo '5 6' > "$3nextpass.in"; "#,
            "exit 42;; '5 6 11') exit 42;; esac; exit 43",
        ),
    );
    world.c(
        "a.c",
        &format!(r#"if (access("memo", F_OK) == 0) return 1; creat("memo", 0600); {SUM}"#),
    );
    world.expect("sum a.c --checker check --protocol icpc --passes 2", "AC", "");
    world.expect(
        "sum --command 'echo 3' --checker check --protocol icpc --passes 2",
        "WA",
        "pass 2",
    );
    world.expect("sum a.c --checker check --protocol icpc", "JE", "more than 1 run");
}

#[test]
fn a_dialogue_ends_whatever_is_queued() {
    let world = World::with_sum();
    let answer_slowly = r#"char line[99];
        while (fgets(line, 99, stdin)) { usleep(10000); puts("no"); fflush(stdout); } return 43;"#;
    world.c("slow.c", answer_slowly);
    // Answering all of either would take hours.
    world.c("endless.c", r#"for (;;) puts("? 0");"#);
    world.c("many.c", r#"for (int i = 0; i < 900000; i++) puts("? 0");"#);
    let flags = "--interactor slow.c --protocol icpc -t 200ms";
    world.expect(&format!("sum endless.c {flags}"), "TLE", "the dialogue was stopped");
    world.expect(&format!("sum many.c {flags}"), "TLE", "faster than the interactor could answer");
}

#[test]
fn a_side_that_closes_its_output_ends_the_others_input() {
    let world = World::with_sum();
    world.script("closes", "echo 1; exec >&-; read n; [ $n = 1 ] && exit 42; exit 43");
    world.expect("sum -c 'wc -l' --interactor closes --protocol icpc", "AC", "");
    world.script("counts", "wc -l; exit 42").script("asks", "echo 1; exec >&-; read n; [ $n = 1 ]");
    world.expect("sum asks --interactor counts --protocol icpc", "AC", "");
}

#[test]
fn a_cms_checker_prints_its_score_and_is_noticed_under_another_protocol() {
    let world = World::with_sum();
    world.script("check", "read answer < $2; [ $answer = 3 ] && cat $3; echo translate:wrong >&2");
    let flags = "--checker check --protocol cms";
    world.expect(&format!("sum -c 'echo 0.0' {flags}"), "WA", "the output is not correct");
    assert_eq!(world.expect(&format!("sum -c 'echo 0.25' {flags}"), "AC", "")["score"], 25);
    assert_eq!(world.expect(&format!("sum -c 'echo 1' {flags}"), "AC", "")["score"], 100);
    world.expect(&format!("sum -c 'echo 2' {flags}"), "JE", "no score from 0 to 1");
    world
        .script("check", "echo 0.0")
        .run("run sum -c true --checker check")
        .complains("--protocol cms");
}

#[test]
fn a_partial_score_of_zero_is_found_on_any_line() {
    let world = World::with_sum();
    world.script("check", "echo debug >&2; echo 'partially correct (0) nothing right' >&2");
    assert_eq!(world.expect("sum -c true --checker check", "WA", "nothing right")["score"], 0);
}

#[test]
fn polygons_programs_are_told_their_group_unless_testlib_would_fail_on_it() {
    let world = World::new();
    let xml = r#"<problem><judging><testset name="tests"><time-limit>2000</time-limit>
        <memory-limit>268435456</memory-limit><input-path-pattern>%d</input-path-pattern>
        <answer-path-pattern>%d.a</answer-path-pattern><tests><test group="g1"/></tests></testset>
        </judging><assets><checker><source path="check.sh"/></checker>
        <interactor><source path="talk.c"/></interactor></assets></problem>"#;
    world.write("p/problem.xml", xml).write("p/1", "").write("p/1.a", "");
    world.write("p/check.sh", r#"[ "$4 $5 $6 $7" = "--testset tests --group g1" ]"#);
    world.c("p/talk.c", r#"return argc != 8 || strcmp(argv[7], "g1");"#);
    world.expect("p -c true", "AC", "");
    let strict = "void registerInteraction(int argc, char **argv) {\nif (argc > 6) exit(3);\n}";
    world.write("p/files/testlib.h", strict);
    world.c("p/talk.c", "#include \"testlib.h\"\nMAIN registerInteraction(argc, argv);");
    world.expect("p -c true", "AC", "");
}

#[test]
fn a_case_with_part_credit_is_listed_once() {
    let world = World::with_sum();
    world.script("check", "echo points 0.5 >&2; exit 7");
    let ran = world.run("run sum -c true --checker check").prints("part credit");
    assert_eq!(ran.stdout.matches("AC").count(), 1, "{}", ran.stdout);
}

#[test]
fn a_crash_after_closing_the_output_is_a_crash() {
    let world = World::with_sum();
    world.script("talk", "read reply || exit 1").c("a.c", "close(1); sleep(1); abort();");
    world.expect("sum a.c --interactor talk -t 5", "RE", "SIGABRT");
}
