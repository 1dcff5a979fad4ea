//! A class's work as platforms and archivers deliver it.

use crate::class::{results, rows};
use crate::world::{SUM, World, c_source, column, has};

fn grade(world: &World, download: &str) -> crate::world::Ran {
    world.run(&format!("grade sum --out out --submissions {download}")).exits(0)
}

#[test]
fn blackboard_gives_the_latest_attempt_with_its_files_together() {
    let world = World::with_sum();
    let file =
        |day: u8, name: &str| format!("class/Lab 1_bob2_attempt_2026-03-0{day}-10-11-12{name}");
    world.c(&file(1, "_old.c"), "oops").write(&file(2, ".txt"), "Name: Bob");
    world.c(&file(2, "_main.c"), "#include \"add.h\"\n").write(&file(2, "_add.h"), SUM);
    grade(&world, "class").prints("the attempt of 2026-03-01-10-11-12 is not the latest");
    assert_eq!(rows(&world), ["bob2 sum AC"]);
}

#[test]
fn gradescope_gives_a_row_to_each_submitter() {
    let world = World::with_sum();
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n  \
        - :name: Bo Ray\n    :sid:\n    :email: bo@example.org\n  :results:\n    output: !binary \
        |-\n      AAAA\n  :history:\n  - :submitters:\n    - :name: Old\nsubmission_2:\n  \
        :score: 0.0\n  :submitters:\n  - :name: Cy\n    :sid: '9'\n";
    let right = c_source(SUM);
    world.zip(
        "export.zip",
        &[
            ("assignment_5_export/submission_metadata.yml", metadata.as_bytes()),
            ("assignment_5_export/submission_1/a.c", right.as_bytes()),
            ("assignment_5_export/submission_2/a.c", b"oops"),
        ],
    );
    grade(&world, "export.zip");
    assert_eq!(rows(&world), ["Ann Lee sum AC", "Bo Ray sum AC", "Cy sum CE"]);
    assert_eq!(column(&results(&world, "out"), "student_id"), "007 bo@example.org 9");
}

#[test]
fn a_number_after_a_dash_is_a_second_upload_or_a_part_of_the_name() {
    let world = World::new();
    world.case("p/1", "1 2\n", "3\n").case("p1/1", "1 2\n", "3\n");
    for prefix in ["one_10001_5000", "two_10002_6000"] {
        world.write(&format!("class/{prefix}2_lab-2.h"), SUM);
    }
    world.c("class/one_10001_50001_p-1.c", "#include \"lab-2.h\"\n");
    world.c("class/two_10002_60001_p.c", "#include \"lab.h\"\n");
    world.run("grade p p1 --submissions class --out out").exits(0);
    assert_eq!(rows(&world), ["one p AC", "one p1 SKIP", "two p AC", "two p1 SKIP"]);
}

#[test]
fn archives_open_or_are_unreadable_by_name() {
    if has("tar gzip xz") {
        let world = World::with_sum();
        world.c("work/a.c", SUM).write("work/env/pyvenv.cfg", "");
        std::os::unix::fs::symlink("/usr/bin/python3", world.path("work/env/python")).unwrap();
        world.tar("class/ann.tar.gz", "work");
        world.tar("class/Bob_12_assignsubmission_file/work.tar.xz", "work");
        world.write("class/cy/work.7z", "7z").write("class/dee.rar", "Rar!");
        world.write("class/eve.c.txt", c_source(SUM));
        let ran = grade(&world, "class").prints("cy on sum: unreadable: work.7z: this kind");
        ran.prints("dee on sum: unreadable").prints("rename eve.c.txt to eve.c");
        assert_eq!(rows(&world)[..2], ["ann sum AC", "Bob sum AC"]);
        assert!(results(&world, "out")[0]["notes"].is_null());
    }
}

#[test]
fn a_bad_entry_of_the_download_costs_its_student_alone() {
    let world = World::with_sum();
    let right = c_source(SUM);
    world.zip(
        "class.zip",
        &[
            ("ann/a.c", right.as_bytes()),
            ("bob/a.c -> ../ann/a.c", b""),
            ("cy.c -> /etc/passwd", b""),
            ("dee/a.c", right.as_bytes()),
            ("dee/../../escape.c", b""),
            ("../nobody.c", b""),
        ],
    );
    let ran = grade(&world, "class.zip").complains("../nobody.c is left out");
    ran.prints("bob on sum: unreadable: bob/a.c: a link").prints("dee, sum: not read");
    assert_eq!(rows(&world), ["ann sum AC", "bob sum SKIP", "cy sum SKIP", "dee sum AC"]);
}

#[test]
fn an_archives_dependencies_count_towards_no_limit() {
    let world = World::with_sum();
    let names: Vec<_> = (0..10_100).map(|number| format!("w/node_modules/{number}")).collect();
    let right = c_source(SUM);
    let mut entries: Vec<(&str, &[u8])> = names.iter().map(|name| (&**name, &b""[..])).collect();
    entries.push(("w/a.c", right.as_bytes()));
    grade(world.zip("class/ann.zip", &entries), "class").prints("100 AC");
}

#[test]
fn a_folder_round_the_class_is_told_from_a_class_of_one() {
    let world = World::with_sum();
    let main = c_source("#include \"add.h\"\n");
    world.zip("one.zip", &[("ann/a.c", main.as_bytes()), ("ann/add.h", SUM.as_bytes())]);
    assert_eq!((&*grade(&world, "one.zip").stderr, rows(&world)), ("", vec!["ann sum AC".into()]));
    world.c("class/week/ann.c", SUM).c("class/week/bob/x.c", SUM);
    grade(&world, "class").complains("week is the only entry").prints("2 students");
    grade(world.c("class/week/sum.c", SUM), "class").complains("is treated as one student");
}

#[test]
fn names_in_a_legacy_encoding_are_read_only_when_it_is_named() {
    let world = World::with_sum();
    let right = c_source(SUM);
    // In GBK the first passes for UTF-8, and the second holds the byte of a backslash.
    let names = ["鲁平", "陰謀"];
    world.zip("class.zip", &[("@@1@/a.c", right.as_bytes()), ("@@2@/a.c", right.as_bytes())]);
    let mut zip = std::fs::read(world.path("class.zip")).unwrap();
    for (name, number) in names.iter().zip(1..) {
        let bytes = encoding_rs::GBK.encode(name).0;
        zip = bstr::ByteSlice::replace(&zip[..], format!("@@{number}@"), bytes);
    }
    grade(world.write("class.zip", zip), "class.zip").complains("--name-encoding").prints("2 stud");
    assert_eq!(grade(&world, "class.zip --name-encoding gbk").stderr, "");
    assert_eq!(rows(&world), ["陰謀 sum AC", "鲁平 sum AC"]);
}

#[test]
fn a_tools_mark_in_a_students_own_folder_costs_nothing() {
    let (world, right) = (World::with_sum(), c_source(SUM));
    let names = [
        "ann/a.c",
        "ann/pyvenv.cfg",
        "ann/bin/b.c",
        "bob/a.c",
        "bob/CMakeCache.txt",
        "cy/venv/a.c",
    ];
    grade(world.zip("class.zip", &names.map(|name| (name, right.as_bytes()))), "class.zip");
    assert_eq!(rows(&world), ["ann sum AC", "bob sum AC", "cy sum AC"]);
}
