//! Plain folders of cases.

use crate::world::{SUM, World, column};

#[test]
fn every_usual_layout_pairs_up() {
    let layouts = [
        ("test/sample-1.in", "test/sample-1.out", "sample-1"),
        ("1.IN", "1.Ans", "1"),
        ("I.1", "O.1", "1"),
        ("Case.in", "case.out", "Case"),
        ("input1.txt", "output1.txt", "1"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("in/a.txt", "out/a.txt", "a"),
        ("IN/a.in", "Out/a.out", "a"),
        ("tests/01", "tests/01.a", "01"),
        ("task.2.5.in", "task.2.5.out", "task.2.5"),
        ("task.in.3a", "task.out.3a", "task.3a"),
        ("input.txt", "output.txt", "input"),
        ("7_in.txt", "7_out.txt", "7"),
        ("big_input_1.txt", "big_output_1.txt", "big_1"),
        ("in/fill-in-blanks.txt", "out/fill-in-blanks.txt", "fill-in-blanks"),
    ];
    for (input, answer, name) in layouts {
        let world = World::new();
        world
            .write(&format!("t/{input}"), "7\n")
            .write(&format!("t/{answer}"), "7\n")
            .write("t/README.txt", "")
            .write("t/input.cpp", "");
        let ran = world.run("run t --command cat --format json").exits(0);
        let cases = &ran.json()["cases"];
        assert_eq!(
            (&*column(cases, "name"), &*column(cases, "verdict"), &*ran.stderr),
            (name, "AC", ""),
            "{input}"
        );
    }
}

#[test]
fn an_ans_file_beats_an_out_file_and_strays_are_reported() {
    let world = World::new();
    world.case("t/1", "7", "7").write("t/1.out", "8").write("t/2.ans", "9");
    world.run("run t --command cat").exits(0).complains("there is no input file for 2.ans");
}

#[test]
fn a_case_without_an_answer_is_never_accepted() {
    let world = World::new();
    world
        .case("t/1", "", "")
        .write("t/2.in", "x")
        .case("empty/1", "x", "")
        .write("none/notes.txt", "");
    assert_eq!(column(&world.expect("t --command cat", "RAN", "")["cases"], "verdict"), "AC RAN");
    world.expect("empty --command cat", "WA", "expected the end of the output");
    world.run("run none --command cat").exits(2).complains("no cases");
}

#[test]
fn cases_keep_their_natural_order_whichever_finishes_first() {
    let world = World::new();
    world
        .case("t/2", "300000", "ok")
        .case("t/10", "0", "ok")
        .case("t/._2", "", "")
        .case("t/__MACOSX/3", "", "")
        .write("t/2.in~", "");
    world.c("late.c", r#"int us; scanf("%d", &us); usleep(us); return us ? 0 : 1;"#);
    let report = world.expect("t late.c -j 2", "WA", "got no output");
    assert_eq!(
        (column(&report["cases"], "name"), column(&report["cases"], "verdict")),
        ("2 10".into(), "WA RE".into())
    );
    assert_eq!(column(&world.judge("t late.c -j 2 --fail-fast")["cases"], "verdict"), "WA SKIP");
    assert_eq!(column(&world.judge("t late.c --case '1*'")["cases"], "name"), "10");
    world.run("run t late.c --case nothing").exits(2).complains("no case matches");
}

#[test]
fn an_input_saved_on_windows_reaches_the_program_clean() {
    for lines in [1, 500_000] {
        let world = World::new();
        let saved = format!("\u{feff}{}", "a b\r\n".repeat(lines));
        world.case("t/1", &saved, "a b\n".repeat(lines));
        world.expect("t --command cat --compare exact", "AC", "");
        world.expect("t --command cat --compare exact --raw-input", "WA", "");
        assert!(world.read("t/1.in") == saved);
    }
}

#[test]
fn a_run_writes_nothing_into_the_users_folders() {
    let world = World::with_sum();
    world.c("sum/mine.c", &format!(r#"fclose(fopen("litter", "w")); {SUM}"#));
    world.run("run sum sum/mine.c").exits(0).prints("Accepted: 1 of 1 passed.");
    assert_eq!(world.files("sum"), ["1.ans", "1.in", "mine.c"]);
    assert!(world.has_no_scratch());
}

#[test]
fn named_files_carry_input_and_output() {
    let world = World::with_sum();
    world
        .c(
            "files.c",
            &format!(r#"freopen("a.in", "r", stdin); freopen("a.out", "w", stdout); {SUM}"#),
        )
        .c("stdio.c", SUM);
    world.c("link.c", &format!(r#"symlink("{}", "a.out");"#, world.absolute("sum/1.ans")));
    world.expect("sum files.c --input-file a.in --output-file a.out", "AC", "");
    world.expect(
        "sum stdio.c --input-file a.in --output-file a.out",
        "WA",
        "did not write the file a.out",
    );
    world.expect("sum link.c --output-file a.out", "WA", "did not write");
    world.run("run sum files.c --output-file ../a.out").exits(2).complains("not a plain file name");
}

#[test]
fn a_zip_opens_like_a_folder_but_cannot_write_outside_or_be_huge() {
    let world = World::new();
    world.zip(
        "ok.zip",
        &[("p/1.in", b"7"), ("p/1.ans -> 1.in", b""), ("p\\2.in", b"8"), ("p\\2.ans", b"8")],
    );
    assert_eq!(column(&world.expect("ok.zip --command cat", "AC", "")["cases"], "name"), "1 2");
    world
        .zip("up.zip", &[("../../../../escaped.in", b"7")])
        .zip("link.zip", &[(&format!("1.in -> {}", world.absolute("ok.zip")), b"")]);
    world.run("run up.zip --command cat").exits(2).complains("outside");
    world.run("run link.zip --command cat").exits(2).complains("outside");
    assert!(!world.files("").iter().any(|name| name.contains("escaped")));

    // Two entries that each claim to unpack to nearly 4 GiB.
    world.zip("huge.zip", &[("1.in", b"7"), ("1.ans", b"7")]);
    let mut bytes = std::fs::read(world.path("huge.zip")).unwrap();
    for header in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
        bytes[header + 24..header + 28].copy_from_slice(&0xF000_0000u32.to_le_bytes());
    }
    world
        .write("huge.zip", bytes)
        .run("run huge.zip --command cat")
        .exits(2)
        .complains("unpacks to more than 4096 MiB");
}

#[test]
fn only_plainly_named_cases_are_samples() {
    let world = World::new();
    for name in ["sample-1", "Examples/a", "sampled-large", "example_hidden", "secret"] {
        world.case(&format!("t/example-problem/{name}"), "", "");
    }
    assert_eq!(
        column(&world.judge("t --command cat")["cases"], "sample"),
        "true true null null null"
    );
}

#[test]
fn a_capital_starts_a_marker() {
    let world = World::new();
    world
        .write("t/testInput1.txt", "1")
        .write("t/testOutput1.txt", "2")
        .expect("t -c cat", "WA", "");
}
