//! A teacher's own tests for pytest, unittest and JUnit.

use std::path::Path;
use std::process::Command;

use crate::world::{World, can_test, column, has};

/// With a Python that has pytest first on the PATH. That may be only the system's own.
fn with_pytest() -> Option<World> {
    let path = std::env::var("PATH").unwrap();
    let has_it = |path: &String| {
        let asked =
            Command::new("python3").env("PATH", path).args(["-c", "import pytest"]).output();
        asked.is_ok_and(|it| it.status.success())
    };
    let found = [path.clone(), format!("/usr/bin:{path}")].into_iter().find(has_it);
    can_test(found.is_some(), "pytest");
    Some(World::new().with("PATH", &found?))
}

fn has_jar(name: &str) -> bool {
    has("javac") && can_test(Path::new(&format!("/usr/share/java/{name}.jar")).exists(), name)
}

const PYTEST: &str = "import pytest
from lab import half

@pytest.mark.parametrize('n, result', [(2, 1), (7, 3)])
def test_half(n, result):
    assert half(n) == result

def test_zero(zero):
    assert half(zero) == 0

def test_text():
    with pytest.raises(TypeError):
        half('wombat')

@pytest.mark.skip
def test_later():
    assert False
";

fn python_lab() -> Option<World> {
    let world = with_pytest()?;
    let descriptor = "version = 1\nunit_tests = ['test_lab.py']\nlimits.time = 1\n\
        [[case]]\nname = 'test_half'\npoints = 2\n[[case]]\nname = 'test_zero'\npoints = 1\n\
        sample = true\n";
    world.write("t/problem.toml", descriptor).write("t/test_lab.py", PYTEST);
    world.write("t/conftest.py", "import pytest\n@pytest.fixture\ndef zero(): return 0\n");
    Some(world)
}

#[test]
fn each_pytest_test_is_a_case_and_fails_alone() {
    let Some(world) = python_lab() else { return };
    let report = world.write("any.py", "def half(n): return n // 2").expect("t any.py", "AC", "");
    assert_eq!(column(&report["cases"], "name"), "test_half/2-1 test_half/7-3 test_zero test_text");
    assert_eq!(report["score"], 5);
    let odd = "import os\ndef half(n):\n    while n == 7: pass\n    if n == 0: os._exit(0)\n    \
        return n // 2\n";
    let report = world.write("odd.py", odd).judge("t odd.py");
    assert_eq!(column(&report["cases"], "verdict"), "AC TLE RE AC");
    world.write("up.py", "def half(n): return (n + 1) // 2").expect(
        "t up.py",
        "WA",
        "assert 4 == 3",
    );
    world.write("down.py", "def half(n): return (n - 1) // 3");
    let hash =
        |name: &str| world.judge(&format!("t {name}"))["cases"][1]["printed"]["hash"].clone();
    assert_ne!(hash("up.py"), hash("down.py"));
    world.run("explain t up.py").exits(1).prints("up.py:1");
    world.run("show t").exits(0).prints("def test_zero").complains("left out 1 test");
}

#[test]
fn leaving_early_skipping_and_faking_earn_nothing() {
    let Some(world) = python_lab() else { return };
    for source in [
        "print('passed\\n4 passed in 0.01s')\nexit(0)",
        "import pytest\ndef half(n): pytest.skip()",
        "import pytest\ndef half(n): pytest.xfail()",
        "import unittest\ndef half(n): raise unittest.SkipTest('x')",
        "import pytest\ndef half(n): pytest.exit('', 0)",
        "import pytest\npytest.skip(allow_module_level=True)",
    ] {
        world.write("work/lab.py", source).write("work/conftest.py", "collect_ignore = ['x']");
        let report = world.judge("t work");
        assert!(report["score"] == 0 && report["max_score"] == 5.0, "{source}: {report:#}");
        assert!(report["verdict"] == "RE" || report["verdict"] == "WA", "{source}: {report:#}");
    }
}

