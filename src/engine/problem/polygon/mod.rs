//! Codeforces Polygon packages: a `problem.xml`, with stored or generated tests.

mod groups;
mod package;
mod self_tests;

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use roxmltree::{Document, Node};

use super::case::{Answer, Case, CaseSettings, Delivery, Generator, Input, Recipe};
use super::definition::Problem;
use super::example::{Example, Expectation, FAILURES};
use super::task::{Argument, JuryProgram, NamedFiles, Protocol, Scale, Task};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{
    Bytes, GraderFiles, JuryContext, Limits, MIB, ProgramSpec, SourceSpec, Time, Verdict,
};
use package::{Package, all, first, given, language_of};

pub(super) fn load(path: &Path, id: &str) -> Result<Problem> {
    let root = files::parent(path);
    let text = files::read_text(path)?;
    let document = Document::parse(&text).at(path)?;
    let jury = Arc::new(JuryContext {
        root: root.to_owned(),
        include_folders: vec![root.join("files")],
        ..JuryContext::default()
    });
    Package { path, jury, top: document.root_element() }.read(Problem::new(root, id))
}

impl<'a> Package<'a> {
    fn read(&self, mut problem: Problem) -> Result<Problem> {
        let judging = self.needed(self.top, "judging")?;
        if given(judging, "run-count").is_some_and(|count| count != "1") {
            return Err(self.mistake(judging, "run-twice problems (run-count) are not supported"));
        }
        if let Some(scorer) = first(self.top, "assets/scorer") {
            return Err(self.mistake(scorer, "scorers are not supported"));
        }
        let sets = all(judging, "testset");
        let set = match sets.iter().find(|set| given(**set, "name") == Some("tests")) {
            Some(set) => *set,
            None => self.needed(judging, "testset")?,
        };
        let title = self.in_english("names/name").and_then(|name| given(name, "value"));
        problem.title = title.unwrap_or_default().to_owned();
        problem.origin.statement = self
            .in_english("statements/statement")
            .and_then(|node| self.file(node, given(node, "path")?).ok())
            .filter(|path| path.is_file());
        problem.limits.usual = self.limits(set)?;
        problem.task = self.task(judging)?;
        for validator in all(self.top, "assets/validators/validator/source") {
            problem.authoring.validators.push(self.testlib_program(validator, Scale::default())?);
        }
        problem.grader_files = self.graders()?;
        self.read_solutions(&mut problem)?;
        self.read_tests(set, &mut problem)?;
        problem.tests.groups = self.groups(set)?;
        self.read_self_tests(&mut problem);
        Ok(problem)
    }

    /// Of the elements at `path`, the English one if there is one, and in TeX if there is a choice.
    fn in_english(&self, path: &str) -> Option<Node<'a, 'a>> {
        all(self.top, path).into_iter().min_by_key(|node| {
            let is_english = given(*node, "language") == Some("english");
            (!is_english, given(*node, "type") != Some("application/x-tex"))
        })
    }

    fn limits(&self, set: Node<'a, 'a>) -> Result<Limits> {
        let time = Time::from_seconds(self.number(set, "time-limit")? / 1000.0);
        let memory = Bytes::from_mib(self.number(set, "memory-limit")? / MIB as f64);
        let mistake = |why| self.mistake(set, why);
        Ok(Limits {
            time: time.map_err(mistake)?.0,
            memory: memory.map_err(mistake)?.0,
            output: None,
        })
    }

    fn testlib_program(&self, source: Node<'a, 'a>, scale: Scale) -> Result<JuryProgram> {
        let source = self.source(source)?;
        let arguments = refuses_group(&source.path, &self.jury.root)
            .then(|| vec![Argument::Input, Argument::Output, Argument::Answer]);
        let program = ProgramSpec::Source(source);
        Ok(JuryProgram { program, protocol: Protocol::Testlib, scale, arguments })
    }

    fn task(&self, judging: Node<'a, 'a>) -> Result<Task> {
        let scale = match given(judging, "treat-points-from-checker-as-percent") {
            Some("true") => Scale::Percent,
            _ => Scale::Absolute,
        };
        let asset = |path| first(self.top, path).map(|source| self.testlib_program(source, scale));
        let named = |attribute, standard| {
            given(judging, attribute).filter(|name| *name != standard).map(str::to_owned)
        };
        let task = Task {
            files: NamedFiles {
                allows_stdout: false,
                input: named("input-file", "stdin"),
                output: named("output-file", "stdout"),
            },
            checker: asset("assets/checker/source").transpose()?,
            interactor: asset("assets/interactor/source").transpose()?,
            max_passes: 1,
        };
        task.checked().map_err(|why| self.mistake(judging, why))
    }

    fn graders(&self) -> Result<Vec<GraderFiles>> {
        let mut grader_files = Vec::new();
        for file in all(self.top, "files/resources/file") {
            if !all(file, "assets/asset")
                .iter()
                .any(|asset| given(*asset, "name") == Some("solution"))
            {
                continue;
            }
            let path = self.file(file, given(file, "path").unwrap_or_default())?;
            for language in given(file, "for-types")
                .unwrap_or_default()
                .split([';', ',', ' '])
                .filter_map(language_of)
            {
                grader_files.push(GraderFiles::of(Some(language), [path.clone()]));
            }
        }
        Ok(grader_files)
    }

