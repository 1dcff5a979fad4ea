//! Stored results. A run's measured times show whether it was done again: no two are ever all
//! alike.

use rustix::process::Signal;

use crate::class::{course, results};
use crate::world::{Ran, SUM, World, can_test, column, eventually, is_root, signal};

const GRADE: &str = "grade sum --submissions class --out out";

/// For each student and case, the exact measurements.
fn measurements(world: &World, line: &str) -> Vec<String> {
    world.run(line).exits(0);
    let results = results(world, "out");
    let cases = results.as_array().unwrap().iter().flat_map(|row| row["cases"].as_array().unwrap());
    cases
        .map(|case| format!("{} {} {}", case["cpu_ms"], case["wall_ms"], case["memory_kib"]))
        .collect()
}

#[test]
fn only_what_changed_is_judged_again() {
    let world = course();
    world.c("class/ann.c", SUM).c("class/bob.c", &format!("{SUM} // bob"));
    let mut before = measurements(&world, GRADE);
    let mut rerun = |line: &str| {
        let now = measurements(&world, line);
        std::mem::replace(&mut before, now.clone())
            .iter()
            .zip(now)
            .map(|(old, new)| if *old == new { '-' } else { 'R' })
            .collect::<String>()
    };
    assert_eq!(rerun(GRADE), "----");
    world.c("class/bob.c", &format!("{SUM} // late"));
    assert_eq!(rerun(GRADE), "--RR");
    world.case("sum/hidden-name", "5 5\n", "10\n");
    assert_eq!(rerun(GRADE), "-R-R");
    assert_eq!(rerun(&format!("{GRADE} --rejudge")), "RRRR");
    assert_eq!(rerun(&format!("{GRADE} -t 3")), "RRRR");
}

#[test]
fn a_judge_error_is_never_stored_and_gives_no_grade() {
    let world = course();
    world
        .c("class/ann.c", SUM)
        .script("check", &format!("test -e {} || exit 3", world.absolute("mended")));
    let line = format!("{GRADE} --checker check --no-sandbox");
    world.run(&line).exits(2).complains("could not be judged");
    assert!(world.read("out/grades.csv").contains("ann,,JE,,,"));
    world.write("mended", "").run(&line).exits(0).prints("100 AC");
}

fn mixed_class() -> (World, String) {
    let world = course();
    (0..6).for_each(|case| {
        _ = world.case(&format!("sum/{case}"), format!("{case} 1\n"), format!("{}\n", case + 1))
    });
    for student in 0..6 {
        world.c(
            &format!("class/s{student}.c"),
            &format!(
                "usleep(20000); {}",
                SUM.replace("a + b", &format!("a + b + (a == {})", student * 2))
            ),
        );
    }
    world.run(&format!("{GRADE} --scoring sum")).exits(0);
    let grades = world.read("out/grades.csv");
    (world, grades)
}

#[test]
fn a_run_killed_at_any_moment_resumes_to_the_same_grades() {
    let (world, grades) = mixed_class();
    ["cache", "out"].iter().for_each(|folder| std::fs::remove_dir_all(world.path(folder)).unwrap());
    let line = format!("{GRADE} --scoring sum");
    for milliseconds in [0, 10, 40, 90, 150, 220, 300, 300] {
        let grader = world.spawn(&line);
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        signal(&grader, Signal::KILL);
        Ran::of(grader);
    }
    assert_eq!(world.run(&line).exits(0).stderr, "");
    assert_eq!(world.read("out/grades.csv"), grades);
    eventually("no program is left", || world.programs_running() == 0);
}

#[test]
fn a_damaged_cache_never_changes_a_grade() {
    let (world, grades) = mixed_class();
    let damages: [fn(Vec<u8>) -> Vec<u8>; 2] = [
        |bytes| bstr::ByteSlice::replace(&bytes[..], "\"WA\"", "\"AC\""),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
    ];
    for damage in damages {
        for name in world.files("cache").iter().map(|name| format!("cache/{name}")) {
            world.write(&name, damage(std::fs::read(world.path(&name)).unwrap()));
        }
        world.run(&format!("{GRADE} --scoring sum")).exits(0);
        assert_eq!(world.read("out/grades.csv"), grades);
    }
}

/// The full disk is a tiny file system that exists only in a mount namespace of the test's own.
#[test]
fn a_full_disk_is_an_error_and_never_a_grade() {
    let has_namespaces = std::process::Command::new("unshare")
        .args(["-m", "true"])
        .status()
        .is_ok_and(|status| status.success());
    if !can_test(is_root() && has_namespaces, "root, with mount namespaces") {
        return;
    }
    let world = course();
    world.c("class/ann.c", &format!("volatile char filler[200000] = {{1}}; MAIN {SUM}"));
    for full in ["tmp", "cache"] {
        let script = format!(
            "mkdir -p {full} && mount -t tmpfs -o size=64k tiny {full} && exec \"$0\" {GRADE}"
        );
        let mut command = world.prepare(std::process::Command::new("unshare"));
        let ran = Ran::of(
            command.args(["-m", "sh", "-c", &script, crate::world::GRADER]).spawn().unwrap(),
        )
        .exits(2);
        assert!(
            ran.stderr.to_lowercase().contains("no space left")
                && !world.path("out/grades.csv").exists(),
            "{ran:?}"
        );
    }
    world.run(GRADE).exits(0);
    assert_eq!(column(&results(&world, "out"), "verdict"), "AC");
}
