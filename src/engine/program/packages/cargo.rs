//! The crates that a Cargo package's program uses.
//!
//! Cargo builds them for an empty program, and prints the `rustc` command of that program. The real
//! program is compiled with the flags from that command. Downloaded crates are built first, without
//! any of the author's code. The author's own libraries are built on top of them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use toml::{Table, Value};
use walkdir::DirEntry;

use super::cargo_manifest::{FILE_NAME, Manifest};
use super::{Files, Packages, Readiness, place_all, rust_modules, set_variable, with_files};
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::Time;
use crate::base::store::Key;
use crate::base::suggestion::Suggestion;
use crate::base::text::{self, LazyRegex};
use crate::engine::exec::{IsCancelled, Slot};
use crate::engine::program::builder::Builder;
use crate::engine::program::built::CompileError;
use crate::engine::program::compilation::Compilation;
use crate::engine::program::compiler::{self, mirror};
use crate::engine::program::compiler_cache::{copy_with_time, lay_cache};
use crate::engine::program::data;
use crate::engine::program::includes::{Followed, IncludeScope};
use crate::engine::program::language::Language;
use crate::engine::program::toolchain::base_environment;
use crate::platform::{self, Command, shell_split};

/// The name of the package and of its empty program.
const PROGRAM: &str = "grader-program";
const EMPTY_PROGRAM: &str = "grader-program.rs";
const LOCK_FILE: &str = "Cargo.lock";
/// In a layer's entry: the flags for `rustc`.
const FLAGS: &str = "flags.json";
/// What stands for the build's folder in those flags.
const FOLDER_MARK: &str = "{folder}";
const MAX_OWN_CRATES: usize = 200;
const DOWNLOADED_CRATES_TIME: Time = Time(Duration::from_secs(20 * 60));

static SCRIPT_VARIABLE: LazyRegex = LazyRegex::new(r"(?m)^cargo::?rustc-env=(\w+)=([^\r\n\x00]*)");

#[derive(Clone, Default)]
pub(in crate::engine::program) struct Crates {
    /// The manifests, with an empty file in place of each of the author's libraries.
    outline: Files,
    /// The same with the real sources. Empty if the author has no library and no build script.
    own: Files,
    /// The names of the author's packages.
    names: Vec<String>,
    folder: PathBuf,
    /// Where the originals are.
    origins: Vec<PathBuf>,
}

impl Packages {
    /// Adds the modules of `main` to `sources`, and gives `language` the package's edition and
    /// variables. `None` if `main` belongs to no package.
    pub(in crate::engine::program) fn of_rust(
        scope: &IncludeScope,
        sources: &mut Files,
        main: &Path,
        language: &mut Language,
    ) -> Result<Option<(Self, Followed)>> {
        let Some(folder) = scope.folder_with(main, FILE_NAME) else { return Ok(None) };
        let manifest = match Manifest::read(folder, &|it| scope.may_hold_manifest(it)) {
            Ok(manifest) if manifest.owns(main) => manifest.for_program(main),
            Ok(_) => return Ok(None),
            Err(error) => return Ok(Some((Self::Unusable(error), Followed::default()))),
        };
        let edition = format!("--edition={}", manifest.about("edition").unwrap_or("2015"));
        let editions = language.compile.0.iter_mut().filter(|it| it.starts_with("--edition="));
        editions.for_each(|word| word.clone_from(&edition));
        for (name, key) in [("CARGO_PKG_NAME", "name"), ("CARGO_PKG_VERSION", "version")] {
            language.environment.extend(manifest.about(key).map(|it| format!("{name}={it}")));
        }
        language.environment.push("CARGO_MANIFEST_DIR=.".to_owned());
        let scope = &IncludeScope { project: Some(&manifest.workspace.0), ..*scope };
        let mut followed = scope.pull(sources, rust_modules::named_by)?;
        followed.watched.push(folder.join(FILE_NAME));
        let packages = match Crates::of(&manifest, scope) {
            Ok(Some(crates)) => {
                followed.watched.extend(crates.origins.iter().cloned());
                Self::Cargo(crates)
            }
            Ok(None) => Self::None,
            Err(error) => Self::Unusable(error),
        };
        Ok(Some((packages, followed)))
    }
}

