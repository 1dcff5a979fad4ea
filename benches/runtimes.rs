//! Tiny cases in languages whose runtime takes longer to start than the case to run.

use crate::bench::{Bench, Target};

const JAVA: &str = "public class Main { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in);
    System.out.println(in.nextLong() + in.nextLong()); } }";

pub fn run(bench: &Bench) {
    bench.write("a.py", "print(sum(map(int, input().split())))");
    let python = bench.run("python3 -c 'import sys; print(sys.executable)'", 0);
    compare(bench, "Python", 200, "a.py", (python.trim(), "-B -Xutf8 a.py"));

    bench.write("Main.java", JAVA);
    bench.run("javac Main.java", 0);
    let java = which::which("java").unwrap().display().to_string();
    compare(bench, "Java", 40, "Main.java", (&java, "-XX:+UseSerialGC -XX:-UsePerfData Main"));
}

fn compare(bench: &Bench, name: &str, cases: usize, source: &str, (runtime, words): (&str, &str)) {
    let inputs = bench.tiny_cases(name, cases);
    let floor = bench.floor("list", inputs.iter().map(|input| (runtime, input)));
    bench.compare(
        &format!("{cases} tiny {name} cases / the floor with the same runtime"),
        9,
        (&format!("grader run {name} {source} -j 2"), 0),
        &format!("{floor} {words}"),
        Target::AtMost(1.1),
    );
}
