use std::io::{self, BufReader, BufWriter, Write};
use std::path::PathBuf;

use super::common::{self, Running};
use super::{Status, terminal};
use crate::error::{Context, Error, Result, bail};
use crate::generate::{Freshness, Maker};
use crate::judge::Judge;
use crate::model::{ProgramSpec, Spool};
use crate::problem::{self, Problem};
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
    /// Follow each yes with its route, as row,column cells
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
        solved => solved.map_err(Error::new),
    }
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        // Loading a problem takes longer than most inputs do.
        let id = self.problem.to_string_lossy();
        if let Some(ProgramSpec::Builtin { family, name }) =
            self.solver.as_ref().and_then(|solver| ProgramSpec::builtin(solver.to_str()?, &id))
            && solvers::family(&id).is_some()
        {
            return builtin(&family, &name).map(|()| Status::Well);
        }
        let store = common::store()?;
        let mut problem = problem::load_allowing_empty(&self.problem, &store)?;
        if let Some(solver) = &self.solver {
            problem.reference = Some(problem.submission(solver, None));
        }
        match (&problem.reference, solvers::family(&problem.family).and_then(|family| family.witness)) {
            (_, Some(witness)) if self.witness => filter(witness)?,
            _ if self.witness => bail!("{} has no solver that gives a witness", problem.id),
            (Some(ProgramSpec::Builtin { family, name }), _) => builtin(family, name)?,
            _ => in_sandbox(&problem)?,
        }
        Ok(Status::Well)
    }
}

fn in_sandbox(problem: &Problem) -> Result<()> {
    if problem.interactor.is_some() {
        bail!("{} is interactive, so its solution is no filter; use `grader run`", problem.id);
    }
    // No signal handler: Ctrl-C must end the wait for input.
    let engine = Running::default().engine_until(Default::default())?;
    let mut input = Spool::new(engine.executor().scratch());
    let judge = Judge::new(&engine, problem)?;
    let maker = Maker::new(&judge, Freshness::Fresh).with_reference()?;
    io::copy(&mut io::stdin().lock(), &mut input).context("cannot read the input")?;

    terminal::unless_closed(maker.answer(&judge.case_for(input.finish()))?.write_to(&mut io::stdout().lock()))
}
