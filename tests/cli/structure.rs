//! The rules of the architecture page that can be read off the sources.

use std::collections::{BTreeMap, BTreeSet};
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

/// The product's code without tests and comments, by its module's path, such as `judge::run`.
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
    assert!(modules.contains_key("judge::run"));
    modules
}

/// The modules that `module` names in a path. A name that another passes on counts as that other's.
fn imports(module: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let path = Regex::new(r"(?:^|[^\w:])((?:\w+::)+)(?:\{([^}]*)\}|(\w+))").unwrap();
    let mut imported = BTreeSet::new();
    for found in path.captures_iter(&modules[module]) {
        for last in found.get(2).or(found.get(3)).unwrap().as_str().split(',') {
            let last = last.split_whitespace().next().unwrap_or_default();
            let mut place: Vec<_> = module.split("::").collect();
            for step in found[1].split_terminator("::").chain(last.split_terminator("::")) {
                match step {
                    "crate" => place.clear(),
                    "super" => drop(place.pop()),
                    _ if modules.contains_key(&[&place[..], &[step]].concat().join("::")) => {
                        place.push(step);
                    }
                    _ => break,
                }
            }
            if !last.is_empty() && !place.is_empty() && place.join("::") != module {
                imported.insert(place.join("::"));
            }
        }
    }
    imported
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
fn no_files_import_each_other_even_by_way_of_others() {
    let modules = modules();
    let mut left: BTreeMap<_, _> =
        modules.keys().map(|module| (module.clone(), imports(module, &modules))).collect();
    assert!(left["judge::run"].contains("judge::check") && left["judge"].contains("judge::run"));
    // What imports nothing that is left, or is imported by nothing that is left, is in no circle.
    loop {
        let before = left.clone();
        left.retain(|module, imported| {
            imported.retain(|other| before.contains_key(other));
            !imported.is_empty() && before.values().any(|theirs| theirs.contains(module))
        });
        if left.len() == before.len() {
            break;
        }
    }
    let circles: Vec<_> = left.iter().map(|(from, to)| format!("{from} imports {to:?}")).collect();
    assert!(circles.is_empty(), "{}", circles.join("\n"));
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
    assert_only_in("cli", r"[ `(]--[a-z]{3,}|`grader [a-z]", &["problem::pins"]);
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
