//! A grade never rests on a doubt: `grade` chooses correctly, or it holds the grade back.

use crate::class::results;
use crate::world::{Ran, SUM, World, c_source, column, has};

const ADD: &str = "read a b; echo $((a + b))\n";
const ADD_PY: &str = "print(sum(map(int, input().split())))\n";

fn grade(world: &World, options: &str) -> Ran {
    world.write("roster.csv", "Name,Grade\nAnn,\nBob,\n");
    world.run(&format!("grade {options} --submissions class --roster roster.csv --out out"))
}

/// The cells of Ann and Bob in import.csv.
fn cells(world: &World) -> Vec<String> {
    let cell = |row: &str| row.split_once(',').unwrap().1.to_owned();
    world.read("out/import.csv").lines().skip(1).map(cell).collect()
}

#[track_caller]
fn is_held(ran: Ran, words: &str) -> Ran {
    let listed = ran.stdout.split_once("Needs your attention").map_or("", |parts| parts.1);
    assert!(listed.contains("no grade yet for Ann") && listed.contains(words), "{ran:#?}");
    ran
}

#[test]
fn an_untouched_starter_file_is_passed_over() {
    let world = World::with_sum();
    world.c("class/ann/lab.c", SUM).write(
        "class/ann/main.c",
        "#include <stdio.h>\n\nint main(void) {\n    printf(\"Hello, World!\\n\");\n}\n",
    );
    world.write("class/bob/work.sh", ADD);
    grade(&world, "sum").exits(0).prints("lab.c was graded, and these files were ignored: main.c");
    assert_eq!(cells(&world), ["100", "100"]);
}

