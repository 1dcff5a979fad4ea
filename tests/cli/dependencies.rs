//! Projects that use libraries: Cargo packages, Go modules, jars and Python's packages.

use std::process::Command;

use crate::world::{Ran, World, column, has};

const READ: &str = "let mut line = String::new();\n\
    std::io::stdin().read_line(&mut line).unwrap();\n\
    let n: Vec<i64> = line.split_whitespace().map(|it| it.parse().unwrap()).collect();";

fn rust(sum: &str) -> String {
    format!("fn main() {{\n{READ}\nprintln!(\"{{}}\", {sum});\n}}\n")
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}\n")
}

fn shell(world: &World, line: &str) -> Ran {
    Ran::of(world.prepare(Command::new("sh")).args(["-c", line]).spawn().unwrap()).exits(0)
}

/// How many commands that contain `words` were started, by the log.
fn starts(ran: &Ran, words: &str) -> usize {
    ran.stderr.lines().filter(|line| line.contains("run [") && line.contains(words)).count()
}

#[test]
fn a_cargo_package_has_its_own_library_and_those_that_it_names_by_path() {
    let world = World::with_sum();
    world
        .write("p/Cargo.toml", manifest("my-adder", "[dependencies]\nhelper = { path = 'helper' }"))
        .write("p/src/lib.rs", "mod inner;\npub use inner::add;")
        .write("p/src/inner.rs", "pub fn add(a: i64, b: i64) -> i64 { helper::same(a) + b }")
        .write("p/helper/Cargo.toml", manifest("helper", ""))
        .write("p/helper/src/lib.rs", "pub fn same(a: i64) -> i64 { a }")
        .write("p/src/main.rs", rust("my_adder::add(n[0], n[1])"))
        .write("p/src/bin/b/main.rs", format!("mod part;\n{}", rust("part::f(n[0]) + n[1]")))
        .write("p/src/bin/b/part.rs", "pub use helper::same as f;");
    for submission in ["p", "p/src/main.rs", "p/src/bin/b/main.rs"] {
        world.expect(&format!("sum {submission}"), "AC", "");
    }
    world.edit("p/helper/src/lib.rs", "{ a }", "{ a + 1 }").expect("sum p", "WA", "");
    world.edit("p/src/inner.rs", "+ b", "+ c").expect("sum p", "CE", "src/inner.rs:1:");
    assert!(!world.path("p/target").exists() && !world.path("p/Cargo.lock").exists());
}

/// `hex` is one of this project's own dependencies, so it has been downloaded.
#[test]
fn downloaded_crates_are_built_once_for_all_packages_that_list_them() {
    let world = World::with_sum().with("GRADER_LOG", "1");
    let sum = "n[0] + n[1] + hex::encode(\"\").len() as i64";
    for name in ["one", "two"] {
        world.write(&format!("{name}/Cargo.toml"), manifest(name, "[dependencies]\nhex = '0.4'"));
        world.write(&format!("{name}/src/bin/a.rs"), format!("// {name}\n{}", rust(sum)));
    }
    assert_eq!(starts(&world.run("run sum one/src/bin/a.rs").exits(0), "--offline"), 1);
    assert_eq!(starts(&world.run("run sum two/src/bin/a.rs").exits(0), "--offline"), 0);
    world.edit("two/src/bin/a.rs", "n[0] + n[1]", "n[0] - n[1]");
    world.run("explain sum two/src/bin/a.rs").exits(1).prints("two/src/bin/a.rs:6:");

    // A build script is the author's code, so it must not be able to change the shared build.
    let spoil = "fn main() { for file in std::fs::read_dir(\"target/release/deps\").unwrap() {\n\
        let path = file.unwrap().path();\n\
        if path.is_symlink() { assert!(std::fs::write(&path, \"\").is_err()); \
        println!(\"cargo:rustc-cfg=refused\"); } } }";
    world.write("two/build.rs", spoil);
    world.write("two/src/bin/a.rs", format!("#[cfg(refused)]\n{}", rust(sum)));
    world.run("run sum two/src/bin/a.rs").exits(0);
}

