//! The list of commands, and the way from each to the file that carries it out.

use clap::{CommandFactory, Parser};

use super::advice::Advisor;
use super::exit::ExitStatus;
use super::{
    add, bundle, doctor, explain, export, generate, grade, harden, infer, list, man, merge, new,
    receive, run, schema, show, solve, stress, terminal, verify, watch,
};
use crate::base::error::Result;

const OVERVIEW: &str = "Examples:
  grader list                        See the bundled problems
  grader run hdu1728 mine.cpp        Judge a source on a problem
  grader run test/ mine.py           Judge it on .in and .ans files
  grader stress hdu1728 mine.cpp     Find the smallest input that it gets wrong

Exit status: 0 accepted or all well; 1 not accepted, or a fault found; 2 could not judge; \
130 interrupted.";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(grader completions bash)
  grader completions fish > ~/.config/fish/completions/grader.fish";

/// A local online judge
#[derive(Parser)]
#[command(name = "grader", version, after_help = OVERVIEW, defer = true)]
pub(super) enum Command {
    /// Judge a submission on every case
    Run(run::Arguments),
    /// Judge again whenever the source or a case is saved
    Watch(watch::Arguments),
    /// Show why a case fails: a small input, the line and a possible fix
    Explain(explain::Arguments),
    /// Search for a small input that a program gets wrong, then for the line and a fix
    Stress(stress::Arguments),
    /// Guess the input format from the cases
    Infer(infer::Arguments),
    /// Print a C or C++ source with your own headers in it, ready to submit
    Bundle(bundle::Arguments),
    /// Judge a whole class, and write grades and feedback
    Grade(grade::Arguments),
    /// Join the results of several `grade --shard` runs
    Merge(merge::Arguments),
    /// List the bundled problems and those under ./problems
    List(list::Arguments),
    /// Print a problem's statement, limits and samples
    Show(show::Arguments),
    /// Read an input, and print the problem's answer for it
    Solve(solve::Arguments),
    /// Create a small example problem to start from
    New(new::Arguments),
    /// Add a case to a problem, from files or pasted text
    Add(add::Arguments),
    /// Generate inputs and answers, and record their checksums
    Gen(generate::Arguments),
    /// Check a problem's cases and example solutions, or run a library's tests
    Verify(verify::Arguments),
    /// Find cases that a problem's tests are missing
    Harden(harden::Arguments),
    /// Write a problem as a package for DOMjudge, Kattis or students
    Export(export::Arguments),
    /// Take problems from the Competitive Companion browser extension
    Receive(receive::Arguments),
    /// Show which compilers are installed and whether the sandbox works
    Doctor(doctor::Arguments),
    /// Print a shell's completion script
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man(man::Arguments),
    /// Print the JSON Schema of problem.toml or assignment.toml, for editors
    Schema(schema::Arguments),
}

impl Command {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        match self {
            Self::Run(arguments) => arguments.run(advisor),
            Self::Watch(arguments) => arguments.run(advisor),
            Self::Explain(arguments) => arguments.run(advisor),
            Self::Stress(arguments) => arguments.run(advisor),
            Self::Infer(arguments) => arguments.run(advisor),
            Self::Bundle(arguments) => arguments.run(advisor),
            Self::Grade(arguments) => arguments.run(advisor),
            Self::Merge(arguments) => arguments.run(advisor),
            Self::List(arguments) => arguments.run(advisor),
            Self::Show(arguments) => arguments.run(),
            Self::Solve(arguments) => arguments.run(advisor),
            Self::New(arguments) => arguments.run(advisor),
            Self::Add(arguments) => arguments.run(advisor),
            Self::Gen(arguments) => arguments.run(advisor),
            Self::Verify(arguments) => arguments.run(advisor),
            Self::Harden(arguments) => arguments.run(advisor),
            Self::Export(arguments) => arguments.run(advisor),
            Self::Receive(arguments) => arguments.run(advisor),
            Self::Doctor(arguments) => arguments.run(advisor),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "grader", &mut script);
                terminal::print(&String::from_utf8_lossy(&script))?;
                Ok(ExitStatus::Success)
            }
            Self::Man(arguments) => arguments.run(Self::command()),
            Self::Schema(arguments) => arguments.run(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::base::suggestion::{Note, Suggestion};

    fn advisor(line: &str) -> Advisor {
        let mut definition = Command::command();
        let given = definition.try_get_matches_from_mut(shlex::split(line).unwrap());
        Advisor::new(definition, given.unwrap_or_else(|error| panic!("{line}: {error}")))
    }

    fn advice(line: &str, suggestion: Suggestion) -> String {
        advisor(line).note(&Note::new("fact").with(suggestion))
    }

    #[test]
    fn a_suggestion_keeps_the_flags_that_its_command_takes() {
        let run = advisor("grader run -aj2 s 'my w.py' --format=human --case a --case=-b -t1");
        let source = if cfg!(windows) { "\"my w.py\"" } else { "'my w.py'" };
        assert_eq!(
            run.rephrase("explain"),
            format!("grader explain s {source} --time-limit 1 --case a --case=-b --jobs 2")
        );
        let odd = advisor("grader run --no-sandbox -- s -w.py");
        assert_eq!(odd.rephrase("explain"), "grader explain --no-sandbox -- s -w.py");
    }

    #[test]
    fn a_flag_that_means_something_else_there_stays_behind() {
        let grade = "grader grade p q --submissions s --out grades --input 'n: 1..9' -j 2";
        assert_eq!(
            advice(grade, Suggestion::Generate("q".into())),
            "fact; run `grader gen q --jobs 2`"
        );
    }

    #[test]
    fn a_flag_is_named_only_where_there_is_one() {
        assert!(advice("grader gen p", Suggestion::NameReference).contains("--reference"));
        assert!(!advice("grader solve p", Suggestion::NameReference).contains("--"));
        assert_eq!(advice("grader verify p", Suggestion::NameLanguage), "fact");
    }

    const RUN_FLAGS: [&str; 14] = [
        "-aj2",
        "--fail-fast",
        "--format human",
        "--report=r.html",
        "-t1.5s",
        "-m 64",
        "-lc",
        "--case 'a b'",
        "--case=-1",
        "--ignore-case",
        "--allow-read '$x'",
        "--input \"n: 1..9; 'x'\"",
        "--solution right.c",
        "--no-sandbox",
    ];

    proptest! {
        #![proptest_config(Config {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn every_suggested_command_parses(
            flags in proptest::sample::subsequence(&RUN_FLAGS, 0..=RUN_FLAGS.len()).prop_shuffle()
        ) {
            let line = format!("grader run p {} mine.c", flags.join(" "));
            advisor(&advisor(&advisor(&line).rephrase("explain")).rephrase("stress"));
            use Suggestion::{Export, Generate, Infer, Regenerate};
            for suggestion in [Generate, Regenerate, Export, Infer] {
                advisor(advice(&line, suggestion("-p".into())).split('`').nth(1).unwrap());
            }
        }
    }
}
