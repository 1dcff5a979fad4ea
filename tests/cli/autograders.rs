//! The manual's scripts for Gradescope and GitHub Classroom, run as those platforms would.

use serde_json::Value;

use crate::world::{GRADER, PROJECT, Ran, SUM, World, column, has};

fn autograder() -> World {
    let world = World::new();
    world.case("source/problem/sample-1", "1 2\n", "3\n").case(
        "source/problem/secret",
        "70707 1\n",
        "70708\n",
    );
    std::fs::create_dir(world.path("results")).unwrap();
    world
}

fn run_script(world: &World, name: &str, arguments: &[&str]) -> Ran {
    let folder = std::path::Path::new(GRADER).parent().unwrap().display();
    let mut script =
        world.prepare(std::process::Command::new(format!("{PROJECT}/docs/autograders/{name}")));
    script.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    Ran::of(script.env("GITHUB_OUTPUT", world.path("output")).args(arguments).spawn().unwrap())
}

fn gradescope(world: &World) -> Value {
    run_script(world, "run_autograder", &[]).exits(0);
    serde_json::from_str(&world.read("results/results.json")).unwrap()
}

#[test]
fn gradescope_gets_the_score_and_a_student_sees_only_the_samples() {
    let world = autograder();
    let mut found = gradescope(world.c("submission/a.c", r#"puts("<b>3"); "#));
    assert_eq!(column(&found["tests"], "visibility"), "visible hidden");
    assert!(found["tests"][0]["output"].as_str().unwrap().contains("Your output\n    <b>3"));
    assert!(
        found["output_format"] == "text" && found["tests"][1].take().to_string().contains("70708")
    );
    assert!(
        !found.to_string().contains("7070") && !found.to_string().contains("secret"),
        "{found}"
    );

    let found = gradescope(world.c("submission/a.c", r#"puts("3");"#));
    assert_eq!(found["score"], 50.0);
    assert_eq!(
        column(&found["tests"], "score") + &column(&found["tests"], "status"),
        "50.0 0.0passed failed"
    );
    let found = gradescope(world.c("submission/a.c", "oops"));
    assert!(found["score"] == 0.0 && found["output"].as_str().unwrap().contains("oops"), "{found}");
    let found = gradescope(world.c("submission/b.c", SUM));
    assert!(
        found["score"] == 0 && found["output"].as_str().unwrap().contains("a.c, b.c"),
        "{found}"
    );

    world.write("broken.sh", "exit 3");
    let line = "run source/problem submission/b.c --checker broken.sh --format gradescope";
    assert!(world.run(line).exits(2).json()["score"].is_null());
    assert!(world.run("run source/problem nowhere --format gradescope").json()["score"].is_null());
}

#[test]
fn github_classroom_gets_the_points() {
    if has("jq base64") {
        let world = autograder();
        world.c("a.c", r#"puts("3");"#);
        run_script(&world, "classroom-step", &["source/problem", "a.c", "--scoring", "sum"])
            .exits(0);
        let mut decoder = world.prepare(std::process::Command::new("sh"));
        decoder.args(["-c", "sed -n 's/^result=//p' output | base64 --decode"]);
        let result = Ran::of(decoder.spawn().unwrap()).json();
        assert_eq!((&result["version"], &result["max_score"]), (&1.into(), &100.into()));
        assert_eq!(
            column(&result["tests"], "score") + " " + result["status"].as_str().unwrap(),
            "50 fail"
        );
        run_script(&world, "classroom-step", &["nowhere", "a.c"]).exits(2);
    }
}
