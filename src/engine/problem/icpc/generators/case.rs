//! One case of `generators.yaml`: the files that it copies or spells out, its generator and seed,
//! and the solution that answers it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha512};

use crate::base::error::Result;
use crate::base::model::{ProgramSpec, SourceSpec};
use crate::base::store::Store;
use crate::base::text::LazyRegex;
use crate::base::yaml::{Node, Value};
use crate::base::{files, text};
use crate::engine::problem::case::{Answer, Delivery, Generator, Recipe};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::icpc::listing::{CaseFiles, EXTENSIONS};
use crate::engine::problem::icpc::package::Package;
use crate::engine::program::language_of_extension;

const MAX_COUNT: usize = 100;
const MAX_RETRIES: u32 = 1000;
const SEEDS: u32 = 1 << 31;
/// Sources in these languages are all handed to the compiler.
const COMPILED: [&str; 4] = ["c", "cpp", "java", "kotlin"];
static SEED: LazyRegex = LazyRegex::new(r"\{seed(:\d+)?\}");

/// What a case takes from its groups.
#[derive(Clone, Default)]
pub(super) struct Inherited {
    /// A key with nothing after it turns answers off.
    solution: Option<Node>,
    salt: String,
    attempts: u32,
}

impl Inherited {
    pub fn with(&self, node: &Node) -> Result<Self> {
        let solution = node.entries().iter().find(|(key, _)| key == "solution");
        Ok(Self {
            solution: solution.map(|(_, node)| node.clone()).or(self.solution.clone()),
            salt: node.parsed("random_salt")?.unwrap_or(self.salt.clone()),
            attempts: node.parsed("retries")?.unwrap_or(self.attempts).min(MAX_RETRIES),
        })
    }
}

pub(super) fn is_case(node: &Node) -> bool {
    let own_keys = ["generate", "copy", "count", "match", "yaml", "input"];
    let is_own = |(key, _): &(String, Node)| own_keys.iter().chain(&EXTENSIONS).any(|it| it == key);
    !matches!(node.value, Value::Map(_)) || node.entries().iter().any(is_own)
}

/// The values of `{count}`, one for each case that the entry stands for.
pub(super) fn counts(node: &Node) -> Result<Vec<i64>> {
    let Some(count) = node.get("count") else { return Ok(vec![1]) };
    let counts: Vec<i64> = match count.as_text() {
        Some(text) => {
            let (first, last) = text.split_once("..=").unwrap_or(("1", text));
            let number = |text: &str| text.parse::<i64>().map_err(|why| count.mistake(why));
            (number(first)?..=number(last)?).take(MAX_COUNT + 1).collect()
        }
        None => count.items().iter().map(Node::to).collect::<Result<_>>()?,
    };
    if !(1..=MAX_COUNT).contains(&counts.len()) {
        return Err(count.mistake(format_args!("expected from 1 to {MAX_COUNT} cases")));
    }
    Ok(counts)
}

/// The SHA-512 of the salt, the count and the command, modulo 2^31.
fn seed(salt: &str, count: i64, command: &str) -> u32 {
    let count = if count == 1 { String::new() } else { format!(":{}", i128::from(count) - 1) };
    let hash = Sha512::digest(format!("{salt}{count}{}", command.trim()));
    u32::from_be_bytes([hash[60], hash[61], hash[62], hash[63]]) % SEEDS
}

pub(super) struct CaseMaker<'a> {
    pub package: &'a Package,
    store: &'a Store,
    problem: &'a Problem,
    root: &'a Node,
    /// The solution that the top level names.
    pub reference: Option<ProgramSpec>,
}

impl<'a> CaseMaker<'a> {
    pub fn new(
        package: &'a Package,
        store: &'a Store,
        problem: &'a Problem,
        root: &'a Node,
    ) -> Result<Self> {
        let maker = Self { package, store, problem, root, reference: None };
        let reference = root.get("solution").map(|name| maker.solution(name)).transpose()?;
        Ok(Self { reference, ..maker })
    }

    /// `name` is relative to `generators/`, or with a leading `/` to the package.
    fn path(&self, name: &str, node: &Node) -> Result<PathBuf> {
        let relative =
            name.strip_prefix('/').map_or(Path::new("generators").join(name), PathBuf::from);
        if !files::stays_inside(&relative) {
            return Err(node.mistake(format_args!("`{name}` lies outside the package")));
        }
        Ok(self.package.jury.root.join(relative))
    }

    fn program(&self, name: &str, node: &Node) -> Result<SourceSpec> {
        let path = self.path(name, node)?;
        if !path.exists() {
            return Err(node.mistake(format_args!("there is no program `{name}`")));
        }
        Ok(self.package.jury.source(path))
    }

