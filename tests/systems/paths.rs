//! Names with blanks and in other scripts, and programs that are built already.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use crate::programs::{PYTHON, PYTHON_SUM, SUM, c, has_python, world};
use crate::world::{Ran, column};

#[test]
fn any_name_will_do() {
    let world = world();
    let (cache, scratch) = (world.absolute("кэш 缓存"), world.absolute("tmp/врем 临时"));
    std::fs::create_dir(&scratch).unwrap();
    let world =
        world.with("GRADER_CACHE_DIR", &cache).with("TMP", &scratch).with("TMPDIR", &scratch);
    world.case("my 题目/пример 1", "1 2\n", "3\n").write("мои работы/解 答.c", c(SUM));
    world.write("check.c", c("return fgetc(fopen(argv[1], \"r\")) != '1';"));
    let mut run = world.command("run --checker check.c");
    run.arg(world.path("my 题目")).arg(world.path("мои работы").join("解 答.c"));
    Ran::of(run.spawn().unwrap()).exits(0).prints("пример 1");
    world.write("ошибка.c", c("oops")).expect("sum ошибка.c", "CE", "ошибка.c:");
    if has_python() {
        world.write("ошибка.py", "raise KeyError\n");
        world.expect("sum ошибка.py -t 20 --debug", "RE", "ошибка.py:1");
    }
}

#[test]
fn an_executable_and_a_command_line_are_submissions() {
    let world = world();
    let mut compiler = world.write("a.c", c(SUM)).prepare(Command::new("gcc"));
    Ran::of(compiler.args(["-w", "a.c", "-o", "my sum"]).spawn().unwrap()).exits(0);
    world.expect(&format!("sum 'my sum{EXE_SUFFIX}'"), "AC", "");
    if has_python() {
        let script = world.write("my work/a.py", PYTHON_SUM).path("my work").join("a.py");
        let mut run = world.command("run sum -t 20 --command");
        Ran::of(run.arg(format!("{PYTHON} \"{}\"", script.display())).spawn().unwrap()).exits(0);
    }
}

#[test]
fn an_archive_cannot_name_a_device() {
    let world = world();
    world.zip("p.zip", &[("1.in", b"1 2\n"), ("1.ans", b"3\n"), ("con.txt", b"x")]);
    let ran = world.write("a.c", c(SUM)).run("run p.zip a.c");
    if cfg!(windows) {
        ran.exits(2).complains("allows no file of that name");
    } else {
        ran.exits(0);
    }
}

#[test]
fn one_students_work_never_stands_in_for_anothers_of_nearly_the_same_name() {
    let world = world();
    let (right, wrong) = (c(SUM), c("puts(\"4\");"));
    world.zip("class.zip", &[("ann/sum.c", right.as_bytes()), ("Ann/sum.c", wrong.as_bytes())]);
    let book = world.run("grade sum --submissions class.zip --no-sandbox --format json").json();
    let tells_them_apart = !world.path("SUM").exists();
    let mut verdicts: Vec<_> =
        column(&book["results"], "verdict").split(' ').map(str::to_owned).collect();
    verdicts.sort();
    assert_eq!(verdicts, ["AC", if tells_them_apart { "WA" } else { "SKIP" }], "{book:#}");
}

#[test]
fn a_library_named_above_the_folder_is_found_and_followed_through_its_edits() {
    let world = world();
    let standards = std::fs::read_to_string(world.path("grader.toml")).unwrap_or_default();
    world.write("grader.toml", format!("include = ['José 张三']\n{standards}"));
    world.write("sum/a.c", c("#define HEADER <answer.h>\n#include HEADER\nMAIN puts(ANSWER);"));
    for (answer, status) in [(3, 0), (44, 1)] {
        world.write("José 张三/answer.h", format!("#define ANSWER \"{answer}\"\n"));
        let mut run = world.command("run a.c");
        Ran::of(run.current_dir(world.path("sum")).spawn().unwrap()).exits(status);
    }
}
