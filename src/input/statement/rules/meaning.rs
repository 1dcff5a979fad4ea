//! The facts that a phrase stands for, and the variables that it is about.

use super::phrases::{Phrase, Wording};
use super::{Fact, Shape};
use crate::input::statement::layout::{Layout, Variable};
use crate::input::statement::text::{Relation, Sentence, Term};

static WHOLE_FILE: Wording = Wording::new("{whole-file}");

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// Words that restrict nothing.
    Nothing,
    /// Words that a later row would misread.
    Unknown,
    /// The sentence is about these kinds of query only.
    Kind,
    /// There is a query of one of these kinds.
    Asked,
    Magnitude,
    /// The terms, and the limit on their sum.
    Total,
    TotalLength,
    /// Each group in the pattern is a bound on the length, with this relation.
    Length(&'static [Relation]),
    Value(&'static [Relation]),
    /// How often a character occurs.
    Count(Relation),
    FirstNot,
    AtLeast(i64),
    NotEmpty,
    Text,
    Letters(&'static str),
    LetterRange,
    OneOf,
    Bits,
    Decimals,
    Remainder(i64),
    Multiple(Relation),
    Option(&'static str),
    Distinct,
    DistinctPoints,
    Increasing,
    Permutation,
    Directed,
    Graph(Shape),
}

impl Meaning {
    /// From a heading of `phrases.txt`.
    pub fn named(heading: &'static str) -> Option<Self> {
        let (name, argument) = heading.split_once(' ').unwrap_or((heading, ""));
        let relations: &[_] = match argument {
            "≥ ≤" => &[Relation::AtLeast, Relation::AtMost],
            "≥" => &[Relation::AtLeast],
            "≤" => &[Relation::AtMost],
            "≠" => &[Relation::Unequal],
            _ => &[Relation::Equal],
        };
        Some(match name {
            "nothing" => Self::Nothing,
            "unknown" => Self::Unknown,
            "kind" => Self::Kind,
            "asked" => Self::Asked,
            "magnitude" => Self::Magnitude,
            "total" => Self::Total,
            "total-length" => Self::TotalLength,
            "length" => Self::Length(relations),
            "value" => Self::Value(relations),
            "count" => Self::Count(relations[0]),
            "first-not" => Self::FirstNot,
            "at-least" => Self::AtLeast(argument.parse().ok()?),
            "not-empty" => Self::NotEmpty,
            "text" => Self::Text,
            "letters" => Self::Letters(argument),
            "letter-range" => Self::LetterRange,
            "one-of" => Self::OneOf,
            "bits" => Self::Bits,
            "decimals" => Self::Decimals,
            "remainder" => Self::Remainder(argument.parse().ok()?),
            "multiple" => Self::Multiple(relations[0]),
            "option" => Self::Option(argument),
            "distinct" => Self::Distinct,
            "distinct-points" => Self::DistinctPoints,
            "increasing" => Self::Increasing,
            "permutation" => Self::Permutation,
            "directed" => Self::Directed,
            "graph" => Self::Graph(Shape::named(argument)?),
            _ => return None,
        })
    }

    /// Whether it gives the characters or the length of a string.
    pub fn is_about_text(self) -> bool {
        use Meaning::{Length, LetterRange, Letters, NotEmpty, Text};
        matches!(self, Letters(_) | LetterRange | Length(_) | NotEmpty | Text)
    }

    /// Whether other words in its sentence can easily change what it means.
    pub fn is_fragile(self) -> bool {
        use Meaning::{AtLeast, Increasing, Multiple, Remainder, Value};
        matches!(
            self,
            AtLeast(_) | Increasing | Multiple(_) | Self::Option(_) | Remainder(_) | Value(_)
        )
    }

    /// What it is about, of the terms that its sentence has `named`. In "n lowercase letters c_i",
    /// that is not the count.
    pub fn subjects(self, named: &[Term], layout: &Layout) -> Vec<Term> {
        let all = |test: fn(&Variable) -> bool| -> Vec<_> {
            layout.variables.iter().filter(|it| test(it)).map(Variable::term).collect()
        };
        let having = |test: fn(&Variable) -> bool| -> Vec<_> {
            let fits = |term: &&Term| layout.variables_of(term).any(test);
            named.iter().filter(fits).cloned().collect()
        };
        let (own_texts, many) = (having(|it| it.is_text), having(|it| it.has_many() || it.is_text));
        let (texts, lists) = (all(|it| it.is_text), all(Variable::has_many));
        match self {
            _ if self.is_about_text() && !own_texts.is_empty() => own_texts,
            Self::OneOf | Self::TotalLength if !own_texts.is_empty() => own_texts,
            Self::AtLeast(_) => named.to_vec(),
            Self::DistinctPoints if many.is_empty() => lists,
            _ if !many.is_empty() => many,
            _ if self.is_about_text() && texts.len() == 1 => texts,
            _ if self.is_about_text() && named.is_empty() => texts,
            Self::OneOf | Self::TotalLength if named.is_empty() => texts,
            // "All points are different" can only be about the one list that there is.
            Self::Distinct | Self::Permutation if named.len() < 2 && lists.len() == 1 => lists,
            _ => named.to_vec(),
        }
    }
}

impl Phrase {
    /// `None` if it cannot be said of these subjects.
    pub fn facts(&self, sentence: &Sentence, subjects: &[Term]) -> Option<Vec<Fact>> {
        let groups: Vec<_> = self.groups.iter().map(|it| sentence.terms_in(it)).collect();
        let is_over_cases = WHOLE_FILE.is_match(&sentence.template);
        let totals = |summed: fn(&Term) -> Term| {
            let terms = if groups[0].is_empty() { subjects } else { &groups[0] };
            let limit = groups.get(1)?.first().filter(|_| !terms.is_empty())?;
            let part = |it: &Term| if let Term::Sum(part) = it { summed(part) } else { summed(it) };
            let total = |it| Fact::Total { term: part(it), limit: limit.clone(), is_over_cases };
            Some(terms.iter().map(total).collect())
        };
        match self.meaning {
            Meaning::Nothing | Meaning::Kind | Meaning::Asked => Some(Vec::new()),
            Meaning::Unknown => None,
            Meaning::Total => totals(Term::clone),
            Meaning::TotalLength => totals(Term::bars),
            Meaning::Directed => Some(vec![Fact::Directed]),
            Meaning::Graph(shape) => Some(vec![Fact::Graph(shape)]),
            _ if subjects.is_empty() => None,
            Meaning::DistinctPoints if subjects.len() > 2 => None,
            Meaning::Distinct | Meaning::DistinctPoints => {
                Some(vec![Fact::Distinct(subjects.to_vec())])
            }
            meaning => {
                let each = subjects.iter().map(|subject| meaning.of_one(subject, &groups));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
        }
    }
}

impl Meaning {
    /// `groups` holds the terms of each group of the pattern.
    fn of_one(self, subject: &Term, groups: &[Vec<Term>]) -> Option<Vec<Fact>> {
        let (it, group) = (|| subject.clone(), |index: usize| groups.get(index)?.first().cloned());
        let bounded = |term: Term, relations: &[Relation]| {
            let bound = |(index, relation): (usize, &Relation)| {
                Some(Fact::Relation(term.clone(), *relation, group(index)?))
            };
            relations.iter().enumerate().map(bound).collect::<Option<Vec<_>>>()
        };
        let letters = |letters: &str| vec![Fact::Letters(it(), letters.to_owned())];
        let remainder = |divisor, relation, rest| {
            vec![Fact::Relation(it().join('%', divisor), relation, Term::number(rest))]
        };
        let of_text = |function: &str, more: &[Term], relation, value| {
            let call = Term::Call(function.to_owned(), [&[it()], more].concat());
            vec![Fact::Relation(call, relation, value)]
        };
        let letter = |index| Some(Term::Quoted(group(index)?.letter()?.to_string()));
        Some(match self {
            Self::Magnitude => bounded(subject.bars(), &[Relation::AtMost])?,
            Self::Length(relations) => [letters(""), bounded(subject.bars(), relations)?].concat(),
            Self::Value(relations) => bounded(it(), relations)?,
            Self::Count(relation) => of_text("count", &[letter(1)?], relation, group(0)?),
            Self::FirstNot => of_text("first", &[], Relation::Unequal, letter(0)?),
            Self::AtLeast(least) => vec![Fact::Positive(it(), least)],
            Self::NotEmpty => vec![Fact::Implied(Term::number(1), 0, subject.bars())],
            Self::Text => letters(""),
            Self::Letters(known) => letters(known),
            Self::LetterRange => {
                letters(&format!("{}-{}", group(0)?.letter()?, group(1)?.letter()?))
            }
            Self::OneOf => vec![Fact::OneOf(it(), groups.first()?.clone())],
            Self::Bits => vec![Fact::OneOf(it(), [0, 1].map(Term::number).into())],
            Self::Decimals => {
                let places = usize::try_from(group(0)?.constant()?).ok().filter(|it| *it < 18)?;
                vec![Fact::Decimals(it(), places)]
            }
            Self::Remainder(rest) => remainder(Term::number(2), Relation::Equal, rest),
            Self::Multiple(relation) => remainder(group(0)?, relation, 0),
            Self::Option(option) => vec![Fact::Option(it(), option)],
            Self::Increasing => ["sorted", "distinct"].map(|word| Fact::Option(it(), word)).into(),
            Self::Permutation => vec![Fact::Permutation(it())],
            _ => return None,
        })
    }
}
