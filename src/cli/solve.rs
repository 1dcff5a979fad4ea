//! `solve` runs a solver as a filter.

use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::{self, RunningArguments};
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::{Context, Error, Result, bail};
use crate::base::model::{ProgramSpec, Spool};
use crate::engine::generate::{CacheUse, DataMaker};
use crate::engine::judge::Judge;
use crate::engine::problem::{Overrides, Problem};
use crate::solvers::{self, Filter, SolveError};

const EXAMPLES: &str = "\
Examples:
  grader solve hdu1728 < maze.txt
  grader solve hdu1010 builtin:brute < maze.txt
  grader solve hdu1175 --witness < board.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
    /// builtin:NAME or a source [default: the reference]
    solver: Option<PathBuf>,
    /// For the bundled mazes: after each yes, print the route as row,column cells
    #[arg(long, conflicts_with = "solver")]
    witness: bool,
}

pub(super) fn builtin(family: &str, name: &str) -> Result<()> {
    filter(solvers::find(family, name).map_err(Error::new)?)
}

fn filter(solver: Filter) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    let solved = solver(&mut BufReader::with_capacity(1 << 16, io::stdin().lock()), &mut output);
    terminal::unless_closed(output.flush())?;
    match solved {
        Err(SolveError::Io(error)) => terminal::unless_closed(Err(error)),
        solved => solved.context("standard input"),
    }
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        // Loading a problem takes longer than most inputs do.
        let id = self.problem.to_string_lossy();
        if let Some(ProgramSpec::Builtin { family, name }) =
            self.solver.as_ref().and_then(|solver| ProgramSpec::builtin(solver.to_str()?, &id))
            && solvers::family(&id).is_some()
        {
            return builtin(&family, &name).map(|()| ExitStatus::Success);
        }
        let overrides =
            Overrides { reference: self.solver, keeps_all_cases: true, ..Overrides::default() };
        let problem =
            arguments::with_loader(&[], |it| it.load_allowing_empty(&self.problem, &overrides))?;
        match (
            &problem.authoring().reference,
            solvers::family(&problem.authoring().family).and_then(|family| family.witness),
        ) {
            (_, Some(witness)) if self.witness => filter(witness)?,
            _ if self.witness => bail!(
                "{} has no solver that can print a route, so --witness does not work for it",
                problem.id()
            ),
            (Some(ProgramSpec::Builtin { family, name }), _) => builtin(family, name)?,
            _ => in_sandbox(&problem, advisor)?,
        }
        Ok(ExitStatus::Success)
    }
}

fn in_sandbox(problem: &Problem, advisor: &Advisor) -> Result<()> {
    if problem.task().interactor().is_some() {
        let run = advisor.rephrase("run");
        bail!(
            "{} is interactive, so its solution cannot just read an input; use `{run}`",
            problem.id()
        );
    }

    let engine = RunningArguments::default().engine_for_typing(advisor)?;
    let mut input = Spool::new(engine.executor().scratch());
    let judge = Judge::new(&engine, problem)?;
    let maker = DataMaker::new(&judge, CacheUse::Refresh).with_reference()?;
    io::copy(&mut io::stdin().lock(), &mut input).context("cannot read the input")?;

    terminal::unless_closed(
        maker.answer(&judge.case_for(input.finish()))?.write_to(&mut io::stdout().lock()),
    )
}
