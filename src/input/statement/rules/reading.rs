//! Reads one sentence, and decides how much of it was understood.

use super::Fact;
use super::formulas;
use super::logic::{self, Placed};
use super::meaning::Meaning;
use super::phrases::{Phrase, Wording, marks, phrases_in};
use super::subjects::{Findings, Place, Setting};
use crate::input::statement::layout::Layout;
use crate::input::statement::text::{Link, Piece, Relation, Sentence};

static FILLER: Wording = Wording::new("{filler}");
static TYPE: Wording = Wording::new("{type}");
static CONDITIONAL: Wording = Wording::new("{conditional}");
static ABOUT_SOME: Wording = Wording::new("{about-some}");
static ABOUT_LINES: Wording = Wording::new("{about-lines}");
static RESTRICTING: Wording = Wording::new("{restricting}");
static REMARK: Wording = Wording::new("{remark}");
static AFTERTHOUGHT: Wording = Wording::new("{afterthought}");
static MEASURE: Wording = Wording::new("{measure}");
static EXPLAINED: Wording = Wording::new("^{explained-equation}");
/// The word before a noun, as in "non-zero integers".
static ADJECTIVE: Wording = Wording::new(r"([a-z-]+) (?:integers?|numbers|string) (?:§|¤|\()");
static PLAIN: Wording = Wording::new("^{plain-adjective}$");
/// An "if" or an "or" more than this many bytes after the last relation belongs to a remark.
const NEAR_BYTES: usize = 12;

/// What is left of a sentence once its phrases and its relations are taken out.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Leftover {
    /// Only filler words.
    Nothing,
    /// Words about a line of the input, none of which is known to restrict it.
    Description,
    /// Other words, none of which is known to restrict the input.
    Unknown,
    /// A restriction that could not be read.
    Restriction,
}

pub(crate) struct Reading {
    pub facts: Vec<Fact>,
    /// What a remark on the meaning of the values suggests. It need not hold.
    pub hints: Vec<Fact>,
    /// The first words of the kinds of query that it is about. It is empty for all kinds.
    pub kinds: Vec<String>,
    pub leftover: Leftover,
}

pub(crate) fn read(sentence: &Sentence, setting: &Setting) -> Reading {
    let kind = opening_kind(sentence, setting.layout);
    let template = match sentence.template.split_once(' ') {
        Some((_, rest)) if kind.is_some() => rest,
        _ => &sentence.template,
    };
    let shows_line = kind.is_some() || !setting.declared.is_empty();
    let is_about_lines = shows_line || ABOUT_LINES.is_match(template);
    let parts =
        parts(template, is_about_lines).map(|(place, it)| (place, phrases_in(sentence, it)));
    let rest: String = parts.iter().map(|(_, (_, rest))| rest.as_str()).collect();
    let mut found = Findings::new(sentence, setting, &marks(&rest, '§'), is_about_lines);
    found.kinds.extend(kind);
    let mut restricts = false;
    for (place, (phrases, rest)) in &parts {
        phrases.iter().for_each(|phrase| found.add(phrase, *place));
        // A remark such as "the number of odd cells" restricts nothing, unless ", which" follows.
        let after_measure = rest.find(", which").map_or("", |start| &rest[start..]);
        restricts |=
            RESTRICTING.is_match(if *place == Place::Measure { after_measure } else { rest });
    }
    if template.contains("length") && parts[1].0 == Place::Measure {
        found.suggest_lengths();
    }
    let phrases: Vec<_> = parts.iter().flat_map(|(_, (phrases, _))| phrases).collect();
    let is_about_some = !shows_line && is_about_some(sentence, &rest, &phrases);
    let rest = relations(&mut found, rest, &phrases, is_about_some);
    let is_new = |word: &str| !is_filler(word) && !PLAIN.is_match(word);
    restricts |= ADJECTIVE.captures_iter(&rest).any(|it| is_new(&it[1]));
    // "S is T" has only filler words, but it says more than the type of a value.
    let is_empty = found.facts.is_empty() && phrases.is_empty() && !rest.contains('¤');
    let says_more = is_empty && rest.contains('§') && !TYPE.is_match(template);
    let leftover = if found.has_gap {
        Leftover::Restriction
    } else if is_filler(&rest) && !says_more {
        Leftover::Nothing
    } else if restricts {
        Leftover::Restriction
    } else if is_about_lines {
        Leftover::Description
    } else {
        Leftover::Unknown
    };
    found.into_reading(leftover)
}

