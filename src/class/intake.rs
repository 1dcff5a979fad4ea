//! Sorting a download into students and their files. Nothing is dropped silently: what cannot be
//! read is recorded with its student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;
use walkdir::WalkDir;

use crate::error::{Context, Result, bail};
use crate::judge::Engine;
use crate::model::Data;
use crate::problem::archive::{self, Allowance};
use crate::{files, text};

const MAX_ZIP_DEPTH: usize = 2;
const MAX_ZIPS: usize = 50;
/// Other people's code, which package managers put beside a student's.
const INSTALLED_FOLDERS: [&str; 3] = ["venv", "node_modules", "site-packages"];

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
    let root = download.canonicalize().at(download)?;
    let mut entries = if archive::is_zip(&root) {
        unwrapped(&archive::unpack(&root, Allowance::PACKAGE, engine.store())??, problems)?
    } else {
        files::children(&root)?
    };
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
    let is_stray = |entry: &PathBuf| {
        entry.is_file() && ["txt", "md", "pdf", "csv"].contains(&files::extension(entry).as_str())
    };
    let mut listed = Vec::new();
    if entries.iter().all(|entry| problem_of(entry).is_some() || is_stray(entry))
        && !entries.iter().all(is_stray)
    {
        for folder in &entries {
            listed.extend(files::children(folder)?.into_iter().map(|entry| (entry, problem_of(folder))));
        }
    } else {
        listed.extend(entries.into_iter().map(|entry| (entry, None)));
    }

    let platforms =
        &PLATFORMS[..if has_common_prefix_only(listed.iter().map(|(entry, _)| entry)) { 1 } else { 2 }];
    let mut students: BTreeMap<(String, String), Student> = BTreeMap::new();
    for (entry, folder) in listed {
        let Label { name, id, original, problem } =
            identify(&entry, platforms, if folder.is_some() { &[] } else { problems });
        // Students do not spell their names alike from file to file.
        let key = if problem.or(folder).is_some() { name.to_lowercase() } else { name.clone() };
        let student = students.entry((key, id)).or_insert_with(|| Student { name, ..Student::default() });
        student.take(engine, &entry, original, Path::new(folder.or(problem).map_or("", String::as_str)))?;
    }
    let mut namesakes = BTreeMap::<String, usize>::new();
    students.values().for_each(|student| *namesakes.entry(student.name.clone()).or_default() += 1);
    let mut merged: BTreeMap<String, Student> = BTreeMap::new();
    for ((_, id), student) in students {
        let name = if namesakes[&student.name] > 1 && !id.is_empty() {
            format!("{} ({id})", student.name)
        } else {
            student.name
        };
        let row = merged.entry(name.clone()).or_insert_with(|| Student { name, ..Student::default() });
        row.files.extend(student.files);
        row.faults.extend(student.faults);
    }
    Ok(merged.into_values().collect())
}

/// A zip of a folder has that folder at its top, which is no student unless it looks like one.
fn unwrapped(root: &Path, problems: &[String]) -> Result<Vec<PathBuf>> {
    let entries = files::children(root)?;
    let [wrapper] = &entries[..] else { return Ok(entries) };
    let inner = files::children(wrapper)?;
    let is_work = |path: &PathBuf| {
        path.is_file()
            && (inner.len() == 1 || problems.iter().any(|id| id.eq_ignore_ascii_case(&files::stem(path))))
    };
    Ok(if inner.is_empty() || inner.iter().any(is_work) || PLATFORMS[0].is_match(&files::name(wrapper)) {
        entries
    } else {
        inner
    })
}

/// Whether Canvas's pattern would make one student of the whole class, as with `cs101_2024_7_ann.c`.
fn has_common_prefix_only<'a>(entries: impl Iterator<Item = &'a PathBuf>) -> bool {
    const CANVAS_ID_DIGITS: usize = 5;
    let student = |entry: &PathBuf| {
        PLATFORMS[1].captures(&files::name(entry)).map(|parts| (parts[1].to_owned(), parts[2].to_owned()))
    };
    let students: Vec<_> = entries.map(student).collect();
    matches!(&students[..], [Some((_, id)), _, ..] if id.len() < CANVAS_ID_DIGITS && students.iter().all(|other| *other == students[0]))
}

