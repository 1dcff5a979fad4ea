//! One parsed source file, and ways to walk its tree.

use std::borrow::Cow;
use std::path::PathBuf;

use bstr::ByteSlice;
use tree_sitter::{Node, Parser, Tree};

use super::construct::Construct;
use crate::analysis::language::{self, Facts, Language};
use crate::engine::program::Sources;

/// Contestants paste whole libraries into a source, and those reach 350 KiB.
const MAX_BYTES: usize = 512 << 10;
/// Finding a node's parent takes time in proportion to its depth.
const MAX_DEPTH: u32 = 200;

#[derive(Clone)]
pub(crate) struct SourceFile {
    pub path: PathBuf,
    pub language: &'static dyn Language,
    pub bytes: Vec<u8>,
    tree: Tree,
}

impl SourceFile {
    /// Fails, in words, past the limits on size and nesting.
    pub fn parse(
        path: PathBuf,
        language: &'static dyn Language,
        bytes: Vec<u8>,
    ) -> Result<Self, String> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("it is longer than {} KiB", MAX_BYTES >> 10));
        }
        let mut parser = Parser::new();
        parser.set_language(&language.grammar()).map_err(|error| error.to_string())?;
        let tree = parser.parse(language.for_parser(&bytes), None).ok_or("it cannot be parsed")?;
        if is_deeper_than(tree.root_node(), MAX_DEPTH) {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
        Ok(Self { path, language, bytes, tree })
    }

    /// The author's files that can be analysed. Also returns the name of each file that could not
    /// be parsed, with the reason.
    pub fn all_of(sources: &Sources) -> (Vec<Self>, Vec<(String, String)>) {
        let (mut files, mut unparsed) = (Vec::new(), Vec::new());
        let Some(language) = language::of(&sources.language) else { return (files, unparsed) };
        for (path, content) in sources.own_files() {
            match Self::parse(path.to_owned(), language, content.to_vec()) {
                Ok(file) => files.push(file),
                Err(why) => unparsed.push((sources.users_name(path), why)),
            }
        }
        (files, unparsed)
    }

    pub fn facts(&self) -> &'static Facts {
        self.language.facts()
    }

    pub fn construct(&self, node: Node) -> Construct {
        self.language.construct(node.kind())
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn text(&self, node: Node) -> Cow<'_, str> {
        self.bytes[node.byte_range()].to_str_lossy()
    }

    /// Empty if `node` has no such child.
    pub fn field_text(&self, node: Node, name: &str) -> Cow<'_, str> {
        field(node, name).map_or(Cow::Borrowed(""), |child| self.text(child))
    }

    /// The operator of an operation or an assignment. It is empty for any other node.
    pub fn operator(&self, node: Node) -> Cow<'_, str> {
        self.language.operands(node).map_or(Cow::Borrowed(""), |(_, sign, _)| self.text(sign))
    }

    /// Every node of this kind.
    pub fn all(&self, wanted: Construct) -> impl Iterator<Item = Node<'_>> {
        descendants(self.root()).filter(move |node| self.construct(*node) == wanted)
    }

    /// Where the line starts that holds `offset`.
    pub fn line_start(&self, offset: usize) -> usize {
        self.bytes[..offset].rfind_byte(b'\n').map_or(0, |end| end + 1)
    }
}

/// Whether some node lies more than `depth` levels below `node`.
fn is_deeper_than(node: Node, depth: u32) -> bool {
    node.children(&mut node.walk()).any(|child| depth == 0 || is_deeper_than(child, depth - 1))
}

pub(crate) fn field<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    node.child_by_field_name(name)
}

/// Its named children, without comments.
pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// `node` and the named nodes below it, in the order of the text.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(children(next).into_iter().rev());
        Some(next)
    })
}

/// The nodes round `node`, the nearest first.
pub(crate) fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

pub(crate) fn line_of(node: Node) -> usize {
    node.start_position().row + 1
}
