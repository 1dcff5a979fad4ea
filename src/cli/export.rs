//! `export` writes a problem in another judge's format, or for students.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::{Format, SharedArguments};
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::{Result, bail};
use crate::base::suggestion::Note;
use crate::base::text::{escape, plural};
use crate::engine::generate::prepare;
use crate::engine::problem::Problem;
use crate::report::json::versioned;
use crate::workflows::export::{self, Exported, Version};

const EXAMPLES: &str = "\
Examples:
  grader export my-problem --to icpc --out maze.zip      To upload to DOMjudge
  grader export my-problem --to icpc --format-version 2025-09 --out maze
  grader export lab3 --to student --out handout          The statement and the samples";

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The problem package format of the ICPC, Kattis and DOMjudge
    Icpc,
    /// The statement and the samples, with nothing hidden
    Student,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FormatVersion {
    /// For DOMjudge, Kattis and problemtools
    #[default]
    Legacy,
    /// For BAPCtools
    #[value(name = "2025-09")]
    V2025,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
    /// The kind of package
    #[arg(long, value_enum, value_name = "KIND", ignore_case = true)]
    to: Target,
    /// A new folder, or NAME.zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The version of the package format
    #[arg(long, value_enum, value_name = "VERSION", default_value_t)]
    format_version: FormatVersion,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    shared: SharedArguments,
}

#[derive(serde::Serialize)]
struct Json {
    out: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    format_version: Option<&'static str>,
    cases: usize,
    solutions: usize,
    not_exported: Vec<Note>,
}

impl Arguments {
    /// Such a program may hold the solution or hidden tests, so the user must ask for it.
    fn refuse_unnamed_programs(&self, problem: &Problem) -> Result<()> {
        let (task, given) = (problem.task(), &self.shared.overrides);
        for (what, flag, is_unnamed) in [
            ("checker", "checker", task.checker().is_some() && given.checker.is_none()),
            ("interactor", "interactor", task.is_interactive() && given.interactor.is_none()),
            (
                "grader files",
                "grader-file",
                !problem.grader_files().is_empty() && given.grader_file.is_empty(),
            ),
        ] {
            if is_unnamed {
                bail!(
                    "students need the {what}, which may hold secrets; name what they may have \
                     with --{flag} FILE"
                );
            }
        }
        Ok(())
    }

    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        export::check_free(&self.out)?;
        let (engine, problem) = self.shared.load(&self.problem, advisor)?;
        let set =
            prepare(&engine, &problem, &self.shared.overrides.selection())?.without_guessed_cases();
        let icpc = |version| export::export(&set, version, &self.out);
        let (Exported { cases, solutions, losses }, name) = match (self.to, self.format_version) {
            (Target::Icpc, FormatVersion::Legacy) => (icpc(Version::Legacy)?, Some("legacy")),
            (Target::Icpc, FormatVersion::V2025) => (icpc(Version::V2025)?, Some("2025-09")),
            (Target::Student, _) => {
                self.refuse_unnamed_programs(&problem)?;
                (export::export_for_students(&set, &self.out)?, None)
            }
        };
        let out = self.out.display().to_string();
        if self.format == Format::Json {
            let printed =
                Json { out, format_version: name, cases, solutions, not_exported: losses };
            terminal::print_json(&versioned(printed))?;
            return Ok(ExitStatus::Success);
        }
        let content = name.map_or(plural(cases, "sample"), |name| {
            let (cases, solutions) = (plural(cases, "case"), plural(solutions, "solution"));
            format!("{cases} and {solutions} (format version: {name})")
        });
        let mut text = format!("Wrote {} with {content}.\n", escape(out));
        if !losses.is_empty() {
            text += "Differences in the exported package:\n";
            text.extend(losses.iter().map(|loss| format!("  - {}\n", escape(&loss.text))));
        }
        terminal::print(&text).map(|()| ExitStatus::Success)
    }
}
