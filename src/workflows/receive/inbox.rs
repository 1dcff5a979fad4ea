//! The folder in which each received problem gets its own. Files are only ever added to it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::task::{Task, Test};
use crate::base::error::{Context, Result, bail};
use crate::base::suggestion::Note;
use crate::base::{files, text};
use crate::engine::problem::{DESCRIPTOR, DIALOGUE_EXTENSION};
use crate::engine::program::Settings;

const MAIN: &str = "main";
const CASES: &str = "cases";

pub(crate) struct Inbox {
    /// Locked while a problem is stored, as the same one may come twice at once.
    parent: Mutex<PathBuf>,
    settings: Settings,
}

pub(crate) struct Received {
    pub folder: PathBuf,
    /// The problem had come before.
    pub is_known: bool,
    pub new_samples: usize,
    /// The one to work on.
    pub source: Option<PathBuf>,
    /// What the user still has to do.
    pub notes: Vec<Note>,
}

impl Inbox {
    pub fn new(parent: &Path, settings: Settings) -> Result<Self> {
        if parent.exists() && !parent.is_dir() {
            bail!("{} is not a folder", parent.display());
        }
        if let Some(template) = &settings.template {
            files::read(template).context("the `template` of grader.toml")?;
        }
        Ok(Self { parent: Mutex::new(parent.to_owned()), settings })
    }

    pub(super) fn store(&self, task: &Task) -> Result<Received> {
        let parent = self.parent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = files::children(&parent)?.into_iter().find(|folder| holds(folder, task));
        let is_known = known.is_some();
        let folder = known.map_or_else(|| new_folder(&parent, task), Ok)?;
        let mut notes = task.notes();
        let new_samples = add_samples(&folder.join(CASES), task, &mut notes)?;
        let source = self.source_in(&folder)?;
        let shown = |path: PathBuf| path.strip_prefix(".").map(Path::to_owned).unwrap_or(path);
        Ok(Received {
            folder: shown(folder),
            is_known,
            new_samples,
            source: source.map(shown),
            notes,
        })
    }

    /// Of the sources that are not the problem's own: the main one, or the one saved last, or else
    /// a new copy of the template.
    fn source_in(&self, folder: &Path) -> Result<Option<PathBuf>> {
        let saved_at = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        let descriptor = files::read_text(&folder.join(DESCRIPTOR))?;
        let mut sources = self.settings.sources_in(folder)?;
        sources.retain(|path| !descriptor.contains(&files::name(path)));
        let latest =
            sources.into_iter().max_by_key(|path| (files::stem(path) == MAIN, saved_at(path)));
        let (None, Some(template)) = (&latest, &self.settings.template) else { return Ok(latest) };
        let copy = folder.join(MAIN).with_extension(template.extension().unwrap_or_default());
        if copy.symlink_metadata().is_err() {
            files::write(&copy, files::read(template)?)?;
        }
        Ok(Some(copy))
    }
}

/// Both the title and the address must match, as some judges have a whole contest on one page.
fn holds(folder: &Path, task: &Task) -> bool {
    let text = files::read_text(&folder.join(DESCRIPTOR)).unwrap_or_default();
    let keys: toml::Table = text.parse().unwrap_or_default();
    let value = |key| keys.get(key).and_then(toml::Value::as_str);
    (value("title"), value("source")) == (Some(&task.name), Some(&task.url))
}

fn new_folder(parent: &Path, task: &Task) -> Result<PathBuf> {
    let contents = [(DESCRIPTOR.to_owned(), task.descriptor())];
    let name = files::safe_name(&task.name).to_lowercase();
    let names = [name.clone()].into_iter().chain((2..1000).map(|copy| format!("{name}-{copy}")));
    for folder in names.map(|name| parent.join(name)) {
        if folder.symlink_metadata().is_err() && files::create_folder(&folder, &contents)? {
            return Ok(folder);
        }
    }
    bail!("{}: there are too many folders with this name; remove some", parent.join(name).display())
}

/// Returns how many there were that `folder` lacked.
fn add_samples(folder: &Path, task: &Task, notes: &mut Vec<Note>) -> Result<usize> {
    // One side of a dialogue is no answer to compare with.
    let extension = if task.interactive { DIALOGUE_EXTENSION } else { "ans" };
    let plain = |bytes: &[u8]| text::unix(bytes).trim_ascii_end().to_vec();
    let content = |path: &Path| files::read(path).ok().map(|bytes| plain(&bytes));
    let present = files::children(folder)?;
    let inputs = present.iter().filter(|path| files::extension(path) == "in");
    let inputs: Vec<_> = inputs.map(|path| (path, content(path))).collect();
    let is_free = |stem: &String| !present.iter().any(|path| files::stem(path) == *stem);
    let free_names = (1..).map(|number| format!("sample-{number}")).filter(is_free);
    let mut missing = Vec::new();
    for test @ Test { input, output } in &task.tests {
        let (input, output) = (Some(plain(input.as_bytes())), Some(plain(output.as_bytes())));
        let twins = inputs.iter().filter(|(_, known)| *known == input);
        let answers: Vec<_> = twins.map(|(path, _)| path.with_extension(extension)).collect();
        if answers.is_empty() {
            missing.push(test);
        } else if answers.iter().all(|path| content(path) != output) {
            let path = files::shown(&answers[0]);
            notes.push(Note::new(format!(
                "{path} differs from the sample that was just received; your file was kept"
            )));
        }
    }
    for (test, name) in missing.iter().zip(free_names) {
        let path = folder.join(name);
        // The input comes last, as it makes the case.
        files::write(&path.with_extension(extension), &test.output)?;
        files::write(&path.with_extension("in"), &test.input)?;
    }
    Ok(missing.len())
}
