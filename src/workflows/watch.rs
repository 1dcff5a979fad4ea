//! Noticing that something which decides a verdict has been saved.
//!
//! Folders are watched, not files, since many editors save by renaming a new file over the old.
//! An event only prompts a look: a run goes stale when the files that matter have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath};
use crate::base::model::ProgramSpec;
use crate::base::store::Key;
use crate::engine::problem::{Answer, DESCRIPTOR, Input, Problem};
use crate::engine::program::{Access, Settings, file_identity, gather};
use crate::platform::shell_split;

/// One save is often several events.
const SETTLING: Duration = Duration::from_millis(15);
const MAX_SETTLING_EVENTS: usize = 1000;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The files that matter, each with its state.
#[derive(Default, PartialEq)]
pub(crate) struct Snapshot(BTreeMap<PathBuf, Key>);

impl Snapshot {
    pub fn add(&mut self, path: &Path) {
        let path = path.real_path().or_else(|_| std::path::absolute(path)).unwrap_or_default();
        // A folder's own times change with every swap file in it.
        let state = if path.is_dir() { Key::new("folder") } else { file_identity(&path) };
        self.0.insert(path, state);
    }

    pub fn add_program(&mut self, spec: &ProgramSpec, settings: &Settings, access: &Access) {
        match spec {
            ProgramSpec::Builtin { .. } => {}
            ProgramSpec::Command(line) => shell_split(line)
                .iter()
                .flatten()
                .map(Path::new)
                .filter(|path| path.is_file())
                .for_each(|path| self.add(path)),
            ProgramSpec::Source(source) => {
                self.add(&source.path);
                if let Ok(sources) = gather(source, settings, access) {
                    let sought = sources.sought_in_libraries();
                    sources.origins.iter().chain(&sought).for_each(|path| self.add(path));
                }
            }
        }
    }

    pub fn add_problem(&mut self, problem: &Problem, settings: &Settings) {
        self.add(&problem.origin().root);
        self.add(&problem.origin().root.join(DESCRIPTOR));
        problem
            .authoring()
            .pins
            .file
            .iter()
            .chain(&problem.origin().case_folder)
            .chain(&problem.origin().copied)
            .chain(&settings.files)
            .for_each(|path| self.add(path));
        // The first case may be about to appear in a folder that has none yet.
        let below =
            problem.origin().case_folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let folders = below
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .map(|entry| entry.path());
        folders.filter(|path| !files::is_junk(&files::name(path))).for_each(|path| self.add(&path));
        let tests = problem.harness().into_iter().flat_map(|harness| &harness.tests);
        tests.flat_map(|tests| &tests.files).for_each(|(_, path)| self.add(path));
        let mut programs: Vec<_> = problem.task().programs().map(|jury| &jury.program).collect();
        for case in &problem.tests().cases {
            if let Input::Stored(path) = &case.input {
                self.add(path);
            } else if let Some(recipe) = case.recipe() {
                programs
                    .extend(problem.authoring().reference.iter().chain(recipe.generator.program()));
            }
            if let Answer::Unwritten(_) = case.answer {
                programs.extend(&problem.authoring().reference);
            }
            case.answer_file().into_iter().for_each(|path| self.add(path));
        }
        programs.sort_by_cached_key(ToString::to_string);
        programs.dedup();
        programs
            .into_iter()
            .for_each(|spec| self.add_program(spec, settings, &Access::Sandboxed(Vec::new())));
    }
}

pub(crate) struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<()>,
    folders: BTreeSet<PathBuf>,
}

impl Watcher {
    pub fn new() -> Result<Self> {
        let (sender, events) = channel();
        let forward = move |event: notify::Result<notify::Event>| {
            // Judging reads these files, which must not count as saving them.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        Ok(Self {
            inner: notify::recommended_watcher(forward).context("cannot watch files")?,
            events,
            folders: BTreeSet::new(),
        })
    }

    /// Returns true once `look` sees something other than `seen`, and false once `gives_up`.
    pub fn wait_for_change(
        &mut self,
        seen: &Snapshot,
        look: impl Fn() -> Snapshot,
        gives_up: impl Fn() -> bool,
    ) -> Result<bool> {
        // A folder that was replaced has lost its watch, so all are set anew.
        for folder in std::mem::take(&mut self.folders) {
            let _ = self.inner.unwatch(&folder);
        }
        self.folders = seen
            .0
            .keys()
            .map(|path| if path.is_dir() { path } else { files::parent(path) }.to_owned())
            .collect();
        for folder in self.folders.iter().filter(|folder| folder.is_dir()) {
            self.inner.watch(folder, RecursiveMode::NonRecursive).at(folder)?;
        }
        while look() == *seen {
            while self.events.recv_timeout(POLL_INTERVAL).is_err() {
                if gives_up() {
                    return Ok(false);
                }
            }
            std::iter::from_fn(|| self.events.recv_timeout(SETTLING).ok())
                .take(MAX_SETTLING_EVENTS)
                .for_each(drop);
            if gives_up() {
                break;
            }
        }
        Ok(!gives_up())
    }
}
