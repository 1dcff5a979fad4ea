//! Project folders as editors and build tools leave them, under `run` and `grade` alike.

use crate::class::results;
use crate::world::{SUM, World, c_source, column, has};

/// Asserts that both commands accept `class/ann` with these files, and returns the notes.
#[track_caller]
fn accepted(files: &[(&str, &str)]) -> String {
    let world = World::with_sum();
    files.iter().for_each(|(name, content)| _ = world.write(&format!("class/ann/{name}"), content));
    world.c("class/bob.c", SUM);
    let warnings = world.run("run sum class/ann -t 20").exits(0).stderr;
    world.run("grade sum --submissions class --out out -t 20").exits(0);
    let results = results(&world, "out");
    assert_eq!(column(&results, "verdict"), "AC AC", "{results:#}");
    assert_eq!(warnings.is_empty(), results[0]["notes"].is_null(), "{warnings} {results:#}");
    results[0]["notes"][0].as_str().unwrap_or_default().to_owned()
}

const RIVAL: &str = "int main() { return 1; }";

#[test]
fn what_a_build_tool_generated_is_not_the_work() {
    let main = c_source(SUM);
    for generated in [
        &["cmake-build-debug/CMakeFiles/3.27/CompilerIdCXX/CMakeCXXCompilerId.cpp"][..],
        &["any/CMakeCache.txt", "any/main.c"],
        &["CMakeCache.txt", "CMakeLists.txt", "CMakeFiles/id.c"],
        &["build/generated/main.c", "x64/Debug/a.cpp", ".vs/a.c", "vendor/lib/main.c"],
    ] {
        let mut files: Vec<_> = generated.iter().map(|name| (*name, RIVAL)).collect();
        files.push(("work.c", &main));
        assert_eq!(accepted(&files), "");
    }
}

#[test]
fn a_folder_may_still_be_named_like_a_products_or_a_tests() {
    let main = c_source(SUM);
    assert_eq!(accepted(&[("build/a.c", &main)]), "");
    let note = accepted(&[("test/a.c", &main), ("test/tests/b.c", RIVAL)]);
    assert_eq!(note, "test/a.c was graded, and these files were ignored: test/tests/b.c");
}

#[test]
fn sources_find_their_headers_and_tests_are_passed_over() {
    let main = c_source("#include \"add.h\"\n#include <more.h>\n#include \"part.c\"\nMAIN add();");
    let add = format!("#include <stdio.h>\n#include \"add.h\"\nvoid add(void) {{ {SUM} }}");
    let note = accepted(&[
        ("src/main.c", &main),
        ("src/part.c", "int part = 1;"),
        ("src/util/add.c", &add),
        ("include/add.h", "#pragma once\nstruct once { int n; };\nvoid add(void);"),
        ("include/more.h", "#include \"add.h\""),
        ("tests/test.c", RIVAL),
        ("tests/cases.c", "#include <check.h>"),
        ("Makefile", ""),
    ]);
    assert_eq!(
        note,
        "src/main.c was graded, and these files were ignored: tests/cases.c, tests/test.c"
    );
}

#[test]
fn a_python_project_starts_outside_its_environment() {
    if has("python3") {
        let note = accepted(&[
            ("app.py", "from pkg import add\nadd.run()"),
            ("pkg/__init__.py", ""),
            ("pkg/add.py", "def run(): print(sum(map(int, input().split())))"),
            ("env3/pyvenv.cfg", ""),
            ("env3/bin/__main__.py", "print 0"),
            ("venv/lib/site-packages/tool/__main__.py", "print 0"),
            ("tests/test_add.py", "import pytest"),
        ]);
        assert_eq!(note, "app.py was graded, and these files were ignored: tests/test_add.py");
    }
}

