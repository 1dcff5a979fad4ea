//! Finding JUnit's tests in Java sources. They cannot be compiled without a submission.

use std::path::PathBuf;

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::model::{Framework, ListedTest, TestList, UnitTests};
use crate::base::text::LazyRegex;
use crate::base::{files, text};
use crate::engine::program::java::{Class, Method, Outline, outline};
use crate::input::call::last_name;

const MARKS: [&str; 6] =
    ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate", "Theory"];
const SETTINGS: &str = "junit-platform.properties";
/// No class has so many above it, unless they form a circle.
const MAX_PARENTS: usize = 20;

/// Gradescope's annotation.
static GRADED: LazyRegex = LazyRegex::new(r#"@GradedTest\b(?:\s*\((?:"(?:\\.|[^"\\])*"|[^)])*)?"#);
static RUNS_DISABLED: LazyRegex = LazyRegex::new(
    r"(?m)^\s*junit\.jupiter\.conditions\.deactivate\s*[=:].*(?:DisabledCondition|\*\s*$)",
);
static MAX_SCORE: LazyRegex = LazyRegex::new(r"max_score\s*=\s*([\d.]+)");

struct Unit {
    name: PathBuf,
    source: String,
    outline: Outline,
}

pub(super) fn framework_of(source: &str) -> Option<Framework> {
    let has_tests = outline(source).methods.iter().any(|it| has_mark(&it.modifiers, &MARKS));
    match has_tests || source.contains("extends TestCase") {
        true if source.contains("org.junit.jupiter") => Some(Framework::JUnit5),
        true => Some(Framework::JUnit4),
        false => None,
    }
}

/// The same file under a second name, if Maven and Gradle would put it on the class path.
pub(super) fn as_resource((name, path): &(PathBuf, PathBuf)) -> Option<(PathBuf, PathBuf)> {
    let folder = name.ancestors().skip(1).find(|it| it.ends_with("resources"));
    let folder = folder.or(name.parent().filter(|_| name.ends_with(SETTINGS)))?;
    let inner = name.strip_prefix(folder).ok().filter(|it| it != name)?;
    (files::extension(name) != "java").then(|| (inner.to_owned(), path.clone()))
}

fn has_mark(modifiers: &[String], marks: &[&str]) -> bool {
    let mut annotations = modifiers.iter().filter_map(|word| word.strip_prefix('@'));
    annotations.any(|name| marks.contains(&last_name(name)))
}

pub(super) fn list(tests: &UnitTests) -> Result<TestList> {
    let (mut units, mut runs_disabled) = (Vec::new(), false);
    for (name, path) in &tests.files {
        if files::extension(name) == "java" {
            let source = text::unix(&files::read(path)?).to_str_lossy().into_owned();
            units.push(Unit { name: name.clone(), outline: outline(&source), source });
        } else if name.ends_with(SETTINGS) {
            runs_disabled = RUNS_DISABLED.is_match(&files::read_text(path)?);
        }
    }
    let is_off = |it: &[String]| {
        has_mark(it, &["Ignore"]) || (!runs_disabled && has_mark(it, &["Disabled"]))
    };
    let mut list = TestList::default();
    for unit in &units {
        let classes = &unit.outline.classes;
        for class in classes.iter().filter(|it| !it.modifiers.contains(&"abstract".to_owned())) {
            let is_around =
                |it: &&Class| format!("{}.", class.name).starts_with(&format!("{}.", it.name));
            let is_class_off = classes.iter().filter(is_around).any(|it| is_off(&it.modifiers));
            for (owner, method) in tests_of(&units, unit, class) {
                match is_class_off || is_off(&method.modifiers) {
                    true => list.disabled += 1,
                    false => list.tests.push(listed(unit, class, owner, method)),
                }
            }
        }
    }
    Ok(list)
}

/// Its own tests and those that it inherits, each with the source that it stands in.
fn tests_of<'a>(
    units: &'a [Unit],
    unit: &'a Unit,
    class: &'a Class,
) -> Vec<(&'a Unit, &'a Method)> {
    let parent = |(_, class): &(&Unit, &'a Class)| {
        let name = last_name(class.parent.as_ref()?);
        let mut all = units.iter().flat_map(|it| it.outline.classes.iter().map(move |c| (it, c)));
        all.find(|(_, it)| last_name(&it.name) == name)
    };
    let line: Vec<_> =
        std::iter::successors(Some((unit, class)), parent).take(MAX_PARENTS).collect();
    let is_junit_3 =
        line.iter().any(|(_, it)| it.parent.as_deref().map(last_name) == Some("TestCase"));
    let mut found: Vec<(&Unit, &Method)> = Vec::new();
    for (unit, class) in line {
        for method in unit.outline.methods.iter().filter(|it| it.class == class.name) {
            let is_test = has_mark(&method.modifiers, &MARKS)
                || (is_junit_3 && method.name.starts_with("test"));
            if is_test && !found.iter().any(|(_, known)| known.name == method.name) {
                found.push((unit, method));
            }
        }
    }
    found
}

fn listed(unit: &Unit, class: &Class, owner: &Unit, method: &Method) -> ListedTest {
    let margin = owner.source[..method.range.start].rsplit('\n').next().unwrap_or_default();
    let source = owner.source[method.range.clone()].replace(&format!("\n{margin}"), "\n");
    let graded = GRADED.find(&source).map(|it| it.as_str());
    let points = |text| MAX_SCORE.captures(text).and_then(|it| it[1].parse().ok()).unwrap_or(1.0);
    ListedTest {
        id: format!("{}#{}", unit.outline.binary_name(&class.name), method.name),
        file: owner.name.clone(),
        names: class.name.split('.').chain([&*method.name]).map(str::to_owned).collect(),
        points: graded.map(points),
        is_visible: graded.is_some_and(|it| it.contains("\"visible\"")),
        source,
    }
}
