//! `grader bundle`.

use crate::world::{World, has};

/// Bundles `main.c`, and judges the result alone.
fn bundled(world: &World, flags: &str) -> String {
    let source = world.run("bundle round/main.c").exits(0).stdout;
    let elsewhere = World::with_sum();
    elsewhere.write("a.c", &source).expect(&format!("sum a.c {flags}"), "AC", "");
    source
}

#[test]
fn each_header_comes_once_also_from_a_library_and_under_a_condition() {
    let world = World::new();
    world
        .write("grader.toml", "include = ['acl']")
        .write("acl/acl/all", "#include \"two.h\"")
        .write("acl/acl/two.h", "#ifndef TWO\n#define TWO\nint two() { return 2; }\n#endif\n")
        .write("lib/one.h", "\u{feff}#pragma once\r\n#include <acl/all>\r\nint one() { return 1; }")
        .write("lib/debug.h", "#pragma once\n#include \"one.h\"\n")
        .write(
            "round/main.c",
            "#include <stdio.h>\n#ifdef LOCAL\n\
            #include \"../lib/debug.h\"\n#endif\n\
            #ifdef ELSEWHERE\n#include \"absent.h\"\n#endif\n\
            /*\n#include \"../lib/debug.h\"\n*/\n\
            #include \"../lib/one.h\" /* two\nlines */\n#include \"../lib/one.h\"\n\
            #include <acl/two.h>\n\
            int main() { printf(\"%d\", one() + two()); }\n",
        );
    let source = bundled(&world, "");
    assert_eq!(source, bundled(&world, "--flags -DLOCAL"));
    // Once under the condition, and once outside it.
    assert_eq!(source.matches("int two()").count(), 2, "{source}");
    assert!(source.contains("/*\n#include \"../lib/debug.h\"\n*/") && !source.contains("pragma"));
}

#[test]
fn a_bundle_that_does_not_compile_alone_is_not_printed() {
    let world = World::new();
    world.write("grader.toml", "include = ['lib']").write("lib/one.h", "int one() { return 1; }");
    world.write("a.c", "#define NAME <one.h>\n#include NAME\nint main() { return one(); }");
    assert_eq!(world.run("bundle a.c").exits(1).complains("does not compile by itself").stdout, "");
    world
        .write("secret.txt", "hush")
        .write("a.c", "#if 0\n#include \"secret.txt\"\n#endif\nint f() {}");
    assert!(!world.run("bundle a.c").exits(0).stdout.contains("hush"));
    world.write("a.h", "#include \"a.h\"").write("a.c", "#include \"a.h\"");
    world.run("bundle a.c").exits(2).complains("a.h includes itself");
    world.write("a.py", "").run("bundle a.py").exits(2).complains("only C and C++");
}

#[test]
fn the_bundle_means_what_the_sources_meant() {
    let world = World::new();
    let (same, own_main) =
        ("#pragma once\n#include \"it.h\"\n", "#if __INCLUDE_LEVEL__ == 0\nint main;\n#endif");
    world
        .write("round/a/all.h", same)
        .write("round/b/all.h", same)
        .write("round/a/it.h", format!("int a = -1;\n{own_main}"))
        .write("round/b/it.h", "int b = 0;")
        .write("round/after.h", "#ifndef AFTER\n#define AFTER\n#endif\na++;")
        .write("round/again.h", "#ifndef AGAIN\n#define AGAIN\nb++;\n#endif")
        .write(
            "round/main.c",
            "#include <stdio.h>\n#include \"a/all.h\" // see /*\n/* b */ #include \"b/all.h\"\n\
            int main() {\n#include \"after.h\"\n#include \"after.h\"\n\
            #include \"again.h\"\n#undef AGAIN\n#include \"again.h\"\nprintf(\"%d\", a + b); }",
        );
    bundled(&world, "");
}

#[test]
fn a_raw_string_is_left_as_it_is() {
    if !has("g++") {
        return;
    }
    let world = World::new();
    let source = "int n = 1'000; const char *text = R\"(\n#include \"a.h\"\n)\";\nint main() {}\n";
    world.write("a.h", "int a;").write("a.cpp", source);
    assert_eq!(world.run("bundle a.cpp").exits(0).stdout, source);
}
