//! A warm run must look like an ordinary one, and must leave nothing for the next run.

use serde_json::Value;

use crate::world::{World, column, eventually, has};

/// The verdict, the message and what was printed, for each case.
fn endings(report: &Value) -> Vec<[Value; 4]> {
    let ending = |case: &Value| {
        let printed = &case["printed"];
        [&case["verdict"], &case["message"], &printed["output"], &printed["stderr"]]
            .map(Value::clone)
    };
    report["cases"].as_array().unwrap().iter().map(ending).collect()
}

fn three_cases(world: World) -> World {
    (1..=3).for_each(|case| _ = world.case(&format!("t/{case}"), format!("{case} 2\nä\n"), "3\n"));
    world.always_warm()
}

/// Each of three runs in a row starts warm, and ends as an ordinary run does.
#[track_caller]
fn assert_alike(world: &World, program: &str) {
    let line = format!("t {program} -j 1 -v");
    let (warm, ordinary) = (world.judge(&line), world.judge(&format!("{line} --no-warm-start")));
    assert_ne!(ordinary["verdict"], "CE", "{ordinary:#}");
    assert_eq!(
        endings(&warm),
        endings(&ordinary),
        "{}",
        world.read(program.split(' ').next().unwrap())
    );
    assert_eq!(world.warm_runs(&format!("run {line}")), 3, "{line}");
}

const PYTHON: [&str; 17] = [
    "import sys\nprint(sorted(globals()), __name__, __spec__, __loader__.name, sys.argv[1:])\n\
     print(sys.argv[0] == __file__, __file__.startswith(sys.path[0]), '' in sys.path)",
    "import os\nprint(sorted(os.environ), sorted(os.listdir('/proc/self/fd')), os.listdir())\n\
     print(os.getpgrp() == os.getpid(), open('/dev/stdin').read())",
    "import sys\nprint(sys.stdin.buffer.read(), sys.stdin.seek(0), input(), open(0).read())",
    "def f(a):\n    return 1 // a\nprint('ä')\nf(0)",
    "try:\n    eval('1 // 0')\nexcept Exception as error:\n    raise ValueError from error",
    "print(1 is 1)",
    "import sys\nprint(3)\nsys.exit('bye')",
    "print(3)\nexit(259)",
    "import atexit\natexit.register(print, 3)",
    "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.02), print(3))).start()",
    "out = open(1, 'w', closefd=False)\nout.write('3')",
    "class A:\n    def __del__(self):\n        print(3)\na = A()",
    "def f():\n    try:\n        yield\n    finally:\n        print(3)\ng = f()\nnext(g)",
    "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint(3)",
    "import os\nprint(3)\nos._exit(0)",
    "import os\nif os.fork():\n    os.wait()\nprint(os.getppid() > 0, flush=True)",
    // Each line would show what an earlier run has left.
    "import builtins, math, os, signal, sys\n\
     print(hasattr(builtins, 'x'), math.pi, os.getenv('X'), os.listdir(), os.umask(0o777))\n\
     print(sys.getrecursionlimit(), signal.signal(signal.SIGTERM, signal.SIG_IGN))\n\
     builtins.x = math.pi = os.environ['X'] = 'x'\nsys.setrecursionlimit(99)\n\
     os.mkdir('left')\nos.chdir('/')",
];

#[test]
fn python_runs_as_if_it_had_just_started() {
    if has("python3") {
        let world = three_cases(World::new());
        PYTHON.iter().for_each(|source| assert_alike(world.write("a.py", source), "a.py"));
    }
}

#[test]
fn what_a_module_of_the_program_leaves_for_the_end_is_still_done() {
    if has("python3") {
        let world = three_cases(World::new());
        world.write("own/main.py", "import late");
        for source in [
            "import atexit\natexit.register(print, 3)",
            "out = open(1, 'w', closefd=False)\nout.write('3')",
            "class A:\n    def __del__(self):\n        print(3)\na = A()",
        ] {
            world.write("own/late.py", source).expect("t own -j 1", "AC", "");
            assert_eq!(world.warm_runs("run t own -j 1"), 3, "{source}");
        }
    }
}

