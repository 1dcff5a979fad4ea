//! Where a DMOJ problem's files are, and the programs that its keys name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::archive::{self, Rules, Unpacked};
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{JuryContext, SourceSpec};
use crate::base::store::Store;
use crate::base::yaml::Node;
use crate::engine::problem::listed;

pub(super) struct Package<'a> {
    pub config: Node,
    pub store: &'a Store,
    /// Where its zip is unpacked.
    pub archive: Option<PathBuf>,
    jury: Arc<JuryContext>,
}

impl<'a> Package<'a> {
    /// What cannot be judged faithfully is refused.
    pub fn open(marker: &Path, store: &'a Store) -> Result<Self> {
        let (root, config) = (files::parent(marker), Node::read(marker)?);
        for (key, node) in config.entries() {
            // A key that ends in `+` is worked out by Python code.
            if ["custom_judge", "output_only"].contains(&key.as_str()) || key.ends_with('+') {
                return Err(node.mistake(format_args!("`{key}` is not supported")));
            }
        }
        let unpack = |name| {
            let unpacked = archive::unpack(&listed::file(name, &[root])?, Rules::PACKAGE, store)?;
            unpacked.and_then(Unpacked::whole)
        };
        let archive = config.get("archive").map(unpack).transpose()?;
        Ok(Self { config, store, archive, jury: JuryContext::at(root) })
    }

    pub fn file(&self, name: &Node) -> Result<PathBuf> {
        let folders = [Some(self.jury.root.as_path()), self.archive.as_deref()];
        listed::file(name, &folders.into_iter().flatten().collect::<Vec<_>>())
    }

    /// The program of one or several `files`, with the `flags` and language that `keys` give.
    pub fn program(&self, files: &Node, keys: &Node) -> Result<SourceSpec> {
        let mut paths =
            files.items().iter().map(|name| self.file(name)).collect::<Result<Vec<_>>>()?;
        let is_header =
            |path: &mut PathBuf| ["h", "hpp"].contains(&files::extension(path).as_str());
        let attachments = paths.extract_if(.., is_header).collect();
        let Some((main, companions)) = paths.split_first() else {
            return Err(files.mistake("expected a source"));
        };
        let language = match keys.any(&["lang", "language"]).map(Node::text).transpose()? {
            Some(code) if code.starts_with("CPP") => Some("cpp"),
            Some("PY2" | "PYPY") => Some("python2"),
            _ => None,
        };
        Ok(SourceSpec {
            companions: companions.to_vec(),
            attachments,
            language: language.map(str::to_owned),
            flags: keys.words_of("flags")?.unwrap_or_default(),
            ..self.jury.source(main)
        })
    }
}
