//! Reading `problem.toml`.

use crate::world::{SUM, World};

#[test]
fn a_descriptor_saved_on_windows_reads_like_a_clean_one() {
    let world = World::with_sum();
    world.c("sum/right.c", SUM);
    world.write(
        "sum/Problem.TOML",
        "\u{feff}version = 1\r\n\r\nreference = 'right.c'\r\ninput = '''\r\na b: 1..9\r\n\
         '''\r\n[limits]\r\ntime = '1.5 S'\r\n",
    );
    assert_eq!(world.expect("sum", "AC", "")["time_limit_ms"], 1500.0);
    world.run("verify sum").exits(0).prints("inputs are valid");
}

#[test]
fn each_mistake_is_shown_with_its_line() {
    let world = World::with_sum();
    for (text, line, words) in [
        ("version = 1\n[limits]\nmemroy = 5", 3, "unknown key `memroy`; did you mean `memory`?"),
        ("version = 1\n[compare]\nmode = 'token'", 3, "did you mean `tokens`?"),
        ("version = 1\n[limits]\ntime = 'fast'", 3, "not a time"),
        ("version = 1\n[limits]\ntime = -1", 3, "between 1 ms"),
        ("\nversion = 2\nnew_key = 1", 2, "a newer grader"),
        ("title = 'x'", 1, "version = 1"),
        ("version = 1\ntitle = 'open", 2, ""),
        ("version = 1\nreference = 'gone.c'", 2, "no such file"),
        ("version = 1\nreference = 'builtin:fast'", 2, "no built-in solvers"),
        ("version = 1\ninput = '''\nn: 1..9\na[m]: 1..9\n'''", 4, "`m`"),
        (
            "version = 1\n[[group]]\nname = 'g'\npoints = 1\ncases = ['big-*']",
            5,
            "no case matches `big-*`",
        ),
        (
            "version = 1\n[[group]]\nname = 'g'\npoints = 1\ncases = ['1']\nrequires = ['g']",
            6,
            "no earlier group",
        ),
        ("version = 1\n[[generate]]\nname = 'g'", 3, "need a `reference`"),
    ] {
        world
            .write("sum/problem.toml", text)
            .run("show sum")
            .exits(2)
            .complains(&format!("sum/problem.toml:{line}:"))
            .complains(words);
    }
}

#[test]
fn the_schema_describes_the_descriptor() {
    let schema = World::new().run("schema").exits(0).json();
    assert_eq!(
        (&schema["required"], &schema["additionalProperties"]),
        (&serde_json::json!(["version"]), &false.into())
    );
    assert!(
        schema["definitions"]["LimitsTable"]["properties"]["time"]["description"]
            .as_str()
            .unwrap()
            .contains("CPU time")
    );
}

#[test]
fn only_a_near_spelling_of_a_key_is_suggested() {
    let world = World::with_sum();
    for key in ["exit_code", "whitelist", "test", "points"] {
        world.write("sum/problem.toml", format!("version = 1\n{key} = 1\n"));
        let ran = world.run("show sum").exits(2).complains("expected one of `version`, `title`");
        assert!(!ran.stderr.contains("did you mean"), "{}", ran.stderr);
    }
    world.write("sum/problem.toml", "version = 1\nrefrence = 1\n");
    world.run("show sum").exits(2).complains("did you mean `reference`");
}

#[test]
fn a_group_may_list_thousands_of_cases_by_name() {
    let world = World::new();
    for number in 0..3000 {
        world.write(&format!("p/{number}.in"), "");
    }
    let names: Vec<_> = (1..3000).map(|number| number.to_string()).collect();
    let group = format!("[[group]]\nname = 'g'\npoints = 1\ncases = {names:?}\n");
    world.write("p/problem.toml", format!("version = 1\n{group}"));
    world.run("show p").exits(0).prints("2999 cases");
}

#[test]
fn an_interactive_problem_without_an_interactor_says_so() {
    let world = World::new();
    world.c("main.c", "").write(
        "problem.toml",
        "version = 1\n\n# This problem is interactive. Write an interactor, and name it here:\n\
         # [interactor]\n",
    );
    world.run("run main.c").exits(2).complains("has no interactor").complains("--paste");
}
