//! Gathering a program's files. The compiler sees this copy and nothing else of the user's, so the
//! cache key covers exactly what is built, and an answer beside the source stays out of sight.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::candidate::MAX_TOTAL_BYTES;
use super::choice::{Chooser, NoChoice};
use super::includes::{self, Access, Followed, IncludeScope, MAX_FILES, clean_source, read_source};
use super::language::{Family, Language};
use super::libraries::Libraries;
use super::project::{self, MAX_OWN_FILES, ProjectFile};
use super::python;
use super::settings::Settings;
use super::sources::Sources;
use crate::error::{Context, Error, ErrorKind, Result, bail};
use crate::files::{self, RealPath};
use crate::model::{GraderFiles, SourceSpec};
use crate::remedy::Remedy;
use crate::text;

/// The files found so far, by their absolute paths.
struct Gathering<'a> {
    spec: &'a SourceSpec,
    settings: &'a Settings,
    is_folder: bool,
    folder: PathBuf,
    /// The language whose extensions its files have. For PyPy, that is Python.
    owner: &'a Language,
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Those that are handed to the compiler.
    units: Vec<PathBuf>,
    /// The problem's files that are no sources, each with its name in the working folder.
    data_files: Vec<(PathBuf, PathBuf)>,
    /// Those that its author did not write.
    given: Vec<PathBuf>,
    prelude: String,
}

pub(crate) fn gather(spec: &SourceSpec, settings: &Settings, access: &Access) -> Result<Sources> {
    let is_folder = spec.text.is_none() && spec.path.is_dir();
    if !is_folder || spec.jury.is_some() {
        return gather_all(spec, is_folder, settings, access);
    }
    let (chosen, passed_over) = choose_in_folder(spec, settings)?;
    Ok(Sources { passed_over, ..gather_all(&chosen, false, settings, access)? })
}

/// A project's program as a single file with its companions, and the sources that it leaves out.
fn choose_in_folder(spec: &SourceSpec, settings: &Settings) -> Result<(SourceSpec, Vec<PathBuf>)> {
    let listing = project::list(&spec.path.real_path().at(&spec.path)?);
    if listing.is_too_large {
        bail!("{}: more than {MAX_OWN_FILES} files", spec.label);
    }
    if let Some((name, why)) =
        listing.faults.iter().find(|(name, _)| settings.by_extension(name).is_some())
    {
        bail!("{}: {why}", spec.path.join(name).display());
    }
    let mut own: Vec<_> = listing.files.iter().collect();
    if let Some(id) = &spec.language {
        let wanted = &settings.by_id(id)?.extensions;
        let extensions_of =
            |file: &ProjectFile| Some(&settings.by_extension(&file.path)?.extensions);
        own.retain(|file| wanted.is_empty() || extensions_of(file) == Some(wanted));
    }
    let problem = text::words(&spec.problem).concat();
    let is_named = |file: &ProjectFile| text::words(&files::stem(&file.name)).concat() == problem;
    let chooser = Chooser {
        settings,
        is_named: &is_named,
        has_driver: !spec.grader_files.is_empty(),
        languages: &spec.rules.languages,
    };
    let choice =
        chooser.choose(&own, &[]).map_err(|why| no_choice(&why, settings).within(&spec.label))?;
    let SourceSpec { path, home, companions, attachments, .. } = choice.source;
    Ok((SourceSpec { path, home, companions, attachments, ..spec.clone() }, choice.passed_over))
}

fn no_choice(why: &NoChoice, settings: &Settings) -> Error {
    match why {
        NoChoice::NoSource(names) => {
            Error::of(ErrorKind::NoToolchain, format!("{why}{}", settings.advice_on_names(names)))
        }
        NoChoice::Ambiguous(names) => match settings.of_folder(names) {
            Ok(_) => Error::new(format!(
                "could start in any of {}; name one of them main",
                text::some_paths(names)
            )),
            Err(mixed) => mixed,
        },
        NoChoice::TooLarge => Error::new(why),
    }
}