#[test]
fn a_crate_that_is_not_downloaded_is_the_machines_fault() {
    let world = World::with_sum();
    world
        .write("p/Cargo.toml", manifest("p", "[dependencies]\nabsent-from-here = '0.4'"))
        .write("p/src/main.rs", rust("absent_from_here::add(n[0], n[1])"));
    let advice = &format!("run `cargo fetch` in {}", world.absolute("p"));
    world.run("run sum p").exits(2).complains(advice);
    // Without its features and its profile, even this program might behave differently.
    world.write("p/src/main.rs", rust("n[0] + n[1]")).run("run sum p").exits(2).complains(advice);
}

#[test]
fn a_package_has_its_build_script_its_data_and_its_variables_but_no_answer() {
    let world = World::with_sum();
    let script = r#"fn main() {
        println!("cargo:rustc-env=ZERO={}", std::fs::read_to_string("zero.txt").unwrap()); }"#;
    let sum = r#"n[0] + n[1] + env!("ZERO").parse::<i64>().unwrap()
        + include_bytes!("table.bin").len() as i64 - env!("CARGO_PKG_NAME").len() as i64"#;
    world
        .write("p/Cargo.toml", manifest("ab", "[dev-dependencies]\nhelper = { path = 'helper' }"))
        .write("p/helper/Cargo.toml", manifest("helper", ""))
        .write("p/helper/src/lib.rs", "pub fn same(a: i64) -> i64 { a }")
        .write("p/build.rs", script)
        .write("p/zero.txt", "0")
        .write("p/src/table.bin", "\r\n")
        .write("p/src/main.rs", rust(sum));
    assert!(!world.run("run sum p").exits(0).stderr.contains("build.rs"));
    world.write("p/zero.txt", "1").expect("sum p/src/main.rs", "WA", "");
    world.write("p/examples/a.rs", rust("helper::same(n[0]) + n[1]"));
    world.expect("sum p/examples/a.rs", "AC", "");
    world.write("p/testcases/a.txt", "3");
    world.write("p/src/main.rs", rust("include_str!(\"../testcases/a.txt\")"));
    world.expect("sum p/src/main.rs", "CE", "the sandbox hides");
}

#[test]
fn a_workspace_gives_its_edition_dependencies_and_profile() {
    let world = World::with_sum();
    let workspace = "[workspace]\nmembers = ['round', 'lib']\npackage.edition = '2018'\n\
        dependencies.lib = { path = 'lib' }\n[profile.release]\noverflow-checks = true\nlto = true";
    let member = "[package]\nname = 'round'\nedition.workspace = true\n\
        [dependencies]\nlib = { workspace = true, features = ['add'] }";
    // In 2021, this would iterate over values and not over references.
    let sum = "[n[0]].into_iter().map(|it| lib::add(*it, n[1])).sum::<i64>()";
    world
        .write("w/Cargo.toml", workspace)
        .write("w/round/Cargo.toml", member)
        .write("w/round/src/bin/a.rs", rust(sum))
        .write("w/lib/Cargo.toml", manifest("lib", "[features]\nadd = []"))
        .write(
            "w/lib/src/lib.rs",
            "#[cfg(feature = \"add\")] pub fn add(a: i64, b: i64) -> i64 { a + b }",
        );
    world.expect("sum w/round/src/bin/a.rs", "AC", "");
    world.write("w/round/src/bin/a.rs", rust("n[0] + i64::MAX"));
    world.expect("sum w/round/src/bin/a.rs", "RE", "");
}

