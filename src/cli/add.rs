use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::common::Running;
use super::{Status, terminal};
use crate::error::{Context, Result, bail};
use crate::generate::{Freshness, Maker, Vacancy};
use crate::judge::{Engine, Judge, Validators};
use crate::model::{Data, Spool};
use crate::text::escape;
use crate::{files, problem};

const EXAMPLES: &str = "\
Examples:
  grader add sum                           Paste the input; the reference answers it
  grader add test/ tricky.txt answer.txt --name tricky
  python3 gen.py | grader add test/ --reference brute.py";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A problem's folder, or a plain folder of cases
    problem: PathBuf,
    /// The input's file [default: standard input]
    input: Option<PathBuf>,
    /// The answer's file [default: what the reference prints, or else a second paste]
    answer: Option<PathBuf>,
    /// The case's name [default: added-1, added-2, ...]
    #[arg(long)]
    name: Option<String>,
    /// The solution that the answer comes from, in place of the problem's
    #[arg(long, visible_alias = "solution", value_name = "PROGRAM", conflicts_with = "answer")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

fn read(engine: &Engine, path: Option<&Path>, what: &str) -> Result<Data> {
    let mut spool = Spool::new(engine.executor().scratch());
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => {
            std::fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut spool)).at(path)?
        }
        None => {
            if io::stdin().is_terminal() {
                terminal::remark(format_args!("Paste the {what}, then press Ctrl-D on a line of its own:"));
            }
            io::copy(&mut io::stdin().lock(), &mut spool).context(format_args!("cannot read the {what}"))?
        }
    };
    let data = spool.finish();
    // A terminal drops the rest of a line that fills its buffer.
    let longest = if cfg!(target_os = "linux") { 4095 } else { 1023 };
    if path.is_none()
        && io::stdin().is_terminal()
        && data.bytes()?.split(|byte| *byte == b'\n').any(|line| line.len() >= longest)
    {
        bail!("the terminal has cut a long line of the {what}, so nothing was saved; give it as a file");
    }
    Ok(data)
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        // No signal handler: Ctrl-C must end the wait for a paste.
        let engine = self.running.engine_until(Default::default())?;
        let mut problem = problem::load_allowing_empty(&self.problem, engine.store())?;
        let vacancy = Vacancy::find(&problem, None, self.name.as_deref(), "added")?;
        if let Some(reference) = &self.reference {
            problem.reference = Some(problem.submission(reference, None));
        }
        let judge = Judge::new(&engine, &problem)?;
        let mut input = read(&engine, self.input.as_deref(), "input")?;
        if input.len()? == 0 && self.input.is_none() {
            bail!("the input is empty, so nothing was saved");
        }
        if !problem.io.raw_input {
            input =
                input.unix(engine.executor().scratch())?.with_final_newline(engine.executor().scratch())?;
        }
        let mut case = judge.case_for(input);
        if let Some(complaint) = Validators::new(&engine, &problem)?.complaint(&case)? {
            bail!("the input is not valid, so nothing was saved: {complaint}");
        }
        case.answer = match (&self.answer, &problem.reference) {
            (Some(path), _) => Some(read(&engine, Some(path), "answer")?),
            _ if !judge.needs_answers() => None,
            (_, Some(_)) => Some(Maker::new(&judge, Freshness::Fresh).with_reference()?.answer(&case)?),
            _ if io::stdin().is_terminal() => {
                Some(read(&engine, None, "answer")?).filter(|answer| answer.len().is_ok_and(|size| size > 0))
            }
            _ => None,
        };
        let path = vacancy.fill(&case)?;
        let with = if case.answer.is_some() {
            " and its answer"
        } else if judge.needs_answers() {
            ", with no answer"
        } else {
            ""
        };
        terminal::print(&format!("Saved {}{with}.\n", escape(files::shown(&path)))).map(|()| Status::Well)
    }
}
