//! DMOJ's problems: an `init.yml`, with data beside it, in a zip, or from a generator.

mod cases;
mod checking;
mod names;
mod package;

use std::path::Path;
use std::sync::Arc;

use self::package::Package;
use super::case::CaseSettings;
use super::definition::{Assumption, Problem};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{GraderFiles, Verdict};
use crate::base::store::Store;
use crate::base::yaml::Node;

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
    // Without an interactor, nothing waits for a program's output, so buffering changes nothing.
    if config.flag("unbuffered")? == Some(true) && config.get("interactive").is_some() {
        let text = "`unbuffered` is not applied, so programs must flush their output".to_owned();
        problem.origin.guesses.push(Assumption { text, verdicts: vec![Verdict::TimeLimit] });
    }
    if let Some(links) = config.get("symlinks").filter(|links| !links.entries().is_empty()) {
        return Err(links.mistake("`symlinks` are not supported"));
    }
    // The site supplies the others.
    problem.limits.set(None, None);
    problem.limits.usual.output =
        Some(config.parsed("output_limit_length")?.unwrap_or(DEFAULT_OUTPUT_BYTES));
    problem.tests.raw_input = config.flag("binary_data")? == Some(true);
    problem.tests.completes_lines = !problem.tests.raw_input;
    problem.task = checking::task(&package)?.checked().at(marker)?;
    let comparison = checking::comparison(config.get("checker"))?.unwrap_or_default();
    problem.tests.settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
    if let Some(grader) = config.get("signature_grader") {
        problem.grader_files = signature_grader(&package, grader)?;
        problem.languages = vec!["c".to_owned(), "cpp".to_owned()];
    }
    let entry = config.get("signature_grader").and_then(|grader| grader.get("entry"));
    let copied = config.get("archive").into_iter().chain(entry).map(|name| package.file(name));
    problem.origin.copied = copied.collect::<Result<_>>()?;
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
