//! Plain folders of cases, in any of the usual layouts. Files pair up when they differ only in
//! their in/out marker.

mod editor_names;
mod extras;
mod leftovers;
mod names;
mod owners;
mod vpl;

pub(super) use names::{names_a_sample, names_hidden_cases};
pub(super) use owners::keep_cases_of;

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::extras::Extras;
use self::leftovers::Pair;
use self::names::{Found, Role, classify, classify_name, is_number, marker, names_a_checker};
pub(super) use editor_names::unclaimed;

use super::case::{Answer, Case, CaseSettings};
use super::definition::Problem;
use super::listed::Names;
use crate::base::error::{Result, bail};
use crate::base::files::RESULTS_LOCK;
use crate::base::{files, text};

pub(super) struct Scan {
    pub cases: Vec<Case>,
    /// The deepest folder that holds them all.
    pub folder: PathBuf,
    pub warnings: Vec<String>,
    /// The files that hold many cases.
    pub lists: Vec<PathBuf>,
    /// A file that is named like a checker.
    pub checker: Option<String>,
}

/// Folders below `root` that hold a file for which `is_marker` are left out.
pub(super) fn scan(
    root: &Path,
    settings: &Arc<CaseSettings>,
    is_marker: fn(&Path) -> bool,
) -> Result<Scan> {
    let (paths, inner) = own_files(root, is_marker)?;
    scan_among(root, paths, &inner, settings)
}

/// The cases right in `folder` whose files are named after the source with this `stem`.
pub(super) fn cases_named_for(
    stem: &str,
    folder: &Path,
    settings: &Arc<CaseSettings>,
) -> Result<Vec<Case>> {
    let (mut paths, is_own) = (Vec::new(), editor_names::named_for(folder, stem));
    for path in files::children(folder)? {
        let name = PathBuf::from(files::name(&path));
        match is_own(&name) {
            true if path.is_dir() => {
                paths.extend(files::walk(&path)?.iter().map(|it| name.join(it)))
            }
            true => paths.push(name),
            false => {}
        }
    }
    Ok(scan_among(folder, paths, &[], settings)?.cases)
}

/// `paths` are from `root`, and so are the folders of the problems inside it, `inner`.
fn scan_among(
    root: &Path,
    mut paths: Vec<PathBuf>,
    inner: &[PathBuf],
    settings: &Arc<CaseSettings>,
) -> Result<Scan> {
    let lists = paths.extract_if(.., |it| files::extension(it) == vpl::EXTENSION);
    let lists: Vec<_> = lists.map(|name| root.join(name)).collect();
    let extras = Extras::take(root, &mut paths);
    let (pairs, mut warnings) = pairs_among(root, &paths)?;
    let shared = shared_folders(&pairs);
    let folder = root.join(shared.join("/"));
    let depth = shared.len();
    let mut answers = pairs.iter().flat_map(|(_, answer)| answer).peekable();
    let uses_out = answers.peek().is_some() && answers.all(|path| files::extension(path) == "out");
    let extension = if uses_out { "out" } else { "ans" };
    let is_all_hidden = names::is_hidden_folder(root);
    let case = |(input, answer): &Pair| {
        Ok(Case {
            name: input.name[depth..].join("/"),
            sample: !is_all_hidden && is_sample(&input.name, depth),
            input: extras.input(input),
            answer: (answer.clone().map(Answer::Stored))
                .unwrap_or_else(|| Answer::Missing(answer_path(root, input, extension))),
            settings: extras.settings(input, settings)?,
        })
    };
    let mut cases = pairs.iter().map(case).collect::<Result<Vec<_>>>()?;
    cases.sort_by(samples_first);
    let mut taken = Names::of(&cases);
    for path in &lists {
        let listed = vpl::read(path, settings)?.into_iter();
        cases.extend(listed.map(|case| Case { name: taken.unique(case.name), ..case }));
    }
    if let Some(problem) = inner.first() {
        warnings.push(format!(
            "{} is a problem of its own, and is left out",
            files::shown(&root.join(problem))
        ));
    }
    let checker =
        paths.iter().find(|path| names_a_checker(path)).map(|path| path.display().to_string());
    let folder = if folder.is_dir() { folder } else { root.to_owned() };
    Ok(Scan { checker, cases, folder, warnings, lists })
}

/// The files below `root` that may belong to its cases, and the folders of problems inside it.
fn own_files(root: &Path, is_marker: fn(&Path) -> bool) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut paths = files::walk(root)?;
    let inner: Vec<_> = paths
        .iter()
        .filter(|path| path.components().count() > 1 && is_marker(&root.join(path)))
        .map(|path| files::parent(path).to_owned())
        .collect();
    // The results of a class hold cases that are only proposed, and students' files.
    let is_results = |path: &&PathBuf| {
        path.ends_with("results.json") && root.join(path).with_file_name(RESULTS_LOCK).exists()
    };
    let results = paths.iter().filter(is_results).flat_map(|path| path.parent());
    let written = results.flat_map(|out| ["proposed-cases", "similarity"].map(|it| out.join(it)));
    let left_out: Vec<_> = written.chain(inner.iter().cloned()).collect();
    paths.retain(|path| !left_out.iter().any(|folder| path.starts_with(folder)));
    Ok((paths, inner))
}

/// `name` begins with `shared` folders that all the cases lie in.
fn is_sample(name: &[String], shared: usize) -> bool {
    name[shared.saturating_sub(1)..].iter().any(|part| names_a_sample(part))
        && !name.iter().any(|part| names_hidden_cases(part))
}

fn samples_first(one: &Case, other: &Case) -> Ordering {
    let by_name = || alphanumeric_sort::compare_str(&one.name, &other.name);
    other.sample.cmp(&one.sample).then_with(by_name)
}