/// A single file with what `spec` names beside it, or everything in the folder of a problem's own
/// program.
fn gather_all(
    spec: &SourceSpec,
    is_folder: bool,
    settings: &Settings,
    access: &Access,
) -> Result<Sources> {
    let folder = if is_folder { &spec.path } else { files::parent(&spec.path) };
    let folder = match spec.text {
        Some(_) => folder.real_path().or_else(|_| std::path::absolute(folder)),
        None => folder.real_path(),
    };
    let folder = folder.at(&spec.path)?;
    let names = if is_folder {
        files::walk(&folder)?
    } else {
        [&[spec.path.file_name().unwrap_or_default().into()], &spec.companions[..]].concat()
    };
    let written_in = match (&spec.language, is_folder) {
        (Some(id), _) => settings.by_id(id)?,
        (None, true) => settings.of_folder(&names).context(&spec.label)?,
        (None, false) => {
            settings.by_extension(&spec.path).ok_or_else(|| unknown_language(spec, settings))?
        }
    };
    let owner = match &written_in.variant_of {
        Some(id) => settings.by_id(id)?,
        None if written_in.extensions.is_empty() && is_folder => {
            settings.of_folder(&names).context(&spec.label)?
        }
        None => written_in,
    };
    let (contents, units, data_files, given, prelude) = Default::default();
    let mut gathering = Gathering {
        spec,
        settings,
        is_folder,
        folder,
        owner,
        contents,
        units,
        data_files,
        given,
        prelude,
    };
    gathering.read_own_files(&names)?;
    let Some(first) = gathering.units.first().cloned() else {
        bail!("{}: holds no {} source", spec.label, owner.name)
    };
    let language = match spec.language {
        Some(_) => written_in,
        None => by_shebang(&gathering.contents[&first], settings).unwrap_or(written_in),
    };
    let own_name = gathering.add_grader_files(language)?;
    let includes = gathering.follow_includes(&first, access)?;
    gathering.add_package_starter(&first);
    Ok(gathering.finish(language, &first, own_name, includes))
}

