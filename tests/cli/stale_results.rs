//! Nothing in the cache outlives its cause, and the cache's own faults are nobody's verdict.

use crate::class::rows;
use crate::world::{Ran, SUM, World, c_source, eventually, has};

const GRADE: &str = "grade sum --submissions class --out out";

#[test]
fn a_module_that_is_installed_later_is_noticed() {
    if has("python3") {
        let world = World::with_sum();
        let mut make = world.prepare(std::process::Command::new("python3"));
        Ran::of(make.args(["-m", "venv", "--without-pip", "env"]).spawn().unwrap()).exits(0);
        let path = format!("{}:{}", world.absolute("env/bin"), std::env::var("PATH").unwrap());
        let world = world.with("PATH", &path);
        // Its failure does not say that a module is missing.
        world.write("class/ann.py", "try:\n    import late\n    print(3)\nexcept:\n    print(0)\n");
        world.run(GRADE).exits(0);
        assert_eq!(rows(&world), ["ann sum WA"]);
        let version = std::fs::read_dir(world.path("env/lib")).unwrap().next().unwrap().unwrap();
        std::fs::write(version.path().join("site-packages/late.py"), "").unwrap();
        world.run(GRADE).exits(0);
        assert_eq!(rows(&world), ["ann sum AC"]);

        // An editable install lies elsewhere, and may be deep.
        let link = world.absolute("env/lib/course");
        std::fs::write(version.path().join("site-packages/course.pth"), link).unwrap();
        world.write("class/ann.py", "import a.b.c.d\n");
        for (printed, row) in [(0, "ann sum WA"), (3, "ann sum AC")] {
            world.write("env/lib/course/a/b/c/d.py", format!("print({printed})")).run(GRADE);
            assert_eq!(rows(&world), [row]);
        }
    }
}

#[test]
fn a_compile_error_is_not_kept_once_the_header_is_there() {
    let world = World::with_sum();
    std::fs::create_dir(world.path("headers")).unwrap();
    let line =
        format!("{GRADE} --allow-read headers --compiler-flags=-I{}", world.absolute("headers"));
    world.write("class/ann.c", format!("#include <late.h>\n{}", c_source(SUM)));
    world.run(&line).exits(0);
    assert_eq!(rows(&world), ["ann sum CE"]);
    world.write("headers/late.h", "").run(&line).exits(0);
    assert_eq!(rows(&world), ["ann sum AC"]);
}

#[test]
fn a_cache_that_disappears_during_a_run_gives_no_grade() {
    let world = World::with_sum();
    world.case("sum/2", "2 1\n", "3\n").write("signs/.keep", "");
    // The first case waits until the cache is gone.
    let waits = format!("until [ -e {} ]; do sleep 0.01; done; echo 3", world.absolute("signs/go"));
    world.write("class/ann.sh", waits);
    let grading = world.spawn(&format!("{GRADE} -j 1 -t 60 --allow-read signs"));
    let copies = || world.files("cache").into_iter().filter(|name| name.ends_with("ann.sh"));
    eventually("the program is stored", || copies().any(|name| name.contains("entries/")));
    for name in copies().collect::<Vec<_>>() {
        let _ = std::fs::remove_file(world.path("cache").join(name));
    }
    world.write("signs/go", "");
    Ran::of(grading).exits(2).prints("cache");
    assert_eq!(rows(&world), ["ann sum JE"]);
    world.run(&format!("{GRADE} --allow-read signs")).exits(0);
    assert_eq!(rows(&world), ["ann sum AC"]);
}

#[test]
fn a_search_that_ran_out_of_time_is_reported_and_made_again() {
    let world = World::new();
    world.case("sum/sample-1", "1 2\n", "3\n");
    world.c("class/ann.c", "int a, b; scanf(\"%d %d\", &a, &b);\nprintf(\"%d\\n\", a - b);");
    for _ in 0..2 {
        world.run(&format!("{GRADE} --explain=1ms")).exits(0).prints("ran out of time");
        assert!(world.read("out/feedback/ann.txt").contains("ran out of time"));
        assert!(world.read("out/results.json").contains("ran out of time"));
    }
    let ran = world.run(&format!("{GRADE} --explain=5min")).exits(0);
    assert!(!ran.stdout.contains("ran out") && world.read("out/results.json").contains("a + b"));
}

#[test]
fn a_new_include_folder_does_not_make_generated_cases_again() {
    let world = World::new();
    let clock = "struct timespec t; clock_gettime(CLOCK_REALTIME, &t); \
                 printf(\"%ld.%ld\\n\", (long)t.tv_sec, t.tv_nsec);";
    world.c("p/clock.c", clock).write("p/copy.sh", "cat\n").write(
        "p/problem.toml",
        "version = 1\nreference = \"copy.sh\"\n\
         [[generate]]\nname = \"t\"\ngenerator = \"clock.c\"\nseeds = [1]\n",
    );
    world.write("one/a.h", "").write("two/b.h", "");
    let input = |folders: &str| {
        world.write("grader.toml", format!("include = [{folders}]\n"));
        world.judge("p --verbose")["cases"][0]["printed"]["output"].as_str().unwrap().to_owned()
    };
    assert_eq!(input("'one'"), input("'one', 'two'"));
}
