//! The shrinker reaches minima that are known.

use super::{numbers, parse};

/// Shrinks the first few generated inputs that fail, and expects one of `minima` each time.
fn assert_shrinks_to(text: &str, minima: &[&str], fails: impl Fn(&[u8]) -> bool) {
    let description = parse(text);
    let inputs = (40..3000).map(|round| description.generate(11, round).unwrap());
    let failing: Vec<_> = inputs.filter(|input| fails(input)).take(4).collect();
    assert_eq!(failing.len(), 4);
    for input in failing {
        let shrunk = description.shrink(&input, &mut |candidate| Some(fails(candidate)));
        let shrunk = String::from_utf8(shrunk.unwrap()).unwrap().replace('\n', "/");
        assert!(minima.contains(&shrunk.as_str()), "{shrunk}");
    }
}

#[test]
fn a_value_falls_to_its_threshold() {
    assert_shrinks_to("n: 1..500; a[n]: -1e9..1e9", &["1/12345/"], |input| {
        numbers(input)[1..].iter().any(|&value| value >= 12_345)
    });
}

#[test]
fn equal_values_fall_together() {
    assert_shrinks_to("n: 1..500; a[n]: 1..1e9", &["2/100 100/"], |input| {
        let values = &numbers(input)[1..];
        values.windows(2).any(|pair| pair[0] == pair[1] && pair[0] >= 100)
    });
}

#[test]
fn a_removal_keeps_the_query_that_added_its_element() {
    let text = "q: 1..500; repeat q { one of {
        1, x: 1..1e9 where put(S, x); 2, x: 1..1e9 where take(S, x) } }";
    assert_shrinks_to(text, &["2/1 100/2 100/"], |input| {
        numbers(input)[1..].chunks(2).any(|query| query[0] == 2 && query[1] >= 100)
    });
}

#[test]
fn a_permutation_is_renumbered() {
    assert_shrinks_to("n: 1..500; p[n]: permutation", &["3/3 2 1/"], |input| {
        numbers(input)[1..].windows(3).any(|run| run[0] > run[1] && run[1] > run[2])
    });
}

#[test]
fn trees_and_connected_graphs_lose_vertices() {
    let has_hub = |ends: &[i64]| {
        let degree = |vertex| ends.iter().filter(|&end| end == vertex).count();
        ends.iter().any(|vertex| degree(vertex) >= 3)
    };
    for (text, skipped, words) in [
        ("n: 1..200; u v: tree(n)", 1, 7),
        ("n m: 1..200; u v: graph(n, m) simple connected", 2, 8),
    ] {
        let description = parse(text);
        let input = description.generate_scaled(1, 1.0).unwrap().input;
        let mut fails = |candidate: &[u8]| Some(has_hub(&numbers(candidate)[skipped..]));
        let shrunk = numbers(&description.shrink(&input, &mut fails).unwrap());
        assert_eq!((shrunk[0], shrunk.len()), (4, words));
    }
    assert_shrinks_to("n: 1..200; p[n-1]: parents", &["4/1 2 3/"], |input| {
        let parents = numbers(input);
        let up = |vertex: i64| {
            if vertex > 1 { parents[vertex as usize - 1] } else { 1 }
        };
        (1..=parents[0]).any(|vertex| up(up(vertex)) > 1)
    });
}

#[test]
fn two_data_sets_stay_when_the_bug_needs_both() {
    let text = "sets 1..100 until '0' { n: 1..9; s[n]: 'a-z' }";
    assert_shrinks_to(text, &["2/aa/1/a/0/"], |input| {
        numbers(input).windows(2).any(|pair| pair[0] > pair[1] && pair[1] > 0)
    });
}

#[test]
fn a_maze_that_needs_a_move_keeps_two_cells() {
    let text = "t: 1..100; sets t { r c: 1..100; g[r][c]: '.*'
        x1: 1..c, y1: 1..r, x2: 1..c, y2: 1..r where g[y1][x1] == '.' and g[y2][x2] == '.' }";
    let minima =
        ["1/1 2/../1 1 2 1/", "1/1 2/../2 1 1 1/", "1/2 1/././1 1 1 2/", "1/2 1/././1 2 1 1/"];
    assert_shrinks_to(text, &minima, |input| {
        numbers(input)[1..].chunks(6).any(|set| set[2..4] != set[4..])
    });
}

#[test]
fn a_row_goes_together_with_the_value_that_depends_on_it() {
    let minima = ["2 1/S/D/", "2 1/D/S/"];
    assert_shrinks_to("n: 2..30, t: 1..30; g[n][1]: '.' once 'SD'", &minima, |input| {
        let cells: Vec<_> = input.iter().filter(|cell| b".SD".contains(cell)).collect();
        let place = |mark| cells.iter().position(|&&cell| cell == mark).unwrap();
        place(b'S').abs_diff(place(b'D')) as i64 == numbers(input)[1]
    });
}

#[test]
fn a_large_loosely_spaced_input_takes_few_calls() {
    let description = parse("n: 1..1e5; a[n]: 0..9");
    let input = format!(" 50001\r\n\r\n{}7 {}", "1  ".repeat(30_000), "2\n".repeat(20_000));
    let mut calls = 0;
    let shrunk = description.shrink(input.as_bytes(), &mut |candidate| {
        calls += 1;
        Some(numbers(candidate)[1..].contains(&7))
    });
    assert_eq!(shrunk.unwrap(), b"1\n7\n");
    assert!(calls < 60, "{calls}");
}

#[test]
fn the_best_so_far_is_returned_when_time_is_up() {
    let description = parse("n: 1..9; a[n]: 0..9");
    let (mut verdicts, mut offered) = ([Some(true), None].into_iter(), Vec::new());
    let shrunk = description.shrink(b"4\n1 2 3 4\n", &mut |candidate| {
        offered.push(candidate.to_vec());
        verdicts.next().unwrap()
    });
    assert_eq!(shrunk.unwrap(), offered[0]);
}

#[test]
fn an_invalid_input_is_refused() {
    let violation = parse("n: 1..9").shrink(b"10\n", &mut |_| Some(true));
    assert_eq!(violation.unwrap_err().message, "n is 10, but must be in 1..9");
}
