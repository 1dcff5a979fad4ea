//! ICPC packages whose data is described by `generators.yaml`.

use crate::world::{World, column};

fn package(rules: &str) -> World {
    let world = World::new();
    let config = "problem_format_version: 2025-09\nlimits: {time_limit: 2}\nconstants: {most: 9}";
    world.write("p/problem.yaml", config).write("p/submissions/accepted/echo.sh", "cat");
    world.write("p/generators/say.sh", "echo $*").write("p/generators/generators.yaml", rules);
    world
}

/// The names of its cases, and what their files of this extension hold.
fn made(world: &World, extension: &str) -> (String, String) {
    world.run("gen p --out out").exits(0);
    let names = column(&world.judge("p -c cat")["cases"], "name");
    let read = |name| world.read(&format!("out/{name}.{extension}"));
    let content = names.split(' ').map(read).collect();
    (names, content)
}

#[test]
fn cases_have_the_names_and_seeds_that_bapctools_gives_them() {
    let world = package(
        "random_salt: s
data:
  sample: {data: [{'': {in: '007'}}]}
  secret:
    data:
      - small: {data: [{manual: {copy: hand/made}}], include: [sample]}
      - seeded: {generate: 'say.sh {seed:1} {count} {{most}}', count: 2}
",
    );
    world.write("p/generators/hand/made.in", "by hand\n");
    let names =
        "sample/1 secret/1-small/1 secret/1-small/2-manual secret/3-seeded-1 secret/4-seeded-2";
    let inputs = "007\n007\nby hand\n60650696 1 9\n1590407247 2 9\n";
    assert_eq!(made(&world, "in"), (names.into(), inputs.into()));
}

#[test]
fn an_answer_comes_from_the_text_or_the_generator_or_the_nearest_solution() {
    let world = package(
        "solution: /generators/top.sh
data:
  secret:
    data:
      a: {in: x, ans: spelled}
      b: both.sh {name}
      c: say.sh x
      d: {solution: /generators/own.sh, retries: 2, generate: 'odd.sh {seed}'}
      e: {solution: /generators/own.sh, retries: 2, generate: 'even.sh {seed}'}
",
    );
    for (name, script) in [
        ("top", "echo top"),
        ("own", "echo own"),
        ("both", "echo x > $1.in; echo written > $1.ans"),
        ("odd", "echo x; exit $((1 - $1 % 2))"),
        ("even", "echo x; exit $(($1 % 2))"),
    ] {
        world.write(&format!("p/generators/{name}.sh"), script);
    }
    assert_eq!(made(&world, "ans").1, "spelled\nwritten\ntop\nown\nown\n");
}

#[test]
fn a_groups_settings_apply_and_stored_data_wins_only_when_it_is_whole() {
    let settings = "test_group.yaml: {output_validator_args: [case_sensitive]}";
    let world =
        package(&format!("data: {{secret: {{{settings}, data: {{a: say.sh X, b: say.sh X}}}}}}"));
    world.case("p/data/secret/a", "", "x").expect("p -c 'echo x'", "WA", "");
    world.write("p/data/secret/c.in", "").run("run p -c cat").exits(0).complains("list them: c");
    world.case("p/data/secret/b", "", "x").expect("p -c 'echo x' --case a", "AC", "");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (entry, words) in [
        ("gone.sh 1", "there is no program `gone.sh`"),
        ("{copy: ../../x}", "`../../x` lies outside"),
        ("{copy: gone}", "the input of secret/a is not stored"),
        ("{in: x, count: 1..=1000}", "expected from 1 to 100 cases"),
        ("{include: [later]}", "expected the key of exactly one earlier"),
    ] {
        let world = package(&format!("data:\n  secret: {{data: {{a: {entry}}}}}"));
        world.run("run p -c cat").exits(2).complains(&format!("generators.yaml:2: {words}"));
    }
}
