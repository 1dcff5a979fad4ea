//! Run-time checks for a GCC without sanitizer libraries, such as MinGW's.
//!
//! The compiler can still insert the checks. `basic_checks.c` is all that they need to report.

use super::builder::Builder;
use super::language::{Language, Words};
use crate::base::error::{ErrorKind, Result};
use crate::engine::exec::Slot;

const RUNTIME: &str = "grader_checks.c";
const CHECKS: [&str; 6] =
    ["bounds", "signed-integer-overflow", "integer-divide-by-zero", "shift", "null", "return"];

impl Builder {
    /// Gives `language` the basic checks, if its compiler cannot build with the usual ones.
    pub(super) fn settle_checks(&self, language: &mut Language) {
        if language.may_lack_sanitizers && self.lacks_sanitizers(language) == Some(true) {
            let usual = ["-O0", "-g", "-D_GLIBCXX_DEBUG", "-fno-sanitize-recover", RUNTIME];
            // Told directly, the driver would ask the linker for the library.
            let checks = CHECKS.map(|check| format!("-Wp,-fsanitize={check}"));
            language.debug_flags =
                Words(usual.map(str::to_owned).into_iter().chain(checks).collect());
        }
    }

    /// `None` if something else is wrong, which the build will then show.
    fn lacks_sanitizers(&self, language: &Language) -> Option<bool> {
        let flags = [&language.flags.0[..], &language.debug_flags.0].concat();
        let key = self.tool(language).ok()?.identity.with("lacks sanitizers").with_value(&flags);
        if let Some(known) = self.store.recall(key) {
            return Some(known);
        }
        let lacks = match self.probe_compiler(language, &flags, &[], &|| false) {
            Ok(()) => false,
            Err(error) if error.kind() == ErrorKind::NoToolchain => true,
            Err(_) => return None,
        };
        let _ = self.store.remember(key, &lacks);
        Some(lacks)
    }
}

impl Language {
    pub fn has_only_basic_checks(&self) -> bool {
        self.debug_flags.0.iter().any(|flag| flag == RUNTIME)
    }
}

/// Puts the runtime in the compiler's folder, if `flags` name it.
pub(super) fn place_runtime(slot: &mut Slot, flags: &[String]) -> Result<()> {
    if flags.iter().any(|flag| flag == RUNTIME) {
        slot.place(RUNTIME, &include_bytes!("basic_checks.c").to_vec().into())?;
    }
    Ok(())
}
