//! `gen` and `verify` on users' own problems.

use crate::world::{SUM, World};

const GENERATOR: &str = r#"printf("%d %s\n", atoi(argv[2]), argv[1]);"#;

fn problem() -> World {
    let world = World::new();
    world
        .c("p/right.c", SUM)
        .c("p/gen.c", GENERATOR)
        .c("p/wrong.c", r#"puts("3");"#)
        .write("p/cases/sample-1.in", "1 2\n");
    world.write(
        "p/problem.toml",
        "version = 1\nreference = 'right.c'\ninput = 'a b: 1..50'\n[[generate]]\nname = 'g'\n\
         generator = 'gen.c'\nargs = ['40']\nseeds = [1, 2]\n[[submission]]\n\
         program = 'wrong.c'\nexpect = 'WA'\n",
    );
    world
}

#[test]
fn gen_fills_in_answers_pins_them_and_exports() {
    let world = problem();
    world.run("verify p").exits(1).prints("no answer for sample-1");
    world.run("gen p").exits(0).prints("pinned 6 files");
    assert_eq!(world.read("p/cases/sample-1.ans"), "3\n");
    world.run("gen p").exits(0).prints("nothing to change");
    world.run("verify p").exits(0).prints("6 checksums match");
    world.run("gen p --out data").exits(0);
    assert_eq!(
        (world.files("data").len(), &*world.read("data/g-2.in"), &*world.read("data/g-2.ans")),
        (6, "2 40\n", "42\n")
    );
    world.write("data/g-2.ans", "mine").run("gen p --out data").exits(1).complains("--force");
    assert_eq!(world.read("data/g-2.ans"), "mine");
}

#[test]
fn a_changed_reference_cannot_quietly_redefine_the_truth() {
    let world = problem();
    world.run("gen p").exits(0);
    let pins = world.read("p/pins.toml");
    world.edit("p/right.c", "a + b", "a * b");
    world.run("run p").exits(2).complains("the recorded checksum does not match for g-1.ans");
    world
        .run("verify p")
        .exits(1)
        .prints("the recorded checksum does not match")
        .prints("right.c: expected AC, got WA on sample-1");
    world.run("gen p").exits(1).complains("nothing was written");
    assert_eq!((world.read("p/pins.toml"), &*world.read("p/cases/sample-1.ans")), (pins, "3\n"));
    world.run("gen p --force").exits(0);
    assert_eq!(world.read("p/cases/sample-1.ans"), "2\n");
    world.run("verify p").exits(0);
}

#[test]
fn a_surviving_wrong_solution_an_invalid_input_or_a_lost_case_is_a_fault() {
    let world = problem();
    world.run("gen p").exits(0);
    world
        .c("p/wrong.c", SUM)
        .run("verify p")
        .exits(1)
        .prints("wrong.c: expected WA, got AC: no case catches it");
    world
        .case("p/cases/big", "1 99\n", "100\n")
        .run("verify p")
        .exits(1)
        .prints("the input of big is not valid: line 1, column 3");
    world
        .edit("p/problem.toml", "[1, 2]", "[1]")
        .run("verify p")
        .exits(1)
        .prints("no longer exist: g-2.ans, g-2.in");
}

#[test]
fn failing_generation_is_named_and_writes_nothing() {
    let world = problem();
    world.c("p/gen.c", "return 1;");
    world.run("gen p").exits(1).complains("the generator gen.c");
    world.run("verify p").exits(1).prints("the generator gen.c");
    world
        .c("p/gen.c", GENERATOR)
        .c("p/right.c", "abort();")
        .run("gen p")
        .exits(1)
        .complains("the reference right.c failed (RE)");
    assert_eq!(world.files("p/cases"), ["sample-1.in"]);
}

#[test]
fn a_plain_folder_gets_answers_in_its_own_layout_and_new_cases() {
    let world = World::new();
    world.c("right.c", SUM).c("gen.c", r#"printf("%s 1\n", argv[1]);"#);
    world
        .write("t/input/input0.txt", "1 2")
        .write("t/input/input1.txt", "2 2")
        .write("t/output/output1.txt", "4 \r\n");
    world.run("gen t").exits(2).complains("--reference");
    world.run("gen t --solution right.c").exits(0);
    assert_eq!(
        (&*world.read("t/output/output0.txt"), &*world.read("t/output/output1.txt")),
        ("3\n", "4 \r\n")
    );
    world.run("gen t --solution right.c --generator gen.c --count 2 --seed 7").exits(0);
    world
        .run("gen t --solution right.c --input 'a b: 1..9' --count 3")
        .exits(1)
        .complains("not valid");
    assert_eq!(world.read("t/gen-8.ans"), "9\n");
    world.run("run t right.c").exits(0).prints("4 of 4");
}

#[test]
fn validators_run_in_both_protocols() {
    let world = World::with_sum();
    world.case("sum/2", "1 0\n", "1\n");
    for (protocol, valid) in [("testlib", 0), ("icpc", 42)] {
        world.c(
            "valid.c",
            &format!(
                "int a, b; scanf(\"%d %d\", &a, &b); if (b) return {valid}; \
                 fputs(\"b is zero\", stderr); return 3;"
            ),
        );
        let ran = world
            .run(&format!("verify sum --validator valid.c --protocol {protocol} --format json"))
            .exits(1);
        assert_eq!(
            ran.json()["problems"][0]["faults"],
            serde_json::json!([
                "the input of 2 is not valid: valid.c exited with code 3: b is zero"
            ])
        );
    }
}

#[test]
fn a_broken_checker_is_never_taken_for_a_changed_answer() {
    let world = World::with_sum();
    world.c("right.c", SUM).script("check", "exit 3").write("sum/1.ans", "mine\n");
    for flags in ["", "--force"] {
        let ran =
            world.run(&format!("gen sum --reference right.c --checker check {flags}")).exits(1);
        let ran = ran.complains("case 1: the checker check found a fault in the problem");
        let ran = ran.complains("sum/1.ans is wrong, delete that file");
        assert!(!ran.stderr.contains("--force"), "{}", ran.stderr);
        assert_eq!(world.read("sum/1.ans"), "mine\n");
    }
}

#[test]
fn gen_gives_a_strict_checker_the_same_input_as_run_does() {
    let world = World::new();
    world.case("t/1", "1 2\r\n", "any\r\n").c("right.c", SUM);
    world.script("check", r#"printf '1 2\n' | cmp -s - "$1" && grep -qx 3 "$2""#);
    world.expect("t right.c --checker check", "AC", "");
    world.run("gen t --reference right.c --checker check").exits(0).prints("nothing to change");
    world.run("gen t --reference right.c --checker check --raw-input").exits(1).complains("1.ans");
}

#[test]
fn a_generators_folder_can_read_its_own_data() {
    let world = World::new();
    world.write("p/make/main.sh", "cat pairs.txt\n").write("p/make/pairs.txt", "20 22\n");
    let recipe = "[[generate]]\nname = 'pair'\ngenerator = 'make'\nseeds = [1]\n";
    world.write("p/problem.toml", format!("version = 1\nreference = 'right.c'\n{recipe}"));
    world.c("p/right.c", SUM).run("gen p --out out").exits(0);
    assert_eq!(world.read("out/pair-1.ans"), "42\n");
}
