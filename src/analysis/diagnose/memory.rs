//! Uninitialised memory that no probe watches: in arrays, in structures and on the heap.

use std::time::Duration;

use super::subject::Subject;
use super::suspect::{Clue, Evidence, Suspect};
use super::warnings::Warning;
use crate::analysis::syntax::{Construct, Shape, Variables, descendants, line_of};
use crate::base::error::Result;
use crate::base::model::{CaseResult, Limits, MIB};
use crate::engine::judge::crash::{Place, mentions};
use crate::engine::judge::{MEMORY_CHECKER, TestCase};
use crate::engine::program::{Program, Variant};

/// Its server for debuggers is of no use in the sandbox.
const OPTIONS: &[&str] = &[
    "--quiet",
    "--vgdb=no",
    "--track-origins=yes",
    "--exit-on-first-error=yes",
    "--error-exitcode=1",
];
const MAX_TIME: Duration = Duration::from_secs(3);

pub(super) enum MemoryCheck {
    Valgrind(Box<Program>),
    /// Builds whose uninitialised memory holds zeros in one, and a pattern in the other.
    Fills(Box<[Program; 2]>),
    Unavailable,
}

impl MemoryCheck {
    pub fn new(subject: &Subject) -> Result<Self> {
        let build =
            |flags| Result::<_>::Ok(subject.build(Variant { flags, ..Variant::default() })?.ok());
        if let Ok(tool) = subject.judge().engine.helper(MEMORY_CHECKER)
            && let Some(program) = build(subject.flags(|facts| facts.quick_flags))?
        {
            return Ok(Self::Valgrind(Box::new(program.under(&tool, OPTIONS))));
        }
        let zeros = build(&["-O0", "-g", "-w", "-ftrivial-auto-var-init=zero"])?;
        let pattern = build(&["-O0", "-g", "-w", "-ftrivial-auto-var-init=pattern"])?;
        let Some((zeros, pattern)) = zeros.zip(pattern) else { return Ok(Self::Unavailable) };
        // The C library fills new memory with this byte's complement.
        let filled = |program: Program, byte: u8| program.with_variable("MALLOC_PERTURB_", byte);
        Ok(Self::Fills(Box::new([filled(zeros, 255), filled(pattern, 90)])))
    }

    /// The line that depends on uninitialised memory here, and whether that line is certain.
    pub fn inspect(
        &self,
        subject: &Subject,
        case: &TestCase,
        warnings: &[Warning],
    ) -> Result<Option<(Suspect, bool)>> {
        let usual = subject.limits().nominal;
        let limits =
            Limits { time: MAX_TIME, memory: usual.memory * 2 + 512 * MIB, ..usual }.into();
        match self {
            Self::Valgrind(program) => {
                let report =
                    subject.run(program, limits, case)?.map(|run| run.stderr).unwrap_or_default();
                Ok(read_report(subject, &String::from_utf8_lossy(&report)).zip(Some(true)))
            }
            Self::Fills(programs) => {
                let behaviour = |program| match subject.run(program, limits, case)? {
                    Some(run) => Result::<_>::Ok(Some((run.result.verdict, run.output.digest()?))),
                    None => Ok(None),
                };
                let [zeros, pattern] = &**programs;
                let (first, other) = (behaviour(zeros)?, behaviour(pattern)?);
                // A program that is random differs from itself as well.
                let differs = first.is_some()
                    && other.is_some()
                    && first != other
                    && first == behaviour(zeros)?;
                Ok(differs.then(|| guess_place(subject, warnings)).flatten().zip(Some(false)))
            }
            Self::Unavailable => Ok(None),
        }
    }
}

/// The line that the message on a leak names.
pub(super) fn leak(subject: &Subject, result: &CaseResult) -> Option<Clue> {
    let (place, _) = mentions(&result.message, subject.sources).into_iter().next()?;
    let reason = "the memory that this line allocates is never freed";
    Some((Evidence::Cause, subject.suspect(&place.path, place.line, reason)?))
}

fn read_report(subject: &Subject, report: &str) -> Option<Suspect> {
    let error = &report[report.find("uninitialised")?..];
    let (stack, origin) = error.split_once("was created by").unwrap_or((error, ""));
    let first = |part| mentions(part, subject.sources).into_iter().next().map(|(place, _)| place);
    let place = first(stack)?;
    // The program can forge the report, so a number from it must be one of its lines.
    let origin =
        first(origin).filter(|origin| subject.suspect(&origin.path, origin.line, "").is_some());
    let what = match (&uninit_arrays(subject, Some(&place))[..], origin) {
        (_, Some(origin)) if error.contains("by a heap allocation") => {
            format!("memory from line {}", origin.line)
        }
        ([(name, _)], _) => format!("an element of `{name}`"),
        _ => "a local variable".to_owned(),
    };
    subject.suspect(
        &place.path,
        place.line,
        format!("uses {what} before it has a value (found by Valgrind)"),
    )
}

fn guess_place(subject: &Subject, warnings: &[Warning]) -> Option<Suspect> {
    const FACT: &str = "the result depends on uninitialised memory";
    if let Some(Warning { place, text, .. }) = warnings.iter().find(|warning| warning.is_of_unset) {
        return subject.suspect(
            &place.path,
            place.line,
            format!("{FACT}; the compiler warns: {text}"),
        );
    }
    if let Some((name, place)) = uninit_arrays(subject, None).first() {
        return subject.suspect(&place.path, place.line, format!("{FACT}, perhaps in `{name}`"));
    }
    subject.files.iter().find_map(|file| {
        let allocates = |node: &tree_sitter::Node| {
            file.construct(*node) == Construct::Allocation
                || file.field_text(*node, "function") == "malloc"
        };
        let line = line_of(descendants(file.root()).find(allocates)?);
        subject.suspect(
            &file.path,
            line,
            format!("{FACT}, perhaps the memory that this line allocates"),
        )
    })
}

/// The local arrays without initial values, or those of them that a line uses, with their places.
fn uninit_arrays(subject: &Subject, used_at: Option<&Place>) -> Vec<(String, Place)> {
    let mut arrays = Vec::new();
    for file in
        subject.files.iter().filter(|file| used_at.is_none_or(|place| place.path == file.path))
    {
        let variables = Variables::of(file);
        let nodes = descendants(file.root())
            .filter(|node| used_at.is_none_or(|place| place.line == line_of(*node)));
        for used in nodes.filter_map(|node| variables.used_by(node)) {
            let array =
                (used.name.clone(), Place { path: file.path.clone(), line: line_of(used.node) });
            if used.is_uninitialised && used.shape == Shape::Array && !arrays.contains(&array) {
                arrays.push(array);
            }
        }
    }
    arrays
}
