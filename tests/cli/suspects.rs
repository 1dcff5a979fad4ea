//! `explain`: the suspect lines, each from its source of evidence, and the edit that mends one.

use serde_json::Value;

use crate::world::{World, has};

/// Generous, as other tests run beside these.
const TIMES: &str = "--time 5min --shrink-time 5min";

fn explain(world: &World, arguments: &str) -> Value {
    world.run(&format!("explain t {arguments} {TIMES} --format json")).exits(1).json()
}

#[track_caller]
fn assert_first(found: &Value, line: u64, words: &str) {
    let first = &found["suspects"][0];
    assert!(
        first["line"] == line && first["reason"].as_str().unwrap().contains(words),
        "{found:#}"
    );
}

/// A C program whose `lines` start on line 3.
fn program(lines: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{\n{lines}\nreturn 0;\n}}\n")
}

/// The sum of `n` numbers.
fn sums() -> World {
    let world = World::new();
    world.case("t/1", "3\n1 2 4\n", "7\n").case("t/2", "1\n5\n", "5\n");
    world.case("t/3", "4\n9 0 3 8\n", "20\n");
    world
}

const SUMMING: &str = "int n, x, i, sum = 0;\nscanf(\"%d\", &n);\nfor (i = 0; i < n; i++) {\n\
    scanf(\"%d\", &x);\nsum += x;\n}\nprintf(\"%d\\n\", sum);";

#[test]
fn an_unset_variable_is_named_where_it_is_read() {
    let world = sums();
    world.write("a.c", program(&SUMMING.replace("sum = 0", "sum")));
    let found = explain(&world, "a.c --case '*'");
    assert_first(&found, 7, "reads `sum` before it has a value: line 3");
    assert_eq!((&found["file"], &found["line"]), (&"a.c".into(), &7.into()));
    world.edit("a.c", "int main(void)", "main()");
    assert_first(&explain(&world, "a.c --case '*'"), 7, "reads `sum` before it has a value");
    // Here its value cannot matter, so every case passes.
    world.write("lucky.c", program(&format!("int u;\nu *= 0;\n{SUMMING}")));
    world.run("explain t lucky.c").exits(0);
    world
        .run("explain t lucky.c --case 2")
        .exits(1)
        .prints("only by luck")
        .prints("lucky.c:4:1: reads `u`");
    world.write("right.c", program(SUMMING)).run("explain t right.c --case '*'").exits(0);
}

#[test]
fn an_unset_element_is_found_with_valgrind_and_guessed_without() {
    let world = World::new();
    let lines = "int a[9], i, n;\nscanf(\"%d\", &n);\nfor (i = 1; i < n; i++) a[i] = i;\n\
        printf(\"%d\\n\", a[n - 5]);";
    world.case("t/1", "5\n", "-7\n").write("a.c", program(lines));
    if has("valgrind") {
        assert_first(&explain(&world, "a.c"), 6, "an element of `a` before it has a value");
        assert!(world.run("doctor --format json").json()["valgrind"].is_string());
    }
    world.script("bin/cc", &format!("exec {} \"$@\"", which::which("cc").unwrap().display()));
    let path = world.absolute("bin");
    let world = world.with("PATH", &path);
    world.run("doctor").prints("can only guess");
    let found = explain(&world, "a.c");
    let reason = found["suspects"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("uninitialised memory") && reason.contains("`a"), "{found:#}");
    assert!(found["line"].is_null());
}

#[test]
fn a_scanf_that_failed_is_blamed_for_what_it_left_unset() {
    let world = World::new();
    let lines = "int a, b;\nscanf(\"%d,%d\", &a, &b);\nprintf(\"%d\\n\", a + b);";
    world.case("t/1", "41 17\n", "58\n").write("a.c", program(lines));
    let found = explain(&world, "a.c");
    assert_first(&found, 4, "gets only 1 of 2 values");
    assert_eq!(found["repair"]["after"], "scanf(\"%d %d\", &a, &b);");
    world.edit("a.c", ",%d\", &a, &b", " %d\", a, b");
    assert_eq!(explain(&world, "a.c")["repair"]["after"], found["repair"]["after"]);
}

