//! Suspect lines and a repair, in words.

use super::style::{BAD, GOOD, paint};
use crate::analysis::diagnose::{Repair, Suspect};

/// Only an edit that has met many fresh inputs is called a fix.
pub(super) fn repair_title(repair: &Repair) -> String {
    format!(
        "{} (it passes {})",
        if repair.is_fix { "Fix" } else { "Edit to try" },
        repair.evidence()
    )
}

pub(super) fn suspect(Suspect { file, line, column, source, reason, .. }: &Suspect) -> String {
    format!("{file}:{line}:{column}: {reason}\n{line:>5} | {source}")
}

pub(super) fn repair(repair: &Repair) -> String {
    let (Repair { file, line, before, after, .. }, column) = (repair, repair.column());
    let margin = |text: &str| text.len() - text.trim_ascii_start().len();
    let shared = if after.is_empty() { margin(before) } else { margin(before).min(margin(after)) };
    let mut text =
        format!("{file}:{line}:{column}\n{}", paint(BAD, format_args!("- {}", &before[shared..])));
    if !after.is_empty() {
        text += &format!("\n{}", paint(GOOD, format_args!("+ {}", &after[shared..])));
    }
    text
}
