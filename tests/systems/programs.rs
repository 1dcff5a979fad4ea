//! Small programs in standard C, and a world whose compiler can build them.

use std::process::Command;

use crate::world::{World, has};

pub const SUM: &str = r#"long long a, b; scanf("%lld %lld", &a, &b); printf("%lld\n", a + b);"#;
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
pub const PYTHON_SUM: &str = "print(sum(map(int, input().split())))\n";

/// Whatever stands before the word `MAIN` goes outside `main`.
pub fn c(main_body: &str) -> String {
    let (globals, body) = main_body.rsplit_once("MAIN").unwrap_or(("", main_body));
    let headers =
        ["assert", "stdio", "stdlib", "string"].map(|name| format!("#include <{name}.h>"));
    format!(
        "{}\n{globals}\nint main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n",
        headers.join("\n")
    )
}

/// With the folder `sum`, which has one case.
pub fn world() -> World {
    let world = World::with_sum();
    let version = Command::new("gcc").arg("-dumpversion").output().unwrap().stdout;
    let major = String::from_utf8(version).unwrap().trim().split('.').next().unwrap().parse();
    if major.is_ok_and(|major: u32| major < 10) {
        let standards =
            "languages.c.flags = '-std=gnu11'\r\nlanguages.cpp.flags = '-std=gnu++14'\r\n";
        world.write("grader.toml", standards);
    }
    world
}

pub fn has_python() -> bool {
    has(PYTHON)
}
