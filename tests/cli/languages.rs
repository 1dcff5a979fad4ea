//! Every built-in language but Python 2, with its real toolchain.

use crate::world::{SUM, World, has};

/// Judges `source` under 32 MiB, the bundled problems' limit; then the same source, broken.
fn passes_and_fails_to_compile(tools: &str, name: &str, source: &str) {
    if has(tools) {
        let world = World::with_sum();
        world.write(name, format!("\u{feff}{}", source.replace('\n', "\r\n"))).expect(
            &format!("sum {name} -m 32 -t 20"),
            "AC",
            "",
        );
        world.write(name, format!("{source}\n) oops (\n")).expect(
            &format!("sum {name}"),
            "CE",
            name,
        );
    }
}

#[test]
fn cpp() {
    passes_and_fails_to_compile(
        "g++",
        "a.CPP",
        "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b; }",
    );
}

#[test]
fn rust() {
    let source = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
        println!(\"{}\", text.split_whitespace().map(|word| \
        word.parse::<i64>().unwrap()).sum::<i64>()); }";
    passes_and_fails_to_compile("rustc", "a.b.rs", source);
}

#[test]
fn python() {
    passes_and_fails_to_compile(
        "python3",
        "a.py",
        "print(sum(map(int, open('/dev/stdin').read().split())))",
    );
}

#[test]
fn pypy() {
    passes_and_fails_to_compile(
        "pypy3",
        "a.py",
        "#!/usr/bin/env pypy3\nimport __pypy__\nprint(sum(map(int, input().split())))",
    );
}

#[test]
fn java() {
    let source = "public class Main { public static void main(String[] x) {\n\
        var in = new java.util.Scanner(System.in); \
        System.out.println(in.nextLong() + in.nextLong()); } }";
    passes_and_fails_to_compile("javac", "s02.java", source);
}

#[test]
fn go() {
    passes_and_fails_to_compile(
        "go",
        "_a_test.go",
        "package main\nimport \"fmt\"\n\
         func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
    );
}

#[test]
fn javascript() {
    passes_and_fails_to_compile(
        "node",
        "a.js",
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ');\n\
         console.log(+a + +b);",
    );
}

#[test]
fn shell() {
    passes_and_fails_to_compile("bash", "a.sh", "read a b\necho $((a + b)) | cat | cat");
}

#[test]
fn csharp() {
    let source = "using System; using System.Linq; using System.Numerics;\n\
        class Sum { static void Main() { Console.WriteLine(Console.ReadLine().Split()\n\
        .Select(BigInteger.Parse).Aggregate(BigInteger.Add)); } }";
    passes_and_fails_to_compile("mcs mono", "my-sum.cs", source);
}

#[test]
fn pascal() {
    if has("fpc") {
        let world = World::with_sum();
        let source = "\u{feff}{ sum }\r\nuses math; var a, b: int64;\r\n\
            begin readln(a, b); writeln(max(a + b, 0)) end.";
        world.write("1 a.PAS", source).expect("sum '1 a.PAS' -m 32", "AC", "");
        world.write("b.pas", "begin oops end.").expect("sum b.pas", "CE", "b.pas(1,7)");
    }
}

#[test]
fn haskell() {
    let source = "import qualified Data.Map as M\nimport qualified Data.ByteString.Char8 as B\n\
        main :: IO ()\nmain = B.getLine >>= print . sum . map (read . B.unpack) . B.words";
    passes_and_fails_to_compile("ghc", "a-1.hs", source);
}

#[test]
fn ruby() {
    passes_and_fails_to_compile("ruby", "a.rb", "require 'set'\nputs gets.split.sum(&:to_i)");
}

#[test]
fn kotlin() {
    let world = World::with_sum().with_newer_tools();
    if world.has_version("kotlinc -version 2>&1", [1, 6]) {
        let source = "\u{feff}fun main() {\r\nprintln(readln().split(' ').sumOf { it.toLong() }) }";
        world.write("a-1.kt", source).expect("sum a-1.kt -m 32 -t 20", "AC", "");
        world.write("b.kt", "fun main() { oops }").expect("sum b.kt", "CE", "b.kt:1");
    }
}

#[test]
fn a_compact_java_source_may_have_any_name() {
    let world = World::with_sum().with_newer_tools();
    if world.has_version("javac -version", [25, 0]) {
        let source = "record Main(long sum) {}\nvoid main() { var in = new Scanner(System.in);\n\
            IO.println(new Main(in.nextLong() + in.nextLong()).sum()); }";
        for name in ["1-a.java", "Scanner.java"] {
            world.write(name, source).expect(&format!("sum {name} -t 20"), "AC", "");
        }
        world.write("b-2.java", "void main() { oops(); }").expect(
            "sum b-2.java",
            "CE",
            "b-2.java:1",
        );
    }
    if has("javac") {
        let world = World::with_sum();
        world.write("grader.toml", "[languages.java]\nflags = '--release 11'");
        world.write("a.java", "void main() {}").expect("sum a.java", "CE", "needs Java 25");
    }
}

#[test]
fn a_debug_build_names_the_line_in_other_languages_too() {
    let world = World::with_sum();
    let csharp = "class A { static void Main(string[] x) {\nSystem.Console.Write(x[1]); } }";
    let pascal = "var a: array[1..2] of longint; i: longint;\nbegin read(i);\na[i + 2] := 1 end.";
    for (tool, name, source, told) in [
        ("mcs", "a.cs", csharp, "a.cs:2:1: throws IndexOutOfRange"),
        ("fpc", "a.pas", pascal, "a.pas:3:1: an index or a value is out of its range"),
        ("ruby", "a.rb", "x = 0\nputs 1 / x", "a.rb:2:1: raises ZeroDivisionError"),
    ] {
        if has(tool) {
            world.write(name, source).expect(&format!("sum {name} --debug -t 20"), "RE", told);
        }
    }
}

#[test]
fn a_project_starts_where_its_language_says() {
    let world = World::with_sum();
    world
        .write("mcs/A.cs", "static class A { public const int K = 3; }")
        .write("mcs/B.cs", "class B { static void Main() { System.Console.Write(A.K); } }")
        .write(
            "fpc/a.pas",
            "{ a program's part } unit a; interface const k = 3; implementation end.",
        )
        .write("fpc/b.pas", "(* b *) uses a; begin write(k) end.")
        .write("ghc/A.hs", "module A where\nk = 3")
        .write("ghc/b.hs", "import A\nmain = print k")
        .write("ruby/a.rb", "K = 3")
        .write("ruby/b.rb", "require_relative 'a'\nputs K");
    for tool in ["mcs", "fpc", "ghc", "ruby"].into_iter().filter(|tool| has(tool)) {
        world.expect(&format!("sum {tool} -t 20"), "AC", "");
    }
}

#[test]
fn a_users_language_takes_over_the_extension_of_a_built_in_one() {
    let world = World::with_sum();
    world.write("grader.toml", "[languages.mine]\nextensions = ['pas']\nrun = 'cat {main}'");
    world.write("a.pas", "3").expect("sum a.pas", "AC", "");
}

#[test]
fn java_finds_its_class_in_any_package() {
    if has("javac") {
        let world = World::with_sum();
        let source = "package hw; /* public class Not { */ class Helper { \
            static String s = \"void main(\"; }\n\
            public final class SumUp { public static void main(String... x) { \
            System.out.println(3); } }";
        world.write("a-1.java", [b"// \xc4\xe3\n", source.as_bytes()].concat()).expect(
            "sum a-1.java -t 20",
            "AC",
            "",
        );
        world.write(
            "hog.java",
            "class H { public static void main(String[] x) { \
             System.out.println(new long[200_000_000].length); } }",
        );
        world.expect("sum hog.java -t 20", "MLE", "");
    }
}

#[test]
fn recursion_may_go_a_million_deep() {
    let world = World::with_sum();
    let java = "class R { static int f(int n) { return n == 0 ? 3 : f(n - 1) ^ 1; } \
        public static void main(String[] x) { System.out.println(f(1000000)); } }";
    let rust = "fn f(n: u32) -> u32 { let pad = std::hint::black_box([1u32; 16]); if n == 0 { 3 } \
        else { f(n - 1) ^ std::hint::black_box(&pad)[0] } } \
        fn main() { println!(\"{}\", f(1_000_000)); }";
    let cpp = "#include <cstdio>\nint f(int n) { volatile int pad[16] = {1}; \
        return n ? f(n - 1) ^ pad[0] : 3; } int main() { printf(\"%d\", f(1000000)); }";
    let node = "const f = (n) => (n ? f(n - 1) ^ 1 : 3); console.log(f(1000000));";
    let csharp = "class R { static int F(int n) { return n == 0 ? 3 : F(n - 1) ^ 1; } \
        static void Main() { System.Console.Write(F(1000000)); } }";
    let pascal = "function f(n: longint): longint; \
        begin if n = 0 then f := 3 else f := f(n - 1) xor 1 end; begin write(f(1000000)) end.";
    for (tool, name, source) in [
        ("javac", "r.java", java),
        ("rustc", "r.rs", rust),
        ("g++", "r.cpp", cpp),
        ("node", "r.js", node),
        ("ruby", "r.rb", "def f(n) n == 0 ? 3 : f(n - 1) ^ 1 end; puts f(1000000)"),
        ("mcs", "r.cs", csharp),
        ("fpc", "r.pas", pascal),
    ] {
        if has(tool) {
            world.write(name, source).expect(&format!("sum {name} -t 20"), "AC", "");
        }
    }
}

#[test]
fn a_program_built_with_address_sanitizer_passes() {
    if has("gcc") {
        World::with_sum().executable("checked", SUM, &["-fsanitize=address"]).expect(
            "sum checked",
            "AC",
            "",
        );
    }
}

#[test]
fn python_prints_any_script_and_leaves_no_cache() {
    if has("python3") {
        let world = World::new();
        world
            .case("t/1", "", "ก")
            .write("app/main.py", "import word\nprint(word.KO)")
            .write("app/word.py", "KO = 'ก'")
            .write("bad.py", "x = 1\nprint(1");
        world.expect("t app", "AC", "");
        world.expect("t --command 'python3 app/main.py' --allow-read app", "AC", "");
        world.expect("t bad.py", "CE", "line 2");
        assert!(!world.files("").iter().any(|name| name.contains("__pycache__")));
    }
}

#[test]
fn a_toolchain_behind_a_shim_is_started_directly() {
    if has("python3") {
        let world = World::with_sum();
        let made = std::process::Command::new("python3")
            .args(["-m", "venv", "--without-pip"])
            .arg(world.path("home/venv"))
            .status();
        assert!(made.unwrap().success());
        let library =
            std::fs::read_dir(world.path("home/venv/lib")).unwrap().next().unwrap().unwrap().path();
        std::fs::write(library.join("site-packages/installed.py"), "THREE = 3").unwrap();
        world.script(
            "home/shims/python3",
            &format!(
                "echo started >> {}\nexec {} \"$@\"",
                world.absolute("log"),
                world.absolute("home/venv/bin/python3")
            ),
        );
        let search_path = format!("{}:/usr/bin:/bin", world.absolute("home/shims"));
        let world = world.with("PATH", &search_path);
        world
            .case("sum/2", "", "3")
            .case("sum/3", "", "3")
            .write("a.py", "import installed\nprint(installed.THREE)")
            .expect("sum a.py", "AC", "");
        assert_eq!(world.read("log"), "started\n");
        world.expect("sum a.py", "AC", "");
        assert_eq!(world.read("log"), "started\nstarted\n", "a shim may choose anew");
    }
}

#[test]
fn a_tool_that_is_no_shim_is_asked_again_only_once_it_has_changed() {
    let world = World::with_sum();
    let (tool, log) = (world.absolute("toy"), world.absolute("log"));
    let row = format!(
        "extensions = ['toy']\ntool = '{tool}'\nlocate = '{{tool}} where'\nrun = '{{tool}}'"
    );
    world.write("config/grader/grader.toml", format!("[languages.toy]\n{row}")).write("a.toy", "");
    for version in ["1", "22"] {
        world.script("toy", &format!("[ $1 ] && echo {version} >> {log} && echo $0 || echo 3"));
        (0..2).for_each(|_| _ = world.expect("sum a.toy", "AC", ""));
    }
    assert_eq!(world.read("log"), "1\n22\n");
}

#[test]
fn grader_toml_adds_a_language_and_a_missing_tool_is_named() {
    let world = World::with_sum();
    world.write("a.sed", "s/.*/3/").run("run sum a.sed").exits(2).complains("grader.toml");
    world.write(
        "grader.toml",
        "[languages.sed]\nextensions = ['sed']\nrun = 'sed -f {main}'\n[languages.c]\n\
         tool = 'no-such-cc'\nalternatives = []\n",
    );
    world.expect("sum a.sed", "AC", "");
    world.c("a.c", SUM).run("run sum a.c").exits(2).complains("C needs `no-such-cc`");
    world.run("doctor").exits(0).prints(".sed").prints("missing: C needs");
    world
        .write("grader.toml", "[languages.c]\nflag = '-O0'\n")
        .run("doctor")
        .exits(2)
        .complains("grader.toml:2")
        .complains("did you mean `flags`");
}

#[test]
fn a_problem_may_give_a_language_more() {
    let world = World::with_sum();
    world.write(
        "sum/problem.toml",
        "version = 1\n[limits]\ntime = '100ms'\nmemory = 8\n[limits.language.c]\ntime = 20\n\
         memory = 200\n",
    );
    let greedy = format!("spin(0.8); touch(20); {SUM}");
    world.c("a.c", &greedy).executable("a", &greedy, &[]).expect("sum a.c", "AC", "");
    world.expect("sum a", "TLE", "100 ms");
}

#[test]
fn a_script_starts_in_the_file_that_nothing_imports() {
    if has("python3") {
        let world = World::with_sum();
        world
            .write("app/solution.py", "from helpers import three\nprint(three)")
            .write("app/helpers.py", "three = 3  # for the solution");
        world.expect("sum app", "AC", "");
        world.run("run sum app/solution.py").exits(1).complains("the sandbox hides helpers.py");
        world.expect("sum app/solution.py --allow-read app", "AC", "");
        world
            .write("app/gen.py", "print(1)")
            .run("run sum app")
            .exits(2)
            .complains("could start in any of gen.py, solution.py");
        world.write("quotes.py", "try: 1 / 0\nexcept (MemoryError, Oops): pass").expect(
            "sum quotes.py",
            "RE",
            "",
        );
    }
}