#[test]
fn a_wild_index_is_shown_with_its_values_and_never_called_recursion() {
    let world = World::new();
    let source = "#include <stdio.h>\nvoid mark(int *a, int i) {\na[i] = 1;\n}\nint main(void) { \
        int a[10] = {0}, i; scanf(\"%d\", &i); mark(a, i); printf(\"%d\", a[0]); }";
    world.case("t/1", "9000\n", "7\n").write("a.c", source);
    let found = explain(&world, "a.c");
    assert_first(&found, 3, "i = 9000");
    assert!(found["line"] == 3 && !found.to_string().contains("recursion"), "{found:#}");
}

#[test]
fn a_loop_that_never_ends_is_told_from_one_that_is_slow() {
    let world = World::new();
    let digits = "int n, d = 0; scanf(\"%d\", &n);\nfor (int k = 0; k < 2; k++)\n\
        while (n >= 0) { d++; n /= 10; }\nprintf(\"%d\\n\", d);";
    world.case("t/1", "12\n", "2\n").write("a.c", program(digits));
    let found = explain(&world, "a.c -t 0.2 --input 'n: 1..1e9'");
    assert_first(&found, 5, "never ends: `n` stays the same");
    assert_eq!((&found["input"], &found["line"]), (&"1\n".into(), &5.into()));
    let slow = "volatile long i = 0; int done = 0;\nwhile (!done) { if (++i > 1e12) done = 1; }";
    let aliased = "volatile long i = 0; int n = 1, *p = &n;\nwhile (n) { if (++i > 1e12) *p = 0; }";
    let calling = "void srand(unsigned); int n = 1;\nwhile (n) srand(1);";
    for source in [slow, aliased, calling] {
        let found = explain(world.write("slow.c", program(source)), "slow.c -t 0.2");
        assert_first(&found, 4, "never ends, or is too slow");
        assert!(found["line"].is_null());
    }
}

#[test]
fn one_small_edit_is_found_whatever_its_kind() {
    let world = sums();
    for (right, wrong, line) in [
        ("i < n", "i < n - 1", 5),
        ("sum += x", "sum =+ x", 7),
        ("sum += x", "sum += i", 7),
        ("sum = 0", "sum = 1", 3),
        ("sum = 0", "sum = 1LL", 3),
        ("\\n\", sum)", "\\n\", sum / 2)", 9),
    ] {
        let source = program(&SUMMING.replace(right, wrong));
        let found = explain(world.write("a.c", &source), "a.c");
        assert_first(&found, line, "one small edit");
        assert!(found["line"].is_null() && found["suspects"].as_array().unwrap().len() <= 3);
        let [before, after] =
            ["before", "after"].map(|side| found["repair"][side].as_str().unwrap());
        assert_eq!(source.lines().nth(line as usize - 1), Some(before));
        assert!(!after.contains("- 0"), "{after}");
        world.write("mended.c", source.replace(before, after)).expect("t mended.c", "AC", "");
    }
    world
        .run(&format!("explain t a.c {TIMES}"))
        .prints("Edit to try (it passes 3 inputs")
        .prints("+ printf(");
}

#[test]
fn an_edit_is_a_repair_only_if_the_large_cases_pass_too() {
    let world = sums();
    world.case("t/4", format!("40000\n{}", "1 ".repeat(40_000)), "no\n");
    let found = explain(world.write("a.c", program(&SUMMING.replace("sum = 0", "sum = 1"))), "a.c");
    assert!(found["repair"].is_null(), "{found:#}");
    assert_first(&found, 3, "gives the right values in 3 of 4");
}

