//! A course's own way of building and running: languages, flags, Makefiles, arguments and files.

use crate::class::{results, rows};
use crate::world::{SUM, World, c_source, column, has};

const MAKEFILE: &str = "sum: obj/main.o\r\n\t$(CC) -o $@ $^\r\nobj/main.o: main.c\r\n\
    \t$(CC) -c '-DBODY=1' -o $@ $<\r\n";

#[test]
fn only_the_allowed_languages_are_taken_whatever_a_file_is_called() {
    let world = World::with_sum();
    world.write("class/ann.sh", "echo 3").write("class/bob.c", "#!/bin/bash\necho 3");
    world.c("class/cy/main.c", SUM).write("class/cy/sum.py", "print(0)");
    world.executable("class/dee", SUM, &[]).write("class/eve.kt", "fun main() {}");
    world.write("right.sh", "echo 3");
    let flags = "--languages C,cpp --reference right.sh";
    world.run(&format!("grade sum --submissions class --out out {flags}")).exits(0);
    assert_eq!(column(&results(&world, "out"), "verdict"), "CE CE AC CE CE");
    assert!(
        world.read("out/feedback/ann.txt").contains("shell is not allowed here; hand in C or C++")
    );
    world.expect(&format!("sum {flags}"), "AC", "");
    world.run("run sum class/ann.sh --languages pyton").exits(2).complains("did you mean `python`");
}

#[test]
fn exact_flags_are_all_the_flags() {
    let world = World::with_sum();
    let plain = "#if defined __OPTIMIZE__ || defined ONLINE_JUDGE || defined __STDC_VERSION__\n\
        #error hidden\n#endif\n#include <stdio.h>\n#include <math.h>\n\
        int main(void) {\n double a, b;\n scanf(\"%lf %lf\", &a, &b);\n \
        printf(\"%g\\n\", ceil(exp(a) * 0 + a + b));\n return 0;\n}\n";
    let flags = "--compiler-flags '-Wall -Werror -ansi -pedantic -lm'";
    world.write("a.c", plain).write("grader.toml", "[languages.c]\nflags = '-O1'");
    world.expect("sum a.c", "CE", "hidden");
    world.expect(&format!("sum a.c {flags}"), "AC", "");
    world.expect(
        "sum a.c --compiler-flags c=-ansi --compiler-flags -lm",
        "CE",
        "undefined reference",
    );
    world.run("run sum a.c --compiler-flags -fnonsense").exits(2).complains("-fnonsense");
    world.write("a.sh", "echo 3").expect(&format!("sum a.sh {flags}"), "AC", "");

    world.edit("a.c", "#error hidden", "").edit("a.c", "a + b", "a - b");
    let found = world.run(&format!("explain sum a.c {flags} --time 5min --format json")).json();
    assert!(found["repair"]["after"].as_str().unwrap().contains("a + b"), "{found:#}");
}

#[test]
fn a_project_is_built_by_its_own_makefile() {
    if !has("make") {
        return;
    }
    let world = World::with_sum();
    let needs_makefile = format!("#if BODY\n{SUM}\n#endif");
    for student in ["ann/lab", "bob", "cy", "dee"] {
        world
            .c(&format!("class/{student}/main.c"), &needs_makefile)
            .write(&format!("class/{student}/Makefile"), MAKEFILE);
        world.write(&format!("class/{student}/obj/main.o"), "stale");
    }
    world.c("class/bob/main.c", "").executable("class/bob/sum", SUM, &[]);
    world.edit("class/cy/Makefile", "$(CC) -o $@ $^", "$(CC) -o $@ $^; cp $@ tool");
    std::fs::remove_file(world.path("class/dee/Makefile")).unwrap();
    world.edit("class/ann/lab/Makefile", "$(CC) -o $@ $^", "./link.sh $^ && touch build/logs/done");
    world.write("class/ann/lab/link.sh", "#!/bin/sh\ncc -o sum $1");
    std::fs::create_dir_all(world.path("class/ann/lab/build/logs")).unwrap();
    let wildcard = "all:\n\t$(CC) -DBODY -o sum *.c\n";
    world
        .write("class/eve_10001_50001_Makefile", wildcard)
        .c("class/eve_10001_50002_main.c", "oops");
    world.c("class/eve_10001_50003_main-1.c", &needs_makefile);
    world.run("grade sum --submissions class --out out --make --languages c").exits(0);
    assert_eq!(column(&results(&world, "out"), "verdict"), "AC WA AC CE AC");
    assert!(world.read("out/feedback/dee.txt").contains("there is no Makefile"));
    world.case("other/1", "1 2\n", "3\n");
    world.expect("other class/cy --make", "CE", "several programs: sum, tool");
    world.expect("sum class/cy --make=./tool", "AC", "");
    world.expect("sum class/cy --make=other", "CE", "and not other");
    world.expect("sum class/ann --make --languages cpp", "CE", "C is not allowed");
    world.run("explain sum class/bob --make").exits(1).prints("WA on case 1");
    assert!(!world.path("class/ann/lab/sum").exists());
}

