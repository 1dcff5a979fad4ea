//! The reference that `stress` or `explain` was last given for a problem.
//!
//! It is kept in the cache, so that nothing is written into the user's folder, and so that a
//! downloaded folder cannot name a program to run.

use std::path::{Path, PathBuf};

use super::submission::Operands;
use super::terminal;
use crate::base::error::Result;
use crate::base::files::{self, RealPath};
use crate::base::model::Data;
use crate::base::store::Key;
use crate::base::text::escape;
use crate::engine::judge::Engine;
use crate::engine::problem::{Case, Input, Overrides, Problem, is_saved_name};

/// One folder may hold a whole contest, or one problem after another. The problems are told apart
/// by their first case, or else by the submission.
fn key_of(problem: &Problem, operands: &Operands) -> Result<Key> {
    let key = Key::new("reference").with_value(&problem.origin().root.real_path().ok());
    let own = problem.tests().cases.iter().filter(|case| !is_saved_name(&case.name));
    Ok(match own.min_by_key(|case| &case.name) {
        Some(Case { name, input: Input::Stored(path), .. }) => {
            key.with(name).with(Data::File(path.clone()).digest()?.as_bytes())
        }
        Some(case) => key.with(&case.name),
        None => key
            .with_value(&Vec::from_iter(operands.submission.iter().flat_map(|it| it.real_path()))),
    })
}

/// Loads the problem. If neither it nor the user names a reference, it gets the remembered one.
pub(super) fn load(
    engine: &Engine,
    operands: &Operands,
    overrides: &Overrides,
    load: impl Fn(&Path, &Overrides) -> Result<Problem>,
) -> Result<Problem> {
    let load_with = |overrides: &Overrides| {
        operands.load(engine.settings(), |name, source| load(name, &overrides.for_program(source)))
    };
    let problem = load_with(overrides)?;
    let key = key_of(&problem, operands)?;
    if let Some(named) = &overrides.reference {
        // A cache that cannot be written to only costs the user a flag next time.
        let _ = named.real_path().map(|path| engine.store().remember(key, &path));
        return Ok(problem);
    }
    let is_submission = |path: &PathBuf| {
        operands.submission.iter().flat_map(|it| it.real_path()).any(|it| it == *path)
    };
    let known =
        engine.store().recall(key).filter(|path: &PathBuf| path.exists() && !is_submission(path));
    let Some(path) = known.filter(|_| problem.authoring().reference.is_none()) else {
        return Ok(problem);
    };
    let path = PathBuf::from(files::shown(&path));
    terminal::remark(format_args!(
        "Using the reference {}, as last time.",
        escape(files::slashed(&path))
    ));
    load_with(&Overrides { reference: Some(path), ..overrides.clone() })
}
