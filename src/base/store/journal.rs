//! Records that are appended as they are made. Each carries a checksum, so one that was cut short
//! by a kill or a full disk, or damaged later, is simply absent.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::trim::{mark_grown, mark_used};
use crate::base::error::{Context, Result, once};

const CHECKSUM_DIGITS: usize = 16;

pub(crate) struct Journal<'a> {
    root: &'a Path,
    path: PathBuf,
    file: OnceLock<Result<File>>,
}

impl<'a> Journal<'a> {
    pub(super) fn new(root: &'a Path, path: PathBuf) -> Self {
        Self { root, path, file: OnceLock::new() }
    }

    /// Every whole record, oldest first.
    pub fn read<T: DeserializeOwned>(&self) -> Vec<T> {
        read(&self.path)
    }

    pub fn append(&self, record: &impl Serialize) -> Result<()> {
        let open = || {
            mark_grown(self.root)?;
            File::options().create(true).append(true).open(&self.path).at(&self.path)
        };
        let mut file = once(&self.file, open)?;
        file.write_all(&line(record)?).at(&self.path)
    }
}

/// The line break comes first, so that a torn record cannot spoil the next.
pub(super) fn line(record: &impl Serialize) -> Result<Vec<u8>> {
    let json = serde_json::to_vec(record).context("cannot store a record")?;
    Ok([b"\n", &blake3::hash(&json).to_hex().as_bytes()[..CHECKSUM_DIGITS], &json].concat())
}

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Vec<T> {
    let Ok(bytes) = fs::read(path) else { return Vec::new() };
    mark_used(path);
    let record = |line: &[u8]| {
        let (checksum, json) = line.split_at_checked(CHECKSUM_DIGITS)?;
        blake3::hash(json)
            .to_hex()
            .as_bytes()
            .starts_with(checksum)
            .then(|| serde_json::from_slice(json).ok())?
    };
    bytes.split_str("\n").filter_map(record).collect()
}
