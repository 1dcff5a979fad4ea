//! Each program gets its own cases, with their arguments and files.

use crate::world::{World, column};

const ADD: &str = "read a b; echo $((a + b))\n";

#[test]
fn programs_that_share_a_folder_get_the_cases_named_for_them() {
    for (input, answer) in [
        ("X_input0.txt", "X_output0.txt"),
        ("X_1.in", "X_1.ans"),
        ("X1.in", "X1.out"),
        ("tests/X/1.in", "tests/X/1.ans"),
    ] {
        let world = World::new();
        for (problem, given, wanted) in [("A", "1 2\n", "3\n"), ("B", "word\n", "word\n")] {
            world.write(&input.replace('X', problem), given);
            world.write(&answer.replace('X', problem), wanted);
        }
        world.write("A.sh", ADD).write("B.sh", "cat\n").write("A_slow.sh", ADD);
        for program in ["A.sh", "B.sh", "A_slow.sh"] {
            assert_eq!(column(&world.judge(program)["cases"], "verdict"), "AC", "{input}");
        }
        world.run("explain A.sh").exits(0).prints("no case fails");
        match input.starts_with("X_") {
            // An editor has named them, so nothing is guessed.
            true => assert_eq!(world.run("run A.sh").stderr, ""),
            false => drop(
                world
                    .run("run A.sh")
                    .complains("their names belong to other")
                    .complains("--case '*'"),
            ),
        }
        world.run("run A.sh --case '*'").exits(1);
        assert_eq!(
            world.run("run . B.sh --format gradescope").json()["tests"][1]["status"],
            "passed"
        );
        world
            .write("C.sh", "cat\n")
            .run("run C.sh")
            .exits(2)
            .complains("no case is named for C.sh");
    }
}

#[test]
fn a_case_that_stress_saves_belongs_to_its_program() {
    let world = World::new();
    world.case("round/A_1", "1 2\n", "3\n").case("round/B_1", "word\n", "word\n");
    world.write("round/A.sh", "echo 3\n").write("round/B.sh", "cat\n").write("brute.sh", ADD);
    world.run("stress round/A.sh --reference brute.sh --input 'a b: 1..9' --save").exits(1);
    assert_eq!(column(&world.judge("round/A.sh")["cases"], "name"), "A-stress-1 A_1");
    assert_eq!(column(&world.judge("round/B.sh")["cases"], "name"), "B_1");
}

/// A problem whose programs need an argument and a file.
fn with_arguments() -> World {
    let world = World::new();
    world.case("p/sample-1", "2\n", "16\n").write("p/sample-1.args", "'k file.txt' 3\n");
    world.write("p/sample-1.files/k file.txt", "10\n");
    world.write("right.sh", "read n; read k < \"$1\"; echo $((n * $2 + k))\n");
    world.write("wrong.sh", "read n; read k < \"$1\"; echo $((2 * $2 + k))\n");
    world
}

#[test]
fn new_and_exported_cases_keep_their_arguments_and_files() {
    let world = with_arguments();
    let options = "--reference right.sh --input 'n: 1..9'";
    world.run(&format!("gen p {options} --count 2")).exits(0);
    world.feed("add p --reference right.sh", "4\n").exits(0).prints("arguments and files");
    world.run(&format!("stress p wrong.sh {options} --save")).exits(1).prints("'k file.txt' 3");
    world.run("gen p --out copy").exits(0);
    for folder in ["p", "copy"] {
        world.run(&format!("run {folder} right.sh")).exits(0).prints("5 of 5 passed");
    }
    assert_eq!(world.read("copy/added-1.ans"), "22\n");
    world.run("export p --to icpc --out old").exits(2).complains("2025-09");
    world.run("export p --to icpc --format-version 2025-09 --out new").exits(0);
    world.run("run new right.sh").exits(0).prints("5 of 5 passed");
}

#[test]
fn hardened_cases_keep_their_arguments() {
    let world = World::new();
    world.case("p/1", "1\n", "3\n").write("p/1.args", "3\n");
    world.c("right.c", "int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n * atoi(argv[1]));");
    let line = "harden p --reference right.c --input 'n: 1..9' --runs 20 --time 5min --save";
    world.run(line).exits(0).prints("Saved p/harden-1.in");
    assert_eq!(world.read("p/harden-1.args").trim(), "3");
    world.run("run p right.c").exits(0);
}

#[test]
fn a_samples_arguments_and_files_are_shown_wherever_its_input_is() {
    let world = with_arguments();
    world.write("class/ann.sh", "echo 0\n").run("grade p --submissions class --out out").exits(0);
    for text in [
        world.read("out/feedback/ann.txt"),
        world.run("run p class/ann.sh --format gradescope").stdout,
        world.run("show p").stdout,
        world.run("explain p class/ann.sh").stdout,
    ] {
        assert!(text.contains("'k file.txt' 3") && text.contains("ile k file.txt"), "{text}");
    }
}

#[test]
fn a_case_without_an_answer_counts_for_nothing_in_every_format() {
    let world = World::new();
    world.case("p/sample-1", "1 2\n", "3\n").write("p/2.in", "5 5\n").write("a.sh", ADD);
    for (options, points) in [("", 100), ("--scoring sum", 50)] {
        world.run(&format!("run p a.sh {options}")).exits(0).prints("Ran: 1 of 1 passed");
        let report = world.judge(&format!("p a.sh {options}"));
        assert_eq!(report["verdict"], "RAN");
        assert!(report["score"] == points && report["max_score"] == f64::from(points), "{report}");
        let ran = world.run(&format!("run p a.sh {options} --format gradescope")).exits(2);
        assert!(ran.complains("no answer for 2").json()["score"].is_null());
    }
}

