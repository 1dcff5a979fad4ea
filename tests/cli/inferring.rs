//! `infer`, and `stress` and `explain` where nobody has described the input.

use serde_json::Value;

use crate::world::{World, has};

/// Reads `n` and `n` numbers, and runs `body` on each as `x`.
fn over_array(start: &str, body: &str) -> String {
    format!(
        r#"int n; scanf("%d", &n); {start}; while (n--) {{ int x; scanf("%d", &x);
        {body}; }} printf("%lld\n", (long long) best);"#
    )
}

fn with_largest() -> World {
    let world = World::new();
    world
        .case("t/1", "4\n3 -8 9 1\n", "9\n")
        .case("t/2", "3\n-5 7 2\n", "7\n")
        .c("right.c", &over_array("int best = -2e9", "if (x > best) best = x"))
        .c("zero.c", &over_array("int best = 0", "if (x > best) best = x"));
    world
}

fn with_total() -> World {
    let world = World::new();
    world
        .case("t/1", "3\n1 2 3\n", "6\n")
        .c("right.c", &over_array("long long best = 0", "best += x"))
        .c("narrow.c", &over_array("unsigned best = 0", "best += x"));
    world
}

fn stress(world: &World, arguments: &str, status: i32) -> Value {
    world
        .run(&format!("stress {arguments} --time 300 --shrink-time 60 --format json"))
        .exits(status)
        .json()
}

fn notes(found: &Value) -> String {
    found["notes"].to_string()
}

#[test]
fn a_large_input_gets_its_layout_down_to_a_query_that_comes_once() {
    let (vertices, edges, pairs, queries) = (4000, 6200, 1800, 3400);
    let vertex = |at: usize| 1 + at * at * 7919 % 1_000_003 % vertices;
    let mut lines = vec![format!("{vertices} {edges} {pairs} {queries}")];
    lines.push((0..vertices).map(|at| vertex(at).to_string()).collect::<Vec<_>>().join(" "));
    lines.extend((0..edges).map(|at| format!("{} {} {}", vertex(at), vertex(at + 5), at % 97)));
    lines.extend((0..pairs).map(|at| format!("{} {}", vertex(at + 2), vertex(at + 9))));
    lines.extend((0..queries).map(|at| match at {
        1001 => "3".into(),
        _ if vertex(at) % 2 == 0 => format!("1 {} {} 7", vertex(at + 1), vertex(at + 3)),
        _ => format!("2 {}", vertex(at + 1)),
    }));
    let world = World::new();
    world.case("t/1", lines.join("\n") + "\n", "0\n");
    let draft = world.run("infer t").exits(0).stdout;
    assert!(!draft.contains("poor guess"), "{draft}");
    let kinds = draft.split_once("one of {").expect(&draft).1.lines();
    let tags: String = kinds.filter_map(|kind| kind.trim().chars().next()).collect();
    assert_eq!(tags, "123}}", "{draft}");
}

#[test]
fn infer_prints_a_description_that_can_be_passed_back() {
    let world = with_largest();
    let draft = world
        .run("infer t")
        .exits(0)
        .prints("# Guessed from 2 inputs")
        .prints("a[n]: -10..10")
        .prints("perhaps by chance");
    world.write("input.txt", &draft.stdout);
    let found = stress(&world, "t zero.c --reference right.c --input input.txt", 1);
    assert_eq!((&found["input"], &found["guessed"]), (&"2\n-1 -1\n".into(), &false.into()));
}

#[test]
fn inputs_as_people_save_them_give_the_same_description() {
    let world = with_largest();
    world.case("windows/1", "\u{feff}4 \r\n3  -8 9 1\r\n\r\n", "9").case(
        "windows/2",
        "3\r\n-5\t7 2",
        "7",
    );
    assert_eq!(world.run("infer windows").exits(0).stdout, world.run("infer t").stdout);
}

#[test]
fn infer_says_where_the_inputs_defeat_it() {
    let world = World::new();
    world.case("t/1", "1\nab\n", "").case("t/2", "2\nab\n\u{e9}\n", "");
    assert_eq!(world.run("infer t").exits(2).complains("t/2.in, line 3").stdout, "");
    world.c("a.c", "").c("b.c", "puts(\"\");").write("empty/readme.md", "");
    world
        .run("stress empty a.c --reference b.c")
        .exits(2)
        .complains("--input DESCRIPTION or --generator");
}

#[test]
fn past_its_limit_infer_looks_at_the_smallest_inputs() {
    let world = with_largest();
    world.case("t/large", format!("1500000\n{}\n", "1 ".repeat(1_500_000)), "1");
    world.run("infer t").exits(0).prints("Guessed from 2 of 3 inputs");
}

