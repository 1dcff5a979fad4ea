//! A program's files as the compiler gets them, and the place where the program starts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::harness::{Fitting, is_harness};
use super::includes::Followed;
use super::language::{Family, Language};
use super::libraries::Libraries;
use super::packages::Packages;
use super::start::{self, Start};
use super::{directives, java};
use crate::base::model::SourceSpec;
use crate::base::{files, text};
use crate::platform::can_pass_path;

/// More text than this is not searched for mistakes.
const SEARCHED_BYTES: usize = 256 << 10;

#[derive(Clone, Default)]
pub(crate) struct Sources {
    pub language: Language,
    /// The folder that the paths of `files` start from.
    pub(super) base: PathBuf,
    /// By relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are handed to the compiler.
    pub(super) units: Vec<PathBuf>,
    pub(super) main: PathBuf,
    pub(super) entry: String,
    /// Each file that had to be renamed: its new name, and the user's.
    pub renamed: Vec<(String, String)>,
    /// The files in its working folder: each one's name there, and its name in `files`.
    pub(super) data_files: Vec<(PathBuf, PathBuf)>,
    /// Its author's files that are no sources.
    pub(super) own_data: Vec<PathBuf>,
    /// The files that the problem or the grader added.
    pub(super) given: Vec<PathBuf>,
    /// What the problem put before the author's own text.
    pub(super) prelude: String,
    /// Where the originals are, and the headers that it takes from libraries.
    pub origins: Vec<PathBuf>,
    /// Its author's own start, if it is only a guess that one of the problem's files starts it.
    pub other_entry: Option<String>,
    /// Its author's headers and sources that a different file of the problem has replaced.
    pub replaced: Vec<PathBuf>,
    /// It was submitted as a single file, and not as a project.
    pub(super) is_lone_file: bool,
    pub(super) includes: Followed,
    pub(super) libraries: Libraries,
    pub(super) packages: Packages,
    /// The problem's and the author's, for the class path. Those of a harness are in `fitting`.
    pub(super) jars: Vec<PathBuf>,
    /// The folders of its project, from its own up to the top.
    pub(super) project_folders: Vec<PathBuf>,
    pub(super) fitting: Fitting,
}

impl Sources {
    /// The units before `own` are the problem's.
    pub(super) fn choose_entry(&mut self, spec: &SourceSpec, is_folder: bool, own: usize) {
        let wanted = spec.entry.as_deref();
        if self.units.len() == 1 && !self.language.single_name.is_empty() {
            self.rename(0, &self.language.single_name.clone());
        } else if let (false, None, Some(extension)) =
            (is_folder, self.units[0].extension(), self.language.extensions.first())
        {
            self.rename(0, &format!("{}.{extension}", files::name(&self.units[0])));
        }
        self.rename_for_compiler();
        let main_classes = match self.language.family {
            Some(Family::Java) => self.name_java_files(),
            _ => Vec::new(),
        };
        let listed: Vec<_> =
            self.units.iter().map(|unit| (unit.as_path(), &self.files[unit][..])).collect();
        let is_given: Vec<_> = self.units.iter().map(|unit| self.given.contains(unit)).collect();
        let named = wanted.and_then(|wanted| self.units.iter().position(|it| it.ends_with(wanted)));
        let Start { unit, rival } = match named {
            Some(unit) => Start { unit, rival: None },
            None if !is_folder && spec.grader_files.is_empty() => Start { unit: 0, rival: None },
            None => start::choose(&self.language, &listed, &is_given, own, is_folder),
        };
        let class_of = |unit: usize| {
            let stem = files::stem(&self.units[unit]);
            let mut classes = main_classes.iter();
            let in_file = classes.find(|(place, _)| *place == unit);
            let is_named = |(_, class): &&(_, String)| class.rsplit('.').next() == Some(&stem);
            let found = main_classes.iter().find(is_named).or(in_file).or(main_classes.first());
            found.map_or(stem.clone(), |(_, class)| class.clone())
        };
        self.entry = wanted.map_or_else(|| class_of(unit), str::to_owned);
        self.other_entry = rival.map(|rival| match self.language.family {
            Some(Family::Java) => class_of(rival),
            _ => files::slashed(&self.units[rival]),
        });
        self.main = self.units[unit].clone();
    }

    /// Copies the data file at `path` to `name` on the class path, unless a file is there.
    pub(super) fn add_resource(&mut self, path: &Path, name: Option<PathBuf>) {
        if let Some(name) = name.filter(|name| !self.files.contains_key(name)) {
            self.files.insert(name.clone(), self.files[path].clone());
            self.own_data.push(name);
        }
    }

    /// Renames each source whose name the compiler would not get whole, if no other can name it.
    fn rename_for_compiler(&mut self) {
        let is_alone = self.units.len() == 1 && self.language.run.0[0] == "{binary}";
        for index in 0..self.units.len() {
            let unit = &self.units[index];
            if !can_pass_path(unit) && (is_alone || self.language.family == Some(Family::C)) {
                let extension = unit.extension().unwrap_or_default().to_string_lossy();
                self.rename(index, &format!("source_{index}.{extension}"));
            }
        }
    }

