//! Properties to propose for arrays, edges and numbers on one line, each trusted as far as it is
//! unlikely to hold by chance. People write samples in order and without repeats, so those two
//! count for less than they would in random data.

use std::collections::{BTreeSet, HashSet};

use super::column::Column;
use super::numbers::Spread;
use super::slot::{Level, Slot};
use crate::input::{is_convex, is_prime};

fn distinct_values(run: &[i64]) -> usize {
    run.iter().collect::<HashSet<_>>().len()
}

/// Whether it goes up or down in equal steps, as `1 2 3 4 5` does.
fn is_counting(run: &[i64]) -> bool {
    run.windows(3).all(|three| three[1].wrapping_sub(three[0]) == three[2].wrapping_sub(three[1]))
}

fn trust(column: &Column, chance: impl Fn(&[i64]) -> f64) -> Option<Level> {
    let chance: f64 = column.values_by_run().map(|run| chance(&run)).product();
    (chance < 1.0).then(|| Level::trusting(chance))
}

fn trust_in_order(column: &Column) -> Option<Level> {
    trust(column, |run| match distinct_values(run) {
        ..=1 => 1.0,
        2 => 0.7,
        _ if is_counting(run) => 0.6,
        3 => 0.35,
        4..=7 => 0.25,
        _ => 0.009,
    })
}

/// How likely so many values from their range are to differ.
fn trust_in_distinctness(column: &Column) -> Option<Level> {
    trust(column, |run| {
        let seen = Spread::of(run.iter().copied());
        let (count, range) = (run.len() as f64, seen.most.abs_diff(seen.least) as f64 + 1.0);
        let random = (-count * (count - 1.0) / (2.0 * range)).exp();
        match run.len() {
            ..=1 => 1.0,
            _ if is_counting(run) => 0.7,
            2..=7 => random.clamp(0.4, 0.9),
            8..=20 => random.clamp(0.1, 0.9),
            _ => random.min(0.9),
        }
    })
}

/// Options for an array of numbers.
pub(super) fn of_array(name: &str, column: &Column) -> Vec<Slot> {
    let mut pieces = Vec::new();
    if let Some(until) = trust_in_order(column) {
        pieces.push(
            Slot::default()
                .option(name, "sorted", until)
                .option(name, "descending", until)
                .or_nothing(),
        );
    }
    if let Some(until) = trust_in_distinctness(column) {
        // Where the order is kept, so is its being strict.
        let is_sorted = column.values_by_run().all(|run| run.is_sorted());
        let order = trust_in_order(column).filter(|_| is_sorted).unwrap_or(until);
        let until = until.max(order.min(Level::Likely));
        pieces.push(Slot::default().option(name, "distinct", until).or_nothing());
    }
    pieces
}

/// Whether a column of single numbers is in order often enough to be written as an array.
pub(super) fn is_ordered(column: &Column) -> bool {
    let is_telling = |run: Vec<i64>| distinct_values(&run) > 3 && !is_counting(&run);
    column.values_by_run().all(|run| run.is_sorted()) && column.values_by_run().any(is_telling)
}

/// A type that takes the place of an array's range, with the range that it implies.
pub(super) fn labels(
    name: &str,
    length: &str,
    is_one_short: bool,
    column: &Column,
) -> Option<Slot> {
    let origin = Spread::of(column.values()).least;
    let from = [" from 0", ""].get(usize::try_from(origin).ok()?)?;
    let is_parent = |(parent, child): (&i64, i64)| *parent <= child;
    let is_permutation = |run: &[i64]| {
        distinct_values(run) == run.len()
            && run.iter().all(|&value| value < run.len() as i64 + origin)
    };
    let (kind, until) = if is_one_short
        && column.values_by_run().all(|run| run.iter().zip(origin..).all(is_parent))
    {
        ("parents", trust(column, |run| if run.len() < 2 { 1.0 } else { 0.009 })?)
    } else if column.values_by_run().all(|run| is_permutation(&run)) {
        let chance = |run: &[i64]| match run.len() {
            ..=1 => 1.0,
            _ if is_counting(run) => 0.6,
            2..=3 => 0.3,
            4..=5 => 0.14,
            _ => 0.009,
        };
        ("permutation", trust(column, chance)?)
    } else {
        return None;
    };
    let last = if origin == 0 { format!("{length}-1") } else { length.to_owned() };
    let slot = Slot::default().perhaps(format!("{kind}{from}"), until, format!("{name}: {kind}"));
    let wide = Spread::of(column.values()).most.max(100);
    let slot = slot.then(format!("{origin}..{last}"), until.max(Level::Likely));
    let slot = slot
        .then(format!("{origin}..{wide}"), Level::Near)
        .then(format!("{origin}..1e9"), Level::Any);
    Some(slot)
}

