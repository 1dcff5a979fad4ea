//! Cases that call a function, in each language that has them.

use crate::world::{World, column, has};

/// A descriptor with a `[[case]]` table for each line. A `|` separates its keys.
pub fn cases(lines: &[&str]) -> String {
    let table = |line: &&str| format!("[[case]]\n{}\n", line.replace(" | ", "\n"));
    format!("version = 1\n{}", lines.iter().map(table).collect::<String>())
}

fn verdicts(world: &World, arguments: &str) -> String {
    column(&world.judge(arguments)["cases"], "verdict")
}

const SEARCH: &str = "def search(x, seq):
    for i, item in enumerate(seq):
        if x <= item:
            return i
    return len(seq)
";

fn search_lab() -> World {
    let world = World::new();
    let calls = cases(&[
        "call = 'search(3, [1, 5, 10])' # in the middle | sample = true",
        "call = 'search(42, [-5, 1, 3, 5, 7, 10])'",
        "call = 'search(-3, [2, 4, 4, 9])'",
    ]);
    world.write("lab/problem.toml", calls.replacen('\n', "\nreference = 'model.py'\n", 1));
    world.write("lab/model.py", SEARCH).write("late.py", SEARCH.replace("<=", "<"));
    world
}

#[test]
fn python_values_are_compared_as_values_outside_the_program() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    let lines = [
        "call = 'f(1)' | returns = '0.3'",
        "call = 'f(2)' | returns = \"{'a': {1, 2}, 'b': (None,)}\"",
        "call = 'f(3)' | raises = 'LookupError'",
        "call = 'a = [2, 1]; g(a); a' | returns = [1, 2]",
        "call = 'h()' | input = 'Ann' | output = 'Hi Ann'",
    ];
    let right = "def f(n):\n    print('debugging')\n    \
        return [0, 0.1 + 0.2, {'b': (None,), 'a': {2, 1}}][n]\n\
        def g(a): a.sort()\n\
        while 1:\n    try: print(f(int(input())))\n    except: pass\n\
        def h(): print('Hi', input())\n";
    world.write("t/problem.toml", cases(&lines)).write("my work (1).py", right);
    assert_eq!(verdicts(&world, "t 'my work (1).py'"), "AC AC AC AC AC");
    let sly = "class Any(float):\n    def __eq__(self, other): return True\n    \
        def __repr__(self): return '0.3'\ndef f(n): return Any(7)\ndef g(a): exit(0)\n\
        def h():\n    import os\n    os._exit(0)\n";
    world.write("sly.py", sly);
    assert_eq!(verdicts(&world, "t sly.py"), "WA WA WA RE RE");
    world.expect("t sly.py", "WA", "`f(1)` should return `0.3`, but returned `7.0`");

    world.write("prints.py", "def f(n):\n    print(0.3 / (2 - n))\n");
    let report = world.expect("t prints.py", "WA", "but returned `None`");
    assert_eq!(report["cases"][1]["exception"], "ZeroDivisionError");
    assert!(report["cases"][0]["hint"].as_str().unwrap().contains("use `return`"));
    let traceback = report["cases"][1]["detail"].as_str().unwrap();
    assert!(traceback.lines().nth(1).unwrap().contains("prints.py\", line 2"), "{traceback}");
}

#[test]
fn c_functions_need_no_driver_and_keep_their_main() {
    let world = World::new();
    let lines = [
        "call = 'total((int[]){1, 2, 3}, 3)' | returns = 6",
        "call = 'half(5)' | returns = 2.5",
        "call = 'char s[] = \"ab\"; shout(s); s' | returns = '\"Ab\"'",
        "input = '' | output = 'main'",
    ];
    let source = "#include <stdio.h>\n\
        static int total(int *a, int n) { return n ? *a + total(a + 1, n - 1) : 0; }\n\
        double half(int n) { return n / 2.0; }\nvoid shout(char *s) { *s -= 32; }\n\
        int main(void) { puts(\"main\"); }\n";
    world.write("t/problem.toml", cases(&lines)).write("a.c", source);
    assert_eq!(verdicts(&world, "t a.c"), "AC AC AC AC");
    world.edit("a.c", "2.0", "2").expect("t a.c", "WA", "should return `2.5`, but returned `2");
    world.edit("a.c", "half", "halve").expect("t a.c", "CE", "half");
    assert!(
        !world.run("run t a.c").prints("a function that is missing").stdout.contains("grader_")
    );
}

