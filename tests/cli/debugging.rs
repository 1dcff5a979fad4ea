//! `--debug` and `--flags`.

use crate::world::{SUM, World, has};

const TELLS_MACROS: &str = r#"
#ifdef ONLINE_JUDGE
puts("judge");
#endif
#ifdef LOCAL
puts("local");
#endif
"#;

#[test]
fn a_debug_build_is_local_and_flags_add_to_any_build() {
    let world = World::new();
    world.write("t/1.in", "").c("a.c", TELLS_MACROS);
    for (flags, output) in [
        ("", "judge"),
        ("--debug", "local"),
        ("--flags '-DLOCAL -g'", "judge\nlocal"),
        ("--debug --flags -DONLINE_JUDGE", "judge\nlocal"),
        ("--compiler-flags=-O1 --flags -DLOCAL", "local"),
        ("--compiler-flags=-DONLINE_JUDGE --debug", "local"),
    ] {
        let report = world.judge(&format!("t a.c {flags}"));
        assert_eq!(report["cases"][0]["printed"]["output"], output, "{flags}");
    }
}

#[test]
fn a_debug_build_names_the_line_of_a_fault_that_the_usual_one_hides() {
    let world = World::with_sum();
    world.write(
        "a.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {\n\
         volatile char *p = malloc(count);\np[count] = 1;\nputs(\"3\");\n}\n",
    );
    world.expect("sum a.c", "AC", "");
    let report =
        world.expect("sum a.c --debug", "RE", "a.c:5:1: writes outside an allocated array");
    assert_eq!((&report["debug"], &report["time_limit_ms"]), (&true.into(), &10_000.0.into()));
    let ran = world.run("run sum a.c --debug").exits(1).prints("debug build").prints("WRITE of");
    assert!(!ran.stdout.contains("Shadow byte"), "{}", ran.stdout);
    world.run(ran.stdout.rsplit_once("grader ").unwrap().1).exits(1).prints("a.c:5");
    world.run("run sum a.c -dv").prints("Shadow byte");

    world.write("b.c", "int f(int n) {\nreturn f(n + 1) + 1; }\nint main(void) { return f(0); }");
    world.expect("sum b.c --debug -m 16", "RE", "the recursion is endless or too deep");
}

#[test]
fn containers_and_assertions_are_checked() {
    let world = World::with_sum();
    if has("g++") {
        let source = "#include <cstdio>\n#include <vector>\nint main() {\n\
            std::vector<int> v(2); v.reserve(9);\nv[2] = 3;\nstd::puts(\"3\"); }";
        world.write("a.cpp", source);
        world.expect("sum a.cpp --debug", "RE", "a.cpp:5:1: writes at index 2 of a container");
    }
    if has("javac") {
        let source = "class A { public static void main(String[] x) {\nassert x.length > 0; } }";
        world.write("A.java", source);
        world.expect("sum A.java --debug -t 20", "RE", "A.java:2:1: throws AssertionError");
    }
}

#[test]
fn warnings_are_shown_when_asked_for_and_come_from_the_cache_too() {
    let world = World::with_sum();
    world.write("a.c", "#include <stdio.h>\nint main(void) { int idle; puts(\"3\"); }\n#warning w");
    assert!(world.judge("sum a.c")["warnings"].is_null());
    for flags in ["--debug", "--debug", "--flags -Wall"] {
        world.run(&format!("run sum a.c {flags}")).exits(0).prints("a.c:2").prints("idle");
    }
}

#[test]
fn flags_open_their_folders_and_go_on_to_explain() {
    let world = World::with_sum();
    world.write("my lib/k.h", "#define K 4").c("a.c", "#include <k.h>\nMAIN printf(\"%d\", K);");
    let ran = world.run(r#"run sum a.c --flags '-I "my lib"'"#).exits(1).prints("got \"4\"");
    let (_, next) = ran.stdout.rsplit_once("grader ").unwrap();
    world.run(&format!("{} --time 1", next.trim())).exits(1).prints("WA on case 1");
}

#[test]
fn what_cannot_be_built_so_is_refused_and_is_no_verdict() {
    let world = World::with_sum();
    world.c("a.c", SUM).executable("a", SUM, &[]);
    world.run("run sum a --debug").exits(2).complains("built already");
    world.run("run hdu1010 builtin:fast --flags -g").exits(2).complains("is not a source file");
    world.run("run sum a.c --flags -fno-such").exits(2).complains("with `-fno-such`");
}

#[test]
fn a_file_that_only_a_local_build_opens_is_named() {
    let world = World::with_sum();
    let local =
        "\n#ifndef ONLINE_JUDGE\nif (!freopen(\"in.txt\", \"r\", stdin)) return 0;\n#endif\n";
    world.c("a.c", &format!("{local}{SUM}")).expect("sum a.c", "AC", "");
    world.run("run sum a.c --debug").exits(1).prints("opens in.txt; add --flags '-DONLINE_JUDGE");
    let posing = "sum a.c --debug --flags '-DONLINE_JUDGE -ULOCAL'";
    world.expect(posing, "AC", "");
    assert!(world.write("sum/1.ans", "9").expect(posing, "WA", "")["cases"][0]["slip"].is_null());
    world.write("sum/1.ans", "3");
    world.expect("sum a.c --debug --input-file in.txt", "AC", "");
}

#[test]
fn output_that_looks_like_a_location_is_shown_as_it_was_printed() {
    let world = World::with_sum();
    world.write("work/a.c", "#include <stdio.h>\nint main(void) { puts(\"a.c:3:5: x\"); }\n");
    world.run("run sum work/a.c --verbose").exits(1).prints("  a.c:3:5: x");
    world.run("explain sum work/a.c").exits(1).prints("  a.c:3:5: x");
}

#[test]
fn a_location_leads_from_the_current_folder_to_the_line_and_column() {
    let world = World::with_sum();
    world.write("my work/a b.c", "int main(void) {\n  oops;\n}\n");
    world.run("run sum 'my work/a b.c'").exits(1).prints("  my work/a b.c:2:3: error");
    if has("python3") {
        world.write("work/c.py", "1 / 0").run("run sum work/c.py").prints("\"work/c.py\", line 1");
    }
    world.write("work/b.c", "int main(int n) {\n  int a[1];\n  return a[n + 5];\n}\n");
    world.run("run sum work/b.c --debug").exits(1).prints(" work/b.c:3:11: reads at index 6");
    world.run("explain sum work/b.c").exits(1).prints(" work/b.c:3:11: reads at index 6");
}
