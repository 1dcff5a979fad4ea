//! The places where probes are put, by the numbers under which they report.

use std::ops::Range;
use std::path::PathBuf;

use tree_sitter::Node;

use super::file::{SourceFile, line_of};

pub(crate) struct Site {
    pub path: PathBuf,
    pub line: usize,
    pub range: Range<usize>,
    pub role: Role,
}

pub(crate) enum Role {
    Statement {
        prints: bool,
    },
    /// The start of a loop's body.
    Round {
        /// The site of the loop as a statement.
        entry: usize,
        /// Variables that alone decide whether it goes on, and what becomes of themselves.
        deciding: Vec<String>,
    },
    /// A read of a variable that was declared without a value.
    Read {
        name: String,
        declared_on: usize,
    },
    /// A calculation or a conversion whose result may not fit its type.
    Calculation {
        /// The variable that it is added to, with the line that declares it.
        total: Option<(String, usize)>,
    },
    /// A `scanf` whose result is not looked at.
    Scan {
        wanted: usize,
        targets: Vec<String>,
    },
}

/// They are numbered from one. Zero stands for no site.
#[derive(Default)]
pub(crate) struct Sites(pub(super) Vec<Site>);

impl Sites {
    pub fn add(&mut self, file: &SourceFile, node: Node, role: Role) -> usize {
        let (path, line, range) = (file.path.clone(), line_of(node), node.byte_range());
        self.0.push(Site { path, line, range, role });
        self.0.len()
    }
}