#[test]
fn a_makefile_stays_in_the_sandbox() {
    if !has("make") {
        return;
    }
    let world = World::with_sum();
    world.executable("theirs", SUM, &[]);
    for (student, recipe) in [
        ("ann", format!("cp {} sum", world.absolute("theirs"))),
        ("bob", format!("ln -s {} sum", world.absolute("theirs"))),
        ("cy", format!("echo 4 > {}", world.absolute("sum/1.ans"))),
        ("dee", format!("cat {}", world.absolute("sum/1.in"))),
    ] {
        world.write(&format!("class/{student}/Makefile"), format!("sum:\n\t{recipe}\n"));
        world.write(&format!("class/{student}/a.c"), c_source(""));
    }
    world.run("grade sum --submissions class --out out --make").exits(0);
    assert_eq!(rows(&world), ["ann sum CE", "bob sum CE", "cy sum CE", "dee sum CE"]);
    assert!(!world.read("out/feedback/dee.txt").contains("1 2"));
    assert_eq!(world.read("sum/1.ans"), "3\n");
}

#[test]
fn a_plain_case_may_have_arguments_and_files_and_no_input() {
    let world = World::new();
    world.case("p/1", "typed\n", "a b|typed|\n").write("p/1.args", "\u{feff}'a b'\r\n");
    world.write("p/2.args", "x data/more.in\n").write("p/2.files/data/more.in", "stored");
    world
        .write("p/2.out", "x||stored\n")
        .case("p/old.files/3", "", "||\n")
        .write("p/jvm.args", "-x");
    world.write("a.sh", r#"echo "$1|$(cat)|$([ -z "$2" ] || cat "$2")""#);
    let report = world.expect("p a.sh", "AC", "");
    assert_eq!(column(&report["cases"], "name"), "1 2 old.files/3");
    world.write("p/2.files/data/more.in", "other").expect("p a.sh", "WA", "other");
    world.write("p/1.args", "'a").run("run p a.sh").exits(2).complains("1.args: a quotation mark");
}

#[test]
fn what_is_forbidden_is_found_in_the_syntax_and_named_with_its_line() {
    let world = World::with_sum();
    world.write(
        "sum/problem.toml",
        "version = 1\nforbid = ['while', 'qsort', 'sorted', 'import os']",
    );
    let body = format!("/* while (1) qsort(); */ {SUM} char *s = \"while\";");
    world.write("a.c", format!("#include <stdio.h>\nint main(void) {{ {body} }}"));
    world.expect("sum a.c", "AC", "");
    world.write("b.c", "int main(void) {\n    while (0);\n}").expect("sum b.c", "CE", "b.c:2");
    world.expect("sum a.c --forbid printf", "CE", "printf");
    if has("python3") {
        for (source, line) in [("\nfrom os.path import join", 2), ("f = sorted\nf([])", 1)] {
            world.write("a.py", source).expect("sum a.py", "CE", &format!("a.py:{line}"));
        }
        for source in ["f = lambda n: f(n)", "def f(): g()\ndef g(): f()"] {
            world.write("a.py", source).expect("sum a.py --forbid recursion", "CE", "a.py:1");
        }
        world.write("a.py", "def g(): return 3\ndef f(): return g()\nprint(f())");
        world.expect("sum a.py --forbid recursion", "AC", "");
        world.write("a.py", "is_sorted = 'sorted'\nprint(3)").expect("sum a.py", "AC", "");
        world
            .write("model.py", "print(sorted([3])[0])")
            .run("gen sum --reference model.py")
            .exits(0);
    }
}

#[test]
fn a_leak_fails_a_case_only_where_the_course_asks_for_that() {
    if !has("valgrind") {
        return;
    }
    let world = World::with_sum();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n\
        for (int i = 0; i < 2; i++) { int *p = malloc(40); *p = 3;\n\
        if (i) { printf(\"%d\", *p); free(p); } } }";
    world.write("a.c", source).expect("sum a.c", "AC", "");
    world.expect("sum a.c --check-leaks", "RE", "leaks 40 bytes that were allocated at a.c:4");
    world
        .run("explain sum a.c --check-leaks")
        .exits(1)
        .prints("this line allocates is never freed");
    world.edit("a.c", "free(p); }", "} free(p);").expect("sum a.c --check-leaks", "AC", "");
}