impl Gathering<'_> {
    fn is_unit(&self, path: &Path) -> bool {
        let language = self.settings.by_extension(path);
        language.is_some_and(|language| language.extensions == self.owner.extensions)
    }

    fn read_own_files(&mut self, names: &[PathBuf]) -> Result<()> {
        let jury = self.spec.jury.as_deref();
        let mut total_bytes = 0;
        for name in names {
            let path = self.folder.join(name);
            let is_unit = !self.is_folder || self.is_unit(&path);
            let is_source = is_unit || includes::is_header(&path);

            let content = match &self.spec.text {
                Some(text) if self.units.is_empty() => clean_source(text, jury),
                _ if is_source => read_source(&path, jury)?,
                _ => files::read(&path)?,
            };
            total_bytes += content.len();
            if self.contents.len() >= MAX_FILES || total_bytes > MAX_TOTAL_BYTES {
                let (label, mib) = (&self.spec.label, MAX_TOTAL_BYTES >> 20);
                bail!("{label}: more than {MAX_FILES} source files, or {mib} MiB of them");
            }
            if is_unit {
                self.units.push(path.clone());
            }
            self.contents.insert(path, content);
        }
        for path in &self.spec.attachments {
            self.contents.insert(path.clone(), read_source(path, jury)?);
        }
        Ok(())
    }

    /// Lays the problem's files for this language over the submission's. Returns the name that
    /// they need it to have.
    fn add_grader_files(&mut self, language: &Language) -> Result<Option<String>> {
        let those_for = |id: Option<&str>| -> Vec<&GraderFiles> {
            self.spec.grader_files.iter().filter(|files| files.language.as_deref() == id).collect()
        };
        let by_nearness = [Some(language.id.as_str()), Some(&self.owner.id), None].map(those_for);
        let chosen = by_nearness.into_iter().find(|sets| !sets.is_empty()).unwrap_or_default();
        self.prelude = chosen.iter().map(|set| set.prelude.as_str()).collect();
        if let Some(own) = self.contents.get_mut(&self.units[0]) {
            own.splice(0..0, self.prelude.bytes());
        }
        let mut units = Vec::new();
        let with_set = chosen.iter().flat_map(|set| set.files.iter().map(move |file| (set, file)));
        for (set, (name, origin)) in with_set {
            let path = self.folder.join(name);
            let content =
                if self.settings.by_extension(&path).is_some() || includes::is_header(&path) {
                    read_source(origin, self.spec.jury.as_deref())?
                } else {
                    self.data_files.push((name.clone(), path.clone()));
                    files::read(origin)?
                };
            self.contents.insert(path.clone(), content);
            self.given.push(path.clone());
            if self.is_unit(&path) && !set.are_only_copied {
                self.units.retain(|unit| *unit != path);
                units.push(path);
            }
        }
        // The problem's files come first, so that its `main` wins.
        self.units.splice(0..0, units);
        Ok(chosen.iter().find_map(|set| set.submission_name.clone()))
    }

    fn add_package_starter(&mut self, first: &Path) {
        if self.owner.id == "python"
            && self.spec.grader_files.is_empty()
            && !self.spec.companions.is_empty()
            && let Some((path, script)) = python::package_starter(first, &self.contents[first])
        {
            self.units.insert(0, path.clone());
            self.given.push(path.clone());
            self.contents.insert(path, script);
        }
    }

    fn library_folders(&self) -> Vec<PathBuf> {
        match self.owner.family {
            Some(Family::C) => {
                [&self.spec.options.libraries[..], &self.settings.libraries].concat()
            }
            _ => Vec::new(),
        }
    }

    fn follow_includes(&mut self, first: &Path, access: &Access) -> Result<Followed> {
        let home = match &self.spec.home {
            Some(home) => Some(home.real_path().at(home)?),
            None if self.spec.text.is_some() => None,
            None => Some(self.folder.clone()),
        };
        let (jury, libraries) = (self.spec.jury.as_deref(), &self.library_folders());
        let scope = IncludeScope { home: home.as_deref(), access, jury, libraries };
        match self.owner.family {
            Some(Family::C) => scope.follow(&mut self.contents, &self.folder),
            None if !self.is_folder => scope.follow_imports(&mut self.contents, first),
            _ => Ok(Followed::default()),
        }
    }

    /// Makes the paths relative to the deepest folder that holds them all.
    fn finish(
        self,
        language: &Language,
        first: &PathBuf,
        own_name: Option<String>,
        mut includes: Followed,
    ) -> Sources {
        let libraries = Libraries::reached_by(self.contents.values(), self.library_folders());
        let Self { spec, is_folder, folder, contents, units, data_files, given, prelude, .. } =
            self;
        let holds_all = |base: &&Path| contents.keys().all(|path| path.starts_with(base));
        let base = folder.ancestors().find(holds_all).unwrap_or(&folder);
        let relative = |path: &PathBuf| path.strip_prefix(base).unwrap_or(path).to_owned();
        includes.search_folders = includes.search_folders.iter().map(relative).collect();
        let mut sources = Sources {
            language: language.clone(),
            origins: contents.keys().chain(libraries.headers.keys()).cloned().collect(),
            files: contents.into_iter().map(|(path, content)| (relative(&path), content)).collect(),
            units: units.iter().map(relative).collect(),
            main: PathBuf::new(),
            entry: String::new(),
            data_files: data_files
                .iter()
                .map(|(name, path)| (name.clone(), relative(path)))
                .collect(),
            given: given.iter().map(relative).collect(),
            prelude,
            renamed: Vec::new(),
            passed_over: Vec::new(),
            includes,
            libraries,
        };
        let own = units.iter().position(|unit| unit == first).unwrap_or(0);
        if let Some(name) = own_name {
            sources.rename(own, &name);
        }
        sources.choose_entry(spec, is_folder, own);
        sources
    }
}

/// `#!/usr/bin/env pypy3` chooses among the languages that share an extension.
fn by_shebang<'a>(source: &[u8], settings: &'a Settings) -> Option<&'a Language> {
    let line = source.strip_prefix(b"#!")?.lines().next()?.to_str().ok()?;
    // `python2.7` is a version of `python2`.
    line.split([' ', '/']).find_map(|word| settings.by_tool(word.split('.').next()?))
}

fn unknown_language(spec: &SourceSpec, settings: &Settings) -> Error {
    let message = format!(
        "{}: neither executable nor in a built-in language or one from grader.toml{}",
        spec.label,
        settings.advice_on_names(std::slice::from_ref(&spec.path))
    );
    Error::of(ErrorKind::NoToolchain, message).with(Remedy::NameLanguage)
}
