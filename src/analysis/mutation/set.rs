//! The mutants of one submission, with as few builds as possible.
//!
//! Where the language has a schema, a few shared builds hold most mutants, and an environment
//! variable switches one on.

use std::collections::{HashMap, HashSet};

use super::mutant::{Mutant, MutantKind};
use super::runner::{Build, Runner};
use super::shared::{SharedSource, host_of};
use crate::analysis::language::Schema;
use crate::analysis::syntax::Construct;
use crate::analysis::syntax::SourceFile;
use crate::analysis::syntax::constants;
use crate::base::error::Result;
use crate::engine::judge::Submission;
use crate::engine::program::{Program, Variant};
use crate::input::Constants;

/// How often a shared build is tried again without the mutants that the compiler refused.
const MAX_BUILDS: usize = 7;
/// It holds the number of the chosen mutant. 0 chooses none.
const ENVIRONMENT_VARIABLE: &str = "GRADER_EDIT";

pub(crate) struct MutantSet<'a> {
    submission: &'a Submission<'a>,
    files: Vec<SourceFile>,
    /// Each with the index of its file.
    mutants: Vec<(usize, Mutant)>,
    /// The flags and checks of every build.
    settings: Variant,
    builds: Vec<Program>,
    /// For each mutant of a shared build, that build and its number there. `None` if the compiler
    /// refused the mutant.
    shared: HashMap<usize, Option<(usize, usize)>>,
}

/// Whether `mutant` needs no build of its own, or only one that costs nothing.
pub(crate) fn is_cheap(file: &SourceFile, mutant: &Mutant) -> bool {
    file.language.schema().is_none_or(|schema| host_of(schema, file, mutant).is_some())
}

impl<'a> MutantSet<'a> {
    pub fn new(
        runner: &Runner,
        submission: &'a Submission<'a>,
        files: Vec<SourceFile>,
        mutants: Vec<(usize, Mutant)>,
        settings: Variant,
    ) -> Result<Self> {
        let (builds, shared) = Default::default();
        let mut set = Self { submission, files, mutants, settings, builds, shared };
        let Some(schema) = set.files.first().and_then(|file| file.language.schema()) else {
            return Ok(set);
        };
        let is_held = |index: &usize| is_cheap(set.get(*index).0, set.get(*index).1);
        let held: Vec<_> = (0..set.len()).filter(is_held).collect();
        let count = held.len().div_ceil(schema.capacity()).max(1);
        let parts: Vec<_> = held.chunks(held.len().div_ceil(count).max(1)).collect();
        let built = runner
            .judge
            .engine
            .workers
            .map(&parts, |part| set.shared_build(runner, schema, part))?;
        for (part, (program, indices)) in
            parts.into_iter().zip(built).filter_map(|(part, it)| Some((part, it?)))
        {
            set.shared.extend(part.iter().map(|index| (*index, None)));
            set.shared.extend(
                indices.into_iter().zip((1..).map(|number| Some((set.builds.len(), number)))),
            );
            set.builds.push(program);
        }
        Ok(set)
    }

    /// The program, and the mutants that it holds in the order of their numbers.
    fn shared_build(
        &self,
        runner: &Runner,
        schema: &dyn Schema,
        wanted: &[usize],
    ) -> Result<Option<(Program, Vec<usize>)>> {
        let (mut wanted, sources) = (wanted.to_vec(), self.submission.sources());
        for _ in (0..MAX_BUILDS).take_while(|_| !runner.must_stop()) {
            let source = SharedSource::new(schema, &self.files, &self.mutants, &wanted);
            let message = match self.build(runner, source.probed.variant())? {
                Ok(program) => return Ok(Some((program, source.indices))),
                Err(message) => message,
            };
            let name_of = |path: &_| sources.map(|it| it.users_name(path)).unwrap_or_default();
            let (blamed, count) =
                (HashSet::<_>::from_iter(source.blamed_in(&message, name_of)), wanted.len());
            log::debug!("the compiler refuses {} of {count} mutants:\n{message}", blamed.len());
            // Only these kinds can make another line wrong, as by leaving a variable without a value.
            let reaches_far = |index: usize| {
                use MutantKind::{Condition, Statement, Stranger, Variable};
                matches!(self.get(index).1.kind, Statement | Condition)
                    || (matches!(self.get(index).1.kind, Variable | Stranger)
                        && self.is_target(index))
            };
            wanted.retain(|index| {
                if blamed.is_empty() { !reaches_far(*index) } else { !blamed.contains(index) }
            });
            if wanted.len() == count || wanted.is_empty() {
                break;
            }
        }
        Ok(None)
    }

    /// Whether the mutant changes which variable gets a value.
    fn is_target(&self, index: usize) -> bool {
        let (file, Mutant { span, .. }) = self.get(index);
        let outer = file
            .root()
            .named_descendant_for_byte_range(span.start, span.end)
            .and_then(|it| it.parent());
        outer.is_some_and(|outer| match file.construct(outer) {
            Construct::Assignment => outer.start_byte() == span.start,
            other => other == Construct::Increment,
        })
    }

    fn build(&self, runner: &Runner, Variant { texts, helper, .. }: Variant) -> Result<Build> {
        runner.build(self.submission, Variant { texts, helper, ..self.settings.clone() })
    }

    /// Those of the unchanged source.
    pub fn constants(&self) -> Constants {
        constants(&self.files)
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
        self.shared.contains_key(&index)
    }

    /// A shared build with no mutant switched on, if there is one.
    pub fn unchanged(&self) -> Option<Program> {
        Some(self.builds.first()?.clone().with_variable(ENVIRONMENT_VARIABLE, 0))
    }

    /// From now on every mutant gets a build of its own.
    pub fn drop_shared_builds(&mut self) {
        (self.builds, self.shared) = Default::default();
    }

    /// `None` if the mutant does not compile.
    pub fn program(&self, runner: &Runner, index: usize) -> Result<Option<Program>> {
        let (file, mutant) = self.get(index);
        let program = match self.shared.get(&index) {
            Some(place) => place.map(|(build, number)| {
                self.builds[build].clone().with_variable(ENVIRONMENT_VARIABLE, number)
            }),
            None => self.build(runner, mutant.variant(file))?.ok(),
        };
        Ok(program.map(Program::into_mutant))
    }
}