/// Options for a square grid, whose diagonal begins with `corner` as a description spells it.
pub(super) fn of_square(
    name: &str,
    corner: &str,
    sides: impl Iterator<Item = usize> + Clone,
) -> Vec<Slot> {
    let pairs = sides.clone().map(|side| side * side.saturating_sub(1) / 2).sum();
    let symmetric = Slot::default().option(name, "symmetric", Level::after(pairs, 0.4));
    let diagonal = Slot::default().option(
        name,
        &format!("diagonal {corner}"),
        Level::after(sides.sum(), 0.45),
    );
    vec![symmetric.or_nothing(), diagonal.or_nothing()]
}

pub(super) fn primality(name: &str, column: &Column) -> Option<Slot> {
    if !column.is_integer() || !column.values().all(is_prime) {
        return None;
    }
    let values: BTreeSet<_> = column.values().collect();
    // The moduli that statements are fond of are prime whether or not they must be.
    let chance =
        |&prime: &i64| if prime < 10 { 0.7 } else { (1.0 / (prime as f64).ln()).max(0.14) };
    let chance: f64 = values.iter().map(chance).product();
    (chance < 0.35)
        .then(|| Slot::default().option(name, "prime", Level::trusting(chance)).or_nothing())
}

/// What holds by a fair chance, and would hinder shrinking, stays within the sizes seen.
fn reluctantly(level: Level) -> Level {
    if level == Level::Smaller { Level::Seen } else { level }
}

pub(super) fn parity(name: &str, column: &Column) -> Option<Slot> {
    let values: BTreeSet<_> = column.values().filter(|value| value % 10 != 0).collect();
    let remainder = values.first().filter(|_| column.is_integer())?.rem_euclid(2);
    let until = reluctantly(Level::after(values.len(), 0.65));
    Some(Slot::default().condition(&format!("{name} % 2 == {remainder}"), until).or_nothing())
}

/// That an array starts with a fixed 0 or 1, and that it holds no 0 or does not end with one.
pub(super) fn of_elements(name: &str, column: &Column) -> Vec<Slot> {
    let (runs, mut pieces) = (column.runs.len(), Vec::new());
    if let (true, Some(first @ 0..=1)) = (column.is_integer(), column.values().next()) {
        let until = reluctantly(Level::after(runs, 0.55));
        pieces
            .push(Slot::default().condition(&format!("{name}[1] == {first}"), until).or_nothing());
    }
    let seen = Spread::of(column.values());
    if seen.least < 0 && seen.most > 0 {
        let zero_free = Slot::default().condition(&format!("all({name} != 0)"), Level::Smaller);
        pieces.push(zero_free.or_nothing());
    }
    if let zeros @ 1.. = column.values().filter(|&value| value == 0).count() {
        let chance = 1.0 - zeros as f64 / column.count() as f64;
        let until = reluctantly(Level::after(runs, chance.max(0.5)));
        pieces.push(
            Slot::default().condition(&format!("{name}[len({name})] != 0"), until).or_nothing(),
        );
    }
    pieces
}

