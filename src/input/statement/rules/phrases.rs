//! The phrases that statements use for constraints, in English and in Japanese.
//!
//! A pattern is matched against a sentence's template, where `§` is a formula and `«` literal text.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::meaning::Meaning;
use crate::base::text::regex;
use crate::input::statement::text::{Relation, Sentence, Term};

const BETWEEN: &[Relation] = &[Relation::AtLeast, Relation::AtMost];

/// Earlier rows go first. `§` and `«` match a mark with its number, and `≤` the words for "at
/// most".
const PHRASES: &[(&str, Meaning)] = &[
    (
        concat!(
            r"(?:for|in) (?:each |the |all )?(?:quer\w+ )?(?:of )?(?:the )?(?:type|format)s? ",
            r"(?:(?:§|«)(?:, |and |or )?)*(?:quer\w+ )?|^type (?:§|«)"
        ),
        Meaning::Nothing,
    ),
    (
        concat!(
            r"(?:integers?|numbers?) (?:such that|satisfying)|if provided|not necessarily ",
            r"(?:\w+ )+?"
        ),
        Meaning::Nothing,
    ),
    (
        concat!(
            r"(?:sum of (?:the )?lengths|total length) of (?:all )?(?:the )?",
            r"(?:strings )?(§)[^§¤]*?≤(§)"
        ),
        Meaning::TotalLength,
    ),
    (
        concat!(
            r"(?:sum|total) (?:of )?(?:all )?(?:the )?(?:values (?:of )?)?(§(?:(?:, |and |",
            r"the |sum |of )+§)*)(?:\w+ all §)?[^§¤]*?≤(§)"
        ),
        Meaning::Total,
    ),
    (r"(§)の(?:総和|合計|和)は (§)(?:以下|を超えない)", Meaning::Total),
    (
        concat!(
            r"(?:≤|exactly |with )(§|\w+ )(?:digits?|decimal places?) (?:after the decimal",
            r"(?: point)?)?"
        ),
        Meaning::Decimals,
    ),
    (
        concat!(
            r"lengths? (?:of (?:the |each )?(?:string |word )?§?|is |are )*(?:between|",
            r"from) (§)(?:and|to) (§)"
        ),
        Meaning::Length(BETWEEN),
    ),
    (r"lengths? (?:of |is )?at least (§)and at most (§)", Meaning::Length(BETWEEN)),
    (r"(?:between|from) (§)(?:and|to) (§)(?:characters|letters)", Meaning::Length(BETWEEN)),
    (r"長さ[がは]? (§)以上 (§)以下", Meaning::Length(BETWEEN)),
    (
        r"lengths? (?:of (?:the |each )?(?:string |word )?§?|is )*≤(§)",
        Meaning::Length(&[Relation::AtMost]),
    ),
    (r"consist\w* of ≤(§)", Meaning::Length(&[Relation::AtMost])),
    (r"length of (?:the )?(?:string )?§is (?:exactly )?(§)", Meaning::Length(&[Relation::Equal])),
    (
        concat!(
            r"(?:string|word) §?(?:, )?(?:consisting )?of (?:exactly )?(§)(?:low|upp|char|let|",
            r"dig|small|cap)"
        ),
        Meaning::Length(&[Relation::Equal]),
    ),
    (
        r"(?:lengths? (?:of |is )?(?:exactly )?|長さ[がは]? )(§)(?:[^ia]|$|an|it)",
        Meaning::Length(&[Relation::Equal]),
    ),
    (r"(§)(?:- )?(?:character|letter) string", Meaning::Length(&[Relation::Equal])),
    (r"(?:between|from) (§)(?:and|to|through) (§)|(§)以上 (§)以下", Meaning::Value(BETWEEN)),
    (r"≤(§)(?:by|in) (?:their )?absolute values?", Meaning::Magnitude),
    (r"not exceeding (§)", Meaning::Value(&[Relation::AtMost])),
    (r"non-?empty|空でない", Meaning::NotEmpty),
    (r"non-?negative|非負", Meaning::AtLeast(0)),
    (r"\bpositive|正の?整数", Meaning::AtLeast(1)),
    (r"lower-? ?case|small (?:english|latin)|英小文字", Meaning::Letters("a-z")),
    (r"upper-? ?case|capital|英大文字", Meaning::Letters("A-Z")),
    (r"binary string", Meaning::Letters("01")),
    (r"(?:of|and|or) digits|数字", Meaning::Letters("0-9")),
    (r"((?:«(?:, |、 |or |and |\S*(?:または|と|か|および) )*)+)", Meaning::OneOf),
    (r"(?:is|are|either|は) (§(?:, )?(?:or|または|か) §)", Meaning::OneOf),
    (
        concat!(
            r"(?:no|not contain|not have|without) (?:any )?(?:self-?loops|loops) (?:,|and|or|",
            r"nor) (?:no )?(?:multi-?edges|(?:multiple|parallel) edges)"
        ),
        Meaning::Graph("simple"),
    ),
    (
        concat!(
            r"(?:no|not contain|not have|without) (?:any )?(?:multi-?edges|(?:multiple|",
            r"parallel) edges) (?:,|and|or|nor) (?:no )?(?:self-?loops|loops)"
        ),
        Meaning::Graph("simple"),
    ),
    (r"\bsimple\b|単純", Meaning::Graph("simple")),
    (r"strongly connected|not connected", Meaning::Unknown),
    (r"connected (?:by|to|with|component)", Meaning::Nothing),
    (
        concat!(
            r"(?:one can |it is possible to )(?:travel|get|go|reach) (?:between any two|",
            r"(?:from )?(?:any|every) \w+ (?:from|to) (?:any|every)).*|(?:any|",
            r"every) \w+ can be reached from (?:any|every).*"
        ),
        Meaning::Graph("connected"),
    ),
    (r"\bconnected\b|連結", Meaning::Graph("connected")),
    (r"\btree\b|木", Meaning::Graph("tree")),
    (r"\bacyclic\b|\bdag\b", Meaning::Graph("acyclic")),
    (r"\bdirected\b|有向", Meaning::Graph("directed")),
    (
        concat!(
            r"permutation(?: of (?:the )?(?:integers |numbers )?(?:length )?§)?|(?:§の)?順列|",
            r"§を並[びべ]替え"
        ),
        Meaning::Permutation,
    ),
    (r"\b(?:distinct|different|unique)\b|異な[るり]", Meaning::Distinct),
    (r"non-?decreasing(?: order)?|ascending(?: order)?", Meaning::Option("sorted")),
    (r"non-?increasing(?: order)?", Meaning::Option("descending")),
    (r"(?:strictly )?\bincreasing order", Meaning::Increasing),
    (r"\bprime\b|素数", Meaning::Option("prime")),
    (r"\bis (?:an )?even\b|偶数", Meaning::Remainder(0)),
    (r"\bis (?:an )?odd\b|奇数", Meaning::Remainder(1)),
];

