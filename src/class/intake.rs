//! Sorting a download into students and their files. Nothing is dropped silently: what cannot be
//! read is recorded with its student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::error::{Context, Result, bail};
use crate::files;
use crate::judge::Engine;
use crate::model::Data;
use crate::problem::archive::{self, Allowance};

const MAX_ZIP_DEPTH: usize = 2;
const MAX_ZIPS: usize = 50;

/// Moodle's `Ann Lee_123_assignsubmission_file_main.c`, then Canvas's `leeann_LATE_123_456_main.c`.
/// Each gives a name, an id and what the student called the file.
static PLATFORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [r"^(.+)_(\d+)_assignsubmission_[a-z]+_?(.*)$", r"(?i)^(.+?)_(?:late_)?(\d+)_\d+_(.+\.\w+)$"]
        .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});
/// What Canvas and browsers add to the name of a file that is handed in again.
static REPEAT_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:-\d{1,2}| ?\(\d+\))(\.\w+)$").expect("the pattern is valid"));

#[derive(Default)]
pub(super) struct Student {
    pub name: String,
    pub files: Vec<Handed>,
    /// What could not be read.
    pub faults: Vec<String>,
    /// Where files are gathered that the download had spread out.
    gathered: Option<PathBuf>,
    zips: usize,
}

pub(super) struct Handed {
    /// Its path within the student's work.
    pub name: PathBuf,
    pub path: PathBuf,
    /// The folder that holds only this student's files; the file itself if there is none.
    pub home: PathBuf,
}

/// The name without a mark such as `-1` or ` (2)`.
pub(super) fn without_repeat_mark(name: &str) -> String {
    REPEAT_MARK.replace(name, "$1").into_owned()
}

/// `skipped` are folders that may lie among the submissions without being one.
pub(super) fn students(
    engine: &Engine,
    download: &Path,
    problems: &[String],
    skipped: &[PathBuf],
) -> Result<Vec<Student>> {
    let mut root = download.canonicalize().at(download)?;
    if archive::is_zip(&root) {
        root = archive::unpack(&root, Allowance::PACKAGE, engine.store())??;
        if let [wrapper] = &files::children(&root)?[..]
            && wrapper.is_dir()
            && !PLATFORMS[0].is_match(&files::name(wrapper))
        {
            root = wrapper.clone();
        }
    }
    let mut entries = files::children(&root)?;
    entries.retain(|entry| !skipped.contains(entry));
    if entries.is_empty() {
        bail!(
            "{}: no submissions; expected a folder or a zip with a file, folder or zip for each student",
            download.display()
        );
    }
    // The other way round: a folder for each problem, with the students inside.
    let problem_of = |entry: &PathBuf| {
        problems.iter().find(|id| entry.is_dir() && id.eq_ignore_ascii_case(&files::name(entry)))
    };
    let mut listed = Vec::new();
    if entries.iter().all(|entry| problem_of(entry).is_some()) {
        for folder in &entries {
            listed.extend(files::children(folder)?.into_iter().map(|entry| (entry, problem_of(folder))));
        }
    } else {
        listed.extend(entries.into_iter().map(|entry| (entry, None)));
    }

    let mut students: BTreeMap<(String, String), Student> = BTreeMap::new();
    for (entry, problem) in listed {
        let (name, id, original) = identify(&entry, problems);
        let student = students.entry((name, id)).or_default();
        student.take(engine, &entry, original, Path::new(problem.map_or("", String::as_str)))?;
    }
    let mut namesakes = BTreeMap::<String, usize>::new();
    students.keys().for_each(|(name, _)| *namesakes.entry(name.clone()).or_default() += 1);
    let named = |((name, id), student): ((String, String), Student)| Student {
        name: if namesakes[&name] > 1 && !id.is_empty() { format!("{name} ({id})") } else { name },
        ..student
    };
    Ok(students.into_iter().map(named).collect())
}

