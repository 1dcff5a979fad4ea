//! The built-in languages, with the user's `grader.toml` laid over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use toml::Spanned;

use super::language::{Language, Row};
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Bytes, OutsideAccess, Time};
use crate::base::suggestion::Suggestion;
use crate::base::text;
use crate::platform;

const BUILT_IN: &str = include_str!("languages.toml");
const FILE_NAME: &str = "grader.toml";
const PERSONAL_FILE: &str = "the grader.toml of your configuration folder";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    cache_size: Option<Bytes>,
    compile_time: Option<Time>,
    #[serde(default)]
    include: Vec<PathBuf>,
    library_checker: Option<PathBuf>,
    shared_folders: Option<Spanned<Vec<PathBuf>>>,
    template: Option<PathBuf>,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, Row>,
}

/// Whether a file of settings may name something to run outside the sandbox, as `locate` does.
#[derive(Clone, Copy, PartialEq)]
enum Trust {
    Full,
    /// It may have come with a download.
    SandboxOnly,
}

#[derive(Default)]
pub(crate) struct Settings {
    /// Later rows win an extension.
    pub languages: Vec<Language>,
    pub cache_size: Option<Bytes>,
    pub compile_time: Option<Time>,
    /// Folders of C and C++ headers, those of the nearest file first.
    pub libraries: Vec<PathBuf>,
    /// A clone of Library Checker's problems.
    pub library_checker: Option<PathBuf>,
    /// The source that each received problem starts with.
    pub template: Option<PathBuf>,
    outside: OutsideAccess,
    /// The `grader.toml` files that were read.
    pub files: Vec<PathBuf>,
}

/// Each built-in extension, with the id of its language.
static EXTENSIONS: OnceLock<Vec<(String, String)>> = OnceLock::new();

/// The id of the built-in language whose sources end in `extension`.
pub(crate) fn language_of_extension(extension: &str) -> Option<&'static str> {
    let all = EXTENSIONS.get().or_else(|| Settings::built_in().ok().and(EXTENSIONS.get()))?;
    all.iter().find(|(known, _)| known == extension).map(|(_, id)| id.as_str())
}

impl Settings {
    pub fn built_in() -> Result<Self> {
        let mut settings = Self::default();
        settings.extend(Path::new("languages.toml"), BUILT_IN, Trust::Full)?;
        let order: Vec<_> = settings.languages.iter().map(|language| language.id.clone()).collect();
        settings.extend(Path::new("languages.toml"), platform::SYSTEM_LANGUAGES, Trust::Full)?;
        settings.languages.sort_by_key(|language| order.iter().position(|id| *id == language.id));
        EXTENSIONS.get_or_init(|| {
            let own = settings.languages.iter().filter(|it| it.variant_of.is_none());
            own.flat_map(|it| it.extensions.iter().map(|end| (end.clone(), it.id.clone())))
                .collect()
        });
        Ok(settings)
    }

    /// Adds the user's own `grader.toml`, then the nearest in the current folder or above.
    pub fn load() -> Result<Self> {
        let mut settings = Self::built_in()?;
        let personal = dirs::config_dir().map(|folder| folder.join("grader").join(FILE_NAME));
        for (path, trust) in [(personal, Trust::Full), (nearest_file(), Trust::SandboxOnly)] {
            let Some(path) = path else { continue };
            if !path.exists() || settings.has_read(&path) {
                continue;
            }
            settings.extend(&path, &files::read_text(&path)?, trust)?;
            settings.files.push(path);
        }
        Ok(settings)
    }

    /// What problems may use outside their folders, when programs may also read `allow_read`.
    pub fn outside_access(&self, allow_read: &[PathBuf]) -> OutsideAccess {
        let readable = allow_read.iter().flat_map(|path| path.real_path()).collect();
        OutsideAccess { readable, ..self.outside.clone() }
    }

    fn has_read(&self, path: &Path) -> bool {
        self.files.iter().any(|read| read.real_path().ok() == path.real_path().ok())
    }

    /// A `grader.toml` in `folder` that is not among those read.
    pub fn unread_in(&self, folder: &Path) -> Option<PathBuf> {
        let path = folder.join(FILE_NAME);
        (path.is_file() && !self.has_read(&path)).then_some(path)
    }

