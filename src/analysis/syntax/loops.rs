//! Which loops can be shown never to end.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, ancestors, descendants, field};
use super::variables::Variables;
use crate::analysis::language::has_word;

/// The variables of the loop's condition, if nothing else has a say in them or in its end. A round
/// that leaves them as they were is then followed by the same round for ever.
pub(crate) fn deciding_variables(
    file: &SourceFile,
    variables: &Variables,
    whole: Node,
) -> Option<Vec<String>> {
    let condition = field(whole, "condition")?;
    let names = plain_names(file, variables, condition)?;
    let text = file.text(whole);
    let is_way_out = |word: &str| has_word(file.facts().ways_out, word);
    if text.split(|c: char| !c.is_alphanumeric()).any(is_way_out)
        || descendants(whole).any(|node| is_unknown_call(file, node))
        || ancestors(whole).any(|outer| file.construct(outer) == Construct::Try)
    {
        return None;
    }
    let rounds = [field(whole, "body"), field(whole, "update")].into_iter().flatten();
    for node in rounds.flat_map(descendants) {
        let is_own = file.construct(node) == Construct::Name && names.contains(&*file.text(node));
        if is_own && !is_foreseeable(file, variables, whole, node, &names)? {
            return None;
        }
    }
    let is_shared = |name: &String| file.language.may_change_unseen(file, whole, name);
    (!names.iter().any(is_shared)).then(|| names.into_iter().collect())
}

fn is_unknown_call(file: &SourceFile, node: Node) -> bool {
    let callee = file.language.callee(file, node);
    let name = callee.rsplit(['.', ':']).next().unwrap_or_default();
    file.construct(node) == Construct::Call && !has_word(file.facts().harmless_calls, name)
}

/// `None` if `expression` depends on more than local numbers.
fn plain_names(
    file: &SourceFile,
    variables: &Variables,
    expression: Node,
) -> Option<BTreeSet<String>> {
    use Construct::{Binary, Character, Number, Parentheses, Unary};
    let mut names = BTreeSet::new();
    for node in descendants(expression) {
        if !matches!(file.construct(node), Parentheses | Binary | Unary | Number | Character) {
            let variable = variables.used_by(node)?;
            if file.facts().is_typed && !(variable.is_number() && variable.is_local) {
                return None;
            }
            names.insert(variable.name.clone());
        }
    }
    Some(names)
}

/// Whether this use of one of the `names` only reads it, or changes it alike in every round.
fn is_foreseeable(
    file: &SourceFile,
    variables: &Variables,
    whole: Node,
    name: Node,
    names: &BTreeSet<String>,
) -> Option<bool> {
    let parent = name.parent()?;
    let outer = file.construct(parent);
    let is_assigned = outer == Construct::Assignment && field(parent, "left") == Some(name);
    if !is_assigned && outer != Construct::Increment {
        let is_call = file.facts().has_references
            && outer == Construct::Arguments
            && !has_word(file.facts().printers, &file.language.callee(file, parent.parent()?));
        let is_input =
            file.field_text(parent, "operator") == ">>" && field(parent, "right") == Some(name);
        let is_bound = matches!(outer, Construct::Binding | Construct::For);
        return Some(!is_call && !is_input && !is_bound);
    }
    let statement = parent.parent()?;
    let body = field(whole, "body");
    let is_in_every_round =
        statement == whole || Some(statement) == body || statement.parent() == body;
    let sources = field(parent, "right")
        .map_or(Some(BTreeSet::new()), |value| plain_names(file, variables, value))?;
    Some(is_in_every_round && sources.is_subset(names))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::language::{C, Language, Python};

    fn deciding(language: &'static dyn Language, source: &str) -> Option<String> {
        let file = SourceFile::parse("source".into(), language, source.into()).unwrap();
        let whole = descendants(file.root()).find(|node| node.kind() == "while_statement")?;
        Some(deciding_variables(&file, &Variables::of(&file), whole)?.join(" "))
    }

    #[test]
    fn a_loop_is_decided_by_its_condition_unless_something_else_has_a_say() {
        let in_c = |body: &str| {
            deciding(
                &C,
                &format!("int main() {{ int i = 0, n = 5, k = 1; while (i < n) {{ {body} }} }}"),
            )
        };
        assert_eq!(in_c("k++;").as_deref(), Some("i n"));
        assert_eq!(in_c("i = n - 1;").as_deref(), Some("i n"));
        for body in ["if (k) break;", "i += k;", "if (k) i++;", "step();", "int *p = &i;"] {
            assert_eq!(in_c(body), None, "{body}");
        }
        assert_eq!(deciding(&Python, "i = 0\nwhile i < 5:\n    print(i)\n").as_deref(), Some("i"));
        assert_eq!(deciding(&Python, "i = 0\nglobal i\nwhile i < 5:\n    print(i)\n"), None);
    }
}
