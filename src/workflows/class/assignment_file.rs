//! Reads `assignment.toml` into typed settings.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::settings::{ClassSettings, ProblemSettings, USUAL_OUT};
use crate::base::error::{Context, Error, Result};
use crate::base::settings::{Key, Settings};
use crate::base::{files, text};

const VERSION: u32 = 1;

#[derive(Default)]
pub(crate) struct AssignmentFile {
    pub class: ClassSettings,
    pub problems: Vec<(PathBuf, ProblemSettings)>,
}

struct AssignmentReader<'a> {
    shown: String,
    source: &'a str,
    folder: &'a Path,
}

type Pair<'a> = (&'a str, Range<usize>, &'a Spanned<DeValue<'a>>);

fn pairs<'a>(table: &'a DeTable<'a>) -> impl Iterator<Item = Pair<'a>> {
    table.iter().map(|(key, value)| (&**key.get_ref(), key.span(), value))
}

impl AssignmentFile {
    pub const NAME: &str = "assignment.toml";

    pub fn read(path: &Path) -> Result<Self> {
        let (source, shown) = (&files::read_text(path)?, files::shown(path));
        files::require_version(Path::new(&shown), source, VERSION)?;
        let reader = AssignmentReader { shown, source, folder: path.parent().unwrap_or(path) };
        let top = DeTable::parse(source).at(path)?;
        let (mut class, mut for_all, mut listed) = Default::default();
        for pair @ (name, _, value) in pairs(top.get_ref()) {
            match (name, ClassSettings::key(name)) {
                ("version", _) => {}
                ("problem", _) => listed = Some(value),
                (_, Some(key)) => reader.set(&mut class, key, value)?,
                (_, None) => reader.set_for_problem(&mut for_all, pair)?,
            }
        }
        let tables = listed.and_then(|all| all.get_ref().as_array()).filter(|all| !all.is_empty());
        let Some(tables) = tables else {
            let message = "give each problem a [[problem]] table with its `path`";
            return Err(reader.mistake(listed.map_or(0..0, Spanned::span), message));
        };
        let problems = tables.iter().map(|table| reader.problem(table, for_all.clone()));
        let mut file = Self { class, problems: problems.collect::<Result<_>>()? };
        // Assignments that share a folder must not share their results and adjustments.
        file.class.out.get_or_insert(reader.folder.join(match files::name(path) == Self::NAME {
            true => USUAL_OUT.to_owned(),
            false => format!("{USUAL_OUT}-{}", files::stem(path)),
        }));
        Ok(file)
    }

    pub fn json_schema() -> Value {
        let mut top = properties::<(ClassSettings, ProblemSettings)>();
        let mut of_problem = properties::<ProblemSettings>();
        let path = "A folder, a zip, or a bundled problem's id";
        of_problem.insert("path".to_owned(), json!({ "type": "string", "description": path }));
        let table = |properties, required: &[&str]| {
            json!({
                "type": "object", "properties": properties, "required": required,
                "additionalProperties": false,
            })
        };
        let list = json!({ "type": "array", "minItems": 1, "items": table(of_problem, &["path"]) });
        top.extend([("version".into(), json!({ "const": VERSION })), ("problem".into(), list)]);
        let mut schema = table(top, &["version", "problem"]);
        schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        schema["title"] = Self::NAME.into();
        schema
    }
}

impl AssignmentReader<'_> {
    fn mistake(&self, span: Range<usize>, message: &str) -> Error {
        Error::at(&self.shown, self.source, span, message)
    }

    fn problem(
        &self,
        table: &Spanned<DeValue>,
        mut settings: ProblemSettings,
    ) -> Result<(PathBuf, ProblemSettings)> {
        let mut path = None;
        for pair in table.get_ref().as_table().into_iter().flat_map(pairs) {
            match pair {
                ("path", _, value) => path = value.get_ref().as_str(),
                _ => self.set_for_problem(&mut settings, pair)?,
            }
        }
        let path = path.ok_or_else(|| self.mistake(table.span(), "a problem needs a `path`"))?;
        // A bundled problem is named by its id.
        let is_id = !path.contains(std::path::is_separator) && !self.folder.join(path).exists();
        Ok((if is_id { path.into() } else { self.folder.join(path) }, settings))
    }

    fn set_for_problem(&self, settings: &mut ProblemSettings, pair: Pair) -> Result<()> {
        let (name, span, value) = pair;
        if let Some(key) = ProblemSettings::key(name) {
            return self.set(settings, key, value);
        } else if ClassSettings::key(name).is_some() {
            let message =
                "this key applies to the whole assignment; put it above the first [[problem]]";
            return Err(self.mistake(span, message));
        }
        let known = <(ClassSettings, ProblemSettings)>::keys().into_iter().map(|key| key.name);
        let hint = text::did_you_mean(name, known.chain(["problem", "path"]));
        Err(self.mistake(span, &format!("unknown key `{name}`{hint}")))
    }

    fn set(&self, settings: &mut impl Settings, key: Key, value: &Spanned<DeValue>) -> Result<()> {
        let mistake = |message: &str| self.mistake(value.span(), message);
        let values = match value.get_ref() {
            DeValue::Boolean(is_on) if key.implied.is_some() => {
                Vec::from_iter(key.implied.filter(|_| *is_on).map(OsString::from))
            }
            _ if key.value.is_none() => return Err(mistake("expected true or false")),
            // As a list of single flags, all but the last would be lost.
            DeValue::Array(_) if key.name == "compiler_flags" => {
                return Err(mistake("write the flags as one string, such as \"-Wall -lm\""));
            }
            DeValue::Array(items) if key.is_list => {
                items.iter().map(|item| self.located(key, item)).collect::<Result<_>>()?
            }
            DeValue::Table(table) if key.is_list => {
                let word = |(name, _, value): Pair| match value.get_ref() {
                    DeValue::Boolean(true) => Ok(name.into()),
                    _ => Ok(format!("{name}={}", self.text(value)?).into()),
                };
                pairs(table).map(word).collect::<Result<_>>()?
            }
            _ => vec![self.located(key, value)?],
        };
        settings.set(key.name, &values).map_err(|message| mistake(&message))
    }

    fn text(&self, value: &Spanned<DeValue>) -> Result<String> {
        match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
                Ok(self.source[value.span()].replace('_', ""))
            }
            _ => Err(self.mistake(value.span(), "expected one string or number")),
        }
    }

    /// A path is relative to the file.
    fn located(&self, key: Key, value: &Spanned<DeValue>) -> Result<OsString> {
        let value = self.text(value)?;
        let path = self.folder.join(&value);
        let is_description_file = key.name == "input" && path.is_file();
        let is_path = key.is_path && !value.starts_with("builtin:");
        Ok(if is_path || is_description_file { path.into() } else { value.into() })
    }
}

fn properties<T: Settings>() -> Map<String, Value> {
    let property = |key: Key| {
        let mut types = vec!["string", "number"];
        types.extend(key.implied.map(|_| "boolean"));
        types.extend(["array", "object"].into_iter().filter(|_| key.is_list));
        let mut schema = match key.choices {
            _ if key.value.is_none() => json!({ "type": "boolean" }),
            [] => json!({ "type": types }),
            choices => json!({ "enum": Vec::from_iter(choices.iter().map(|(word, _)| word)) }),
        };
        schema["description"] = key.help.into();
        (key.name.to_owned(), schema)
    };
    T::keys().into_iter().map(property).collect()
}
