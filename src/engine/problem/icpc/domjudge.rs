//! DOMjudge's own files, which may stand beside a `problem.yaml` or in its place.

use std::collections::BTreeMap;
use std::path::Path;

use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::Time;
use crate::engine::problem::format::DOMJUDGE_INI;

#[derive(Default)]
pub(super) struct Ini(BTreeMap<String, String>);

impl Ini {
    /// An absent one is empty.
    pub fn read(root: &Path) -> Result<Self> {
        let is_ini =
            |path: &&std::path::PathBuf| files::name(path).eq_ignore_ascii_case(DOMJUDGE_INI);
        let entries = files::children(root)?;
        let Some(path) = entries.iter().find(is_ini) else { return Ok(Self::default()) };
        let text =
            String::from_utf8_lossy(&crate::base::text::unix(&files::read(path)?)).into_owned();
        let pairs =
            text.split(['\n', '\r']).filter_map(|line| line.split(';').next()?.split_once('='));
        let clean = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
        Ok(Self(pairs.map(|(key, value)| (clean(key).to_lowercase(), clean(value))).collect()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    pub fn time_limit(&self, root: &Path) -> Result<Option<Time>> {
        let path = root.join(".timelimit");
        if path.is_file() {
            return files::read_text(&path)?.parse().at(&path).map(Some);
        }
        self.get("timelimit").map(str::parse).transpose().at(&root.join(DOMJUDGE_INI))
    }
}
