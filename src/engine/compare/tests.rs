//! Holds the streaming comparison to a naive twin that reads everything first.

use super::scan::{Offsets, is_space};
use super::{Comparison, LineBreaks, Mode};
use crate::base::model::Side;
use crate::base::random::Random;

fn naive(rule: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let pieces = |text: &[u8]| -> Vec<Vec<u8>> {
        let trimmed = |text: &[u8]| {
            text[..text.iter().rposition(|byte| !is_space(*byte)).map_or(0, |last| last + 1)]
                .to_vec()
        };
        let text = match rule.mode {
            Mode::Lines => trimmed(text)
                .split(|byte| *byte == b'\n')
                .map(trimmed)
                .collect::<Vec<_>>()
                .join(&b'\n'),
            _ => text.to_vec(),
        };
        let runs = text.chunk_by(|a, b| is_space(*a) == is_space(*b));
        runs.filter(|run| rule.mode != Mode::Tokens || !is_space(run[0]))
            .map(<[u8]>::to_vec)
            .collect()
    };
    let number = |token: &[u8]| std::str::from_utf8(token).ok()?.parse::<f64>().ok();
    let same = |(a, b): (&Vec<u8>, &Vec<u8>)| {
        a == b
            || (rule.ignore_case && a.eq_ignore_ascii_case(b))
            || match (rule.absolute, number(a), number(b)) {
                (Some(allowed), Some(a), Some(b)) => (a - b).abs() <= allowed,
                _ => false,
            }
    };
    let (answer, output) = (pieces(answer), pieces(output));
    answer.len() == output.len() && answer.iter().zip(&output).all(same)
}

#[test]
fn streaming_agrees_with_the_naive_comparison() {
    const TWINS: [[&str; 3]; 6] = [
        [" ", "  ", "\t"],
        ["\n", "\r\n", " \n"],
        ["a", "A", "b"],
        ["1", "1.0", "1.01"],
        [" 7", " 7.", " 8"],
        ["\n", "", "\n\n"],
    ];
    let mut random = Random::new(1);
    let mut outcomes = [0; 2];
    for round in 0..6000 {
        // Some texts cross several refills of the window.
        let length = if round % 200 == 0 { 100_000 } else { random.below(25) };
        let (mut answer, mut output) = (Vec::new(), Vec::new());
        let kinds = if length > 100 { 2 } else { 1 + random.below(TWINS.len()) };
        for _ in 0..length {
            let kind = random.below(TWINS.len());
            answer.extend(TWINS[kind][0].bytes());
            output.extend(
                TWINS[kind][if kind < kinds && random.chance(25) { random.below(3) } else { 0 }]
                    .bytes(),
            );
        }
        if random.chance(50) {
            std::mem::swap(&mut answer, &mut output);
        }
        let rule = Comparison {
            mode: *random.pick(&[Mode::Tokens, Mode::Lines, Mode::Exact]),
            ignore_case: random.chance(50),
            absolute: random.chance(50).then_some(0.05),
            ..Comparison::default()
        };
        let expected = naive(&rule, &answer, &output);
        let actual = rule.check(&answer.clone().into(), &output.clone().into()).unwrap().is_none();
        assert_eq!(
            actual,
            expected,
            "{rule:?}: \"{}\" against \"{}\"",
            output.escape_ascii(),
            answer.escape_ascii()
        );
        outcomes[usize::from(actual)] += 1;
    }
    assert!(
        outcomes.iter().all(|count| *count > 1000),
        "both results must be common: {outcomes:?}"
    );
}

/// The lines that a rule for line breaks holds against each other.
fn naive_lines(text: &str, line_breaks: LineBreaks) -> Vec<String> {
    let tokens = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    match line_breaks {
        LineBreaks::Counted => text.trim_end().lines().map(tokens).collect(),
        LineBreaks::Separating => {
            text.lines().map(tokens).filter(|line| !line.is_empty()).collect()
        }
        _ => text.lines().map(str::to_owned).collect(),
    }
}

