//! Runs the examples in the README and the manual.
//!
//! In a page, a code block whose first line is a comment such as `# file: p/problem.toml` is saved
//! under that name. In a `console` block each `$` line is run by a shell, and what follows it must
//! be printed, apart from measurements. A line `...` stands for any lines. No command may report an
//! error.

use std::path::Path;

use regex_lite::Regex;

use crate::world::{GRADER, PROJECT, Ran, World, has};

fn without_measurements(text: &str) -> Vec<String> {
    let measurement = Regex::new(r"(, built in )?\b[\d.]+ (ms|s|MiB)\b|slowest .*").unwrap();
    let lines = text.lines().map(|line| {
        measurement.replace_all(line, "").split_whitespace().collect::<Vec<_>>().join(" ")
    });
    lines.filter(|line| !line.is_empty()).collect()
}

fn fits(expected: &[String], printed: &[String]) -> bool {
    match expected.split_first() {
        Some((line, rest)) if line == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
        None => printed.is_empty(),
    }
}

/// Returns how many commands it ran.
fn run_examples(page: &Path) -> usize {
    let search_path = format!(
        "{}:{}",
        Path::new(GRADER).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let world = World::new().with("PATH", &search_path);
    let text = std::fs::read_to_string(page).unwrap();
    let mut commands = 0;
    for (kind, body) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        if let Some((_, name)) = body.lines().next().and_then(|line| line.split_once(" file: ")) {
            world.write(name, body.split_once('\n').unwrap().1);
        }
        if kind != "console" {
            continue;
        }
        for example in format!("\n{body}").split("\n$ ").skip(1) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = world.prepare(std::process::Command::new("sh"));
            let printed =
                Ran::of(shell.args(["-c", &format!("exec 2>&1; {line}")]).spawn().unwrap()).stdout;
            assert!(
                fits(&without_measurements(expected), &without_measurements(&printed))
                    && !printed.lines().any(|line| line.starts_with("error:")),
                "{}: $ {line}\n{printed}",
                page.display()
            );
            commands += 1;
        }
    }
    commands
}

fn pages() -> Vec<std::path::PathBuf> {
    let manual = walkdir::WalkDir::new(format!("{PROJECT}/docs")).into_iter();
    manual
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(
            ["README.md", "CONTRIBUTING.md", "CHANGELOG.md"]
                .map(|name| Path::new(PROJECT).join(name)),
        )
        .collect()
}

#[test]
fn the_examples_print_what_they_show() {
    if has("python3 parallel g++") {
        assert!(pages().iter().map(|page| run_examples(page)).sum::<usize>() >= 20);
    }
}

#[test]
fn links_lead_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |title: &str| {
        let kept = title.trim().to_lowercase().replace(['.', ',', '\'', '`'], "");
        kept.replace(' ', "-")
    };
    for page in pages() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            let Some(wanted) = found.get(2) else { continue };
            let text = std::fs::read_to_string(target).unwrap();
            let mut titles = text.lines().filter(|line| line.starts_with('#'));
            let is_wanted = |line: &str| anchor(line.trim_start_matches('#')) == wanted.as_str();
            assert!(titles.any(is_wanted), "{}: {}", page.display(), &found[0]);
        }
    }
}
