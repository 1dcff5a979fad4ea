//! Reading, listing and writing users' files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::base::error::{Context, Error, Result, bail};
use crate::base::text;
use crate::platform;

/// The largest descriptor, source or other file that is read whole.
pub(crate) const MAX_TEXT_BYTES: u64 = 16 << 20;
const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 1_000_000;

pub(crate) trait RealPath {
    /// The absolute path behind all links. `canonicalize` would begin it with `\\?\` on Windows,
    /// which neither compilers nor people read.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path).at(path)?;
    if !metadata.is_file() {
        bail!("{}: not a regular file", path.display());
    }
    if metadata.len() > MAX_TEXT_BYTES {
        bail!("{}: larger than {} MiB", path.display(), MAX_TEXT_BYTES >> 20);
    }
    fs::read(path).at(path)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(text::unix(&read(path)?))
        .context(format_args!("{}: the file is not in UTF-8; save it as UTF-8", path.display()))
}

/// Parses TOML. A mistake is shown with its line, an unknown key with the nearest known one.
pub(crate) fn parse_toml<T: DeserializeOwned>(path: &Path, source: &str) -> Result<T> {
    toml::from_str(source).map_err(|error| {
        let mut message = error.message().replace("unknown field", "unknown key");
        if message.starts_with("unknown") {
            let mut quoted = message.split('`').skip(1).step_by(2);
            let word = quoted.next().unwrap_or_default();
            let hint = text::did_you_mean(word, quoted);
            if !hint.is_empty()
                && let Some((start, _)) = message.split_once(", expected")
            {
                message = format!("{start}{hint}");
            }
        }
        Error::at(&path.to_string_lossy(), source, error.span().unwrap_or(0..0), &message)
    })
}

/// Fails unless the TOML file says that it has this version. It is asked before the other keys,
/// which a later version may have more of.
pub(crate) fn require_version(path: &Path, source: &str, version: u32) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: Option<toml::Spanned<i64>>,
    }
    let (span, message) = match parse_toml::<Versioned>(path, source)?.version {
        Some(found) if *found.get_ref() == i64::from(version) => return Ok(()),
        Some(found) => (
            found.span(),
            format!("this grader reads only version {version}; a newer grader may read this file"),
        ),
        None => (0..0, format!("begin the file with `version = {version}`")),
    };
    Err(Error::at(&path.to_string_lossy(), source, span, &message))
}

/// Replaces `path` in one step, so that a failure leaves the old file whole.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let folder = parent(path);
    fs::create_dir_all(folder).at(folder)?;
    let draft = platform::new_draft(folder, DRAFT_PREFIX).at(path)?;
    // This tells `remove_stale_drafts` that it is in use.
    let _ = draft.as_file().lock();
    let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file());
    fill(&mut writer).and_then(|()| writer.flush()).at(path)?;
    drop(writer);
    let (_locked, draft) = draft.keep().map_err(io::Error::from).at(path)?;
    platform::rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft))).at(path)
}

/// How a file still being written is named.
const DRAFT_PREFIX: &str = ".grader-draft";

/// A folder's draft is named like the draft file that holds its lock, with this extension.
const DRAFT_FOLDER_EXTENSION: &str = "d";
/// The file that marks a folder of a class's results.
pub(crate) const RESULTS_LOCK: &str = ".grader-lock";

/// Removes the drafts at or below `folder` that a killed grader left.
pub(crate) fn remove_stale_drafts(folder: &Path) {
    remove_stale_drafts_within(folder, MAX_DEPTH);
}

/// Removes the drafts that killed runs have left beside `path`.
pub(crate) fn remove_stale_drafts_beside(path: &Path) {
    remove_stale_drafts_within(parent(path), 1);
}

fn remove_stale_drafts_within(folder: &Path, depth: usize) {
    let is_draft = |path: &Path| name(path).starts_with(DRAFT_PREFIX);
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
    let drafts: Vec<_> = entries.filter(|entry| is_draft(entry.path())).collect();
    for entry in drafts {
        let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
        let lock = if is_folder { path.with_extension("") } else { path.to_owned() };
        if !lock.is_file() || open_lock(&lock).is_ok_and(|draft| draft.try_lock().is_ok()) {
            let _ = if is_folder { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        }
    }
}

/// A file that can take either kind of lock: NFS gives one only for reading, one only for writing.
pub(crate) fn open_lock(path: &Path) -> io::Result<File> {
    File::options().create(true).read(true).append(true).open(path)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| file.write_all(bytes.as_ref()))
}

/// Replaces a user's own file atomically. It keeps its permissions, and its place behind a link.
pub(crate) fn rewrite(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = &path.real_path().at(path)?;
    let permissions = fs::metadata(path).at(path)?.permissions();
    write(path, bytes)?;
    fs::set_permissions(path, permissions).at(path)
}

/// Makes `folder` with these files in one step. Returns false, and touches nothing, if it exists.
pub(crate) fn create_folder(folder: &Path, contents: &[(String, String)]) -> Result<bool> {
    create_folder_with(folder, |draft| {
        contents.iter().try_for_each(|(name, content)| write(&draft.join(name), content))
    })
}

