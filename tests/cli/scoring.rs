//! Groups and points. The judged program is `cat`, so a case passes if its input is `ok`.

use crate::world::{World, column};

fn scored(cases: &[(&str, bool)], groups: &[(&str, &str, &str)]) -> World {
    let world = World::new();
    for (name, passes) in cases {
        world.case(&format!("p/{name}"), if *passes { "ok" } else { "no" }, "ok");
    }
    let groups: String = groups
        .iter()
        .map(|(name, cases, rest)| {
            format!("[[group]]\nname = '{name}'\ncases = [{cases}]\n{rest}\n")
        })
        .collect();
    world.write("p/problem.toml", format!("version = 1\n{groups}"));
    world
}

#[test]
fn twelve_twelfths_make_exactly_a_hundred() {
    let names: Vec<_> = (1..=12).map(|number| number.to_string()).collect();
    let world = scored(
        &names.iter().map(|name| (name.as_str(), true)).collect::<Vec<_>>(),
        &[("all", "'*'", "points = 100\nscoring = 'sum'")],
    );
    assert_eq!(world.judge("p --command cat")["score"].to_string(), "100");
    world.write("p/7.in", "no").run("run p --command cat").exits(1).prints("11 of 12  91.67 / 100");
}

#[test]
fn a_shared_case_is_skipped_only_when_no_live_group_needs_it() {
    let cases =
        [("a1", false), ("a2", true), ("both", true), ("c1", true), ("d1", true), ("free", true)];
    let groups = [
        ("a", "'a*', 'both'", "points = 10"),
        ("b", "'both'", "points = 20.5"),
        ("c", "'c1', 'both'", "points = 30\nrequires = ['a']"),
        ("d", "'d1'", "points = 40\nrequires = ['c']"),
    ];
    let world = scored(&cases, &groups);
    for jobs in [1, 6] {
        let report = world.expect(&format!("p --command cat -j {jobs}"), "WA", "");
        assert_eq!(column(&report["cases"], "verdict"), "WA SKIP AC SKIP SKIP AC");
        assert_eq!(
            (column(&report["groups"], "verdict"), &report["score"]),
            ("WA AC SKIP SKIP".into(), &20.5.into())
        );
    }
}

#[test]
fn each_rule_treats_a_partial_score_in_its_own_way() {
    let rules = [
        ("sum", "'*'", "points = 10\nscoring = 'sum'"),
        ("min", "'*'", "points = 10\nscoring = 'min'"),
        ("all", "'*'", "points = 10"),
    ];
    let world = scored(&[("1", true), ("2", false)], &rules);
    world.script("check", r#"cmp -s "$2" "$3" && exit 0; echo points 0.2 >&2; exit 7"#);
    assert_eq!(column(&world.judge("p --command cat --checker check")["groups"], "score"), "6 2 0");
}

#[test]
fn without_groups_it_is_all_or_nothing_unless_a_flag_says_otherwise() {
    let world = scored(&[("1", true), ("2", false), ("3", true), ("4", true)], &[]);
    assert_eq!(
        [
            &world.judge("p --command cat")["score"],
            &world.judge("p --command cat --scoring sum")["score"]
        ],
        [0, 75]
    );
}

#[test]
fn part_credit_is_never_shown_as_a_plain_pass() {
    let world = scored(&[("1", true), ("2", false)], &[]);
    world.script("check", r#"cmp -s "$2" "$3" && exit 0; echo points 0.5 >&2; exit 7"#);
    world.script("class/ann", "cat");
    let flags = "--checker check --scoring sum";
    let cases = &world.judge(&format!("p class/ann {flags}"))["cases"];
    let fields = ["verdict", "score", "max_score", "partial"].map(|field| column(cases, field));
    assert_eq!(fields, ["AC AC", "50 25", "50 50", "null true"]);

    let shown = "part credit, 25 / 50 points";
    let ran = world.run(&format!("run p class/ann {flags} --report page.html")).exits(0);
    ran.prints(shown).prints("2 of 2 passed (1 for part credit), 75 / 100 points");
    assert!(world.read("page.html").contains(shown));
    world.run(&format!("run p class/ann {flags} --format junit")).prints(shown);
    // The second time, from what is stored.
    for _ in 0..2 {
        world.run(&format!("grade p --submissions class --out out {flags}")).exits(0);
        assert!(
            world.read("out/feedback/ann.txt").contains("1 accepted, 1 accepted for part credit")
        );
    }
}

#[test]
fn a_case_with_no_answer_fails_neither_its_group_nor_those_that_require_it() {
    let world = scored(
        &[("a1", true), ("b1", true)],
        &[("a", "'a*'", "points = 30"), ("b", "'b*'", "points = 70\nrequires = ['a']")],
    );
    let report = world.write("p/a2.in", "new").judge("p --command cat");
    assert_eq!(
        (column(&report["groups"], "verdict"), &report["score"]),
        ("AC AC".into(), &100.into())
    );
}
