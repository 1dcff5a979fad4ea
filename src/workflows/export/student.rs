//! A package for students: the statement, the rules and the samples, and nothing hidden.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::package::{Package, Version};
use super::workflow::Exported;
use super::writing;
use crate::base::error::{Context, Result, bail};
use crate::base::model::{Bytes, CaseKind, Data, Time, UnitTests};
use crate::base::{files, text};
use crate::engine::compare::{Demand, LineBreaks};
use crate::engine::generate::{files_of_case, key_of_answer};
use crate::engine::judge::{TestCase, TestSet};
use crate::engine::problem::{DESCRIPTOR, Problem, Protocol};

struct Handout<'a> {
    set: &'a TestSet<'a>,
    problem: &'a Problem,
    package: Package,
}

/// A table of those entries that have a value.
fn table<const N: usize>(entries: [(&str, Option<Value>); N]) -> Table {
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// `None` for a value that a descriptor assumes anyway.
fn given(value: impl Into<Value>) -> Option<Value> {
    Some(value.into()).filter(|value| match value {
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Table(entries) => !entries.is_empty(),
        other => other.as_bool() != Some(false),
    })
}

fn lower_name(choice: impl std::fmt::Debug) -> Option<Value> {
    given(format!("{choice:?}").to_lowercase())
}

fn text_of(data: &Data) -> Result<String> {
    Ok(String::from_utf8_lossy(&data.bytes()?).into_owned())
}

/// The checker, the interactor and the grader files go into the package, if there are any.
pub(crate) fn export_for_students(set: &TestSet, out: &Path) -> Result<Exported> {
    let (problem, package) = (set.judge.problem, Package::new(Version::V2025));
    let mut handout = Handout { set, problem, package };
    let mut descriptor = handout.rules()?;
    let (unit_tests, mut tables, mut cases) = (handout.add_unit_tests(), Vec::new(), 0);
    for case in set.cases.iter().filter(|case| case.is_public()) {
        let file = case.settings.test.as_ref().map(|(file, _)| files::slashed(file));
        if file.is_some_and(|file| !unit_tests.contains(&file)) {
            handout.package.lose("sample tests that share a file with hidden tests are left out");
            continue;
        }
        tables.extend(handout.add_case(case)?);
        cases += 1;
    }
    if cases == 0 {
        bail!(
            "{} has no sample that could be handed out; mark some cases with `sample = true`, and \
             keep sample tests in files without hidden tests",
            problem.id()
        );
    }
    descriptor.extend(table([("unit_tests", given(unit_tests)), ("case", given(tables))]));
    let Handout { mut package, .. } = handout;
    let text = toml::to_string(&descriptor).context("cannot write the descriptor")?;
    package.add_text(DESCRIPTOR.to_owned(), text);
    writing::write(&package, out, set.judge.engine.executor().scratch())?;
    Ok(Exported { cases, solutions: 0, losses: package.losses })
}

impl Handout<'_> {
    /// Returns its path in the package.
    fn add_file(&mut self, folder: &str, path: &Path) -> Result<String> {
        if !path.is_file() {
            bail!("{} is a folder; only a single file can be handed out", files::shown(path));
        }
        let name = format!("{folder}{}", files::name(path));
        self.package.add(name.clone(), Data::File(path.to_owned()));
        Ok(name)
    }

    fn rules(&mut self) -> Result<Table> {
        let (problem, rule) = (self.problem, self.set.judge.problem.tests().settings.comparison);
        let is_other = |case: &TestCase| case.sample && case.settings.comparison != rule;
        if (rule.line_breaks != LineBreaks::AsMode || rule.relative != rule.absolute)
            || self.set.cases.iter().any(is_other)
        {
            self.package.lose("outputs are compared by the nearest rule that problem.toml has");
        }
        let (named, rules) = (problem.task().files(), problem.build_rules());
        if !rules.languages.is_empty() || !rules.exact_flags.is_empty() || rules.make.is_some() {
            self.package.lose("the rules on languages, compiler flags and Makefiles are left out");
        }
        let compare = table([
            ("mode", lower_name(rule.mode)),
            ("ignore_case", given(rule.ignore_case)),
            ("tolerance", rule.tolerance().and_then(given)),
            ("exact_integers", given(rule.exact_integers)),
            ("ignore_prompts", given(rule.ignore_prompts)),
            ("slip_credit", rule.slip_credit.and_then(given)),
        ]);
        let io = table([
            ("input", named.input.clone().and_then(given)),
            ("output", named.output.clone().and_then(given)),
            ("allow_stdout", given(named.allows_stdout)),
            ("raw_input", given(problem.tests().raw_input)),
        ]);
        let statement = problem.origin().statement.as_ref().map(|path| self.add_file("", path));
        let mut all = table([
            ("version", given(1)),
            ("title", given(problem.title())),
            ("statement", statement.transpose()?.and_then(given)),
            ("samples", given(vec!["**"])),
            ("forbid", given(rules.forbidden.clone())),
            ("check_leaks", given(rules.checks_leaks)),
            ("limits", given(self.limits())),
            ("compare", given(compare)),
            ("io", given(io)),
        ]);
        all.extend(self.programs()?);
        Ok(all)
    }

    fn limits(&self) -> Table {
        let of = |time: Option<Time>, memory: Option<Bytes>| {
            let time = time.map(|it| it.0.as_secs_f64().into());
            table([
                ("time", time),
                ("memory", memory.map(|it| format!("{}KiB", it.0 / 1024).into())),
            ])
        };
        let (usual, own) = (self.set.judge.limits, &self.problem.limits().by_language);
        let own = own.iter().map(|(id, it)| (id.clone(), of(it.time, it.memory).into()));
        let mut limits = of(Some(Time(usual.time)), Some(Bytes(usual.memory)));
        let output = usual.output.map(|size| format!("{}KiB", size.div_ceil(1024)).into());
        limits.extend(table([("output", output), ("language", given(Table::from_iter(own)))]));
        limits
    }

    fn programs(&mut self) -> Result<Table> {
        let (problem, mut all) = (self.problem, Table::new());
        let task = problem.task();
        for (role, jury) in [("checker", task.checker()), ("interactor", task.interactor())] {
            let Some((jury, source)) = jury.and_then(|it| Some((it, it.program.source()?))) else {
                continue;
            };
            let program = self.add_file(&format!("{role}/"), &source.path)?;
            let points = lower_name(jury.scale).filter(|_| jury.protocol == Protocol::Testlib);
            let entries = [
                ("program", given(program)),
                ("protocol", lower_name(jury.protocol)),
                ("points", points),
            ];
            all.insert(role.to_owned(), table(entries).into());
        }
        let mut by_language = Table::new();
        let settings = self.set.judge.engine.settings();
        for (_, path) in problem.grader_files().iter().flat_map(|set| &set.files) {
            let name = self.add_file("grader/", path)?;
            let own = settings.by_extension(path).map(|language| vec![language.id.as_str()]);
            for id in own.unwrap_or(vec!["c", "cpp"]) {
                let names = by_language.entry(id).or_insert(Value::Array(Vec::new()));
                names.as_array_mut().into_iter().for_each(|it| it.push(name.as_str().into()));
            }
        }
        let passes = Some(task.max_passes()).filter(|it| *it > 1).and_then(given);
        all.extend(table([("grader_files", given(by_language)), ("passes", passes)]));
        Ok(all)
    }

    /// Returns the names of the files that were added.
    fn add_unit_tests(&mut self) -> Vec<String> {
        let tests = self.problem.harness().and_then(|harness| harness.tests.as_ref());
        let has_public =
            |it: &&UnitTests| it.test_files.iter().any(|name| it.public_files.contains(name));
        let Some(tests) = tests.filter(has_public) else { return Vec::new() };
        let (public, mut left): (Vec<_>, Vec<_>) =
            tests.files.iter().partition(|(name, _)| tests.public_files.contains(name));
        left.retain(|(name, _)| !tests.test_files.contains(name));
        if !left.is_empty() {
            let names = text::some_paths(&Vec::from_iter(left.iter().map(|it| it.0.clone())));
            self.package.lose(format!(
                "these files may hold data of hidden tests, so they are left out: {names}. If the \
                 sample tests need one, copy it and list it in `unit_tests`"
            ));
        }
        let jars = tests.libraries.iter().map(|path| (format!("lib/{}", files::name(path)), path));
        let all = public.into_iter().map(|(name, path)| (files::slashed(name), path)).chain(jars);
        let add = |(name, path): (String, &PathBuf)| {
            self.package.add(name.clone(), Data::File(path.clone()));
            name
        };
        all.map(add).collect()
    }

    /// Returns its `[[case]]` table, if it needs one.
    fn add_case(&mut self, case: &TestCase) -> Result<Option<Table>> {
        let (settings, points) = (&case.settings, case.settings.points.as_ref());
        let points = points.map(|points| points.to_f64().into());
        let mut own = table([("name", given(&*case.name)), ("points", points)]);
        let mut case = case.clone();
        if settings.kind.is_program() && !settings.describes_answer {
            case.answer = self.set.judge.answer_without_prompts(&case)?;
        }
        if let [Demand::Vpl(vpl)] = &settings.demands[..] {
            let path = format!("cases/{:05}.cases", self.package.files.len());
            self.package.add_text(path, vpl.source.clone());
        } else if settings.is_listed && settings.kind != CaseKind::UnitTest {
            own.extend(self.listed(&case)?);
        } else if !settings.is_listed {
            let path = |extension| Path::new("cases").join(format!("{}.{extension}", case.name));
            for (path, data) in files_of_case(&case, &path("in"), &path("ans"))? {
                self.package.add(files::slashed(&path), data);
            }
        }
        Ok((own.len() > 1).then_some(own))
    }

    fn listed(&mut self, case: &TestCase) -> Result<Table> {
        let (settings, input) = (&case.settings, text_of(&case.input)?);
        let (mut written, mut copied) = (Table::new(), Vec::new());
        for (name, data) in &settings.given_files {
            match data.path() {
                Some(path) => copied.push(self.add_file(&format!("data/{}/", case.name), path)?),
                None => _ = written.insert(files::slashed(name), text_of(data)?.into()),
            }
        }
        let (mut parts, mut patterns, mut writes, mut prints) = Default::default();
        for demand in settings.demands.iter().cloned() {
            match demand {
                Demand::Contains(part) => Vec::push(&mut parts, part),
                Demand::Matches(_, pattern) => Vec::push(&mut patterns, pattern),
                Demand::Writes(name, text) => _ = Table::insert(&mut writes, name, text.into()),
                Demand::Prints(output) => prints = Some(output.into()),
                Demand::Vpl(_) => {}
            }
        }
        let typed = settings.stdin.as_ref().map(text_of).transpose()?;
        let has_exit =
            settings.kind.is_program() && (settings.describes_answer || !settings.exit.is_usual());
        let mut own = table([
            ("call", typed.as_ref().and_then(|_| given(input.trim_end()))),
            ("input", typed.map_or(Some(input.into()), given)),
            ("args", given(settings.arguments.clone())),
            ("files", given(written).or(given(copied))),
            ("output", prints),
            ("contains", given(parts)),
            ("matches", given(patterns)),
            ("writes", given(writes)),
            ("exit_code", has_exit.then(|| settings.exit.to_string().into())),
        ]);
        if !settings.describes_answer && case.answer.is_some() {
            let (key, answer) = key_of_answer(case)?;
            own.insert(key.to_owned(), answer.into());
        }
        Ok(own)
    }
}
