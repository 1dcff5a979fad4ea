//! Suspect lines and a repair, in words.

use super::style::{BAD, GOOD, paint};
use crate::analysis::diagnose::{Repair, Suspect};

pub(super) const REPAIR_TITLE: &str = "Possible fix (it passes these cases, but may fail others)";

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
