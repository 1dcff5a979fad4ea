//! Pairing the files that the usual names leave over, by the words of other judges and languages.
//!
//! Such a word may also mean something else, so it counts only where it makes one clear pair.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::names::{Found, Role, marker};
use crate::base::{files, text};
use crate::engine::program::language_of_extension;
use crate::platform;

#[rustfmt::skip]
const INPUT_WORDS: [&str; 32] = [
    "inp", "dat", "stdin", "entrada", "entradas", "entree", "entrée", "eingabe", "invoer", "wej",
    "wejscie", "vstup", "be", "sis", "ulaz", "vhod", "intrare", "girdi", "indata", "masukan",
    "ввод", "вход", "вхід", "输入", "輸入", "入力", "입력", "ingresso", "syote", "tst",
    "giris", "dati",
];
#[rustfmt::skip]
const ANSWER_WORDS: [&str; 46] = [
    "ok", "sol", "res", "result", "results", "exp", "expect", "ou", "oup", "cor", "correct", "ref",
    "stdout", "salida", "salidas", "saida", "saída", "sortie", "ausgabe", "uitvoer", "wyj",
    "wyjscie", "vystup", "ki", "val", "izlaz", "izhod", "iesire", "cikti", "utdata", "keluaran",
    "вывод", "выход", "вихід", "ответ", "输出", "輸出", "答案", "出力", "출력", "uscita", "tuloste",
    "rez", "right", "golden", "std",
];
/// Besides the sources that can be judged, these lie among cases without being one.
#[rustfmt::skip]
const OTHER_EXTENSIONS: [&str; 29] = [
    "h", "hpp", "class", "ts", "pl", "php", "awk", "exe", "jar", "md", "pdf", "tex", "html", "docx",
    "png", "jpg", "svg", "toml", "yaml", "yml", "xml", "json", "zip", "gz", "desc", "hint",
    "dialogue", "interaction", "log",
];

/// A file by the words of its path.
struct Reading<'a> {
    path: &'a Path,
    /// By its last marker. `None` if it has none.
    role: Option<Role>,
    /// Each part of its path without the markers.
    parts: Vec<Vec<String>>,
}

fn role_of(word: &str, is_extension: bool) -> Option<Role> {
    match word {
        "i" if is_extension => Some(Role::Input),
        "o" | "a" if is_extension => Some(Role::Answer),
        _ if INPUT_WORDS.contains(&word) => Some(Role::Input),
        _ if ANSWER_WORDS.contains(&word) => Some(Role::Answer),
        _ => marker(word),
    }
}

impl<'a> Reading<'a> {
    fn of(root: &Path, path: &'a Path) -> Self {
        let relative = path.strip_prefix(root).unwrap_or(path);
        // In `task.in.3a` the letter is a part of the number.
        let extension = files::extension(path);
        let has_marker_letter = extension == "a" || !extension.contains('a');
        let in_extension = if has_marker_letter { text::words(&extension).len() } else { 0 };
        let mut reading = Self { path, role: None, parts: Vec::new() };
        for (place, part) in relative.iter().enumerate() {
            let words = text::words(&part.to_string_lossy());
            let is_name = place + 1 == relative.components().count();
            let extension_start = words.len() - if is_name { in_extension } else { 0 };
            let mut kept = Vec::new();
            for (index, word) in words.into_iter().enumerate() {
                match role_of(&word, index >= extension_start) {
                    Some(role) => reading.role = Some(role),
                    None if word == "txt" => {}
                    None => kept.push(word),
                }
            }
            reading.parts.push(kept);
        }
        reading
    }

    /// What an input and its answer have in common.
    fn key(&self) -> Vec<String> {
        self.parts.concat()
    }

    fn is_numbered(&self) -> bool {
        self.parts.last().into_iter().flatten().any(|word| word.starts_with(char::is_numeric))
    }

    fn is_answer(&self) -> bool {
        self.role.is_some_and(|role| role != Role::Input)
    }

    fn as_input(&self) -> Found {
        let (own, folders) =
            self.parts.split_last().map_or((&[][..], &[][..]), |(it, folders)| (it, folders));
        let mut name: Vec<_> =
            folders.iter().filter(|words| !words.is_empty()).map(|words| words.join("-")).collect();
        name.push(if own.is_empty() { "input".to_owned() } else { own.join("-") });
        Found { role: Role::Input, name, path: self.path.to_owned() }
    }
}

/// An input, with its answer if it has one.
pub(super) type Pair = (Found, Option<PathBuf>);

/// Gives answers to `pairs` and adds to them, from among `paths`. Returns the files that look like
/// a case's and still pair with nothing.
pub(super) fn pair_up(root: &Path, paths: &[PathBuf], pairs: &mut Vec<Pair>) -> Vec<PathBuf> {
    let used: BTreeSet<_> = pairs
        .iter()
        .flat_map(|(input, answer)| [Some(&input.path), answer.as_ref()])
        .flatten()
        .collect();
    let is_data = |path: &&PathBuf| {
        let extension = files::extension(path);
        !OTHER_EXTENSIONS.contains(&extension.as_str())
            && language_of_extension(&extension).is_none()
            && !platform::is_machine_code(path)
    };
    let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in paths.iter().filter(|path| !used.contains(path)).filter(is_data) {
        let reading = Reading::of(root, path);
        by_key.entry(reading.key()).or_default().push(reading);
    }
    if by_key.is_empty() {
        return Vec::new();
    }
    let mut inputs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (index, (input, _)) in pairs.iter().enumerate() {
        inputs.entry(Reading::of(root, &input.path).key()).or_default().push(index);
    }
    let mut unpaired = Vec::new();
    for (key, readings) in by_key {
        let (answers, others): (Vec<_>, Vec<_>) =
            readings.iter().partition(|file| file.is_answer());
        match (inputs.get(&key).map_or(&[][..], Vec::as_slice), &others[..], &answers[..]) {
            ([known], ..) if pairs[*known].1.is_some() => {}
            ([known], _, [answer]) => pairs[*known].1 = Some(answer.path.to_owned()),
            ([], [input], [answer]) if input.role.is_some() || input.is_numbered() => {
                inputs.insert(key, vec![pairs.len()]);
                pairs.push((input.as_input(), Some(answer.path.to_owned())));
            }
            _ => unpaired.extend(readings),
        }
    }
    let folders: BTreeSet<_> = pairs.iter().map(|(input, _)| files::parent(&input.path)).collect();
    // `1.note` is about a whole case, but it may be the answer to an input that has none.
    let is_missed =
        |file: &&Reading| match file.key().split_last().and_then(|(_, stem)| inputs.get(stem)) {
            Some(known) if file.path.extension().is_some() => {
                known.iter().any(|index| pairs[*index].1.is_none())
            }
            _ => file.is_numbered() || inputs.contains_key(&file.key()),
        };
    let among_cases = unpaired
        .iter()
        .filter(|file| folders.is_empty() || folders.contains(files::parent(file.path)));
    among_cases.filter(is_missed).map(|file| file.path.to_owned()).collect()
}
