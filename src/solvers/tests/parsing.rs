//! What the solvers accept, and what they say about the rest.

use std::io::BufReader;

use super::{run, solver};
use crate::base::random::Random;
use crate::solvers::family;

macro_rules! sample {
    ($id:literal) => {
        (
            $id,
            include_str!(concat!("../../../problems/", $id, "/cases/sample-1.in")),
            include_str!(concat!("../../../problems/", $id, "/cases/sample-1.ans")),
        )
    };
}

const SAMPLES: [(&str, &str, &str); 4] =
    [sample!("hdu1010"), sample!("hdu1175"), sample!("hdu1728"), sample!("fewest-turns")];

#[test]
fn samples_are_solved_however_they_were_saved() {
    for (id, input, answer) in SAMPLES {
        let variants = [
            input.to_owned(),
            input.trim_end().to_owned(),
            format!("\u{feff}{}", input.replace('\n', "\r\n")),
            format!("\n{}", input.replace(' ', " \t ").replace('\n', " \n\n")),
        ];
        for solver in family(id).unwrap().solvers {
            for variant in &variants {
                assert_eq!(run(solver.run, variant).unwrap(), answer, "{variant:?}");
            }
        }
    }
}

#[test]
fn input_may_arrive_a_byte_at_a_time() {
    struct Trickle<'a>(&'a [u8]);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    for (id, input, answer) in SAMPLES {
        let input = format!("\u{feff}{input}");
        let mut source = BufReader::new(Trickle(input.as_bytes()));
        let mut output = Vec::new();
        solver(id, "fast")(&mut source, &mut output).unwrap();
        assert_eq!(output, answer.as_bytes());
    }
}

/// The problem, the input with `/` for a line break, and the message.
const FAULTS: &[(&str, &str, &str)] = &[
    (
        "hdu1010",
        "",
        concat!(
            r#"line 1: expected the number of rows (2 to 6) or the closing "0 0 0", "#,
            "found the end of the input",
        ),
    ),
    ("hdu1010", "2 7 1", r#"line 1: expected the number of columns (2 to 6), found "7""#),
    ("hdu1010", "2 2 -1", r#"line 1: expected the number of steps (1 to 49), found "-1""#),
    ("hdu1010", "2 2 1/SD/...", r#"line 3: expected a row of 2 characters, found "...""#),
    ("hdu1010", "2 2 1/SD/.x", r#"line 3: expected a row of characters from ".XSD", found ".x""#),
    ("hdu1010", "2 2 1/SD/.S", "line 3: expected exactly one S in the maze, found a second one"),
    ("hdu1010", "2 2 1/S./../0 0 0", "line 3: expected exactly one D in the maze, found none"),
    ("hdu1010", "0 0 5", r#"line 1: expected the rest of the closing "0 0 0", found "5""#),
    ("hdu1010", "0 0 0//more", r#"line 3: expected the end of the input, found "more""#),
    (
        "hdu1175",
        "1 3/1 2147483648 1",
        r#"line 2: expected a tile kind (0 to 2147483647), found "2147483648""#,
    ),
    (
        "hdu1175",
        "2 3/1 1 1/1 2x 1",
        r#"line 3: expected a tile kind (0 to 2147483647), found "2x""#,
    ),
    ("hdu1175", "1 2/1 1/1/1 1 2 1", r#"line 4: expected a row (1 to 1), found "2""#),
    (
        "hdu1728",
        "18446744073709551617",
        r#"line 1: expected the number of mazes (1 to 100), found "18446744073709551617""#,
    ),
    (
        "hdu1728",
        "1/1 2/.*/1 1 1 2 1",
        "line 4: expected a free cell, found a wall at column 2, row 1",
    ),
    ("fewest-turns", "1/501 1", r#"line 2: expected the number of rows (1 to 500), found "501""#),
    ("blind-maze", "R/north", r#"line 2: expected letters from "UDLR", or "out", found "north""#),
    ("blind-maze", "R/L/", r#"line 2: expected "out", as every cell has been visited, found "L""#),
];

#[test]
fn faults_are_named_with_their_line() {
    for &(id, input, expected) in FAULTS {
        let message = run(solver(id, "fast"), input.replace('/', "\n"));
        assert_eq!(message.unwrap_err(), expected);
    }
}

#[test]
fn an_endless_word_is_escaped_and_shortened() {
    let message = run(solver("hdu1728", "fast"), vec![0x1b; 100_000]).unwrap_err();
    assert!(message.ends_with(&format!("found \"{}\"...", r"\u{1b}".repeat(40))));
}

#[test]
fn damaged_input_is_answered_alike_or_refused() {
    let random = &mut Random::new(1);
    for (id, input, _) in SAMPLES.into_iter().cycle().take(2000) {
        let mut bytes = input.as_bytes().to_vec();
        let place = random.below(bytes.len());
        match random.below(4) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, *random.pick(b"019 \n")),
            _ => bytes[place] = *random.pick(b"0123459 \n.*#XSDE-\0\xff"),
        }
        // Routes may differ, so only the number of answers can be compared for every problem.
        let outcome = |name| run(solver(id, name), &bytes).map(|output| output.lines().count());
        assert_eq!(outcome("fast"), outcome("brute"));
        assert!(outcome("fast").err().is_none_or(|message| message.starts_with("line ")));
    }
}
