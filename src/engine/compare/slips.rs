//! Naming the mistake that separates a wrong output from the answer.
//!
//! Each rule must account for the whole difference. A hint that fits only the first wrong place
//! would hide a real fault behind it.

use super::atoms::{Atom, Kind, atoms, tail};
use super::numbers;
use super::rule::{Comparison, LineBreaks, Mode};
use super::scan::are_equal;
use super::spelling::{self, quoted};
use crate::base::model::{Hint, Mistake};
use crate::base::text::plural;

const PUNCTUATION: &str = ",;:!?'\"[]";

struct Texts<'a> {
    rule: &'a Comparison,
    answer: &'a str,
    output: &'a str,
    expected: Vec<Atom<'a>>,
    actual: Vec<Atom<'a>>,
    source: Option<&'a str>,
}

/// `rule` rejects `output`. Several mistakes make one sentence, of the first one's kind.
pub(super) fn find(
    rule: &Comparison,
    answer: &str,
    output: &str,
    source: Option<&str>,
) -> Option<Hint> {
    let texts =
        Texts { rule, answer, output, expected: atoms(answer), actual: atoms(output), source };
    let rules = [
        Texts::same_atoms,
        Texts::joined_or_split,
        Texts::stops_early,
        Texts::punctuation,
        Texts::order,
        Texts::extra_text,
        Texts::missing_text,
    ];
    let hints = rules.iter().find_map(|rule| rule(&texts))?;
    hints.into_iter().reduce(|all, next| all.slip.hint(format!("{}, and {}", all.text, next.text)))
}

fn count(atoms: &[Atom], kind: Kind) -> usize {
    atoms.iter().filter(|atom| atom.kind == kind).count()
}

