//! The pictures of grids and routes that people are shown.

use super::run;
use crate::solvers::family;

fn drawn(id: &str, input: &str) -> String {
    run(family(id).unwrap().draw.unwrap(), input).unwrap()
}

#[test]
fn a_route_is_drawn_with_arrows() {
    assert_eq!(
        drawn("hdu1010", "2 3 3\nSDX\n...\n0 0 0\n"),
        "YES: from 1,1 to 1,2 at step 3 exactly\nS D X\n> ^ .\n\n"
    );
    assert_eq!(
        drawn("hdu1175", "2 3\n7 12 7\n0 0 0\n1\n1 1 1 3\n0 0\n"),
        "YES: from A at 1,1 (kind 7) to B at 1,3 (kind 7)\nA # B\n> > ^\n\n"
    );
    assert_eq!(
        drawn("fewest-turns", "2\n2 2\nS.\n#E\n1 3\nS#E\n"),
        "1 turn: from 1,1 to 2,2 (row,column)\nS v\n# E\n\n\
         impossible: from 1,1 to 1,3 (row,column)\nS # E\n\n"
    );
}

#[test]
fn a_wide_grid_is_cropped_or_skipped() {
    let maze = format!("1 100\n{}\n", ".".repeat(100));
    let text = drawn("hdu1728", &format!("2\n{maze}1 52 1 50 1\n{maze}1 1 1 41 1\n"));
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[1], "(1 by 100: cropped from 1,47 to 1,55)");
    assert_eq!(lines[2], ". . . E < S . . .");
    assert_eq!(lines[5], "(1 by 100: too big to draw)");
}
