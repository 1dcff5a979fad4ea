//! DMOJ's problems: an `init.yml`, with data beside it, in a zip, or from a generator.

mod cases;
mod checking;
mod names;
mod package;

use std::path::Path;
use std::sync::Arc;

use self::package::Package;
use super::case::CaseSettings;
use super::definition::Problem;
use super::task::Task;
use crate::error::{Context, Result};
use crate::files;
use crate::model::GraderFiles;
use crate::store::Store;
use crate::yaml::Node;

const DEFAULT_OUTPUT_BYTES: u64 = 24 << 20;

#[rustfmt::skip]
const KEYS: [&str; 21] = [
    "archive", "test_cases", "pretest_test_cases", "points", "checker", "generator", "interactive",
    "signature_grader", "unbuffered", "binary_data", "output_limit_length", "output_prefix_length",
    "wall_time_factor", "short_circuit", "hints", "symlinks", "in", "out", "generator_args",
    "validator", "file_io",
];

pub(super) fn load(marker: &Path, id: &str, store: &Store) -> Result<Problem> {
    let package = Package::open(marker, store)?;
    let config = &package.config;
    let mut problem = Problem::new(files::parent(marker), id);
    problem.origin.warnings = config.unknown_keys("init.yml", &KEYS);
    if config.flag("unbuffered")? == Some(true) {
        let text = "`unbuffered` is not applied, so programs must flush their output";
        problem.origin.warnings.push(text.to_owned());
    }
    if config.get("symlinks").is_some_and(|links| !links.entries().is_empty()) {
        problem.origin.warnings.push("`symlinks` are not made".to_owned());
    }
    // The site supplies the others.
    problem.limits.set(None, None);
    problem.limits.usual.output =
        Some(config.parsed("output_limit_length")?.unwrap_or(DEFAULT_OUTPUT_BYTES));
    problem.tests.raw_input = config.flag("binary_data")? == Some(true);
    problem.tests.completes_lines = !problem.tests.raw_input;
    problem.task = Task::new(checking::task(&package)?).at(marker)?;
    let comparison = checking::comparison(config.get("checker"))?.unwrap_or_default();
    problem.tests.settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
    if let Some(grader) = config.get("signature_grader") {
        problem.grader_files = signature_grader(&package, grader)?;
        problem.languages = vec!["c".to_owned(), "cpp".to_owned()];
    }
    cases::read(&package, &mut problem)?;
    Ok(problem)
}

/// The entry is compiled in the submission's language, which is given the header and loses its
/// own `main`.
fn signature_grader(package: &Package, grader: &Node) -> Result<Vec<GraderFiles>> {
    const MARK: &str = "#define SIGNATURE_GRADER 1\n";
    let named = |key| {
        package.file(
            grader.get(key).ok_or_else(|| grader.mistake(format_args!("this needs `{key}`")))?,
        )
    };
    let (entry, header) = (files::read_text(&named("entry")?)?, named("header")?);
    let mut prelude = format!("{MARK}#include \"{}\"\n", files::name(&header));
    if grader.flag("allow_main")? != Some(true) {
        prelude += "#define main main_of_the_submission\n";
    }
    prelude += "#line 1\n";
    let for_language = |id: &str| {
        let entry = package
            .store
            .file(&format!("signature-entry.{id}"), format!("{MARK}#line 1\n{entry}"))?;
        Ok(GraderFiles {
            prelude: prelude.clone(),
            ..GraderFiles::of(Some(id), [entry, header.clone()])
        })
    };
    ["c", "cpp"].into_iter().map(for_language).collect()
}
