//! Following `#include` and `import`, so that a program's own files are copied with it, and
//! nothing else is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::data::is_named_like_case;
use super::directives::included;
use super::settings::language_of_extension;
use crate::base::error::Result;
use crate::base::files::{self, RealPath};
use crate::base::model::JuryContext;
use crate::base::text;

pub(super) const MAX_FILES: usize = 2000;
const INCLUDE_FOLDERS: [&str; 5] = ["include", "inc", "includes", "headers", "Include"];
const HEADER_EXTENSIONS: [&str; 8] = ["h", "hh", "hpp", "hxx", "h++", "inc", "ipp", "tcc"];

pub(super) fn read_source(path: &Path, jury: Option<&JuryContext>) -> Result<Vec<u8>> {
    Ok(clean_source(&files::read(path)?, jury))
}

/// A source as the compiler gets it: with LF line ends, and a problem's constants filled in.
pub(super) fn clean_source(source: &[u8], jury: Option<&JuryContext>) -> Vec<u8> {
    let source = text::unix(source);
    match jury {
        Some(jury) => jury.substitute(source),
        None => source,
    }
}

pub(super) fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&files::extension(path).as_str())
}

fn is_source(path: &Path) -> bool {
    is_header(path) || language_of_extension(&files::extension(path)).is_some()
}

/// What programs may read besides their own files and the system's.
#[derive(Debug)]
pub(crate) enum Access {
    /// Anything below these paths.
    Sandboxed(Vec<PathBuf>),
    /// Any source or header, wherever it is.
    Sources,
    Unrestricted,
}

/// What a program may include besides the system's headers.
#[derive(Clone, Copy)]
pub(super) struct IncludeScope<'a> {
    /// Headers below this folder. Other files there may be answers or other people's work.
    pub home: Option<&'a Path>,
    pub access: &'a Access,
    pub jury: Option<&'a JuryContext>,
    pub libraries: &'a [PathBuf],
    /// Any source below this folder, which is also searched for headers and imports.
    pub repository: Option<&'a Path>,
    /// The sources that its manifest leads to, below this folder.
    pub project: Option<&'a Path>,
    /// Its manifest may lie above `home`.
    pub looks_upward: bool,
}

#[derive(Clone, Default)]
pub(super) struct Followed {
    /// Files that exist but are out of reach.
    pub refused: Vec<PathBuf>,
    /// Where the compiler must look for headers besides beside their includer.
    pub search_folders: BTreeSet<PathBuf>,
    /// Files that are not copied, but that decide the build.
    pub watched: Vec<PathBuf>,
}

