//! `grader verify` in a library whose tests name their problems.

use serde_json::Value;

use crate::world::{World, column, has};

const SUM_ADDRESS: &str = "https://judge.yosupo.jp/problem/aplusb";

fn comment(words: &str) -> String {
    format!("// competitive-verifier: {words}\n")
}

fn using(header: &str) -> String {
    format!(
        "#include <stdio.h>\n#include \"{header}\"\n\
         int main() {{ long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }}\n"
    )
}

/// `a` and `b` use `add.h`, and `c` uses `other.h`.
fn library() -> World {
    let world = World::with_sum();
    world
        .write(
            "lib/add.h",
            "#include \"zero.h\"\nlong add(long a, long b) { return a + b + ZERO; }",
        )
        .write("lib/zero.h", "#define ZERO 0")
        .write("lib/other.h", "long add(long a, long b) { return b + a; }")
        .write("test/a.c", format!("#define PROBLEM \"../sum\"\n{}", using("../lib/add.h")))
        .write("test/b.c", comment("LOCALCASE //sum") + &using("lib/add.h"))
        .write("test/c.c", comment("PROBLEM sum") + &using("lib/other.h"))
        .write("contest.c", "#define PROBLEM \"apples\"");
    world
}

fn tests(world: &World, flags: &str, code: i32) -> Value {
    world.run(&format!("verify --format json {flags}")).exits(code).json()["tests"].clone()
}

#[test]
fn only_the_tests_that_a_change_can_affect_run_again() {
    let world = library();
    let first = tests(&world, "", 0);
    assert_eq!(column(&first, "source"), "test/a.c test/b.c test/c.c");
    assert_eq!(column(&first, "status"), "passed passed passed");
    assert_eq!(column(&tests(&world, "", 0), "unchanged"), "true true true");
    world.write("lib/zero.h", "#define ZERO 1");
    let changed = tests(&world, "", 1);
    assert_eq!(column(&changed, "unchanged"), "false false true");
    assert_eq!(column(&changed, "status"), "failed failed passed");
    world
        .run("verify test")
        .exits(1)
        .prints("Next: grader explain test/a.c")
        .prints("3 tests: 1 passed, 2 failed.");
    world.run("explain test/b.c").exits(1).prints("WA on case 1");
    assert_eq!(column(&tests(&world, "test/c.c --rejudge", 0), "unchanged"), "false");
    assert_eq!(column(&tests(&world, "test/c.c -t 3", 0), "unchanged"), "false");
    world.write("sum/1.ans", "4\n");
    assert_eq!(column(&tests(&world, "", 1), "status"), "passed passed failed");
}

#[test]
fn a_problem_that_is_not_here_is_listed_and_never_passes() {
    let world = library().with("XDG_CACHE_HOME", "/nonexistent");
    world.write("more/d.c", comment(&format!("PROBLEM {SUM_ADDRESS}")) + &using("lib/add.h"));
    world
        .run("verify more")
        .exits(2)
        .prints("not available: more/d.c")
        .prints("set `library_checker`");
    world.write("more/e.c", comment("PROBLEM sum") + &comment("IGNORE"));
    world.run("verify").exits(0).prints("5 tests: 3 passed, 1 not available, 1 ignored.");
    world.write("more/f.c", comment("STANDALONE") + "int main() { return 1; }");
    let xml = world.run("verify --format junit").exits(1).stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let totals =
        ["tests", "skipped", "failures"].map(|it| document.root_element().attribute(it).unwrap());
    assert_eq!(totals, ["6", "2", "1"]);
    world.edit("more/f.c", "return 1", "return 0").run("verify more/f.c").exits(0);
}

