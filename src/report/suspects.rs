//! Suspect lines and a repair, in words.

use super::style::{BAD, GOOD, paint};
use crate::analysis::diagnose::{Repair, Suspect};

pub(super) const REPAIR_TITLE: &str =
    "An edit that passes these cases, and may still be wrong on others";

pub(super) fn suspect(Suspect { file, line, source, reason, .. }: &Suspect) -> String {
    format!("{file}:{line}: {reason}\n{line:>5} | {source}")
}

pub(super) fn repair(Repair { file, line, before, after, .. }: &Repair) -> String {
    let margin = |text: &str| text.len() - text.trim_ascii_start().len();
    let shared = if after.is_empty() { margin(before) } else { margin(before).min(margin(after)) };
    let mut text =
        format!("{file}:{line}\n{}", paint(BAD, format_args!("- {}", &before[shared..])));
    if !after.is_empty() {
        text += &format!("\n{}", paint(GOOD, format_args!("+ {}", &after[shared..])));
    }
    text
}
