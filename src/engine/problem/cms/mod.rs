//! Tasks of CMS and task-maker, in the Italian format: a `task.yaml`, with data stored in `input/`
//! and `output/`, or made as `gen/GEN` says.

mod plan;
mod programs;
mod scoring;

use std::path::Path;
use std::sync::Arc;

use self::plan::{Plan, Source};
use self::programs::Programs;
use super::case::{Answer, Case, CaseSettings, Generator, Input, Recipe};
use super::definition::Problem;
use super::task::{JuryProgram, NamedFiles, Protocol, Task};
use crate::base::error::{Context, Result, bail};
use crate::base::files;
use crate::base::model::ProgramSpec;
use crate::base::yaml::Node;
use crate::engine::compare::{Comparison, LineBreaks};

pub(super) fn load(marker: &Path, id: &str) -> Result<Problem> {
    // An older task's file lies beside its folder.
    let own_folder = marker.with_extension("");
    let root = if own_folder.join("input").is_dir() { &own_folder } else { files::parent(marker) };
    let config = Node::read(marker)?;
    // task-maker's own file, from which it writes the one for CMS, has other defaults.
    let is_task_makers = files::extension(marker) == "orig";
    let programs = Programs::at(root);
    if let Some(feature) = unsupported(&config, &programs)? {
        bail!("{}: {feature} is not supported", files::shown(marker));
    }
    let mut problem = Problem::new(root, id);
    problem.title = config.any(&["title", "nome"]).map(Node::to).transpose()?.unwrap_or_default();
    let time = config.any(&["time_limit", "timeout"]).map(Node::to).transpose()?;
    let memory = config.any(&["memory_limit", "memlimit"]).map(Node::to).transpose()?;
    problem.limits.set(time, memory);
    let checker = programs.find(&["check/checker", "cor/correttore"]);
    let task = Task {
        files: named_files(&config, is_task_makers)?,
        checker: checker
            .map(|program| JuryProgram::new(ProgramSpec::Source(program), Protocol::Cms)),
        ..Task::default()
    };
    problem.task = task.checked().at(marker)?;
    let name = config.any(&["name", "nome_breve"]).map_or(Ok(id), Node::text)?;
    problem.grader_files = programs.graders(name)?;
    problem.languages = problem.grader_files.iter().flat_map(|set| set.language.clone()).collect();
    let comparison = Comparison { line_breaks: LineBreaks::Counted, ..Comparison::default() };
    problem.tests.settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });

    let plan = Plan::read(root, config.get("n_input"))?;
    problem.tests.groups = scoring::groups(&config, &plan, &problem.task, is_task_makers)?;
    programs.read_solutions(&mut problem)?;
    if plan.has_own_validators {
        problem
            .origin
            .notes
            .push("the validators in cases.gen are not supported, and were not run".to_owned());
    } else if let Some(validator) = programs.find_in_gen(&["gen/validator", "gen/valida"]) {
        problem.authoring.validators.push(JuryProgram::new(validator, Protocol::Cms));
    }
    for index in 0..plan.sources.len() {
        problem.tests.cases.push(case(index, &plan, &programs, &problem)?);
    }
    Ok(problem)
}

fn unsupported(config: &Node, programs: &Programs) -> Result<Option<&'static str>> {
    Ok(if config.flag("output_only")? == Some(true) {
        Some("an output-only task")
    } else if programs.find(&["check/manager", "cor/manager"]).is_some() {
        Some("a communication task, with a manager,")
    } else if programs.find(&["check/controller", "cor/controller"]).is_some() {
        Some("an interactive task with a controller")
    } else {
        config.get("output_only_testcases").map(|_| "`output_only_testcases`")
    })
}

/// An empty name means the standard stream.
fn named_files(config: &Node, is_task_makers: bool) -> Result<NamedFiles> {
    let name = |key: &str, default: &str| {
        let is_given = config.entries().iter().any(|(it, _)| it == key);
        let name = if is_given || is_task_makers {
            config.text_of(key)?.unwrap_or_default()
        } else {
            default
        };
        Result::<_>::Ok((!name.is_empty()).then(|| name.to_owned()))
    };
    Ok(NamedFiles {
        input: name("infile", "input.txt")?,
        output: name("outfile", "output.txt")?,
        allows_stdout: false,
    })
}

/// Stored data is what CMS imports. Without it, the case is made as task-maker would make it.
fn case(index: usize, plan: &Plan, programs: &Programs, problem: &Problem) -> Result<Case> {
    let root = &problem.origin.root;
    let [input, answer] =
        ["input", "output"].map(|kind| root.join(format!("{kind}/{kind}{index}.txt")));
    let missing = |what: &str| format!("{} is missing, and {what}", files::shown(&input));
    let answer = match (input.is_file() && answer.is_file(), &problem.authoring.reference) {
        (true, _) => Answer::Stored(answer),
        (false, Some(_)) => Answer::FromReference,
        (false, None) => Answer::Missing(answer),
    };
    let input = match &plan.sources[index] {
        _ if input.is_file() => Input::Stored(input),
        Source::Stored => bail!("{}", missing("there is no gen/GEN to make it")),
        Source::Copy(path) if path.is_file() => Input::Stored(path.clone()),
        Source::Copy(path) => bail!("{}", missing(&format!("so is {}", files::shown(path)))),
        Source::Generate(generator, arguments) => {
            let program = match generator {
                Some(path) => Some(programs.in_gen(path)),
                None => programs.find_in_gen(&["gen/generator", "gen/generatore"]),
            };
            let Some(program) = program else { bail!("{}", missing("there is no gen/generator")) };
            Input::Generated(Arc::new(Recipe::new(Generator::Program(program), arguments.clone())))
        }
    };
    let subtask = plan.subtasks.iter().position(|subtask| subtask.cases.contains(&index));
    let validator_arguments =
        [(String::new(), vec![(subtask.unwrap_or(0) + 1).to_string()])].into();
    let settings = CaseSettings { validator_arguments, ..(*problem.tests.settings).clone() };
    Ok(Case {
        name: plan::case_name(index),
        sample: false,
        input,
        answer,
        settings: Arc::new(settings),
    })
}
