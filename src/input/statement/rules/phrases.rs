//! The phrases that statements use for constraints, in English and in Japanese.
//!
//! A pattern is matched against a sentence's template, where `§` is a formula and `«` literal text.
//! A sentence is understood if only filler words are left once its phrases are taken out.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::Fact;
use super::formulas::{self, one_of, without_dots};
use crate::base::text::{LazyRegex, regex};
use crate::input::statement::layout::{Layout, Variable};
use crate::input::statement::text::{Piece, Relation, Sentence, Term};


#[derive(Clone, Copy)]
enum Meaning {
    /// Words that restrict nothing.
    Nothing,
    /// Words that a later row would misread.
    Unknown,
    Magnitude,
    /// The term, and the limit on its sum.
    Total,
    TotalLength,
    /// Each group in the pattern is a bound on the length, with this relation.
    Length(&'static [Relation]),
    Value(&'static [Relation]),
    AtLeast(i64),
    NotEmpty,
    Letters(&'static str),
    OneOf,
    Decimals,
    Remainder(i64),
    Option(&'static str),
    Distinct,
    Permutation,
    Graph(&'static str),
}

const BETWEEN: &[Relation] = &[Relation::AtLeast, Relation::AtMost];

/// Earlier rows go first. `§` and `«` match a mark with its number, and `≤` the words for "at most".
const PHRASES: &[(&str, Meaning)] = &[
    (r"(?:for|in) (?:each |the |all )?(?:quer\w+ )?(?:of )?(?:the )?(?:type|format)s? (?:(?:§|«)(?:, |and |or )?)*(?:quer\w+ )?|^type (?:§|«)", Meaning::Nothing),
    (r"(?:integers?|numbers?) (?:such that|satisfying)|if provided|not necessarily (?:\w+ )+?", Meaning::Nothing),
    (r"(?:sum of (?:the )?lengths|total length) of (?:all )?(?:the )?(?:strings )?(§)[^§¤]*?≤(§)", Meaning::TotalLength),
    (r"(?:sum|total) of (?:all )?(?:the )?(?:values (?:of )?)?(§(?:(?:, |and |the |sum of )+§)*)(?:\w+ all §)?[^§¤]*?≤(§)", Meaning::Total),
    (r"(§)の(?:総和|合計|和)は (§)(?:以下|を超えない)", Meaning::Total),
    (r"(?:≤|exactly |with )(§|\w+ )(?:digits?|decimal places?) (?:after the decimal(?: point)?)?", Meaning::Decimals),
    (r"lengths? (?:of (?:the |each )?(?:string |word )?§?|is |are )*(?:between|from) (§)(?:and|to) (§)", Meaning::Length(BETWEEN)),
    (r"lengths? (?:of |is )?at least (§)and at most (§)", Meaning::Length(BETWEEN)),
    (r"(?:between|from) (§)(?:and|to) (§)(?:characters|letters)", Meaning::Length(BETWEEN)),
    (r"長さ[がは]? (§)以上 (§)以下", Meaning::Length(BETWEEN)),
    (r"lengths? (?:of (?:the |each )?(?:string |word )?§?|is )*≤(§)", Meaning::Length(&[Relation::AtMost])),
    (r"consist\w* of ≤(§)", Meaning::Length(&[Relation::AtMost])),
    (r"length of (?:the )?(?:string )?§is (?:exactly )?(§)", Meaning::Length(&[Relation::Equal])),
    (r"(?:string|word) §?(?:, )?(?:consisting )?of (?:exactly )?(§)(?:low|upp|char|let|dig|small|cap)", Meaning::Length(&[Relation::Equal])),
    (r"(?:lengths? (?:of |is )?(?:exactly )?|長さ[がは]? )(§)(?:[^ia]|$|an|it)", Meaning::Length(&[Relation::Equal])),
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
    (r"(?:no|not contain|not have|without) (?:any )?(?:self-?loops|loops) (?:,|and|or|nor) (?:no )?(?:multi-?edges|(?:multiple|parallel) edges)", Meaning::Graph("simple")),
    (r"(?:no|not contain|not have|without) (?:any )?(?:multi-?edges|(?:multiple|parallel) edges) (?:,|and|or|nor) (?:no )?(?:self-?loops|loops)", Meaning::Graph("simple")),
    (r"\bsimple\b|単純", Meaning::Graph("simple")),
    (r"strongly connected|not connected", Meaning::Unknown),
    (r"connected (?:by|to|with|component)", Meaning::Nothing),
    (r"(?:one can |it is possible to )(?:travel|get|go|reach) (?:between any two|(?:from )?(?:any|every) \w+ (?:from|to) (?:any|every)).*|(?:any|every) \w+ can be reached from (?:any|every).*", Meaning::Graph("connected")),
    (r"\bconnected\b|連結", Meaning::Graph("connected")),
    (r"\btree\b|木", Meaning::Graph("tree")),
    (r"\bacyclic\b|\bdag\b", Meaning::Graph("acyclic")),
    (r"\bdirected\b|有向", Meaning::Graph("directed")),
    (r"permutation(?: of (?:the )?(?:integers |numbers )?(?:length )?§)?|(?:§の)?順列|§を並[びべ]替え", Meaning::Permutation),
    (r"\b(?:distinct|different|unique)\b|異な[るり]", Meaning::Distinct),
    (r"non-?decreasing|ascending", Meaning::Option("sorted")),
    (r"non-?increasing", Meaning::Option("descending")),
    (r"\bprime\b|素数", Meaning::Option("prime")),
    (r"\bis (?:an )?even\b|偶数", Meaning::Remainder(0)),
    (r"\bis (?:an )?odd\b|奇数", Meaning::Remainder(1)),
];

const AT_MOST: &str = r"(?:at most|(?:does not|doesn't|do not|don't|will not|won't|not) exceed(?:ing)?|(?:no|not) (?:more|greater) than|less than or equal to|up to) ";

static PATTERNS: LazyLock<Vec<(Regex, Meaning)>> = LazyLock::new(|| {
    let expanded = |pattern: &str| {
        let marked = pattern.replace("[^§¤]", "\0").replace('§', r"(?:§\d+ )").replace('«', r"(?:«\d+ )");
        regex(&marked.replace('≤', AT_MOST).replace('\0', "[^§¤]"))
    };
    PHRASES.iter().map(|(pattern, meaning)| (expanded(pattern), *meaning)).collect()
});
static FILLER: LazyRegex = LazyRegex::new(concat!(
    r"[§¤]\d+|\b(?:a|an|the|is|are|be|all|each|every|any|of|in|and|for|it|that|given|inputs?|values?|",
    r"numbers?|integers?|strings?|characters?|letters?|english|latin|alphabets?|consist(?:s|ing)?|only|",
    r"inclusive|guaranteed|pairwise|graph|undirected|edges|forms?|pairs?|elements?|over|across|test|",
    r"cases?|single|file|one|either|both|contains?|composed|from|other|with|here|also|additionally|",
    r"these|real|sequence|whose|have|has|to|testcases|tests|words|total|set|this|initial|tuples?|points|represents?|holds|query|queries)\b|",
    r"入力|される|与えられる|すべて|全て|整数|文字列|からなる|である|です|グラフ|いずれか|それぞれ|互いに|",
    r"テストケース|について|における|に含まれる|のみ|無向|[値数はのがでをつ相各中、。]|[\s.,:;()—-]"
));
/// With these words, a relation holds only at times, or not at all.
static CONDITIONAL: LazyRegex = LazyRegex::new(r"\b(?:if|or|when|unless|otherwise|exists?|some|least one|no)\b|⇒|なら|とき|場合|または|存在");
static ANY_TWO: LazyRegex = LazyRegex::new(r"\bif (¤\d+) (?:, )?(?:then )?|(¤\d+) (?:ならば?|のとき|⇒) ");
/// Sentences that describe the lines also say what the values mean. Only these words restrict them.
static RESTRICTING: LazyRegex = LazyRegex::new(concat!(
    r"guarante|\b(?:assume|exactly [^§]\w*|at least|at most|no|not|never|always|must|exceeds?|sorted|",
    r"increasing|decreasing|divisible|valid|correct|ensured?)\b|保証"
));

pub(crate) struct Reading {
    pub facts: Vec<Fact>,
    pub is_understood: bool,
    /// Whether what was not understood seems to restrict the input.
    pub seems_to_restrict: bool,
}

/// Takes the phrases out of a sentence. Returns each with the terms of its groups, and the rest.
fn phrases_in(sentence: &Sentence) -> (Vec<(Meaning, Vec<Vec<Term>>)>, String) {
    let (mut rest, mut found) = (sentence.template.clone(), Vec::new());
    for (pattern, meaning) in &*PATTERNS {
        while let Some(captures) = pattern.captures(&rest) {
            let groups: Vec<_> = captures.iter().skip(1).flatten().collect();
            found.push((*meaning, groups.iter().map(|it| sentence.terms_in(it.as_str())).collect()));
            let (mut whole, mut kept) = (captures.get(0).map_or(0..rest.len(), |it| it.range()), " ".to_owned());
            // In "the length of S is N", `S` stays as the subject. So do the words after `N`.
            if let (Meaning::Length(_), [first, ..], [.., last]) = (meaning, &groups[..], &groups[..]) {
                (whole.end, kept) = (last.end(), format!(" {} ", marks(&rest[whole.start..first.start()], '§')));
            }
            rest.replace_range(whole, &kept);
        }
    }
    (found, rest)
}

fn marks(template: &str, sign: char) -> String {
    template.split(' ').filter(|it| it.starts_with(sign)).collect::<Vec<_>>().join(" ")
}

/// `topic` is what the sentence is about if it names no variable.
pub(crate) fn read(sentence: &Sentence, layout: &Layout, topic: &[Term]) -> Reading {
    let (found, mut rest) = phrases_in(sentence);
    let of_formula = |piece: &Piece| match piece {
        Piece::Formula(Some(formula), _) => formulas::facts(formula, layout),
        // `2^{17} (= 131072)` only spells a number out.
        Piece::Formula(None, tokens) if tokens[0].is("=") => Some(Vec::new()),
        _ => None,
    };
    // "If i ≠ j, then …" is no real condition.
    if let Some(captures) = ANY_TWO.captures(&rest)
        && sentence.pieces_in(&captures[0]).all(|it| of_formula(it).is_some_and(|it| it.is_empty()))
    {
        rest = rest.replace(&captures[0], " ");
    }
    let (relations, named) = (marks(&rest, '¤'), sentence.terms_in(&marks(&rest, '§')));
    let mut subjects = without_dots(&named.iter().flat_map(members).collect::<Vec<_>>());
    subjects.retain(|term| !layout.meant_by(term).is_empty());
    let subjects = if subjects.is_empty() { topic } else { &subjects };
    let is_over_cases = sentence.template.contains("test") || sentence.template.contains("テスト");
    let of_phrases = found.iter().map(|(meaning, terms)| {
        facts(*meaning, terms, &subjects_of(*meaning, subjects, layout), is_over_cases)
    });
    let parts: Vec<_> = of_phrases.chain(sentence.pieces_in(&relations).map(of_formula)).collect();
    let is_whole = parts.iter().all(Option::is_some);
    let mut is_conditional = CONDITIONAL.is_match(&rest) && !parts.is_empty() && !found.iter().any(|it| matches!(it.0, Meaning::Letters(_)));
    let mut facts: Vec<_> = parts.into_iter().flatten().flatten().collect();
    if let Some(joined) = formulas::either(&facts, &named).filter(|_| rest.contains("or ")) {
        (facts, is_conditional, rest) = (joined, false, rest.replace(" or ", " "));
    }
    // A bound that holds at times is kept: it can make inputs fewer, but not illegal.
    facts.retain(|fact| !is_conditional || !matches!(fact, Fact::Relation(_, Relation::Equal, _)));
    let around_relations = rest.rfind('¤').map_or("", |last| &rest[..rest.floor_char_boundary(last + 8)]);
    Reading {
        facts,
        is_understood: is_whole && !is_conditional && FILLER.replace_all(&rest, "").is_empty(),
        seems_to_restrict: !is_whole || RESTRICTING.is_match(&rest) || is_conditional && CONDITIONAL.is_match(around_relations),
    }
}

/// What a phrase is about. In "n lowercase letters c_i", that is not the count.
fn subjects_of(meaning: Meaning, named: &[Term], layout: &Layout) -> Vec<Term> {
    let all = |test: fn(&Variable) -> bool| -> Vec<_> {
        layout.variables.iter().filter(|it| test(it)).map(|it| Term::Variable(it.base.clone(), it.fixed.clone())).collect()
    };
    let is_more = |id: &usize| layout.variables[*id].has_many() || layout.variables[*id].is_text;
    let many: Vec<_> = named.iter().filter(|it| layout.meant_by(it).iter().any(is_more)).cloned().collect();
    let (texts, lists) = (all(|it| it.is_text), all(Variable::has_many));
    match meaning {
        _ if !many.is_empty() => many,
        Meaning::Letters(_) | Meaning::Length(_) | Meaning::NotEmpty if !texts.is_empty() && (named.is_empty() || texts.len() == 1) => texts,
        Meaning::OneOf if named.is_empty() => texts,
        // "All points are different" can only be about the one list that there is.
        Meaning::Distinct if named.len() < 2 && (1..=2).contains(&lists.len()) => lists,
        _ => named.to_vec(),
    }
}

fn members(term: &Term) -> Vec<Term> {
    if let Term::Tuple(terms) = term { terms.clone() } else { vec![term.clone()] }
}

/// `groups` holds the terms of each group of the pattern.
fn facts(meaning: Meaning, groups: &[Vec<Term>], subjects: &[Term], is_over_cases: bool) -> Option<Vec<Fact>> {
    let each = |fact: &dyn Fn(&Term) -> Option<Vec<Fact>>| {
        subjects.first()?;
        Some(subjects.iter().map(fact).collect::<Option<Vec<_>>>()?.concat())
    };
    let length = |term: &Term| Term::Bars(term.clone().into());
    let bounded = |term: Term, relations: &[Relation]| {
        let bound = |(relation, group): (&Relation, &Vec<Term>)| Some(Fact::Relation(term.clone(), *relation, group.first()?.clone()));
        relations.iter().zip(groups).map(bound).collect::<Option<Vec<_>>>()
    };
    let as_text = |term: &Term| Fact::Letters(term.clone(), String::new());
    match meaning {
        Meaning::Nothing => Some(Vec::new()),
        Meaning::Unknown => None,
        Meaning::Magnitude => each(&|it| bounded(length(it), &[Relation::AtMost])),
        Meaning::Total | Meaning::TotalLength => {
            let limit = groups.get(1)?.first()?;
            let summed = |it: &Term| if matches!(meaning, Meaning::Total) { it.clone() } else { length(it) };
            Some(groups[0].iter().map(|it| Fact::Total { term: summed(it), limit: limit.clone(), is_over_cases }).collect())
        }
        Meaning::Length(relations) => each(&|it| Some([vec![as_text(it)], bounded(length(it), relations)?].concat())),
        Meaning::Value(relations) => each(&|it| bounded(it.clone(), relations)),
        Meaning::AtLeast(least) => each(&|it| Some(vec![Fact::Implied(Term::number(least), 0, it.clone())])),
        Meaning::NotEmpty => each(&|it| Some(vec![Fact::Implied(Term::number(1), 0, length(it))])),
        Meaning::Letters(letters) => each(&|it| Some(vec![Fact::Letters(it.clone(), letters.to_owned())])),
        Meaning::OneOf => each(&|it| one_of(it, &groups[0])),
        Meaning::Decimals => {
            let places = usize::try_from(groups[0].first()?.constant()?).ok().filter(|it| *it < 18)?;
            each(&|it| Some(vec![Fact::Decimals(it.clone(), places)]))
        }
        Meaning::Remainder(rest) => each(&|it| {
            Some(vec![Fact::Relation(it.clone().join('%', Term::number(2)), Relation::Equal, Term::number(rest))])
        }),
        Meaning::Option(option) => each(&|it| Some(vec![Fact::Option(it.clone(), option)])),
        Meaning::Distinct => subjects.first().map(|_| vec![Fact::Distinct(subjects.to_vec())]),
        Meaning::Permutation => each(&|it| Some(vec![Fact::Permutation(it.clone())])),
        Meaning::Graph(option) => Some(vec![Fact::Graph(option)]),
    }
}
