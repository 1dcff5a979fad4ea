//! The bundled problems, from a folder that has nothing else in it.

use crate::world::{World, column};

fn verifies(id: &str) -> crate::world::Ran {
    let ran = World::new()
        .run(&format!("verify {id}"))
        .exits(0)
        .prints("checksums match, inputs are valid")
        .prints("suggested");
    assert!(
        !ran.stdout.contains("not in pins.toml yet") && !ran.stdout.contains("not run"),
        "{}",
        ran.stdout
    );
    ran
}

#[test]
fn hdu1010_verifies() {
    verifies("hdu1010").prints("times slower");
}

#[test]
fn hdu1175_verifies() {
    verifies("hdu1175");
}

#[test]
fn hdu1728_verifies() {
    verifies("hdu1728");
}

#[test]
fn fewest_turns_verifies() {
    verifies("fewest-turns").prints("corridors");
}

#[test]
fn blind_maze_verifies() {
    verifies("blind-maze");
}

#[test]
fn they_are_listed_and_shown_beside_local_ones() {
    let world = World::new();
    world.case("problems/mine/1", "1", "1");
    assert_eq!(
        column(&world.run("list --format json").json()["problems"], "id"),
        "blind-maze fewest-turns hdu1010 hdu1175 hdu1728 mine"
    );
    world.expect("mine --command cat", "AC", "");
    world
        .run("show HDU1010")
        .exits(0)
        .prints("Tempter of the Bone")
        .prints("1 s, 32 MiB")
        .prints("S.X.");
    world.run("show hdu1001").exits(2).complains("did you mean `hdu1010`");
}

#[test]
fn solvers_work_as_filters() {
    let world = World::new();
    for solver in ["", "builtin:fast", "builtin:dfs", "builtin:brute"] {
        let ran = world
            .feed(&format!("solve hdu1010 {solver}"), "2 2 3\r\nSD\r\n..\r\n2 2 2\nSD\n..\n0 0 0")
            .exits(0);
        assert_eq!(ran.stdout, "YES\nNO\n");
    }
    assert_eq!(
        world.feed("solve hdu1010 --witness", "2 2 3\nSD\n..\n0 0 0\n").stdout,
        "YES 1,1 2,1 2,2 1,2\n"
    );
    world.feed("solve hdu1728", "1\n2 2\n..\n.?\n").exits(2).complains("line 4: expected");
    world.feed("solve hdu1728 builtin:slow", "").exits(2).complains("fast, dfs, brute");
}