#[test]
fn a_slip_is_traced_to_the_statement_that_printed_it() {
    let world = sums();
    world.write("a.c", program(&format!("printf(\"n? \");\n{SUMMING}")));
    let found = explain(&world, "a.c");
    assert_first(&found, 3, "the values are right");
    assert_eq!(found["repair"]["after"], "");
    world.write("labels.c", program(&SUMMING.replace("%d\\n", "Sum: %d\\n")));
    assert_eq!(explain(&world, "labels.c")["repair"]["after"], r#"printf("%d\n", sum);"#);
    world.write("b.c", program(&SUMMING.replace("\\n", "")));
    let ran = world.run(&format!("explain t b.c --compare exact {TIMES}")).exits(1);
    let ran = ran
        .prints("the last line break is missing")
        .prints("7↵")
        .prints("b.c:9:1: the values are right");
    assert!(!ran.stdout.contains("logic"));
    world.write("void.c", "#include <stdio.h>\nvoid main() {\nprintf(\"%d\\n\", 7); }");
    assert_first(&explain(&world, "void.c --case 1"), 2, "`void main`");
}

#[test]
fn a_line_that_only_failing_cases_run_is_suspect() {
    let world = sums();
    // Two faults, so that no one edit helps.
    let faults =
        "if (n > 2)\nsum = sum * sum * 77 % 1009;\nif (n > 2) sum = sum * 31 + 977;\nprintf";
    world.write("a.c", program(&SUMMING.replace("printf", faults)));
    assert_first(&explain(&world, "a.c"), 10, "only failing cases");
}

#[test]
fn shrinking_stays_on_the_fault_of_the_case() {
    let world = World::new();
    let larger = "int a, b; scanf(\"%d %d\", &a, &b);\nif (a > b) printf(\"%d\", a);\n\
        if (b > a) printf(\"%d\", b);";
    world.case("t/1", "1 2\n", "2\n").write("a.c", program(larger));
    world.c("right.c", r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a > b ? a : b);"#);
    let flags = "--reference right.c --input 'a b: 0..9'";
    let found = explain(&world, &format!("a.c --compare exact {flags}"));
    assert!(
        found["hint"] == "the last line break is missing" && found["actual"] == "1",
        "{found:#}"
    );
    // It is wrong on smaller inputs too, but this case fails for its index.
    let strays =
        "int a, b; static int t[5]; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", t[b] % 2 + 99);";
    world.case("t/1", "3 8\n", "8\n").write("b.c", program(strays));
    assert_first(&explain(&world, &format!("b.c {flags}")), 4, "index 5");
}

#[test]
fn cpp_is_followed_through_macros_and_streams() {
    if !has("g++") {
        return;
    }
    let world = sums();
    let source = "#include <iostream>\n#define int long long\n\
        #define rep(i, n) for (int i = 0; i < n; i++)\n#define SAY(x) cout << x\n\
        using namespace std;\nconstexpr int one() { return 1; }\nsigned main() {\n\
        ios::sync_with_stdio(false);\nint n, x, sum = 0; cin >> n;\n\
        rep(i, n) sum += (cin >> x, x);\nSAY(\"Sum: \");\ncout << sum * one() << endl;\n}\n";
    assert_first(&explain(world.write("a.cpp", source), "a.cpp"), 11, "the values are right");
    let source =
        "#include <iostream>\nint main() {\nint a; std::cin >> a;\nstd::cout << a * a;\n}\n";
    let world = World::new();
    world.case("t/1", "100000\n", "10000000000\n").write("a.cpp", source);
    let found = explain(&world, "a.cpp");
    assert_first(&found, 4, "integer overflow");
    assert!(found["repair"]["after"].as_str().unwrap().contains("long long"), "{found:#}");
}

#[test]
fn python_gets_the_same_evidence() {
    if !has("python3") {
        return;
    }
    let world = sums();
    let right = "'''Sums.'''\nfrom __future__ import annotations\nn = int(input())\n\
        a = list(map(int, input().split()))\ni = total = 0\n\
        while i < n:\n\ttotal += a[i]; i += 1\nprint(total)\n";
    for (old, new, line, words) in [
        ("i < n", "i <= n", 7, "out of range (total = 7, a = [1, 2, 4], i = 3)"),
        ("total += a", "total -= a", 7, "one small edit"),
        ("int(input())", "int(input('n: '))", 3, "the values are right"),
        ("; i += 1", "", 6, "never ends"),
    ] {
        world.write("a.py", right.replace(old, new));
        assert_first(&explain(&world, "a.py -t 0.3"), line, words);
    }
}

#[test]
fn a_problems_own_files_are_never_suspected_or_edited() {
    let world = sums();
    let driver = SUMMING.replace("sum += x", "sum = add(sum, x)");
    world.write("driver.c", format!("int add(int, int);\n{}", program(&driver)));
    world.write("a.c", "int add(int a, int b) {\nreturn a % 7 * b + 1234;\n}\n");
    let found = explain(&world, "a.c --grader-file driver.c");
    assert_eq!(found["suspects"][0]["line"], 2);
    assert!(!found.to_string().contains("driver.c"), "{found:#}");
}

