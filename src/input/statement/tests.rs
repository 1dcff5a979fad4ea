//! Statements of each style give the right description, and no text causes a panic.

use super::{Markup, Statement};
use crate::base::random::Random;
use crate::input::Description;

/// Each is a statement, a sample after `---` in which `/` is a line end, and the result.
fn examples() -> impl Iterator<Item = (&'static str, String, &'static str)> {
    include_str!("examples.txt").split("===\n").map(|example| {
        let (source, rest) = example.split_once("--- ").unwrap();
        let (sample, wanted) = rest.split_once('\n').unwrap();
        (source, sample.replace('/', "\n"), wanted)
    })
}

#[test]
fn each_example_gives_its_description() {
    for (source, sample, wanted) in examples() {
        let stated = Statement::read(source, Markup::Markdown).unwrap().describe(&[&sample]);
        assert_eq!(stated.commented().split_once('\n').unwrap().1, wanted);
    }
}

#[test]
fn each_kind_of_markup_gives_the_same() {
    let html = "<html><script>var x = '<h3>Input</h3>';</script><h3>Input</h3><p>The only line \
        contains <var>n</var> (1 &le; <i>n</i> &le; 10<sup>9</sup>).</p><h3>Sample Input 1</h3>\
        <pre>5</pre><h3>Sample Output 1</h3><pre>25</pre>";
    let latex = "\\InputFile\nThe only line contains $n$ ($1 \\le n \\le 10^9$). % or 10^6\n\
        \\Example\n\\exmp{5}{25}";
    let plain = "Input\r\nThe only line contains n (1 <= n <= 10⁹).\r\n\r\nSample Input\r\n5\r\n\
        Sample Output\r\n25\r\n";
    for (source, markup) in [(html, Markup::Html), (latex, Markup::Latex), (plain, Markup::Plain)] {
        let statement = Statement::read(source, markup).unwrap();
        assert_eq!(statement.samples, [("5\n".to_owned(), "25\n".to_owned())], "{markup:?}");
        assert_eq!(statement.describe(&[]).text.as_deref(), Some("n: 1..10^9\n"), "{markup:?}");
    }
}

#[test]
fn a_sentence_that_is_not_understood_is_reported_and_changes_nothing() {
    let start = "Input\nThe first line contains n (1 <= n <= 100). The second line contains n \
        integers a1, ..., an (1 <= ai <= 99).";
    for sentence in [
        "Adjacent elements are distinct.",
        "The numbers may not be distinct.",
        "If n is large, then ai <= 10.",
        "If n is odd, all numbers are distinct.",
        "If n = 2, all numbers are the same.",
        "The graph is connected and each vertex has two edges.",
        "The last number is the largest.",
        "It is guaranteed that there is an odd number in the array.",
        "It is guaranteed that the input contains an odd number.",
        "It is guaranteed that the sum of all ai is odd.",
        "It is guaranteed that n is an element of the array a.",
        "There is an i such that ai <= 10.",
        "Note that values can not repeat.",
        "At least 50% of the numbers are small.",
        "In other words, the values are pairwise coprime.",
        "$a_i \\equiv 1 \\pmod 2$",
        "Also ai <= 10 for 2 <= i <= 3, or less.",
    ] {
        let statement = Statement::read(&format!("{start} {sentence}"), Markup::Plain).unwrap();
        let stated = statement.describe(&["3\n1 3 5\n"]);
        assert_eq!(stated.unread.len(), 1, "{sentence}");
        assert_eq!(stated.text.unwrap(), "n: 1..100\na[n]: 1..99\n", "{sentence}");
    }
}

#[test]
fn a_condition_in_a_remark_leaves_the_constraints_alone() {
    let source = "Input\nThe only line contains two integers a and b (1 <= a, b <= 9, a != b), \
        the numbers of the red or blue balls.";
    let stated = Statement::read(source, Markup::Plain).unwrap().describe(&["1 2\n"]);
    assert_eq!(stated.text.unwrap(), "a: 1..9, b: 1..9 where a != b\n");
}

#[test]
fn copied_text_gives_samples_without_buttons_or_explanations() {
    let source = "Sample Input 1\nCopy\n1 2\nSample Output 1\nCopy\n3\n\nWe have 1+2=3.\n";
    let samples = Statement::read(source, Markup::Plain).unwrap().samples;
    assert_eq!(samples, [("1 2\n".to_owned(), "3\n".to_owned())]);
}

#[test]
fn deep_nesting_is_reported_and_not_followed() {
    for opener in ["(", "{", "a_{", "\\frac{", "\\sum ", "|"] {
        let formula = format!("- $N \\le {}$\n", opener.repeat(150));
        let source = format!("## Constraints\n- $1 \\le N \\le 9$\n{formula}## Input\n> $N$\n");
        let stated = Statement::read(&source, Markup::Markdown).unwrap().describe(&["5\n"]);
        assert_eq!(stated.unread.len(), 1, "{opener}");
    }
    let long = format!("## Input\n{}", "word ".repeat(10_000));
    assert!(Statement::read(&long, Markup::Markdown).unwrap_err().contains("longer than"));
}

#[test]
fn a_damaged_statement_gives_no_description_or_one_that_accepts_the_sample() {
    const SIGNS: &str = "$ { } ( ) _ ^ | ` , < = 0 9999999999999999999999 \\ldots \\le \\ne \
        \\sum é § ¤1 « \
        <p> </pre> <sub> \n \n\n - i N";
    let (examples, signs): (Vec<_>, Vec<_>) = (examples().collect(), SIGNS.split(' ').collect());
    let mut random = Random::new(1);
    for _ in 0..1500 {
        let (source, sample, _) = random.pick(&examples);
        let mut pieces: Vec<_> = source.split_inclusive([' ', '$', '_', '\n']).collect();
        for _ in 0..=random.below(4) {
            let at = random.below(pieces.len());
            let choices = ["", *random.pick(&pieces), *random.pick(&signs)];
            pieces[at] = *random.pick(&choices);
        }
        let markups =
            [Markup::Markdown, Markup::Markdown, Markup::Html, Markup::Latex, Markup::Plain];
        let source = pieces.concat();
        let stated = Statement::read(&source, *random.pick(&markups)).unwrap().describe(&[sample]);
        if let Some(text) = stated.text {
            let description = Description::parse(&text).unwrap();
            assert_eq!(description.validate_loosely(sample.as_bytes()), Ok(()), "{source}");
        }
    }
}
