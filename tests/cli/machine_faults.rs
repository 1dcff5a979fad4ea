//! A fault of the machine is never the submission's verdict, and is never stored.

use crate::world::{GRADER, Ran, SUM, World, eventually};

/// `world` with its folder `bin` first on the PATH.
fn with_own_tools(world: World) -> World {
    let path = format!("{}:{}", world.absolute("bin"), std::env::var("PATH").unwrap());
    world.with("PATH", &path)
}

const GRADE: &str = "grade sum --submissions class --out out";

#[test]
fn a_compiler_that_rejects_everything_gives_no_compile_error() {
    let world = with_own_tools(World::with_sum());
    world.script("bin/gcc", "echo 'unknown option' >&2; exit 1").c("class/ann.c", SUM);
    world.run(GRADE).exits(2).prints("JE").prints("cannot build a trivial C program");
    world.run("run sum class/ann.c").exits(2).complains("unknown option");
    world.run("doctor").exits(0).prints("gcc does not work");
    std::fs::remove_file(world.path("bin/gcc")).unwrap();
    world.c("class/bob.c", "oops").run(GRADE).exits(0).prints("100 AC").prints("0 CE");
}

#[test]
fn a_flag_that_the_compiler_lacks_is_not_the_submissions_fault() {
    let world = World::with_sum();
    world.write("grader.toml", "[languages.c]\nflags = '-std=c3000'").c("a.c", SUM);
    world.run("run sum a.c").exits(2).complains("does not work");
}

#[test]
fn a_runtime_that_cannot_start_gives_no_runtime_error() {
    let world = with_own_tools(World::with_sum());
    world.script("bin/bash", "[ $1 = -n ] || { echo 'no library' >&2; exit 127; }");
    world.write("class/ann.sh", "echo 3").expect("sum class/ann.sh", "JE", "no library");
    world.run(GRADE).exits(2).prints("cannot run a trivial shell program");
}

#[test]
fn a_tool_that_hangs_is_given_up_on() {
    let world = with_own_tools(World::with_sum());
    world.script("bin/node", "exec sleep 600").write("a.js", "console.log(3)");
    world.run("run sum a.js").exits(2).complains("did not answer");
}

fn under_limit(world: &World, limit: &str, line: &str) -> Ran {
    let mut shell = world.prepare(std::process::Command::new("bash"));
    shell.args(["-c", &format!(r#"ulimit {limit} && exec "$0" {line}"#), GRADER]);
    Ran::of(shell.spawn().unwrap())
}

#[test]
fn a_hard_limit_of_the_shell_is_a_judge_error_and_a_soft_one_is_lifted() {
    let recurse = "int f(int n) { volatile char b[100]; b[0] = 1; \
        return (n ? f(n - 1) : 1) & b[0]; } MAIN if (!f(1000000)) return 1;";
    let write = r#"static char t[20 << 20]; fwrite(t, 1, sizeof t, fopen("f", "w"));"#;
    let reserve = "volatile char *p = malloc(3L << 30); p[0] = 1;";
    let fork = "for (int i = 0; i < 100; i++) { int child = fork(); \
        if (child < 0) return 1; if (!child) pause(); }";
    for (limit, name, body) in [
        ("-s 8192", "stack", recurse),
        ("-f 8192", "file size", write),
        ("-v 2000000", "address space", reserve),
        ("-u 50", "process", fork),
    ] {
        // The limit on processes counts all of an ordinary user's, so the grader could not start.
        if name == "process" && !crate::world::is_root() {
            continue;
        }
        let world = World::with_sum();
        world.c("class/ann.c", &format!("{body} {SUM}"));
        let words = format!("the hard {name} limit");
        under_limit(&world, limit, GRADE).exits(2).prints("JE").prints(&words);
        under_limit(&world, &format!("-S {limit}"), GRADE).exits(0).prints("100 AC");
        world.run(GRADE).exits(0).prints("100 AC");
    }
    under_limit(&World::new(), "-s 8192", "doctor").exits(0).prints("the hard stack limit");
}

#[test]
fn a_failure_that_the_limit_cannot_cause_stays_the_submissions() {
    let world = World::with_sum();
    world.c("class/ann.c", "return 1;").c("class/bob.c", "oops");
    under_limit(&world, "-s 8192", GRADE).exits(0).prints("0 RE").prints("0 CE");
}

#[test]
fn the_cache_works_where_locks_are_those_of_nfs_or_missing() {
    let as_on_nfs = "struct flock lock = {0}; \
        lock.l_type = how & LOCK_SH ? F_RDLCK : how & LOCK_EX ? F_WRLCK : F_UNLCK; \
        return fcntl(file, how & LOCK_NB ? F_SETLK : F_SETLKW, &lock);";
    for body in [as_on_nfs, "errno = ENOLCK; return -1;"] {
        let world = World::with_sum();
        let shim = format!(
            "#include <errno.h>\n#include <sys/file.h>\n\
             int flock(int file, int how) {{ {body} }} MAIN"
        );
        world.executable("locks.so", &shim, &["-shared", "-fPIC"]).c("class/ann.c", SUM);
        let library = world.absolute("locks.so");
        world.with("LD_PRELOAD", &library).run(GRADE).exits(0).prints("100 AC");
    }
}

#[test]
fn two_runs_take_turns_in_one_folder() {
    let world = World::with_sum();
    world.c("class/ann.c", SUM).write("out/.grader-lock", "");
    let other = std::fs::File::open(world.path("out/.grader-lock")).unwrap();
    other.lock().unwrap();
    let log = std::fs::File::create(world.path("log")).unwrap();
    let waiting = world.command(GRADE).stderr(log).spawn().unwrap();
    eventually("a word of waiting", || world.read("log").contains("waiting for another `grader`"));
    assert!(!world.path("out/results.json").exists());
    other.unlock().unwrap();
    Ran::of(waiting).exits(0).prints("100 AC");
}

#[test]
fn gen_clears_away_the_drafts_of_a_killed_run_but_not_of_a_live_one() {
    let world = World::new();
    world.run("new p").exits(0);
    let drafts = ["p/cases/.grader-draftA", "p/.grader-draftB", "p/cases/.grader-draftC"];
    drafts.iter().for_each(|name| _ = world.write(name, "half"));
    let live = std::fs::File::open(world.path(drafts[2])).unwrap();
    live.lock().unwrap();
    world.run("gen p").exits(0);
    assert_eq!(drafts.map(|name| world.path(name).exists()), [false, false, true]);
}

#[test]
fn shards_whose_derived_limits_differ_are_not_merged() {
    let world = World::new();
    world.write("p/problem.yaml", "").case("p/data/secret/1", "1 2\n", "3\n");
    world.c("class/ann.c", SUM).write("class/bob.sh", "echo 3");
    // The reference takes longer for the second shard, as it would on a slower machine.
    for (shard, seconds) in [(1, 0.0), (2, 0.5)] {
        world.c("p/submissions/accepted/a.c", &format!("spin({seconds}); {SUM}"));
        world.run(&format!("grade p --submissions class --out {shard} --shard {shard}/2")).exits(0);
    }
    world.run("merge 1 2 --out all").exits(2).complains("the time limit derived for p");
}
