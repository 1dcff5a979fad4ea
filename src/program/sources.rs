//! Gathering a program's files. The compiler sees this copy and nothing else of the user's, so
//! the cache key covers exactly what is built, and an answer beside the source stays out of sight.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::includes::{self, Followed, Reach};
use super::java;
use super::language::{Family, Language, Settings};
use crate::error::{Context, Error, Kind, Result, bail};
use crate::model::{Jury, SourceSpec};
use crate::{files, text};

pub(super) const MAX_FILES: usize = 2000;
const MAX_TOTAL_BYTES: usize = 64 << 20;

pub(crate) struct Sources {
    pub language: Language,
    /// By relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Those that are handed to the compiler.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    pub(super) entry: String,
    /// Each file that had to be renamed: its new name, and the user's.
    pub renamed: Vec<(String, String)>,
    /// Where the originals are.
    pub origins: Vec<PathBuf>,
    pub(super) includes: Followed,
}

pub(super) fn read(path: &Path, jury: Option<&Jury>) -> Result<Vec<u8>> {
    let source = text::unix(&files::read(path)?);
    Ok(match jury {
        Some(jury) => jury.substitute(source),
        None => source,
    })
}

impl Sources {
    /// `open` are the folders from which anything may be included.
    pub fn gather(spec: &SourceSpec, settings: &Settings, open: &[PathBuf]) -> Result<Self> {
        let jury = spec.jury.as_deref();
        let is_folder = spec.path.is_dir();
        let folder =
            if is_folder { &spec.path } else { files::parent(&spec.path) }.canonicalize().at(&spec.path)?;
        let names = if is_folder {
            files::walk(&folder)?
        } else {
            [&[spec.path.file_name().unwrap_or_default().into()], &spec.companions[..]].concat()
        };
        let written_in = match (&spec.language, is_folder) {
            (Some(id), _) => settings.by_id(id)?,
            (None, true) => settings.of_folder(&spec.label, &names)?,
            (None, false) => settings.by_extension(&spec.path).ok_or_else(|| unknown_language(spec))?,
        };
        // PyPy has no extension of its own, and takes Python's files.
        let owner = if written_in.extensions.is_empty() && is_folder {
            settings.of_folder(&spec.label, &names)?
        } else {
            written_in
        };
        let is_unit = |path: &Path| {
            settings.by_extension(path).is_some_and(|language| language.extensions == owner.extensions)
        };

        let mut contents = BTreeMap::new();
        let mut units = Vec::new();
        let mut total_bytes = 0;
        for path in names.iter().map(|name| folder.join(name)) {
            let is_unit = !is_folder || is_unit(&path);
            if is_unit || (owner.family == Some(Family::C) && includes::is_header(&path)) {
                if is_folder && jury.is_none() && !path.canonicalize().at(&path)?.starts_with(&folder) {
                    bail!("{}: a link that leads out of the submission", path.display());
                }
                let content = read(&path, jury)?;
                total_bytes += content.len();
                if contents.len() >= MAX_FILES || total_bytes > MAX_TOTAL_BYTES {
                    bail!(
                        "{}: more than {MAX_FILES} source files, or {} MiB of them",
                        spec.label,
                        MAX_TOTAL_BYTES >> 20
                    );
                }
                contents.insert(path.clone(), content);
                units.extend(is_unit.then_some(path));
            }
        }
        let Some(first) = units.first().cloned() else {
            bail!("{}: holds no {} source", spec.label, owner.name)
        };
        let language = if spec.language.is_some() {
            written_in
        } else {
            by_shebang(&contents[&first], settings).unwrap_or(written_in)
        };

        let is_for = |id: Option<&str>| {
            spec.extras.iter().filter(|extra| extra.language.as_deref() == id).collect::<Vec<_>>()
        };
        let extras = [Some(language.id.as_str()), Some(&owner.id), None]
            .map(is_for)
            .into_iter()
            .find(|extras| !extras.is_empty());
        let mut extra_units = Vec::new();
        for (name, origin) in extras.iter().flatten().flat_map(|extra| &extra.files) {
            let path = folder.join(name);
            contents.insert(path.clone(), read(origin, jury)?);
            if is_unit(&path) {
                units.retain(|unit| *unit != path);
                extra_units.push(path);
            }
        }
        // The problem's files come first, so that its `main` wins.
        units.splice(0..0, extra_units);

        let home = spec.home.as_ref().map_or(Ok(folder.clone()), |home| home.canonicalize().at(home))?;
        let includes = match owner.family {
            Some(Family::C) => Reach { home: &home, open, jury }.follow(&mut contents, &folder)?,
            None if !is_folder => Reach { home: &home, open, jury }.follow_imports(&mut contents, &first)?,
            _ => Followed::default(),
        };
        let base = folder
            .ancestors()
            .find(|base| contents.keys().all(|path| path.starts_with(base)))
            .unwrap_or(&folder);
        let relative = |path: &PathBuf| path.strip_prefix(base).unwrap_or(path).to_owned();
        let mut sources = Self {
            language: language.clone(),
            origins: contents.keys().cloned().collect(),
            files: contents.into_iter().map(|(path, content)| (relative(&path), content)).collect(),
            units: units.iter().map(relative).collect(),
            main: PathBuf::new(),
            entry: String::new(),
            renamed: Vec::new(),
            includes,
        };
        sources.choose_entry(spec, is_folder)?;
        Ok(sources)
    }

