//! Telling whose cases are whose, in a folder that holds the programs of a whole contest.

use std::collections::BTreeSet;
use std::path::Path;

use crate::error::{Error, Result};
use crate::files;
use crate::problem::case::{Case, Input};
use crate::problem::definition::Problem;
use crate::remedy::Remedy;
use crate::text;

const SOURCE_EXTENSIONS: &str = "c cc cpp cs cxx go hs java js kt pas py rb rs sh";
/// Cases are often named for the program that made them, or for their kind. Such a program is no
/// solution of another problem.
const HELPER_WORDS: &str = "big brute case check checker example gen generate generator in input \
    large rand random sample small stress test tests validator";

/// Whether `name` begins with `owner`, and not just with some of its letters or digits.
fn begins_with(name: &str, owner: &str) -> bool {
    let (Some(rest), Some(last)) = (name.strip_prefix(owner), owner.chars().next_back()) else {
        return false;
    };
    !rest.starts_with(|next: char| next.is_alphanumeric() && next.is_numeric() == last.is_numeric())
}

/// The letter of a contest's problem, in a name such as `b_1` or `b2`.
fn leading_letter(name: &str) -> Option<&str> {
    let letter = name.get(..1).filter(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()));
    letter.filter(|letter| begins_with(name, letter))
}

/// In lower case, the stems of the sources beside `source`, and its own.
fn program_names(source: &Path) -> BTreeSet<String> {
    let is_source =
        |path: &&Path| SOURCE_EXTENSIONS.split(' ').any(|it| it == files::extension(path));
    let is_solution = |stem: &String| {
        let is_helper = |word: &String| HELPER_WORDS.split(' ').any(|helper| helper == word);
        !text::words(stem).iter().any(is_helper) && stem.contains(char::is_alphabetic)
    };
    let folder = files::parent(source);
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    let sources = paths.iter().map(|path| &**path).filter(is_source).chain([source]);
    sources.map(|path| files::stem(path).to_lowercase()).filter(is_solution).collect()
}

/// The program that a case is named for: by one of its folders, or by the start of its name.
fn owner_of(case: &Case, programs: &BTreeSet<String>, counts_letters: bool) -> Option<String> {
    let name = case.name.to_lowercase();
    let (folders, own) = name.rsplit_once('/').unwrap_or(("", &name));
    let is_letter = |name: &str| counts_letters && leading_letter(name) == Some(name);
    if let Some(folder) = folders.split('/').find(|it| programs.contains(*it) || is_letter(it)) {
        return Some(folder.to_owned());
    }
    // The case of `A1_input0.txt` is called `A10`, so its file says more.
    let file = match &case.input {
        Input::Stored(path) => files::stem(path).to_lowercase(),
        _ => own.to_owned(),
    };
    let by_start = |name: &str| {
        let mut fitting = programs.iter().rev().filter(|program| begins_with(name, program));
        // `a2.in` is the second case of `a.py`, even beside an `a2.py`.
        let program = fitting.clone().find(|program| *program != name).or(fitting.next());
        let letter = leading_letter(name).filter(|_| counts_letters && name.len() > 1);
        program.map(String::as_str).or(letter).map(str::to_owned)
    };
    by_start(&file).or_else(|| by_start(own))
}

/// Leaves out the cases that are named for another program than `source`.
pub(crate) fn keep_cases_of(source: &Path, problem: &mut Problem) -> Result<()> {
    let stem = files::stem(source).to_lowercase();
    let (programs, letter) = (program_names(source), leading_letter(&stem));
    let cases = &mut problem.tests.cases;
    let owners: Vec<_> = cases.iter().map(|it| owner_of(it, &programs, letter.is_some())).collect();
    // `A_slow.py` is for the cases of `A.py`.
    let own = owners.iter().flatten().filter(|owner| begins_with(&stem, owner)).max().cloned();
    let Some(own) = own else {
        let is_for_letter = |it: &Option<String>| {
            it.as_ref().is_some_and(|it| it.len() == 1 && programs.contains(it))
        };
        if letter.is_some() && !owners.is_empty() && owners.iter().all(is_for_letter) {
            let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
            let (source, names) = (files::name(source), text::some_of(&names));
            let text = format!("no case is named for {source}, only for other programs: {names}");
            return Err(Error::new(text).with(Remedy::ChooseCases));
        }
        return Ok(());
    };
    let mut is_foreign = owners.iter().map(|owner| owner.as_ref().is_some_and(|it| *it != own));
    if cases.extract_if(.., |_| is_foreign.next() == Some(true)).count() > 0 {
        let written = files::stem(source).chars().take(own.chars().count()).collect::<String>();
        problem.origin.case_prefix = format!("{written}-");
    }
    Ok(())
}
