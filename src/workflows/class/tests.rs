//! From a download to each student's submission. No process is started.

use super::assignment::AttemptChoice;
use super::hand_in::Workspace;
use super::participant::{Participant, make_names_distinct};
use super::problem_ids::ProblemIds;
use super::{intake, matching};
use crate::base::files::folder_with;
use crate::base::model::BuildRules;
use crate::base::store::Store;
use crate::engine::program::Settings;

const PROGRAM: &str = "int main() {}";

/// What `describe` says of each hand-in among these files, which are all programs but for those
/// named `helper`.
fn each_hand_in<T>(
    names: &[&str],
    problems: &[&str],
    choice: AttemptChoice,
    describe: impl Fn(&Participant, &ProblemIds) -> T,
) -> Vec<T> {
    let content = |name: &str| if name.contains("helper") { "int help() {}" } else { PROGRAM };
    let files: Vec<_> = names.iter().map(|name| (*name, content(name))).collect();
    let (download, scratch) = (folder_with(&files), folder_with(&[]));
    let store = Store::open(Some(scratch.path().to_owned()), None).unwrap();
    let problems = ProblemIds::new(problems.iter().map(ToString::to_string).collect());
    let settings = Settings::built_in().unwrap();
    let workspace = Workspace {
        store: &store,
        scratch: scratch.path(),
        settings: &settings,
        problems: &problems,
        name_encoding: None,
        warn: &drop,
    };
    let mut class = intake::participants(download.path(), &[], choice, workspace).unwrap();
    make_names_distinct(&mut class);
    class.iter().map(|it| describe(it, &problems)).collect()
}

/// Each student's name, id, lateness and number of files.
fn students(names: &[&str], problems: &[&str]) -> Vec<String> {
    each_hand_in(
        names,
        problems,
        AttemptChoice::Latest,
        |Participant { student, attempts, .. }, _| {
            let (id, files) = (student.id.as_deref().unwrap_or("-"), attempts[0].files.len());
            format!(
                "{}|{id}|{}|{files}",
                student.name,
                if attempts[0].is_late() { "late" } else { "" }
            )
        },
    )
}

/// What one student with these files gets graded on for the problem `sum`.
fn choice(names: &str, problems: &[&str]) -> String {
    let names: Vec<_> = names.split(' ').map(|name| format!("ann/{name}")).collect();
    // With a classmate, so that hers cannot be the folder around the class.
    let names: Vec<_> = names.iter().map(String::as_str).chain(["bob.c"]).collect();
    let settings = Settings::built_in().unwrap();
    let choose = |it: &Participant, problems: &ProblemIds| match matching::choose(
        &it.attempts[0],
        matching::Wanted {
            problem: "sum",
            has_driver: false,
            harness: None,
            rules: &BuildRules::default(),
        },
        problems,
        &settings,
    ) {
        Ok(choice) => format!("{} +{}", choice.source.label, choice.source.companions.len()),
        Err(none) => format!("{:?}", none.status),
    };
    each_hand_in(&names, problems, AttemptChoice::Latest, choose).remove(0)
}

#[test]
fn a_platforms_names_give_the_student_the_id_and_the_lateness() {
    let names = [
        "Ann Lee_12_assignsubmission_file/a.c",
        "Ann Lee_13_assignsubmission_file_a.c",
        "bob_54321_7_a.c",
        "kim_LATE_54322_8_a.c",
        "kim_LATE_54322_9_helper.c",
    ];
    assert_eq!(
        students(&names, &["sum"]),
        ["Ann Lee (12)|12||1", "Ann Lee (13)|13||1", "bob|54321||1", "kim|54322|late|2"]
    );
}

#[test]
fn a_course_code_in_every_name_is_not_one_student() {
    let names = ["cs_2024_1_ann.c", "cs_2024_2_bob.c"];
    assert_eq!(students(&names, &["sum"]), ["cs_2024_1_ann|-||1", "cs_2024_2_bob|-||1"]);
}

#[test]
fn a_students_files_meet_wherever_the_problem_is_named() {
    for names in
        [["ann_sum.c", "echo-Ann.c"], ["sum/ann.c", "echo/Ann.c"], ["Ann/sum.c", "Ann/echo.c"]]
    {
        assert_eq!(students(&names, &["sum", "echo"]).concat().to_lowercase(), "ann|-||2");
    }
}

#[test]
fn a_file_is_chosen_only_where_there_is_no_doubt() {
    for (names, problems, expected) in [
        ("any.c", &["sum"][..], "any.c +0"),
        ("any.c", &["sum", "echo"], "Missing"),
        ("Sum/any.c echo.c", &["sum", "echo"], "Sum/any.c +0"),
        ("sum2.c", &["sum", "sum2"], "Missing"),
        ("main.c helper.c", &["sum"], "main.c +1"),
        ("sum.c old.c", &["sum"], "sum.c +0"),
        ("main.c main_test.c", &["sum"], "main.c +0"),
        ("one.c two.c", &["sum"], "Ambiguous"),
        ("essay.docx", &["sum"], "Missing"),
        ("torn.zip", &["sum"], "Unreadable"),
    ] {
        assert_eq!(choice(names, problems), expected, "{names}");
    }
}

