//! The finer rules of the ICPC format, each on a tiny package.

use crate::world::{World, has};

const MODERN: &str = "problem_format_version: 2025-09\nname: X\nlimits: {time_limit: 2}\n";

/// The package `p`, whose one case is answered by `echo.sh`.
pub fn package(config: &str) -> World {
    let world = World::new();
    world.write("p/problem.yaml", config).case("p/data/secret/1", "1\n", "1\n");
    world.write("echo.sh", "cat").write("p/submissions/accepted/echo.sh", "cat");
    world
}

pub fn modern(more: &str) -> World {
    package(&format!("{MODERN}{more}"))
}

#[test]
fn a_key_with_nothing_after_it_is_absent() {
    let world = package("name: X\nlimits:\n#  memory: 1\nconstants:\nvalidator_flags:\n");
    world.expect("p echo.sh", "AC", "");
}

#[test]
fn constants_and_arguments_stay_as_they_were_typed() {
    let world = modern("constants: {a: 1e9, b: 1_000, c: 0.10, d: n}\n");
    world.write("p/data/secret/1.yaml", "args: [y, n, 007, 1e3]");
    world.write("p/data/secret/1.ans", "1e9 1_000 0.10 n y n 007 1e3\n");
    world.write("p/submissions/accepted/echo.sh", "echo {{a}} {{b}} {{c}} {{d}} \"$@\"");
    world.expect("p", "AC", "");
}

#[test]
fn a_glob_may_have_blanks_in_its_braces() {
    let world = modern("");
    world.case("p/data/secret/2", "2\n", "2\n").write("p/submissions/wrong_answer/w.sh", "echo 1");
    let rules = "wrong_answer/w.sh:\n  'secret/{2, 1}':\n    required: [AC]\n";
    world.write("p/submissions/submissions.yaml", rules).run("verify p").exits(0);
}

#[test]
fn a_build_script_may_lack_its_first_line_and_use_chmod_or_make() {
    let scripted = "cat > run <<X\n#!/bin/sh\nexit 42\nX\nchmod +x run build && ./run; [ $? = 42 ]";
    for build in [scripted, "cc -o run v.c", "#!/bin/sh\nmake"] {
        if has("make") {
            let world = modern("");
            world.write("p/output_validator/v.c", "int main() { return 42; }");
            world.write("p/output_validator/Makefile", "run: v.c\n\tcc -o run v.c\n");
            world.write("p/output_validator/build", build).expect("p -c true", "AC", "");
        }
    }
}

#[test]
fn included_data_is_in_the_working_folder_and_an_included_library_is_not_started() {
    let world = modern("");
    world
        .write("p/include/default/words/a.txt", "1\r\n")
        .write("p/include/default/lib.sh", "echo 2");
    world.write("words.sh", "[ $(wc -c < words/a.txt) = 3 ] && cat words/a.txt");
    world.expect("p words.sh", "AC", "");
}

#[test]
fn validators_get_their_own_data_files_and_the_cases() {
    let world = modern("");
    world.write("p/data/secret/1.files/extra.txt", "x").write("p/output_validator/words.txt", "x");
    world.write("p/input_validators/a.sh", "cat extra.txt && exit 42");
    let check = "cat $(dirname $0)/words.txt || exit 1; cmp -s - $2 && exit 42; exit 43";
    world.write("p/output_validator/v.sh", check);
    world.run("verify p").exits(0).prints("inputs are valid");
}

fn scored(top_settings: &str) -> World {
    let world = package("type: scoring");
    world.write("p/data/testdata.yaml", top_settings).case("p/data/secret/2", "2\n", "2\n");
    world
}

#[test]
fn ignore_sample_drops_the_samples_verdict_too() {
    for on_reject in ["continue", "break"] {
        let world = scored(&format!("on_reject: {on_reject}\ngrader_flags: ignore_sample"));
        world.case("p/data/sample/1", "1\n", "2\n");
        assert_eq!(world.expect("p echo.sh", "AC", "")["score"], 2);
        world.run("verify p").exits(0);
    }
}

#[test]
fn the_worst_error_counts_unless_the_first_is_asked_for() {
    for (flags, verdict, status) in
        [("", "RE", 0), ("no_errors", "RE", 0), ("first_error", "WA", 1)]
    {
        for kind in ["scoring", "pass-fail"] {
            let world = scored(&format!("on_reject: continue\ngrader_flags: {flags}"));
            world.write("p/problem.yaml", format!("type: {kind}"));
            world.write("p/submissions/run_time_error/r.sh", "read x; echo 9; [ $x = 1 ]");
            world.expect("p p/submissions/run_time_error/r.sh", verdict, "");
            world.run("verify p").exits(status);
        }
    }
}

#[test]
fn a_rejected_legacy_submission_has_no_score() {
    assert_eq!(scored("on_reject: continue").expect("p -c 'echo 1'", "WA", "")["score"], 0);
    let lenient = scored("on_reject: continue\ngrader_flags: accept_if_any_accepted");
    assert_eq!(lenient.judge("p -c 'echo 1'")["score"], 1);
}