impl IncludeScope<'_> {
    fn allows(&self, real: &Path) -> bool {
        let is_source = is_source(real);
        let is_in = |folder: Option<&Path>| folder.is_some_and(|it| real.starts_with(it));
        // Some libraries name their headers as the standard library does, without an extension.
        let is_bare_header = |top: &Path| {
            let name = real.strip_prefix(top).map(files::slashed);
            name.is_ok_and(|name| !name.contains('.')) && real.is_file()
        };
        // Other files of a project may be answers.
        let is_part = |name: &Path| {
            let is_data = name.iter().any(|it| it == "src") && !is_named_like_case(name);
            let is_known = ["md", "mod", "sum"].contains(&&*files::extension(name));
            is_source || is_data || is_known || name.ends_with("modules.txt") || real.is_dir()
        };
        let open = match self.access {
            Access::Unrestricted => return true,
            Access::Sources if is_source => return true,
            Access::Sources => &Vec::new(),
            Access::Sandboxed(open) => open,
        };
        let jury_folders =
            self.jury.into_iter().flat_map(|jury| jury.include_folders.iter().chain([&jury.root]));
        let mut whole = open.iter().chain(self.libraries).chain(jury_folders);
        (is_in(self.home) && is_header(real))
            || (is_in(self.repository) && is_source)
            || self.repository.is_some_and(is_bare_header)
            || self.project.and_then(|it| real.strip_prefix(it).ok()).is_some_and(is_part)
            || whole.any(|folder| real.starts_with(folder))
    }

    /// Whether a manifest may use the sources in this folder.
    pub fn allows_source(&self, folder: &Path) -> bool {
        let mut own = self.home.into_iter().chain(self.repository);
        self.allows(folder) || own.any(|it| folder.starts_with(it))
    }

    pub fn may_hold_manifest(&self, folder: &Path) -> bool {
        let root = self.jury.map(|jury| jury.root.as_path()).or(self.home);
        self.home.is_some() && (self.looks_upward || root.is_some_and(|it| folder.starts_with(it)))
    }

    /// The nearest folder above `source` that has a manifest of this name.
    pub fn folder_with<'a>(&self, source: &'a Path, manifest: &str) -> Option<&'a Path> {
        let mut levels = source.ancestors().skip(1).take_while(|it| self.may_hold_manifest(it));
        levels.find(|it| it.join(manifest).symlink_metadata().is_ok_and(|file| file.is_file()))
    }

    /// The source at `path`. `None` if there is none, or if the program may not have it.
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        let real = path.real_path().ok().filter(|real| real.is_file() && self.allows(real));
        let read =
            |it: &Path| if is_source(it) { read_source(it, self.jury) } else { files::read(it) };
        real.as_deref().map(read).transpose()
    }

    /// Adds to `sources` each file that they lead to. `named_by` is given a source with its path,
    /// and returns the paths that the source may mean.
    pub fn pull(
        &self,
        sources: &mut BTreeMap<PathBuf, Vec<u8>>,
        named_by: impl Fn(&Path, &[u8]) -> Vec<PathBuf>,
    ) -> Result<Followed> {
        let mut followed = Followed::default();
        let mut pending: Vec<_> = sources.keys().cloned().collect();
        while sources.len() <= MAX_FILES
            && let Some(reader) = pending.pop()
        {
            for path in named_by(&reader, &sources[&reader]).iter().map(|it| files::normalize(it)) {
                if sources.contains_key(&path) || !path.is_file() {
                    continue;
                }
                let name = path.strip_prefix(files::parent(&reader)).unwrap_or(&path).to_owned();
                match self.read(&path)? {
                    Some(content) => {
                        sources.insert(path.clone(), content);
                        pending.push(path);
                    }
                    None if followed.refused.contains(&name) => {}
                    None => followed.refused.push(name),
                }
            }
        }
        Ok(followed)
    }

    /// Adds to `sources`, which are keyed by absolute path, each header that they reach.
    pub fn follow(
        &self,
        sources: &mut BTreeMap<PathBuf, Vec<u8>>,
        main_folder: &Path,
    ) -> Result<Followed> {
        let mut followed = Followed::default();
        // A header from a problem's folders is placed beside its includer, but has its own
        // neighbours.
        let mut pending: Vec<_> = sources.keys().map(|path| (path.clone(), path.clone())).collect();
        while let Some((placed, origin)) = pending.pop() {
            let source = sources[&placed].clone();
            for (name, is_angled) in included(&source).filter(|(name, _)| name.is_relative()) {
                let beside = if is_angled { main_folder } else { files::parent(&placed) };
                let own = (!is_angled).then(|| files::parent(&origin));
                let of_problem = self.jury.iter().flat_map(|jury| &jury.include_folders);
                let moved = own.into_iter().chain(of_problem.map(PathBuf::as_path));
                let in_place = self.project_folders(main_folder, is_angled);
                let searched = moved
                    .map(|folder| (folder, beside))
                    .chain(in_place.iter().map(|folder| (&**folder, &**folder)));
                for (from, to) in searched {
                    let [found, place] =
                        [from, to].map(|folder| files::normalize(&folder.join(name)));
                    if !sources.contains_key(&place) {
                        if sources.len() > MAX_FILES {
                            break;
                        }
                        let Some(content) = self.header(&found, name, &mut followed)? else {
                            continue;
                        };
                        sources.insert(place.clone(), content);
                        pending.push((place, found));
                    }
                    if is_angled || to != beside {
                        followed.search_folders.insert(to.to_owned());
                    }
                    break;
                }
            }
        }
        Ok(followed)
    }

    /// Where a project's own build would look. A system header is never sought among its sources.
    fn project_folders(&self, main_folder: &Path, is_angled: bool) -> Vec<PathBuf> {
        let Some(home) = self.home else { return Vec::new() };
        let mut folders = Vec::new();
        for level in main_folder.ancestors().take_while(|level| level.starts_with(home)) {
            folders.extend(INCLUDE_FOLDERS.map(|name| level.join(name)));
            if !is_angled {
                folders.extend([level.to_owned(), level.join("src"), level.join("lib")]);
            }
        }
        folders.extend(self.repository.map(Path::to_owned));
        folders
    }

    /// The file at `path`, which a source calls `name`, if it is there and may be included.
    fn header(&self, path: &Path, name: &Path, followed: &mut Followed) -> Result<Option<Vec<u8>>> {
        if let Some(generated) = self.jury.and_then(|jury| jury.generated.get(path)) {
            return Ok(Some(generated.clone().into_bytes()));
        }
        match path.real_path() {
            Ok(real) if real.is_file() && self.allows(&real) => {
                return read_source(&real, self.jury).map(Some);
            }
            Ok(_) if !followed.refused.iter().any(|known| known == name) => {
                followed.refused.push(name.to_owned())
            }
            _ => {}
        }
        Ok(None)
    }
}
