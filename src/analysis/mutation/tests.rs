//! Which mutants a source gets.

use super::{Mismatch, faults, repairs};
use crate::analysis::language::{C, CPP, Language, Python};
use crate::analysis::syntax::SourceFile;

fn variants(language: &'static dyn Language, source: &str) -> Vec<String> {
    let file = SourceFile::parse("source".into(), language, source.into()).unwrap();
    faults(&file).iter().map(|fault| String::from_utf8(fault.applied(&file)).unwrap()).collect()
}

#[track_caller]
fn assert_some_has(variants: &[String], parts: &[&str]) {
    let has_all = |variant: &String| parts.iter().all(|part| variant.contains(part));
    assert!(variants.iter().any(has_all), "{parts:?} in none of {variants:#?}");
}

#[test]
fn a_narrower_type_takes_its_formats_along() {
    let all = variants(
        &C,
        r#"typedef long long ll;
        int main() { int n; ll sum;
            scanf("%*d %d %lld", &n, &sum); printf("%d%% %lld", n, sum + 1); }"#,
    );
    assert_some_has(&all, &["int n; int sum;", r#""%*d %d %d""#, "n, (long long)(sum + 1))"]);
    assert_some_has(&all, &["short n; ll sum;", r#""%*d %hd %lld""#, "n, sum + 1)"]);
    assert!(!all.iter().any(|variant| variant.contains("long long n")));
}

#[test]
fn containers_casts_and_arrays_lose_their_room() {
    let all = variants(
        &CPP,
        "#define int long long
        int a[N + 5], b[100], sides[4];
        signed main() { vector<int> v; f((int)a[0] * 1LL); }",
    );
    for part in ["vector<signed>", "f(a[0] * 1LL)", "* 1)", "a[((N + 5) / 2)]", "b[50]"] {
        assert_some_has(&all, &[part]);
    }
    assert!(all.iter().all(|variant| variant.contains("sides[4]")));
    assert_some_has(&variants(&Python, "seen = [0] * 1000\n"), &["[0] * 500"]);
}

#[test]
fn a_variable_still_gets_its_first_value() {
    let all = variants(&C, r#"int main() { int a, b; scanf("%d %d", &a, &b); return a - b; }"#);
    assert_some_has(&all, &["return b - b"]);
    assert!(all.iter().all(|variant| !variant.contains("&b, &b") && !variant.contains("&a, &a")));
}

#[test]
fn a_tie_is_spoiled_only_where_reading_twice_is_harmless() {
    let spoils = |condition: &str| {
        let source = format!("int main() {{ int a[9], i, m; if ({condition}) m = 0; }}");
        variants(&C, &source).iter().any(|variant| variant.contains("(void)(--"))
    };
    assert!(spoils("a[i] > m") && !spoils("a[i++] > m") && !spoils("f(i) > m"));
}

/// The changed line of each mutant that may repair `source`.
fn repaired_lines(
    language: &'static dyn Language,
    source: &str,
    mismatch: Mismatch,
) -> Vec<String> {
    let file = SourceFile::parse("source".into(), language, source.into()).unwrap();
    let lines =
        repairs(&file, &mismatch, |_| true).into_iter().map(|mutant| mutant.new_line(&file).1);
    lines.map(|line| String::from_utf8(line).unwrap()).collect()
}

#[test]
fn the_usual_mistakes_in_c_have_a_repair() {
    let source = "void main() {\nint n, sum;\nscanf(\"%d\", n);\nif (n = 1);\nsum =+ n;\n}";
    let lines = repaired_lines(&C, source, Mismatch::default());
    for fixed in ["int main", "sum = 0;", "long long n", "&n)", "(n == 1)", "sum += n"] {
        assert_some_has(&lines, &[fixed]);
    }
    assert!(lines.contains(&"if (n = 1)".to_owned()));
}

#[test]
fn a_repair_uses_only_its_own_languages_operators() {
    let in_c = repaired_lines(&C, "int f(int a) { return a / 7 & 3; }", Mismatch::default());
    let in_python = repaired_lines(&Python, "a = 1\nb = a / 7 & 3\n", Mismatch::default());
    assert_some_has(&in_c, &["&& 3"]);
    assert_some_has(&in_python, &["a // 7"]);
    assert!(!in_c.concat().contains("//") && !in_python.concat().contains("&&"));
}

#[test]
fn a_python_return_may_move_behind_its_loop_and_a_text_may_follow_the_answer() {
    let source = "def f(a):\n    for x in a:\n        print('Sum')\n        return x\n";
    let mismatch =
        Mismatch { expected: "Total".into(), actual: "Sum".into(), ..Mismatch::default() };
    let lines = repaired_lines(&Python, source, mismatch);
    assert!(lines.contains(&"    return x".to_owned()));
    assert_some_has(&lines, &["print('Total')"]);
}

#[test]
fn every_mutant_changes_one_line_and_no_two_are_the_same() {
    let source = "int main() {\nint a[20], n = 0;\nwhile (n < 20) a[n++] = 2 * n;\nreturn 0;\n}";
    let all = variants(&C, source);
    let changed = |text: &String| text.lines().zip(source.lines()).filter(|(a, b)| a != b).count();
    assert!(all.len() > 20 && all.iter().all(|text| changed(text) == 1));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&all).len(), all.len());
}

#[test]
fn a_text_is_reworded_wherever_it_stands_but_a_format_for_reading_is_not_printed_text() {
    let source = r#"int main() { string answer = "Yse";
        while (scanf("%d", &n) == 1) { cout << answer; } }"#;
    let file = SourceFile::parse("source".into(), &CPP, source.into()).unwrap();
    let mismatch = Mismatch { expected: "Yes".into(), actual: "Yse".into(), ..Mismatch::default() };
    let texts: Vec<_> =
        repairs(&file, &mismatch, |_| true).into_iter().map(|it| it.replacement).collect();
    let has = |text: &str| texts.iter().any(|it| it == text);
    assert!(has(r#""Yes""#) && has(r#""%lld""#) && !has(r#""%d\n""#), "{texts:?}");
}
