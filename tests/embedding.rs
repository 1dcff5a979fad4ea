//! A program that embeds the grader, and has opened a file and started a thread before `init`.
//! It needs a `main` of its own, so it stands outside the test harness.

#[cfg(windows)]
fn main() {
    println!("embedding: skipped, as a launcher is no process here");
}

#[cfg(unix)]
fn main() {
    use std::fs::{self, File};
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    use grader::{Grader, Options, Submission, Verdict};

    let file = File::open(std::env::current_exe().unwrap()).unwrap();
    let inode = file.metadata().unwrap().ino();
    // In a launcher, which is a copy of this program, the thread goes on while `init` serves.
    std::thread::spawn(move || {
        while file.metadata().is_ok_and(|now| now.ino() == inode) {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::process::abort();
    });
    grader::init();

    let folder = tempfile::tempdir().unwrap();
    let cases = folder.path().join("cases");
    fs::create_dir(&cases).unwrap();
    fs::write(cases.join("1.in"), "").unwrap();
    fs::write(cases.join("1.ans"), "").unwrap();
    let grader = Grader::new(Options::default().cache_folder(folder.path())).unwrap();
    let problem = grader.problem(&cases).unwrap();
    let report = grader.judge(&problem, &Submission::command("sleep 0.3")).unwrap();
    assert_eq!(report.verdict, Verdict::Accepted, "init closed a file of ours: {report:?}");
    println!("embedding: 1 passed, 0 failed");
}