#[test]
fn no_test_is_passed_over_in_silence_and_none_runs_twice() {
    let world = library();
    world
        .write("more/d.c", format!("#define PROBLEM \"sum\"\n{}", using("lib/add.h")))
        .write("more/e.c", comment("PROBLEM ../smu"))
        .write("more/f.test.c", comment("PROBLME sum"))
        .write("more/g.c", comment("UNITTEST RESULT"));
    let found = tests(&world, "more ./more/d.c", 2);
    assert_eq!(column(&found, "status"), "passed error error ignored");
    let whole = world.absolute("more/d.c");
    assert_eq!(column(&tests(&world, &whole, 0), "unchanged"), "true");
}

#[test]
fn other_ways_to_reach_the_library_are_followed() {
    if !has("python3 node") {
        return;
    }
    let world = World::with_sum();
    let python =
        |imports: &str| format!("# verification-helper: PROBLEM sum\n{imports}\nprint(IT)");
    let by_path = "import os, sys\n\
        sys.path.append(os.path.dirname(__file__) + '/../deep/er')\nfrom far import IT";
    let start = comment("PROBLEM sum");
    let library = [
        ("src/near.py", "IT = 3"),
        ("deep/er/far.py", "IT = 3"),
        ("lib/it.js", "exports.it = 3"),
        ("lib/it.rs", "pub const IT: i32 = 3;"),
        ("lib/all", "int it = 3;"),
    ];
    library.iter().for_each(|(name, text)| _ = world.write(name, text));
    world
        .write("test/a.py", python("try: from near import IT\nexcept KeyError: pass"))
        .write("test/b.py", python(by_path))
        .write("test/c.js", start.clone() + "console.log(require('../lib/it').it)")
        .write(
            "test/d.rs",
            start.clone()
                + "#[path = \"../lib/it.rs\"] mod it;\nfn main() { println!(\"{}\", it::IT) }",
        )
        .write(
            "test/e.c",
            start + "#include <stdio.h>\n#include \"lib/all\"\nint main() { printf(\"%d\", it); }",
        );
    world.run("verify").exits(0).prints("5 tests: 5 passed");
    world.write("deep/er/unused.py", "").run("verify").prints("5 were not run again");
    library.iter().for_each(|(name, _)| _ = world.edit(name, "= 3", "= 4"));
    world.run("verify").exits(1).prints("5 tests: 0 passed, 5 failed");
}

#[test]
fn downloaded_cases_are_found_and_get_the_sources_tolerance() {
    let world = library();
    let address = "https://onlinejudge.u-aizu.ac.jp/problems/0423";
    let usual = "http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id=0423";
    world.write("more/d.c", comment(&format!("PROBLEM {address}")) + &using("lib/add.h"));
    for (cache, hashed) in
        [(".competitive-verifier/cache/problems", usual), (".verify-helper/cache", address)]
    {
        let hash = hex::encode(<md5::Md5 as md5::Digest>::digest(hashed));
        world.case(&format!("{cache}/{hash}/test/1"), "1 2\n", "3.001\n");
        assert_eq!(column(&tests(&world, "more", 1), "status"), "failed");
        world.write("more/e.c", comment("ERROR 0.01") + &world.read("more/d.c"));
        world.expect("more/e.c", "AC", "");
        std::fs::remove_dir_all(world.path(cache)).unwrap();
        std::fs::remove_file(world.path("more/e.c")).unwrap();
    }
}

