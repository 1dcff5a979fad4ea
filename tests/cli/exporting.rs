//! `export`: packages that judge as their problems do.

use std::process::Command;

use serde_json::{Value, json};

use crate::world::{PROJECT, Ran, World, has};

const VERSIONS: [&str; 2] = ["legacy", "2025-09"];

/// Exports `problem` in both versions, and holds each of `programs` to its verdict and its score.
#[track_caller]
fn assert_travels(world: &World, problem: &str, programs: &[String]) {
    let result = |problem: &str, program: &String| {
        let report = world.judge(&format!("{problem} {program}"));
        json!([
            program,
            report["verdict"],
            report["score"],
            report["max_score"],
            report["time_limit_ms"]
        ])
    };
    let results = |problem: &str| Value::from_iter(programs.iter().map(|own| result(problem, own)));
    let expected = results(problem);
    assert!(programs.len() >= 2 && !expected.to_string().contains("JE"), "{expected}");
    for out in ["legacy.zip", "2025-09"] {
        let version = out.trim_end_matches(".zip");
        world
            .run(&format!("export {problem} --to icpc --format-version {version} --out {out}"))
            .exits(0);
        assert_eq!(results(out), expected, "{version}");
    }
}

/// Every submission must get what the problem lists, and be listed in the package to get it.
/// The time limit is lowered, since the slow submissions would take most of the test's time.
fn assert_bundled_travels(id: &str) {
    let world = World::new();
    let results = |problem: &str| {
        let found = world.run(&format!("verify {problem} -t 0.4 --format json")).exits(0).json();
        let all = found["problems"][0]["submissions"].as_array().unwrap().clone();
        let named = all.into_iter().filter_map(|own| {
            let name = own["submission"].as_str()?.split_once('/')?.1.to_owned();
            // One that is too slow is listed for only a few cases, and has no score of its own.
            let score = if own["verdict"] == "TLE" { Value::Null } else { own["score"].clone() };
            Some((name, json!([own["verdict"], score])))
        });
        Value::from_iter(named)
    };
    let expected = results(id);
    let sources = std::fs::read_dir(format!("{PROJECT}/problems/{id}/submissions")).unwrap();
    assert_eq!(expected.as_object().unwrap().len(), sources.count());
    for version in VERSIONS {
        let line = format!("export {id} --to icpc --format-version {version} --out {version}");
        world.run(&line).exits(0).prints("the built-in solvers are left out: builtin:fast");
        assert_eq!(results(version), expected, "{version}");
    }
}

#[test]
fn a_plain_problem_travels() {
    assert_bundled_travels("hdu1010");
}

#[test]
fn a_problem_with_groups_and_a_checker_travels() {
    assert_bundled_travels("fewest-turns");
}

#[test]
fn an_interactive_problem_travels() {
    assert_bundled_travels("blind-maze");
}

#[test]
fn the_templates_travel() {
    for kind in ["plain", "checker", "interactive"] {
        let world = World::new();
        world.run(&format!("new p --kind {kind}")).exits(0);
        let programs =
            world.files("p/submissions").into_iter().map(|name| format!("p/submissions/{name}"));
        assert_travels(&world, "p", &Vec::from_iter(programs));
        world.run("verify legacy.zip 2025-09").exits(0);
    }
}

/// Four groups of two cases, in which the input is a number from 1 to 8 that is to be repeated.
fn scored(jury: &str) -> World {
    let world = World::new();
    let group = |name: &str, points: u32, cases: &str, rest: &str| {
        format!("[[group]]\nname = '{name}'\npoints = {points}\ncases = [{cases}]\n{rest}\n")
    };
    let groups = [
        group("whole", 10, "'1', '2'", ""),
        group("least", 20, "'3', '4'", "scoring = 'min'"),
        group("thirds", 40, "'4', '5', '6'", "scoring = 'sum'\nrequires = ['whole']"),
        group("last one", 30, "'7'", "requires = ['least', 'thirds']"),
    ];
    world.write("p/problem.toml", format!("version = 1\n{jury}\n{}", groups.concat()));
    for number in 1..=8 {
        world.case(&format!("p/cases/{number}"), format!("{number}\r\n"), format!("{number}\n"));
    }
    world
}

