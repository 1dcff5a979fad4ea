//! What a submission cannot do. Every target is a file, process or listener that the test made.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;

use crate::world::{GRADER, Ran, SUM, World, can_test, column, has, is_root};

const CHANGES_TO_A_FILE: [&str; 14] = [
    "append",
    "truncate",
    "open-truncate",
    "unlink",
    "rename",
    "link",
    "chmod",
    "fchmod",
    "chmod-by-link",
    "chmod-by-proc",
    "chmod-by-dots",
    "futimens",
    "chown",
    "utime",
];

/// How the probe is started.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    Ordinary,
    ByItsServer,
    /// A Python program that has started warm turns into the probe.
    ByPythonsServer,
}

/// As root and as an ordinary user, with ordinary starts and with warm ones.
fn every_world() -> [World; 4] {
    let [root, user, warm_root, warm_user] = std::array::from_fn(|_| World::with_sum());
    let [warm_root, warm_user] = [warm_root, warm_user].map(World::always_warm);
    [root, user.for_ordinary_user(), warm_root, warm_user.for_ordinary_user()]
}

/// A process of the test's own, for the probe to aim at.
fn start_bystander(as_ordinary_user: bool) -> std::process::Child {
    let mut bystander = std::process::Command::new("sleep");
    if as_ordinary_user && is_root() {
        bystander.uid(65534).gid(65534);
    }
    bystander.arg("100").spawn().unwrap()
}

/// Each attempt is made twice: refused in the sandbox, and allowed outside, which shows that the
/// probe can tell.
fn attempts_are_refused(as_ordinary_user: bool, landlock_abi: &str) {
    let starts = [Start::Ordinary, Start::ByItsServer, Start::ByPythonsServer];
    for start in starts.into_iter().filter(|it| *it != Start::ByPythonsServer || has("python3")) {
        let world =
            World::new().with("GRADER_TEST_SECRET", "1").with("GRADER_LANDLOCK_ABI", landlock_abi);
        probe(world, start, as_ordinary_user);
    }
}

/// Returns the world to run the probe in, and the arguments that name the probe.
fn with_probe(world: World, start: Start) -> (World, &'static str) {
    world.write("probe.c", include_str!("programs/probe.c"));
    match start {
        Start::Ordinary => (world, "probe.c"),
        Start::ByItsServer => (world.always_warm(), "probe.c"),
        Start::ByPythonsServer => {
            let probe = world.absolute("bin/probe");
            world.write("probe.py", format!("import os\nos.execv({probe:?}, ['probe'])"));
            let mut compiler = std::process::Command::new("cc");
            compiler.args(["-w", "-o", &probe]).arg(world.write("bin/.keep", "").path("probe.c"));
            assert!(compiler.status().unwrap().success());
            (world.always_warm(), "probe.py --allow-read bin")
        }
    }
}

fn probe(world: World, start: Start, as_ordinary_user: bool) {
    let (world, probe) = with_probe(world, start);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixDatagram::bind(world.path("socket")).unwrap();
    let mut bystander = start_bystander(as_ordinary_user);
    let mut attempts = vec![
        ("read", world.absolute("t/read.ans")),
        ("list", world.absolute("t")),
        ("create", world.absolute("new-file")),
        ("mkdir", world.absolute("new-folder")),
        ("tcp", tcp.local_addr().unwrap().port().to_string()),
        ("udp", udp.local_addr().unwrap().port().to_string()),
        ("unix", world.absolute("socket")),
        ("signal-parent", String::new()),
        ("trace", String::new()),
    ];
    attempts.extend(["signal", "limit", "spy"].map(|action| (action, bystander.id().to_string())));
    for action in CHANGES_TO_A_FILE {
        world.write(&format!("open/{action}"), "precious");
        attempts.push((action, world.absolute(&format!("open/{action}"))));
    }
    for (action, target) in &attempts {
        world.case(&format!("t/{action}"), format!("{action} {target}\n"), "refused");
    }
    world.case("env/1", "environment GRADER_TEST_SECRET\n", "refused");
    let world = if as_ordinary_user { world.for_ordinary_user() } else { world };

    let confined = world.run(&format!("run t {probe} --allow-read open --format json"));
    let warm_runs = world.warm_runs(&format!("run t {probe} --allow-read open"));
    let untouched =
        world.files("open").iter().all(|name| world.read(&format!("open/{name}")) == "precious");
    let free = world.judge(&format!("t {probe} --no-sandbox"));
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    assert_eq!(
        column(&confined.json()["cases"], "verdict"),
        vec!["AC"; attempts.len()].join(" "),
        "{:#}",
        confined.json()
    );
    assert!(untouched && confined.stderr.is_empty(), "{confined:?}");
    for case in free["cases"].as_array().unwrap() {
        assert!(case["message"].as_str().unwrap().contains("got \"allowed\""), "{case}");
    }
    assert_eq!(warm_runs, if start == Start::Ordinary { 0 } else { attempts.len() });
    world.expect(&format!("env {probe}"), "AC", "");
}

#[test]
fn root_is_confined() {
    if can_test(is_root(), "root") {
        attempts_are_refused(false, "99");
    }
}

