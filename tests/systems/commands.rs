//! One use of each workflow.

use std::fs::File;
use std::panic::UnwindSafe;
use std::path::Path;

use walkdir::WalkDir;

use crate::programs::{SUM, c, world};
use crate::world::{PROJECT, World, column, eventually};

const NARROW: &str = r#"int a, b; scanf("%d %d", &a, &b);
    printf("%d\n", a < 100 ? a + b : 0);"#;

#[test]
fn the_bundled_problems_pins_hold() {
    let world = world();
    for id in ["blind-maze", "fewest-turns", "hdu1010", "hdu1175", "hdu1728"] {
        let folder = Path::new(PROJECT).join("problems").join(id);
        for file in WalkDir::new(&folder).into_iter().flatten().filter(|file| file.path().is_file())
        {
            let name = file.path().strip_prefix(&folder).unwrap().display();
            world.write(&format!("{id}/{name}"), std::fs::read(file.path()).unwrap());
        }
        // The examples would show nothing about the data, and take minutes.
        let descriptor = format!("{id}/problem.toml");
        world.write(&descriptor, world.read(&descriptor).split("[[submission]]").next().unwrap());
        let ran =
            world.run(&format!("verify ./{id} -t 60 -m 256")).exits(0).prints("checksums match");
        assert!(!ran.stdout.contains("not in pins.toml yet"), "{}", ran.stdout);
    }
}

#[test]
fn stress_finds_the_smallest_failing_input() {
    let world = world();
    world.write("right.c", c(SUM)).write("wrong.c", c(NARROW));
    let line = "stress sum wrong.c --reference right.c --input 'a: 1..999, b: 1..9' --format json";
    let finding = world.run(&format!("{line} --time 120 --shrink-time 120")).exits(1).json();
    assert_eq!(finding["input"], "100 1\n", "{finding:#}");
}

#[test]
fn explain_and_a_debug_build_name_the_line() {
    let world = world();
    let overruns =
        "int seen[2]; MAIN int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", seen[b] + 7);";
    world.write("a.c", c(overruns));
    let words = "a.c:8:20: reads at index 2, outside an array of type int";
    world.expect("sum a.c --debug -t 20", "RE", words);
    let finding = world.run("explain sum a.c -t 20 --format json").exits(1).json();
    assert_eq!(finding["line"], 8, "{finding:#}");
}

#[test]
fn a_class_is_graded_once_a_missing_sandbox_is_waived() {
    let world = world();
    world.write("class/ann/sum.c", c(SUM)).write("class/con man/sum.c", c("puts(\"4\");"));
    let problem = if cfg!(windows) { "su*" } else { "sum" };
    let line = format!("grade {problem} --submissions class --out grades");
    if !cfg!(target_os = "linux") {
        world.run(&line).exits(2).complains("--no-sandbox");
    }
    for _ in 0..2 {
        let book = world.run(&format!("{line} --no-sandbox --format json")).json();
        assert_eq!(column(&book["results"], "verdict"), "AC WA");
    }
    assert!(world.read("grades/grades.csv").contains("ann"));
}

#[test]
fn a_missing_sandbox_is_told_of_once() {
    let world = world();
    world.write("a.c", c(SUM));
    let is_told = [0; 2].map(|_| world.run("run sum a.c").exits(0).stderr.contains("no sandbox"));
    assert_eq!(is_told, [!cfg!(target_os = "linux"), false]);
}

#[test]
fn a_problem_is_made_pinned_verified_and_exported() {
    let world = world();
    world.run("new plus").exits(0);
    world.run("gen plus --out data").exits(0);
    let data: String =
        world.files("data").iter().map(|name| world.read(&format!("data/{name}"))).collect();
    assert!(data.contains('\n') && !data.contains('\r'));
    world.run("verify plus -t 20").exits(0).prints("checksums match");
    world.run("infer plus").exits(0);
    world.run("export plus --to icpc --out plus.zip").exits(0);
    world.expect("plus.zip plus/submissions/right.c -t 20", "AC", "");
}

#[test]
fn an_exported_script_can_be_started_on_a_judge() {
    let world = world();
    world.run("new pair --kind checker").exits(0);
    world.run("export pair --to icpc --out pair.zip").exits(0);
    let mut package = zip::ZipArchive::new(File::open(world.path("pair.zip")).unwrap()).unwrap();
    let script = package.by_name("output_validators/validator/build").unwrap();
    assert_eq!(script.unix_mode(), Some(0o100755));
}

/// `line` starts a watch of a wrong program, which `mend` then makes right.
fn assert_watch_notices(world: &World, line: &str, mend: impl FnOnce() + UnwindSafe) {
    let log = File::create(world.path("log")).unwrap();
    let mut watch = world.command(line);
    let mut grader = watch.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let judges_both = std::panic::catch_unwind(|| {
        eventually("the first verdict", || world.read("log").contains("Wrong answer"));
        mend();
        eventually("the second verdict", || world.read("log").contains("Accepted"));
    });
    grader.kill().and_then(|()| grader.wait()).unwrap();
    assert!(judges_both.is_ok(), "{}", world.read("log"));
}

#[test]
fn watch_judges_each_save() {
    let world = world();
    world.write("a.c", c("puts(\"4\");"));
    assert_watch_notices(&world, "watch sum a.c", || _ = world.write("a.c", c(SUM)));
}

#[test]
fn without_a_sandbox_watch_follows_a_header_outside_the_sources_folder() {
    let world = world();
    world.write("work/a.c", c("#include \"../lib/answer.h\"\nMAIN puts(ANSWER);"));
    let answer = |text| _ = world.write("lib/answer.h", format!("#define ANSWER \"{text}\"\n"));
    answer("44");
    let waiver = if cfg!(target_os = "linux") { "--no-sandbox" } else { "" };
    assert_watch_notices(&world, &format!("watch sum work/a.c {waiver}"), || answer("3"));
}
