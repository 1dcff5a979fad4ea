//! Filling in the placeholders of a language's command lines.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::language::Words;
use super::sources::Sources;
use super::toolchain::Tool;
use crate::base::model::MIB;

pub(super) const BINARY: &str = crate::platform::PROGRAM_NAME;

/// The words of `line` for a program whose files are in `folder`. A file's name is never split or
/// searched for placeholders, and never begins with `-`.
pub(super) fn expand(
    line: &Words,
    sources: &Sources,
    tool: &Tool,
    flags: &[String],
    folder: &Path,
) -> Vec<OsString> {
    let in_folder = |path: &PathBuf| folder.join(path).into_os_string();
    let single = |name: &str| match name {
        "tool" => Some(tool.path.clone().into_os_string()),
        "folder" => Some(folder.into()),
        "binary" => Some(in_folder(&BINARY.into())),
        "main" => Some(in_folder(&sources.main)),
        "entry" => Some(sources.entry.clone().into()),
        _ => None,
    };
    let mut words = Vec::new();
    for word in &line.0 {
        match word.as_str() {
            "{sources}" => words.extend(sources.units.iter().map(in_folder)),
            "{flags}" => words.extend(flags.iter().map(OsString::from)),
            _ => {
                let mut pieces = word.split('{');
                let mut filled = OsString::from(pieces.next().unwrap_or_default());
                for piece in pieces {
                    match piece.split_once('}').and_then(|(name, rest)| Some((single(name)?, rest)))
                    {
                        Some((value, rest)) => filled.extend([value, rest.into()]),
                        None => filled.push(format!("{{{piece}")),
                    }
                }
                words.push(filled);
            }
        }
    }
    words
}

/// Fills in the placeholders that depend on the memory limit.
pub(super) fn with_memory(word: &OsString, memory: u64) -> OsString {
    // A JVM refuses a larger stack.
    const MAX_STACK: u64 = 1024 * MIB;
    match word.to_str() {
        Some(word) if word.contains('{') && !Path::new(word).is_absolute() => word
            .replace("{memory_mib}", &memory.div_ceil(MIB).to_string())
            .replace("{stack_kib}", &(memory.min(MAX_STACK) / 1024).to_string())
            .into(),
        _ => word.clone(),
    }
}