/// Conditions on the two ends of each edge.
pub(super) fn of_edges([u, v]: &[String; 2], [from, to]: [&Column; 2], is_tree: bool) -> Slot {
    // People write the edges of a sample this way round, whether or not they must.
    let order =
        Slot::default().condition(&format!("{u} < {v}"), Level::after(from.count() / 5, 0.5));
    let has_repeats = from
        .values_by_run()
        .zip(to.values_by_run())
        .any(|(from, to)| from.iter().zip(&to).collect::<HashSet<_>>().len() < from.len());
    let order = if is_tree {
        order
    } else if has_repeats {
        order.condition(
            &format!("{u} != {v}"),
            Level::after(from.count() / 3, 0.6).max(Level::Likely),
        )
    } else {
        // `reachable` makes a simple graph directed, which would let an edge come both ways.
        order.perhaps(format!("new(min({u}, {v}), max({u}, {v}))"), Level::Smaller, "")
    };
    order.or_nothing()
}

/// How two numbers of a line compare. Indices into one array are likely the ends of a range.
pub(super) fn comparison([first, second]: [&str; 2], times: usize, are_indices: bool) -> Slot {
    let by_chance = Level::after(times, 0.5);
    let (strict, weak, unequal) = if are_indices {
        (
            Level::after(times, 0.75).max(Level::Likely),
            if times > 1 { Level::Huge } else { Level::Near },
            Level::after(times, 0.8).max(Level::Likely),
        )
    } else {
        (Level::after(times, 0.7).max(by_chance.min(Level::Likely)), by_chance, Level::Smaller)
    };
    let claims = [
        ("<", strict),
        (">", strict.min(by_chance)),
        ("<=", weak),
        (">=", by_chance),
        ("!=", unequal),
    ];
    let add = |slot: Slot, (operator, until)| {
        slot.condition(&format!("{first} {operator} {second}"), until)
    };
    claims.into_iter().fold(Slot::default(), add).or_nothing()
}

/// That no line repeats the values of `names`, the first of which is `column`.
pub(super) fn novelty(names: &[&str], column: &Column) -> Option<Slot> {
    let until = match names {
        [_] => trust_in_distinctness(column)?,
        _ => trust(column, |run| 0.7_f64.powi(run.len().min(99) as i32 - 1).min(1.0))?
            .min(Level::Likely),
    };
    Some(Slot::default().condition(&format!("new({})", names.join(", ")), until).or_nothing())
}

/// Where a graph's paths may start.
pub(super) enum Root {
    /// A number before the edges that counts nothing.
    Given(String),
    First(i64),
}

/// Options for a graph whose edges start at `column`.
pub(super) fn of_graph(column: &Column, root: Root, is_ordered: bool) -> Vec<Slot> {
    let graphs = column.runs.iter().filter(|run| run.len() > 1).count();
    let promised = Level::after(graphs, 0.6).max(Level::Likely);
    let option = |slot: Slot, option: &str, until| slot.perhaps(option, until, option);
    let simple = option(option(Slot::default(), "simple", promised), "simple directed", promised);
    let (root, until) = match root {
        Root::Given(name) => (name, promised),
        // People write an undirected graph's edges from the first vertex outwards, too.
        Root::First(vertex) => (vertex.to_string(), Level::after(graphs / 2, 0.6)),
    };
    let joined = option(Slot::default(), &format!("reachable from {root}"), until);
    let mut acyclic = Slot::default();
    // Edges in order have no cycle anyway, and a few often have none.
    if !is_ordered && column.count() >= 8 {
        acyclic = option(acyclic, "acyclic", Level::after(column.count() / 4, 0.6));
    }
    vec![
        simple.or_nothing(),
        option(joined, "connected", promised).or_nothing(),
        acyclic.or_nothing(),
    ]
}

/// The option that makes the points a convex polygon, if they always are and that is hardly chance.
pub(super) fn polygon(x: &Column, y: &Column) -> Option<&'static str> {
    let points = x.values_by_run().zip(y.values_by_run());
    let polygons: Vec<Vec<_>> =
        points.map(|(x, y)| x.into_iter().zip(y).map(Into::into).collect()).collect();
    let turns =
        polygons.iter().map(|corners| corners.len().checked_sub(3)).sum::<Option<usize>>()?;
    let all_turn =
        |clockwise| turns >= 3 && polygons.iter().all(|corners| is_convex(corners, clockwise));
    [(false, ""), (true, "clockwise")]
        .into_iter()
        .find(|(way, _)| all_turn(*way))
        .map(|(_, option)| option)
}
