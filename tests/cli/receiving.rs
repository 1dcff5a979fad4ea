//! `receive`, with requests like those of the browser extension.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::background::Background;
use crate::world::{SUM, World, c_source, eventually};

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
    let report = world.expect("got/a-sum a.c", "AC", "");
    assert_eq!(
        (&report["time_limit_ms"], &report["memory_limit_kib"]),
        (&json!(1500.0), &json!(65536))
    );
    assert!(!world.path("got/a-sum-2").exists());
}

fn send(port: u16, task: &Value) {
    let headers = "Host: localhost\r\nContent-Type: application/json";
    assert_eq!(post(port, headers, &task.to_string()), "200");
}

fn sum(url: &str, samples: &[(&str, &str)]) -> Value {
    let test = |(input, output): &(&str, &str)| json!({"input": input, "output": output});
    json!({"name": "A. Sum", "url": url, "tests": Value::from_iter(samples.iter().map(test))})
}

#[test]
fn a_problem_starts_from_the_template_and_its_next_command_works() {
    let world = World::new();
    world.write("grader.toml", "template = 'mine.c'");
    world.run("receive").exits(2).complains("`template`").complains("mine.c");
    world.write("mine.c", c_source(SUM).replace('\n', "\r\n"));
    let (receiver, port) = start_receiver(&world);
    send(port, &sum("a", &[("1 2\n", "3\n")]));
    world.write("got/a-sum/brute.py", "");
    send(port, &sum("a", &[]));
    eventually("it is announced", || world.read("log").contains("already here"));
    receiver.interrupt();
    assert_eq!(world.read("got/a-sum/main.c"), world.read("mine.c"));

    let log = world.read("log");
    let next = log.rsplit_once("Next: grader ").unwrap().1.lines().next().unwrap();
    let watcher = Background::start(&world, next);
    eventually("it is judged", || world.read("log").contains("Accepted: 1 of 1"));
    watcher.interrupt();
}

#[test]
fn a_problem_that_comes_again_only_adds_to_its_folder() {
    let world = World::new();
    world.write("grader.toml", "template = 'mine.c'").write("mine.c", "template");
    let (receiver, port) = start_receiver(&world);
    send(port, &sum("a", &[("1 2\n", "3\n"), ("2 2\n", "5\n")]));
    std::fs::rename(world.path("got/a-sum"), world.path("got/a")).unwrap();
    std::fs::remove_file(world.path("got/a/main.c")).unwrap();
    world.write("got/a/work.py", "mine").case("got/a/cases/sample-3", "9 9\n", "18\n");
    world.write("got/a/cases/sample-1.in", "\u{feff}1 2\r\n");
    world.edit("got/a/problem.toml", "[limits]", "[limits]\r\ntime = 7");
    let before = world.files("got");
    let contents = || before.iter().map(|name| world.read(&format!("got/{name}")));
    let kept: Vec<_> = contents().collect();

    send(port, &sum("a", &[("1 2\n", "3\n"), ("2 2\n", "4\n"), ("0 0\n", "0\n")]));
    send(port, &sum("another judge", &[]));
    eventually("both are announced", || world.read("log").contains("0 samples"));
    receiver.interrupt();
    assert_eq!(contents().collect::<Vec<_>>(), kept);
    let added: Vec<_> =
        world.files("got").into_iter().filter(|name| !before.contains(name)).collect();
    assert_eq!(
        added,
        ["a-sum/main.c", "a-sum/problem.toml", "a/cases/sample-4.ans", "a/cases/sample-4.in"]
    );
    let log = world.read("log");
    assert!(log.contains("already here, 1 new sample.  Next: grader watch got/a/work.py"), "{log}");
    assert!(log.contains("sample-2.ans differs from the sample"), "{log}");
}

#[test]
fn an_interactive_problem_without_an_interactor_says_so() {
    let world = World::new();
    let (receiver, port) = start_receiver(&world);
    let mut task = sum("a", &[("1 2\n", "3\n")]);
    task["interactive"] = true.into();
    send(port, &task);
    receiver.interrupt();
    world.c("got/a-sum/a.c", SUM);
    world.run("run got/a-sum").exits(2).complains("interactive, but has no interactor");
    world.feed("run got/a-sum --paste", "40 2").exits(0).prints("42");
    world
        .c("i.c", r#"long sum; puts("1 2"); fflush(stdout); scanf("%ld", &sum); return sum != 3;"#);
    world.expect("got/a-sum --interactor i.c", "AC", "");
}
