//! `grade` and `merge`.

use serde_json::Value;

use crate::world::{PROJECT, SUM, World, c_source, can_test, column, has, is_root};

const THREE: &str = r#"puts("3");"#;

/// The problems `sum` and `echo`.
pub fn course() -> World {
    let world = World::new();
    world
        .case("sum/sample-1", "1 2\n", "3\n")
        .case("sum/hidden-name", "1000 234\n", "1234\n")
        .case("echo/1", "3\n", "3\n");
    world
}

pub fn results(world: &World, folder: &str) -> Value {
    let text = world.read(&format!("{folder}/results.json"));
    serde_json::from_str::<Value>(&text).unwrap()["results"].take()
}

pub fn rows(world: &World) -> Vec<String> {
    let results = results(world, "out");
    results
        .as_array()
        .unwrap()
        .iter()
        .map(|row| {
            ["student", "problem", "verdict"].map(|field| row[field].as_str().unwrap()).join(" ")
        })
        .collect()
}

#[test]
fn everyone_keeps_a_row() {
    let world = course();
    world
        .c("class/ann/SUM.c", SUM)
        .c("class/ann/Echo/any.c", THREE)
        .c("class/bob/my sum (1).c", "oops")
        .write("class/cy/essay.docx", "");
    world
        .c("class/dee/v1/sum.c", SUM)
        .c("class/dee/v2/sum.c", SUM)
        .write("class/eve.zip", "not a zip")
        .c("class/fay_echo.c", THREE)
        .c("class/sum-fay.c", THREE);
    world
        .zip(
            "class/gus.zip",
            &[("hw/sum.c", c_source(SUM).as_bytes()), ("__MACOSX/hw/._sum.c", b"")],
        )
        .write("class/.DS_Store", "");
    std::fs::create_dir(world.path("class/hal")).unwrap();
    let ran = world
        .run("grade sum echo --submissions class --out out")
        .exits(0)
        .prints("8 students graded");
    ran.prints("cy on sum: missing: no file has sum in its name; the files are essay.docx")
        .prints("dee on sum: ambiguous")
        .prints("eve on sum: unreadable")
        .prints("hal, echo: missing: nothing");
    let judged: Vec<_> = rows(&world).into_iter().filter(|row| !row.ends_with("SKIP")).collect();
    assert_eq!(
        judged,
        ["ann sum AC", "ann echo AC", "bob sum CE", "fay sum WA", "fay echo AC", "gus sum AC"]
    );
    assert_eq!(
        (
            rows(&world).len(),
            world.read("out/grades.csv").lines().count(),
            world.files("out/feedback").len()
        ),
        (16, 9, 8)
    );
}

#[test]
fn moodle_and_canvas_downloads_are_understood() {
    let world = course();
    let (right, by_header) = (c_source(SUM), c_source("#include \"add.h\"\n"));
    world.zip(
        "download.zip",
        &[
            ("สมชาย ใจดี_11_assignsubmission_file/a.c", right.as_bytes()),
            ("Ann Lee_12_assignsubmission_file_/a.c", right.as_bytes()),
            ("Ann Lee_13_assignsubmission_file_a.c", b"oops"),
            ("kimbo_LATE_21_901_main-1.c", by_header.as_bytes()),
            ("kimbo_LATE_21_902_add-1.h", SUM.as_bytes()),
        ],
    );
    world.run("grade sum --submissions download.zip --out out").exits(0);
    assert_eq!(
        rows(&world),
        ["Ann Lee (12) sum AC", "Ann Lee (13) sum CE", "kimbo sum AC", "สมชาย ใจดี sum AC"]
    );
    assert!(world.read("out/feedback/สมชาย-ใจดี.txt").contains("Accepted"));
}

#[test]
fn a_program_of_several_files_is_one_submission_but_never_a_neighbours() {
    let world = course();
    world
        .c("class/ann/main.c", "#include \"add.h\"\nMAIN add();")
        .write("class/ann/add.h", "void add(void);");
    world.write("class/ann/add.c", format!("#include <stdio.h>\nvoid add(void) {{ {SUM} }}"));
    world
        .write("class/bob.h", SUM)
        .c("class/cy.c", "#include \"bob.h\"\n")
        .write("class/dee/notes", "");
    std::os::unix::fs::symlink(world.path("class/ann/main.c"), world.path("class/dee/sum.c"))
        .unwrap();
    world
        .run("grade sum --submissions class --out out")
        .exits(0)
        .prints("leads out of the submission");
    assert_eq!(rows(&world), ["ann sum AC", "bob sum SKIP", "cy sum CE", "dee sum SKIP"]);
}

