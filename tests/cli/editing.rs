//! `new`, `add`, `watch` and `completions`.

use crate::background::Background;
use crate::world::{Ran, SUM, World, c_source, eventually};

#[test]
fn a_new_problem_verifies_at_once_and_nothing_is_overwritten() {
    let world = World::new();
    for kind in ["plain", "checker", "interactive"] {
        world.run(&format!("new 'my \"{kind}\"' --kind {kind}")).exits(0);
        world
            .run(&format!("verify 'my \"{kind}\"'"))
            .exits(0)
            .prints("inputs are valid")
            .prints("WA");
    }
    world.write("taken/notes", "mine").run("new taken").exits(2).complains("already exists");
    assert_eq!(world.files("taken"), ["notes"]);
}

#[test]
fn add_saves_a_paste_or_files() {
    let world = World::with_sum();
    world.run("new p").exits(0);
    world.feed("add p", "2\r\n20 22").exits(0).prints("p/cases/added-1.in and its answer");
    assert_eq!(
        (&*world.read("p/cases/added-1.in"), &*world.read("p/cases/added-1.ans")),
        ("2\n20 22\n", "42\n")
    );
    world.feed("add p", "3\n1 2\n").exits(2).complains("not valid").complains("line 2");
    world.write("q", "5 5\n").write("a", "10\n").run("add sum q a --name big").exits(0);
    world.run("add sum q a --name BIG").exits(2).complains("already a case");
    world.run("add hdu1010 q a").exits(2).complains("cannot be saved in");
    assert_eq!(world.files("sum"), ["1.ans", "1.in", "big.ans", "big.in"]);
}

#[test]
fn watch_judges_each_save_and_drops_a_stale_run() {
    let world = World::with_sum();
    world.c("a.c", "#include \"lib/body.h\"\n").write("lib/body.h", "puts(\"4\");");
    let watcher = Background::start(&world, "watch sum a.c -t 100");
    let sees = |words: &str| eventually(words, || world.read("log").contains(words));
    // In one step, so that no round judges half a file.
    let save = |name: &str, content: &str| {
        world.write("lib/.draft.swp", content);
        std::fs::rename(world.path("lib/.draft.swp"), world.path(name)).unwrap();
    };
    sees("Wrong answer: 0 of 1");

    save("lib/body.h", SUM);
    sees("1 passes now");
    sees("Accepted: 1 of 1");
    world.write("sum/2.ans", "4\n");
    save("sum/2.in", "2 2\n");
    sees("Accepted: 2 of 2");

    save("a.c", &c_source(r#"creat("started", 0600); sleep(150);"#));
    eventually("the slow run starts", || {
        world.files("tmp").iter().any(|name| name.ends_with("started"))
    });
    // Some editors write in place.
    world.c("a.c", "oops");
    sees("Compile error");
    watcher.interrupt();
    assert!(world.has_no_scratch() && !world.read("log").contains("Time limit"));
}

#[test]
fn watch_waits_for_a_source_keeps_to_it_and_follows_its_library() {
    let world = World::new();
    world.case("p/1", "", "3").write("lib/other.h", "");
    let watcher = Background::start(&world, "watch p --debug --flags '-Ilib -DJ=0'");
    let sees = |words: &str| eventually(words, || world.read("log").contains(words));
    sees("no source");
    world.c("p/a.c", "#include <k.h>\nMAIN printf(\"%d\", K + J + LOCAL - 1);");
    sees("k.h: No such file");
    world.write("lib/k.h", "#define K 4");
    sees("Wrong answer: 0 of 1 passed.  Next: grader explain p p/a.c");
    world.c("p/brute.c", "").write("lib/k.h", "#define K 3");
    sees("Accepted: 1 of 1");
    watcher.interrupt();
}

#[test]
fn every_command_has_examples_and_completions() {
    let world = World::new();
    let help = world.run("--help").exits(0).stdout;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() > 10, "{help}");
    let completions: Ran = world.run("completions fish").exits(0);
    for command in commands {
        world
            .run(&format!("{command} --help"))
            .exits(0)
            .prints("Examples:")
            .prints(&format!("grader {command}"));
        assert!(completions.stdout.contains(&format!("-a \"{command}\"")));
    }
}
