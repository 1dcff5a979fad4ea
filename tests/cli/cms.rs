//! Tasks of CMS and task-maker.

use crate::saved_files::utf16;
use crate::world::{World, column};

const STREAMS: &str = "name: echo\ntime_limit: 1.5\nmemory_limit: 64\ninfile: ''\noutfile:\n";

/// The task `p`, whose stored cases are the numbers from 1, each its own answer.
fn task(config: &str, count: usize) -> World {
    let world = World::new();
    for index in 0..count {
        for kind in ["input", "output"] {
            world.write(&format!("p/{kind}/{kind}{index}.txt"), format!("{}\n", index + 1));
        }
    }
    world.write("p/task.yaml", config).write("small.sh", "read n; echo $((n < 3 ? n : 0))");
    world
}

#[test]
fn a_task_has_its_limits_and_by_default_named_files() {
    let config = "nome: Eco\ntimeout: 1.5\nmemlimit: 64\n";
    for saved in [config.as_bytes(), &utf16(config, u16::to_le_bytes)] {
        let world = task("", 1);
        world.write("p/task.yaml", saved).write("files.sh", "cat input.txt > output.txt");
        let report = world.expect("p files.sh", "AC", "");
        let facts =
            ["title", "time_limit_ms", "memory_limit_kib"].map(|key| report[key].to_string());
        assert_eq!(facts, ["\"Eco\"", "1500.0", "65536"]);
        world.expect("p -c cat", "WA", "did not write the file output.txt");
    }
}

#[test]
fn line_breaks_count_but_spaces_do_not() {
    let world = task(STREAMS, 1);
    world.write("p/output/output0.txt", "1 2\n3\n");
    world.expect(r#"p -c 'printf " 1  2\n3\n\n"'"#, "AC", "");
    world.expect("p -c 'echo 1 2 3'", "WA", "only whitespace differs");
}

#[test]
fn points_come_from_gen_or_the_score_type_or_equal_shares() {
    let parameters = "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: ";
    for (more, plan, score) in [
        (String::new(), "# ST: 10\n1\n#ST: 20\n2\n# a comment\n3 # another\n#ST:70\r4\r\n", 10),
        (String::new(), "#ST: 10\n1\n#ST: 20\n#STDEP: *\n2\n#ST: 70\n3\n4\n", 30),
        ("total_value: 200".to_owned(), "1\n2\n3\n4\n", 100),
        (format!("{parameters}[[35, 2], [65, 2]]"), "1\n2\n3\n4\n", 35),
        (format!("{parameters}[[5, '001'], [15, '00[01]'], [80, '.*']]"), "", 20),
        ("n_input: 4\nscore_type: Sum\nscore_type_parameters: 3".to_owned(), "", 6),
    ] {
        let world = task(&format!("{STREAMS}{more}"), 4);
        if !plan.is_empty() {
            world.write("p/gen/GEN", plan);
        }
        assert_eq!(world.judge("p small.sh")["score"], score, "{more} {plan}");
    }
}

#[test]
fn a_task_without_data_is_generated_and_verified() {
    let classic =
        "#ST: 30\n#STNAME: small\n#COPY: gen/one.txt\n2\n#ST: 70\n#STNAME: all\n#STDEP: small\n3\n";
    let newer = ": GEN default gen/generator.sh\n: SUBTASK 30 small\n: COPY gen/one.txt\n2\n\
        : SUBTASK 70 all\n: STDEP small\n: RUN default 3\n";
    for (name, plan) in [("GEN", classic), ("cases.gen", newer)] {
        let world = task("", 0);
        world.write("p/task.yaml.orig", "title: Echo\ntime_limit: 2\nmemory_limit: 64\n");
        world.write(&format!("p/gen/{name}"), plan).write("p/gen/one.txt", "1\n");
        world.write("p/gen/generator.sh", "echo $1").write("p/sol/solution.sh", "cat");
        world
            .write("p/gen/limiti.yaml", "")
            .write("p/gen/validator.sh", "cat limiti.yaml && [ $(cat $1) -le $(($2 + 1)) ]");
        let checks = "# @check-accepted: small\n# @check-wrong-answer: a*\n";
        world.write("p/sol/small.sh", format!("{checks}{}", world.read("small.sh")));
        let report = world.judge("p small.sh");
        assert_eq!(
            (column(&report["groups"], "cases"), &report["score"]),
            ("2 3".into(), &30.into())
        );
        world.run("verify p").exits(0).prints("inputs are valid").prints("sol/small.sh");
        world.edit("p/sol/small.sh", "n < 3", "n < 2").run("verify p").exits(1);
    }
}

#[test]
fn the_checker_and_the_grader_are_used() {
    let world = task(STREAMS, 1);
    world.write("p/check/checker", "\x7fELF for another machine");
    world.write("p/check/checker.sh", "cmp -s $2 $3 && echo 1.0 || echo 0.5");
    world.write("p/sol/echo.h", "int echo(int);");
    world.c("p/sol/grader.c", "#include \"echo.h\"\nMAIN printf(\"%d\\n\", echo(1));");
    for (value, score) in [("n", 100), ("0", 50)] {
        world
            .write("mine.c", format!("#include \"echo.h\"\nint echo(int n) {{ return {value}; }}"));
        assert_eq!(world.expect("p mine.c", "AC", "")["score"], score);
    }
}

#[test]
fn what_would_be_misjudged_is_refused() {
    for (file, content, words) in [
        ("task.yaml", "time_limit: 1\noutput_only: true", "an output-only task"),
        ("check/checker.ml", "", "checker.ml: this is not an executable"),
        ("check/manager.cpp", "", "a communication task"),
        ("task.yaml", "n_input: 1\nscore_type: GroupThreshold", "task.yaml:2: the score type"),
        ("task.yaml", "n_input: 2", "input1.txt is missing"),
        ("gen/GEN", "1\n#ST: 100\n", "GEN:2: the first subtask"),
        ("task.yaml", "n_input: 1\ntime_limit: soon", "task.yaml:2: `soon` is not a time"),
    ] {
        let world = task(STREAMS, 1);
        world.write(&format!("p/{file}"), content).run("run p -c cat").exits(2).complains(words);
    }
}

#[test]
fn an_older_tasks_file_lies_beside_its_folder() {
    let world = task("", 1);
    std::fs::remove_file(world.path("p/task.yaml")).unwrap();
    assert_eq!(
        world.write("p.yaml", STREAMS).expect("p -c cat", "AC", "")["time_limit_ms"],
        1500.0
    );
}

#[test]
fn a_check_covers_the_subtasks_that_its_subtask_depends_on() {
    let world = task("", 0);
    world.write("p/task.yaml.orig", "title: Echo\ntime_limit: 2\nmemory_limit: 64\n");
    world.write("p/gen/GEN", "#ST: 30\n#STNAME: one\n1\n#ST: 70\n#STNAME: two\n#STDEP: one\n2\n");
    world.write("p/gen/generator.sh", "echo $1").write("p/sol/solution.sh", "cat");
    // It fails only the first subtask's case.
    let verify =
        |checks: &str| world.write("p/sol/a.sh", format!("{checks}\necho 2")).run("verify p");
    verify("# @check-wrong-answer: one two").exits(0);
    verify("# @check-accepted: two").exits(1);
    verify("# @check-partial-score: two").exits(1);
}