/// Programs that print `word` for one of the numbers.
fn saying(world: &World, word: &str, numbers: &[u32]) -> Vec<String> {
    let program = |number: &u32| {
        let name = format!("{word}-{number}.sh");
        world.write(&name, format!("read n; [ $n = {number} ] && echo {word} || echo $n"));
        name
    };
    numbers.iter().map(program).collect()
}

#[test]
fn groups_and_their_requirements_travel() {
    let world = scored("");
    assert_travels(&world, "p", &saying(&world, "no", &[0, 1, 3, 4, 6, 7, 8]));
}

#[test]
fn part_credit_travels_in_every_protocol() {
    for (settings, output, [full, half, none]) in [
        ("protocol = 'testlib'", "$2", ["exit 0", "echo points 0.5 >&2; exit 7", "exit 1"]),
        (
            "points = 'percent'",
            "$2",
            ["exit 0", "echo 'partially correct (50)'; exit 50", "exit 2"],
        ),
        ("points = 'absolute'", "$2", ["exit 0", "echo points 5 >&2; exit 7", "exit 1"]),
        ("protocol = 'cms'", "$3", ["echo 1", "echo 0.5", "echo 0"]),
        (
            "protocol = 'icpc'",
            "",
            ["exit 42", "echo 0.5 > $3/score_multiplier.txt; exit 42", "exit 43"],
        ),
    ] {
        let world = scored(&format!("[checker]\nprogram = 'check.sh'\n{settings}"));
        let script =
            format!("case $(cat {output}) in half) {half};; no) {none};; *) {full};; esac");
        world.write("p/check.sh", script);
        let programs = [saying(&world, "half", &[1, 3, 5]), saying(&world, "no", &[4])];
        assert_travels(&world, "p", &programs.concat());
    }
}

#[test]
fn an_export_can_be_exported_again() {
    let world = scored("[checker]\nprogram = 'check.sh'\nprotocol = 'cms'");
    world.write("p/check.sh", "case $(cat $3) in half) echo 0.5;; no) echo 0;; *) echo 1;; esac");
    world.run("export p --to icpc --format-version 2025-09 --out first").exits(0);
    let programs = [saying(&world, "half", &[3, 5]), saying(&world, "no", &[6])];
    assert_travels(&world, "first", &programs.concat());
}

#[test]
fn part_credit_from_an_interactor_travels_or_is_named() {
    let world = scored("[interactor]\nprogram = 'talk.sh'");
    let talk = "cat $1; read reply; [ $reply != half ] && exit; echo 0.5 >&2; exit $((3 + 4))";
    world.write("p/talk.sh", format!("# Two points.\n{talk}"));
    world
        .run("export p --to icpc --out old")
        .exits(0)
        .prints("if your interactor gives part credit");
    world.run("export p --to icpc --format-version 2025-09 --out new").exits(0);
    let score = |problem: &str| {
        world.judge(&format!("{problem} {}", saying(&world, "half", &[3])[0]))["score"].clone()
    };
    assert_eq!([score("p"), score("new")], [90, 90]);
}

#[test]
fn a_wrong_solution_is_never_filed_as_accepted() {
    let world = scored("[[submission]]\nprogram = 'no-8.sh'\nexpect = 'WA'");
    saying(&world, "no", &[8]);
    world.write("p/no-8.sh", world.read("no-8.sh"));
    world
        .run("export p --to icpc --out out")
        .exits(0)
        .prints("no-8.sh is left out, because it is wrong, but");
    assert!(!world.path("out/submissions").exists());
}

#[test]
fn validators_are_told_a_group_with_a_blank_in_its_name() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.case("p/1", "1\n", "1\n").write("p/valid.sh", r#"[ "$2" = "Subtask 1" ]"#).write(
        "p/problem.toml",
        "version = 1\ninput = 'n: 1..9'\n[[validator]]\nprogram = 'valid.sh'\n\
         [[group]]\nname = 'Subtask 1'\npoints = 5\ncases = ['1']\nwhere = 'n < 5'",
    );
    world.run("export p --to icpc --out out").exits(0);
    world.run("verify out").exits(0).prints("inputs are valid");
    world.write("out/data/secret/1-Subtask_1/1-1.in", "6\n").run("verify out").exits(1);
}

