//! A source that names its own problem, as the tests of an algorithm library do.
//!
//! The comments are those of oj-verify and competitive-verifier, and so are the folders in which
//! downloaded cases are looked for. Nothing is downloaded here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bstr::ByteSlice;
use md5::{Digest, Md5};
use regex_lite::Captures;

use super::case::{Answer, Case, CaseSettings, Input};
use super::definition::Problem;
use super::locate::is_problem;
use super::settings::Overrides;
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Data, MIB};
use crate::base::text::{self, LazyRegex};
use crate::engine::program::logical_lines;

/// What marks the top folder of a repository.
const REPOSITORY_MARKS: [&str; 4] =
    [".git", ".verify-helper", ".competitive-verifier", "grader.toml"];
/// For cases that come without limits. The time is oj-verify's.
const USUAL_TIME: Duration = Duration::from_secs(60);
const USUAL_MEMORY: u64 = 2048 * MIB;

const TEST_KEYS: [&str; 3] = ["PROBLEM", "LOCALCASE", "STANDALONE"];
/// The result of such a test comes from another tool.
const OUTSIDE_KEYS: [&str; 3] = ["UNITTEST", "SAMEAS", "EXTERNAL_FAILURE_FLAG"];

static COMMENT: LazyRegex = LazyRegex::new(concat!(
    r"^\s*(?://|#|--|/?\*|\{-?|\(\*|;|%)[/*!\s]*",
    r#"(?:verify-helper|verification-helper|competitive-verifier):\s*([A-Z_]+)\b\s*("[^"]*"|\S*)"#
));
static MACRO: LazyRegex = LazyRegex::new(r#"^(PROBLEM|ERROR|IGNORE)(?:\s+("[^"]*"|\S*)|$)"#);
static LIBRARY_CHECKER: LazyRegex =
    LazyRegex::new(r"^(?:https?://)?(?:judge|old)\.yosupo\.jp/problem/(\w+)");
static AIZU: LazyRegex = LazyRegex::new(r"u-aizu\.ac\.jp/(?:.*[?&]id=(\w+)|.*/(\w+)/?(?:[?#]|$))");

/// What a source says about its problem.
pub(crate) struct Annotations {
    source: PathBuf,
    /// The top folder of the library that the source tests.
    pub repository: PathBuf,
    values: BTreeMap<String, String>,
}

/// The repository that `source` lies in. Without one, it is the current folder or the source's.
pub(crate) fn repository_of(source: &Path) -> Result<PathBuf> {
    let folder = files::parent(source).real_path().at(source)?;
    let here = Path::new(".").real_path().unwrap_or_default();
    let is_top = |level: &&Path| REPOSITORY_MARKS.iter().any(|mark| level.join(mark).exists());
    let top = folder.ancestors().find(is_top).or_else(|| folder.ancestors().find(|it| *it == here));
    Ok(top.unwrap_or(&folder).to_owned())
}

/// `is_test` decides on a `PROBLEM` macro that is a single word. Contest programs also use that
/// macro, for the name of their input file.
fn values_in(source: &[u8], is_test: impl Fn(&str) -> bool) -> BTreeMap<String, String> {
    let entry = |found: Captures| {
        let value = found.get(2).map_or("", |it| it.as_str().trim_matches('"'));
        (found[1].to_owned(), value.to_owned())
    };
    let (mut macros, mut depth) = (BTreeMap::new(), 0);
    for line in logical_lines(source) {
        match line.directive() {
            Some(("define", operand)) => {
                // Under a condition, `IGNORE` is usually meant for another compiler.
                let found = MACRO.captures(operand).filter(|it| depth == 0 || &it[1] != "IGNORE");
                macros.extend(found.map(entry));
            }
            Some((name, _)) => {
                depth += i32::from(name.starts_with("if")) - i32::from(name == "endif")
            }
            None => {}
        }
    }
    if !macros.get("PROBLEM").is_some_and(|name| name.contains('/') || is_test(name)) {
        macros.clear();
    }
    macros.retain(|key, value| key != "ERROR" || value.parse::<f64>().is_ok_and(|it| it < 1.0));
    macros.extend(source.to_str_lossy().lines().filter_map(|it| COMMENT.captures(it)).map(entry));
    macros
}

impl Annotations {
    /// `None` if `source` is no test.
    pub fn read(source: &Path) -> Option<Self> {
        let content = text::unix(&files::read(source).ok()?);
        let signs = ["PROBLEM", "-helper:", "-verifier:"];
        if !signs.iter().any(|sign| content.contains_str(sign)) {
            return None;
        }
        let (repository, values) = (repository_of(source).ok()?, BTreeMap::new());
        let mut found = Self { source: source.to_owned(), repository, values };
        let has_test_name = files::name(source).contains(".test.");
        found.values = values_in(&content, |name| has_test_name || found.at_path(name).is_some());
        let is_test =
            TEST_KEYS.iter().chain(&OUTSIDE_KEYS).any(|key| found.values.contains_key(*key));
        (is_test || (has_test_name && !found.values.is_empty())).then_some(found)
    }

    /// The problem's address or path. It is empty for a test that only has to run.
    pub fn problem(&self) -> &str {
        self.values.get("PROBLEM").or(self.values.get("LOCALCASE")).map_or("", String::as_str)
    }

    /// The key that keeps it from being run.
    pub fn ignored_by(&self) -> Option<&str> {
        OUTSIDE_KEYS.into_iter().chain(["IGNORE"]).find(|key| self.values.contains_key(*key))
    }

    /// Where the problem is on this machine. `None` for a test that only has to run.
    pub(super) fn find(&self, library_checker: Option<&Path>) -> Result<Option<PathBuf>> {
        let named = self.problem();
        let (found, why) = if named.is_empty() && self.values.contains_key("STANDALONE") {
            return Ok(None);
        } else if named.is_empty() {
            bail!("{} has no PROBLEM, LOCALCASE or STANDALONE", files::shown(&self.source));
        } else if let Some(id) = LIBRARY_CHECKER.captures(named) {
            self.in_library_checker(&id[1], library_checker)
        } else if named.contains("://") {
            let local = self.values.get("LOCALCASE").and_then(|path| self.at_path(path));
            (self.downloaded(named).or(local), "its cases have not been downloaded".to_owned())
        } else {
            let Some(found) = self.at_path(named) else {
                bail!("{named}: there is no such folder")
            };
            return Ok(Some(found));
        };
        found.map(Some).ok_or_else(|| Error::of(ErrorKind::ProblemNotFound, why).within(named))
    }

    /// Its folder, and what to say if there is none.
    fn in_library_checker(&self, id: &str, named: Option<&Path>) -> (Option<PathBuf>, String) {
        let caches = [
            Some(self.repository.join(".competitive-verifier/cache")),
            dirs::cache_dir().map(|folder| folder.join("online-judge-tools")),
        ];
        let clones = caches.into_iter().flatten().map(|it| it.join("library-checker-problems"));
        let checkouts: Vec<_> = named.map(Path::to_owned).into_iter().chain(clones).collect();
        let categories = checkouts.iter().flat_map(|it| files::children(it)).flatten();
        let found = categories.map(|it| it.join(id)).find(|it| it.join("info.toml").is_file());
        let why = match (named, checkouts.iter().find(|folder| folder.is_dir())) {
            (Some(named), _) if !named.is_dir() => {
                format!("`library_checker` names {}, which is not a folder", files::shown(named))
            }
            (_, Some(checkout)) => format!("it is not in {}", files::shown(checkout)),
            _ => {
                "set `library_checker` in grader.toml to a clone of library-checker-problems".into()
            }
        };
        (found, why)
    }

    /// Each tool names the folder by a hash of the address. competitive-verifier first rewrites it.
    fn downloaded(&self, address: &str) -> Option<PathBuf> {
        let usual = match AIZU.captures(address).and_then(|it| it.get(1).or(it.get(2))) {
            Some(id) if !address.contains("room.html") => {
                format!("http://judge.u-aizu.ac.jp/onlinejudge/description.jsp?id={}", id.as_str())
            }
            _ => address.replacen("http://", "https://", 1).trim_end_matches('/').to_owned(),
        };
        let places =
            [(".verify-helper/cache", address), (".competitive-verifier/cache/problems", &usual)];
        let folders = places.map(|(cache, address)| {
            self.repository.join(cache).join(hex::encode(Md5::digest(address))).join("test")
        });
        folders.into_iter().find(|it| files::children(it).is_ok_and(|cases| !cases.is_empty()))
    }

    /// A path is from the source's folder or from the repository. `//` means only the repository.
    fn at_path(&self, path: &str) -> Option<PathBuf> {
        let places = match path.strip_prefix("//") {
            Some(rest) => vec![self.repository.join(rest)],
            None => vec![self.source.with_file_name(path), self.repository.join(path)],
        };
        let mut places = places.into_iter().chain([path.into()]);
        places.find(|place| !path.is_empty() && is_problem(place))
    }

    /// The problem of a test that only has to end with exit code 0.
    pub(super) fn standalone_problem(&self) -> Problem {
        let mut problem = Problem::new(files::parent(&self.source), &files::stem(&self.source));
        let settings = Arc::new(CaseSettings { describes_answer: true, ..CaseSettings::default() });
        let (name, answer) = ("run".to_owned(), Answer::Inline(Data::empty()));
        problem.tests.cases =
            vec![Case { name, sample: false, input: Input::Empty, answer, settings }];
        problem.origin.is_plain = true;
        problem
    }

    /// The user's `overrides`, with the source's own limits and tolerance where they give none.
    pub(super) fn apply(&self, problem: &mut Problem, overrides: &Overrides) -> Result<Overrides> {
        if problem.origin.is_plain {
            (problem.limits.usual.time, problem.limits.usual.memory) = (USUAL_TIME, USUAL_MEMORY);
        }
        problem.origin.repository = Some(self.repository.clone());
        let is_compared = problem.task.checker().is_none() && overrides.checker.is_none();
        let tolerance = self.value::<f64>("ERROR")?.filter(|it| is_compared && *it >= 0.0);
        Ok(Overrides {
            time_limit: overrides.time_limit.or(self.value("TLE")?),
            memory_limit: overrides.memory_limit.or(self.value("MLE")?),
            tolerance: overrides.tolerance.or(tolerance),
            keeps_all_cases: true,
            ..overrides.clone()
        })
    }

    fn value<T: std::str::FromStr<Err: std::fmt::Display>>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: &String| text.parse().map_err(Error::new);
        let subject = format!("{}: {key}", files::shown(&self.source));
        self.values.get(key).map(parse).transpose().context(subject)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(source: &str) -> String {
        Vec::from_iter(
            values_in(source.as_bytes(), |_| false).iter().map(|(key, it)| format!("{key}={it}")),
        )
        .join(" ")
    }

    #[test]
    fn macros_and_comments_name_a_problem_but_code_and_file_names_do_not() {
        let wrapped = "#define PROBLEM \\\n  \"https://a/b\"\n#define ERROR 1e-6\n";
        assert_eq!(read(wrapped), "ERROR=1e-6 PROBLEM=https://a/b");
        assert_eq!(read("# verification-helper: PROBLEM x\n"), "PROBLEM=x");
        assert_eq!(read("/* competitive-verifier: TLE 2.5 */"), "TLE=2.5");
        let for_clang = "#ifdef __clang__\n#define IGNORE\n#endif\n#define PROBLEM \"a/b\"";
        assert_eq!(read(for_clang), "PROBLEM=a/b");
        assert_eq!(read("#define PROBLEM \"sum\"\n#define ERROR -1"), "");
        let noise = "#define PROBLEM \"a/b c\"\n/*\n#define PROBLEM \"old/x\"\n*/\n\
            #define IGNORE(x) x\n#define ERROR 1";
        assert_eq!(read(noise), "PROBLEM=a/b c");
        assert_eq!(read("print('# verification-helper: PROBLEM x')"), "");
    }
}
