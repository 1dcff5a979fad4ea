//! Telling whose package a folder is, and contests.

use crate::world::{World, column};

#[test]
fn another_judges_package_is_refused_by_name_unless_taken_as_plain() {
    for (file, content, judge) in [
        ("sum/problem.conf", "n_tests 1\ntime_limit 1\n", "UOJ"),
        ("sum/config.yml", "1.in:\r\n  timeLimit: 1000\r\n  score: 100\r\n", "Luogu"),
        ("sum/data.yml", "subtasks:\n  - score: 100\n", "SYZOJ"),
        ("sum/Config.ini", "1\n1.in|1.ans|1|100|65536\n", "Vijos"),
    ] {
        let world = World::with_sum();
        world.write(file, content);
        for name in ["sum", "."] {
            let ran = world.run(&format!("run {name} -c 'echo 3'")).exits(2);
            ran.complains(&format!("the {judge} format is not supported; add --plain"));
        }
        world.expect("sum -c 'echo 3' --plain", "AC", "");
        world.write(file, "colour: red\n").expect("sum -c 'echo 3'", "AC", "");
    }
}

#[test]
fn a_checker_in_a_plain_folder_is_not_passed_over_silently() {
    let world = World::with_sum();
    world
        .c("sum/chk.c", "")
        .run("run sum -c true")
        .exits(1)
        .complains("chk.c looks like a checker");
    assert_eq!(world.run("run sum -c true --checker sum/chk.c").exits(0).stderr, "");
}

#[test]
fn a_contests_root_means_its_problems() {
    let world = World::new();
    let mut entries =
        vec![("c/contest.yaml", "name: c"), ("c/samples/A/1.in", ""), ("c/samples/A/1.ans", "")];
    let files = [
        "problem.yaml",
        "data/secret/1.in",
        "data/secret/1.ans",
        ".timelimit",
        "submissions/accepted/a.sh",
    ];
    let names = ["a", "b"].map(|id| files.map(|file| format!("c/{id}/{file}")));
    entries.extend(
        names
            .iter()
            .flat_map(|own| own.iter().map(String::as_str).zip(["", "", "1", "2", "echo 2"])),
    );
    entries.iter().for_each(|(name, content)| _ = world.write(name, content));
    let packed: Vec<_> =
        entries.iter().map(|(name, content)| (*name, content.as_bytes())).collect();
    world.zip("c.zip", &packed).write("class/ann/b.sh", "echo 1");
    for contest in ["c", "c.zip"] {
        let found = world.run(&format!("verify {contest} --format json")).exits(1).json();
        assert_eq!(column(&found["problems"], "problem"), "a b");
        world.run(&format!("run {contest} -c true")).exits(2).complains("holds several problems");
        let book =
            world.run(&format!("grade {contest} --submissions class --out out --format json"));
        assert_eq!(column(&book.json()["results"], "verdict"), "SKIP AC");
    }
}

#[test]
fn a_domjudge_package_needs_only_its_ini() {
    let world = World::new();
    world.write("p/domjudge-problem.ini", "name='Split'\r\ntimelimit = \"5\" ; seconds\r\n");
    world.case("p/data/secret/1", "4\n", "1 3\n").write("p/output_validators/v/v.sh", "exit 42");
    let report = world.expect("p -c 'echo 2 2'", "AC", "");
    assert_eq!((&report["title"], &report["time_limit_ms"]), (&"Split".into(), &5000.0.into()));

    world
        .write("old/domjudge-problem.ini", "probid=A")
        .write("old/1.in", "")
        .write("old/1.out", "Y");
    assert_eq!(world.expect("old -c 'echo y'", "AC", "")["time_limit_ms"], 10_000.0);
    world.write("old/domjudge-problem.ini", "special_compare=float");
    world.run("run old -c true").exits(2).complains("asks for a checker, but has none");
}
