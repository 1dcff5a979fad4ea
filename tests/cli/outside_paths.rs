//! A problem stays inside its folder, unless the user allows more.

use std::os::unix::fs::symlink;

use crate::world::World;

const ADD: &str = "read a b; echo $((a + b))\n";
const REFUSAL: &str = "outside the problem's folder";

/// The problem `contest/p`, with `keys` in its descriptor, and private files in `mine`.
fn downloaded(keys: &str) -> World {
    let world = World::new();
    world.write("mine/diary.txt", "PRIVATE\n").write("mine/1.in", "5 6\n").write("mine/a.sh", ADD);
    world.case("contest/p/cases/1", "1 2\n", "3\n").write("contest/p/right.sh", ADD);
    world.write("contest/p/problem.toml", format!("version = 1\n{keys}\n"));
    world
}

#[track_caller]
fn assert_refused(world: &World) {
    let before = world.files("mine");
    for line in [
        "gen contest/p --solution contest/p/right.sh",
        "export contest/p --to icpc --out package",
        "run contest/p contest/p/right.sh",
        "show contest/p",
    ] {
        let ran = world.run(line).exits(2).complains(REFUSAL);
        assert!(!ran.stdout.contains("PRIVATE"), "{line}");
    }
    assert!(world.files("mine") == before && !world.path("package").exists());
}

#[test]
fn a_path_in_the_descriptor_may_not_lead_outside() {
    for keys in [
        "cases = '../../mine'",
        "statement = '../../mine/diary.txt'",
        "reference = '../../mine/a.sh'",
        "[grader_files]\nshell = ['../../mine/diary.txt']",
        "[checker]\nprogram = '../../mine/a.sh'",
        "[[validator]]\nprogram = '../../mine'",
        "[[submission]]\nprogram = 'cases/../../../mine/a.sh'\nexpect = 'AC'",
    ] {
        assert_refused(&downloaded(keys));
    }
    let world = downloaded("");
    let absolute = format!("version = 1\nstatement = '{}'\n", world.absolute("mine/diary.txt"));
    assert_refused(world.write("contest/p/problem.toml", absolute));
}

#[test]
fn a_link_may_not_lead_outside() {
    for (link, target) in [
        ("statement.md", "mine/diary.txt"),
        ("cases/2.in", "mine/diary.txt"),
        ("cases/more", "mine"),
        ("cases/1.args", "mine/diary.txt"),
        ("cases/1.files/f", "mine/diary.txt"),
    ] {
        let world = downloaded("");
        let link = world.path("contest/p").join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(world.path(target), link).unwrap();
        assert_refused(&world);
    }
}

#[test]
fn a_link_in_another_format_may_not_lead_outside() {
    let world = World::new();
    world.write("mine/diary.txt", "PRIVATE\n").write("contest/p/right.sh", ADD);
    world.write("contest/p/problem.yaml", "name: p\nlimits: {time_limit: 1}\n");
    world.write("contest/p/data/sample/1.ans", "3\n").case("contest/p/data/secret/1", "", "");
    symlink(world.path("mine/diary.txt"), world.path("contest/p/data/sample/1.in")).unwrap();
    assert_refused(&world);
}

#[test]
fn the_user_can_allow_shared_files_and_the_problem_cannot() {
    let world = downloaded("reference = '../common/right.sh'");
    world.write("contest/common/right.sh", ADD);
    world.run("run contest/p").exits(2).complains("--allow-read").complains("shared_folders");
    world.run("run contest/p --allow-read contest/common").exits(0);

    let setting = format!("shared_folders = ['{}']\n", world.absolute("contest"));
    // This file may have come with the download.
    world.write("grader.toml", &setting).run("run contest/p").exits(2);
    std::fs::remove_file(world.path("grader.toml")).unwrap();
    world.write("config/grader/grader.toml", &setting).run("run contest/p").exits(0);
    assert_refused(world.edit("contest/p/problem.toml", "../common/right.sh", "../../mine/a.sh"));
}

#[test]
fn a_folder_that_may_be_read_is_not_written_to() {
    let world = downloaded("cases = '../../mine'\nreference = 'right.sh'");
    world.run("run contest/p --allow-read mine").exits(0);
    world.run("gen contest/p --allow-read mine");
    world.feed("add contest/p --allow-read mine", "1 1\n");
    assert_eq!(world.files("mine"), ["1.in", "a.sh", "diary.txt"]);
}

#[test]
fn an_archive_of_cases_may_not_be_a_link_to_a_private_one() {
    let world = World::new();
    world.zip("mine/z.zip", &[("1.in", b"PRIVATE"), ("1.out", b"PRIVATE")]);
    world.write(
        "contest/p/init.yml",
        "archive: z.zip\ntest_cases: [{in: 1.in, out: 1.out, points: 1}]\n",
    );
    symlink(world.path("mine/z.zip"), world.path("contest/p/z.zip")).unwrap();
    assert_refused(world.write("contest/p/right.sh", ADD));
}

#[test]
fn a_shared_folders_headers_are_for_the_problems_own_programs_only() {
    let world = downloaded("[checker]\nprogram = 'check.c'");
    world.write(
        "config/grader/grader.toml",
        format!("shared_folders = ['{}']", world.absolute("contest")),
    );
    let includes = "#include \"../common/zero.h\"\nMAIN return ZERO;";
    world.write("contest/common/zero.h", "#define ZERO 0\n").c("contest/p/check.c", includes);
    world.expect("contest/p contest/p/right.sh", "AC", "");
    world.c("contest/work/a.c", includes).expect("contest/p contest/work/a.c", "CE", "zero.h");
}
