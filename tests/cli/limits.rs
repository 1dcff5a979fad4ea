//! How programs end, and what they may use. Most of this holds for both back ends.

use rustix::process::Signal;

use crate::world::{Ran, SUM, World, column, eventually, signal};

fn on_both_back_ends(test: impl Fn(World)) {
    test(World::with_sum());
    test(World::with_sum().with("GRADER_BACKEND", "posix"));
}

#[test]
fn noise_on_stderr_and_unread_input_do_no_harm() {
    on_both_back_ends(|world| {
        world.case("big/1", "1 ".repeat(1_000_000), "3");
        world.c(
            "noisy.c",
            r#"static char noise[10000000]; fwrite(noise, 1, sizeof noise, stderr); puts("3");"#,
        );
        world.expect("big noisy.c", "AC", "");
    });
}

#[test]
fn a_right_answer_does_not_excuse_a_bad_end() {
    on_both_back_ends(|world| {
        for (end, verdict, words) in [
            ("return 5;", "RE", "exited with code 5"),
            ("raise(SIGSEGV);", "RE", "SIGSEGV (segmentation fault: usually an index out of range"),
            ("abort();", "RE", "SIGABRT"),
            ("for (;;);", "TLE", "CPU time"),
            ("sleep(30);", "TLE", "idle"),
            ("spin(0.36);", "TLE", "more than 300 ms"),
        ] {
            world.c("end.c", &format!("{SUM} fflush(stdout); {end}")).expect(
                "sum end.c -t 300ms",
                verdict,
                words,
            );
        }
    });
}

#[test]
fn endless_printing_is_stopped() {
    on_both_back_ends(|world| {
        world.c("out.c", "static char text[65536]; for (;;) write(1, text, sizeof text);").expect(
            "sum out.c -t 60",
            "OLE",
            "more than 64 MiB",
        );
        world.c("err.c", "static char text[65536]; for (;;) write(2, text, sizeof text);").expect(
            "sum err.c -t 60",
            "OLE",
            "standard error",
        );
        world.c("just.c", r#"printf("%1024s", "3");"#).expect(
            "sum just.c --output-limit 1KiB",
            "AC",
            "",
        );
        world.expect("sum just.c --output-limit 1023B", "OLE", "");
    });
}

#[test]
fn too_much_memory_is_mle_however_it_is_used() {
    on_both_back_ends(|world| {
        for (name, body) in [
            ("heap.c", "touch(600);"),
            (
                "global.c",
                "static volatile char p[600000000]; \
                 MAIN for (long i = 0; i < 600000000; i += 1000) p[i] = 1;",
            ),
            (
                "stack.c",
                "int down(int n) { volatile char p[1000]; p[0] = 1; \
                 return n ? down(n - 1) + p[0] : 0; } MAIN down(600000);",
            ),
        ] {
            world.c(name, body).expect(&format!("sum {name} -t 20"), "MLE", "more than 256 MiB");
        }
    });
}

#[test]
fn a_memory_hog_is_stopped_early_and_untouched_memory_is_free() {
    let world = World::with_sum();
    world.c("hog.c", "for (int i = 0; i < 2000; i++) { touch(1); }");
    assert!(
        world.expect("sum hog.c -m 32 -t 20", "MLE", "")["cases"][0]["memory_kib"]
            .as_u64()
            .unwrap()
            < 1_000_000
    );
    world
        .c("idle.c", &format!("static volatile char huge[1500000000]; MAIN huge[7] = 1; {SUM}"))
        .expect("sum idle.c -m 32", "AC", "");
}

#[test]
fn threads_and_children_count() {
    let world = World::with_sum();

    for (body, flags, verdict) in [
        (
            "void *work(void *_) { spin(0.9); return 0; } MAIN pthread_t t; \
             pthread_create(&t, 0, work, 0); pthread_join(t, 0);",
            "-t 0.5",
            "TLE",
        ),
        (
            "for (int i = 0; i < 4; i++) if (!fork()) { spin(0.3); _exit(0); } \
             while (wait(0) > 0);",
            "-t 0.6",
            "TLE",
        ),
        (
            "signal(SIGCHLD, SIG_IGN); \
             for (int i = 0; i < 4; i++) if (!fork()) { spin(0.3); _exit(0); } wait(0);",
            "-t 0.6",
            "TLE",
        ),
        (
            "for (int i = 0; i < 4; i++) if (!fork()) { touch(40); sleep(15); _exit(0); } \
             while (wait(0) > 0);",
            "-m 100 -t 10",
            "MLE",
        ),
        // Pages that a fork shares count once.
        (
            "touch(40); for (int i = 0; i < 4; i++) if (!fork()) { usleep(200000); _exit(0); } \
             while (wait(0) > 0);",
            "-m 100 -t 10",
            "AC",
        ),
    ] {
        world.c("tree.c", &format!("{body} {SUM}")).expect(
            &format!("sum tree.c {flags}"),
            verdict,
            "",
        );
    }
}

