//! `add` stores one more case, from files or a paste.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::RunningArguments;
use super::exit::ExitStatus;
use super::{paste, terminal};
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::text::escape;
use crate::engine::generate::{CacheUse, DataMaker, NewCaseFiles};
use crate::engine::judge::{Judge, Validators};
use crate::engine::problem::Overrides;

const EXAMPLES: &str = "\
Examples:
  grader add sum                           Paste the input; the reference answers it
  grader add test/ tricky.txt answer.txt --name tricky
  python3 gen.py | grader add test/ --reference brute.py";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A problem's folder, or a plain folder of cases
    #[arg(default_value = ".")]
    problem: PathBuf,
    /// The input's file [default: standard input]
    input: Option<PathBuf>,
    /// The answer's file [default: what the reference prints, or else a second paste]
    answer: Option<PathBuf>,
    /// The case's name [default: added-1, added-2, ...]
    #[arg(long)]
    name: Option<String>,
    /// Get the answer from this solution instead of the problem's own
    #[arg(long, visible_alias = "solution", value_name = "PROGRAM", conflicts_with = "answer")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = self.running.engine_for_typing(advisor)?;
        let (program, reference) = (self.reference.clone(), self.reference);
        let overrides = Overrides { program, reference, ..Overrides::default() };
        let problem = engine.with_loader(|it| it.load_allowing_empty(&self.problem, &overrides))?;
        let new_files = NewCaseFiles::find(&problem, None, self.name.as_deref(), "added")?;

        let judge = Judge::new(&engine, &problem)?;
        let mut case = paste::case(&judge, self.input.as_deref())?;
        if case.input.len()? == 0 && self.input.is_none() {
            bail!("the input is empty, so nothing was saved");
        }
        if let Some(violation) = Validators::new(&judge)?.violation(&case)? {
            bail!("nothing was saved, because the input is not valid:  {violation}");
        }
        case.answer = match (&self.answer, &problem.authoring().reference) {
            (Some(path), _) => Some(paste::read(&engine, Some(path), "answer")?),
            _ if !judge.problem.task().needs_answers() => None,
            (_, Some(_)) => {
                Some(DataMaker::new(&judge, CacheUse::Refresh).with_reference()?.answer(&case)?)
            }
            _ if io::stdin().is_terminal() => {
                let pasted = paste::read(&engine, None, "answer")?;
                if pasted.len()? == 0 { None } else { Some(pasted) }
            }
            _ => None,
        };
        if self.answer.is_none() && problem.authoring().reference.is_some() {
            judge.require_accepted_answer(&case)?;
        }
        let path = new_files.fill(&case)?;
        let with = if case.answer.is_some() {
            " and its answer"
        } else if judge.problem.task().needs_answers() {
            ", with no answer"
        } else {
            ""
        };
        let mut text = format!("Saved {}{with}.\n", escape(files::shown(&path)));
        if case.settings.has_arguments_or_files() {
            text += "The new case has the same arguments and files as the problem's first case.\n";
        }
        terminal::print(&text).map(|()| ExitStatus::Success)
    }
}
