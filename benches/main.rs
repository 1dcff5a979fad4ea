//! The benchmark:
//! `cargo bench -- [SECTION...] [--rounds N] [--oj PATH] [--baseline PROBLEM=EXECUTABLE]...`
//!
//! Each figure is a ratio of two things timed in turns within this run, with the sandbox on.

mod accuracy;
mod bench;
mod class;
mod edits;
mod harden;
mod infer;
mod overhead;
mod regrade;
mod runtimes;
mod soak;
mod solvers;
mod stress;
mod warm;
mod watch;

use std::path::PathBuf;

use clap::Parser;

use bench::Bench;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Section {
    Overhead,
    Runtimes,
    Warm,
    Edits,
    Solvers,
    Stress,
    Accuracy,
    Infer,
    Harden,
    Watch,
    Class,
    Regrade,
    Soak,
    WarmSoak,
}

#[derive(Parser)]
struct Arguments {
    /// [default: all]
    sections: Vec<Section>,
    /// The `oj` of online-judge-tools, to time beside the grader
    #[arg(long)]
    oj: Option<PathBuf>,
    /// A compiled solution to time `builtin:fast` against, as PROBLEM=EXECUTABLE
    #[arg(long)]
    baseline: Vec<String>,
    /// How many rounds of 100,000 runs each soak has
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let arguments = Arguments::parse();
    let all = <Section as clap::ValueEnum>::value_variants().iter();
    println!("| Work | Measured | Figure | Target | |\n|---|---|---|---|---|");
    for section in
        all.filter(|section| arguments.sections.is_empty() || arguments.sections.contains(section))
    {
        let bench = Bench::new();
        match section {
            Section::Overhead => overhead::run(&bench, arguments.oj.as_deref()),
            Section::Runtimes => runtimes::run(&bench),
            Section::Warm => warm::run(&bench),
            Section::Edits => edits::run(&bench),
            Section::Regrade => regrade::run(&bench),
            Section::Solvers => solvers::run(&bench, &arguments.baseline),
            Section::Stress => stress::run(&bench),
            Section::Accuracy => accuracy::run(&bench),
            Section::Infer => infer::run(&bench),
            Section::Harden => harden::run(&bench),
            Section::Watch => watch::run(&bench),
            Section::Class => class::run(&bench),
            Section::Soak => soak::run(&bench, arguments.rounds.into(), false),
            Section::WarmSoak => soak::run(&bench, arguments.rounds.into(), true),
        }
    }
}