#[test]
fn every_form_of_a_platforms_names_gives_one_row_a_student() {
    let attempt = |user: &str, day: u8, file: &str| {
        format!("Lab_1 a_{user}_attempt_2026-03-0{day}-10-11-12{file}")
    };
    let blackboard = [
        attempt("ann_1", 1, "_old.c"),
        attempt("ann_1", 2, ".txt"),
        attempt("ann_1", 2, "_a.c"),
        attempt("007", 1, "_a.c"),
        attempt("007", 1, "_helper.c"),
    ]
    .join("|");
    for (names, expected) in [
        (&*blackboard, "007|007||2 ann_1|ann_1||1"),
        (
            "a_10001_50001_main.c|a_10001_50002_Makefile|b_LATE_10002_text.html|c_10003_link.html",
            "a|10001||2 b|10002|late|1 c|10003||1",
        ),
        (
            "LATE_anon_x7Kp2_51_a.c|anon_Bq0aZ_52_a.c|anon_Bq0aZ_53_helper.c",
            "anon (Bq0aZ)|Bq0aZ||2 anon (x7Kp2)|x7Kp2|late|1",
        ),
        ("team_1_10001_50001_a.c|team_2_10002_50002_a.c", "team_1|10001||1 team_2|10002||1"),
        (
            "Default team_assignsubmission_file/a.c|A_3_assignsubmission_onlinetext/t.html",
            "A|3||1 Default team|-||1",
        ),
        ("hw-1-submissions/hw-1-ann/a.c|hw-1-submissions/hw-1-bo-b/a.c", "ann|-||1 bo-b|-||1"),
        ("cy.cpp.txt|dee.cpp.cpp|eve.c.py|fay.tar.gz", "cy|-||1 dee|-||1 eve.c|-||1 fay|-||0"),
    ] {
        let names: Vec<_> = names.split('|').collect();
        assert_eq!(students(&names, &["sum"]).join(" "), expected);
    }
}

#[test]
fn a_lone_folder_is_a_student_or_the_class_by_what_it_holds() {
    for (names, problems, expected) in [
        ("ann/a.c ann/helper.c", &["sum"][..], "ann"),
        ("ann/untitled/main.c ann/untitled/tests/test.c", &["sum"], "ann"),
        ("ann/src/a.c ann/src/b.c", &["sum"], "ann"),
        ("ann/my-sum.c ann/my-echo.c", &["sum", "echo"], "ann"),
        ("ann/sum/a.c ann/echo/a.c", &["sum", "echo"], "ann"),
        ("ann_12_34_a.c ann_12_35_helper.c", &["sum"], "ann"),
        ("week/ann_54321_7_a.c", &["sum"], "ann"),
        ("week/ann.c week/bob.c", &["sum"], "ann bob"),
        ("a/b/ann/main.c a/b/bob/x.c", &["sum"], "ann bob"),
        ("week/ann.zip week/bob.zip", &["sum"], "ann bob"),
        ("week/sum/ann.c week/sum/bob.c week/echo/ann.c", &["sum", "echo"], "ann bob"),
    ] {
        let listed: Vec<_> = names.split(' ').collect();
        let found =
            each_hand_in(&listed, problems, AttemptChoice::Latest, |it, _| it.student.name.clone());
        assert_eq!(found.join(" "), expected, "{names}");
    }
}

#[test]
fn a_later_upload_replaces_only_an_earlier_version_of_itself() {
    for (files, problems, expected) in [
        ("902_a.c 1003_a-1.c", &["sum"][..], "a.c | a-1.c"),
        ("903_a.c 902_a-1.c", &["sum"], "a-1.c | a.c"),
        ("901_a.c 902_helper.h 905_a-1.c", &["sum"], "a.c helper.h | a-1.c helper.h"),
        ("1_a.c 2_helper.h 3_a-1.c 4_helper-1.h", &["sum"], "a.c helper.h | a-1.c helper-1.h"),
        ("901_a-1.c 902_a-2.c 903_a-3.c", &["sum"], "a-1.c | a-2.c | a-3.c"),
        ("901_a.c 902_final.c", &["sum"], "a.c final.c"),
        ("901_a.c 902_helper-1.c 903_helper-2.c", &["sum"], "a.c helper-1.c helper-2.c"),
        ("901_ex-1.c 902_ex-2.c", &["ex1", "ex2"], "ex-1.c ex-2.c"),
    ] {
        let names: Vec<_> = files.split(' ').map(|file| format!("ann_54321_{file}")).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        let attempts = each_hand_in(&names, problems, AttemptChoice::Best, |it, _| {
            let listed = it.attempts.iter().map(|attempt| {
                let names = attempt.files.iter().map(|file| file.name.display().to_string());
                names.collect::<Vec<_>>().join(" ")
            });
            listed.collect::<Vec<_>>().join(" | ")
        });
        assert_eq!(attempts, [expected]);
    }
}
