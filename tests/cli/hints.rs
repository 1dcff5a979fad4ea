//! The hint that comes with a verdict. Where the program is `cat`, a case's input is its output.

use crate::world::{SUM, World, column, has};

/// Each row is an answer, an output, and words of its hint or nothing.
#[track_caller]
fn assert_hints(flags: &str, rows: &[(&str, &str, &str)]) {
    let world = World::new();
    for (index, (answer, output, _)) in rows.iter().enumerate() {
        world.case(&format!("t/{index}"), output, answer);
    }
    let report = world.judge(&format!("t --command cat --raw-input {flags}"));
    for (case, (_, output, words)) in report["cases"].as_array().unwrap().iter().zip(rows) {
        let hint = case["hint"].as_str().unwrap_or_default();
        assert_eq!(case["verdict"], "WA", "{output:.80?}");
        assert!(
            hint.contains(words) && hint.is_empty() == words.is_empty(),
            "{output:.80?}: {hint}"
        );
    }
}

#[test]
fn slips_of_whitespace_are_named() {
    let long = "12345\n".repeat(20_000);
    assert_hints(
        "--compare exact",
        &[
            ("3\n", "3", "the last line break is missing"),
            ("3\n", "3\n\n", "an extra line break at the end"),
            ("1 2\n", "1 2 \n", "a space before the line break where the answer has a line break"),
            ("1 2\n", "1\t2", "a tab where the answer has a space, and the last line break is"),
            ("1\n", "\n1\n", "there is a line break too many"),
            ("1\r\n", "1\n", "the answer has a Windows line break"),
            ("1 2 3\n", "123\n", "with nothing between them"),
            (&long, long.trim_end(), "the last line break is missing"),
        ],
    );
}

