//! Telling whose cases are whose, in a folder that holds the programs of a whole contest.
//!
//! Leaving out a program's own case could make a wrong program pass. So a case is left out only if
//! the folder clearly holds several problems, and the user is told.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::error::{Result, bail};
use crate::base::suggestion::Suggestion;
use crate::base::text::LazyRegex;
use crate::base::{files, text};
use crate::engine::problem::case::{Case, Input};
use crate::engine::problem::definition::Problem;
use crate::engine::program::Settings;

/// Cases are often named for the program that made them, or for their kind. Such a program is no
/// solution of another problem.
const HELPER_WORDS: &str = "big brute case check checker gen generate generator in large main \
    rand random slow small stress validator";
/// A source with none of these reads no input. Beside one that does, it is a generator.
const READING_SIGNS: &str = "input stdin scan cin read get System.in open(0 cat";

/// In lower case, without a word such as `problem` or `sample-` before it.
fn plain(name: &str) -> String {
    static PREFIX: LazyRegex =
        LazyRegex::new(r"^(?:samples?|tests?|examples?|input|problem|task)[-_. ]?");
    PREFIX.replace(&name.to_lowercase(), "").into_owned()
}

/// Whether `name` begins with `owner`, and not just with some of its letters or digits.
fn begins_with(name: &str, owner: &str) -> bool {
    let (Some(rest), Some(last)) = (name.strip_prefix(owner), owner.chars().next_back()) else {
        return false;
    };
    !rest.starts_with(|next: char| next.is_alphanumeric() && next.is_numeric() == last.is_numeric())
}

/// The letter of a contest's problem, in a name such as `b`, `b_1` or `b2`.
fn leading_letter(name: &str) -> Option<&str> {
    let letter = name.get(..1).filter(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()));
    letter.filter(|letter| begins_with(name, letter))
}

/// The names that may say whose a case is: its folders', and then its own.
fn names_of(case: &Case) -> Vec<String> {
    let mut names: Vec<_> = case.name.split('/').map(plain).collect();
    // The case of `A1_input0.txt` is called `A10`, so its file says more.
    if let Input::Stored(path) = &case.input {
        names.insert(names.len() - 1, plain(&files::stem(path)));
    }
    names
}

struct Folder {
    /// [`names_of`] each case.
    cases: Vec<Vec<String>>,
    /// The names that cases may begin with.
    problems: BTreeSet<String>,
    /// Whether its programs begin with different letters, as `A_Melon.py` and `B_Words.py` do.
    has_letters: bool,
}

impl Folder {
    fn of(source: &Path, cases: &[Case]) -> Result<Self> {
        let languages = Settings::built_in()?;
        let cases: Vec<_> = cases.iter().map(names_of).collect();
        let mut paths = files::children(files::parent(source)).unwrap_or_default();
        paths.retain(|path| languages.by_extension(path).is_some());
        paths.push(source.to_owned());
        let stems: Vec<_> = paths.iter().map(|path| plain(&files::stem(path))).collect();
        let letters: BTreeSet<_> = stems.iter().filter_map(|stem| leading_letter(stem)).collect();
        let mut folder = Self { cases, problems: BTreeSet::new(), has_letters: letters.len() > 1 };
        let reads = |path: &Path| {
            let text = files::read(path).unwrap_or_default();
            text.is_empty() || READING_SIGNS.split(' ').any(|sign| text.contains_str(sign))
        };
        let own_reads = reads(source);
        let may_solve = |path: &PathBuf| !own_reads || files::stem(path).len() == 1 || reads(path);
        let names = paths.iter().filter(|path| may_solve(path)).map(|it| folder.problem_of(it));
        // `1.py` is more often a first attempt than the program for the cases `1_*`.
        let is_name = |name: &String| name.len() > 2 || name.contains(char::is_alphabetic);
        folder.problems = names.filter(is_name).collect();
        folder.drop_second_attempts();
        folder.add_letters(&folder.problem_of(source));
        Ok(folder)
    }

    fn has_case(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.cases.iter().flatten().any(|name| is_wanted(name))
    }

