//! Tiny cases in languages whose runtime takes longer to start than the case to run.

use crate::bench::{Bench, Target};

pub const PYTHON: &str = "print(sum(map(int, input().split())))";
pub const PYTHON_WORDS: &str = "-B -Xutf8 a.py";
pub const JAVA: &str = "public class Main { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong()); } }";
pub const JAVA_WORDS: &str = "-XX:+UseSerialGC -XX:-UsePerfData Main";

/// The interpreter itself, and not a script that finds it.
pub fn python(bench: &Bench) -> String {
    bench.run("python3 -c 'import sys; print(sys.executable)'", 0).trim().to_owned()
}

pub fn java() -> String {
    which::which("java").unwrap().display().to_string()
}

pub fn run(bench: &Bench) {
    bench.write("a.py", PYTHON);
    compare(bench, "Python", 200, "a.py", (&python(bench), PYTHON_WORDS), 0.25);

    bench.write("Main.java", JAVA);
    bench.run("javac Main.java", 0);
    compare(bench, "Java", 40, "Main.java", (&java(), JAVA_WORDS), 1.1);
}

fn compare(bench: &Bench, name: &str, cases: usize, source: &str, start: (&str, &str), goal: f64) {
    let inputs = bench.tiny_cases(name, cases);
    let floor = bench.floor("list", inputs.iter().map(|input| (start.0, input)));
    bench.compare(
        &format!("{cases} tiny {name} cases / the floor with the same runtime"),
        9,
        (&format!("grader run {name} {source} -j 2"), 0),
        &format!("{floor} {}", start.1),
        Target::AtMost(goal),
    );
}
