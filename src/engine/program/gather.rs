//! Gathering a program's files. The compiler sees this copy and nothing else of the user's, so the
//! cache key covers exactly what is built, and an answer beside the source stays out of sight.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::candidate::require_room;
use super::data;
use super::folder::{choose_in_folder, is_project_folder};
use super::includes::{self, Access, Followed, IncludeScope, clean_source, read_source};
use super::language::{Family, Language};
use super::libraries::Libraries;
use super::packages::{Packages, jars, rust_modules};
use super::settings::Settings;
use super::sources::Sources;
use super::{imports, python};
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{GraderFiles, SourceSpec};
use crate::base::suggestion::Suggestion;

/// The files found so far, by their absolute paths.
struct Gathering<'a> {
    spec: &'a SourceSpec,
    settings: &'a Settings,
    is_folder: bool,
    folder: PathBuf,
    /// The language whose extensions its files have. For PyPy, that is Python.
    owner: &'a Language,
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are handed to the compiler.
    units: Vec<PathBuf>,
    /// The files that are no sources, each with its name in the working folder.
    data_files: Vec<(PathBuf, PathBuf)>,
    /// The data files that its author handed in.
    own_data: Vec<PathBuf>,
    /// The files that its author did not write.
    given: Vec<PathBuf>,
    replaced: Vec<PathBuf>,
    prelude: String,
    packages: Packages,
    jars: Vec<PathBuf>,
    /// Where the compiler looks for the Java sources that are no units.
    java_roots: Vec<PathBuf>,
}

pub(crate) fn gather(spec: &SourceSpec, settings: &Settings, access: &Access) -> Result<Sources> {
    if is_project_folder(spec) {
        return gather(&choose_in_folder(spec, settings)?.source, settings, access);
    }
    // Only a problem's own program is a whole folder here. Any other is a file with its companions.
    let is_folder = spec.text.is_none() && spec.path.is_dir();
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
    let mut gathering = Gathering::new(spec, settings, is_folder, folder, owner);
    gathering.read_own_files(&names)?;
    let Some(first) = gathering.units.first().cloned() else {
        bail!("{}: holds no {} source", spec.label, owner.name)
    };
    let language = match spec.language {
        Some(_) => written_in,
        None => by_shebang(&gathering.contents[&first], settings).unwrap_or(written_in),
    };
    gathering.add_own_data(&first)?;
    let own_name = gathering.add_grader_files(language)?;
    let mut language = language.clone();
    let includes = gathering.follow_includes(&first, access, &mut language)?;
    gathering.add_package_starter(&first);
    Ok(gathering.finish(language, &first, own_name, includes))
}

impl<'a> Gathering<'a> {
    fn new(
        spec: &'a SourceSpec,
        settings: &'a Settings,
        is_folder: bool,
        folder: PathBuf,
        owner: &'a Language,
    ) -> Self {
        let (contents, units, data_files, own_data, given, prelude) = Default::default();
        Self {
            spec,
            settings,
            is_folder,
            folder,
            owner,
            contents,
            units,
            data_files,
            own_data,
            given,
            replaced: Vec::new(),
            prelude,
            packages: Packages::None,
            jars: Vec::new(),
            java_roots: Vec::new(),
        }
    }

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
            require_room(self.spec, "source files", self.contents.len(), total_bytes)?;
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