#[test]
fn a_testlib_interactor_checker_and_validator_travel_with_their_headers() {
    let world = World::new();
    world.write(
        "p/problem.toml",
        "version = 1\n[interactor]\nprogram = 'jury/talk.c'\n[checker]\nprogram = 'jury/check.c'\n\
         [[validator]]\nprogram = 'valid.sh'\n[[group]]\nname = 'g'\npoints = 5\ncases = ['1']\n",
    );
    world.write("p/common/codes.h", "enum { RIGHT, WRONG };\n").case("p/cases/1", "4\n", "8\n");
    let start =
        "#include \"../common/codes.h\"\nMAIN int a, b; fscanf(fopen(argv[1], \"r\"), \"%d\", &a);";
    world.c(
        "p/jury/talk.c",
        &format!(
            r#"{start} printf("%d\n", a); fflush(stdout);
        if (scanf("%d", &b) != 1) return WRONG; fprintf(fopen(argv[2], "w"), "%d", b);"#
        ),
    );
    world.c(
        "p/jury/check.c",
        &format!(
            r#"{start} fscanf(fopen(argv[2], "r"), "%d", &b);
        return b == 2 * a ? RIGHT : WRONG;"#
        ),
    );
    world.write("p/valid.sh", r#"read n; [ "$*" = "--group g" ] && [ $n -lt 5 ]"#);
    let programs =
        [("right", "$((n * 2))"), ("wrong", "$n"), ("rude", "what")].map(|(name, reply)| {
            world.write(&format!("{name}.sh"), format!("read n; echo {reply}"));
            format!("{name}.sh")
        });
    assert_travels(&world, "p", &programs);
    world.run("verify legacy.zip 2025-09").exits(0).prints("inputs are valid");
    world
        .write("2025-09/data/secret/1-g/1-1.in", "5\n")
        .run("verify 2025-09")
        .exits(1)
        .prints("not valid");
}

#[test]
fn a_testlib_checker_is_not_given_the_flags_that_bapctools_adds() {
    let world = World::new();
    world.write("p/problem.toml", "version = 1\n[checker]\nprogram = 'check.sh'\n");
    world.write("p/check.sh", "[ $# = 3 ] || exit 3; cmp -s $2 $3").case("p/cases/1", "4", "8");
    world.run("export p --to icpc --format-version 2025-09 --out q").exits(0);
    let script = "./build && echo 8 > 8 && ./run 8 8 . case_sensitive space_change_sensitive < 8";
    let mut check = Command::new("sh");
    check.args(["-c", script]).current_dir(world.path("q/output_validator"));
    assert_eq!(check.status().unwrap().code(), Some(42));
}

#[test]
fn comparisons_travel_and_the_rest_is_named() {
    let world = World::new();
    world.write(
        "p/problem.toml",
        "version = 1\n[compare]\ntolerance = 1e-3\nmode = 'lines'\n\
         [limits.language.java]\ntime = 9\n\
         [[checker_test]]\ninput = ''\noutput = 'a'\nanswer = 'b'\nexpect = 'WA'\n",
    );
    world.case("p/cases/é 1", "", "Yes 0.5\n");
    let programs = ["Yes 0.5001", "yes 0.5", "Yes 0.6"].map(|output| format!("-c 'echo {output}'"));
    assert_travels(&world, "p", &programs);
    world.run("verify 2025-09").exits(0).prints("1 self-test passed");
    let named = world.run("export p --to icpc --out again --format json").json()["not_exported"]
        .to_string();
    for words in
        ["line by line", "limits for java", "1 self-test", "no statement", "no accepted source"]
    {
        assert!(named.contains(words), "{words} in {named}");
    }
}

#[test]
fn nothing_is_written_over_and_no_broken_package_is_made() {
    let world = World::with_sum();
    world.write("taken/mine.txt", "mine").write("taken.zip", "mine");
    for out in ["taken", "taken.zip"] {
        world
            .run(&format!("export sum --to icpc --out {out}"))
            .exits(2)
            .complains("already exists");
    }
    world.run("export sum --to icpc --out new --input 'a b: 5..9'").exits(2).complains("not valid");
    world.executable("check", "", &[]);
    world.run("export sum --to icpc --out new --checker check").exits(2).complains("has no source");
    world
        .write("sum/2.in", "1 1\n")
        .run("export sum --to icpc --out new")
        .exits(2)
        .complains("no answer for 2");
    assert!(!world.path("new").exists() && world.read("taken.zip") == "mine");
}

/// Prints the names of the inputs that the validator refuses.
const DRIVER: &str = "import io, sys
code = compile(open(sys.argv[1]).read(), 'validator', 'exec')
for name in sys.argv[2:]:
    sys.stdin = io.TextIOWrapper(open(f'all/{name}.in', 'rb'))
    try:
        exec(code, {})
    except SystemExit as end:
        print(name if end.code == 43 else '')";

/// `input`, and small changes of it.
fn mutations(input: &str, state: &mut u64) -> Vec<String> {
    let mut below = |bound: usize| {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (*state >> 33) as usize % bound
    };
    let mut mutated = |_| {
        let (at, other) = (below(input.len()), below(input.len()));
        let new = ["", "0", "1", "2", "9", "-", " ", "\n", ".", &input[other..=other]][below(10)];
        format!("{}{new}{}", &input[..at], &input[at + below(4).min(1)..])
    };
    (0..25).map(&mut mutated).chain([input.to_owned()]).collect()
}

#[test]
fn the_exported_validator_agrees_with_the_description() {
    if !has("python3") {
        return;
    }
    let constructs = include_str!("../../src/input/description/tests/constructs.txt").lines();
    let manual = include_str!("../../docs/input-language.md").split("```description\n").skip(1);
    let of_manual = manual.flat_map(|rest| rest.split("```").next());
    let (mut state, mut counts) = (1, [0, 0]);
    for description in constructs.filter(|line| !line.starts_with(' ')).chain(of_manual) {
        let world = World::new();
        let input = shlex::try_quote(description).unwrap();
        world.script("quiet", "").write("all/.keep", "").write("p/.keep", "");
        world.run(&format!("gen p --input {input} --reference quiet --seed 7 --count 14")).exits(0);
        world.run(&format!("export p --input {input} --to icpc --out out")).exits(0);
        let seeds = world.files("p").into_iter().filter(|name| name.ends_with(".in"));
        let seeds = seeds.map(|name| world.read(&format!("p/{name}")));
        let short = seeds.filter(|input| (1..400).contains(&input.len()));
        let inputs: Vec<_> = short.flat_map(|input| mutations(&input, &mut state)).collect();
        let names: Vec<_> = (0..inputs.len()).map(|number| number.to_string()).collect();
        names
            .iter()
            .zip(&inputs)
            .for_each(|(name, input)| _ = world.case(&format!("all/{name}"), input, ""));
        let ours = world.run(&format!("verify all --input {input}")).stdout;
        let mut python = world.prepare(Command::new("python3"));
        python.args(["-c", DRIVER, "out/input_validators/description.py"]).args(&names);
        let theirs = Ran::of(python.spawn().unwrap()).exits(0).stdout;
        for ((name, input), line) in names.iter().zip(&inputs).zip(theirs.lines()) {
            let is_refused = ours.contains(&format!("the input of {name} is not valid"));
            assert_eq!(!line.is_empty(), is_refused, "{description}\n{input:?}");
            counts[usize::from(is_refused)] += 1;
        }
    }
    assert!(counts.iter().all(|count| *count > 500), "{counts:?}");
}

#[test]
fn what_domjudge_cannot_do_is_listed_and_a_plain_checker_stays_plain() {
    let world = scored("[checker]\nprogram = 'check.sh'");
    world.write("p/check.sh", "cmp -s $2 $3");
    world.run("export p --to icpc --out plain").exits(0).prints("points only from version 10");
    assert!(world.read("plain/problem.yaml").contains("validation: \"custom\""));
    world.write("p/check.sh", "echo points 0.5 >&2; exit 7");
    world.run("export p --to icpc --out credit").exits(0).prints("DOMjudge 8.3 cannot judge");
    assert!(world.read("credit/problem.yaml").contains("custom score"));
}

#[test]
fn an_export_removes_the_draft_that_a_killed_one_left() {
    let world = World::new();
    for number in 0..3000 {
        world.case(&format!("p/{number}"), "1\n", "1\n");
    }
    let drafts = || {
        let entries = std::fs::read_dir(world.path("")).unwrap().flatten();
        entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".grader")).count()
    };
    // The export may finish before the signal arrives. Then it is tried again.
    while drafts() == 0 {
        let _ = std::fs::remove_dir_all(world.path("out"));
        let mut exporting = world.spawn("export p --to icpc --out out");
        while drafts() == 0 && exporting.try_wait().unwrap().is_none() {}
        exporting.kill().unwrap();
        exporting.wait().unwrap();
    }
    world.run("export p --to icpc --out again").exits(0);
    assert_eq!(drafts(), 0);
}
