//! The conversions, such as `%5lld`, in a format of `printf`, `scanf` or Python's `%`.

use std::ops::Range;

use crate::base::text::LazyRegex;

static CONVERSION: LazyRegex =
    LazyRegex::new(r"%(\*?)[-+ 0#]*\d*(?:\.\d*)?(hh?|ll?|L|z|I64|)([a-zA-Z\[%])");

pub(crate) struct Conversion<'a> {
    pub range: Range<usize>,
    /// Such as `ll`. It stands just before the letter.
    pub size: &'a str,
    pub letter: &'a str,
}

impl<'a> Conversion<'a> {
    /// Those that take an argument, so not `%%` or `%*d`.
    pub fn all_in(format: &'a str) -> impl Iterator<Item = Self> {
        CONVERSION.captures_iter(format).filter_map(|found| {
            let (_, [star, size, letter]) = found.extract();
            let range = found.get(0)?.range();
            (star.is_empty() && letter != "%").then_some(Self { range, size, letter })
        })
    }
}

/// The usual conversions of `format`, as they are written.
pub(crate) fn conversions(format: &str) -> Vec<&str> {
    Conversion::all_in(format)
        .filter(|found| "diufgesc".contains(found.letter))
        .map(|found| &format[found.range])
        .collect()
}

/// `format` with a `new` conversion in place of each one that ends in one of the `letters`.
pub(crate) fn with_conversions(
    format: &str,
    letters: &str,
    new: impl Fn(&Conversion) -> String,
) -> String {
    let (mut changed, mut copied) = (String::new(), 0);
    for found in Conversion::all_in(format).filter(|found| letters.contains(found.letter)) {
        changed += &format[copied..found.range.start];
        changed += &new(&found);
        copied = found.range.end;
    }
    changed + &format[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conversions_that_take_an_argument_count() {
        let format = "%*d %5lld%%d %.2f";
        assert_eq!(conversions(format), ["%5lld", "%.2f"]);
        let padded = with_conversions(format, "d", |found| format!("%03{}d", found.size));
        assert_eq!(padded, "%*d %03lld%%d %.2f");
    }
}
