//! Following `#include` and `import`, so that a program's own files are copied with it and nothing else is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::error::Result;
use crate::files;
use crate::model::Jury;

const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tcc"];

pub(super) fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&files::extension(path).as_str())
}

/// The name in each `#include` line, and whether it is in angle brackets.
pub(super) fn directives(source: &[u8]) -> impl Iterator<Item = (&Path, bool)> {
    source.lines().filter_map(|line| {
        let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"include")?;
        let (opening, rest) = rest.trim_ascii_start().split_first()?;
        let closing = match opening {
            b'"' => b'"',
            b'<' => b'>',
            _ => return None,
        };
        Some((rest[..rest.find_byte(closing)?].to_path().ok()?, closing == b'>'))
    })
}

/// What a program may include besides the system's headers.
pub(super) struct Reach<'a> {
    /// Headers below this folder. Other files there may be answers or other people's work.
    pub home: &'a Path,
    /// Any file below these.
    pub open: &'a [PathBuf],
    pub jury: Option<&'a Jury>,
}

#[derive(Default)]
pub(super) struct Followed {
    /// Files that exist but are out of reach.
    pub refused: Vec<PathBuf>,
    pub needs_search_path: bool,
}

impl Reach<'_> {
    fn allows(&self, real: &Path) -> bool {
        let jury_folders =
            self.jury.into_iter().flat_map(|jury| jury.include_folders.iter().chain([&jury.root]));
        (real.starts_with(self.home) && is_header(real))
            || self.open.iter().chain(jury_folders).any(|folder| real.starts_with(folder))
    }

    /// Adds to `sources` each file beside `main` that it imports, and may.
    pub fn follow_imports(&self, sources: &mut BTreeMap<PathBuf, Vec<u8>>, main: &Path) -> Result<Followed> {
        let mut followed = Followed::default();
        let mut pending: Vec<_> = sources.values().cloned().collect();
        while let Some(source) = pending.pop().filter(|_| sources.len() <= super::sources::MAX_FILES) {
            for name in super::imported_names(&source) {
                let path = main.with_file_name(name).with_extension(main.extension().unwrap_or_default());
                match path.canonicalize() {
                    Ok(real) if sources.contains_key(&path) || !real.is_file() => {}
                    Ok(real) if self.allows(&real) => {
                        let content = super::sources::read(&real, self.jury)?;
                        pending.push(content.clone());
                        sources.insert(path, content);
                    }
                    Ok(_) => followed.refused.push(files::name(&path).into()),
                    Err(_) => {}
                }
            }
        }
        Ok(followed)
    }

    /// Adds to `sources`, which are keyed by absolute path, each header that they reach.
    pub fn follow(&self, sources: &mut BTreeMap<PathBuf, Vec<u8>>, main_folder: &Path) -> Result<Followed> {
        let mut followed = Followed::default();
        // A header from a search folder is placed beside its includer, but has its own neighbours.
        let mut pending: Vec<_> = sources.keys().map(|path| (path.clone(), path.clone())).collect();
        while let Some((placed, origin)) = pending.pop() {
            let source = sources[&placed].clone();
            for (name, is_angled) in directives(&source).filter(|(name, _)| name.is_relative()) {
                let place = files::normalize(
                    &if is_angled { main_folder } else { files::parent(&placed) }.join(name),
                );
                if sources.contains_key(&place) || sources.len() > super::sources::MAX_FILES {
                    continue;
                }
                let searched =
                    self.jury.into_iter().flat_map(|jury| &jury.include_folders).map(PathBuf::as_path);
                for folder in (!is_angled).then(|| files::parent(&origin)).into_iter().chain(searched) {
                    let candidate = files::normalize(&folder.join(name));
                    let content = match (
                        self.jury.and_then(|jury| jury.generated.get(&candidate)),
                        candidate.canonicalize(),
                    ) {
                        (Some(generated), _) => generated.clone().into_bytes(),
                        (None, Ok(real)) if real.is_file() && self.allows(&real) => {
                            super::sources::read(&real, self.jury)?
                        }
                        (None, Ok(_)) => {
                            followed.refused.push(name.to_owned());
                            continue;
                        }
                        (None, Err(_)) => continue,
                    };
                    followed.needs_search_path |= is_angled;
                    sources.insert(place.clone(), content);
                    pending.push((place, candidate));
                    break;
                }
            }
        }
        Ok(followed)
    }
}