    fn extend(&mut self, path: &Path, source: &str, trust: Trust) -> Result<()> {
        let file: File = files::parse_toml(path, source)?;
        self.cache_size = file.cache_size.or(self.cache_size);
        self.compile_time = file.compile_time.or(self.compile_time);
        let mut rows: Vec<_> = file.languages.into_iter().collect();
        rows.sort_by_key(|(id, _)| id.span().start);
        let folder = std::path::absolute(files::parent(path)).at(path)?;
        self.libraries.splice(0..0, file.include.iter().map(|path| resolve(&folder, path)));
        self.template = file.template.map(|path| resolve(&folder, &path)).or(self.template.take());
        let checkout = file.library_checker.map(|path| resolve(&folder, &path));
        self.library_checker = checkout.or(self.library_checker.take());
        if let Some(shared) = &file.shared_folders {
            if trust != Trust::Full {
                let why = format!("`shared_folders` is allowed only in {PERSONAL_FILE}");
                return Err(Error::at(&path.to_string_lossy(), source, shared.span(), &why));
            }
            self.outside.shared.extend(shared.get_ref().iter().map(|path| resolve(&folder, path)));
        }
        if trust != Trust::Full {
            let read = rows.iter().flat_map(|(_, row)| row.read.iter().flatten());
            let opened = file.include.iter().chain(read).map(|path| resolve(&folder, path));
            self.outside.opened.extend(opened.map(|path| (resolve(&folder, Path::new("")), path)));
        }
        for (id, row) in rows {
            let mut language = self
                .language_from(id.get_ref(), row, trust)
                .map_err(|why| Error::at(&path.to_string_lossy(), source, id.span(), &why))?;
            for readable in &mut language.read {
                *readable = resolve(&folder, readable);
            }
            if language.tool.contains(std::path::is_separator) && trust == Trust::SandboxOnly {
                language.tool =
                    files::normalize(&folder.join(&language.tool)).display().to_string();
            }
            self.languages.retain(|other| other.id != language.id);
            self.languages.push(language);
        }
        Ok(())
    }

    /// The language that `row` starts from, before any of its other keys apply.
    fn base_of(&self, id: &str, row: &mut Row) -> Result<Language, String> {
        let has_extensions = row.extensions.as_ref().is_some_and(|listed| !listed.is_empty());
        let mut language = match &row.like {
            Some(model) => self.by_id(model).map_err(|error| error.to_string())?.clone(),
            None => match self.by_id(id) {
                Ok(known) => known.clone(),
                Err(_) => Language { name: id.to_owned(), ..Language::default() },
            },
        };
        if has_extensions {
            // With other extensions it may be another language, which only borrows the commands.
            if row.like.is_some() {
                language.probe.clear();
            }
            language.variant_of = None;
        } else if row.like.is_some() && language.id != id {
            row.extensions = None;
            language.variant_of.get_or_insert(language.id.clone());
        }
        Ok(Language { id: id.to_owned(), ..language })
    }

    fn language_from(&self, id: &str, mut row: Row, trust: Trust) -> Result<Language, String> {
        let mut language = self.base_of(id, &mut row)?;
        if trust == Trust::SandboxOnly {
            if row.locate.is_some() {
                return Err(format!("`locate` is allowed only in {PERSONAL_FILE}"));
            }
            let mut tools = row.tool.iter().chain(row.alternatives.iter().flatten());
            if tools.any(|tool| {
                tool.contains(std::path::is_separator) || !tool.starts_with(&language.tool)
            }) {
                language.locate.0.clear();
            }
        }
        if row.compile.is_some() && row.like.is_some() {
            language.exact_compile.0.clear();
            language.warm_up.0.clear();
            language.system_flags.0.clear();
        }
        language.may_lack_sanitizers &= row.debug_flags.is_none();
        language.refine(row);
        let first_word = language.compile.0.first().or(language.run.0.first());
        if language.tool.is_empty() {
            language.tool =
                first_word.filter(|word| !word.starts_with('{')).cloned().unwrap_or_default();
        }
        if language.run.0.is_empty() || language.tool.is_empty() {
            return Err("a new language needs `run`, and `tool` if it uses {tool}".to_owned());
        }
        for extension in &mut language.extensions {
            *extension = extension.trim_start_matches('.').to_owned();
        }
        Ok(language)
    }