    /// Each data file lies in its place beside the sources, and also in the working folder.
    fn add_own_data(&mut self, first: &Path) -> Result<()> {
        let is_data = |path: &Path| {
            self.settings.by_extension(path).is_none()
                && !includes::is_header(path)
                && path != first
        };
        let mut paths = match &self.spec.jury {
            None => self.spec.data.clone(),
            Some(_) if self.is_folder => {
                let sources: Vec<_> = self.units.iter().map(|it| &self.contents[it][..]).collect();
                data::among(self.contents.keys().map(PathBuf::as_path), &sources).given
            }
            Some(_) => data::named_in(&self.contents[first], &self.folder),
        };
        paths.retain(|path| is_data(path));
        let home = self.spec.home.as_ref().and_then(|home| home.real_path().ok());
        let home = home.unwrap_or(self.folder.clone());
        let mut bytes = 0;
        for path in paths {
            let content = files::read(&path)?;
            bytes += content.len();
            require_room(self.spec, "data files", self.own_data.len(), bytes)?;
            let names = data::working_names(&path, &self.folder, &home);
            self.data_files.extend(names.map(|name| (name, path.clone())));
            self.own_data.push(path.clone());
            self.contents.insert(path, content);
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
            if language.family == Some(Family::Java) && jars::is_jar(origin) {
                self.jars.push(origin.real_path().at(origin)?);
                continue;
            }
            let content =
                if self.settings.by_extension(&path).is_some() || includes::is_header(&path) {
                    read_source(origin, self.spec.jury.as_deref())?
                } else {
                    self.data_files.push((name.clone(), path.clone()));
                    files::read(origin)?
                };
            let is_authors = !self.spec.companions.is_empty() || self.spec.home.is_some();
            let is_changed = |it: Vec<u8>| it.trim_ascii() != content.trim_ascii();
            if is_authors && read_source(&path, None).is_ok_and(is_changed) {
                self.replaced.push(name.clone());
            }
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
        if self.owner.id != "python" || !self.spec.grader_files.is_empty() {
            return;
        }
        let is_apart = |path: &PathBuf| {
            !path.starts_with(&self.folder) || path.starts_with(self.folder.join("src"))
        };
        let starter = match &self.spec.repository {
            Some(root) if self.contents.keys().any(is_apart) => {
                python::repository_starter(root, first)
            }
            _ if self.spec.companions.is_empty() => None,
            _ => python::package_starter(first, &self.contents[first]),
        };
        if let Some((path, script)) = starter {
            self.units.insert(0, path.clone());
            self.given.push(path.clone());
            self.contents.insert(path, script);
        }
    }

    fn library_folders(&self) -> Vec<PathBuf> {
        match self.spec.options.ignores_libraries {
            true => Vec::new(),
            false => [&self.spec.options.libraries[..], &self.settings.libraries].concat(),
        }
    }

    /// The folder in which any header may be included.
    fn home(&self) -> Option<PathBuf> {
        match &self.spec.home {
            Some(home) => home.real_path().ok(),
            None => self.spec.text.is_none().then(|| self.folder.clone()),
        }
    }

    /// The folders that may have a `lib` or a list of dependencies, from the nearest one up.
    fn project_folders(&self, first: &Path) -> Vec<PathBuf> {
        let Some(home) = self.home() else { return Vec::new() };
        let root = imports::java_root(first, &self.contents[first]);
        // Maven keeps its sources in `src/main/java`.
        let above_sources = root.ancestors().take(3).find(|it| it.ends_with("src"));
        let top = above_sources.and_then(Path::parent).unwrap_or(root);
        let top = if self.spec.looks_upward && home.starts_with(top) { top } else { &home };
        let levels = self.folder.ancestors().take_while(|it| it.starts_with(top));
        levels.map(Path::to_owned).chain(self.spec.repository.clone()).collect()
    }

    fn follow_includes(
        &mut self,
        first: &Path,
        access: &Access,
        language: &mut Language,
    ) -> Result<Followed> {
        let (home, libraries, spec) = (self.home(), &self.library_folders(), self.spec);
        let scope = &IncludeScope {
            home: home.as_deref(),
            access,
            jury: spec.jury.as_deref(),
            libraries,
            repository: spec.repository.as_deref(),
            project: None,
            looks_upward: spec.looks_upward,
        };
        let of_manifest = match self.owner.id.as_str() {
            "rust" => Packages::of_rust(scope, &mut self.contents, first, language)?,
            "go" if !self.is_folder => Packages::of_go(scope, &mut self.contents, first)?,
            _ => None,
        };
        if let Some((packages, followed)) = of_manifest {
            if let Packages::Go(_) = packages {
                self.units.retain(|unit| unit.parent() == first.parent());
            }
            self.packages = packages;
            return Ok(followed);
        }
        match self.owner.family {
            Some(Family::C) => scope.follow(&mut self.contents, &self.folder),
            _ if self.is_folder => Ok(Followed::default()),
            _ => self.follow_imports(scope, first),
        }
    }

    /// A project's sources are chosen already, so only a single file is followed into packages.
    fn follow_imports(&mut self, scope: &IncludeScope, first: &Path) -> Result<Followed> {
        let is_single = self.spec.home.is_none() && self.spec.jury.is_none();
        let is_java = self.owner.family == Some(Family::Java);
        let own =
            if is_java { imports::java_root(first, &self.contents[first]) } else { &self.folder };
        let sources =
            scope.repository.map(|it| it.join("src")).filter(|it| !is_java && it.is_dir());
        let roots: Vec<_> =
            [own].into_iter().chain(scope.repository).chain(sources.as_deref()).collect();
        let (count, python) =
            (self.contents.len(), imports::PythonImports::new(&roots, scope.repository));
        let followed =
            scope.pull(&mut self.contents, |path, source| match self.owner.id.as_str() {
                _ if is_java && is_single && scope.home.is_some() => {
                    imports::of_java(path, source, &roots)
                }
                _ if is_java => Vec::new(),
                "python" if is_single => python.of(path, source),
                "rust" if is_single => rust_modules::named_by(path, source),
                _ => imports::of_script(first, path, source),
            })?;
        if is_java && self.contents.len() > count {
            self.java_roots = roots.into_iter().map(Path::to_owned).collect();
        }
        Ok(followed)
    }

    /// Makes the paths relative to the deepest folder that holds them all.
    fn finish(
        self,
        language: Language,
        first: &PathBuf,
        own_name: Option<String>,
        mut includes: Followed,
    ) -> Sources {
        let is_c = language.family == Some(Family::C);
        let folders = if is_c { self.library_folders() } else { Vec::new() };
        let libraries = Libraries::reached_by(self.contents.values(), folders);
        let (project_folders, mut jars) = (self.project_folders(first), self.jars.clone());
        if language.family == Some(Family::Java) {
            jars.extend(jars::in_projects(&project_folders));
        }
        let Self { spec, is_folder, folder, contents, units, data_files, own_data, given, .. } =
            self;
        let holds_all = |base: &&Path| {
            contents.keys().chain(&self.java_roots).all(|path| path.starts_with(base))
        };
        let base = folder.ancestors().find(holds_all).unwrap_or(&folder);
        let relative = |path: &PathBuf| path.strip_prefix(base).unwrap_or(path).to_owned();
        includes.search_folders = includes.search_folders.iter().map(relative).collect();
        includes.search_folders.extend(self.java_roots.iter().map(relative));
        let origins = contents.keys().chain(libraries.headers.keys());
        let mut sources = Sources {
            language,
            base: base.to_owned(),
            origins: origins.chain(&includes.watched).chain(&jars).cloned().collect(),
            files: contents.into_iter().map(|(path, content)| (relative(&path), content)).collect(),
            units: units.iter().map(relative).collect(),
            data_files: data_files
                .iter()
                .map(|(name, path)| (name.clone(), relative(path)))
                .collect(),
            own_data: own_data.iter().map(relative).collect(),
            given: given.iter().map(relative).collect(),
            prelude: self.prelude,
            replaced: self.replaced,
            is_lone_file: spec.home.is_none() && !is_folder,
            includes,
            libraries,
            packages: self.packages,
            jars,
            project_folders,
            ..Sources::default()
        };
        if let (Some(Family::Java), Some(home)) = (sources.language.family, &spec.home) {
            for path in &own_data {
                sources.add_resource(&relative(path), data::resource_name(path, home));
            }
        }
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
        "{}: this is not an executable, and its language is not built in or set in grader.toml{}",
        spec.label,
        settings.advice_on_names(std::slice::from_ref(&spec.path))
    );
    Error::of(ErrorKind::NoToolchain, message).with(Suggestion::NameLanguage)
}
