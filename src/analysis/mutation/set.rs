//! The mutants of one submission, with as few builds as possible.
//!
//! Where the language has a schema, a few shared builds hold most mutants, and an environment
//! variable switches one on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::runner::{Build, Runner};
use super::shared::{SharedSource, host_of};
use crate::analysis::language::Schema;
use crate::analysis::syntax::Construct;
use crate::analysis::syntax::SourceFile;
use crate::analysis::syntax::ancestors;
use crate::analysis::syntax::constants;
use crate::base::error::Result;
use crate::engine::judge::Submission;
use crate::engine::program::{Program, Variant, WarmRecord};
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
    warm: Arc<WarmRecord>,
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
        let (warm, builds, shared) = Default::default();
        let mut set = Self { submission, files, mutants, settings, warm, builds, shared };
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
        // Each round of type errors can hide another, and a build that fails on them is quick.
        let patience = if schema.infers_types() { 3 } else { 1 };
        for attempt in (0..MAX_BUILDS * patience).take_while(|_| !runner.must_stop()) {
            let source = SharedSource::new(schema, &self.files, &self.mutants, &wanted);
            let message = match self.build(runner, source.probed.variant())? {
                Ok(program) => return Ok(Some((program, source.indices))),
                Err(message) => message,
            };
            let name_of = |path: &_| sources.map(|it| it.users_name(path)).unwrap_or_default();
            let blamed = source.blamed_in(&message, name_of);
            log::debug!(
                "the compiler refuses {} of {} mutants:\n{message}",
                blamed.len(),
                wanted.len()
            );
            match self.without(&blamed, &wanted, attempt / patience) {
                rest if rest.is_empty() || rest.len() == wanted.len() => break,
                rest => wanted = rest,
            }
        }
        Ok(None)
    }

    /// The mutants for the next attempt. If none is `blamed`, one has made another line wrong.
    fn without(&self, blamed: &[usize], wanted: &[usize], attempt: usize) -> Vec<usize> {
        // A compiler may name only the first wrong copy of each host, so more goes each time.
        let group = |index: &usize| {
            let (file, Mutant { line, kind, .. }) = &self.mutants[*index];
            (*file, *line, (attempt < 3).then_some(*kind as u8), (attempt < 2).then_some(*index))
        };
        let groups: HashSet<_> = blamed.iter().map(group).collect();
        let is_bad = |index: &usize| match blamed {
            [] => self.reaches_other_lines(*index),
            _ => groups.contains(&group(index)),
        };
        wanted.iter().copied().filter(|index| !is_bad(index)).collect()
    }

    /// Whether the mutant may change which variables get a value, or the type that one is given.
    fn reaches_other_lines(&self, index: usize) -> bool {
        let (file, Mutant { span, kind, .. }) = self.get(index);
        let node = file.root().named_descendant_for_byte_range(span.start, span.end);
        let is_target = |outer: Node| match file.construct(outer) {
            Construct::Assignment => outer.start_byte() == span.start,
            other => matches!(other, Construct::Increment | Construct::Initialisation),
        };
        matches!(kind, MutantKind::Statement | MutantKind::Condition | MutantKind::Jump)
            || node.into_iter().flat_map(ancestors).any(is_target)
    }

    fn build(&self, runner: &Runner, Variant { texts, helper, .. }: Variant) -> Result<Build> {
        runner.build(self.submission, Variant { texts, helper, ..self.settings.clone() })
    }

    /// The constants in the unchanged source.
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
            None => self.build(runner, mutant.variant(file))?.ok().map(|mut program| {
                // A script's mutants import the same modules, so one server fits them all.
                if file.language.schema().is_none() {
                    program.warm = self.warm.clone();
                }
                program
            }),
        };
        Ok(program.map(Program::into_mutant))
    }
}
