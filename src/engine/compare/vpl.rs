//! The rules by which Moodle's Virtual Programming Lab (VPL) accepts an output.

use regex_lite::RegexBuilder;

use crate::base::text::LazyRegex;

static NUMBER: LazyRegex = LazyRegex::new(r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|-?\.\d+");
static PATTERN: LazyRegex = LazyRegex::new(r"(?s)^/(.*)/([im ]*)$");
const RELATIVE_ERROR: f64 = 1e-4;

#[derive(Clone, Debug, Default)]
pub(crate) struct VplCase {
    /// Any one of them will do.
    pub outputs: Vec<String>,
    /// A run that ends with it passes, whatever it prints.
    pub exit_code: Option<i32>,
    pub fail_message: Option<String>,
    /// Its lines in its file.
    pub source: String,
}

impl VplCase {
    pub fn accepts(&self, output: &str, exit_code: Option<i32>) -> bool {
        (self.exit_code.is_some() && self.exit_code == exit_code)
            || self.outputs.iter().any(|expected| fits(expected, output) == Ok(true))
    }

    /// Fails if one of its patterns cannot be read.
    pub fn check(&self) -> Result<(), String> {
        self.outputs.iter().try_for_each(|expected| fits(expected, "").map(drop))
    }

    pub fn in_words(&self) -> String {
        let outputs = self.outputs.iter().map(|output| output.trim().to_owned());
        let exit = self.exit_code.map(|code| format!("exit code {code}"));
        Vec::from_iter(outputs.chain(exit)).join("\nor: ")
    }
}

/// How `expected` is written decides how it is compared.
fn fits(expected: &str, output: &str) -> Result<bool, String> {
    let expected = expected.trim();
    if let Some(parts) = PATTERN.captures(expected) {
        let mut builder = RegexBuilder::new(&parts[1]);
        let by_lines = parts[2].contains('m');
        builder.case_insensitive(parts[2].contains('i')).multi_line(by_lines);
        let pattern = builder.dot_matches_new_line(!by_lines).build();
        return Ok(pattern.map_err(|error| error.to_string())?.is_match(output));
    }
    let (is_open, rest) = expected.strip_prefix('*').map_or((false, expected), |it| (true, it));
    let rest = rest.trim_start();
    if let Some(exact) = rest.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        let is_it = |text: &str| text == exact || (is_open && text.ends_with(exact));
        let may_add_break = !exact.ends_with('\n');
        return Ok(is_it(output) || (may_add_break && output.strip_suffix('\n').is_some_and(is_it)));
    }
    let numbers = |text| Vec::from_iter(NUMBER.find_iter(text).map(|it| it.as_str()));
    let wanted = numbers(rest);
    if !wanted.is_empty() && NUMBER.replace_all(rest, "").trim().is_empty() {
        let printed = numbers(output);
        let has_count = printed.len() == wanted.len() || (is_open && printed.len() > wanted.len());
        let mut pairs = wanted.iter().rev().zip(printed.iter().rev());
        return Ok(has_count && pairs.all(|(one, other)| is_same_number(one, other)));
    }
    let words = |text: &str| {
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        Vec::from_iter(words.map(str::to_lowercase))
    };
    Ok(words(output).ends_with(&words(expected)))
}

fn is_same_number(expected: &str, printed: &str) -> bool {
    if let Ok(whole) = expected.parse::<i128>() {
        return printed.parse() == Ok(whole);
    }
    let [expected, printed] = [expected, printed].map(|it| it.parse().unwrap_or(f64::NAN));
    let scale = if expected == 0.0 { 1.0 } else { expected.abs() };
    (expected - printed).abs() / scale < RELATIVE_ERROR
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_an_expected_output_has_its_own_rule() {
        for (expected, accepted, rejected) in [
            ("3 4.5", "Sum: 3, mean: 4.50001\n", "1 3 4.5"),
            ("* 3", "Enter 2 numbers: 3", "3.0"),
            ("is odd", "Number? 7 IS odd!\n", "is odd or even"),
            ("\"a b\"", "a b\n", "a  b"),
            ("*\"end\"", "the end", "end."),
            ("/^a.b$/im", "x\nA-B\n", "a\nb"),
        ] {
            assert_eq!(fits(expected, accepted), Ok(true), "{expected}");
            assert_eq!(fits(expected, rejected), Ok(false), "{expected}");
        }
        assert!(fits("/(/", "").is_err());
    }
}
