//! How well and how fast `stress` finds seeded bugs, and how small it makes the mazes.

use std::path::{Path, PathBuf};

use crate::bench::{Bench, PROJECT, Target, row};

fn sources(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix)).collect()
}

pub fn run(bench: &Bench) {
    finding_and_shrinking(bench);
    throughput(bench);
}

/// For each seeded bug: the problem, the source, and the flags that `stress` needs.
fn seeded_bugs() -> Vec<(String, PathBuf, String)> {
    let mut searches = Vec::new();
    for problem in sources(&Path::new(PROJECT).join("problems"), "") {
        let id = problem.file_name().unwrap().to_string_lossy().into_owned();
        searches.extend(
            sources(&problem.join("submissions"), "wrong-")
                .into_iter()
                .map(|bug| (id.clone(), bug, String::new())),
        );
    }
    for problem in sources(&Path::new(PROJECT).join("benches/bugs"), "") {
        let flags =
            format!("--reference '{0}/reference.c' --input '{0}/input.txt'", problem.display());
        searches.extend(
            sources(&problem, "bug-").into_iter().map(|bug| ("tmp".to_owned(), bug, flags.clone())),
        );
    }
    searches
}

fn finding_and_shrinking(bench: &Bench) {
    let searches = seeded_bugs();
    let (mut found, mut slowest, mut mazes, mut small_mazes) = (0, 0f64, 0, 0);
    for (problem, bug, flags) in &searches {
        let finding = bench.json(&format!(
            "grader stress {problem} '{}' {flags} --time 10 --shrink-time 2 -j 2",
            bug.display()
        ));
        let (Some(input), Some(seconds)) = (
            finding["input"].as_str(),
            finding["seconds"].as_f64().filter(|seconds| *seconds <= 10.0),
        ) else {
            continue;
        };
        found += 1;
        slowest = slowest.max(seconds);
        if problem.starts_with("hdu") {
            mazes += 1;
            small_mazes += u32::from(is_near_smallest(bench, problem, bug, input));
        }
    }
    let measured = format!("{found} of {}, the slowest in {slowest:.2} s", searches.len());
    row(
        "Seeded bugs found within 10 s",
        &measured,
        100.0 * f64::from(found) / searches.len() as f64,
        "%",
        Target::AtLeast(90.0),
    );
    let share = 100.0 * f64::from(small_mazes) / f64::from(mazes);
    row(
        "Mazes shrunk to one, within twice the fewest cells",
        &format!("{small_mazes} of {mazes}"),
        share,
        "%",
        Target::AtLeast(100.0),
    );
}

fn throughput(bench: &Bench) {
    let inputs = bench.tiny_cases("pairs", 1);
    let floor = bench.floor("list", std::iter::repeat_n(("./sum", &inputs[0]), 2 * 3000));
    bench.run("cp sum twin", 0);
    bench.run("mkdir no-cases", 0);
    for (name, description, target) in [
        ("two numbers", "a b: 1..1e9", Target::AtLeast(0.5)),
        ("arrays up to 10^5", "n: 1..1e5; a[n]: 1..1e9", Target::None),
    ] {
        let line = format!(
            "grader stress no-cases ./twin --reference ./sum --input '{description}' --runs 3000 \
             --time 600 -j 2"
        );
        bench.compare(
            &format!("The floor for 3,000 tiny pairs / stress on {name}"),
            5,
            (&floor, 0),
            &line,
            target,
        );
    }
}

/// Whether `input` is one data set, and no maze with under half its cells fails.
fn is_near_smallest(bench: &Bench, problem: &str, bug: &Path, input: &str) -> bool {
    let lines: Vec<_> = input.lines().collect();
    let numbers = |line: usize| {
        lines[line].split(' ').map(|word| word.parse().unwrap()).collect::<Vec<usize>>()
    };
    let size = numbers(usize::from(problem == "hdu1728"));
    let lines_of_one = size[0]
        + if problem == "hdu1175" {
            3 + numbers(size[0] + 1)[0]
        } else {
            2 + usize::from(problem == "hdu1728")
        };
    let shapes = (1..=size[0] * size[1])
        .flat_map(|rows| (1..=size[0] * size[1]).map(move |columns| (rows, columns)));
    let smaller = shapes.filter(|(rows, columns)| 2 * rows * columns < size[0] * size[1]);
    let sets: Vec<_> =
        smaller.flat_map(|(rows, columns)| every_maze(problem, rows, columns)).collect();
    let folder = format!("all-{problem}-{}", bug.file_stem().unwrap().display());
    for (index, sets) in sets.chunks(100).enumerate() {
        let (before, after) = match problem {
            "hdu1010" => (String::new(), "0 0 0\n"),
            "hdu1175" => (String::new(), "0 0\n"),
            _ => (format!("{}\n", sets.len()), ""),
        };
        bench.write(&format!("{folder}/{index}.in"), before + &sets.concat() + after);
    }
    let passes_all = || {
        bench.run(&format!("grader gen {folder} --solution builtin:{problem}/brute"), 0);
        bench.json(&format!("grader run {folder} '{}'", bug.display()))["verdict"] == "AC"
    };
    lines.len() == lines_of_one && (sets.is_empty() || passes_all())
}

/// Every data set of this shape; for hdu1175, those with two kinds of tile and one query.
fn every_maze(problem: &str, rows: usize, columns: usize) -> Vec<String> {
    let cells = rows * columns;
    let (symbols, separator): (&[&str], _) = match problem {
        "hdu1010" => (&[".", "X"], ""),
        "hdu1175" => (&["0", "1", "2"], " "),
        _ => (&[".", "*"], ""),
    };
    let mut sets = Vec::new();
    for code in 0..symbols.len().pow(cells as u32) {
        for (from, to) in (0..cells * cells).map(|pair| (pair / cells, pair % cells)) {
            let mut grid: Vec<_> = (0..cells)
                .map(|cell| symbols[code / symbols.len().pow(cell as u32) % symbols.len()])
                .collect();
            let are_free = grid[from] == "." && grid[to] == ".";
            if problem == "hdu1010" {
                (grid[from], grid[to]) = ("S", "D");
            }
            let grid: String = grid.chunks(columns).map(|row| row.join(separator) + "\n").collect();
            let [(r1, c1), (r2, c2)] =
                [from, to].map(|cell| (cell / columns + 1, cell % columns + 1));
            match problem {
                "hdu1010" if are_free && from != to && rows.min(columns) > 1 => {
                    sets.extend((1..=49).map(|steps| format!("{rows} {columns} {steps}\n{grid}")))
                }
                "hdu1175" if from != to => {
                    sets.push(format!("{rows} {columns}\n{grid}1\n{r1} {c1} {r2} {c2}\n"))
                }
                "hdu1728" if are_free => {
                    sets.extend((1..=10).map(|turns| {
                        format!("{rows} {columns}\n{grid}{turns} {c1} {r1} {c2} {r2}\n")
                    }))
                }
                _ => {}
            }
        }
    }
    sets
}
