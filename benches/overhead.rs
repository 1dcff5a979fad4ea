//! What the grader adds to running the programs.

use std::path::Path;

use crate::bench::{Bench, PROJECT, Target, row};

pub fn run(bench: &Bench, oj: Option<&Path>) {
    let inputs = bench.tiny_cases("thousand", 1000);
    let floor = bench.floor("list", inputs.iter().map(|input| ("./sum", input)));
    let thousand = "grader run thousand ./sum -j 2";
    bench.compare("1,000 tiny cases / the floor", 15, (thousand, 0), &floor, Target::AtMost(1.2));
    bench.compare(
        "The same with a checker / the floor",
        15,
        (&format!("{thousand} --checker ./check"), 0),
        &floor,
        Target::AtMost(2.3),
    );
    if let Some(oj) = oj {
        let line = format!("'{}' test -j 2 -d thousand -c ./sum", oj.display());
        bench.compare(
            "`oj test -j 2` / the grader, 1,000 cases",
            3,
            (&line, 0),
            thousand,
            Target::AtLeast(10.0),
        );
    }
    bench.tiny_cases("many", 10_000);
    let many = "grader run many ./sum -j 2";
    bench.compare("10,000 tiny cases / 1,000", 5, (many, 0), thousand, Target::AtMost(11.0));
    row("Memory, 10,000 cases", "", bench.peak_mib(many, 0), " MiB", Target::AtMost(32.0));

    bench.tiny_cases("one", 1);
    let cached = format!("grader run one '{PROJECT}/benches/programs/sum.c'");
    bench.compare(
        "One tiny case, build cached / the program alone",
        201,
        (&cached, 0),
        "./sum",
        Target::AtMost(5.0),
    );

    for case in 0..16 {
        bench.write(&format!("busy/{case}.in"), "b");
        bench.write(&format!("busy/{case}.ans"), "right");
    }
    bench.compare(
        "CPU-bound cases, 1 job / 2 jobs",
        5,
        ("grader run busy ./moody -j 1", 0),
        "grader run busy ./moody -j 2",
        Target::AtLeast(1.9),
    );
    large_outputs(bench);
}

/// The program is `cat`, so each input is also the output.
fn large_outputs(bench: &Bench) {
    let lines = (0u64..).map(|line| format!("{} {}\n", line * 7919 % 1_000_003, line % 1000));
    let mut size = 0;
    let answer: String =
        lines.take_while(|line| (size += line.len(), size < 100_000_000).1).collect();
    let outputs = [
        ("equal", answer.clone(), 0, 1.5),
        ("respaced", answer.replace('\n', " \n"), 0, 4.0),
        ("wrong at the end", format!("{}x\n", answer.trim_end()), 1, 4.0),
    ];
    bench.write("plain", &answer);
    bench.write("large/1.ans", &answer);
    for (name, output, code, most) in outputs {
        bench.write("large/1.in", output);
        let line = "grader run large --command cat";
        let baseline = "sh -c 'cat plain > tmp/copy && cmp tmp/copy large/1.ans && rm tmp/copy'";
        bench.compare(
            &format!("100 MB of output, {name} / `cat` and `cmp`"),
            9,
            (line, code),
            baseline,
            Target::AtMost(most),
        );
        row(
            &format!("Memory, 100 MB {name}"),
            "",
            bench.peak_mib(line, code),
            " MiB",
            Target::AtMost(32.0),
        );
    }
}
