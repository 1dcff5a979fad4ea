//! A scratch folder to run commands in, and the timing and printing that all sections share.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Bench(tempfile::TempDir);

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

impl Bench {
    /// The programs in `benches/programs` are ready in it, as `./floor` and so on.
    pub fn new() -> Self {
        let bench = Self(tempfile::tempdir().unwrap());
        fs::create_dir(bench.path("tmp")).unwrap();
        for name in ["floor", "peak", "sum", "check", "moody"] {
            bench.run(&format!("cc -O2 -o {name} '{PROJECT}/benches/programs/{name}.c'"), 0);
        }
        bench
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Cases for `./sum`. Returns their inputs' paths.
    pub fn tiny_cases(&self, folder: &str, count: usize) -> Vec<String> {
        let case = |number| {
            self.write(&format!("{folder}/{number}.in"), format!("{number} 1\n"));
            self.write(&format!("{folder}/{number}.out"), format!("{}\n", number + 1));
            format!("{folder}/{number}.in")
        };
        (0..count).map(case).collect()
    }

    /// The command that runs each program on its input, two at a time, and does nothing else.
    pub fn floor<'a>(
        &self,
        name: &str,
        runs: impl Iterator<Item = (&'a str, &'a String)>,
    ) -> String {
        self.write(
            name,
            runs.map(|(program, input)| format!("{program} {input}\n")).collect::<String>(),
        );
        format!("./floor 2 {name}")
    }

    /// `line` is split like a shell's; the word `grader` is the binary being measured.
    pub fn command(&self, line: &str) -> Command {
        let words: Vec<_> = shlex::split(line)
            .unwrap()
            .into_iter()
            .map(|word| if word == "grader" { GRADER.to_owned() } else { word })
            .collect();
        let mut command = Command::new(if words[0].starts_with("./") {
            self.path(&words[0])
        } else {
            words[0].clone().into()
        });
        command
            .args(&words[1..])
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        // Cargo's search path for libraries would slow down every program but the sandboxed ones.
        command
            .env("GRADER_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// What it printed. It must exit with `code`, so that no failure is timed by mistake.
    pub fn run(&self, line: &str, code: i32) -> String {
        let output = self.command(line).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        assert_eq!(output.status.code(), Some(code), "{line}\n{printed}");
        printed
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_slice(
            &self.command(&format!("{line} --format json")).output().unwrap().stdout,
        )
        .expect(line)
    }

    pub fn seconds(&self, line: &str, code: i32) -> f64 {
        let started = Instant::now();
        self.run(line, code);
        started.elapsed().as_secs_f64()
    }

    pub fn peak_mib(&self, line: &str, code: i32) -> f64 {
        self.run(&format!("./peak {line}"), code).lines().last().unwrap().parse::<f64>().unwrap()
            / 1024.0
    }

    /// Times two commands in turns, after one that warms the caches, and prints the turn whose
    /// ratio is the median. The machine's speed drifts, but little within a turn.
    pub fn compare(
        &self,
        work: &str,
        turns: usize,
        (first, code): (&str, i32),
        second: &str,
        target: Target,
    ) {
        let turn = |_| (self.seconds(first, code), self.seconds(second, 0));
        turn(0);
        median_ratio(work, (0..turns).map(turn), target);
    }

    /// The folders in `/proc` of the processes that work in, or below, this folder.
    pub fn processes(&self) -> Vec<PathBuf> {
        let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        let works_here = |process: &PathBuf| {
            process.join("cwd").read_link().is_ok_and(|folder| folder.starts_with(self.path("")))
        };
        all.filter(works_here).collect()
    }
}

pub fn median_ratio(work: &str, turns: impl Iterator<Item = (f64, f64)>, target: Target) {
    let mut turns: Vec<_> = turns.collect();
    turns.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (first, second) = turns[turns.len() / 2];
    ratio(work, first, second, target);
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn ratio(work: &str, first: f64, second: f64, target: Target) {
    let time = |seconds: f64| {
        if seconds < 1.0 {
            format!("{:.1} ms", seconds * 1000.0)
        } else {
            format!("{seconds:.2} s")
        }
    };
    row(work, &format!("{} / {}", time(first), time(second)), first / second, "×", target);
}

pub fn row(work: &str, measured: &str, figure: f64, unit: &str, target: Target) {
    let (wanted, is_met) = match target {
        Target::AtMost(most) => (format!("≤ {most}{unit}"), figure <= most),
        Target::AtLeast(least) => (format!("≥ {least}{unit}"), figure >= least),
        Target::None => (String::new(), true),
    };
    println!(
        "| {work} | {measured} | {}{unit} | {wanted} | {} |",
        (figure * 100.0).round() / 100.0,
        if is_met { "" } else { "**missed**" }
    );
}
