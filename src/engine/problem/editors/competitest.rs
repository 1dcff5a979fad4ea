//! The single file in which CompetiTest, a plugin for Neovim, can keep all the cases of a source.
//!
//! By default it keeps them in text files instead, which `plain` reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::add_case;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::engine::problem::definition::Problem;

pub(super) const EXTENSION: &str = "testcases";

/// A Lua table in MessagePack. It is a list if its keys are 1, 2 and so on.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected CompetiTest's cases")]
enum File {
    List(Vec<Test>),
    Numbered(BTreeMap<u64, Test>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    input: String,
    output: String,
}

pub(super) fn file_for(source: &Path) -> Option<PathBuf> {
    Some(source.with_extension(EXTENSION)).filter(|path| path.is_file())
}

pub(super) fn read(path: &Path, problem: &mut Problem) -> Result<()> {
    let tests = match rmp_serde::from_slice(&files::read(path)?).context(files::shown(path))? {
        File::List(tests) => (1..).zip(tests).collect(),
        File::Numbered(tests) => tests,
    };
    for (number, Test { input, output }) in &tests {
        add_case(problem, &number.to_string(), [input, output], problem.tests.settings.clone());
    }
    Ok(())
}
