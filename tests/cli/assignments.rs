//! `assignment.toml`, weights, deadlines and the teacher's adjustments.

use crate::class::{course, results};
use crate::world::{PROJECT, SUM, World, column};

const ASSIGNMENT: &str = "version = 1\nsubmissions = '../class'\nscoring = 'sum'\n\
    [[problem]]\npath = '../sum'\nweight = 6\n[[problem]]\npath = '../echo'\nweight = 4\n\
    compare = 'exact'\n";

fn week() -> World {
    let world = course();
    world.c("class/ann/sum.c", SUM).c("class/ann/echo.c", r#"printf("3");"#);
    world.c("class/bob/sum.c", r#"puts("3");"#).c("class/bob/echo.c", r#"puts("3");"#);
    world.write("week/assignment.toml", ASSIGNMENT);
    world
}

fn grade_in_week(world: &World, flags: &str) -> crate::world::Ran {
    let mut command = world.command(&format!("grade {flags}"));
    crate::world::Ran::of(command.current_dir(world.path("week")).spawn().unwrap())
}

#[test]
fn the_file_and_the_flags_say_the_same_and_a_flag_wins() {
    let world = week();
    grade_in_week(&world, "").exits(0);
    let by_file = world.read("week/grades/grades.csv");
    assert!(by_file.ends_with("ann,6,AC,2,0,WA,0,6,\r\nbob,3,WA,1,4,AC,1,7,\r\n"), "{by_file}");
    let own = "--weight 4 --set sum.weight=6 --set echo.compare=exact";
    world.run(&format!("grade sum echo --submissions class --scoring sum {own}")).exits(0);
    assert_eq!(world.read("grades/grades.csv"), by_file);

    world
        .write("week/assignment.toml", format!("\u{feff}{}", ASSIGNMENT.replace('\n', "\r\n\r\n")));
    world.run("grade --assignment week/assignment.toml --compare tokens").exits(0);
    assert_eq!(column(&results(&world, "week/grades"), "score"), "6 4 3 4");
    grade_in_week(&world, "../sum --submissions ../class").exits(0).complains("is not read");
    world.write("week/lab2.toml", ASSIGNMENT).write("week/adjustments.toml", "version = 1");
    world
        .run("grade --assignment week/lab2.toml")
        .exits(0)
        .prints("In week/grades-lab2:")
        .complains("week/adjustments.toml is not read");
}

#[test]
fn a_mistake_in_the_file_is_shown_with_its_line() {
    let world = week();
    for (old, new, line, complaint) in [
        ("version = 1", "version = 2", 1, "a newer grader may read"),
        ("scoring", "scorring", 3, "did you mean `scoring`"),
        ("scoring = 'sum'", "no_sandbox = true", 3, "unknown key `no_sandbox`"),
        ("scoring = 'sum'", "due = '1.3.2026'", 3, "is not a time such as"),
        ("scoring = 'sum'", "late_penalty = 20", 3, "such as 20%"),
        ("scoring = 'sum'", "ignore_case = 'no'", 3, "expected true or false"),
        ("weight = 6", "weight = -6", 6, "a number of points"),
        ("weight = 4", "late_penalty = '5%'", 9, "above the first [[problem]]"),
        ("path = '../echo'", "", 7, "needs a `path`"),
    ] {
        world.write("week/assignment.toml", ASSIGNMENT.replace(old, new));
        grade_in_week(&world, "")
            .exits(2)
            .complains(complaint)
            .complains(&format!("assignment.toml:{line}:"));
    }
    world.write("week/assignment.toml", ASSIGNMENT.replace("weight = 4", ""));
    grade_in_week(&world, "").exits(2).complains("echo has no weight");
    grade_in_week(&world, "--set ecco.weight=1").exits(2).complains("did you mean `echo`");
    world.run("grade").exits(2).complains("write an assignment.toml");
}

#[test]
fn the_schema_has_every_key_and_the_manual_names_each_of_the_class() {
    let schema = World::new().run("schema assignment").exits(0).json();
    let (top, problem) =
        (&schema["properties"], &schema["properties"]["problem"]["items"]["properties"]);
    assert_eq!(
        (&problem["ignore_case"]["type"], &top["attempt"]["enum"][1]),
        (&"boolean".into(), &"best".into())
    );
    let manual = std::fs::read_to_string(format!("{PROJECT}/docs/commands.md")).unwrap();
    for key in
        top.as_object().unwrap().keys().filter(|key| !["version", "problem"].contains(&&***key))
    {
        assert!(manual.contains(&format!("`--{}", key.replace('_', "-"))), "{key}");
    }
    World::new().run("schema adjustments").exits(0).prints("\"reason\"");
}

#[test]
fn adjustments_hold_in_every_later_run_and_are_told_with_their_reasons() {
    let world = week();
    let adjustments = "version = 1\n[[adjustment]]\nstudent = 'Ann'\nadd = -1.5\n\
        reason = '=no header'\n\
        [[adjustment]]\nstudent = 'ann'\nproblem = 'echo'\nscore = 3\n\
        reason = 'only the line break'\n";
    world.write("week/adjustments.toml", adjustments);
    for _ in 0..2 {
        grade_in_week(&world, "").exits(0).prints("ann, total: -1.5 by the teacher: =no header");
        assert!(
            world.read("week/grades/grades.csv").contains("ann,6,AC,2,3,WA,0,7.5,echo: set by")
        );
    }
    let feedback = world.read("week/grades/feedback/ann.txt");
    assert!(
        feedback.contains("only the line break") && feedback.ends_with("Total: 7.5 / 10\n"),
        "{feedback}"
    );
    assert!(!world.read("week/grades/feedback/bob.txt").contains("teacher"));
    for (old, new, complaint) in [
        ("'Ann'", "'Anne'", "did you mean `ann`"),
        ("'echo'", "'ecco'", "did you mean `echo`"),
        ("add = -1.5", "", "give either a `score`"),
        ("'=no header'", "' '", "give a `reason`"),
    ] {
        world.write("week/adjustments.toml", adjustments.replace(old, new));
        grade_in_week(&world, "").exits(2).complains(complaint).complains("adjustments.toml:");
    }
    world.write("week/grades/adjustments.toml", "version = 1");
    grade_in_week(&world, "").exits(2).complains("keep one");
}

#[test]
fn times_in_the_download_are_held_against_the_due_time() {
    let world = course();
    let attempt = |user: &str, time: &str, body| {
        world.c(&format!("class/Lab_{user}_attempt_2026-03-{time}_a.c"), body);
    };
    attempt("ann", "01-23-59-59", r#"puts("3");"#);
    attempt("ann", "04-00-00-00", SUM);
    attempt("bob", "02-10-00-00", SUM);
    attempt("cy", "09-10-00-00", SUM);
    world.write("class/Lab_bob_attempt_2026-03-09-10-00-00.txt", "Only a comment");
    world.write(
        "assignment.toml",
        "version = 1\nsubmissions = 'class'\nscoring = 'sum'\ndue = 2026-03-01\n\
         late_penalty = '20%/day'\n\
         [extension]\nbob = 2026-03-02T12:00:00\n[[problem]]\npath = 'sum'\n",
    );
    for (flags, scores, late) in [
        ("", "40 100 0", "true null true"),
        ("--attempt best", "50 100 0", "null null true"),
        ("--extension cy", "40 100 100", "true null null"),
    ] {
        world.run(&format!("grade {flags}")).exits(0);
        let results = results(&world, "grades");
        assert_eq!([column(&results, "score"), column(&results, "late")], [scores, late]);
    }

    let metadata = "submission_1:\n  :submitters:\n  - :name: Di\n  \
        :created_at: 2026-03-01 15:30:00.000000000 -08:00\n";
    world.write("export/submission_metadata.yml", metadata).c("export/submission_1/a.c", SUM);
    let grade = |due: &str| {
        world.run(&format!("grade sum --submissions export --due {due}")).exits(0).stdout
    };
    assert!(grade("2026-03-01T23:59+01:00").contains("(late)"));
    assert!(!grade("2026-03-01T23:59Z").contains("(late)"));
}
