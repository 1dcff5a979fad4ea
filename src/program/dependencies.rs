//! The files that a compiler says it has read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files;

/// Those outside `folder`, from the make-style lists that it printed or left there in `.d` files.
pub(super) fn listed(folder: &Path, printed: &[u8]) -> BTreeSet<PathBuf> {
    let present = files::children(folder).unwrap_or_default();
    let lists = present.iter().filter(|path| files::extension(path) == "d");
    let text: String = lists.filter_map(|path| files::read_text(path).ok()).collect();
    let text = (text + &String::from_utf8_lossy(printed)).replace("\\ ", "\0");
    let paths = text.split_whitespace().map(|word| PathBuf::from(word.replace('\0', " ")));
    paths.filter(|path| path.is_absolute() && !path.starts_with(folder)).collect()
}
