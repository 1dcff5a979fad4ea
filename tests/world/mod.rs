//! A scratch folder with its own cache, and ways to run the grader in it.

#[cfg(target_os = "linux")]
mod linux;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

#[cfg(target_os = "linux")]
pub use linux::{is_root, signal};

pub const GRADER: &str = env!("CARGO_BIN_EXE_grader");
pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// Adds the two numbers of its input.
pub const SUM: &str = r#"long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b);"#;

/// Whether the test can go on. A skip is said aloud, and is a failure where all tests must run.
pub fn can_test(is_possible: bool, what: &str) -> bool {
    if !is_possible {
        assert!(std::env::var_os("GRADER_TEST_EVERYTHING").is_none(), "this test needs {what}");
        let test = std::thread::current();
        // Not `eprintln`, which the test runner hides.
        let _ = writeln!(
            std::io::stderr(),
            "skipped {}: it needs {what}",
            test.name().unwrap_or_default()
        );
    }
    is_possible
}

pub fn has(tools: &str) -> bool {
    tools.split(' ').all(|tool| can_test(which::which(tool).is_ok(), tool))
}

/// Waits generously for something that should happen soon.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn c_source(main_body: &str) -> String {
    let headers = [
        "fcntl", "pthread", "signal", "stdio", "stdlib", "string", "sys/stat", "sys/wait", "time",
        "unistd",
    ];
    let spin = "static void spin(double seconds) { \
        while (clock() < seconds * CLOCKS_PER_SEC) for (volatile int i = 0; i < 99999; i++); }";
    let touch = "static void touch(long mib) { volatile char *p = (char *)malloc(mib << 20); \
        for (long i = 0; i < mib << 20; i += 1000) p[i] = 1; }";
    let (globals, body) = main_body.rsplit_once("MAIN").unwrap_or(("", main_body));
    headers.map(|name| format!("#include <{name}.h>\n")).concat()
        + &format!(
            "{spin}\n{touch}\n{globals}\n\
             int main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n"
        )
}

pub struct World {
    folder: tempfile::TempDir,
    variables: Vec<(String, String)>,
    is_nobody: bool,
}

impl World {
    pub fn new() -> Self {
        let world =
            Self { folder: tempfile::tempdir().unwrap(), variables: Vec::new(), is_nobody: false };
        fs::create_dir(world.path("tmp")).unwrap();
        world
    }

    /// With the folder `sum`, which has one case.
    pub fn with_sum() -> Self {
        let world = Self::new();
        world.case("sum/1", "1 2\n", "3\n");
        world
    }

    pub fn with(mut self, variable: &str, value: &str) -> Self {
        self.variables.push((variable.to_owned(), value.to_owned()));
        self
    }

    /// With the toolchains that are newer than the system's first on the PATH, if there are any.
    pub fn with_newer_tools(self) -> Self {
        let Ok(folder) = std::env::var("GRADER_TEST_NEWER_TOOLS") else { return self };
        self.with("PATH", &format!("{folder}:{}", std::env::var("PATH").unwrap()))
    }