#[test]
fn a_guessed_case_changes_no_grade_until_the_user_accepts_it() {
    let world = World::with_sum();
    world.write("right.sh", ADD).write("class/ann.sh", "echo 3\n");
    let stress = "stress sum class/ann.sh --reference right.sh --save";
    let total = || {
        world.run("grade sum --submissions class --out out").exits(0);
        crate::class::results(&world, "out")[0]["score"].clone()
    };
    world.run(stress).exits(1).complains("delete sum/stress-1.guessed to make it count");
    world.expect("sum class/ann.sh", "WA", "");
    assert_eq!(total(), 100);
    assert_eq!(world.run("run sum class/ann.sh --format gradescope").json()["score"], 100.0);
    world.run("export sum --to icpc --out package").exits(0);
    assert!(!world.files("package").concat().contains("stress"));

    std::fs::remove_file(world.path("sum/stress-1.guessed")).unwrap();
    assert_eq!(total(), 0);
    world.run(&format!("{stress} --trust-guess --seed 2")).exits(1);
    assert!(!world.files("sum").concat().contains("guessed"));
}

#[test]
fn a_group_of_only_guessed_cases_has_no_points_to_lose() {
    let world = World::new();
    world.case("p/1", "1 2\n", "3\n").case("p/stress-1", "2 2\n", "4\n").write("p/a.sh", ADD);
    let group =
        |cases: &str| format!("[[group]]\nname = '{cases}'\npoints = 5\ncases = ['{cases}']\n");
    let groups = group("1") + &group("stress-1");
    world.write("p/problem.toml", format!("version = 1\nreference = 'a.sh'\n{groups}"));
    world.run("run p").prints("10 / 10 points");
    world.write("p/stress-1.guessed", "").run("run p").prints("5 / 5 points");
    world.run("verify p").exits(0).prints("delete their .guessed files: stress-1");
}

/// Any two positive numbers that add up to the input are right, so the checker needs no answer.
fn splitting() -> World {
    let world = World::new();
    world.case("p/cases/1", "4\n", "2 2\n").write(
        "p/problem.toml",
        "version = 1\ninput = 'n: 2..50'\n[checker]\nprogram = 'check.sh'\n",
    );
    world.write("p/check.sh", "read n < $1; read a b < $2; [ $((a + b)) = $n ]\n");
    world.write("halves.sh", "read n; echo $((n / 2)) $((n / 2))\n");
    world.write("right.sh", "read n; echo 1 $((n - 1))\n");
    world
}

#[test]
fn stress_uses_a_checker_that_needs_no_answer() {
    let world = splitting();
    let ran = world.run("stress p halves.sh --runs 50 --time 5min").exits(1).prints("Got\n    1 1");
    assert!(!ran.stdout.contains("Expected"), "{}", ran.stdout);
    world.run("stress p right.sh --runs 20 --time 5min").exits(0);

    // A checker that reads the answer must not be given an empty one.
    world.write("p/check.sh", "cmp -s $2 $3\n");
    world.run("stress p halves.sh --runs 20 --time 5min").exits(0);
}

#[test]
fn an_answer_that_the_checker_rejects_is_never_saved() {
    let world = splitting();
    let before = world.files("p");
    let ran = world.run("stress p right.sh --reference halves.sh --runs 50 --time 5min --save");
    ran.exits(2).complains("the checker rejects the reference's own output");
    world.feed("add p --reference halves.sh", "7\n").exits(2).complains("the checker rejects");
    assert!(world.run("gen p --reference halves.sh --count 20 --input 'n: 7..7'").code != Some(0));
    assert_eq!(world.files("p"), before);
}

#[test]
fn harden_counts_only_the_cases_that_earn_points() {
    let world = World::new();
    world.case("p/cases/1", "1 2\n", "2\n").write(
        "p/problem.toml",
        "version = 1\nreference = 'right.c'\ninput = 'a b: 0..9'\n\
         [[group]]\nname = 'all'\npoints = 10\ncases = ['1']\n",
    );
    world.c("p/right.c", "int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a > b ? a : b);");
    world.write("second.sh", "read a b; echo $b\n");
    let harden = "harden p --runs 50 --time 5min --format json";
    let killed = world.run(harden).json()["killed"].clone();
    world.case("p/cases/loose", "5 2\n", "5\n");
    let found = world.run(harden).json();
    assert!(
        found["killed"] == killed && found["notes"].to_string().contains("no group"),
        "{found}"
    );

    // A save that is killed leaves the group's new names without their files. That must load.
    world.edit("p/problem.toml", "['1']", "['1', 'harden-1']");
    assert_eq!(world.judge("p second.sh")["score"], 10);
    world.run(&format!("{harden} --save")).exits(0);
    assert_eq!(world.judge("p second.sh")["score"], 0);
}

#[test]
fn the_name_of_the_reference_takes_no_case_from_gradescope_or_solve() {
    let world = World::new();
    world.case("t/A_1", "1\n", "1\n").case("t/B_1", "2\n", "2\n");
    world.write("t/A.sh", "cat").write("t/C.sh", "cat").write("mine.sh", "echo 1");
    world.run("run t mine.sh --reference t/A.sh --format gradescope").exits(1);
    world.run("solve t t/C.sh").exits(0);
}