#[test]
fn rules_for_line_breaks_agree_with_splitting_into_lines() {
    const PIECES: [&str; 6] = ["a", "b", " ", "\n", "\r\n", "\n\n"];
    let mut random = Random::new(2);
    for (mode, line_breaks) in [
        (Mode::Tokens, LineBreaks::Counted),
        (Mode::Tokens, LineBreaks::Separating),
        (Mode::Exact, LineBreaks::AnyStyle),
    ] {
        let rule = Comparison { mode, line_breaks, ..Comparison::default() };
        let mut outcomes = [0; 2];
        for _ in 0..4000 {
            let (mut answer, mut output) = (String::new(), String::new());
            for _ in 0..random.below(8) {
                let piece = *random.pick(&PIECES);
                answer += piece;
                output += if random.chance(20) {
                    ["", " ", "\n", "\r\n"][random.below(4)]
                } else {
                    piece
                };
            }
            let expected = naive_lines(&answer, line_breaks) == naive_lines(&output, line_breaks);
            let difference = rule
                .check(&answer.clone().into_bytes().into(), &output.clone().into_bytes().into());
            assert_eq!(difference.unwrap().is_none(), expected, "{rule:?}: {answer:?} {output:?}");
            outcomes[usize::from(expected)] += 1;
        }
        assert!(outcomes.iter().all(|count| *count > 400), "{outcomes:?}");
    }
}

/// The lines of `text` as a row shows them, without what a row may do to whitespace.
fn visible(text: &str) -> String {
    text.replace(['·', '↵'], " ")
        .replace("\\t", " ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_diff_shows_real_lines_of_both_sides_and_they_look_different() {
    const PIECES: [&str; 9] = ["1", "2", "é", "è", " ", " ", "\t", "\n", "\n"];
    let mut random = Random::new(3);
    let mut failures = 0;
    for _ in 0..20_000 {
        let mut pieces: Vec<_> = (0..random.below(14)).map(|_| *random.pick(&PIECES)).collect();
        let answer = pieces.concat();
        let at = random.below(pieces.len() + 1);
        let end = at + random.below(pieces.len() - at + 1);
        let inserted: Vec<_> = (0..random.below(3)).map(|_| *random.pick(&PIECES)).collect();
        pieces.splice(at..end, inserted);
        let output = pieces.concat();
        let mode = *random.pick(&[Mode::Tokens, Mode::Lines, Mode::Exact]);
        let rule = Comparison { mode, ..Comparison::default() };
        let data = |text: &str| text.as_bytes().to_vec().into();
        let Some(difference) = rule.check(&data(&answer), &data(&output)).unwrap() else {
            continue;
        };
        failures += 1;
        let (rows, message) = (&difference.diff, &difference.message);
        let context = format!("{mode:?}: {answer:?} {output:?}\n{message}\n{rows:#?}");
        let line = |text: &str, number: u64| text.lines().nth(number as usize - 1).map(visible);
        for row in rows {
            let text = if row.side == Side::Expected { &answer } else { &output };
            assert_eq!(line(text, row.line), Some(visible(&row.text)), "{context}");
            assert!(row.mark.is_none_or(|(_, to)| to <= row.text.chars().count()), "{context}");
        }
        let side = |side: Side| -> Vec<_> {
            rows.iter().filter(|row| row.side == side).map(|row| &row.text).collect()
        };
        assert_ne!(side(Side::Expected), side(Side::Actual), "{context}");
        assert!(rows.iter().any(|row| row.mark.is_some()), "{context}");
        let named: u64 = message[5..].split([',', ':']).next().unwrap().parse().unwrap();
        assert!(rows.iter().any(|row| row.side != Side::Both && row.line == named), "{context}");
        // A side is left out only if it has nothing from the difference on.
        let Offsets { answer: in_answer, output: in_output } = difference.at;
        for (own, text, offset) in
            [(Side::Expected, &answer, in_answer), (Side::Actual, &output, in_output)]
        {
            assert!(!side(own).is_empty() || offset == text.len() as u64, "{context}");
        }
        // What is shown as matching is in the answer too.
        for row in rows.iter().filter(|row| row.side == Side::Both) {
            assert!(answer.lines().any(|line| visible(line) == visible(&row.text)), "{context}");
        }
    }
    assert!(failures > 5000);
}
