//! Reading single values of a descriptor: paths, numbers, globs and programs.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use toml::Spanned;

use super::schema::JuryTable;
use crate::base::error::{Error, Result};
use crate::base::model::{JuryContext, ProgramSpec, Score, SourceSpec};
use crate::engine::problem::case::{Case, Patterns};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::description::Passage;
use crate::engine::problem::is_saved_name;
use crate::engine::problem::task::JuryProgram;
use crate::solvers;

/// Turns a parsed descriptor into a problem, pointing at the line of each mistake.
pub(super) struct DescriptorReader<'a> {
    pub shown_path: String,
    pub source: &'a str,
    pub jury: Arc<JuryContext>,
    pub problem: Problem,
    /// The places of the cases that each plain name matches. It is made once all cases are read.
    pub case_index: OnceCell<HashMap<String, Vec<usize>>>,
}

impl DescriptorReader<'_> {
    pub fn mistake<T>(&self, place: &Spanned<T>, message: &str) -> Error {
        Error::at(&self.shown_path, self.source, place.span(), message)
    }

    pub fn passage(&self, text: &Spanned<String>) -> Passage {
        Passage::within(&self.shown_path, self.source, text.span(), text.get_ref())
    }

    /// The globs, and the places of the cases that they match. A glob that matches no case is a
    /// typing mistake.
    pub fn patterns(&self, globs: &Spanned<Vec<String>>) -> Result<(Patterns, BTreeSet<usize>)> {
        let compile = |some: &[String]| {
            Patterns::new(some).map_err(|error| self.mistake(globs, &error.to_string()))
        };
        if globs.get_ref().is_empty() {
            return Err(self.mistake(globs, "name at least one case"));
        }
        let (cases, mut matched) = (&self.problem.tests.cases, BTreeSet::new());
        for glob in globs.get_ref() {
            let places = if glob.contains(['*', '?', '[', '{', '\\']) {
                let pattern = compile(std::slice::from_ref(glob))?;
                (0..cases.len()).filter(|place| pattern.matches(&cases[*place].name)).collect()
            } else {
                self.case_index().get(glob).cloned().unwrap_or_default()
            };
            // A search writes a name into its groups just before it saves the case, and the user
            // may delete the case again.
            if places.is_empty() && !is_saved_name(glob) {
                return Err(self.mistake(globs, &format!("no case matches `{glob}`")));
            }
            matched.extend(places);
        }
        Ok((compile(globs.get_ref())?, matched))
    }

    /// As in [`Patterns`], a name matches a case, a folder above it, or the end of its path.
    fn case_index(&self) -> &HashMap<String, Vec<usize>> {
        self.case_index.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for (place, Case { name, .. }) in self.problem.tests.cases.iter().enumerate() {
                let parts =
                    name.match_indices('/').flat_map(|(at, _)| [&name[..at], &name[at + 1..]]);
                for part in parts.chain([&**name]) {
                    index.entry(part.to_owned()).or_default().push(place);
                }
            }
            index
        })
    }

    pub fn amount(&self, number: &Spanned<f64>) -> Result<Score> {
        Score::from_f64(*number.get_ref())
            .filter(|score| !score.is_negative())
            .ok_or_else(|| self.mistake(number, "expected a number that is not negative"))
    }

    pub fn share(&self, number: &Spanned<f64>) -> Result<f64> {
        let share = Some(*number.get_ref()).filter(|share| (0.0..=1.0).contains(share));
        share.ok_or_else(|| self.mistake(number, "expected a share from 0 to 1"))
    }

    pub fn existing(&self, path: &Spanned<String>) -> Result<PathBuf> {
        let found = self.problem.origin.root.join(path.get_ref().replace('\\', "/"));
        if !found.exists() {
            return Err(self.mistake(
                path,
                "there is no such file or folder; paths start at the folder of problem.toml",
            ));
        }
        Ok(found)
    }

    pub fn jury_program(&self, table: &JuryTable) -> Result<JuryProgram> {
        let program = self.jury.program(self.existing(&table.program)?);
        Ok(JuryProgram {
            scale: table.points.unwrap_or_default(),
            ..JuryProgram::new(program, table.protocol.unwrap_or_default())
        })
    }

    pub fn solution(
        &self,
        name: &Spanned<String>,
        language: Option<&String>,
    ) -> Result<ProgramSpec> {
        let builtin = ProgramSpec::builtin(name.get_ref(), &self.problem.authoring.family);
        if let Some(ProgramSpec::Builtin { family, name: solver }) = &builtin {
            solvers::find(family, solver).map_err(|message| self.mistake(name, &message))?;
        }
        let source = || {
            Ok(SourceSpec {
                language: language.cloned(),
                grader_files: self.problem.grader_files.clone(),
                ..self.jury.source(self.existing(name)?)
            })
        };
        builtin.map_or_else(|| source().map(ProgramSpec::Source), Ok)
    }
}