#[test]
fn a_validator_tests_each_guess() {
    let world = with_largest();
    world.c(
        "valid.c",
        r#"int n, x; scanf("%d", &n); if (n < 1 || n > 37) return 1;
        while (n--) if (scanf("%d", &x) != 1 || abs(x) > 1000) return 1;"#,
    );
    world
        .run("infer t --validator valid.c")
        .exits(0)
        .prints("n: 1..37\n")
        .prints("a[n]: -1000..1000");
    world
        .run("stress t zero.c --reference right.c --validator valid.c --time 300 --shrink-time 60")
        .exits(1)
        .prints("    1\n    -1\n")
        .prints("Yes, the problem's validator accepts it");
}

#[test]
fn samples_are_enough_and_the_finding_says_that_it_rests_on_a_guess() {
    let world = with_largest();
    let found = stress(&world, "t zero.c --reference right.c -j 1", 1);
    assert_eq!((&found["guessed"], &found["beyond"]), (&true.into(), &Value::Null));
    assert_eq!(found["input"].as_str().unwrap().lines().next(), Some("2"));
    assert!(
        found["original_input"].as_str().unwrap().len() > found["input"].as_str().unwrap().len()
    );
    let parallel = stress(&world, "t zero.c --reference right.c -j 8", 1);
    for field in ["input", "original_input", "runs"] {
        assert_eq!(found[field], parallel[field]);
    }
    let ran = world
        .run("stress t zero.c --reference right.c --time 300 --shrink-time 60")
        .exits(1)
        .prints("guessed from 2 inputs")
        .prints("is otherwise like them")
        .prints("`grader infer t`");
    let kept = ran.stderr.split("is kept in ").nth(1).unwrap().trim();
    assert_eq!(world.read(kept), found["original_input"]);
}

#[test]
fn the_search_goes_beyond_the_samples_and_says_so() {
    let found = stress(&with_total(), "t narrow.c --reference right.c --runs 1500", 1);
    assert!(found["beyond"].as_str().unwrap().contains("but must be in"), "{found}");
}

#[test]
fn a_finding_names_every_guessed_bound_that_it_goes_beyond() {
    let world = World::new();
    let reading = r#"int n, w, x; scanf("%d", &n); for (int i = 0; i < n; i++) {
        scanf("%d %d", &w, &x); if (x > n) return 1; } puts("0");"#;
    world
        .case("t/1", "4\n900000000 2\n5 4\n1000000000 1\n7 3\n", "0\n")
        .case("t/2", "5\n1 5\n20 5\n300 2\n4 1\n50 3\n", "0\n")
        .case("t/3", "6\n10 6\n10 1\n10 2\n10 3\n10 4\n10 6\n", "0\n")
        .c("right.c", reading);
    world
        .run("stress t right.c -j 1 --runs 3000 --time 300 --shrink-time 60")
        .exits(1)
        .prints("but the input may be illegal")
        .prints("n is 1, but must be in 2..6")
        .prints("y is 2, but must be in 1..1");
}

#[test]
fn edges_that_all_go_upwards_hide_no_bug() {
    let world = World::new();
    let degree = |test: &str| {
        format!(
            r#"int n, m, u, v, d = 0; scanf("%d %d", &n, &m);
        while (m--) {{ scanf("%d %d", &u, &v); d += {test}; }} printf("%d\n", d);"#
        )
    };
    world
        .case("t/1", "4 5\n1 2\n2 3\n2 4\n1 3\n3 4\n", "2\n")
        .c("right.c", &degree("u == 1 || v == 1"))
        .c("one-way.c", &degree("u == 1"));
    let found = stress(&world, "t one-way.c --reference right.c --runs 400", 1);
    assert_eq!(found["input"], "2 1\n2 1\n");
    assert!(found["beyond"].is_string());
}

#[test]
fn a_right_program_is_not_blamed_where_the_reference_fails_or_the_bounds_are_unknown() {
    let world = with_total();
    world
        .c("picky.c", &over_array("int best = 0", "if (x > 10) abort(); best += x"))
        .c("small.c", &over_array("int best = 0", "if (x > 100) abort(); best += x"));
    let found = stress(&world, "t narrow.c --reference picky.c --runs 300", 0);
    assert!(
        found["unanswered"].as_u64() > Some(0)
            && notes(&found).contains("the reference picky.c failed")
    );
    assert!(
        notes(&stress(&world, "t small.c --reference right.c --runs 300", 0))
            .contains("far larger than the cases")
    );
}

