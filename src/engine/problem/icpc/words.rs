//! The format's rules for names, and for arguments and flags.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::error::Result;
use crate::base::files;
use crate::base::yaml::Node;

/// A list of words, one text that is split at blanks, or a map with that under `flags`.
#[derive(Clone, Default)]
pub(super) struct Words(pub Vec<String>);

impl Words {
    pub fn of(node: &Node) -> Result<Self> {
        if node.entries().is_empty() {
            node.words().map(Self)
        } else {
            Ok(Self(node.words_of("flags")?.unwrap_or_default()))
        }
    }

    /// Under the first of these keys that `map` has.
    pub fn under(map: &Node, keys: &[&str]) -> Result<Option<Self>> {
        map.any(keys).map(Self::of).transpose()
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|it| it == word)
    }
}

/// Arguments for every validator, or for each by name.
pub(super) fn by_validator(node: &Node) -> Result<BTreeMap<String, Vec<String>>> {
    if node.entries().is_empty() || node.get("flags").is_some() {
        let name = node.text_of("name")?.unwrap_or_default();
        return Ok([(name.to_owned(), Words::of(node)?.0)].into());
    }
    node.entries().iter().map(|(name, it)| Ok((name.clone(), it.words()?))).collect()
}

/// Whether the format sees a file or folder of this name at all.
pub(super) fn is_visible(path: &Path) -> bool {
    let name = files::name(path);
    !name.starts_with(['.', '-'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}