/// Also returns warnings of the files that pair with nothing.
fn pairs_among(root: &Path, paths: &[PathBuf]) -> Result<(Vec<Pair>, Vec<String>)> {
    let has_polygon_answers =
        paths.iter().any(|path| files::extension(path) == "a" && is_number(&files::stem(path)));
    let found = paths.iter().filter_map(|path| classify(root, path, has_polygon_answers));
    let (inputs, answers): (Vec<_>, Vec<_>) = found.partition(|file| file.role == Role::Input);
    let mut lone_answers = without_input(&inputs, &answers);
    let paired = pair_up(&inputs, &answers)?;
    let mut pairs: Vec<_> = inputs.into_iter().zip(paired).collect();
    let paths: Vec<_> = paths.iter().map(|path| root.join(path)).collect();
    let mut others = leftovers::pair_up(root, &paths, &mut pairs);

    if !lone_answers.is_empty() {
        let taken: BTreeSet<_> = pairs.iter().flat_map(|(_, answer)| answer).collect();
        lone_answers.retain(|path| !taken.contains(path));
        let lone: BTreeSet<_> = lone_answers.iter().collect();
        others.retain(|path| !lone.contains(path));
    }
    let mut warnings = Vec::new();
    for (fault, paths) in
        [("there is no input file for", lone_answers), ("these files belong to no case:", others)]
    {
        let names: Vec<_> =
            paths.iter().map(|path| path.strip_prefix(root).unwrap_or(path).to_owned()).collect();
        if !names.is_empty() {
            warnings.push(format!("{fault} {}", text::some_paths(&names)));
        }
    }
    Ok((pairs, warnings))
}

/// The folders that all inputs lie in, which are no part of a case's name.
fn shared_folders(pairs: &[Pair]) -> &[String] {
    let first = pairs.first().map_or(&[][..], |(input, _)| input.folders());
    let is_shared = |depth: &usize| {
        pairs.iter().all(|(input, _)| input.folders().starts_with(&first[..*depth]))
    };
    &first[..(0..=first.len()).rev().find(is_shared).unwrap_or(0)]
}

/// Each input's answer.
fn pair_up(inputs: &[Found], answers: &[Found]) -> Result<Vec<Option<PathBuf>>> {
    let mut by_key: BTreeMap<String, Vec<&Found>> = BTreeMap::new();
    for answer in answers {
        by_key.entry(answer.key()).or_default().push(answer);
    }
    let by_name: BTreeMap<_, _> = inputs.iter().map(|input| (&input.name, &input.path)).collect();
    let answer_to = |input: &Found| {
        if *by_name[&input.name] != input.path {
            let (one, other) = (input.path.display(), by_name[&input.name].display());
            bail!("{one} and {other} are both the input of one case; remove one");
        }
        // `A.ans` is the answer to `a.in` only if there is no `A.in`.
        let is_free =
            |answer: &&&Found| answer.name == input.name || !by_name.contains_key(&answer.name);
        let candidates = by_key.get(&input.key()).into_iter().flatten().filter(is_free);
        let best = candidates.min_by_key(|answer| (answer.role, answer.name != input.name));
        Ok(best.map(|answer| answer.path.clone()))
    };
    inputs.iter().map(answer_to).collect()
}

/// One answer for each name that has no input.
fn without_input(inputs: &[Found], answers: &[Found]) -> Vec<PathBuf> {
    let mut left: BTreeMap<_, _> =
        answers.iter().rev().map(|answer| (answer.key(), &answer.path)).collect();
    for input in inputs {
        left.remove(&input.key());
    }
    left.into_values().cloned().collect()
}

/// A place for a new answer that pairs with `input`: its twin in the same layout, where it has one.
fn answer_path(root: &Path, input: &Found, extension: &str) -> PathBuf {
    let name = files::name(&input.path);
    let (stem, lower) = (&input.name[input.name.len() - 1], name.to_ascii_lowercase());
    let twin = match lower.find("input") {
        Some(start) if !lower.contains(".in") => {
            format!("{}output{}", &name[..start], &name[start + "input".len()..])
        }
        _ if is_number(&name) => format!("{name}.a"),
        _ if classify_name(&name).0.is_none() => name,
        _ => format!("{stem}.{extension}"),
    };
    let folders = files::parent(input.path.strip_prefix(root).unwrap_or(&input.path)).iter();
    let swapped = folders.map(|folder| {
        match folder.to_str().filter(|folder| marker(folder) == Some(Role::Input)) {
            Some(folder) => folder.to_lowercase().replacen("in", "out", 1).into(),
            None => folder.to_owned(),
        }
    });
    files::normalize(&root.join(swapped.collect::<PathBuf>()).join(twin))
}

/// The cases that an editor has saved for other programs than `source` are left out.
pub(super) fn load(
    root: &Path,
    id: &str,
    is_marker: fn(&Path) -> bool,
    source: Option<&Path>,
) -> Result<Problem> {
    let mut problem = Problem::new(root, id);
    let (mut paths, inner) = own_files(root, is_marker)?;
    if let Some(source) = source
        && let Some(others) = editor_names::keep_own(root, source, &mut paths)?
    {
        problem.origin.foreign_cases = others;
        problem.origin.case_prefix = format!("{}-", files::stem(source));
    }
    let Scan { cases, folder, warnings, checker, lists } =
        scan_among(root, paths, &inner, &problem.tests.settings)?;
    problem.origin.unused_checker = checker;
    problem.origin.copied = lists;
    problem.origin.is_plain = true;
    problem.tests.cases = cases;
    problem.tests.add_up_points();
    problem.origin.case_folder = Some(folder);
    problem.origin.warnings = warnings;
    Ok(problem)
}
