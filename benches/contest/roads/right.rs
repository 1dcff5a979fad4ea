use std::cmp::Reverse;
use std::collections::BinaryHeap;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (n, m) = (next(), next());
    let mut roads = vec![Vec::new(); n + 1];
    for _ in 0..m {
        let (u, v, w) = (next(), next(), next() as i64);
        roads[u].push((v, w));
        roads[v].push((u, w)); // bug: roads[v] => roads[u]
    }
    let far: i64 = 1 << 60; // bug: 60 => 30
    let mut best = vec![far; n + 1];
    best[1] = 0;
    let mut open = BinaryHeap::from([Reverse((0, 1))]);
    while let Some(Reverse((length, town))) = open.pop() {
        if length > best[town] {
            continue; // bug: continue => break
        }
        for &(other, w) in &roads[town] {
            if length + w < best[other] {
                best[other] = length + w;
                open.push(Reverse((best[other], other)));
            }
        }
    }
    println!("{}", if best[n] == far { -1 } else { best[n] });
}
