//! Programs that prompt, and answers that have prompts or typed input in them.

use crate::world::{World, has};

const IGNORING: &str = "t a.py --ignore-prompts";

#[test]
fn a_prompt_is_what_is_printed_just_before_a_read() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.case("t/1", "3\n4\n", "7\n");
    for (source, verdict) in [
        ("print(int(input('Type a number ')) + int(input('and one more ')))", "AC"),
        ("print(int(input('数字：')) + int(input('> ')))", "AC"),
        (
            "print('Adder\\n=====')\nprint('a')\na = input()\n\
            print('b')\nprint(int(a) + int(input()))",
            "AC",
        ),
        ("print(int(input('a: ')) + int(input('b: ')) + 1)", "WA"),
        ("input('a: ')\ninput('b: ')\nprint('Sum: 7')", "WA"),
        ("input('a: ')\nprint(6)\ninput('b: ')\nprint(7)", "WA"),
    ] {
        world.write("a.py", source).expect(IGNORING, verdict, "");
    }
}

#[test]
fn reads_are_seen_in_each_language() {
    let java = "class A { public static void main(String[] x) { \
        java.util.Scanner in = new java.util.Scanner(System.in); System.out.print(\"First \"); \
        int a = in.nextInt(); System.out.print(\"Then \"); \
        System.out.println(a + in.nextInt()); } }";
    let cpp = "#include <iostream>\nint main() { int a, b; std::cout << \"First \"; std::cin >> a; \
        std::cout << \"Then \"; std::cin >> b; std::cout << a + b; }";
    let c = "#include <stdio.h>\nint main(void) { int a, b; printf(\"First \"); scanf(\"%d\", &a); \
        printf(\"Then \"); scanf(\"%d\", &b); printf(\"%d\", a + b); }";
    let world = World::new();
    world.case("t/1", "3 4\n", "7\n");
    for (tool, name, source) in [("cc", "a.c", c), ("g++", "a.cpp", cpp), ("javac", "A.java", java)]
    {
        if has(tool) {
            world.write(name, source).expect(&format!("t {name} --ignore-prompts"), "AC", "");
        }
    }
}

#[test]
fn the_answers_prompts_are_left_out_too() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    let twice =
        |prompt: &str, factor| format!("print('twice that is', {factor} * int(input('{prompt}')))");
    world.case("t/1", "4\n", "Number: twice that is 8\n").write("a.py", twice("Nummber: ", 2));
    world.expect("t a.py", "WA", "");
    world.expect(IGNORING, "AC", "");
    world.write("a.py", twice("Nummber: ", 3)).expect(IGNORING, "WA", "prompts left out");

    // With a reference, a prompt of any form is known.
    world.case("t/1", "4\n", "Go on twice that is 8\n").write("model.py", twice("Go on ", 2));
    world.write("a.py", twice("", 2)).expect(IGNORING, "WA", "");
    world.expect(&format!("{IGNORING} --reference model.py"), "AC", "");
}

#[test]
fn results_between_reads_stay_in_the_answer() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    let source = "for _ in 'ab':\n    print('odd' if int(input('n? ')) % 2 else 'even')\n";
    world.case("t/1", "1\n2\n", "n? odd\nn? even\n").write("model.py", source);
    let line = format!("{IGNORING} --reference model.py");
    world.write("a.py", source.replace("n? ", "Next number ")).expect(&line, "AC", "");
    world.write("a.py", source.replace("'odd'", "'even'")).expect(&line, "WA", "");
}

#[test]
fn an_answer_may_be_copied_from_a_terminal() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.case("t/1", "Ann\n", "Your name: Ann\r\nHello, Ann\r\n");
    world.write("a.py", "print('Hello,', input('Your name: '))");
    world.run("run t a.py").exits(1).prints("has the typed input in it").prints("--ignore-prompts");
    world.expect(IGNORING, "AC", "");
    world.edit("a.py", "Your name: ", "What is your name? ").expect(IGNORING, "AC", "");
    world.edit("a.py", "Hello", "Bye").expect(IGNORING, "WA", "");
}