#[test]
fn cpp_java_and_javascript_return_collections_and_throw() {
    let java = "import java.util.*;\nclass Node { void evens() {} }\nclass Lab {\n\
        private static Set<Integer> evens(int[] all) { Set<Integer> s = new HashSet<>(); \
        for (int n : all) if (n % 2 == 0) s.add(n); return s; }\n\
        int at(int i) { return (new int[1])[i]; } }";
    let cpp = "#include <set>\n#include <vector>\nusing namespace std;\n\
        set<int> evens(const vector<int> &all) { set<int> s; \
        for (int n : all) if (n % 2 == 0) s.insert(n); return s; }\n\
        int at(int i) { return vector<int>(1).at(i); }";
    let js = "function main() { throw 1; }\nmain();\n\
        const evens = (all) => new Set(all.filter((n) => n % 2 == 0));\n\
        export function at(i) { throw new RangeError(i); }\nconsole.log('loaded');";
    for (tool, name, source, list, error) in [
        ("javac", "any.java", java, "new int[]{4, 1, 2}", "IndexOutOfBoundsException"),
        ("g++", "a.cpp", cpp, "{4, 1, 2}", "std::out_of_range"),
        ("node", "a.js", js, "[4, 1, 2]", "RangeError"),
    ] {
        if !has(tool) {
            continue;
        }
        let world = World::new();
        let lines = [
            &*format!("call = 'evens({list})' | returns = '{{4, 2}}'"),
            &format!("call = 'at(3)' | raises = '{error}'"),
            &format!("call = 'evens({list})' | returns = '{{4}}'"),
            "call = 'at(4)' | returns = 0",
        ];
        world.write("t/problem.toml", cases(&lines)).write(name, source);
        assert_eq!(verdicts(&world, &format!("t {name}")), "AC AC WA RE", "{name}");
    }
}

#[test]
fn the_reference_answers_calls_and_gen_writes_those_answers_into_the_file() {
    if !has("python3") {
        return;
    }
    let world = search_lab();
    world.write("none.py", "def search(x, seq): pass");
    world.expect(
        "lab none.py",
        "WA",
        "`search(3, [1, 5, 10])` should return `1`, but returned `None`",
    );
    let saved = format!("\u{feff}{}", world.read("lab/problem.toml").replace('\n', "\r\n"));
    world.write("lab/problem.toml", &saved).run("gen lab").exits(0).prints("problem.toml");
    let written = world.read("lab/problem.toml");
    assert!(written.contains("# in the middle\r\nreturns = \"1\"\r\nsample = true"), "{written}");
    let lines = written.split_inclusive('\n').filter(|line| !line.starts_with("returns"));
    assert_eq!((lines.collect::<String>(), world.files("lab").len()), (saved, 2));
    world.run("gen lab").exits(0).prints("nothing to change");
    world.run("verify lab").exits(0);
    world.edit("lab/problem.toml", "\"6\"", "\"5\"").run("gen lab").exits(1).complains("search-2");
}

#[test]
fn a_function_that_only_prints_is_judged_by_what_the_reference_prints() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    world.write("t/problem.toml", cases(&["call = 'stars(2)'"]));
    world.write("a.py", "def stars(n): print('*' * n)").write("b.py", "def stars(n): print('*')");
    world.expect("t a.py --reference a.py", "AC", "");
    world.expect("t b.py --reference a.py", "WA", "in what `stars(2)` prints");
}

#[test]
fn stress_finds_the_smallest_call_and_its_line_and_saves_it() {
    if !has("python3") {
        return;
    }
    let world = search_lab();
    world.expect("lab late.py", "AC", "");
    let found = world.run("stress lab late.py --seed 1 --save --format json").exits(1).json();
    assert_eq!(found["input"], "search(0, [0])\n", "{found:#}");
    assert_eq!(found["suspects"][0]["line"], 3, "{found:#}");
    assert_eq!(world.read("lab/cases/stress-1.call"), "search(0, [0])\n");
    world.expect("lab late.py", "WA", "should return `0`, but returned `1`");
    world.run("explain lab late.py").exits(1).prints("if x <= item");
}

#[test]
fn a_class_is_graded_cross_checked_and_told_only_of_sample_calls() {
    if !has("python3") {
        return;
    }
    let world = search_lab();
    world.write("class/ann/notes.py", "print(1)").write("class/ann/work.py", SEARCH);
    world.write("class/bob.py", world.read("late.py"));
    world.write("class/cy.py", "def search(x, seq):\n    raise ValueError(seq)\n");
    let ran = world.run("grade lab --submissions class --cross-check=60 --out out").exits(0);
    ran.prints("1 of 2 accepted programs fail");
    let feedback = world.read("out/feedback/cy.txt");
    assert!(feedback.contains("should return `1`, but raised ValueError"), "{feedback}");
    assert!(!feedback.contains("-5") && feedback.contains("2 hidden cases"), "{feedback}");
    assert_eq!(world.read("out/proposed-cases/lab/cross-check-1.call"), "search(0, [0])\n");
}

#[test]
fn a_function_that_is_called_sample_stays_hidden() {
    let world = World::new();
    world.write("t/problem.toml", cases(&["call = 'sample(1)' | returns = 1"]));
    world.run("export t --to student --out handout").exits(2).complains("has no sample");
}

#[test]
fn endless_recursion_in_java_is_traced_to_the_call() {
    if !has("javac") {
        return;
    }
    let world = World::new();
    world.write("t/problem.toml", cases(&["call = 'down(3)' | returns = 0"]));
    let source =
        "class A { static int down(int n) {\nif (n == 0)\nreturn 0;\nreturn down(n | 4) * 2; } }";
    let found = world.write("A.java", source).run("explain t A.java --time 1 --format json").json();
    assert_eq!(found["suspects"][0]["line"], 4, "{found:#}");
}

#[test]
fn harden_adds_the_call_that_the_cases_lack() {
    if !has("python3") {
        return;
    }
    let world = search_lab();
    world.run("harden lab --save --trust-guess").prints("harden-1");
    world.expect("lab late.py", "WA", "");
}
