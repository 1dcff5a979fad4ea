//! Whether an edit is a repair.
//!
//! The edited source is built and judged like a submission, on all the cases, and must not owe its
//! pass to undefined behaviour of its own.

use bstr::ByteSlice;

use super::coverage::{CoverageMatrix, is_right};
use super::subject::Subject;
use super::suspect::{Clue, Evidence, Repair, Suspect};
use super::symptoms::Symptoms;
use super::warnings;
use crate::analysis::mutation::{Mismatch, Mutant, MutantKind};
use crate::analysis::syntax::SourceFile;
use crate::base::error::Result;
use crate::base::model::Verdict;
use crate::base::text;
use crate::engine::judge::crash::Place;
use crate::engine::program::{Program, Variant};

#[derive(Clone)]
pub(super) struct ConfirmedRepair {
    pub repair: Repair,
    pub program: Program,
    pub suspect: Suspect,
    /// What was seen to go wrong still does, so that is not why the case fails.
    pub leaves_fault: bool,
}

/// What is known of the failure that an edit is to fix.
pub(super) struct Target<'a> {
    pub subject: &'a Subject<'a>,
    pub coverage: &'a CoverageMatrix,
    pub symptoms: &'a Symptoms,
    pub mismatch: &'a Mismatch,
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
        let evidence =
            if has_right_values && !is_known { Evidence::MistakeRepair } else { Evidence::Repair };
        clues.push((evidence, self.suspect.clone()));
    }
}

impl Target<'_> {
    pub fn confirm(&self, file: &SourceFile, edit: &Mutant) -> Result<Option<ConfirmedRepair>> {
        let Self { subject, .. } = self;
        let Ok(program) = subject.build(edit.variant(file))? else { return Ok(None) };
        for case in self.coverage.failing().map(|seen| &seen.case).chain(&subject.set.cases) {
            if !subject
                .run(&program, subject.limits(), &case.to_confirm())?
                .is_some_and(|run| is_right(&run.result))
            {
                return Ok(None);
            }
        }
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
        let reason = "one small edit of this line makes every case pass";
        let Some(suspect) = subject.suspect(&file.path, edit.line, reason) else { return Ok(None) };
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
        let repair =
            Repair { file: suspect.file.clone(), line, before, after, quotes_hidden_answer };
        let suspect = Suspect { column: repair.column(), ..suspect };
        Ok(Some(ConfirmedRepair { repair, program, suspect, leaves_fault }))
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
            let found = warnings::find(self.subject, variant)?;
            Result::<_>::Ok(found.iter().filter(|warning| warning.text.contains("format")).count())
        };
        let after = count(edit.variant(file))?;
        Ok(after > 0 && after > count(Variant::default())?)
    }
}
