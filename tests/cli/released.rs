//! The interface of the first release, which every later one must keep: its commands, flags, JSON
//! fields and Rust items. Later releases add to these lists, and never take from them.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use grader::{CaseResult, Error, Grader, Options, Problem, Report, Submission, Verdict};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::world::{SUM, World};

const SUBMISSION: &str = "--command x, -c x, --language x, -l x";
const RUNNING: &str = "--jobs 2, -j 2, --allow-read x --allow-read y, --no-sandbox";
const FORMAT: &str = "--format human, --format json";
const OVERRIDES: &str = "--time-limit 1.5s, -t 500ms, --memory-limit 256MiB, -m 64, \
    --output-limit 1KiB, --compare tokens, --compare LINES, --compare exact, --ignore-case, \
    --tolerance 1e-6, --case x --case y, --checker x, --interactor x, \
    --validator x --validator y, --protocol testlib, --protocol ICPC, --points fraction, \
    --points PERCENT, --points absolute, --passes 2, --scoring all, --scoring SUM, \
    --scoring min, --input-file x, --output-file x, --raw-input, \
    --grader-file x --grader-file y, --reference x, --solution x, --input x";
const LISTING: &str = "--fail-fast, --all, -a";
const SEARCH: &str = "--generator x, --time 1s, --budget 1s, --runs 9, --seed 9, \
    --shrink-time 1s, --save, --save=x";
const GENERATING: &str = "--out x, --force, --generator x, --count 9, --seed 9";

/// Each command with as many operands as it takes, and its flags.
const COMMANDS: [(&str, &[&str]); 17] = [
    ("run p s", &[SUBMISSION, LISTING, FORMAT, "--format junit, --report x", OVERRIDES, RUNNING]),
    ("watch p s", &[SUBMISSION, LISTING, OVERRIDES, RUNNING]),
    ("explain p s", &[SUBMISSION, "--shrink-time 1s", FORMAT, OVERRIDES, RUNNING]),
    ("stress p s", &[SUBMISSION, SEARCH, FORMAT, OVERRIDES, RUNNING]),
    ("grade p q", &["--submissions x --out y, --rejudge, --shard 1/2", FORMAT, OVERRIDES, RUNNING]),
    ("merge a b", &["--out x", FORMAT]),
    ("list", &[FORMAT]),
    ("show p", &[""]),
    ("solve p s", &["--witness"]),
    ("new p", &["--kind plain, --kind checker, --kind interactive"]),
    ("add p input answer", &["--name x, --reference x, --solution x", RUNNING]),
    ("gen p", &[GENERATING, OVERRIDES, RUNNING]),
    ("verify p q", &[FORMAT, OVERRIDES, RUNNING]),
    ("receive", &["--out x, --dir x, --port 9, --count 9"]),
    ("doctor", &[FORMAT]),
    ("completions", &["bash, elvish, fish, powershell, zsh"]),
    ("schema", &[""]),
];

#[test]
fn every_command_takes_every_flag() {
    let world = World::new();
    // Words are read from the left, so the help is printed only if all before it are understood.
    let is_understood = |line: &str| world.run(&format!("{line} --help")).code == Some(0);
    for (command, lists) in COMMANDS {
        for flag in lists.iter().flat_map(|list| list.split(", ")) {
            assert!(is_understood(&format!("{command} {flag}")), "grader {command} {flag}");
        }
    }
    for line in ["walk", "run p s t", "run p s --unheard-of", "run p s --compare loosely"] {
        assert!(!is_understood(line), "grader {line}");
    }
    world.run("--version").exits(0).prints("grader ");
}

/// Adds a line such as `run.cases[].name text` for each field below `value` that has a value.
fn list_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => return,
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "text",
        Value::Array(items) => {
            items.iter().for_each(|item| list_fields(&format!("{path}[]"), item, fields));
            "list"
        }
        Value::Object(members) => {
            for (name, member) in members {
                list_fields(&format!("{path}.{name}"), member, fields);
            }
            return;
        }
    };
    fields.insert(format!("{path} {kind}"));
}

const DESCRIPTOR: &str = "version = 1
title = 'Sum'
input = 'a b: 0..1000'
reference = 'right.c'
limits.time = '500ms'
group = [{ name = 'all', points = 10, cases = ['*'], scoring = 'sum' }]
submission = [
    { program = 'wrong.c', expect = 'WA' },
    { program = 'crash.c', expect = 'RE' },
    { program = 'slow.c', expect = 'TLE' },
    { program = 'broken.c', expect = 'AC' },
]";

