//! Codeforces Polygon packages: a `problem.xml`, with stored or generated tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use roxmltree::{Document, Node};

use super::case::{Answer, Case, CaseSettings, Delivery, Generator, Input, Recipe};
use super::definition::Problem;
use super::example::{Example, Expectation, FAILURES};
use super::group::{Aggregation, Group, Member};
use super::task::{Argument, JuryProgram, NamedFiles, Protocol, Scale, Task, TaskParts};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::model::{
    Bytes, GraderFiles, JuryContext, Limits, MIB, ProgramSpec, Score, SourceSpec, Time, Verdict,
};

struct Package<'a> {
    path: &'a Path,
    jury: Arc<JuryContext>,
    top: Node<'a, 'a>,
}

/// The elements at a path such as `assets/checker/source`. Checkers have test sets of their own,
/// so a name alone is not enough.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let step = |nodes: Vec<Node<'a, 'a>>, name: &str| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![node], step)
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).first().copied()
}

/// An attribute that is present and not empty.
fn given<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attribute(name).filter(|value| !value.is_empty())
}

/// Our id for a type such as `cpp.g++17`, where the extension would not tell.
fn language_of(kind: &str) -> Option<&'static str> {
    let known = [
        ("python.pypy3", "pypy"),
        ("python.pypy2", "python2"),
        ("python.2", "python2"),
        ("python", "python"),
        ("cpp", "cpp"),
        ("c.", "c"),
        ("java", "java"),
        ("kotlin", "kotlin"),
        ("rust", "rust"),
        ("go", "go"),
    ];
    known
        .iter()
        .find(|(prefix, _)| kind.starts_with(prefix) && !kind.starts_with("javascript"))
        .map(|(_, id)| *id)
}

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
    fn mistake(&self, node: Node, message: impl std::fmt::Display) -> Error {
        Error::new(format!(
            "{}:{}: {message}",
            self.path.display(),
            node.document().text_pos_at(node.range().start).row
        ))
    }

    fn needed(&self, node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>> {
        first(node, path).ok_or_else(|| {
            self.mistake(node, format_args!("<{}> lacks <{path}>", node.tag_name().name()))
        })
    }

    fn number(&self, node: Node<'a, 'a>, path: &str) -> Result<f64> {
        let node = self.needed(node, path)?;
        node.text()
            .unwrap_or_default()
            .trim()
            .parse()
            .map_err(|_| self.mistake(node, format_args!("<{path}> is not a number")))
    }

    fn points(&self, node: Node<'a, 'a>) -> Result<Score> {
        let points = given(node, "points").map_or(Some(Score::default()), Score::parse);
        points
            .filter(|points| !points.is_negative())
            .ok_or_else(|| self.mistake(node, "`points` is not a number"))
    }

    fn file(&self, node: Node, relative: &str) -> Result<PathBuf> {
        let relative = PathBuf::from(relative.replace('\\', "/"));
        files::stays_inside(&relative)
            .then(|| self.jury.root.join(relative))
            .ok_or_else(|| self.mistake(node, "the path leads outside the package"))
    }

    fn source(&self, node: Node<'a, 'a>) -> Result<SourceSpec> {
        let kind = given(node, "type").unwrap_or_default();
        let year = kind.rsplit("++").next().and_then(|rest| rest.get(..2)?.parse().ok());
        let source = self.jury.source(self.file(node, given(node, "path").unwrap_or_default())?);
        Ok(SourceSpec {
            language: language_of(kind).map(str::to_owned),
            cpp_standard: year.filter(|year| [11, 14, 17, 20, 23].contains(year)),
            ..source
        })
    }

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
        Ok(JuryProgram {
            program: ProgramSpec::Source(source),
            protocol: Protocol::Testlib,
            scale,
            arguments,
        })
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
        let parts = TaskParts {
            files: NamedFiles {
                allows_stdout: false,
                input: named("input-file", "stdin"),
                output: named("output-file", "stdout"),
            },
            checker: asset("assets/checker/source").transpose()?,
            interactor: asset("assets/interactor/source").transpose()?,
            max_passes: None,
        };
        Task::new(parts).map_err(|why| self.mistake(judging, why))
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

    /// The file that a pattern such as `tests/%02d` names for a test.
    fn numbered(&self, pattern: Node<'a, 'a>, number: usize) -> Result<PathBuf> {
        let text = pattern.text().unwrap_or_default().trim();
        let parts =
            text.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let (before, (width, after)) =
            parts.ok_or_else(|| self.mistake(pattern, "the pattern has no %d"))?;
        let width = usize::from(width.parse::<u8>().unwrap_or(0));
        self.file(pattern, &format!("{before}{number:0width$}{after}"))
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
                format_args!("{} is missing, and no command makes it", input.display()),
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

    fn groups(&self, set: Node<'a, 'a>) -> Result<Vec<Group>> {
        let declared = all(set, "groups/group");
        let mut names: Vec<_> =
            declared.iter().map(|group| given(*group, "name").unwrap_or_default()).collect();
        let mut members: BTreeMap<&str, Vec<(usize, Score)>> = BTreeMap::new();
        for (index, test) in all(set, "tests/test").into_iter().enumerate() {
            let name = given(test, "group").unwrap_or_default();
            if !names.contains(&name) {
                names.push(name);
            }
            members.entry(name).or_default().push((index, self.points(test)?));
        }
        let mut groups = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let tests = members.remove(name).unwrap_or_default();
            let mut group = Group {
                name: (*name).to_owned(),
                points: Some(tests.iter().map(|(_, points)| points.clone()).sum()),
                ..Group::default()
            };
            if let Some(node) = declared.get(place) {
                self.read_group_rules(*node, &names, &mut group)?;
            }
            group.members = tests
                .into_iter()
                .map(|(index, points)| Member::case(index, Some(points)))
                .collect();
            groups.push(group);
        }
        if has_circle(&groups) {
            return Err(self.mistake(set, "the groups depend on each other in a circle"));
        }
        if groups.iter().all(|group| group.points.as_ref().is_none_or(Score::is_zero)) {
            return Ok(Vec::new());
        }
        groups.push(Group::total_of(groups.len()));
        Ok(groups)
    }

    /// `names` are those of all groups, in order.
    fn read_group_rules(
        &self,
        node: Node<'a, 'a>,
        names: &[&str],
        group: &mut Group,
    ) -> Result<()> {
        match given(node, "points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                (group.aggregation, group.stops_at_failure) = (Aggregation::AllOrNothing, true);
                let points = self.points(node)?;
                if !points.is_zero() {
                    group.points = Some(points);
                }
            }
            other => {
                let message = format!("the points policy `{other}` is not supported");
                return Err(self.mistake(node, message));
            }
        }
        for dependency in all(node, "dependencies/dependency") {
            let index = names.iter().position(|name| given(dependency, "group") == Some(name));
            group
                .requires
                .push(index.ok_or_else(|| self.mistake(dependency, "there is no such group"))?);
        }
        Ok(())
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

fn has_circle(groups: &[Group]) -> bool {
    let mut is_settled = vec![false; groups.len()];
    while let Some(next) = (0..groups.len()).find(|index| {
        !is_settled[*index] && groups[*index].requires.iter().all(|required| is_settled[*required])
    }) {
        is_settled[next] = true;
    }
    is_settled.contains(&false)
}
