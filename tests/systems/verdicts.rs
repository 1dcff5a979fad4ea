//! Every verdict, and what must not change one: line ends, the stack and the processor.

use crate::programs::{PYTHON_SUM, SUM, c, has_python, world};
use crate::world::has;

#[test]
fn right_and_wrong_programs_are_told_apart() {
    let world = world();
    world.write("right.c", c(SUM)).expect("sum right.c", "AC", "");
    world.write("wrong.c", c("puts(\"4\");")).expect("sum wrong.c", "WA", r#"got "4""#);
    world.write("broken.c", c("oops")).expect("sum broken.c", "CE", "broken.c:");
    world.write("open/1.in", "1 2\n").expect("open right.c", "RAN", "");
    world.case("sum/2", "2 2\n", "4\n");
    let report = world.judge("sum wrong.c --fail-fast -j 1");
    assert_eq!(report["cases"][1]["verdict"], "SKIP");
}

#[test]
fn each_limit_stops_a_program() {
    let world = world();
    world.write("spins.c", c("for (volatile int i = 0;; i++);"));
    world.expect("sum spins.c -t 0.3", "TLE", "");
    world.write("floods.c", c("for (;;) puts(\"3333333333333333333333333333333\");"));
    world.expect("sum floods.c -t 20 --output-limit 1", "OLE", "printed more");
    let hog = "volatile char *p = malloc(400 << 20); \
        for (;;) for (int i = 0; i < 400 << 20; i += 999) p[i] = (char)(rand() | 1);";
    let report = world.write("hog.c", c(hog)).expect("sum hog.c -t 20 -m 64", "MLE", "64 MiB");
    assert!(report["cases"][0]["memory_kib"].as_u64().unwrap() > 64 << 10);
    let fills = "static char block[1 << 20]; FILE *file = fopen(\"big\", \"wb\"); \
        for (int i = 0; i < 80; i++) fwrite(block, 1, sizeof block, file); fclose(file);";
    world.write("fills.c", c(fills)).expect("sum fills.c -t 20", "OLE", "too much to files");
}

#[test]
fn a_crash_is_named_in_plain_words() {
    let world = world();
    world.write("null.c", c("volatile int *volatile p = 0; *p = 1;"));
    world.expect("sum null.c -t 20", "RE", "an index out of range or a bad pointer");
    world.write("exits.c", c("return 7;")).expect("sum exits.c", "RE", "exited with code 7");
    world.write("asserts.c", c("assert(argc == 5);"));
    world.expect(
        "sum asserts.c --debug",
        "RE",
        "asserts.c:7:1: the assertion `argc == 5` does not",
    );
}

#[test]
fn recursion_may_use_the_memory_limit() {
    let deep = "static int down(int n) { volatile char frame[1000]; frame[n % 1000] = 1; \
        return n ? down(n - 1) * frame[n % 1000] : 3; } MAIN printf(\"%d\\n\", down(150000));";
    let world = world();
    world.write("deep.c", c(deep)).expect("sum deep.c -t 20 -m 256", "AC", "");
    world.expect("sum deep.c -t 20 -m 32", "MLE", "");
}

#[test]
fn line_ends_are_the_same_in_every_stream() {
    let world = world();
    let lines = "for (int i = 0; i < 100000; i++) puts(\"ab\");";
    world.case("lines/1", "\r\n", "ab\n".repeat(100_000));
    world.write("lines.c", c(lines)).expect("lines lines.c -t 20 --compare exact", "AC", "");
    world.write("lines/problem.toml", "version = 1\n[io]\noutput = 'out.txt'\n");
    world.write("file.c", c(&format!("freopen(\"out.txt\", \"w\", stdout); {lines}")));
    world.expect("lines file.c -t 20 --compare exact", "AC", "");
    if cfg!(windows) {
        world.write("sum/1.ans", "3\r\n").write("right.c", c(SUM));
        world.expect("sum right.c --compare exact", "AC", "");
        world.write("own.c", c(r#"printf("3\r\n");"#));
        world.expect("sum own.c --compare exact", "AC", "");
    }
}

#[test]
fn a_checker_decides_and_its_own_fault_is_no_verdict() {
    let check = r#"int expected, got;
        fscanf(fopen(argv[2], "r"), "%d", &got);
        fscanf(fopen(argv[3], "r"), "%d", &expected);
        if (got == 5) *(volatile int *)(size_t)(argc - 4) = 1;
        fputs("off by one at most", stderr);
        return abs(expected - got) > 1;"#;
    let world = world();
    world.write("check.c", c(check));
    for (printed, verdict, words) in
        [(4, "AC", "at most"), (9, "WA", "at most"), (5, "JE", "check.c")]
    {
        world.write("a.c", c(&format!("puts(\"{printed}\");")));
        world.expect("sum a.c --checker check.c", verdict, words);
    }
}

#[test]
fn cpp_behaves_as_on_an_x86_judge() {
    if !has("g++") {
        return;
    }
    let source = "#include <bits/stdc++.h>\nint main() { char c = (char)200; \
        volatile double x = 1 + 1e-9; double y = x; volatile double square = y * y; \
        std::cout << (int)c << ' ' << (y * y - square == 0) << std::endl; }\n";
    world().case("sum/1", "", "-56 1\n").write("a.cpp", source).expect("sum a.cpp", "AC", "");
}

#[test]
fn a_bad_index_of_a_container_is_named() {
    if has("g++") && !cfg!(target_os = "macos") {
        let source = "#include <vector>\nint main() { std::vector<int> v(2); v[7] = 1; }\n";
        world().write("a.cpp", source).expect(
            "sum a.cpp --debug",
            "RE",
            "7 of a container of size 2",
        );
    }
}

#[test]
fn a_pause_is_named_where_it_spoils_the_output() {
    let report = world().write("a.c", c("puts(\"3\"); system(\"pause\");")).judge("sum a.c -t 20");
    if cfg!(windows) {
        assert_eq!(report["cases"][0]["slip"], "windows_only", "{report:#}");
    } else {
        assert_eq!(report["verdict"], "AC");
    }
}

#[test]
fn python_runs_and_names_the_line_that_raises() {
    if !has_python() {
        return;
    }
    let world = world();
    world.write("right.py", PYTHON_SUM).expect("sum right.py -t 20 --compare exact", "AC", "");
    world.write("raises.py", "x = 0\nprint(1 // x)\n");
    world.expect("sum raises.py -t 20 --debug", "RE", "raises.py:2:1: raises ZeroDivisionError");
    world.write("broken.py", "print(\n").expect("sum broken.py", "CE", "SyntaxError");
}
