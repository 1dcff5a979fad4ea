//! Telling an archive by its name.

use std::path::Path;

use crate::base::files;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Zip,
    Tar,
    TarGzip,
    TarBzip2,
    TarXz,
    /// Known for an archive, so that it can be refused as one.
    Unsupported,
}

/// The first that fits decides.
#[rustfmt::skip]
const ENDINGS: [(&str, Kind); 19] = [
    (".zip", Kind::Zip), (".kpp", Kind::Zip), (".tar", Kind::Tar),
    (".tar.gz", Kind::TarGzip), (".tgz", Kind::TarGzip),
    (".tar.bz2", Kind::TarBzip2), (".tbz2", Kind::TarBzip2), (".tbz", Kind::TarBzip2),
    (".tar.xz", Kind::TarXz), (".txz", Kind::TarXz),
    (".tar.zst", Kind::Unsupported), (".7z", Kind::Unsupported), (".rar", Kind::Unsupported),
    (".gz", Kind::Unsupported), (".bz2", Kind::Unsupported), (".xz", Kind::Unsupported),
    (".zst", Kind::Unsupported), (".zipx", Kind::Unsupported), (".egg", Kind::Unsupported),
];

/// Its kind, and its name without the ending.
pub(super) fn of(name: &str) -> Option<(Kind, &str)> {
    let lower = name.to_ascii_lowercase();
    let (ending, kind) = ENDINGS.iter().find(|(ending, _)| lower.ends_with(ending))?;
    Some((*kind, &name[..name.len() - ending.len()]))
}

pub(crate) fn is_archive(path: &Path) -> bool {
    of(&files::name(path)).is_some() && path.is_file()
}

/// `work` for `work.tar.gz`. `None` if the name is no archive's.
pub(crate) fn stem(name: &str) -> Option<&str> {
    of(name).map(|(_, stem)| stem)
}
