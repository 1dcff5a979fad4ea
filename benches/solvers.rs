//! `builtin:fast` on the hardest inputs, each time as a whole process.

use crate::bench::{Bench, GRADER, Target, median, ratio, row};

pub fn run(bench: &Bench, baselines: &[String]) {
    for (id, limit_seconds) in [("hdu1010", 1.0), ("hdu1175", 10.0), ("hdu1728", 1.0)] {
        let generate = ["slow", "worst"]
            .map(|name| format!("[[generate]]\nname = '{name}'\ngenerator = 'builtin:{name}'\n"));
        bench.write(
            &format!("{id}-hard/problem.toml"),
            format!(
                "version = 1\nbuiltin = '{id}'\nreference = 'builtin:fast'\n{}",
                generate.concat()
            ),
        );
        bench.run(&format!("grader gen {id}-hard --out data/{id}"), 0);
        let seconds = |line: &str, case: &str, turns: usize| {
            let turn = |_| {
                let input =
                    std::fs::File::open(bench.path(&format!("data/{id}/{case}.in"))).unwrap();
                let started = std::time::Instant::now();
                let output = bench.command(line).stdin(input).output().unwrap().stdout;
                let seconds = started.elapsed().as_secs_f64();
                assert!(
                    output == std::fs::read(bench.path(&format!("data/{id}/{case}.ans"))).unwrap(),
                    "{line} is wrong"
                );
                seconds
            };
            median((0..turns).map(turn))
        };
        let fast = format!("'{GRADER}' solve {id} builtin:fast");
        if let Some(baseline) =
            baselines.iter().find_map(|baseline| baseline.strip_prefix(id)?.strip_prefix('='))
        {
            let baseline = format!("'{}'", std::path::absolute(baseline).unwrap().display());
            ratio(
                &format!("{id}, slow input: the baseline / `fast`"),
                seconds(&baseline, "slow", 3),
                seconds(&fast, "slow", 15),
                Target::AtLeast(100.0),
            );
        }
        let worst = seconds(&fast, "worst", 5);
        row(
            &format!("{id}, worst file: `fast` / the time limit"),
            &format!("{:.0} ms", worst * 1000.0),
            worst / limit_seconds * 100.0,
            "%",
            Target::AtMost(10.0),
        );
    }
}
