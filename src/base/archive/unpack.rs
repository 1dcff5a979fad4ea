//! Writing an archive's entries into the cache. One that cannot be written is a fault of its own,
//! which the caller may lay at one student's door.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::entries::{Archive, Content, Header};
use crate::base::error::{Context, Error, Result};
use crate::base::files;
use crate::base::model::{Bytes, Data, MIB};
use crate::base::store::{Key, Store};

const FILES: &str = "files";
const FINDINGS: &str = "findings.json";

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArchiveLimits {
    pub bytes: u64,
    pub files: usize,
}

impl ArchiveLimits {
    /// For a problem, or a whole class's download.
    pub const PACKAGE: Self = Self { bytes: 4096 * MIB, files: 200_000 };
    pub const SUBMISSION: Self = Self { bytes: 256 * MIB, files: 10_000 };

    fn exceeded(self) -> io::Error {
        let message = format!("unpacks to more than {} or {} files", Bytes(self.bytes), self.files);
        io::Error::new(io::ErrorKind::OutOfMemory, message)
    }
}

/// Says of each name whether it is unpacked.
type Filter = fn(&[&Path]) -> Vec<bool>;

#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub limits: ArchiveLimits,
    /// Whether a link inside the archive becomes a copy. If not, it is a fault.
    pub copies_links: bool,
    /// What it leaves out counts towards no limit. `None` means everything is unpacked.
    pub filter: Option<Filter>,
    /// The encoding of names which are not UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl Rules {
    pub const PACKAGE: Self =
        Self { limits: ArchiveLimits::PACKAGE, copies_links: true, filter: None, encoding: None };
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Unpacked {
    #[serde(skip)]
    pub folder: PathBuf,
    /// Each entry that is missing from the folder, with the reason.
    pub faults: Vec<(PathBuf, String)>,
    /// Some names are neither UTF-8 nor in an encoding that was given.
    pub has_garbled_names: bool,
}

impl Unpacked {
    /// The folder, for a caller that needs every entry.
    pub fn whole(self) -> Result<PathBuf> {
        match self.faults.first() {
            Some((name, why)) => {
                Err(Error::new(format!("`{}` in the archive: {why}", name.display())))
            }
            None => Ok(self.folder),
        }
    }
}

/// The inner error is the archive's fault, the outer the cache's.
pub(crate) fn unpack(path: &Path, rules: Rules, store: &Store) -> Result<Result<Unpacked>> {
    let name = files::name(path);
    let purpose = (rules.limits, rules.copies_links, rules.filter.is_some(), rules.encoding);
    let key = match Key::new("archive").with_value(&purpose).with_data(&Data::File(path.into())) {
        Ok(key) => key.with(files::extension(path)),
        Err(unreadable) => return Ok(Err(unreadable)),
    };
    let mut is_archives_fault = false;
    let entry = store.get_or_put(key, |entry| {
        let archive = Archive { path, encoding: rules.encoding };
        let extracted = extract(&archive, rules, &entry.join(FILES));
        is_archives_fault = extracted.as_ref().is_err_and(|error| !is_disks_fault(error));
        let findings = serde_json::to_vec(&extracted.context(&name)?).at(entry)?;
        fs::write(entry.join(FINDINGS), findings).at(entry)
    });
    let entry = match entry {
        Err(fault) if is_archives_fault => return Ok(Err(fault)),
        entry => entry?,
    };
    let findings =
        serde_json::from_slice(&fs::read(entry.join(FINDINGS)).at(&entry)?).at(&entry)?;
    Ok(Ok(Unpacked { folder: entry.join(FILES), ..findings }))
}

fn is_disks_fault(error: &io::Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem | FileTooLarge)
}

fn extract(archive: &Archive, rules: Rules, folder: &Path) -> io::Result<Unpacked> {
    let headers = archive.headers()?;
    let names: Vec<_> = headers.iter().map(|header| header.name.as_path()).collect();
    let mut wanted = rules.filter.map_or(vec![true; names.len()], |filter| filter(&names));
    let kept = || headers.iter().zip(&wanted).filter_map(|(header, &keep)| keep.then_some(header));
    let declared = kept().fold(0, |sum: u64, header| sum.saturating_add(header.size));
    if declared > rules.limits.bytes || kept().count() > rules.limits.files {
        return Err(rules.limits.exceeded());
    }
    let has_garbled_names = kept().any(|header| header.is_garbled);

    fs::create_dir(folder)?;
    let (links, faults, names) = Default::default();
    let mut writer = Writer { folder, rules, left: rules.limits, links, faults, names };
    for (Header { name, is_folder, .. }, is_wanted) in headers.iter().zip(&mut wanted) {
        let is_allowed = files::stays_inside(name) && files::can_exist(name);
        if *is_folder && std::mem::take(is_wanted) && is_allowed {
            let made = writer.claim(name).and_then(fs::create_dir_all);
            writer.note(name, made)?;
        }
    }
    archive
        .read(&headers, &wanted, &mut |index, content| writer.add(&headers[index].name, content))?;
    writer.copy_links()?;
    Ok(Unpacked { folder: folder.to_owned(), faults: writer.faults, has_garbled_names })
}

