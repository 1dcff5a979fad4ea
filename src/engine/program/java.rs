//! Reading the outline of a Java source: its classes, their methods, and where it can start.

use std::ops::Range;

use crate::base::text::LazyRegex;

/// Comments and literals come first, so that words inside them are passed over.
pub(super) static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r"(?s)//[^\n]*|/\*.*?\*/",
    r#"|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
    r"|@?(?:[\w$.]|[^\x00-\x7f])+|[{}();=]"
));

#[derive(Default)]
pub(crate) struct Outline {
    /// Empty for the default package.
    pub package: String,
    /// The public top-level type, which the file must be named after.
    pub public_type: Option<String>,
    /// The binary name of each class that has a `main` method, the public one first.
    pub main_classes: Vec<String>,
    /// It has a `main` outside any class, so its class takes the file's name.
    pub is_compact: bool,
    pub classes: Vec<Class>,
    pub methods: Vec<Method>,
}

pub(crate) struct Class {
    /// Such as `Outer.Inner`.
    pub name: String,
    /// The words that stand before its name, such as `abstract` and `@Disabled`.
    pub modifiers: Vec<String>,
    pub parent: Option<String>,
}

pub(crate) struct Method {
    pub class: String,
    pub name: String,
    pub modifiers: Vec<String>,
    pub is_static: bool,
    /// Its place in the source, with its annotations.
    pub range: Range<usize>,
}

/// What an open brace begins.
enum Block<'a> {
    Class(&'a str),
    /// With its index among the methods.
    Method(usize),
    Other,
}

pub(crate) fn outline(source: &str) -> Outline {
    let tokens = TOKEN.find_iter(source).filter(|it| !it.as_str().starts_with(['/', '"', '\'']));
    let (mut outline, mut blocks) = (Outline::default(), Vec::new());
    // The words of the declaration so far, without those inside parentheses.
    let (mut head, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for token in tokens {
        let word = token.as_str();
        match word {
            ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 => depth += usize::from(word == "("),
            "{" => blocks.push(outline.declare(&std::mem::take(&mut head), start, &blocks)),
            "}" | ";" => {
                if let ["package", name] = head[..] {
                    outline.package = String::from(name);
                }
                if let Some(Block::Method(index)) = blocks.pop_if(|_| word == "}") {
                    outline.methods[index].range.end = token.end();
                }
                head.clear();
            }
            _ => {
                start = if head.is_empty() { token.start() } else { start };
                depth += usize::from(word == "(");
                head.push(word);
            }
        }
    }
    outline
}

impl Outline {
    /// Takes in the declaration whose body begins after `head`.
    fn declare<'a>(&mut self, head: &[&'a str], start: usize, blocks: &[Block]) -> Block<'a> {
        let class_name =
            |block: &Block| if let Block::Class(it) = block { Some(it.to_string()) } else { None };
        let mut classes: Vec<_> = blocks.iter().filter_map(class_name).collect();
        let owned = |words: &[&str]| Vec::from_iter(words.iter().map(ToString::to_string));
        let is_type = |pair: &[&str]| {
            matches!(pair[0], "class" | "interface" | "@interface" | "enum" | "record")
                && !matches!(pair[1], "(" | "=")
        };
        if let Some(place) = head.windows(2).position(is_type) {
            let (modifiers, name) = (owned(&head[..place]), head[place + 1]);
            if blocks.is_empty() && head[..place].contains(&"public") {
                self.public_type = Some(name.to_owned());
            }
            classes.push(name.to_owned());
            let parent = head.windows(2).rfind(|it| it[0] == "extends").map(|it| it[1].to_owned());
            self.classes.push(Class { name: classes.join("."), modifiers, parent });
            return Block::Class(name);
        }
        let is_method = |pair: &[&str]| pair[1] == "(" && !pair[0].starts_with('@');
        let is_member = blocks.last().is_none_or(|block| matches!(block, Block::Class(_)));
        let place = head.windows(2).position(is_method);
        let Some(place) = place.filter(|_| is_member && !head.contains(&"=")) else {
            return Block::Other;
        };
        if head[..=place].ends_with(&["void", "main"]) {
            self.add_main(&classes);
        }
        let (modifiers, name) = (owned(&head[..place]), head[place].to_owned());
        let (class, is_static) = (classes.join("."), head.contains(&"static"));
        self.methods.push(Method { class, name, modifiers, is_static, range: start..start });
        Block::Method(self.methods.len() - 1)
    }

    fn add_main(&mut self, classes: &[String]) {
        self.is_compact |= classes.is_empty();
        if !classes.is_empty() {
            let is_first = classes.len() == 1 && self.public_type.as_ref() == classes.first();
            let place = if is_first { 0 } else { self.main_classes.len() };
            self.main_classes.insert(place, self.binary_name(&classes.join(".")));
        }
    }

    /// Such as `a.b.Outer$Inner`.
    pub fn binary_name(&self, class: &str) -> String {
        let dot = if self.package.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.package, class.replace('.', "$"))
    }
}

/// A name for a compact source's class. Its file's may be no identifier, or hide a type in use.
pub(super) fn unused_name(is_used: impl Fn(&str) -> bool) -> String {
    let mut name = "Main".to_owned();
    while is_used(&name) {
        name.push('_');
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_in_its_package_and_not_in_comments_or_strings() {
        let found = outline(
            "package a.b; // class Old { static void main(String[] x) {} }
             class Helper { String s = \"void main(\"; }
             public class App { static class Inner { public static void main(String[] x) {} } }",
        );
        assert_eq!((&*found.package, found.public_type.as_deref()), ("a.b", Some("App")));
        assert_eq!(found.main_classes, ["a.b.App$Inner"]);
        assert!(!found.is_compact && outline("void main() { }").is_compact);
    }
}
