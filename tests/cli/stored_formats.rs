//! What users stored with a release must open in every later one. `tests/stored` holds files of
//! each format version as they were written; they are never edited.

use crate::class::results;
use crate::world::{PROJECT, World, column};

#[test]
fn a_version_1_problem_with_its_pins_still_verifies() {
    World::new()
        .run(&format!("verify {PROJECT}/tests/stored/v1/problem"))
        .exits(0)
        .prints("14 checksums match");
}

#[test]
fn version_1_results_still_merge() {
    let world = World::new();
    world
        .run(&format!(
            "merge {PROJECT}/tests/stored/v1/shard-1 {PROJECT}/tests/stored/v1/shard-2 --out out"
        ))
        .exits(0);
    assert!(world.read("out/grades.csv").ends_with("\r\nann,100,AC,7,100,\r\nbob,40,WA,1,40,\r\n"));
}

#[test]
fn version_1_results_without_a_status_get_one() {
    let world = World::new();
    world.run(&format!("merge {PROJECT}/tests/stored/v1/unjudged --out out")).exits(0);
    let statuses = column(&results(&world, "out"), "status");
    assert_eq!(statuses, "compile_error ambiguous missing judged unreadable");
    assert!(world.read("out/feedback/ann.txt").contains("oops"));
}

#[test]
fn a_result_for_an_unlisted_problem_is_refused_and_not_dropped() {
    let world = World::new();
    let stored = format!("{PROJECT}/tests/stored/v1/unjudged/results.json");
    world.write("part/results.json", std::fs::read(stored).unwrap());
    world.edit("part/results.json", r#""problem":"sum""#, r#""problem":"Sum""#);
    world.run("merge part --out out").exits(2).complains("`Sum`, which is not among its problems");
}

#[test]
fn a_version_1_assignment_with_its_adjustments_still_grades() {
    let world = World::new();
    let path = format!("{PROJECT}/tests/stored/v1/week/assignment.toml");
    world.run(&format!("grade --assignment {path} --out out")).exits(0);
    assert!(world.read("out/import.csv").ends_with("4711,A,8\n\"Wu, Bo\",4712,A,3\n"));
}