    /// `a` for `A.py`, `problemA.py`, `brute_A.py` and, unless cases are named so, `1850A.py`.
    fn problem_of(&self, source: &Path) -> String {
        let name = plain(&files::stem(source));
        if self.has_case(|case| begins_with(case, &name)) && !is_helper(&name) {
            return name;
        }
        let words: Vec<_> = name.split(['_', '-', ' ']).filter(|word| !is_helper(word)).collect();
        let name = words.join("_");
        match name.trim_start_matches(|c: char| c.is_ascii_digit()) {
            letter if letter.len() <= 2 && leading_letter(letter).is_some() => letter.to_owned(),
            _ => leading_letter(&name).filter(|_| self.has_letters).unwrap_or(&name).to_owned(),
        }
    }

    /// Beside `a.py` and the case `a1`, `a2.py` is a second attempt and `a2` a second case.
    fn drop_second_attempts(&mut self) {
        let numbered = |name: &str, stem: &str| {
            let digits = name.strip_prefix(stem)?.chars().take_while(char::is_ascii_digit).count();
            (digits > 0).then(|| name[..stem.len() + digits].to_owned())
        };
        for stem in self.problems.clone() {
            let is_free =
                |case: &str| numbered(case, &stem).is_some_and(|it| !self.problems.contains(&it));
            if stem.ends_with(char::is_alphabetic) && self.has_case(is_free) {
                self.problems.retain(|name| numbered(name, &stem).is_none());
            }
        }
    }

    /// Early in a contest, `B1.in` is there before `B.py`. Then each case begins with a letter, and
    /// no letter is skipped.
    fn add_letters(&mut self, own: &str) {
        let has_contest = self.problems.iter().filter(|name| name.len() == 1).count() > 1;
        // Folders `a` and `b` may as well be subtasks.
        let letter = |names: &Vec<String>| {
            let names = if has_contest { &names[..] } else { &names[names.len() - 1..] };
            names.iter().find_map(|name| leading_letter(name).map(str::to_owned))
        };
        let letters: Option<BTreeSet<_>> = self.cases.iter().map(letter).collect();
        let all = letters.unwrap_or_default();
        let is_unbroken = all.iter().zip('a'..).all(|(it, wanted)| it.starts_with(wanted));
        if own.len() == 1 && (is_unbroken || has_contest) {
            self.problems.extend(all);
        }
    }

    /// The longest name of a problem that one of `names` begins with.
    fn owner(&self, names: &[String]) -> Option<&String> {
        names.iter().find_map(|name| self.problems.iter().rev().find(|it| begins_with(name, it)))
    }
}

pub(super) fn is_helper(word: &str) -> bool {
    HELPER_WORDS.split(' ').any(|helper| helper == word)
}

/// The name of the problem that `source` is for, and for each case whether it is another's. `None`
/// if none is.
fn foreign_to(source: &Path, cases: &[Case]) -> Result<Option<(String, Vec<bool>)>> {
    let folder = Folder::of(source, cases)?;
    let name = folder.problem_of(source);
    let owners: Vec<_> = folder.cases.iter().map(|names| folder.owner(names)).collect();
    // `A_fast.py` is for the cases of `A.py`.
    let own = owners.iter().flatten().filter(|owner| begins_with(&name, owner)).max();
    let Some(own) = own else {
        let others: BTreeSet<_> = owners.iter().collect();
        let is_contest =
            others.len() > 1 || others.iter().all(|it| it.is_some_and(|it| it.len() == 1));
        if name.len() == 1 && is_contest && !owners.is_empty() && !others.contains(&None) {
            let names: Vec<_> = cases.iter().map(|case| &case.name).collect();
            let (source, names) = (files::name(source), text::some_of(&names));
            bail!(
                Suggestion::ChooseCases =>
                "no case is named for {source}; the cases belong to other programs: {names}"
            );
        }
        return Ok(None);
    };
    let is_foreign: Vec<_> = owners.iter().map(|it| it.is_some_and(|it| it != *own)).collect();
    Ok(is_foreign.contains(&true).then(|| (own.to_string(), is_foreign)))
}