#[test]
fn pypy_runs_as_if_it_had_just_started() {
    if has("pypy3") {
        let world = three_cases(World::new());
        for source in [3, 6, 8, 9, 16].map(|index| PYTHON[index]) {
            assert_alike(world.write("a.py", source), "a.py --language pypy");
        }
    }
}

#[test]
fn each_python_run_has_its_own_random_numbers_and_its_own_modules() {
    if has("python3") {
        let world = three_cases(World::new());
        world.write("dice.py", "import random\nprint(random.getrandbits(60))");
        let mut outputs = endings(&world.judge("t dice.py -j 1"));
        outputs.dedup_by_key(|ending| ending[2].clone());
        assert_eq!(outputs.len(), 3);
        // `heapq` is loaded already, but the program has a file of that name.
        world
            .write("own/main.py", "import heapq\nprint(heapq.mine)")
            .write("own/heapq.py", "mine = 3");
        world.expect("t own", "AC", "");
    }
}

#[test]
fn a_compiled_program_runs_as_if_it_had_just_started() {
    let world = three_cases(World::new());
    for body in [
        r#"static int runs; printf("%d %d %d", runs++, !getenv("X"), !getenv("LD_PRELOAD"));
           setenv("X", "", 1);
           printf(" %d %d", open("f", O_CREAT | O_EXCL, 0600), getpgrp() == getpid());"#,
        r#"__attribute__((constructor)) void early(void) { putchar(getchar()); } MAIN return 7;"#,
        r#"if (!fork()) sleep(20); puts("3"); fflush(stdout); abort();"#,
    ] {
        assert_alike(world.c("a.c", body), "a.c");
    }
    assert_eq!(world.programs_running(), 0);
}

fn java(members: &str, main: &str) -> String {
    format!(
        "import java.io.*; import java.util.*;\npublic class A {{ {members}\n\
         public static void main(String[] a) throws Exception {{ {main} }} }}"
    )
}

fn java_runs_as_if_it_had_just_started(world: World) {
    let world = three_cases(world);
    for (members, main) in [
        (
            "static int runs; static long big = 1L << 40;",
            r#"System.out.printf("%d %d %s %.1f", runs++, big++, System.setProperty("x", "x"), 0.5);
               Locale.setDefault(Locale.GERMANY); System.setOut(null); System.setIn(null);"#,
        ),
        (
            "",
            r#"Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
               try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) {
                   out.println(in.nextLine() + in.next()); }
               in.close();"#,
        ),
        ("", r#"try { System.out.print(3); System.exit(4); } finally { System.out.print(5); }"#),
        ("", "new Thread(null, () -> System.out.println(3), \"big\", 1 << 26).start();"),
        (
            "",
            "new Thread(() -> System.exit(0)).start(); System.out.print(\"\"); Thread.sleep(9000);",
        ),
        ("", "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(3)));"),
    ] {
        assert_alike(world.write("A.java", java(members, main)), "A.java -t 10");
    }
    let moody = "int n = new Scanner(System.in).nextInt(); while (n == 1) {} \
        System.out.println(3 / (n - 2));";
    let report = world.write("A.java", java("", moody)).judge("t A.java -j 1 -t 1.5");
    assert_eq!(column(&report["cases"], "verdict"), "TLE RE AC");
}

#[test]
fn debians_java_runs_as_if_it_had_just_started() {
    if has("javac") {
        java_runs_as_if_it_had_just_started(World::new());
    }
}

#[test]
fn the_newest_java_and_kotlin_run_as_if_they_had_just_started() {
    let world = World::new().with_newer_tools();
    if world.has_version("kotlinc -version 2>&1", [1, 6]) {
        let world = three_cases(world);
        let kotlin =
            "var runs = 0\nfun main() { println(readln() + runs++); kotlin.system.exitProcess(0) }";
        assert_alike(world.write("a.kt", kotlin), "a.kt -t 10");
        java_runs_as_if_it_had_just_started(world);
    }
}

