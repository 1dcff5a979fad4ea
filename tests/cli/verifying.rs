//! The evidence that `verify` gives on a problem's tests and its own programs.

use serde_json::Value;

use crate::browser::Browser;
use crate::world::{World, column, has};

fn problem(rest: &str) -> World {
    let world = World::new();
    world.write("p/right.sh", "read n; echo $n\n").case("p/cases/1", "1\n", "1\n");
    world.write("p/problem.toml", format!("version = 1\nreference = 'right.sh'\n{rest}"));
    world
}

fn found(world: &World) -> Value {
    world.run("verify p --format json").json()["problems"][0].take()
}

fn submission(program: &str, expect: &str) -> String {
    format!("[[submission]]\nprogram = '{program}'\nexpect = {expect}\n")
}

#[test]
fn weak_tests_are_noted() {
    let world = problem(&format!(
        "input = 'n: 1..1e9'\n[[group]]\nname = 'small'\npoints = 30\ncases = ['1', 'small-*']\n\
         where = 'n <= 10'\n{}",
        submission("submissions/listed.sh", "'WA'")
    ));
    world.case("p/cases/small-1", "2\n", "2\n").case("p/cases/small-2", "2\r\n", "2\n");
    world.case("p/cases/lost", "4\n", "4\n").case("p/cases/sample-1", "3\n", "3\n");
    world.write("p/submissions/listed.sh", "read n; echo $((n % 4))");
    world.write("p/submissions/forgotten.py", "").write("p/submissions/README.md", "");
    world
        .run("verify p")
        .exits(0)
        .prints("no case reaches n = 1000000000 (the largest is 4)")
        .prints("no case of the group small reaches n = 10 (the largest is 2)\n")
        .prints("duplicate inputs: small-1 = small-2\n")
        .prints("in no group, so failing them costs no points: lost\n")
        .prints("does not list them: forgotten.py\n")
        .prints("5 notes above");
    assert_eq!(column(&found(&world)["submissions"], "caught_by"), "null lost");
    assert!(!world.run("verify p --case 1").exits(0).stdout.contains("reaches"));
}

