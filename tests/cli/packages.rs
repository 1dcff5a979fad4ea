//! Polygon packages and Library Checker problems.

use sha2::{Digest, Sha256};

use crate::world::{SUM, World, column, has};

const CHECKER: &str = concat!(
    r#"long got = 0, wanted; fscanf(fopen(argv[2], "r"), "%ld", &got); "#,
    r#"fscanf(fopen(argv[3], "r"), "%ld", &wanted); return got != wanted;"#,
);

const POLYGON: &str = concat!(
    r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
  <names><name language="russian" value="Сумма"/><name language="english" value="Sum"/></names>
  <judging input-file="" output-file="" run-count="1">
    <testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit>"#,
    r#"<test-count>3</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>"#,
    r#"<answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>
        <test method="manual" sample="true" group="easy" points="40"/>
        <test method="generated" cmd="gen 20" group="hard" points="60"/>
        <test method="generated" cmd="gen 2" group="hard" points="0"/>
      </tests>
      <groups>
        <group name="easy" points-policy="each-test"/>
        <group name="hard" points="60" points-policy="complete-group">"#,
    r#"<dependencies><dependency group="easy"/></dependencies></group>
      </groups>
    </testset>
  </judging>
  <files><executables><executable><source path="files/gen.c" type="c.gcc"/>"#,
    r#"</executable></executables></files>
  <assets>
    <checker><source path="files/check.c" type="c.gcc"/>"#,
    r#"<testset><test-count>0</test-count></testset></checker>
    <validators><validator><source path="files/valid.c" type="c.gcc"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
      <solution tag="wrong-answer"><source path="solutions/three.c" type="c.gcc"/></solution>
    </solutions>
  </assets>
</problem>"#
);

fn polygon() -> World {
    let world = World::new();
    world
        .write("p/problem.xml", POLYGON)
        .write("p/tests/01", "1 2\r\n")
        .c("p/files/check.c", CHECKER)
        .write("p/files/one.h", "#define ONE 1");
    world.c("p/files/gen.c", "#include <one.h>\nMAIN printf(\"%s %d\\n\", argv[1], ONE);");
    world.c(
        "p/files/valid.c",
        concat!(
            "char line[99]; fgets(line, 99, stdin); ",
            r#"return strchr(line, '\r') || strcmp(argv[3], "--group") "#,
            "|| strlen(argv[4]) != 4;",
        ),
    );
    world.c("p/solutions/sum.c", SUM).c("p/solutions/three.c", r#"puts("3");"#);
    world
}

#[test]
fn a_polygon_package_generates_its_tests_and_scores_its_groups() {
    let world = polygon();
    let before = world.files("p");
    world.run("verify p").exits(0).prints("Sum").prints("inputs are valid");
    let report = world.expect("p p/solutions/three.c", "WA", "");
    assert_eq!(
        (column(&report["cases"], "verdict"), &report["score"], &report["time_limit_ms"]),
        ("AC WA SKIP".into(), &40.into(), &1500.0.into())
    );
    assert_eq!(world.judge("p")["score"], 100);
    world.run("gen p --out data").exits(0);
    assert_eq!((world.files("p"), &*world.read("data/02.ans")), (before, "21\n"));
}

#[test]
fn a_polygon_mistake_names_its_line() {
    for (from, to, words) in [
        ("run-count=\"1\"", "run-count=\"2\"", "problem.xml:4: run-twice"),
        ("gen 20", "other 20", "problem.xml:10: the generator `other`"),
        ("files/check.c", "../check.c", "outside the package"),
        ("</assets>", "", "problem.xml"),
        ("<test-count>3", "<test-count>4", "<test-count> is not"),
        ("each-test", "best-test", "`best-test` is not supported"),
        ("dependency group=\"easy\"", "dependency group=\"hard\"", "in a circle"),
    ] {
        polygon().edit("p/problem.xml", from, to).run("run p").exits(2).complains(words);
    }
}

#[test]
fn a_library_checker_problem_is_generated_and_held_to_its_hashes() {
    if !has("g++") {
        return;
    }
    let world = World::new();
    let info = "title = 'Sum'\ntimelimit = 2\n[[tests]]\nname = 'example.in'\nnumber = 1\n\
        [[tests]]\nname = 'big.cpp'\nnumber = 2\n[[solutions]]\nname = 'three.cpp'\n\
        expect = 'WA'\n[[solutions]]\nname = 'add.cpp'\nfunction = true\n[params]\n\
        MOST = 1_000\n";
    world
        .write("set/math/p/info.toml", info)
        .write("set/common/show.h", "#define SHOW printf")
        .write("set/math/p/gen/example_00.in", "1 2\n");
    world.c(
        "set/math/p/gen/big.cpp",
        "#include \"show.h\"\n#include \"../params.h\"\nMAIN SHOW(\"%lld %s\\n\", MOST, argv[1]);",
    );
    world
        .c("set/math/p/checker.cpp", CHECKER)
        .c("set/math/p/verifier.cpp", "#include \"params.h\"\nMAIN return MOST != 1000;");
    world
        .c("set/math/p/sol/correct.cpp", SUM)
        .c("set/math/p/sol/three.cpp", r#"puts("3");"#)
        .write("set/math/p/sol/add.cpp", "long add(long a, long b) { return a + b; }");
    world.c(
        "set/math/p/grader/grader.cpp",
        &format!("long add(long, long); MAIN {}", SUM.replace("a + b", "add(a, b)")),
    );
    let hashes = |answer: &str| {
        let hash = |text: &str| hex::encode(Sha256::digest(text));
        serde_json::json!({"big_01.in": hash("1000 1\n"), "big_01.out": hash(answer)}).to_string()
    };
    world.write("set/math/p/hash.json", hashes("1001\n"));
    let before = world.files("set");
    world.run("verify set/math/p").exits(0).prints("2 checksums match");
    assert_eq!(
        (column(&world.judge("set/math/p")["cases"], "name"), world.files("set")),
        ("example_00 big_00 big_01".into(), before)
    );
    world.run("export set/math/p --to icpc --out q").exits(0).prints("add.cpp is left out");
    world.run("verify q").exits(0);
    world
        .write("set/math/p/hash.json", hashes("7\n"))
        .run("run set/math/p")
        .exits(2)
        .complains("the recorded checksum does not match for big_01.ans");
    world.run("gen set/math/p --force").exits(1).complains("the recorded checksum does not match");
}

#[test]
fn a_partial_score_loses_a_complete_group_even_on_a_test_worth_nothing() {
    let world = polygon();
    world.edit("p/problem.xml", "run-count=\"1\"", "treat-points-from-checker-as-percent=\"true\"");
    world.c(
        "p/files/check.c",
        concat!(
            r#"int a, b; fscanf(fopen(argv[1], "r"), "%d %d", &a, &b); "#,
            r#"if (a == 2) return fputs("points 1", stderr), 7;"#,
        ),
    );
    assert_eq!(world.judge("p")["score"], 40);
    world.run("verify p").exits(1).prints("sum.c: expected full marks");
}