#[test]
fn limits_hold_for_each_warm_python_run_alone() {
    if has("python3") {
        let world = World::new().always_warm();
        let actions = [
            ("while True: pass", "TLE"),
            ("__import__('time').sleep(20)", "TLE"),
            ("a = b'x' * (200 << 20)", "MLE"),
            ("while True: print('x' * 999)", "OLE"),
            (
                "open('f', 'w').write('x' * (20 << 20)); [__import__('shutil').copy('f', \
                 str(n)) for n in range(9)]",
                "OLE",
            ),
            ("import os\nif not os.fork():\n    while True: pass\nos.wait()", "TLE"),
            ("import os; os.kill(0, 9)", "RE"),
        ];
        for (index, (action, _)) in actions.iter().enumerate() {
            world.case(&format!("t/{index}a"), action, "").case(&format!("t/{index}b"), "", "");
        }
        world.write("a.py", "exec(open(0).read())");
        let report = world.judge("t a.py -j 1 -t 0.5 -m 100 --output-limit 1MiB");
        let expected = actions.map(|(_, verdict)| format!("{verdict} AC")).join(" ");
        assert_eq!(column(&report["cases"], "verdict"), expected, "{report:#}");
        assert!(world.has_no_scratch() && world.programs_running() == 0);
    }
}

/// The test names the server to the program, which could not find it by itself.
#[test]
fn a_python_program_cannot_reach_its_server() {
    let attacks = "import os, time\nwhile not os.path.exists(TARGETS): time.sleep(0.01)\n\
        others = [int(p) for p in open(TARGETS).read().split() if int(p) != os.getpid()]\n\
        attacks = [lambda p: os.kill(p, 0), lambda p: open(f'/proc/{p}/mem', 'r+b'),\n\
        \x20   lambda p: open(f'/proc/{p}/maps'), lambda p: open(f'/proc/{p}/fd/4', 'wb')]\n\
        for attack in attacks:\n    try: attack(others[0]); print('allowed')\n\
        \x20   except PermissionError: print('refused')";
    for (abi, is_user) in
        [("99", false), ("99", true), ("1", false)].into_iter().filter(|_| has("python3"))
    {
        let world = World::new().always_warm().with("GRADER_LANDLOCK_ABI", abi);
        let source = attacks.replace("TARGETS", &format!("{:?}", world.absolute("open/targets")));
        world.case("t/1", "", "refused ".repeat(4)).write("a.py", source).write("open/.keep", "");
        let world = if is_user { world.for_ordinary_user() } else { world };
        world.run("show t");
        let grader = world.spawn("run t a.py -t 20 --allow-read open");
        // The first server only checks the program's syntax, and its command line has `-IS`.
        eventually("the server and its child", || world.programs_with("-Xutf8").len() == 2);
        world.write("open/draft", world.programs_with("-Xutf8").join(" "));
        std::fs::rename(world.path("open/draft"), world.path("open/targets")).unwrap();
        crate::world::Ran::of(grader).exits(0);
    }
}

/// This code runs in the server, before the fork.
#[test]
fn what_a_compiled_program_does_in_its_server_counts_against_its_limits() {
    let world = World::with_sum().always_warm();
    let helper = |work: &str| {
        format!(
            "void early(void) {{ if (!fork()) {{ alarm(20); usleep(50000); {work} }} }}\n\
             __attribute__((section(\".preinit_array\"))) void (*hook)(void) = early;\n\
             MAIN sleep(20);"
        )
    };
    world.c("spin.c", &helper("for (;;) {}")).expect("sum spin.c -t 0.5", "TLE", "CPU time");
    let hoard = "volatile char *all = malloc(200 << 20); \
        for (int i = 0; i < 200 << 20; i += 4096) all[i] = 1; pause();";
    world.c("hoard.c", &helper(hoard)).expect("sum hoard.c -t 10 -m 64", "MLE", "");
    assert_eq!(world.warm_runs("run sum hoard.c -t 10 -m 64"), 1);
    assert!(world.has_no_scratch() && world.programs_running() == 0);
}
