//! Reads one sentence. It is understood if only filler words are left once its phrases and its
//! relations are taken out.

use super::formulas::{self, without_dots};
use super::logic::{self, Placed};
use super::meaning::Meaning;
use super::phrases::{Phrase, Wording, marks, phrases_in};
use super::{Fact, Shape};
use crate::input::statement::layout::Layout;
use crate::input::statement::text::{Link, Piece, Relation, Sentence, Term};

static FILLER: Wording = Wording::new("{filler}");
static CONDITIONAL: Wording = Wording::new("{conditional}");
static ABOUT_LINES: Wording = Wording::new("{about-lines}");
static RESTRICTING: Wording = Wording::new("{restricting}");
static PROMISE: Wording = Wording::new("{promise}");
/// What follows an equation that only explains a value, as in "t = 1 means a query".
static EXPLAINS: Wording = Wording::new(r"^¤(?:, )?(?:means|denotes|indicates|corresponds|—)");
static REMARK: Wording = Wording::new("{remark}");
static ALL_TEXTS: Wording =
    Wording::new(r"\b(?:(?:both|all|the) (?:given )?(?:strings|words)|(?:each|every) string)");
static ABOUT_TEXT: Wording = Wording::new("string|word|letter|character|digit|文字");
/// The word before a noun, as in "non-zero integers".
static ADJECTIVE: Wording = Wording::new(r"([a-z-]+) (?:integers?|numbers|string) (?:§|¤|\()");
static PLAIN: Wording = Wording::new("^{plain-adjective}$");
/// In "the number of distinct colours", nothing in the input is distinct.
static MEASURE: Wording = Wording::new(r"\b(?:number|length|size|amount|count)s? of|how many");
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// What surrounds a sentence.
pub(crate) struct Setting<'a> {
    pub layout: &'a Layout,
    /// The variables that the sentence itself brings in.
    pub declared: &'a [Term],
    /// What it is about if it names no variable.
    pub topic: &'a [Term],
}

#[derive(Default)]
pub(crate) struct Reading {
    pub facts: Vec<Fact>,
    /// What a remark on the meaning of the values suggests. It need not hold.
    pub hints: Vec<Fact>,
    /// The first words of the kinds of query that it is about. It is empty for all kinds.
    pub kinds: Vec<String>,
    pub is_understood: bool,
    /// Whether what was not understood seems to restrict the input.
    pub seems_to_restrict: bool,
}

struct Reader<'a> {
    sentence: &'a Sentence,
    setting: &'a Setting<'a>,
    reading: Reading,
    /// The terms that stand outside relations and phrases.
    named: Vec<Term>,
    /// A phrase or a formula has no use.
    has_gap: bool,
}

pub(crate) fn read(sentence: &Sentence, setting: &Setting) -> Reading {
    let mut template = sentence.template.as_str();
    let kinds = Vec::from_iter(opening_kind(sentence, setting.layout));
    let is_about_lines = !kinds.is_empty() || ABOUT_LINES.is_match(template);
    if !kinds.is_empty() {
        template = template.split_once(' ').map_or("", |(_, rest)| rest);
    }
    let first_mark = template.find('¤').or(template.find('§')).unwrap_or(template.len());
    let remark = REMARK.find_at(template, first_mark).filter(|_| is_about_lines);
    let (head, remark) = template.split_at(remark.map_or(template.len(), |it| it.start()));
    let ((phrases, head), (remarked, tail)) =
        (phrases_in(sentence, head), phrases_in(sentence, remark));
    let named = sentence.terms_in(&marks(&(head.clone() + &tail), '§'));
    let reading = Reading { kinds, ..Reading::default() };
    let mut reader = Reader { sentence, setting, reading, named, has_gap: false };
    phrases.iter().for_each(|phrase| reader.phrase(phrase));
    let is_measure = MEASURE.is_match(remark);
    remarked.iter().for_each(|phrase| reader.remarked(phrase, is_measure));
    let restricts = RESTRICTING.is_match(&head)
        || !is_measure && RESTRICTING.is_match(&tail)
        || PROMISE.is_match(&tail);
    if remark.contains("length") {
        reader.lengths();
    }
    let has_alphabet = phrases.iter().any(|it| matches!(it.meaning, Meaning::Letters(_)));
    let (rest, is_conditional) = reader.relations(head + &tail, has_alphabet);
    let is_whole = !reader.has_gap && !is_conditional;
    let is_understood = is_whole && is_filler(&rest);
    let has_adjective =
        ADJECTIVE.captures_iter(&rest).any(|it| !is_filler(&it[1]) && !PLAIN.is_match(&it[1]));
    let is_about_lines = is_about_lines || !setting.declared.is_empty();
    let seems_to_restrict =
        !is_understood && (!is_whole || !is_about_lines || has_adjective || restricts);
    Reading { is_understood, seems_to_restrict, ..reader.reading }
}

