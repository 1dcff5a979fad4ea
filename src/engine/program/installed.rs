//! The state of the software that is installed on this machine.
//!
//! A program's result also depends on the libraries that it finds. Stored results are keyed by
//! this state, so they are judged again after a library is installed, upgraded or edited.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::builder::Builder;
use super::language::Language;
use super::toolchain::{Tool, file_identity};
use crate::base::files;
use crate::base::store::Key;
use crate::platform::INSTALLATION_PATHS;

/// Bounds the time that a huge folder can take.
const MAX_FILES: usize = 200_000;

/// Changes when the system's programs, libraries or headers do. It takes a few `stat` calls.
pub(super) fn system_state() -> Key {
    let paths = INSTALLATION_PATHS.iter().map(Path::new);
    paths.map(file_identity).fold(Key::new("system"), Key::with)
}

impl Builder {
    /// Changes with whatever a program in `language` may load or read besides its own files.
    pub fn installed_state(&self, language: Option<&Language>) -> Key {
        let id = language.map(|language| language.id.clone()).unwrap_or_default();
        self.installed.get(id, || {
            let scripts = language.filter(|language| language.is_script());
            let packages = scripts.and_then(|language| self.tool(language).ok());
            let packages = packages.iter().flat_map(package_folders);
            let opened = self.allow_read.iter().chain(language.into_iter().flat_map(|it| &it.read));
            let folders = packages.chain(opened.cloned());
            folders.map(|folder| self.folder_state(&folder)).fold(system_state(), Key::with)
        })
    }

    fn folder_state(&self, folder: &Path) -> Key {
        let is_wanted = |entry: &DirEntry| {
            let is_junk = entry.depth() > 0 && files::is_junk(&entry.file_name().to_string_lossy());
            !is_junk && entry.path() != self.store.root()
        };
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        let files = entries.filter_entry(is_wanted).flatten().take(MAX_FILES);
        let files = files.filter(|entry| !entry.file_type().is_dir());
        files.map(|entry| file_identity(entry.path())).fold(Key::new("folder"), Key::with)
    }
}

/// Where Python, Node.js and Ruby keep the packages of an interpreter. Not all need to exist.
fn package_folders(tool: &Tool) -> Vec<PathBuf> {
    let real = tool.path.canonicalize().unwrap_or_else(|_| tool.path.clone());
    let name = files::name(&real);
    let mut prefixes: Vec<_> =
        [&tool.path, &real].iter().flat_map(|path| path.ancestors().skip(1).take(2)).collect();
    if real.starts_with("/usr") {
        prefixes.extend(["/usr/local", "/var"].map(Path::new));
    }
    prefixes.sort();
    prefixes.dedup();
    let mut folders = tool.readable.clone();
    folders.retain(|folder| folder.ends_with("site-packages"));
    for library in prefixes.iter().map(|prefix| prefix.join("lib")) {
        if name.starts_with("node") {
            folders.push(library.join("node_modules"));
        } else if name.starts_with("ruby") {
            folders.extend(["gems", "ruby/gems", "site_ruby"].map(|name| library.join(name)));
        } else if name.starts_with("py") {
            let mut versions = files::children(&library).unwrap_or_default();
            versions.retain(|path| files::name(path).starts_with("py"));
            for version in versions.iter().chain([&library]) {
                folders.extend(["site-packages", "dist-packages"].map(|name| version.join(name)));
            }
        }
    }
    let added: Vec<_> = folders.iter().flat_map(|folder| added_to_python(folder)).collect();
    [folders, added].concat()
}

/// The folders that the `.pth` files in `folder` put on Python's path, as for an editable install.
fn added_to_python(folder: &Path) -> Vec<PathBuf> {
    let mut lists = files::children(folder).unwrap_or_default();
    lists.retain(|path| files::extension(path) == "pth");
    let text: String =
        lists.iter().flat_map(|path| files::read_text(path)).map(|it| it + "\n").collect();
    let paths = text.lines().filter(|line| !line.is_empty()).map(|line| folder.join(line));
    paths.filter(|path| path.is_dir()).collect()
}
