//! The user's header libraries. They are not copied with a program: the compiler reads them in
//! place, and they are never probed or edited as the author's own work.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::directives::included;
use crate::base::files::{self, RealPath};
use crate::base::text;

const MAX_HEADERS: usize = 2000;

#[derive(Clone, Default)]
pub(super) struct Libraries {
    /// In the order in which they are searched.
    pub folders: Vec<PathBuf>,
    /// The headers that the program reaches, by absolute path.
    pub headers: BTreeMap<PathBuf, Vec<u8>>,
}

impl Libraries {
    pub fn reached_by<'a>(
        sources: impl Iterator<Item = &'a Vec<u8>>,
        folders: Vec<PathBuf>,
    ) -> Self {
        let mut libraries = Self { folders, headers: BTreeMap::new() };
        if libraries.folders.is_empty() {
            return libraries;
        }
        let named = sources.flat_map(|source| included(source));
        let mut pending: Vec<_> = named.flat_map(|(name, _)| libraries.find(name, None)).collect();
        while libraries.headers.len() < MAX_HEADERS
            && let Some(path) = pending.pop()
        {
            if libraries.headers.contains_key(&path) {
                continue;
            }
            // The compiler reports one that cannot be read.
            let content = text::unix(&files::read(&path).unwrap_or_default());
            for (name, is_angled) in included(&content) {
                pending.extend(libraries.find(name, (!is_angled).then(|| files::parent(&path))));
            }
            libraries.headers.insert(path, content);
        }
        libraries
    }

    /// The folders, and where the headers really lie if a link leads out of those.
    pub fn readable(&self) -> impl Iterator<Item = PathBuf> {
        let real = self.headers.keys().flat_map(|path| path.real_path());
        self.folders.iter().cloned().chain(real.filter(|path| !self.holds(path)))
    }

    /// The header of this name, in `first` or else in a library.
    pub fn find(&self, name: &Path, first: Option<&Path>) -> Option<PathBuf> {
        let searched = first.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let mut paths = searched.map(|folder| files::normalize(&folder.join(name)));
        paths.find(|path| self.holds(path) && path.is_file())
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| path.starts_with(folder))
    }
}
