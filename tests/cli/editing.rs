//! `new`, `add`, `watch`, `receive` and `completions`.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Child;

use rustix::process::Signal;
use serde_json::json;

use crate::world::{Ran, SUM, World, c_source, eventually, signal};

/// A grader that runs until interrupted, and is killed if the test fails first.
struct Background(Child);

impl Background {
    /// Everything that it prints goes to the file `log`.
    fn start(world: &World, line: &str) -> Self {
        let log = std::fs::File::create(world.path("log")).unwrap();
        Self(world.command(line).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    fn interrupt(mut self) {
        signal(&self.0, Signal::INT);
        assert_eq!(self.0.wait().unwrap().code(), Some(130));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_new_problem_verifies_at_once_and_nothing_is_overwritten() {
    let world = World::new();
    for kind in ["plain", "checker", "interactive"] {
        world.run(&format!("new 'my \"{kind}\"' --kind {kind}")).exits(0);
        world
            .run(&format!("verify 'my \"{kind}\"'"))
            .exits(0)
            .prints("inputs are valid")
            .prints("WA");
    }
    world.write("taken/notes", "mine").run("new taken").exits(2).complains("already exists");
    assert_eq!(world.files("taken"), ["notes"]);
}

#[test]
fn add_saves_a_paste_or_files() {
    let world = World::with_sum();
    world.run("new p").exits(0);
    world.feed("add p", "2\r\n20 22").exits(0).prints("p/cases/added-1.in and its answer");
    assert_eq!(
        (&*world.read("p/cases/added-1.in"), &*world.read("p/cases/added-1.ans")),
        ("2\n20 22\n", "42\n")
    );
    world.feed("add p", "3\n1 2\n").exits(2).complains("not valid").complains("line 2");
    world.write("q", "5 5\n").write("a", "10\n").run("add sum q a --name big").exits(0);
    world.run("add sum q a --name BIG").exits(2).complains("already a case");
    world.run("add hdu1010 q a").exits(2).complains("nothing is written into it");
    assert_eq!(world.files("sum"), ["1.ans", "1.in", "big.ans", "big.in"]);
}

#[test]
fn watch_judges_each_save_and_drops_a_stale_run() {
    let world = World::with_sum();
    world.c("a.c", "#include \"lib/body.h\"\n").write("lib/body.h", "puts(\"4\");");
    let watcher = Background::start(&world, "watch sum a.c -t 100");
    let sees = |words: &str| eventually(words, || world.read("log").contains(words));
    // In one step, so that no round judges half a file.
    let save = |name: &str, content: &str| {
        world.write("lib/.draft.swp", content);
        std::fs::rename(world.path("lib/.draft.swp"), world.path(name)).unwrap();
    };
    sees("Wrong answer: 0 of 1");

    save("lib/body.h", SUM);
    sees("1 passes now");
    sees("Accepted: 1 of 1");
    world.write("sum/2.ans", "4\n");
    save("sum/2.in", "2 2\n");
    sees("Accepted: 2 of 2");

    save("a.c", &c_source(r#"creat("started", 0600); sleep(150);"#));
    eventually("the slow run starts", || {
        world.files("tmp").iter().any(|name| name.ends_with("started"))
    });
    // Some editors write in place.
    world.c("a.c", "oops");
    sees("Compile error");
    watcher.interrupt();
    assert!(world.has_no_scratch() && !world.read("log").contains("Time limit"));
}

#[test]
fn watch_waits_for_a_source_keeps_to_it_and_follows_its_library() {
    let world = World::new();
    world.case("1", "", "3").write("lib/k.h", "#define K 4");
    let watcher = Background::start(&world, "watch --debug --flags '-Ilib -DJ=0'");
    let sees = |words: &str| eventually(words, || world.read("log").contains(words));
    sees("no source");
    world.c("a.c", "#include <k.h>\nMAIN printf(\"%d\", K + J + LOCAL - 1);");
    sees("Wrong answer: 0 of 1 passed.  Next: grader explain . a.c");
    world.c("brute.c", "").write("lib/k.h", "#define K 3");
    sees("Accepted: 1 of 1");
    watcher.interrupt();
}

/// A port that was free a moment ago may have been taken since, so this tries a few.
fn start_receiver(world: &World) -> (Background, u16) {
    let is_listening = || world.read("log").contains("Listening");
    for _ in 0..5 {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut receiver = Background::start(world, &format!("receive --port {port} --out got"));
        eventually("it listens or ends", || {
            is_listening() || receiver.0.try_wait().unwrap().is_some()
        });
        if is_listening() {
            return (receiver, port);
        }
    }
    panic!("it never listens: {}", world.read("log"));
}

/// Returns the status code.
fn post(port: u16, headers: &str, body: &str) -> String {
    let mut connection = TcpStream::connect(("127.0.0.1", port)).unwrap();
    let length = body.len();
    write!(connection, "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}")
        .unwrap();
    let mut status = [0; 12];
    connection.read_exact(&mut status).unwrap();
    String::from_utf8_lossy(&status[9..]).into_owned()
}

#[test]
fn a_received_problem_with_a_pattern_for_its_input_takes_files_or_streams() {
    let world = World::new();
    let (receiver, port) = start_receiver(&world);
    let task = json!({
        "name": "Cup", "tests": [{"input": "1\n", "output": "1\n"}],
        "input": {"type": "regex", "pattern": "cup_.*input[.]txt"},
        "output": {"type": "file", "fileName": "cup_output.txt"},
    });
    let headers = "Host: localhost\r\nContent-Type: application/json";
    assert_eq!(post(port, headers, &task.to_string()), "200");
    receiver.interrupt();
    world.expect("got/cup -c cat", "AC", "");
    world.write("files.sh", "cat cup_*input.txt > cup_output.txt; echo done");
    world.expect("got/cup files.sh", "AC", "");
    world.expect("got/cup -c 'echo 2'", "WA", "");
}

#[test]
fn receive_takes_the_extensions_problems_and_nothing_else() {
    let world = World::new();
    let (receiver, port) = start_receiver(&world);
    let post = |headers: &str, body: &str| post(port, headers, body);
    let task = json!({
        "name": "../A. \"Sum\"\n", "url": "https://example.com/a",
        "timeLimit": 1500, "memoryLimit": 64,
        "tests": [{"input": "1 2\n", "output": "3\n"}],
        "input": {"type": "file", "fileName": "a.in"}, "output": {"type": "stdout"},
    })
    .to_string();
    let usual = format!("Host: localhost:{port}\r\nContent-Type: application/json");
    assert_eq!(post(&format!("{usual}\r\nOrigin: https://example.com"), &task), "403");
    assert_eq!(post(&usual.replace("localhost", "example.com"), &task), "403");
    assert_eq!(post(&usual.replace("application/json", "text/plain"), &task), "415");
    assert_eq!(post(&usual, "{}"), "400");
    assert_eq!(post(&usual, &" ".repeat(9 << 20)), "413");
    assert!(!world.path("got").exists());
    assert_eq!(
        [post(&format!("{usual}\r\nOrigin: moz-extension://id"), &task), post(&usual, &task)],
        ["200", "200"]
    );
    receiver.interrupt();

    world.c("a.c", &format!(r#"freopen("a.in", "r", stdin); {SUM}"#));
    for folder in ["got/a-sum", "got/a-sum-2"] {
        let report = world.expect(&format!("{folder} a.c"), "AC", "");
        assert_eq!(
            (&report["time_limit_ms"], &report["memory_limit_kib"]),
            (&json!(1500.0), &json!(65536))
        );
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let world = World::new();
    let help = world.run("--help").exits(0).stdout;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() > 10, "{help}");
    let completions: Ran = world.run("completions fish").exits(0);
    for command in commands {
        world
            .run(&format!("{command} --help"))
            .exits(0)
            .prints("Examples:")
            .prints(&format!("grader {command}"));
        assert!(completions.stdout.contains(&format!("-a \"{command}\"")));
    }
}
