//! The compilers of other systems, as far as Linux can stand in for those.

use crate::world::{PROJECT, SUM, World, has};

fn rows_of(system: &str) -> String {
    std::fs::read_to_string(format!("{PROJECT}/src/platform/overrides/{system}.toml")).unwrap()
}

#[test]
fn the_flags_for_arm64_make_char_signed_and_round_each_product() {
    if !has("aarch64-linux-gnu-gcc qemu-aarch64") {
        return;
    }
    let world = World::new();
    let body = "volatile double given = 1 + 1e-9; double x = given; \
        volatile double square = x * x; x = given; \
        printf(\"%d %d\\n\", (char)200, x * x - square == 0);";
    world.case("p/1", "", "-56 1\n").c("a.c", body);
    let emulated = "tool = 'aarch64-linux-gnu-gcc'\n\
        run = 'qemu-aarch64 -L /usr/aarch64-linux-gnu {binary}'\n";
    world.write("grader.toml", format!("[languages.c]\n{emulated}"));
    let report = world.expect("p a.c --no-sandbox", "WA", "");
    assert_eq!(report["cases"][0]["printed"]["output"], "200 0");
    world
        .write("grader.toml", rows_of("linux-arm64").replace(".c]\n", &format!(".c]\n{emulated}")));
    world.expect("p a.c --no-sandbox", "AC", "");

    // The processor itself would give 0, and so the right answer.
    world.c("b.c", r#"volatile int zero = 0; printf("%d 1\n", 7 / zero - 56);"#);
    world.expect("p b.c --no-sandbox", "RE", "");
}

#[test]
fn a_program_whose_stack_the_linker_sets_may_still_ask_for_one() {
    let world = World::with_sum();
    // Linux's linker does not know the flag.
    world.script(
        "tools/cc",
        "for a; do shift; [ $a = -Wl,-stack_size,1 ] || set -- \"$@\" \"$a\"; done\n\
                              exec /usr/bin/cc \"$@\"",
    );
    // Linux refuses this request, as macOS refuses every one.
    let asks = "#include <sys/resource.h>\nMAIN struct rlimit odd = {2, 1}; \
                if (!setrlimit(RLIMIT_STACK, &odd) && setrlimit(RLIMIT_CORE, &odd)) puts(\"3\");";
    world.c("a.c", asks).expect("sum a.c", "WA", "");
    let row = "[languages.c]\ntool = 'tools/cc'\nsystem_flags = '-Wl,-stack_size,1'\n";
    world.write("grader.toml", row).expect("sum a.c", "AC", "");
}

#[test]
fn clang_with_its_own_library_gets_the_header_for_everything() {
    if !has("clang++") {
        return;
    }
    let world = World::with_sum();
    world.write("grader.toml", "[languages.cpp]\ntool = 'clang++'\nflags = '-stdlib=libc++'\n");
    let source = "#include <bits/stdc++.h>\n#ifndef _LIBCPP_VERSION\n#error\n#endif\n\
        int main() { std::optional<int> a = 1; std::cout << *a + std::popcount(3u); }\n";
    world.write("a.cpp", source).expect("sum a.cpp", "AC", "");
}

#[test]
fn a_star_finds_the_highest_version_as_homebrew_names_them() {
    let world = World::with_sum();
    world.script("bin/my-cc-9", "exit 1").script("bin/my-cc-ar-15", "exit 1");
    world.script("bin/my-cc-14", "exec cc \"$@\"");
    world.write("grader.toml", "[languages.c]\ntool = 'bin/my-cc-*'\n");
    world.c("a.c", SUM).expect("sum a.c", "AC", "");
}

#[test]
fn the_py_launcher_is_asked_when_python_is_the_stores_stand_in() {
    if !has("python3") {
        return;
    }
    let world = World::with_sum();
    world.script("bin/python", "echo Python was not found >&2; exit 49");
    world.script("bin/py", "echo >> asked; exec python3 \"$@\"");
    let path = format!("{}:{}", world.absolute("bin"), std::env::var("PATH").unwrap());
    let world = world.with("PATH", &path);
    world.write("config/grader/grader.toml", rows_of("windows"));
    world.write("a.py", "print(3)").expect("sum a.py", "AC", "");
    assert_eq!(world.read("asked"), "\n");
}

#[test]
fn a_compiler_too_old_for_the_standard_is_given_the_users() {
    let world = World::with_sum();
    let refuses = "case \"$*\" in *gnu17*) echo \"unrecognized '-std=gnu17'\" >&2; exit 1; esac";
    world.script("bin/cc", &format!("{refuses}\nexec gcc \"$@\""));
    world.write("grader.toml", "languages.c.tool = 'bin/cc'\n").c("a.c", SUM);
    world.run("run sum a.c").exits(2).complains("languages.c.flags = \"-std=gnu11\"");
    world.expect("sum a.c --flags=-std=gnu11", "AC", "");
}

#[test]
fn without_sanitizers_the_basic_checks_name_the_line() {
    let world = World::with_sum();
    world.script("bin/cc", "case \"$*\" in *=address*) exit 1; esac\nexec gcc \"$@\"");
    world.write("grader.toml", "[languages.c]\ntool = 'bin/cc'\nmay_lack_sanitizers = true\n");
    for (fault, column, words) in [
        ("int a[3]; a[-argc] = 1;", 12, "writes at index -1, outside an array of type int"),
        ("int n = 2147483647; n += argc;", 23, "2147483647 + 1 does not fit in int"),
        (
            "__int128 n = -((__int128)argc << 100); n *= n;",
            42,
            "-1267650600228229401496703205376 *",
        ),
        ("printf(\"%d\", 7 / (argc - 1));", 16, "divides by zero"),
        ("printf(\"%d\", 1 << (argc + 40));", 16, "a shift of 1 by 41 places"),
        ("int *p = 0; *p = argc;", 16, "uses a null pointer"),
    ] {
        world.c("a.c", fault).expect("sum a.c --debug", "RE", &format!("a.c:15:{column}: "));
        world.expect("sum a.c --debug", "RE", words);
    }
    world.c("a.c", SUM).run("run sum a.c --debug").exits(0).complains("has no sanitizers");
}

#[test]
fn each_systems_rows_are_valid() {
    for system in ["linux-arm64", "macos", "windows"] {
        let world = World::with_sum();
        world.write("grader.toml", rows_of(system)).write("a.sh", "echo 3");
        world.expect("sum a.sh", "AC", "");
    }
}
