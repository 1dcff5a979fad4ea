//! Reading single values of a `problem.xml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::model::{JuryContext, Score, SourceSpec};

pub(super) struct Package<'a> {
    pub path: &'a Path,
    pub jury: Arc<JuryContext>,
    pub top: Node<'a, 'a>,
}

/// The elements at a path such as `assets/checker/source`. Checkers have test sets of their own,
/// so a name alone is not enough.
pub(super) fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let step = |nodes: Vec<Node<'a, 'a>>, name: &str| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![node], step)
}

pub(super) fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).first().copied()
}

/// An attribute that is present and not empty.
pub(super) fn given<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attribute(name).filter(|value| !value.is_empty())
}

/// Our id for a type such as `cpp.g++17`, where the extension would not tell.
pub(super) fn language_of(kind: &str) -> Option<&'static str> {
    let known = [
        ("python.pypy3", "pypy"),
        ("python.pypy2", "python2"),
        ("python.2", "python2"),
        ("python", "python"),
        ("cpp", "cpp"),
        ("c.", "c"),
        ("java", "java"),
        ("kotlin", "kotlin"),
        ("rust", "rust"),
        ("go", "go"),
    ];
    known
        .iter()
        .find(|(prefix, _)| kind.starts_with(prefix) && !kind.starts_with("javascript"))
        .map(|(_, id)| *id)
}

impl<'a> Package<'a> {
    pub fn mistake(&self, node: Node, message: impl std::fmt::Display) -> Error {
        Error::new(format!(
            "{}:{}: {message}",
            self.path.display(),
            node.document().text_pos_at(node.range().start).row
        ))
    }

    pub fn needed(&self, node: Node<'a, 'a>, path: &str) -> Result<Node<'a, 'a>> {
        first(node, path).ok_or_else(|| {
            self.mistake(node, format_args!("<{}> lacks <{path}>", node.tag_name().name()))
        })
    }

    pub fn number(&self, node: Node<'a, 'a>, path: &str) -> Result<f64> {
        let node = self.needed(node, path)?;
        node.text()
            .unwrap_or_default()
            .trim()
            .parse()
            .map_err(|_| self.mistake(node, format_args!("<{path}> is not a number")))
    }

    pub fn points(&self, node: Node<'a, 'a>) -> Result<Score> {
        let points = given(node, "points").unwrap_or("0").parse();
        points.map_err(|_| self.mistake(node, "`points` is not a number"))
    }

    pub fn file(&self, node: Node, relative: &str) -> Result<PathBuf> {
        let relative = PathBuf::from(relative.replace('\\', "/"));
        files::stays_inside(&relative)
            .then(|| self.jury.root.join(relative))
            .ok_or_else(|| self.mistake(node, "the path leads outside the package"))
    }

    pub fn source(&self, node: Node<'a, 'a>) -> Result<SourceSpec> {
        let kind = given(node, "type").unwrap_or_default();
        let year = kind.rsplit("++").next().and_then(|rest| rest.get(..2)?.parse().ok());
        let source = self.jury.source(self.file(node, given(node, "path").unwrap_or_default())?);
        Ok(SourceSpec {
            language: language_of(kind).map(str::to_owned),
            cpp_standard: year.filter(|year| [11, 14, 17, 20, 23].contains(year)),
            ..source
        })
    }

    /// The file that a pattern such as `tests/%02d` names for a test.
    pub fn numbered(&self, pattern: Node<'a, 'a>, number: usize) -> Result<PathBuf> {
        let text = pattern.text().unwrap_or_default().trim();
        let parts =
            text.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
        let (before, (width, after)) = parts.ok_or_else(|| {
            self.mistake(pattern, "the file name pattern needs a %d for the test's number")
        })?;
        let width = usize::from(width.parse::<u8>().unwrap_or(0));
        self.file(pattern, &format!("{before}{number:0width$}{after}"))
    }
}
