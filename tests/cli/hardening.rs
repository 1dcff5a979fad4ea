//! `harden`: faulty variants, the inputs that expose them, and the cases that it saves.

use serde_json::Value;

use crate::world::{World, column, has};

/// The runs end the search, and the time is only a backstop.
const BRIEFLY: &str = "--runs 150 --time 10min";

const LARGEST: &str = r#"#include <stdio.h>
int main(void) {
    int a, b, c;
    scanf("%d %d %d", &a, &b, &c);
    int most = a > b ? a : b;
    if (c > most) most = c;
    printf("%d\n", most);
}
"#;

/// The larger of three, tested only on `1 2 3`.
fn largest(rest: &str) -> World {
    let world = World::new();
    world.write("p/right.c", LARGEST).case("p/cases/sample-1", "1 2 3\n", "3\n");
    world.write("p/problem.toml", format!("version = 1\nreference = 'right.c'\n{rest}"));
    world
}

fn harden(world: &World, flags: &str) -> Value {
    world.run(&format!("harden p {BRIEFLY} --format json {flags}")).json()
}

/// What became of each survivor whose line has this in it.
fn statuses(found: &Value, after: &str) -> String {
    let mut survivors = found["survivors"].as_array().unwrap().clone();
    survivors.retain(|survivor| survivor["after"].as_str().unwrap().contains(after));
    column(&survivors.into(), "status")
}

#[test]
fn saved_cases_kill_all_that_was_exposed_and_catch_an_unseen_mistake() {
    let world = largest("input = 'a b c: -1e6..1e6'");
    world.c(
        "tie.c",
        r#"int a, b, c; scanf("%d %d %d", &a, &b, &c);
        printf("%d\n", a > b && a > c ? a : b > a && b > c ? b : c);"#,
    );
    world.expect("p tie.c", "AC", "");
    let text =
        world.run(&format!("harden p {BRIEFLY}")).exits(1).prints("Mutants of right.c that pass");
    text.prints("    5  int most = a > b ? a : b;").prints("no input found").prints("add --save");
    assert_eq!(world.files("p").len(), 4);

    let first = harden(&world, "--save");
    let count = |found: &Value, key: &str| found[key].as_u64().unwrap() as usize;
    let survivors = first["survivors"].as_array().unwrap();
    assert_eq!(count(&first, "mutants"), count(&first, "killed") + survivors.len());
    assert_eq!(statuses(&first, "short a, b, c"), "exposed");
    assert_eq!(statuses(&first, "if (c >= most)"), "not told apart");
    assert!((1..=12).contains(&count(&first, "saved")), "{first:#}");
    world.expect("p tie.c", "WA", "");
    let verified = world
        .run("verify p")
        .exits(0)
        .prints("checksums match")
        .prints("the cases reach every bound");
    assert!(!verified.stdout.contains("note"), "{}", verified.stdout);

    let second = harden(&world, "");
    assert!(count(&second, "killed") > count(&first, "killed"));
    assert_eq!(
        statuses(&second, "short a, b, c") + &statuses(&second, "if (c >= most)"),
        "not told apart"
    );
}

#[test]
fn the_seed_decides_and_the_number_of_jobs_does_not() {
    let world = World::new();
    // No variant of it reads an unset variable, which would differ from run to run.
    world.write(
        "p/right.c",
        "#include <stdio.h>\nlong n;\n\
         int main(void) { scanf(\"%ld\", &n); puts(n % 7 < 3 ? \"low\" : \"high\"); }",
    );
    world.case("p/1", "1\n", "low\n");
    let cases = |flags: &str| {
        let found = harden(&world, &format!("--reference p/right.c --input 'n: 0..1e12' {flags}"));
        (found["cases"].clone(), found["inputs"].clone())
    };
    let (found, inputs) = cases("-j 1");
    assert!(!found.as_array().unwrap().is_empty());
    assert_eq!((found, inputs), cases("-j 3"));
}

