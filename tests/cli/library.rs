//! The public Rust interface.

use std::error::Error as _;
use std::io;

use grader::{ErrorKind, Grader, Options, Side, Submission, Verdict};
use regex_lite::Regex;

use crate::world::{GRADER, SUM, World, c_source};

fn grader_in(world: &World) -> Grader {
    Grader::new(Options::default().launcher(GRADER).cache_folder(world.path("cache"))).unwrap()
}

#[test]
fn a_small_program_measures_small_while_the_grader_is_large() {
    let ballast = std::hint::black_box(vec![1u8; 300 << 20]);
    let world = World::with_sum();
    world.c("a.c", SUM);
    let grader =
        Grader::new(Options::default().launcher(GRADER).cache_folder(world.path("cache")).jobs(1))
            .unwrap();
    let problem = grader.problem(world.path("sum")).unwrap();
    let report = grader.judge(&problem, &Submission::path(world.path("a.c"))).unwrap();
    assert_eq!((problem.id(), report.verdict, report.score), ("sum", Verdict::Accepted, 100.0));
    // Far above what the program needs, and far below the ballast.
    assert!(report.cases[0].memory_kib < 64 << 10, "{report:?}");
    assert_eq!(
        grader.judge(&problem, &Submission::command("echo 4")).unwrap().verdict,
        Verdict::WrongAnswer
    );
    assert_eq!(grader.warnings(), [""; 0]);
    drop(ballast);
}

#[test]
fn a_program_that_never_called_init_is_told_so() {
    assert!(
        Grader::new(Options::default())
            .is_err_and(|error| error.to_string().contains("grader::init()"))
    );
}

#[test]
fn a_source_in_memory_is_judged_like_a_file_but_sees_no_neighbours() {
    let world = World::with_sum();
    world.c("a.c", "not this").write("add.h", SUM);
    let grader = grader_in(&world);
    let problem = grader.problem(world.path("sum")).unwrap();
    let judge = |name: &str, body: &str| {
        grader.judge(&problem, &Submission::text(world.path(name), c_source(body))).unwrap()
    };
    assert_eq!(judge("a.c", SUM).verdict, Verdict::Accepted);
    assert_eq!(judge("a.c", r#"puts("4");"#).verdict, Verdict::WrongAnswer);
    let report = judge("no/such/folder/b.c", "oops");
    assert!(report.verdict == Verdict::CompileError && report.message.contains("b.c:"));
    assert_eq!(judge("a.c", "\n#include \"add.h\"\n").verdict, Verdict::CompileError);
}

#[test]
fn a_report_gives_its_maximum_its_groups_and_a_diff() {
    let world = World::new();
    world.case("p/a", "same\n", "same\n").case("p/b", "got\n", "wanted\n");
    let group = |name, points| {
        format!("[[group]]\nname = '{name}'\ncases = ['{name}']\npoints = {points}\n")
    };
    world.write("p/problem.toml", format!("version = 1\n{}{}", group("a", 10), group("b", 30)));
    let grader = grader_in(&world);
    let problem = grader.problem(world.path("p")).unwrap();
    let report = grader.judge(&problem, &Submission::command("cat")).unwrap();
    assert_eq!((report.score, report.max_score), (10.0, Some(40.0)));
    let groups = report.groups.iter().map(|group| (&*group.name, group.score, group.max_score));
    assert_eq!(groups.collect::<Vec<_>>(), [("a", 10.0, Some(10.0)), ("b", 0.0, Some(30.0))]);
    let diff = report.cases[1].diff.iter().map(|line| (line.side, line.line, &*line.text));
    assert_eq!(diff.collect::<Vec<_>>(), [(Side::Expected, 1, "wanted"), (Side::Actual, 1, "got")]);
}

#[test]
fn errors_have_a_kind_and_a_source_and_name_no_flag() {
    let world = World::with_sum();
    world.write("bad/problem.toml", "version = ").write("a.unknown", "?");
    world.case("checked/1", "", "").write("checked/check.c", "oops");
    world.write("checked/problem.toml", "version = 1\n[checker]\nprogram = 'check.c'");
    let grader = grader_in(&world);
    let failure = |problem: &str, submission: &str| {
        let submission = Submission::path(world.path(submission));
        let problem = grader.problem(world.path(problem));
        problem.and_then(|problem| grader.judge(&problem, &submission)).unwrap_err()
    };
    let flag = Regex::new("--[a-z]|`grader ").unwrap();
    for (problem, submission, kind) in [
        ("nowhere", "a.c", ErrorKind::ProblemNotFound),
        ("bad", "a.c", ErrorKind::InvalidProblem),
        ("checked", "a.c", ErrorKind::BadData),
        ("sum", "a.c", ErrorKind::InvalidSubmission),
        ("sum", "a.unknown", ErrorKind::NoToolchain),
    ] {
        let error = failure(problem, submission);
        assert_eq!(error.kind(), kind, "{error}");
        assert!(!flag.is_match(&error.to_string()), "{error}");
    }
    let missing = failure("sum", "a.c");
    let cause = missing.source().and_then(|cause| cause.downcast_ref::<io::Error>());
    assert_eq!(cause.map(io::Error::kind), Some(io::ErrorKind::NotFound));
    let malformed = grader::solve("hdu1010", "fast", &b"x"[..], io::sink()).unwrap_err();
    assert_eq!(malformed.kind(), ErrorKind::InvalidInput);
}