impl Texts<'_> {
    fn are_equal(&self, expected: &Atom, actual: &Atom) -> bool {
        expected.text == actual.text
            || (self.rule.ignore_case && expected.text.eq_ignore_ascii_case(actual.text))
            || (expected.kind == Kind::Number
                && numbers::are_close(self.rule, expected.text, actual.text))
    }

    /// One hint for each kind of mistake in the pairs. `None` if any pair differs in earnest.
    fn pair_up(&self, expected: &[Atom], actual: &[Atom]) -> Option<Vec<Hint>> {
        if expected.len() != actual.len() {
            return None;
        }
        let mut hints: Vec<Hint> = Vec::new();
        let mut explained = Vec::new();
        for (wanted, got) in expected.iter().zip(actual) {
            if self.are_equal(wanted, got) || explained.last() == Some(&(wanted.text, got.text)) {
                continue;
            }
            let hint = spelling::slip(wanted, got, self.source)?;
            explained.push((wanted.text, got.text));
            if hints.iter().all(|known| known.slip != hint.slip) {
                hints.push(hint);
            }
        }
        Some(hints)
    }

    fn same_atoms(&self) -> Option<Vec<Hint>> {
        let mut hints = self.pair_up(&self.expected, &self.actual)?;
        let pairs = || self.expected.iter().zip(&self.actual);
        let mut respaced: String =
            pairs().flat_map(|(wanted, got)| [got.gap, wanted.text]).collect();
        respaced += tail(self.answer);
        if !self.accepts(&respaced) {
            let (wanted, got) = pairs().find(|(wanted, got)| self.matters(wanted.gap, got.gap))?;
            hints.push(spacing(wanted.gap, got.gap));
        }
        hints.extend(self.ending());
        hints.dedup();
        Some(hints)
    }

    fn accepts(&self, output: &str) -> bool {
        are_equal(self.rule, self.answer.as_bytes(), output.as_bytes())
    }

    /// Whether the rule may tell these two gaps apart.
    fn matters(&self, wanted: &str, got: &str) -> bool {
        let outline =
            |gap: &'_ str| (gap.matches('\n').count(), gap.rsplit('\n').next().map(str::len));
        match (self.rule.mode, self.rule.line_breaks) {
            (Mode::Tokens, LineBreaks::AsMode) => wanted.is_empty() != got.is_empty(),
            (Mode::Lines, _) if wanted.contains('\n') => outline(wanted) != outline(got),
            _ => wanted != got,
        }
    }

    /// What is wrong with the whitespace at the very end.
    fn ending(&self) -> Option<Hint> {
        let (wanted, got) = (tail(self.answer), tail(self.output));
        if self.accepts(&[self.answer.trim_ascii_end(), got].concat()) {
            return None;
        }
        let breaks = |gap: &str| gap.matches('\n').count();
        Some(match (breaks(wanted), breaks(got)) {
            (1.., 0) if got.is_empty() => {
                Mistake::FinalLineBreak.hint("the last line break is missing")
            }
            (1.., 0) => Mistake::FinalLineBreak.hint(format!(
                "the last line break is missing: there is {} in its place",
                name(got)
            )),
            (right, printed) if printed > right => {
                Mistake::FinalLineBreak.hint("there is an extra line break at the end")
            }
            _ => spacing(wanted, got),
        })
    }

    /// `123` for `1 2 3`, or the other way round.
    fn joined_or_split(&self) -> Option<Vec<Hint>> {
        let joined = |atoms: &[Atom]| atoms.iter().map(|atom| atom.text).collect::<String>();
        let text = match self.actual.len().cmp(&self.expected.len()) {
            std::cmp::Ordering::Less => "separate values are printed with nothing between them",
            std::cmp::Ordering::Greater => "one word or number is printed in several pieces",
            std::cmp::Ordering::Equal => return None,
        };
        (joined(&self.expected) == joined(&self.actual)).then(|| vec![Mistake::Spacing.hint(text)])
    }

    fn stops_early(&self) -> Option<Vec<Hint>> {
        let (start, next) =
            (self.expected.get(..self.actual.len())?, self.expected.get(self.actual.len())?);
        let last = start.last()?;
        if next.gap.is_empty() || !self.pair_up(start, &self.actual)?.is_empty() {
            return None;
        }
        let place = if next.line > last.line {
            format!("after line {} of {}", last.line, self.expected.last()?.line)
        } else {
            format!("before {}", quoted(next.text))
        };
        let text = format!("the output is right so far, but ends too early, {place}");
        Some(vec![Mistake::StopsEarly.hint(text)])
    }

    fn punctuation(&self) -> Option<Vec<Hint>> {
        let (wanted, wanted_signs) = split_off_punctuation(&self.expected);
        let (got, got_signs) = split_off_punctuation(&self.actual);
        if wanted.iter().all(|atom| atom.kind == Kind::Sign) || wanted_signs == got_signs {
            return None;
        }
        let lone = |it: &str, other: &str| {
            let sign =
                it.chars().find(|sign| it.matches(*sign).count() > other.matches(*sign).count());
            sign.map(|sign| format!("`{sign}`"))
        };
        let text = match (lone(&got_signs, &wanted_signs), lone(&wanted_signs, &got_signs)) {
            (Some(extra), Some(missing)) => format!("{extra} should be {missing}"),
            (Some(extra), None) => format!("the answer has no {extra} there"),
            (None, missing) => format!("{} is missing", missing?),
        };
        let mut hints = vec![Mistake::Punctuation.hint(format!("the punctuation differs: {text}"))];
        hints.extend(self.pair_up(&wanted, &got)?);
        Some(hints)
    }

    fn order(&self) -> Option<Vec<Hint>> {
        let sorted = |text| {
            let mut lines: Vec<_> = str::lines(text).map(str::trim_ascii).collect();
            lines.retain(|line| !line.is_empty());
            lines.sort_unstable();
            lines
        };
        if self.expected.len() != self.actual.len() {
            return None;
        }
        let lines = sorted(self.answer);
        // A few words such as yes and no fall into the right numbers by chance.
        let is_telling = lines.chunk_by(|a, b| a == b).count() * 3 > lines.len() * 2;
        // So does a pair of them, when the test that chooses between them is inverted.
        let is_typed = |word: &Atom| {
            word.kind == Kind::Word && self.source.is_some_and(|source| source.contains(word.text))
        };
        if self.expected.len() == 2 && self.expected.iter().all(is_typed) {
            return None;
        }
        let hint = || vec![Mistake::Order.hint("the lines are right, but in the wrong order")];
        (is_telling && lines == sorted(self.output)).then(hint)
    }

    /// For each atom of the output, whether it is one of the answer's. They are sought from the
    /// end, as prompts come first.
    fn matched(&self) -> Option<Vec<bool>> {
        let mut is_matched = vec![false; self.actual.len()];
        let mut candidates = self.actual.iter().enumerate().rev();
        for wanted in self.expected.iter().rev() {
            let (index, _) = candidates.find(|(_, got)| {
                self.are_equal(wanted, got)
                    || (wanted.kind == Kind::Number && spelling::slip(wanted, got, None).is_some())
            })?;
            is_matched[index] = true;
        }
        Some(is_matched)
    }

    fn extra_text(&self) -> Option<Vec<Hint>> {
        let is_matched = self.matched()?;
        let last = is_matched.iter().rposition(|is_matched| *is_matched)?;
        let those = |wanted: bool| -> Vec<Atom> {
            let flagged = self.actual.iter().zip(&is_matched);
            flagged.filter(|(_, flag)| **flag == wanted).map(|(atom, _)| *atom).collect()
        };
        let (own, extra) = (those(true), those(false));
        let has_mark = extra.iter().any(|atom| ":?=>".contains(atom.text));
        // One more word may turn an answer in words into its opposite.
        let needed = if count(&self.expected, Kind::Word) > 0 && !has_mark { 3 } else { 1 };
        let lines = || extra.chunk_by(|a, b| a.line == b.line);
        if count(&extra, Kind::Word) < needed
            || lines().any(|line| count(line, Kind::Number) > 0 && count(line, Kind::Word) == 0)
            || self.is_within_other_text(last)
            || self.extends_a_phrase(&is_matched)
        {
            return None;
        }
        let first = is_matched.iter().position(|is_matched| !is_matched)?;
        let stretch = self.actual[first..].iter().zip(&is_matched[first..]);
        let (end, _) =
            stretch.take_while(|(atom, flag)| !**flag && atom.line == extra[0].line).last()?;
        let example = quoted(&self.output[extra[0].offset..end.offset + end.text.len()]);
        let text = format!(
            "the answer is there, but the program also prints a prompt or other text such as \
             {example}; remove that text"
        );
        let mut hints = vec![Mistake::ExtraText.hint(text)];
        hints.extend(self.pair_up(&self.expected, &own)?);
        if last + 1 == self.actual.len() {
            hints.extend(self.ending());
        }
        Some(hints)
    }

    /// Whether an extra word stands beside a word of the answer, as `not` does in `not prime`.
    fn extends_a_phrase(&self, is_matched: &[bool]) -> bool {
        self.actual.windows(2).zip(is_matched.windows(2)).any(|(pair, flags)| {
            flags[0] != flags[1]
                && pair[0].line == pair[1].line
                && pair.iter().all(|atom| atom.kind == Kind::Word)
        })
    }

    /// Whether the atom at `index` only happens to be the answer, as the 3 in `Type 3 numbers`.
    fn is_within_other_text(&self, index: usize) -> bool {
        let (atom, later) = (&self.actual[index], &self.actual[index + 1..]);
        let previous = index.checked_sub(1).map(|index| &self.actual[index]);
        let Some(previous) = previous.filter(|previous| previous.line == atom.line) else {
            let rest_of_line = later.iter().take_while(|next| next.line == atom.line);
            return rest_of_line.into_iter().any(|next| next.kind == Kind::Number);
        };
        let phrase = [previous.text, atom.gap, atom.text].concat();
        let is_typed = (previous.kind, atom.kind) == (Kind::Word, Kind::Number)
            && self.source.is_some_and(|source| source.contains(&phrase));
        is_typed || count(later, Kind::Number) > 0
    }

    fn missing_text(&self) -> Option<Vec<Hint>> {
        let (numbers, rest): (Vec<Atom>, Vec<Atom>) =
            self.expected.iter().partition(|atom| atom.kind == Kind::Number);
        let word = rest.iter().find(|atom| atom.kind == Kind::Word)?;
        let is_labelled = rest.iter().any(|atom| ":=".contains(atom.text));
        if numbers.is_empty() || !is_labelled || !self.pair_up(&numbers, &self.actual)?.is_empty() {
            return None;
        }
        let text =
            format!("the numbers are right, but text such as {} is missing", quoted(word.text));
        Some(vec![Mistake::MissingText.hint(text)])
    }
}