#[test]
fn the_starters_of_python_and_java_editors_are_passed_over() {
    if has("python3 javac") {
        let world = World::with_sum();
        let greeting = "def print_hi(name):\n    print(f'Hi, {name}')\n\n\n\
                        if __name__ == '__main__':\n    print_hi('PyCharm')\n";
        world.write("class/ann/main.py", greeting).write("class/ann/week2.py", ADD_PY);
        let class = |name: &str, body: &str| {
            let main = format!("public static void main(String[] args) {{ {body} }}");
            world.write(&format!("class/bob/src/{name}.java"), format!("class {name} {{ {main} }}"))
        };
        class("Main", r#"System.out.println("Hello and welcome!");"#);
        class("Week2", "System.out.println(new java.util.Scanner(System.in).nextInt() + 2);");
        grade(&world, "sum").exits(0);
        assert_eq!(cells(&world), ["100", "100"]);
    }
}

#[test]
fn another_program_that_would_earn_more_holds_the_grade_back() {
    let world = World::with_sum();
    let wrong = r#"int a; scanf("%d", &a); printf("%d\n", a);"#;
    world.c("class/ann/main.c", wrong).c("class/ann/fixed.c", SUM);
    // Bob's other program is no better, so nothing is in doubt.
    world.c("class/bob/main.c", wrong).c("class/bob/again.c", wrong);
    is_held(grade(&world, "sum").exits(0), "fixed.c would earn more");
    assert_eq!(cells(&world), ["", "0"]);
    assert!(world.read("out/grades.csv").contains("\nAnn,,"), "{}", world.read("out/grades.csv"));
    assert!(world.read("out/feedback/Ann.txt").contains("no grade until your teacher"));

    let decision = "student = \"Ann\"\nproblem = \"sum\"\nscore = 90\nreason = \"fixed.c counts\"";
    world.write("out/adjustments.toml", format!("version = 1\n[[adjustment]]\n{decision}\n"));
    assert!(!grade(&world, "sum").exits(0).stdout.contains("no grade yet"));
    assert_eq!(cells(&world), ["90", "0"]);
}

#[test]
fn a_second_copy_of_a_file_is_no_second_student() {
    for copy in ["ann (1).sh", "ann(2).sh", "ann - Copy.sh", "ann copy.sh"] {
        let world = World::with_sum();
        world.write("class/ann.sh", "echo 0\n").write(&format!("class/{copy}"), ADD);
        // Copies that are the same leave no doubt.
        world.write("class/bob.sh", ADD).write("class/bob (1).sh", ADD);
        is_held(grade(&world, "sum").exits(0).prints("2 students graded"), copy);
        assert_eq!(cells(&world), ["", "100"]);
    }
}

#[test]
fn an_archive_named_for_one_problem_may_hold_the_others() {
    let world = World::with_sum();
    world.case("twice/1", "4\n", "8\n");
    let twice = b"read a; echo $((2 * a))\n";
    world.zip("class/ann/sum.zip", &[("sum.sh", ADD.as_bytes()), ("twice.sh", twice)]);
    world.write("class/bob/sum/sum.sh", ADD).write("class/bob/sum/twice.sh", twice);
    grade(&world, "sum twice").exits(0);
    assert_eq!(cells(&world), ["200", "200"]);
}

#[test]
fn stray_files_in_a_download_are_not_students() {
    let world = World::with_sum();
    world.write("class/ann.sh", ADD).write("class/bob.sh", ADD);
    for stray in ["README.txt", "index.html", "marks.xlsx", "~$plan.docx", "bob.sh.bak"] {
        world.write(&format!("class/{stray}"), "text\n");
    }
    world.run("grade sum --submissions class --out out").exits(0).prints("2 students graded");
    assert_eq!(column(&results(&world, "out"), "student"), "ann bob");
}

#[test]
fn work_in_a_document_is_held_back_and_not_taken_for_absence() {
    let world = World::with_sum();
    world.write("class/Ann.docx", "my program").write("class/bob.sh", ADD);
    grade(&world, "sum").exits(0).prints("Needs your attention").prints("Ann");
    assert_eq!(cells(&world), ["", "100"]);
}

#[test]
fn the_teachers_driver_starts_whatever_the_students_file_is_called() {
    if has("python3") {
        let world = World::new();
        world.case("square/1", "7\n", "49\n").write(
            "checks.py",
            "import glob, os, runpy\n\
             own = [p for p in glob.glob(os.path.dirname(__file__) + '/*.py') if p != __file__]\n\
             print(runpy.run_path(own[0])['square'](int(input())))\n",
        );
        let work = "def square(n):\n    return n * n\n";
        world.write("class/ann/main.py", work).write("class/bob/task.py", work);
        grade(&world, "square --grader-file checks.py").exits(0);
        assert_eq!(cells(&world), ["100", "100"]);
    }
}

#[test]
fn a_teachers_library_with_a_demo_does_not_replace_the_students_program() {
    if has("python3") {
        let world = World::with_sum();
        world.write(
            "adding.py",
            "def add(a, b):\n    return a + b\nif __name__ == '__main__':\n    print('demo')\n",
        );
        let work = "import adding\nprint(adding.add(*map(int, input().split())))\n";
        world.write("class/ann/main.py", work).write("class/bob/task.py", work);
        grade(&world, "sum --grader-file adding.py").exits(0);
        assert_eq!(cells(&world), ["100", "100"]);
    }
}

#[test]
fn a_project_can_read_its_own_data_files() {
    let world = World::with_sum();
    let reads = r#"int k; fscanf(fopen("data/extra.txt", "r"), "%d", &k); printf("%d\n", k);"#;
    world.c("class/ann/main.c", reads).write("class/ann/data/extra.txt", "3\n");
    world.write("class/bob/run.sh", "cat table.csv\n").write("class/bob/table.csv", "3\n");
    grade(&world, "sum").exits(0);
    assert_eq!(cells(&world), ["100", "100"]);
    world.write("class/bob/table.csv", "4\n");
    grade(&world, "sum").exits(0);
    assert_eq!(cells(&world), ["100", "0"]);
}

#[test]
fn data_files_are_found_beside_the_source_and_as_resources() {
    if has("python3 javac") {
        let world = World::with_sum();
        world.write("class/ann/n.txt", "3\n").write(
            "class/ann/main.py",
            "import pathlib\nprint((pathlib.Path(__file__).parent / 'n.txt').read_text())\n",
        );
        world.write("class/bob/src/main/resources/n.txt", "3\n").write(
            "class/bob/src/main/java/lab/App.java",
            "package lab;\npublic class App { public static void main(String[] a) throws Exception \
             { App.class.getResourceAsStream(\"/n.txt\").transferTo(System.out); } }\n",
        );
        grade(&world, "sum").exits(0);
        assert_eq!(cells(&world), ["100", "100"]);
    }
}

#[test]
fn a_project_that_holds_the_cases_cannot_read_their_answers() {
    let world = World::new();
    world.case("lab/tests/1", "1 2\n", "3\n").write("lab/main.sh", "cat tests/1.ans\n");
    world.expect("lab/tests lab", "RE", "");
}

#[test]
fn a_makefile_that_needs_what_the_machine_lacks_gets_no_grade() {
    if has("make") {
        for (recipe, lacking) in
            [("nowhere-cc -o m m.c", "nowhere-cc"), ("cc -o m m.c -lnowhere", "-lnowhere")]
        {
            let world = World::with_sum();
            world.c("class/ann/m.c", SUM).write("class/ann/Makefile", format!("m:\n\t{recipe}\n"));
            world.c("class/bob/m.c", "oops").write("class/bob/Makefile", "m:\n\tcc -o m m.c\n");
            is_held(grade(&world, "sum --make").exits(2), lacking);
            assert_eq!(cells(&world), ["", "0"]);
        }
    }
}

#[test]
fn a_library_that_is_not_installed_holds_the_grade_back() {
    let world = World::with_sum();
    world.c("class/bob.c", "#include <studio.h>\nMAIN").write("class/ann/mine.h", "");
    for header in ["<courselib.h>", "<conio.h>", "\"Mine.h\""] {
        world.write("class/ann/a.c", format!("#include {header}\n{}", c_source(SUM)));
        is_held(grade(&world, "sum").exits(0), &header[1..header.len() - 1]);
        assert_eq!(cells(&world), ["", "0"]);
    }
}

#[test]
fn a_checker_that_lies_unused_holds_wrong_answers_back() {
    let world = World::with_sum();
    world.c("sum/checker.c", "").write("class/ann.sh", "echo 4\n").write("class/bob.sh", ADD);
    is_held(grade(&world, "sum").exits(0), "checker");
    assert_eq!(cells(&world), ["", "100"]);
}

#[test]
fn different_exceptions_are_different_mistakes() {
    if has("python3") {
        let world = World::with_sum();
        for (name, source) in
            [("ann", "[][0]"), ("bob", "int('x')"), ("cy", "[1][5]"), ("dee", "pritn()")]
        {
            world.write(&format!("class/{name}.py"), source);
        }
        let ran = world.run("grade sum --submissions class --out out").exits(0);
        let groups: Vec<_> = ran.stdout.lines().filter(|line| line.contains("the same")).collect();
        assert!(matches!(groups[..], [only] if only.contains("IndexError")), "{ran:#?}");
        assert!(groups[0].contains("2 students"), "{groups:?}");
        assert!(world.read("out/feedback/dee.txt").contains("1 runtime error (NameError)"));
    }
}

#[test]
fn a_spare_source_that_breaks_the_build_costs_no_points() {
    let world = World::with_sum();
    let (add, broken) = ("int add(int a, int b) { return a + b; }\n", "int half(\n");
    for student in ["ann", "bob"] {
        world.c(&format!("class/{student}/main.c"), "int add(); MAIN printf(\"%d\", add(1, 2));");
        world.write(&format!("class/{student}/add.c"), add);
    }
    world.write("class/bob/add 2.c", add).write("class/bob/add - Kopie.c", "int add;");
    for (spare, text) in [("add_old.c", "int add() { return 0; }"), ("notes.c", broken)] {
        world.write(&format!("class/ann/{spare}"), text);
        is_held(grade(&world, "sum").exits(0), &format!("it compiles without {spare}"));
        assert_eq!(cells(&world), ["", "100"]);
        std::fs::remove_file(world.path(&format!("class/ann/{spare}"))).unwrap();
    }
    // A source that the program needs is no spare one.
    grade(world.write("class/ann/add.c", broken), "sum").exits(0);
    assert_eq!(cells(&world), ["0", "100"]);
}

#[test]
fn a_starter_file_is_not_graded_in_place_of_work_that_is_hard_to_find() {
    if has("python3") {
        let world = World::with_sum();
        world.write("class/ann/main.py", "print('Hello, world!')").write("class/bob/main.py", "");
        world.write("class/ann/lab.py.txt", ADD_PY).write("class/bob/.venv/lab.py", ADD_PY);
        world.write("class/bob/.venv/lib/python3/site.py", "print(0)");
        is_held(grade(&world, "sum").exits(0), "lab.py.txt").prints(".venv/lab.py would earn more");
        assert_eq!(cells(&world), ["", ""]);
        std::fs::remove_file(world.path("class/bob/main.py")).unwrap();
        grade(&world, "sum").exits(0);
        assert_eq!(cells(&world), ["", "100"]);
    }
}

#[test]
fn a_data_file_that_is_named_as_on_windows_holds_the_grade_back() {
    let reads = |name: &str| {
        format!(r#"char name[99]; sprintf(name, "{name}", 1); putchar(fgetc(fopen(name, "r")));"#)
    };
    for (written, stored, reason) in [
        ("Words.txt", "words.txt", "other capital letters"),
        (r"data\\words.txt", "data/words.txt", "works only on Windows"),
        ("input%d.txt", "input1.txt", "with its own input1.txt"),
    ] {
        let world = World::with_sum();
        world.c("class/ann/a.c", &reads(written)).write(&format!("class/ann/{stored}"), "3");
        world.c("class/bob/a.c", &reads("absent.txt")).write("class/bob/words.txt", "3");
        is_held(grade(&world, "sum").exits(0), reason);
        assert_eq!(cells(&world), ["", "0"]);
    }
}

#[test]
fn a_changed_header_that_the_problem_replaces_holds_a_compile_error_back() {
    let world = World::with_sum();
    let uses = "#include \"sum.h\"\nMAIN printf(\"%d\", THREE);";
    world.write("sum.h", "// Given\n").c("class/ann/a.c", uses).c("class/bob/a.c", uses);
    world.write("class/ann/sum.h", "#define THREE 3\n").write("class/bob/sum.h", "// Given\r\n");
    is_held(grade(&world, "sum --grader-file sum.h").exits(0), "changed sum.h");
    assert_eq!(cells(&world), ["", "0"]);
}

#[test]
fn a_class_in_a_package_that_the_driver_is_not_in_is_held_back() {
    if has("javac") {
        let world = World::with_sum();
        let main = "public static void main(String[] a) { System.out.println(Calc.three()); }";
        world.write("Driver.java", format!("public class Driver {{ {main} }}"));
        let class = "public class Calc { public static int three() { return 3; } }";
        world.write("class/ann/src/org/example/Calc.java", format!("package org.example;{class}"));
        world.write("class/bob/src/Calc.java", class);
        is_held(grade(&world, "sum --grader-file Driver.java").exits(0), "package org.example");
        assert_eq!(cells(&world), ["", "100"]);
    }
}

#[test]
fn the_same_doubts_hold_under_make() {
    if has("make") {
        let world = World::with_sum();
        let makefile = "m:\n\t-nowhere-format m.c\n\tcc -o m m.c\n";
        world.c("class/ann/m.c", "").c("class/ann/m (1).c", SUM).c("class/bob/m.c", "oops");
        world.write("class/ann/Makefile", makefile).write("class/bob/Makefile", makefile);
        is_held(grade(&world, "sum --make").exits(0), "m (1).c");
        assert_eq!(cells(&world), ["", "0"]);
        world.c("class/ann/m.c", SUM).edit("class/ann/Makefile", "-nowhere-format", "cc -o n");
        is_held(grade(&world, "sum --make").exits(0), "several programs");
    }
}

#[test]
fn with_several_problems_only_a_file_that_may_be_meant_holds_a_grade_back() {
    let world = World::with_sum();
    world.case("twice/1", "4\n", "8\n").c("class/ann/sum.c", SUM).c("class/bob/sum.c", SUM);
    world.c("class/bob/sum_old.c", "").c("class/bob/main.c", "");
    world.write("class/bob/main.c", "int main() { puts(\"Hello, World!\"); }");
    world.c("class/ann/second.c.txt", r#"puts("8");"#);
    is_held(grade(&world, "sum twice").exits(0), "second.c.txt");
    assert_eq!(cells(&world), ["", "100"]);
    world.c("class/ann/twice.c", "").c("class/ann/double.c", r#"puts("8");"#);
    is_held(grade(&world, "sum twice").exits(0), "double.c would earn more");
}
