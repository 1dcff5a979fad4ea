//! How often `stress` finds an input, the line and a fix, in contest programs of our own.
//!
//! Each program in `benches/contest` is right. A comment `bug: A => B` says that its line with `B`
//! in place of `A` is a mistake that people make.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::bench::{Bench, PROJECT, Target, median, row};

const LANGUAGES: [(&str, &str); 4] =
    [("cpp", "C++"), ("py", "Python"), ("java", "Java"), ("rs", "Rust")];

/// Each wrong version of `source`, with its faulty line.
fn wrong_versions(source: &str) -> Vec<(String, u64)> {
    let version = |(index, line): (usize, &str)| {
        let (code, bug) = line.split_once(" bug: ")?;
        let (right, wrong) = bug.split_once(" =>").map(|(it, wrong)| (it, wrong.trim())).unwrap();
        assert!(code.contains(right), "{line}");
        let changed = code.replacen(right, wrong, 1);
        let mut lines: Vec<_> = source.lines().collect();
        lines[index] = &changed;
        Some((lines.join("\n") + "\n", index as u64 + 1))
    };
    source.lines().enumerate().filter_map(version).collect()
}

fn problems() -> Vec<PathBuf> {
    let folders = fs::read_dir(Path::new(PROJECT).join("benches/contest")).unwrap();
    folders.map(|entry| entry.unwrap().path()).collect()
}

pub fn run(bench: &Bench) {
    let mut seconds = Vec::new();
    for (extension, language) in LANGUAGES {
        let (mut bugs, mut counts) = (0, [0; 3]);
        for problem in problems() {
            let source = fs::read_to_string(problem.join(format!("right.{extension}"))).unwrap();
            for (wrong, line) in wrong_versions(&source) {
                bench.write(&format!("wrong.{extension}"), wrong);
                let started = Instant::now();
                let found = bench.json(&format!(
                    "grader stress tmp wrong.{extension} --reference '{0}/right.cpp' \
                     --input '{0}/input.txt' -j 2",
                    problem.display()
                ));
                seconds.push(started.elapsed().as_secs_f64());
                let results = [
                    found["found"] == true,
                    found["suspects"][0]["line"] == line,
                    found["repair"]["is_fix"] == true,
                ];
                counts
                    .iter_mut()
                    .zip(results)
                    .for_each(|(count, is_so)| *count += u32::from(is_so));
                bugs += 1;
            }
        }
        let measures = [("a failing input", 88.0), ("the line comes first", 60.0), ("a fix", 45.0)];
        for ((measure, target), count) in measures.into_iter().zip(counts) {
            let share = 100.0 * f64::from(count) / f64::from(bugs);
            let work = format!("`stress` on {language} bugs: {measure}");
            row(&work, &format!("{count} of {bugs}"), share, "%", Target::AtLeast(target));
        }
    }
    row("The median of those runs", "", median(seconds.into_iter()), " s", Target::AtMost(15.0));
}
