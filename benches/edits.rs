//! From an edit to its verdict, against building by hand.

use std::time::Duration;

use crate::bench::{Bench, Target, median, median_ratio};

const LIBRARY: &str = "#include <bits/stdc++.h>\n";
const TEMPLATE: &str = "#pragma once\n#include <bits/stdc++.h>\nusing ll = long long;\n\
    template <class T> bool lower(T &a, T b) { return b < a ? a = b, true : false; }\n";
/// Its dependency is one of this project's own, so it has been downloaded.
const MANIFEST: &str = "[package]\nname = 'round'\nedition = '2021'\n\
    [dependencies]\nregex-lite = '0.1'\n[workspace]\n";
const RUST: &str = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
    let number = regex_lite::Regex::new(\"-?[0-9]+\").unwrap();\n\
    let numbers = number.find_iter(&line).map(|it| it.as_str().parse().unwrap());\n\
    println!(\"{}\", numbers.fold(0, round::add)); }\n";
const RUST_LIBRARY: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }\n";
const GO: &str = "package main\nimport (\"bufio\"; \"fmt\"; \"os\"; \"sort\")\n\
    func main() { v := []int{0, 0}; fmt.Fscan(bufio.NewReader(os.Stdin), &v[0], &v[1])\n\
    sort.Ints(v); fmt.Println(v[0] + v[1]) }\n";

pub fn cpp_source(opening: &str, edit: usize) -> String {
    format!(
        "{opening}using namespace std;\n\
         int main() {{ vector<long> v(2); cin >> v[0] >> v[1]; sort(v.begin(), v.end());\n\
         cout << accumulate(v.begin(), v.end(), 0L) << endl; }} // edit {edit}\n"
    )
}

/// Until the helper that precompiles has ended.
fn await_helper(bench: &Bench) {
    while !bench.processes().is_empty() {
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn run(bench: &Bench) {
    let inputs = bench.tiny_cases("cases", 3);
    let runs = bench.floor("list", inputs.iter().map(|input| ("./plain", input)));
    let by_hand =
        || bench.seconds("g++ -std=gnu++20 -O2 -o plain a.cpp", 0) + bench.seconds(&runs, 0);
    let edit = |opening: &str, number| {
        bench.write("a.cpp", cpp_source(opening, number));
        bench.seconds("grader run cases a.cpp", 0)
    };
    let round = |_| {
        bench.run("rm -rf cache", 0);
        let slowest = (0..6).map(|number| edit(LIBRARY, number)).fold(0.0, f64::max);
        await_helper(bench);
        let plain = [(); 6].map(|()| by_hand());
        [slowest, plain.into_iter().fold(0.0, f64::max), median(plain.into_iter())]
    };
    let rounds = [0; 5].map(round);
    let work = "The slowest of six C++ edits, from an empty cache / `g++` and the runs";
    median_ratio(work, rounds.iter().map(|times| (times[0], times[2])), Target::AtMost(1.2));
    let noise = "The machine's noise: the slowest of six plain builds / their median";
    median_ratio(noise, rounds.iter().map(|times| (times[1], times[2])), Target::None);

    bench.write("template.h", TEMPLATE);
    for (name, first) in [
        ("a `#pragma`", "#pragma GCC optimize(\"O3,unroll-loops\")\n"),
        ("another header", "#include <iostream>\n"),
        ("a template header", "#include \"template.h\"\n"),
    ] {
        let opening = format!("{first}{LIBRARY}");
        (0..2).for_each(|number| _ = edit(&opening, number));
        await_helper(bench);
        let turns = (2..9).map(|number| (edit(&opening, number), by_hand()));
        median_ratio(
            &format!("A warm C++ edit that opens with {name} / the same"),
            turns,
            Target::AtMost(0.4),
        );
    }
    if which::which("go").is_ok() {
        go(bench);
    }
    cargo(bench);
}

fn go(bench: &Bench) {
    let version = bench.run("go env GOVERSION", 0);
    let own_cache = bench.path("go-cache").display().to_string();
    let by_hand = format!("env CGO_ENABLED=0 'GOCACHE={own_cache}' go build -o plain a.go");
    let turn = |number| {
        bench.write("a.go", format!("{GO}var edit = {number}"));
        (bench.seconds("grader run cases a.go", 0), bench.seconds(&by_hand, 0))
    };
    let work = format!("A Go edit / `go build` with its cache warm, {}", version.trim());
    turn(0);
    median_ratio(&work, (1..=15).map(turn), Target::AtMost(1.5));
}

fn cargo(bench: &Bench) {
    let files = [("program", "src/bin/a.rs", RUST), ("own library", "src/lib.rs", RUST_LIBRARY)];
    bench.write("round/Cargo.toml", MANIFEST);
    files.iter().for_each(|(_, name, text)| bench.write(&format!("round/{name}"), text));
    let by_hand = "cargo build --release --offline --manifest-path round/Cargo.toml \
                   --target-dir round/target";
    for (part, name, text) in files {
        let turn = |number| {
            bench.write(&format!("round/{name}"), format!("{text}// {number}\n"));
            (bench.seconds("grader run cases round/src/bin/a.rs", 0), bench.seconds(by_hand, 0))
        };
        let work = format!("An edit of a Cargo package's {part} / a warm `cargo build --release`");
        turn(0);
        median_ratio(&work, (1..=15).map(turn), Target::AtMost(1.2));
    }
}