const AT_MOST: &str = concat!(
    r"(?:at most|(?:does not|doesn't|do not|don't|will not|won't|not) exceed(?:ing)?|",
    r"(?:no|not) (?:more|greater) than|less than or equal to|up to) "
);

static PATTERNS: LazyLock<Vec<(Regex, Meaning)>> = LazyLock::new(|| {
    let expanded = |pattern: &str| {
        let marked =
            pattern.replace("[^§¤]", "\0").replace('§', r"(?:§\d+ )").replace('«', r"(?:«\d+ )");
        regex(&marked.replace('≤', AT_MOST).replace('\0', "[^§¤]"))
    };
    PHRASES.iter().map(|(pattern, meaning)| (expanded(pattern), *meaning)).collect()
});
/// What a phrase means, and the terms in each group of its pattern.
type Phrase = (Meaning, Vec<Vec<Term>>);

/// Takes the phrases out of a sentence, and also returns the rest of its template.
pub(super) fn phrases_in(sentence: &Sentence) -> (Vec<Phrase>, String) {
    let (mut rest, mut found) = (sentence.template.clone(), Vec::new());
    for (pattern, meaning) in &*PATTERNS {
        while let Some(captures) = pattern.captures(&rest) {
            let groups: Vec<_> = captures.iter().skip(1).flatten().collect();
            found
                .push((*meaning, groups.iter().map(|it| sentence.terms_in(it.as_str())).collect()));
            let (mut whole, mut kept) =
                (captures.get(0).map_or(0..rest.len(), |it| it.range()), " ".to_owned());
            // In "the length of S is N", `S` stays as the subject. So do the words after `N`.
            if let (Meaning::Length(_), [first, ..], [.., last]) =
                (meaning, &groups[..], &groups[..])
            {
                (whole.end, kept) =
                    (last.end(), format!(" {} ", marks(&rest[whole.start..first.start()], '§')));
            }
            rest.replace_range(whole, &kept);
        }
    }
    (found, rest)
}

pub(super) fn marks(template: &str, sign: char) -> String {
    template.split(' ').filter(|it| it.starts_with(sign)).collect::<Vec<_>>().join(" ")
}
