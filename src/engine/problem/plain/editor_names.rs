//! The case files that an editor names after their source.
//!
//! CP Editor writes `a_1.in` and `a_1.ans`. CompetiTest writes `a_input0.txt` and `a_output0.txt`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::names::{Role, classify};
use super::owners::is_helper;
use crate::base::error::{Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::suggestion::Suggestion;
use crate::base::text::{self, LazyRegex};
use crate::engine::program::language_of_extension;

static ENDING: LazyRegex = LazyRegex::new(r"_(?:(?:input|output)\d+\.txt|\d+\.(?:in|ans|out))$");
/// How a case that the grader has saved is named after its source.
static SAVED_ENDING: LazyRegex = LazyRegex::new(r"-[a-z]+-\d+\.\w+$");

fn stem_before(ending: &LazyRegex, path: &Path) -> Option<String> {
    let name = files::name(path);
    Some(name[..ending.find(&name)?.start()].to_owned())
}

/// Tells whether a file or a `.files` folder below `root` belongs to a case of the source with this
/// stem. `a.out` alone is not taken for an answer, as it is usually a program or its output.
pub(super) fn named_for(root: &Path, stem: &str) -> impl Fn(&Path) -> bool {
    let start = format!("{stem}-");
    let sources = files::children(root).unwrap_or_default().into_iter().filter(|it| is_source(it));
    let longer: Vec<_> =
        sources.map(|it| files::stem(&it)).filter(|it| it.starts_with(&start)).collect();
    let is_own = move |part: &Path| {
        let (name, extension) = (files::name(part), files::extension(part));
        let is_for =
            |other: &String| name.strip_prefix(other).is_some_and(|it| it.starts_with(['.', '-']));
        match stem_before(&ENDING, part).or(stem_before(&SAVED_ENDING, part)) {
            Some(owner) => owner == stem,
            None if files::stem(part) == stem => {
                ["in", "ans"].contains(&&*extension)
                    && root.join(part).with_extension("ans").is_file()
            }
            None => !extension.is_empty() && name.starts_with(&start) && !longer.iter().any(is_for),
        }
    };
    move |path| path.ancestors().any(&is_own)
}

/// The cases in `root` and in its `test` folder that no source there has a claim to.
pub(in crate::engine::problem) fn unclaimed(root: &Path) -> Vec<PathBuf> {
    let folders = ["", "test", "tests"].map(|name| root.join(name));
    let paths: Vec<_> = folders.iter().flat_map(|it| files::children(it)).flatten().collect();
    let stems: BTreeSet<_> =
        paths.iter().filter(|it| is_source(it)).map(|it| files::stem(it)).collect();
    let is_claimed = |name: String| {
        name.match_indices(['.', '-', '_']).any(|(end, _)| stems.contains(&name[..end]))
    };
    let has_answer =
        |path: &Path| ["ans", "out"].iter().any(|it| path.with_extension(it).is_file());
    let inputs = paths.iter().filter(|it| files::extension(it) == "in" && has_answer(it));
    let inputs = inputs.filter(|it| !is_claimed(files::name(it)));
    inputs.flat_map(|it| it.strip_prefix(root)).map(Path::to_owned).collect()
}

fn is_source(path: &Path) -> bool {
    language_of_extension(&files::extension(path)).is_some()
}

/// Keeps only the case files of `source` in `paths`, if editors have saved cases for several
/// programs there. Returns the cases that were dropped though no editor named them.
pub(super) fn keep_own(
    root: &Path,
    source: &Path,
    paths: &mut Vec<PathBuf>,
) -> Result<Option<Vec<String>>> {
    let Ok(folder) = files::parent(source).real_path() else { return Ok(None) };
    let (stem, own) = (files::stem(source), folder.join(files::stem(source)));
    let programs =
        paths.iter().filter(|it| is_source(it)).map(|it| root.join(it).with_extension(""));
    let programs: BTreeSet<_> = programs.filter(|it| !is_helper(&files::name(it))).collect();
    // A case belongs to the nearest source of its name, in its own folder or above.
    let owner = |path: &Path, stem: String| {
        let mut places = path.ancestors().skip(1).map(|level| root.join(level).join(&stem));
        places.find(|place| programs.contains(place) || *place == own)
    };
    let by_editor = |path: &PathBuf| owner(path, stem_before(&ENDING, path)?);
    let owners: BTreeSet<_> = paths.iter().filter_map(by_editor).collect();
    let is_input = |path: &PathBuf| classify(root, path, false).filter(|it| it.role == Role::Input);
    let unowned = |paths: &[PathBuf]| -> Vec<_> {
        let is_saved =
            |it: &PathBuf| stem_before(&SAVED_ENDING, it).and_then(|stem| owner(it, stem));
        let others = paths.iter().filter(|it| by_editor(it).or_else(|| is_saved(it)).is_none());
        others.filter_map(is_input).map(|found| found.name.join("/")).collect()
    };
    if owners.len() < 2 {
        return Ok(None);
    } else if !owners.contains(&own) {
        let words = text::words(&stem);
        let is_related = |it: &PathBuf| words.contains(&files::name(it).to_lowercase());
        if owners.iter().any(is_related) || !unowned(paths).is_empty() {
            return Ok(None);
        }
        let name = files::name(source);
        bail!(
            Suggestion::ChooseCases =>
            "no case is named for {name}; the cases belong to other programs"
        );
    }
    let is_named_for = named_for(root, &stem);
    let is_own = |it: &PathBuf| is_named_for(it) && owner(it, stem.clone()) == Some(own.clone());
    let dropped: Vec<_> = paths.extract_if(.., |path| !is_own(path)).collect();
    Ok(Some(unowned(&dropped)))
}
