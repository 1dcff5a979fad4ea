//! Reading the format's YAML files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Context, Result};
use crate::files;
use crate::model::Jury;

/// An absent or empty file reads as the default.
pub(super) fn read<T: DeserializeOwned + Default>(path: &Path, jury: &Jury) -> Result<T> {
    if !path.is_file() {
        return Ok(T::default());
    }
    let text = jury.substitute(files::read_text(path)?.into_bytes());
    Ok(serde_saphyr::from_slice::<Option<T>>(&text).at(path)?.unwrap_or_default())
}

/// A warning for each key of `map` that is not `known`.
pub(super) fn unknown_keys(file: &str, map: &Value, known: &[&str]) -> Vec<String> {
    let unknown =
        map.as_object().into_iter().flat_map(|map| map.keys()).filter(|key| !known.contains(&key.as_str()));
    unknown
        .map(|key| {
            format!("{file}: unknown key `{key}`{}", crate::text::suggestion(key, known.iter().copied()))
        })
        .collect()
}

pub(super) fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// A list of words, or one text that is split at blanks.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Words(pub Vec<String>);

impl From<Value> for Words {
    fn from(value: Value) -> Self {
        Self(match &value {
            Value::Array(items) => items.iter().map(scalar).collect(),
            Value::Object(map) => map.get("flags").cloned().map(Self::from).unwrap_or_default().0,
            other => scalar(other).split_whitespace().map(str::to_owned).collect(),
        })
    }
}

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|own| own == word)
    }
}

/// Arguments for every validator, or for each by name.
pub(super) fn by_validator(value: &Value) -> BTreeMap<String, Vec<String>> {
    let words = |value: &Value| Words::from(value.clone()).0;
    match value {
        Value::Object(map) if map.contains_key("flags") => {
            [(map.get("name").map(scalar).unwrap_or_default(), words(value))].into()
        }
        Value::Object(map) => map.iter().map(|(name, value)| (name.clone(), words(value))).collect(),
        _ => [(String::new(), words(value))].into(),
    }
}

/// Whether the format sees a file or folder of this name at all.
pub(super) fn is_visible(path: &Path) -> bool {
    let name = files::name(path);
    !name.starts_with(['.', '-'])
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}