/// A full stop counts only where it ends a word or a number, since grids are drawn with dots.
fn split_off_punctuation<'a>(atoms: &[Atom<'a>]) -> (Vec<Atom<'a>>, String) {
    let (mut rest, mut signs) = (Vec::new(), String::new());
    for (index, atom) in atoms.iter().enumerate() {
        let ends_word = index > 0
            && (atoms[index - 1].kind == Kind::Number || atoms[index - 1].text.len() > 1)
            && atoms.get(index + 1).is_none_or(|next| !next.gap.is_empty());
        if PUNCTUATION.contains(atom.text) || (atom.text == "." && ends_word) {
            signs += atom.text;
        } else {
            rest.push(*atom);
        }
    }
    (rest, signs)
}

fn spacing(wanted: &str, got: &str) -> Hint {
    Mistake::Spacing.hint(match (wanted, got) {
        ("", _) => format!("the spacing differs: there is {} too many", name(got)),
        (_, "") => format!("the spacing differs: {} is missing", name(wanted)),
        _ => format!("the spacing differs: {} where the answer has {}", name(got), name(wanted)),
    })
}

fn name(gap: &str) -> String {
    let is_all = |wanted: char| gap.chars().all(|character| character == wanted);
    match gap {
        " " => "a space".to_owned(),
        "\t" => "a tab".to_owned(),
        "\n" => "a line break".to_owned(),
        "\r\n" => "a Windows line break (CRLF)".to_owned(),
        " \n" => "a space before the line break".to_owned(),
        _ if is_all(' ') => format!("a run of {}", plural(gap.len(), "space")),
        _ if is_all('\n') => format!("a run of {}", plural(gap.len(), "line break")),
        _ => quoted(gap),
    }
}
