//! `gen/GEN` and task-maker's `gen/cases.gen`: where each input comes from, and its subtask.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result, bail};
use crate::base::files;
use crate::base::model::Score;
use crate::base::yaml::Node;

const MAX_CASES: usize = 100_000;

#[derive(Default)]
pub(super) struct Plan {
    pub sources: Vec<Source>,
    pub subtasks: Vec<Subtask>,
    pub has_own_validators: bool,
}

#[derive(Clone)]
pub(super) enum Source {
    /// Nothing says how it was made.
    Stored,
    Copy(PathBuf),
    /// A generator, or else the task's only one, with its arguments.
    Generate(Option<PathBuf>, Vec<String>),
}

pub(super) struct Subtask {
    /// Empty unless the task names it.
    pub name: String,
    pub points: Score,
    pub cases: Range<usize>,
    /// The names of those whose cases count in it too; `*` for all earlier ones.
    pub includes: Vec<String>,
}

/// As CMS names it.
pub(super) fn case_name(index: usize) -> String {
    format!("{index:03}")
}

fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(ToString::to_string).collect()
}

struct Parser<'a> {
    root: &'a Path,
    plan: Plan,
    /// By name.
    generators: BTreeMap<String, PathBuf>,
    /// The name of the generator of the present subtask.
    current: Option<String>,
}

impl Plan {
    /// `count` is what `task.yaml` says, which counts only where there is no such file.
    pub fn read(root: &Path, count: Option<&Node>) -> Result<Self> {
        let Some(path) = ["gen/cases.gen", "gen/GEN"]
            .map(|name| root.join(name))
            .into_iter()
            .find(|path| path.is_file())
        else {
            let stored =
                (0..).take_while(|index| root.join(format!("input/input{index}.txt")).is_file());
            let count = count.map_or_else(|| Ok(stored.count()), Node::to)?;
            if count > MAX_CASES {
                bail!("{}: more than {MAX_CASES} cases", root.display());
            }
            return Ok(Self { sources: vec![Source::Stored; count], ..Self::default() });
        };
        let mut parser =
            Parser { root, plan: Self::default(), generators: BTreeMap::new(), current: None };
        let text =
            String::from_utf8_lossy(&crate::base::text::unix(&files::read(&path)?)).into_owned();
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let (words, comment) = line.split_once('#').unwrap_or((line, ""));
            let read = if path.ends_with("GEN") {
                parser.classic(words, comment)
            } else {
                parser.newer(words.trim())
            };
            read.context(format_args!("{}:{number}", files::shown(&path)))?;
        }
        Ok(parser.plan)
    }
}

impl Parser<'_> {
    /// A line of `GEN`, whose directives look like comments.
    fn classic(&mut self, words: &str, comment: &str) -> Result<(), String> {
        let arguments: Vec<_> = words.split_whitespace().map(str::to_owned).collect();
        if !arguments.is_empty() {
            self.add(Source::Generate(None, arguments));
            return Ok(());
        }
        let (directive, rest) = comment.trim_start().split_once(':').unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default().split_whitespace();
        match (directive, &rest.collect::<Vec<_>>()[..]) {
            ("COPY", [path, ..]) => self.add(Source::Copy(self.file(path)?)),
            ("ST", [points, ..]) => self.open_subtask(points, "")?,
            ("STNAME", [name, ..]) => self.subtask()?.name = (*name).to_owned(),
            ("STDEP", names) => self.subtask()?.includes.extend(owned(names)),
            ("COPY" | "ST" | "STNAME", []) => return Err(format!("`{directive}:` needs a value")),
            _ => {}
        }
        Ok(())
    }

    /// A line of `cases.gen`, without its comment.
    fn newer(&mut self, line: &str) -> Result<(), String> {
        let words =
            shlex::split(line.trim_start_matches(':')).ok_or("a quotation mark is not closed")?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        match words[..] {
            [] => {}
            _ if !line.starts_with(':') => {
                self.run(&self.current.clone().unwrap_or("default".to_owned()), &words)?
            }
            ["RUN", name, ref arguments @ ..] => self.run(name, arguments)?,
            ["GEN", name] => self.current = Some(name.to_owned()),
            ["GEN", name, path, ..] => {
                drop(self.generators.insert(name.to_owned(), self.file(path)?))
            }
            ["COPY", path] => self.add(Source::Copy(self.file(path)?)),
            ["SUBTASK", points, ref name @ ..] => self.open_subtask(points, &name.join(" "))?,
            ["STDEP", ref names @ ..] => self.subtask()?.includes.extend(owned(names)),
            ["VAL", ..] => self.plan.has_own_validators = true,
            ["CONSTRAINT", ..] => {}
            [other, ..] => return Err(format!("this use of `{other}` is not supported")),
        }
        Ok(())
    }

    fn file(&self, name: &str) -> Result<PathBuf, String> {
        if !files::stays_inside(Path::new(name)) {
            return Err(format!("`{name}` lies outside the task"));
        }
        Ok(self.root.join(name))
    }

    fn run(&mut self, generator: &str, arguments: &[&str]) -> Result<(), String> {
        let path =
            self.generators.get(generator).ok_or(format!("there is no generator `{generator}`"))?;
        self.add(Source::Generate(Some(path.clone()), owned(arguments)));
        Ok(())
    }

    fn add(&mut self, source: Source) {
        self.plan.sources.push(source);
        if let Some(subtask) = self.plan.subtasks.last_mut() {
            subtask.cases.end += 1;
        }
    }

    fn subtask(&mut self) -> Result<&mut Subtask, String> {
        self.plan
            .subtasks
            .last_mut()
            .ok_or_else(|| "this must come after the start of a subtask".to_owned())
    }

    fn open_subtask(&mut self, points: &str, name: &str) -> Result<(), String> {
        let start = self.plan.sources.len();
        if start > 0 && self.plan.subtasks.is_empty() {
            return Err("the first subtask must come before every case".to_owned());
        }
        let points = points.parse()?;
        self.current = None;
        self.plan.subtasks.push(Subtask {
            name: name.to_owned(),
            points,
            cases: start..start,
            includes: Vec::new(),
        });
        Ok(())
    }
}
