//! A problem's own program as files in one folder, with the commands that build and start it.

use std::collections::BTreeMap;
use std::path::Path;

use regex_lite::Captures;

use super::package::{File, Package, portable};
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::ProgramSpec;
use crate::base::text::LazyRegex;
use crate::engine::judge::TestSet;
use crate::engine::program::{Sources, has_scripts};

/// In a command, the folder that holds the program.
pub(super) const HERE: &str = "{here}/";
const USUAL_CPP_STANDARD: u32 = 20;

static INCLUDE: LazyRegex =
    LazyRegex::new(r#"(?m)^(\s*#\s*include\s*)[<"](?:[^>"\n]*/)?([^>"/\n]+)[>"]"#);

/// DOMjudge drops the folders within a program, so all its files lie side by side.
#[derive(Clone)]
pub(super) struct Portable {
    pub label: String,
    pub files: BTreeMap<String, Vec<u8>>,
    /// `None` for a program with scripts of its own, or in a language that scripts cannot count on.
    pub commands: Option<Commands>,
}

#[derive(Clone)]
pub(super) struct Commands {
    /// A line for a shell; empty for a script.
    pub build: String,
    pub start: Vec<String>,
}

impl Portable {
    /// Fails unless it has sources. `role` names what is built from them.
    pub fn of(set: &TestSet, role: &str, spec: &ProgramSpec) -> Result<Self> {
        let label = spec.to_string();
        let ProgramSpec::Source(source) = spec else { bail!("the {role} {label} has no source") };
        if has_scripts(&source.path) {
            let read = |name: &Path| {
                let content = files::read(&source.path.join(name))?;
                let context = source.jury.as_ref();
                Ok((
                    files::slashed(name),
                    context.map_or(content.clone(), |it| it.substitute(content)),
                ))
            };
            let files =
                files::walk(&source.path)?.iter().map(|name| read(name)).collect::<Result<_>>()?;
            return Ok(Self { label, files, commands: None });
        }
        let program = set.admit(spec)?;
        let Some(sources) = program.sources() else { bail!("the {role} {label} has no source") };
        let standard = source.cpp_standard.unwrap_or(USUAL_CPP_STANDARD);
        let commands = commands(sources, role, standard, &source.flags);
        Ok(Self { files: side_by_side(sources, &label)?, label, commands })
    }

    pub fn commands(&self) -> Result<&Commands> {
        let Some(commands) = &self.commands else {
            bail!(
                "{} does not use the ICPC protocol, and only a source in C, C++, Python or \
                 shell can be adapted to it",
                self.label
            );
        };
        Ok(commands)
    }

    /// Several programs may share a folder, and with it a header.
    pub fn add_to(&self, folder: &str, package: &mut Package) -> Result<()> {
        for (name, content) in &self.files {
            let path = format!("{folder}/{name}");
            if let Some(other) = package.files.get(&path)
                && other.data.bytes()? != *content
            {
                bail!(
                    "{} and another program both have a file {name}; rename one of the files",
                    self.label
                );
            }
            let is_executable = ["build", "run"].contains(&name.as_str());
            package.files.insert(path, File { data: content.clone().into(), is_executable });
        }
        Ok(())
    }

    /// Whether its own text, headers aside, has one of these words.
    pub fn mentions(&self, words: &[&str]) -> bool {
        let own = self.files.iter().filter(|(name, _)| *name != "testlib.h");
        own.map(|(_, text)| String::from_utf8_lossy(text))
            .any(|text| words.iter().any(|word| text.contains(word)))
    }
}

fn side_by_side(sources: &Sources, label: &str) -> Result<BTreeMap<String, Vec<u8>>> {
    let names: Vec<_> = sources.with_libraries().map(|(path, _)| files::name(path)).collect();
    let beside = |found: &Captures| match names.iter().any(|name| *name == found[2]) {
        true => format!("{}\"{}\"", &found[1], portable(&found[2])),
        false => found[0].to_owned(),
    };
    let mut flat = BTreeMap::new();
    for (name, (_, content)) in names.iter().zip(sources.with_libraries()) {
        let moved = |text: &str| INCLUDE.replace_all(text, beside).into_owned().into_bytes();
        let content = str::from_utf8(content).map_or(content.clone(), moved);
        if flat.insert(portable(name), content.clone()).is_some_and(|other| other != content) {
            bail!("{label} has two files called {name}, which cannot go into one folder");
        }
    }
    Ok(flat)
}

/// The format promises scripts `cc`, `c++` and `python3`.
fn commands(sources: &Sources, role: &str, standard: u32, flags: &[String]) -> Option<Commands> {
    let language = &sources.language;
    let interpreted = |tool: &str| {
        let main = format!("{HERE}{}", portable(&files::name(sources.main())));
        Some(Commands { build: String::new(), start: vec![tool.to_owned(), main] })
    };
    let compiler = match language.base_id().as_str() {
        "c" => "cc -std=gnu17".to_owned(),
        "cpp" => format!("c++ -std=gnu++{standard}"),
        "python" | "pypy" => return interpreted("python3"),
        "shell" => return interpreted("bash"),
        _ => return None,
    };
    let units = sources.files.keys().filter(|path| sources.is_unit(path));
    let words: Vec<_> =
        flags.iter().cloned().chain(units.map(|path| portable(&files::name(path)))).collect();
    let words = shlex::try_join(words.iter().map(String::as_str)).ok()?;
    let build = format!("{compiler} -O2 -DONLINE_JUDGE -o {role}.bin {words} -lm\n");
    Some(Commands { build, start: vec![format!("{HERE}{role}.bin")] })
}
