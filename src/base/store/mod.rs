//! The content-addressed cache, safe under concurrent graders, interruption and damage.
//!
//! An entry is a folder that appears by one rename, with a list of its files' hashes that is
//! checked on every use. Each grader holds a shared lock; the last to leave trims the cache, so
//! nothing is ever removed while in use.

mod journal;
mod trim;

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(crate) use journal::Journal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::base::error::{Context, Error, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Bytes, Data, MIB};
use crate::platform;

const DEFAULT_CAPACITY: u64 = 4096 * MIB;
const ENTRIES: &str = "entries";
const DRAFTS: &str = "drafts";
const MANIFEST: &str = ".manifest";
const LOCK: &str = "lock";

/// The name of an entry: a hash of everything that decides its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    hash: blake3::Hash,
    /// What the entry is, for the log.
    purpose: &'static str,
}

impl Key {
    pub fn new(purpose: &'static str) -> Self {
        // What another build of the grader has stored may be wrong by this one's rules.
        Self { hash: blake3::hash(platform::BUILD_ID.as_bytes()), purpose }.with(purpose)
    }

    /// The key of another kind of entry that belongs to this one.
    pub fn of(self, purpose: &'static str) -> Self {
        Self { purpose, ..self.with(purpose) }
    }

    pub fn with(self, part: impl AsRef<[u8]>) -> Self {
        Self { hash: blake3::keyed_hash(self.hash.as_bytes(), part.as_ref()), ..self }
    }

    pub fn with_value(self, part: &impl fmt::Debug) -> Self {
        self.with(format!("{part:?}"))
    }

    pub fn with_data(self, data: &Data) -> Result<Self> {
        Ok(self.with(data.digest()?.as_bytes()))
    }
}

impl Default for Key {
    fn default() -> Self {
        Self::new("nothing")
    }
}

impl AsRef<[u8]> for Key {
    fn as_ref(&self) -> &[u8] {
        self.hash.as_bytes()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.hash.to_hex()[..32])
    }
}

pub(crate) struct Store {
    root: PathBuf,
    capacity: u64,
    lock: File,
}

impl Store {
    /// Opens the cache in `folder`, or else in `GRADER_CACHE_DIR` or the platform's usual place.
    pub fn open(folder: Option<PathBuf>, capacity: Option<Bytes>) -> Result<Self> {
        let capacity = capacity.map_or(DEFAULT_CAPACITY, |size| size.0);
        let chosen = folder.or_else(|| {
            Some(std::env::var_os("GRADER_CACHE_DIR").filter(|folder| !folder.is_empty())?.into())
        });
        let folder = chosen.or_else(|| Some(dirs::cache_dir()?.join("grader")));
        let folder = folder.ok_or_else(|| {
            Error::new(
                "there is no cache folder; set GRADER_CACHE_DIR to a folder that you can write to",
            )
        })?;
        let open = || {
            // A folder of our own, so that trimming can touch nothing else that lies in `folder`.
            let root = folder.join("grader-cache-1");
            platform::create_private_folder(&root.join(ENTRIES))?;
            // The standard tag by which backup tools, and our own searches, pass over a cache.
            let tag = fs::File::create_new(root.join("CACHEDIR.TAG"));
            let _ = tag
                .and_then(|mut it| it.write_all(b"Signature: 8a477f597d28d172789f06886806bc55\n"));
            let lock = files::open_lock(&root.join(LOCK))?;
            // Where nothing can be locked, nothing is ever trimmed either.
            let _ = lock.lock_shared();
            std::io::Result::Ok(Self { root: root.real_path()?, capacity, lock })
        };
        open().context(format_args!(
            "cannot use the cache {} (set GRADER_CACHE_DIR to use another folder)",
            folder.display()
        ))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn capacity(&self) -> u64 {
        self.capacity
    }

    /// The folder of the entry that `path` lies in.
    pub fn entry_of<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let entries = self.root.join(ENTRIES);
        path.ancestors().find(|folder| folder.parent() == Some(&entries))
    }

    /// Fails if the cache has been cleared while in use, or if one of `files` has left it.
    pub fn require<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let is_gone = |path: &Path| path.starts_with(&self.root) && !path.exists();
        if is_gone(&self.root.join(LOCK)) || files.into_iter().any(is_gone) {
            bail!("files were removed from the cache {} while it was in use", self.root.display());
        }
        Ok(())
    }

    /// A folder for unfinished work. The last grader to leave empties it.
    pub fn drafts(&self) -> Result<PathBuf> {
        let drafts = self.root.join(DRAFTS);
        trim::mark_grown(&self.root)?;
        fs::create_dir_all(&drafts).at(&drafts)?;
        Ok(drafts)
    }

    fn path(&self, key: Key) -> PathBuf {
        self.root.join(ENTRIES).join(key.to_string())
    }

    /// The entry's folder, if it exists and is whole.
    pub fn get(&self, key: Key) -> Option<PathBuf> {
        let folder = self.path(key);
        logged(key, folder.join(MANIFEST).exists().then_some(()))?;
        if !self.is_whole(&folder) {
            log::debug!("cache miss: {} {key} is damaged after all", key.purpose);
            return None;
        }
        trim::mark_used(&folder);
        Some(folder)
    }

    /// Whether `folder` is an entry that is as it was made.
    pub fn is_whole(&self, folder: &Path) -> bool {
        let manifest = fs::read(folder.join(MANIFEST));
        self.entry_of(folder).is_some()
            && manifest.is_ok_and(|it| list_hashes(folder).ok() == Some(it))
    }

    /// Makes an entry from what `fill` writes into an empty folder.
    pub fn put(&self, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let drafts = self.drafts()?;
        let new_draft = || tempfile::tempdir_in(&drafts).at(&drafts);
        let draft = new_draft()?;
        fill(draft.path())?;
        fs::write(draft.path().join(MANIFEST), list_hashes(draft.path())?).at(draft.path())?;
        let folder = self.path(key);
        // A whole entry that another grader made first stays, as it may be in use.
        if platform::rename(draft.path(), &folder).is_err() && self.get(key).is_none() {
            let damaged = new_draft()?;
            let _ = fs::rename(&folder, damaged.path().join("entry"));
            if let Err(error) = platform::rename(draft.path(), &folder) {
                return self.get(key).ok_or(error).at(&folder);
            }
        }
        Ok(folder)
    }

    pub fn get_or_put(&self, key: Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        self.get(key).map_or_else(|| self.put(key, fill), Ok)
    }

    /// A file of this name and content, for what must have a path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> Result<PathBuf> {
        let content = content.as_ref();
        let key = Key::new("file").with(name).with(content);
        let write = |folder: &Path| fs::write(folder.join(name), content).at(folder);
        Ok(self.get_or_put(key, write)?.join(name))
    }

    /// A small value that [`Self::remember`] stored.
    pub fn recall<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        logged(key, journal::read(&self.path(key)).pop())
    }

    pub fn remember(&self, key: Key, value: &impl Serialize) -> Result<()> {
        trim::mark_grown(&self.root)?;
        files::write(&self.path(key), journal::line(value)?)
    }

    /// A growing list of records under one key.
    pub fn journal(&self, key: Key) -> Journal<'_> {
        Journal::new(&self.root, self.path(key))
    }
}

