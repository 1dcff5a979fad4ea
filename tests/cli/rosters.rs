//! From a course platform's download and roster to the files that go back to it.

use crate::class::{results, rows};
use crate::world::{Ran, SUM, World, c_source, column};

/// Right on one of `course`'s two cases.
const HALF: &str = r#"puts("3");"#;

const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",\"Email address\",Status,Grade,\
\"Maximum Grade\",\"Last modified (submission)\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 12\",\"Ann Lee\",a@x.org,\"Submitted for grading\",[A],20.00,\
\"Sunday, 1 March 2026, 11:59 PM\",-,\"=kept, \"\"as\"\"\nit is\"
\"Participant 13\",\"Ann Lee\",b@x.org,\"Submitted for grading\",[B],20.00,\
\"Friday, 27 February 2026, 9:05 AM\",-,
\"Participant 14\",\"José Ruiz\",c@x.org,\"Submitted for grading - 1 day 2 hours late\",[C],20.00,\
\"Tuesday, 3 March 2026, 2:00 AM\",-,
\"Participant 15\",\"Bo Wu\",d@x.org,\"No submission\",[D],20.00,-,-,
\"Participant 16\",\"Cy Dee\",e@x.org,\"Submitted for grading\",[E],20.00,-,-,
";

const GRADEBOOK: &str =
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (70),sum (71),Current Score\r
,,,,,,Manual Posting,\r
    Points Possible,,,,,5.00,10.00,(read only)\r
\"Lee, Ann\",10011,10012,alee,A,4.00,[A],80.00\r
\"Lee, Ann\",10012,10011,alee2,A,3.00,[B],60.00\r
\"Wu, Bo\",10013,,bwu,B,,[C],\r
\"Dee, Cy\",10014,,cdee,B,,[D],\r
\"Ray, Di\",10015,,dray,B,,EX,\r
";

/// `template` with these in place of `[A]`, `[B]` and so on, and nothing in the others.
fn filled(template: &str, cells: &[&str]) -> String {
    ('A'..='E').enumerate().fold(template.to_owned(), |text, (place, letter)| {
        text.replace(&format!("[{letter}]"), cells.get(place).unwrap_or(&""))
    })
}

fn with_download(files: &[(&str, &str)], roster: &str) -> World {
    let world = crate::class::course();
    let sources: Vec<_> = files.iter().map(|(_, body)| c_source(body)).collect();
    let entries: Vec<_> =
        files.iter().zip(&sources).map(|((name, _), text)| (*name, text.as_bytes())).collect();
    world.zip("download.zip", &entries).write("roster.csv", filled(roster, &[]));
    world
}

fn moodle() -> World {
    let files = [
        ("Ann Lee_12_assignsubmission_file/main.c", SUM),
        ("Ann Lee_13_assignsubmission_file/main.c", HALF),
        ("Jose\u{301} Ruiz_14_assignsubmission_file/main.c", SUM),
        ("Eve Gone_99_assignsubmission_file/main.c", SUM),
    ];
    with_download(&files, WORKSHEET)
}

fn canvas() -> World {
    let files = [
        ("leeann_10011_50001_main.c", "oops"),
        ("leeann_10011_50007_main-1.c", HALF),
        ("leeann_LATE_10012_50002_main.c", SUM),
        ("wubo_10013_50003_main.c", SUM),
        ("wubo_LATE_10013_50009_main-1.c", HALF),
    ];
    with_download(&files, GRADEBOOK)
}

fn grade(world: &World, flags: &str) -> Ran {
    let usual = "--submissions download.zip --roster roster.csv --scoring sum --out out";
    world.run(&format!("grade sum {usual} {flags}"))
}