#[test]
fn a_java_project_leaves_out_its_unit_tests_but_may_start_in_a_test_class() {
    if has("javac") {
        let start = "public static void main(String[] a) { System.out.println(Adder.sum()); }";
        let adder = "class Adder { static int sum() { return 3; } }";
        let note = accepted(&[
            ("src/main/java/App.java", &format!("class App {{ {start} }}")),
            ("src/main/java/Adder.java", &adder.replace("{ static", &format!("{{ {start} static"))),
            ("src/test/java/AppTest.java", "import org.junit.Test; class AppTest {}"),
        ]);
        assert!(note.ends_with("were ignored: src/test/java/AppTest.java"), "{note}");
        let driver = format!("class AdderTest {{ {start} }}");
        assert_eq!(accepted(&[("Adder.java", adder), ("AdderTest.java", &driver)]), "");
    }
}

#[test]
fn what_is_left_out_counts_towards_no_limit() {
    let names: Vec<_> = (0..10_100).map(|number| format!("node_modules/{number}.js")).collect();
    let generated: Vec<_> = (0..2100).map(|number| format!("build/{number}.c")).collect();
    let main = c_source(SUM);
    let mut files: Vec<_> = names.iter().chain(&generated).map(|name| (&**name, "")).collect();
    files.push(("a.c", &main));
    assert_eq!(accepted(&files), "");
}

#[test]
fn a_tie_is_refused_and_a_hidden_extension_is_named() {
    let world = World::with_sum();
    world.c("two/a.c", SUM).c("two/b.c", SUM).c("hidden/main.c.txt", SUM);
    world.run("run sum two").exits(2).complains("could start in any of a.c, b.c");
    world.run("run sum hidden").exits(2).complains("rename main.c.txt to main.c");
    world.c("two/sum.c", SUM).run("run sum two").exits(0).complains("without a.c, b.c");
}

#[test]
fn unit_tests_and_backups_are_not_linked_in() {
    let main = c_source("#include \"add.h\"\nMAIN add();");
    let add = format!("#include <stdio.h>\nvoid add(void) {{ {SUM} }}");
    let note = accepted(&[
        ("main.c", &main),
        ("add.h", "void add(void);"),
        ("add.c", &add),
        ("backup/add.c", &add),
        ("add_unittest.c", "oops"),
        ("check_add.c", "#include <check.h>\noops"),
    ]);
    assert!(note.contains("backup/add.c") && note.contains("check_add.c"), "{note}");
}

#[test]
fn a_main_script_starts_only_where_it_is_the_program() {
    if has("python3") {
        accepted(&[("main.py", "print_hi('PyCharm')"), ("work.py", "print(3)")]);
        let world = World::with_sum();
        world.case("mul/1", "", "").write("class/ann/main.py", "import sum\nsum.run()");
        world.write("class/ann/sum.py", "def run(): print(3)").write("class/bob/main.py", "");
        world.run("grade sum mul --submissions class --out out").prints("100 AC");
        world.write("class/bob/sum.py", "print(3)");
        world.expect("sum class/bob", "AC", "");
        world.write("class/bob/main.py", "print(4)");
        world.run("run sum class/bob").exits(2).complains("any of main.py, sum.py");
    }
}

#[test]
fn a_python_package_may_import_from_itself() {
    if has("python3") {
        for import in ["from .core import three", "from app.core import three"] {
            let main = format!("{import}\nif __name__ == '__main__': print(three)");
            accepted(&[
                ("src/app/__init__.py", ""),
                ("src/app/__main__.py", &main),
                ("src/app/core.py", "three = 3"),
            ]);
        }
    }
}

#[test]
fn a_folder_with_build_and_run_scripts_is_started_by_them() {
    let world = World::with_sum();
    world.c("work/three.c", "printf(\"%d\\n\", THREE);");
    world.write("work/build", "#!/bin/sh\ncc -DTHREE=3 -o program three.c\n");
    world.write("work/run", "#!/bin/sh\nexec \"$(dirname \"$0\")/program\"\n");
    world.expect("sum work", "AC", "");
    world.write("work/build", "#!/bin/sh\necho broken >&2; exit 1\n");
    world.expect("sum work", "CE", "broken");

    // A student's own shortcut is not meant for a judge.
    world.c("lab/main.c", SUM).write("lab/run", "#!/bin/sh\ncc main.c && ./a.out < mine.txt\n");
    world.expect("sum lab", "AC", "");
}