/// Where the author's library in `folder` is placed. It joins `folders` if it is new.
fn place_of(folder: PathBuf, folders: &mut Vec<PathBuf>, scope: &IncludeScope) -> Result<String> {
    let real = folder.real_path().at(&folder)?;
    if !scope.allows_source(&real) {
        let folder = files::shown(&folder);
        bail!(Suggestion::AllowRead => "Cargo.toml uses {folder}, which is outside the project");
    } else if folders.len() > MAX_OWN_CRATES {
        bail!("Cargo.toml uses more than {MAX_OWN_CRATES} packages by their paths");
    }
    let index = folders.iter().position(|known| *known == real).unwrap_or(folders.len());
    folders.extend((index == folders.len()).then_some(real));
    Ok(library_place(index, &folders[index]))
}

fn library_place(index: usize, folder: &Path) -> String {
    format!("libraries/{index}-{}", files::safe_name(&files::name(folder)))
}

impl Crates {
    /// `None` if `rustc` alone builds the program as Cargo would.
    fn of(manifest: &Manifest, scope: &IncludeScope) -> Result<Option<Self>> {
        let (mut crates, mut folders) = (Self::default(), Vec::new());
        let mut root = manifest.reduced(&mut |it| place_of(it, &mut folders, scope))?;
        root.extend(manifest.settings(&mut |it| place_of(it, &mut folders, scope))?);
        crates.add_sources(manifest, Path::new(""), scope)?;
        if root.len() == 1 && crates.own.is_empty() {
            return Ok(None);
        }
        let mut index = 0;
        while let Some(folder) = folders.get(index).cloned() {
            let library = Manifest::read(&folder, &|it| scope.allows_source(it))?;
            let mut move_to = |it| Ok(format!("../../{}", place_of(it, &mut folders, scope)?));
            let reduced = library.reduced(&mut move_to)?.to_string();
            let place = PathBuf::from(library_place(index, &folder));
            crates.add_sources(&library, &place, scope)?;
            crates.outline.insert(place.join(FILE_NAME), reduced.into_bytes());
            crates.names.extend(library.about("name").map(str::to_owned));
            index += 1;
        }
        crates.add_root(manifest, root)?;
        Ok(Some(crates))
    }

    /// Adds the library and the build script of a package that is placed in `place`.
    fn add_sources(&mut self, of: &Manifest, place: &Path, scope: &IncludeScope) -> Result<()> {
        let (mut sources, roots) = (Files::new(), of.library_and_script());
        for (root, empty) in roots.iter().zip(["", "fn main() {}"]) {
            let Some(root) = root else { continue };
            self.outline.insert(place.join(root), empty.into());
            let path = of.folder.join(root);
            let Some(content) = scope.read(&path)? else {
                bail!("{} is a link that leads out of the project", files::shown(&path))
            };
            sources.insert(path, content);
        }
        let script = roots[1].as_ref().and_then(|name| sources.get(&of.folder.join(name)));
        let data = script.map(|script| data::named_in(script, &of.folder)).unwrap_or_default();
        scope.pull(&mut sources, rust_modules::named_by)?;
        for path in data.into_iter().filter(|it| files::stem(it) != "Cargo") {
            sources.insert(path.clone(), files::read(&path)?);
        }
        for (path, content) in sources {
            let name = path.strip_prefix(&of.folder).map(|name| place.join(name));
            self.own.extend(name.map(|name| (name, content)));
            self.origins.push(path);
        }
        Ok(())
    }

