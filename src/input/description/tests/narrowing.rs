//! Conditions that narrow a description, and how near inputs come to its bounds.

use super::{numbers, parse};
use crate::input::description::{Description, DescriptionError, Reach};

const QUERIES: &str = "n q: 1..1e5; a[n]: 0..1e9; s[1..99]: 'ab'
    repeat q { one of { 1, x: 1..n; 2, x y: 1..1e9 } }";

fn narrowed(text: &str, conditions: &str) -> Result<Description, DescriptionError> {
    Description::parse_narrowed(&format!("{text}\n{conditions}"), text.len())
}

#[test]
fn each_condition_goes_to_every_block_that_has_its_names() {
    let conditions = "n <= 3 and x < 3; all(a <= 5) and len(s) <= 2; sum y <= 9";
    let description = narrowed(QUERIES, conditions).unwrap();
    for (input, is_legal) in [
        ("3 2/0 5 1/ab/1 2/2 2 9/", true),
        ("4 1/0 5 1 1/ab/1 2/", false),
        ("3 1/0 6 1/ab/1 2/", false),
        ("3 1/0 5 1/aba/1 2/", false),
        ("3 1/0 5 1/ab/1 3/", false),
        ("3 1/0 5 1/ab/2 3 1/", false),
        ("3 2/0 5 1/ab/2 1 5/2 1 5/", false),
    ] {
        let input = input.replace('/', "\n");
        assert!(parse(QUERIES).validate(input.as_bytes()).is_ok(), "{input}");
        assert_eq!(description.validate(input.as_bytes()).is_ok(), is_legal, "{input}");
    }
}

#[test]
fn what_is_generated_fits_both_and_scales_to_the_narrow_bound() {
    let text = "n: 2..1e5, m: 1..2e5; u v: graph(n, m) simple connected, w: 1..1e9";
    let description = narrowed(text, "n <= 100 and m == n - 1 and 7 >= w").unwrap();
    for round in 0..150 {
        let input = description.generate(3, round).unwrap();
        assert_eq!(parse(text).validate(&input), Ok(()));
        let values = numbers(&input);
        assert!(values[0] <= 100 && values[1] == values[0] - 1, "{values:?}");
        assert!(values[2..].chunks(3).all(|edge| edge[2] <= 7));
    }
    let size = |share| description.generate_scaled(1, share).unwrap();
    assert_eq!([0.5, 1.0].map(|share| numbers(&size(share).input)[0]), [50, 100]);
}

#[test]
fn a_mistake_is_pointed_at() {
    let blocks = "n: 1..9; repeat n { u: 1..9 }; repeat n { v: 1..9 }";
    for (conditions, place, words) in [
        ("k <= 5", "k", "unknown name"),
        ("u < v", "u < v", "from different `{ }` blocks"),
        ("n > 9", "n > 9", "no value of n is possible"),
        ("n <= 5 5", "5", "expected `and`"),
    ] {
        let error = narrowed(blocks, conditions).unwrap_err();
        assert_eq!(&format!("{blocks}\n{conditions}")[error.span.clone()], place);
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn both_ends_of_every_range_are_watched() {
    let description = parse("sets 1..3 until eof { n: 1..3, k: 0..n; a[n]: -5..5; s[1..2]: 'a' }");
    let mut reach = Reach::default();
    for input in ["2 0\n-5 4\naa\n", "3 1\n0 0 0\naa\n2 1\n1 1\naa\n"] {
        reach.add(&description.reach(input.as_bytes()).unwrap());
    }
    let unreached = description.unreached(&reach);
    let told: Vec<_> =
        unreached.iter().map(|end| format!("{}: {}", end.name, end.nearest)).collect();
    assert_eq!(
        told,
        [
            "the number of sets = 3: the largest is 2",
            "n = 1: the smallest is 2",
            "the upper bound of k: the largest is 1",
            "a = 5: the largest is 4",
            "len(s) = 1: the smallest is 2",
        ]
    );
}
