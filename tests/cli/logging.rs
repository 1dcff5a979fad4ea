//! The log that `GRADER_LOG=1` writes to standard error.

use crate::world::{SUM, World};

#[test]
fn it_shows_commands_the_cache_and_the_choice_of_a_source() {
    let world = World::with_sum();
    world.c("class/ann/main.c", SUM).c("class/ann/tests/check.c", "");
    let grade = "grade sum --submissions class";
    let world = world.with("GRADER_LOG", "1");
    let first = world.run(grade).exits(0).complains("chose main.c").complains("tests/check.c");
    first.complains("cache miss: build").complains("\"-O2\"").complains("ended: Exited(0)");
    let second = world.run(grade).exits(0).complains("cache has 1 of 1 results of main.c");
    assert!(!second.stderr.contains("] run "), "{}", second.stderr);
    world.run("run sum class/ann").exits(0).complains("cache hit: build");
}

#[test]
fn it_is_off_by_default() {
    for world in [World::with_sum(), World::with_sum().with("GRADER_LOG", "0")] {
        assert_eq!(world.c("a.c", SUM).run("run sum a.c").exits(0).stderr, "");
    }
}
