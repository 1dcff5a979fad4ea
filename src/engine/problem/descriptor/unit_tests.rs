//! A descriptor's unit tests. Each test becomes a case.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use toml::Spanned;

use super::junit;
use super::reader::DescriptorReader;
use super::schema::Descriptor;
use crate::base::error::{Result, bail};
use crate::base::model::{CaseKind, Framework, ListedTest, Score, TestList, UnitTests};
use crate::base::text::{LazyRegex, plural};
use crate::base::{files, text};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input, with_last_break};
use crate::engine::problem::format::DESCRIPTOR;
use crate::engine::problem::listed::Names;

/// Finds the tests in Python files, which only their framework can do.
pub(crate) type TestLister<'a> = &'a dyn Fn(&UnitTests) -> Result<TestList>;

/// pytest reads these from the folders above a test.
const PYTEST_FILES: [&str; 2] = ["conftest.py", "pytest.ini"];
/// If one of these is missing, that is the machine's fault, and no student's.
const PACKAGES: &str = "gradescope_utils hypothesis matplotlib mock numpy pandas parameterized \
    pytest requests scipy sklearn sympy timeout_decorator torch";
const MAX_FILES: usize = 2000;
const MAX_TESTS: usize = 20_000;

static PYTHON_TEST: LazyRegex = LazyRegex::new(r"(?m)^\s*(?:async )?def test|^class .*TestCase");
static NEEDS_PYTEST: LazyRegex =
    LazyRegex::new(r"(?m)^(?:import|from) pytest\b|^(?:async )?def test|^class Test\w*(?:\(\))?:");

impl DescriptorReader<'_> {
    pub fn read_unit_tests(&mut self, descriptor: &Descriptor, lister: TestLister) -> Result<()> {
        let Some(first) = descriptor.unit_tests.first() else { return Ok(()) };
        let Some(mut tests) = classify(self.files_of_tests(descriptor)?)? else {
            let message = "no tests for pytest, unittest or JUnit were found in these files";
            return Err(self.mistake(first, message));
        };
        let TestList { tests: listed, modules, disabled } = match tests.framework {
            Framework::Pytest | Framework::Unittest => lister(&tests)?,
            Framework::JUnit4 | Framework::JUnit5 => junit::list(&tests)?,
        };
        let is_package =
            |it: &&String| PACKAGES.split(' ').any(|name| it.split('.').next() == Some(name));
        if let Some(package) = modules.iter().find(is_package) {
            bail!(kind = NoToolchain, "the tests need {package}, which is not installed");
        } else if !(1..=MAX_TESTS).contains(&listed.len()) {
            return Err(
                self.mistake(first, &format!("there must be 1 to {MAX_TESTS} tests to run"))
            );
        } else if disabled > 0 {
            let text = format!("left out {} marked as skipped", plural(disabled, "test"));
            self.problem.origin.warnings.push(text);
        }
        tests.modules = modules;
        let mut names = Names::of(&self.problem.tests.cases);
        for test in listed {
            let case = self.case_of_test(test, &mut names);
            self.problem.tests.cases.push(case);
        }
        self.problem.unit_tests = Some(tests);
        Ok(())
    }

    /// Each file by its name in the problem's folder. Solutions are left out.
    fn files_of_tests(&self, descriptor: &Descriptor) -> Result<Vec<(PathBuf, PathBuf)>> {
        let (root, mut paths) = (&self.problem.origin.root, Vec::new());
        for name in &descriptor.unit_tests {
            let path = files::normalize(&self.existing(name)?);
            if !path.starts_with(root) && files::extension(&path) != "jar" {
                return Err(self.mistake(name, "tests must lie in the problem's folder"));
            }
            let above = path.ancestors().skip(1).take_while(|folder| folder.starts_with(root));
            let settings = above.flat_map(|folder| PYTEST_FILES.map(|it| folder.join(it)));
            paths.extend(settings.filter(|path| path.is_file()));
            match path.is_dir() {
                true => paths.extend(files::walk(&path)?.iter().map(|it| path.join(it))),
                false => paths.push(path),
            }
            if paths.len() > MAX_FILES {
                return Err(self.mistake(name, &format!("more than {MAX_FILES} files")));
            }
        }
        let solutions = descriptor.submission.iter().map(|it| &it.program);
        let solutions = solutions.chain(&descriptor.reference).map(Spanned::get_ref);
        let own = solutions.map(String::as_str).chain([DESCRIPTOR, "pins.toml"]);
        let own: Vec<_> = own.map(|name| files::normalize(&root.join(name))).collect();
        paths.retain(|path| !own.iter().any(|it| path.starts_with(it)));
        paths.retain(|path| !["pyc", "class"].contains(&&*files::extension(path)));
        paths.sort();
        paths.dedup();
        let name = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        Ok(paths.into_iter().map(|path| (name(&path), path)).collect())
    }

    fn case_of_test(&self, test: ListedTest, names: &mut Names) -> Case {
        let parts = test.names.iter().map(|part| files::safe_name(part));
        let settings = CaseSettings {
            kind: CaseKind::UnitTest,
            describes_answer: true,
            points: test.points.and_then(Score::from_f64).filter(|it| !it.is_negative()),
            is_listed: true,
            test: Some((test.file, test.source)),
            ..(*self.problem.tests.settings).clone()
        };
        Case {
            name: names.unique(Vec::from_iter(parts).join("/")),
            sample: test.is_visible,
            input: Input::Inline(with_last_break(&test.id)),
            answer: Answer::Inline(with_last_break("")),
            settings: Arc::new(settings),
        }
    }

    /// Once it is known which tests students may see.
    pub fn find_public_files(&mut self) {
        let Some(tests) = &mut self.problem.unit_tests else { return };
        let hidden = self.problem.tests.cases.iter().filter(|case| !case.sample);
        let hidden: Vec<_> = hidden.filter_map(|it| Some(&it.settings.test.as_ref()?.0)).collect();
        let is_public = |(name, path): &&(PathBuf, PathBuf)| match tests.test_files.contains(name) {
            true => !hidden.contains(&name),
            false => hidden.is_empty() || path.metadata().is_ok_and(|it| it.len() == 0),
        };
        tests.public_files = tests.files.iter().filter(is_public).map(|it| it.0.clone()).collect();
    }
}

