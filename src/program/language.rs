//! The language table: built-in rows, with the user's `grader.toml` laid over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use crate::error::{Error, Kind, Result, bail};
use crate::model::{Bytes, Time};
use crate::{files, text};

const BUILT_IN: &str = include_str!("languages.toml");
const FILE_NAME: &str = "grader.toml";

/// Rules that a table cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    /// Headers named by `#include` belong to the program.
    C,
    /// The source decides the file's name and the class to start.
    Java,
}

/// Defines a row as the file has it, every key optional, and the complete row that it refines.
macro_rules! language {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Language {
            pub id: String,
            $($(#[$doc])* pub $key: $type,)*
        }

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Row {
            like: Option<String>,
            $($key: Option<$type>,)*
        }

        impl Language {
            fn refine(&mut self, row: Row) {
                $(if let Some(value) = row.$key {
                    self.$key = value;
                })*
            }
        }
    };
}

language! {
    name: String,
    extensions: Vec<String>,
    tool: String,
    /// Tried when `tool` is not installed.
    alternatives: Vec<String>,
    /// Prints where the toolchain really is, behind any shim.
    locate: Words,
    family: Option<Family>,
    compile: Words,
    run: Words,
    flags: Words,
    debug_flags: Words,
    precompile: String,
    single_name: String,
    environment: Vec<String>,
    read: Vec<PathBuf>,
    extra_memory: Option<Bytes>,
    out_of_memory: String,
}

/// A command line, written as one text and split like a shell's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Line")]
pub(crate) struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a command line, as a text or a list of words")]
enum Line {
    Text(String),
    List(Vec<String>),
}

impl TryFrom<Line> for Words {
    type Error = &'static str;

    fn try_from(line: Line) -> Result<Self, Self::Error> {
        match line {
            Line::Text(text) => shlex::split(&text).map(Self).ok_or("a quotation mark is not closed"),
            Line::List(words) => Ok(Self(words)),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    cache_size: Option<Bytes>,
    compile_time: Option<Time>,
    #[serde(default, alias = "language")]
    languages: BTreeMap<Spanned<String>, Row>,
}

#[derive(Default)]
pub(crate) struct Settings {
    /// Later rows win an extension.
    pub languages: Vec<Language>,
    pub cache_size: Option<Bytes>,
    pub compile_time: Option<Time>,
    /// The `grader.toml` files that were read.
    pub files: Vec<PathBuf>,
}

impl Settings {
    /// Reads the user's own `grader.toml`, then the one in the current folder.
    pub fn load() -> Result<Self> {
        let mut settings = Self::default();
        settings.extend(Path::new("languages.toml"), BUILT_IN)?;
        let personal = dirs::config_dir().map(|folder| folder.join("grader").join(FILE_NAME));
        for path in personal.into_iter().chain([FILE_NAME.into()]).filter(|path| path.exists()) {
            settings.extend(&path, &files::read_text(&path)?)?;
            settings.files.push(path);
        }
        Ok(settings)
    }

    fn extend(&mut self, path: &Path, source: &str) -> Result<()> {
        let file: File = files::parse_toml(path, source)?;
        self.cache_size = file.cache_size.or(self.cache_size);
        self.compile_time = file.compile_time.or(self.compile_time);
        let mut rows: Vec<_> = file.languages.into_iter().collect();
        rows.sort_by_key(|(id, _)| id.span().start);
        for (id, row) in rows {
            let mistake = |message: &str| Error::at(&path.to_string_lossy(), source, id.span(), message);
            let mut language = match &row.like {
                Some(model) => self.by_id(model).map_err(|error| mistake(&error.to_string()))?.clone(),
                None => self
                    .by_id(id.get_ref())
                    .cloned()
                    .unwrap_or(Language { name: id.to_string(), ..Language::default() }),
            };
            language.id = id.to_string();
            // This file may have come with a download, and `locate` runs outside the sandbox.
            if path == Path::new(FILE_NAME) {
                if row.locate.is_some() {
                    return Err(mistake(
                        "`locate` is allowed only in the grader.toml of your configuration folder",
                    ));
                }
                let mut tools = row.tool.iter().chain(row.alternatives.iter().flatten());
                if tools.any(|tool| tool.contains('/') || !tool.starts_with(&language.tool)) {
                    language.locate.0.clear();
                }
            }
            language.refine(row);
            let first_word = language.compile.0.first().or(language.run.0.first());
            if language.tool.is_empty() {
                language.tool = first_word.filter(|word| !word.starts_with('{')).cloned().unwrap_or_default();
            }
            if language.run.0.is_empty() || language.tool.is_empty() {
                return Err(mistake("a new language needs `run`, and `tool` if it uses {tool}"));
            }
            for extension in &mut language.extensions {
                *extension = extension.trim_start_matches('.').to_owned();
            }
            for folder in &mut language.read {
                *folder = std::path::absolute(files::parent(path).join(&folder)).map_err(Error::new)?;
            }
            self.languages.retain(|other| other.id != language.id);
            self.languages.push(language);
        }
        Ok(())
    }

    pub fn by_id(&self, id: &str) -> Result<&Language> {
        let is_named = |language: &&Language| {
            language.id.eq_ignore_ascii_case(id) || language.name.eq_ignore_ascii_case(id)
        };
        self.languages.iter().find(is_named).ok_or_else(|| {
            let hint = text::suggestion(id, self.languages.iter().map(|language| language.id.as_str()));
            Error::of(Kind::NoToolchain, format!("unknown language `{id}`{hint}"))
        })
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        let having = |wanted: &str| {
            self.languages
                .iter()
                .rev()
                .find(|language| language.extensions.iter().any(|known| known == wanted))
        };
        having(path.extension()?.to_str()?).or_else(|| having(&files::extension(path)))
    }

    pub fn by_tool(&self, name: &str) -> Option<&Language> {
        self.languages.iter().find(|language| language.tool == name)
    }

    /// The one language that `sources`, the files of `folder`, are written in.
    pub fn of_folder(&self, folder: &str, sources: &[PathBuf]) -> Result<&Language> {
        let mut found: Vec<_> = sources.iter().filter_map(|path| self.by_extension(path)).collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        // A build script beside the sources does not make the program a shell program.
        if found.len() > 1 {
            found.retain(|language| language.id != "shell");
        }
        match found[..] {
            [language] => Ok(language),
            [] => Err(Error::of(Kind::NoToolchain, format!("{folder}: holds no source in a known language"))),
            _ => {
                let names: Vec<_> = found.iter().map(|language| &language.name).collect();
                bail!("{folder}: mixes {}; choose one with --language", text::some_of(&names))
            }
        }
    }
}
