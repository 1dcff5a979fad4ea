//! `stress`.

use crate::world::{PROJECT, SUM, World};

const ARRAY: &str = "--reference right.c --input 'n: 1..1e5; a[n]: 0..1e9'";
const LARGEST: &str = concat!(
    r#"int n, x, best = 0; scanf("%d", &n); while (n--) { scanf("%d", &x); "#,
    r#"if (x > best) best = x; } printf("%d\n", best);"#,
);

#[test]
fn a_bundled_problem_needs_nothing_but_the_source() {
    let world = World::new();
    let ran = world
        .run(&format!(
            "stress hdu1728 {PROJECT}/problems/hdu1728/submissions/wrong-first-step-turns.c \
             --time 60 --shrink-time 60 --save"
        ))
        .exits(1);
    ran.prints("Expected\n    yes\nGot\n    no")
        .prints("Drawn")
        .complains("Saved hdu1728-cases/stress-1.in");
    assert!(world.read("hdu1728-cases/stress-1.in").starts_with("1\n2 2\n"));
    world.expect("hdu1728-cases builtin:hdu1728/brute", "AC", "");
    world
        .run("stress hdu1728 builtin:dfs --runs 40 --time 60")
        .exits(0)
        .prints("No failing input among 40 inputs");
}

#[test]
fn a_seed_gives_the_same_result_with_any_number_of_jobs() {
    let world = World::new();
    world
        .c("right.c", LARGEST)
        .c("wrong.c", &LARGEST.replace("x > best", "x > best && x % 97 != 5"));
    let find = |jobs: u32| {
        let found = world
            .run(&format!(
                "stress . wrong.c {ARRAY} --seed 7 --time 60 --shrink-time 60 -j {jobs} \
                 --format json"
            ))
            .exits(1)
            .json();
        (found["runs"].clone(), found["input"].as_str().unwrap().to_owned())
    };
    assert_eq!(find(1), find(8));
    assert!(find(2).1.starts_with("1\n"));
}

#[test]
fn shrinking_keeps_the_kind_of_failure_and_save_keeps_the_case() {
    let world = World::new();
    world
        .case("t/big", "5\n1 2 3 4 5\n", "5\n")
        .c("right.c", LARGEST)
        .c("crash.c", r#"int n; scanf("%d", &n); if (n > 2) abort();"#);
    let found = world
        .run(&format!("explain t crash.c {ARRAY} --shrink-time 60 --format json"))
        .exits(1)
        .json();
    assert_eq!((&found["verdict"], &found["input"]), (&"RE".into(), &"3\n0 0 0\n".into()));
    world.run(&format!("stress t crash.c {ARRAY} --time 60 --save")).exits(1);
    assert_eq!(world.files("t"), ["big.ans", "big.in", "stress-1.ans", "stress-1.in"]);
    world.expect("t right.c", "AC", "");
}

#[test]
fn state_left_from_one_data_set_keeps_two() {
    let world = World::new();
    let program = |reset: &str| {
        format!(
            "int t, x, sum = 0; scanf(\"%d\", &t); while (t--) {{ {reset} scanf(\"%d\", &x); \
             printf(\"%d\\n\", sum += x); }}"
        )
    };
    world.c("right.c", &program("sum = 0;")).c("stale.c", &program(""));
    let found = world
        .run(
            "stress . stale.c --reference right.c \
             --input 't: 1..100; sets t { x: 0..99 }' --time 60 --shrink-time 60 --format json",
        )
        .exits(1)
        .json();
    assert_eq!(found["input"], "2\n1\n0\n");
}

#[test]
fn a_bad_generator_or_reference_is_named() {
    let world = World::new();
    world
        .c("right.c", SUM)
        .c("mine.c", &format!("{SUM} // mine"))
        .c("same.c", r#"puts("1 2");"#)
        .c("fails.c", "return 1;")
        .c("gen.c", r#"printf("%s 1\n", argv[1]);"#);
    let same = world
        .run("stress . mine.c --reference right.c --generator same.c")
        .complains("same.c gave the same input")
        .prints("Inconclusive");
    assert!(!same.stdout.contains("No failing input"));
    world
        .run("stress . mine.c --reference right.c --generator fails.c")
        .exits(2)
        .complains("the generator fails.c");
    world
        .run("stress . mine.c --reference fails.c --generator gen.c")
        .exits(2)
        .complains("the reference fails.c");
    world
        .run("stress . same.c --reference right.c --generator gen.c --input 'a b: 5..9'")
        .exits(2)
        .complains("gen.c made an input that is not valid");
    world
        .run("stress . mine.c --reference right.c --generator gen.c --input 'a b: 5..9'")
        .exits(2)
        .complains("not valid");
    world.run("stress . same.c --reference right.c --generator gen.c").exits(1).prints("--input");
    world
        .run("stress . mine.c --reference right.c --input 'a b: 1..9; where a > b and b > a'")
        .exits(2)
        .complains("--input:1:");
}

#[test]
fn checkers_and_interactors_decide_in_a_search_too() {
    let world = World::new();
    for (id, source) in
        [("fewest-turns", "wrong-through-walls.c"), ("blind-maze", "wrong-into-wall.c")]
    {
        world
            .run(&format!("stress {id} {PROJECT}/problems/{id}/submissions/{source} --time 60"))
            .exits(1)
            .prints("Wrong answer");
    }
}

#[test]
fn an_input_that_the_brute_force_cannot_solve_is_left_out() {
    let world = World::new();
    world
        .c("brute.c", r#"int n; scanf("%d", &n); while (n == 2);"#)
        .c("mine.c", "")
        .c("gen.c", "puts(argv[1]);");
    world
        .run("stress . mine.c --reference brute.c --generator gen.c --runs 4 --time 60")
        .exits(0)
        .prints("among 3 inputs")
        .prints("too slow for 1 input");
}
