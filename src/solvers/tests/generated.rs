//! What the generators promise.

use super::{generated, run, solver};
use crate::solvers::FAMILIES;

#[test]
fn every_generator_writes_tidy_input_that_the_reference_can_read() {
    // The mazes of the interactive problem are for its judge, so the dialogue tests read those.
    for family in FAMILIES.iter().filter(|family| family.id != "blind-maze") {
        for generator in family.generators {
            let name = format!("{} {}", family.id, generator.name);
            let input = (generator.run)(7);
            assert!(input.ends_with('\n'), "{name}");
            for untidy in ["  ", " \n", "\n ", "\n\n", "\r"] {
                assert_eq!(
                    memchr::memmem::find(input.as_bytes(), untidy.as_bytes()),
                    None,
                    "{name}"
                );
            }
            assert_eq!(run(solver(family.id, "fast"), &input).err(), None, "{name}");
        }
    }
}

#[test]
fn the_seed_alone_decides_the_input() {
    for id in ["hdu1010", "hdu1175", "hdu1728", "blind-maze"] {
        assert_eq!(generated(id, "small", 1), generated(id, "small", 1));
        assert_ne!(generated(id, "small", 1), generated(id, "small", 2));
    }
}

#[test]
fn both_answers_are_well_represented() {
    for (id, generator) in [("hdu1010", "large"), ("hdu1175", "medium"), ("hdu1728", "medium")] {
        let answers = run(solver(id, "fast"), generated(id, generator, 1)).unwrap();
        let percent_yes =
            100 * answers.to_lowercase().matches("yes").count() / answers.lines().count();
        assert!((30..=70).contains(&percent_yes), "{id}: {percent_yes}% yes");
    }
}
