//! Where programs start warm by default, and what ordinary runs decide.

use crate::world::{SUM, World, column, has};

const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";
/// An expression that is true only after a warm start.
const IS_WARM: &str = "('-c' in open('/proc/self/cmdline').read().split('\\0'))";
/// A warm run of a compiled program cannot read its own folder in `/proc`.
const IS_WARM_IN_C: &str = r#"!fopen("/proc/self/stat", "r")"#;
const SEARCH: &str = "--input 'a b: 1..1000' --runs 300 --time 5min";

fn with_cases(count: usize) -> World {
    let world = World::new();
    for case in 1..=count {
        world.case(&format!("t/{case}"), format!("{case} 1\n"), format!("{}\n", case + 1));
    }
    world
}

#[test]
fn only_python_gets_verdicts_from_warm_runs_and_only_on_enough_cases() {
    if has("python3") {
        let world = with_cases(60);
        world.write("a.py", PYTHON_SUM).c("a.c", SUM).expect("t a.py", "AC", "");
        assert_eq!(world.warm_runs("run t a.py -j 1"), 56);
        for others in ["a.py --case 1", "a.py --no-warm-start", "a.py --no-sandbox", "a.c"] {
            assert_eq!(world.warm_runs(&format!("run t {others}")), 0, "{others}");
        }
    }
}

#[test]
fn a_class_shares_servers_but_nothing_else() {
    if has("python3") {
        let world = with_cases(10);
        let spoil =
            "import builtins, os, time\nbuiltins.sum = max\nif not os.fork(): time.sleep(20)\n";
        for student in 0..6 {
            let start = if student % 2 == 0 { spoil } else { "" };
            world
                .write(&format!("class/s{student}.py"), format!("{start}{PYTHON_SUM} # {student}"));
        }
        assert!(world.warm_runs("grade t --submissions class --out out -j 1") >= 56);
        let book = world.run("grade t --submissions class --out out --format json").json();
        assert_eq!(column(&book["results"], "verdict"), "WA AC WA AC WA AC");
        assert_eq!(world.programs_running(), 0);
    }
}

#[test]
fn a_failure_that_only_a_warm_run_has_is_no_verdict() {
    if has("python3") {
        let world = with_cases(20);
        world
            .write("a.py", format!("assert not {IS_WARM}\n{PYTHON_SUM}"))
            .expect("t a.py", "AC", "");
        assert_eq!(world.warm_runs("run t a.py -j 1"), 1);
    }
}

#[test]
fn a_run_near_a_limit_is_decided_by_an_ordinary_run() {
    if has("python3") {
        let world = with_cases(7);
        let heavy = "import time\nwhile time.process_time() < 0.8: pass";
        let recursion = "def f(n): return n and f(n - 1)\nf(5000)";
        for (work, limit) in [(heavy, "-t 1"), ("a = b'x' * (70 << 20)", "-m 100"), (recursion, "")]
        {
            let work = format!("if {IS_WARM}: exec({work:?})\n{PYTHON_SUM}");
            world.write("a.py", work).expect(&format!("t a.py {limit}"), "AC", "");
            assert_eq!(world.warm_runs(&format!("run t a.py -j 1 {limit}")), 1);
        }
    }
}

#[test]
fn the_order_of_a_set_still_varies_between_runs() {
    if has("python3") {
        let world = with_cases(12);
        let report = world.write("a.py", "print(hash('a'))").judge("t a.py -j 1");
        let outputs = report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["printed"]["output"].to_string());
        assert!(std::collections::BTreeSet::from_iter(outputs).len() > 8);
    }
}

#[test]
fn a_search_tries_many_orders_of_a_set() {
    if has("python3") {
        let world = with_cases(1);
        // Only late inputs reach the bug, and then one seed in four shows it.
        let source = "import sys\nn = int(input().split()[0])\nprint(n + 1 + (n > 50 and \
            hash('a') % 4 == 0))";
        world
            .write("a.py", source)
            .c("right.c", SUM)
            .write("gen.py", "import sys\nprint(sys.argv[1], 1)");
        world
            .run(
                "stress t a.py --reference right.c --generator gen.py --runs 4000 --time 5min -j 1",
            )
            .exits(1);
    }
}

#[test]
fn verify_repeats_a_generator_with_another_order_of_sets() {
    if has("python3") {
        let world = World::new();
        let descriptor = "version = 1\nreference = 'a.py'\n[[generate]]\nname = 'r'\ngenerator = \
            'gen.py'\nseeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]";
        let generator = "import sys\nprint(getattr('a', '__ha' 'sh__')())";
        world
            .write("p/problem.toml", descriptor)
            .write("p/gen.py", generator)
            .write("p/a.py", "print(1)");
        let printed = world.run("verify p -j 1 --format json").exits(1).stdout;
        assert!((1..=12).all(|number| printed.contains(&format!("r-{number}"))), "{printed}");
    }
}

