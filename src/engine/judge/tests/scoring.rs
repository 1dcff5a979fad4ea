//! From results to points.

use super::{group, results, with_total};
use crate::base::model::{Credit, Score, Verdict};
use crate::engine::judge::scoring::score;
use crate::engine::problem::{Group, Scoring};

fn total(groups: &[Group], signs: &str) -> f64 {
    score(groups, &results(signs)).total.score.to_f64()
}

#[test]
fn without_groups_the_worst_case_decides() {
    assert_eq!(["+++", "+h+", "+-h"].map(|signs| total(&[], signs)), [100.0, 50.0, 0.0]);
}

#[test]
fn each_rule_treats_half_credit_and_failure_in_its_own_way() {
    for (scoring, expected) in [
        (Scoring::All, [60.0, 0.0, 0.0]),
        (Scoring::Min, [60.0, 30.0, 0.0]),
        (Scoring::Sum, [60.0, 50.0, 40.0]),
    ] {
        let groups = [group(&[0, 1, 2], 60, scoring)];
        assert_eq!(["+++", "++h", "++-"].map(|signs| total(&groups, signs)), expected);
    }
}

#[test]
fn shares_add_up_exactly() {
    for count in 1..=30 {
        let groups = [group(&(0..count).collect::<Vec<_>>(), 100, Scoring::Sum)];
        assert_eq!(score(&groups, &results(&"+".repeat(count))).total.score, Score::whole(100));
    }
}

#[test]
fn a_group_whose_requirement_failed_gives_nothing() {
    let dependent = Group { requires: vec![0], ..group(&[1], 70, Scoring::All) };
    let groups = with_total(vec![group(&[0], 30, Scoring::All), dependent]);
    let scores = score(&groups, &results("-+"));
    let verdicts: Vec<_> = scores.groups.iter().map(|(group, _)| group.verdict).collect();
    assert_eq!(verdicts, [Verdict::WrongAnswer, Verdict::Skipped]);
    assert_eq!(
        (scores.total.score, scores.total.max_score),
        (Score::whole(0), Some(Score::whole(100)))
    );
    assert_eq!(scores.cases[1].as_ref().unwrap().score, 0.0);
}

#[test]
fn a_case_has_the_points_of_all_its_groups() {
    let groups = with_total(vec![group(&[0, 1], 20, Scoring::Sum), group(&[1], 30, Scoring::Sum)]);
    let cases = score(&groups, &results("+h+")).cases;
    let points = cases
        .iter()
        .map(|case| case.as_ref().map(|case| (case.score, case.max_score, case.is_partial)));
    assert_eq!(
        points.collect::<Vec<_>>(),
        [Some((10.0, Some(10.0), false)), Some((20.0, Some(40.0), true)), None]
    );
}

#[test]
fn a_checkers_own_points_are_capped_only_by_a_group_with_points() {
    let mut results = results("+");
    results[0].credit = Credit::Points(Box::new(Score::whole(25)));
    let capped = score(&[group(&[0], 10, Scoring::Sum)], &results).total;
    assert_eq!((capped.score, capped.max_score), (Score::whole(10), Some(Score::whole(10))));
    let open = score(&[Group::of_cases("", &[0], None, Scoring::Sum)], &results).total;
    assert_eq!((open.score, open.max_score), (Score::whole(25), None));
}