    /// Names each file after its public type. Returns each class that has a `main`, with its unit.
    fn name_java_files(&mut self) -> Vec<(usize, String)> {
        let mut main_classes = Vec::new();
        for index in 0..self.units.len() {
            let content = self.files.entry(self.units[index].clone()).or_default();
            // javac refuses even a comment that was saved in another encoding.
            let source = String::from_utf8_lossy(content).into_owned();
            let outline = java::outline(&source);
            *content = source.into_bytes();
            if outline.is_compact {
                let name = java::unused_name(|name| {
                    let mut all = self.files.iter();
                    all.any(|(path, text)| files::stem(path) == name || text.contains_str(name))
                });
                self.rename(index, &format!("{name}.java"));
                main_classes.push((index, name));
                continue;
            }
            let stem = outline.public_type.unwrap_or_else(|| files::stem(&self.units[index]));
            self.rename(index, &format!("{stem}.java"));
            main_classes.extend(outline.main_classes.into_iter().map(|class| (index, class)));
        }
        main_classes
    }

    /// The files that it names and that exist, but that are not copied with it.
    pub fn hidden_files(&self) -> &[PathBuf] {
        &self.includes.refused
    }

    /// Its files, then the headers that it takes from libraries.
    pub fn with_libraries(&self) -> impl Iterator<Item = (&PathBuf, &Vec<u8>)> {
        self.files.iter().chain(&self.libraries.headers)
    }

    /// Where a library would have each header that it names, and the folders for those.
    pub fn sought_in_libraries(&self) -> Vec<PathBuf> {
        let names = self.files.values().flat_map(|source| directives::included(source));
        let names = names.map(|(name, _)| name).filter(|name| files::stays_inside(name));
        let places = names.flat_map(Path::ancestors);
        places
            .flat_map(|name| self.libraries.folders.iter().map(move |own| own.join(name)))
            .collect()
    }

    /// Whether its compiler can read `path` as a part of a library.
    pub fn can_include(&self, path: &Path) -> bool {
        self.libraries.holds(path)
    }

    /// The sources that the author wrote, file by file.
    pub fn own_files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        let own = self.files.iter();
        let own =
            own.filter(|(path, _)| !self.given.contains(path) && !self.own_data.contains(path));
        own.map(|(path, content)| {
            (path.as_path(), content.strip_prefix(self.prelude.as_bytes()).unwrap_or(content))
        })
    }

    pub(super) fn own_text(&self) -> Option<String> {
        let texts: Vec<_> = self.own_files().map(|(_, content)| content).collect();
        let is_short = texts.iter().map(|text| text.len()).sum::<usize>() <= SEARCHED_BYTES;
        is_short.then(|| String::from_utf8_lossy(&texts.join(&b'\n')).into_owned())
    }

    /// The problem's source that the author's is built with.
    pub fn driver(&self) -> Option<&Path> {
        let is_driver = |unit: &&PathBuf| self.given.contains(unit) && !is_harness(unit);
        self.units.iter().find(is_driver).map(PathBuf::as_path)
    }

    /// The package that its author's Java classes are in, if the problem's driver is not in it.
    pub fn package_apart_from_driver(&self) -> Option<String> {
        let package = |text: &[u8]| java::outline(&text.to_str_lossy()).package;
        let driver = self.driver().filter(|_| self.language.family == Some(Family::Java))?;
        let driver = &self.files[driver];
        let mut own = self.own_files().map(|(_, text)| package(text));
        own.find(|it| !it.is_empty() && !driver.contains_str(it))
    }

    /// The file in which it starts.
    pub fn main(&self) -> &Path {
        &self.main
    }

    /// Whether the file is compiled by itself, as a header is not.
    pub fn is_unit(&self, path: &Path) -> bool {
        self.units.iter().any(|unit| unit == path)
    }

    pub fn users_name(&self, path: &Path) -> String {
        let name = files::name(path);
        let renamed = self.renamed.iter().find(|(ours, _)| *ours == name);
        files::slashed(&renamed.map_or(path.to_owned(), |(_, theirs)| path.with_file_name(theirs)))
    }

    /// Each file by the name that the user knows, and whether it was given to them. Given files
    /// that hold no secret are left out.
    pub fn as_handed_in(&self) -> impl Iterator<Item = (String, &[u8], bool)> {
        let is_shown = |name: &PathBuf| match self.given.contains(name) {
            true => !self.fitting.public_files.contains(name),
            false => !self.own_data.contains(name),
        };
        self.files.iter().filter(move |(name, _)| is_shown(name)).map(|(name, content)| {
            let known = text::replace_all(&files::slashed(name), &self.renamed);
            (known, &content[..], self.given.contains(name))
        })
    }

    /// `None` unless the author wrote that line. Lines count from 1.
    pub fn own_line(&self, path: &Path, line: usize) -> Option<&[u8]> {
        let (_, content) = self.own_files().find(|(it, _)| *it == path)?;
        bstr::ByteSlice::lines(content).nth(line.checked_sub(1)?)
    }

    /// How messages name the files when they lie in `folder`, each with the user's name.
    pub(super) fn aliases(&self, folder: &Path) -> Vec<(String, String)> {
        let plain = self
            .files
            .keys()
            .map(|name| (folder.join(name).display().to_string(), files::slashed(name)));
        plain.chain(self.renamed.iter().cloned()).collect()
    }

    pub(super) fn rename(&mut self, unit: usize, name: &str) {
        let (old, new) = (self.units[unit].clone(), self.units[unit].with_file_name(name));
        if !self.files.contains_key(&new) {
            let content = self.files.remove(&old).unwrap_or_default();
            self.files.insert(new.clone(), content);
            self.given.iter_mut().filter(|given| **given == old).for_each(|it| it.clone_from(&new));
            self.units[unit] = new;
            self.renamed.push((name.to_owned(), files::name(&old)));
        }
    }
}
