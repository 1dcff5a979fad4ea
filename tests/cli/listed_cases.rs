//! Cases that stand in one file, and those that ask for more than an exact answer.

use crate::functions::cases;
use crate::world::{SUM, World, column, has};

const GREET: &str = r#"if (argc != 2) { fputs("Usage: greet NAME\n", stderr); return 1; }
    FILE *in = fopen("word.txt", "r"), *out = fopen("log.txt", "w"); char word[9] = "Hi";
    if (in) fscanf(in, "%8s", word);
    printf("%s %s, number 142\n", word, argv[1]); fputs(argv[1], out);"#;

fn greeting() -> World {
    let world = World::new();
    let lines = [
        "name = 'usage' | args = [] | matches = '^Usage: .* NAME' | exit_code = 1 | points = 2 | \
         sample = true",
        "args = ['Ann'] | contains = ['Hi Ann', '142'] | points = 1",
        "args = ['Bo'] | files = { 'word.txt' = 'Yo' } | output = 'Yo Bo, number 142' | \
         writes = { 'log.txt' = 'Bo' } | points = 3 | sample = true",
    ];
    world.write("t/problem.toml", cases(&lines)).c("a.c", GREET);
    world
}

#[test]
fn a_table_may_ask_for_a_pattern_an_exit_code_and_a_file() {
    let world = greeting();
    world.run("run t a.c").exits(0).prints("6 / 6 points");
    for (from, to, verdict, words, score) in [
        ("return 1", "return 0", "WA", "ended with exit code 0", 4),
        ("return 1", "return 2", "WA", "ended with exit code 2, but needs exit code 1", 4),
        ("return 1", "abort()", "RE", "", 4),
        ("142", "1420", "WA", "does not contain `142`", 2),
        ("log.txt", "other.txt", "WA", "did not write the file log.txt", 3),
        ("fputs(argv[1]", "fputs(word", "WA", "log.txt: ", 3),
    ] {
        world.c("b.c", &GREET.replace(from, to));
        assert_eq!(world.expect("t b.c", verdict, words)["score"], score, "{to}");
    }
    world.run("export t --to icpc --out p").exits(2).complains("the case usage cannot be exported");
    world.run("stress t b.c --reference a.c").exits(2).complains("allow many outputs");
}

#[test]
fn mistakes_in_a_table_are_pointed_at() {
    let world = World::new();
    for (line, words) in [
        ("call = 'f()' | returns = 'two words'", "quotation marks of its own"),
        ("returns = '1'", "need a `call`"),
        ("input = '' | matches = '('", "bad pattern"),
        ("input = '' | exit_code = 300", "from 0 to 255"),
        ("input = '' | name = '../x'", "usable as a file name"),
        ("name = 'typo' | points = 1", "no case matches `typo`"),
        ("input = '' | files = { word.txt = '' }", "in quotation marks"),
    ] {
        world.write("t/problem.toml", cases(&[line]));
        world.run("show t").exits(2).complains(words).complains("problem.toml:");
    }
}

#[test]
fn a_stored_case_may_have_an_exit_code_and_an_uncaught_exception_is_not_one() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.write("t/none.args", "").write("t/none.exit", "1\r\n").write("t/none.ans", "usage\n");
    for (ending, verdict) in [("exit(1)", "AC"), ("exit(0)", "WA"), ("1 / 0", "RE")] {
        world.write("a.py", format!("print('usage')\n{ending}")).expect("t a.py", verdict, "");
    }
}

#[test]
fn gen_fills_in_outputs_also_in_inline_tables() {
    let world = World::new();
    let text = "version = 1\nreference = 'a.c'\ncase = [{ input = '1 2' }, # first\n]\n";
    world.write("t/problem.toml", text).c("t/a.c", SUM).run("gen t").exits(0);
    let written = world.read("t/problem.toml");
    assert!(written.contains("'1 2', output = ") && written.contains("}, # first"), "{written}");
    world.edit("t/problem.toml", "reference = 'a.c'", "").expect("t t/a.c", "AC", "");
}

#[test]
fn vpl_files_are_read_with_their_own_rules() {
    let world = World::new();
    let text = "\u{feff}Case = sample 1\ninput = 2 3\noutput = 5\ngrade reduction = 50%\n\n\
        case=words\ninput=1\n1\noutput = \"2\"\noutput = is 2\ngrade reduction = 30%\n\
        case = wrong\nfail message = Think of zero\ninput = 0 0\noutput = /^zero/i\n\
        grade reduction = 20%\n";
    world.write("t/vpl_evaluate.cases", text.replace('\n', "\r\n"));
    world.c("t/main.c", &(SUM.replace("%ld\\n", "The sum is %ld!") + "return 3;"));
    let report = world.expect("t/main.c", "RE", "");
    assert_eq!(column(&report["cases"], "verdict"), "AC AC RE");
    world.edit("t/main.c", "return 3;", "");
    assert_eq!(world.expect("t/main.c", "WA", "Think of zero")["score"], 80);
    world.run("export t --to student --out handout").exits(0).prints("1 sample");
    world.expect("handout t/main.c", "AC", "");
    std::os::unix::fs::symlink(
        world.path("t/vpl_evaluate.cases"),
        world.path("handout/cases/x.cases"),
    )
    .unwrap();
    world.run("show handout").exits(2).complains("outside the problem's folder");
}

#[test]
fn a_students_package_has_the_samples_and_the_rules_and_nothing_else() {
    let world = greeting();
    world.edit(
        "t/problem.toml",
        "version = 1",
        "version = 1\nreference = 'model.c'\nforbid = ['goto']",
    );
    world.c("t/model.c", GREET).write("t/statement.md", "Greet.");
    world.case("t/cases/sample-1", "", "Hi Cy, number 142").write("t/cases/sample-1.args", "Cy");
    world
        .case("t/cases/secret", "", "Hi Wombat, number 142")
        .write("t/cases/secret.args", "Wombat");
    world.run("export t --to student --out handout").exits(0).prints("3 samples");
    let all: String =
        world.files("handout").iter().map(|it| world.read(&format!("handout/{it}"))).collect();
    assert!(
        all.contains("Greet.") && !["Wombat", "Ann", "fopen"].iter().any(|it| all.contains(it))
    );
    world.c("b.c", &GREET.replace("return 1", "return 2").replace("number", "no."));
    let seen = |problem: &str| {
        let mut cases = world.judge(&format!("{problem} b.c"))["cases"].as_array().unwrap().clone();
        cases.retain(|case| case["sample"] == true);
        ["name", "verdict", "message"].map(|field| column(&cases.clone().into(), field))
    };
    assert_eq!(seen("handout"), seen("t"));
    world.c("c.c", "end: goto end;").expect("handout c.c", "CE", "goto");

    world.c("t/check.c", "").write("t/problem.toml", "version = 1\nchecker.program = 'check.c'");
    world.run("export t --to student --out other").exits(2).complains("--checker");
    world.run("export t --to student --out other --checker t/check.c").exits(0);
    world.expect("other b.c", "AC", "");
}
