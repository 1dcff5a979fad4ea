//! The rules of the architecture page that can be read off the sources.

use std::collections::BTreeMap;
use std::path::Path;

use regex_lite::Regex;

use crate::world::PROJECT;

const MAX_COLUMNS: usize = 100;

/// Each file below `folder` with this extension, by its path from there.
fn files_in(folder: &str, extension: &str) -> BTreeMap<String, String> {
    let root = Path::new(PROJECT).join(folder);
    let paths = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let read = |path: &Path| {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        (name, std::fs::read_to_string(path).unwrap())
    };
    let wanted = paths.filter(|path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| read(&path)).collect()
}

/// The product's code without tests and comments, by its module's path, such as `engine::judge`.
fn modules() -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    for (file, source) in files_in("src", "rs") {
        let module = file.trim_end_matches(".rs").trim_end_matches("/mod").replace('/', "::");
        if module.split("::").any(|part| ["tests", "lib", "main"].contains(&part)) {
            continue;
        }
        let product = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code = product.lines().filter(|line| !line.trim_start().starts_with("//"));
        modules.insert(module, code.collect::<Vec<_>>().join("\n"));
    }
    assert!(modules.contains_key("engine::judge::run"));
    modules
}

/// Asserts that `pattern` occurs in `owner` and the modules below it, and nowhere else.
#[track_caller]
fn assert_only_in(owner: &str, pattern: &str, exceptions: &[&str]) {
    let pattern = Regex::new(pattern).unwrap();
    let modules = modules();
    let found = modules
        .iter()
        .filter_map(|(module, code)| Some((module.as_str(), pattern.find(code)?.as_str())));
    let (inside, mut outside): (Vec<_>, Vec<_>) =
        found.partition(|(module, _)| module.split("::").next() == Some(owner));
    outside.retain(|(module, _)| !exceptions.contains(module));
    assert!(!inside.is_empty() && outside.is_empty(), "outside {owner}: {outside:?}");
}

#[test]
fn a_folder_uses_only_the_folders_below_it() {
    let page = std::fs::read_to_string(format!("{PROJECT}/docs/architecture.md")).unwrap();
    let rows = page.split("\n\n").nth(2).unwrap().lines().rev();
    let layers: Vec<_> =
        rows.filter_map(|row| row.strip_prefix("| `")?.split(['`', '.']).next()).collect();
    for (module, code) in modules() {
        let layer = layers.iter().position(|layer| module.split("::").next() == Some(layer));
        for above in &layers[layer.expect(&module) + 1..] {
            assert!(!code.contains(&format!("crate::{above}")), "{module} uses {above}");
        }
    }
}

#[test]
fn only_the_platform_layer_knows_the_operating_system() {
    assert_only_in("platform", r"std::os::|\b(libc|rustix|signal_hook)::", &[]);
    assert_only_in("platform", r"cfg!?\([^)]*(unix|windows|target_)|ELF|/proc/|/dev/", &[]);
}

#[test]
fn only_the_command_line_knows_flags() {
    assert_only_in("cli", r"\bclap\b", &[]);
    // A file of pins says which command wrote it.
    assert_only_in("cli", r"[ `(]--[a-z]{3,}|`grader [a-z]", &["engine::problem::pins"]);
}

#[test]
fn every_module_opens_with_why_it_exists() {
    let sources = files_in("src", "rs");
    let silent = sources.iter().filter(|(_, source)| !source.starts_with("//! "));
    assert_eq!(silent.map(|(file, _)| file).collect::<Vec<_>>(), [""; 0]);
}

/// The formatter leaves strings, comments and macros as they are.
#[test]
fn no_line_is_too_long() {
    let mut long = Vec::new();
    for (folder, extension) in [("src", "rs"), ("src", "js"), ("tests", "rs"), ("benches", "rs")] {
        for (file, source) in files_in(folder, extension) {
            for (line, number) in source.lines().zip(1..) {
                if line.chars().count() > MAX_COLUMNS {
                    long.push(format!("{folder}/{file}:{number}"));
                }
            }
        }
    }
    assert!(long.is_empty(), "{}", long.join(" "));
}
