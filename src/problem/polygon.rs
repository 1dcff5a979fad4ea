//! Codeforces Polygon packages: a `problem.xml`, with stored or generated tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::{Document, Node};

use super::example::FAILURES;
use super::{
    Answer, Case, CaseSettings, Example, Expectation, Fold, Generator, Group, Input, Member, Problem,
    Protocol, Recipe, Referee, Scale,
};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::model::{Bytes, Extra, Jury, MIB, ProgramSpec, Score, SourceSpec, Time, Verdict};

struct Package<'a> {
    path: &'a Path,
    jury: Arc<Jury>,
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
    let jury = Arc::new(Jury {
        root: root.to_owned(),
        include_folders: vec![root.join("files")],
        ..Jury::default()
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
        first(node, path)
            .ok_or_else(|| self.mistake(node, format_args!("<{}> lacks <{path}>", node.tag_name().name())))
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
        let year = kind.rsplit("++").next().and_then(|year| year.parse().ok());
        let source = self.jury.source(self.file(node, given(node, "path").unwrap_or_default())?);
        Ok(SourceSpec {
            language: language_of(kind).map(str::to_owned),
            cpp_standard: year.filter(|year| [11, 14, 17].contains(year)),
            ..source
        })
    }

    fn read(&self, mut problem: Problem) -> Result<Problem> {
        let judging = self.needed(self.top, "judging")?;
        if given(judging, "run-count").is_some_and(|count| count != "1") {
            return Err(self.mistake(judging, "run-twice problems (run-count) are not supported"));
        }
        let sets = all(judging, "testset");
        let set = sets
            .iter()
            .find(|set| given(**set, "name") == Some("tests"))
            .copied()
            .map_or_else(|| self.needed(judging, "testset"), Ok)?;
        problem.limits.time = Time::from_seconds(self.number(set, "time-limit")? / 1000.0)
            .map_err(|why| self.mistake(set, why))?
            .0;
        problem.limits.memory = Bytes::from_mib(self.number(set, "memory-limit")? / MIB as f64)
            .map_err(|why| self.mistake(set, why))?
            .0;

        let in_english = |path| {
            all(self.top, path).into_iter().min_by_key(|node| {
                (
                    given(*node, "language") != Some("english"),
                    given(*node, "type") != Some("application/x-tex"),
                )
            })
        };
        problem.title =
            in_english("names/name").and_then(|name| given(name, "value")).unwrap_or_default().to_owned();
        problem.statement = in_english("statements/statement")
            .and_then(|node| self.file(node, given(node, "path")?).ok())
            .filter(|path| path.is_file());

        let scale = if given(judging, "treat-points-from-checker-as-percent") == Some("true") {
            Scale::Percent
        } else {
            Scale::Absolute
        };
        let referee = |node| {
            Ok(Referee {
                program: ProgramSpec::Source(self.source(node)?),
                protocol: Protocol::Testlib,
                scale,
            })
        };
        problem.checker = first(self.top, "assets/checker/source").map(referee).transpose()?;
        problem.interactor = first(self.top, "assets/interactor/source").map(referee).transpose()?;
        problem.validators = all(self.top, "assets/validators/validator/source")
            .into_iter()
            .map(referee)
            .collect::<Result<_>>()?;
        if let Some(scorer) = first(self.top, "assets/scorer") {
            return Err(self.mistake(scorer, "scorers are not supported"));
        }
        let named = |attribute, standard| {
            given(judging, attribute).filter(|name| *name != standard).map(str::to_owned)
        };
        (problem.io.input, problem.io.output) =
            (named("input-file", "stdin"), named("output-file", "stdout"));
        problem.extras = self.graders()?;
        self.read_solutions(&mut problem)?;
        self.read_tests(set, &mut problem)?;
        problem.groups = self.groups(set)?;
        problem.check_kind().map_err(|why| self.mistake(judging, why))?;
        Ok(problem)
    }

    fn graders(&self) -> Result<Vec<Extra>> {
        let mut extras = Vec::new();
        for file in all(self.top, "files/resources/file") {
            if !all(file, "assets/asset").iter().any(|asset| given(*asset, "name") == Some("solution")) {
                continue;
            }
            let path = self.file(file, given(file, "path").unwrap_or_default())?;
            for language in
                given(file, "for-types").unwrap_or_default().split([';', ',', ' ']).filter_map(language_of)
            {
                extras.push(Extra {
                    language: Some(language.to_owned()),
                    files: vec![(files::name(&path).into(), path.clone())],
                });
            }
        }
        Ok(extras)
    }

    fn read_solutions(&self, problem: &mut Problem) -> Result<()> {
        use Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
        for solution in all(self.top, "assets/solutions/solution") {
            let program = ProgramSpec::Source(SourceSpec {
                extras: problem.extras.clone(),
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
                    return Err(
                        self.mistake(solution, format_args!("the solution tag `{tag}` is not supported"))
                    );
                }
            };
            if tag == "main" {
                problem.reference = Some(program.clone());
            }
            let example = Example::with_verdict(program, &verdicts);
            let expectation = if verdicts.contains(&Accepted) {
                Expectation::Only(None, verdicts)
            } else {
                Expectation::Some(None, verdicts)
            };
            let full_marks = ["main", "accepted"].contains(&tag).then_some(Expectation::FullMarks);
            problem.examples.push(Example {
                expectations: [expectation].into_iter().chain(full_marks).collect(),
                ..example
            });
        }
        Ok(())
    }

    fn read_tests(&self, set: Node<'a, 'a>, problem: &mut Problem) -> Result<()> {
        let numbered = |element: &str, number: usize| {
            let node = self.needed(set, element)?;
            let pattern = node.text().unwrap_or_default().trim();
            let parts =
                pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
            let (before, (width, after)) =
                parts.ok_or_else(|| self.mistake(node, "the pattern has no %d"))?;
            self.file(
                node,
                &format!("{before}{number:00$}{after}", usize::from(width.parse::<u8>().unwrap_or(0))),
            )
        };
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
            let validator_arguments = [(String::new(), arguments.map(str::to_owned).into())].into();
            problem.cases.push(Case {
                name: files::name(&input),
                sample: given(test, "sample") == Some("true"),
                input: if input.is_file() {
                    Input::Stored(input)
                } else {
                    Input::Generated(Arc::new(self.recipe(test, &input)?))
                },
                answer: if answer.is_file() { Answer::Stored(answer) } else { Answer::FromReference },
                settings: Arc::new(CaseSettings { validator_arguments, ..CaseSettings::default() }),
            });
        }
        Ok(())
    }

    fn recipe(&self, test: Node<'a, 'a>, input: &Path) -> Result<Recipe> {
        let words = given(test, "cmd").and_then(shlex::split).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Err(
                self.mistake(test, format_args!("{} is missing, and no command makes it", input.display()))
            );
        };
        let mut sources = all(self.top, "files/executables/executable/source").into_iter();
        let source = sources
            .find(|source| files::stem(Path::new(given(*source, "path").unwrap_or_default())) == *name);
        let source = source.ok_or_else(|| {
            self.mistake(test, format_args!("the generator `{name}` is not in the package"))
        })?;
        let generator = Generator::Program(ProgramSpec::Source(self.source(source)?));
        Ok(Recipe {
            generator,
            arguments: arguments.to_vec(),
            seed: 0,
            file: given(test, "from-file").map(str::to_owned),
        })
    }

    fn groups(&self, set: Node<'a, 'a>) -> Result<Vec<Group>> {
        let declared = all(set, "groups/group");
        let mut names: Vec<_> =
            declared.iter().map(|group| given(*group, "name").unwrap_or_default()).collect();
        let mut members: BTreeMap<&str, Vec<(usize, Score)>> = BTreeMap::new();
        for (index, test) in all(set, "tests/test").into_iter().enumerate() {
            let name = given(test, "group").unwrap_or_default();
            names.extend((!names.contains(&name)).then_some(name));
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
            if let Some(node) = declared.get(place).copied() {
                let policy = given(node, "points-policy").unwrap_or("each-test");
                if !["each-test", "complete-group"].contains(&policy) {
                    return Err(
                        self.mistake(node, format_args!("the points policy `{policy}` is not supported"))
                    );
                }
                if policy == "complete-group" {
                    (group.fold, group.stops_at_failure) = (Fold::AllOrNothing, true);
                    group.points =
                        Some(self.points(node)?).filter(|points| !points.is_zero()).or(group.points);
                }
                for dependency in all(node, "dependencies/dependency") {
                    let index = names.iter().position(|name| given(dependency, "group") == Some(name));
                    group
                        .requires
                        .push(index.ok_or_else(|| self.mistake(dependency, "there is no such group"))?);
                }
            }
            group.members =
                tests.into_iter().map(|(index, points)| Member::case(index, Some(points))).collect();
            groups.push(group);
        }
        let mut is_settled = vec![false; groups.len()];
        while let Some(next) = (0..groups.len()).find(|index| {
            !is_settled[*index] && groups[*index].requires.iter().all(|required| is_settled[*required])
        }) {
            is_settled[next] = true;
        }
        if is_settled.contains(&false) {
            return Err(self.mistake(set, "the groups depend on each other in a circle"));
        }
        if groups.iter().all(|group| group.points.as_ref().is_none_or(Score::is_zero)) {
            return Ok(Vec::new());
        }
        groups.push(Group::total_of(groups.len()));
        Ok(groups)
    }
}
