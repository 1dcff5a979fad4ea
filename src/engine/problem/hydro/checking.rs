//! Who judges a Hydro problem's output: a comparison, a checker of some kind, or an interactor.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{GraderFiles, JuryContext, ProgramSpec, SourceSpec};
use crate::base::yaml::Node;
use crate::engine::compare::{Comparison, LineBreaks, Mode};
use crate::engine::problem::listed;
use crate::engine::problem::task::{Argument, JuryProgram, Protocol, Task};

pub(super) fn read(
    config: &Node,
    data: &Path,
    warnings: &mut Vec<String>,
) -> Result<(Task, Comparison)> {
    let mut task = Task::default();
    let mut program = |key: &str, protocol, kind: &Node| {
        let named =
            config.get(key).ok_or_else(|| kind.mistake(format_args!("this needs `{key}`")))?;
        Result::<_>::Ok(JuryProgram::new(source(config, named, data, warnings)?, protocol))
    };
    if let Some(kind) = config.get("type").filter(|kind| kind.as_text() == Some("interactive")) {
        task.interactor = Some(program("interactor", Protocol::Hydro, kind)?);
        return Ok((task, Comparison::default()));
    }
    let by_lines = Comparison { mode: Mode::Lines, ..Comparison::default() };
    let Some(kind) = config.get("checker_type") else { return Ok((task, by_lines)) };
    let stock = config
        .get("checker")
        .map(file_name)
        .filter(|name| name.as_text().is_some_and(|name| !name.contains('.')));
    task.checker = Some(match (kind.text()?, stock) {
        ("default", _) => return Ok((task, by_lines)),
        ("strict", _) => return Ok((task, strict())),
        ("testlib", Some(name)) if !data.join(name.text()?).is_file() => {
            return Ok((task, stock_checker(name)?));
        }
        ("testlib", _) => program("checker", Protocol::Hydro, kind)?,
        ("kattis", _) => program("checker", Protocol::Icpc, kind)?,
        ("hustoj", _) => program("checker", Protocol::ExitCode, kind)?,
        ("qduoj", _) => JuryProgram {
            arguments: Some(vec![Argument::Input, Argument::Output]),
            ..program("checker", Protocol::ExitCode, kind)?
        },
        _ => return Err(kind.unsupported("checker type")),
    });
    Ok((task, Comparison::default()))
}

fn strict() -> Comparison {
    Comparison { mode: Mode::Exact, line_breaks: LineBreaks::AnyStyle, ..Comparison::default() }
}

/// A program is a file's name, or `{file, lang}`.
fn file_name(program: &Node) -> &Node {
    program.get("file").unwrap_or(program)
}

fn source(
    config: &Node,
    named: &Node,
    data: &Path,
    warnings: &mut Vec<String>,
) -> Result<ProgramSpec> {
    let path = listed::file(file_name(named), &[data])?;
    if files::read(&path)?.contains_str("testlib.h") && !data.join("testlib.h").is_file() {
        let name = files::name(&path);
        warnings
            .push(format!("{name} needs testlib.h, which Hydro supplies; put a copy beside it"));
    }
    let jury = Arc::new(JuryContext {
        root: data.to_owned(),
        include_folders: vec![data.to_owned()],
        ..JuryContext::default()
    });
    let grader_files = extra_files(config, "judge_extra_files", data)?;
    Ok(ProgramSpec::Source(SourceSpec { grader_files, ..jury.source(path) }))
}

/// The comparison that one of testlib's own checkers makes.
fn stock_checker(name: &Node) -> Result<Comparison> {
    let tokens = Comparison::default();
    Ok(match name.text()? {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => tokens,
        "lcmp" => Comparison { line_breaks: LineBreaks::Counted, ..tokens },
        "fcmp" => strict(),
        "yesno" | "nyesno" => Comparison { ignore_case: true, ..tokens },
        "rcmp4" => tokens.with_tolerance(1e-4),
        "rcmp6" | "dcmp" => tokens.with_tolerance(1e-6),
        "rcmp9" => tokens.with_tolerance(1e-9),
        "acmp" | "rcmp" => Comparison { absolute: Some(1.5e-6), ..tokens },
        "rncmp" => Comparison { absolute: Some(1.5e-5), ..tokens },
        other => {
            return Err(name.mistake(format_args!(
                "testlib's checker `{other}` is not supported; name a copy of its source"
            )));
        }
    })
}

/// They lie beside the program. Hydro compiles none of them, though the program may include them.
pub(super) fn extra_files(config: &Node, key: &str, data: &Path) -> Result<Vec<GraderFiles>> {
    let Some(names) = config.get(key).filter(|names| !names.items().is_empty()) else {
        return Ok(Vec::new());
    };
    let paths = names.items().iter().map(|name| listed::file(name, &[data]));
    let files = GraderFiles::of(None, paths.collect::<Result<Vec<_>>>()?);
    Ok(vec![GraderFiles { are_only_copied: true, ..files }])
}
