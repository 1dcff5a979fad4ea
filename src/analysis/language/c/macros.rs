//! Loops that are written with a macro, such as `rep(i, n)`.
//!
//! The grammar knows no macros. It is given `for(;; n)` in place of `rep(i, n)`, so that it finds
//! the loop's body, and the arguments after the first as expressions.

use std::collections::HashSet;

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::analysis::syntax::{Shape, SourceFile, Variable, ancestors, field};
use crate::base::text::LazyRegex;

static DEFINITION: LazyRegex = LazyRegex::new(r"^\s*#\s*define\s+(\w+)\([^)]*\)[\s\\]*(\w+)(.*)");
/// A name, and the first of several arguments if that is a name too.
static CALL: LazyRegex = LazyRegex::new(r"\b([A-Za-z_]\w+) *\(( *(\w+) *,)?");

/// The macros that stand for the head of a loop, directly or through an earlier one.
fn loop_macros(source: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for line in source.replace('\r', "").replace("\\\n", " ").lines() {
        let Some(found) = DEFINITION.captures(line) else { continue };
        let (_, [name, first, rest]) = found.extract();
        let is_loop = |word| word == "for" || names.contains(word);
        // A macro that chooses by the number of its arguments lists the others.
        let chooses = rest.contains("__VA_ARGS__") && rest.split([',', ' ', '(', ')']).any(is_loop);
        let code = rest.split("//").next().unwrap_or_default();
        if (is_loop(first) || chooses) && code.trim_end().ends_with(')') {
            names.insert(name.to_owned());
        }
    }
    names
}

/// `source` with a loop or an `if` in place of each such macro. No byte moves.
pub(super) fn with_plain_loops(source: &[u8]) -> Vec<u8> {
    let ascii = source.iter().map(|byte| if byte.is_ascii() { char::from(*byte) } else { '_' });
    let text = String::from_iter(ascii);
    let (names, mut plain) = (loop_macros(&text), source.to_vec());
    for found in CALL.captures_iter(&text).filter(|found| names.contains(&found[1])) {
        let Some(name) = found.get(1).map(|name| name.range()) else { continue };
        let line_start = source[..name.start].rfind_byte(b'\n').map_or(0, |end| end + 1);
        if text[line_start..].trim_start().starts_with('#') {
            continue;
        }
        let mut put = |range: std::ops::Range<usize>, word: &str| {
            plain[range.clone()].fill(b' ');
            plain[range.start..][..word.len()].copy_from_slice(word.as_bytes());
        };
        match found.get(2).filter(|_| name.len() >= 3) {
            Some(counter) => {
                put(name, "for");
                put(counter.range(), ";;");
            }
            None => put(name, "if"),
        }
    }
    plain
}

/// Whether `statement` is really a macro.
pub(super) fn is_loop_macro(file: &SourceFile, statement: Node) -> bool {
    match statement.kind() {
        "for_statement" => {
            !file.bytes[statement.byte_range()].starts_with(b"for") || {
                let head = field(statement, "initializer").or(field(statement, "condition"));
                head.is_none()
                    && !file.text(statement).split(')').next().is_some_and(|it| it.contains(';'))
            }
        }
        "if_statement" => !file.bytes[statement.byte_range()].starts_with(b"if"),
        _ => false,
    }
}

/// Whether `node` is one whole argument of such a macro.
pub(super) fn is_argument(file: &SourceFile, node: Node) -> bool {
    let is_list = |outer: &Node| matches!(outer.kind(), "comma_expression" | "condition_clause");
    let statement = ancestors(node).find(|outer| !is_list(outer));
    !is_list(&node)
        && statement.is_some_and(|statement| {
            is_loop_macro(file, statement)
                && field(statement, "body")
                    .or(field(statement, "consequence"))
                    .is_some_and(|body| node.end_byte() <= body.start_byte())
        })
}

/// The variable that the macro `statement` declares.
pub(super) fn counter<'a>(file: &SourceFile, statement: Node<'a>) -> Option<Variable<'a>> {
    let body = field(statement, "body").or(field(statement, "consequence"))?;
    let head = file.bytes[statement.start_byte()..body.start_byte()].to_str_lossy();
    let name = CALL.captures(&head).filter(|_| is_loop_macro(file, statement))?.get(3)?.as_str();
    Some(Variable {
        name: name.to_owned(),
        node: statement,
        declaration: statement,
        shape: Shape::Unknown,
        is_local: true,
        is_uninitialised: false,
        scope: body.byte_range(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_macros_for_the_head_of_a_loop_are_replaced() {
        let defined = "#define FOR(i, a, b) \\\n for (int i = a; i < b; i++)\n\
            #define rep(i, n) FOR(i, 0, n) // up\n#define fo(n) for (;n--;)\n\
            #define SHOW(v) for (int x : v) put(x);\n";
        let source = format!("{defined}rep(j, m) FOR (k,1,j) fo(n) SHOW(v) prep(a, b);");
        let plain = String::from_utf8(with_plain_loops(source.as_bytes())).unwrap();
        assert_eq!(plain, format!("{defined}for(;; m) for (;;1,j) if(n) SHOW(v) prep(a, b);"));
        let windows = with_plain_loops(source.replace('\n', "\r\n").as_bytes());
        assert_eq!(windows, plain.replace('\n', "\r\n").as_bytes());
    }
}
