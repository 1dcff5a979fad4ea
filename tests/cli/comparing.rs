//! Output against answer. The judged program is `cat`, so each case's input is its output.

use crate::world::{World, column};

fn verdicts(answer: &[u8], outputs: &[&[u8]], flags: &str) -> (String, Vec<String>) {
    let world = World::new();
    for (index, output) in outputs.iter().enumerate() {
        world.case(&format!("t/{index}"), output, answer);
    }
    let cases = &world.judge(&format!("t --command cat --raw-input {flags}"))["cases"];
    (
        column(cases, "verdict"),
        cases
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["message"].as_str().unwrap().to_owned())
            .collect(),
    )
}

#[test]
fn each_mode_tolerates_its_own_kinds_of_spacing() {
    let outputs: [&[u8]; 4] = [b"4 7 \r\n", b"4 7", b"4\n7\n", b"4 7 9\n"];
    assert_eq!(verdicts(b"4 7\n", &outputs, "").0, "AC AC AC WA");
    assert_eq!(verdicts(b"4 7\n", &outputs, "--compare lines").0, "AC AC WA WA");
    let (exact, messages) = verdicts(b"4 7\n", &outputs, "--compare exact");
    assert_eq!(exact, "WA WA WA WA");
    assert_eq!(
        messages
            .iter()
            .map(|message| message.contains("only whitespace differs"))
            .collect::<Vec<_>>(),
        [true, true, true, false]
    );
}

#[test]
fn letter_case_matters_unless_ignored_and_is_named() {
    let (verdict, messages) = verdicts(b"a yes\n", &[b"a YES\n"], "");
    assert_eq!(
        (&*verdict, &*messages[0]),
        ("WA", "line 1, column 3: expected \"yes\", got \"YES\" (only letter case differs)")
    );
    assert_eq!(verdicts(b"yes\n", &[b"YES\n"], "--ignore-case").0, "AC");
}

#[test]
fn an_answer_saved_on_windows_counts_as_the_clean_one_except_when_exact() {
    for (mode, verdict) in [("tokens", "AC WA"), ("lines", "AC WA"), ("exact", "WA WA")] {
        assert_eq!(
            verdicts(
                b"\xEF\xBB\xBF4 7\r\n8\r\n",
                &[b"4 7\n8\n", b"5 7\n8\n"],
                &format!("--compare {mode}")
            )
            .0,
            verdict
        );
    }
}

#[test]
fn odd_bytes_are_wrong_and_shown_escaped() {
    let (verdict, messages) = verdicts(b"8\n", &[b"8\xfe", b"8\0z", b"\x1b[31m8"], "");
    assert_eq!(verdict, "WA WA WA");
    for (message, shown) in messages.iter().zip([r"8\xfe", r"8\x00z", r"\x1b[31m8"]) {
        assert!(message.contains(shown), "{message}");
    }
    let world = World::new().with("CLICOLOR_FORCE", "1");
    world.case("t/\x1b]0;name", "\x1b]0;title\x07", "8\n");
    let ran = world.run("run t --command cat").exits(1).prints("\x1b[31m");
    assert!(!ran.stdout.contains("\x1b]"), "{ran:?}");
}

#[test]
fn numbers_are_parsed_only_under_a_tolerance() {
    for (answer, output, verdict) in [
        ("2.5", "nan", "WA"),
        ("inf", "3", "WA"),
        ("0.0", "-0.0", "AC"),
        ("1e9", "1000000900", "AC"),
        ("1", "1.000001", "AC"),
        ("1", "1.00001", "WA"),
        ("16", "0x10", "WA"),
    ] {
        assert_eq!(
            verdicts(answer.as_bytes(), &[output.as_bytes()], "--tolerance 1e-6").0,
            verdict,
            "{answer} against {output}"
        );
    }
    assert_eq!(verdicts(b"3", &[b"3.0", b"03"], "").0, "WA WA");
}