#[test]
fn feedback_files_last_from_pass_to_pass() {
    let world = modern("type: [scoring, multi-pass]\n");
    let first_pass = "touch $3/state; echo 2 > $3/nextpass.in; echo 0.25 > $3/score_multiplier.txt";
    let validator =
        format!("[ -e $3/state ] || {{ {first_pass}; exit 42; }}; grep -q 2 && exit 42");
    world.write("p/output_validator/v.sh", validator + "; exit 43");
    assert_eq!(world.expect("p echo.sh", "AC", "")["score"], 25);
    world.expect("p -c true", "WA", "pass 2");
}

#[test]
fn input_validators_see_the_bytes_as_they_are_stored() {
    let world = modern("");
    world.write("p/input_validators/a.sh", "[ $(wc -c) = 2 ] && exit 42; exit 43");
    world.write("p/data/invalid_input/crlf.in", "1\r\n").run("verify p").exits(0);
    world.write("p/data/secret/1.in", "1\r\n").run("verify p").exits(1).prints("is not valid");
}

#[test]
fn students_see_neither_a_secret_input_nor_the_judges_message() {
    let world = modern("type: interactive\n");
    world.write("p/output_validator/v.sh", "exit 42");
    world.case("p/data/sample/1", "SECRET\n", "").write("p/data/sample/1.interaction", "<hello\n");
    assert!(!world.run("show p").exits(0).prints("<hello").stdout.contains("SECRET"));
    let for_judges = "echo JUDGE ONLY > $3/judgemessage.txt; exit 43";
    let for_both = format!("echo for the team > $3/teammessage.txt; {for_judges}");
    world.write("class/ann.sh", "echo 1");
    for (validator, full_feedback) in [(&*for_both, true), (for_judges, false)] {
        world.write("p/output_validator/v.sh", validator);
        world.write("p/data/sample/test_group.yaml", format!("full_feedback: {full_feedback}"));
        world.run("grade p --submissions class --out out").exits(0);
        let feedback = world.read("out/feedback/ann.txt");
        assert_eq!(feedback.contains("for the team"), full_feedback, "{feedback}");
        assert!(!feedback.contains("JUDGE") && world.read("out/results.json").contains("JUDGE"));
    }
}

#[test]
fn a_package_is_built_as_its_judge_builds_it_unless_the_user_says_otherwise() {
    if has("g++") {
        let world = modern("");
        let source =
            "#include <cstdio>\nint main() { std::printf(\"%d\", __cplusplus > 202002L); }";
        world.write("a.cpp", source).expect("p a.cpp", "AC", "");
        world.expect("p/data a.cpp", "WA", "");
        world.write("grader.toml", "[languages.cpp]\nflags = '-std=c++17'");
        world.expect("p a.cpp", "WA", "");
    }
}

#[test]
fn verify_shows_the_verdicts_from_which_no_time_limit_follows() {
    let world = package("name: X\n");
    world.write("p/submissions/accepted/echo.sh", "echo broken");
    world.run("verify p").exits(1).prints("no accepted submission passes a case").prints("WA");
    world.run("run p echo.sh").exits(2).complains("set a limit with --time-limit");
}

#[test]
fn a_partly_accepted_submission_may_fail_a_group() {
    let world = modern("type: scoring\n");
    world
        .case("p/data/secret/2", "2\n", "2\n")
        .write("p/submissions/partially_accepted/a.sh", "echo 1");
    world.run("verify p").exits(0).prints("partially_accepted/a.sh");
}

#[test]
fn a_template_among_the_validators_is_no_program() {
    let world = package("validation: custom\n");
    world
        .write("p/output_validators/v/v.sh", "exit 42")
        .write("p/output_validators/v.ctd.template", "");
    world.expect("p -c true -t 2", "AC", "");
}

#[test]
fn constants_reach_the_statement_and_the_examples_in_every_command() {
    let world = modern("constants: {answer: 1}\n");
    world.write("p/statement/problem.en.md", "Always print {{answer}}.\n");
    world.c("p/submissions/accepted/a.c", r#"printf("%d\n", {{answer}});"#);
    world.run("show p").exits(0).prints("Always print 1.");
    world.expect("p p/submissions/accepted/a.c", "AC", "");
    world.run("explain p p/submissions/accepted/a.c").exits(0);
    world.run("export p --to icpc --out out").exits(0);
    assert!(world.files("out").iter().all(|it| !world.read(&format!("out/{it}")).contains("{{")));
    // A contestant cannot read the constants.
    world.write("a.c", world.read("p/submissions/accepted/a.c")).expect("p a.c", "CE", "");
}

#[test]
fn an_example_with_its_own_scripts_is_verified_by_them() {
    let world = modern("");
    world.write("p/submissions/accepted/own/build", "#!/bin/sh\nprintf '#!/bin/sh\\ncat' > run");
    world.edit("p/submissions/accepted/own/build", "> run", "> run; chmod +x run");
    world.run("verify p").exits(0).prints("accepted/own");
    world.expect("p p/submissions/accepted/own", "AC", "");
}

#[test]
fn a_language_that_the_package_does_not_allow_is_refused() {
    let world = modern("languages: [c, ada]\n");
    world.c("a.c", r#"puts("1");"#).expect("p a.c", "AC", "");
    world.expect("p echo.sh", "CE", "hand in C or ada");
    world.expect("p echo.sh --languages shell", "AC", "");
    world.expect("p -c cat", "AC", "");
}
