//! The files that a Rust source brings into its crate.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::files;
use crate::base::text::LazyRegex;

static MODULE: LazyRegex = LazyRegex::new(r"\bmod\s+(?:r#)?(\w+)\s*([;{])");
static NAMED_FILE: LazyRegex =
    LazyRegex::new(r#"(?:\bpath\s*=|\binclude(?:_str|_bytes)?!\s*\()\s*"([^"]+\.\w+)""#);

/// Where the modules of the source at `path` may be. Not all of these files exist.
pub(in crate::engine::program) fn named_by(path: &Path, source: &[u8]) -> Vec<PathBuf> {
    let (source, beside) = (source.to_str_lossy(), files::parent(path));
    let mut paths = Vec::new();
    for found in MODULE.captures_iter(&source) {
        for module in [beside, &path.with_extension("")].map(|folder| folder.join(&found[1])) {
            if &found[2] == ";" {
                paths.extend([module.with_extension("rs"), module.join("mod.rs")]);
            } else if module.is_dir() {
                // The modules that are declared inside these braces lie in this folder.
                let names = files::walk(&module).unwrap_or_default().into_iter();
                let names = names.filter(|name| files::extension(name) == "rs");
                paths.extend(names.map(|name| module.join(name)));
            }
        }
    }
    paths.extend(NAMED_FILE.captures_iter(&source).map(|found| beside.join(&found[1])));
    paths
}
