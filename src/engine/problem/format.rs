//! Telling a problem's format by the file that describes it.

use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result};
use crate::base::text::regex;
use crate::base::{files, text};

pub(crate) const DESCRIPTOR: &str = "problem.toml";
pub(super) const HYDRO_DATA: &str = "testdata";
pub(super) const DOMJUDGE_INI: &str = "domjudge-problem.ini";

/// A folder that has none of these is a plain folder of cases.
#[derive(Clone, Copy)]
pub(super) enum Format {
    Descriptor,
    Icpc,
    Polygon,
    LibraryChecker,
    Cms,
    Hydro,
    Dmoj,
    /// The format of the judge with this name, which has no loader.
    Unsupported(&'static str),
}

use Format::Unsupported;

const CMS_KEYS: &str = r"\b(time_limit|timeout|memory_limit|n_input|nome|infile)\b|^\s*$";
const HYDRO_KEYS: &str = concat!(
    r#"(?m)(^|[{\r])"?(time|memory|subtasks|cases|checker(_type)?|interactor|filename|type"#,
    r#"|(user|judge)_extra_files|(time|memory)_limit_rate)"? *:"#
);

/// The file that marks each format, in any letter case, with a pattern that its text must hold
/// where the name alone could be anyone's. Of several, the first decides.
const MARKERS: &[(&str, &str, Format)] = &[
    (DESCRIPTOR, "", Format::Descriptor),
    ("problem.yaml", "", Format::Icpc),
    ("problem.xml", "", Format::Polygon),
    ("info.toml", "", Format::LibraryChecker),
    (DOMJUDGE_INI, "", Format::Icpc),
    ("init.yml", r"\b(test_cases|archive|generator|custom_judge)\b|^\s*$", Format::Dmoj),
    ("task.yaml.orig", "", Format::Cms),
    ("task.yaml", CMS_KEYS, Format::Cms),
    ("config.yml", r"\b(timeLimit|memoryLimit|subtaskId)\b", Unsupported("Luogu")),
    ("config.yaml", HYDRO_KEYS, Format::Hydro),
    ("config.yml", r"(?m)^(sinol_\w+|time_limits?|scores):", Unsupported("Sinol")),
    ("config.yml", HYDRO_KEYS, Format::Hydro),
    ("problem.conf", r"n_tests|use_builtin_judger|time_limit", Unsupported("UOJ")),
    ("data.yml", r"(?m)^(subtasks|inputFile|specialJudge):", Unsupported("SYZOJ")),
    ("problem.json", r#""(time_?[lL]imit|test_case_score)""#, Unsupported("TPS or QDUOJ")),
    ("info", r#""test_cases""#, Unsupported("QDUOJ")),
    ("config.ini", r"(?m)^[^|\n]+\|[^|\n]+\|[\d.]+\|\d+", Unsupported("Vijos")),
    ("problem.cfg", r"time_limit|test_sfx|\[problem\]", Unsupported("ejudge")),
    ("task.toml", r"time_limit", Unsupported("task-maker's TOML")),
    ("problem.rbx.yml", r"timeLimit", Unsupported("rbx")),
    ("grader.properties", r"(?m)^(time|groups|weights)", Unsupported("Kilonova")),
    ("handler.yml", r"handler:", Unsupported("Jutge")),
    ("config", r"(?m)^\[task\]", Unsupported("Pisek")),
    ("problem", r"(?m)^problem\(", Unsupported("Rime")),
];

fn has_markers_name(name: &Path) -> bool {
    let name = name.file_name().unwrap_or_default();
    MARKERS.iter().any(|(marker, ..)| name.eq_ignore_ascii_case(marker))
}

fn holds(path: &Path, pattern: &str) -> bool {
    let is_match = |bytes: Vec<u8>| {
        let pattern = regex(pattern);
        pattern.is_match(&String::from_utf8_lossy(&text::unix(&bytes)))
    };
    pattern.is_empty() || files::read(path).is_ok_and(is_match)
}

fn first_marker(folder: &Path, names: &[PathBuf]) -> Option<(Format, PathBuf)> {
    MARKERS.iter().find_map(|(marker, pattern, format)| {
        let path =
            folder.join(names.iter().find(|name| name.as_os_str().eq_ignore_ascii_case(marker))?);
        holds(&path, pattern).then_some((*format, path))
    })
}

pub(super) fn is_marker(path: &Path) -> bool {
    has_markers_name(path)
        && first_marker(files::parent(path), &[files::name(path).into()]).is_some()
}

/// Whether the name alone shows the file to be a marker, so that it can be no case's data.
pub(super) fn is_marker_by_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    MARKERS
        .iter()
        .any(|(marker, pattern, _)| pattern.is_empty() && name.eq_ignore_ascii_case(marker))
}

/// The folder's format, and the file that marks it.
pub(super) fn detect(folder: &Path) -> Result<Option<(Format, PathBuf)>> {
    // Not `files::children`: there may be tens of thousands of cases here, and no order is needed.
    let entries = std::fs::read_dir(folder).at(folder)?.flatten();
    let names = entries.map(|entry| PathBuf::from(entry.file_name()));
    let found =
        first_marker(folder, &names.filter(|name| has_markers_name(name)).collect::<Vec<_>>());
    Ok(match found {
        // Hydro's export has a `problem.yaml` too.
        Some((Format::Icpc, marker))
            if folder.join(HYDRO_DATA).is_dir() && !folder.join("data").exists() =>
        {
            Some((Format::Hydro, marker))
        }
        None if folder.join("input/input0.txt").is_file() => {
            let beside = folder.with_added_extension("yaml");
            holds(&beside, CMS_KEYS).then_some((Format::Cms, beside))
        }
        found => found,
    })
}
