//! The manual's script for Gradescope, run as that platform would.

use serde_json::Value;

use crate::world::{GRADER, PROJECT, Ran, SUM, World, column};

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

fn gradescope(world: &World) -> Value {
    let folder = std::path::Path::new(GRADER).parent().unwrap().display();
    let script = format!("{PROJECT}/docs/autograders/run_autograder");
    let mut script = world.prepare(std::process::Command::new(script));
    script.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    Ran::of(script.spawn().unwrap()).exits(0);
    serde_json::from_str(&world.read("results/results.json")).unwrap()
}

#[test]
fn gradescope_gets_the_score_and_a_student_sees_only_the_samples() {
    let world = autograder();
    let found = gradescope(world.c("submission/a.c", r#"puts("<b>3"); "#));
    assert_eq!(column(&found["tests"], "visibility"), "visible after_published");
    assert!(found["tests"][0]["output"].as_str().unwrap().contains("Your output\n    <b>3"));
    assert!(found["output_format"] == "text" && found["tests"][1]["name"] == "Hidden case 1");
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
        found["score"] == 0.0 && found["output"].as_str().unwrap().contains("a.c, b.c"),
        "{found}"
    );

    world.write("broken.sh", "exit 3");
    let line = "run source/problem submission/b.c --checker broken.sh --format gradescope";
    assert!(world.run(line).exits(2).json()["score"].is_null());
    assert!(world.run("run source/problem nowhere --format gradescope").json()["score"].is_null());
}