    /// Adds the package's own manifest and its lock file, under a name that all packages share.
    fn add_root(&mut self, manifest: &Manifest, mut root: Table) -> Result<()> {
        let about = |key| manifest.about(key).unwrap_or_default().to_owned();
        self.folder.clone_from(&manifest.folder);
        let identity = [("name", PROGRAM), ("version", "0.0.0")];
        let identity = Table::from_iter(identity.map(|(key, it)| (key.to_owned(), it.into())));
        if let Some(Value::Table(package)) = root.get_mut("package") {
            package.extend(identity.clone());
            package.extend([("autolib".to_owned(), false.into())]);
        }
        let lock_path = manifest.workspace.0.join(LOCK_FILE);
        if lock_path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            let mut lock: Table = files::parse_toml(&lock_path, &files::read_text(&lock_path)?)?;
            if let Some(Value::Array(locked)) = lock.get_mut("package") {
                self.keep_needed(locked, &about("name"), &identity);
            }
            self.outline.insert(LOCK_FILE.into(), lock.to_string().into_bytes());
            self.origins.push(lock_path);
        }
        self.names.push(PROGRAM.to_owned());
        self.outline.insert(EMPTY_PROGRAM.into(), "fn main() {}".into());
        let ending =
            format!("[[bin]]\nname = '{PROGRAM}'\npath = '{EMPTY_PROGRAM}'\n[workspace]\n");
        if !self.own.is_empty() {
            self.own.insert(FILE_NAME.into(), format!("{root}\n{ending}").into_bytes());
            self.own = self.outline.clone().into_iter().chain(self.own.clone()).collect();
        }
        if let Some(library) = root.remove("lib") {
            self.outline.remove(Path::new(library["path"].as_str().unwrap_or_default()));
        }
        self.outline.insert(FILE_NAME.into(), format!("{root}\n{ending}").into_bytes());
        Ok(())
    }

    /// Renames the package `name` in a lock file, and drops the workspace's other packages.
    fn keep_needed(&self, locked: &mut Vec<Value>, name: &str, identity: &Table) {
        locked.retain_mut(|package| {
            let Value::Table(package) = package else { return false };
            match package.get("name").and_then(Value::as_str) {
                _ if package.contains_key("source") => true,
                Some(own) if own == name => {
                    package.extend(identity.clone());
                    true
                }
                other => self.names.iter().any(|it| Some(it.as_str()) == other),
            }
        });
        locked.sort_by_cached_key(ToString::to_string);
    }

    pub(super) fn key(&self) -> Key {
        with_files(with_files(Key::new("crates"), &self.outline), &self.own)
    }

    pub(super) fn supply(
        &self,
        builder: &Builder,
        compilation: &Compilation,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<Readiness> {
        let cargo = cargo_command(builder, compilation)?;
        let key = Key::new("downloaded crates").with(compilation.tool.identity);
        let key = with_files(key.with_value(&cargo.environment), &self.outline);
        let cargo = Cargo { builder, command: cargo, crates: self, is_cancelled };
        let mut layers = match cargo.layer(key, None)? {
            Ok(layer) => vec![layer],
            Err(error) => return self.blame(error),
        };
        if !self.own.is_empty() {
            match cargo.layer(with_files(key.of("own crates"), &self.own), Some(&layers[0]))? {
                Ok(layer) => layers.insert(0, layer),
                Err(error) => return Ok(Err(error)),
            }
        }
        command.arguments.splice(1..1, flags_in(&layers)?);
        let scripts = files::children(&layers[0].join("target/release/build"))?.into_iter();
        let mut outputs = scripts.filter(|it| files::name(it).starts_with(PROGRAM));
        if let Some(folder) = outputs.find(|it| it.join("out").is_dir()) {
            set_variable(command, "OUT_DIR", folder.join("out"));
            for found in SCRIPT_VARIABLE.captures_iter(&files::read_text(&folder.join("output"))?) {
                set_variable(command, &found[1], &found[2]);
            }
        }
        command.readable.extend(layers.into_iter().map(Into::into));
        Ok(Ok(()))
    }

    /// Whose fault it is that the downloaded crates could not be built.
    fn blame(&self, error: CompileError) -> Result<Readiness> {
        let said = &error.message.text;
        if said.starts_with("error: failed to parse manifest") {
            return Ok(Err(error));
        }
        let message = if said.contains("offline") {
            format!(
                "it needs crates that have not been downloaded; run `cargo fetch` in {}\n{}",
                self.folder.display(),
                text::head(said, 1)
            )
        } else {
            format!("the crates that it needs cannot be built on this machine:\n{said}")
        };
        Err(Error::of(ErrorKind::NoToolchain, message.trim_end()))
    }
}

