//! Header libraries that `grader.toml` names.

use crate::world::{Ran, World};

const PRINTS_K: &str = "#include <mine/all>\nMAIN printf(\"%d\", K);";

fn with_library() -> World {
    let world = World::with_sum();
    world.write("lib/mine/all", "#include \"k.hpp\"\n").write("lib/mine/k.hpp", "#define K 3\n");
    world.c("contest/a.c", PRINTS_K);
    world
}

#[test]
fn a_missing_header_says_how_to_set_its_library_up() {
    let world = with_library();
    world.expect("sum contest/a.c", "CE", r#"in grader.toml, as in include = ["lib"]"#);
    world.write("grader.toml", "include = ['lob']").expect(
        "sum contest/a.c",
        "CE",
        "lob, which is not a folder",
    );
    world.write("grader.toml", "include = ['lib']").expect("sum contest/a.c", "AC", "");
}

#[test]
fn its_path_is_taken_from_the_settings_or_from_home_and_each_edit_counts() {
    let world = with_library();
    let home = world.absolute("");
    let world = world.with("HOME", &home);
    for (file, path) in [
        ("grader.toml", "lib"),
        ("config/grader/grader.toml", "../../lib"),
        ("config/grader/grader.toml", "~/lib"),
    ] {
        world.write(file, format!("\u{feff}include = ['{path}']\r\n"));
        for (value, code) in [(3, 0), (4, 1)] {
            world.write("lib/mine/k.hpp", format!("#define K {value}\n"));
            let mut run = world.command("run ../sum a.c");
            Ran::of(run.current_dir(world.path("contest")).spawn().unwrap()).exits(code);
        }
        std::fs::remove_file(world.path(file)).unwrap();
    }
}

#[test]
fn only_the_compiler_reads_it_and_answers_in_it_get_a_warning() {
    let world = with_library();
    world.write("grader.toml", "include = ['lib']");
    let opens =
        format!(r#"puts(fopen("{}", "r") ? "open" : "3");"#, world.absolute("lib/mine/all"));
    world.c("contest/b.c", &format!("#include \"../lib/mine/k.hpp\"\nMAIN {opens}"));
    assert_eq!(world.run("run sum contest/b.c").exits(0).stderr, "");
    world.write("grader.toml", "include = ['.']");
    world.run("run sum contest/b.c").complains("programs can read the answers");
}

#[test]
fn an_export_takes_along_the_headers_that_its_programs_use() {
    let world = with_library();
    world.run("new p --kind checker").exits(0);
    world.write("p/checker.c", format!("#include <mine/all>\n{}", world.read("p/checker.c")));
    world.write("grader.toml", "include = ['lib']").run("export p --to icpc --out q").exits(0);
    world.write("grader.toml", "").expect("q p/submissions/right-halves.c", "AC", "");
}

#[test]
fn a_library_may_be_linked_into_another() {
    let world = with_library();
    world.write("grader.toml", "include = ['all']").write("all/other.h", "");
    std::os::unix::fs::symlink(world.path("lib/mine"), world.path("all/mine")).unwrap();
    world.expect("sum contest/a.c", "AC", "");
}
