//! Pinned hashes of inputs and answers, which keep a changed program from redefining the truth.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Context, Result};
use crate::base::files;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pins {
    /// SHA-256 by [`pin_name`].
    pub hashes: BTreeMap<String, String>,
    /// Where they are kept. `None` for a format that has none.
    pub file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PinFile {
    version: u32,
    #[serde(default)]
    sha256: BTreeMap<String, String>,
}

/// The name that `gen --out` gives a case's input or answer.
pub(crate) fn pin_name(case: &str, is_answer: bool) -> String {
    format!("{case}.{}", if is_answer { "ans" } else { "in" })
}

impl Pins {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("pins.toml");
        let mut hashes = BTreeMap::new();
        if path.exists() {
            let source = files::read_text(&path)?;
            files::require_version(&path, &source, VERSION)?;
            let file: PinFile = files::parse_toml(&path, &source)?;
            hashes =
                file.sha256.into_iter().map(|(name, hash)| (name, hash.to_lowercase())).collect();
        }
        Ok(Self { hashes, file: Some(path) })
    }

    pub fn write(path: &Path, sha256: BTreeMap<String, String>) -> Result<()> {
        let body = toml::to_string(&PinFile { version: VERSION, sha256 }).at(path)?;
        files::write(path, format!("# Written by `grader gen`.\n{body}"))
    }
}