    pub fn by_id(&self, id: &str) -> Result<&Language> {
        let is_named = |language: &&Language| {
            language.id.eq_ignore_ascii_case(id) || language.name.eq_ignore_ascii_case(id)
        };
        self.languages.iter().find(is_named).ok_or_else(|| {
            let hint =
                text::did_you_mean(id, self.languages.iter().map(|language| language.id.as_str()));
            Error::of(ErrorKind::NoToolchain, format!("unknown language `{id}`{hint}"))
        })
    }

    pub fn by_extension(&self, path: &Path) -> Option<&Language> {
        let having = |wanted: &str| {
            self.languages
                .iter()
                .rev()
                .filter(|language| language.variant_of.is_none())
                .find(|language| language.extensions.iter().any(|known| known == wanted))
        };
        having(path.extension()?.to_str()?).or_else(|| having(&files::extension(path)))
    }

    /// Whether a file may hold a program that cannot be judged in this form.
    pub fn may_hide_source(&self, path: &Path) -> bool {
        match files::extension(path).as_str() {
            "txt" | "docx" | "rtf" | "pdf" => self.by_extension(&path.with_extension("")).is_some(),
            other => other == "ipynb",
        }
    }

    pub fn by_tool(&self, name: &str) -> Option<&Language> {
        self.languages.iter().find(|language| language.has_tool(name))
    }

    /// The sources right in `folder`. Shell scripts count only where there is no other.
    pub fn sources_in(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let language_of = |path: &Path| self.by_extension(path).map(|language| &*language.id);
        let mut sources = files::children(folder)?;
        sources.retain(|path| language_of(path).is_some() && path.is_file());
        sources.retain(|path| path.real_path().ok() != self.template || self.template.is_none());
        if sources.iter().any(|path| language_of(path) != Some("shell")) {
            sources.retain(|path| language_of(path) != Some("shell"));
        }
        Ok(sources)
    }

    /// Windows hides the `.txt` that Notepad adds to `main.cpp`. Reads after a complaint.
    pub fn advice_on_names(&self, names: &[PathBuf]) -> String {
        let meant = |name: &PathBuf| name.with_extension("");
        match names.iter().find(|name| {
            files::extension(name) == "txt" && self.by_extension(&meant(name)).is_some()
        }) {
            Some(name) => {
                format!("; rename {} to {}", files::name(name), files::name(&meant(name)))
            }
            None => String::new(),
        }
    }

    /// The one language that `sources`, the files of a folder, are written in.
    pub fn of_folder(&self, sources: &[PathBuf]) -> Result<&Language> {
        let mut found: Vec<_> = sources.iter().filter_map(|path| self.by_extension(path)).collect();
        found.sort_by_key(|language| &language.id);
        found.dedup_by_key(|language| &language.id);
        // A build script beside the sources does not make the program a shell program.
        if found.len() > 1 {
            found.retain(|language| language.id != "shell");
        }
        match found[..] {
            [language] => Ok(language),
            [] => Err(Error::of(ErrorKind::NoToolchain, "holds no source in a known language")),
            _ => {
                let names: Vec<_> = found.iter().map(|language| &language.name).collect();
                let names = text::some_of(&names);
                bail!(Suggestion::NameLanguage => "has sources in several languages: {names}")
            }
        }
    }
}

/// A path as a file of settings in `folder` means it.
fn resolve(folder: &Path, path: &Path) -> PathBuf {
    let path = match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    };
    path.real_path().unwrap_or(path)
}

/// Above the current folder only the user's own file counts, as anyone can write in some folders.
fn nearest_file() -> Option<PathBuf> {
    if Path::new(FILE_NAME).exists() {
        return Some(FILE_NAME.into());
    }
    let here = std::env::current_dir().ok()?;
    here.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| platform::is_users_own(path))
}
