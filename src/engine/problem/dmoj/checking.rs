//! Who judges a DMOJ problem's output: a stock checker, a bridged program, or an interactor.

use super::package::Package;
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{GraderFiles, ProgramSpec, SourceSpec};
use crate::base::yaml::Node;
use crate::engine::compare::{Comparison, LineBreaks, Mode};
use crate::engine::problem::task::{Argument, JuryProgram, Protocol, Scale, Task};

/// Linked into an interactor, which DMOJ runs with no buffer on its output.
const UNBUFFERED: &str = "#include <stdio.h>
__attribute__((constructor)) static void unbuffer(void) { setvbuf(stdout, 0, _IONBF, 0); }
";

pub(super) fn task(package: &Package) -> Result<Task> {
    let config = &package.config;
    let mut task = Task::default();
    if let Some(named) = config.get("file_io") {
        (task.files.input, task.files.output) = (named.parsed("input")?, named.parsed("output")?);
    }
    if let Some(keys) = config.get("interactive") {
        let mut source = source_of(package, keys)?;
        if keys.flag("unbuffered")? != Some(false) {
            unbuffer(package, &mut source)?;
        }
        let has_log = keys.text_of("type")? == Some("testlib");
        task.interactor = Some(bridged(source, keys, has_log)?);
    } else if let Some(checker) = config.get("checker")
        && comparison(Some(checker))?.is_none()
    {
        let keys = checker.get("args").unwrap_or(checker);
        task.checker = Some(bridged(source_of(package, keys)?, keys, true)?);
    }
    Ok(task)
}

fn source_of(package: &Package, keys: &Node) -> Result<SourceSpec> {
    package.program(keys.get("files").ok_or_else(|| keys.mistake("this needs `files`"))?, keys)
}

fn unbuffer(package: &Package, source: &mut SourceSpec) -> Result<()> {
    if files::extension(&source.path).starts_with("py") {
        source.flags.push("-u".to_owned());
    }
    for id in ["c", "cpp"] {
        let unit = package.store.file(&format!("unbuffered.{id}"), UNBUFFERED)?;
        source.grader_files.push(GraderFiles::of(Some(id), [unit]));
    }
    Ok(())
}

/// Each supported type's exit codes are among testlib's.
fn bridged(source: SourceSpec, keys: &Node, has_output: bool) -> Result<JuryProgram> {
    if let Some(kind) = keys.get("type")
        && !["default", "testlib", "coci"].contains(&kind.text()?)
    {
        return Err(kind.unsupported("type"));
    }
    let argument = |word: String| match word.as_str() {
        "{input_file}" => Some(Argument::Input),
        "{output_file}" => Some(Argument::Output),
        "{answer_file}" => Some(Argument::Answer),
        _ => (!word.contains('{')).then_some(Argument::Word(word)),
    };
    let arguments = match keys.get("args_format_string") {
        Some(line) => shlex::split(line.text()?)
            .and_then(|words| words.into_iter().map(argument).collect())
            .ok_or_else(|| line.mistake("a placeholder must be a whole argument"))?,
        None if has_output => vec![Argument::Input, Argument::Output, Argument::Answer],
        None => vec![Argument::Input, Argument::Answer],
    };
    Ok(JuryProgram {
        scale: Scale::Absolute,
        arguments: Some(arguments),
        ..JuryProgram::new(ProgramSpec::Source(source), Protocol::Testlib)
    })
}

/// What a stock checker does. `None` for a bridged program.
pub(super) fn comparison(checker: Option<&Node>) -> Result<Option<Comparison>> {
    let standard = Comparison { line_breaks: LineBreaks::Separating, ..Comparison::default() };
    let Some(checker) = checker else { return Ok(Some(standard)) };
    let name = checker.get("name").unwrap_or(checker);
    let keys = checker.get("args").cloned().unwrap_or_default();
    let tolerance = Some(10f64.powi(-i32::from(keys.parsed::<u8>("precision")?.unwrap_or(6))));
    Ok(Some(match (name.text()?, keys.text_of("error_mode")?) {
        ("bridged", _) => return Ok(None),
        ("standard", _) => standard,
        ("identical", _) => Comparison { mode: Mode::Exact, ..Comparison::default() },
        ("rstripped", _) if keys.flag("filter_new_line")? != Some(true) => Comparison {
            mode: Mode::Lines,
            line_breaks: LineBreaks::Counted,
            ..Comparison::default()
        },
        ("floats", None | Some("default")) => {
            Comparison { absolute: tolerance, relative: tolerance, ..standard }
        }
        ("floatsabs", _) | ("floats", Some("absolute")) => {
            Comparison { absolute: tolerance, ..standard }
        }
        ("floatsrel", _) | ("floats", Some("relative")) => {
            Comparison { relative: tolerance, ..standard }
        }
        _ => return Err(name.unsupported("checker")),
    }))
}
