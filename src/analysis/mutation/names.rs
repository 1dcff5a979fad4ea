//! Repairs that call another function, or take another member of the same object.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::Context;
use super::mutant::{Mutant, MutantKind};
use crate::analysis::language::has_word;
use crate::analysis::syntax::{Construct, SourceFile, children, descendants, field};

const MAX_OTHERS: usize = 6;

/// What a name is used as: the object that it is a member of, and its number of arguments.
type Use = (String, Option<usize>);

/// The names that the source uses alike, and that so may fit each other's place.
pub(super) struct Members(BTreeMap<Use, BTreeSet<String>>);

/// If `name` is a member or is called, how it is used.
fn use_of(file: &SourceFile, name: Node) -> Option<Use> {
    let parent = name.parent().filter(|_| name.named_child_count() == 0)?;
    let count = |call: Node| field(call, "arguments").map(|list| children(list).len());
    let is_callee = |node: Node| {
        node.parent().is_some_and(|call| {
            file.construct(call) == Construct::Call
                && field(call, "function").or(field(call, "name")) == Some(node)
        })
    };
    // `a[i].x` and `a[j].y` are members of the same kind of object.
    let owner = |object: Node| file.text(object).split('[').next().unwrap_or_default().to_owned();
    if is_callee(name) {
        return Some((field(parent, "object").map(owner).unwrap_or_default(), count(parent)));
    }
    let object = parent.named_child(0).filter(|object| *object != name)?;
    let arguments = parent.parent().filter(|_| is_callee(parent)).and_then(count);
    (file.construct(parent) == Construct::Member).then(|| (owner(object), arguments))
}

impl Members {
    pub fn of(file: &SourceFile) -> Self {
        let defined: BTreeSet<_> = file
            .all(Construct::Function)
            .filter_map(|function| {
                descendants(function).find(|it| file.construct(*it) == Construct::Name)
            })
            .map(|name| file.text(name))
            .collect();
        let mut all: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for node in descendants(file.root()) {
            let name = file.text(node);
            // Functions of the library are too different to take each other's place.
            if let Some(used) =
                use_of(file, node).filter(|it| !it.0.is_empty() || defined.contains(&name))
            {
                all.entry(used).or_default().insert(name.into_owned());
            }
        }
        Self(all)
    }
}

pub(super) fn edits(context: &Context, node: Node, Members(members): &Members) -> Vec<Mutant> {
    let (file, name) = (context.file, context.file.text(node));
    if node.named_child_count() > 0 || context.variables.named_by(node).is_some() {
        return Vec::new();
    }
    let opposites =
        file.facts().opposites.iter().filter(|pair| pair.contains(&&*name)).flatten().copied();
    let relatives = file.facts().relatives.iter().filter(|list| has_word(list, &name));
    let relatives = relatives.flat_map(|list| list.split(' ')).chain(opposites);
    let mut edits: Vec<_> = relatives.map(|other| MutantKind::Function.at(node, other)).collect();
    // The members of a class or a module of the library have nothing in common.
    let is_own = |(object, _): &Use| {
        !object.starts_with("std") && !has_word("System Math Arrays Collections sys math", object)
    };
    let Some(used) = use_of(file, node).filter(is_own) else { return edits };
    let kind = if used.1.is_none() { MutantKind::Variable } else { MutantKind::Stranger };
    let mut others =
        Vec::from_iter(members.get(&used).filter(|it| it.contains(&*name)).into_iter().flatten());
    others.sort_by_cached_key(|other| strsim::levenshtein(other, &name));
    edits.extend(others.into_iter().take(1 + MAX_OTHERS).map(|other| kind.at(node, other)));
    edits
}
