//! Reads what a part of a sentence may say about a line, as in "each of the next n lines contains
//! two integers x and y".

use crate::input::statement::rules::Wording;
use crate::input::statement::text::{Piece, Sentence, Term, number_in};

/// It splits a clause into what it says about lines, and what they hold.
static VERB: Wording = Wording::new(concat!(
    r"\b(?:contain(?:s|ing)?|consists? of|consisting of|ha(?:s|ve)|holds?|gives?|comes?|",
    r"there (?:is|are|will be)|(?:you are|you're|is|are) given|(?:begins?|starts?) with|",
    r"(?:described|characterized|denoted|represented|given) (?:by|as|with)) "
));
static LINE: Wording = Wording::new(
    r"\b(?:lines?|input|of them|test ?case|rows?|second string|quer(?:y|ies)|description)\b",
);
/// A clause without a known verb still brings in the numbers that it names and bounds.
static DECLARATION: Wording = Wording::new(r"(?:§|\w+ )?(?:integers?|numbers) §.*¤");
static NEXT_CLAUSE: Wording = Wording::new(concat!(
    r"(?:,|and|;) (?:(?:in |on )?(?:the )?(?:second|third|fourth|next|last) line|",
    r"(?:then|followed by) (?:follow )?§lines)"
));
static ORDINAL: Wording = Wording::new(r"\b(?:{ordinal}|last |final |next line )");
static NEW_LINE: Wording = Wording::new(r"^(?:\w+ ){0,3}(?:{ordinal}|last |final |next )line ");
static EACH_LINE: Wording = Wording::new(r"\b(?:each|every|ith)\b");
static MANY_LINES: Wording = Wording::new(concat!(
    r"({amount})(?:\w+ )?(?:lines|rows|queries|edges|strings follow)\b|",
    r"(?:next|following|follows?) (§)(?:line\b|$|describe|contain)"
));
static CASES: Wording = Wording::new(
    r"(?:number|amount) of (?:the )?(?:input )?(?:test|input data|data ?sets|sets of|cases)",
);
static BRACKETS: Wording = Wording::new(r"\( [^()]*\) ");
/// A remark in brackets, or what follows the names and says what they mean.
static REMARK: Wording = Wording::new(concat!(
    r"\( [^()]*\) |(?:— |- |\b(?:where|denoting|representing|describing|which|meaning|",
    r"indicating|showing|satisfying|such that)\b).*"
));
static COUNTED: Wording = Wording::new(concat!(
    r"^(?:[\w-]+ )*?({amount})(?:[a-z-]+ |, ){0,4}?",
    r"(?:integers?|numbers?|characters?|letters?|symbols|digits|elements|strings|words|values)\b"
));
static STRING: Wording = Wording::new(r"\b(?:string|word|sequence|letter|character|name)s?\b");
static LENGTH: Wording = Wording::new(r"\b(?:of (?:length|size)|consisting|with|of §).*");

/// One guess at what a line holds.
pub(super) enum Content {
    /// The line holds the new variables among these terms, but no more than this number of them.
    Values(Vec<Term>, usize),
    /// The line holds an array of this length. The array gets the first of the names that is new.
    Array(Term, Vec<Term>),
    /// The line holds an array whose length is the first number of the input or of its test case.
    List(Vec<Term>),
    /// A string with no name.
    Text,
}

pub(super) struct Clause {
    /// The text of its sentence.
    pub text: String,
    /// The most likely first.
    pub contents: Vec<Content>,
    /// The variables that it names outside remarks.
    pub names: Vec<Term>,
    /// How many lines it speaks of.
    pub lines: Option<Term>,
    /// It speaks of one certain line, and not of each of some lines.
    pub is_one_line: bool,
    /// It has the form of a sentence that says what a line holds.
    pub declares: bool,
    pub counts_cases: bool,
}

/// A sentence may leave it to the `next` one to name its values.
pub(super) fn clauses(sentence: &Sentence, next: Option<&Sentence>) -> Vec<Clause> {
    let template = &sentence.template;
    let cuts = NEXT_CLAUSE.find_iter(template).map(|it| it.start());
    let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([template.len()]).collect();
    let next = next.filter(|it| !NEW_LINE.is_match(&it.template));
    let later = next
        .map(|it| [named(it, &BRACKETS.replace_all(&it.template, "")), bounded(it, &it.template)]);
    let later = later.unwrap_or_default().concat();
    cuts.windows(2).map(|it| clause(sentence, &template[it[0]..it[1]], &later)).collect()
}

