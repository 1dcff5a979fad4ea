//! Putting a problem's unit tests beside a submission, where each finds the other.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Refusal;
use crate::base::error::Result;
use crate::base::model::UnitTests;
use crate::base::{files, text};
use crate::engine::program::Sources;
use crate::engine::program::includes::read_source;

/// A submission must not bring these, as they would change how the tests are run.
const SETTINGS: [&str; 3] = ["conftest.py", "pytest.ini", "junit-platform.properties"];

impl Sources {
    pub(super) fn add_tests(&mut self, tests: &UnitTests) -> Result<Refusal> {
        self.move_to_modules(&tests.modules);
        let is_java = tests.framework.language() == "java";
        // Two Java sources of one name clash, wherever they lie.
        let is_replaced = |own: &PathBuf| {
            let is_same =
                |name: &PathBuf| name == own || (is_java && own.ends_with(files::name(name)));
            SETTINGS.contains(&&*files::name(own)) || tests.files.iter().any(|(it, _)| is_same(it))
        };
        self.files.retain(|path, _| !is_replaced(path));
        self.units.retain(|path| !is_replaced(path));
        self.data_files.retain(|(_, path)| !is_replaced(path));
        let own: Vec<_> = self.own_files().map(|(path, _)| path.to_owned()).collect();
        for (name, origin) in &tests.files {
            let is_source = self.language.extensions.contains(&files::extension(name));
            let content = if is_source { read_source(origin, None)? } else { files::read(origin)? };
            self.files.insert(name.clone(), content);
            self.given.push(name.clone());
            self.units.extend((is_source && is_java).then(|| name.clone()));
        }
        self.fitting.public_files.extend(tests.public_files.iter().cloned());
        Ok(self.unless_tested(&own, tests).filter(|_| !tests.is_for_listing))
    }

    /// Tests that use none of the author's files would pass or fail whatever those hold.
    fn unless_tested(&self, own: &[PathBuf], tests: &UnitTests) -> Refusal {
        let mentions = |word: &str| {
            let mut given = tests.files.iter().map(|(name, _)| self.files[name].to_str_lossy());
            given.any(|source| text::identifiers(&source).any(|it| it == word))
        };
        let is_used = |path: &PathBuf| {
            let classes = crate::engine::program::java::outline(&self.files[path].to_str_lossy());
            let mut names = classes.classes.into_iter().map(|class| class.name);
            let package = files::name(files::parent(path));
            mentions(&files::stem(path)) || mentions(&package) || names.any(|it| mentions(&it))
        };
        if own.is_empty() {
            return Some("the tests have a file of the same name as the submission".to_owned());
        }
        let wanted = match &tests.modules[..] {
            [] => "; check its name, and that no solution lies among the tests".to_owned(),
            modules => format!("; they import {}", text::some_of(modules)),
        };
        let names = text::some_paths(own);
        (!own.iter().any(is_used)).then(|| format!("the tests do not use {names}{wanted}"))
    }

    /// Moves the author's files, so that one of them is a module that the tests import.
    fn move_to_modules(&mut self, modules: &[String]) {
        let places = modules.iter().map(|it| PathBuf::from(it.replace('.', "/") + ".py"));
        let places: Vec<_> = places.collect();
        let namesake = |place: &PathBuf| {
            let named = self.files.keys().filter(|own| own.file_name() == place.file_name());
            Some((named.max_by_key(|own| own.ends_with(place))?.clone(), place.clone()))
        };
        let (from, to) = match (places.iter().find_map(namesake), &places[..]) {
            (Some(found), _) => found,
            (None, _) if self.main.ends_with("__init__.py") => return,
            (None, [only]) => (self.main.clone(), only.clone()),
            (None, _) => return,
        };
        if from.file_name() != to.file_name() {
            self.renamed.push((files::name(&to), files::name(&from)));
        }
        let [old, new] = [&from, &to].map(|path| path.parent().unwrap_or(Path::new("")));
        let moved = |path: &PathBuf| match path.strip_prefix(old) {
            _ if *path == from => to.clone(),
            Ok(inner) => new.join(inner),
            Err(_) => path.clone(),
        };
        self.files =
            std::mem::take(&mut self.files).into_iter().map(|it| (moved(&it.0), it.1)).collect();
        let data = self.data_files.iter_mut().map(|(_, path)| path);
        let listed = [&mut self.units, &mut self.given, &mut self.own_data].into_iter().flatten();
        listed.chain(data).chain([&mut self.main]).for_each(|path| *path = moved(path));
    }
}
