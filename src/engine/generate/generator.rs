//! Running a generator program, and collecting what it made.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{Data, Limits, Purpose, Spool};
use crate::base::{files, text};
use crate::engine::judge::{Engine, JuryCall};
use crate::engine::problem::{Delivery, Recipe};
use crate::engine::program::Program;
use crate::platform::Termination;

pub(super) const LIMITS: Limits = Limits { time: Duration::from_secs(60), ..Limits::JURY };

pub(super) struct Generated {
    pub input: Data,
    pub answer: Option<Data>,
}

impl From<Data> for Generated {
    fn from(input: Data) -> Self {
        Self { input, answer: None }
    }
}

pub(super) fn run(
    engine: &Engine,
    program: &Program,
    recipe: &Recipe,
    purpose: Purpose,
) -> Result<Generated> {
    let input = &recipe.stdin.clone().map_or(Ok(Data::empty()), |it| Data::File(it).loaded())?;
    // A run that is repeated would add its standard error to that of the first.
    let keeps_stderr = matches!(recipe.delivery, Delivery::BothStreams);
    let purpose = if keeps_stderr { Purpose::Confirmation } else { purpose };
    let (limits, files, success) = (&LIMITS, &program.data_files[..], Termination::Exited(0));
    let attempt = |arguments: &[String]| {
        let call = JuryCall { program, limits, arguments, input, files, purpose, success };
        let made = run_once(engine, &call, recipe)?;
        Result::<_>::Ok(made.map_err(|how| {
            let message =
                format!("the generator {} (given `{}`) {how}", program.label, arguments.join(" "));
            Error::of(ErrorKind::BadData, message.trim_end())
        }))
    };
    let mut made = attempt(&recipe.arguments)?;
    for arguments in &recipe.retries {
        if made.is_err() {
            made = attempt(arguments)?;
        }
    }
    made
}

/// The inner error is the generator's fault, in words that read after its name.
fn run_once(
    engine: &Engine,
    call: &JuryCall,
    recipe: &Recipe,
) -> Result<Result<Generated, String>> {
    let mut stderr = Spool::new(engine.executor().scratch());
    let (finished, slot) = engine.run_jury(call, &mut stderr)?;
    let (termination, printed) = (finished.outcome.termination, finished.stdout);
    if termination != call.success {
        let said = call.program.in_users_names(&text::tail(&finished.stderr, 8));
        return Ok(Err(format!("{termination}\n{said}")));
    }
    Ok(match &recipe.delivery {
        Delivery::Stdout => Ok(printed.into()),
        Delivery::File(name) => {
            let written = slot.take(files::name(Path::new(name)))?;
            written.map(Generated::from).ok_or_else(|| format!("wrote no file `{name}`"))
        }
        Delivery::BothStreams => Ok(Generated { input: printed, answer: Some(stderr.finish()) }),
        Delivery::Testcase => {
            let settings =
                slot.take("testcase.yaml")?.map_or(Ok(Vec::new()), |file| file.bytes())?;
            let input = slot.take("testcase.in")?.unwrap_or(printed);
            if settings.contains_str("args:") {
                Err("wrote arguments into testcase.yaml, which is not supported".to_owned())
            } else if input.len()? == 0 {
                Err("made no input".to_owned())
            } else {
                Ok(Generated { input, answer: slot.take("testcase.ans")? })
            }
        }
    })
}