#[test]
fn the_diff_shows_a_deep_place_in_a_few_lines() {
    let world = World::new();
    let lines: String = (1..=3000).map(|line| format!("row {line}\n")).collect();
    world.case("many/1", lines.replace("row 1500\n", "row 1499\n"), &lines);
    let long = "12345 ".repeat(900_000);
    world.case("long/1", format!("{long}7 {long}"), format!("{long}8 {long}"));
    let many = world
        .run("run many --command cat")
        .exits(1)
        .prints("line 1500, column 5")
        .prints("- 1500   row 1500")
        .prints("+ 1500   row 1499");
    let long = world
        .run("run long --command cat")
        .exits(1)
        .prints("line 1, column 5400001: expected \"8\", got \"7\"")
        .prints("12345 8 12345");
    assert!(many.stdout.len() < 1000 && long.stdout.len() < 1000);
}

#[test]
fn a_line_that_is_short_or_long_is_shown_on_both_sides() {
    let world = World::new();
    for mode in ["tokens", "lines", "exact"] {
        let line = format!("run t --command cat --compare {mode}");
        world.case("t/1", "1 2 3 4\n", "1 2 3 4 5\n");
        world
            .run(&line)
            .prints("line 1, column ")
            .prints("expected \"5\"")
            .prints("      - 1   1 2 3 4 5\n                    ^\n      + 1   1 2 3 4\n");
        world.case("t/1", "1 2 3 4 5 6\n", "1 2 3 4 5\n");
        world
            .run(&line)
            .prints("line 1, column 11")
            .prints("- 1   1 2 3 4 5\n      + 1   1 2 3 4 5 6\n");
    }
    world.case("t/1", "1\n", "1\n2\n");
    world.run("run t --command cat").prints("- 2   2\n      +     (the output ends here)");
}

#[test]
fn invisible_characters_are_shown_where_they_are_the_difference() {
    let world = World::new();
    for (output, rows) in [
        ("a b", "a b↵ | a b"),
        ("a b \n", "a b↵ | a b·↵"),
        ("a\tb\n", r"a·b | a\tb"),
        ("a b\r\n", r"a b↵ | a b\r↵"),
        ("a\u{a0}b\n", r"a b | a\u{a0}b"),
    ] {
        world.case("t/1", output, "a b\n");
        let diff = &world.judge("t -c cat --compare exact --raw-input")["cases"][0]["diff"];
        let text = |row: usize| diff[row]["text"].as_str().unwrap();
        assert_eq!(format!("{} | {}", text(0), text(1)), rows);
    }
}

#[test]
fn junit_has_a_test_for_each_case() {
    let world = World::new();
    world.case("t/a<b", "1", "1").case("t/c", "\0<x>", "2");
    let ran = world.run("run t --command cat --format junit").exits(1);
    let document = roxmltree::Document::parse(&ran.stdout).unwrap();
    let cases: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let failure = |case: &roxmltree::Node<'_, '_>| {
        case.first_element_child().and_then(|child| child.attribute("type").map(str::to_owned))
    };
    assert_eq!(
        cases
            .iter()
            .map(|case| (case.attribute("name").unwrap(), failure(case)))
            .collect::<Vec<_>>(),
        [("a<b", None), ("c", Some("WA".to_owned()))]
    );
}

#[test]
fn integers_can_stay_exact_under_a_tolerance() {
    let world = World::new();
    let long = "7".repeat(60);
    for (answer, output, exactly) in [
        ("1000000007", "1000000008", "WA"),
        ("9007199254740993", "9007199254740992", "WA"),
        (&long, &format!("{}8", &long[1..]), "WA"),
        ("9007199254740993", "9007199254740993.000", "AC"),
        ("0", "-0", "AC"),
        ("5", "5.0000001", "WA"),
        ("5.0", "5.0000001", "AC"),
    ] {
        world.case("t/1", output, answer);
        world.expect("t -c cat --tolerance 1e-6", "AC", "");
        world.expect("t -c cat --tolerance 1e-6 --exact-integers", exactly, "");
    }
    world.case("t/1", "9007199254740992", "9007199254740993");
    world.expect("t -c cat --tolerance 0", "WA", "");
    world.run("run t -c cat --tolerance 1e6").exits(0).complains("accepts almost any number");
    world.write("t/problem.toml", "version = 1\n[compare]\ntolerance = 0.1\nexact_integers = true");
    world.expect("t -c cat", "WA", "");
}
