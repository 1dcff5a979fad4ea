//! `assignment.toml`: the flags of `grade`, written down once. Its keys are their names, and their
//! parser reads its values, so neither can do what the other cannot.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, Args, FromArgMatches};
use serde_json::{Map, Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::class_settings::{ClassArguments, ProblemArguments, USUAL_OUT};
use super::settings::{Settings, definition, is_switch, key_of, takes_path};
use crate::base::error::{Context, Error, Result};
use crate::base::{files, text};

pub(super) const FILE_NAME: &str = "assignment.toml";
const VERSION: u32 = 1;

#[derive(Default)]
pub(super) struct AssignmentFile {
    pub class: Settings,
    /// Each with its own settings, over those for all.
    pub problems: Vec<(PathBuf, Settings)>,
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

fn flag_for<T: Args>(key: &str) -> Option<Arg> {
    definition::<T>().get_arguments().find(|flag| key_of(flag) == key).cloned()
}

impl AssignmentFile {
    pub fn read(path: &Path) -> Result<Self> {
        let (source, shown) = (&files::read_text(path)?, files::shown(path));
        files::require_version(Path::new(&shown), source, VERSION)?;
        let reader = AssignmentReader { shown, source, folder: path.parent().unwrap_or(path) };
        let top = DeTable::parse(source).at(path)?;
        let (mut file, mut for_all, mut listed) = (Self::default(), Settings::default(), None);
        for pair @ (key, _, value) in pairs(top.get_ref()) {
            match (key, flag_for::<ClassArguments>(key)) {
                ("version", _) => {}
                ("problem", _) => listed = Some(value),
                (_, Some(flag)) => reader.set::<ClassArguments>(&mut file.class, &flag, value)?,
                (_, None) => reader.set_for_problem(&mut for_all, pair)?,
            }
        }
        let tables =
            listed.and_then(|listed| listed.get_ref().as_array()).filter(|all| !all.is_empty());
        let Some(tables) = tables else {
            let span = listed.map_or(0..0, Spanned::span);
            return Err(
                reader.mistake(span, "give each problem a [[problem]] table with its `path`")
            );
        };
        for table in tables {
            let (path, own) = reader.problem(table)?;
            file.problems.push((path, own.over(&for_all)));
        }
        if let Some(out) = flag_for::<ClassArguments>("out") {
            // Assignments that share a folder must not share their results and adjustments.
            let name = match files::name(path) == FILE_NAME {
                true => USUAL_OUT.to_owned(),
                false => format!("{USUAL_OUT}-{}", files::stem(path)),
            };
            let mut usual = Settings::default();
            usual.set(&out, [Some(reader.folder.join(name).into())]);
            file.class = file.class.over(&usual);
        }
        Ok(file)
    }
}

impl AssignmentReader<'_> {
    fn mistake(&self, span: Range<usize>, message: &str) -> Error {
        Error::at(&self.shown, self.source, span, message)
    }

    fn problem(&self, table: &Spanned<DeValue>) -> Result<(PathBuf, Settings)> {
        let (mut path, mut own) = (None, Settings::default());
        for pair in table.get_ref().as_table().into_iter().flat_map(pairs) {
            match pair {
                ("path", _, value) => path = value.get_ref().as_str(),
                _ => self.set_for_problem(&mut own, pair)?,
            }
        }
        let path = path.ok_or_else(|| self.mistake(table.span(), "a problem needs a `path`"))?;
        // A bundled problem is named by its id.
        let is_id = !path.contains(std::path::is_separator) && !self.folder.join(path).exists();
        Ok((if is_id { path.into() } else { self.folder.join(path) }, own))
    }

    fn set_for_problem(&self, settings: &mut Settings, (key, span, value): Pair) -> Result<()> {
        if let Some(flag) = flag_for::<ProblemArguments>(key) {
            return self.set::<ProblemArguments>(settings, &flag, value);
        } else if flag_for::<ClassArguments>(key).is_some() {
            let message = "this is for the whole assignment; put it above the first [[problem]]";
            return Err(self.mistake(span, message));
        }
        let flags = [definition::<ClassArguments>(), definition::<ProblemArguments>()];
        let keys: Vec<_> =
            flags.iter().flat_map(clap::Command::get_arguments).map(key_of).collect();
        let hint =
            text::did_you_mean(key, keys.iter().map(String::as_str).chain(["problem", "path"]));
        Err(self.mistake(span, &format!("unknown key `{key}`{hint}")))
    }

    fn set<T: Args + FromArgMatches>(
        &self,
        settings: &mut Settings,
        flag: &Arg,
        value: &Spanned<DeValue>,
    ) -> Result<()> {
        let is_list = matches!(flag.get_action(), ArgAction::Append);
        let values = match value.get_ref() {
            DeValue::Boolean(is_on) if is_switch(flag) => Vec::from_iter(is_on.then_some(None)),
            _ if !flag.get_action().takes_values() => {
                return Err(self.mistake(value.span(), "expected true or false"));
            }
            // As a list of single flags, all but the last would be lost.
            DeValue::Array(_) if key_of(flag) == "compiler_flags" => {
                return Err(self.mistake(value.span(), "write the flags as one text"));
            }
            DeValue::Array(items) if is_list => items
                .iter()
                .map(|item| Ok(Some(self.located(flag, self.text(item)?))))
                .collect::<Result<_>>()?,
            DeValue::Table(table) if is_list => {
                let word = |(key, _, value): Pair| match value.get_ref() {
                    DeValue::Boolean(true) => Ok(Some(key.into())),
                    _ => Ok(Some(format!("{key}={}", self.text(value)?).into())),
                };
                pairs(table).map(word).collect::<Result<_>>()?
            }
            _ => vec![Some(self.located(flag, self.text(value)?))],
        };
        let mut alone = Settings::default();
        alone.set(flag, values);
        if let Err(error) = alone.parse::<T>() {
            let said = error.to_string().replace(&format!(" for '{flag}'"), "");
            return Err(self.mistake(value.span(), &said));
        }
        *settings = alone.over(settings);
        Ok(())
    }

    fn text(&self, value: &Spanned<DeValue>) -> Result<String> {
        match value.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Datetime(_) => {
                Ok(self.source[value.span()].replace('_', ""))
            }
            _ => Err(self.mistake(value.span(), "expected one text or number")),
        }
    }

    /// A path is relative to the file.
    fn located(&self, flag: &Arg, value: String) -> OsString {
        let path = self.folder.join(&value);
        let is_description_file = key_of(flag) == "input" && path.is_file();
        let is_path = takes_path(flag) && !value.starts_with("builtin:");
        if is_path || is_description_file { path.into() } else { value.into() }
    }
}

