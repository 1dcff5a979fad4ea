//! What a program is made from, before anything is built.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::harness::Harness;
use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath};

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "nearly every program is a source")]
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
    /// The source itself, where it is not to be read from `path`. No file need be there.
    pub text: Option<Vec<u8>>,
    /// How reports name it.
    pub label: String,
    /// `None` means known from the extension.
    pub language: Option<String>,
    /// The main file or class, where the usual rules would pick another.
    pub entry: Option<String>,
    /// Further sources that are built with a single file.
    pub companions: Vec<PathBuf>,
    /// Files that are only copied with it, for it to include or import.
    pub attachments: Vec<PathBuf>,
    /// Files of its project that are no sources. It can open them as it runs.
    pub data: Vec<PathBuf>,
    /// `path` is a folder that its own `build` and `run` scripts build and start.
    pub is_scripted: bool,
    /// Other programs that its author's files could make. Only their files and labels are set.
    pub rivals: Vec<SourceSpec>,
    /// Something about its author's files that may cost it points through no fault of its code.
    pub doubt: Option<String>,
    /// The id of the problem that it is for. In a folder, a source of this name wins a tie.
    pub problem: String,
    /// Where that problem's answers are. A project that holds this folder gets nothing from it.
    pub answer_folder: Option<PathBuf>,
    /// The C++ standard that it was written for, such as 17.
    pub cpp_standard: Option<u32>,
    /// For its compiler or interpreter, after the user's.
    pub flags: Vec<String>,
    /// Files of the problem that are compiled with it.
    pub grader_files: Vec<GraderFiles>,
    /// Set if the problem calls its functions, or runs unit tests on it.
    pub harness: Option<Arc<Harness>>,
    /// Set for a problem's own programs, which may include more than a contestant's.
    pub jury: Option<Arc<JuryContext>>,
    /// A folder in which any header may be included. By default that is the source's own folder.
    /// A `text` has none by default.
    pub home: Option<PathBuf>,
    /// The user named it, so its Cargo package or Go module may begin above `home`.
    pub looks_upward: bool,
    /// The library that it tests. It may include or import any source in this folder.
    pub repository: Option<PathBuf>,
    pub rules: BuildRules,
    pub options: BuildOptions,
}

/// How the user wants their own program built, this once.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BuildOptions {
    /// With run-time checks and warnings, and `LOCAL` in place of `ONLINE_JUDGE`.
    pub is_debug: bool,
    /// After all others, even a course's.
    pub flags: Vec<String>,
    /// Folders of headers, searched before those of the settings.
    pub libraries: Vec<PathBuf>,
    /// It must compile without any folder of headers, even those of the settings.
    pub ignores_libraries: bool,
}

/// What a course demands of its students' programs. A problem's own programs are exempt.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BuildRules {
    /// By id or name. Empty: any.
    pub languages: Vec<String>,
    /// The ids that the problem's own package allows. They need not be known here. Empty: any.
    pub package_languages: Vec<String>,
    /// Of those for one language, the last holds.
    pub exact_flags: Vec<ExactFlags>,
    /// Set if the program's own Makefile builds it.
    pub make: Option<MakeProduct>,
    /// Imports, calls and constructs, such as `import numpy`, `sorted` and `while`.
    pub forbidden: Vec<String>,
    /// A program in C or C++ fails a case on which it leaks memory.
    pub checks_leaks: bool,
}

/// All of a compiler's flags, in place of the usual ones.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ExactFlags {
    /// `None` means C and C++.
    pub language: Option<String>,
    pub flags: Vec<String>,
}

/// Which of the files that a Makefile builds is the program.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MakeProduct {
    /// The executable of this name, or else the only one.
    Preferably(PathBuf),
    /// From the Makefile's folder.
    At(PathBuf),
}

/// What the user lets a problem use outside its own folder. All the paths are real ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct OutsideAccess {
    /// Any problem may read these.
    pub readable: Vec<PathBuf>,
    /// A problem in one of these folders may use all of that folder.
    pub shared: Vec<PathBuf>,
    /// Each path that a `grader.toml` opens to programs, after that file's folder. Such a file may
    /// have come with a problem.
    pub opened: Vec<(PathBuf, PathBuf)>,
}

/// Files laid over a submission before it is built.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GraderFiles {
    /// `None` means every language that has no files of its own.
    pub language: Option<String>,
    /// Each file's name beside the submission, and where it is.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// What the submission must be called for them to import it.
    pub submission_name: Option<String>,
    /// None of them is handed to the compiler.
    pub are_only_copied: bool,
    /// Source text that goes before the submission's own.
    pub prelude: String,
}

/// What a problem's own programs share.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct JuryContext {
    pub root: PathBuf,
    pub include_folders: Vec<PathBuf>,
    /// Headers that the format says to generate, by the path they would have.
    pub generated: BTreeMap<PathBuf, String>,
    /// Text to replace in every source.
    pub constants: Vec<(String, String)>,
    /// `None` means the language's usual one.
    pub cpp_standard: Option<u32>,
}

impl JuryContext {
    pub fn at(root: &Path) -> Arc<Self> {
        Arc::new(Self { root: root.to_owned(), ..Self::default() })
    }

    /// The program at `path`, which is relative to the problem's folder or inside it.
    pub fn source(self: &Arc<Self>, path: impl AsRef<Path>) -> SourceSpec {
        let path = self.root.join(path);
        let label = files::slashed(path.strip_prefix(&self.root).unwrap_or(&path));
        SourceSpec {
            path,
            label,
            jury: Some(self.clone()),
            cpp_standard: self.cpp_standard,
            ..SourceSpec::default()
        }
    }

    pub fn program(self: &Arc<Self>, path: impl AsRef<Path>) -> ProgramSpec {
        ProgramSpec::Source(self.source(path))
    }

    pub fn substitute(&self, text: Vec<u8>) -> Vec<u8> {
        let replace = |text: Vec<u8>, (from, to): &(String, String)| {
            bstr::ByteSlice::replace(&text[..], from, to)
        };
        self.constants.iter().fold(text, replace)
    }
}

impl GraderFiles {
    /// Each of `paths` under its own name.
    pub fn of(language: Option<&str>, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let files = paths.into_iter().map(|path| (files::name(&path).into(), path)).collect();
        Self { language: language.map(str::to_owned), files, ..Self::default() }
    }
}

impl SourceSpec {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), label: path.display().to_string(), ..Self::default() }
    }

    /// A program for the same problem and under the same rules, made of the files of `other`.
    pub fn with_files_of(&self, other: Self) -> Self {
        let Self { path, home, companions, attachments, data, is_scripted, .. } = other;
        let own = Self { rivals: other.rivals, doubt: other.doubt, ..self.clone() };
        Self { path, home, companions, attachments, data, is_scripted, ..own }
    }
}

impl ProgramSpec {
    pub fn source(&self) -> Option<&SourceSpec> {
        if let Self::Source(source) = self { Some(source) } else { None }
    }

    /// The same program, built as a part of any project that it lies in.
    pub fn named_by_user(mut self) -> Self {
        if let Self::Source(source) = &mut self {
            source.looks_upward = source.jury.is_none();
        }
        self
    }

    /// A program of the user's own, such as a checker, which may include anything from its folder.
    pub fn trusted(path: &Path) -> Result<Self> {
        let folder = if path.is_dir() { path } else { files::parent(path) };
        let jury = Some(JuryContext::at(&folder.real_path().at(path)?));
        Ok(Self::Source(SourceSpec { jury, looks_upward: true, ..SourceSpec::at(path) }))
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
