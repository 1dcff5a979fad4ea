//! A task's programs, known by their names: checker, generator, graders, solutions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{GraderFiles, JuryContext, ProgramSpec, SourceSpec, Verdict};
use crate::engine::problem::case::Patterns;
use crate::engine::problem::definition::Problem;
use crate::engine::problem::example::{Example, Expectation, FAILURES};
use crate::engine::problem::group::Group;

use super::plan::case_name;
use crate::engine::program::language_of_extension;

/// Of two programs of one name, the earlier kind is taken: a source before an executable, which may
/// have been built for another machine.
const PREFERRED: [&str; 15] =
    ["cpp", "cc", "c", "rs", "go", "java", "py", "js", "sh", "kt", "pas", "cs", "hs", "rb", ""];
const NO_PROGRAM: [&str; 6] = ["h", "hpp", "o", "md", "txt", "yaml"];
const OFFICIAL: [&str; 2] = ["solution", "soluzione"];

pub(super) struct Programs(Arc<JuryContext>);

impl Programs {
    pub fn at(root: &Path) -> Self {
        Self(JuryContext::at(root))
    }

    /// The first of these programs that there is, with any extension.
    pub fn find(&self, stems: &[&str]) -> Option<SourceSpec> {
        let forms = |stem: &&str| {
            PREFERRED.map(|extension| self.0.root.join(stem).with_extension(extension))
        };
        let in_other_language = |stem: &&str| {
            let wanted = self.0.root.join(stem);
            let is_it = |path: &PathBuf| {
                path.with_extension("") == wanted
                    && !NO_PROGRAM.contains(&files::extension(path).as_str())
            };
            files::children(files::parent(&wanted))
                .unwrap_or_default()
                .into_iter()
                .filter(is_it)
                .collect::<Vec<_>>()
        };
        let mut paths =
            stems.iter().flat_map(forms).chain(stems.iter().flat_map(in_other_language));
        paths.find(|path| path.is_file()).map(|path| self.0.source(path))
    }

    pub fn find_in_gen(&self, stems: &[&str]) -> Option<ProgramSpec> {
        self.find(stems).map(|source| self.in_gen(&source.path))
    }

    /// A generator or validator, which finds the task's constraints in its working folder.
    pub fn in_gen(&self, path: &Path) -> ProgramSpec {
        let constraints =
            ["gen/limiti.yaml", "gen/constraints.yaml"].map(|name| self.0.root.join(name));
        let present = constraints.into_iter().filter(|path| path.is_file());
        ProgramSpec::Source(SourceSpec {
            grader_files: vec![GraderFiles::of(None, present)],
            ..self.0.source(path)
        })
    }

    /// A grader imports the submission under the task's `name`.
    pub fn graders(&self, name: &str) -> Result<Vec<GraderFiles>> {
        let in_sol = files::children(&self.0.root.join("sol"))?;
        let mut graders = Vec::new();
        for grader in in_sol.iter().filter(|path| path.with_extension("").ends_with("grader")) {
            let extension = files::extension(grader);
            let Some(language) = language_of_extension(&extension) else { continue };
            let is_header =
                |path: &&PathBuf| ["c", "cpp"].contains(&language) && files::extension(path) == "h";
            if grader.is_file() {
                let paths = in_sol.iter().filter(is_header).chain([grader]).cloned();
                let is_imported = ["python", "rust", "javascript"].contains(&language)
                    && files::stays_inside(Path::new(name));
                let submission_name = is_imported.then(|| format!("{name}.{extension}"));
                graders.push(GraderFiles {
                    submission_name,
                    ..GraderFiles::of(Some(language), paths)
                });
            }
        }
        Ok(graders)
    }

    /// The official ones must be accepted, and the others do what their `@check-` comments say.
    pub fn read_solutions(&self, problem: &mut Problem) -> Result<()> {
        let graders = problem.grader_files.clone();
        let solution =
            |source| ProgramSpec::Source(SourceSpec { grader_files: graders.clone(), ..source });
        problem.authoring.reference = self.find(&["sol/solution", "sol/soluzione"]).map(solution);
        for path in files::children(&self.0.root.join("sol"))? {
            let program = solution(self.0.source(&path));
            let expectations =
                checks(&files::read(&path).unwrap_or_default(), &problem.tests.groups)?;
            if OFFICIAL.contains(&files::stem(&path).as_str()) && path.extension().is_some() {
                problem
                    .authoring
                    .examples
                    .push(Example::with_verdict(program, &[Verdict::Accepted]));
            } else if !expectations.is_empty() {
                problem.authoring.examples.push(Example::new(program, expectations, None));
            }
        }
        Ok(())
    }
}

/// What lines such as `@check-accepted: small st*` ask for. As in task-maker, a subtask's cases
/// include those of the subtasks that it depends on.
fn checks(source: &[u8], groups: &[Group]) -> Result<Vec<Expectation>> {
    let mut expectations = Vec::new();
    for line in source.lines().filter_map(|line| line.to_str().ok()) {
        let Some((result, names)) =
            line.split_once("@check-").and_then(|(_, rest)| rest.split_once(':'))
        else {
            continue;
        };
        let named = Patterns::new(&names.split_whitespace().collect::<Vec<_>>())?;
        for group in
            groups.iter().filter(|group| !group.name.is_empty() && named.matches(&group.name))
        {
            let scope = Some(Patterns::new(&Vec::from_iter(group.cases().map(case_name)))?);
            if ["accepted", "partial-score"].contains(&result) {
                expectations.push(Expectation::PartCredit(scope.clone(), result != "accepted"));
            }
            expectations.push(match result {
                "accepted" | "partial-score" => Expectation::Only(scope, vec![Verdict::Accepted]),
                "wrong-answer" => Expectation::Some(scope, vec![Verdict::WrongAnswer]),
                "time-limit-exceeded" | "wall-time-limit-exceeded" => {
                    Expectation::Some(scope, vec![Verdict::TimeLimit])
                }
                "memory-limit-exceeded" | "runtime-error" => {
                    Expectation::Some(scope, vec![Verdict::RuntimeError, Verdict::MemoryLimit])
                }
                _ => Expectation::Some(scope, FAILURES.to_vec()),
            });
        }
    }
    Ok(expectations)
}