#[test]
fn a_rejection_that_only_a_warm_checker_gives_is_no_verdict() {
    if has("python3") {
        let world = with_cases(12);
        world.c("a.c", SUM).write("check.py", format!("exit({IS_WARM})"));
        world.expect("t a.c --checker check.py", "AC", "");
        assert_eq!(world.warm_runs("run t a.c --checker check.py -j 1"), 1);
    }
}

#[test]
fn each_kind_of_failure_is_confirmed_and_a_teacher_can_ask_for_ordinary_runs() {
    if has("python3") {
        let world = with_cases(12);
        let source = format!(
            "n = int(input().split()[0])\nassert n < 9 or not {IS_WARM}\nprint(n + (n != 6))"
        );
        let report = world.write("class/ann.py", source).judge("t class/ann.py -j 1");
        assert_eq!(
            column(&report["cases"], "verdict"),
            format!("{}WA{}", "AC ".repeat(5), " AC".repeat(6))
        );
        // Passes are not repeated, so this program passes only where it starts warm.
        world.write(
            "class/ann.py",
            format!("n = int(input().split()[0])\nprint(n + (n < 9 or {IS_WARM}))"),
        );
        for (flag, verdict) in [("", "AC"), ("--no-warm-start", "WA")] {
            let line = format!("grade t --submissions class --out out -j 1 --format json {flag}");
            assert_eq!(column(&world.run(&line).json()["results"], "verdict"), verdict);
        }
    }
}

#[test]
fn a_search_starts_compiled_programs_and_generators_warm() {
    let world = with_cases(1);
    world.c("right.c", SUM).c("twin.c", &format!("{SUM} return 0;"));
    let generator = "#include <stdio.h>\nint main(int n, char **a) { printf(\"%s 1\\n\", a[1]); }";
    let line = "stress t twin.c --reference right.c --generator gen.c --runs 300 --time 5min";
    assert!(world.write("gen.c", generator).warm_runs(line) > 750);
    assert_eq!(world.warm_runs(&format!("{line} --no-warm-start")), 0);
    world.c("late.c", r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld", a + b + (a > 200));"#);
    let found =
        world.run(&format!("{} --format json", line.replace("twin", "late"))).exits(1).json();
    assert_eq!(found["input"], "201 1\n");
}

#[test]
fn a_search_reports_nothing_that_an_ordinary_run_does_not_repeat() {
    let world = with_cases(1);
    world.c("right.c", SUM).c("odd.c", &format!("if ({IS_WARM_IN_C}) puts(\"warm\"); {SUM}"));
    for programs in ["odd.c --reference right.c", "right.c --reference odd.c"] {
        let line = format!("stress t {programs} {SEARCH}");
        world.run(&line).exits(0).prints("No failing input among 300 inputs");
        assert!(world.warm_runs(&line) > 0);
    }
}

#[test]
fn a_static_executable_starts_in_the_ordinary_way() {
    let world = with_cases(1);
    world.executable("static", SUM, &["-static"]).executable("twin", SUM, &["-static", "-O1"]);
    let line = format!("stress t ./static --reference ./twin {SEARCH}");
    world.run(&line).exits(0);
    assert_eq!(world.warm_runs(&line), 0);
}

#[test]
fn mutants_of_a_python_program_start_warm_and_give_the_same_result() {
    if has("python3") {
        let world = with_cases(3);
        world.write("a.py", "a, b = map(int, input().split())\nprint(a - b)");
        let repair = |flag| {
            world.run(&format!("explain t a.py --format json {flag}")).json()["repair"].take()
        };
        assert_eq!(repair("")["after"], "print(a + b)");
        assert_eq!(repair(""), repair("--no-warm-start"));
        assert!(world.warm_runs("explain t a.py") > 0);
    }
}

#[test]
fn doctor_shows_where_programs_start_warm() {
    if has("python3 javac") {
        let place = |world: &World, ids: [&str; 4]| {
            let facts = world.run("doctor --format json").json();
            let languages = facts["languages"].as_array().unwrap();
            ids.map(|id| {
                languages.iter().find(|it| it["id"] == id).unwrap()["warm_start"].to_string()
            })
        };
        let (world, ids) = (World::new(), ["python", "c", "java", "shell"]);
        let places = ["everywhere", "in_searches", "in_searches", "nowhere"];
        assert_eq!(place(&world, ids), places.map(|place| format!("{place:?}")));
        assert_eq!(place(&world.with("GRADER_LANDLOCK_ABI", "0"), ids), ["\"nowhere\""; 4]);
    }
}
