//! Building and its cache.

use crate::world::{Ran, SUM, World};

const PRINTS_K: &str = "#include \"lib/k.h\"\nMAIN printf(\"%d\", K);";

#[test]
fn a_binary_is_never_stale() {
    let world = World::with_sum();
    world.c("a.c", PRINTS_K).write("lib/k.h", "#include \"../inner.h\"\n");
    let was_built = |header: &str, verdict| {
        world.write("inner.h", header).expect("sum a.c", verdict, "")["build_ms"].is_number()
    };
    assert_eq!(
        [
            was_built("#define K 3", "AC"),
            was_built("#define K 4", "WA"),
            was_built("#define K 3", "AC")
        ],
        [true, true, false]
    );

    world.write("inner.h", "");
    for (flags, verdict) in [("-DK=3", "AC"), ("-DK=4", "WA")] {
        world
            .write("grader.toml", format!("[languages.c]\nflags = '{flags}'"))
            .expect("sum a.c", verdict, "");
    }
    world
        .write("grader.toml", format!("[languages.c]\ntool = '{}'", world.absolute("tools/my-cc")));
    for (flags, verdict) in [("-DK=3", "AC"), ("-DK=44", "WA")] {
        world
            .script("tools/my-cc", &format!("exec cc {flags} \"$@\""))
            .expect("sum a.c", verdict, "");
    }
}

#[test]
fn a_library_on_the_include_path_is_tracked_too() {
    let world = World::with_sum();
    world.write(
        "grader.toml",
        format!(
            "[languages.c]\nflags = ['-I', '{}']\nread = ['my library']",
            world.absolute("my library")
        ),
    );
    world.c("a.c", "#include <k.h>\nMAIN printf(\"%d\", K);");
    for (header, verdict) in [("#define K 3", "AC"), ("#define K 4", "WA"), ("#define K 3", "AC")] {
        world.write("my library/k.h", header).expect("sum a.c", verdict, "");
    }
}

#[test]
fn odd_names_and_folders_of_sources_work() {
    let world = World::with_sum();
    world.c("ห้อง 1/my sol.c", SUM).c("-o.c", SUM).c("@{main}.c", SUM);
    world
        .c("app/main.c", "int three(void); MAIN printf(\"%d\", three());")
        .write("app/sub/three.c", "int three(void) { return 3; }");
    for name in ["'ห้อง 1/my sol.c'", "./-o.c", "@{main}.c", "app"] {
        world.expect(&format!("sum {name}"), "AC", "");
    }
}

#[test]
fn a_compiler_that_floods_or_never_ends_is_a_compile_error() {
    let world = World::with_sum();
    world.write(
        "flood.c",
        "#warning flood\n#if __INCLUDE_LEVEL__ < 40\n#include \"flood.c\"\n\
         #include \"flood.c\"\n#endif\n",
    );
    let report = world.expect("sum flood.c", "CE", "the compiler printed more than 4 MiB");
    assert!(report["message"].as_str().unwrap().len() < 20_000);
    world.write(
        "hang.c",
        "#if __INCLUDE_LEVEL__ < 60\n#include \"hang.c\"\n#include \"hang.c\"\n#endif\n",
    );
    world.write("grader.toml", "compile_time = '1s'").expect(
        "sum hang.c",
        "CE",
        "the compiler was stopped after 1 s",
    );
}

#[test]
fn concurrent_graders_share_one_cache() {
    let world = World::with_sum();
    (0..20).for_each(|case| _ = world.case(&format!("sum/c{case}"), "1 2", "3"));
    (0..3).for_each(|source| _ = world.c(&format!("{source}.c"), &format!("{SUM} // {source}")));
    let graders: Vec<_> =
        (0..9).map(|grader| world.spawn(&format!("run sum {}.c -j 4", grader % 3))).collect();
    graders.into_iter().for_each(|grader| _ = Ran::of(grader).exits(0));
}

