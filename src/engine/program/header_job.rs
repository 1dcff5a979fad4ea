//! Making one precompiled header: while a build waits, or in a helper process that outlives the
//! grader, so that no edit waits for it.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::compiler::{self, SHARED_WORK_TIME};
use super::dependencies;
use super::toolchain::file_identity;
use crate::base::error::{Context, Error, Result};
use crate::base::files;
use crate::base::model::Bytes;
use crate::base::store::{Key, Store};
use crate::engine::exec::{Executor, IsCancelled, Slot};
use crate::platform::{self, Command, PauseLock};

/// The first argument that makes the grader's executable act as that helper.
pub(crate) const PRECOMPILE_ARGUMENT: &str = "__precompile";

/// The names of two headers in an entry.
pub(super) const OPENING: &str = "grader-opening.h";
pub(super) const EPILOGUE: &str = "grader-epilogue.h";

const SOURCE: &str = "opening.h";
/// How GCC's begin. Other compilers have other rules for using one.
const MAGIC: &[u8] = b"gpch";
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HeaderJob {
    /// The compiler's identity.
    pub tool: String,
    pub command: Command,
    /// What the compiler will look for.
    pub name: String,
    pub text: String,
    pub epilogue: String,
    /// The user's, none of which may end up in it.
    pub libraries: Vec<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Request {
    job: HeaderJob,
    cache: PathBuf,
    capacity: u64,
    is_sandboxed: bool,
}

impl HeaderJob {
    pub const SOURCE_WORDS: [&str; 4] = ["-c", "-x", "c++-header", SOURCE];
    pub const PRODUCT: &str = "opening.gch";

    pub fn key(&self) -> Key {
        let Command { arguments, environment, .. } = &self.command;
        Key::new("header").with(&self.tool).with_value(&(arguments, environment)).with(&self.text)
    }

    /// GCC does not notice that a header has changed since it was precompiled, or that a library
    /// has gained one of the same name.
    fn key_with(&self, headers: &[PathBuf]) -> Key {
        let mut key = self.key();
        for header in headers {
            key = key.with(file_identity(header));
            let names = header.ancestors().skip(1).take(3).flat_map(|up| header.strip_prefix(up));
            for name in names {
                let has_it = self.libraries.iter().any(|library| library.join(name).exists());
                key = key.with([u8::from(has_it)]);
            }
        }
        key
    }

    pub fn stored(&self, store: &Store) -> Option<PathBuf> {
        store.get(self.key_with(&store.recall::<Vec<_>>(self.key().of("headers"))?))
    }

    pub fn has_succeeded(&self, entry: &Path) -> bool {
        entry.join(&self.name).exists()
    }

    /// The entry stays empty if this compiler cannot do it, so that it is not tried again.
    pub fn run(
        &self,
        executor: &Executor,
        store: &Store,
        is_cancelled: IsCancelled,
    ) -> Result<PathBuf> {
        let mut slot = executor.slot()?;
        let headers = self.compile(executor, &mut slot, is_cancelled)?;
        self.keep(store, &slot, headers)
    }

    /// Returns the headers that went into it. `None` if it must not be used.
    fn compile(
        &self,
        executor: &Executor,
        slot: &mut Slot,
        is_cancelled: IsCancelled,
    ) -> Result<Option<Vec<PathBuf>>> {
        slot.place(SOURCE, &self.text.clone().into_bytes().into())?;
        let command = self.command.clone();
        let built = compiler::run_within(SHARED_WORK_TIME, executor, slot, command, is_cancelled)?;
        let printed = match built {
            Ok(printed) => printed,
            Err(error) if error.is_certain || self.command.pause_lock.is_none() => {
                return Ok(None);
            }
            // It may only have been held back for too long.
            Err(_) => return Err(Error::cancelled()),
        };
        let headers = dependencies::listed(slot.folder(), &printed.stdout.bytes()?);
        let is_users = |path: &PathBuf| self.libraries.iter().any(|it| path.starts_with(it));
        let is_usable = files::starts_with(&slot.folder().join(Self::PRODUCT), MAGIC)
            && !headers.iter().any(is_users);
        Ok(is_usable.then(|| headers.into_iter().collect()))
    }

    fn keep(&self, store: &Store, slot: &Slot, headers: Option<Vec<PathBuf>>) -> Result<PathBuf> {
        let listed = headers.as_deref().unwrap_or_default();
        store.remember(self.key().of("headers"), &listed)?;
        store.put(self.key_with(listed), |entry| {
            if headers.is_none() {
                return Ok(());
            }
            // This is read where the precompiled one does not fit, or is included a second time.
            let stand_in = match self.name.as_str() {
                OPENING => String::new(),
                real => format!("#pragma GCC system_header\n#include_next <{real}>\n"),
            };
            files::write(&entry.join(&self.name), stand_in)?;
            files::write(&entry.join(EPILOGUE), &self.epilogue)?;
            let target = entry.join(&self.name).with_added_extension("gch");
            fs::copy(slot.folder().join(Self::PRODUCT), &target).at(&target).map(drop)
        })
    }

    pub fn start_in_background(&self, executor: &Executor, store: &Store) -> Result<()> {
        let request = Request {
            job: self.clone(),
            cache: files::parent(store.root()).to_owned(),
            capacity: store.capacity(),
            is_sandboxed: executor.is_sandboxed(),
        };
        let start = |drafts: &Path| {
            let mut command = process::Command::new(executor.executable());
            command.arg(PRECOMPILE_ARGUMENT).env_clear().env("TMPDIR", drafts).current_dir(drafts);
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let mut helper = platform::spawn_detached(&mut command)?;
            let mut input = helper.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
            std::thread::Builder::new().spawn(move || helper.wait())?;
            input.write_all(&serde_json::to_vec(&request)?)
        };
        start(&store.drafts()?).context("cannot start a helper")
    }
}

/// The helper's work. It ends at once if another helper is at work for the same cache.
pub(crate) fn precompile_in_background() -> Result<()> {
    let Request { mut job, cache, capacity, is_sandboxed } =
        serde_json::from_reader(io::stdin().lock()).context("cannot read the request")?;
    platform::lower_priority();
    let store = Store::open(Some(cache), Some(Bytes(capacity)))?;
    let lock = files::open_lock(&store.root().join("helper")).at(store.root())?;
    if lock.try_lock().is_err() || job.stored(&store).is_some() {
        return Ok(());
    }
    let pause_lock = PauseLock::create(store.root()).at(store.root())?;
    job.command.pause_lock = Some(store.root().into());
    let executable = std::env::current_exe().context("cannot find the launcher")?;
    let executor = Executor::new(executable, false, is_sandboxed, Box::new(drop))?;
    let started = Instant::now();
    let is_cancelled = || started.elapsed() > SHARED_WORK_TIME.0 || !store.root().exists();
    let mut slot = executor.slot()?;
    let headers = job.compile(&executor, &mut slot, &is_cancelled)?;
    while !pause_lock.try_enter() {
        if is_cancelled() {
            return Ok(());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    job.keep(&store, &slot, headers).map(drop)
}
