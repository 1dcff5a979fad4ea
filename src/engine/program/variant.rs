//! Another build of a program: with edited files, further flags or run-time checks.

use std::path::PathBuf;

use super::builder::Builder;
use super::compilation::Compilation;
use super::plan::Plan;

#[derive(Clone, Default)]
pub(crate) struct Variant {
    /// In place of the author's own text of these files.
    pub texts: Vec<(PathBuf, Vec<u8>)>,
    /// The name and text of one more source, to lie beside the main one.
    pub helper: Option<(&'static str, &'static str)>,
    /// For the compiler, after all others.
    pub flags: &'static [&'static str],
    /// With the language's run-time checks switched on.
    pub has_checks: bool,
    /// A script that does not parse fails to build, where it would otherwise crash.
    pub checks_syntax: bool,
}

impl Builder {
    /// `None` if there are no sources to build.
    pub fn vary(&self, plan: &Plan, variant: Variant) -> Option<Plan> {
        let Plan::Compile(original) = plan else { return None };
        let mut varied = Compilation { is_variant: true, ..(**original).clone() };
        let Compilation { sources, flags, key, .. } = &mut varied;
        // The grader's own code in a variant is not written for a course's old or strict dialect.
        let language = &sources.language;
        if !variant.flags.is_empty() && language.compile.0 == language.exact_compile.0 {
            let is_old_standard = |flag: &str| language.id == "c" && flag.starts_with("-std=");
            flags.retain(|flag| {
                !is_old_standard(flag) && !flag.starts_with("-pedantic") && flag != "-ansi"
            });
        }
        if variant.has_checks && !sources.language.is_debug {
            self.settle_checks(&mut sources.language);
            flags.extend(sources.language.debug_flags.0.iter().cloned());
        }
        flags.extend(variant.flags.iter().map(ToString::to_string));
        // A script's check of its syntax would take as long as the run that shows the same.
        if sources.language.is_script() && !variant.checks_syntax {
            sources.language.compile.0.clear();
        }
        if variant.checks_syntax {
            *key = key.with("checked");
        }
        if *flags != original.flags {
            *key = key.with_value(flags);
        }
        for (path, mut text) in variant.texts {
            if sources.files[&path].starts_with(sources.prelude.as_bytes()) {
                text.splice(0..0, sources.prelude.bytes());
            }
            *key = key.with_value(&path).with(&text);
            sources.files.insert(path, text);
        }
        if let Some((name, text)) = variant.helper {
            let path = sources.main.with_file_name(name);
            *key = key.with(name).with(text);
            sources.files.insert(path.clone(), text.into());
            sources.units.push(path);
        }
        Some(Plan::Compile(Box::new(varied)))
    }
}
