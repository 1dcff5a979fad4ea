//! Nothing that a program starts outlives it, or the grader.

use std::io::{ErrorKind, Read};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};
use std::time::Duration;

use crate::programs::{PYTHON, has_python, world};
use crate::world::{GRADER, Ran, World, eventually};

/// Judges a program whose child holds a connection to the test for a minute. The program itself
/// waits for `seconds` once the child has that.
fn start_family(world: &World, seconds: u32) -> (Child, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let child = format!(
        "import socket, time; line = socket.create_connection(('127.0.0.1', {port})); \
         print(flush=True); time.sleep(60)"
    );
    let parent = format!(
        "import subprocess, sys, time\n\
         child = subprocess.Popen([sys.executable, '-c', \"{child}\"], stdout=subprocess.PIPE)\n\
         child.stdout.readline()\ntime.sleep({seconds})\nprint(3)\n"
    );
    let grader = world.write("a.py", parent).spawn("run sum a.py -t 60 --no-sandbox");
    let mut accepted = None;
    eventually("the child connects", || {
        accepted = listener.accept().ok();
        accepted.is_some()
    });
    (grader, accepted.unwrap().0)
}

#[track_caller]
fn assert_hangs_up(mut line: TcpStream) {
    line.set_nonblocking(false).unwrap();
    line.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    let heard = line.read(&mut [0]).map_err(|error| error.kind());
    assert!(matches!(heard, Ok(0) | Err(ErrorKind::ConnectionReset)), "{heard:?}");
}

#[test]
fn a_child_ends_with_its_program() {
    if has_python() {
        let world = world();
        let (grader, line) = start_family(&world, 0);
        assert_hangs_up(line);
        Ran::of(grader).exits(0);
        assert!(world.has_no_scratch());
    }
}

#[test]
fn the_whole_tree_ends_with_a_killed_grader() {
    if has_python() {
        let world = world();
        let (mut grader, line) = start_family(&world, 60);
        grader.kill().and_then(|()| grader.wait()).unwrap();
        assert_hangs_up(line);
    }
}

/// Starts its arguments, and presses Ctrl-C once the file `started` is there.
const PRESSES_CTRL_C: &str = r#"
import ctypes, os, signal, subprocess, sys, time
signal.signal(signal.SIGINT, lambda *_: None)
if os.name == "nt":
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
grader = subprocess.Popen(sys.argv[1:])
while not os.path.exists("started") and grader.poll() is None:
    time.sleep(0.05)
os.kill(*(0, signal.CTRL_C_EVENT) if os.name == "nt" else (grader.pid, signal.SIGINT))
sys.exit(grader.wait())
"#;

#[test]
fn ctrl_c_ends_the_run_and_leaves_nothing() {
    if !has_python() {
        return;
    }
    let world = world();
    let started = world.absolute("started");
    world.write("a.py", format!("import time\nopen(r'{started}', 'w').close()\ntime.sleep(60)\n"));
    let mut python = world.write("presses.py", PRESSES_CTRL_C).prepare(Command::new(PYTHON));
    python.args(["presses.py", GRADER, "run", "sum", "a.py", "-t", "60", "--no-sandbox"]);
    // Every process on a console hears it, so they get a hidden one of their own.
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut python,
        windows_sys::Win32::System::Threading::CREATE_NO_WINDOW,
    );
    Ran::of(python.spawn().unwrap()).exits(130);
    assert!(world.has_no_scratch());
}
