//! The inputs that searches try beyond random ones: constants, new branches and the largest sizes.

use crate::world::{World, has};

const TIMES: &str = "--time 5min --shrink-time 5min";

fn failing_input(world: &World, description: &str, flags: &str) -> String {
    let line =
        format!("stress . wrong.c --reference right.c --input '{description}' {TIMES} {flags}");
    world.run(&format!("{line} --format json")).exits(1).json()["input"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn constants_of_the_source_are_tried_and_new_branches_are_followed() {
    let world = World::new();
    let reading = r#"int a, b, c; scanf("%d %d %d", &a, &b, &c);"#;
    let nested =
        "if (a == 48271) {\nif (b == 16807) {\nif (c == 69621) return puts(\"odd\") < 0;\n}\n}";
    world.c("right.c", &format!("{reading} puts(\"fine\");"));
    world.c("wrong.c", &format!("{reading}\n{nested}\nputs(\"fine\");"));
    for jobs in ["-j 1", "-j 4"] {
        assert_eq!(
            failing_input(&world, "a b c: 1..1e9", &format!("--runs 6000 {jobs}")),
            "48271 16807 69621\n"
        );
    }
}

const ARRAY: &str = "n: 1..200000; a[n]: 5..5";
const SUM: &str = r#"static int a[200000]; int n, sum = 0; scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", a + i), sum += a[i];"#;
const PRINT: &str = r#"printf("%d\n", sum);"#;

#[test]
fn the_largest_inputs_are_tried_even_if_the_reference_cannot_answer_them() {
    let world = World::new();
    world.c("right.c", &format!("{SUM} if (n > 5000) abort(); {PRINT}"));
    world.c("wrong.c", &format!("{SUM} if (n == 200000) abort(); {PRINT}"));
    let line = format!("stress . wrong.c --reference right.c --input '{ARRAY}' --runs 40");
    let flags = "--time 5min --shrink-time 1s --format json";
    let found = world.run(&format!("{line} {flags}")).exits(1).json();
    assert!(found["verdict"] == "RE" && found["expected"].is_null());
    assert!(found["input"].as_str().unwrap().starts_with("200000\n"));
}

#[test]
fn an_overflow_is_found_on_an_input_that_the_reference_cannot_answer() {
    let world = World::new();
    world.c("right.c", &format!("{SUM} if (n > 5000) abort(); sum *= 4000; {PRINT}"));
    world.c("wrong.c", &format!("{SUM}\nsum *= 4000;\n{PRINT}"));
    let line = format!("stress . wrong.c --reference right.c --input '{ARRAY}' --runs 40");
    world.run(&format!("{line} --time 5min --shrink-time 1s")).exits(1).prints("integer overflow");
}

#[test]
fn the_slowest_input_is_reported_against_the_limit() {
    let world = World::new();
    let waiting =
        r#"int n; long clock(void); scanf("%d", &n); while (n == 100 && clock() < 200000) {}"#;
    let line = "stress . slow.c -t 9s --input 'n: 99..100' --runs 12 --time 5min";
    let ran = world.c("slow.c", waiting).run(line).exits(0);
    ran.prints("of the 9 s limit. Its input has 4 B and starts with `100`");
    let slowest = world.run(&format!("{line} --format json")).json()["slowest"].take();
    assert!(
        slowest["input_bytes"] == 4 && slowest["cpu_ms"].as_f64().unwrap() >= 150.0,
        "{slowest}"
    );
}

#[test]
fn harden_exposes_a_slow_solution_and_a_short_array() {
    let world = World::new();
    let slow = "for (volatile int i = 0; i < n; i++) \
        for (volatile int j = 0; j < i && n > 150000; j++) {}";
    world.c("p/right.c", &format!("{SUM} {PRINT}")).c("p/slow.c", &format!("{SUM} {slow} {PRINT}"));
    world.case("p/cases/sample-1", "2\n3 4\n", "7\n").write(
        "p/problem.toml",
        format!(
            "version = 1\nreference = 'right.c'\ninput = '{ARRAY}'\n\
             [[submission]]\nprogram = 'slow.c'\nexpect = 'TLE'\n"
        ),
    );
    let found = world.run("harden p -t 0.5 --runs 48 --time 10min --format json").json();
    let mut survivors = found["survivors"].as_array().unwrap().iter();
    let halved = survivors.find(|it| it["after"].as_str().unwrap().contains("a[100000]")).unwrap();
    assert!(
        halved["status"] == "exposed" && found["wrong_solutions"][0]["status"] == "exposed",
        "{found:#}"
    );
}

#[test]
fn a_guessed_bound_that_the_failing_input_breaks_is_named() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.case("t/1", "4\n900000000 2\n5 4\n1000000000 1\n7 3\n", "1000000000\n");
    world.case("t/2", "5\n1 5\n20 5\n300 2\n4 1\n50 3\n", "300\n");
    let right = "n = int(input())\ntotal = [0] * (n + 1)\nfor _ in range(n):\n    \
        w, x = map(int, input().split())\n    total[x] += w\nprint(max(total))\n";
    let ran = world.write("a.py", right).run(&format!("stress t a.py --runs 3000 {TIMES}"));
    ran.prints("but the input may be illegal").prints("but must be in 1..1");
}
