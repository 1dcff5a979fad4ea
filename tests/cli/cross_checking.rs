//! What a class's results tell beyond the grades: wrong programs that passed, common mistakes, and
//! sources for a detector of similarity.

use serde_json::Value;

use crate::class::{course, results};
use crate::world::{Ran, SUM, World, column, has};

const GRADE: &str = "grade sum --submissions class --reference right.c";
const DESCRIBED: &str = "--input 'a b: -1e12..1e12' --cross-check=60";

fn class() -> World {
    let world = course();
    world
        .c("right.c", SUM)
        .c("class/ann.c", SUM)
        .c("class/bob.c", &SUM.replace("a + b", "labs(a) + b"));
    world.c("class/cy.c", &SUM.replace("a + b", "(long)(int)(a + b)")).c("class/dee.c", "");
    world.c("class/eve.c", &SUM.replace("a + b", "a < 0 ? -1 / (a < 0) * 7 : a + b"));
    world
}

fn book(world: &World, folder: &str) -> Value {
    serde_json::from_str(&world.read(&format!("{folder}/results.json"))).unwrap()
}

#[test]
fn wrong_programs_get_a_shrunk_input_and_a_few_cases_catch_them_all() {
    let world = class();
    world.run(&format!("{GRADE} --out plain")).exits(0);
    let ran = world.run(&format!("{GRADE} {DESCRIBED} --out out")).exits(0);
    ran.prints("3 of 4 accepted programs fail");
    assert_eq!(world.read("out/grades.csv"), world.read("plain/grades.csv"));
    assert_eq!(world.read("out/feedback/bob.txt"), world.read("plain/feedback/bob.txt"));
    let found = results(&world, "out");
    let of = |place: usize, field: &str| found[place]["counterexample"][field].clone();
    assert_eq!([of(1, "input"), of(1, "expected"), of(1, "actual")], ["-1 0\n", "-1\n", "1"]);
    assert!(of(0, "input").is_null() && of(3, "input").is_null() && of(2, "guessed") == false);

    // With every student's build gone, a second run needs none.
    let built = || world.files("cache").into_iter().filter(|name| name.ends_with("program.bin"));
    built().for_each(|name| std::fs::remove_file(world.path("cache").join(name)).unwrap());
    world.run(&format!("{GRADE} {DESCRIBED} --out again")).exits(0);
    assert_eq!((built().count(), book(&world, "again")), (1, book(&world, "out")));
    for shard in 1..=2 {
        world.run(&format!("{GRADE} {DESCRIBED} --out p{shard} --shard {shard}/2")).exits(0);
    }
    world.run("merge p1 p2 --out joined").exits(0).prints("3 of 4 accepted programs fail");

    let proposed = world.files("out/proposed-cases");
    assert!((2..=4).contains(&proposed.len()), "{proposed:?}");
    proposed
        .iter()
        .for_each(|name| _ = world.write(name, world.read(&format!("out/proposed-cases/{name}"))));
    world.run(&format!("{GRADE} --out out")).exits(0);
    assert_eq!(column(&results(&world, "out"), "verdict"), "AC WA WA WA WA");
    assert!(!world.path("out/proposed-cases").exists());
}

