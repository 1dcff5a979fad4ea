//! Reading a `Cargo.toml`, and cutting it down to what decides how its libraries are built.
//!
//! Packages that differ only in their names and programs then share one build of the libraries.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::base::error::{Result, bail};
use crate::base::files;

pub(super) const FILE_NAME: &str = "Cargo.toml";
const DEPENDENCY_KEYS: [&str; 2] = ["dependencies", "build-dependencies"];

pub(super) struct Manifest {
    pub folder: PathBuf,
    table: Table,
    /// The folder and the manifest of its workspace. A package outside any is its own workspace.
    pub workspace: (PathBuf, Table),
    uses_dev_dependencies: bool,
}

fn read_table(folder: &Path) -> Result<Table> {
    let path = folder.join(FILE_NAME);
    files::parse_toml(Path::new(&files::shown(&path)), &files::read_text(&path)?)
}

fn value_at<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    keys[1..].iter().try_fold(table.get(keys[0])?, |value, key| value.get(key))
}

fn is_inherited(value: &Value) -> bool {
    value.get("workspace").and_then(Value::as_bool) == Some(true)
}

impl Manifest {
    /// Its workspace is looked for only in the folders for which `is_searched`.
    pub fn read(folder: &Path, is_searched: &dyn Fn(&Path) -> bool) -> Result<Self> {
        let table = read_table(folder)?;
        let levels = folder.ancestors().filter(|it| is_searched(it) && it.join(FILE_NAME).exists());
        let mut roots = levels.filter_map(|it| Some((it.to_owned(), read_table(it).ok()?)));
        let workspace = roots.find(|(_, root)| root.contains_key("workspace"));
        let workspace = workspace.unwrap_or_else(|| (folder.to_owned(), table.clone()));
        Ok(Self { folder: folder.to_owned(), table, workspace, uses_dev_dependencies: false })
    }

    /// An example also gets the `dev-dependencies`.
    pub fn for_program(self, main: &Path) -> Self {
        Self { uses_dev_dependencies: main.starts_with(self.folder.join("examples")), ..self }
    }

    /// A text of the `[package]` table, or of the workspace's if it is inherited.
    pub fn about(&self, key: &str) -> Option<&str> {
        match value_at(&self.table, &["package", key])? {
            value if is_inherited(value) => {
                value_at(&self.workspace.1, &["workspace", "package", key])?.as_str()
            }
            value => value.as_str(),
        }
    }

    /// Whether Cargo would take `source` for a part of one of this package's programs.
    pub fn owns(&self, source: &Path) -> bool {
        let targets = ["bin", "example"].iter().filter_map(|it| self.table.get(*it)?.as_array());
        let mut paths = targets.flatten().filter_map(|target| target.get("path")?.as_str());
        self.table.contains_key("package")
            && (["src", "examples"].iter().any(|it| source.starts_with(self.folder.join(it)))
                || paths.any(|path| files::normalize(&self.folder.join(path)) == source))
    }

    /// The first source of its library and of its build script, from its folder.
    pub fn library_and_script(&self) -> [Option<PathBuf>; 2] {
        [(&["lib", "path"], "src/lib.rs"), (&["package", "build"], "build.rs")].map(
            |(key, usual)| {
                let name = match value_at(&self.table, key) {
                    Some(Value::Boolean(false)) => return None,
                    named => Path::new(named.and_then(Value::as_str).unwrap_or(usual)),
                };
                (files::stays_inside(name) && self.folder.join(name).is_file())
                    .then(|| files::normalize(name))
            },
        )
    }

