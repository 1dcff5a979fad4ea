//! Reading from a Java source the name its file must have and the class to start.

use crate::base::text::LazyRegex;

/// Comments and literals come first, so that words inside them are passed over.
static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r"(?s)//[^\n]*|/\*.*?\*/",
    r#"|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
    r"|(?:[\w$.]|[^\x00-\x7f])+|[{}(;]"
));

#[derive(Default)]
pub(super) struct Outline {
    /// Empty for the default package.
    pub package: String,
    /// The public top-level type, which the file must be named after.
    pub public_type: Option<String>,
    /// The binary name of each class that has a `main` method, the public one first.
    pub main_classes: Vec<String>,
    /// It has a `main` outside any class, so its class takes the file's name.
    pub is_compact: bool,
}

pub(super) fn outline(source: &str) -> Outline {
    let tokens = TOKEN.find_iter(source).map(|token| token.as_str());
    let tokens: Vec<_> = tokens.filter(|token| !token.starts_with(['/', '"', '\''])).collect();
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the type that it is the body of.
    let mut blocks: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut is_public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", name, ..] if blocks.is_empty() => {
                (outline.package, package) = ((*name).to_owned(), format!("{name}."));
            }
            ["public", ..] => is_public = true,
            ["class" | "interface" | "enum", name, ..] | ["record", name, "(", ..] => {
                declared = Some(name);
                if is_public && blocks.is_empty() {
                    outline.public_type = Some(name.to_owned());
                }
            }
            ["{", ..] => blocks.push(declared.take()),
            ["}", ..] => (_, is_public) = (blocks.pop(), false),
            [";", ..] => declared = None,
            ["void", "main", "(", ..] if blocks.is_empty() => outline.is_compact = true,
            ["void", "main", "(", ..] => {
                let names: Vec<_> = blocks.iter().flatten().copied().collect();
                let is_public = outline.public_type.as_deref() == names.first().copied();
                let place =
                    if is_public && names.len() == 1 { 0 } else { outline.main_classes.len() };
                outline.main_classes.insert(place, format!("{package}{}", names.join("$")));
            }
            _ => {}
        }
    }
    outline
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
