//! Sources and cases as people really save them.

use crate::world::{SUM, World, c_source, has};

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
}

#[test]
fn utf16_equals_its_clean_twin() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let world = World::new();
        world.case("t/1", utf16("1 2\n", unit), utf16("3\n", unit));
        // Too large to be held in memory.
        world.case("t/2", utf16(&"2 2\n".repeat(300_000), unit), utf16("4\n", unit));
        world.write("class/ann/a.c", utf16(&c_source(SUM), unit)).script("same", "cmp $2 $3");
        world.write("class/ann/b.c", "int helper;").c("wrong.c", r#"puts("4");"#);
        for flags in ["", "--compare lines", "--checker same"] {
            world.expect(&format!("t class/ann/a.c {flags}"), "AC", "");
        }
        world.expect("t wrong.c", "WA", r#"expected "3", got "4""#);
        world.run("grade t --submissions class --out out").exits(0).prints("100 AC");
    }
}

#[test]
fn a_pin_holds_when_its_file_is_saved_as_utf16() {
    let world = World::new();
    world.run("new p").exits(0);
    world.run("gen p").exits(0);
    for name in ["p/cases/sample-1.in", "p/cases/sample-1.ans", "p/problem.toml", "p/pins.toml"] {
        world.write(name, utf16(&world.read(name), u16::to_le_bytes));
    }
    world.run("verify p").exits(0).prints("checksums match");
}

#[test]
fn one_mark_is_dropped_from_the_output_unless_bytes_are_compared() {
    let world = World::with_sum();
    world.c("once.c", r#"puts("\xef\xbb\xbf" "3");"#);
    world.c("twice.c", r#"puts("\xef\xbb\xbf\xef\xbb\xbf" "3");"#);
    world.expect("sum once.c", "AC", "");
    world.expect("sum once.c --compare lines", "AC", "");
    world.expect("sum once.c --compare exact", "WA", "");
    world.expect("sum twice.c", "WA", "line 1:");
}

#[test]
fn python_in_a_legacy_encoding_is_a_compile_error_unless_it_says_so() {
    if has("python3") {
        let world = World::with_sum();
        let source = b"print(3)\n# r\xe9sum\xe9\n";
        world.write("a.py", source).write("b.py", [&b"# coding: latin-1\n"[..], source].concat());
        world.expect("sum a.py", "CE", "a.py:2");
        world.expect("sum b.py", "AC", "");
    }
}

#[test]
fn an_answer_is_compared_under_any_usual_name_or_else_named_in_a_warning() {
    for (input, answer) in
        [("1.in", "1.ok"), ("1.in", "1.sol"), ("input1.txt", "expected_output1.txt")]
    {
        let world = World::new();
        world.write(&format!("t/{input}"), "1 2\n").write(&format!("t/{answer}"), "3\n");
        assert_eq!(world.run("run t -c 'echo 0'").exits(1).prints("WA").stderr, "");
    }
    let world = World::new();
    world.write("t/1.in", "").write("t/1.mine", "3\n");
    world.run("run t -c 'echo 0'").prints("RAN").complains("belong to no case: 1.mine");
}