#[test]
fn a_checker_that_accepts_anything_is_a_fault() {
    let world = problem("[checker]\nprogram = 'check.sh'\n");
    world.write("p/check.sh", "exit 0");
    world.run("verify p").exits(1).prints("accepts garbage and empty output for every case");
    world.write("p/check.sh", r#"[ ! -s "$2" ] || cmp -s "$2" "$3""#);
    world.run("verify p").exits(1).prints("accepts empty output for every case");
    world.write("p/check.sh", r#"cmp -s "$2" "$3" || exit 3"#);
    world.run("verify p").exits(0).prints("the checker check.sh crashes on garbage output for 1");
    world
        .write("p/check.sh", r#"cmp -s "$2" "$3""#)
        .write("p/right.sh", "")
        .write("p/cases/1.ans", "");
    world.run("verify p").exits(0);
}

#[test]
fn a_generator_must_repeat_itself() {
    let world = problem("[[generate]]\nname = 'r'\ngenerator = 'gen.c'\nseeds = [1]\n");
    world.c("p/gen.c", r#"printf("%ld\n", (long)time(0));"#);
    world.run("verify p").exits(1).prints("the generator gen.c is not repeatable").prints("r-1");
    world.c("p/gen.c", "puts(argv[1]);").run("verify p").exits(0);
}

#[test]
fn self_tests_of_a_descriptor_are_run() {
    let world = problem(
        "input = 'n: 1..100'\n[[group]]\nname = 'a'\npoints = 1\ncases = ['1']\nwhere = 'n < 9'\n\
         [[validator_test]]\ninput = '50'\nvalid = true\n\
         [[validator_test]]\ninput = '50'\nvalid = false\ngroup = 'a'\n\
         [[checker_test]]\ninput = '1'\nanswer = '1.0'\noutput = '1.01'\nexpect = 'WA'\n",
    );
    world.run("verify p").exits(0).prints("3 self-tests passed");
    world
        .run("verify p --tolerance 0.1 --input 'n: 1..9'")
        .exits(1)
        .prints("the validator test at line 10: it should be valid, but")
        .prints("the checker test at line 17: its output gets AC, and not WA");
    world
        .edit("p/problem.toml", "group = 'a'", "")
        .run("verify p")
        .exits(1)
        .prints("it should be invalid, but no validator refuses it");
}

#[test]
fn self_tests_of_a_polygon_package_are_run() {
    let world = World::new();
    let set = |folder: &str, parts: &[(&str, &str)], tests: &str| {
        let pattern = |(kind, ending): &(&str, &str)| {
            format!("<{kind}-path-pattern>{folder}/%02d{ending}</{kind}-path-pattern>")
        };
        format!("{}<tests>{tests}</tests>", parts.iter().map(pattern).collect::<String>())
    };
    let parts = [("input", ""), ("answer", ".a"), ("output", ".o")];
    let of_checker = set("c", &parts, "<test verdict='wrong-answer'/><test verdict='ok'/>");
    let of_validator =
        set("v", &parts[..1], "<test verdict='invalid'/><test verdict='invalid' group='g'/>");
    world.write(
        "p/problem.xml",
        format!(
            "<problem><judging><testset name='tests'><time-limit>1000</time-limit>\
             <memory-limit>268435456</memory-limit>{}</testset></judging><assets>\
             <checker><source path='check.sh'/><testset>{of_checker}</testset></checker>\
             <validators><validator><source path='valid.sh'/><testset>{of_validator}</testset>\
             </validator></validators></assets></problem>",
            set("tests", &parts[..2], "<test/>")
        ),
    );
    for name in ["tests/01", "tests/01.a", "c/01", "c/01.a", "v/02"] {
        world.write(&format!("p/{name}"), "1\n");
    }
    world.write("p/c/01.o", "2\n").write("p/v/01", "-5\n");
    world.write("p/check.sh", r#"grep -qx '[0-9]' "$2""#).write("p/valid.sh", r#"[ "$2" != g ]"#);
    world
        .run("verify p")
        .exits(1)
        .prints("checker test 1: its output gets AC")
        .prints("validator test 1: it should be invalid, but no validator refuses it")
        .prints("not run: checker test 2")
        .prints("2 faults");
    world.write("p/check.sh", "").run("verify p").prints("accepts garbage").prints("2 faults");
}

#[test]
fn a_suggested_limit_stops_the_slow_solution_or_says_that_it_may_not() {
    let world = problem(&format!("[limits]\ntime = '200ms'\n{}", submission("slow.c", "'TLE'")));
    world.c("p/slow.c", "spin(5);");
    for (old, new) in [("'TLE'", "'rejected'"), ("'rejected'", "'TLE'")] {
        let found = found(world.edit("p/problem.toml", old, new));
        assert!(found["suggested_time_limit_ms"].as_f64().unwrap() <= 200.0, "{found:#}");
    }

    world.c("p/right.c", "spin(0.6); puts(\"1\");").edit("p/problem.toml", "right.sh", "right.c");
    world.edit("p/problem.toml", "200ms", "1s");
    world.run("verify p").exits(0).prints("the suggested limit may let slow.c pass");
}

#[test]
fn the_slowest_accepted_is_an_accepted_one() {
    let world = World::new();
    world.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: x\nlimits: {time_limit: 2}\n",
    );
    world.case("p/data/secret/1", "1\n", "1\n").case("p/data/secret/2", "2\n", "2\n");
    world.write("p/submissions/accepted/a.sh", "cat");
    world.c("p/submissions/wrong_answer/w.c", "spin(0.6); puts(\"1\");");
    let found = found(&world);
    assert_eq!(found["slowest_accepted"]["submission"], "accepted/a.sh");
    // The format has the wrong one bound the limit all the same.
    assert_eq!(found["suggested_time_limit_ms"], 2000.0);
    world.run("verify p --case 1").exits(0);
}

#[test]
fn a_verdict_may_be_one_of_several_or_any_rejection() {
    let world = problem(
        &[submission("crash.sh", "['WA', 're']"), submission("crash.sh", "'rejected'")].concat(),
    );
    world.write("p/crash.sh", "exit 1").run("verify p").exits(0);
    world.write("p/crash.sh", "cat");
    world.run("verify p").exits(1).prints("expected WA or RE, got AC").prints("2 faults");
    world.edit("p/problem.toml", "'re'", "'crash'");
    world
        .run("verify p")
        .exits(2)
        .complains("problem.toml:5")
        .complains("\"crash\" is not a verdict");
}

#[test]
fn the_page_draws_every_case_and_keeps_names_as_text() {
    let world = problem(&submission("<b>.sh", "'WA'"));
    world.write("p/<b>.sh", "echo 2").case("p/cases/2", "2\n", "2\n").case(
        "p/cases/<i>\"",
        "3\n",
        "3\n",
    );
    world.run("verify p --report page.html").exits(0);
    let page = world.read("page.html");
    assert!(page.contains("<th>&lt;b&gt;.sh</thead>"), "{page}");
    let rows = page.lines().filter(|line| line.starts_with("<tr><th>"));
    let last_cells = rows.filter_map(|row| row.rsplit("<td class=\"").next());
    let cells: Vec<_> = last_cells.flat_map(|cell| cell.split('"').next()).collect();
    assert_eq!(cells, ["WA catch", "AC", "WA"]);
    assert_eq!(page.matches("<circle").count(), 6);
    assert!(page.contains("limit 2 s") && !page.contains("<i>") && !page.contains("<script"));
    world.run("verify p --report p/right.sh").exits(2).complains("is not a report");
}

#[test]
fn every_result_on_the_page_is_text_on_paper_and_on_a_phone() {
    let wrong: String = (0..7).map(|it| submission(&format!("wrong-{it}.sh"), "'WA'")).collect();
    let Some(world) = has("chromium").then(|| problem(&wrong)) else { return };
    let name = |number| format!("a-long-name-that-differs-only-at-its-end-{number}");
    for number in 2..=45 {
        world.case(
            &format!("p/cases/{}", name(number)),
            format!("{number}\n"),
            format!("{number}\n"),
        );
    }
    (0..7).for_each(|it| _ = world.write(&format!("p/wrong-{it}.sh"), "sed s/45/46/"));
    world.run("verify p --report page.html").exits(0);
    let mut page = Browser::open(&world, "page.html");
    page.shows(".summaries", &format!("Caught by {}: line 1: expected", name(45)));
    page.shows(".summaries", "0 / 100 points").shows("section", "WA: wrong answer");
    assert_eq!(page.texts(".catch").iter().filter(|it| it.starts_with("WA ")).count(), 7);
    assert_eq!(page.printed().lines().filter(|line| line.starts_with(&name(44))).count(), 2);

    // An A4 sheet is about 700 pixels wide, and nothing on it can scroll.
    page.resize(700).call("Emulation.setEmulatedMedia", serde_json::json!({ "media": "print" }));
    assert_eq!(page.value("document.documentElement.scrollWidth <= 700"), true);
    page.resize(390).call("Emulation.setEmulatedMedia", serde_json::json!({ "media": "screen" }));
    assert_eq!(page.value("document.documentElement.scrollWidth <= 390"), true);
    page.value("document.querySelector('.scroll').scrollLeft = 1000");
    let left = page.value("document.querySelector('tbody th').getBoundingClientRect().left");
    assert!(left.as_f64().unwrap() >= 0.0, "{left}");
}

#[test]
fn the_score_of_some_cases_is_not_compared_with_that_of_all() {
    let group =
        |name: &str| format!("[[group]]\nname = '{name}'\npoints = 5\ncases = ['{name}']\n");
    let listed = submission("one.sh", "'WA'\nscore = 5");
    let world = problem(&(group("1") + &group("2") + &listed));
    world.case("p/cases/2", "2\n", "2\n").write("p/one.sh", "echo 1");
    for selection in ["", "--case 1", "--case 2"] {
        world.run(&format!("verify p {selection}")).exits(0);
    }
}

#[test]
fn the_page_states_the_result_and_marks_what_was_stopped_or_not_checked() {
    let world = problem(&format!("[limits]\ntime = 0.1\n{}", submission("slow.sh", "'TLE'")));
    world.write("p/slow.sh", "while :; do :; done");
    world.run("verify p --report page.html").exits(0);
    let page = world.read("page.html");
    assert!(page.contains("All well: 1 problem verified") && page.contains("stopped after"));
    assert_eq!(page.matches("<circle").count(), 1);

    world.write("q/problem.toml", "version = 1\noops = 1\n");
    world.run("verify p q --report page.html").exits(2);
    let page = world.read("page.html");
    assert!(page.contains("1 problem could not be checked") && page.contains("oops"), "{page}");
}
