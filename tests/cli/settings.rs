//! Which `grader.toml` is read, and which language it makes of a source.

use crate::world::{Ran, World};

/// With `t`, whose answer `a.c` prints only if `LOCAL` is defined.
fn wanting_local() -> World {
    let world = World::new();
    world.case("sub/t/1", "", "local\n").c("sub/a.c", "#ifdef LOCAL\nputs(\"local\");\n#endif");
    world
}

#[test]
fn a_language_like_another_takes_its_files_only_if_it_lists_them() {
    let world = wanting_local();
    let variant = "[languages.dbg]\nlike = 'c'\nflags = '-DLOCAL'\n";
    world.write("grader.toml", variant).expect("sub/t sub/a.c", "WA", "");
    world.expect("sub/t sub/a.c --language dbg", "AC", "");
    world.write("grader.toml", format!("{variant}extensions = ['c']"));
    world.expect("sub/t sub/a.c", "AC", "");
}

#[test]
fn a_version_in_the_first_line_picks_the_language() {
    let world = World::with_sum();
    world.script("bin/python2", "echo 3").write("a.py", "#!/usr/bin/env python2.7\nprint 3\n");
    let path = format!("{}:{}", world.absolute("bin"), std::env::var("PATH").unwrap());
    assert_eq!(world.with("PATH", &path).judge("sum a.py")["language"], "Python 2");
}

const LOCAL: &str = "[languages.c]\nflags = '-DLOCAL'";

#[test]
fn settings_hold_in_every_folder_below_them() {
    let world = wanting_local();
    world.write("grader.toml", LOCAL).expect("sub/t sub/a.c", "AC", "");
    let below = world.command("run t a.c").current_dir(world.path("sub")).spawn().unwrap();
    assert_eq!(Ran::of(below).exits(0).stderr, "");
}

#[test]
fn settings_by_the_problem_or_the_source_are_named_if_they_are_not_read() {
    for file in ["sub/t/grader.toml", "sub/grader.toml"] {
        let world = wanting_local();
        world.write(file, LOCAL);
        world.run("run sub/t sub/a.c").exits(1).complains(&format!("{file} is not read"));
    }
}