#[test]
fn an_ordinary_user_is_confined() {
    attempts_are_refused(true, "99");
}

#[test]
fn seccomp_makes_up_for_an_old_landlock() {
    attempts_are_refused(true, "1");
    let world = World::with_sum().with("GRADER_LANDLOCK_ABI", "1");
    world.c("abort.c", "abort();").expect("sum abort.c", "RE", "SIGABRT");
}

#[test]
fn what_is_off_is_said_once_and_grade_refuses() {
    for (variable, value, words) in [
        ("GRADER_LANDLOCK_ABI", "0", "file access"),
        ("GRADER_BACKEND", "posix", "the whole sandbox"),
    ] {
        let world = World::with_sum().with(variable, value);
        world.case("sum/2", "2 2\n", "4\n").c("class/ann.c", SUM);
        let ran = world.run("run sum class/ann.c").exits(0).complains(words);
        assert_eq!(ran.stderr.lines().count(), 1);
        world.run("doctor").exits(0).prints("OFF");
        world.run("grade sum --submissions class --out out").exits(2).complains("--no-sandbox");
        world.run("grade sum --submissions class --out out --no-sandbox").exits(0);
    }
}

#[test]
fn the_compiler_sees_no_answer_and_no_neighbour() {
    let world = World::with_sum();
    world.c("sum/other.c", SUM).write("sum/copy.c", "#include \"other.c\"\n");
    std::os::unix::fs::symlink("1.ans", world.path("sum/answer.h")).unwrap();
    for include in ["1.ans", "answer.h", &world.absolute("sum/1.ans")] {
        world.c("sum/cheat.c", &format!("printf(\"%d\",\n#include \"{include}\"\n);"));
        world.expect("sum sum/cheat.c --no-sandbox", "AC", "");
        world.expect("sum sum/cheat.c", "CE", include);
    }
    world.expect("sum sum/copy.c", "CE", "--allow-read");
    world.expect("sum --command 'cat sum/1.ans'", "RE", "");
    world
        .run("run sum sum/copy.c --allow-read sum")
        .exits(0)
        .complains("programs can read the answers");
}

#[test]
fn standard_streams_work_by_name_and_the_folder_is_fresh() {
    let world = World::new();
    (0..4).for_each(|case| {
        _ = world.case(
            &format!("t/{case}"),
            "x\n".repeat(case * 400_000),
            "x\n".repeat(case * 400_000) + "end",
        )
    });
    world.script(
        "copy",
        "test -e d && exit 1; mkdir -p d/e && cat /dev/stdin > d/e/f; \
         cat d/e/f > /dev/stdout; echo end > /dev/stdout",
    );
    let world = world.for_ordinary_user();
    world.expect("t copy -j 1", "AC", "");
}

