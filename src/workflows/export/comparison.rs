//! Our rules for comparing, as arguments of the format's default output validator.

use super::package::Package;
use crate::engine::compare::{Comparison, LineBreaks, Mode};

pub(super) fn arguments(rule: &Comparison, package: &mut Package) -> Vec<String> {
    let has_tolerance = rule.tolerance().is_some();
    let counts_lines = rule.mode == Mode::Lines
        || matches!(rule.line_breaks, LineBreaks::Counted | LineBreaks::Separating);
    for (is_lost, what) in [
        (counts_lines, "outputs are compared by their words, and no longer line by line"),
        (rule.line_breaks == LineBreaks::AnyStyle, "line ends must be exactly the answer's"),
        (rule.exact_integers && has_tolerance, "the tolerance applies to integers too"),
        (rule.ignore_prompts, "prompts in an output are not ignored"),
        (
            rule.slip_credit.is_some(),
            "an output with only a formatting mistake earns no part credit",
        ),
    ] {
        if is_lost {
            package.lose(what);
        }
    }
    let mut words = Vec::new();
    words.extend((!rule.ignore_case).then(|| "case_sensitive".to_owned()));
    words.extend((rule.mode == Mode::Exact).then(|| "space_change_sensitive".to_owned()));
    for (kind, tolerance) in [("absolute", rule.absolute), ("relative", rule.relative)] {
        if let Some(tolerance) = tolerance {
            words.extend([format!("float_{kind}_tolerance"), format!("{tolerance:e}")]);
        }
    }
    words
}
