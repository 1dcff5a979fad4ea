//! The ids of an assignment's problems, and which of them a file is named for.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;

use crate::base::files::{self, without_repeat_mark};
use crate::base::text::words;

/// Indexed, so that placing a file takes no longer among many problems than among few.
pub(super) struct ProblemIds {
    ids: Vec<String>,
    /// Their places, by their words run together.
    by_letters: HashMap<String, Vec<usize>>,
    most_words: usize,
}

impl ProblemIds {
    pub fn new(ids: Vec<String>) -> Self {
        let mut by_letters = HashMap::<_, Vec<_>>::new();
        for (place, id) in ids.iter().enumerate() {
            by_letters.entry(words(id).concat()).or_default().push(place);
        }
        let most_words = ids.iter().map(|id| words(id).len()).max().unwrap_or(0);
        Self { ids, by_letters, most_words }
    }

    /// Whether the name of `path`, without its extension, is one of the ids.
    pub fn has_stem_of(&self, path: &Path) -> bool {
        self.ids.iter().any(|id| id.eq_ignore_ascii_case(&files::stem(path)))
    }

    /// The problem that a file is for. A folder with just that name decides; then a file with just
    /// that name; then the nearest name that holds an id, and the longest such id.
    pub fn of_file(&self, file: &Path) -> Option<&String> {
        let folders = files::parent(file).iter().rev();
        let folders: Vec<_> = folders.map(|folder| words(&folder.to_string_lossy())).collect();
        let own = words(&files::stem(file));
        let names = || [&own].into_iter().chain(&folders);
        let rank = |id: &String| {
            let wanted = words(id);
            let holds_id =
                |name: &Vec<String>| name.windows(wanted.len().max(1)).any(|part| part == wanted);
            let rank = match folders.iter().position(|folder| folder.concat() == wanted.concat()) {
                Some(place) => (0, place),
                None if is_named_exactly(file, id) => (1, 0),
                None => (2, names().position(holds_id)?),
            };
            Some((rank, Reverse(id.len())))
        };
        let parts =
            (1..=self.most_words).flat_map(|size| names().flat_map(move |name| name.windows(size)));
        let wholes = folders.iter().map(|folder| folder.concat()).chain(exact_names(file));
        let letters = parts.map(<[_]>::concat).chain(wholes);
        let places = letters.flat_map(|letters| self.by_letters.get(&letters)).flatten();
        let candidates = places.map(|place| &self.ids[*place]);
        candidates.filter_map(|id| Some((rank(id)?, id))).min().map(|(_, id)| id)
    }
}

impl Deref for ProblemIds {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.ids
    }
}

/// Its words run together, with and without a repeat mark. `sum.py.py` is named `sum` too.
fn exact_names(file: &Path) -> [String; 2] {
    let name = files::name(file);
    let doubled = format!(".{}", files::extension(file));
    let letters = |name| words(files::stem(Path::new(&name)).trim_end_matches(&doubled)).concat();
    [without_repeat_mark(&name), name].map(letters)
}

pub(super) fn is_named_exactly(file: &Path, id: &str) -> bool {
    exact_names(file).contains(&words(id).concat())
}