#[test]
fn an_executable_that_is_still_open_for_writing_is_waited_for() {
    let world = World::with_sum();
    world.executable("busy", SUM, &[]);
    let writer = std::fs::File::options().append(true).open(world.path("busy")).unwrap();
    let grader = world.spawn("run sum busy");
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(writer);
    Ran::of(grader).exits(0);
}

#[test]
fn a_damaged_build_is_made_again_and_the_cache_keeps_to_its_size() {
    let world = World::with_sum();
    world.c("a.c", SUM).expect("sum a.c", "AC", "");
    let binaries = || {
        world.files("cache").into_iter().filter(|name| name.ends_with(".bin")).collect::<Vec<_>>()
    };
    world.write(&format!("cache/{}", binaries()[0]), "damaged");
    assert!(world.expect("sum a.c", "AC", "")["build_ms"].is_number());

    world.write("grader.toml", "cache_size = '300KiB'");
    for filler in 1..=4 {
        world
            .c("b.c", &format!("volatile char filler[100000] = {{{filler}}}; MAIN {SUM}"))
            .expect("sum b.c", "AC", "");
    }
    assert!((1..=3).contains(&binaries().len()), "{:?}", binaries());
    assert!(world.judge("sum b.c")["build_ms"].is_null(), "the newest stays");
}

#[test]
fn grader_files_are_compiled_with_the_submission() {
    let world = World::with_sum();
    world
        .c("sum/grader.c", "#include \"add.h\"\nMAIN printf(\"%d\", add(1, 2));")
        .write("sum/add.h", "int add(int, int);");
    world.write("add.c", "#include \"add.h\"\nint add(int a, int b) { return a + b; }");
    world.expect("sum add.c --grader-file sum/grader.c --grader-file sum/add.h", "AC", "");
    world
        .write("sum/problem.toml", "version = 1\n[grader_files]\nc = ['grader.c', 'add.h']")
        .expect("sum add.c", "AC", "");
}

#[test]
fn outside_headers_of_every_unit_are_tracked() {
    let world = World::with_sum();
    world
        .write("app/a.c", format!("#include \"{}\"\nint k = K;", world.absolute("lib/k.h")))
        .c("app/main.c", "extern int k; MAIN printf(\"%d\", k);");
    for (header, verdict) in [("#define K 3", "AC"), ("#define K 4", "WA")] {
        world.write("lib/k.h", header).expect("sum app --allow-read lib", verdict, "");
    }
}

#[test]
fn a_build_starts_from_the_warm_cache_and_cannot_change_it() {
    let world = World::with_sum();
    let compile =
        "cat .c/large .c/small > seen; echo x >> .c/large; echo x >> .c/small; touch .c/new";
    world.write(
        "grader.toml",
        format!(
            "[languages.toy]\nextensions = ['toy']\ntool = 'sh'\n\
             warm_up = \"sh -c 'mkdir .c; seq 999 > .c/large; ls . .c > .c/small'\"\n\
             compile = \"sh -c '{compile}; ls .c >> seen'\"\nrun = 'cat {{folder}}/seen'"
        ),
    );
    let numbers: String = (1..=999).map(|number| format!("{number}\n")).collect();
    world.write("sum/1.ans", numbers + ".: .c: large small  large new small");
    for source in ["first", "second"] {
        assert!(world.write("a.toy", source).expect("sum a.toy", "AC", "")["build_ms"].is_number());
    }
}

#[test]
fn a_go_build_does_not_compile_the_standard_library_again() {
    let world = World::with_sum().with_newer_tools();
    if world.has_version("go version", [1, 20]) {
        // `-v` names each package that is compiled, and `--debug` shows what the compiler says.
        world.write("grader.toml", "[languages.go]\nflags = '-v'");
        for (import, compiled) in [("sort", ""), ("encoding/hex", "encoding/hex\n")] {
            let main = "func main() { fmt.Println(3) }";
            world.write("a.go", format!("package main\nimport (\"fmt\"; _ \"{import}\")\n{main}"));
            let report = world.expect("sum a.go --debug", "AC", "");
            assert_eq!(report["warnings"], format!("{compiled}command-line-arguments"));
        }
    }
}
