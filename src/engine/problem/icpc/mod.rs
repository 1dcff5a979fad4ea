//! ICPC and Kattis problem packages, in the legacy and the 2025-09 version.

pub(crate) mod codes;
mod config;
mod data;
mod domjudge;
mod folder;
mod generators;
mod listing;
mod package;
mod scoring;
mod submissions;
mod words;

use std::path::Path;

use package::Package;

use super::definition::Problem;
use crate::base::error::{Context, Result};
use crate::base::store::Store;

pub(super) fn load(path: &Path, id: &str, store: &Store) -> Result<Problem> {
    let package = Package::open(path)?;
    let mut problem = Problem::new(&package.jury.root, id);
    problem.cpp_standard = package.jury.cpp_standard;
    problem.origin.warnings = package.config.warnings.clone();
    package.read_description(&mut problem)?;
    package.read_limits(path, &mut problem)?;
    problem.task = package.task(&mut problem)?.checked().at(path)?;
    package.read_validators(&mut problem)?;
    problem.grader_files = package.included_files()?;
    let stored = listing::stored(&package, &mut problem.origin.warnings)?;
    let listing = generators::complete(stored, &package, store, &mut problem)?;
    data::read(&package, listing, &mut problem)?;
    submissions::read(&package, &mut problem)?;
    Ok(problem)
}
