//! What the grader tells a user to do next can be done as it is written.

use crate::world::{Ran, SUM, World};

/// The arguments of the `grader` command that `ran` suggested last.
#[track_caller]
fn suggested(ran: &Ran) -> String {
    let printed = format!("{}{}", ran.stderr, ran.stdout);
    let (_, rest) = printed.rsplit_once("grader ").unwrap_or_else(|| panic!("{printed}"));
    rest.split(['`', '\n']).next().unwrap().to_owned()
}

#[test]
fn run_leads_to_explain_and_explain_to_stress_whatever_the_flags() {
    let world = World::with_sum();
    world.c("my w.c", r#"puts("3");"#).c("right.c", SUM).case("sum/2", "2 2\n", "4\n");
    let ran = world.run("run sum 'my w.c' -aj2 --reference right.c --input 'a b: 0..9'").exits(1);
    let explain = suggested(&ran);
    world.run(&explain).exits(1).prints("WA on case 2");

    world.case("sum/2", "2 1\n", "3\n");
    world.run(&suggested(&world.run(&explain).exits(0))).exits(1).prints("WA after");
}

#[test]
fn verify_names_the_gen_command_that_mends_each_fault() {
    let world = World::new();
    world.run("new 'my p'").exits(0);
    world.write("my p/cases/extra.in", "1\n5\n");
    let ran = world.run("verify 'my p'").exits(1).prints("no answer for extra");
    world.run(&suggested(&ran)).exits(0);

    world.case("my p/cases/extra", "1\n6\n", "6\n");
    let ran = world.run("verify 'my p'").exits(1).prints("the recorded checksum does not match");
    world.run(&suggested(&ran)).exits(0);
    world.run("verify 'my p'").exits(0);
}

#[test]
fn a_shard_names_the_merge_command() {
    let world = World::with_sum();
    world.c("class/ann.c", SUM);
    let ran = world.run("grade sum --submissions class --out one --shard 1/2 -j 1").exits(0);
    world.run("grade sum --submissions class --out two --shard 2/2").exits(0);
    world.run(&suggested(&ran).replace("OTHER-SHARDS...", "two")).exits(0).prints("1 student");
}

#[test]
fn nothing_is_suggested_that_lacks_a_reference_or_a_description() {
    let world = World::with_sum();
    assert!(!world.c("FILE.c", SUM).run("explain sum FILE.c").exits(0).stdout.contains("stress"));
    let ran = world.write("sum/2.in", "2 2\n").run("verify sum").exits(1);
    world.run(&format!("{}.c", suggested(&ran))).exits(0);
    assert_eq!(world.read("sum/2.ans"), "4\n");
}
