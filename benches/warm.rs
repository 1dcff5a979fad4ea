//! What warm starts gain in searches and in a class.

use crate::bench::{Bench, PROJECT, Target, median_ratio, row};
use crate::runtimes::{JAVA, JAVA_WORDS, PYTHON, PYTHON_WORDS, java, python};

const TURNS: usize = 5;
const CPP: &str = "#include <iostream>
    int main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }";

pub fn run(bench: &Bench) {
    bench.write("right.cpp", CPP);
    bench.write("twin.cpp", CPP.replace("a + b", "b + a"));
    bench.write("a.py", PYTHON);
    bench.write("Main.java", JAVA);
    for line in ["g++ -O2 -o right right.cpp", "javac Main.java", "mkdir no-cases"] {
        bench.run(line, 0);
    }
    search(bench, "Python", "a.py", (&python(bench), PYTHON_WORDS), 200, 6.0);
    search(bench, "Java", "Main.java", (&java(), JAVA_WORDS), 40, 8.0);
    search(bench, "C++", "twin.cpp", ("./right", ""), 2000, 1.5);
    class(bench);
    mutants(bench);
}

/// The floor gets only `pairs` inputs, because it is so slow.
fn search(bench: &Bench, name: &str, source: &str, start: (&str, &str), pairs: usize, goal: f64) {
    const RUNS: usize = 3000;
    let input = &bench.tiny_cases("pair", 1)[0];
    let floor = |list, program| bench.floor(list, std::iter::repeat_n((program, input), pairs));
    let floors = [format!("{} {}", floor("own", start.0), start.1), floor("other", "./right")];
    let stress = format!(
        "grader stress no-cases {source} --reference right.cpp --input 'a b: 1..1e9' --time 600 \
         -j 2"
    );
    let line = format!("{stress} --runs {RUNS}");
    bench.run(&line, 0);
    let turn = |_| {
        let bare: f64 = floors.iter().map(|floor| bench.seconds(floor, 0)).sum();
        (bare * (RUNS as f64 / pairs as f64), bench.seconds(&line, 0))
    };
    let work = format!("The floor for 3,000 inputs / `stress` on {name}, with a C++ reference");
    median_ratio(&work, (0..TURNS).map(turn), Target::AtLeast(goal));
    let warm = bench.peak_mib(&line, 0);
    let ordinary = bench.peak_mib(&format!("{stress} --runs {pairs} --no-warm-start"), 0);
    let measured = format!("{warm:.0} MiB / {ordinary:.0} MiB");
    row(
        "Memory, the same / with `--no-warm-start`",
        &measured,
        warm / ordinary,
        "×",
        Target::AtMost(2.0),
    );
}

/// Times `line` from an empty cache, with and without warm starts. `code` is its exit code.
fn both_ways(bench: &Bench, line: &str, code: i32) -> impl Iterator<Item = (f64, f64)> {
    let seconds = move |flag| {
        bench.run("rm -rf cache grades", 0);
        bench.seconds(&format!("{line} -j 2 {flag}"), code)
    };
    (0..3).map(move |_| (seconds(""), seconds("--no-warm-start")))
}

fn class(bench: &Bench) {
    bench.tiny_cases("lab", 30);
    for student in 0..100 {
        let import = ["", "import math\n", "import collections\n", "import re\n"][student % 4];
        let source = if student % 3 == 0 { PYTHON.replace("sum", "max") } else { PYTHON.into() };
        bench.write(&format!("class/s{student}.py"), format!("{import}{source} # {student}"));
    }
    let turns = both_ways(bench, "grader grade lab --submissions class --out grades", 0);
    let work = "`grade`, 100 Python students on 30 cases, a third wrong / with `--no-warm-start`";
    median_ratio(work, turns, Target::AtMost(0.3));
}

fn mutants(bench: &Bench) {
    let source =
        std::fs::read_to_string(format!("{PROJECT}/benches/programs/dijkstra.py")).unwrap();
    bench.write("right.py", &source);
    bench.write("wrong.py", source.replace("distance + length", "max(distance, length) * 2"));
    let problem = "roads --reference right.py \
        --input 'n: 2..30, m: 1..60; u v: graph(n, m) simple, w: 1..100'";
    bench.run("mkdir roads", 0);
    bench.run(&format!("grader gen {problem} --count 10"), 0);
    for (command, rest, code) in [("harden", "--runs 40", 0), ("explain", "wrong.py", 1)] {
        let line = format!("grader {command} {problem} {rest} --time 10min");
        let turns = both_ways(bench, &line, code).map(|(warm, ordinary)| (ordinary, warm));
        let work = format!("`{command}` on Python with `--no-warm-start` / without");
        median_ratio(&work, turns, Target::AtLeast(6.0));
    }
}
