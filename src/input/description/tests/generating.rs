//! What the generator promises beyond validity.

use super::{manual, numbers, parse};

#[test]
fn the_bytes_depend_only_on_seed_and_round() {
    let description = parse("n: 1..9; a[n]: 1..99 distinct; u v: tree(n)");
    let input = description.generate(1, 14).unwrap();
    assert_eq!(String::from_utf8_lossy(&input), "4\n32 50 85 35\n1 2\n1 3\n2 4\n");
    assert_ne!(description.generate(2, 14).unwrap(), input);
}

/// Pins depend on these bytes. The hash is of what the first release makes.
#[test]
fn descriptions_of_the_first_release_generate_the_same_bytes() {
    let mut hasher = blake3::Hasher::new();
    for description in manual::released().iter().map(|text| parse(text)) {
        for round in 0..100 {
            hasher.update(&description.generate(3, round).unwrap());
        }
        hasher.update(&description.generate_scaled(3, 0.01).unwrap().input);
    }
    assert_eq!(hasher.finalize().to_hex()[..16], *"30914dc75e950fc1");
}

#[test]
fn sizes_start_tiny_stay_mostly_small_and_reach_the_limit() {
    let description = parse("n: 1..50000; a[n]: 1..1e9");
    let size = |round| numbers(&description.generate(5, round).unwrap())[0];
    let sizes: Vec<_> = (0..300).map(size).collect();
    assert_eq!(sizes[0], 1);
    assert!(sizes.contains(&50_000));
    assert!(sizes.iter().filter(|&&size| size <= 200).count() > 270);
}

#[test]
fn narrow_conditions_are_met() {
    for text in [
        "a b c: 1..1e9 where a + b == c",
        "n: 1..1e9 where n > 999_999_990",
        "n: 1..5000 where n % 100 == 0; a[n]: 0..1",
        "n: 1..9; u v: tree(n) where u > v",
        "n: 2..9; u v: graph(n, n*(n-1)) simple directed",
        "n: 1..9; a[n]: 1..9; i j: 1..n where i < j and a[i] == a[j]",
        "t: 50; sets t { n: 1..100; a[n]: 0..1; sum n <= 50 }",
        "sets 1..9 until '0 0' { a b: 0..1 }",
        "x: 0..1 decimals 2, y: x/2..x decimals 4",
        "n m: 1..3; g[n][m]: 0..1 once 2 -3",
    ] {
        let description = parse(text);
        for round in 0..60 {
            let input = description.generate(1, round).expect(text);
            assert_eq!(description.validate(&input), Ok(()), "{text}");
        }
    }
}

#[test]
fn scaling_sets_every_size_and_uses_one_data_set() {
    let description = parse("t: 1..1e4; sets t { n: 1..8000, k: 1..n; a[n] b[k]: 0..9 }");
    for (fraction, size) in [(0.0, 1), (0.5, 4000), (1.0, 8000)] {
        let scaled = description.generate_scaled(1, fraction).unwrap();
        assert_eq!((scaled.variable.as_str(), scaled.size), ("n", size as u64));
        assert_eq!(numbers(&scaled.input)[..3], [1, size, size]);
    }
}

#[test]
fn scaling_stops_at_a_condition_and_falls_back_to_a_plain_value() {
    let grid = parse("n m: 1..100 where n*m <= 500; g[n][m]: '.'");
    assert_eq!(numbers(&grid.generate_scaled(1, 1.0).unwrap().input), [100, 5]);
    let number = parse("k: 1..3, n: 1..1e9").generate_scaled(1, 0.25).unwrap();
    assert_eq!((number.variable.as_str(), number.size), ("n", 250_000_000));
}
