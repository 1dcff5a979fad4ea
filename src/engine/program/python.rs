//! Starting a Python module that imports from the package that it lies in.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::files;

/// A script that does what `python -m PACKAGE.MODULE` does, and where it must lie. `None` if the
/// module at `path` runs as it is.
pub(super) fn package_starter(path: &Path, source: &[u8]) -> Option<(PathBuf, Vec<u8>)> {
    let folder = files::parent(path);
    let (package, module) = (files::name(folder), files::stem(path));
    let is_word = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let starts = [
        "from .".to_owned(),
        format!("from {package}."),
        format!("from {package} "),
        format!("import {package}."),
    ];
    let imports_package = source
        .lines()
        .any(|line| starts.iter().any(|start| line.trim_ascii_start().starts_with_str(start)));
    let names_another =
        folder.join(&package).is_dir() || folder.join(format!("{package}.py")).is_file();
    if !imports_package || names_another || !is_word(&package) || !is_word(&module) {
        return None;
    }
    let script =
        format!("import runpy\nrunpy.run_module('{package}.{module}', run_name='__main__')\n");
    Some((folder.parent()?.join("__start__.py"), script.into_bytes()))
}

/// A script in `root` that runs the one at `path`, which can then import from both their folders
/// and from `src`.
pub(super) fn repository_starter(root: &Path, path: &Path) -> Option<(PathBuf, Vec<u8>)> {
    // A text in JSON is also a text in Python.
    let name = serde_json::Value::from(files::slashed(path.strip_prefix(root).ok()?));
    let script = format!(
        "import os, runpy, sys\ntop = os.path.dirname(__file__)\npath = os.path.join(top, {name})\n\
         sys.path[:1] = [os.path.dirname(path), top, os.path.join(top, 'src')]\n\
         runpy.run_path(path, run_name='__main__')\n"
    );
    Some((root.join("__start__.py"), script.into_bytes()))
}
