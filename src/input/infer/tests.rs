//! What is inferred from typical samples, and what holds whatever the inputs are.

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use super::{Draft, Level, Refined, infer, refine};
use crate::base::random::Random;
use crate::input::Description;

const LEVELS: [Level; 7] =
    [Level::Seen, Level::Smaller, Level::Likely, Level::Near, Level::Far, Level::Huge, Level::Any];
/// Lines of inputs, in which `/` is a line end and `|` parts the inputs. Each is followed by
/// indented texts that the likely description must hold (`+`) or lack (`-`).
const SAMPLES: &str = include_str!("samples.txt");
const MANUAL: &str = include_str!("../../../docs/input-language.md");

fn draft(inputs: &str) -> Draft {
    let inputs: Vec<_> = inputs.split('|').map(|input| input.replace('/', "\n") + "\n").collect();
    infer(&inputs.iter().map(String::as_bytes).collect::<Vec<_>>()).unwrap()
}

fn one_line(draft: &Draft, level: Level) -> String {
    draft.text(level).lines().map(str::trim).collect::<Vec<_>>().join("; ")
}

#[test]
fn typical_samples_get_the_description_that_their_statement_would() {
    let (mut text, mut faults) = (String::new(), Vec::new());
    for line in SAMPLES.lines() {
        let Some(expectation) = line.strip_prefix(' ') else {
            let draft = draft(line);
            text = one_line(&draft, Level::Likely);
            let description = Description::parse(&draft.commented()).unwrap();
            assert!((0..30).all(|round| description.generate(1, round).is_ok()), "{text}");
            continue;
        };
        if text.contains(&expectation[2..]) != expectation.starts_with('+') {
            faults.push(format!("{expectation} in {text}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn what_may_be_chance_is_kept_at_first_and_then_dropped_with_a_comment() {
    let edges = draft("4 6/1 2 2/2 3 2/2 4 1/1 3 5/3 4 3/1 4 4");
    assert!(edges.text(Level::Smaller).contains("where u < v"));
    assert!(!edges.text(Level::Likely).contains("u < v"));
    assert!(
        edges.commented().contains("true here, but perhaps by chance: reachable from 1, u < v")
    );
}

#[test]
fn a_validator_narrows_and_widens_each_guess() {
    let text = "n: 1..37; a[n]: 0..998244352 distinct";
    let truth = Description::parse(text).unwrap();
    let is_legal = |inputs: &[Vec<u8>]| inputs.iter().all(|input| truth.validate(input).is_ok());
    let mut draft = draft("3/5 7 20");
    assert!(!draft.text(Level::Likely).contains("distinct"));
    let mut calls = 0..3;
    let cut_short =
        refine(&mut draft.clone(), &mut |inputs| calls.next().map(|_| is_legal(inputs)));
    assert_eq!(cut_short, Refined::Partly);
    assert_eq!(refine(&mut draft.clone(), &mut |_| Some(false)), Refined::Rejected);
    assert_eq!(refine(&mut draft, &mut |inputs| Some(is_legal(inputs))), Refined::Wholly);
    assert_eq!(draft.commented().trim().replace('\n', "; "), text);
    assert_eq!(draft.text(Level::Likely), draft.text(Level::Any));
}

#[test]
fn a_validator_gives_the_length_of_a_string() {
    let truth = Description::parse("s[1..300]: \"a-z\"").unwrap();
    let is_legal = |inputs: &[Vec<u8>]| inputs.iter().all(|input| truth.validate(input).is_ok());
    let mut draft = draft("banana|kiwi");
    assert_eq!(refine(&mut draft, &mut |inputs| Some(is_legal(inputs))), Refined::Wholly);
    assert!(draft.commented().contains("s[1..300]"), "{}", draft.commented());
}

#[test]
fn lines_that_no_number_explains_make_a_last_resort() {
    assert!(draft("1 2 3 9/4 5/6/17 8 9 1 20/13 3/5/9 9 9/12 1/40/7 7 7 7").is_last_resort);
    assert!(!draft("4 8 15 16 23 42|7 7|9 1 5").is_last_resort);
}

#[test]
fn a_defeat_says_where() {
    let failure = infer(&[b"1\n", "2\n\u{e9}\n".as_bytes()]).unwrap_err();
    assert_eq!((failure.input, failure.line), (1, 2));
    assert_eq!(infer(&[b"1\n", b" \n"]).unwrap_err().reason, "it is empty");
}

fn assert_sound(inputs: &[Vec<u8>]) {
    let shown: Vec<_> = inputs.iter().map(|input| String::from_utf8_lossy(input)).collect();
    let draft = infer(&inputs.iter().map(Vec::as_slice).collect::<Vec<_>>())
        .unwrap_or_else(|failure| panic!("{shown:?}: {failure:?}"));
    for level in LEVELS {
        let text = draft.text(level);
        let description =
            Description::parse(&text).unwrap_or_else(|error| panic!("{shown:?}\n{text}{error}"));
        for input in inputs {
            assert_eq!(description.validate_loosely(input), Ok(()), "{shown:?}\n{text}");
        }
    }
}

fn generated(random: &mut Random) -> Vec<Vec<u8>> {
    let manual = MANUAL.replace('\r', "");
    let texts: Vec<_> =
        manual.split("```").filter_map(|block| block.strip_prefix("description")).collect();
    let description = Description::parse(random.pick::<&str>(&texts)).unwrap();
    let count = 1 + random.below(4);
    (0..count)
        .map(|_| description.generate(random.bits(), random.below(30) as u64).unwrap())
        .collect()
}

/// Lines of few words from a short list, which match each other's counts by chance.
fn scribbled(random: &mut Random) -> Vec<Vec<u8>> {
    let words: Vec<_> = "0 1 1 2 2 3 3 4 -1 007 1.50 -0 a ab ( () \" ' # - 9223372036854775807 \
        -9223372036854775808 99999999999999999999 END"
        .split(' ')
        .collect();
    let words = &words[..*random.pick(&[8, 9, words.len()])];
    let input = |random: &mut Random| {
        let mut text = String::new();
        for _ in 0..=random.below(7) {
            let line: Vec<_> = (0..random.below(5)).map(|_| *random.pick(words)).collect();
            text += &(line.join(" ") + "\n");
        }
        (text + "1").into_bytes()
    };
    (0..=random.below(3)).map(|_| input(random)).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_inferred_accepts_its_evidence(seed in any::<u64>()) {
        let mut random = Random::new(seed);
        for inputs in [generated(&mut random), scribbled(&mut random)] {
            assert_sound(&inputs);
        }
    }
}
