//! Unpacking zips into the cache, within stated limits and never outside their folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::error::{Context, Result, bail};
use crate::files;
use crate::model::{Bytes, Data, MIB};
use crate::store::{Key, Store};

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub bytes: u64,
    pub files: usize,
}

impl Allowance {
    /// For a problem, or a whole class's download.
    pub const PACKAGE: Self = Self { bytes: 4096 * MIB, files: 200_000 };
    pub const SUBMISSION: Self = Self { bytes: 256 * MIB, files: 10_000 };
}

pub(crate) fn is_zip(path: &Path) -> bool {
    path.is_file() && (["zip", "kpp"].contains(&files::extension(path).as_str()))
}

/// The folder with the zip's content. The inner error is the zip's fault, the outer the cache's.
pub(crate) fn unpack(path: &Path, allowance: Allowance, store: &Store) -> Result<Result<PathBuf>> {
    let mut archive = match open(path, allowance) {
        Ok(archive) => archive,
        Err(fault) => return Ok(Err(fault)),
    };
    let mut is_zips_fault = false;
    let unpacked = store.get_or_put(Key::new("zip").with_data(&Data::File(path.to_owned()))?, |folder| {
        extract(&mut archive, folder, allowance).map_err(|error| {
            use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
            is_zips_fault = !matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem);
            crate::Error::new(format!("{}: {error}", files::name(path)))
        })
    });
    if is_zips_fault { Ok(unpacked) } else { unpacked.map(Ok) }
}

fn open(path: &Path, allowance: Allowance) -> Result<ZipArchive<BufReader<File>>> {
    let name = files::name(path);
    let archive = ZipArchive::new(BufReader::new(File::open(path).context(&name)?)).context(&name)?;
    if archive.len() > allowance.files
        || archive.decompressed_size().is_some_and(|size| size > allowance.bytes.into())
    {
        bail!("{name}: unpacks to more than {} or {} files", Bytes(allowance.bytes), allowance.files);
    }
    Ok(archive)
}

fn extract(archive: &mut ZipArchive<BufReader<File>>, folder: &Path, allowance: Allowance) -> io::Result<()> {
    let mut left = allowance;
    // The sizes that a zip declares may lie, and links multiply what it holds.
    let mut write = |source: &mut dyn Read, target: &Path| {
        fs::create_dir_all(files::parent(target))?;
        let written = io::copy(&mut source.take(left.bytes + 1), &mut File::create(target)?)?;
        let rest = left.bytes.checked_sub(written).zip(left.files.checked_sub(1));
        (left.bytes, left.files) =
            rest.ok_or_else(|| io::Error::other(format!("unpacks to more than {}", Bytes(allowance.bytes))))?;
        io::Result::Ok(())
    };
    let mut links = Vec::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        // Archivers on Linux and macOS write UTF-8 names without saying so, and those on Windows backslashes.
        let name = match std::str::from_utf8(entry.name_raw()) {
            Ok(name) => name.replace('\\', "/"),
            Err(_) => entry.name()?.replace('\\', "/"),
        };
        if name.ends_with('/') {
            continue;
        }
        if !files::stays_inside(Path::new(&name)) {
            return Err(io::Error::other(format!("`{name}` would be written outside the zip's folder")));
        }
        if entry.is_symlink() {
            let mut target = String::new();
            (&mut entry).take(4096).read_to_string(&mut target)?;
            links.push((folder.join(&name), target, name));
        } else {
            write(&mut entry, &folder.join(name))?;
        }
    }
    // A link becomes a copy. One that points at another link waits for a later round.
    const MAX_CHAIN: usize = 8;
    for _ in 0..MAX_CHAIN {
        for (link, target, name) in std::mem::take(&mut links) {
            let source = files::normalize(&files::parent(&link).join(&target));
            if !source.starts_with(folder) || link.starts_with(&source) {
                return Err(io::Error::other(format!(
                    "the link `{name}` leads outside the zip or round in a circle"
                )));
            } else if source.is_file() {
                write(&mut File::open(source)?, &link)?;
            } else if source.is_dir()
                && !links.iter().any(|(waiting, ..): &(PathBuf, _, _)| waiting.starts_with(&source))
            {
                for inner in files::walk(&source).map_err(io::Error::other)? {
                    write(&mut File::open(source.join(&inner))?, &link.join(inner))?;
                }
            } else {
                links.push((link, target, name));
            }
        }
    }
    links
        .first()
        .map_or(Ok(()), |(_, _, name)| Err(io::Error::other(format!("the link `{name}` leads nowhere"))))
}