    fn read_solutions(&self, problem: &mut Problem) -> Result<()> {
        use Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
        for solution in all(self.top, "assets/solutions/solution") {
            let program = ProgramSpec::Source(SourceSpec {
                grader_files: problem.grader_files.clone(),
                ..self.source(self.needed(solution, "source")?)?
            });
            let tag = given(solution, "tag").unwrap_or_default();
            let verdicts = match tag {
                "main" | "accepted" => vec![Accepted],
                "wrong-answer" | "presentation-error" => vec![WrongAnswer],
                "time-limit-exceeded" => vec![TimeLimit],
                "memory-limit-exceeded" => vec![MemoryLimit],
                "time-limit-exceeded-or-accepted" => vec![Accepted, TimeLimit],
                "time-limit-exceeded-or-memory-limit-exceeded" => vec![TimeLimit, MemoryLimit],
                "rejected" | "failed" => FAILURES.to_vec(),
                "do-not-run" => continue,
                _ => {
                    return Err(self.mistake(
                        solution,
                        format_args!("the solution tag `{tag}` is not supported"),
                    ));
                }
            };
            if tag == "main" {
                problem.authoring.reference = Some(program.clone());
            }
            let example = Example::with_verdict(program, &verdicts);
            let expectation = if verdicts.contains(&Accepted) {
                Expectation::Only(None, verdicts)
            } else {
                Expectation::Some(None, verdicts)
            };
            let full_marks = ["main", "accepted"].contains(&tag).then_some(Expectation::FullMarks);
            problem.authoring.examples.push(Example {
                expectations: [expectation].into_iter().chain(full_marks).collect(),
                ..example
            });
        }
        Ok(())
    }

    fn read_tests(&self, set: Node<'a, 'a>, problem: &mut Problem) -> Result<()> {
        let numbered = |element, number| self.numbered(self.needed(set, element)?, number);
        if first(set, "test-count").is_some()
            && self.number(set, "test-count")? != all(set, "tests/test").len() as f64
        {
            return Err(self.mistake(set, "<test-count> is not the number of <test> elements"));
        }
        for (test, number) in all(set, "tests/test").into_iter().zip(1..) {
            let (input, answer) =
                (numbered("input-path-pattern", number)?, numbered("answer-path-pattern", number)?);
            let arguments = [
                "--testset",
                given(set, "name").unwrap_or("tests"),
                "--group",
                given(test, "group").unwrap_or_default(),
            ];
            let checker_arguments: Vec<_> = arguments.map(str::to_owned).into();
            let validator_arguments = [(String::new(), checker_arguments.clone())].into();
            problem.tests.cases.push(Case {
                name: files::name(&input),
                sample: given(test, "sample") == Some("true"),
                input: if input.is_file() {
                    Input::Stored(input)
                } else {
                    Input::Generated(Arc::new(self.recipe(test, &input)?))
                },
                answer: if answer.is_file() {
                    Answer::Stored(answer)
                } else {
                    Answer::FromReference
                },
                settings: Arc::new(CaseSettings {
                    checker_arguments,
                    validator_arguments,
                    ..CaseSettings::default()
                }),
            });
        }
        Ok(())
    }

    fn recipe(&self, test: Node<'a, 'a>, input: &Path) -> Result<Recipe> {
        let words = given(test, "cmd").and_then(shlex::split).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Err(self.mistake(
                test,
                format_args!(
                    "{} is missing, and the package has no command that generates it",
                    input.display()
                ),
            ));
        };
        let mut sources = all(self.top, "files/executables/executable/source").into_iter();
        let source = sources.find(|source| {
            files::stem(Path::new(given(*source, "path").unwrap_or_default())) == *name
        });
        let source = source.ok_or_else(|| {
            self.mistake(test, format_args!("the generator `{name}` is not in the package"))
        })?;
        let generator = Generator::Program(ProgramSpec::Source(self.source(source)?));
        let file = given(test, "from-file").map(str::to_owned);
        Ok(Recipe {
            delivery: file.map_or(Delivery::Stdout, Delivery::File),
            ..Recipe::new(generator, arguments.to_vec())
        })
    }
}

/// Whether the program hands its arguments to a testlib that fails on a test set and a group, as
/// every version does in an interactor, and older ones do in a checker.
fn refuses_group(source: &Path, root: &Path) -> bool {
    let read = |path: &Path| files::read(path).unwrap_or_default();
    let mut code = read(source);
    code.retain(|byte| !byte.is_ascii_whitespace());
    let mut testlib = read(&source.with_file_name("testlib.h"));
    testlib.extend(read(&root.join("files/testlib.h")));
    ["registerTestlibCmd", "registerInteraction"].iter().any(|function| {
        let definition = testlib.split_once_str(&format!("void {function}(")).map(|(_, rest)| rest);
        let body = definition.and_then(|rest| rest.split_str("\n}").next());
        code.contains_str(format!("{function}(argc,"))
            && body.is_some_and(|body| !body.contains_str("-group\""))
    })
}
