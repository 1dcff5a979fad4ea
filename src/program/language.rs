//! One row of the language table: how a language's programs are built and started.

use std::path::PathBuf;

use serde::Deserialize;

use crate::model::Bytes;
use crate::platform::shell_split;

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
            $($(#[$doc])* pub $key: $type,)*
        }

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct Row {
            pub like: Option<String>,
            $(pub $key: Option<$type>,)*
        }

        impl Language {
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
    /// Tried when `tool` is not installed.
    alternatives: Vec<String>,
    /// Prints where the toolchain really is, behind any shim.
    locate: Words,
    family: Option<Family>,
    compile: Words,
    /// The same with no flag that changes the program, if `compile` has any.
    exact_compile: Words,
    run: Words,
    flags: Words,
    debug_flags: Words,
    /// A trivial program. If that fails too, the toolchain is at fault and not the submission.
    probe: String,
    precompile: String,
    single_name: String,
    environment: Vec<String>,
    read: Vec<PathBuf>,
    extra_memory: Option<Bytes>,
    out_of_memory: String,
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
