//! Grading a course again when nothing has changed.

use crate::bench::{Bench, Target};

const STUDENTS: usize = 50;

/// Returns the command that grades it.
fn course(bench: &Bench, problems: usize) -> String {
    let mut line = format!("grader grade --submissions class-{problems} --out grades-{problems}");
    for problem in 0..problems {
        bench.tiny_cases(&format!("ex{problem}"), 3);
        line += &format!(" ex{problem}");
        for student in 0..STUDENTS {
            let source = format!("read a b; echo $((a + b)) # {student} {problem}");
            bench.write(&format!("class-{problems}/student-{student}/ex{problem}.sh"), source);
        }
    }
    line
}

pub fn run(bench: &Bench) {
    let (large, small) = (course(bench, 100), course(bench, 25));
    let work = "An unchanged re-grade of 100 problems / of 25";
    bench.compare(work, 9, (&large, 0), &small, Target::AtMost(4.5));
}
