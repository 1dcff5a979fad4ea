//! Where the files may be that a script or a Java source imports. Not all of those files exist.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use super::entry::imported_names;
use super::{is_tools_folder, java};
use crate::base::files;
use crate::base::text::LazyRegex;

static PYTHON_IMPORT: LazyRegex = LazyRegex::new(
    r"(?m)(?:^|[:;])[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import\b(\s*\([^)]*|[^#;\n]*)",
);

static QUOTED_IMPORT: LazyRegex =
    LazyRegex::new(r#"\b(?:require|require_relative|from|import)[ (]*["']([^"'\n]+/[^"'\n]+)["']"#);

/// The files beside `main` that have a name from the imports of the source at `path`, and those
/// that it imports by their paths.
pub(super) fn of_script(main: &Path, path: &Path, source: &[u8]) -> Vec<PathBuf> {
    let extension = main.extension().unwrap_or_default();
    let names = imported_names(source).into_iter();
    let mut paths: Vec<_> =
        names.map(|name| main.with_file_name(name).with_extension(extension)).collect();
    for found in QUOTED_IMPORT.captures_iter(&source.to_str_lossy()) {
        let named = path.with_file_name(&found[1]);
        paths.extend([&named, &named.join("index")].map(|it| it.with_added_extension(extension)));
        paths.push(named);
    }
    paths
}

/// Follows the imports of a Python program.
pub(super) struct PythonImports<'a> {
    roots: &'a [&'a Path],
    repository: Option<&'a Path>,
    /// Every module in the repository, once a source has shown that it may import from anywhere.
    modules: OnceCell<Vec<PathBuf>>,
}

impl<'a> PythonImports<'a> {
    pub fn new(roots: &'a [&'a Path], repository: Option<&'a Path>) -> Self {
        Self { roots, repository, modules: OnceCell::new() }
    }

    pub fn of(&self, path: &Path, source: &[u8]) -> Vec<PathBuf> {
        let computes_names = ["importlib", "__import__"].iter().any(|it| source.contains_str(it));
        if let Some(top) =
            self.repository.filter(|_| computes_names || source.contains_str("sys.path"))
        {
            self.modules.get_or_init(|| python_files(top));
        }
        let modules = self.modules.get().map_or(&[][..], Vec::as_slice);
        let folders = modules.iter().flat_map(|module| module.ancestors().skip(1).take(2));
        let folders = folders.filter(|it| self.repository.is_some_and(|top| it.starts_with(top)));
        let roots: BTreeSet<_> = self.roots.iter().copied().chain(folders).collect();
        let mut paths = of_python(path, source, &Vec::from_iter(roots));
        paths.extend(modules.iter().filter(|_| computes_names).cloned());
        paths
    }
}

fn python_files(repository: &Path) -> Vec<PathBuf> {
    let is_own = |it: &DirEntry| {
        let is_tools = it.file_type().is_dir() && is_tools_folder(it.path());
        it.depth() == 0 || !(is_tools || files::is_junk(&files::name(it.path())))
    };
    let entries = WalkDir::new(repository).into_iter().filter_entry(is_own).flatten();
    entries.map(DirEntry::into_path).filter(|path| files::extension(path) == "py").collect()
}

/// The modules and packages that the Python source at `path` imports from any of `roots`.
fn of_python(path: &Path, source: &[u8], roots: &[&Path]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for found in PYTHON_IMPORT.captures_iter(&source.to_str_lossy().replace("\\\n", " ")) {
        let [dots, package] = [1, 2].map(|group| found.get(group).map_or("", |it| it.as_str()));
        let relative = path.ancestors().nth(dots.len()).filter(|_| !dots.is_empty());
        let names = found[3].split([',', '(']).filter_map(|item| item.split_whitespace().next());
        for name in names {
            for root in relative.as_ref().map_or(roots, std::slice::from_ref) {
                let mut module = root.to_path_buf();
                paths.extend(relative.map(|folder| folder.join("__init__.py")));
                for part in package.split('.').chain(name.split('.')).filter(|it| !it.is_empty()) {
                    module.push(part);
                    paths.extend([module.join("__init__.py"), module.with_extension("py")]);
                }
            }
        }
    }
    paths
}

/// The folder that the packages of the Java source at `path` begin in.
pub(super) fn java_root<'a>(path: &'a Path, source: &[u8]) -> &'a Path {
    let package: PathBuf = java::outline(&source.to_str_lossy()).package.split('.').collect();
    let folder = files::parent(path);
    let depth = if folder.ends_with(&package) { package.components().count() } else { 0 };
    folder.ancestors().nth(depth).unwrap_or(folder)
}

/// The classes that the Java source at `path` may use.
pub(super) fn of_java(path: &Path, source: &[u8], roots: &[&Path]) -> Vec<PathBuf> {
    let source = source.to_str_lossy();
    let mut names: Vec<_> = java::TOKEN.find_iter(&source).map(|it| it.as_str()).collect();
    names.retain(|name| name.starts_with(char::is_alphabetic));
    names.sort_unstable();
    names.dedup();
    let below = |name: &str| Vec::from_iter(roots.iter().map(|it| it.join(name.replace('.', "/"))));
    // The token of `import a.b.*;` ends at its last point.
    let mut packages: Vec<_> =
        names.iter().filter(|it| it.ends_with('.')).flat_map(|name| below(name)).collect();
    packages.retain(|folder| folder.is_dir());
    packages.push(files::parent(path).to_owned());
    let own = java::outline(&source).classes;
    let mut paths = Vec::new();
    for name in names {
        let parts: Vec<_> = name.split('.').collect();
        match parts.iter().position(|part| part.starts_with(char::is_uppercase)) {
            Some(0) if own.iter().any(|it| it.name.rsplit('.').next() == Some(parts[0])) => {}
            Some(0) => paths.extend(packages.iter().map(|folder| folder.join(parts[0]))),
            Some(class) => paths.extend(below(&parts[..=class].join("."))),
            None => {}
        }
    }
    // A single letter is a constant far more often than a class.
    paths.retain(|path| files::name(path).len() > 1);
    paths.into_iter().map(|path| path.with_extension("java")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_imports_name_each_package_on_their_way() {
        let found = |source: &str| {
            let paths = of_python(Path::new("r/p/a.py"), source.as_bytes(), &[Path::new("r")]);
            Vec::from_iter(paths.iter().map(|path| files::slashed(path))).join(" ")
        };
        assert_eq!(found("import x.y as z"), "r/x/__init__.py r/x.py r/x/y/__init__.py r/x/y.py");
        assert_eq!(found("from . import (\n  b)"), "r/p/__init__.py r/p/b/__init__.py r/p/b.py");
        assert_eq!(found("try: from x \\\n import *"), found("a = 1; import x.*"));
        assert_eq!(found("# import x\nimportant = 1"), "");
    }
}