/// A sentence about a line has its main part, perhaps a remark on what the values mean, and
/// perhaps then an afterthought that restricts them.
fn parts(template: &str, is_about_lines: bool) -> [(Place, &str); 3] {
    let first_mark = template.find('¤').or(template.find('§')).unwrap_or(template.len());
    let start = REMARK.find_at(template, first_mark).filter(|_| is_about_lines);
    let (main, rest) = template.split_at(start.map_or(template.len(), |it| it.start()));
    let (remark, last) = rest.split_at(AFTERTHOUGHT.find(rest).map_or(rest.len(), |it| it.start()));
    let place = if MEASURE.is_match(remark) { Place::Measure } else { Place::Remark };
    [(Place::Main, main), (place, remark), (Place::Main, last)]
}

/// The first word of a kind of query, if the sentence starts by showing one, as in "`1 x`: add".
fn opening_kind(sentence: &Sentence, layout: &Layout) -> Option<String> {
    let first = sentence.pieces.first().filter(|_| sentence.template.starts_with(['§', '«']))?;
    let word = match first {
        Piece::Quoted(text) => text.split_whitespace().next()?,
        Piece::Formula(_, tokens) => &tokens[0].text,
    };
    layout.kinds().into_iter().find(|kind| kind == word)
}

/// Whether it speaks of some values or of their total, and so not of each, as in "the array
/// contains an odd number".
fn is_about_some(sentence: &Sentence, rest: &str, phrases: &[&Phrase]) -> bool {
    let is_total = |it: &&Phrase| matches!(it.meaning, Meaning::Total | Meaning::TotalLength);
    let has_fact = rest.contains('¤')
        || phrases
            .iter()
            .any(|it| !matches!(it.meaning, Meaning::Nothing | Meaning::Text | Meaning::Kind));
    let template = &sentence.template;
    let is_about_lines = ABOUT_LINES.is_match(template) && !RESTRICTING.is_match(template);
    ABOUT_SOME.is_match(rest)
        && !template.contains("only")
        && !phrases.iter().any(is_total)
        && !is_about_lines
        && (has_fact || is_filler(rest))
}

/// Adds the facts of the formulas in `rest`, and returns the words that are left.
fn relations(
    found: &mut Findings,
    mut rest: String,
    phrases: &[&Phrase],
    is_about_some: bool,
) -> String {
    let chains = chains(found, &rest);
    found.has_gap |= found.sentence.pieces_in(&rest).any(has_operator);
    let has_phrase = !found.facts.is_empty() || !found.doubtful.is_empty();
    let mut facts: Vec<_> = chains.iter().flat_map(|it| it.1.clone()).collect();
    let conditional = logic::conditional(&rest, &chains);
    let is_real = |facts: &[Fact]| facts.iter().any(|it| matches!(it, Fact::When(..)));
    if let Some(read) = conditional.filter(|(facts, _)| !has_phrase || !is_real(facts)) {
        (facts, rest) = read;
    }
    if let Some(joined) = logic::either(&facts, &found.named).filter(|_| rest.contains("or ")) {
        (facts, rest) = (joined, rest.replace(" or ", " "));
    }
    let end = rest.rfind('¤').filter(|_| !has_phrase).map_or(rest.len(), |it| it + NEAR_BYTES);
    let mut near = rest[..rest.floor_char_boundary(end)].to_owned();
    if phrases.iter().any(|it| matches!(it.meaning, Meaning::Letters(_))) {
        near = near.replace(" or ", " ");
    }
    found.facts.extend(facts);
    if is_about_some {
        (found.facts, found.doubtful, found.has_gap) = (Vec::new(), Vec::new(), true);
    } else if CONDITIONAL.is_match(&near) && (has_phrase || !chains.is_empty()) {
        // A bound or an alphabet that holds only at times can still stand in for a missing one.
        found.facts.retain(|it| matches!(it, Fact::Implied(..) | Fact::Letters(..)));
        (found.doubtful, found.has_gap) = (Vec::new(), true);
    }
    rest
}

fn chains(found: &mut Findings, template: &str) -> Vec<Placed> {
    let (sentence, mut chains) = (found.sentence, Vec::new());
    let indices = sentence.subscripts();
    for (place, _) in template.match_indices('¤') {
        let is_explained = EXPLAINED.is_match(&template[place..]);
        let facts = match sentence.pieces_in(&template[place..]).next() {
            Some(Piece::Formula(Some(it), _))
                if is_explained && it.links == [Link::Relation(Relation::Equal)] =>
            {
                continue;
            }
            Some(Piece::Formula(Some(it), _)) => {
                formulas::facts(it, found.setting.layout, &indices)
            }
            // `2^{17} (= 131072)` only spells a number out.
            Some(Piece::Formula(None, tokens)) if tokens[0].is("=") => Some(Vec::new()),
            _ => None,
        };
        found.has_gap |= facts.is_none();
        chains.extend(facts.into_iter().flatten().map(|facts| (place, facts)));
    }
    chains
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
