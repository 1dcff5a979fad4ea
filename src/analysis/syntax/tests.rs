//! The faults that are put into right sources.

use super::{Dialect, SourceFile, faults};

fn variants(dialect: Dialect, source: &str) -> Vec<String> {
    let file = SourceFile::parse("source".into(), dialect, source.into()).unwrap();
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
        Dialect::C,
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
        Dialect::Cpp,
        "#define int long long
        int a[N + 5], b[100], sides[4];
        signed main() { vector<int> v; f((int)a[0] * 1LL); }",
    );
    for part in ["vector<signed>", "f(a[0] * 1LL)", "* 1)", "a[((N + 5) / 2)]", "b[50]"] {
        assert_some_has(&all, &[part]);
    }
    assert!(all.iter().all(|variant| variant.contains("sides[4]")));
    assert_some_has(&variants(Dialect::Python, "seen = [0] * 1000\n"), &["[0] * 500"]);
}

#[test]
fn a_tie_is_spoiled_only_where_reading_twice_is_harmless() {
    let spoils = |condition: &str| {
        let source = format!("int main() {{ int a[9], i, m; if ({condition}) m = 0; }}");
        variants(Dialect::C, &source).iter().any(|variant| variant.contains("(void)(--"))
    };
    assert!(spoils("a[i] > m") && !spoils("a[i++] > m") && !spoils("f(i) > m"));
}
