//! A submission's sources as trees.

use crate::analysis::syntax::{Dialect, SourceFile};
use crate::engine::program::{Family, Language, Sources};

pub(super) fn dialect_of(language: &Language) -> Option<Dialect> {
    let has = |extension: &str| language.extensions.iter().any(|own| own == extension);
    match language.family {
        Some(Family::C) if has("cpp") => Some(Dialect::Cpp),
        Some(Family::C) if has("c") => Some(Dialect::C),
        None if has("py") => Some(Dialect::Python),
        _ => None,
    }
}

/// The author's files in a known dialect, without headers; and the name of each that could not be
/// parsed, with the reason.
pub(crate) fn parse_sources(sources: &Sources) -> (Vec<SourceFile>, Vec<(String, String)>) {
    let (mut files, mut unparsed) = (Vec::new(), Vec::new());
    for (path, content) in sources.own_files() {
        let is_probed = |dialect: &Dialect| sources.is_unit(path) || *dialect == Dialect::Python;
        let Some(dialect) = dialect_of(&sources.language).filter(is_probed) else { continue };
        match SourceFile::parse(path.to_owned(), dialect, content.to_vec()) {
            Ok(file) => files.push(file),
            Err(why) => unparsed.push((sources.users_name(path), why)),
        }
    }
    (files, unparsed)
}
