//! Hydro's problems: test data with a `config.yaml`, alone or as an export's `testdata/`.

mod checking;
mod subtasks;

use std::path::Path;
use std::sync::Arc;

use super::case::CaseSettings;
use super::definition::Problem;
use super::format::HYDRO_DATA;
use super::limits::LanguageLimits;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{Bytes, Time};
use crate::base::store::Store;
use crate::base::yaml::Node;
use crate::engine::program::language_of_extension;

#[rustfmt::skip]
const KEYS: [&str; 26] = [
    "type", "subType", "time", "memory", "time_limit_rate", "memory_limit_rate", "filename",
    "checker_type", "checker", "interactor", "manager", "validator", "user_extra_files",
    "judge_extra_files", "langs", "multi_pass", "num_processes", "subtasks", "cases", "score",
    "detail", "target", "answers", "key", "redirect", "count",
];

/// Up to the first dot, Hydro's id of a language is one of its extensions, as in `cc.cc17`.
fn language_id(theirs: &str) -> Option<&'static str> {
    language_of_extension(&theirs.split('.').next()?.to_lowercase())
}

pub(super) fn load(marker: &Path, id: &str, store: &Store) -> Result<Problem> {
    let folder = files::parent(marker);
    let is_export = files::stem(marker).eq_ignore_ascii_case("problem");
    let data = if is_export { folder.join(HYDRO_DATA) } else { folder.to_owned() };
    let is_config = |path: &_| {
        ["config.yaml", "config.yml"].contains(&files::name(path).to_lowercase().as_str())
    };
    let config_file = files::children(&data)?.into_iter().find(|path| is_config(path));
    let config = config_file.as_ref().map_or(Ok(Node::default()), |path| Node::read(path))?;
    refuse_unsupported(&config)?;

    let id = if id == HYDRO_DATA { files::name(files::parent(&data)) } else { id.to_owned() };
    let mut problem = Problem::new(folder, &id);
    problem.origin.warnings = config.unknown_keys("config.yaml", &KEYS);
    if is_export {
        problem.title = Node::read(marker)?.parsed("title")?.unwrap_or_default();
        let is_statement =
            |path: &_| files::name(path).starts_with("problem") && files::extension(path) == "md";
        problem.origin.statement =
            files::children(folder)?.into_iter().find(|path| is_statement(path));
    }
    let (mut task, comparison) = checking::read(&config, &data, &mut problem.origin.warnings)?;
    if let Some(name) = config.text_of("filename")?.filter(|name| !name.is_empty()) {
        [task.files.input, task.files.output] =
            ["in", "out"].map(|it| Some(format!("{name}.{it}")));
    }
    problem.task = task.checked().at(marker)?;
    problem.tests.settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
    problem.grader_files = checking::extra_files(&config, "user_extra_files", &data)?;
    subtasks::read(&config, &data, &store.file("empty", "")?, &mut problem)?;
    read_rates(&config, &mut problem)?;
    let allowed = config.words_of("langs")?.unwrap_or_default();
    let mut allowed: Vec<_> = allowed.iter().map(|it| language_id(it).unwrap_or(it)).collect();
    allowed.dedup();
    problem.build_rules.package_languages = allowed.into_iter().map(str::to_owned).collect();
    Ok(problem)
}

fn refuse_unsupported(config: &Node) -> Result<()> {
    if let Some(kind) = config.get("type")
        && !["default", "interactive"].contains(&kind.text()?)
    {
        return Err(kind.unsupported("type"));
    }
    if let Some(passes) = config.get("multi_pass")
        && passes.to::<u32>()? > 1
    {
        return Err(passes.mistake("`multi_pass` is not supported"));
    }
    for file in config.items_of("user_extra_files") {
        if let script @ ("compile.sh" | "execute.sh") = file.text()? {
            return Err(file.mistake(format_args!("a problem's own {script} is not supported")));
        }
    }
    Ok(())
}

fn read_rates(config: &Node, problem: &mut Problem) -> Result<()> {
    let usual = problem.limits.usual;
    for key in ["time_limit_rate", "memory_limit_rate"] {
        for (theirs, node) in config.get(key).map_or(&[][..], Node::entries) {
            let Some(ours) = language_id(theirs) else { continue };
            let id = if theirs.contains("pypy") { "pypy" } else { ours };
            let own: &mut LanguageLimits =
                problem.limits.by_language.entry(id.to_owned()).or_default();
            let (rate, fault) = (node.to::<f64>()?, |why| node.mistake(why));
            if key == "time_limit_rate" {
                own.time =
                    Some(Time::from_seconds(usual.time.as_secs_f64() * rate).map_err(fault)?);
            } else {
                own.memory =
                    Some(Bytes::from_mib((usual.memory >> 20) as f64 * rate).map_err(fault)?);
            }
        }
    }
    Ok(())
}