#[test]
fn feedback_shows_a_sample_test_and_no_hidden_one() {
    let Some(world) = python_lab() else { return };
    world.write("class/ann.py", "def half(n): return 9");
    world.write(
        "class/bob.py",
        "def half(n):\n    raise Exception(open('test_lab.py').read().split()[-7:])",
    );
    world.write("class/cy.py", "def half(n):\n    print(open('test_lab.py').read())");
    world.run("grade t --submissions class --out out").exits(0);
    let feedback = world.read("out/feedback/ann.txt");
    assert!(feedback.contains("assert half(zero) == 0") && feedback.contains("assert 9 == 0"));
    for name in ["ann", "bob", "cy"] {
        let feedback = world.read(&format!("out/feedback/{name}.txt"));
        assert!(!feedback.contains("wombat") && !feedback.contains("test_later"), "{feedback}");
    }
    world.run("export t --to student --out handout").exits(2).complains("without hidden tests");
}

#[test]
fn unittest_runs_from_a_folder_and_its_public_file_is_handed_out() {
    if !has("python3") {
        return;
    }
    let world = World::new();
    let test = |name: &str, number| {
        format!(
            "import unittest\nimport calc\nclass {name}(unittest.TestCase):\n    \
             def test_twice(self):\n        \
             self.assertEqual(calc.twice({number}), 2 * {number})\n    \
             def test_skips(self):\n        self.skipTest('not today')\n"
        )
    };
    let descriptor =
        "version = 1\nunit_tests = ['tests']\nsamples = ['test_a.py']\nreference = 'calc.py'";
    world.write("t/problem.toml", descriptor).write("t/calc.py", "def twice(n): return 2 * n");
    world.write("t/tests/test_a.py", test("Open", 2)).write("t/tests/test_b.py", test("Shut", 771));
    world.write("t/tests/input1.txt", "").write("t/tests/expected2.txt", "");
    assert_eq!(world.run("verify t").exits(0).stderr, "");
    world.write("calc.py", "import unittest\ndef twice(n): raise unittest.SkipTest");
    world.expect("t calc.py", "RE", "SkipTest");
    world.write("calc.py", "def twice(n): return n * n");
    let report = world.expect("t calc.py", "WA", "594441 != 1542");
    assert_eq!(column(&report["cases"], "verdict"), "SKIP AC SKIP WA");
    world.write("t/tests/input1.txt", "771").write("t/tests/expected2.txt", "1542");
    world.run("export t --to student --out handout").exits(0);
    assert_eq!(world.files("handout"), ["problem.toml", "tests/test_a.py"]);
    world.run("run handout calc.py").exits(0).prints("1 of 1 passed");
}

#[test]
fn junit_4_and_5_run_each_test_alone() {
    let lab = "package lab;\npublic class Lab { public static int half(int n) {\n\
        while (n == 8) {}\nif (n == 6) System.exit(0);\nreturn 12 / (n - 4) * 0 + (n + 1) / 2; } }";
    let method =
        |n| format!("@Test public void of{n}() {{ assertEquals({}, Lab.half({n})); }}\n", n / 2);
    let methods = [2, 3, 4, 6, 8].map(method).concat();
    for (jar, package, assertions, off) in [
        ("junit4", "org.junit", "Assert", "Ignore"),
        ("junit-jupiter-api", "org.junit.jupiter.api", "Assertions", "Disabled"),
    ] {
        if !has_jar(jar) {
            continue;
        }
        let world = World::new();
        let tests = format!(
            "package lab;\nimport {package}.*;\nimport static {package}.{assertions}.*;\n\
             public class LabTest {{\n{methods}@{off} @Test public void later() {{ fail(); }} }}"
        );
        world.write("t/problem.toml", "version = 1\nunit_tests = ['src']\nlimits.time = 1");
        world.write("t/src/lab/LabTest.java", tests).write("Lab.java", lab);
        let report = world.expect("t Lab.java", "WA", "but was");
        assert_eq!(column(&report["cases"], "verdict"), "AC WA RE RE TLE", "{jar}");
        assert_eq!(report["cases"][0]["name"], "LabTest/of2");
        assert!(report["cases"][2]["detail"].as_str().unwrap().contains("Lab.java:5"));
        world.edit("Lab.java", "half", "halve").expect("t Lab.java", "CE", "half");
    }
}
