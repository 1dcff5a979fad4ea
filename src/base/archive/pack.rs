//! Writing a zip. It holds no times, so the same files give the same bytes.

use std::collections::BTreeSet;
use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::base::model::Data;

/// Each file comes with its path, and whether it is executable. Each folder gets an entry too.
pub(crate) fn pack<'a, W: Write + Seek>(
    files: impl IntoIterator<Item = (&'a str, &'a Data, bool)>,
    method: CompressionMethod,
    sink: W,
) -> io::Result<W> {
    let options = SimpleFileOptions::default()
        // Only then do the modes count, wherever it is written.
        .system(zip::System::Unix)
        .compression_method(method)
        .last_modified_time(DateTime::default());
    let (mut archive, mut folders) = (ZipWriter::new(sink), BTreeSet::new());
    for (name, data, is_executable) in files {
        for (end, _) in name.match_indices('/') {
            if folders.insert(&name[..end]) {
                archive.add_directory(&name[..end], options)?;
            }
        }
        let mode = if is_executable { 0o755 } else { 0o644 };
        archive.start_file(name, options.unix_permissions(mode))?;
        data.write_to(&mut archive)?;
    }
    Ok(archive.finish()?)
}
