//! The loaders, on folders of a few small files. No process is started.

use std::time::Duration;

use super::locate::{Loader, load_folder};
use super::{Answer, Bound, Problem, Protocol, Scoring, Selection};
use crate::base::error::Result;
use crate::base::files::{self, folder_with};
use crate::base::model::MIB;
use crate::base::store::Store;

fn load(files: &[(&str, &str)]) -> Result<Problem> {
    let cache = tempfile::tempdir().unwrap();
    let store = &Store::open(Some(cache.path().into()), None)?;
    let loader = Loader {
        store,
        access: Default::default(),
        lister: &|_| Ok(Default::default()),
        library_checker: None,
    };
    load_folder(folder_with(files).path(), "p", &loader, None)
}

fn with_empty(names: &str) -> Vec<(&str, &str)> {
    names.split(' ').map(|name| (name, "")).collect()
}

/// Each case's name, with a `*` for a sample, and its answer's file.
fn cases(problem: &Problem) -> String {
    let cases = problem.tests.cases.iter().map(|case| {
        let answer = match &case.answer {
            Answer::Stored(path) => files::name(path),
            Answer::FromReference | Answer::FromSolution(_) | Answer::FromGenerator => {
                "reference".to_owned()
            }
            Answer::Missing(_) | Answer::Inline(_) | Answer::Unwritten(_) => "none".to_owned(),
        };
        format!("{}{}={answer}", case.name, if case.sample { "*" } else { "" })
    });
    cases.collect::<Vec<_>>().join(" ")
}

fn group_names(problem: &Problem) -> Vec<&str> {
    let names = problem.tests.groups.iter().map(|group| group.name.as_str());
    names.filter(|name| !name.is_empty()).collect()
}

#[test]
fn a_plain_folder_pairs_its_files_in_every_layout() {
    for (names, expected) in [
        ("10.in 10.ans 2.in 2.out 3.in", "2=2.out 3=none 10=10.ans"),
        ("a.in a.out a.ans sample-1.IN sample-1.ANS", "sample-1*=sample-1.ANS a=a.ans"),
        ("input/1.txt output/1.txt", "1=1.txt"),
        ("tests/input1.txt tests/output1.txt", "1=output1.txt"),
        ("01 01.a", "01=01.a"),
        ("1.in 1.ok 2.in 2.sol 3.in 3.in.out 4.in 4.ok 4.out", "1=1.ok 2=2.sol 3=3.in.out 4=4.out"),
        ("input1.txt expected_output1.txt", "1=expected_output1.txt"),
        ("inputs/a.txt expected_outputs/a.txt", "a=a.txt"),
        ("001.dat 001.ans 02.txt 02.res notes.txt", "001=001.ans 02=02.res"),
        (
            "Test01/bai.INP Test01/bai.OUT Test02/bai.INP Test02/bai.OUT",
            "test-01/bai=bai.OUT test-02/bai=bai.OUT",
        ),
        ("a.in1 a.ou1 b.i2 b.o2 c.03i c.03o", "a-1=a.ou1 b-2=b.o2 c-03=c.03o"),
        (
            "entrada/1.txt salida/1.txt 输入2.txt 输出2.txt be3.txt ki3.txt",
            "1=1.txt 2=输出2.txt 3=ki3.txt",
        ),
        ("1.in 1.ans data.dat sol.cpp 2.cpp 2.ok", "1=1.ans"),
        ("1.in 1.ans inner/problem.toml inner/2.in inner/2.ans", "1=1.ans"),
    ] {
        assert_eq!(cases(&load(&with_empty(names)).unwrap()), expected);
    }
}

#[test]
fn a_plain_folder_names_what_does_not_pair() {
    let problem = load(&with_empty("1.in 1.ans 2.ans")).unwrap();
    assert_eq!(problem.origin.warnings, ["there is no input file for 2.ans"]);
    for (names, expected) in [
        ("a.in a.xyz", "these files belong to no case: a.xyz"),
        ("1.in 1.ans 2.inn 2.anz", "these files belong to no case: 2.anz, 2.inn"),
        ("1.in 1.ok 1.res", "these files belong to no case: 1.ok, 1.res"),
        ("1.in 1.ans 1.in.bak 1.res a1.cpp notes.txt Makefile docs/2.txt", ""),
    ] {
        assert_eq!(load(&with_empty(names)).unwrap().origin.warnings.concat(), expected);
    }
    let error = load(&with_empty("1.in input1.txt")).unwrap_err();
    assert!(error.to_string().contains("both the input of one case"), "{error}");
}

#[test]
fn a_descriptor_reads_alike_however_it_was_saved() {
    let clean = "version = 1\n[limits]\ntime = '1.5s'\n[checker]\nprogram = 'check.c'\n\
        [[group]]\nname = 'all'\ncases = ['*']\npoints = 10\n";
    for text in [clean.to_owned(), format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n"))] {
        let files = [with_empty("check.c cases/1.in cases/1.ans"), vec![("problem.toml", &text)]];
        let problem = load(&files.concat()).unwrap();
        assert_eq!(problem.limits.usual.time, Duration::from_millis(1500));
        assert_eq!(problem.task.checker().map(|checker| checker.protocol), Some(Protocol::Testlib));
        assert_eq!((cases(&problem), group_names(&problem)), ("1=1.ans".into(), vec!["all"]));
    }
}

