//! The cases that a descriptor writes out in `[[case]]` tables.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Spanned, Value};

use super::reader::DescriptorReader;
use super::schema::{CaseTable, Descriptor};
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{CaseKind, Data, PRINTS, RAISES};
use crate::engine::compare::{Demand, Exit};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input, with_last_break};
use crate::engine::problem::listed::Names;
use crate::engine::problem::plain::names_a_sample;
use crate::input::call::{self, Call, Expected};

impl CaseTable {
    /// If not, it only gives points or visibility to other cases.
    fn is_case(&self) -> bool {
        let Self { call, returns, raises, args, input, output, files, exit_code, .. } = self;
        let texts = [call, raises, input, output].iter().any(|it| it.is_some());
        let values = [returns, files, exit_code, &self.contains, &self.matches];
        texts || values.iter().any(|it| it.is_some()) || args.is_some() || !self.writes.is_empty()
    }
}

impl DescriptorReader<'_> {
    /// Takes out the stored cases whose input is really a file of the unit tests or of a table.
    pub fn leave_out_helper_files(&mut self, descriptor: &Descriptor) {
        let listed = descriptor.case.iter().filter_map(|it| it.get_ref().files.as_ref());
        let listed = listed.flat_map(|files| self.texts(files).unwrap_or_default());
        let names = listed.chain(descriptor.unit_tests.iter().map(|it| it.get_ref().as_str()));
        let (root, names) = (&self.problem.origin.root, Vec::from_iter(names));
        let paths = Vec::from_iter(names.iter().map(|it| files::normalize(&root.join(it))));
        let is_helper = |path: &PathBuf| paths.iter().any(|it| path.starts_with(it));
        let cases = &mut self.problem.tests.cases;
        cases.retain(|case| !matches!(&case.input, Input::Stored(input) if is_helper(input)));
        let is_about_one =
            |warning: &String| names.iter().any(|it| warning.contains(&format!(" {it}")));
        self.problem.origin.warnings.retain(|warning| !is_about_one(warning));
        let folder = &mut self.problem.origin.case_folder;
        if folder.as_ref().is_some_and(is_helper) {
            *folder = Some(self.problem.origin.root.join("cases"));
        }
    }

    /// Returns, for each table, the place of the case that it has added.
    pub fn read_listed(&mut self, tables: &[Spanned<CaseTable>]) -> Result<Vec<Option<usize>>> {
        let (mut names, mut places) = (Names::of(&self.problem.tests.cases), Vec::new());
        for (index, table) in tables.iter().enumerate() {
            places.push(table.get_ref().is_case().then_some(self.problem.tests.cases.len()));
            if !table.get_ref().is_case() {
                continue;
            }
            let name = match &table.get_ref().name {
                Some(name) if !files::stays_inside(Path::new(name.get_ref())) => {
                    return Err(self.mistake(name, "a case's name must be usable as a file name"));
                }
                Some(name) if !names.add(name.get_ref()) => {
                    return Err(self.mistake(name, "another case has this name"));
                }
                Some(name) => name.get_ref().clone(),
                None => {
                    let call = table.get_ref().call.as_ref().map(|it| Call::parse(it.get_ref()));
                    names.numbered(
                        call.as_ref().and_then(|it| it.callees().next()).unwrap_or("case"),
                    )
                }
            };
            let case = self.listed_case(table, index, name)?;
            self.problem.tests.cases.push(case);
        }
        Ok(places)
    }

    /// Gives each table's `points` and `sample` to its own case, or to those that its name matches.
    pub fn annotate(&mut self, table: &Spanned<CaseTable>, own: Option<usize>) -> Result<()> {
        let CaseTable { name, points, sample, .. } = table.get_ref();
        let places = match (own, name) {
            (Some(place), _) => [place].into(),
            (None, Some(name)) => {
                self.patterns(&Spanned::new(name.span(), vec![name.get_ref().clone()]))?.1
            }
            (None, None) => {
                return Err(
                    self.mistake(table, "this table asks for nothing, and names no other case")
                );
            }
        };
        let points = points.as_ref().map(|points| self.amount(points)).transpose()?;
        for place in places {
            let case = &mut self.problem.tests.cases[place];
            case.sample = sample.unwrap_or(case.sample);
            if points.is_some() {
                Arc::make_mut(&mut case.settings).points = points.clone();
            }
        }
        Ok(())
    }

    fn listed_case(
        &self,
        spanned: &Spanned<CaseTable>,
        index: usize,
        name: String,
    ) -> Result<Case> {
        let table = spanned.get_ref();
        let typed = with_last_break(table.input.as_ref().map_or("", |it| it.get_ref()));
        let mut settings = CaseSettings {
            arguments: table.args.clone().unwrap_or_default(),
            given_files: self.given_files(table.files.as_ref())?,
            demands: self.demands(table)?,
            is_listed: true,
            ..(*self.problem.tests.settings).clone()
        };
        if let Some(code) = &table.exit_code {
            let written = code.get_ref().as_str().map_or(code.get_ref().to_string(), str::to_owned);
            settings.exit =
                Exit::parse(&written).ok_or_else(|| self.mistake(code, Exit::CHOICES))?;
        }
        let (input, answer) = match (&table.call, &table.returns, &table.raises) {
            (Some(call), ..) if table.exit_code.is_some() || table.args.is_some() => {
                return Err(self.mistake(call, "a call cannot have `args` or an `exit_code`"));
            }
            (Some(call), ..) => {
                (settings.kind, settings.stdin) = (CaseKind::Call, Some(typed));
                (with_last_break(call.get_ref()), self.answer_to_call(table, &mut settings)?)
            }
            (None, None, None) => (typed, table.output.as_ref().map(|it| it.get_ref().clone())),
            _ => return Err(self.mistake(spanned, "`returns` and `raises` need a `call`")),
        };
        let mut wishes: Vec<_> = settings.demands.iter().map(Demand::in_words).collect();
        wishes.extend(
            table
                .exit_code
                .as_ref()
                .filter(|_| settings.exit != Exit::Any)
                .map(|_| settings.exit.in_words()),
        );
        settings.describes_answer = answer.is_none() && !wishes.is_empty();
        let answer = answer.or(settings.describes_answer.then(|| wishes.join("\n")));
        Ok(Case {
            sample: table.name.is_some() && names_a_sample(&name),
            name,
            input: Input::Inline(input),
            answer: answer
                .map_or(Answer::Unwritten(index), |it| Answer::Inline(with_last_break(&it))),
            settings: Arc::new(settings),
        })
    }

    fn answer_to_call(
        &self,
        table: &CaseTable,
        settings: &mut CaseSettings,
    ) -> Result<Option<String>> {
        let output = table.output.as_ref().map(|output| output.get_ref().clone());
        let answer = match (&table.returns, &table.raises) {
            (Some(value), Some(_)) => {
                return Err(self.mistake(value, "a call cannot both return and raise"));
            }
            (Some(value), None) => {
                let code = value.get_ref().as_str().map_or(value.get_ref().to_string(), Into::into);
                let advice = "expected a literal value, such as \"[1, 2]\"; a text needs \
                              quotation marks of its own, as in '\"two words\"'";
                call::Value::parse(&code).ok_or_else(|| self.mistake(value, advice))?;
                code
            }
            (None, Some(name)) => {
                let answer = format!("{RAISES}{}", name.get_ref());
                let refusal = || self.mistake(name, "expected the name of an exception's class");
                Expected::parse(&answer).map(|_| answer).ok_or_else(refusal)?
            }
            (None, None) => {
                return Ok(output.map(|it| format!("{PRINTS}{}", call::Value::Text(it, '"'))));
            }
        };
        settings.demands.extend(output.map(Demand::Prints));
        Ok(Some(answer))
    }

    /// One text, or a list of texts.
    fn texts<'v>(&self, value: &'v Spanned<Value>) -> Result<Vec<&'v str>> {
        let one = std::slice::from_ref(value.get_ref());
        let all = value.get_ref().as_array().map_or(one, Vec::as_slice);
        let texts = all.iter().map(|it| it.as_str().filter(|text| !text.trim().is_empty()));
        texts.collect::<Option<_>>().ok_or_else(|| {
            self.mistake(value, "expected a text that is not empty, or a list of such texts")
        })
    }

    fn demands(&self, table: &CaseTable) -> Result<Vec<Demand>> {
        let mut all = Vec::new();
        if let Some(parts) = &table.contains {
            all.extend(self.texts(parts)?.into_iter().map(|it| Demand::Contains(it.to_owned())));
        }
        if let Some(patterns) = &table.matches {
            for pattern in self.texts(patterns)? {
                let refusal = |why| self.mistake(patterns, &format!("bad pattern: {why}"));
                all.push(Demand::matching(pattern).map_err(refusal)?);
            }
        }
        for (name, content) in &table.writes {
            if name.contains(['/', '\\']) || !files::stays_inside(Path::new(name)) {
                return Err(self.mistake(content, "this file needs a plain name, with no folder"));
            }
            all.push(Demand::Writes(name.clone(), content.get_ref().clone()));
        }
        Ok(all)
    }

    /// A table gives each file's name and text. A list names files of the problem.
    fn given_files(&self, given: Option<&Spanned<Value>>) -> Result<Vec<(PathBuf, Data)>> {
        let Some(given) = given else { return Ok(Vec::new()) };
        let Value::Table(table) = given.get_ref() else {
            let stored = |name: &str| {
                let path = self.existing(&Spanned::new(given.span(), name.to_owned()))?;
                let file = path.is_file().then(|| (files::name(&path).into(), Data::File(path)));
                file.ok_or_else(|| self.mistake(given, "expected a file, and not a folder"))
            };
            return self.texts(given)?.into_iter().map(stored).collect();
        };
        let written = |(name, text): (&String, &Value)| {
            let text = text.as_str().filter(|_| files::stays_inside(Path::new(name)));
            let advice = "expected names in quotation marks, as in { \"data.txt\" = \"1 2\" }";
            let text = text.ok_or_else(|| self.mistake(given, advice))?;
            Ok((name.into(), text.as_bytes().to_vec().into()))
        };
        table.iter().map(written).collect()
    }
}