/// Cargo's command line, with a home folder that holds the user's downloads and no credentials.
fn cargo_command(builder: &Builder, compilation: &Compilation) -> Result<Command> {
    let cargo = builder.tool_named("cargo", Some(&compilation.tool))?;
    let words =
        ["rustc", "--offline", "--release", "-vj2", "--bin", PROGRAM, "--", "--print=sysroot"];
    let tools = [&compilation.tool, &cargo];
    let mut command = Command {
        arguments: [cargo.path.clone().into()].into_iter().chain(words.map(Into::into)).collect(),
        environment: base_environment(&tools),
        readable: tools.iter().flat_map(|tool| &tool.readable).map(Into::into).collect(),
        ..Command::default()
    };
    let usual = dirs::home_dir().unwrap_or_default().join(".cargo");
    let mut home = std::path::absolute(std::env::var_os("CARGO_HOME").map_or(usual, Into::into))
        .context("cannot find Cargo's home folder")?;
    if builder.executor.is_sandboxed() {
        let downloads = ["registry", "git"].map(|name| home.join(name));
        let config = files::read_text(&home.join("config.toml")).unwrap_or_default();
        let mut config: Table = config.parse().unwrap_or_default();
        // A mirror decides the names of the folders in which downloads lie.
        config.retain(|key, _| key == "source");
        let fill = |entry: &Path| {
            files::write(&entry.join("config.toml"), config.to_string())?;
            let link = |it: &PathBuf| platform::link_file(it, &entry.join(files::name(it))).at(it);
            downloads.iter().try_for_each(link)
        };
        home =
            builder.store.get_or_put(Key::new("cargo home").with_value(&(&home, &config)), fill)?;
        let opened = downloads.iter().chain([&home]).filter(|it| it.exists());
        command.readable.extend(opened.map(Into::into));
    }
    set_variable(&mut command, "CARGO_HOME", home);
    set_variable(&mut command, "RUSTFLAGS", "-Awarnings");
    Ok(command)
}

struct Cargo<'a> {
    builder: &'a Builder,
    command: Command,
    crates: &'a Crates,
    is_cancelled: IsCancelled<'a>,
}

impl Cargo<'_> {
    /// The cache's entry for the downloaded crates, or for the author's own on top of `below`.
    fn layer(&self, key: Key, below: Option<&Path>) -> Result<Result<PathBuf, CompileError>> {
        let Self { builder, crates, is_cancelled, .. } = *self;
        builder.exclusively(key, || {
            if let Some(entry) = builder.store.get(key) {
                return Ok(Ok(entry));
            }
            let (mut slot, mut command) = (builder.executor.slot()?, self.command.clone());
            below.map_or(Ok(()), |below| lay_cache(below, &mut slot, &mut command))?;
            place_all(&mut slot, if below.is_some() { &crates.own } else { &crates.outline })?;
            let time = below.map_or(DOWNLOADED_CRATES_TIME, |_| builder.compile_time());
            let command = Command { limits: compiler::limits_within(time), ..command };
            let printed =
                compiler::run_with(&builder.executor, &mut slot, command, errors, is_cancelled)?;
            let keep = |printed: compiler::Printed| {
                let flags = rustc_flags(&printed.stderr, slot.folder())?;
                builder.store.put(key, |entry| {
                    self.keep_products(&slot, entry, below.is_some())?;
                    files::write(&entry.join(FLAGS), serde_json::to_vec(&flags).at(entry)?)
                })
            };
            printed.map_or_else(|error| Ok(Err(error)), |printed| keep(printed).map(Ok))
        })
    }

    /// What was made from the empty files is left out, so that Cargo builds the real ones later.
    fn keep_products(&self, slot: &Slot, entry: &Path, is_own: bool) -> Result<()> {
        let target = slot.folder().join("target");
        let units = fs::read_dir(target.join("release/.fingerprint")).at(&target)?.flatten();
        let own_hash = |unit: fs::DirEntry| {
            let (name, hash) = unit.file_name().to_str()?.rsplit_once('-').map(owned)?;
            self.crates.names.contains(&name).then_some(hash)
        };
        let own: Vec<_> = units.filter_map(own_hash).collect();
        let is_wanted = |file: &DirEntry| {
            let (name, is_folder) = (file.file_name().to_string_lossy(), file.file_type().is_dir());
            match file.depth() {
                1 => is_folder && name == "target",
                2 | 3 => is_folder,
                4 => own.iter().any(|hash| name.contains(hash)) == is_own,
                _ => true,
            }
        };
        mirror(slot.folder(), entry, is_wanted, copy_with_time)
    }
}

