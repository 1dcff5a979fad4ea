//! `gen` makes inputs and answers, and pins them.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::SharedArguments;
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::{ErrorKind, Result};
use crate::base::files;
use crate::base::model::ProgramSpec;
use crate::base::text::{escape, plural, some_of};
use crate::engine::generate::{Changes, Request, write_data};
use crate::engine::problem::Generator;

const EXAMPLES: &str = "\
Examples:
  grader gen my-problem                          Write missing answers, and record checksums
  grader gen hdu1728 --out data                  Export NAME.in and NAME.ans
  grader gen test/ --solution right.cpp          Fill in the answers of a plain folder
  grader gen test/ --solution right.cpp --generator gen.py --count 20";

const DEFAULT_COUNT: u64 = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
    /// Export every case to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Replace answers, files and checksums that differ
    #[arg(long)]
    force: bool,
    /// Store new cases from this program, which gets a seed as its argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// How many new cases to store, from --generator or the input description [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    count: Option<u64>,
    /// The seed of the first new case
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = self.shared.running.engine(advisor)?;
        let problem = engine.load_allowing_empty(&self.problem, &self.shared.overrides)?;
        let generator = match &self.generator {
            Some(path) => Some(Generator::Program(ProgramSpec::trusted(path)?)),
            None => (self.count.is_some() || self.shared.overrides.input.is_some())
                .then_some(Generator::Description(None)),
        };
        let seeds = (0..self.count.unwrap_or(DEFAULT_COUNT))
            .map(|offset| u64::from(self.seed) + offset)
            .collect();
        let request = Request {
            out: self.out,
            force: self.force,
            generator: generator.map(|generator| (generator, seeds)),
            selection: self.shared.overrides.selection(),
        };
        let Changes { cases, written, new_pins, conflicts } =
            match write_data(&engine, &problem, &request) {
                Err(error) if error.kind() == ErrorKind::BadData => {
                    terminal::error(advisor.error(&error));
                    return Ok(ExitStatus::Failed);
                }
                changes => changes?,
            };
        if !conflicts.is_empty() {
            terminal::error(format_args!(
                "nothing was written, because that would change {}; add --force to allow it",
                some_of(&conflicts)
            ));
            return Ok(ExitStatus::Failed);
        }
        let names: Vec<_> = written.iter().map(|path| files::shown(path)).collect();
        let wrote = (!names.is_empty()).then(|| format!("wrote {}", some_of(&names)));
        let pinned = (new_pins > 0).then(|| format!("pinned {}", plural(new_pins, "file")));
        let done = match wrote.into_iter().chain(pinned).collect::<Vec<_>>().join("; ") {
            done if !done.is_empty() => done,
            _ if problem.origin().case_folder.is_none() && request.out.is_none() => {
                "this problem's folder is not changed; add --out DIR to write the cases to \
                 another folder"
                    .to_owned()
            }
            _ => "nothing to change".to_owned(),
        };
        terminal::print(
            &(escape(format!("{}: {}; {done}.", problem.id(), plural(cases, "case"))) + "\n"),
        )
        .map(|()| ExitStatus::Success)
    }
}