#[test]
fn the_search_ends_with_its_time_and_a_deep_source_keeps_its_checks() {
    let world = sums();
    world.write("a.c", program(&SUMMING.replace("sum = 0", "sum = 1")));
    world.run("explain t a.c --time 1ms").exits(1).prints("time ran out").prints("--time");
    let (opening, closing) = ("(".repeat(220), ")".repeat(220));
    let nested = format!("volatile int z = {opening}0{closing};\nprintf(\"%d\", 7 / z);");
    world.write("deep.c", program(&nested));
    world
        .run("explain t deep.c")
        .exits(1)
        .prints("nested more than")
        .prints("deep.c:4:16: divides by zero");
}

#[test]
fn a_programs_own_message_is_no_sanitizers_report() {
    let world = sums();
    world.c("a.c", r#"fputs("runtime error: too big\n", stderr);"#);
    assert!(!explain(&world, "a.c")["diagnosis"].to_string().contains("undefined"));
}

#[test]
fn values_that_an_unset_variable_spoils_are_not_called_right() {
    let world = sums();
    // The first call leaves a number where the second finds its sum.
    let source = "#include <stdio.h>\n__attribute__((noinline)) int total(int is_set) {\n\
        volatile int sum; int n, x; if (is_set) return sum = 555;\n\
        for (scanf(\"%d\", &n); n-- && scanf(\"%d\", &x);) sum += x;\nreturn sum; }\n\
        int main(void) { volatile int one = 1, zero = 0; printf(\"n? \");\n\
        total(one); printf(\"%d\\n\", total(zero)); }";
    let found = explain(world.write("a.c", source), "a.c");
    assert_eq!((&found["actual"], &found["line"]), (&"n? 562\n".into(), &4.into()));
    assert!(!found.to_string().contains("values are right"), "{found:#}");
}

#[test]
fn shrinking_keeps_the_unset_read_the_loop_or_the_printing_line() {
    let world = World::new();
    world.case("t/1", "6\n5 900 7 3 800 2\n", "1717\n").write("right.c", program(SUMMING));
    let flags = "a.c -t 0.2 --reference right.c --input 'n: 1..10; a[n]: 1..1000'";
    let lone_answer = "if (n == 1) return !puts(\"-1\"); else for";
    for (start, other_fault, fault) in [
        ("sum", lone_answer, "sum += x * 3 + 7;"),
        ("sum = 0", "while (n == 1) {} for", "while (x > 500) sum++;"),
        ("sum = 0", lone_answer, "sum += x % 256 / 2;"),
    ] {
        let lines = SUMMING.replace("sum = 0", start).replace("for", other_fault);
        let lines = lines.replace("sum += x;", fault).replace("int n", "volatile int n");
        let found = explain(world.write("a.c", program(&lines)), flags);
        assert!(found["input"].as_str().unwrap().starts_with("2\n"), "{found:#}");
        assert_eq!(found["suspects"][0]["line"], 7, "{found:#}");
    }
}

#[test]
fn a_fault_that_the_repair_leaves_in_place_is_not_the_cause() {
    let world = sums();
    for (harmless, words) in [
        ("int unset, copy = unset;", "reads `unset`"),
        ("volatile int most = 2147483647, more = most + 1;", "integer overflow"),
    ] {
        let lines = format!("{harmless}\n{}", SUMMING.replace("sum += x", "sum -= x"));
        let found = explain(world.write("a.c", program(&lines)), "a.c");
        assert_first(&found, 8, "one small edit");
        assert!(found["line"].is_null() && found["suspects"][1].to_string().contains(words));
    }
}

#[test]
fn a_format_that_does_not_fit_its_argument_is_no_repair() {
    let world = World::new();
    world.case("t/1", "2\n1073741824 1073741824\n", "2147483648\n");
    let found = explain(world.write("a.c", program(SUMMING)), "a.c");
    assert_first(&found, 7, "integer overflow");
    assert!(found["line"] == 7 && !found["repair"].to_string().contains("%lld"), "{found:#}");
}
