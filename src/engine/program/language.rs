//! One row of the language table: how a language's programs are built and started.

use std::path::PathBuf;

use regex_lite::Regex;
use serde::Deserialize;

use crate::base::model::Bytes;
use crate::platform::shell_split;

pub(super) const JUDGE_MACRO: &str = "ONLINE_JUDGE";

/// Rules that a table cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Family {
    /// Headers named by `#include` belong to the program.
    C,
    /// The source decides the file's name and the class to start.
    Java,
}

/// Defines a row as the file has it, every key optional, and the complete row that it refines.
macro_rules! language {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Language {
            pub id: String,
            /// The language whose extensions it shares. It is then used only when asked for.
            pub variant_of: Option<String>,
            /// It is the row for a debug build.
            pub is_debug: bool,
            /// It is a debug build, and the user has left its macros as they are.
            pub is_local: bool,
            $($(#[$doc])* pub $key: $type,)*
        }

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct Row {
            pub like: Option<String>,
            $(pub $key: Option<$type>,)*
        }

        impl Language {
    /// Its id, or that of the language that it is a variant of.
    pub fn base_id(&self) -> &String {
        self.variant_of.as_ref().unwrap_or(&self.id)
    }

            pub(super) fn refine(&mut self, row: Row) {
                $(if let Some(value) = row.$key {
                    self.$key = value;
                })*
            }
        }
    };
}

language! {
    name: String,
    extensions: Vec<String>,
    tool: String,
    /// Tried when `tool` is not installed, or cannot say where it is.
    alternatives: Vec<String>,
    /// Prints where the toolchain really is, behind any shim.
    locate: Words,
    family: Option<Family>,
    /// Matches a source in which a program can start. `None` means one that has a function `main`.
    start: Option<Pattern>,
    compile: Words,
    /// `compile` without the flags that change the program, if it has any.
    exact_compile: Words,
    /// Fills the compiler's own cache, once, with what every build needs.
    warm_up: Words,
    run: Words,
    flags: Words,
    /// They make a program behave here as on a judge. Even a course's exact flags come after them.
    system_flags: Words,
    /// They switch the run-time checks on.
    debug_flags: Words,
    /// If the compiler cannot build with those, GCC's basic checks take their place.
    may_lack_sanitizers: bool,
    /// What else a debug build gets: warnings, and the macro `LOCAL`.
    local_flags: Words,
    /// What a debug run gives the runtime that starts the program.
    local_run_flags: Words,
    /// A trivial program. If that fails too, the toolchain is at fault and not the submission.
    probe: String,
    precompile: String,
    single_name: String,
    environment: Vec<String>,
    read: Vec<PathBuf>,
    extra_memory: Option<Bytes>,
    out_of_memory: String,
}

impl Language {
    /// Makes this the row for a debug build, and returns the flags that the build needs.
    pub(super) fn switch_to_debug(&mut self) -> Vec<String> {
        self.is_debug = true;
        for word in self.compile.0.iter_mut().chain(&mut self.run.0) {
            *word = word.replace(JUDGE_MACRO, "LOCAL");
        }
        self.run.0.splice(1..1, self.local_run_flags.0.iter().cloned());
        [&self.debug_flags.0[..], &self.local_flags.0].concat()
    }

    pub(super) fn has_tool(&self, name: &str) -> bool {
        self.tool == name || self.alternatives.iter().any(|other| other == name)
    }

    /// Whether its programs are much slower and larger than on a judge.
    pub fn has_checks_on(&self) -> bool {
        self.is_debug && !self.debug_flags.0.is_empty()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        Regex::new(&pattern).map(Self)
    }
}

/// A command line, written as one text and split like a shell's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Line")]
pub(crate) struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a command line, as a text or a list of words")]
enum Line {
    Text(String),
    List(Vec<String>),
}

impl TryFrom<Line> for Words {
    type Error = &'static str;

    fn try_from(line: Line) -> Result<Self, Self::Error> {
        match line {
            Line::Text(text) => {
                shell_split(&text).map(Self).ok_or("a quotation mark is not closed")
            }
            Line::List(words) => Ok(Self(words)),
        }
    }
}
