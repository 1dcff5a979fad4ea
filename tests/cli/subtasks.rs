//! Groups that narrow the input, and the cases that join them.

use crate::world::{World, column};

const ECHO: &str = "read n; echo $n\n";

fn problem(rest: &str) -> World {
    let world = World::new();
    world
        .write("p/right.sh", ECHO)
        .write("p/problem.toml", format!("version = 1\nreference = 'right.sh'\n{rest}"));
    world
}

fn group(name: &str, points: u32, rest: &str) -> String {
    format!("[[group]]\nname = '{name}'\npoints = {points}\ncases = ['{name}-*'] # kept\n{rest}\n")
}

#[test]
fn a_validator_is_told_each_group_of_a_case() {
    let world =
        problem(&format!("[[validator]]\nprogram = 'valid.sh'\n{}", group("small", 100, "")));
    world.write("p/valid.sh", r#"read n; [ "$*" != "--group small" ] || [ $n -le 10 ]"#);
    world.case("p/cases/small-1", "50\n", "50\n").case("p/cases/sample-1", "60\n", "60\n");
    world
        .run("verify p")
        .exits(1)
        .prints("small-1 is not valid: in the group small")
        .prints("1 fault");
    world.case("p/cases/small-1", "10\n", "10\n").run("verify p").exits(0);
}

#[test]
fn a_condition_holds_for_stored_and_for_generated_cases() {
    let world = problem(&format!(
        "input = 'n: 1..1e9'\n[[generate]]\nname = 'small-top'\nsize = 1.0\n\
         [[generate]]\nname = 'big-top'\nsize = 1.0\n{}{}",
        group("small", 30, "where = 'n <= 1000'"),
        group("big", 70, ""),
    ));
    world.run("gen p --out data").exits(0);
    assert_eq!(
        [world.read("data/small-top.in"), world.read("data/big-top.in")],
        ["1000\n", "1000000000\n"]
    );
    world.case("p/cases/small-1", "1001\n", "1001\n");
    world.run("verify p").exits(1).prints("in the group small").prints("must be in 1..1000");
    world.run("gen p").exits(1).complains("small-1 is not valid");
}

#[test]
fn a_bad_condition_is_shown_at_its_line() {
    let world = problem(&format!("input = 'n: 1..9'\n{}", group("a", 1, "where = 'm <= 5'")));
    world.case("p/cases/a-1", "1\n", "1\n");
    world.run("run p").exits(2).complains("problem.toml:8:10").complains("unknown name `m`");
    world.edit("p/problem.toml", "input = 'n: 1..9'", "");
    world.run("run p").exits(2).complains("add an `input` key");
}

#[test]
fn a_saved_case_joins_the_groups_that_it_fits() {
    let world = problem(&format!(
        "input = 'n: 1..1000'\n{}{}{}{}",
        group("tiny", 10, "where = 'n <= 5'"),
        group("unknown", 20, ""),
        group("small", 30, "where = 'n <= 100'"),
        group("big", 40, ""),
    ));
    for name in ["tiny", "unknown", "small", "big"] {
        world.case(&format!("p/cases/{name}-1"), "1\n", "1\n");
    }
    let saved_by_windows =
        format!("\u{feff}{}", world.read("p/problem.toml").replace('\n', "\r\n"));
    world.write("p/problem.toml", saved_by_windows).write("wrong.sh", "read n; echo $((n % 50))");
    assert_eq!(world.judge("p wrong.sh")["score"], 100);

    let ran = world.run("stress p wrong.sh --save").exits(1);
    ran.complains("stress-1.in, in the groups small, big")
        .complains("no case was added to unknown");
    assert!(world.read("p/problem.toml").contains("cases = ['big-*', \"stress-1\"] # kept\r\n"));
    assert!(world.read("p/problem.toml").starts_with('\u{feff}'));
    assert_eq!(column(&world.judge("p wrong.sh")["groups"], "score"), "10 20 0 0");
    world.run("verify p").exits(0);

    let before = world.read("p/problem.toml");
    world.run("stress p wrong.sh --save=elsewhere").exits(1);
    assert_eq!(world.read("p/problem.toml"), before);
}

/// Saves the case 50, and returns what was said.
fn save_fifty(world: &World) -> String {
    world.write("wrong.sh", "read n; echo $((n % 50))");
    world.run("stress p wrong.sh --save").exits(1).stderr
}

#[test]
fn a_validator_opens_a_group_only_if_it_knows_it() {
    for (check, joined) in [("true", "group big"), ("[ $2 = big -o $n -lt 99 ]", "groups small")] {
        let world = problem(&format!(
            "input = 'n: 1..1000'\n[[validator]]\nprogram = 'valid.sh'\n{}{}",
            group("small", 30, ""),
            group("big", 70, ""),
        ));
        world.write("p/valid.sh", format!("read n; [ $# = 0 ] || {check}"));
        world.case("p/cases/small-1", "1\n", "1\n").case("p/cases/big-1", "500\n", "500\n");
        let said = save_fifty(&world);
        assert!(said.contains(&format!("stress-1.in, in the {joined}")), "{said}");
    }
}

#[test]
fn a_name_puts_no_case_into_a_group_that_it_does_not_fit() {
    let world = problem(
        "input = 'n: 1..1000'\n[[group]]\nname = 'g'\npoints = 9\ncases = ['s*']\nwhere = 'n < 9'",
    );
    world.case("p/cases/sample-1", "1\n", "1\n");
    assert!(save_fifty(&world).contains("Saved p-cases/stress-1.in"));
    world.run("verify p").exits(0);

    // A group of samples alone is joined too, if it has points.
    world.edit("p/problem.toml", "n < 9", "n < 99");
    let before = world.read("p/problem.toml");
    assert!(save_fifty(&world).contains("in the group g"));
    assert_eq!(world.read("p/problem.toml"), before);
    assert_eq!(world.judge("p wrong.sh")["score"], 0);
}

#[test]
fn a_linked_descriptor_stays_a_link() {
    let world = problem(&format!("input = 'n: 1..1000'\n{}", group("all", 9, "")));
    world.case("p/cases/all-1", "1\n", "1\n");
    std::fs::rename(world.path("p/problem.toml"), world.path("p/real.toml")).unwrap();
    std::os::unix::fs::symlink("real.toml", world.path("p/problem.toml")).unwrap();
    save_fifty(&world);
    assert!(world.path("p/problem.toml").is_symlink());
    assert!(world.read("p/real.toml").contains("stress-1"));
}