#[test]
fn library_checker_makes_its_cases_only_for_a_test_that_compiles() {
    if !has("g++") {
        return;
    }
    let world = library();
    let checker = r#"long a, b; fscanf(fopen(argv[2], "r"), "%ld", &a);
        fscanf(fopen(argv[3], "r"), "%ld", &b); return a != b;"#;
    let problem = |name: &str| format!("problems-clone/sample/aplusb/{name}");
    world
        .write("grader.toml", "library_checker = 'problems-clone'")
        .write(&problem("info.toml"), "timelimit = 2.0\n[[tests]]\nname = 'random.cpp'\nnumber = 2")
        .c(&problem("gen/random.cpp"), "printf(\"%s 5\\n\", argv[1]); return 1;")
        .c(&problem("sol/correct.cpp"), crate::world::SUM)
        .c(&problem("checker.cpp"), checker)
        .c(&problem("verifier.cpp"), "")
        .write("test/d.c", comment(&format!("PROBLEM {SUM_ADDRESS}")) + &using("lib/absent.h"));
    // The generator fails, so these verdicts show that it has not run.
    assert_eq!(tests(&world, "test/d.c", 1)[0]["report"]["verdict"], "CE");
    world.expect("problems-clone/sample/aplusb test/d.c", "CE", "absent.h");
    world.edit("test/d.c", "absent", "add");
    assert_eq!(column(&tests(&world, "", 2), "status"), "passed passed passed error");
    world.edit(&problem("gen/random.cpp"), "return 1;", "");
    let found = world.run("verify --format json").exits(0).json();
    assert_eq!(column(&found["tests"], "unchanged"), "true true true false");
    assert_eq!(found["problems"], serde_json::json!([]));
    world.edit(&problem("sol/correct.cpp"), "a + b", "a - b");
    assert_eq!(column(&tests(&world, "", 1), "status"), "passed passed passed failed");
}

#[test]
fn python_and_java_tests_import_from_the_repository() {
    if !has("python3 javac") {
        return;
    }
    let world = World::with_sum();
    let python = "# verification-helper: PROBLEM sum\nfrom lib.ops import add\n\
        if __name__ == '__main__':\n    print(add(*map(int, input().split())))";
    let ops = "package lib; public class Ops {\n\
        public static int add(int a, int b) { return a + b + Zero.IT; } }";
    let java = "package test;\nimport lib.*;\n\
        public class B { public static void main(String[] a) {\n\
        System.out.println(Ops.add(1, 2)); } }";
    world
        .write("lib/ops.py", "from .zero import ZERO\ndef add(a, b): return a + b + ZERO")
        .write("lib/zero.py", "ZERO = 0")
        .write("lib/Ops.java", ops)
        .write("lib/Zero.java", "package lib; class Zero { static int IT = 0; }")
        .write("test/a.test.py", python)
        .write("test/B.java", comment("PROBLEM sum") + java);
    assert_eq!(column(&tests(&world, "", 0), "status"), "passed passed");
    world.edit("lib/zero.py", "0", "1").edit("lib/Zero.java", "0", "1");
    assert_eq!(column(&tests(&world, "", 1), "status"), "failed failed");
}

/// Uses a quarter of a second, which no noise can hide.
const SLOW: &str = "#include <time.h>\n\
    long add(long a, long b) { while (clock() < CLOCKS_PER_SEC / 4); return a + b; }";

#[test]
fn a_slowdown_is_reported_only_if_the_earlier_build_is_faster_now_too() {
    let world = library();
    tests(&world, "test/c.c", 0);
    world.write("lib/other.h", SLOW);
    for _ in 0..2 {
        world.run("verify test/c.c").exits(0).prints("slower: test/c.c: the case 1 takes");
    }
    // Both builds are slow on the changed case, as they would be on a busy machine.
    world.write("lib/other.h", SLOW.replace("while (", "while (a > 1 && "));
    assert!(tests(&world, "test/c.c", 0)[0]["slowdown"].is_null());
    world.case("sum/1", "2 2\n", "4\n").edit("lib/other.h", "a + b", "b + a");
    assert!(tests(&world, "test/c.c", 0)[0]["slowdown"].is_null());
}

#[test]
fn a_problems_own_solutions_keep_their_results_and_times() {
    let world = World::with_sum().with("GRADER_LOG", "1");
    world
        .write("sum/problem.toml", "version = 1\nreference = 'right.c'")
        .write("sum/add.h", "long add(long a, long b) { return a + b; }")
        .write("sum/right.c", using("add.h"));
    world.run("verify sum").exits(0).complains("cache has 0 of 1 results");
    world.run("verify sum").exits(0).complains("cache has 1 of 1 results");
    world.write("sum/add.h", SLOW).run("verify sum").exits(0).prints("right.c has become slower");
}