/// Creates a folder atomically, with whatever `fill` puts into the folder that it is given.
pub(crate) fn create_folder_with(
    folder: &Path,
    fill: impl FnOnce(&Path) -> Result<()>,
) -> Result<bool> {
    let parent = parent(folder);
    fs::create_dir_all(parent).at(parent)?;
    remove_stale_drafts_beside(folder);
    let lock = platform::new_draft(parent, DRAFT_PREFIX).at(parent)?;
    let _ = lock.as_file().lock();
    let draft_name = name(&lock.path().with_added_extension(DRAFT_FOLDER_EXTENSION));
    let draft = tempfile::Builder::new().prefix(&draft_name).rand_bytes(0).tempdir_in(parent);
    let draft = draft.at(parent)?;
    fill(draft.path())?;
    let is_taken = || folder.symlink_metadata().is_ok();
    if is_taken() {
        return Ok(false);
    }
    // Of a folder that has come since, a rename replaces only an empty one.
    match platform::rename(draft.path(), folder) {
        Err(_) if is_taken() => Ok(false),
        renamed => renamed.at(folder).map(|()| true),
    }
}

/// Whether the file at `path` begins with `magic`.
pub(crate) fn starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == magic
}

/// Names that editors, archivers and file managers leave behind.
pub(crate) fn is_junk(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with('~')
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// The number that a browser gives to a second copy, as in `ann (1).py`.
const COPY_NUMBER: &str = r" ?\(\d{1,2}\)";

/// The name without the mark that a browser or a file manager gives to a second copy, as in
/// `ann (1).py` or `ann - Copy.py`.
pub(crate) fn without_copy_mark(name: &str) -> String {
    const COPY: &str = "copy|kopie|kopia|copie|copia|cópia|копия|副本|コピー|복사본";
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let in_words = format!(r"(?: -| —)? (?:{COPY})(?: \d| \(\d\))?");
        text::regex(&format!(r"(?i)(.)(?:{COPY_NUMBER}|{in_words})((?:\.\w+)*)$"))
    });
    MARK.replace(name, "$1$2").trim_end().to_owned()
}

/// The name without the mark that Canvas or a browser gives to a file that is handed in again, as
/// in `sum-1.c` or `sum (2).c`.
pub(crate) fn without_repeat_mark(name: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let upload = r"-\d{1,2}";
        text::regex(&format!(r"(?:{upload}|{COPY_NUMBER})((?:\.\w+)+)$|^((?i)makefile){upload}$"))
    });
    MARK.replace(name, "$1$2").into_owned()
}

/// Every file below `root` but junk, relative to it, in natural order. Links are followed.
pub(crate) fn walk(root: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let entries = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    for entry in entries.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy())) {
        let entry = match entry {
            Err(error) if error.path().is_some_and(|path| is_junk(&name(path))) => continue,
            Err(error) if error.path().is_some_and(|it| it.is_symlink() && !it.exists()) => {
                bail!(
                    "{} is a link whose target does not exist",
                    error.path().map(shown).unwrap_or_default()
                )
            }
            entry => entry.map_err(Error::caused_by)?,
        };
        if entry.depth() > MAX_DEPTH || found.len() >= MAX_FILES {
            bail!(
                "{}: more than {MAX_FILES} files, or folders over {MAX_DEPTH} deep",
                root.display()
            );
        }
        if entry.file_type().is_file() {
            found.push(entry.path().strip_prefix(root).at(root)?.to_owned());
        }
    }
    alphanumeric_sort::sort_path_slice(&mut found);
    Ok(found)
}

/// What `folder` holds but junk, in natural order; nothing if there is no such folder.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).at(folder)?;
    let mut paths =
        entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>().at(folder)?;
    paths.retain(|path| !is_junk(&name(path)));
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}

pub(crate) fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension in lower case.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Resolves `.` and `..` without asking the file system.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

/// Whether joining `path` to a folder stays inside that folder.
pub(crate) fn stays_inside(path: &Path) -> bool {
    path.file_name().is_some()
        && path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// Whether this system allows each name in the relative `path`.
pub(crate) fn can_exist(path: &Path) -> bool {
    path.components().all(|part| match part {
        Component::Normal(name) => platform::is_usable_name(&name.to_string_lossy()),
        _ => true,
    })
}

/// A name that is one harmless path component. Letters of every script stay.
pub(crate) fn safe_name(name: &str) -> String {
    let keep = |c: char| {
        c.is_alphanumeric()
            || c == '_'
            || (!c.is_ascii() && !c.is_whitespace() && text::escape(c.to_string()).starts_with(c))
    };
    let words: Vec<_> = name.split(|c| !keep(c)).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    match &joined[..joined.floor_char_boundary(120)] {
        "" => "unnamed".to_owned(),
        reserved if !platform::is_usable_name(reserved) => format!("{reserved}_"),
        short => short.to_owned(),
    }
}

/// A relative path as packages and descriptors write it, whatever this system's separator is.
pub(crate) fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path as short as the current folder allows.
pub(crate) fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

/// A temporary folder with these files in it.
#[cfg(test)]
pub(crate) fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        write(&folder.path().join(name), content).unwrap();
    }
    folder
}

/// The JSON Schema of a TOML file that is parsed into a `T`, for editors.
pub(crate) fn json_schema<T: schemars::JsonSchema>() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<T>()
}