#[test]
fn a_wrong_solution_that_passes_is_exposed_and_then_loses_its_points() {
    let world = largest(
        "input = 'a b c: 0..99'\n[[submission]]\nprogram = 'wrong.sh'\nexpect = 'rejected'\n\
         [[group]]\nname = 'all'\npoints = 100\ncases = ['1']\n",
    );
    world.case("p/cases/1", "0 0 9\n", "9\n").write("p/wrong.sh", "read a b c; echo $c");
    world.run("verify p").exits(1);
    let found = harden(&world, "--save");
    assert_eq!(column(&found["wrong_solutions"], "status"), "exposed");
    assert_eq!(world.judge("p p/wrong.sh")["score"], 0);
    world.run("verify p").exits(0);

    world.write("p/wrong.sh", "tr ' ' '\\n' | sort -n | tail -n 1");
    world.run("harden p --runs 20").exits(1).prints("wrong.sh  no input found");
}

#[test]
fn cases_from_a_guess_need_the_users_word() {
    let world = largest("");
    world.case("p/cases/2", "9 4 6\n", "9\n");
    let before = world.files("p");
    let ran = world.run(&format!("harden p {BRIEFLY} --save")).exits(1);
    ran.prints("The inputs follow this guessed description")
        .prints("Nothing was saved")
        .prints("--trust-guess");
    assert_eq!(world.files("p"), before);
    let found = harden(&world, "--save --trust-guess");
    assert!(found["guessed"] == true && found["saved"] != 0, "{found:#}");
    assert!(world.path("p/cases/harden-1.ans").exists());
}

#[test]
fn no_case_is_kept_that_a_validator_or_an_accepted_solution_objects_to() {
    let world = largest(
        "input = 'a b c: -9..9'\n[[validator]]\nprogram = 'valid.sh'\n\
         [[submission]]\nprogram = 'last.sh'\nexpect = 'AC'\n",
    );
    world.write("p/valid.sh", "read a b c; [ $a != 9 ]");
    world.write("p/last.sh", "read a b c; echo $c");
    let found = harden(&world, "--save");
    let notes = found["notes"].to_string();
    assert!(
        notes.contains("the accepted last.sh gets WA") && notes.contains("a validator rejected"),
        "{notes}"
    );
    assert_ne!(found["saved"], 0);
    world.run("verify p").exits(0);
}

#[test]
fn a_smaller_array_takes_a_long_input_and_what_does_not_compile_counts_for_nothing() {
    let world = World::new();
    world.write(
        "p/right.c",
        r#"#include <stdio.h>
        int a[3000];
        int main(void) {
            const int first = 0;
            int n, last = 0;
            scanf("%d", &n);
            for (int i = 0; i < n; i++) scanf("%d", &a[i]);
            last = a[n - 1];
            printf("%d\n", a[first] + last);
        }"#,
    );
    world.case("p/1", "2\n1 2\n", "3\n");
    let found = harden(&world, "--reference p/right.c --input 'n: 1..3000; a[n]: 1..9'");
    assert_eq!(statuses(&found, "a[1500]"), "exposed");
    assert!(found["not_compiled"] != 0 && statuses(&found, "first = a[").is_empty(), "{found:#}");
}

#[test]
fn an_unshrunk_case_catches_what_takes_many_data_sets() {
    let world = World::new();
    let source = |bound: &str| {
        format!(
            r#"int t, a, b; scanf("%d", &t);
            for (int i = 0; i < {bound}; i++) {{
                scanf("%d %d", &a, &b);
                printf("%d\n", a % 97 == 3 ? b + 1 : b);
            }}"#
        )
    };
    world.c("right.c", &source("t")).c("tired.c", &source("t && i < 12"));
    world.case("p/1", "1\n1 2\n", "2\n");
    let found =
        harden(&world, "--reference right.c --save --input 't: 1..99; sets t { a b: 0..1e9 }'");
    assert!(found["notes"].to_string().contains("was not shrunk"), "{found:#}");
    world.expect("p tired.c", "WA", "");
}