    /// Whether `line`, which asks a tool for its version, prints at least `least`.
    pub fn has_version(&self, line: &str, least: [u32; 2]) -> bool {
        let asked = self.prepare(Command::new("sh")).args(["-c", line]).output().unwrap();
        let printed = String::from_utf8_lossy(&asked.stdout);
        let numbers = printed.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse::<u32>);
        can_test(numbers.take(2).ge(least), &format!("`{line}` to give {least:?} or more"))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.folder.path()).unwrap().join(name)
    }

    pub fn absolute(&self, name: &str) -> String {
        self.path(name).display().to_string()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{name}.in"), input).write(&format!("{name}.ans"), answer)
    }

    /// A C source. Whatever stands before the word `MAIN` goes outside `main`.
    pub fn c(&self, name: &str, main_body: &str) -> &Self {
        self.write(name, c_source(main_body))
    }

    /// Compiles a C source outside the grader.
    pub fn executable(&self, name: &str, main_body: &str, flags: &[&str]) -> &Self {
        self.c("tmp-source.c", main_body);
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let built = Command::new("cc")
            .args(["-w", "-o"])
            .arg(self.path(name))
            .arg(self.path("tmp-source.c"))
            .args(flags)
            .status();
        assert!(built.unwrap().success());
        fs::remove_file(self.path("tmp-source.c")).unwrap();
        self
    }

    pub fn zip(&self, name: &str, entries: &[(&str, &[u8])]) -> &Self {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        let options = zip::write::SimpleFileOptions::default();
        for (name, content) in entries {
            match name.split_once(" -> ") {
                Some((link, target)) => archive.add_symlink(link, target, options).unwrap(),
                None => archive
                    .start_file(name, options)
                    .map(|()| archive.write_all(content).unwrap())
                    .unwrap(),
            }
        }
        self.write(name, archive.finish().unwrap().into_inner())
    }

    /// Packs `folder` with the system's `tar`, compressed as the name says.
    pub fn tar(&self, name: &str, folder: &str) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        let mut tar = self.prepare(Command::new("tar"));
        Ran::of(tar.args(["-caf", name, "-C", folder, "."]).spawn().unwrap()).exits(0);
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(
            &fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")),
        )
        .into_owned()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replace(from, to))
    }

    /// Every file below `folder`, relative to it.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| !entry.file_type().is_dir());
        let mut names: Vec<_> = entries
            .map(|entry| entry.path().strip_prefix(&root).unwrap().display().to_string())
            .collect();
        names.sort();
        names
    }

    pub fn has_no_scratch(&self) -> bool {
        fs::read_dir(self.path("tmp")).unwrap().next().is_none()
    }

    pub fn prepare(&self, mut command: Command) -> Command {
        command
            .current_dir(self.path(""))
            .env("GRADER_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .env("TMP", self.path("tmp"));
        command
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GRADER_LOG")
            .envs(self.variables.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(target_os = "linux")]
        if self.is_nobody {
            self.as_nobody(&mut command);
        }
        command
    }

    /// `line` is split like a shell's.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(if self.is_nobody {
            self.path("grader")
        } else {
            Path::new(GRADER).to_owned()
        });
        command.args(shlex::split(line).unwrap());
        self.prepare(command)
    }

    pub fn spawn(&self, line: &str) -> Child {
        start(&mut self.command(line))
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.spawn(line))
    }

    pub fn feed(&self, line: &str, input: &str) -> Ran {
        let mut child = start(self.command(line).stdin(Stdio::piped()));
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        Ran::of(child)
    }

    /// The JSON report of `grader run` with these arguments.
    pub fn judge(&self, arguments: &str) -> Value {
        self.run(&format!("run {arguments} --format json")).json()
    }

    /// Asserts the verdict, and that the first case with it has these words in its message.
    #[track_caller]
    pub fn expect(&self, arguments: &str, verdict: &str, words: &str) -> Value {
        let report = self.judge(arguments);
        assert_eq!(report["verdict"], verdict, "run {arguments}: {report:#}");
        let case =
            report["cases"].as_array().unwrap().iter().find(|case| case["verdict"] == verdict);
        let message = case.unwrap_or(&report)["message"].as_str().unwrap_or_default();
        assert!(message.contains(words), "run {arguments}: expected {words:?} in {message:?}");
        report
    }
}

/// A fresh copy of the binary is "busy" while another test's child has yet to call `exec`.
fn start(command: &mut Command) -> Child {
    loop {
        match command.spawn() {
            Err(error) if error.kind() == std::io::ErrorKind::ExecutableFileBusy => {
                std::thread::yield_now()
            }
            child => return child.unwrap(),
        }
    }
}

/// One field of each item of a list, joined by blanks.
pub fn column(items: &Value, field: &str) -> String {
    let cell = |item: &Value| item[field].as_str().map_or(item[field].to_string(), str::to_owned);
    items.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(" ")
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("the grader prints valid UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words),
            "expected {words:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "expected {words:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}
