//! Whether two tokens are the same number, as far as a tolerance goes.

use super::rule::Comparison;

pub(super) fn are_close(rule: &Comparison, expected: &str, actual: &str) -> bool {
    if rule.exact_integers
        && !expected.contains('.')
        && let Some(whole) = integer(expected)
    {
        return integer(actual) == Some(whole);
    }
    let finite = |token: &str| token.parse().ok().filter(|number: &f64| number.is_finite());
    let (Some(wanted), Some(got)) = (finite(expected), finite(actual)) else { return false };
    let (error, rounding) = match (expected.parse::<i128>(), actual.parse::<i128>()) {
        // Beyond 2^53, different integers read as the same float.
        (Ok(wanted), Ok(got)) => (wanted.abs_diff(got) as f64, 0.0),
        // Decimals are rounded on reading, which must not push an error over the tolerance.
        _ => ((wanted - got).abs(), f64::EPSILON * wanted.abs().max(got.abs())),
    };
    let is_within = |allowed: f64| error <= allowed + if allowed > 0.0 { rounding } else { 0.0 };
    rule.absolute.is_some_and(is_within)
        || rule.relative.is_some_and(|share| is_within(share * wanted.abs()))
}

/// Whether it is negative, and its digits, for a whole number of any size such as `-07` or `7.00`.
fn integer(token: &str) -> Option<(bool, &str)> {
    let unsigned = token.strip_prefix(['+', '-']).unwrap_or(token);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_integer = !whole.is_empty()
        && whole.bytes().all(|byte| byte.is_ascii_digit())
        && fraction.bytes().all(|byte| byte == b'0');
    let digits = whole.trim_start_matches('0');
    is_integer.then_some((token.starts_with('-') && !digits.is_empty(), digits))
}