fn zipped(world: &World) -> Vec<(String, String)> {
    let file = std::fs::File::open(world.path("out/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    let count = zip.len();
    let entry = |index| {
        let entry = zip.by_index(index).unwrap();
        (entry.name().unwrap().to_string(), std::io::read_to_string(entry).unwrap())
    };
    (0..count).map(entry).collect()
}

#[test]
fn a_moodle_week_ends_in_its_worksheet_and_its_feedback_files() {
    let world = moodle();
    let ran = grade(&world, "--late-penalty 25%").exits(0).prints("José Ruiz (late)");
    ran.prints("Eve Gone (id 99) matches no row")
        .prints("Cy Dee on sum: is marked as submitted in the roster");
    assert_eq!(world.read("out/import.csv"), filled(WORKSHEET, &["20", "10", "15", "0"]));
    assert_eq!(column(&results(&world, "out"), "student_id"), "12 13 15 16 99 14");
    let files = zipped(&world);
    assert_eq!((files.len(), &*files[1].0), (4, "Ann Lee_13_assignsubmission_file_feedback.txt"));
    assert!(files[1].1.contains("Total: 50") && files[3].1.contains("late: 25% off"), "{files:?}");

    for due in ["", "--due 2026-03-01"] {
        grade(&world, &format!("--late-penalty 10%/day {due}")).exits(0);
        assert_eq!(world.read("out/import.csv"), filled(WORKSHEET, &["20", "10", "16", "0"]));
    }
    let flags = "--late-penalty 50% --due '2026-03-01 23:00' --extension 'jose ruiz=2026-03-03'";
    grade(&world, flags).exits(0).prints("has an extension until 2026-03-03 23:59");
    assert_eq!(world.read("out/import.csv"), filled(WORKSHEET, &["10", "10", "20", "0"]));
    grade(&world, "--extension 'Ann Lee'").exits(2).complains("Ann Lee (12), Ann Lee (13)");

    world.edit("roster.csv", "1 day 2 hours late", "Extension granted until: Friday");
    let ran = grade(&world, "--late-penalty 50% --due 2026-02-28 --extension a@x.org").exits(0);
    assert!(!ran.stdout.contains("(late)"), "{}", ran.stdout);
}

#[test]
fn a_canvas_week_ends_in_its_gradebook_and_its_comment_files() {
    let world = canvas();
    grade(&world, "--late-penalty 20%")
        .exits(0)
        .prints("the attempt with main.c is not the latest");
    assert_eq!(world.read("out/import.csv"), filled(GRADEBOOK, &["5", "8", "4", "0"]));
    assert_eq!(column(&results(&world, "out"), "late"), "null null true null true");
    let names: Vec<_> = zipped(&world).into_iter().map(|(name, _)| name).collect();
    assert_eq!(
        names.join(" "),
        "leeann_10011_50007_feedback.txt leeann_10012_50002_feedback.txt \
         wubo_10013_50009_feedback.txt"
    );

    grade(&world, "--late-penalty 20% --attempt best --extension 10012").exits(0);
    assert_eq!(world.read("out/import.csv"), filled(GRADEBOOK, &["5", "10", "10", "0"]));
    grade(&world, "--roster-column quiz").exits(0).prints("in the column \"Quiz (70)\" (out of 5)");
    grade(&world, "--roster-column 'Current Score'")
        .exits(2)
        .complains("roster.csv:3: the maximum");
    world.edit("roster.csv", "sum (71)", "Lab (71)");
    grade(&world, "").exits(2).complains("Quiz (70), Lab (71)").complains("--roster-column");
}

#[test]
fn without_a_roster_the_newer_upload_is_graded_and_a_late_one_marked() {
    let world = World::with_sum();
    world.c("class/wubo_12_902_sum.c", "oops").c("class/wubo_12_903_sum-1.c", SUM);
    world.c("class/leeann_LATE_11_901_sum.c", SUM).c("class/deecy_13_904_sum-2.c", SUM);
    world.run("grade sum --submissions class --out out").exits(0);
    assert_eq!(rows(&world), ["deecy sum AC", "leeann sum AC", "wubo sum AC"]);
    assert!(world.read("out/grades.csv").contains("leeann,100,AC,1,100,,11,yes"));
}

#[test]
fn a_roster_reads_alike_however_a_spreadsheet_saved_it() {
    let world = canvas();
    let plain =
        "Student,ID,Section,sum (71)\nPoints Possible,,,2.5\nLee Ann,10011,A,[A]\nBo,10013,A,[B]\n";
    let semicolons = plain.replace(',', ";").replace("2.5", "2,5");
    for (template, grade_cell) in [
        (semicolons.clone(), "1,25"),
        (format!("sep=;\r\n{semicolons}"), "1,25"),
        (plain.replace(',', "\t"), "1.25"),
        (format!("Gradebook; spring,,,\n\n{plain}\n,,,\n"), "1.25"),
        (plain.replace("2.5", "\"2,5\"").to_uppercase(), "\"1,25\""),
        (plain.replace('\n', "\r").trim_end().to_owned(), "1.25"),
    ] {
        grade(world.write("roster.csv", filled(&template, &[])), "").exits(0);
        assert_eq!(world.read("out/import.csv"), filled(&template, &[grade_cell; 2]));
    }
    let wide = format!("\u{feff}{}", filled(plain, &[]));
    let wide: Vec<_> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    grade(world.write("roster.csv", &wide), "").exits(0);
    assert_eq!(world.read("out/import.csv"), filled(&format!("\u{feff}{plain}"), &["1.25"; 2]));

    for (saved, complaint) in [
        (&wide[2..], "roster.csv:1: not UTF-8"),
        (b"Name,ID\nJos\xe9,10011\n", "roster.csv:2: not UTF-8"),
        (b"Name,ID\nWu,10013\nLee, Ann,10011\n", "roster.csv:3: this row has more cells"),
        (b"Name,ID\n\"Wu,10013\nLee,10011\n", "roster.csv:2: a quotation mark"),
        (b"Name|ID\nWu|10013\n", "no row of titles"),
        (b"Wu,10013\n", "no row of titles"),
        (b"PK\x03\x04", "is a workbook"),
        (b"Student,ID,Section,sum (1)\nBo Wu,7,A,\n", "does not match these submissions"),
    ] {
        grade(world.write("roster.csv", saved), "").exits(2).complains(complaint);
    }
}

#[test]
fn a_worksheet_in_another_language_is_known_by_its_shape() {
    let worksheet = "Identifiant;Nom complet;Statut;Note;Note maximale;Commentaire\n\
        Participant12;Ann Lee;Remis;[A];15,00;\nParticipant13;Ann Lee;Remis;[B];15,00;\n";
    let world = moodle();
    let ran =
        grade(world.write("roster.csv", filled(worksheet, &[])), "--late-penalty 9%").exits(0);
    ran.prints("counts as on time, because");
    assert_eq!(world.read("out/import.csv"), filled(worksheet, &["15", "7,5"]));
}

#[test]
fn a_teams_grade_goes_to_its_members_and_not_to_whoever_has_its_id() {
    let worksheet = "Identifier,Full name,Status,Groep,Grade,Maximum Grade\n\
        Participant 5,Ann,-,Red,[A],10\nParticipant 6,Bo,-,Blue,[B],10\n\
        Participant 7,Cy,-,Blue,[C],10\n";
    let world = with_download(&[("Blue_5_assignsubmission_file/a.c", SUM)], worksheet);
    world.write(
        "out/adjustments.toml",
        "version = 1\n[[adjustment]]\nstudent = 7\nadd = -50\nreason = 'private'",
    );
    grade(&world, "").exits(0);
    assert_eq!(world.read("out/import.csv"), filled(worksheet, &["0", "10", "5"]));
    let files = zipped(&world);
    assert!(files.len() == 1 && !files[0].1.contains("private"), "{files:?}");
    for without_teams in [&filled(worksheet, &[]).replace("Blue", ""), "ID,Name\n5,Ann\n6,Bo\n"] {
        grade(world.write("roster.csv", without_teams), "")
            .exits(2)
            .complains("does not match these");
    }
}

#[test]
fn names_match_only_where_there_is_no_doubt() {
    let roster = "First name,Last name,Email\nÉmile,Roy,er@x.org[A]\nBo,Wu,bwu@x.org[B]\n\
        Ann,Lee,l1@x.org\n\
        Ann,Lee,l2@x.org\nCy,Dee,cd@x.org\nDi,Ray,dr@x.org[C]\nEd,Fox,ef@x.org[D]\n";
    let files = [
        ("roy_emile.c", SUM),
        ("BWU.c", HALF),
        ("ann-lee.c", SUM),
        ("cydee.c", SUM),
        ("cd.c", HALF),
        ("Ed Fox/a.c", SUM),
        ("Ed Fox/b.c", SUM),
    ];
    let world = with_download(&files, roster);
    let ran = grade(&world, "")
        .exits(0)
        .prints("ann-lee could be Ann Lee on line 4 or Ann Lee on line 5");
    ran.prints("cydee is not the only work that matches Cy Dee on line 6")
        .prints("no grade yet for Ed Fox on sum");
    let with_column = roster.replace("Email", "Email,Grade").replace(".org", ".org,");
    assert_eq!(world.read("out/import.csv"), filled(&with_column, &["100", "50"]));

    world.write(
        "out/adjustments.toml",
        "version = 1\n[[adjustment]]\nstudent = 'Ed Fox'\n\
        problem = 'sum'\nscore = 70\nreason = 'b.c'",
    );
    grade(&world, "")
        .exits(0)
        .prints("Di Ray on sum: seems absent, but some unmatched work may be theirs");
    assert_eq!(world.read("out/import.csv"), filled(&with_column, &["100", "50", "", "70"]));
}

#[test]
fn ids_of_another_kind_give_way_to_names_and_each_problem_fills_its_own_column() {
    let roster = "ID,Name,Echo,SUM,Total\n13,Ann Lee,[A],[B],x\n12,Bo Wu,[C],[D],y\n";
    let files = [
        ("Ann Lee_12_assignsubmission_file/sum.c", SUM),
        ("Bo Wu_13_assignsubmission_file/echo.c", HALF),
    ];
    let world = with_download(&files, roster);
    grade(&world, "echo").exits(0);
    assert_eq!(world.read("out/import.csv"), filled(roster, &["0", "100", "100", "0"]));
}

#[test]
fn shards_carry_the_roster_and_the_adjustments_to_their_merge() {
    let world = canvas();
    world.write(
        "a.toml",
        "version = 1\n[[adjustment]]\nstudent = 10014\nscore = 30\nreason = 'by mail'",
    );
    let flags = "grade sum --submissions download.zip --roster roster.csv --scoring sum \
        --adjustments a.toml";
    for place in ["out", "p1 --shard 1/2", "p2 --shard 2/2"] {
        world.run(&format!("{flags} --late-penalty 20% --out {place}")).exits(0);
    }
    world.run("merge p2 p1 --out joined").exits(0);
    assert_eq!(world.read("joined/import.csv"), filled(GRADEBOOK, &["5", "8", "4", "3"]));
    assert_eq!(world.read("joined/grades.csv"), world.read("out/grades.csv"));
    assert_eq!(world.files("joined"), world.files("out"));
    world.run(&format!("{flags} --late-penalty 30% --out p2 --shard 2/2")).exits(0);
    world.run("merge p2 p1 --out joined").exits(2).complains("does not match");
}

#[test]
fn no_zero_is_imported_for_someone_who_may_have_handed_work_in() {
    let roster = "Student,ID,Section,sum (1)\nPoints Possible,,,10\nAnn Lee,10011,A,[A]\n\
        Robert Wu,10012,A,[B]\n";
    for (first, second, notice) in [
        ("leeann_10011_50001_a.c", "wurobert_10012_link.html", "no grade yet for Robert Wu"),
        (
            "Ann Lee_7_assignsubmission_file/a.c",
            "Bob Wu_8_assignsubmission_file/a.c",
            "seems absent",
        ),
        ("group1_10011_50001_a.c", "group1_10011_50002_a.h", "it may be a group's work"),
    ] {
        let world = with_download(&[(first, SUM), (second, SUM)], roster);
        let adding = "version = 1\n[[adjustment]]\nstudent = 10012\nadd = 5\nreason = 'tidy'";
        grade(world.write("out/adjustments.toml", adding), "").exits(0).prints(notice);
        assert_eq!(world.read("out/import.csv"), filled(roster, &["10"]));
    }
    let files =
        [("ann/sum.c", SUM), ("ann/main.c", HALF), ("bob/sum.c", SUM), ("bob/notes.pdf", "")];
    let world = with_download(&files, "Name,sum,echo\nann,,\nbob,,\n");
    grade(&world, "echo").exits(0).prints("no grade yet for ann on echo");
    assert_eq!(world.read("out/import.csv"), "Name,sum,echo\nann,100,\nbob,100,0\n");
}

#[test]
fn a_plain_roster_loses_none_of_its_own_figures_unremarked() {
    let world = with_download(&[("ann.c", SUM), ("bob.c", HALF)], "");
    for (roster, import, said) in [
        ("Name,Total\nann,11\nbob,3\n", "Name,Total,Grade\nann,11,100\nbob,3,50\n", "not scaled"),
        (
            "Name,Grade (out of 8)\nann,7\nbob,4\n",
            "Name,Grade (out of 8)\nann,8\nbob,4\n",
            "ann (7 to 8)",
        ),
        (
            "Name,Email,Grade,Max\nann,,10\nbob,,,10\n",
            "Name,Email,Grade,Max\nann,,10\nbob,,5,10\n",
            "no maximum",
        ),
        (
            "Name,ID,sum\nann,1.0,\nbob,2.0,\nMean,,\n",
            "Name,ID,sum\nann,1.0,100\nbob,2.0,50\nMean,,\n",
            "not treated as a student",
        ),
        (
            "Seat,Name,Email,Year,Credits\nRow 1,ann,a,1,6\nRow 2,bob,b,2,6\n",
            "Seat,Name,Email,Year,Credits,Grade\nRow 1,ann,a,1,6,100\nRow 2,bob,b,2,6,50\n",
            "not scaled",
        ),
    ] {
        grade(world.write("roster.csv", roster), "").exits(0).prints(said);
        assert_eq!(world.read("out/import.csv"), import);
    }
}

#[test]
fn moodles_order_of_uploads_is_told_where_the_files_are_written() {
    grade(&moodle(), "").exits(0).prints("upload import.csv first");
    assert!(!grade(&canvas(), "").stdout.contains("Moodle"));
}

#[test]
fn feedback_for_canvas_is_of_the_same_kind_as_the_upload() {
    let world = crate::class::course();
    world.zip("class/leeann_1_11_lab.zip", &[("sum.c", c_source(SUM).as_bytes())]);
    world
        .c("class/wubo_2_12_sum.c", SUM)
        .c("work/sum.c", SUM)
        .tar("class/deecy_3_13_l.tgz", "work");
    let ran = world.run("grade sum --submissions class --out out").exits(0);
    assert!(ran.stdout.split_once("Needs your attention").unwrap().1.contains("deecy"));
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(world.path("out/feedback.zip")).unwrap());
    let zip = zip.as_mut().unwrap();
    let names: Vec<_> = zip.file_names().flatten().collect();
    assert_eq!(names, ["leeann_1_11_feedback.zip", "wubo_2_12_feedback.txt"]);
    let mut inner = Vec::new();
    std::io::copy(&mut zip.by_index(0).unwrap(), &mut inner).unwrap();
    let inner = zip::ZipArchive::new(std::io::Cursor::new(inner)).unwrap();
    assert_eq!(Vec::from_iter(inner.file_names().flatten()), ["feedback.txt"]);
}
