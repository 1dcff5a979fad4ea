//! A right solution, and its faulty variants.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::baseline::Baseline;
use super::hardening::Change;
use crate::analysis::language::ANALYSED;
use crate::analysis::mutation::{self, MutantSet, Runner};
use crate::analysis::syntax::SourceFile;
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::judge::{Submission, TestCase};
use crate::engine::program::{Program, Variant};

/// Of one solution. If it has more, the seed chooses.
const MAX_VARIANTS: usize = 1500;

pub(super) struct Solution<'a> {
    submission: &'a Submission<'a>,
    pub mutants: MutantSet<'a>,
    /// The build that its variants are timed against.
    pub unedited: Program,
    /// For each case.
    pub baselines: Vec<Baseline>,
}

impl<'a> Solution<'a> {
    /// The inner error says why it has no variants; a program without sources needs no reason.
    pub fn new(
        runner: &Runner,
        (submission, program): &'a (Submission<'a>, Program),
        cases: &[&TestCase],
        seed: u64,
    ) -> Result<Result<Self, Option<Note>>> {
        let Some(sources) = submission.sources() else { return Ok(Err(None)) };
        let refuse = |why: &str| {
            Ok(Err(Some(Note::new(format!(
                "no mutants were made of {}, because {why}",
                submission.label()
            )))))
        };
        let (files, unparsed) = SourceFile::all_of(sources);
        if files.is_empty() {
            return refuse(
                unparsed.first().map_or(&format!("it is not in {ANALYSED}"), |(_, why)| why),
            );
        }
        let of_file =
            |(place, file)| mutation::faults(file).into_iter().map(move |own| (place, own));
        let mut faults: Vec<_> = files.iter().enumerate().flat_map(of_file).collect();
        Random::new(seed).shuffle(&mut faults);
        faults.truncate(MAX_VARIANTS);
        let settings = Variant {
            flags: files[0].facts().lenient_flags,
            checks_syntax: true,
            ..Variant::default()
        };
        let mutants = MutantSet::new(runner, submission, files, faults, settings)?;
        let mut solution =
            Self { submission, mutants, unedited: program.clone(), baselines: Vec::new() };
        if let Some(unedited) = solution.mutants.unchanged()
            && solution.measure(runner, unedited, cases)?
        {
            return Ok(Ok(solution));
        }
        solution.mutants.drop_shared_builds();
        if solution.measure(runner, program.clone(), cases)? {
            return Ok(Ok(solution));
        }
        refuse("it does not pass its cases every time")
    }

    /// Takes `unedited` for what variants are held to, if it passes every case.
    fn measure(&mut self, runner: &Runner, unedited: Program, cases: &[&TestCase]) -> Result<bool> {
        let baselines = runner
            .judge
            .engine
            .workers
            .map(cases, |case| Baseline::measure(runner, &unedited, case))?;
        let Some(baselines) = baselines.into_iter().collect() else { return Ok(false) };
        (self.unedited, self.baselines) = (unedited, baselines);
        Ok(true)
    }

    pub fn label(&self) -> &str {
        self.submission.label()
    }

    /// The mutants to try. Where each needs its own build, a place in the source gets only one.
    pub fn numbers(&self) -> Vec<usize> {
        let mut places = HashSet::new();
        let is_wanted = |number: &usize| {
            let (file, mutant) = self.mutants.get(*number);
            self.mutants.is_shared(*number)
                || file.language.schema().is_none()
                || places.insert((&file.path, &mutant.span))
        };
        (0..self.mutants.len()).filter(is_wanted).collect()
    }

    pub fn change(&self, number: usize) -> Change {
        let (file, edit) = self.mutants.get(number);
        let shown = |bytes: &[u8]| text::escape_lines(bytes.trim_ascii());
        let quoted = |bytes: &[u8]| format!("`{}`", text::shorten(&shown(bytes), 40));
        let (old, start) = (&file.bytes[edit.span.clone()], file.line_start(edit.span.start));
        let column = file.bytes[start..edit.span.start].chars().count() + 1;
        let summary = match (&edit.effect, edit.replacement.as_str()) {
            (Some(effect), _) => text::escape(effect),
            (_, "" | "{}" | "pass") => format!("without {}", quoted(old)),
            _ if old.trim_ascii().is_empty() => "after the loop".to_owned(),
            (_, new) => format!("{} → {}", quoted(old), quoted(new.as_bytes())),
        };
        let name = self.submission.sources().map(|sources| sources.users_name(&file.path));
        Change {
            solution: self.label().to_owned(),
            file: name.unwrap_or_default(),
            line: edit.line,
            column,
            before: shown(file.bytes[start..].lines().next().unwrap_or_default()),
            after: shown(&edit.new_line(file).1),
            summary,
        }
    }
}
