//! From saving a C++ source to its verdict.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use crate::bench::{Bench, Target, median, ratio};
use crate::edits::cpp_source;

const WARM_UP_SAVES: usize = 4;

pub fn run(bench: &Bench) {
    let inputs = bench.tiny_cases("cases", 10);
    let runs = bench.floor("list", inputs.iter().map(|input| ("./plain", input)));
    let source = |save| cpp_source("#include <bits/stdc++.h>\n", save);
    bench.write("a.cpp", source(0));
    let mut watcher =
        bench.command("grader watch cases a.cpp").stdout(Stdio::piped()).spawn().unwrap();
    let mut verdicts = BufReader::new(watcher.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|line| line.contains("passed"));
    verdicts.next();
    let turn = |save| {
        let started = Instant::now();
        bench.write("a.cpp", source(save));
        assert_eq!(verdicts.next().unwrap(), "Accepted: 10 of 10 passed.");
        (
            started.elapsed().as_secs_f64(),
            bench.seconds("g++ -O2 -o plain a.cpp", 0) + bench.seconds(&runs, 0),
        )
    };
    let pairs: Vec<_> = (1..=7 + WARM_UP_SAVES).map(turn).collect();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    let timed = || pairs[WARM_UP_SAVES..].iter();
    ratio(
        "`watch`, save to verdict / `g++ -O2` and the runs",
        median(timed().map(|pair| pair.0)),
        median(timed().map(|pair| pair.1)),
        Target::AtMost(0.5),
    );
}