/// Leaves out the cases that are named for another program than `source`.
pub(crate) fn keep_cases_of(source: &Path, problem: &mut Problem) -> Result<()> {
    // The groups of cases with points refer to the cases by their places.
    if !problem.tests.groups.is_empty() {
        return Ok(());
    }
    let Some((own, is_foreign)) = foreign_to(source, &problem.tests.cases)? else { return Ok(()) };
    let mut is_foreign = is_foreign.into_iter();
    let left_out = problem.tests.cases.extract_if(.., |_| is_foreign.next() == Some(true));
    problem.origin.foreign_cases = left_out.map(|case| case.name).collect();
    let stem = files::stem(source);
    let start = stem.to_ascii_lowercase().rfind(&own);
    let written = start.map_or(&own[..], |start| &stem[start..start + own.len()]);
    problem.origin.case_prefix = format!("{written}-");
    Ok(())
}

impl Problem {
    /// Whether loading this plain folder for `source` could give other cases, or fail.
    pub(crate) fn has_cases_of_others(&self, source: &Path) -> bool {
        !self.origin.foreign_cases.is_empty()
            || !matches!(foreign_to(source, &self.tests.cases), Ok(None))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases that the first of `programs` gets. One called `max.py` is a generator.
    fn kept(programs: &str, cases: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        for name in programs.split(' ') {
            let text = if name == "max.py" { "print(9)" } else { "input()" };
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        for name in cases.split(' ') {
            let path = folder.path().join(format!("{name}.in"));
            std::fs::create_dir_all(files::parent(&path)).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let mut problem =
            crate::engine::problem::plain::load(folder.path(), "p", |_| false, None).unwrap();
        let source = folder.path().join(programs.split(' ').next().unwrap());
        if keep_cases_of(&source, &mut problem).is_err() {
            return "refused".to_owned();
        }
        let mut names: Vec<_> = problem.tests.cases.iter().map(|case| &*case.name).collect();
        names.sort();
        names.join(" ")
    }

    #[test]
    fn each_program_of_a_contest_gets_its_own_cases() {
        for (programs, cases, own) in [
            ("A.py", "A1 B1 C1", "A1"),
            ("B.py A.py", "A1 B1 B2 extra", "B1 B2 extra"),
            ("A_fast.py A.py B.py", "A1 B1", "A1"),
            ("brute_A.py A.py B.py", "A1 B1", "A1"),
            ("1850A.py 1850B.py", "A1 B1", "A1"),
            ("1850A.py 1851A.py", "1850A_1 1851A_1", "1850A_1"),
            ("A_Melon.py B_Words.py", "A1 B1", "A1"),
            ("problemA.py problemB.py", "A1 B1", "A1"),
            ("A.py B.py", "sample-A.1 sample-B.1", "sample-A.1"),
            ("a.py b.py", "test_a/1 test_b/1", "test_a/1"),
            ("1000.py 1001.py", "1000_1 1001_1", "1000_1"),
            ("milk.py milk2.py", "milk milk2", "milk"),
            ("milk2.py milk.py", "milk milk2", "milk2"),
            ("A2.py A1.py", "A1_1 A2_1", "A2_1"),
            ("coins.py word_check.py", "coins1 word_check1", "coins1"),
            ("C.py A.py B.py", "A1 B1", "refused"),
            ("1850C.py 1850A.py 1850B.py", "A1 B1", "refused"),
        ] {
            assert_eq!(kept(programs, cases), own, "{programs} on {cases}");
        }
    }

    #[test]
    fn the_cases_of_one_problem_all_stay() {
        for (programs, cases) in [
            ("a.py", "a1 k_0 n100000"),
            ("a.py", "1 a1 b1"),
            ("a.py", "a/1 b/1"),
            ("a_plus_b.py", "a_zero b_zero"),
            ("sum.py max.py", "max1 sum1"),
            ("A.py A2.py", "A1 A2_big"),
            ("A2.py A.py", "A1 A2_big"),
            ("1.py 2.py", "1_1 2_1"),
            ("sol.py gen.py brute.py random.py", "gen1 random1 sol1"),
            ("main.py A.py B.py", "A1 B1"),
        ] {
            assert_eq!(kept(programs, cases), cases, "{programs}");
        }
    }
}