#[test]
fn every_json_field_is_still_written() {
    let world = World::new();
    world.write("p/problem.toml", DESCRIPTOR).write("grader.toml", "");
    world.case("p/sample-1", "1 2\n", "3\n").case("p/2", "2 2\n", "4\n");
    world.case("q/1", "1 2 3 4 5 6", "");
    world.write("p/pins.toml", format!("version = 1\nsha256.'gone.in' = '{}'", "0".repeat(64)));
    let programs = [
        ("right", SUM),
        ("wrong", "puts(\"5\");"),
        ("crash", "fputs(\"AddressSanitizer: ABRT at crash.c:3\\n\", stderr); return 1;"),
        ("slow", "for (;;);"),
        ("broken", "oops"),
    ];
    for (name, body) in programs {
        world.c(&format!("p/{name}.c"), body).c(&format!("class/{name}/{name}.c"), body);
    }
    world.write("class/right/other.zip", "damaged");

    let mut written = BTreeSet::new();
    for line in [
        "run p p/wrong.c",
        "run p p/crash.c",
        "run p p/broken.c",
        "explain p p/crash.c",
        "explain q p/wrong.c",
        "stress hdu1728 --command 'echo maybe'",
        "verify p",
        "grade p --submissions class --out part --shard 1/1",
        "merge part --out whole",
        "list",
        "doctor",
    ] {
        let printed = world.run(&format!("{line} --format json")).json();
        list_fields(line.split(' ').next().unwrap(), &printed, &mut written);
    }
    let released = include_str!("../stored/v1/json-fields.txt").lines();
    let lost: Vec<_> = released.filter(|field| !written.contains(*field)).collect();
    assert_eq!(lost, [""; 0]);
}

/// This is checked by compiling it.
const _: fn(&Report, &CaseResult) = |report, case| {
    fn is_plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn is_stored<T: Serialize + DeserializeOwned>() {}
    fn is_code<T: Copy + Display + Eq + Hash + schemars::JsonSchema>() {}
    fn is_error<T: std::error::Error>() {}
    fn is_shared<T: Send + Sync>() {}
    is_plain::<(Options, Submission, Problem, Report, CaseResult, Verdict, Error)>();
    is_stored::<(Report, CaseResult, Verdict)>();
    is_code::<Verdict>();
    is_error::<Error>();
    is_shared::<Grader>();

    let _: (fn(), fn() -> ExitCode) = (grader::init, grader::command_line);
    let _: Result<(), Error> = grader::solve("", "", &b""[..], Vec::new());
    let _: Options = Options::default().jobs(1usize).sandbox(true);
    let _: Options = Options::default().allow_read("").cache_folder(PathBuf::new()).launcher("");
    let _: [Submission; 3] =
        [Submission::path(""), Submission::command(String::new()), Submission::builtin("")];
    let _: fn(Options) -> Result<Grader, Error> = Grader::new;
    let _: fn(&Grader, PathBuf) -> Result<Problem, Error> = Grader::problem;
    let _: fn(&Grader, &Problem, &Submission) -> Result<Report, Error> = Grader::judge;
    let _: fn(&Grader) -> Vec<String> = Grader::warnings;
    let _: [fn(&Problem) -> &str; 2] = [Problem::id, Problem::title];
    let _: Problem = Problem::default();

    let _: [&String; 3] = [&report.problem, &report.submission, &report.message];
    let _: (Verdict, f64, &Vec<CaseResult>) = (report.verdict, report.score, &report.cases);
    let _: [&String; 2] = [&case.name, &case.message];
    let _: (Verdict, f64, f64, u64) = (case.verdict, case.cpu_ms, case.wall_ms, case.memory_kib);
};

#[test]
fn every_verdict_keeps_its_code() {
    for (verdict, code) in [
        (Verdict::Accepted, "AC"),
        (Verdict::WrongAnswer, "WA"),
        (Verdict::TimeLimit, "TLE"),
        (Verdict::MemoryLimit, "MLE"),
        (Verdict::OutputLimit, "OLE"),
        (Verdict::RuntimeError, "RE"),
        (Verdict::CompileError, "CE"),
        (Verdict::JudgeError, "JE"),
        (Verdict::Skipped, "SKIP"),
        (Verdict::Ran, "RAN"),
    ] {
        assert_eq!(verdict.to_string(), code);
        assert_eq!(serde_json::to_value(verdict).unwrap(), code);
    }
}
