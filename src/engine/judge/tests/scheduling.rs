//! The schedule, with a list of results in place of programs.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::{group, results, with_total};
use crate::base::error::{Error, ErrorKind};
use crate::base::random::Random;
use crate::engine::judge::schedule::{Results, Schedule, Skipping};
use crate::engine::judge::workers::Workers;
use crate::engine::problem::{Group, Scoring};

fn workers(jobs: usize) -> Workers {
    Workers::new(NonZero::new(jobs), Arc::default())
}

fn in_order(groups: &[Group], skipping: Skipping, count: usize) -> Schedule<'_> {
    Schedule { groups, skipping, order: (0..count).collect() }
}

fn signs(results: &Results) -> String {
    let sign = |has_failed| if has_failed { '-' } else { '+' };
    let results = results.iter().map(Option::as_ref);
    results.map(|result| result.map_or('.', |result| sign(result.verdict.is_failure()))).collect()
}

/// What is reported if the cases would come out as `outcomes`, and which of them were started.
fn play(schedule: &Schedule, workers: &Workers, outcomes: &str) -> (String, Vec<usize>) {
    let (outcomes, started, steps) =
        (results(outcomes), Mutex::new(Vec::new()), AtomicUsize::new(0));
    let reported = schedule.run(
        workers,
        |index, _| {
            started.lock().unwrap().push(index);
            Ok(outcomes[index].clone())
        },
        || {
            steps.fetch_add(1, Relaxed);
        },
    );
    assert_eq!(steps.into_inner(), outcomes.len());
    (signs(&reported.unwrap()), started.into_inner().unwrap())
}

#[test]
fn each_way_of_skipping_starts_only_what_it_reports() {
    let groups =
        with_total(vec![group(&[0, 1, 2], 50, Scoring::All), group(&[3, 4], 50, Scoring::Sum)]);
    for (skipping, reported, started) in [
        (Skipping::Nothing, "+-+-+", vec![0, 1, 2, 3, 4]),
        (Skipping::ByGroups, "+-.-+", vec![0, 1, 3, 4]),
        (Skipping::AfterFailure, "+-...", vec![0, 1]),
    ] {
        let played = play(&in_order(&groups, skipping, 5), &workers(1), "+-+-+");
        assert_eq!(played, (reported.to_owned(), started));
    }
}

#[test]
fn a_case_that_ran_before_it_became_needless_is_skipped_all_the_same() {
    let schedule = Schedule { groups: &[], skipping: Skipping::AfterFailure, order: vec![2, 0, 1] };
    assert_eq!(play(&schedule, &workers(1), "+--"), ("+-.".to_owned(), vec![2, 0, 1]));
}

#[test]
fn a_running_case_is_called_off_once_an_earlier_one_fails() {
    let has_started = AtomicBool::new(false);
    let reported = in_order(&[], Skipping::AfterFailure, 2).run(
        &workers(2),
        |index, is_cancelled| {
            has_started.fetch_or(index == 1, Relaxed);
            while !(if index == 0 { has_started.load(Relaxed) } else { is_cancelled() }) {
                std::thread::yield_now();
            }
            if index == 0 { Ok(results("-").remove(0)) } else { Err(Error::cancelled()) }
        },
        || {},
    );
    assert_eq!(signs(&reported.unwrap()), "-.");
}

#[test]
fn an_interruption_gives_no_results() {
    let interrupted = Arc::<AtomicBool>::default();
    let reported = in_order(&[], Skipping::Nothing, 3).run(
        &Workers::new(NonZero::new(1), interrupted.clone()),
        |_, _| Ok(results("+").remove(0)),
        || interrupted.store(true, Relaxed),
    );
    assert_eq!(reported.unwrap_err().kind(), ErrorKind::Cancelled);
}

/// Each number below `count`, with a chance of `percent`.
fn some_of(random: &mut Random, count: usize, percent: usize) -> Vec<usize> {
    (0..count).flat_map(|number| random.chance(percent).then_some(number)).collect()
}

fn random_groups(random: &mut Random, cases: usize) -> Vec<Group> {
    let random_group = |place| {
        let members = some_of(random, cases, 40);
        let scoring = [Scoring::All, Scoring::Sum, Scoring::Min][random.below(3)];
        let requires = some_of(random, place, 30);
        Group { requires, ..group(&members, 10, scoring) }
    };
    with_total((0..3).map(random_group).collect())
}

#[test]
fn neither_order_nor_threads_nor_recalling_changes_the_results() {
    let (mut random, one, several) = (Random::new(1), workers(1), workers(3));
    let mut with_skips = 0;
    for _ in 0..500 {
        let count = 1 + random.below(8);
        let outcomes: String =
            (0..count).map(|_| if random.chance(30) { '-' } else { '+' }).collect();
        let groups = random_groups(&mut random, count);
        let skipping = [Skipping::ByGroups, Skipping::AfterFailure][random.below(2)];
        let mut schedule = in_order(&groups, skipping, count);
        let (expected, _) = play(&schedule, &one, &outcomes);
        with_skips += usize::from(expected.contains('.'));

        random.shuffle(&mut schedule.order);
        assert_eq!(
            play(&schedule, &one, &outcomes).0,
            expected,
            "{outcomes} {:?} {groups:?}",
            schedule.order
        );
        assert_eq!(play(&schedule, &several, &outcomes).0, expected, "{outcomes} {groups:?}");
        let mut known: Results = results(&outcomes).into_iter().map(Some).collect();
        assert_eq!(schedule.complete(&known).map(|all| signs(&all)), Some(expected.clone()));
        if let Some(needed) = expected.find('+') {
            known[needed] = None;
            assert!(schedule.complete(&known).is_none());
        }
    }
    assert!(with_skips > 100, "{with_skips}");
}
