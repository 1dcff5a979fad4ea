//! Reads one sentence. It is understood if only filler words are left once its phrases and its
//! relations are taken out.

use super::Fact;
use super::formulas::{self, without_dots};
use super::meaning::{Meaning, facts, subjects_of};
use super::phrases::{marks, phrases_in};
use crate::base::text::LazyRegex;
use crate::input::statement::layout::Layout;
use crate::input::statement::text::{Piece, Relation, Sentence, Term};

static FILLER: LazyRegex = LazyRegex::new(concat!(
    r"[§¤]\d+|\b(?:a|an|the|is|are|be|all|each|every|any|of|in|and|for|it|that|given|",
    r"inputs?|values?|",
    r"numbers?|integers?|strings?|characters?|letters?|english|latin|alphabets?|",
    r"consist(?:s|ing)?|only|",
    r"inclusive|guaranteed|pairwise|graph|undirected|edges|forms?|pairs?|elements?|",
    r"over|across|test|",
    r"cases?|single|file|one|either|both|contains?|composed|from|other|with|here|also|",
    r"additionally|",
    r"these|real|sequence|whose|have|has|to|testcases|tests|words|total|set|this|",
    r"initial|tuples?|points|represents?|holds|query|queries)\b|",
    r"入力|される|与えられる|すべて|全て|整数|文字列|からなる|である|です|グラフ|",
    r"いずれか|それぞれ|互いに|",
    r"テストケース|について|における|に含まれる|のみ|無向|",
    r"[値数はのがでをつ相各中、。]|[\s.,:;()—-]"
));
/// With these words, a relation holds only at times, or not at all.
static CONDITIONAL: LazyRegex = LazyRegex::new(concat!(
    r"\b(?:if|or|when|unless|otherwise|not|may|might|adjacent|consecutive|",
    r"neighbou?ring|exists?|some|least one|no)\b|⇒|なら|とき|場合|",
    r"または|存在"
));
static ABOUT_TEXT: LazyRegex = LazyRegex::new("string|word|letter|character|digit|文字");
/// Any other sentence in a section on the input is taken for a constraint.
static ABOUT_LINES: LazyRegex = LazyRegex::new(concat!(
    r"\b(?:lines?|test ?cases?|tests|follow|descri|denot|numbered|indexed|input|quer|",
    r"separated|",
    r"represent|mean|operation)"
));
/// The word before a noun, as in "non-zero integers", and the words there that restrict nothing.
static ADJECTIVE: LazyRegex = LazyRegex::new(r"([a-z-]+) (?:integers?|numbers|string) §");
static PLAIN: LazyRegex = LazyRegex::new(concat!(
    r"^(?:two|three|four|five|six|seven|eight|\S*separated|contain\w*|exactly|follows?|by|",
    r"holds?|more|next|first|second|original|space)$"
));
static ANY_TWO: LazyRegex =
    LazyRegex::new(r"\bif (¤\d+) (?:, )?(?:then )?|(¤\d+) (?:ならば?|のとき|⇒) ");
/// Sentences that describe the lines also say what the values mean. Only these words restrict them.
static RESTRICTING: LazyRegex = LazyRegex::new(concat!(
    r"guarante|\b(?:assume|exactly [^§]\w*|at least|at most|no|not|never|always|must|",
    r"exceeds?|sorted|",
    r"odd|even|regular|balanced|convex|polygon|binary|coprime|one of which|palindrom\w+|",
    r"increasing|decreasing|divisible|valid|correct|ensured?)\b|保証"
));

pub(crate) struct Reading {
    pub facts: Vec<Fact>,
    pub is_understood: bool,
    /// Whether what was not understood seems to restrict the input.
    pub seems_to_restrict: bool,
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
        let mut subjects = subjects_of(*meaning, subjects, layout);
        // A road or a list has a length too, which is no reason to take its numbers for text.
        if matches!(meaning, Meaning::Length(_)) && !ABOUT_TEXT.is_match(&sentence.template) {
            subjects
                .retain(|it| layout.meant_by(it).iter().all(|id| layout.variables[*id].is_text));
        }
        let only_describes = matches!(meaning, Meaning::Length([Relation::Equal]));
        facts(*meaning, terms, &subjects, is_over_cases).or(only_describes.then(Vec::new))
    });
    let parts: Vec<_> = of_phrases.chain(sentence.pieces_in(&relations).map(of_formula)).collect();
    let is_whole =
        parts.iter().all(Option::is_some) && !sentence.pieces_in(&rest).any(has_operator);
    // A word far behind the relations belongs to a remark on what the values mean.
    let has_phrase = parts[..found.len()].iter().flatten().any(|facts| !facts.is_empty());
    let end = rest.rfind('¤').filter(|_| !has_phrase).map_or(rest.len(), |last| last + 12);
    let mut is_conditional = CONDITIONAL.is_match(&rest[..rest.floor_char_boundary(end)])
        && !parts.is_empty()
        && !found.iter().any(|it| matches!(it.0, Meaning::Letters(_)));
    let mut facts: Vec<_> = parts.into_iter().flatten().flatten().collect();
    if let Some(joined) = formulas::either(&facts, &named).filter(|_| rest.contains("or ")) {
        (facts, is_conditional, rest) = (joined, false, rest.replace(" or ", " "));
    }
    // A bound that holds only at times can still stand in for one that is missing.
    facts.retain(|fact| !is_conditional || matches!(fact, Fact::Implied(..)));
    let is_understood = is_whole && !is_conditional && is_filler(&rest);
    Reading {
        facts,
        is_understood,
        seems_to_restrict: !is_whole
            || !is_understood && !ABOUT_LINES.is_match(&sentence.template)
            || ADJECTIVE
                .captures_iter(&rest)
                .any(|it| !is_filler(&it[1]) && !PLAIN.is_match(&it[1]))
            || RESTRICTING.is_match(&rest)
            || is_conditional,
    }
}

fn is_filler(text: &str) -> bool {
    FILLER.replace_all(text, "").is_empty()
}

/// Whether it is a formula with a relation that is not known here.
fn has_operator(piece: &Piece) -> bool {
    const RELATIONS: [&str; 6] = ["\\equiv", "≡", "\\nmid", "\\notin", "\\subset", "\\perp"];
    let Piece::Formula(_, tokens) = piece else { return false };
    tokens.iter().any(|token| RELATIONS.iter().any(|it| token.text.starts_with(it)))
}

fn members(term: &Term) -> Vec<Term> {
    if let Term::Tuple(terms) = term { terms.clone() } else { vec![term.clone()] }
}
