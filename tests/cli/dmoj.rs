//! DMOJ's problems.

use crate::world::{World, c_source, column};

/// The problem `p`, with the numbers from 1 to 3 in files of those names.
fn problem(config: &str) -> World {
    let world = World::new();
    for number in ["1", "2", "3"] {
        world.write(&format!("p/{number}"), number);
    }
    world.write("p/init.yml", config).write("odd.sh", "read n && echo $((n % 2 ? n : 0))");
    world
}

const ONE_CASE: &str = "test_cases: [{in: 1, out: 1, points: 10}]\n";

#[test]
fn batches_have_dependencies_and_a_failure_without_points_ends_it() {
    let [one, two, three] = [1, 2, 3].map(|number| format!("in: {number}, out: {number}"));
    let batches = format!(
        "test_cases:\n- {{batched: [{{{one}}}, {{{two}}}], points: 1}}\n- {{{three}, points: 2}}\n\
         - {{batched: [{{{one}}}], points: 4, dependencies: [1]}}\n\
         - {{batched: [{{{one}}}], points: 8}}"
    );
    let gated = format!("points: 5\ntest_cases: [{{{one}}}, {{{two}, points: 0}}, {{{three}}}]");
    let pretested = format!("pretest_test_cases: [{{{two}}}]\n{ONE_CASE}");
    for (config, score, most) in [(batches, 10, 15.0), (gated, 5, 10.0), (pretested, 0, 10.0)] {
        let report = problem(&config).expect("p odd.sh", "WA", "");
        assert_eq!(
            (&report["score"], &report["max_score"]),
            (&score.into(), &most.into()),
            "{config}"
        );
    }
}

#[test]
fn the_missing_limits_get_a_warning_until_they_are_given() {
    let world = problem(ONE_CASE);
    world.run("run p odd.sh").exits(0).complains("assuming 2 s and 256 MiB");
    assert_eq!(world.run("run p odd.sh -t 1 -m 64").exits(0).stderr, "");
}

#[test]
fn cases_are_found_by_their_names_in_the_archive() {
    let world = problem("archive: d.zip\ntest_cases: {case_points: [30, 70]}");
    let names = ["d.10.in", "d.10.out", "d.2.1.in", "d.2.1.out", "d.2.2.in", "d.2.2.out"];
    let entries: Vec<_> =
        names.into_iter().zip([b"1", b"1", b"3", b"3", b"2", b"2"].map(|text| &text[..])).collect();
    let report = world.zip("p/d.zip", &entries).judge("p odd.sh");
    assert_eq!(
        (column(&report["cases"], "name"), &report["score"]),
        ("d.2.1 d.2.2 d.10".into(), &70.into())
    );
}

#[test]
fn each_stock_checker_compares_in_its_own_way() {
    for (checker, printed, verdict) in [
        ("standard", r"1  2\n\n3", "AC"),
        ("standard", "1 2 3", "WA"),
        ("identical", r"1 2\n3\n", "AC"),
        ("identical", r"1 2\n3", "WA"),
        ("rstripped", r"1 2 \n3\n", "AC"),
        ("floats", r"1.001 2\n3", "WA"),
        ("{name: floatsabs, args: {precision: 2}}", r"1.001 2\n3", "AC"),
    ] {
        let world = problem(&format!("checker: {checker}\ntest_cases: [{{out: answer}}]"));
        world.write("p/answer", "1 2\r\n3").write("mine.sh", format!("printf '{printed}'"));
        world.expect("p mine.sh", verdict, "");
    }
}

#[test]
fn a_generator_gives_the_input_and_a_long_answer_in_one_run() {
    let world = problem(
        "generator: {source: g.c, flags: [-DLINES=99999]}\n\
         test_cases: [{generator_args: [7], generator_in: 2}]",
    );
    let body = r#"#include <stdio.h>
        int main(int n, char **v) {
            int first = getchar();
            for (int i = 0; i < 2 * LINES; i++)
                fprintf(i % 2 ? stdout : stderr, "%c%s %p\n", first, v[1], &n);
        }"#;
    world.write("p/g.c", body).expect("p -c cat", "AC", "");
    world.expect("p -c 'echo 1'", "WA", "27");
}

#[test]
fn bridged_programs_give_points_and_need_not_flush() {
    for (kind, said, score) in [("testlib", "points 4", 4.0), ("coci", "partial 1/4", 2.5)] {
        let keys =
            format!("files: c.sh, type: {kind}, args_format_string: \"'a b' {{output_file}}\"");
        let world = problem(&format!("checker: {{name: bridged, args: {{{keys}}}}}\n{ONE_CASE}"));
        world.write(
            "p/c.sh",
            format!("[ \"$1\" = 'a b' ] && grep -q 1 $2 && echo {said} >&2 && exit 7"),
        );
        assert_eq!(world.expect("p odd.sh", "AC", "")["score"], score);
    }
    let world = problem(&format!("interactive: {{files: i.c}}\n{ONE_CASE}"));
    world.c("p/i.c", r#"char reply; puts("3"); return read(0, &reply, 1) != 1 || reply != '3';"#);
    world.expect("p odd.sh", "AC", "");
}

#[test]
fn a_signature_grader_takes_the_place_of_the_submissions_main() {
    let world = problem(&format!("signature_grader: {{entry: e.c, header: h.h}}\n{ONE_CASE}"));
    world.write("p/h.h", "typedef int number; number one(void);");
    world.c("p/e.c", "#include \"h.h\"\nMAIN printf(\"%d\\n\", one());");
    world
        .write("mine.c", c_source("number one(void) { return 1; }\nMAIN return 9;"))
        .expect("p mine.c", "AC", "");
    world.write("bad.c", "\noops").expect("p bad.c", "CE", "bad.c:2:");
    world.run("run p odd.sh").complains("grader files only for c, cpp");
}

#[test]
fn what_would_be_misjudged_is_refused() {
    problem("").run("run p -c cat").exits(2).complains("expected a list of `test_cases`");
    for (config, words) in [
        ("custom_judge: j.py", "init.yml:2: `custom_judge` is not supported"),
        ("checker: c.py", "the checker `c.py`"),
        ("pretest_test_cases: [{in: 1, output: 1}]", "such as `in` and `out`"),
        ("checker: sorted", "the checker `sorted`"),
        ("checker: {name: bridged, args: {files: 1, type: peg}}", "the type `peg`"),
        ("archive: gone.zip", "there is no file `gone.zip`"),
    ] {
        problem(&format!("{ONE_CASE}{config}")).run("run p -c cat").exits(2).complains(words);
    }
}
