//! Makes source locations such as `a.c:3:5` usable from the current folder, so that a terminal or
//! an editor can jump to them. Compilers and reports name a file from its submission's own folder.

use crate::base::model::{ProgramSpec, Report};
use crate::base::{files, text};

/// Changes only what compilers and runtimes say. What the program printed stays as it is.
pub(super) fn in_report(report: &mut Report, spec: &ProgramSpec) {
    let mut messages = vec![&mut report.message, &mut report.warnings];
    for case in &mut report.cases {
        if !case.verdict.is_about_output() {
            messages.extend([&mut case.message].into_iter().chain(&mut case.hint));
        }
        messages.extend(case.printed.as_mut().map(|printed| &mut printed.stderr));
    }
    for message in messages {
        *message = from_current_folder(message, spec);
    }
}

pub(super) fn from_current_folder(message: &str, spec: &ProgramSpec) -> String {
    let ProgramSpec::Source(source) = spec else { return message.to_owned() };
    let folder = if source.path.is_dir() { &source.path } else { files::parent(&source.path) };
    if !message.contains(':') || folder.join("a") == std::path::Path::new("./a") {
        return message.to_owned();
    }
    // Only the main file's name may hold spaces, because only that name is known here.
    let main = regex_lite::escape(&files::name(&source.path));
    let place = r#":\d+:\d+: |:\d+:\d+$|:\d+: (?:error|warning)|: In function|", line \d"#;
    let location = text::regex(&format!(r#"(?m)(^| |File ")({main}|[^\s:"]+)({place})"#));
    let replace = |found: &regex_lite::Captures| match folder.join(&found[2]) {
        path if path.is_file() && !std::path::Path::new(&found[2]).is_absolute() => {
            format!("{}{}{}", &found[1], text::escape(files::shown(&path)), &found[3])
        }
        _ => found[0].to_owned(),
    };
    location.replace_all(message, replace).into_owned()
}
