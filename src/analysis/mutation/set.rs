//! The mutants of one submission, with as few builds as possible.
//!
//! Where the language has a schema, one shared build holds most mutants, and an environment
//! variable switches one on.

use std::collections::BTreeSet;

use super::mutant::Mutant;
use super::runner::{Build, Runner};
use crate::analysis::syntax::{Probed, SourceFile};
use crate::base::error::Result;
use crate::engine::judge::Submission;
use crate::engine::program::{Program, Variant};

/// How often the shared build is tried again without the mutants that the compiler refused.
const MAX_BUILDS: usize = 6;
/// It holds the number of the chosen mutant.
const ENVIRONMENT_VARIABLE: &str = "GRADER_EDIT";

pub(crate) struct MutantSet<'a> {
    submission: &'a Submission<'a>,
    files: Vec<SourceFile>,
    /// Each with the index of its file.
    mutants: Vec<(usize, Mutant)>,
    /// The flags and checks of every build.
    settings: Variant,
    shared: SharedBuild,
}

/// It knows a mutant by its index plus 1, since 0 chooses none.
#[derive(Default)]
struct SharedBuild {
    program: Option<Program>,
    held: BTreeSet<usize>,
    /// The held mutants that do not compile.
    refused: BTreeSet<usize>,
}

impl<'a> MutantSet<'a> {
    pub fn new(
        runner: &Runner,
        submission: &'a Submission<'a>,
        files: Vec<SourceFile>,
        mutants: Vec<(usize, Mutant)>,
        settings: Variant,
    ) -> Result<Self> {
        let mut set = Self { submission, files, mutants, settings, shared: SharedBuild::default() };
        set.shared = set.shared_build(runner)?;
        Ok(set)
    }

    fn shared_build(&self, runner: &Runner) -> Result<SharedBuild> {
        let Some(schema) = self.files.first().and_then(|file| file.language.schema()) else {
            return Ok(SharedBuild::default());
        };
        let (mut held, mut refused) = (BTreeSet::new(), BTreeSet::new());
        for (number, (file, mutant)) in (1..).zip(&self.mutants) {
            if mutant.companions.is_empty() && schema.can_hold(&self.files[*file], mutant) {
                held.insert(number);
            }
        }
        for _ in (0..MAX_BUILDS).take_while(|_| !held.is_empty() && !runner.must_stop()) {
            let mut probed = Probed::default();
            for (index, file) in self.files.iter().enumerate() {
                let in_file = |number: &usize| {
                    let (its_file, mutant) = &self.mutants[number - 1];
                    (*its_file == index).then_some((*number, mutant))
                };
                let mutants: Vec<_> = held.difference(&refused).filter_map(in_file).collect();
                probed.add(file, schema.wraps(file, &mutants));
            }
            let named = match self.build(runner, probed.variant())? {
                Ok(program) => return Ok(SharedBuild { program: Some(program), held, refused }),
                Err(message) => schema.named_in(&message),
            };
            if named.is_subset(&refused) {
                break;
            }
            refused.extend(named);
        }
        Ok(SharedBuild::default())
    }

    fn build(&self, runner: &Runner, Variant { texts, helper, .. }: Variant) -> Result<Build> {
        runner.build(self.submission, Variant { texts, helper, ..self.settings.clone() })
    }

    pub fn len(&self) -> usize {
        self.mutants.len()
    }

    pub fn get(&self, index: usize) -> (&SourceFile, &Mutant) {
        let (file, mutant) = &self.mutants[index];
        (&self.files[*file], mutant)
    }

    /// Whether the mutant needs no build of its own.
    pub fn is_shared(&self, index: usize) -> bool {
        self.shared.held.contains(&(index + 1))
    }

    /// The shared build with no mutant switched on, if there is one.
    pub fn unchanged(&self) -> Option<Program> {
        Some(self.shared.program.clone()?.with_variable(ENVIRONMENT_VARIABLE, 0))
    }

    /// From now on every mutant gets a build of its own.
    pub fn drop_shared_build(&mut self) {
        self.shared = SharedBuild::default();
    }

    /// `None` if the mutant does not compile.
    pub fn program(&self, runner: &Runner, index: usize) -> Result<Option<Program>> {
        let (file, mutant) = self.get(index);
        let program = match &self.shared.program {
            _ if self.shared.refused.contains(&(index + 1)) => None,
            Some(program) if self.is_shared(index) => {
                Some(program.clone().with_variable(ENVIRONMENT_VARIABLE, index + 1))
            }
            _ => self.build(runner, mutant.variant(file))?.ok(),
        };
        Ok(program.map(Program::into_mutant))
    }
}
