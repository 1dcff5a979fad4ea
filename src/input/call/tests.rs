//! Values, calls, and the calls that are made from them.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Call, Dialect, Equality, Signatures, Value};
use crate::base::random::Random;

fn is_equal(dialect: Dialect, expected: &str, actual: &str) -> bool {
    let [expected, actual] = [expected, actual].map(|text| Value::parse(text).expect(text));
    Equality { dialect, ..Equality::default() }.holds(&expected, &actual)
}

#[test]
fn values_are_equal_whatever_their_spelling() {
    use Dialect::{C, Other, Python};
    for (dialect, expected, actual) in [
        (Python, "0.3", "0.30000000000000004"),
        (Python, "2", "2.0"),
        (Python, "{'b': {2, 1}, 'a': set()}", "{\"a\": set(), 'b': {1, 2}}"),
        (Python, "float('-inf')", "-inf"),
        (Python, "1_000", "1000"),
        (Python, "Point(1, 2)", "Point(x=1, y=2)"),
        (Python, "'\\u00e9\\n'", "'é\\x0a'"),
        (Other, "new int[][]{{2, 1}, {}}", "[[2, 1], []]"),
        (Other, "new HashSet<>(List.of(5L, 3L))", "{3, 5}"),
        (Other, "Map.of(\"a\", 1.5f)", "{\"a\": 1.5}"),
        (Other, "{a: null}", "{\"a\": undefined}"),
        (Other, "Color.RED", "RED"),
        (C, "{{2, \"b\"}, {1, \"a\"}}", "{1: \"a\", 2: \"b\"}"),
        (C, "true", "1"),
    ] {
        assert!(is_equal(dialect, expected, actual), "{expected} = {actual}");
    }
}

#[test]
fn values_of_another_type_order_or_size_differ() {
    use Dialect::{C, Other, Python};
    let huge = "9".repeat(60);
    for (dialect, expected, actual) in [
        (Python, "[1]", "(1,)"),
        (Python, "True", "1"),
        (Python, "'5'", "5"),
        (Python, "5", "'5'"),
        (Python, "0", "None"),
        (Python, "1000000", "1000000.5"),
        (Python, "0.0000001", "0"),
        (Python, "inf", "1e308"),
        (Python, "{}", "set()"),
        (Python, &huge, &format!("{}8", &huge[1..])),
        (Other, "{1, 2}", "[2, 1]"),
        (Other, "[]", "{}"),
        (Other, "new Point(1, 2)", "Size(1, 2)"),
        (C, "true", "2"),
    ] {
        assert!(!is_equal(dialect, expected, actual), "{expected} = {actual}");
    }
}

#[test]
fn only_whole_literal_arguments_are_taken_out_of_a_call() {
    for (code, skeleton) in [
        ("f(1, key=[2, 3], 4 + 5, None)", "f(_, key=_, 4 + 5, None)"),
        ("s = Stack(); s.push('a)'); s.pop()", "s = Stack(); s.push(_); s.pop()"),
        ("sum((int[]){1, 2}, 2)", "sum(_, _)"),
        ("area(new Point[]{new Point(1, 2)})", "area(new Point[]{new Point(_, _)})"),
        ("[f(x) for x in (1, 2)]", "[f(x) for x in (1, 2)]"),
        ("f(std::vector<int>{1}, array<int, 2>{}, 010)", "f(_, array<int, 2>{}, 010)"),
    ] {
        let call = Call::parse(code);
        assert_eq!(call.spelled(|_, _| "_".to_owned()), skeleton);
        assert_eq!(call.to_string(), code);
    }
}

fn signatures(calls: &[&str]) -> Signatures {
    Signatures::of(calls.iter().map(|call| call.as_bytes())).unwrap()
}

#[test]
fn a_call_shrinks_within_what_the_known_calls_have_in_common() {
    let known = signatures(&["f(42, (3, 17, 42, 60), 4)", "f(0, (), 0)"]);
    let has_member = &mut |input: &[u8]| {
        let arguments = Call::parse(str::from_utf8(input).unwrap()).arguments;
        Some(arguments[1].items().contains(&arguments[0]))
    };
    assert_eq!(known.shrink(b"f(42, (3, 17, 42, 60), 4)", has_member), b"f(1, (1,), 1)\n");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_call_that_means_the_same_when_written_again(
        code in r#"f\(([\[\](){}'", :=.\\-]|[0-2]|a|é|set|List\.of|new int\[\]){0,14}\)"#,
    ) {
        let call = Call::parse(&code);
        prop_assert_eq!(&Call::parse(&call.to_string()).arguments, &call.arguments);
    }

    #[test]
    fn generated_calls_keep_the_order_the_pattern_and_the_length(seed: u64) {
        let known = signatures(&["f([1, 5, 9], 3, '12:30')", "f([2, 4], 2, '7:05')"]);
        let random = &mut Random::new(seed);
        let made = known.generate(6, &[], random).unwrap();
        let input = known.vary(&made, &[100], random).unwrap_or(made);
        let arguments = Call::parse(str::from_utf8(&input).unwrap()).arguments;
        let numbers = Vec::from_iter(arguments[0].items().iter().filter_map(Value::integer));
        prop_assert!(numbers.is_sorted() && numbers.iter().all(|it| (1..=10).contains(it)));
        prop_assert_eq!(arguments[1].integer(), Some(numbers.len() as i128));
        prop_assert!(crate::base::text::regex(r"^'\d+:\d+'$").is_match(&arguments[2].to_string()));
    }
}
