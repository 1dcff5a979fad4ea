//! Makes source locations such as `a.c:3:5` usable from the current folder, so that a terminal or
//! an editor can jump to them. Compilers and reports name a file from its submission's own folder.

use crate::base::model::ProgramSpec;
use crate::base::{files, text};

pub(super) fn from_current_folder(report: &str, spec: &ProgramSpec) -> String {
    let ProgramSpec::Source(source) = spec else { return report.to_owned() };
    let folder = if source.path.is_dir() { &source.path } else { files::parent(&source.path) };
    if !report.contains(':') || folder.join("a") == std::path::Path::new("./a") {
        return report.to_owned();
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
    location.replace_all(report, replace).into_owned()
}
