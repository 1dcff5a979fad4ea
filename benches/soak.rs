//! 100,000 mixed runs, watched for wrong verdicts and for leaks.

use std::fs;
use std::path::PathBuf;

use crate::bench::{Bench, Target, row};

const RUNS: usize = 100_000;

/// What `moody.c` is told to do, and the verdict for it. The slow kinds are rare.
fn mood(run: usize) -> (&'static str, &'static str) {
    const COMMON: [(&str, &str); 8] = [
        ("a", "AC"),
        ("w", "WA"),
        ("e", "RE"),
        ("s", "RE"),
        ("o", "OLE"),
        ("t", "AC"),
        ("f", "AC"),
        ("d", "AC"),
    ];
    match run % 2000 {
        0 => ("l", "TLE"),
        1 if run % 10_000 == 1 => ("i", "TLE"),
        rest if rest % 200 == 2 => ("m", "MLE"),
        _ => COMMON[run % COMMON.len()],
    }
}

/// The folders in `/proc` of the processes that work in, or below, the bench's folder.
fn processes(bench: &Bench) -> Vec<PathBuf> {
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(|process| {
        process.join("cwd").read_link().is_ok_and(|folder| folder.starts_with(bench.path("")))
    })
    .collect()
}

pub fn run(bench: &Bench) {
    for run in 0..RUNS {
        bench.write(&format!("cases/{run}.in"), mood(run).0);
        bench.write(&format!("cases/{run}.ans"), "right");
    }
    let mut command = bench
        .command("grader run cases ./moody -j 2 -t 0.5 -m 32 --output-limit 64KiB --format json");
    let mut grader =
        command.stdout(fs::File::create(bench.path("report.json")).unwrap()).spawn().unwrap();
    let mut descriptors = Vec::new();
    while grader.try_wait().unwrap().is_none() {
        descriptors.push(
            processes(bench)
                .iter()
                .map(|process| fs::read_dir(process.join("fd")).map_or(0, Iterator::count))
                .sum::<usize>() as f64,
        );
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(bench.path("report.json")).unwrap()).unwrap();
    let wrong = (0..RUNS).filter(|run| report["cases"][run]["verdict"] != mood(*run).1).count();
    row("Soak: wrong verdicts", "of 100,000 runs", wrong as f64, "", Target::AtMost(0.0));
    row(
        "Soak: processes and files left",
        "",
        (processes(bench).len() + fs::read_dir(bench.path("tmp")).unwrap().count()) as f64,
        "",
        Target::AtMost(0.0),
    );
    // Even one descriptor lost in a thousand runs would add fifty between the halves.
    let (early, late) = descriptors.split_at(descriptors.len() / 2);
    let [early, late] = [early, late].map(|counts| crate::bench::median(counts.iter().copied()));
    row(
        "Soak: open descriptors, second half / first",
        &format!("{late} / {early}"),
        late / early,
        "×",
        Target::AtMost(1.2),
    );
}