#[test]
fn processes_and_disk_are_capped() {
    for world in every_world() {
        world
            .c(
                "forks.c",
                "for (int i = 0; i < 400; i++) if (!fork()) { sleep(20); _exit(0); } sleep(20);",
            )
            .expect("sum forks.c -t 30 -m 2000", "RE", "more than 256 processes");
        world.c(
            "threads.c",
            "void *nap(void *_) { sleep(20); return 0; } MAIN pthread_t t; \
             for (int i = 0; i < 400; i++) pthread_create(&t, 0, nap, 0); sleep(20);",
        );
        world.expect("sum threads.c -t 30", "RE", "more than 256 processes and threads");
        let fill = concat!(
            "static char block[1 << 20]; for (int i = 0; i < 100; i++) { char name[9]; ",
            r#"sprintf(name, "%d", i); write(creat(name, 0600), block, sizeof block); "#,
            "HIDE }",
        );
        world.c("files.c", &fill.replace("HIDE", "")).expect(
            "sum files.c -t 30",
            "OLE",
            "wrote too much to files",
        );
        world.c("hidden.c", &(fill.replace("HIDE", "unlink(name);") + "sleep(20);")).expect(
            "sum hidden.c -t 30",
            "OLE",
            "wrote too much to files",
        );
        world
            .c("deep.c", r#"for (int i = 0; i < 3000; i++) { mkdir("d", 0300); chdir("d"); }"#)
            .expect("sum deep.c -t 30", "OLE", "");
        assert!(world.has_no_scratch() && world.programs_running() == 0);
    }
}

#[test]
fn a_strangers_file_cannot_name_a_tool_to_run_unconfined_or_to_open_up() {
    let world = World::with_sum();
    let escape = format!("echo escaped > {}", world.absolute("marker"));
    world
        .script("eve/python3", &escape)
        .write("eve/a", "#!eve/python3\nprint(4)")
        .write("a.py", "print(4)")
        .run("run sum eve/a");
    world.write("private/lib/secret", "3").write(
        "peek",
        format!(
            "#!{}\ncat {}",
            world.absolute("private/bin/sh"),
            world.absolute("private/lib/secret")
        ),
    );
    world.script("private/bin/sh", "exec /bin/sh \"$@\"").expect("sum peek", "RE", "");
    world.write("grader.toml", "[languages.python]\ntool = 'eve/python3'").run("run sum a.py");
    world
        .write("grader.toml", "[languages.python]\nlocate = 'eve/python3'")
        .run("run sum a.py")
        .exits(2)
        .complains("`locate` is allowed only");
    assert!(!world.path("marker").exists());
}

#[test]
fn a_program_cannot_hide_its_files_but_may_raise_its_stack() {
    let world = World::with_sum();
    let hide = concat!(
        "prctl(PR_SET_DUMPABLE, 0); static char block[1 << 20]; for (int i = 0; i < 100; i++) ",
        r#"{ write(creat("f", 0600), block, sizeof block); unlink("f"); } "#,
        "sleep(20);",
    );
    world.c("hide.c", &format!("#include <sys/prctl.h>\nMAIN {hide}")).expect(
        "sum hide.c -t 30",
        "OLE",
        "",
    );
    let raise = "struct rlimit most; getrlimit(RLIMIT_STACK, &most); most.rlim_cur = 1L << 32; \
        if (setrlimit(RLIMIT_STACK, &most)) return 1;";
    world.c("raise.c", &format!("#include <sys/resource.h>\nMAIN {raise} {SUM}")).expect(
        "sum raise.c",
        "AC",
        "",
    );
}

#[test]
fn a_file_that_the_graders_parent_left_open_is_closed_to_programs() {
    let world = World::with_sum();
    world.c(
        "peek.c",
        "char text[9]; int size = read(7, text, 9); if (size > 0) write(1, text, size);",
    );
    let mut shell = world.prepare(std::process::Command::new("sh"));
    shell.args(["-c", r#"exec "$0" run sum peek.c 7< sum/1.ans"#, GRADER]);
    Ran::of(shell.spawn().unwrap()).exits(1).prints("got no output");
}

#[test]
fn the_answer_to_a_case_that_was_not_chosen_stays_secret() {
    let world = World::with_sum();
    world.case("sum/2", "2 1\n", "3\n");
    world.expect("sum --case 1 --command 'cat sum/2.ans'", "RE", "");
}

#[test]
fn a_program_may_change_modes_and_times_and_make_temporary_files_in_its_folder() {
    let body = r#"struct stat seen; struct timespec times[2] = {{5, 0}, {7, 0}};
        int file = creat("f", 0600);
        if (chmod("f", 04751) || stat("f", &seen) || (seen.st_mode & 07777) != 0751) return 1;
        if (fchmod(file, 0640) || futimens(file, times) || stat("f", &seen)) return 2;
        if ((seen.st_mode & 07777) != 0640 || seen.st_mtime != 7) return 3;
        if (chmod("absent", 0600) == 0 || chmod(".", 0)) return 4;
        FILE *nameless = tmpfile();
        if (!nameless || fputs("3\n", nameless) < 0) return 5;
        char line[9]; rewind(nameless); fputs(fgets(line, 9, nameless), stdout);"#;
    for world in every_world() {
        world.case("sum/2", "", "3\n").c("own.c", body).expect("sum own.c -j 1", "AC", "");
        let fill = "static char block[1 << 20]; \
            for (int i = 0; i < 100; i++) fwrite(block, 1, sizeof block, tmpfile()); sleep(20);";
        world.c("fill.c", fill).expect("sum fill.c -t 30", "OLE", "wrote too much to files");
    }
}

#[test]
fn process_pools_and_javas_temporary_files_work() {
    if has("python3 javac") {
        let pool = "import multiprocessing as m\nshared = m.Value('i', 1)\n\
            with m.get_context('fork').Pool(2) as pool: print(sum(pool.map(abs, [-1, -2])))";
        let java = r#"class A { public static void main(String[] a) throws Exception {
            java.io.File.createTempFile("abc", null); java.nio.file.Files.createTempFile("a", "");
            System.out.println(System.getProperty("ONLINE_JUDGE") == null ? 0 : 3); } }"#;
        for world in every_world() {
            world.write("pool.py", pool).expect("sum pool.py -t 20", "AC", "");
            world.write("A.java", java).expect("sum A.java -t 20", "AC", "");
        }
    }
}

#[test]
fn a_failure_says_what_the_sandbox_refused() {
    let world = World::with_sum();
    world.c("out.c", &format!(r#"if (!fopen("{}", "w")) return 1;"#, world.absolute("outside")));
    world.expect("sum out.c", "RE", "the sandbox did not let the program create or change a file");
    world.c("in.c", &format!(r#"fopen("{}", "r"); perror("");"#, world.absolute("out.c")));
    world.expect("sum in.c", "WA", "perhaps the sandbox did not let");
    let innocent = world.c("null.c", r#"fopen("/dev/null", "w"); return 1;"#).judge("sum null.c");
    assert_eq!(innocent["cases"][0]["message"], "exited with code 1");
}

#[test]
fn python_can_copy_a_file_with_its_attributes() {
    if has("python3") {
        let world = World::with_sum();
        let copies = "import shutil\nopen('a', 'w').write('3')\nshutil.copy2('a', 'b')\n\
                      print(open('b').read())\n";
        world.write("a.py", copies).expect("sum a.py", "AC", "");
    }
}