impl Store {
    /// Keeps the cache under its size, unless another grader uses it. The caller must have no entry
    /// in use.
    pub fn trim(&self) {
        self.trim_and_unlock();
        let _ = self.lock.lock_shared();
    }

    fn trim_and_unlock(&self) {
        let marker = self.root.join(trim::GROWN);
        if marker.exists() && self.lock.unlock().is_ok() && self.lock.try_lock().is_ok() {
            let _ = fs::remove_dir_all(self.root.join(DRAFTS));
            trim::to_capacity(&self.root.join(ENTRIES), self.capacity);
            let _ = fs::remove_file(marker);
            let _ = self.lock.unlock();
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.trim_and_unlock();
    }
}

fn logged<T>(key: Key, entry: Option<T>) -> Option<T> {
    match entry {
        Some(_) => log::debug!("cache hit: {} {key}", key.purpose),
        None => {
            log::debug!("cache miss: {} {key} is new, or was made from other inputs", key.purpose)
        }
    }
    entry
}

fn list_hashes(folder: &Path) -> Result<Vec<u8>> {
    // Fewer are not worth a second thread.
    const MANY_FILES: usize = 100;
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder) {
        let entry = entry.at(folder)?;
        if entry.file_type().is_file() && entry.file_name() != MANIFEST {
            paths.push(entry.into_path());
        }
    }
    let next = AtomicUsize::new(0);
    let hash_the_rest = || {
        let mut hashes = BTreeMap::new();
        while let Some(path) = paths.get(next.fetch_add(1, Relaxed)) {
            let access = platform::owner_access(&path.metadata().at(folder)?);
            let name = path.strip_prefix(folder).at(folder)?;
            hashes.insert(name, (Data::File(path.clone()).digest()?, access));
        }
        Result::<_>::Ok(hashes)
    };
    // Not the workers' pool: a thread that waits there takes up other jobs, with its locks held.
    std::thread::scope(|scope| {
        let start_helper = || std::thread::Builder::new().spawn_scoped(scope, hash_the_rest).ok();
        let helper = (paths.len() >= MANY_FILES).then(start_helper).flatten();
        let mut hashes = hash_the_rest()?;
        if let Some(helper) = helper {
            hashes.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic))?);
        }
        Ok(format!("{hashes:?}").into_bytes())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn store() -> (Store, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        (Store::open(Some(folder.path().into()), None).unwrap(), folder)
    }

    #[test]
    fn a_key_depends_on_its_parts_and_on_where_they_are_split() {
        let key = |parts: &[&str]| parts.iter().fold(Key::new("test"), Key::with).to_string();
        assert_eq!(key(&["a", "b"]), key(&["a", "b"]));
        for other in [&["ab"][..], &["b", "a"], &["a", "b", ""]] {
            assert_ne!(key(&["a", "b"]), key(other));
        }
    }

    #[test]
    fn a_damaged_entry_is_made_again() {
        let ((store, _folder), key) = (store(), Key::new("test"));
        let fill = |text| move |entry: &Path| files::write(&entry.join("file"), text);
        let file = store.get_or_put(key, fill("first")).unwrap().join("file");
        store.get_or_put(key, fill("second")).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "first");
        fs::write(&file, "damaged").unwrap();
        assert!(store.get(key).is_none());
        store.get_or_put(key, fill("third")).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "third");
    }

    #[test]
    fn a_failed_entry_is_not_kept() {
        let ((store, _folder), key) = (store(), Key::new("test"));
        assert!(store.put(key, |_| Err(Error::new("no"))).is_err());
        assert!(store.get(key).is_none());
    }

    #[test]
    fn a_journal_keeps_its_whole_records_when_the_last_is_cut() {
        let ((store, _folder), key) = (store(), Key::new("test"));
        (1..=3).for_each(|record| store.journal(key).append(&record).unwrap());
        let bytes = fs::read(store.path(key)).unwrap();
        fs::write(store.path(key), &bytes[..bytes.len() - 2]).unwrap();
        assert_eq!(store.journal(key).read::<u8>(), [1, 2]);
    }
}
