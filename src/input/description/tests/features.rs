//! Each construct accepts and refuses what it should, and can be generated and shrunk.

use std::collections::HashSet;

use super::parse;
use crate::input::Description;

/// Descriptions, each followed by indented inputs in which `/` is a line end: `+` for a legal one,
/// `-` for an illegal one, and `=` for what any input shrinks to if all fail.
const CONSTRUCTS: &str = include_str!("constructs.txt");

pub(super) fn descriptions() -> Vec<String> {
    CONSTRUCTS.lines().filter(|line| !line.starts_with(' ')).map(str::to_owned).collect()
}

#[test]
fn inputs_are_told_apart_and_shrunk() {
    let mut text = "";
    for line in CONSTRUCTS.lines() {
        let Some(example) = line.strip_prefix(' ') else {
            text = line;
            continue;
        };
        let (description, input) = (parse(text), example[2..].replace('/', "\n"));
        let verdict = description.validate(input.as_bytes());
        assert_eq!(verdict.is_ok(), !example.starts_with('-'), "{text}: {example}: {verdict:?}");
        if example.starts_with('=') {
            let large = description.generate(1, 45).unwrap();
            let shrunk = description.shrink(&large, &mut |_| Some(true)).unwrap();
            assert_eq!(String::from_utf8_lossy(&shrunk), input, "{text}");
        }
    }
}

#[test]
fn generated_inputs_are_varied_and_reach_the_largest_size() {
    for text in descriptions() {
        let description = parse(&text);
        let generate = |round| description.generate(2, round).expect(&text);
        assert!((0..80).map(generate).collect::<HashSet<_>>().len() > 30, "{text}");
        let largest = description.generate_scaled(2, 1.0).expect(&text);
        assert_eq!(description.validate(&largest.input), Ok(()), "{text}");
    }
}

#[test]
fn every_broken_rule_is_named_once() {
    let source = "n: 1..2, k: 1..9 where k <= n; a[n]: 1..5 sorted; s[1..2]: \"ab\"
        u v: graph(n, 2) simple, w: 1..3; c: 0..9";
    let description = Description::parse(source).unwrap();
    let messages = |input: &str| -> Vec<_> {
        description.breaches(input.as_bytes()).into_iter().map(|it| it.message).collect()
    };
    let found = messages("3 4\n9 8 7\nabc\n1 1 4\n1 2 5\n10\n");
    let wanted = [
        "n is 3",
        "`k <= n` does not hold",
        "a[1] is 9, but must be in 1..5",
        "a[2] is 8, but must not be less than a[1]",
        "is 3, but must be in 1..2",
        "s[3] is `c`",
        "w is 4",
        "the edge 1 1 is a loop",
        "c is 10",
    ];
    assert_eq!(found.len(), wanted.len(), "{found:?}");
    assert!(found.iter().zip(wanted).all(|(message, part)| message.contains(part)), "{found:?}");
    assert_eq!(messages("x").len(), 1);
}