#[test]
fn more_jobs_than_cores_cause_no_false_tle() {
    let world = World::new();
    (0..32).for_each(|case| _ = world.case(&format!("t/{case}"), "", ""));
    // Together they need twice the wall limit of one on two cores.
    world.c("busy.c", "spin(0.2);").expect("t busy.c -t 500ms -j 32", "AC", "");
}

#[test]
fn a_close_case_is_timed_again_alone() {
    let world = World::new();
    world.case("t/1", "", "").case("t/2", "", "");
    // Just over the limit, since noise can only add time and 1.2 s is no longer close. The first
    // program is slow only the first time that either case runs.
    world.c(
        "once.c",
        &format!(
            "char *mark = {:?}; if (access(mark, F_OK)) spin(0.86); creat(mark, 0600);",
            world.absolute("mark")
        ),
    );
    let report = world.expect("t once.c -t 0.8 -j 2 --no-sandbox", "AC", "run again alone");
    assert_eq!(column(&report["cases"], "rerun"), "true true");
    world
        .c("always.c", "spin(0.86);")
        .run("run t always.c -t 0.8 -j 2")
        .exits(1)
        .prints("TLE")
        .prints("run again alone");
    assert_eq!(column(&world.judge("t always.c -t 0.8 -j 1")["cases"], "rerun"), "null null");
}

#[test]
fn nothing_outlives_its_case_or_holds_up_the_grader() {
    for flags in ["", "--no-sandbox"] {
        let world = World::with_sum();
        world.c(
            "daemon.c",
            &format!(
                "if (!fork()) {{ setsid(); if (!fork()) sleep(100); _exit(0); }} \
                 usleep(50000); {SUM}"
            ),
        );
        world.expect(&format!("sum daemon.c {flags}"), "AC", "");
        assert_eq!(world.programs_running(), 0);
    }
}

#[test]
fn an_interrupted_or_killed_grader_leaves_nothing_behind() {
    for (how, code, back_end) in [
        (Signal::INT, Some(130), "linux"),
        (Signal::INT, Some(130), "posix"),
        (Signal::KILL, None, "linux"),
    ] {
        let world = World::new().with("GRADER_BACKEND", back_end);
        (0..50).for_each(|case| _ = world.case(&format!("t/{case}"), "", ""));
        world.executable("sleeper", r#"close(creat("litter", 0600)); fork(); sleep(100);"#, &[]);
        let grader = world.spawn("run t sleeper -j 2 -t 60");
        eventually("both cases run", || world.programs_running() == 4);
        signal(&grader, how);
        let ran = Ran::of(grader);
        assert_eq!((ran.code, &*ran.stdout), (code, ""));
        eventually("all is cleaned up", || world.programs_running() == 0 && world.has_no_scratch());
    }
}

#[test]
fn a_program_that_cannot_start_is_not_the_contestants_fault() {
    let world = World::with_sum();
    world.write("broken", b"\x7fELF but nothing more");
    world.expect("sum broken", "JE", "cannot start");
    world.run("run sum broken").exits(2);
    world
        .run("run sum --command no-such-program")
        .exits(2)
        .complains("`no-such-program` is not installed");
}

#[test]
fn suspending_the_grader_is_not_held_against_the_program() {
    let world = World::with_sum();
    world.executable("late", r#"sleep(2); printf("%2000000s", "3");"#, &[]);
    let grader = world.spawn("run sum late -t 2");
    eventually("it runs", || world.programs_running() == 1);
    signal(&grader, Signal::STOP);
    eventually("the launcher gives up on it", || world.programs_running() == 0);
    signal(&grader, Signal::CONT);
    Ran::of(grader).exits(0);
}
