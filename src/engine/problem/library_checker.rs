//! Library Checker problems: an `info.toml`, generators in `gen/`, and hashes in place of data.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::case::{Answer, Case, Generator, Input, Recipe};
use super::definition::Problem;
use super::example::{Bound, Example, Expectation};
use super::pins::{Pins, pin_name};
use super::task::{JuryProgram, Protocol};
use crate::base::error::{Context, Result, bail};
use crate::base::files;
use crate::base::model::{
    GraderFiles, JuryContext, Limits, MIB, ProgramSpec, SourceSpec, Time, Verdict,
};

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
    let mut commons = root.ancestors().take(3).map(|folder| folder.join("common"));
    let jury = Arc::new(JuryContext {
        root: root.to_owned(),
        include_folders: commons.find(|folder| folder.is_dir()).into_iter().collect(),
        generated: [(root.join("params.h"), params_header(&info.params).at(path)?)].into(),
        cpp_standard: Some(17),
        ..JuryContext::default()
    });
    let testlib = |path: &str| {
        let program = ProgramSpec::Source(source(&jury, path)?);
        Result::<_>::Ok(JuryProgram::new(program, Protocol::Testlib))
    };
    if !info.solutions.iter().any(|solution| solution.name == REFERENCE) {
        info.solutions.insert(0, Solution { name: REFERENCE.to_owned(), ..Solution::default() });
    }

    let mut problem =
        Problem { title: info.title, cpp_standard: Some(23), ..Problem::new(root, id) };
    let statement = root.join("task.md");
    problem.origin.statement = statement.is_file().then_some(statement);
    problem.origin.constants = statement_constants(&info.params);
    problem.limits.usual = Limits { time: info.timelimit.0, memory: MEMORY, output: None };
    let checker = testlib(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    problem.task.checker = Some(checker);
    for tests in &info.tests {
        problem.tests.cases.extend(cases(&jury, tests)?);
    }
    let authoring = &mut problem.authoring;
    for solution in &info.solutions {
        authoring.examples.push(example(solution, solution_program(&jury, solution)?));
    }
    authoring.validators = vec![testlib(info.verifier.as_deref().unwrap_or("verifier.cpp"))?];
    authoring.reference = Some(ProgramSpec::Source(source(&jury, &format!("sol/{REFERENCE}"))?));
    authoring.pins = pins(&root.join("hash.json"))?;
    Ok(problem)
}

fn source(jury: &Arc<JuryContext>, path: &str) -> Result<SourceSpec> {
    if !files::stays_inside(Path::new(path)) {
        bail!("`{path}` lies outside the problem");
    }
    Ok(jury.source(path))
}

fn cases(jury: &Arc<JuryContext>, tests: &Tests) -> Result<Vec<Case>> {
    let generator = source(jury, &format!("gen/{}", tests.name))?;
    let case = |index: u16| {
        let name = format!("{}_{index:02}", files::stem(&generator.path));
        let input = if files::extension(&generator.path) == "in" {
            Input::Stored(jury.root.join("gen").join(format!("{name}.in")))
        } else {
            let generator = Generator::Program(ProgramSpec::Source(generator.clone()));
            Input::Generated(Arc::new(Recipe::seeded(generator, &[], index.into())))
        };
        let sample = name.starts_with("example_");
        Case { name, sample, input, answer: Answer::FromReference, settings: Arc::default() }
    };
    Ok((0..tests.number).map(case).collect())
}

fn solution_program(jury: &Arc<JuryContext>, solution: &Solution) -> Result<ProgramSpec> {
    let mut program = source(jury, &format!("sol/{}", solution.name))?;
    if solution.function {
        program.grader_files =
            vec![GraderFiles::of(None, files::children(&jury.root.join("grader"))?)];
    }
    Ok(ProgramSpec::Source(program))
}

/// What the marks in `task.md` stand for.
fn statement_constants(params: &BTreeMap<String, toml::Value>) -> Vec<(String, String)> {
    let marks = [
        ("keyword.statement", "Problem Statement"),
        ("keyword.constraints", "Constraints"),
        ("keyword.input", "Input"),
        ("keyword.output", "Output"),
        ("keyword.sample", "Samples"),
    ];
    let marks = marks.into_iter().map(|(mark, text)| (mark.to_owned(), text.to_owned()));
    let value = |value: &toml::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let params = params.iter().map(|(name, it)| (format!("param.{name}"), value(it)));
    marks.chain(params).map(|(mark, text)| (format!("@{{{mark}}}"), text)).collect()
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
        if verdict == Verdict::RuntimeError {
            vec![verdict, Verdict::MemoryLimit]
        } else {
            vec![verdict]
        }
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
    let permitted: Vec<_> =
        [Verdict::Accepted].into_iter().chain(failures.flat_map(widen)).collect();
    let bound = match solution.expect {
        Some(Verdict::TimeLimit) => Some(Bound::Upper),
        _ => (permitted.len() == 1).then_some(Bound::Lower),
    };
    let mut expectations = vec![Expectation::Only(None, permitted)];
    expectations.extend(solution.expect.map(|verdict| Expectation::Some(None, widen(verdict))));
    Example::new(program, expectations, bound)
}

fn pins(path: &Path) -> Result<Pins> {
    if !path.exists() {
        return Ok(Pins::default());
    }
    let listed: BTreeMap<String, String> =
        serde_json::from_str(&files::read_text(path)?).at(path)?;
    let ours =
        |name: String| name.strip_suffix(".out").map_or(name.clone(), |case| pin_name(case, true));
    Ok(Pins {
        hashes: listed.into_iter().map(|(name, hash)| (ours(name), hash)).collect(),
        file: Some(path.to_owned()),
    })
}
