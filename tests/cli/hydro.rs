//! Hydro's problems.

use crate::world::{World, column};

/// The export `p`, whose cases hold the numbers from 1, each its own answer.
fn export(config: &str, names: &[&str]) -> World {
    let world = World::new();
    for (name, number) in names.iter().zip(1..) {
        for extension in ["in", "out"] {
            world.write(&format!("p/testdata/{name}.{extension}"), format!("{number}\n"));
        }
    }
    world.write("p/problem.yaml", "pid: P1\ntitle: Echo\n").write("p/testdata/config.yaml", config);
    world.write("odd.sh", "read n; echo $((n % 2 ? n : 0))");
    world
}

fn listed(name: &str) -> String {
    format!("cases: [{{input: {name}.in, output: {name}.out}}]")
}

#[test]
fn it_opens_from_the_root_and_from_the_test_data() {
    let world = export("# limits\rtime: 1500\r\nmemory: 64m\nfilename: e", &["1"]);
    for name in ["p", "p/testdata"] {
        let report = world.expect(&format!("{name} -c 'cp e.in e.out'"), "AC", "");
        let facts =
            ["problem", "time_limit_ms", "memory_limit_kib"].map(|key| report[key].to_string());
        assert_eq!(facts, ["\"p\"", "1500.0", "65536"]);
    }
}

#[test]
fn points_are_whole_and_follow_the_names_or_the_list() {
    let [one, two, three] = ["1", "2", "3"].map(listed);
    let required = format!(
        "subtasks:\n- {{score: 10, {one}}}\n- {{id: 5, {two}}}\n- {{id: 7, if: [5], {three}}}"
    );
    let best = "subtasks:\n- {id: 1, score: 20, type: max}\n- {id: 2, score: 80}";
    for (config, names, score) in [
        ("", ["a1", "a2", "a3"], 67),
        ("", ["a1-1", "a1-2", "a2-1"], 50),
        (best, ["a1-1", "a1-2", "a2-1"], 100),
        (&required, ["1", "2", "3"], 10),
    ] {
        assert_eq!(export(config, &names).judge("p odd.sh")["score"], score, "{config} {names:?}");
    }
}

#[test]
fn a_subtask_has_its_own_limits_until_the_user_gives_some() {
    let [one, two] = ["1", "2"].map(listed);
    let world =
        export(&format!("time: 5s\nsubtasks:\n- {{memory: 16m, {one}}}\n- {{{two}}}"), &["1", "2"]);
    world.c(
        "big.c",
        "volatile char *p = malloc(64 << 20); \
         for (int i = 0; i < 64 << 20; i += 512) p[i] = 1; putchar(getchar());",
    );
    assert_eq!(column(&world.judge("p big.c")["cases"], "verdict"), "MLE AC");
    world.expect("p big.c -m 200", "AC", "");
}

#[test]
fn each_kind_of_checker_is_read_in_its_own_way() {
    for (kind, checker, printed, verdict, score) in [
        ("default", "", " 1", "WA", 0),
        ("default", "", "1 ", "AC", 100),
        ("strict", "", "1 ", "WA", 0),
        ("testlib", "cmp -s $2 $3", "1", "AC", 100),
        ("testlib", "echo wrong answer no >&2", "1", "WA", 0),
        ("testlib", "echo points 0.555 >&2; exit 7", "1", "AC", 55),
        ("testlib", "echo 'partially correct (40) so-so' >&2; exit 90", "1", "AC", 40),
        ("hustoj", "grep -q 7 $3 || exit 5", "7", "AC", 100),
        ("qduoj", "grep -q 7 $2 || exit 5", "1", "WA", 0),
        ("kattis", "grep -q 7 && exit 42", "7", "AC", 100),
    ] {
        let world = export(&format!("checker_type: {kind}\nchecker: {{file: c.sh}}"), &["1"]);
        world.write("p/testdata/c.sh", checker).write("mine.sh", format!("echo '{printed}'"));
        assert_eq!(world.expect("p mine.sh", verdict, "")["score"], score, "{kind} {checker}");
    }
    export("checker_type: testlib\nchecker: rcmp4", &["1"]).expect("p -c 'echo 1.00001'", "AC", "");
}

#[test]
fn an_interactor_talks_to_the_submission() {
    let world = export("type: interactive\ninteractor: i.sh", &["1"]);
    world.write(
        "p/testdata/i.sh",
        "cat $1; read n; [ $n = 1 ] && echo ok fine >&2 || echo wrong answer no >&2",
    );
    world.expect("p odd.sh", "AC", "");
    world.expect("p -c 'echo 2'", "WA", "");
}

#[test]
fn what_would_be_misjudged_is_refused() {
    for (config, words) in [
        ("time: 1s\ntype: communication", "config.yaml:2: the type `communication`"),
        ("checker_type: lemon", "the checker type `lemon`"),
        ("checker_type: testlib", "this needs `checker`"),
        ("multi_pass: 2", "`multi_pass` is not supported"),
        ("user_extra_files: [compile.sh]", "compile.sh is not supported"),
        (&listed("../x"), "lies outside"),
        (&listed("9"), "there is no file `9.in`"),
    ] {
        export(config, &["1"]).run("run p -c cat").exits(2).complains(words);
    }
}

#[test]
fn only_the_listed_languages_are_allowed() {
    let world = World::new();
    world.case("p/1", "1\n", "1\n").write("p/config.yaml", "time: 1s\nlangs: [cc.cc17, bash]\n");
    world.write("a.sh", "cat").expect("p a.sh", "AC", "");
    world.c("a.c", "").expect("p a.c", "CE", "hand in C++ or shell");
}