#[test]
fn a_guess_is_labelled_and_a_fault_of_the_problem_costs_no_grade() {
    let world = class();
    world.c("class/bob.c", &SUM.replace("a + b", "a == 1 || a == 1000 ? a + b : 0"));
    world
        .run(&format!("{GRADE} --out out --cross-check=40"))
        .exits(0)
        .prints("follow this guessed description");
    assert_eq!(results(&world, "out")[1]["counterexample"]["guessed"], true);
    let ran = world.run("grade sum --submissions class --out out --cross-check").exits(0);
    ran.prints("sum was not cross-checked: it has no reference");
    world.c("right.c", r#"puts("0");"#);
    world.run(&format!("{GRADE} {DESCRIBED} --out out")).exits(0).prints("fails the stored case");
    assert_eq!(column(&results(&world, "out"), "score"), "100 100 100 0 100");
    assert!(!world.read("out/results.json").contains("counterexample"));
}

#[test]
fn failing_programs_are_grouped_by_their_mistake() {
    let world = course();
    let prompting = |prompt: &str| format!(r#"printf("{prompt}: "); {SUM}"#);
    for (student, body) in [
        ("a1", prompting("Enter a and b")),
        ("a2", prompting("Two numbers")),
        ("a3", prompting("Input")),
        ("b1", SUM.replace("a + b", "a - b")),
        ("b2", SUM.replace("a + b", "-b + a")),
        ("c1", "first = 1;".to_owned()),
        ("c2", "second = 1;".to_owned()),
        // They agree up to their first difference from the answer, and no further.
        ("d1", r#"puts("7\n8");"#.to_owned()),
        ("d2", r#"puts("7\n9");"#.to_owned()),
    ] {
        world.c(&format!("class/{student}.c"), &body);
    }
    world
        .run("grade sum --submissions class --out out")
        .exits(0)
        .prints("3 students  sum  the program prints extra text");
    let groups = column(&book(&world, "out")["mistakes"], "students");
    assert_eq!(groups, r#"["a1","a2","a3"] ["b1","b2"] ["c1","c2"]"#);
}

#[test]
fn a_detector_finds_the_copy_among_the_sources() {
    let world = World::with_sum();
    let original = "#include <stdio.h>\nint main(void) {\n long total = 0, next;\n \
        while (scanf(\"%ld\", &next) == 1) { if (next > 0) total += next; else total -= -next; }\n \
        printf(\"%ld\\n\", total);\n return 0;\n}\n";
    world.write("class/ann/main.c", original).write("class/ann/old/main.c", "int main() {}");
    world.write("class/bob.c", original.replace("total", "s")).c("class/cy.c", SUM);
    world.run("grade sum --submissions class").exits(0);
    assert_eq!(
        world.files("grades/similarity"),
        ["sum/ann/main.c", "sum/bob/bob.c", "sum/cy/cy.c"]
    );
    assert_eq!(world.read("grades/similarity/sum/ann/main.c"), original);
    if has("compare50") {
        let manual = include_str!("../../docs/classes.md");
        let line = manual.lines().find(|line| line.starts_with("compare50 ")).unwrap();
        let mut shell = world.prepare(std::process::Command::new("sh"));
        Ran::of(shell.args(["-c", line]).spawn().unwrap()).exits(0);
        let best = world.read("similar/match_1.html");
        assert!(best.contains("sum/ann") && best.contains("sum/bob") && !best.contains("sum/cy"));
    }
}

#[test]
fn the_reason_for_no_cross_check_is_short_and_says_what_to_do() {
    if has("python3") {
        let world = World::new();
        world.case("p/1", "abs(-4)\n", "4\n").case("p/2", "max([1,9])+len('ab')\n", "11\n");
        let source = "print(eval(input()))\n";
        world.write("right.py", source).write("class/ann.py", source);
        let line = "grade p --submissions class --reference right.py --cross-check=10";
        let ran = world.run(line).exits(0);
        let reason = ran.stdout.lines().find(|line| line.contains("not cross-checked")).unwrap();
        assert!(reason.contains("Describe") && reason.len() < 300, "{reason}");
        assert!(!reason.contains("Traceback") && !reason.contains("\\n"), "{reason}");
    }
}

#[test]
fn a_generator_can_supply_the_inputs() {
    let world = World::with_sum();
    world.c("right.c", SUM).c("class/ann.c", SUM).c("class/bob.c", r#"puts("3");"#);
    world.write("pairs.sh", "echo $((700 + $1)) 3\n");
    let line = "grade sum --submissions class --reference right.c --generator pairs.sh";
    world.run(&format!("{line} --cross-check=5 --out out")).exits(0);
    let found = results(&world, "out");
    assert!(found[0]["counterexample"].is_null());
    assert_eq!(found[1]["counterexample"]["input"], "701 3\n");
    assert_eq!(found[1]["counterexample"]["guessed"], false);
}

#[test]
fn a_counterexample_is_not_shrunk_to_another_bug() {
    let world = World::with_sum();
    let crashes = "if (a > 500) return 3; if (a > 20) return 4;";
    let sum = r#"int a, b; scanf("%d %d", &a, &b); CRASHES printf("%d\n", a + b);"#;
    world.c("right.c", SUM).c("class/ann.c", &sum.replace("CRASHES", crashes));
    world.write("pairs.sh", "echo $((700 + $1)) 3\n");
    let line = "grade sum --submissions class --reference right.c --generator pairs.sh";
    world.run(&format!("{line} --input 'a b: 1..999' --cross-check=5 --out out")).exits(0);
    assert_eq!(results(&world, "out")[0]["counterexample"]["input"], "501 1\n");
}