fn clause(sentence: &Sentence, template: &str, later: &[Term]) -> Clause {
    let verb = VERB.find_iter(template).find(|verb| LINE.is_match(&template[..verb.start()]));
    let split = verb.map(|it| it.end()).or_else(|| Some(DECLARATION.find(template)?.start()));
    let subject = &template[..split.unwrap_or(template.len())];
    // In "a number n is given", the verb comes last.
    let object = &template[split.filter(|at| template.len() > at + 2).unwrap_or(0)..];
    let counted = |part| {
        let found = MANY_LINES.captures(part)?;
        sentence.terms_in(found.get(1).or(found.get(2))?.as_str()).pop()
    };
    let plain = REMARK.replace_all(object, "");
    let is_possible = split.is_some() || LINE.is_match(template) || template.contains('¤');
    let parts = [&*plain, &*BRACKETS.replace_all(object, "")];
    Clause {
        text: sentence.text.clone(),
        contents: if is_possible { contents(sentence, object, parts, later) } else { Vec::new() },
        names: named(sentence, &LENGTH.replace(&plain, "")),
        lines: counted(subject).or_else(|| counted(&plain)),
        is_one_line: ORDINAL.is_match(subject) && !EACH_LINE.is_match(subject),
        declares: split.is_some(),
        counts_cases: CASES.is_match(template),
    }
}

/// `parts` are the `object` without its remarks, and without those in brackets only.
fn contents(sentence: &Sentence, object: &str, parts: [&str; 2], later: &[Term]) -> Vec<Content> {
    let (mut contents, mut fallbacks) = (Vec::new(), Vec::new());
    let in_relations = bounded(sentence, object);
    let count_in = |part: &str| {
        let found = COUNTED.captures(part).filter(|it| !it[0].ends_with("the number"))?;
        Some((sentence.terms_in(&found[1]).pop()?, found.get(0)?.end()))
    };
    // What looks like a count may be the name of a string, as in "s of lowercase letters".
    let uncounted = parts.map(|part| (part, None));
    for (part, counted) in parts.map(|part| (part, count_in(part))).into_iter().chain(uncounted) {
        let is_string = STRING.is_match(part) && counted.is_none();
        let rest = &part[counted.as_ref().map_or(0, |it| it.1)..];
        let terms =
            named(sentence, &if is_string { LENGTH.replace(rest, "") } else { rest.into() });
        let count = counted.map(|(count, _)| count);
        let fixed = count.as_ref().and_then(Term::constant).map(|it| it as usize);
        let names = [&terms[..], &in_relations, later].concat();
        if let Some(dots) = terms.iter().position(|it| *it == Term::Dots) {
            contents.extend([usize::MAX, dots + 2].map(|it| Content::Values(terms.clone(), it)));
        }
        match (count, fixed) {
            (Some(count), None) => contents.push(Content::Array(count, names)),
            (count, _) => {
                let most = fixed.unwrap_or(1);
                contents.extend([usize::MAX, most].map(|it| Content::Values(terms.clone(), it)));
                fallbacks.push(Content::Values(
                    [&terms[..], &in_relations].concat(),
                    fixed.unwrap_or(usize::MAX),
                ));
                fallbacks.extend(fixed.map(|most| Content::Values(names.clone(), most)));
                fallbacks.extend(count.filter(|_| most > 1).map(|it| Content::Array(it, names)));
            }
        }
        fallbacks.extend(is_string.then_some(Content::Text));
    }
    contents.extend(fallbacks);
    contents.push(Content::Values(in_relations.clone(), usize::MAX));
    contents.push(Content::List([&named(sentence, parts[0])[..], &in_relations, later].concat()));
    contents
}

/// The variables and the dots that stand in `part` outside relations.
fn named(sentence: &Sentence, part: &str) -> Vec<Term> {
    let marks = part.split(' ').filter(|word| number_in(word).is_none() && !word.starts_with('¤'));
    let terms = sentence.terms_in(&Vec::from_iter(marks).join(" "));
    terms.iter().flat_map(Term::members).filter(is_candidate).collect()
}

/// The variables in the relations of `part`.
fn bounded(sentence: &Sentence, part: &str) -> Vec<Term> {
    let terms = sentence.pieces_in(part).flat_map(|piece| match piece {
        Piece::Formula(Some(formula), _) if !formula.links.is_empty() => &formula.terms[..],
        _ => &[],
    });
    terms.flat_map(Term::variables).filter(|it| !super::is_index(it)).cloned().collect()
}

fn is_candidate(term: &Term) -> bool {
    matches!(term, Term::Variable(..) | Term::Dots)
}
