//! Whether an edit is a repair.
//!
//! The edited source is built and judged like a submission, on all the cases and on fresh inputs.
//! It must not owe its pass to undefined behaviour of its own.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::challenge::Challenge;
use super::coverage::{CoverageMatrix, is_right};
use super::subject::Subject;
use super::suspect::{Clue, Evidence, Repair, Suspect};
use super::symptoms::Symptoms;
use super::warnings;
use crate::analysis::mutation::{Mismatch, Mutant, MutantKind};
use crate::analysis::syntax::{SourceFile, Variables, descendants, line_of};
use crate::base::error::Result;
use crate::base::model::Verdict;
use crate::base::text;
use crate::engine::judge::TestCase;
use crate::engine::judge::crash::Place;
use crate::engine::program::{Program, Variant};

const TELLING_INPUTS: usize = 50;

#[derive(Clone)]
pub(super) struct ConfirmedRepair {
    pub repair: Repair,
    pub program: Program,
    pub suspect: Suspect,
    /// What was seen to go wrong still does, so that is not why the case fails.
    pub leaves_fault: bool,
    /// It has passed enough cases to say more about its line than a crash elsewhere does.
    is_telling: bool,
}

/// What is known of the failure that an edit is to fix.
pub(super) struct Target<'a> {
    pub subject: &'a Subject<'a>,
    pub coverage: &'a CoverageMatrix,
    pub symptoms: &'a Symptoms,
    pub mismatch: &'a Mismatch,
    /// The lines that have, or declare a variable of, a calculation that overflows.
    pub overflowing: Vec<Place>,
}

/// The lines on which `clues` saw an overflow, and those that declare the variables there.
pub(super) fn overflowing_lines(subject: &Subject, clues: &[Clue]) -> Vec<Place> {
    let mut places = Vec::new();
    for file in subject.files {
        let (variables, name) =
            (Variables::of(file), text::escape(subject.sources.users_name(&file.path)));
        for (_, seen) in clues
            .iter()
            .filter(|(_, it)| it.file == name && it.reason.starts_with("integer overflow"))
        {
            let used = descendants(file.root()).filter(|node| line_of(*node) == seen.line);
            let lines = used.filter_map(|node| variables.used_by(node)).map(|it| line_of(it.node));
            places.extend(
                lines.chain([seen.line]).map(|line| Place { path: file.path.clone(), line }),
            );
        }
    }
    places
}

impl ConfirmedRepair {
    /// Adds its line to the `clues` on a case with this `verdict`.
    pub fn weigh_in(&self, clues: &mut Vec<Clue>, verdict: Verdict, has_right_values: bool) {
        if self.leaves_fault && verdict == Verdict::WrongAnswer {
            for (evidence, _) in clues.iter_mut().filter(|(it, _)| *it == Evidence::Cause) {
                *evidence = Evidence::Bystander;
            }
        }
        let is_known = clues.iter().any(|(evidence, known)| {
            *evidence == Evidence::Mistake && known.line == self.suspect.line
        });
        let evidence = match has_right_values && !is_known {
            _ if self.is_telling => Evidence::Fix,
            true => Evidence::MistakeRepair,
            false => Evidence::Repair,
        };
        clues.push((evidence, self.suspect.clone()));
    }
}

impl Target<'_> {
    pub fn confirm(
        &self,
        subject: &Subject,
        file: &SourceFile,
        edit: &Mutant,
        challenge: &mut Challenge,
    ) -> Result<Option<ConfirmedRepair>> {
        let Ok(program) = subject.build(edit.variant(file))? else { return Ok(None) };
        let cases: Vec<_> =
            [&self.coverage.focus.case].into_iter().chain(&subject.set.cases).collect();
        for batch in cases.chunks(4) {
            let passes = |case: &&TestCase| {
                let run = subject.run(&program, subject.limits(), &case.to_confirm())?;
                Ok(run.is_some_and(|run| is_right(&run.result)))
            };
            if subject.judge().engine.workers.map(batch, passes)?.contains(&false) {
                return Ok(None);
            }
        }
        let Some(fresh) = challenge.survives_fresh(subject, &program.clone().into_mutant())? else {
            return Ok(None);
        };
        let Ok(edited) = SourceFile::parse(file.path.clone(), file.language, edit.applied(file))
        else {
            return Ok(None);
        };
        let remaining = self.symptoms.after_edit(subject, edited, &self.coverage.focus)?;
        let crashes_there =
            remaining.crash == Some(Place { path: file.path.clone(), line: edit.line });
        // Such an edit passes by luck.
        if crashes_there || self.breaks_a_format(file, edit)? {
            return Ok(None);
        }
        let leaves_fault = self.symptoms.persist_in(&remaining);
        let known = self.coverage.all().map(|seen| &seen.case).chain(cases);
        let known: HashSet<_> = known.map(|case| case.input.digest()).collect::<Result<_>>()?;
        let repair = self.repair(file, edit, known.len() + fresh.inputs, fresh.is_enough);
        let reason = format!("one small edit of this line passes {}", repair.evidence());
        let Some(suspect) = subject.suspect(&file.path, edit.line, reason) else { return Ok(None) };
        let suspect = Suspect { column: repair.column(), ..suspect };
        let is_telling = repair.is_fix
            || repair.checked_on >= TELLING_INPUTS
            || (subject.has_thorough_cases() && !leaves_fault);
        Ok(Some(ConfirmedRepair { repair, program, suspect, leaves_fault, is_telling }))
    }

    fn repair(&self, file: &SourceFile, edit: &Mutant, checked_on: usize, is_fix: bool) -> Repair {
        let (line, after) = edit.new_line(file);
        let before = file.bytes.lines().nth(line - 1).unwrap_or_default();
        let [before, after] =
            [before, &after].map(|line| text::escape_lines(line.trim_ascii_end()));
        // Edits take a word of the answer only into a text that the program prints.
        let word = &self.mismatch.expected;
        let quotes_hidden_answer = !self.coverage.focus.case.is_public()
            && edit.kind == MutantKind::Text
            && !word.is_empty()
            && edit.replacement.to_lowercase().contains(&word.to_lowercase());
        let file = text::escape(self.subject.sources.users_name(&file.path));
        Repair { file, line, before, after, checked_on, is_fix, quotes_hidden_answer }
    }

    /// Whether it leaves a conversion of `printf` or `scanf` that does not fit its argument.
    fn breaks_a_format(&self, file: &SourceFile, edit: &Mutant) -> Result<bool> {
        let has_formats = ["printf", "scanf"].iter().any(|name| file.bytes.contains_str(name));
        let changes_types = edit.kind == MutantKind::Type
            || (edit.kind == MutantKind::Text && edit.replacement.contains('%'));
        if !file.facts().is_c_family || !has_formats || !changes_types {
            return Ok(false);
        }
        let count = |variant| {
            let found = warnings::find(self.subject, variant)?.telling;
            Result::<_>::Ok(found.iter().filter(|warning| warning.text.contains("format")).count())
        };
        let after = count(edit.variant(file))?;
        Ok(after > 0 && after > count(Variant::default())?)
    }
}
