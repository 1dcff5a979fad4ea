//! The public Rust interface.

use grader::{Grader, Options, Submission, Verdict};

use crate::world::{GRADER, SUM, World};

#[test]
fn a_small_program_measures_small_while_the_grader_is_large() {
    let ballast = std::hint::black_box(vec![1u8; 300 << 20]);
    let world = World::with_sum();
    world.c("a.c", SUM);
    let grader =
        Grader::new(Options::default().launcher(GRADER).cache_folder(world.path("cache")).jobs(1)).unwrap();
    let problem = grader.problem(world.path("sum")).unwrap();
    let report = grader.judge(&problem, &Submission::path(world.path("a.c"))).unwrap();
    assert_eq!((problem.id(), report.verdict, report.score), ("sum", Verdict::Accepted, 100.0));
    assert!(report.cases[0].memory_kib < 4096, "{report:?}");
    assert_eq!(grader.judge(&problem, &Submission::command("echo 4")).unwrap().verdict, Verdict::WrongAnswer);
    assert_eq!(grader.warnings(), [""; 0]);
    drop(ballast);
}

#[test]
fn a_program_that_never_called_init_is_told_so() {
    assert!(Grader::new(Options::default()).is_err_and(|error| error.to_string().contains("grader::init()")));
}