fn owned((one, other): (&str, &str)) -> (String, String) {
    (one.to_owned(), other.to_owned())
}

/// Cargo's errors, without the commands that it ran.
fn errors(said: &[u8]) -> String {
    let is_progress = |line: &&[u8]| {
        let starts = ["Compiling ", "Running `", "Fresh ", "Locking ", "Adding ", "process didn't"];
        starts.iter().any(|start| line.trim_ascii_start().starts_with_str(start))
    };
    let lines = said.lines().filter(|line| !is_progress(line));
    let lines = lines.take_while(|line| !line.starts_with(b"error: could not compile"));
    compiler::first_errors(&Vec::from_iter(lines).join(&b'\n'))
}

/// The flags that name the crates and the profile, from Cargo's command for the empty program.
fn rustc_flags(said: &[u8], folder: &Path) -> Result<Vec<String>> {
    const OWN_OPTIONS: [&str; 6] =
        ["metadata", "extra-filename", "strip", "opt-level", "debuginfo", "incremental"];
    let said = said.to_str_lossy();
    let mut commands = said.lines().filter_map(|line| line.trim().strip_prefix("Running `"));
    let line = commands.rfind(|line| line.contains(EMPTY_PROGRAM));
    let Some(words) = line.and_then(|line| shell_split(line.trim_end_matches('`'))) else {
        bail!(kind = NoToolchain, "Cargo did not say how it would compile the program")
    };
    let is_wanted = |pair: &&[String]| match pair[0].as_str() {
        "-C" => !OWN_OPTIONS.contains(&pair[1].split('=').next().unwrap_or_default()),
        flag => ["--extern", "-L", "-l", "--cfg"].contains(&flag),
    };
    let (folder, wanted) = (folder.to_string_lossy(), words.windows(2).filter(is_wanted));
    Ok(wanted.flatten().map(|word| word.replace(&*folder, FOLDER_MARK)).collect())
}

/// The flags of the top layer. Each path in them is given for the layers that have it.
fn flags_in(layers: &[PathBuf]) -> Result<Vec<OsString>> {
    let path = layers[0].join(FLAGS);
    let flags: Vec<String> = serde_json::from_slice(&files::read(&path)?).at(&path)?;
    let mut words = Vec::new();
    for pair in flags.chunks_exact(2) {
        let Some((start, rest)) = pair[1].split_once(FOLDER_MARK) else {
            words.extend(pair.iter().map(Into::into));
            continue;
        };
        let paths = layers.iter().map(|layer| format!("{}{rest}", layer.display()));
        for path in paths.filter(|path| Path::new(path).exists()) {
            words.extend([pair[0].clone().into(), format!("{start}{path}").into()]);
        }
    }
    Ok(words)
}
