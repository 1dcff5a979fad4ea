//! The cases that editors and contest tools keep.

use serde_json::json;

use crate::world::{SUM, World, c_source, column, has};

const PROB: &str = "round/.cph/.A_Sum.c_0123456789abcdef0123456789abcdef.prob";

fn with_prob(changes: serde_json::Value) -> World {
    let world = World::new();
    let mut problem = json!({
        "name": "A. Sum", "timeLimit": 1500, "memoryLimit": 64, "srcPath": "C:\\A_Sum.c",
        "tests": [
            {"id": 1, "input": "2 3\r\n", "output": "5\r\n"},
            {"id": 2, "input": "", "output": ""},
            {"id": 3, "input": "1 1", "output": "2"},
        ],
    });
    problem.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    world.write(PROB, problem.to_string()).c("round/A_Sum.c", SUM);
    world
}

#[test]
fn cph_gives_its_cases_and_limits_and_scratch_files_do_not_count() {
    let world = with_prob(json!({}));
    for operands in ["round/A_Sum.c", "round round/A_Sum.c", &format!("{PROB} round/A_Sum.c")] {
        assert_eq!(column(&world.expect(operands, "AC", "")["cases"], "name"), "1 3");
    }
    world.write("round/input.txt", "1 1\n").write("round/output.txt", "stale\n");
    let report = world.expect("round/A_Sum.c", "AC", "");
    assert_eq!(
        (&report["time_limit_ms"], &report["memory_limit_kib"]),
        (&json!(1500.0), &json!(65536))
    );
    world.write(PROB, "{").run("run round/A_Sum.c").exits(2).complains(".prob");
}

#[test]
fn stress_works_beside_cph_and_saves_a_case_that_only_this_source_gets() {
    let world = with_prob(json!({}));
    let before = world.read(PROB);
    world.c("round/right.c", SUM).c("round/A_Sum.c", &SUM.replace("a + b", "a + b + (a == 7)"));
    world
        .run("stress round/A_Sum.c --reference round/right.c --input 'a: 1..9, b: 1..9' --save")
        .exits(1);
    let report = world.expect("round/A_Sum.c", "WA", "");
    assert_eq!(column(&report["cases"], "name"), "1 3 A_Sum-stress-1");
    assert_eq!(world.read(PROB), before);
}

#[test]
fn cphs_checker_decides_and_a_missing_one_is_named() {
    if !has("python3") {
        return;
    }
    let world = with_prob(json!({"customCheckerPath": "/home/ann/odd.py"}));
    world.run("run round/A_Sum.c").exits(2).complains("odd.py was not found");
    world.write("round/odd.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()) % 2 == 0)");
    assert_eq!(column(&world.judge("round/A_Sum.c")["cases"], "verdict"), "AC WA");
}

const SUITE: &str = "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch:\n  Float:\n    \
    relative_error: ~\n    absolute_error: 0.01\n\ncases:\n  \
    - name: sample1\n    in: |\n      2 3\n    \
    out: |\n      5.001\n\nextend:\n  - type: Text\n    path: \"./a\"\n    in: /in/*.txt\n    \
    out: /out/*.txt\n";

#[test]
fn cargo_compete_gives_its_cases_time_limit_and_tolerance() {
    let world = World::new();
    world
        .write("round/testcases/a.yml", SUITE)
        .write("round/src/bin/a.rs", "fn main() { println!(\"5\") }");
    world.expect("round/testcases/a.yml round/src/bin/a.rs", "AC", "");
    world
        .write("round/testcases/a/in/big.txt", "3 3\n")
        .write("round/testcases/a/out/big.txt", "6\n");
    let report = world.expect("round/src/bin/a.rs", "WA", "");
    assert_eq!(column(&report["cases"], "verdict"), "AC WA");
    assert_eq!(report["time_limit_ms"], 2500.0);
    world.edit("round/testcases/a.yml", "Float", "Checker");
    world.run("run round/src/bin/a.rs").exits(2).complains("a.yml:5: a `Checker` command");
    world.write("round/testcases/a.yml", "---\ntype: Interactive\ntimelimit: 2s\n");
    world.run("run round/src/bin/a.rs").exits(2).complains("is interactive");
    for (line, why) in [("type: batch", "a.yml:2: `batch` is not one of"), ("", "`type: Batch`")] {
        world.write("round/testcases/a.yml", SUITE.replace("type: Batch", line));
        world.run("run round/src/bin/a.rs").exits(2).complains(why);
    }
}

#[test]
fn each_source_gets_the_files_that_an_editor_named_after_it() {
    let world = World::new();
    for (source, case, answer) in [
        ("A1", "input0.txt", "output0.txt"),
        ("A", "input10.txt", "output10.txt"),
        ("Two Sums", "1.in", "1.ans"),
        ("old/A", "input0.txt", "output0.txt"),
    ] {
        world.write(&format!("{source}.c"), c_source(&format!("puts(\"{source}\");")));
        world.write(&format!("{source}_{case}"), "").write(&format!("{source}_{answer}"), source);
    }
    for source in ["A1.c", "A.c", "'Two Sums.c'", "old/A.c"] {
        let ran = world.run(&format!("run {source}")).exits(0).prints("1 of 1 passed");
        assert_eq!(ran.stderr, "");
    }
    world.c("Melon.c", SUM).run("run Melon.c").exits(2).complains("no case is named for Melon.c");
    world.case("extra", "", "?").run("run A.c").exits(0).complains("not run").complains("extra");
}

#[test]
fn plain_cases_beside_an_editors_are_used_or_named() {
    let world = World::new();
    world.c("a.c", SUM).c("a-hard.c", "");
    let cph = json!({"tests": [{"input": "1 2", "output": "3"}]});
    world.write(".cph/.a.c_0123456789abcdef0123456789abcdef.prob", cph.to_string());
    world.case("a", "2 2\n", "4\n").case("a-hard", "", "?").case("test/1", "3 3\n", "6\n");
    world.run("run a.c").exits(0).prints("2 of 2 passed").complains("and not test/1.in;");
    world.write(".cph/.a.c_0123456789abcdef0123456789abcdef.prob", "{\"tests\": []}");
    ["a.in", "a.ans", "a-hard.in", "a-hard.ans"]
        .iter()
        .for_each(|it| std::fs::remove_file(world.path(it)).unwrap());
    world.run("run a.c").exits(0).prints("1 of 1 passed");
}

#[test]
fn competitests_single_file_is_read() {
    let world = World::new();
    let cases = b"\x82\x00\x82\xa5input\xa32 3\xa6output\xa15\x01\x81\xa5input\xa31 1";
    world.write("a.testcases", cases).c("a.c", SUM);
    assert_eq!(column(&world.judge("")["cases"], "verdict"), "AC RAN");
}
