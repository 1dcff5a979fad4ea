//! `add` stores one more case, from files or a paste.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use super::advice::Advisor;
use super::arguments::RunningArguments;
use super::exit::ExitStatus;
use super::terminal;
use crate::error::{Context, Result, bail};
use crate::generate::{CacheUse, DataMaker, NewCaseFiles};
use crate::judge::{Engine, Judge, Validators};
use crate::model::{Data, Spool};
use crate::platform::MAX_TYPED_LINE_BYTES;
use crate::problem::Overrides;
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
    running: RunningArguments,
}

fn read(engine: &Engine, path: Option<&Path>, what: &str) -> Result<Data> {
    let mut spool = Spool::new(engine.executor().scratch());
    match path.filter(|path| *path != Path::new("-")) {
        Some(path) => std::fs::File::open(path)
            .and_then(|mut file| io::copy(&mut file, &mut spool))
            .at(path)?,
        None => {
            if io::stdin().is_terminal() {
                terminal::remark(format_args!(
                    "Paste the {what}, then press Ctrl-D on a line of its own:"
                ));
            }
            io::copy(&mut io::stdin().lock(), &mut spool)
                .context(format_args!("cannot read the {what}"))?
        }
    };
    let data = spool.finish();

    if path.is_none()
        && io::stdin().is_terminal()
        && data.bytes()?.split(|byte| *byte == b'\n').any(|line| line.len() >= MAX_TYPED_LINE_BYTES)
    {
        bail!(
            "the terminal has cut a long line of the {what}, so nothing was saved; \
             give it as a file"
        );
    }
    Ok(data)
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = self.running.engine_for_typing(advisor)?;
        let overrides = Overrides { reference: self.reference, ..Overrides::default() };
        let problem = problem::load_allowing_empty(&self.problem, &overrides, engine.store())?;
        let new_files = NewCaseFiles::find(&problem, None, self.name.as_deref(), "added")?;

        let judge = Judge::new(&engine, &problem)?;
        let mut input = read(&engine, self.input.as_deref(), "input")?;
        if input.len()? == 0 && self.input.is_none() {
            bail!("the input is empty, so nothing was saved");
        }
        if !problem.tests().raw_input {
            input = input
                .unix(engine.executor().scratch())?
                .with_final_newline(engine.executor().scratch())?;
        }
        let mut case = judge.case_for(input);
        if let Some(violation) = Validators::new(&judge)?.violation(&case)? {
            bail!("the input is not valid, so nothing was saved: {violation}");
        }
        case.answer = match (&self.answer, &problem.authoring().reference) {
            (Some(path), _) => Some(read(&engine, Some(path), "answer")?),
            _ if !judge.problem.task().needs_answers() => None,
            (_, Some(_)) => {
                Some(DataMaker::new(&judge, CacheUse::Refresh).with_reference()?.answer(&case)?)
            }
            _ if io::stdin().is_terminal() => {
                let pasted = read(&engine, None, "answer")?;
                if pasted.len()? == 0 { None } else { Some(pasted) }
            }
            _ => None,
        };
        let path = new_files.fill(&case)?;
        let with = if case.answer.is_some() {
            " and its answer"
        } else if judge.problem.task().needs_answers() {
            ", with no answer"
        } else {
            ""
        };
        terminal::print(&format!("Saved {}{with}.\n", escape(files::shown(&path))))
            .map(|()| ExitStatus::Success)
    }
}
