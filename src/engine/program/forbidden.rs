//! Finding what a course forbids in a submission's syntax tree: imports, calls and constructs.
//!
//! Comments and texts never count. Neither does a name that the author has defined.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use bstr::ByteSlice;
use tree_sitter::{Node, Parser};

use super::sources::Sources;
use crate::base::{files, text};

const MAX_SHOWN: usize = 10;
/// The rule against a function that calls itself, also through other functions.
const RECURSION: &str = "recursion";
const CALLS: [&str; 5] = [
    "call",
    "call_expression",
    "method_invocation",
    "object_creation_expression",
    "new_expression",
];
const IMPORTS: [&str; 5] = [
    "import_statement",
    "import_from_statement",
    "import_declaration",
    "preproc_include",
    "use_declaration",
];
/// The nodes whose `name` or `declarator` is a function's.
const FUNCTIONS: [&str; 5] = [
    "function_definition",
    "function_declaration",
    "function_item",
    "method_declaration",
    "method_definition",
];
/// Such a function has the name of the variable that it is put in.
const LAMBDAS: [&str; 4] = ["lambda", "lambda_expression", "arrow_function", "function_expression"];
/// A name that stands in one of these fields is being defined.
const DEFINING_FIELDS: [&str; 4] = ["name", "declarator", "left", "pattern"];

/// Something that a source uses.
struct Use<'a> {
    /// Such as `while`, `import numpy.linalg` or `Collections.sort`.
    what: String,
    node: Node<'a>,
}

fn grammar(path: &Path, sources: &Sources) -> Option<tree_sitter::Language> {
    let is_c = sources.language.id == "c";
    Some(match files::extension(path).as_str() {
        "py" | "py3" => tree_sitter_python::LANGUAGE.into(),
        "java" => tree_sitter_java::LANGUAGE.into(),
        "js" | "mjs" | "cjs" => tree_sitter_javascript::LANGUAGE.into(),
        "rs" => tree_sitter_rust::LANGUAGE.into(),
        "c" | "h" if is_c => tree_sitter_c::LANGUAGE.into(),
        "c" | "cpp" | "cc" | "cxx" | "c++" => tree_sitter_cpp::LANGUAGE.into(),
        _ if super::includes::is_header(path) => tree_sitter_cpp::LANGUAGE.into(),
        _ => return None,
    })
}

/// `root` and every node below it, each with its parent and the name of its field there.
fn nodes(root: Node) -> Vec<(Node, Option<Node>, &'static str)> {
    let (mut all, mut cursor, mut parents) = (Vec::new(), root.walk(), Vec::new());
    loop {
        let node = cursor.node();
        let field = DEFINING_FIELDS.into_iter().find(|it| Some(*it) == cursor.field_name());
        all.push((node, parents.last().copied(), field.unwrap_or_default()));
        if cursor.goto_first_child() {
            parents.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return all;
            }
            parents.pop();
        }
    }
}

/// `std.sort` for `std::sort<int>`, and `stdio.h` for `<stdio.h>`.
fn dotted(written: &str) -> String {
    let name = written.trim_matches(['<', '>', '"', '\'', ' ', ';']).replace("::", ".");
    let name = name.strip_suffix("<>").unwrap_or(&name).replace("->", ".");
    name.split_whitespace().collect()
}

struct File<'a> {
    source: &'a [u8],
    /// The names that the author has defined in it.
    defined: HashSet<String>,
    /// The names of the functions among those.
    functions: HashSet<String>,
}

impl<'a> File<'a> {
    fn text(&self, node: Node) -> String {
        self.source[node.byte_range()].to_str_lossy().into_owned()
    }

    fn field(&self, node: Node, names: &[&str]) -> Option<String> {
        let inner = names.iter().find_map(|name| node.child_by_field_name(name))?;
        match inner.kind() {
            "template_function" | "generic_type" => Some(self.text(inner.named_child(0)?)),
            _ => Some(self.text(inner)),
        }
    }

