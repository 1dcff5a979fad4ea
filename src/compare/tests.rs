//! Holds the streaming comparison to a naive twin that reads everything first.

use super::scan::is_space;
use super::{Comparison, Mode};
use crate::random::Random;

fn naive(rule: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let pieces = |text: &[u8]| -> Vec<Vec<u8>> {
        let trimmed = |text: &[u8]| {
            text[..text.iter().rposition(|byte| !is_space(*byte)).map_or(0, |last| last + 1)].to_vec()
        };
        let text = match rule.mode {
            Mode::Lines => {
                trimmed(text).split(|byte| *byte == b'\n').map(trimmed).collect::<Vec<_>>().join(&b'\n')
            }
            _ => text.to_vec(),
        };
        let runs = text.chunk_by(|a, b| is_space(*a) == is_space(*b));
        runs.filter(|run| rule.mode != Mode::Tokens || !is_space(run[0])).map(<[u8]>::to_vec).collect()
    };
    let number = |token: &[u8]| std::str::from_utf8(token).ok()?.parse::<f64>().ok();
    let same = |(a, b): (&Vec<u8>, &Vec<u8>)| {
        a == b
            || (rule.ignore_case && a.eq_ignore_ascii_case(b))
            || matches!((rule.absolute, number(a), number(b)), (Some(allowed), Some(a), Some(b)) if (a - b).abs() <= allowed)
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
                TWINS[kind][if kind < kinds && random.chance(25) { random.below(3) } else { 0 }].bytes(),
            );
        }
        if random.chance(50) {
            std::mem::swap(&mut answer, &mut output);
        }
        let rule = Comparison {
            mode: *random.pick(&[Mode::Tokens, Mode::Lines, Mode::Exact]),
            ignore_case: random.chance(50),
            absolute: random.chance(50).then_some(0.05),
            relative: None,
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
    assert!(outcomes.iter().all(|count| *count > 1000), "both results must be common: {outcomes:?}");
}
