//! Guessing a description: on samples, and as the inputs grow.

use std::fmt::Write;

use crate::bench::{Bench, Target, median, ratio, row};

/// An array, a tree and queries of two kinds, `size` of each.
fn input(size: usize) -> String {
    let mixed = |at: usize, most: usize| 1 + at * 7919 % 1_000_003 % most;
    let values: Vec<_> = (0..size).map(|at| mixed(at, 1000).to_string()).collect();
    let mut text = format!("{size} {}\n{}\n", size + 2, values.join(" "));
    for child in 2..=size {
        writeln!(text, "{} {child}", mixed(child, child - 1)).unwrap();
    }
    for query in 0..size + 2 {
        let update = if query % 3 == 0 { format!("1 {}", mixed(query, size)) } else { "2".into() };
        writeln!(text, "{update} {}", mixed(query + 1, size)).unwrap();
    }
    text
}

pub fn run(bench: &Bench) {
    for (folder, size) in [("sample", 6), ("medium", 30_000), ("large", 300_000)] {
        bench.write(&format!("{folder}/1.in"), input(size));
        assert!(bench.run(&format!("grader infer {folder}"), 0).contains("tree(n)"));
    }
    let seconds =
        |folder: &str| median((0..5).map(|_| bench.seconds(&format!("grader infer {folder}"), 0)));
    let peak = |folder: &str| bench.peak_mib(&format!("grader infer {folder}"), 0);
    row("`infer` on a sample", "", seconds("sample"), " s", Target::AtMost(1.0));
    ratio(
        "`infer` on 8 MB / on a tenth of that",
        seconds("large"),
        seconds("medium"),
        Target::AtMost(13.0),
    );
    let (large, medium) = (peak("large"), peak("medium"));
    let measured = format!("{large:.0} MiB / {medium:.0} MiB");
    row("Memory, the same", &measured, large / medium, "×", Target::AtMost(11.0));
}
