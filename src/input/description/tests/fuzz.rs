//! Mutated descriptions and inputs never cause a panic, a hang or a span out of range.

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use super::{features, manual};
use crate::base::random::Random;
use crate::input::description::{Description, DescriptionError};

const VALUES: &str = "0 1 2 3 -1 n m n*m n-1 n/2 9-n 2*n 0.5 1e-9 1e18 2^63-1 -2^63 len(s) a[1]";
const PIECES: &str = "{ } [ ] ( ) [n] [0] .. , : ; \n ' \" 'a' ^ % - é \u{feff} # == < where and \
    or not sum repeat sets until eof once sorted distinct decimals permutation parents tree(n) \
    simple connected acyclic directed from as inline descending symmetric diagonal prime balanced \
    integer signed reachable clockwise polygon(n,0..9) new(n) sum(a) all(a>1) count(s) max(a) \
    index row column \"\" [0..3]";

/// Runs of letters and digits, and every other character alone.
fn pieces(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    let runs = characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
    runs.map(String::from_iter).collect()
}

fn mutated(text: &str, random: &mut Random) -> String {
    let one_of = |list: &'static str, random: &mut Random| {
        random.pick(&list.split(' ').collect::<Vec<_>>()).to_string()
    };
    let mut pieces = pieces(text);
    pieces.push(String::new());
    for _ in 0..=random.below(3) {
        let at = random.below(pieces.len());
        // Most edits swap one value for another, which often still parses.
        let is_value = |piece: &String| {
            piece.len() == 1 && piece.starts_with(char::is_lowercase)
                || piece.starts_with(char::is_numeric)
        };
        let value = pieces[at..].iter().position(is_value).unwrap_or(0) + at;
        match random.below(8) {
            0 => pieces[at].clear(),
            1 => pieces[at] = random.pick(&pieces).clone(),
            2 | 3 => pieces[at] += &format!(" {} ", one_of(PIECES, random)),
            _ => pieces[value] = one_of(VALUES, random),
        }
    }
    pieces.concat()
}

fn exercise(seed: u64) {
    let mut random = Random::new(seed);
    let descriptions = [Vec::from_iter(manual::descriptions()), features::descriptions()].concat();
    let text = mutated(&descriptions[random.below(descriptions.len())], &mut random);
    let assert_located = |error: DescriptionError| {
        assert!(text.get(error.span).is_some(), "{text}");
    };
    let Ok(description) = Description::parse(&text).map_err(assert_located) else {
        return;
    };
    let Ok(input) = description.generate(seed, seed % 24).map_err(assert_located) else {
        return;
    };
    assert_eq!(description.validate(&input), Ok(()), "{text}");
    if input.len() < 5000 {
        let damaged = mutated(&String::from_utf8_lossy(&input), &mut random);
        if let Err(violation) = description.validate(damaged.as_bytes()) {
            assert!(violation.line <= damaged.lines().count() + 1, "{text}");
        }
        let mut calls = 0..40;
        let shrunk = description.shrink(&input, &mut |candidate| {
            assert_eq!(description.validate(candidate), Ok(()), "{text}");
            calls.next().map(|_| random.chance(30))
        });
        assert_eq!(description.validate(&shrunk.unwrap()), Ok(()), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn mutated_descriptions_are_handled(seeds in any::<[u64; 4]>()) {
        seeds.into_iter().for_each(exercise);
    }
}
