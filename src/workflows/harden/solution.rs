//! A right solution, and its faulty variants.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::hardening::Change;
use super::runner::{Baseline, Runner};
use crate::analysis::diagnose::{Share, SharedBuild, parse_sources};
use crate::analysis::syntax::{self, Dialect, Fault, SourceFile};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::remedy::Note;
use crate::base::text;
use crate::engine::judge::{Submission, TestCase};
use crate::engine::program::{Program, Variant};

/// Of one solution. If it has more, the seed chooses.
const MAX_VARIANTS: usize = 1500;
/// As the solution is built, but deaf to a user's `-Werror`.
const FLAGS: &[&str] = &["-w"];

pub(super) struct Solution<'a> {
    submission: &'a Submission<'a>,
    files: Vec<SourceFile>,
    /// Each with the place of its file. A variant's number is its place here, from 1.
    faults: Vec<(usize, Fault)>,
    shared: SharedBuild,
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
            Ok(Err(Some(Note::new(format!("{} has no variants, as {why}", submission.label())))))
        };
        let (files, unparsed) = parse_sources(sources);
        if files.is_empty() {
            return refuse(
                unparsed.first().map_or("it is not in C, C++ or Python", |(_, why)| why),
            );
        }
        let of_file = |(place, file)| syntax::faults(file).into_iter().map(move |own| (place, own));
        let mut faults: Vec<_> = files.iter().enumerate().flat_map(of_file).collect();
        Random::new(seed).shuffle(&mut faults);
        faults.truncate(MAX_VARIANTS);
        let (shared, baselines) = Default::default();
        let unedited = program.clone();
        let mut solution = Self { submission, files, faults, shared, unedited, baselines };
        solution.shared = solution.shared_build()?;
        if let Some(unedited) = solution.shared.unedited()
            && solution.measure(runner, unedited, cases)?
        {
            return Ok(Ok(solution));
        }
        solution.shared = SharedBuild::default();
        if solution.measure(runner, program.clone(), cases)? {
            return Ok(Ok(solution));
        }
        refuse("it passes its cases only now and then")
    }

    fn shared_build(&self) -> Result<SharedBuild> {
        let lone = (1..).zip(&self.faults).filter(|(_, (_, fault))| fault.companions.is_empty());
        let edits = lone.map(|(number, (file, fault))| (number, &self.files[*file], &fault.edit));
        SharedBuild::new(&self.files, edits, |variant| self.build(variant))
    }

    fn build(&self, variant: Variant) -> Result<Result<Program, String>> {
        let variant = Variant { flags: FLAGS, checks_syntax: true, ..variant };
        let Some(variant) = self.submission.variant(variant) else {
            return Ok(Err("it has no source".to_owned()));
        };
        Ok(variant.program()?.cloned().map_err(|error| error.message.text.clone()))
    }

    /// Takes `unedited` for what variants are held to, if it passes every case.
    fn measure(&mut self, runner: &Runner, unedited: Program, cases: &[&TestCase]) -> Result<bool> {
        let baselines =
            runner.judge.engine.workers.map(cases, |case| runner.baseline(&unedited, case))?;
        let Some(baselines) = baselines.into_iter().collect() else { return Ok(false) };
        (self.unedited, self.baselines) = (unedited, baselines);
        Ok(true)
    }

    pub fn label(&self) -> &str {
        self.submission.label()
    }

    /// Those of the variants to try. Where each takes a compiler's time, a place gets only one.
    pub fn numbers(&self) -> Vec<usize> {
        let mut places = HashSet::new();
        let is_wanted = |number: &usize| {
            let (file, fault) = &self.faults[number - 1];
            self.shared.holds(*number)
                || self.files[*file].dialect == Dialect::Python
                || places.insert((file, &fault.edit.range))
        };
        (1..=self.faults.len()).filter(is_wanted).collect()
    }

    /// Unset if it does not compile.
    pub fn variant(&self, number: usize) -> Result<Option<Program>> {
        let (file, fault) = &self.faults[number - 1];
        let file = &self.files[*file];
        Ok(match self.shared.share(number) {
            Share::Program(program) => Some(*program),
            Share::DoesNotCompile => None,
            Share::NeedsOwnBuild => {
                let texts = vec![(file.path.clone(), fault.applied(file))];
                self.build(Variant { texts, ..Variant::default() })?.ok()
            }
        })
    }

    pub fn change(&self, number: usize) -> Change {
        let (file, Fault { edit, effect, .. }) = &self.faults[number - 1];
        let file = &self.files[*file];
        let shown = |bytes: &[u8]| text::escape_lines(bytes.trim_ascii());
        let quoted = |bytes: &[u8]| format!("`{}`", text::shorten(&shown(bytes), 40));
        let (old, start) = (&file.bytes[edit.range.clone()], file.line_start(edit.range.start));
        let column = file.bytes[start..edit.range.start].chars().count() + 1;
        let summary = match (effect, edit.text.as_str()) {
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
