//! Finding the program in a folder that was named as the submission.

use std::path::PathBuf;

use super::choice::{Choice, Chooser, NoChoice};
use super::project::{self, MAX_OWN_FILES, ProjectFile};
use super::settings::Settings;
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::SourceSpec;
use crate::base::text;

/// Whether `spec` is a folder in which the program has yet to be found. All the files in the
/// folder of a problem's own program belong to that program.
pub(crate) fn is_project_folder(spec: &SourceSpec) -> bool {
    spec.text.is_none() && spec.jury.is_none() && !spec.is_scripted && spec.path.is_dir()
}

/// The project's program, as a single file with its companions.
pub(crate) fn choose_in_folder(spec: &SourceSpec, settings: &Settings) -> Result<Choice> {
    let home = spec.path.real_path().at(&spec.path)?;
    let listing = project::list(&home);
    if listing.is_too_large {
        bail!("{}: more than {MAX_OWN_FILES} files", spec.label);
    }
    if let Some((name, why)) =
        listing.faults.iter().find(|(name, _)| settings.by_extension(name).is_some())
    {
        bail!("{}: {why}", spec.path.join(name).display());
    }
    let wanted = spec.language.as_ref().map(|id| settings.by_id(id)).transpose()?;
    let wanted = wanted.map(|language| &language.extensions).filter(|all| !all.is_empty());
    let answers = spec.answer_folder.as_ref().filter(|folder| folder.starts_with(&home));
    let may_be_answer = |path: PathBuf| answers.is_some_and(|folder| path.starts_with(folder));
    let is_own = |file: &&ProjectFile| match settings.by_extension(&file.path) {
        Some(language) => wanted.is_none_or(|wanted| *wanted == language.extensions),
        None => !file.path.real_path().is_ok_and(may_be_answer),
    };
    let own: Vec<_> = listing.files.iter().filter(is_own).collect();
    let problem = text::words(&spec.problem).concat();
    let is_named = |file: &ProjectFile| text::words(&files::stem(&file.name)).concat() == problem;
    let harness = spec.harness.as_deref();
    let has_driver = !spec.grader_files.is_empty() || harness.is_some();
    let chooser =
        Chooser { settings, is_named: &is_named, has_driver, harness, rules: &spec.rules };
    let choice =
        chooser.choose(&own, &[]).map_err(|why| no_choice(&why, settings).within(&spec.label))?;
    Ok(Choice { source: spec.with_files_of(choice.source), ..choice })
}

fn no_choice(why: &NoChoice, settings: &Settings) -> Error {
    match why {
        NoChoice::NoSource(names) => {
            Error::of(ErrorKind::NoToolchain, format!("{why}{}", settings.advice_on_names(names)))
        }
        NoChoice::Ambiguous(names) => match settings.of_folder(names) {
            Ok(_) => Error::new(format!(
                "the program could start in any of {}; rename the right file to main",
                text::some_paths(names)
            )),
            Err(mixed) => mixed,
        },
        NoChoice::TwoVersions(_) | NoChoice::TooLarge => Error::new(why),
    }
}
