//! Finds the variables that each phrase of a sentence is about, and collects the facts.

use super::formulas::without_dots;
use super::meaning::Meaning;
use super::phrases::{Phrase, Wording, list};
use super::reading::{Leftover, Reading};
use super::{Fact, Shape};
use crate::input::statement::layout::{Layout, Variable};
use crate::input::statement::text::{Relation, Sentence, Term};

static ALL_STRINGS: Wording = Wording::new("{all-strings}");
static ABOUT_TEXT: Wording = Wording::new("string|word|文字|{characters}");
static ABOUT_CHARACTERS: Wording = Wording::new("{characters}");

/// What surrounds a sentence.
pub(crate) struct Setting<'a> {
    pub layout: &'a Layout,
    /// The variables that the sentence itself brings in.
    pub declared: &'a [Term],
    /// What it is about if it names no variable.
    pub topic: &'a [Term],
}

/// Where a phrase stands in its sentence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Main,
    /// In the part that says what the values mean.
    Remark,
    /// In a remark that says what the values count, as in "the number of distinct colours".
    Measure,
}

/// What has been read of a sentence so far.
pub(super) struct Findings<'a> {
    pub sentence: &'a Sentence,
    pub setting: &'a Setting<'a>,
    /// The terms that stand outside relations and phrases.
    pub named: Vec<Term>,
    is_about_lines: bool,
    pub facts: Vec<Fact>,
    /// Facts that unknown words could turn into something else, as "the sum of" does to "is even".
    pub doubtful: Vec<Fact>,
    hints: Vec<Fact>,
    pub kinds: Vec<String>,
    /// A phrase or a formula has no use.
    pub has_gap: bool,
}

impl<'a> Findings<'a> {
    /// `marks` are those of the formulas that stand outside relations and phrases.
    pub fn new(
        sentence: &'a Sentence,
        setting: &'a Setting,
        marks: &str,
        is_about_lines: bool,
    ) -> Self {
        let (facts, doubtful, hints, kinds, has_gap) = Default::default();
        let named = sentence.terms_in(marks);
        Self { sentence, setting, named, is_about_lines, facts, doubtful, hints, kinds, has_gap }
    }

    pub fn into_reading(mut self, leftover: Leftover) -> Reading {
        if leftover == Leftover::Nothing || self.is_about_lines {
            self.facts.append(&mut self.doubtful);
        }
        let leftover = if self.doubtful.is_empty() { leftover } else { Leftover::Restriction };
        Reading { facts: self.facts, hints: self.hints, kinds: self.kinds, leftover }
    }

    pub fn add(&mut self, phrase: &Phrase, place: Place) {
        use Meaning::{
            AtLeast, Directed, Distinct, Graph, Length, OneOf, Permutation, Text, Value,
        };
        match (phrase.meaning, place) {
            (_, Place::Main) | (Graph(Shape::Tree | Shape::Rooted) | Directed | Value(_), _) => {
                self.state(phrase)
            }
            (Text | Length(_) | Distinct, Place::Measure) => {}
            (OneOf | AtLeast(_) | Permutation, _) | (_, Place::Measure) => self.suggest(phrase),
            (meaning, _) if meaning.is_about_text() => self.suggest(phrase),
            _ => self.state(phrase),
        }
    }

    /// In "n, the length of the string", `n` gives the length of a string that has none.
    pub fn suggest_lengths(&mut self) {
        let Setting { layout, declared, .. } = *self.setting;
        let is_number = |term: &&Term| layout.variables_of(term).all(Variable::is_one_number);
        for text in layout.variables.iter().filter(|it| it.is_text) {
            let numbers = declared.iter().filter(is_number);
            self.hints.extend(numbers.map(|it| Fact::Length(text.term(), it.clone())));
        }
    }

    fn state(&mut self, phrase: &Phrase) {
        let subjects = self.subjects(phrase);
        let facts = self.facts_about(phrase, &subjects);
        let starts_at_number =
            || self.sentence.terms_in(&phrase.groups[0]).iter().all(|it| it.variables().is_empty());
        match phrase.meaning {
            Meaning::Kind => {
                // Which relation belongs to which kind would be a guess.
                self.has_gap |= !self.kinds.is_empty();
                self.kinds.extend(self.kinds_in(phrase));
            }
            Meaning::Asked => self.facts.push(Fact::Asked(self.kinds_in(phrase))),
            // With several variables, the word does not show which one is the string.
            Meaning::Text if self.setting.declared.len() != 1 && self.named.len() != 1 => {}
            Meaning::Text => self.hints.extend(facts.unwrap_or_default()),
            Meaning::Length([Relation::Equal]) if facts.is_none() => {}
            Meaning::OneOf if self.shows_queries(phrase) => {}
            // "An edge from u to v" gives no range.
            Meaning::Value([_, _]) if phrase.subjects.is_empty() && !starts_at_number() => {
                self.has_gap |= !self.is_about_lines;
            }
            meaning => {
                self.has_gap |= facts.is_none();
                let kept = if meaning.is_fragile() { &mut self.doubtful } else { &mut self.facts };
                kept.extend(facts.unwrap_or_default());
            }
        }
    }

