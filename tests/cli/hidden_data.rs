//! Nothing that a student is given holds hidden data.

use std::io::Read;

use crate::world::{World, c_source, has};

/// Everything that `grade` writes for students, and Gradescope's output for each of them.
fn shown_to_students(world: &World, options: &str, grade_options: &str) -> String {
    world.run(&format!("grade p --submissions class --out out {options} {grade_options}")).exits(0);
    let feedback = world.files("out/feedback").into_iter();
    let mut text: String =
        feedback.map(|name| world.read(&format!("out/feedback/{name}"))).collect();
    let zip = std::fs::File::open(world.path("out/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(zip).unwrap();
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
    }
    for entry in std::fs::read_dir(world.path("class")).unwrap() {
        let work = entry.unwrap().path().display().to_string();
        let ran = world.run(&format!("run p '{work}' {options} --format gradescope"));
        text += &ran.json().to_string();
    }
    text
}

/// Words and numbers that occur nowhere else.
struct Markers(u64, Vec<String>);

impl Markers {
    fn number(&mut self) -> String {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.1.push((100_000_000 + (self.0 >> 33) % 900_000_000).to_string());
        self.1.last().unwrap().clone()
    }

    fn word(&mut self) -> String {
        let word: String =
            self.number().bytes().map(|digit| (digit + b'k' - b'0') as char).collect();
        self.1.push(word.clone());
        word
    }

    #[track_caller]
    fn assert_absent_from(&self, shown: &str) {
        for marker in &self.1 {
            let line = shown.lines().find(|line| line.contains(marker));
            assert!(line.is_none(), "{marker} is shown in: {line:?}");
        }
    }
}

/// A sample, and hidden cases with markers in their names, inputs, arguments, files and answers.
fn problem(world: &World, markers: &mut Markers) {
    world.case("p/sample-1", "1 word\n", "shown\n");
    for folder in ["", "secret/example-", "hidden/sample-", "private/samples/"] {
        let name = format!("p/{folder}{}", markers.word());
        let input = format!("{} {}\n", markers.number(), markers.word());
        world.case(&name, input, markers.word() + "\n");
        world.write(&format!("{name}.args"), markers.word());
        world.write(&format!("{name}.files/f.txt"), markers.word());
    }
}

#[test]
fn no_way_of_failing_shows_a_marker_of_a_hidden_case() {
    let read = "int n; char w[99], f[99] = \"\"; scanf(\"%d %s\", &n, w);\n\
                FILE *file = fopen(\"f.txt\", \"r\"); if (file) fscanf(file, \"%s\", f);\n\
                char all[400]; sprintf(all, \"%d %s %s %s\", n, w, f, argv[argc - 1]);\n";
    let endings = [
        "puts(all);",
        "puts(n == 1 ? \"shown\" : all);",
        "puts(n == 1 ? \"shown\" : \"x\");",
        "fputs(all, stderr); abort();",
        "if (n == 1) return puts(\"shown\") < 0;\nfputs(all, stderr); return 3;",
        "if (n == 1) return puts(\"shown\") < 0;\nint small[2] = {0};\nprintf(\"%d\", small[n]);",
        "if (n == 1) return puts(\"shown\") < 0;\nprintf(\"%d\", n * n);",
        "if (n == 1) return puts(\"shown\") < 0;\nreturn !fopen(w, \"r\");",
    ];
    for seed in 1..=2 {
        let (world, mut markers) = (World::new(), Markers(seed, Vec::new()));
        problem(&world, &mut markers);
        for (number, ending) in endings.iter().enumerate() {
            world.c(&format!("class/student{number}.c"), &format!("{read}{ending}"));
        }
        let scoring = ["", "--scoring sum"][seed as usize % 2];
        let search = ["--explain=1s --show-repairs", ""][seed as usize % 2];
        let shown = shown_to_students(&world, scoring, search);
        assert!(shown.contains("1 word") && shown.contains("4 hidden cases"), "{shown}");
        markers.assert_absent_from(&shown);
        // The markers did reach the results, which are for the teacher.
        assert!(world.read("out/results.json").contains(&markers.1[2]));
    }
}

#[test]
fn no_exception_or_repair_shows_a_marker_of_a_hidden_case() {
    if has("python3") {
        let (world, mut markers) = (World::new(), Markers(3, Vec::new()));
        problem(&world, &mut markers);
        let endings = [
            "int(w)",
            "raise type(w.title() + 'Error', (Exception,), {})(n)",
            "raise type(w + 'Error', (Exception,), {})(n)",
            "__import__(w)",
            "eval(w)",
            "open(w)",
            "print('x')",
        ];
        for (number, ending) in endings.iter().enumerate() {
            let start = "n, w = input().split()\nif n == '1':\n    print('shown')\nelse:\n    ";
            world.write(&format!("class/student{number}.py"), format!("{start}{ending}\n"));
        }
        let shown = shown_to_students(&world, "", "--explain=1s --show-repairs");
        assert!(shown.contains("ValueError"), "{shown}");
        markers.assert_absent_from(&shown.to_lowercase());
    }
}

#[test]
fn a_repair_is_withheld_if_it_holds_a_hidden_answer() {
    if has("python3") {
        let world = World::new();
        world.case("p/sample-1", "1\n", "one\n").case("p/2", "2\n", "otter\n");
        let guess = "print('one' if input() == '1' else 'other')\n";
        world.write("class/ann.py", format!("# A lab on otters\n{guess}"));
        let shown = shown_to_students(&world, "", "--explain=5min --show-repairs");
        assert!(world.read("out/results.json").contains("else 'otter'"));
        assert!(!shown.contains("'otter'"), "{shown}");
    }
}

/// Checks that no marker of `driver` is shown, whatever is wrong with each of `works`.
fn check_driver(name: &str, driver: &str, works: &[(&str, &str)], wanted: &str) {
    let (world, mut markers) = (World::new(), Markers(name.len() as u64, Vec::new()));
    world.case("p/sample-1", "", "ok\n").case("p/2", "", "ok\n");
    let driver = driver.replace("NUMBER", &markers.number()).replace("WORD", &markers.word());
    world.write(name, driver.replace("OTHER", &markers.word()));
    for (number, (file, source)) in works.iter().enumerate() {
        world.write(&format!("class/student{number}/{file}"), source);
    }
    let options = format!("--grader-file {name}");
    let shown = shown_to_students(&world, &options, "--explain=1s --show-repairs");
    assert!(shown.contains(wanted), "a student must learn what is missing: {shown}");
    markers.assert_absent_from(&shown);
}

#[test]
fn no_message_quotes_a_driver_in_c() {
    let driver = c_source(
        "#include <assert.h>\n#include \"half.c\"\nstatic void OTHER(void) {\n\
         assert(half(NUMBER, \"WORD\") == 1);\n} MAIN OTHER(); puts(\"ok\");",
    );
    let works = [
        ("half.c", "static int half(int n) { return n; }"),
        ("half.c", "static int halve(int n, char *s) { return n; }"),
        ("half.c", "static int half(int n, char *s) { return 0; }"),
        ("half.c", "#define half(n, s) n s"),
    ];
    check_driver("driver.c", &driver, &works, "too many arguments");
}

#[test]
fn no_message_quotes_a_driver_in_python() {
    if has("python3") {
        let driver = "import work\ndef OTHER():\n    assert work.half(NUMBER, 'WORD') == 1\n\
                      OTHER()\nprint('ok')\n";
        let works = [
            ("work.py", "def halve(n, s): return 1\n"),
            ("work.py", "def half(n): return 1\n"),
            ("work.py", "def half(n, s): return 0\n"),
            ("work.py", "def half(n, s): return int(s)\n"),
            ("work.py", "def half(n, s): return {}[n]\n"),
        ];
        check_driver("checks.py", driver, &works, "no attribute 'half'");
    }
}

#[test]
fn no_message_quotes_a_driver_in_java() {
    if has("javac") {
        let driver = "public class Checks {\n  public static void main(String[] OTHER) {\n    \
                      if (Work.half(NUMBER, \"WORD\") == 1) System.out.println(\"ok\");\n}}\n";
        let works = [
            ("Work.java", "class Work { static int halve(int n, String s) { return 1; } }"),
            (
                "Work.java",
                "class Work { static int half(int n, String s) { return (new int[1])[n]; } }",
            ),
        ];
        check_driver("Checks.java", driver, &works, "method half(");
    }
}

#[test]
fn a_drivers_small_tests_and_printed_values_are_not_shown() {
    let world = World::new();
    world.case("p/sample-1", "", "ok\n").c(
        "driver.c",
        "#include <assert.h>\nint add(int, int); MAIN\n\
         if (add(424242, 0) < 0) puts(\"wrong for 424242\");\n\
         assert(add(3, 4) == 7); puts(\"ok\");",
    );
    for (student, body) in
        [("ann", "0"), ("bob", "a > 9 ? -1 : 7"), ("cy", "printf(\"%d \", a), 7")]
    {
        let source = format!("#include <stdio.h>\nint add(int a, int b) {{ return {body}; }}");
        world.write(&format!("class/{student}.c"), source);
    }
    let shown = shown_to_students(&world, "--grader-file driver.c", "");
    assert!(shown.contains("Assertion `…' failed") && shown.contains("for …"), "{shown}");
    assert!(!shown.contains("424242") && !shown.contains("3, 4"), "{shown}");
}
