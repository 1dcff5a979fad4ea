//! `explain`: the guilty line, and the growth of a slow program.

use crate::world::{SUM, World, has};

fn diagnosis(tools: &str, name: &str, source: &str, flags: &str, expected: &str) {
    if has(tools) {
        let world = World::new();
        world.case("t/1", "2000000000\n", "4000000000\n").write(name, source);
        let found =
            world.run(&format!("explain t {name} -t 20 --format json {flags}")).exits(1).json();
        assert!(found["diagnosis"].as_str().unwrap().starts_with(expected), "{found:#}");
    }
}

#[test]
fn c_faults_are_found_even_behind_a_wrong_or_a_right_answer() {
    for (line, flags, expected) in [
        (
            "printf(\"%d\", n * 3);",
            "",
            "a.c:4:1: integer overflow: 2000000000 * 3 does not fit in int",
        ),
        (
            "volatile int x = g[1][n / n - 2]; puts(\"4000000000\");",
            "--case 1",
            "a.c:4:22: reads at index -1, outside an array of type int [3]",
        ),
        ("g[n][0] = 1; printf(\"%d\", g[0][0]);", "", "a.c:4:2: writes at index 2000000000"),
        (
            "int *volatile p = __builtin_malloc(8); p[2] = 1;",
            "",
            "a.c:4:1: writes outside an allocated array",
        ),
        ("printf(\"%d\", n / (n - 2000000000));", "", "a.c:4:16: divides by zero"),
        ("return down(n);", "-m 16", "a.c:2:1: the stack overflows"),
    ] {
        let source = format!(
            "#include <stdio.h>\nint g[3][3]; int down(int n) {{ volatile int x = n; \
             return down(n - 1) + x; }}\nint main() {{ int n; scanf(\"%d\", &n);\n{line}\n}}"
        );
        diagnosis("gcc", "a.c", &source, flags, expected);
    }
}

#[test]
fn cpp_containers_are_checked() {
    let source = "#include <vector>\n#include <cstdio>\nint main() { std::vector<int> v(3);\n\
        printf(\"%d\", v[3]); }";
    diagnosis("g++", "a.cpp", source, "", "a.cpp:4:1: reads at index 3 of a container of size 3");
    diagnosis(
        "g++",
        "a.cpp",
        &source.replace("v[3]", "v.at(3)"),
        "",
        "a.cpp:4:1: throws std::out_of_range",
    );
}

#[test]
fn rust_overflow_is_checked() {
    let source = "fn main() { let n: i32 = \
        std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n\
        println!(\"{}\", n + n); }";
    diagnosis("rustc", "a.rs", source, "", "a.rs:2:16: integer overflow");
}

#[test]
fn tracebacks_are_read() {
    diagnosis(
        "python3",
        "a.py",
        "import json\ndef f():\n    return json.loads('')\nf()",
        "",
        "a.py:3:5: raises json.decoder.JSONDecodeError",
    );
    let java =
        "public class Main { public static void main(String[] x) {\nInteger.parseInt(\"x\"); } }";
    diagnosis("javac", "s02.java", java, "", "s02.java:2:1: throws NumberFormatException");
    diagnosis(
        "node",
        "a.js",
        "const a = [];\nconsole.log(a[0].b);",
        "",
        "a.js:2:18: throws TypeError",
    );
}

#[test]
fn a_quadratic_program_is_measured_as_such() {
    let world = World::new();
    world.case("t/1", "1000000\n", "0\n").c(
        "slow.c",
        r#"long n; scanf("%ld", &n); for (volatile long i = 0; i < n * n; i++); puts("0");"#,
    );
    let found = world
        .run("explain t slow.c -t 400ms --input 'n: 1..1e6' --shrink-time 1ms --format json")
        .exits(1)
        .json();
    let growth = found["diagnosis"].as_str().unwrap();
    let exponent = growth
        .strip_prefix("time grows like n^")
        .and_then(|rest| rest.split_once(" ± "))
        .map(|(number, _)| number.parse::<f64>().unwrap());
    assert!(exponent.is_some_and(|exponent| (1.3..2.9).contains(&exponent)), "{growth}");
}

#[test]
fn a_stored_maze_shrinks_and_is_drawn() {
    let world = World::new();
    let always_no = concat!(
        r#"int t, r, c, k, a, b, x, y; char row[200]; scanf("%d", &t); "#,
        "while (t--) { scanf(\"%d %d\", &r, &c); while (r--) scanf(\"%s\", row);\n",
        r#"        scanf("%d %d %d %d %d", &k, &a, &b, &x, &y); "#,
        r#"puts(a == x && b == y ? "yes" : "no"); }"#,
    );
    world
        .c("no.c", always_no)
        .run("explain hdu1728 no.c --case sample-1 --shrink-time 60")
        .exits(1)
        .prints("shrunk from")
        .prints("    ..\n")
        .prints("S E");
    world.run("explain hdu1728 builtin:dfs --case sample-1").exits(0).prints("Nothing to explain");
}

#[test]
fn explain_and_stress_give_the_warnings_that_run_gives() {
    if !has("python3") {
        return;
    }
    let world = World::with_sum();
    world.write("mine.py", "import helper").write("helper.py", "print(3)").c("right.c", SUM);
    for command in ["run", "explain", "stress --input 'a: 1, b: 2' --reference right.c"] {
        let ran = world.run(&format!("{command} sum mine.py --allow-read sum")).exits(1);
        ran.complains("the sandbox hides helper.py").complains("programs can read the answers");
    }
    for command in ["gen sum", "stress sum right.c --input 'a: 1, b: 2'"] {
        world
            .run(&format!("{command} --reference mine.py"))
            .complains("the sandbox hides helper.py");
    }
}

#[test]
fn the_output_and_the_message_are_of_the_same_run() {
    let world = World::with_sum();
    world.c(
        "mine.c",
        "#include <time.h>\nMAIN struct timespec now; \
        clock_gettime(CLOCK_REALTIME, &now); printf(\"at-%ld\\n\", now.tv_nsec);",
    );
    let found = world.run("explain sum mine.c --format json").exits(1).json();
    let [output, message] = ["actual", "message"].map(|field| found[field].as_str().unwrap());
    assert!(output.starts_with("at-") && message.contains(output.trim()), "{found:#}");
}

#[test]
fn it_says_why_a_wrong_answer_in_another_language_gets_no_line() {
    let world = World::with_sum();
    let ran = world.write("a.sh", "echo 7").run("explain sum a.sh").exits(1);
    assert!(!ran.prints("only in C, C++, Python, Java or Rust").stdout.contains("not shrunk"));
}
