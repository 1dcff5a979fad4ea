//! Rounds of 100,000 mixed runs, watched for wrong verdicts and for leaks.

use std::fs;
use std::path::PathBuf;

use crate::bench::{Bench, PROJECT, Target, median, row};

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

/// Returns the number of wrong verdicts, and the usual number of open descriptors in each half.
fn round(bench: &Bench, program: &str, is_warm: bool) -> (usize, [f64; 2]) {
    let limits = "-t 0.5 -m 32 --output-limit 64KiB";
    let mut command =
        bench.command(&format!("grader run cases {program} -j 2 {limits} --format json"));
    command.env("GRADER_WARM_START", if is_warm { "always" } else { "" });
    let mut grader =
        command.stdout(fs::File::create(bench.path("report.json")).unwrap()).spawn().unwrap();
    let open_in = |process: &PathBuf| fs::read_dir(process.join("fd")).map_or(0, Iterator::count);
    let mut descriptors = Vec::new();
    while grader.try_wait().unwrap().is_none() {
        descriptors.push(bench.processes().iter().map(open_in).sum::<usize>() as f64);
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(bench.path("report.json")).unwrap()).unwrap();
    let is_wrong = |run: &usize| report["cases"][run]["verdict"] != mood(*run).1;
    let wrong = (0..RUNS).filter(is_wrong).inspect(|run| eprintln!("{}", report["cases"][run]));
    let (early, late) = descriptors.split_at(descriptors.len() / 2);
    (wrong.count(), [early, late].map(|counts| median(counts.iter().copied())))
}

/// In a warm soak, every third round is Python's, and no ordinary run corrects a verdict.
pub fn run(bench: &Bench, rounds: usize, is_warm: bool) {
    let (name, python) = (
        if is_warm { "Warm soak" } else { "Soak" },
        format!("'{PROJECT}/benches/programs/moody.py'"),
    );
    let program = |round| if is_warm && round % 3 == 0 { &python } else { "./moody" };
    for run in 0..RUNS {
        bench.write(&format!("cases/{run}.in"), mood(run).0);
        bench.write(&format!("cases/{run}.ans"), "right");
    }
    let (wrong, descriptors): (Vec<_>, Vec<_>) =
        (0..rounds).map(|it| round(bench, program(it), is_warm)).unzip();
    let wrong = wrong.iter().sum::<usize>() as f64;
    row(
        &format!("{name}: wrong verdicts"),
        &format!("of {rounds} × 100,000 runs"),
        wrong,
        "",
        Target::AtMost(0.0),
    );
    let left = bench.processes().len() + fs::read_dir(bench.path("tmp")).unwrap().count();
    row(&format!("{name}: processes and files left"), "", left as f64, "", Target::AtMost(0.0));
    // Even one descriptor lost in a thousand runs would add fifty between the halves.
    let growth = |[early, late]: &[f64; 2]| late / early;
    let worst = descriptors.iter().max_by(|a, b| growth(a).total_cmp(&growth(b))).unwrap();
    row(
        &format!("{name}: open descriptors, second half / first, in the worst round"),
        &format!("{} / {}", worst[1], worst[0]),
        growth(worst),
        "×",
        Target::AtMost(1.2),
    );
}
