//! Failing a case on which a program in C or C++ leaks memory, for a course that asks for that.

use std::time::Duration;

use bstr::ByteSlice;

use super::crash;
use super::problem_judge::Judge;
use super::run::Run;
use super::test_case::TestCase;
use crate::base::error::Result;
use crate::base::model::{Credit, Limits, MIB, Mistake, Purpose, Verdict};
use crate::base::text::{self, LazyRegex};
use crate::engine::exec::IsCancelled;
use crate::engine::program::{Program, Sources};

pub(crate) const MEMORY_CHECKER: &str = "valgrind";
const OPTIONS: &[&str] = &[
    "--quiet",
    "--vgdb=no",
    "--undef-value-errors=no",
    "--leak-check=full",
    "--show-leak-kinds=definite",
];
/// Valgrind makes a program about this much slower, and needs a while to start.
const SLOWDOWN: u32 = 30;
const START_TIME: Duration = Duration::from_secs(5);

/// The bytes of one leak, and the calls that allocated them.
static LEAK: LazyRegex = LazyRegex::new(
    r"==\d+== ([\d,]+) (?:\(.*\) )?bytes in .* definitely lost.*\n((?:==\d+== +(?:at|by) .*\n)*)",
);

impl Judge<'_> {
    /// Runs an accepted case again under Valgrind. A call may hand its memory to the caller, so
    /// only whole programs are checked.
    pub(super) fn check_leaks(
        &self,
        (program, sources): (&Program, &Sources),
        case: &TestCase,
        run: &mut Run,
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        let is_graded = case.purpose == Purpose::Verdict && case.settings.kind.is_program();
        if !program.checks_leaks || !is_graded || run.result.verdict != Verdict::Accepted {
            return Ok(());
        }
        let watched = program.clone().under(&self.engine.helper(MEMORY_CHECKER)?, OPTIONS);
        let usual = self.limits_for(program.language.as_ref());
        let (time, memory) = (usual.time * SLOWDOWN + START_TIME, usual.memory * 2 + 512 * MIB);
        let limits = Limits { time, memory, ..usual }.into();
        let again = self.run(&watched, limits, &case.to_confirm(), is_cancelled)?;
        let report = again.stderr.to_str_lossy();
        let Some(leak) = LEAK.captures(&report) else {
            if again.result.verdict.is_failure() {
                self.warn(format!("{} could not be checked for leaks", program.label));
            }
            return Ok(());
        };
        let place = crash::mentions(&leak[2], sources).into_iter().next().map(|(place, _)| {
            format!("{}:{}", text::escape(sources.users_name(&place.path)), place.line)
        });
        let origin = place.as_ref().map(|it| format!(" that were allocated at {it}"));
        let result = &mut run.result;
        result.message = format!("leaks {} bytes{}", &leak[1], origin.unwrap_or_default());
        (result.verdict, result.credit) = (Verdict::RuntimeError, Credit::Full);
        result.slip = Some(Mistake::MemoryLeak);
        result.hint = Some("the output is right, but this memory is never freed".to_owned());
        Ok(())
    }
}
