//! What people are told about a bad description or a bad input.

use super::parse;
use crate::input::Description;

#[test]
fn a_bad_description_is_pointed_at() {
    let deep = format!("{}x: 1{}", "repeat 1 {".repeat(7), "}".repeat(7));
    let long = format!("x: {}1", "(".repeat(5000));
    for (text, culprit, message) in [
        ("rows: 1..9; a[rwos]: 1..9", "rwos", "did you mean `rows`?"),
        ("repeat 2 { n: 1..9 }; a[n]: 1", "n", "cannot be used after that block"),
        ("x: 1..9 where put(S, x) and take(T, x)", "T", "no `put` names it"),
        ("x: 1..9 where put(S, x) and take(S, x, x)", "S, x, x", "has 1 value, but here it has 2"),
        ("x: 1..9 where put(x)", "x", "a name of its own"),
        ("x: 1..9 where x > 1 or put(S, x)", "put", "directly after `where`"),
        ("x: 1..9 where put(S, x); y: 1..held(S)", "held", "only after `where`"),
        ("n: 5..1", "n: 5..1", "the range of n is empty"),
        ("n: 1..5, m: n+9..8", "m: n+9..8", "is empty"),
        ("n: 1..10^19", "n: 1..10^19", "64 bits"),
        ("n: 1..1/0", "1/0", "divides by zero"),
        ("n n: 1..2", "n: 1..2", "already declared"),
        ("n: 1..5 where n = 2", "=", "compare with `==`"),
        ("n: 1..5 where 1 > 2", "1 > 2", "can never be true"),
        ("a[3]: 1..5 unique", "unique", "sorted, distinct"),
        ("a[3]: 1..5 where a > 1", "a", "takes one index"),
        ("x: 0.5..1", "0.5..1", "decimals 3"),
        ("n: 1, g[2][2]: 1", "g[2][2]", "a line of its own"),
        ("one of { x: 1 }", "x: 1", "quoted word"),
        ("repeat 1..2 until eof { x: 1 }; y: 1", "y", "no line after"),
        ("n: 1..9; sum n <= 5", "sum n <= 5", "inside the `repeat` or `sets` block"),
        ("repeat 2 { z: 1..9 where sum(z) < 9 }", "sum", "needs the name of an array"),
        ("a[3]: 1..5 where all(a < sum(a))", "sum", "inside another"),
        ("x: 1..5 where new(x)", "new(x)", "inside a `repeat` block"),
        ("a[1..3]: 1..5, x: 1", "x", "nothing after a list"),
        ("s[4]: '(' balanced", "'(' balanced", "pairs of brackets"),
        ("a[3]: 1..5 symmetric", "a[3]", "for a grid"),
        ("n ≤ 5", "≤", "unexpected character"),
        ("", "", "expected a line"),
        (&deep, "{", "at most 6 deep"),
        (&long, "(", "at most 100 terms"),
    ] {
        let error = Description::parse(text).unwrap_err();
        assert_eq!(&text[error.span], culprit, "{text}");
        assert!(error.message.contains(message), "{text}: {}", error.message);
    }
}

#[test]
fn an_unsatisfiable_description_is_pointed_at() {
    for (text, culprit) in [
        ("a b: 1..9 where a + b > 18", "a + b > 18"),
        ("a[5]: 1..4 distinct", "a[5]: 1..4 distinct"),
        ("u v: graph(3, 4) simple", "u v: graph(3, 4) simple"),
        ("repeat 9 { n: 2..5; sum n <= 17 }", "sum n <= 17"),
        ("a[10^12]: 0..1", "a[10^12]: 0..1"),
        ("sets 1..2 until '0' { x: 0 }", "sets 1..2 until '0'"),
    ] {
        let error = parse(text).generate(1, 20).unwrap_err();
        assert_eq!(&text[error.span], culprit, "{}", error.message);
    }
}

/// Descriptions, each followed by indented inputs (`/` is a line end) and what is said of them.
const VIOLATIONS: &str = "\
n: 1..5; a[n]: 1..1000
 3/1 2 0/ => line 2, column 5: a[3] is 0, but must be in 1..1000
 2/1/ => line 2, column 2: expected a[2], a plain integer, found the end of the line
 1/1 2/ => line 2, column 3: expected the end of the line, found `2`
 1/1 / => line 2, column 2: expected the end of the line, found an extra space
 2/1  2/ => line 2, column 3: expected a[2], a plain integer, found an extra space
 1\r/1/ => line 1, column 2: expected the end of the line, found a carriage return
 1/1 => line 2, column 2: expected the end of the line, found the end of the file
 1/1// => line 3, column 1: expected the end of the file, found the end of the line
 01/1/ => line 1, column 1: expected n, a plain integer, found `01`
 99999999999999999999/ => line 1, column 1: n is 99999999999999999999, but must be in 1..5
x: -1..1 decimals 2
 1.01/ => line 1, column 1: x is 1.01, but must be in -1.00..1.00
 -0.0/ => line 1, column 1: expected x, a number with at most 2 decimals, found `-0.0`
a[3]: 1..99 sorted distinct
 10 30 20/ => line 1, column 7: a[3] is 20, but must not be less than a[2]
 10 10 20/ => line 1, column 4: a[2] is 10, but must differ from a[1]
p[2]: parents
 2 1/ => line 1, column 1: p[1] is 2, but must be in 1..1
s[2..3]: 'a-c'
 abca/ => line 1, column 1: len(s) is 4, but must be in 2..3
 ad/ => line 1, column 2: s[2] is `d`, but must be one of \"abc\"
g[2][2]: '.#' once 'SE' joined by '.'
 S./../ => line 1, column 1: g has no `E`
 SE/.S/ => line 2, column 2: g[2][2] is `S`, but must differ from the mark at g[1][1]
 S#/#E/ => line 2, column 2: g[2][2] is `E`, but must be reachable from g[1][1]
 SE/./ => line 2, column 1: g[2] has length 1, but must have length 2
u v: tree(4)
 1 2/2 1/3 4/ => line 2, column 1: the edge 2 1 occurs twice
 1 2/3 3/3 4/ => line 2, column 1: the edge 3 3 is a loop
 1 2/2 3/3 1/ => line 1, column 1: vertex 4 is not connected to 1
u v: graph(3, 3) acyclic
 1 2/2 3/3 2/ => line 1, column 1: the edges form a cycle
l r k: 1..9 where l < r and k > 0
 5 2 1/ => line 1, column 3: `l < r` does not hold: l is 5, r is 2
sets 1..2 until '0' { n: 1..9; sum n <= 10 }
 9/2/0/ => line 2, column 1: the sum of n reaches 11, but must be at most 10
 1/1/1/0/ => line 4, column 1: the number of sets is 3, but must be in 1..2
 1/ => line 2, column 1: expected the last line `0`, found the end of the file
a[3]: 1..9 where all(a % 2 == 0)
 2 3 4/ => line 1, column 5: `all(a % 2 == 0)` does not hold at index 2
one of { 'add', x: 1..9; 'pop' }
 top/ => line 1, column 1: expected `add` or `pop`, found `top`";

#[test]
fn a_bad_input_is_told_where_and_why() {
    let mut description = "";
    for line in VIOLATIONS.lines() {
        match line.trim_start().split_once(" => ") {
            None => description = line,
            Some((input, message)) => {
                let verdict = parse(description).validate(input.replace('/', "\n").as_bytes());
                assert_eq!(verdict.unwrap_err().to_string(), message);
            }
        }
    }
}
