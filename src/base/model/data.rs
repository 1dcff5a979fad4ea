//! Inputs, answers and outputs: in memory when small, in a file when not.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use sha2::{Digest, Sha256};
use tempfile::{NamedTempFile, TempPath};

use super::limits::Bytes;
use crate::base::error::{Context, Result};
use crate::base::text::{self, BYTE_ORDER_MARK};
use crate::platform;

const IN_MEMORY_BYTES: usize = 1 << 20;
const CHUNK_BYTES: usize = 1 << 17;

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Memory(Arc<[u8]>),
    File(PathBuf),
    /// Removed when the last copy is dropped.
    Temporary(Arc<TempPath>),
}

pub(crate) trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

impl Data {
    pub fn empty() -> Self {
        Self::Memory(Arc::default())
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Memory(_) => None,
            Self::File(path) => Some(path),
            Self::Temporary(path) => Some(path),
        }
    }

    fn describe<T>(&self, result: io::Result<T>) -> Result<T> {
        result.at(self.path().unwrap_or(Path::new("test data")))
    }

    pub fn open(&self) -> Result<Box<dyn Source>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.clone())),
            Self::File(path) => Box::new(File::open(path).at(path)?),
            Self::Temporary(path) => Box::new(File::open(&**path).at(path)?),
        })
    }

    pub fn len(&self) -> Result<u64> {
        match self {
            Self::Memory(bytes) => Ok(bytes.len() as u64),
            _ => self.describe(self.open()?.seek(io::SeekFrom::End(0))),
        }
    }

    /// At most the first `limit` bytes.
    pub fn start(&self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(4096);
        self.describe(self.open()?.take(limit).read_to_end(&mut bytes))?;
        Ok(bytes)
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.start(u64::MAX)
    }

    /// Its first lines, escaped and clipped, and how much more there is.
    pub fn head(&self, lines: usize) -> Result<String> {
        const READ_BYTES: u64 = 16 << 10;
        let (start, size) = (self.start(READ_BYTES)?, self.len()?);
        if size <= READ_BYTES {
            return Ok(text::head(start, lines));
        }
        let shown: Vec<_> = ByteSlice::lines_with_terminator(&start[..]).take(lines).collect();
        Ok(format!("{}\n… {} in all", text::head(shown.concat(), lines), Bytes(size)))
    }

    /// Its first `bytes`, escaped, and how much more there is.
    pub fn text(&self, bytes: u64) -> Result<String> {
        let (start, size) = (self.start(bytes)?, self.len()?);
        if size <= bytes {
            return Ok(text::escape_lines(start));
        }
        // A number that is cut short would pass for another.
        let whole = start.iter().rposition(u8::is_ascii_whitespace).unwrap_or(start.len());
        Ok(format!("{}\n… {} in all", text::escape_lines(&start[..whole]), Bytes(size)))
    }

    /// The same data, in memory if it is small.
    pub fn loaded(&self) -> Result<Self> {
        let Some(path) = self.path() else { return Ok(self.clone()) };
        let mut file = File::open(path).at(path)?;
        let length = file.metadata().at(path)?.len();
        if length > IN_MEMORY_BYTES as u64 {
            return Ok(self.clone());
        }
        let mut bytes = vec![0; length as usize];
        file.read_exact(&mut bytes).at(path)?;
        Ok(bytes.into())
    }

    pub fn write_to(&self, sink: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Memory(bytes) => sink.write_all(bytes),
            _ => {
                let source = self.open().map_err(io::Error::other)?;
                io::copy(&mut BufReader::with_capacity(CHUNK_BYTES, source), sink).map(drop)
            }
        }
    }

    /// Writes a scratch copy. Users' files go through [`crate::base::files::write_with`].
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        match self.path() {
            Some(source) => fs::copy(source, path).map(drop),
            None => File::create(path).and_then(|mut file| self.write_to(&mut file)),
        }
        .at(path)
    }

    /// Feeds `visit` the content in pieces, none of which ends inside a CRLF, until it says false.
    fn pieces(&self, mut visit: impl FnMut(&[u8]) -> io::Result<bool>) -> Result<()> {
        if let Self::Memory(bytes) = self {
            return self.describe(visit(bytes)).map(drop);
        }
        let mut reader = BufReader::with_capacity(CHUNK_BYTES, self.open()?);
        let mut pump = || loop {
            let piece = reader.fill_buf()?;
            let length = piece.len();
            let wants_more = if piece.ends_with(b"\r") {
                let mut piece = piece.to_vec();
                reader.consume(length);
                if reader.fill_buf()?.starts_with(b"\n") {
                    piece.push(b'\n');
                    reader.consume(1);
                }
                visit(&piece)?
            } else {
                let wants_more = visit(piece)?;
                reader.consume(length);
                wants_more
            };
            if length == 0 || !wants_more {
                return Ok(());
            }
        };
        self.describe(pump())
    }

    fn write_unix(&self, mut sink: impl FnMut(&[u8]) -> io::Result<()>) -> Result<()> {
        let mut is_first = true;
        self.pieces(|piece| {
            let mark = if is_first { BYTE_ORDER_MARK } else { b"" };
            is_first = false;
            let piece = piece.strip_prefix(mark).unwrap_or(piece);
            sink(&ByteSlice::replace(piece, "\r\n", "\n")).map(|()| true)
        })
    }

    /// Whether it begins with the byte-order mark of UTF-16.
    pub fn is_utf16(&self) -> Result<bool> {
        let has_mark = |start: &[u8]| matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        match self {
            Self::Memory(bytes) => Ok(has_mark(bytes)),
            _ => Ok(has_mark(&self.start(2)?)),
        }
    }

    /// The data as UTF-8, if it is UTF-16. A large copy goes in `scratch`.
    pub fn decoded(&self, scratch: &Path) -> Result<Self> {
        if !self.is_utf16()? {
            return Ok(self.clone());
        }
        let mut spool = Spool::new(scratch);
        self.describe(io::copy(&mut text::decoded(self.open()?), &mut spool))?;
        Ok(spool.finish())
    }

    /// Whether there is a byte-order mark or a carriage return.
    pub fn looks_like_windows(&self) -> Result<bool> {
        let mut found = false;
        self.pieces(|piece| {
            found = piece.starts_with(BYTE_ORDER_MARK) || memchr::memchr(b'\r', piece).is_some();
            Ok(!found)
        })?;
        Ok(found || self.is_utf16()?)
    }

    /// The data as UTF-8 without a mark, and with LF line ends. A large copy goes in `scratch`.
    pub fn unix(&self, scratch: &Path) -> Result<Self> {
        if !self.looks_like_windows()? {
            return Ok(self.clone());
        }
        let mut spool = Spool::new(scratch);
        self.decoded(scratch)?.write_unix(|piece| spool.write_all(piece))?;
        Ok(spool.finish())
    }

    /// The data with LF for CRLF, on a system whose programs write that. A large copy goes in
    /// `scratch`.
    pub fn without_systems_line_ends(self, scratch: &Path) -> Result<Self> {
        if !platform::WRITES_CRLF || !self.looks_like_windows()? {
            return Ok(self);
        }
        let mut spool = Spool::new(scratch);
        self.pieces(|piece| spool.write_all(&piece.replace("\r\n", "\n")).map(|()| true))?;
        Ok(spool.finish())
    }

    /// A paste often lacks its last line break.
    pub fn with_final_newline(self, scratch: &Path) -> Result<Self> {
        let mut last = None;
        self.pieces(|piece| {
            last = piece.last().copied().or(last);
            Ok(true)
        })?;
        if last.is_none_or(|byte| byte == b'\n') {
            return Ok(self);
        }
        let mut spool = Spool::new(scratch);
        self.describe(self.write_to(&mut spool).and_then(|()| spool.write_all(b"\n")))?;
        Ok(spool.finish())
    }

    /// The SHA-256 without UTF-8's mark and with LF, so that a checkout with CRLF keeps its pins.
    pub fn pin(&self) -> Result<String> {
        let mut hasher = Sha256::new();
        self.write_unix(|piece| {
            hasher.update(piece);
            Ok(())
        })?;
        Ok(hex::encode(hasher.finalize()))
    }

    /// A fast hash of the exact bytes, for cache keys.
    pub fn digest(&self) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        self.describe(hasher.update_reader(self.open()?))?;
        Ok(hasher.finalize())
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into())
    }
}

/// Collects bytes in memory, and moves them to a file in `scratch` once they are many.
pub(crate) struct Spool<'a> {
    scratch: &'a Path,
    memory: Vec<u8>,
    file: Option<NamedTempFile>,
}

impl<'a> Spool<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { scratch, memory: Vec::new(), file: None }
    }

    pub fn finish(self) -> Data {
        match self.file {
            Some(file) => Data::Temporary(Arc::new(file.into_temp_path())),
            None => self.memory.into(),
        }
    }
}

impl Write for Spool<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.memory.len() + bytes.len() > IN_MEMORY_BYTES {
            let file = self.file.insert(NamedTempFile::new_in(self.scratch)?);
            file.write_all(&std::mem::take(&mut self.memory))?;
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.memory.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