/// `None` if none of the files holds a test.
fn classify(all: Vec<(PathBuf, PathBuf)>) -> Result<Option<UnitTests>> {
    let (jars, mut files): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(name, _)| files::extension(name) == "jar");
    let (mut frameworks, mut test_files) = (Vec::new(), Vec::new());
    for (name, path) in &files {
        let source =
            || Result::<_>::Ok(text::unix(&files::read(path)?).to_str_lossy().into_owned());
        let framework = match &*files::extension(name) {
            "py" if name.ends_with("conftest.py") => None,
            "py" => Some(source()?).filter(|it| PYTHON_TEST.is_match(it)).map(|source| {
                if NEEDS_PYTEST.is_match(&source) { Framework::Pytest } else { Framework::Unittest }
            }),
            "java" => junit::framework_of(&source()?),
            _ => None,
        };
        frameworks.extend(framework);
        test_files.extend(framework.map(|_| name.clone()));
    }
    let Some(framework) = frameworks.iter().copied().max() else { return Ok(None) };
    if frameworks.iter().any(|it| *it != framework && framework != Framework::Pytest) {
        bail!("the unit tests must all be for Python, all for JUnit 4, or all for JUnit 5");
    }
    if framework.language() == "java" {
        files.extend(Vec::from_iter(files.iter().filter_map(junit::as_resource)));
    }
    let libraries = jars.into_iter().map(|(_, path)| path).collect();
    let (public_files, modules, is_for_listing) = Default::default();
    Ok(Some(UnitTests {
        framework,
        files,
        test_files,
        public_files,
        libraries,
        modules,
        is_for_listing,
    }))
}
