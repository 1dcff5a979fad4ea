//! What reaches a student, and what must not.

use crate::world::World;

const SUBTRACTS: &str = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a - b);"#;

#[test]
fn a_failing_sample_is_shown_in_full_also_when_it_is_recalled_or_merged() {
    let world = World::new();
    world.case("t/sample-1", "41 17\n", "58\n").c("class/ann.c", SUBTRACTS);
    world.run("grade t --submissions class --out first").exits(0);
    world.run("grade t --submissions class --out part --shard 1/1").exits(0);
    world.run("merge part --out second").exits(0);
    let feedback = world.read("first/feedback/ann.txt");
    let words = feedback.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("Input 41 17 Expected output 58 Your output 24"), "{feedback}");
    assert!(words.contains(r#"expected "58", got "24""#), "{feedback}");
    assert_eq!(feedback, world.read("second/feedback/ann.txt"));
}

#[test]
fn of_hidden_cases_only_the_kind_of_slip_is_told() {
    let world = World::new();
    world.case("t/1", "70707 11111\n", "81818\n").case("t/2", "70707 22222\n", "92929\n");
    world.c("class/ann.c", r#"int a, b; scanf("%d %d", &a, &b); printf("a=%d\n%d\n", a, a + b);"#);
    world.c("class/bob.c", r#"char a[9]; scanf("%s", a); fputs("x", fopen(a, "w"));"#);
    world.run("grade t --submissions class --out out").exits(0);
    for (student, hint) in
        [("ann", "the program prints extra text"), ("bob", "the program uses a file")]
    {
        let feedback = world.read(&format!("out/feedback/{student}.txt"));
        assert!(feedback.contains(&format!("hint for 2 of these cases: {hint}")), "{feedback}");
        assert!(!feedback.contains("70707") && !feedback.contains("81818"), "{feedback}");
    }
}

#[test]
fn suspects_reach_the_student_but_the_repair_and_hidden_values_do_not() {
    let world = World::new();
    world.case("t/1", "70707 11111\n", "81818\n").case("t/2", "5 9\n", "14\n");
    world.c("class/ann.c", SUBTRACTS);
    world.c("class/bob.c", r#"int a, t[9] = {0}; scanf("%d", &a); printf("%d", t[a]);"#);
    let grade = "grade t --submissions class --out out --explain=5min";
    world.run(grade).exits(0);
    let [ann, bob] = ["ann", "bob"].map(|name| world.read(&format!("out/feedback/{name}.txt")));
    assert!(ann.contains("one small edit of this line") && !ann.contains("a + b"), "{ann}");
    assert!(bob.contains("goes outside an array") && !bob.contains("70707"), "{bob}");
    for for_teacher in ["out/results.json", "out/report.html"] {
        assert!(
            world.read(for_teacher).contains("a + b")
                && world.read(for_teacher).contains("a = 70707")
        );
    }
    // With every build gone, a second run needs none.
    let built = || world.files("cache").into_iter().filter(|name| name.ends_with("program.bin"));
    built().for_each(|name| std::fs::remove_file(world.path("cache").join(name)).unwrap());
    world.run(&format!("{grade} --show-repairs")).exits(0);
    assert!(world.read("out/feedback/ann.txt").contains("a + b"));
    assert_eq!(built().count(), 0);
    world.run("grade t --submissions class --out part --explain=5min --shard 1/1").exits(0);
    world.run("merge part --out merged").exits(0);
    assert_eq!(world.read("merged/feedback/ann.txt"), ann);
}

#[test]
fn a_repair_that_quotes_a_hidden_answer_is_withheld_even_when_repairs_are_shown() {
    let world = World::new();
    world.case("t/1", "1\n", "Zanzibar\n").c("class/ann.c", r#"puts("big");"#);
    world
        .run("grade t --submissions class --out out --explain=5min --show-repairs --shard 1/1")
        .exits(0);
    assert!(world.read("out/results.json").contains(r#"puts(\"Zanzibar\")"#));
    world.run("merge out --out merged").exits(0);
    let feedback = world.read("merged/feedback/ann.txt");
    assert!(feedback.contains("one small edit") && !feedback.contains("Zanzibar"), "{feedback}");
}

#[test]
fn a_compile_error_starts_with_the_first_error_and_not_with_warnings() {
    let world = World::with_sum();
    let warnings: String = (0..40).map(|it| format!("char *p{it} = {it} + 1;\n")).collect();
    world.c("class/ann.c", &format!("{warnings}oops;"));
    world.run("grade sum --submissions class --compiler-flags -Wno-error=int-conversion").exits(0);
    let feedback = world.read("grades/feedback/ann.txt");
    assert!(feedback.contains("oops") && !feedback.contains("warning"), "{feedback}");
}
