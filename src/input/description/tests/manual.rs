//! Runs every example of the manual.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::parse;

const MANUAL: &str = include_str!("../../../../docs/input-language.md");

fn blocks(language: &'static str) -> Vec<String> {
    let manual = MANUAL.replace('\r', "");
    let blocks = manual.split("```").filter_map(|block| block.strip_prefix(language));
    blocks.map(str::to_owned).collect()
}

/// The descriptions in the first release's manual.
pub(super) fn released() -> Vec<String> {
    let stored = include_str!("../../../../tests/stored/v1/descriptions.txt").replace('\r', "");
    stored.split("\n\n").map(str::to_owned).collect()
}

pub(super) fn descriptions() -> BTreeSet<String> {
    let all = [blocks("description\n"), released()].concat();
    all.iter().map(|text| text.trim().to_owned()).collect()
}

#[test]
fn every_sample_follows_its_description() {
    let (descriptions, samples) = (blocks("description\n"), blocks("input\n"));
    assert!(descriptions.len() >= 12);
    assert_eq!(descriptions.len(), samples.len());
    for (text, sample) in descriptions.iter().zip(samples) {
        for layout in [
            text.clone(),
            text.replace('\n', "; "),
            format!("\u{feff}# note\n{text}").replace('\n', "\r\n"),
        ] {
            assert_eq!(parse(&layout).validate(sample.as_bytes()), Ok(()), "{layout}");
        }
    }
}

#[test]
fn generated_inputs_are_valid_and_varied() {
    for text in descriptions() {
        let description = parse(&text);
        let mut inputs: HashSet<_> =
            (0..120).map(|round| description.generate(7, round).unwrap()).collect();
        assert!(inputs.len() > 80, "{text}");
        inputs.insert(description.generate_scaled(7, 0.05).unwrap().input);
        for input in inputs {
            assert_eq!(description.validate(&input), Ok(()), "{text}");
        }
    }
}

#[test]
fn shrinking_offers_only_valid_inputs_and_none_twice() {
    for text in descriptions() {
        let description = parse(&text);
        for round in [9, 30, 55] {
            let input = description.generate(3, round).unwrap();
            let (mut offered, mut failing) = (HashSet::new(), vec![input.clone()]);
            let shrunk = description.shrink(&input, &mut |candidate| {
                assert_eq!(description.validate(candidate), Ok(()), "{text}");
                assert!(offered.insert(candidate.to_vec()), "{text}");
                let mut hasher = DefaultHasher::new();
                candidate.hash(&mut hasher);
                let fails = hasher.finish().is_multiple_of(4);
                if fails {
                    failing.push(candidate.to_vec());
                }
                Some(fails)
            });
            assert!(failing.contains(&shrunk.unwrap()), "{text}");
        }
    }
}