/// What an entry's name says.
#[derive(Default)]
struct Label<'a> {
    name: String,
    id: String,
    /// The file's own name, if a platform put the student's in front.
    original: Option<String>,
    problem: Option<&'a String>,
}

fn identify<'a>(entry: &Path, platforms: &[Regex], problems: &'a [String]) -> Label<'a> {
    // Escaped, so that two names in a legacy encoding do not become one.
    let name = text::escape(entry.file_name().unwrap_or_default().as_encoded_bytes());
    if let Some(parts) = platforms.iter().find_map(|platform| platform.captures(&name)) {
        let original = Some(parts[3].to_owned()).filter(|original| !original.is_empty() && entry.is_file());
        return Label { name: parts[1].to_owned(), id: parts[2].to_owned(), original, problem: None };
    }
    let has_no_extension = entry.is_dir() || files::starts_with(entry, b"\x7fELF");
    let stem = |name: &str| if has_no_extension { name.to_owned() } else { files::stem(Path::new(name)) };
    let mut ids: Vec<_> = problems.iter().filter(|_| problems.len() > 1 && entry.is_file()).collect();
    ids.sort_by_key(|id| std::cmp::Reverse(id.len()));
    const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
    let before = |stem: &str, id: &str| {
        let (rest, end) = stem.split_at_checked(stem.len().checked_sub(id.len())?)?;
        rest.strip_suffix(SEPARATORS).filter(|_| end.eq_ignore_ascii_case(id)).map(str::to_owned)
    };
    let after = |stem: &str, id: &str| {
        let (start, rest) = stem.split_at_checked(id.len())?;
        rest.strip_prefix(SEPARATORS).filter(|_| start.eq_ignore_ascii_case(id)).map(str::to_owned)
    };
    let (whole, unmarked) = (stem(&name), stem(&without_repeat_mark(&name)));
    let at_end = |stem: &str| ids.iter().find_map(|id| Some((before(stem, id)?, *id)));
    let found = at_end(&whole)
        .or_else(|| at_end(&unmarked))
        .or_else(|| ids.iter().find_map(|id| Some((after(&whole, id)?, *id))));
    match found
        .map(|(own, id)| (own.trim_matches(SEPARATORS).to_owned(), id))
        .filter(|(own, _)| !own.is_empty())
    {
        Some((name, id)) => Label { name, problem: Some(id), ..Label::default() },
        None => Label { name: whole, ..Label::default() },
    }
}

impl Student {
    fn take(&mut self, engine: &Engine, entry: &Path, original: Option<String>, under: &Path) -> Result<()> {
        if entry.is_dir() {
            return self.take_folder(engine, entry, under, 0);
        }
        if entry.is_symlink() || !entry.is_file() {
            self.faults.push(format!("{}: a link or a special file", files::name(entry)));
            return Ok(());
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
        let home = folder.canonicalize().at(folder)?;
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            !files::is_litter(&name) && !INSTALLED_FOLDERS.contains(&&*name)
        };
        // Links are not followed: one could lead to the answers, or round the whole disk.
        for entry in WalkDir::new(&home).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
        {
            let Ok(path) =
                entry.map(walkdir::DirEntry::into_path).map_err(|error| self.faults.push(error.to_string()))
            else {
                continue;
            };
            let name = path.strip_prefix(&home).at(&home)?.to_owned();
            if self.files.len() >= Allowance::SUBMISSION.files {
                self.files.clear();
                self.faults.push(format!("more than {} files", Allowance::SUBMISSION.files));
                break;
            } else if !path.canonicalize().is_ok_and(|real| real.starts_with(&home)) {
                self.faults.push(format!("{}: a link that leads out of the submission", name.display()));
            } else if archive::is_zip(&path) {
                self.take_zip(engine, &path, &under.join(name), depth)?;
            } else if path.is_file() {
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
