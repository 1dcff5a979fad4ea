//! The packages that a program in a Go module imports.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Files, Packages, Readiness, place_all, set_variable, with_files};
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::files;
use crate::base::store::Key;
use crate::base::text::LazyRegex;
use crate::engine::exec::{IsCancelled, Slot};
use crate::engine::program::builder::Builder;
use crate::engine::program::compilation::Compilation;
use crate::engine::program::compiler::{SHARED_WORK_TIME, mirror, run_within};
use crate::engine::program::compiler_cache::{copy_with_time, lay_cache};
use crate::engine::program::includes::{Followed, IncludeScope};
use crate::engine::program::language::Words;
use crate::engine::program::sources::Sources;
use crate::platform::Command;

const MANIFEST: &str = "go.mod";
/// Go ignores a `go.mod` in its temporary folder, so it gets another one.
const TEMPORARY: &str = ".tmp";

static MODULE: LazyRegex = LazyRegex::new(r#"(?m)^\s*module\s+"?([^\s"]+)"#);
static REPLACED: LazyRegex =
    LazyRegex::new(r"(?m)^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s+=>\s+(\.\S*)");
static IMPORTS: LazyRegex = LazyRegex::new(r#"(?m)(?:^|;)\s*import\b\s*(?:\([^)]*\)|.*)"#);
static COMMENT: LazyRegex = LazyRegex::new(r"//.*|/\*(?s:.*?)\*/");
static IMPORT_PATH: LazyRegex = LazyRegex::new(r#""(\w[\w./~-]*)""#);
/// What Go says when a module is not on this machine, or not in `go.sum`.
static NOT_DOWNLOADED: LazyRegex =
    LazyRegex::new(r"GOPROXY=off|missing go\.sum entry|permission denied|read-only file system");
static TOO_OLD: LazyRegex =
    LazyRegex::new(r"requires [gG]o (?:>= )?1\.\d+|invalid go version|unknown directive");

#[derive(Clone)]
pub(in crate::engine::program) struct GoModule {
    folder: PathBuf,
    /// The imports that come from downloaded modules.
    downloaded: BTreeSet<String>,
    has_requirements: bool,
}

fn imports(source: &[u8]) -> Vec<String> {
    let source = source.to_str_lossy();
    let source = COMMENT.replace_all(&source, " ");
    let blocks = IMPORTS.find_iter(&source);
    let paths = blocks.flat_map(|block| IMPORT_PATH.captures_iter(block.as_str()));
    paths.map(|found| found[1].to_owned()).collect()
}

/// The start of the import paths of each module whose sources lie in the project, with its folder.
fn local_modules(folder: &Path, manifest: &str) -> Vec<(String, PathBuf)> {
    let own = MODULE.captures(manifest).map(|found| (format!("{}/", &found[1]), folder.into()));
    let replaced = REPLACED.captures_iter(manifest);
    let replaced =
        replaced.map(|it| (format!("{}/", &it[1]), files::normalize(&folder.join(&it[2]))));
    own.into_iter().chain(replaced).chain([(String::new(), folder.join("vendor"))]).collect()
}

impl Packages {
    /// Adds the module's files that `sources` need. `None` if they are in no module.
    pub(in crate::engine::program) fn of_go(
        scope: &IncludeScope,
        sources: &mut Files,
        main: &Path,
    ) -> Result<Option<(Self, Followed)>> {
        let Some(folder) = scope.folder_with(main, MANIFEST) else { return Ok(None) };
        let scope = &IncludeScope { project: Some(folder), ..*scope };
        let Some(manifest) = scope.read(&folder.join(MANIFEST))? else { return Ok(None) };
        let modules = local_modules(folder, &manifest.to_str_lossy());
        let folder_of = |import: &String| {
            let rest = |start: &str| Some(format!("{import}/").strip_prefix(start)?.to_owned());
            let places = modules.iter().filter_map(|(start, root)| Some(root.join(rest(start)?)));
            places.map(|place| files::normalize(&place)).find(|place| place.is_dir())
        };
        let is_remote =
            |import: &String| import.split('/').next().is_some_and(|it| it.contains('.'));
        let all_imports = |sources: &Files| -> BTreeSet<_> {
            let written = sources.iter().filter(|(path, _)| files::extension(path) == "go");
            written.flat_map(|(_, source)| imports(source)).collect()
        };
        let outside: Vec<_> = modules.iter().filter(|it| !it.1.starts_with(folder)).collect();
        // Go looks for every module that `go.mod` names, so the copy omits those outside.
        let is_outside =
            |word: &[u8]| outside.iter().any(|it| it.0.as_bytes() == [word, b"/"].concat());
        let lines = manifest
            .lines_with_terminator()
            .filter(|it| !it.split(u8::is_ascii_whitespace).any(is_outside));
        sources.insert(folder.join(MANIFEST), bstr::concat(lines));
        let followed = scope.pull(sources, |path, source| {
            if path == folder.join(MANIFEST) {
                let names = [MANIFEST, "go.sum", "modules.txt"];
                return modules.iter().flat_map(|it| names.map(|name| it.1.join(name))).collect();
            }
            let folders = imports(source).into_iter().filter_map(|import| folder_of(&import));
            let mut paths: Vec<_> = folders.flat_map(|it| files::children(&it)).flatten().collect();
            paths.retain(|it| {
                files::extension(it) == "go" && !files::name(it).ends_with("_test.go")
            });
            paths
        })?;
        let mut downloaded = all_imports(sources);
        if let Some(place) =
            downloaded.iter().filter_map(folder_of).find(|it| !it.starts_with(folder))
        {
            let why = format!("go.mod uses {}, which is outside the module", files::shown(&place));
            return Ok(Some((Self::Unusable(Error::new(why)), followed)));
        }
        downloaded.retain(|import| is_remote(import) && folder_of(import).is_none());
        let has_requirements = manifest.contains_str("require");
        let module = GoModule { folder: folder.to_owned(), downloaded, has_requirements };
        Ok(Some((Self::Go(module), followed)))
    }
}

impl GoModule {
    pub(super) fn supply(
        &self,
        builder: &Builder,
        compilation: &Compilation,
        slot: &mut Slot,
        command: &mut Command,
        is_cancelled: IsCancelled,
    ) -> Result<Readiness> {
        let words = ["{tool}", "list", "-p=2", "-export", "{flags}"].map(str::to_owned);
        let line = Words(words.into_iter().chain(self.downloaded.iter().cloned()).collect());
        let mut listing = compilation.compiler(builder, &line)?;
        name_package(&compilation.sources, command);
        let downloads = self.download_folder(compilation);
        for command in [&mut listing, command] {
            switch_modules_on(command, downloads.as_deref());
        }
        let mut manifests = compilation.sources.files.clone();
        manifests.retain(|name, _| files::extension(name) != "go");
        manifests.insert(Path::new(TEMPORARY).join("empty"), Vec::new());
        slot.place(Path::new(TEMPORARY).join("empty"), &Vec::new().into())?;
        if self.downloaded.is_empty() {
            return Ok(Ok(()));
        }
        manifests.retain(|it, _| it.starts_with(TEMPORARY) || files::stem(it) == "go");
        let key = Key::new("go modules").with(compilation.tool.identity);
        let key =
            with_files(key.with_value(&(&listing.arguments, &listing.environment)), &manifests);
        let built = builder.exclusively(key, || {
            if let Some(entry) = builder.store.get(key) {
                return Ok(Ok(entry));
            }
            let (executor, mut slot) = (&builder.executor, builder.executor.slot()?);
            builder.use_warm_cache(compilation, &mut slot, &mut listing, is_cancelled)?;
            place_all(&mut slot, &manifests)?;
            let ran = run_within(SHARED_WORK_TIME, executor, &mut slot, listing, is_cancelled)?;
            let is_new = |file: &walkdir::DirEntry| {
                file.path().strip_prefix(slot.folder()).is_ok_and(|it| !manifests.contains_key(it))
            };
            let keep = |entry: &Path| mirror(slot.folder(), entry, is_new, copy_with_time);
            ran.map_or_else(|error| Ok(Err(error)), |_| builder.store.put(key, keep).map(Ok))
        })?;
        match built {
            Ok(entry) => lay_cache(&entry, slot, command)?,
            Err(error) if NOT_DOWNLOADED.is_match(&error.message.text) => return Err(self.lack()),
            // The program's own build will say what is wrong.
            Err(_) => {}
        }
        Ok(Ok(()))
    }

    fn lack(&self) -> Error {
        let message = format!(
            "it needs modules that have not been downloaded; run `go mod tidy` in {}",
            self.folder.display(),
        );
        Error::of(ErrorKind::NoToolchain, message)
    }

    /// Where the user's Go keeps what it has downloaded, if the program needs any of that.
    fn download_folder(&self, compilation: &Compilation) -> Option<PathBuf> {
        // Asking runs the tool outside the sandbox, which only a tool with `locate` is trusted for.
        let is_trusted = !compilation.sources.language.locate.0.is_empty();
        let printed = (is_trusted && self.has_requirements)
            .then(|| compilation.tool.ask(&["env", "GOMODCACHE"]))??;
        Some(PathBuf::from(printed.trim_end())).filter(|folder| folder.is_dir())
    }

    /// Fails if the compiler's `message` shows that a module or a newer Go is missing.
    pub(in crate::engine::program) fn blame_machine(&self, message: &str) -> Result<()> {
        let starts = ["go", "note: "];
        for line in message.lines().filter(|line| starts.iter().any(|it| line.starts_with(it))) {
            if TOO_OLD.is_match(line) {
                bail!(
                    kind = NoToolchain,
                    "its go.mod needs a newer Go than this machine has: {line}"
                );
            } else if NOT_DOWNLOADED.is_match(line) {
                return Err(self.lack());
            }
        }
        Ok(())
    }
}

/// Builds a folder as `go build .` does. Only then does Go follow the version in `go.mod`.
fn name_package(sources: &Sources, command: &mut Command) {
    let has_tags = sources.units.iter().any(|it| sources.files[it].contains_str("//go:build"));
    if !sources.is_lone_file && !has_tags {
        let is_unit = |word: &Path| sources.is_unit(word.strip_prefix(".").unwrap_or(word));
        command.arguments.retain(|word| !is_unit(word.as_ref()));
        command.arguments.push(Path::new(".").join(files::parent(&sources.main)).into());
    }
}

fn switch_modules_on(command: &mut Command, downloads: Option<&Path>) {
    let variables = [
        ("GO111MODULE", "on"),
        ("GOPROXY", "off"),
        ("GOTOOLCHAIN", "local"),
        ("GOWORK", "off"),
        ("TMPDIR", TEMPORARY),
        ("TMP", TEMPORARY),
    ];
    variables.into_iter().for_each(|(name, value)| set_variable(command, name, value));
    if let Some(folder) = downloads {
        set_variable(command, "GOMODCACHE", folder);
        command.readable.push(folder.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_read_in_every_form_and_not_from_comments() {
        let source = "package main\nimport \"fmt\"\nimport (\n\tx \"a.b/c\" // (\"no\")\n\
                      \t// \"old\"\n\t. \"m/d\"\n)\nfunc main() { println(\"text\") }";
        assert_eq!(imports(source.as_bytes()), ["fmt", "a.b/c", "m/d"]);
    }
}
