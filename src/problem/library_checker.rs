//! Library Checker problems: an `info.toml`, generators in `gen/`, and hashes in place of data.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{
    Answer, Bound, Case, Example, Expectation, Generator, Input, Pins, Problem, Protocol, Recipe, Referee,
};
use crate::error::{Context, Result, bail};
use crate::files;
use crate::model::{Extra, Jury, Limits, MIB, ProgramSpec, SourceSpec, Time, Verdict};

const REFERENCE: &str = "correct.cpp";
/// The format has no memory limit; this is the one that its judge uses.
const MEMORY: u64 = 1024 * MIB;

#[derive(Deserialize)]
struct Info {
    #[serde(default)]
    title: String,
    timelimit: Time,
    tests: Vec<Tests>,
    #[serde(default)]
    solutions: Vec<Solution>,
    #[serde(default)]
    params: BTreeMap<String, toml::Value>,
    checker: Option<String>,
    verifier: Option<String>,
}

#[derive(Deserialize)]
struct Tests {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Solution {
    name: String,
    expect: Option<Verdict>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    function: bool,
}

pub(super) fn load(path: &Path, id: &str) -> Result<Problem> {
    let root = files::parent(path);
    let mut info: Info = files::parse_toml(path, &files::read_text(path)?)?;
    let common = root.ancestors().take(3).map(|folder| folder.join("common")).find(|folder| folder.is_dir());
    let jury = Arc::new(Jury {
        root: root.to_owned(),
        include_folders: common.into_iter().collect(),
        generated: [(root.join("params.h"), params_header(&info.params).at(path)?)].into(),
        constants: Vec::new(),
    });
    let source = |path: &str| match files::stays_inside(Path::new(path)) {
        true => Ok(SourceSpec { cpp_standard: Some(17), ..jury.source(path) }),
        false => bail!("`{path}` lies outside the problem"),
    };
    let referee = |path: &str| Ok(Referee::new(ProgramSpec::Source(source(path)?), Protocol::Testlib));

    let mut problem = Problem::new(root, id);
    for tests in &info.tests {
        let generator = source(&format!("gen/{}", tests.name))?;
        for index in 0..tests.number {
            let name = format!("{}_{index:02}", files::stem(&generator.path));
            let input = match files::extension(&generator.path).as_str() {
                "in" => Input::Stored(root.join("gen").join(format!("{name}.in"))),
                _ => Input::Generated(Arc::new(Recipe::seeded(
                    Generator::Program(ProgramSpec::Source(generator.clone())),
                    &[],
                    index.into(),
                ))),
            };
            problem.cases.push(Case {
                sample: name.starts_with("example_"),
                name,
                input,
                answer: Answer::FromReference,
                settings: Arc::default(),
            });
        }
    }
    if !info.solutions.iter().any(|solution| solution.name == REFERENCE) {
        info.solutions.insert(0, Solution { name: REFERENCE.to_owned(), ..Solution::default() });
    }
    for solution in &info.solutions {
        let mut program = source(&format!("sol/{}", solution.name))?;
        if solution.function {
            let graders = files::children(&root.join("grader"))?.into_iter();
            program.extras = vec![Extra {
                language: None,
                files: graders.map(|path| (files::name(&path).into(), path)).collect(),
            }];
        }
        problem.examples.push(example(solution, ProgramSpec::Source(program)));
    }
    Ok(Problem {
        title: info.title,
        statement: Some(root.join("task.md")).filter(|path| path.is_file()),
        limits: Limits { time: info.timelimit.0, memory: MEMORY, output: None },
        checker: Some(referee(info.checker.as_deref().unwrap_or("checker.cpp"))?),
        validators: vec![referee(info.verifier.as_deref().unwrap_or("verifier.cpp"))?],
        reference: Some(ProgramSpec::Source(source(&format!("sol/{REFERENCE}"))?)),
        pins: pins(&root.join("hash.json"))?,
        ..problem
    })
}

fn params_header(params: &BTreeMap<String, toml::Value>) -> Result<String, String> {
    let define = |(name, value): (&String, &toml::Value)| match value {
        toml::Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
        toml::Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        toml::Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(format!("the parameter {name} is neither a number nor a text")),
    };
    params.iter().map(define).collect()
}

fn example(solution: &Solution, program: ProgramSpec) -> Example {
    // The format's own script knows no memory limit, so running out of memory is a crash there.
    let widen = |verdict| {
        if verdict == Verdict::RuntimeError { vec![verdict, Verdict::MemoryLimit] } else { vec![verdict] }
    };
    let allowed = [
        (solution.allow_wa, Verdict::WrongAnswer),
        (solution.allow_tle, Verdict::TimeLimit),
        (solution.allow_re, Verdict::RuntimeError),
    ];
    let failures = allowed
        .into_iter()
        .filter_map(|(is_allowed, verdict)| is_allowed.then_some(verdict))
        .chain(solution.expect);
    let permitted: Vec<_> = [Verdict::Accepted].into_iter().chain(failures.flat_map(widen)).collect();
    let bound = match solution.expect {
        Some(Verdict::TimeLimit) => Some(Bound::Upper),
        _ => (permitted.len() == 1).then_some(Bound::Lower),
    };
    let mut expectations = vec![Expectation::Only(None, permitted)];
    expectations.extend(solution.expect.map(|verdict| Expectation::Some(None, widen(verdict))));
    Example { program, only: None, expectations, bound }
}

fn pins(path: &Path) -> Result<Pins> {
    if !path.exists() {
        return Ok(Pins::default());
    }
    let listed: BTreeMap<String, String> = serde_json::from_str(&files::read_text(path)?).at(path)?;
    let ours =
        |name: String| name.strip_suffix(".out").map_or(name.clone(), |case| super::pin_name(case, true));
    Ok(Pins {
        hashes: listed.into_iter().map(|(name, hash)| (ours(name), hash)).collect(),
        file: Some(path.to_owned()),
    })
}