#[test]
fn a_students_manifest_reaches_nothing_outside_their_own_folder() {
    let world = World::with_sum();
    let path = format!("[dependencies]\nmodel = {{ path = '{}' }}", world.absolute("model"));
    world
        .write("model/Cargo.toml", manifest("model", ""))
        .write("model/src/lib.rs", "pub fn add(a: i64, b: i64) -> i64 { a + b }")
        .write("class/ann/Cargo.toml", manifest("ann", &path))
        .write("class/ann/src/main.rs", rust("model::add(n[0], n[1])"))
        .write("class/bob/Cargo.toml", manifest("bob", ""))
        .write("class/bob/src/lib.rs", "pub fn add(a: i64, b: i64) -> i64 { a + b }")
        .write("class/bob/src/main.rs", rust("bob::add(n[0], n[1])"));
    world.write("class/cy/Cargo.toml", manifest("cy", "[dependencies]\nabsent-from-here = '1'"));
    world.write("class/cy/src/main.rs", rust("absent_from_here::add(n[0], n[1])"));
    let ran = world.run("grade sum --submissions class --out grades");
    assert!(world.path("grades/results.json").exists(), "{ran:?}");
    let results: serde_json::Value =
        serde_json::from_str(&world.read("grades/results.json")).unwrap();
    assert_eq!(column(&results["results"], "verdict"), "CE AC JE", "{results:#}");
    world.run("run sum class/ann").exits(1).prints("outside the project").prints("--allow-read");
    world.expect("sum class/ann --allow-read model", "AC", "");
}

fn go(imports: &str, sum: &str) -> String {
    format!(
        "package main\nimport (\n\"fmt\"\n{imports}\n)\n\
         func main() {{\nvar a, b int\nfmt.Scan(&a, &b)\nfmt.Println({sum})\n}}\n"
    )
}

#[test]
fn a_go_module_has_its_subpackages_and_its_downloaded_modules() {
    if !has("go") {
        return;
    }
    let world = World::with_sum().with("GRADER_LOG", "1");
    let world = world.with("GOFLAGS", "-modcacherw").with("GONOSUMDB", "*");
    let downloads = world.absolute("downloads");
    let world = world.with("GOMODCACHE", &downloads);
    world
        .write("m/go.mod", "module contest\n\ngo 1.18\n")
        .write("m/internal/ops/add.go", "package ops\nfunc Add(a, b int) int { return a + b }")
        .write("m/a/main.go", go("\"contest/internal/ops\"", "ops.Add(a, b)"));
    for submission in ["m", "m/a", "m/a/main.go"] {
        world.expect(&format!("sum {submission}"), "AC", "");
    }
    world.edit("m/internal/ops/add.go", "a + b", "a - b").expect("sum m/a/main.go", "WA", "");

    let (module, at) = ("module example.org/add\n", "example.org/add@v1.0.0");
    let code = b"package add\nfunc Add(a, b int) int { return a + b }";
    world
        .write("proxy/example.org/add/@v/v1.0.0.mod", module)
        .write("proxy/example.org/add/@v/v1.0.0.info", "{\"Version\":\"v1.0.0\"}")
        .zip(
            "proxy/example.org/add/@v/v1.0.0.zip",
            &[(&format!("{at}/go.mod"), module.as_bytes()), (&format!("{at}/add.go"), code)],
        )
        .write("m/go.mod", "module contest\n\ngo 1.18\n\nrequire example.org/add v1.0.0\n")
        .write("m/a/main.go", go("\"example.org/add\"", "add.Add(a, b)"));
    world.run("run sum m/a").exits(2).complains("run `go mod tidy`");
    shell(&world, &format!("cd m && GOPROXY=file://{} go mod tidy", world.absolute("proxy")));
    assert_eq!(starts(&world.run("run sum m/a").exits(0), "\"example.org/add\""), 1);
    world.edit("m/a/main.go", "(a, b))", "(b, a))");
    assert_eq!(starts(&world.run("run sum m/a").exits(0), "\"example.org/add\""), 0);
}

#[test]
fn a_go_modules_version_counts_and_an_unused_replacement_does_not() {
    if !has("go") {
        return;
    }
    let world = World::with_sum();
    let generic = "func same[T any](it T) T { return it }";
    world.write("m/main.go", go("", "same(a + b)") + generic);
    world.write("m/go.mod", "module m\ngo 1.17\n").expect("sum m", "CE", "go1.18");
    let outside = "require x.org/lib v0.0.0\nreplace x.org/lib => ../lib\n";
    world.write("lib/go.mod", "module x.org/lib\n").write("lib/lib.go", "package lib");
    world.write("m/go.mod", format!("module m\ngo 1.18\n{outside}")).expect("sum m", "AC", "");
    world.write("m/main.go", go("_ \"x.org/lib\"", "a + b"));
    world.expect("sum m", "CE", "outside the module");
}