struct Writer<'a> {
    folder: &'a Path,
    rules: Rules,
    left: ArchiveLimits,
    /// Each with where it points.
    links: Vec<(PathBuf, PathBuf)>,
    faults: Vec<(PathBuf, String)>,
    /// Of the files and folders so far, as the archive spells them.
    names: HashSet<PathBuf>,
}

impl Writer<'_> {
    /// Where `name` goes. Fails if the disk takes it, or a folder of it, for an earlier other name.
    fn claim(&mut self, name: &Path) -> io::Result<PathBuf> {
        let mut spelt = PathBuf::new();
        for part in &files::normalize(name) {
            spelt.push(part);
            if !self.names.contains(&spelt) && self.folder.join(&spelt).symlink_metadata().is_ok() {
                return Err(io::Error::other(
                    "this disk treats its name as that of another file, for example one in \
                     another letter case",
                ));
            }
            self.names.insert(spelt.clone());
        }
        Ok(self.folder.join(spelt))
    }

    fn add(&mut self, name: &Path, content: Content) -> io::Result<()> {
        let refuse = |why: &str| Err(io::Error::other(why));
        let written = match content {
            _ if !files::stays_inside(name) => {
                refuse("it would be written outside the archive's folder")
            }
            _ if !files::can_exist(name) => refuse("this system allows no file of that name"),
            Content::File(source) => self.write(source, name),
            Content::Unreadable(why) => refuse(&why),
            Content::Link(_) if !self.rules.copies_links => refuse("a link, which is not followed"),
            Content::Link(target) => {
                self.links.push((name.to_owned(), target));
                Ok(())
            }
        };
        self.note(name, written)
    }

    /// Fails only for what ends the whole work.
    fn note(&mut self, name: &Path, result: io::Result<()>) -> io::Result<()> {
        match result {
            Err(error) if is_disks_fault(&error) || error.kind() == io::ErrorKind::OutOfMemory => {
                return Err(error);
            }
            Err(error) => self.faults.push((name.to_owned(), error.to_string())),
            Ok(()) => {}
        }
        Ok(())
    }

    /// Declared sizes may lie, and links multiply what an archive holds, so this counts again.
    fn write(&mut self, source: &mut dyn Read, name: &Path) -> io::Result<()> {
        let target = self.claim(name)?;
        fs::create_dir_all(files::parent(&target))?;
        let mut limited = source.take(self.left.bytes + 1);
        let copied = io::copy(&mut limited, &mut File::create(&target)?);
        let rest = limited.limit().checked_sub(1).zip(self.left.files.checked_sub(1));
        (self.left.bytes, self.left.files) = rest.ok_or_else(|| self.rules.limits.exceeded())?;
        copied.map(drop).inspect_err(|_| drop(fs::remove_file(&target)))
    }

    /// A link that points at another link waits for a later round.
    fn copy_links(&mut self) -> io::Result<()> {
        const MAX_CHAIN: usize = 8;
        for _ in 0..MAX_CHAIN {
            for (name, target) in std::mem::take(&mut self.links) {
                match self.copy_link(&name, &target) {
                    Ok(false) => self.links.push((name, target)),
                    copied => self.note(&name, copied.map(drop))?,
                }
            }
        }
        let dangling =
            self.links.drain(..).map(|(name, _)| (name, "the link leads nowhere".into()));
        self.faults.extend(dangling);
        Ok(())
    }

    /// Returns false if what it points at is not there yet.
    fn copy_link(&mut self, name: &Path, target: &Path) -> io::Result<bool> {
        let source = files::normalize(&self.folder.join(target));
        if !source.starts_with(self.folder) || self.folder.join(name).starts_with(&source) {
            return Err(io::Error::other("the link leads outside the archive, or back to itself"));
        }
        if source.is_file() {
            return self.write(&mut File::open(source)?, name).map(|()| true);
        }
        let is_inside =
            |(waiting, _): &(PathBuf, _)| self.folder.join(waiting).starts_with(&source);
        if !source.is_dir() || self.links.iter().any(is_inside) {
            return Ok(false);
        }
        for inner in files::walk(&source).map_err(io::Error::other)? {
            self.write(&mut File::open(source.join(&inner))?, &name.join(inner))?;
        }
        Ok(true)
    }
}