fn properties<T: Args>() -> Map<String, Value> {
    let property = |flag: &Arg| {
        let words = flag.get_possible_values();
        let mut types = vec!["string", "number"];
        types.extend(is_switch(flag).then_some("boolean"));
        if matches!(flag.get_action(), ArgAction::Append) {
            types.extend(["array", "object"]);
        }
        let mut schema = match &words[..] {
            _ if !flag.get_action().takes_values() => json!({ "type": "boolean" }),
            [] => json!({ "type": types }),
            _ => json!({ "enum": words.iter().map(|word| word.get_name()).collect::<Vec<_>>() }),
        };
        schema["description"] = flag.get_help().map(ToString::to_string).into();
        (key_of(flag), schema)
    };
    definition::<T>().get_arguments().map(property).collect()
}

pub(super) fn json_schema() -> Value {
    let (mut top, mut of_problem) =
        (properties::<ClassArguments>(), properties::<ProblemArguments>());
    top.extend(of_problem.clone());
    of_problem.insert(
        "path".to_owned(),
        json!({ "type": "string", "description": "A folder, a zip, or a bundled problem's id" }),
    );
    let table = |properties, required: &[&str]| {
        json!({
            "type": "object", "properties": properties, "required": required,
            "additionalProperties": false,
        })
    };
    top.insert("version".to_owned(), json!({ "const": VERSION }));
    let problems = json!({ "type": "array", "minItems": 1, "items": table(of_problem, &["path"]) });
    top.insert("problem".to_owned(), problems);
    let mut schema = table(top, &["version", "problem"]);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = FILE_NAME.into();
    schema
}