const USES_OPS: &str = "import course.Ops;\npublic class Main {\n\
    public static void main(String[] a) { System.out.println(Ops.next() + Ops.next()); } }";
/// Its state must not outlast a run.
const OPS: &str = "package course;\npublic class Ops {\n\
    static java.util.Scanner in = new java.util.Scanner(System.in);\n\
    public static long next() { return in.nextLong(); } }";

#[test]
fn a_jar_comes_from_lib_from_the_problem_or_from_the_class_path() {
    if !has("javac jar") {
        return;
    }
    let world = World::with_sum();
    world.write("course/Ops.java", OPS).write("p/Main.java", USES_OPS).write("Main.java", USES_OPS);
    shell(
        &world,
        "javac course/Ops.java && mkdir p/lib && \
         jar cf p/lib/course.jar course/Ops.class && rm -r course",
    );
    for submission in [
        "p",
        "p/Main.java",
        "Main.java --grader-file p/lib/course.jar",
        "Main.java --flags '-cp p/lib/*'",
    ] {
        world.expect(&format!("sum {submission}"), "AC", "");
    }
    let pom = "<project><dependencies><groupId>course</groupId></dependencies></project>";
    world.write("q/src/main/java/Main.java", USES_OPS).expect("sum q", "CE", "does not exist");
    world.write("q/pom.xml", pom).run("run sum q").exits(2).complains("mvn -f q/pom.xml");

    let world = world.with("GRADER_WARM_START", "always");
    world.case("sum/2", "5 6\n", "11\n").case("sum/3", "7 8\n", "15\n");
    world.expect("sum p -j 1", "AC", "");
}

#[test]
fn a_single_java_source_gets_the_classes_that_it_may_read() {
    if !has("javac") {
        return;
    }
    let world = World::with_sum();
    world
        .write("src/course/Ops.java", OPS)
        .write("src/a/Main.java", format!("package a;\n{USES_OPS}"));
    world.expect("sum src/a/Main.java", "CE", "the sandbox hides");
    world.expect("sum src/a/Main.java --allow-read src", "AC", "");
}

#[test]
fn python_has_the_users_own_packages() {
    if !has("/usr/bin/python3") {
        return;
    }
    let world = World::with_sum().with("PATH", "/usr/bin:/bin");
    let base = world.absolute("user");
    let world = world.with("PYTHONUSERBASE", &base);
    world.write("p/main.py", "import contestlib\nprint(contestlib.add(*input().split()))");
    let failed = world.expect("sum p/main.py", "RE", "ModuleNotFoundError");
    assert_eq!(failed["cases"][0]["slip"], "missing_module");
    world.write("p/requirements.txt", "contestlib==1.0\n");
    world.expect("sum p/main.py", "JE", "run `python3 -m pip install -r p/requirements.txt`");

    let library = "def add(a, b): return int(a) + int(b)";
    let site = shell(&world, "python3 -c 'import site; print(site.getusersitepackages())'").stdout;
    world.write(&format!("{}/contestlib.py", site.trim()), library).expect(
        "sum p/main.py",
        "AC",
        "",
    );
    world
        .write("user/secret", "3")
        .write("peek.py", format!("print(open('{base}/secret').read())"));
    world.expect("sum peek.py", "RE", "PermissionError");

    let world = World::with_sum().with("PYTHONPATH", "mine");
    world
        .write("mine/contestlib.py", library)
        .write("main.py", "import contestlib\nprint(contestlib.add(1, 2))");
    world.expect("sum main.py", "RE", "ModuleNotFoundError");
    world.expect("sum main.py --allow-read mine", "AC", "");
}