    /// Whether it quotes lines such as `1 x`, and not single values.
    fn shows_queries(&self, phrase: &Phrase) -> bool {
        let (known, quoted) = (self.setting.layout.kinds(), self.kinds_in(phrase));
        let has_space = |term: &Term| matches!(term, Term::Quoted(text) if text.contains(' '));
        self.sentence.terms_in(&phrase.groups[0]).iter().any(has_space)
            && quoted.iter().all(|word| known.contains(word))
    }

    fn suggest(&mut self, phrase: &Phrase) {
        let (layout, mut subjects) = (self.setting.layout, self.subjects(phrase));
        let is_list = matches!(phrase.meaning, Meaning::Permutation | Meaning::AtLeast(_));
        let fits = |it: &Variable| it.is_text || is_list && it.has_many();
        subjects.retain(|term| layout.variables_of(term).all(fits));
        self.hints.extend(self.facts_about(phrase, &subjects).unwrap_or_default());
    }

    /// "Distinct" and "sorted" can be said of the values of one line, of whole lines, or of the
    /// characters of a string. It is `None` where the sentence does not show which.
    fn facts_about(&self, phrase: &Phrase, subjects: &[Term]) -> Option<Vec<Fact>> {
        let Setting { layout, declared, .. } = *self.setting;
        let any = |test: fn(&Variable) -> bool| {
            subjects.iter().any(|it| layout.variables_of(it).any(test))
        };
        let (has_text, names_characters) =
            (any(|it| it.is_text), ABOUT_CHARACTERS.is_match(&self.sentence.template));
        let names = || subjects.iter().map(Term::name);
        let is_their_tuple = |term: &Term| term.members().iter().map(Term::name).eq(names());
        let are_rows = self.sentence.terms_in(&self.sentence.template).iter().any(is_their_tuple);
        match (phrase.meaning, subjects) {
            (Meaning::Distinct, [_])
                if has_text && !any(Variable::has_many) && !names_characters =>
            {
                None
            }
            (Meaning::Distinct, [_, _, ..]) if !are_rows || !any(Variable::has_many) => {
                let is_one_line = subjects == declared
                    || !subjects.iter().any(Term::is_listed)
                        && subjects.iter().all(|it| self.named.contains(it));
                (is_one_line && !any(|it| it.is_table() || it.is_text)).then(|| apart(subjects))
            }
            (Meaning::Option("prime" | "integer"), _) => phrase.facts(self.sentence, subjects),
            (Meaning::Option(_) | Meaning::Increasing, _)
                if has_text && (any(Variable::has_many) || !names_characters) =>
            {
                None
            }
            (Meaning::Option(_) | Meaning::Increasing, [_, _, ..]) if !any(Variable::is_table) => {
                None
            }
            _ => phrase.facts(self.sentence, subjects),
        }
    }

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
        let template = &self.sentence.template;
        let is_plural = phrase.meaning.is_about_text() && ALL_STRINGS.is_match(template);
        let topic = if is_plural { &[] } else { topic };
        let choices = [declared.to_vec(), known(&self.named), topic.to_vec()];
        let named = choices.into_iter().find(|terms| !terms.is_empty()).unwrap_or_default();
        let mut subjects = phrase.meaning.subjects(&named, layout);
        // A road or a list has a length too, which is no reason to take its numbers for text.
        if matches!(phrase.meaning, Meaning::Length(_)) && !ABOUT_TEXT.is_match(template) {
            subjects.retain(|it| layout.variables_of(it).all(|it| it.is_text));
        }
        subjects
    }

    /// The first words of the kinds of query that the phrase names, by their place or as written.
    fn kinds_in(&self, phrase: &Phrase) -> Vec<String> {
        let (all, named) = (self.setting.layout.kinds(), phrase.groups.concat());
        let ordinals = list("ordinal").iter().zip(&all);
        let by_place = ordinals.filter(|(word, _)| named.contains(word.trim_end_matches('·')));
        let written = self.sentence.terms_in(&named).into_iter().filter_map(|term| match term {
            Term::Number(word) | Term::Quoted(word) => word.split(' ').next().map(str::to_owned),
            _ => None,
        });
        by_place.map(|(_, word)| word.clone()).chain(written).collect()
    }
}

/// Each two of the terms differ.
fn apart(terms: &[Term]) -> Vec<Fact> {
    let pairs =
        terms.iter().enumerate().flat_map(|(at, one)| terms[..at].iter().map(move |it| (it, one)));
    pairs
        .map(|(one, other)| Fact::Relation(one.clone(), Relation::Unequal, other.clone()))
        .collect()
}
