//! Writing into a folder that people edit too. A file that someone has changed since the grader
//! wrote it is set aside, never overwritten or removed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::Data;

/// Lists a hash for each file that the grader wrote into the folder.
const FILE_NAME: &str = ".grader-files";

pub(super) struct Ledger<'a> {
    folder: &'a Path,
    earlier: BTreeSet<String>,
    /// A file is listed before it is written, so a kill leaves none looking edited.
    list: File,
    present: String,
    written: BTreeSet<PathBuf>,
    set_aside: Vec<PathBuf>,
}

/// It covers the name, so that a user's copy of one of our files is not taken for ours.
fn entry(name: &Path, content: blake3::Hash) -> String {
    blake3::keyed_hash(content.as_bytes(), name.as_os_str().as_encoded_bytes()).to_hex()[..32]
        .to_owned()
}

impl<'a> Ledger<'a> {
    pub fn open(folder: &'a Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let earlier =
            fs::read_to_string(&path).unwrap_or_default().lines().map(str::to_owned).collect();
        let list = files::open_lock(&path).at(&path)?;
        let (present, written, set_aside) = Default::default();
        Ok(Self { folder, earlier, list, present, written, set_aside })
    }

    fn content_of(&self, name: &Path) -> Option<blake3::Hash> {
        Data::File(self.folder.join(name)).digest().ok()
    }

    /// The first release listed the hashes of contents alone.
    fn is_ours(&self, name: &Path, content: blake3::Hash) -> bool {
        self.earlier.contains(&entry(name, content))
            || self.earlier.contains(&content.to_hex()[..32])
    }

    pub fn put(&mut self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        self.put_with(name.as_ref(), |file| file.write_all(content.as_ref()))
    }

    /// `fill` may be called twice, which spares holding a large file in memory.
    pub fn put_with(
        &mut self,
        name: &Path,
        fill: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (path, mut hasher) = (self.folder.join(name), BufWriter::new(blake3::Hasher::new()));
        fill(&mut hasher).and_then(|()| hasher.flush()).at(&path)?;
        let content = hasher.get_ref().finalize();
        let line = entry(name, content) + "\n";
        self.present += &line;
        self.written.insert(name.to_owned());
        match self.content_of(name) {
            Some(existing) if existing == content => return Ok(()),
            Some(existing) if !self.is_ours(name, existing) => {
                self.set_aside.push(set_aside(&path)?)
            }
            _ => {}
        }
        self.list.write_all(line.as_bytes()).at(self.folder)?;
        files::write_with(&path, fill)
    }

    /// Removes what was ours at or below `places`, and was not written this time. Returns where
    /// edited files were moved.
    pub fn close(self, places: &[&str]) -> Result<Vec<PathBuf>> {
        let walk = |place: &&str| WalkDir::new(self.folder.join(place)).contents_first(true);
        for found in places.iter().flat_map(walk).flatten() {
            let name = found.path().strip_prefix(self.folder).at(self.folder)?;
            if found.file_type().is_file()
                && !self.written.contains(name)
                && self.content_of(name).is_some_and(|content| self.is_ours(name, content))
            {
                fs::remove_file(found.path()).at(found.path())?;
                let emptied = name.ancestors().skip(1).take_while(|it| it.file_name().is_some());
                emptied.for_each(|it| _ = fs::remove_dir(self.folder.join(it)));
            }
        }
        // Not every system can replace a file that is open.
        drop(self.list);
        files::remove_stale_drafts(self.folder);
        files::write(&self.folder.join(FILE_NAME), &self.present)?;
        Ok(self.set_aside)
    }
}

/// Returns its new path.
fn set_aside(path: &Path) -> Result<PathBuf> {
    let extension = files::extension(path);
    let mut names = (1..).map(|number| path.with_extension(format!("edited-{number}.{extension}")));
    let kept = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, &kept).at(path)?;
    Ok(kept)
}