    /// What `call` calls, such as `items.sort`.
    fn callee(&self, call: Node) -> Option<String> {
        let name = self.field(call, &["function", "name", "type", "constructor"])?;
        let object = self.field(call, &["object"]).map(|it| it + ".").unwrap_or_default();
        let callee = dotted(&(object + &name));
        Some(
            callee.strip_prefix("self.").or(callee.strip_prefix("this.")).unwrap_or(&callee).into(),
        )
    }

    fn function_name(&self, function: Node) -> Option<String> {
        let inner =
            |node: &Node<'_>| node.child_by_field_name("declarator").map(|it| self.text(it));
        let head = self.field(function, &["name"]).or(inner(&function))?;
        text::identifiers(head.split('(').next()?).last().map(str::to_owned)
    }

    /// The modules that `import` names, each also with every name that is taken from it.
    fn imported(&self, import: Node) -> Vec<String> {
        let name =
            |node: Node| dotted(&self.field(node, &["name"]).unwrap_or_else(|| self.text(node)));
        let from = self.field(import, &["module_name", "source", "path", "argument"]);
        let listed = Vec::from_iter(import.children_by_field_name("name", &mut import.walk()));
        match (from.as_deref().map(dotted), &listed[..]) {
            (Some(module), []) => vec![module],
            (Some(module), _) => {
                listed.iter().map(|it| format!("{module}.{}", name(*it))).collect()
            }
            (None, []) => Vec::from_iter(import.named_child(0).map(|it| dotted(&self.text(it)))),
            (None, _) => listed.into_iter().map(name).collect(),
        }
    }

    fn uses_of(&self, node: Node, field: &str) -> Vec<String> {
        let kind = node.kind();
        if IMPORTS.contains(&kind) {
            return self.imported(node).iter().map(|name| format!("import {name}")).collect();
        } else if let Some(callee) = CALLS.contains(&kind).then(|| self.callee(node)).flatten() {
            let argument = node.child_by_field_name("arguments").and_then(|it| it.named_child(0));
            return match (&*callee, argument) {
                ("require" | "__import__" | "importlib.import_module", Some(module)) => {
                    vec![format!("import {}", dotted(&self.text(module))), callee]
                }
                _ if self.functions.contains(&callee) => Vec::new(),
                _ => vec![callee],
            };
        } else if kind == "preproc_arg" {
            // The grammar does not look into the body of a macro.
            let body = self.text(node);
            let tokens = super::java::TOKEN.find_iter(&body).map(|it| it.as_str().to_owned());
            return tokens.filter(|it| !self.defined.contains(it)).collect();
        }
        let is_keyword = !node.is_named() && kind.starts_with(char::is_alphabetic);
        let is_name = matches!(kind, "identifier" | "type_identifier") && field.is_empty();
        let word = (is_keyword || is_name).then(|| self.text(node));
        Vec::from_iter(word.filter(|word| !self.defined.contains(word)))
    }

