//! What users stored with a release must open in every later one. `tests/stored` holds files of each
//! format version as they were written; they are never edited.

use crate::world::{PROJECT, World};

#[test]
fn a_version_1_problem_with_its_pins_still_verifies() {
    World::new().run(&format!("verify {PROJECT}/tests/stored/v1/problem")).exits(0).prints("14 pins hold");
}

#[test]
fn version_1_results_still_merge() {
    let world = World::new();
    world
        .run(&format!("merge {PROJECT}/tests/stored/v1/shard-1 {PROJECT}/tests/stored/v1/shard-2 --out out"))
        .exits(0);
    assert!(world.read("out/grades.csv").ends_with("\r\nann,100,AC,7,100,\r\nbob,40,WA,1,40,\r\n"));
}