/// The first word of a kind of query, if the sentence starts by showing one, as in "`1 x`: add".
fn opening_kind(sentence: &Sentence, layout: &Layout) -> Option<String> {
    let word =
        match sentence.pieces.first().filter(|_| sentence.template.starts_with(['§', '«']))? {
            Piece::Quoted(text) => text.split_whitespace().next()?,
            Piece::Formula(_, tokens) => &tokens[0].text,
        };
    layout.kinds().into_iter().find(|kind| kind == word)
}

impl Reader<'_> {
    fn subjects(&self, phrase: &Phrase) -> Vec<Term> {
        let Setting { layout, declared, topic } = *self.setting;
        let known = |terms: &[Term]| {
            let mut terms = without_dots(&Vec::from_iter(terms.iter().flat_map(Term::members)));
            terms.retain(|term| term.variables().iter().any(|it| !layout.meant_by(it).is_empty()));
            terms
        };
        if !phrase.subjects.is_empty() {
            return known(&phrase.subjects);
        }
        let is_plural =
            phrase.meaning.is_about_text() && ALL_TEXTS.is_match(&self.sentence.template);
        let topic = if is_plural { &[] } else { topic };
        let choices = [declared.to_vec(), known(&self.named), topic.to_vec()];
        let named = choices.into_iter().find(|terms| !terms.is_empty()).unwrap_or_default();
        let mut subjects = phrase.meaning.subjects(&named, layout);
        // A road or a list has a length too, which is no reason to take its numbers for text.
        let is_length = matches!(phrase.meaning, Meaning::Length(_));
        if is_length && !ABOUT_TEXT.is_match(&self.sentence.template) {
            subjects.retain(|it| layout.variables_of(it).all(|it| it.is_text));
        }
        subjects
    }

    fn phrase(&mut self, phrase: &Phrase) {
        let subjects = self.subjects(phrase);
        let facts = phrase.facts(self.sentence, &subjects);
        match phrase.meaning {
            Meaning::Kind => self.reading.kinds = self.kinds(phrase),
            Meaning::Asked => self.reading.facts.push(Fact::Asked(self.kinds(phrase))),
            // With several variables, the word does not show which one is the string.
            Meaning::Text if self.setting.declared.len() != 1 && self.named.len() != 1 => {}
            Meaning::Text => self.reading.hints.extend(facts.unwrap_or_default()),
            Meaning::Length([Relation::Equal]) if facts.is_none() => {}
            // "An edge from u to v" gives no range.
            Meaning::Value([_, _])
                if phrase.subjects.is_empty() && !self.starts_at_number(phrase) =>
            {
                self.has_gap |= self.setting.declared.is_empty()
                    && !ABOUT_LINES.is_match(&self.sentence.template);
            }
            _ => {
                self.has_gap |= facts.is_none();
                self.reading.facts.extend(facts.unwrap_or_default());
            }
        }
    }

    fn starts_at_number(&self, phrase: &Phrase) -> bool {
        let least = self.sentence.terms_in(&phrase.groups[0]);
        least.iter().all(|term| term.variables().is_empty())
    }

    /// A phrase in the part that says what the values mean, which `is_measure` of something else.
    fn remarked(&mut self, phrase: &Phrase, is_measure: bool) {
        let meaning = phrase.meaning;
        match meaning {
            Meaning::Graph(Shape::Tree) | Meaning::Directed | Meaning::Value(_) => {
                self.phrase(phrase)
            }
            Meaning::Text | Meaning::Length(_) | Meaning::Distinct if is_measure => {}
            Meaning::OneOf | Meaning::AtLeast(_) | Meaning::Permutation => self.hint(phrase),
            _ if meaning.is_about_text() || is_measure => self.hint(phrase),
            _ => self.phrase(phrase),
        }
    }

    /// In "n, the length of the string", `n` gives the length of a string that has none.
    fn lengths(&mut self) {
        let Setting { layout, declared, .. } = *self.setting;
        let texts = layout.variables.iter().filter(|it| it.is_text).map(|it| it.term().bars());
        let is_number =
            |term: &&Term| layout.variables_of(term).all(|it| !it.is_text && !it.has_many());
        for length in texts {
            for number in declared.iter().filter(is_number) {
                self.reading.hints.push(Fact::Length(length.clone(), number.clone()));
            }
        }
    }

    fn hint(&mut self, phrase: &Phrase) {
        let (layout, mut subjects) = (self.setting.layout, self.subjects(phrase));
        let is_list = matches!(phrase.meaning, Meaning::Permutation | Meaning::AtLeast(_));
        let fits = |term: &Term| {
            layout.variables_of(term).all(|it| it.is_text || is_list && it.has_many())
        };
        subjects.retain(fits);
        self.reading.hints.extend(phrase.facts(self.sentence, &subjects).unwrap_or_default());
    }

    /// The first words of the kinds of query that the phrase names, by their place or as written.
    fn kinds(&self, phrase: &Phrase) -> Vec<String> {
        let (all, named) = (self.setting.layout.kinds(), phrase.groups.concat());
        let by_place = ORDINALS.iter().zip(&all).filter(|(ordinal, _)| named.contains(*ordinal));
        let written = self.sentence.terms_in(&named).into_iter().filter_map(|term| match term {
            Term::Number(word) | Term::Quoted(word) => word.split(' ').next().map(str::to_owned),
            _ => None,
        });
        by_place.map(|(_, word)| word.clone()).chain(written).collect()
    }

    /// Adds the facts of the formulas in `rest`. Returns the words that are left, and whether those
    /// make the facts hold only at times.
    fn relations(&mut self, mut rest: String, has_alphabet: bool) -> (String, bool) {
        let chains = self.chains(&rest);
        self.has_gap |= self.sentence.pieces_in(&rest).any(has_operator);
        let has_phrase = !self.reading.facts.is_empty();
        let mut facts: Vec<_> = chains.iter().flat_map(|it| it.1.clone()).collect();
        let conditional = logic::conditional(&rest, &chains);
        let is_real = |facts: &[Fact]| facts.iter().any(|it| matches!(it, Fact::When(..)));
        if let Some(found) = conditional.filter(|(facts, _)| !has_phrase || !is_real(facts)) {
            (facts, rest) = found;
        }
        if let Some(joined) = logic::either(&facts, &self.named).filter(|_| rest.contains("or ")) {
            (facts, rest) = (joined, rest.replace(" or ", " "));
        }
        // A word far behind the relations belongs to a remark on what the values mean.
        let end = rest.rfind('¤').filter(|_| !has_phrase).map_or(rest.len(), |last| last + 12);
        let near = &rest[..rest.floor_char_boundary(end)];
        let near = if has_alphabet { near.replace("or ", "") } else { near.to_owned() };
        let is_conditional = CONDITIONAL.is_match(&near) && (has_phrase || !chains.is_empty());
        self.reading.facts.extend(facts);
        if is_conditional {
            // A bound or an alphabet that holds only at times can still stand in for a missing one.
            self.reading.facts.retain(|it| matches!(it, Fact::Implied(..) | Fact::Letters(..)));
        }
        (rest, is_conditional)
    }

    fn chains(&mut self, template: &str) -> Vec<Placed> {
        let (sentence, mut chains) = (self.sentence, Vec::new());
        let indices = sentence.subscripts();
        for (place, _) in template.match_indices('¤') {
            let found = match sentence.pieces_in(&template[place..]).next() {
                Some(Piece::Formula(Some(it), _))
                    if it.links == [Link::Relation(Relation::Equal)]
                        && EXPLAINS.is_match(&template[place..]) =>
                {
                    continue;
                }
                Some(Piece::Formula(Some(it), _)) => {
                    formulas::facts(it, self.setting.layout, &indices)
                }
                // `2^{17} (= 131072)` only spells a number out.
                Some(Piece::Formula(None, tokens)) if tokens[0].is("=") => Some(Vec::new()),
                _ => None,
            };
            self.has_gap |= found.is_none();
            chains.extend(found.into_iter().flatten().map(|facts| (place, facts)));
        }
        chains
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
