//! From a wrong program and a reference to the line and a fix that survives, in each language.

use serde_json::Value;

use crate::world::{World, has};

/// Generous, as other tests run beside these.
const TIMES: &str = "--time 5min --shrink-time 5min";
const ARRAY: &str = "--reference right.c --input 'n: 1..30; a[n]: -1000000000..1000000000'";

/// A reference that reads `n` numbers into `a`, and prints `r` after it has run `code`.
fn with_reference(code: &str) -> World {
    let world = World::new();
    let reading = r#"int n; long long a[30], r = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%lld", a + i);"#;
    world.c("right.c", &format!(r#"{reading} {code} printf("%lld\n", r);"#));
    world
}

fn sum() -> World {
    with_reference("for (int i = 0; i < n; i++) r += a[i];")
}

fn stress(world: &World, name: &str, source: &str) -> Value {
    world
        .write(name, source)
        .run(&format!("stress . {name} {ARRAY} {TIMES} --format json"))
        .exits(1)
        .json()
}

#[track_caller]
fn assert_fix(found: &Value, line: u64, after: &str) {
    let repair = &found["repair"];
    assert!(found["suspects"][0]["line"] == line && repair["line"] == line, "{found:#}");
    assert_eq!(repair["after"].as_str().unwrap().trim(), after, "{found:#}");
    assert!(repair["is_fix"] == true && repair["checked_on"].as_u64().unwrap() > 500, "{found:#}");
}

const PYTHON: &str = "n = int(input())\na = list(map(int, input().split()))\n";

#[test]
fn python_gets_the_edits_that_real_fixes_use() {
    if !has("python3") {
        return;
    }
    let largest = "r = a[0]; for (int i = 0; i < n; i++) if (a[i] > r) r = a[i];";
    let squares = "for (int i = 0; i < n; i++) r = (r + a[i] * a[i]) % 998244353;";
    let positive = "for (int i = 0; i < n; i++) r += a[i] % 2 && a[i] != n;";
    let least_square =
        "r = a[0] * a[0]; for (int i = 0; i < n; i++) if (a[i] * a[i] < r) r = a[i] * a[i];";
    for (reference, code, line, after) in [
        (largest, "r = a[0]\nfor x in a:\n    r = x\nprint(r)", 5, "r = max(r, x)"),
        (largest, "r = a[0]\nfor x in a:\n    r = max(r, x)\n    print(r)", 6, "print(r)"),
        (squares, "print(sum(x * x for x in a))", 3, "print(sum(x * x for x in a) % 998244353)"),
        (
            positive,
            "r = 0\nfor x in a:\n    if x & 1: r += 1\nprint(r)",
            5,
            "if x & 1 and n != x: r += 1",
        ),
        (
            least_square,
            "r = 10**9 + 10\nfor x in a:\n    r = min(r, x * x)\nprint(r)",
            3,
            "r = 10**18",
        ),
    ] {
        let found = stress(&with_reference(reference), "a.py", &format!("{PYTHON}{code}\n"));
        assert_fix(&found, line, after);
    }
}

#[test]
fn an_edit_that_passes_only_the_cases_is_refuted_or_else_is_not_called_a_fix() {
    let world = with_reference("r = a[0]; for (int i = 0; i < n; i++) if (a[i] > r) r = a[i];");
    world.case("t/1", "3\n1 5 2\n", "5\n").case("t/2", "1\n-1\n", "-1\n");
    let wrong = "#include <stdio.h>\nint main(void) {\nint n, x, best = 0;\n\
        for (scanf(\"%d\", &n); n-- && scanf(\"%d\", &x);) if (x > best) best = x;\n\
        printf(\"%d\\n\", best);\n}\n";
    world.write("class/ann.c", wrong);
    let feedback = |flags: &str| {
        world.run(&format!(
            "grade t --submissions class --out out --explain=5min --show-repairs {flags}"
        ));
        world.read("out/feedback/ann.txt")
    };
    let alone = feedback("");
    assert!(
        alone.contains("Edit to try (it passes 2 inputs") && alone.contains("best = -1;"),
        "{alone}"
    );
    assert!(!alone.to_lowercase().contains("fix"), "{alone}");
    let checked = feedback(ARRAY);
    assert!(
        checked.contains("Fix (it passes all") && checked.contains("best = -2000000000;"),
        "{checked}"
    );
}

#[test]
fn the_input_comes_before_the_line_and_the_reference_is_remembered() {
    let world = sum();
    world.case("t/1", "1\n5\n", "5\n");
    world.write("a.c", world.read("right.c").replace("r += a[i]", "r = a[i]"));
    let first = world.run(&format!("stress t a.c {ARRAY} {TIMES} --save")).exits(1);
    assert!(first.stdout.find("Got").unwrap() < first.stdout.find("Fix (it passes all").unwrap());
    let again = world.run(&format!("explain t a.c {TIMES}")).exits(1);
    again
        .complains("Using the reference right.c, as last time")
        .prints("r += a[i]")
        .prints("Fix (");
    // The reference itself, and the programs for another problem, are not compared with it.
    world.case("other/1", "1\n5\n", "6\n");
    for operands in ["t right.c", "other a.c"] {
        assert!(!world.run(&format!("explain {operands}")).stderr.contains("Using the reference"));
    }
}

#[test]
fn a_reference_is_not_remembered_for_another_problem_in_the_same_folder() {
    let world = sum();
    world.write("a.c", world.read("right.c")).write("b.c", world.read("right.c"));
    let recalls = |name: &str| {
        let ran = world.run(&format!("stress . {name} --input 'n: 1..3; a[n]: 1..9' --runs 2"));
        ran.stderr.contains("Using the reference")
    };
    world.run(&format!("stress . a.c {ARRAY} --runs 2")).exits(0);
    assert!(recalls("a.c") && !recalls("b.c"));
    world.case("1", "1\n5\n", "5\n").run(&format!("stress . a.c {ARRAY} --runs 2")).exits(0);
    assert!(recalls("b.c"));
    world.case("1", "1\n6\n", "6\n");
    assert!(!recalls("b.c"));
}

#[test]
fn an_edit_is_no_fix_if_the_generator_makes_no_fresh_inputs() {
    let world = sum();
    world.c("same.c", r#"puts("2\n3 4");"#);
    world.write("a.c", world.read("right.c").replace("r += a[i]", "r -= a[i]"));
    let line = format!("stress . a.c --reference right.c --generator same.c {TIMES} --format json");
    let found = world.run(&line).exits(1).json();
    assert_eq!(found["repair"]["is_fix"], false, "{found:#}");
}

#[test]
fn a_line_that_prints_more_values_than_any_answer_has_is_named() {
    let world = triangle();
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
        for (int i = 0; i < n; i++)\nprintf(\"%d\\n\", i * 977 + 31337);\n}\n";
    let found = explain(world.write("a.c", source), "a.c");
    let first = &found["suspects"][0];
    assert!(first["line"] == 4 && first["reason"].to_string().contains("more values"), "{found:#}");
}

#[test]
fn a_stored_case_that_fails_needs_no_search() {
    let world = sum();
    world.case("t/1", "1\n0\n", "0\n").c("a.c", "puts(\"77\");");
    let ran = world.run(&format!("stress t a.c {ARRAY} {TIMES} --save")).exits(1);
    ran.prints("WA on case 1").complains("Nothing was saved");
    assert_eq!(world.files("t"), ["1.ans", "1.in"]);
}

const JAVA: &str = "package lab;\nimport java.util.*;\npublic class Sum {\n\
    public static void main(String[] words) {\nScanner in = new Scanner(System.in);\n\
    int n = in.nextInt();\nlong total = 0;\nouter: for (int i = 0; i < n; i++) {\n\
    total += in.nextInt();\n}\njava.io.PrintWriter out = new java.io.PrintWriter(System.out);\n\
    out.println(total);\nout.close();\n}\n}\n";

#[test]
fn java_gets_a_line_and_a_fix() {
    if !has("javac") {
        return;
    }
    let found = stress(&sum(), "Sum.java", &JAVA.replace("total += ", "total -= "));
    assert_fix(&found, 9, "total += in.nextInt();");
    let found = stress(&sum(), "Sum.java", &JAVA.replace("long total", "int total"));
    assert_fix(&found, 7, "long total = 0;");
    assert!(
        found["line"] == 9 && found["diagnosis"].to_string().contains("does not fit in int"),
        "{found:#}"
    );
}

#[test]
fn javas_traps_are_named() {
    if !has("javac") {
        return;
    }
    let world = World::new();
    world.case("t/1", "2\n3\n", "5\n");
    let asking = "static int ask() { return new Scanner(System.in).nextInt(); }";
    for (members, main, slip) in [
        (asking, "System.out.println(ask() + ask());", "second_reader"),
        (
            "static Scanner in = new Scanner(System.in);",
            "int a = in.nextInt(); \
          System.out.println(a + Integer.parseInt(in.nextLine()));",
            "leftover_line",
        ),
        ("", "new java.io.PrintWriter(System.out).println(5);", "unflushed"),
    ] {
        let source = format!(
            "import java.util.*; class A {{ {members} \
             public static void main(String[] z) {{ {main} }} }}"
        );
        assert_eq!(world.write("A.java", source).judge("t A.java")["cases"][0]["slip"], slip);
    }
}

const RUST: &str = "fn main() {\nlet text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
    let a: Vec<i64> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();\n\
    let mut sums = vec![0; a.len()];\nfor i in 1..a.len() {\nsums[i] = sums[i - 1] + a[i];\n}\n\
    println!(\"{}\", sums[a.len() - 1]);\n}\n";

#[test]
fn rust_gets_a_line_and_a_fix() {
    let found = stress(&sum(), "a.rs", &RUST.replace("] + a[i]", "] - a[i]"));
    assert_fix(&found, 6, "sums[i] = sums[i - 1] + a[i];");
    let found = stress(&sum(), "a.rs", &RUST.replace("- 1]);", "- 1] as i32);"));
    assert!(
        found["line"] == 8 && found["diagnosis"].to_string().contains("does not fit in i32"),
        "{found:#}"
    );
}

/// The sum of the numbers up to `n`.
fn triangle() -> World {
    let world = World::new();
    world.case("t/1", "3\n", "6\n").case("t/2", "10\n", "55\n");
    world
}

fn explain(world: &World, name: &str) -> Value {
    world.run(&format!("explain t {name} {TIMES} --format json")).exits(1).json()
}

#[test]
fn cpp_is_followed_into_macro_arguments_lambdas_and_headers() {
    if !has("g++") {
        return;
    }
    let world = triangle();
    let program = |code: &str| {
        "#include <cstdio>\n#include \"own.hpp\"\n\
         #define rep(i, a, b) for (int i = (a); i < (b); i++)\n\
         void out(long long v) { printf(\"%lld\\n\", v); }\n\
         int main() { int n, total = 0; scanf(\"%d\", &n);\nCODE\n}\n"
            .replace("CODE", code)
    };
    let header = "#pragma once\ninline int triangle(int n) {\nreturn n * (n - 1) / 2;\n}\n";
    world.write("own.hpp", header);
    for (code, file, line, after) in [
        ("rep(x, 1, n) total += x;\nout(total);", "a.cpp", 6, "rep(x, 1, n + 1) total += x;"),
        (
            "auto add = [&](int x) {\ntotal -= x;\n};\nrep(x, 0, n + 1) add(x);\nout(total);",
            "a.cpp",
            7,
            "total += x;",
        ),
        ("rep(x, 0, n + 1) { total += x; }\nout(n);", "a.cpp", 7, "out(total);"),
        ("out(triangle(n));", "own.hpp", 3, "return n * (n + 1) / 2;"),
    ] {
        let found = explain(world.write("a.cpp", program(code)), "a.cpp");
        let first = &found["suspects"][0];
        assert!(
            first["file"] == file && first["line"] == line && found["repair"]["after"] == after,
            "{found:#}"
        );
    }
}

#[test]
fn a_narrowing_conversion_is_seen_and_no_edit_hides_it() {
    if !has("g++") {
        return;
    }
    let world = World::new();
    world.case("t/1", "1 2\n", "3\n").case("t/2", "2000000000 2000000000\n", "4000000000\n");
    let source = "#include <iostream>\n#include <vector>\n\
        int main() { long long a, b; std::cin >> a >> b;\n\
        std::vector<int> kept;\nlong long sum = a + b, found = 0;\nkept.push_back(sum);\n\
        for (long long x : kept) if (x == sum) found = sum;\nstd::cout << found << '\\n';\n}\n";
    let found = explain(world.write("a.cpp", source), "a.cpp");
    assert!(
        found["line"] == 6
            && found["diagnosis"].to_string().contains("4000000000 does not fit in int"),
        "{found:#}"
    );
    assert_eq!(found["repair"]["after"], "std::vector<long long> kept;");
}

#[test]
fn real_numbers_are_tried_at_a_half() {
    let world = World::new();
    let rounding = |code| format!(r#"double x; scanf("%lf", &x); {code}"#);
    world.c("right.c", &rounding(r#"printf("%d\n", (int)(x + 0.5));"#));
    world.c("a.c", &rounding(r#"printf("%.0f\n", x);"#));
    let search = "stress . a.c --reference right.c --input 'x: 1..1000 decimals 8' --runs 3000";
    world.run(&format!("{search} {TIMES}")).exits(1).prints(".50000000");
}

#[test]
fn a_source_that_is_too_long_is_not_blamed_on_its_language() {
    let world = World::new();
    world.case("t/1", "1\n", "2\n").c("a.c", &format!("puts(\"3\");{}", " ".repeat(513 << 10)));
    let notes = explain(&world, "a.c")["notes"].to_string();
    assert!(notes.contains("longer than 512 KiB") && !notes.contains("only in C"), "{notes}");
}

#[test]
fn neither_a_right_prompt_nor_the_final_print_is_blamed() {
    let world = World::new();
    world.case("t/1", "1 2\n", "Numbers: 2\n").case("t/2", "2 1\n", "Numbers: 2\n");
    world.case("t/3", "5 5\n", "Numbers: equal\n");
    let larger = "#include <stdio.h>\nint main(void) { int a, b;\nprintf(\"Numbers: \");\n\
        scanf(\"%d %d\", &a, &b);\nif (a > b) printf(\"%d\\n\", a);\n\
        else if (b > a) printf(\"%d\\n\", b);\n}\n";
    let found = explain(world.write("a.c", larger), "a.c");
    let lines = found["suspects"].as_array().unwrap().iter().map(|it| it["line"].as_u64().unwrap());
    assert!(Vec::from_iter(lines).iter().all(|line| [5, 6].contains(line)), "{found:#}");
    let unrelated = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\n\
        int r = n * n * 977 + 31337;\nprintf(\"%d\\n\", r);\n}\n";
    let world = triangle();
    world.write("a.c", unrelated).case("t/1", "3\n", "712\n");
    world.run(&format!("explain t a.c {TIMES}")).exits(1).prints("no faulty line was found");
}

#[test]
fn the_line_that_prints_is_not_blamed_for_an_inexact_value_or_a_slow_run() {
    if !has("python3") {
        return;
    }
    let reasons = |answer: &str, source: &str, flags: &str| {
        let world = World::new();
        world.case("t/1", "2\n", answer).write("main.py", source);
        let found = world.run(&format!("explain t main.py {flags} --format json")).exits(1).json();
        assert_eq!(found["verdict"], "WA", "{found:#}");
        found["suspects"].to_string()
    };
    let inexact = "x = int(input()) ** 0.5\nx = x + x / 9e7\nprint(f'{x:.12f}')\n";
    let said = reasons("1.4142135623730951\n", inexact, "--tolerance 1e-9");
    assert!(!said.contains("format") && !said.contains("in a form"), "{said}");

    // This loop takes longer than a traced run may.
    let slow = "import time\nwhile time.process_time() < 3.5:\n    x = 1\nprint(x)\n";
    let said = reasons("7\n", slow, "--time-limit 60s --time 5s");
    assert!(!said.contains("never runs"), "{said}");
}

#[test]
fn a_rust_mutant_that_changes_a_type_does_not_cost_the_mutants_of_later_lines() {
    let world = with_reference(
        "for (int i = 1; i < n; i++) for (int j = i + 1; j < n; j++) r += a[j] - a[i] <= a[0];",
    );
    let source = "use std::io::Read;
        fn main() {
            let mut s = String::new();
            std::io::stdin().read_to_string(&mut s).unwrap();
            let v: Vec<i64> = s.split_whitespace().map(|x| x.parse().unwrap()).collect();
            let (n, k) = (v[0] as usize - 1, v[1]);
            let a = v[2..].to_vec();
            let mut count: i64 = 0;
            for i in 0..n {
                for j in i + 1..n {
                    if a[j] - a[i] < k { count += 1; }
                }
            }
            println!(\"{}\", count);
        }";
    assert_fix(&stress(&world, "main.rs", source), 11, "if a[j] - a[i] <= k { count += 1; }");
}
