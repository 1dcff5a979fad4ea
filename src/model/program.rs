//! What a program is made from, before anything is built.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ProgramSpec {
    /// A solver compiled into the grader.
    Builtin { family: String, name: String },
    /// A command line, split like a shell's but run without one.
    Command(String),
    /// A source file, a folder of sources or an executable.
    Source(SourceSpec),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SourceSpec {
    pub path: PathBuf,
    /// How reports name it.
    pub label: String,
    /// Unset: known from the extension.
    pub language: Option<String>,
    /// The main file or class, where the usual rules would pick another.
    pub entry: Option<String>,
    /// Further sources beside a single file, by name.
    pub companions: Vec<PathBuf>,
    /// The C++ standard that it was written for, such as 17.
    pub cpp_standard: Option<u32>,
    /// Files of the problem that are compiled with it.
    pub extras: Vec<Extra>,
    /// Set for a problem's own programs, which may include more than a contestant's.
    pub jury: Option<Arc<Jury>>,
    /// A folder in which any header may be included. Unset: the source's own folder.
    pub home: Option<PathBuf>,
}

/// Files laid over a submission before it is built.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Extra {
    /// Unset: every language that has no files of its own.
    pub language: Option<String>,
    /// Each file's name beside the submission, and where it is.
    pub files: Vec<(PathBuf, PathBuf)>,
}

/// What a problem's own programs share.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Jury {
    pub root: PathBuf,
    pub include_folders: Vec<PathBuf>,
    /// Headers that the format says to generate, by the path they would have.
    pub generated: BTreeMap<PathBuf, String>,
    /// Text to replace in every source.
    pub constants: Vec<(String, String)>,
}

impl Jury {
    pub fn at(root: &Path) -> Arc<Self> {
        Arc::new(Self { root: root.to_owned(), ..Self::default() })
    }

    /// The program at `path`, which is relative to the problem's folder or inside it.
    pub fn source(self: &Arc<Self>, path: impl AsRef<Path>) -> SourceSpec {
        let path = self.root.join(path);
        let label = path.strip_prefix(&self.root).unwrap_or(&path).display().to_string();
        SourceSpec { path, label, jury: Some(self.clone()), ..SourceSpec::default() }
    }

    pub fn program(self: &Arc<Self>, path: impl AsRef<Path>) -> ProgramSpec {
        ProgramSpec::Source(self.source(path))
    }

    pub fn substitute(&self, text: Vec<u8>) -> Vec<u8> {
        let replace =
            |text: Vec<u8>, (from, to): &(String, String)| bstr::ByteSlice::replace(&text[..], from, to);
        self.constants.iter().fold(text, replace)
    }
}

impl ProgramSpec {
    pub fn path(path: &Path) -> Self {
        Self::Source(SourceSpec {
            path: path.to_owned(),
            label: path.display().to_string(),
            ..SourceSpec::default()
        })
    }

    /// Reads `builtin:NAME`, or `builtin:PROBLEM/NAME` for another problem's solver.
    pub fn builtin(text: &str, family: &str) -> Option<Self> {
        let name = text.strip_prefix("builtin:")?;
        let (family, name) = name.split_once('/').unwrap_or((family, name));
        Some(Self::Builtin { family: family.to_owned(), name: name.to_owned() })
    }
}

impl fmt::Display for ProgramSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Builtin { name, .. } => write!(formatter, "builtin:{name}"),
            Self::Command(line) => formatter.write_str(line),
            Self::Source(source) => formatter.write_str(&source.label),
        }
    }
}
