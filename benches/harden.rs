//! What one faulty variant of a C++ solution costs, against building it the plain way.

use std::fs;
use std::time::Instant;

use crate::bench::{Bench, PROJECT, Target, median, ratio};

const TURNS: usize = 3;
const INPUT: &str = "'n: 2..1000, m: 1..2000; u v: graph(n, m) simple, w: 1..1e9'";

pub fn run(bench: &Bench) {
    let source = format!("'{PROJECT}/benches/programs/dijkstra.cpp'");
    let problem = format!("roads --input {INPUT} --reference {source}");
    fs::create_dir(bench.path("roads")).unwrap();
    bench.run(&format!("grader gen {problem} --count 20"), 0);
    let turn = |_| {
        // Nothing is left of an earlier build, not even a precompiled header.
        fs::remove_dir_all(bench.path("cache")).unwrap();
        let started = Instant::now();
        let found = bench.json(&format!("grader harden {problem} -j 1 --runs 100 --time 60min"));
        let (seconds, variants) = (started.elapsed().as_secs_f64(), &found["mutants"]);
        assert!(found["untried"] == 0 && found["killed"] != 0, "{found:#}");
        let plain = bench.seconds(&format!("g++ -O2 -o plain {source}"), 0);
        (seconds / variants.as_f64().unwrap(), plain)
    };
    let pairs: Vec<_> = (0..TURNS).map(turn).collect();
    ratio(
        "`harden`, for each C++ mutant / one `g++ -O2`",
        median(pairs.iter().map(|pair| pair.0)),
        median(pairs.iter().map(|pair| pair.1)),
        Target::AtMost(0.25),
    );
}
