//! The files that a compiler says it has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::base::files;

/// The files outside `folder` that a compiler read, from its output or its `.d` files.
pub(super) fn listed(folder: &Path, printed: &[u8]) -> BTreeSet<PathBuf> {
    let present = files::children(folder).unwrap_or_default();
    // An old GCC takes `-MF -` for a file's name.
    let lists = present.iter().filter(|path| files::extension(path) == "d" || path.ends_with("-"));
    let mut text: Vec<_> = lists.flat_map(|path| files::read(path)).flatten().collect();
    text.extend(printed);
    let text = String::from_utf8_lossy(&text).replace("\\ ", "\0");
    let paths = text.split_whitespace().map(|word| PathBuf::from(word.replace('\0', " ")));
    paths.filter(|path| path.is_absolute() && !path.starts_with(folder)).collect()
}
