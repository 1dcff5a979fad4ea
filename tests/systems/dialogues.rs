//! Interactive problems.

use crate::programs::{c, world};

#[test]
fn a_dialogue_is_judged_and_shown() {
    let world = world();
    world.run("new guess --kind interactive").exits(0);
    world.expect("guess guess/submissions/right.c -t 20", "AC", "");
    let report = world.expect("guess guess/submissions/wrong-counts-up.c -t 20", "WA", "");
    assert!(!report.to_string().contains("\\r"), "{report:#}");
    world.write("silent.c", c("puts(\"1\"); getchar();"));
    world.expect("guess silent.c -t 0.3 --case largest", "TLE", "flush");
}

#[test]
fn more_than_a_pipe_holds_goes_both_ways_to_its_end() {
    let talks = "for (int i = 0; i < 30000; i++) printf(\"%d\\n\", i); fclose(stdout); \
        int count = 0, got; while (scanf(\"%d\", &got) == 1 && got == count) count++; \
        return count == 30000 ? 42 : 43;";
    let world = world();
    world.write("sum/talks.c", c(talks));
    world.write(
        "sum/problem.toml",
        "version = 1\n[interactor]\nprogram = 'talks.c'\nprotocol = 'icpc'\n",
    );
    world.write(
        "echo.c",
        c("char piece[4096]; \
        for (size_t n; (n = fread(piece, 1, 4096, stdin));) fwrite(piece, 1, n, stdout);"),
    );
    world.expect("sum echo.c -t 20", "AC", "");
}
