//! Whether two numbers or two words mean the same, and are only written otherwise.

use super::atoms::{Atom, Kind};
use crate::base::model::{Hint, Mistake, Score};
use crate::base::text::{escape, shorten};

/// Among shorter words, one letter makes another word.
const MIN_MISSPELT_LETTERS: usize = 4;

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(&escape(text), 40))
}

/// `source` is the program's, if it is known.
pub(super) fn slip(expected: &Atom, actual: &Atom, source: Option<&str>) -> Option<Hint> {
    let (slip, remark) = match (expected.kind, actual.kind) {
        (Kind::Number, Kind::Number) if let Some(hint) = precision(expected.text, actual.text) => {
            return Some(hint);
        }
        (Kind::Number, Kind::Number) => of_numbers(expected.text, actual.text)?,
        (Kind::Word, Kind::Word) => of_words(expected.text, actual.text, source)?,
        _ => return None,
    };
    let (got, wanted) = (quoted(actual.text), quoted(expected.text));
    Some(slip.hint(format!("{remark}: {got} should be {wanted}")))
}

fn of_words(expected: &str, actual: &str, source: Option<&str>) -> Option<(Mistake, &'static str)> {
    let (wanted, got) = (expected.to_lowercase(), actual.to_lowercase());
    if wanted == got {
        return Some((Mistake::LetterCase, "the letter case differs"));
    }
    // A word that the program computes is wrong, not misspelt.
    let is_typed = || {
        source.is_none_or(|source| {
            source
                .replace("\\n", " ")
                .split(|c: char| !c.is_alphabetic())
                .any(|word| word == actual)
        })
    };
    let is_misspelt = (MIN_MISSPELT_LETTERS..40).contains(&wanted.chars().count())
        && got.len() < 2 * wanted.len()
        && strsim::osa_distance(&wanted, &got) == 1;
    (is_misspelt && is_typed()).then_some((Mistake::Spelling, "a word is misspelled"))
}

/// Nobody is asked to match this many decimals exactly. Such a problem allows an error, which
/// the cases alone do not say.
fn precision(expected: &str, actual: &str) -> Option<Hint> {
    const MANY_DECIMALS: i32 = 9;
    const USUAL_TOLERANCE: f64 = 1e-6;
    let (wanted, got): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let error = (wanted - got).abs() / wanted.abs().max(1.0);
    if decimals(expected)?.max(decimals(actual)?) < MANY_DECIMALS || error > USUAL_TOLERANCE {
        return None;
    }
    let agreement = match error {
        0.0 => "are written differently, but the values are equal".to_owned(),
        _ => format!("agree to about 1e{}", error.log10().ceil()),
    };
    let (got, wanted) = (quoted(actual), quoted(expected));
    Some(Mistake::Precision.hint(format!("the numbers {got} and {wanted} {agreement}")))
}

fn of_numbers(expected: &str, actual: &str) -> Option<(Mistake, &'static str)> {
    let (wanted, got): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let is_whole = |number: &str| number.bytes().all(|byte| byte.is_ascii_digit());
    // Floats alone would take two long integers for the same.
    if wanted == got && Score::parse(expected)? == Score::parse(actual)? {
        return Some(if is_whole(expected) && is_whole(actual) {
            (Mistake::LeadingZeros, "the leading zeros differ")
        } else {
            (Mistake::SameNumber, "the values are equal, but written differently")
        });
    }
    let (wanted_places, got_places) = (decimals(expected)?, decimals(actual)?);
    let (shorter, places) =
        if got_places < wanted_places { (actual, got_places) } else { (expected, wanted_places) };
    // An integer near the answer is more often a wrong division than a wrong format.
    let is_rounded = wanted_places != got_places
        && shorter.contains('.')
        && (wanted - got).abs() <= 0.500_001 * 10f64.powi(-places);
    let remark = if shorter == actual {
        "there are too few decimals"
    } else {
        "there are too many decimals"
    };
    is_rounded.then_some((Mistake::Decimals, remark))
}

/// The place of its last digit: 2 for `0.25`, and -1 for `1.23457e+06`.
fn decimals(number: &str) -> Option<i32> {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    i32::try_from(places).ok()?.checked_sub(exponent.parse::<i16>().ok()?.into())
}
