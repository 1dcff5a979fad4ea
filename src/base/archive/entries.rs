//! Reading the entries of a zip or a tar archive in one way.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use zip::ZipArchive;

use super::kind::{self, Kind};
use crate::base::files;

const MAX_ENTRIES: usize = 1_000_000;
/// A tar archive must be unpacked even to be listed, whatever is then kept of it.
const MAX_TAR_BYTES: u64 = 8 << 30;
const MAX_LINK_BYTES: u64 = 4096;

pub(super) struct Header {
    pub name: PathBuf,
    /// As declared, which may be a lie.
    pub size: u64,
    pub is_folder: bool,
    /// The name is in an encoding that was not given.
    pub is_garbled: bool,
}

pub(super) enum Content<'a> {
    File(&'a mut dyn Read),
    /// Where it points, from the archive's top.
    Link(PathBuf),
    Unreadable(String),
}

pub(super) struct Archive<'a> {
    pub path: &'a Path,
    /// The encoding of names which are not UTF-8.
    pub encoding: Option<&'static Encoding>,
}

type Visit<'a> = &'a mut dyn FnMut(usize, Content) -> io::Result<()>;

impl Archive<'_> {
    pub fn headers(&self) -> io::Result<Vec<Header>> {
        let Some(mut tar) = self.tar()? else { return self.zip_headers() };
        let mut headers = Vec::new();
        for entry in tar.entries()? {
            let entry = entry?;
            let (name, is_garbled) = self.tar_name(&entry.path_bytes());
            let kind = entry.header().entry_type();
            let is_folder = kind.is_dir() || kind.is_pax_global_extensions();
            let name = if kind.is_pax_global_extensions() { PathBuf::new() } else { name };
            headers.push(Header { name, size: entry.size(), is_folder, is_garbled });
            require_few(headers.len())?;
        }
        Ok(headers)
    }

    /// Gives `visit` the content of each entry that is `wanted`, with its index among `headers`.
    pub fn read(&self, headers: &[Header], wanted: &[bool], visit: Visit) -> io::Result<()> {
        let Some(mut tar) = self.tar()? else { return self.read_zip(headers, wanted, visit) };
        for ((index, entry), is_wanted) in tar.entries()?.enumerate().zip(wanted) {
            let mut entry = entry?;
            if !is_wanted {
                continue;
            }
            let kind = entry.header().entry_type();
            let (target, _) = self.tar_name(&entry.link_name_bytes().unwrap_or_default());
            let content = if kind.is_symlink() {
                Content::Link(files::parent(&headers[index].name).join(target))
            } else if kind.is_hard_link() {
                Content::Link(target)
            } else if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() {
                Content::File(&mut entry)
            } else {
                Content::Unreadable("a special file".to_owned())
            };
            visit(index, content)?;
        }
        Ok(())
    }

    fn open(&self) -> io::Result<BufReader<File>> {
        File::open(self.path).map(BufReader::new)
    }

    /// `None` for a zip.
    fn tar(&self) -> io::Result<Option<tar::Archive<impl Read>>> {
        let kind = kind::of(&files::name(self.path)).map_or(Kind::Unsupported, |(kind, _)| kind);
        let stream: Box<dyn Read> = match kind {
            Kind::Zip => return Ok(None),
            Kind::Tar => Box::new(self.open()?),
            Kind::TarGzip => Box::new(flate2::bufread::MultiGzDecoder::new(self.open()?)),
            Kind::TarBzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(self.open()?)),
            Kind::TarXz => Box::new(lzma_rust2::XzReader::new(self.open()?, true)),
            Kind::Unsupported => {
                return Err(io::Error::other(
                    "this kind of archive cannot be opened; use a zip or tar archive",
                ));
            }
        };
        Ok(Some(tar::Archive::new(stream.take(MAX_TAR_BYTES))))
    }

    /// The name, and whether it is garbled.
    fn tar_name(&self, bytes: &[u8]) -> (PathBuf, bool) {
        match (std::str::from_utf8(bytes), self.encoding) {
            (Ok(name), _) => (name.into(), false),
            (_, Some(encoding)) => (decode(encoding, bytes).into(), false),
            (_, None) => (crate::base::text::escape(bytes).into(), true),
        }
    }

    /// Archivers on Linux and macOS write UTF-8 without saying so, and those on Windows the
    /// system's own encoding. A short name in that can pass for UTF-8, so the whole zip decides.
    fn zip_headers(&self) -> io::Result<Vec<Header>> {
        const SAYS_UTF8: u16 = 1 << 11;
        let zip = ZipArchive::new(self.open()?)?;
        require_few(zip.len())?;
        let is_legacy = zip.file_names_raw().any(|name| std::str::from_utf8(name).is_err());
        let header = |index| {
            let entry = zip.by_index_data(index)?;
            let may_be_legacy = is_legacy && entry.flags().as_u16() & SAYS_UTF8 == 0;
            let (name, is_garbled) = match (std::str::from_utf8(entry.name_raw()), self.encoding) {
                (_, Some(encoding)) if may_be_legacy => (decode(encoding, entry.name_raw()), false),
                (Ok(name), _) => (name.to_owned(), false),
                // The format's own default. A backslash here may be half of a character.
                _ => (entry.name()?.into_owned(), true),
            };
            let name = if is_garbled { name } else { name.replace('\\', "/") };
            let is_folder = name.ends_with('/');
            Ok(Header { name: name.into(), size: entry.size(), is_folder, is_garbled })
        };
        (0..zip.len()).map(header).collect()
    }

    fn read_zip(&self, headers: &[Header], wanted: &[bool], visit: Visit) -> io::Result<()> {
        let mut zip = ZipArchive::new(self.open()?)?;
        for index in (0..headers.len()).filter(|index| wanted[*index]) {
            match zip.by_index(index) {
                Ok(entry) if entry.is_symlink() => {
                    let target = io::read_to_string(entry.take(MAX_LINK_BYTES)).unwrap_or_default();
                    visit(index, Content::Link(files::parent(&headers[index].name).join(target)))?;
                }
                Ok(mut entry) => visit(index, Content::File(&mut entry))?,
                Err(error) => visit(index, Content::Unreadable(error.to_string()))?,
            }
        }
        Ok(())
    }
}

fn decode(encoding: &'static Encoding, name: &[u8]) -> String {
    encoding.decode_without_bom_handling(name).0.into_owned()
}

fn require_few(entries: usize) -> io::Result<()> {
    if entries > MAX_ENTRIES {
        return Err(io::Error::other(format!("holds more than {MAX_ENTRIES} entries")));
    }
    Ok(())
}