#[test]
fn a_description_or_reference_that_disagrees_with_the_cases_is_blamed() {
    let world = with_total();
    world.c("largest.c", &over_array("int best = 0", "if (x > best) best = x"));
    let run = |flags: &str| world.run(&format!("stress t narrow.c --runs 20 --time 300 {flags}"));
    run("--reference right.c --input 'n: 1..5; a[n+1]: 1..9'")
        .exits(2)
        .complains("the description rejects the stored case 1: line");
    for input in ["--input 'n: 1..5; a[n]: 1..9'", ""] {
        run(&format!("--reference largest.c {input}"))
            .exits(2)
            .complains("the reference largest.c fails the stored case 1");
    }
    run("--reference right.c --input 'n: 1..2; a[n]: 1..9'")
        .exits(0)
        .prints("stricter than the problem");
    world
        .run("explain t --command 'echo 1' --reference largest.c")
        .exits(1)
        .prints("not shrunk, because the reference largest.c fails");
}

#[test]
fn inputs_that_a_validator_rejects_are_skipped_and_counted() {
    let world = World::new();
    let with = |body: &str| format!(r#"int n; scanf("%d", &n); {body};"#);
    world
        .case("t/1", "2\n", "2\n")
        .c("right.c", &with(r#"printf("%d\n", n)"#))
        .c("mine.c", &with(r#"printf("%d\n", n / 2 * 2)"#))
        .c("even.c", &with("return n % 2"));
    let search = "t mine.c --reference right.c --validator even.c --runs 60";
    let found = stress(&world, &format!("{search} --input 'n: 1..9'"), 0);
    let (runs, invalid) = (found["runs"].as_u64().unwrap(), found["invalid"].as_u64().unwrap());
    assert!(runs > 0 && invalid > 0 && runs + invalid == 60, "{found}");
    world
        .run(&format!("stress {search} --input 'n: 3'"))
        .exits(2)
        .complains("no input that could be tried");
}

#[test]
fn a_generator_alone_is_enough_to_shrink_and_its_own_input_is_offered_too() {
    let world = with_largest();
    world.c(
        "gen.c",
        r#"srand(atoi(argv[1])); int n = 1 + rand() % 6; if (atoi(argv[1]) == 1) n = 9;
        printf("%d\n", n);
        while (n--) printf("%d%c", -1 - rand() % 50, n ? ' ' : '\n');"#,
    );
    let search = "t zero.c --reference right.c --generator gen.c";
    for (input, is_guessed) in [("", true), ("--input 'n: 1..9; a[n]: -99..99'", false)] {
        let found = stress(&world, &format!("{search} {input}"), 1);
        assert_eq!((&found["input"], &found["guessed"]), (&"1\n-1\n".into(), &is_guessed.into()));
        assert!(found["original_input"].as_str().unwrap().starts_with("9\n"));
        world
            .run(&format!("stress {search} {input}"))
            .exits(1)
            .prints("from before shrinking\n    9\n");
    }
}

#[test]
fn with_no_reference_it_finds_crashes_failed_checks_and_slow_inputs() {
    let world = with_total();
    world
        .c("crash.c", &over_array("int best = 0; if (n == 2) abort()", "best += x"))
        .c(
            "overrun.c",
            &over_array("volatile int seen[8] = {0}, best = 0", "best += x + 0 * seen[n]"),
        )
        .c("slow.c", &over_array("volatile int best = 0; while (n > 5) best = 0", "best += x"));
    assert_eq!(stress(&world, "t crash.c --runs 300", 1)["verdict"], "RE");
    assert_eq!(
        world
            .run("stress t slow.c -t 200ms --runs 300 --time 300 --shrink-time 1 --format json")
            .exits(1)
            .json()["verdict"],
        "TLE"
    );
    let found = stress(&world, "t overrun.c --runs 300", 1);
    assert!(
        found["input"].as_str().unwrap().starts_with("9\n") && found["line"].is_u64(),
        "{found}"
    );
    assert!(
        notes(&stress(&world, "t right.c --runs 30", 0)).contains("there is no reference solution")
    );
}

#[test]
fn explain_shrinks_on_a_plain_folder() {
    let world = with_largest();
    let large = format!(
        "300\n{}\n",
        (1..=300).map(|at| (-at * 7 % 100 - 1).to_string()).collect::<Vec<_>>().join(" ")
    );
    world.case("t/3", &large, "-1\n");
    world.run("explain t zero.c").exits(1).prints("not shrunk, because there is no reference");
    let found = world
        .run("explain t zero.c --reference right.c --shrink-time 60 --format json")
        .exits(1)
        .json();
    assert_eq!((&found["guessed"], &found["original_input"]), (&true.into(), &large.into()));
    assert_eq!((&found["case"], &found["input"]), (&"3".into(), &"2\n-1 -1\n".into()));
}

#[test]
fn a_script_that_reads_by_lines_gets_the_samples_layout() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    let program = |answer: &str| {
        format!(
            "for _ in range(int(input())):\n    input()\n    \
             words = input().split()\n    print({answer})\n"
        )
    };
    world
        .case("t/1", "3\n\nto be or not\n\nthat is\n\nall\n", "4\n2\n1\n")
        .write("right.py", program("len(words)"))
        .write("unique.py", program("len(set(words))"));
    let found = stress(&world, "t unique.py --reference right.py --runs 600", 1);
    assert_eq!(found["unanswered"], 0);
    assert!(found["input"].as_str().unwrap().starts_with("1\n\n"), "{found}");
}

#[test]
fn a_validator_that_rejects_the_cases_is_blamed() {
    let world = with_largest();
    world.c("no.c", "return 42;");
    for command in ["infer t", "stress t zero.c --reference right.c"] {
        world
            .run(&format!("{command} --validator no.c"))
            .exits(2)
            .complains("a validator rejects the case 2");
    }
}

#[test]
fn other_line_breaks_and_a_failing_stored_case_are_mentioned() {
    let world = with_total();
    world
        .case("t/2", "1\n777\n", "777\n")
        .c("rare.c", &over_array("int best = 0", "best += x % 777"));
    world
        .run("stress t narrow.c --reference right.c --input 'n: 1..9, a[n]: 1..999' --runs 5")
        .prints("has other line breaks");
    let narrow = "t rare.c --input 'n: 1..9; a[n]: 1..9' --runs 5";
    assert_eq!(stress(&world, &format!("{narrow} --reference right.c"), 1)["input"], "1\n777\n");
    // Without a reference, the search is for crashes alone.
    std::fs::remove_dir_all(world.path("cache")).unwrap();
    let found = stress(&world, narrow, 0);
    assert!(
        notes(&found).contains("but the stored case 2 gets WA; run `grader explain t rare.c"),
        "{found}"
    );
}

#[test]
fn a_sample_that_is_too_much_for_a_brute_force_hides_neither_bugs_nor_its_own_faults() {
    let world = World::new();
    let with =
        |body: &str| format!(r#"long long n; scanf("%lld", &n); {body}; printf("%lld", n);"#);
    world
        .case("t/1", "5\n", "5\n")
        .case("t/2", "1000000000000\n", "1000000000000\n")
        .c("brute.c", &with("for (volatile long long i = 0; i < n; i++)"))
        .c("mine.c", &with("n += n == 3"));
    assert_eq!(stress(&world, "t mine.c --reference brute.c -t 1 --runs 200", 1)["input"], "3\n");
    world.case("t/3", "4              \n", "44\n");
    world
        .run("stress t mine.c --reference brute.c -t 1")
        .exits(2)
        .complains("fails the stored case 3");
}

#[test]
fn a_saved_guess_and_an_unreadable_case_are_no_evidence() {
    let world = with_total();
    world.write("t/empty.in", "");
    let search = "stress t narrow.c --reference right.c --runs 1500 --time 300 --shrink-time 60";
    for flag in ["--save", ""] {
        world
            .run(&format!("{search} {flag}"))
            .exits(1)
            .prints("may be illegal")
            .prints("from 1 input");
    }
    world.run("explain t narrow.c --case stress-1").exits(1).prints("was generated by a search");
}

#[test]
fn a_generator_that_fails_later_loses_no_finding() {
    let world = with_largest();
    world.c("gen.c", r#"if (atoi(argv[1]) > 5) return 1; puts("3\n-4 -2 -9");"#);
    assert_eq!(stress(&world, "t zero.c --reference right.c --generator gen.c", 1)["found"], true);
}

#[test]
fn shrinking_never_loses_the_line_of_a_crash() {
    let world = World::new();
    world.case("t/1", "7\n1 2 3 90000000 4 5 6\n", "7\n");
    world.c("a.c", &over_array("static volatile int seen[9]; int best = 7", "seen[x] = 1"));
    let found = world.run("explain t a.c --shrink-time 60 --format json").exits(1).json();
    assert!(found["line"].is_u64(), "{found}");
}

#[test]
fn every_case_fits_what_is_inferred_from_very_many() {
    let world = World::new();
    for number in 1..=300 {
        world.write(&format!("p/{number}.in"), format!("1\n{}\n", number * 3));
    }
    world.write("p/long.in", format!("40\n{}7\n", "7 ".repeat(39)));
    let guess = world.run("infer p").exits(0).prints("a[n]: 1..900").prints("n: 1..40").stdout;
    assert!(!guess.contains("does not fit"), "{guess}");
}
