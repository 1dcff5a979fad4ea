//! Grading a class of distinct, prebuilt programs.

use std::os::unix::fs::PermissionsExt;
use std::time::Instant;

use crate::bench::{Bench, Target, median, ratio, row};

const PROBLEMS: [&str; 3] = ["alpha", "beta", "gamma"];

/// Returns each program's path. Bytes after the end of an executable make it distinct.
fn enrol(bench: &Bench, folder: &str, students: usize) -> Vec<String> {
    let program = std::fs::read(bench.path("sum")).unwrap();
    let paths: Vec<_> = (0..students)
        .flat_map(|student| PROBLEMS.map(|problem| format!("{folder}/student-{student}/{problem}")))
        .collect();
    for path in &paths {
        bench.write(path, [&program, path.as_bytes()].concat());
        std::fs::set_permissions(bench.path(path), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    paths
}

pub fn run(bench: &Bench) {
    let inputs = PROBLEMS.map(|problem| bench.tiny_cases(problem, 30));
    let programs = enrol(bench, "class", 300);
    let runs = programs
        .iter()
        .zip(inputs.iter().cycle())
        .flat_map(|(program, inputs)| inputs.iter().map(move |input| (program.as_str(), input)));
    let floor = bench.floor("list", runs);
    let grade = |folder: &str| {
        format!(
            "grader grade {} --submissions {folder} --out {folder}-grades -j 2",
            PROBLEMS.join(" ")
        )
    };
    let forget = || bench.run("rm -rf cache class-grades", 0);
    let turn = |_| {
        forget();
        [
            bench.seconds(&grade("class"), 0),
            bench.seconds(&grade("class"), 0),
            bench.seconds(&floor, 0),
        ]
    };
    let turns: Vec<_> = (0..3).map(turn).collect();
    let [first, second, bare] = [0, 1, 2].map(|index| median(turns.iter().map(|turn| turn[index])));
    ratio("300 students × 3 problems × 30 cases / the floor", first, bare, Target::AtMost(1.5));
    row(
        "An unchanged second run / the first",
        &format!("{:.0} ms", second * 1000.0),
        second / first * 100.0,
        "%",
        Target::AtMost(5.0),
    );
    forget();
    row(
        "Memory, 300 students",
        "",
        bench.peak_mib(&grade("class"), 0),
        " MiB",
        Target::AtMost(128.0),
    );

    enrol(bench, "school", 3000);
    let started = Instant::now();
    let peak = bench.peak_mib(&grade("school"), 0);
    ratio("3,000 students / 300", started.elapsed().as_secs_f64(), first, Target::AtMost(11.0));
    row("Memory, 3,000 students", "", peak, " MiB", Target::AtMost(128.0));
    if which::which("chromium").is_ok() {
        page(bench);
    }
}

fn page(bench: &Bench) {
    let probe = "<script>document.body.offsetHeight; const opened = performance.now(); \
        history.replaceState(null, '', '#view=students&sort=total'); draw(); \
        document.body.offsetHeight; document.title = `${opened} \
        ${performance.now() - opened}`;</script>";
    bench.write(
        "timed.html",
        std::fs::read_to_string(bench.path("school-grades/report.html")).unwrap() + probe,
    );
    let as_root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    let flags = "--headless --disable-gpu --disable-quic --no-first-run \
        --disable-background-networking --disable-component-update --disable-sync";
    let dom = bench.run(
        &format!("chromium {flags} {as_root} --user-data-dir=profile --dump-dom timed.html"),
        0,
    );
    let title = dom.split_once("<title>").unwrap().1.split_once('<').unwrap().0;
    for (work, ms) in ["The page for 3,000 students opens in", "It sorts and redraws in"]
        .into_iter()
        .zip(title.split(' '))
    {
        row(work, "", ms.parse::<f64>().unwrap().round(), " ms", Target::None);
    }
}
