//! Which variables a source declares, and which of them a name means at some place.

use std::collections::BTreeMap;
use std::ops::Range;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, ancestors, descendants, field};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Integer,
    Real,
    Array,
    /// Its type is not written, as in Python or with `auto`.
    Unknown,
    Other,
}

pub(crate) struct Variable<'a> {
    pub name: String,
    /// Its name, where it is declared or, in Python, first bound.
    pub node: Node<'a>,
    pub declaration: Node<'a>,
    pub shape: Shape,
    pub is_local: bool,
    /// It starts with whatever its memory held.
    pub is_uninitialised: bool,
    /// Where its name means it.
    pub scope: Range<usize>,
}

pub(crate) struct Variables<'a> {
    file: &'a SourceFile,
    by_name: BTreeMap<String, Vec<Variable<'a>>>,
}

impl Variable<'_> {
    pub fn is_number(&self) -> bool {
        matches!(self.shape, Shape::Integer | Shape::Real)
    }
}

impl<'a> Variables<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for variable in file.language.variables(file) {
            by_name.entry(variable.name.clone()).or_default().push(variable);
        }
        Self { file, by_name }
    }

    pub fn all(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.by_name.values().flatten()
    }

    /// What `node` means, if it is a use of a variable's name.
    pub fn used_by(&self, node: Node) -> Option<&Variable<'a>> {
        self.named_by(node).filter(|variable| variable.node != node)
    }

    /// The variable that an expression such as `a[i].x` starts with.
    pub fn root_of(&self, expression: Node) -> Option<&Variable<'a>> {
        self.used_by(std::iter::successors(Some(expression), |it| it.named_child(0)).last()?)
    }

    /// Like [`Self::used_by`], but also for the name in the declaration.
    pub fn named_by(&self, node: Node) -> Option<&Variable<'a>> {
        if self.file.construct(node) != Construct::Name {
            return None;
        }
        let namesakes = self.by_name.get(&*self.file.text(node))?;
        let parent = node.parent()?;
        let is_member = match self.file.construct(parent) {
            Construct::Member => parent.named_child(0) != Some(node),
            Construct::Call => field(parent, "name") == Some(node),
            _ => false,
        };
        visible(namesakes, node, self.sees_later_globals(node)).filter(|_| !is_member)
    }

    /// Where names are looked up at run time, a function can use a global that is set below it.
    fn sees_later_globals(&self, node: Node) -> bool {
        !self.file.facts().is_typed
            && ancestors(node).any(|outer| self.file.construct(outer) == Construct::Function)
    }

    /// Whether `expression` uses a variable that is declared as a real number.
    pub fn has_real(&self, expression: Node) -> bool {
        let mut used = descendants(expression).filter_map(|node| self.used_by(node));
        used.any(|variable| variable.shape == Shape::Real)
    }

    pub fn visible_at(&self, node: Node<'a>) -> impl Iterator<Item = &Variable<'a>> {
        let sees_globals = self.sees_later_globals(node);
        self.by_name.values().filter_map(move |namesakes| visible(namesakes, node, sees_globals))
    }
}

fn visible<'v, 'a>(
    namesakes: &'v [Variable<'a>],
    node: Node,
    sees_globals: bool,
) -> Option<&'v Variable<'a>> {
    let in_scope = namesakes.iter().filter(|variable| variable.scope.contains(&node.start_byte()));
    let global = || namesakes.iter().find(|variable| sees_globals && !variable.is_local);
    in_scope.min_by_key(|variable| variable.scope.len()).or_else(global)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::language::CPP;
    use crate::analysis::syntax::line_of;

    #[test]
    fn a_name_means_the_nearest_declaration_that_is_in_scope() {
        let source =
            "typedef long long ll; ll n;\nint main() {\n  { double n;\n  f(n); }\n  f(n);\n}";
        let file = SourceFile::parse("source".into(), &CPP, source.into()).unwrap();
        let variables = Variables::of(&file);
        let meaning = |node| {
            let used = variables.used_by(node)?;
            Some((line_of(node), used.shape, used.is_local, used.is_uninitialised))
        };
        let found: Vec<_> = descendants(file.root()).filter_map(meaning).collect();
        assert_eq!(found, [(4, Shape::Real, true, true), (5, Shape::Integer, false, false)]);
    }
}