/// The student's name and id, and the file's own name if the platform put theirs in front.
fn identify(entry: &Path, problems: &[String]) -> (String, String, Option<String>) {
    let name = files::name(entry);
    if let Some(parts) = PLATFORMS.iter().find_map(|platform| platform.captures(&name)) {
        return (
            parts[1].to_owned(),
            parts[2].to_owned(),
            Some(parts[3].to_owned()).filter(|original| !original.is_empty() && entry.is_file()),
        );
    }
    let is_program = entry.is_file() && files::starts_with(entry, b"\x7fELF");
    let stem = if entry.is_dir() || is_program { name } else { files::stem(entry) };
    let without = |id: &String| {
        let rests = [
            stem.split_at_checked(id.len()),
            stem.len()
                .checked_sub(id.len())
                .and_then(|at| stem.split_at_checked(at))
                .map(|(rest, end)| (end, rest)),
        ];
        let rest = rests.into_iter().flatten().find(|(part, _)| part.eq_ignore_ascii_case(id))?.1;
        Some(rest.trim_matches(['_', '-', ' ', '.']))
            .filter(|name| !name.is_empty() && name.len() < rest.len())
    };
    let own = problems
        .iter()
        .filter(|_| problems.len() > 1 && entry.is_file())
        .filter_map(without)
        .min_by_key(|name| name.len());
    (own.unwrap_or(&stem).to_owned(), String::new(), None)
}

impl Student {
    fn take(&mut self, engine: &Engine, entry: &Path, original: Option<String>, under: &Path) -> Result<()> {
        if entry.is_dir() {
            return self.take_folder(engine, entry, under, 0);
        }
        let name = original.clone().unwrap_or_else(|| files::name(entry));
        if archive::is_zip(entry) {
            return self.take_zip(engine, entry, &under.join(&name), 0);
        }
        if let Err(error) = std::fs::File::open(entry).and_then(|file| file.metadata()) {
            self.faults.push(format!("{name}: {error}"));
        } else if original.is_none() {
            self.files.push(Handed {
                name: under.join(name),
                path: entry.to_owned(),
                home: entry.to_owned(),
            });
        } else {
            // Under their own names, a student's files can include one another.
            let scratch = engine.executor().scratch();
            let home = self
                .gathered
                .clone()
                .map_or_else(|| tempfile::tempdir_in(scratch).map(tempfile::TempDir::keep), Ok)
                .at(scratch)?;
            let names = [without_repeat_mark(&name), name.clone(), files::name(entry)];
            let path =
                names.iter().map(|name| home.join(name)).find(|path| !path.exists()).unwrap_or_default();
            Data::File(entry.to_owned()).copy_to(&path)?;
            self.files.push(Handed { name: under.join(name), path, home: home.clone() });
            self.gathered = Some(home);
        }
        Ok(())
    }

    fn take_folder(&mut self, engine: &Engine, folder: &Path, under: &Path, depth: usize) -> Result<()> {
        let listing = folder.canonicalize().at(folder).and_then(|home| Ok((files::walk(&home)?, home)));
        let Ok((names, home)) = listing.map_err(|error| self.faults.push(error.to_string())) else {
            return Ok(());
        };
        for name in names {
            let path = home.join(&name);
            if !path.canonicalize().is_ok_and(|real| real.starts_with(&home)) {
                self.faults.push(format!("{}: a link that leads out of the submission", name.display()));
            } else if archive::is_zip(&path) {
                self.take_zip(engine, &path, &under.join(name), depth)?;
            } else {
                self.files.push(Handed { name: under.join(name), path, home: home.clone() });
            }
        }
        Ok(())
    }

    fn take_zip(&mut self, engine: &Engine, path: &Path, name: &Path, depth: usize) -> Result<()> {
        self.zips += 1;
        if depth >= MAX_ZIP_DEPTH || self.zips > MAX_ZIPS {
            self.faults.push(format!(
                "{}: more than {MAX_ZIPS} zips, or zips nested over {MAX_ZIP_DEPTH} deep",
                name.display()
            ));
            return Ok(());
        }
        match archive::unpack(path, Allowance::SUBMISSION, engine.store())? {
            Ok(folder) => self.take_folder(engine, &folder, &name.with_extension(""), depth + 1),
            Err(fault) => {
                self.faults.push(fault.to_string());
                Ok(())
            }
        }
    }
}