#[test]
fn a_mistake_in_a_descriptor_is_shown_with_its_line() {
    let error =
        load(&[("problem.toml", "version = 1\n\ntitel = 'Sum'\n")]).unwrap_err().to_string();
    assert!(error.contains("problem.toml:3") && error.contains("`title`"), "{error}");
}

#[test]
fn an_icpc_package_gives_its_kind_its_limits_and_its_examples() {
    let mut files = with_empty(
        "data/sample/1.in data/sample/1.ans data/secret/a.in data/secret/a.ans \
         output_validators/talk.c submissions/accepted/a.py submissions/accepted/b.c \
         submissions/time_limit_exceeded/c.c",
    );
    files.push(("problem.yaml", "validation: custom interactive\nlimits: {memory: 64}\n"));
    let problem = load(&files).unwrap();
    assert_eq!(cases(&problem), "sample/1*=1.ans secret/a=a.ans");
    assert_eq!(problem.task.interactor().map(|jury| jury.protocol), Some(Protocol::Icpc));
    assert_eq!((problem.limits.timing.is_derived, problem.limits.usual.memory), (true, 64 * MIB));
    let bounds: Vec<_> = problem.authoring.examples.iter().map(|example| example.bound).collect();
    assert_eq!(bounds, [Some(Bound::Lower), Some(Bound::Lower), Some(Bound::Upper)]);
    assert_eq!(problem.authoring.reference.unwrap().to_string(), "accepted/b.c");
}

#[test]
fn an_icpc_feature_that_would_be_misjudged_is_refused() {
    let error = load(&[("problem.yaml", "type: submit-answer")]).unwrap_err().to_string();
    assert!(error.contains("the type `submit-answer` is not supported"), "{error}");
}

#[test]
fn polygon_groups_may_depend_on_each_other_but_not_in_a_circle() {
    let with_dependency_on = |name: &str| {
        let xml = format!(
            r#"<problem><judging><testset name="tests">
            <time-limit>1000</time-limit><memory-limit>67108864</memory-limit>
            <input-path-pattern>%02d</input-path-pattern>
            <answer-path-pattern>%02d.a</answer-path-pattern>
            <tests><test group="a" points="40"/><test group="b" points="60"/></tests>
            <groups><group name="a"/>
            <group name="b"><dependencies><dependency group="{name}"/></dependencies></group>
            </groups></testset></judging></problem>"#
        );
        load(&[with_empty("01 01.a 02 02.a"), vec![("problem.xml", &xml)]].concat())
    };
    let problem = with_dependency_on("a").unwrap();
    assert_eq!(
        (group_names(&problem), &problem.tests.groups[1].requires),
        (vec!["a", "b"], &vec![0])
    );
    assert!(with_dependency_on("b").unwrap_err().to_string().contains("in a circle"));
    assert!(with_dependency_on("c").unwrap_err().to_string().contains("no such group"));
}

#[test]
fn a_library_checker_problem_lists_the_cases_to_generate() {
    let info = "title = 'Sum'\ntimelimit = 2\n[[tests]]\nname = 'big.cpp'\nnumber = 2\n";
    let files = [with_empty("gen/big.cpp checker.cpp sol/correct.cpp"), vec![("info.toml", info)]];
    let problem = load(&files.concat()).unwrap();
    assert_eq!(cases(&problem), "big_00=reference big_01=reference");
    assert!(problem.task.checker().is_some());
}

#[test]
fn a_selection_sets_the_groups_aside_but_not_a_rule_for_all_cases() {
    let descriptor = "version = 1\n[[group]]\nname = 'all'\ncases = ['*']\npoints = 10\n";
    let files = [with_empty("a1.in a2.in b.in"), vec![("problem.toml", descriptor)]];
    let mut problem = load(&files.concat()).unwrap();
    let matching = |pattern: &str| Selection::Matching(vec![pattern.to_owned()]);
    assert_eq!(matching("a*").cases_of(&problem).unwrap().len(), 2);
    let error = matching("c").cases_of(&problem).unwrap_err().to_string();
    assert_eq!(error, "no case matches `c`; p has a1, a2, b");
    assert_eq!(
        [3, 2].map(|count| problem.tests.groups_for(&vec![true; count]).is_empty()),
        [false, true]
    );
    problem.tests.scoring = Some(Scoring::Sum);
    assert_eq!(problem.tests.groups_for(&[true; 2])[0].members.len(), 2);
}

#[test]
fn a_hydro_language_is_known_by_its_extension_and_any_other_is_kept_as_it_is() {
    let config = "langs: [C, cc.cc17, C/C++]\ncases:\n  - input: 1.in\n    output: 1.out\n";
    let files = [("config.yaml", config), ("1.in", ""), ("1.out", "")];
    assert_eq!(load(&files).unwrap().build_rules.package_languages, ["c", "cpp", "C/C++"]);
}