    fn solution(&self, name: &Node) -> Result<ProgramSpec> {
        let grader_files = self.problem.grader_files.clone();
        Ok(ProgramSpec::Source(SourceSpec { grader_files, ..self.program(name.text()?, name)? }))
    }

    /// A file or folder, or one of the top level's `generators`.
    fn generator(&self, name: &str, node: &Node) -> Result<SourceSpec> {
        let listed = self.root.get("generators").and_then(|all| all.get(name));
        let Some((first, others)) = listed.and_then(|files| files.items().split_first()) else {
            return self.program(name, node);
        };
        let others = others.iter().map(|other| self.path(other.text()?, other));
        let (companions, attachments) =
            others.collect::<Result<Vec<_>>>()?.into_iter().partition(|path| {
                language_of_extension(&files::extension(path))
                    .is_some_and(|id| COMPILED.contains(&id))
            });
        Ok(SourceSpec { companions, attachments, ..self.program(first.text()?, first)? })
    }

    fn recipe(&self, node: &Node, count: i64, inherited: &Inherited) -> Result<Recipe> {
        let command = text::replace_all(node.text()?, &self.package.jury.constants)
            .replace("{count}", &count.to_string());
        let words = shlex::split(&command).unwrap_or_default();
        let Some((name, arguments)) = words.split_first() else {
            return Err(node.mistake("expected a generator and its arguments"));
        };
        let first_seed = seed(&inherited.salt, count, &command);
        let filled = |attempt: u32| {
            let seed = ((first_seed + attempt) % SEEDS).to_string();
            let fill = |word: &String| SEED.replace(word, &seed).replace("{name}", "testcase");
            arguments.iter().map(fill).collect()
        };
        let generator = Generator::Program(ProgramSpec::Source(self.generator(name, node)?));
        Ok(Recipe {
            delivery: Delivery::Testcase,
            retries: (1..inherited.attempts).map(filled).collect(),
            ..Recipe::new(generator, filled(0))
        })
    }

    fn answer(&self, inherited: &Inherited) -> Result<Option<Answer>> {
        let task = &self.problem.task;
        if task.is_interactive() || task.max_passes() > 1 {
            return Ok(Some(Answer::Stored(self.store.file("empty", "")?)));
        }
        Ok(match &inherited.solution {
            None => Some(Answer::FromReference),
            Some(Node { value: Value::Null, .. }) => None,
            Some(name) => Some(match self.solution(name)? {
                own if Some(&own) == self.reference.as_ref() => Answer::FromReference,
                own => Answer::FromSolution(Arc::new(own)),
            }),
        })
    }

    /// `name` is relative to `data/`. `None` for a sample that only the statement shows.
    pub fn case(
        &self,
        node: &Node,
        name: &str,
        count: i64,
        inherited: &Inherited,
    ) -> Result<Option<CaseFiles>> {
        let mut case = CaseFiles { answer: self.answer(inherited)?, ..CaseFiles::default() };
        // Older files say `input`, and name a file to copy in place of a command.
        match node.any(&["generate", "input"]).unwrap_or(node) {
            Node { value: Value::Null, .. } => {
                case.add_stored(&self.path(&format!("/data/{name}"), node)?)?
            }
            command @ Node { value: Value::Text(text), .. } => match text.strip_suffix(".in") {
                Some(base) if !base.contains(' ') => case.add_stored(&self.path(base, node)?)?,
                _ => case.recipe = Some(Arc::new(self.recipe(command, count, inherited)?)),
            },
            _ => {}
        }
        if let Some(base) = node.text_of("copy")? {
            case.add_stored(&self.path(base.trim_end_matches(".in"), node)?)?;
        }
        for extension in EXTENSIONS {
            let Some(text) = node.get(extension).and_then(Node::as_text) else { continue };
            let ending = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            case.stored.insert(extension, self.store.file(extension, format!("{text}{ending}"))?);
        }
        if let Some(settings) = node.get("yaml") {
            case.settings = match settings.as_text() {
                Some(text) => Node::parse(Path::new(name), text)?,
                None => settings.clone(),
            };
        }
        let is_shown =
            ["in.statement", "interaction"].iter().any(|key| case.stored.contains_key(key));
        match case.stored.contains_key("in") || case.recipe.is_some() {
            true => Ok(Some(case)),
            false if is_shown => Ok(None),
            false => Err(node.mistake(format_args!(
                "the input of {name} is not stored, and no generator makes it"
            ))),
        }
    }
}