#[test]
fn no_case_is_kept_for_a_variant_that_is_slower_but_in_time() {
    let world = World::new();
    world.write(
        "right.c",
        "#include <stdio.h>\n#include <time.h>\n#define PAUSE while (clock() < 150000) {}\n\
         int main(void) {\n int n;\n scanf(\"%d\", &n);\n if (n == 4) { PAUSE }\n puts(\"x\");\n}",
    );
    world.case("p/1", "1\n", "x\n").case("p/2", "5\n", "x\n");
    let flags =
        "--reference right.c --input 'n: 1..5 where n != 4' --runs 16 --time 10min --time-limit 5s";
    let found = world.run(&format!("harden p {flags} --format json")).exits(0).json();
    assert!(found["stopped"] != 0 && found["cases"] == serde_json::json!([]), "{found:#}");
}

#[test]
fn python_and_cpp_have_variants_too() {
    if !has("python3 g++") {
        return;
    }
    let world = World::new();
    world
        .case("p/1", "5\n", "5\n")
        .write("abs.py", "n = int(input())\nif n < 0:\n    n = 0 - n\nprint(n)\n");
    world.write(
        "abs.cpp",
        "#include <iostream>\nint main() {\n    long long n;\n    std::cin >> n;\n\
         if (n < 0) n = 0 - n;\n    std::cout << n;\n}\n",
    );
    let of = |source: &str| {
        let line = format!("harden p --runs 50 --reference {source} --input 'n: -1e12..1e12'");
        world.run(&format!("{line} --time 10min --format json")).exits(1).json()
    };
    assert_eq!(statuses(&of("abs.py"), "n = 0 + n"), "exposed");
    let found = of("abs.cpp");
    assert_eq!([statuses(&found, "n = 0 + n"), statuses(&found, "int n;")], ["exposed"; 2]);
}

#[test]
fn an_interactive_problem_is_hardened_without_answers() {
    let world = World::new();
    world.run("new p --kind interactive").exits(0);
    let found = harden(&world, "--case 'sample-*' --save=more");
    assert!(found["killed"] != 0 && found["saved"] != 0, "{found:#}");
    assert!(world.files("more").iter().all(|name| name.ends_with(".in")));
    assert!(!world.path("p/pins.toml").exists());
}

#[test]
fn what_cannot_be_measured_is_said() {
    let world = largest("input = 'a b c: 0..9'");
    let found = world.run("harden p --time 1ms --format json").json();
    assert!(found["untried"] != 0 && found["notes"].to_string().contains("time ran out"));
    assert!(!found.to_string().contains("not told apart"), "{found:#}");
    world
        .write("echo.sh", "echo 3")
        .run("harden p --reference echo.sh")
        .exits(2)
        .complains("not in C, C++, Python, Java or Rust");
    world.write("p/cases/sample-1.ans", "4\n");
    world.run("harden p").exits(2).complains("the reference right.c gets WA on sample-1");
}

#[test]
fn a_generator_can_supply_the_inputs() {
    let world = World::new();
    world.case("p/1", "1 2\n", "2\n").write("pairs.sh", "echo $((700 + $1)) 3\n");
    world.c("right.c", "int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a > b ? a : b);");
    let line = "harden p --reference right.c --generator pairs.sh --runs 8 --time 5min --save";
    world.run(line).exits(0);
    assert_eq!([world.read("p/harden-1.in"), world.read("p/harden-1.ans")], ["701 3\n", "701\n"]);
    world.write("pairs.sh", "echo 1 2\n").run(line).prints("made the same input each time");
    world.run(&line.replace("pairs.sh", "absent.sh")).exits(2).complains("absent.sh");
}
