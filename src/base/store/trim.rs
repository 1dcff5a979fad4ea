//! Keeping the cache under its size cap.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::base::error::{Context, Result};
use crate::platform;

/// Exists while something was added since the last trim.
pub(super) const GROWN: &str = "grown";

const SMALL_BYTES: u64 = 1 << 20;

pub(super) fn mark_grown(root: &Path) -> Result<()> {
    let marker = root.join(GROWN);
    fs::File::create(&marker).at(&marker).map(drop)
}

/// Trimming removes first what was used longest ago.
pub(super) fn mark_used(path: &Path) {
    let _ = platform::touch(path);
}

/// Removes the entries that were used longest ago until the rest fit. Small entries may fill half
/// of the cache first, so that a few large cases do not push out every result and build.
pub(super) fn to_capacity(entries: &Path, capacity: u64) {
    let size = |path: &Path| -> u64 {
        let files = WalkDir::new(path).into_iter().flatten();
        files
            .filter_map(|file| file.path().symlink_metadata().ok())
            .map(|file| platform::bytes_on_disk(&file))
            .sum()
    };
    let listed = fs::read_dir(entries).into_iter().flatten().flatten();
    let mut by_age: Vec<_> = listed
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    by_age.sort_unstable_by(|a, b| b.cmp(a));
    let (mut sized, mut room) = (Vec::new(), capacity / 2);
    for (_, path) in by_age {
        let size = size(&path);
        let is_favoured = size <= SMALL_BYTES && size <= room;
        room -= if is_favoured { size } else { 0 };
        sized.push((is_favoured, size, path));
    }
    sized.sort_by_key(|(is_favoured, ..)| !is_favoured);
    let mut total = 0;
    for (_, size, path) in sized {
        total += size;
        if total > capacity {
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
        }
    }
}