#[test]
fn slips_of_spelling_are_named_alone_and_together() {
    let long = "12345\n".repeat(20_000);
    assert_hints(
        "",
        &[
            ("yes", "YES", r#"the letter case differs: "YES" should be "yes""#),
            ("5.00000000000000000000", "5.0", "the values are equal"),
            ("5.00", "5", "--tolerance"),
            ("00:01:00", "0:1:0", "leading zeros"),
            ("0.666667", "0.67", "too few decimals"),
            ("1234567.89", "1.23457e+06", "too few decimals"),
            ("2.33", "2.333333", "too many decimals"),
            ("Impossible", "Imposible", "misspelled"),
            ("1 2 3", "[1, 2, 3]", "punctuation"),
            (
                "Total: 5",
                "total:5",
                "letter case differs: \"total\" should be \"Total\", and the spac",
            ),
            ("7", "Type 2 numbers: The sum is 7", r#"such as "Type 2 numbers: The sum is""#),
            ("7\n8\n", "i=0\n7\ni=1\n8\ni=2\n", "other text"),
            ("yes", "n? yes", "other text"),
            ("2.50", "Mean: 2.5", "remove that text, and the values are equal"),
            ("min: 1, max: 2", "1 2", "text such as \"min\" is missing"),
            ("1\n2\n3\n", "3\n1\n2\n", "the wrong order"),
            ("1\n2\n3\n", "1\n2\n", "ends too early, after line 2 of 3"),
            (&long, &long[..60_000], "ends too early"),
        ],
    );
}

#[test]
fn a_wrong_value_gets_no_hint() {
    assert_hints(
        "",
        &[
            ("3", "4", ""),
            ("3", "-3", ""),
            ("3", "", ""),
            ("12", "1", ""),
            ("4", "1\n2\n4\n8\n", ""),
            ("3", "Type 3 numbers: 5", ""),
            ("3", "Type 3 numbers\n5", ""),
            ("yes 3", "YES 4", ""),
            ("7 is prime", "7 is not prime", ""),
            ("prime", "Enter n: not prime", ""),
            ("YES", "Answer: NO or YES", ""),
            ("impossible", "possible", ""),
            ("yes\nno\nno\n", "no\nyes\nno\n", ""),
            ("3.333333", "3", ""),
            ("0.67", "0.66", ""),
            ("1 23", "12 3", ""),
            ("S..E", "S.E", ""),
            ("9007199254740993", "9007199254740992", ""),
        ],
    );
}

#[test]
fn only_a_word_that_the_author_typed_can_be_misspelled() {
    let world = World::new();
    world.case("t/1", "abcde\n", "abcdf\n");
    world
        .c("echo.c", r#"char word[9]; scanf("%s", word); puts(word);"#)
        .c("typed.c", r#"puts("abcde");"#);
    assert!(world.judge("t echo.c")["cases"][0]["hint"].is_null());
    world.run("run t typed.c").exits(1).prints("hint: a word is misspelled");
}

#[test]
fn two_words_chosen_the_wrong_way_round_are_no_slip_of_order() {
    let world = World::new();
    world.case("t/1", "2 3\n", "even\nodd\n");
    world.c("a.c", r#"int n; while (scanf("%d", &n) == 1) puts(n % 2 ? "even" : "odd");"#);
    assert!(world.expect("t a.c", "WA", "")["cases"][0]["hint"].is_null());
}

#[test]
fn slips_in_the_run_are_named() {
    let world = World::with_sum();
    let to_files =
        format!(r#"freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout); {SUM}"#);
    world
        .c("files.c", &to_files)
        .run("run sum files.c")
        .exits(1)
        .prints("wrote the file sum.out")
        .prints("--input-file and --output-file");
    world.expect("sum files.c --input-file sum.in --output-file sum.out", "AC", "");
    world
        .run("run sum files.c --input-file sum.in --output-file other.out")
        .prints("wrote the file sum.out, but the answer must go to other.out");
    for (body, verdict, words) in [
        (r#"return !fopen("input.txt", "r");"#, "RE", "opens the file input.txt"),
        (r#"fputs("3", stderr);"#, "WA", "went to standard error"),
        (r#"puts("3"); return 1;"#, "RE", "the output is right, but the exit code is 1"),
        (r#"puts("4"); return 1;"#, "RE", ""),
        (r#"/* not %I64d */ puts("4");"#, "WA", ""),
        (r#"long long a = 0; scanf("%I64d", &a); printf("%I64d", a);"#, "WA", "write `%lld`"),
    ] {
        let case = &world.c("a.c", body).expect("sum a.c", verdict, "")["cases"][0];
        let hint = case["hint"].as_str().unwrap_or_default();
        assert!(hint.contains(words) && hint.is_empty() == words.is_empty(), "{case}");
    }
    world.write("void.c", "#include <stdio.h>\nvoid main() { printf(\"%d\\n\", 3); }");
    world.run("run sum void.c").exits(1).prints("`void main` gives a random exit code");
}

#[test]
fn compile_errors_of_programs_from_other_machines_are_named() {
    let world = World::with_sum();
    let expect = |arguments: &str, words: &str| {
        world.run(&format!("run sum {arguments}")).exits(1).prints("Compile error").prints(words);
    };
    world.c("conio.c", "#include <conio.h>\nMAIN getch();");
    expect("conio.c", "hint: `conio.h` exists only on Windows; remove it");
    world.c("safe.c", r#"int a; scanf_s("%d", &a);"#);
    expect("safe.c", "hint: `scanf_s` exists only on Windows; write `scanf`");
    world.c("bob/main.c", "#include \"Adder.h\"\nMAIN").write("bob/adder.h", "");
    expect("bob", "the header's name has the wrong capital letters: Adder.h should be adder.h");
    world.c("upper.c", "#include <Math.h>\nMAIN");
    expect("upper.c", "Math.h should be math.h");
    world.c("driver.c", SUM).c("own.c", SUM);
    expect("own.c --grader-file driver.c", "the problem brings its own `main`, in driver.c");
    world.c("absent.c", "#include \"absent.h\"\nMAIN");
    expect("absent.c", "if absent.h belongs to a library");
    if has("g++ python3") {
        world.c("gets.cpp", "char line[9]; gets(line);");
        expect("gets.cpp", "needs a standard before");
        world.c("data.cpp", "#include <vector>\nusing namespace std; int data; MAIN data = 1;");
        expect("data.cpp", "your `data` clashes with `std::data`");
        world.write("old.py", "print 3\n");
        expect("old.py", "this is Python 2");
    }
}

#[test]
fn prompts_are_guessed_where_no_read_is_seen_but_never_a_list_of_guesses() {
    let world = World::new();
    for (answer, output, verdict) in [
        ("7\n", "Enter a: Enter b: Sum = 7\n", "AC"),
        ("7\n", "Type 2 numbers\n7\nAgain? ", "AC"),
        ("min: 1, max: 2\n", "n? \nx> min: 1, max: 2\n", "AC"),
        ("00:01:00\n", "Time: 00:01:00\n", "AC"),
        ("yes\n", "Número: yes\n", "AC"),
        ("7\n", "Sum: 8\n", "WA"),
        ("7\n", "a: 6\nb: 7\n", "WA"),
        ("7\n", "6 or: 7\n", "WA"),
        ("yes\n", "no\nyes\n", "WA"),
        ("", "NO\n", "WA"),
        ("7\n", "IMPOSSIBLE\n7\n", "WA"),
        ("7\n", "7\nNo solution\n", "WA"),
        ("min: 1, max: 2\n", "min: 0, max: 2\n", "WA"),
    ] {
        world.case("t/1", "", answer).write("t/1.files/said", output).expect(
            "t -c 'cat said' --compare exact --ignore-prompts",
            verdict,
            "",
        );
    }
    world.case("t/1", "", "7").write("t/1.files/said", "Sum: 7").expect(
        "t -c 'cat said'",
        "WA",
        "",
    );
    world.write("t/problem.toml", "version = 1\n[compare]\nignore_prompts = true");
    world.expect("t -c 'cat said'", "AC", "");
}

#[test]
fn a_problem_may_give_part_credit_for_a_slip_of_format() {
    let world = World::new();
    for (index, output) in ["yes 7\n", "YES  7.0", "n: yes 7\n", "yes 8\n"].iter().enumerate() {
        world.case(&format!("t/{index}"), output, "yes 7\n");
    }
    let report = world.judge("t -c cat --compare exact --scoring sum --slip-credit 40%");
    assert_eq!(column(&report["cases"], "verdict"), "AC AC AC WA");
    assert_eq!(column(&report["cases"], "score"), "25 10 10 0");
    world.write("t/problem.toml", "version = 1\n[compare]\nslip_credit = 0.5");
    world.run("run t -c cat --case 1").prints("part credit").prints("hint: the letter case");
    world.run("explain t -c cat --case 1").exits(1).prints("the letter case differs");
    world
        .case("u/1", "Sum:5\n", "Sum: 5\n")
        .run("run u -c cat --slip-credit 40%")
        .prints("part credit");
    world.case("u/1", "Sum: 1 2\n", "Sum: 12\n").expect("u -c cat --slip-credit 40%", "WA", "");
    world
        .edit("t/problem.toml", "0.5", "50")
        .run("run t -c cat")
        .exits(2)
        .complains("problem.toml:3");
}

#[test]
fn answers_with_many_decimals_call_for_a_tolerance() {
    let world = World::new();
    world.case("t/1", "0.142857142857", "0.14285714285714285714").case(
        "t/2",
        "2.000000000000",
        "2",
    );
    let ran = world.run("run t --command cat").exits(1).prints("agree to about 1e-12");
    assert!(!ran.prints("--tolerance 1e-6").stdout.contains("too few"));
    assert_eq!(column(&world.judge("t --command cat")["cases"], "slip"), "precision precision");
    world.run("run t --command cat --tolerance 1e-6").exits(0);
}

#[test]
fn characters_that_look_alike_are_named() {
    let world = World::new();
    world.case("t/1", "na\u{ef}ve\n", "nai\u{308}ve\n").case("t/2", "c\u{430}t\n", "cat\n");
    let ran = world.run("run t --command cat --all").exits(1);
    ran.prints("U+0308").prints("U+00EF").prints("U+0430");

    world.case("pasted/1", "1\u{a0}2\n", "3\n").c("a.c", SUM);
    world.run("explain pasted a.c").exits(1).complains("no-break space").prints("1\\u{a0}2");
}

#[test]
fn a_thread_that_dies_is_a_crash_and_no_wrong_answer() {
    let world = World::with_sum();
    if has("python3") {
        let threaded = |body: &str| {
            format!("import threading\nthreading.Thread(target=lambda: {body}).start()\n")
        };
        world.write("a.py", threaded("[][1]")).expect("sum a.py", "RE", "IndexError");
        // The output is right, as it would be on any judge.
        world.write("a.py", threaded("[print(3)][1]")).expect("sum a.py", "AC", "");
    }
    if has("javac") {
        for (body, verdict) in [("int x = 1 / 0;", "RE"), ("var x = new long[1 << 28];", "MLE")] {
            let thread = format!("new Thread(null, () -> {{ {body} }}, \"t\", 1 << 26).start();");
            let source =
                format!("class A {{ public static void main(String[] a) {{ {thread} }} }}");
            world.write("A.java", source).expect("sum A.java -t 20", verdict, "thread");
        }
    }
}