    /// The manifest without its programs, its tests and its workspace. `move_to` is given the
    /// folder of each dependency that has a `path`, and returns the new path.
    pub fn reduced(&self, move_to: &mut dyn FnMut(PathBuf) -> Result<String>) -> Result<Table> {
        let [library, script] = self.library_and_script();
        let text = |key: &str| Some((key.to_owned(), Value::from(self.about(key)?)));
        let mut package: Table =
            ["name", "version", "edition", "links"].into_iter().filter_map(text).collect();
        package
            .insert("build".into(), script.map_or(false.into(), |it| files::slashed(&it).into()));
        let mut reduced = self.dependencies_of(&self.table, move_to)?;
        reduced.insert("package".into(), package.into());
        reduced.extend(self.table.get("features").map(|it| ("features".to_owned(), it.clone())));
        if let Some(path) = library {
            let given = self.table.get("lib").and_then(Value::as_table);
            let mut library = given.cloned().unwrap_or_default();
            let name = self.about("name").unwrap_or_default().replace('-', "_");
            library.entry("name").or_insert(name.into());
            library.insert("path".into(), files::slashed(&path).into());
            library.remove("crate-type");
            reduced.insert("lib".into(), library.into());
        }
        let mut targets = Table::new();
        for (name, target) in tables_in(self.table.get("target")) {
            targets.insert(name.clone(), self.dependencies_of(target, move_to)?.into());
        }
        reduced.extend((!targets.is_empty()).then(|| ("target".to_owned(), targets.into())));
        Ok(reduced)
    }

    /// The settings that only a workspace's own manifest can make.
    pub fn settings(&self, move_to: &mut dyn FnMut(PathBuf) -> Result<String>) -> Result<Table> {
        let (folder, root) = &self.workspace;
        let (mut settings, mut patches) = (Table::new(), Table::new());
        if let Some(release) = value_at(root, &["profile", "release"]) {
            let profiles = Table::from_iter([("release".to_owned(), release.clone())]);
            settings.insert("profile".into(), profiles.into());
        }
        for (source, listed) in tables_in(root.get("patch")) {
            patches.insert(source.clone(), self.moved(listed, folder, move_to)?.into());
        }
        settings.extend((!patches.is_empty()).then(|| ("patch".to_owned(), patches.into())));
        Ok(settings)
    }

    fn dependencies_of(
        &self,
        table: &Table,
        move_to: &mut dyn FnMut(PathBuf) -> Result<String>,
    ) -> Result<Table> {
        let mut all = Table::new();
        for key in DEPENDENCY_KEYS {
            let has_more = self.uses_dev_dependencies && key == "dependencies";
            let keys = has_more.then_some("dev-dependencies").into_iter().chain([key]);
            let listed: Table =
                keys.filter_map(|it| table.get(it)?.as_table().cloned()).flatten().collect();
            if !listed.is_empty() {
                all.insert(key.into(), self.moved(&listed, &self.folder, move_to)?.into());
            }
        }
        Ok(all)
    }

    /// The dependencies that are `listed` in the manifest in `folder`, each complete in itself.
    fn moved(
        &self,
        listed: &Table,
        folder: &Path,
        move_to: &mut dyn FnMut(PathBuf) -> Result<String>,
    ) -> Result<Table> {
        let mut all = Table::new();
        for (name, given) in listed {
            let (mut dependency, folder) = match is_inherited(given) {
                true => (self.inherit(name, given)?, self.workspace.0.as_path()),
                false => (given.clone(), folder),
            };
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = move_to(files::normalize(&folder.join(&path)))?;
            }
            all.insert(name.clone(), dependency);
        }
        Ok(all)
    }

    /// The workspace's entry for a dependency, with what the package's entry `own` adds to it.
    fn inherit(&self, name: &str, own: &Value) -> Result<Value> {
        let mut whole = match value_at(&self.workspace.1, &["workspace", "dependencies", name]) {
            Some(Value::Table(table)) => table.clone(),
            Some(version) => Table::from_iter([("version".to_owned(), version.clone())]),
            None => bail!("Cargo.toml takes `{name}` from a workspace, but none was found with it"),
        };
        let lists = [whole.get("features"), own.get("features")].into_iter().flatten();
        let features: Vec<_> = lists.filter_map(Value::as_array).flatten().cloned().collect();
        whole.insert("features".into(), features.into());
        whole.extend(own.get("optional").map(|it| ("optional".to_owned(), it.clone())));
        Ok(whole.into())
    }
}

fn tables_in(value: Option<&Value>) -> impl Iterator<Item = (&String, &Table)> {
    let entries = value.and_then(Value::as_table).into_iter().flatten();
    entries.filter_map(|(name, inner)| Some((name, inner.as_table()?)))
}