    fn choose_entry(&mut self, spec: &SourceSpec, is_folder: bool) -> Result<()> {
        let wanted = spec.entry.as_deref();
        if self.units.len() == 1 && !self.language.single_name.is_empty() {
            self.rename(0, &self.language.single_name.clone());
        } else if let (false, None, Some(extension)) =
            (is_folder, self.units[0].extension(), self.language.extensions.first())
        {
            self.rename(0, &format!("{}.{extension}", files::name(&self.units[0])));
        }
        let mut main_classes = Vec::new();
        if self.language.family == Some(Family::Java) {
            for index in 0..self.units.len() {
                let content = self.files.entry(self.units[index].clone()).or_default();
                // javac refuses even a comment that was saved in another encoding.
                let source = String::from_utf8_lossy(content).into_owned();
                let outline = java::outline(&source);
                *content = source.into_bytes();
                self.rename(
                    index,
                    &format!(
                        "{}.java",
                        outline.public_type.unwrap_or_else(|| files::stem(&self.units[index]))
                    ),
                );
                main_classes.extend(outline.main_classes);
            }
        }
        let listed: Vec<_> = self.units.iter().map(|unit| (unit.as_path(), &self.files[unit][..])).collect();
        let starts: Vec<_> =
            self.language.starts(&listed).into_iter().map(|index| &self.units[index]).collect();
        let named = wanted.and_then(|wanted| self.units.iter().find(|unit| unit.ends_with(wanted)));
        // The formats that problems come in take the first file when in doubt.
        if named.is_none()
            && starts.len() > 1
            && is_folder
            && spec.jury.is_none()
            && self.language.is_script()
        {
            let names: Vec<_> = starts.iter().map(|path| path.display().to_string()).collect();
            bail!("{}: could start in any of {}; name one of them main", spec.label, text::some_of(&names));
        }
        let is_plain_file = !is_folder && spec.extras.is_empty();
        self.main =
            named.or(starts.first().copied().filter(|_| !is_plain_file)).unwrap_or(&self.units[0]).clone();
        let named_like_main =
            main_classes.iter().find(|class| class.rsplit('.').next() == Some(&files::stem(&self.main)));
        self.entry = wanted
            .or(named_like_main.or(main_classes.first()).map(String::as_str))
            .map_or(files::stem(&self.main), str::to_owned);
        Ok(())
    }

    /// What to tell someone whose program names a file that exists but is not copied with it.
    pub fn hidden_files_hint(&self) -> Option<String> {
        let names: Vec<_> = self
            .includes
            .refused
            .iter()
            .map(|name| text::escape(name.as_os_str().as_encoded_bytes()))
            .collect();
        (!names.is_empty()).then(|| {
            format!(
                "the sandbox hides {}; submit the whole folder, or add --allow-read for it",
                text::some_of(&names)
            )
        })
    }

    /// Each file by the name that the user knows.
    pub fn as_handed_in(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.files
            .iter()
            .map(|(name, content)| (replace_all(&name.to_string_lossy(), &self.renamed), &content[..]))
    }

    /// How messages name the files when they lie in `folder`, each with the user's name.
    pub(super) fn aliases(&self, folder: &Path) -> Vec<(String, String)> {
        let plain = self
            .files
            .keys()
            .map(|name| (folder.join(name).display().to_string(), name.display().to_string()));
        plain.chain(self.renamed.iter().cloned()).collect()
    }

    fn rename(&mut self, unit: usize, name: &str) {
        let (old, new) = (self.units[unit].clone(), self.units[unit].with_file_name(name));
        if !self.files.contains_key(&new) {
            let content = self.files.remove(&old).unwrap_or_default();
            self.files.insert(new.clone(), content);
            self.units[unit] = new;
            self.renamed.push((name.to_owned(), files::name(&old)));
        }
    }
}

pub(super) fn replace_all(message: &str, pairs: &[(String, String)]) -> String {
    pairs.iter().fold(message.to_owned(), |message, (ours, theirs)| message.replace(ours, theirs))
}

/// `#!/usr/bin/env pypy3` chooses among the languages that share an extension.
fn by_shebang<'a>(source: &[u8], settings: &'a Settings) -> Option<&'a Language> {
    let line = source.strip_prefix(b"#!")?.lines().next()?.to_str().ok()?;
    line.split([' ', '/']).find_map(|word| settings.by_tool(word))
}

fn unknown_language(spec: &SourceSpec) -> Error {
    let message = format!(
        "{}: neither executable nor in a known language; try --language or --command, or add one in grader.toml",
        spec.label
    );
    Error::of(Kind::NoToolchain, message)
}