#[test]
fn the_spreadsheet_holds_no_formula_and_feedback_no_secret() {
    let world = course();
    world
        .c("class/=1+1.c", SUM)
        .c("class/x;@y.c", r#"char line[99]; fputs(fgets(line, 99, stdin), stderr); return 1;"#)
        .c("class/李明.c", THREE);
    world.run("grade sum --submissions class --out out --scoring sum").exits(0);
    let expected = "\u{feff}student,sum,sum verdict,sum cases passed,total,notes\r\n\
        '=1+1,100,AC,2,100,\r\nx;'@y,0,RE,0,0,\r\n李明,50,WA,1,50,\r\n";
    assert_eq!(world.read("out/grades.csv"), expected);
    let feedback = world.read("out/feedback/x-y.txt") + &world.read("out/feedback/李明.txt");
    assert!(
        feedback.contains("sample-1")
            && feedback.contains("1 2")
            && feedback.contains("1 hidden case: 1 wrong answer"),
        "{feedback}"
    );
    assert!(
        !["hidden-name", "1234", "1000 234", "=1+1"].iter().any(|secret| feedback.contains(secret)),
        "{feedback}"
    );
}

#[test]
fn an_edited_file_is_set_aside_and_a_stale_one_removed() {
    let world = course();
    world
        .c("class/ann.c", SUM)
        .c("class/bob.c", SUM)
        .run("grade sum --submissions class --out class/out")
        .exits(0);
    world.write("class/out/grades.csv", "my own column");
    std::fs::remove_file(world.path("class/bob.c")).unwrap();
    world
        .run("grade sum --submissions class --out class/out")
        .exits(0)
        .complains("grades.edited-1.csv")
        .prints("1 student graded");
    assert_eq!(
        (&*world.read("class/out/grades.edited-1.csv"), world.files("class/out/feedback")),
        ("my own column", vec!["ann.txt".to_owned()])
    );
}

fn class_of_five() -> World {
    let world = course();
    for student in 0..5 {
        world
            .c(&format!("class/s{student}/sum.c"), if student % 2 == 0 { SUM } else { THREE })
            .c(&format!("class/s{student}/echo.c"), THREE);
    }
    world.run("grade sum echo --submissions class --out whole").exits(0);
    world
}

#[test]
fn shards_merge_into_the_same_results_or_are_refused() {
    let world = class_of_five();
    for shard in 1..=3 {
        world
            .run(&format!("grade sum echo --submissions class --out part{shard} --shard {shard}/3"))
            .exits(0);
        assert!((3..=4).contains(
            &column(&results(&world, &format!("part{shard}")), "student").split(' ').count()
        ));
    }
    world.run("merge part3 part1 part2 --out joined").exits(0);
    for name in ["grades.csv", "feedback/s1.txt"] {
        let without_times = |folder: &str| {
            world
                .read(&format!("{folder}/{name}"))
                .lines()
                .filter(|line| !line.contains("MiB"))
                .collect::<String>()
        };
        assert_eq!(without_times("joined"), without_times("whole"));
    }
    assert_eq!(
        column(&results(&world, "joined"), "verdict"),
        column(&results(&world, "whole"), "verdict")
    );
    world.run("merge part1 part2 --out bad").exits(2).complains("shard 3/3 is missing");
    world
        .run("merge part1 part2 part2 part3 --out bad")
        .exits(2)
        .complains("shard 2/3 is repeated");
    world.run("merge part1 whole --out bad").exits(2).complains("nothing to merge");
    world
        .c("class/s0/sum.c", THREE)
        .run("grade sum echo --submissions class --out part3 --shard 3/3")
        .exits(0);
    world.run("merge part1 part2 part3 --out bad").exits(2).complains("does not match");
    assert!(!world.path("bad").exists());
}

#[test]
fn the_slurm_script_grades_on_a_real_one_node_cluster() {
    if has("sbatch slurmd slurmctld munged") && can_test(is_root(), "root") {
        let world = class_of_five();
        let mut cluster = world
            .prepare(std::process::Command::new(format!("{PROJECT}/tests/slurm/with-cluster")));
        cluster
            .env("GRADER", crate::world::GRADER)
            .arg(format!("{PROJECT}/docs/slurm/grade-array"))
            .args(["3", "out", "sum", "echo", "--submissions", "class"]);
        crate::world::Ran::of(cluster.spawn().unwrap()).exits(0).prints("5 students graded");
        assert_eq!(world.read("out/grades.csv"), world.read("whole/grades.csv"));
    }
}

#[test]
fn a_doubtful_choice_is_never_made_silently() {
    if has("python3") {
        let world = course();
        let right = "print(sum(map(int, input().split())))";
        let script = "if __name__ == '__main__': print(0)";
        world.write("class/ann/sum.py", right).write("class/ann/sum_gen.py", script);
        world
            .write("class/bob/sol.py", format!("import util\n{right}"))
            .write("class/bob/util.py", script)
            .write("class/bob/test_sol.py", script);
        world.write("class/cy/final.py", right).write("class/cy/sum_old.py", script);
        world
            .write("class/dee/sol.py", right)
            .write("class/dee/venv/__main__.py", script)
            .write("class/dee/final.zip", "damaged");
        std::os::unix::fs::symlink("../sum/hidden-name.ans", world.path("class/eve.c")).unwrap();
        world
            .run("grade sum --submissions class --out out")
            .exits(0)
            .prints("sum.py was graded, and these files were ignored: sum_gen.py")
            .prints("cy on sum: ambiguous");
        assert_eq!(
            rows(&world),
            ["ann sum AC", "bob sum AC", "cy sum SKIP", "dee sum AC", "eve sum SKIP"]
        );
        assert!(world.read("out/grades.csv").contains("not read: final.zip"));
    }
}

#[test]
fn flat_names_make_neither_too_few_students_nor_too_many() {
    let world = course();
    world.c("prefixed/cs101_2024_1_ann.c", SUM).c("prefixed/cs101_2024_2_bob.c", SUM);
    world.run("grade sum --submissions prefixed --out out").exits(0).prints("2 students graded");
    world
        .c("flat/Echo_Ann_sum.c", SUM)
        .c("flat/echo_ann_echo-1.c", THREE)
        .run("grade sum echo --submissions flat --out out")
        .exits(0);
    assert_eq!(rows(&world), ["Echo_Ann sum AC", "Echo_Ann echo AC"]);
    world
        .run("grade sum --submissions flat --out flat")
        .exits(2)
        .complains("cannot go into the folder of the submissions");
    world
        .run("grade sum --submissions flat --out out --shard 1/2")
        .exits(2)
        .complains("its own folder");
}

#[test]
fn a_status_tells_apart_what_the_verdict_cannot() {
    let world = course();
    world.c("class/ann.c", SUM).c("class/bob.c", "oops").write("class/cy/essay.docx", "");
    world.c("class/dee/v1/sum.c", SUM).c("class/dee/v2/sum.c", SUM).write("class/eve.zip", "torn");
    // The second time, from what is stored.
    for _ in 0..2 {
        world.run("grade sum --submissions class --out out").exits(0);
        let results = results(&world, "out");
        assert_eq!(column(&results, "status"), "judged compile_error missing ambiguous unreadable");
        assert_eq!(column(&results, "verdict"), "AC CE SKIP SKIP SKIP");
    }
}

#[test]
fn ids_and_lateness_reach_every_output_through_a_merge() {
    let world = course();
    world.c("class/Ann Lee_0012_assignsubmission_file/a.c", SUM);
    world.c("class/kimbo_LATE_54321_901_a.c", SUM);
    world.run("grade sum --submissions class --out part --shard 1/1").exits(0);
    world.run("merge part --out out").exits(0).prints("kimbo (late)");
    let results = results(&world, "out");
    assert_eq!((&results[0]["student_id"], &results[0]["late"]), (&"0012".into(), &Value::Null));
    assert_eq!((&results[1]["student_id"], &results[1]["late"]), (&"54321".into(), &true.into()));
    let rows = "notes,student id,late\r\n\
        Ann Lee,100,AC,2,100,,0012,\r\nkimbo,100,AC,2,100,,54321,yes\r\n";
    assert!(world.read("out/grades.csv").ends_with(rows));
    assert!(world.read("out/feedback/kimbo.txt").starts_with("Results for kimbo (late)"));
}
