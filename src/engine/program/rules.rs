//! Holding a submission to a course's rules: its languages, and its compiler's flags.

use super::language::{Family, Language};
use super::settings::Settings;
use crate::base::error::Result;
use crate::base::model::BuildRules;

impl Settings {
    /// Fails if `rules` name a language that is not known.
    pub fn check(&self, rules: &BuildRules) -> Result<()> {
        let with_flags = rules.exact_flags.iter().filter_map(|exact| exact.language.as_ref());
        rules.languages.iter().chain(with_flags).try_for_each(|id| self.by_id(id).map(drop))
    }

    /// PyPy counts as Python.
    fn is_called(&self, language: &Language, id: &str) -> bool {
        self.by_id(id).is_ok_and(|named| {
            named.id == language.id || Some(&named.id) == language.variant_of.as_ref()
        })
    }

    /// An empty list allows any.
    pub(super) fn is_among(&self, language: &Language, allowed: &[String]) -> bool {
        allowed.is_empty() || allowed.iter().any(|id| self.is_called(language, id))
    }

    /// Why a program in `language` is not taken, if it is not. An executable has no language.
    pub(super) fn refusal(
        &self,
        language: Option<&Language>,
        rules: &BuildRules,
    ) -> Option<String> {
        // The user's own list replaces the package's. A package says nothing about executables.
        let follows_package = rules.languages.is_empty() && language.is_some();
        let allowed = if follows_package { &rules.package_languages } else { &rules.languages };
        if language.map_or(allowed.is_empty(), |language| self.is_among(language, allowed)) {
            return None;
        }
        let names: Vec<_> =
            allowed.iter().map(|id| self.by_id(id).map_or(&**id, |it| &it.name)).collect();
        let found = language.map_or("an executable", |language| &language.name);
        Some(format!("{found} is not allowed here; hand in {}", names.join(" or ")))
    }

    /// Flags that name the language beat those that do not.
    pub(super) fn exact_flags<'a>(
        &self,
        language: &Language,
        rules: &'a BuildRules,
    ) -> Option<&'a [String]> {
        let fitting = rules.exact_flags.iter().filter(|exact| match &exact.language {
            Some(id) => self.is_called(language, id),
            None => language.family == Some(Family::C),
        });
        fitting.max_by_key(|exact| exact.language.is_some()).map(|exact| &exact.flags[..])
    }
}
