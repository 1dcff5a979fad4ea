//! Precompiled headers: they are used, they change nothing, and nobody waits for them.

use std::path::PathBuf;

use crate::background::Background;
use crate::world::{World, eventually, has};

/// It shows the macros that an opening may leak, and has templates for pragmas to act on.
const BODY: &str = r#"
int main() {
    std::vector<double> numbers(9, 1.0);
    for (auto &number : numbers) number /= numbers.size();
#if defined(__SSE4_2__) || defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(NDEBUG)
    numbers.pop_back();
#endif
    return numbers.back() > 9;
}"#;

const TARGET: &str =
    if cfg!(target_arch = "x86_64") { "#pragma GCC target(\"sse4.2\")" } else { "" };

fn world() -> World {
    let world = World::new();
    world.write("t/1.in", "");
    world
}

fn in_cache(world: &World, extension: &str) -> Vec<String> {
    let is_wanted = |name: &String| name.contains("entries/") && name.ends_with(extension);
    world.files("cache").into_iter().filter(is_wanted).collect()
}

/// The folders in `/proc` of the helper, its launcher and its compiler.
fn background(world: &World) -> Vec<PathBuf> {
    let all = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let works_in_cache = |process: &PathBuf| {
        process.join("cwd").read_link().is_ok_and(|folder| folder.starts_with(world.path("cache")))
    };
    all.filter(works_in_cache).collect()
}

/// Builds the source with a new edit. Returns the program, and whether a header was precompiled.
fn build(world: &World, opening: &str, edit: usize) -> (Vec<u8>, bool) {
    let before = in_cache(world, ".bin");
    world.write("a.cpp", format!("{opening}\n{BODY}// {edit}"));
    // `-H` lists the headers, and marks a precompiled one with `!`.
    let report = world.expect("t a.cpp --flags '-H -Wall'", "RAN", "");
    let binary = in_cache(world, ".bin").into_iter().find(|name| !before.contains(name)).unwrap();
    let is_precompiled = report["warnings"].as_str().unwrap().starts_with("! ");
    (std::fs::read(world.path("cache").join(binary)).unwrap(), is_precompiled)
}

/// Returns whether the third build had a precompiled header. It must give the first's program.
fn is_precompiled(world: &World, opening: &str) -> bool {
    let (plain, _) = build(world, opening, 1);
    assert!(!build(world, opening, 2).1, "the second build waited for it");
    eventually("the helper ends", || background(world).is_empty());
    let (program, is_precompiled) = build(world, opening, 3);
    assert!(program == plain, "another program for:\n{opening}");
    is_precompiled
}

#[test]
fn usual_openings_are_precompiled_and_give_the_same_program() {
    if has("g++") {
        let world = world();
        world
            .write("grader.toml", "include = ['lib']")
            .write("first.h", "#pragma once\n#include <map>");
        world.write(
            "lib/mine.h",
            "#ifndef MINE_H\n#define MINE_H\n#include <vector>\nint one;\n#endif",
        );
        for opening in [
            &format!("/* me */\r\n#pragma GCC optimize(\"Ofast\")\n{TARGET}\n#include <vector>"),
            "#ifndef LOCAL // fast\n#pragma GCC optimize(\"O3,unroll-loops\")\n\
             #define NDEBUG\n#else\n\
             #include \"debug.h\"\n#endif\n#include <cassert>\n#include <vector>",
            "#include \"first.h\"\n#include <mine.h>",
        ] {
            assert!(is_precompiled(&world, opening), "{opening}");
        }
    }
}

#[test]
fn the_whole_library_is_precompiled_once_and_may_be_included_twice() {
    if has("g++") {
        let world = world();
        assert!(is_precompiled(&world, "#include <bits/stdc++.h>\n#include <vector>"));
        world.write("mine.h", "#include <bits/stdc++.h>\nusing namespace std;");
        assert!(build(&world, "#include \"mine.h\"", 4).1);
        assert!(build(&world, "#define K 1\n#include <bits/stdc++.h>\n#include \"mine.h\"", 5).1);
        assert_eq!(in_cache(&world, ".gch").len(), 1);
    }
}

#[test]
fn an_opening_that_is_read_wrongly_or_that_a_library_takes_part_in_is_not() {
    if has("g++") {
        let world = world();
        let misread = "#ifndef __GNUC__\n#define _GLIBCXX_DEBUG\n#endif\n#include <vector>";
        assert!(!is_precompiled(&world, misread));
        assert!(!is_precompiled(&world, "// \\\n#define _GLIBCXX_DEBUG\n#include <vector>"));
        assert!(!is_precompiled(&world, "#pragma GCC optimize(\"Os\")\n#include <vector>"));
        world.write("grader.toml", "include = ['lib']");
        assert!(is_precompiled(&world, "#include <vector>"));
        world.write("lib/initializer_list", "#include_next <initializer_list>");
        assert!(!build(&world, "#include <vector>", 4).1);
        eventually("the helper ends", || background(&world).is_empty());
        assert!(!build(&world, "#include <vector>", 5).1);
    }
}

#[test]
fn macros_that_system_headers_set_or_read_again_keep_their_meaning() {
    if has("g++") {
        let world = world();
        let late_switch = "#include <cassert>\n#include <vector>\n#define NDEBUG\n\
            #include <ext/pb_ds/assoc_container.hpp>\nvoid check() { assert(0); }";
        assert!(is_precompiled(&world, late_switch));
        let no_guard = "#ifndef EOF\n#define EOF 1\n#endif\n#include <string>\n#include <vector>";
        assert!(!is_precompiled(&world, &format!("{no_guard}\nint end = EOF;")));
    }
}

#[test]
fn the_helper_stands_still_while_a_case_is_timed() {
    if has("g++") {
        let world = world();
        world.c("wait.c", r#"creat("started", 0600); sleep(150);"#);
        let timer = Background::start(&world, "run t wait.c -t 100");
        eventually("it runs", || world.files("tmp").iter().any(|name| name.ends_with("started")));
        (1..=2).for_each(|edit| _ = build(&world, "#include <vector>", edit));
        let is_stopped = |process: &PathBuf| {
            std::fs::read_to_string(process.join("stat")).is_ok_and(|stat| stat.contains(") T "))
        };
        eventually("the compiler is stopped", || background(&world).iter().any(is_stopped));
        assert!(in_cache(&world, ".gch").is_empty());

        timer.interrupt();
        eventually("the helper ends", || background(&world).is_empty());
        assert_eq!(in_cache(&world, ".gch").len(), 1);
        assert!(world.has_no_scratch() && !world.files("cache").concat().contains("drafts"));
    }
}

#[test]
fn a_class_waits_for_a_header_that_enough_students_share() {
    if has("g++") {
        let world = World::with_sum();
        let source = "#include <iostream>\nint main() { std::cout << 3; } // ";
        (0..5).for_each(|student| {
            _ = world.write(&format!("class/s{student}.cpp"), format!("{source}{student}"))
        });
        world.run("grade sum --submissions class").exits(0);
        assert!(background(&world).is_empty());
        assert_eq!(in_cache(&world, ".gch").len(), 1);
        assert_eq!(world.read("grades/grades.csv").matches(",AC").count(), 5);
    }
}
