//! Reading an input or an answer that the user pastes, pipes in or names.

use std::io::{self, IsTerminal};
use std::path::Path;

use super::terminal;
use crate::base::error::{Context, Result, bail};
use crate::base::model::{Data, Spool};
use crate::engine::judge::{Engine, Judge, TestCase};
use crate::platform::{END_OF_INPUT_KEYS, MAX_TYPED_LINE_BYTES};

/// The file at `path`, or else standard input. `what` names it in messages.
pub(super) fn read(engine: &Engine, path: Option<&Path>, what: &str) -> Result<Data> {
    let mut spool = Spool::new(engine.executor().scratch());
    if let Some(path) = path.filter(|path| *path != Path::new("-")) {
        std::fs::File::open(path).and_then(|mut file| io::copy(&mut file, &mut spool)).at(path)?;
        return Ok(spool.finish());
    }
    let is_typed = io::stdin().is_terminal();
    if is_typed {
        terminal::remark(format_args!("Paste the {what}, then press {END_OF_INPUT_KEYS}:"));
    }
    io::copy(&mut io::stdin().lock(), &mut spool)
        .context(format_args!("cannot read the {what}"))?;
    let data = spool.finish();
    let is_cut = |line: &[u8]| line.len() >= MAX_TYPED_LINE_BYTES;
    if is_typed && data.bytes()?.split(|byte| *byte == b'\n').any(is_cut) {
        bail!(
            "the terminal has cut a long line of the {what}; put the text in a file and use that"
        );
    }
    Ok(data)
}

/// A case with such an input, and no answer.
pub(super) fn case(judge: &Judge, path: Option<&Path>) -> Result<TestCase> {
    let mut input = read(judge.engine, path, "input")?;
    if !judge.problem.tests().raw_input {
        let scratch = judge.engine.executor().scratch();
        input = input.unix(scratch)?.with_final_newline(scratch)?;
    }
    let settings = judge.problem.tests().settings_for_new_case(|| 0);
    Ok(TestCase { name: "pasted".to_owned(), settings, ..judge.case_for(input) })
}