    fn uses(source: &'a [u8], root: Node<'a>) -> Vec<Use<'a>> {
        let mut file = Self { source, defined: HashSet::new(), functions: HashSet::new() };
        let all = nodes(root);
        for (node, parent, field) in &all {
            let outer = parent.map_or("", |it| it.kind());
            let is_used = [
                "import",
                "invocation",
                "operator",
                "binary",
                "qualified",
                "scoped",
                "template",
                "keyword",
            ];
            let is_bound = outer.contains("parameter") || outer.contains("pattern");
            if FUNCTIONS.contains(&node.kind()) {
                file.functions.extend(file.function_name(*node));
            } else if node.kind() == "identifier"
                && (is_bound || (!field.is_empty() && !is_used.iter().any(|it| outer.contains(it))))
            {
                file.defined.insert(file.text(*node));
            }
        }
        let recursive = file.recursive_calls(&all).into_iter();
        let mut found =
            Vec::from_iter(recursive.map(|node| Use { what: RECURSION.to_owned(), node }));
        for (node, _, field) in all {
            found.extend(file.uses_of(node, field).into_iter().map(|what| Use { what, node }));
        }
        found.sort_by_key(|it| it.node.start_byte());
        found
    }

    /// A function's name. Java has overloads, so there the size of its `list` is a part of that.
    fn signature(&self, name: String, node: Node, list: &str) -> (String, usize) {
        let is_java = matches!(node.kind(), "method_declaration" | "method_invocation");
        let list = node.child_by_field_name(list).filter(|_| is_java);
        (name, list.map_or(0, |it| it.named_child_count()))
    }

    /// The calls that lead back to the function that they stand in.
    fn recursive_calls(&self, all: &[(Node<'a>, Option<Node<'a>>, &str)]) -> Vec<Node<'a>> {
        let (mut calls, mut around) = (Vec::new(), Vec::<(usize, (String, usize))>::new());
        for (node, parent, _) in all {
            around.retain(|(end, _)| *end > node.start_byte());
            let name = match node.kind() {
                kind if FUNCTIONS.contains(&kind) => self.function_name(*node),
                kind if LAMBDAS.contains(&kind) => {
                    parent.and_then(|it| self.field(it, &["name", "left", "declarator"]))
                }
                _ => None,
            };
            around
                .extend(name.map(|it| (node.end_byte(), self.signature(it, *node, "parameters"))));
            if let Some((_, caller)) = around.last()
                && let Some(callee) =
                    CALLS.contains(&node.kind()).then(|| self.callee(*node)).flatten()
            {
                calls.push((caller.clone(), self.signature(callee, *node, "arguments"), *node));
            }
        }
        let mut callees = HashMap::<_, Vec<_>>::new();
        calls.iter().for_each(|(from, to, _)| callees.entry(from).or_default().push(to));
        let leads = |from, to| {
            let (mut seen, mut open) = (HashSet::from([from]), vec![from]);
            while let Some(next) = open.pop() {
                open.extend(callees.get(next).into_iter().flatten().filter(|it| seen.insert(**it)));
            }
            seen.contains(to)
        };
        calls
            .iter()
            .filter(|(from, to, _)| leads(to, from))
            .map(|it| it.2)
            .take(MAX_SHOWN)
            .collect()
    }
}

/// Whether `rule` forbids `used`.
fn forbids(rule: &str, used: &str) -> bool {
    let module = rule.strip_prefix("import ").or(rule.strip_prefix("#include"));
    match (module.map(dotted), used.strip_prefix("import ")) {
        (Some(module), Some(used)) => {
            used.strip_prefix(&module).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        }
        (Some(_), None) => false,
        (None, imported) => {
            let (rule, used) = (dotted(rule.trim_end_matches("()")), imported.unwrap_or(used));
            // C++ has `using namespace std`.
            let rule = rule.trim_start_matches("std.").trim_start_matches('.');
            used.strip_suffix(rule).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
    }
}

/// Each place where `sources` break one of the `rules`, ready to show. `None` if there is no
/// grammar for their language.
pub(super) fn breaches(rules: &[String], sources: &Sources) -> Option<Vec<String>> {
    let (mut found, mut parser, mut has_read) = (Vec::new(), Parser::new(), false);
    for (path, source) in sources.own_files() {
        let Some(grammar) = grammar(path, sources) else { continue };
        let tree = parser.set_language(&grammar).ok().and_then(|()| parser.parse(source, None))?;
        let (name, mut seen) = (sources.users_name(path), HashSet::new());
        for Use { what, node } in File::uses(source, tree.root_node()) {
            let tree_sitter::Point { row, column } = node.start_position();
            for rule in rules.iter().filter(|it| forbids(it, &what) && seen.insert((row, *it))) {
                let (line, column) = (row + 1, column + 1);
                found.push(format!("{name}:{line}:{column}: `{rule}` is not allowed here"));
            }
        }
        has_read = true;
    }
    if found.len() > MAX_SHOWN {
        let more = found.split_off(MAX_SHOWN).len();
        found.push(format!("… and {}", text::plural(more, "more place")));
    }
    has_read.then_some(found)
}
