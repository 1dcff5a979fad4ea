//! The facts that a phrase stands for, and the variables that it is about.

use super::Fact;
use super::formulas::one_of;
use crate::input::statement::layout::{Layout, Variable};
use crate::input::statement::text::{Relation, Term};

#[derive(Clone, Copy)]
pub(super) enum Meaning {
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
    Increasing,
    Permutation,
    Graph(&'static str),
}

/// What a phrase is about. In "n lowercase letters c_i", that is not the count.
pub(super) fn subjects_of(meaning: Meaning, named: &[Term], layout: &Layout) -> Vec<Term> {
    let all = |test: fn(&Variable) -> bool| -> Vec<_> {
        layout
            .variables
            .iter()
            .filter(|it| test(it))
            .map(|it| Term::Variable(it.base.clone(), it.fixed.clone()))
            .collect()
    };
    let is_more = |id: &usize| layout.variables[*id].has_many() || layout.variables[*id].is_text;
    let many: Vec<_> =
        named.iter().filter(|it| layout.meant_by(it).iter().any(is_more)).cloned().collect();
    let (texts, lists) = (all(|it| it.is_text), all(Variable::has_many));
    match meaning {
        _ if !many.is_empty() => many,
        Meaning::Letters(_) | Meaning::Length(_) | Meaning::NotEmpty
            if !texts.is_empty() && (named.is_empty() || texts.len() == 1) =>
        {
            texts
        }
        Meaning::OneOf if named.is_empty() => texts,
        // "All points are different" can only be about the one list that there is.
        Meaning::Distinct if named.len() < 2 && (1..=2).contains(&lists.len()) => lists,
        _ => named.to_vec(),
    }
}

/// `groups` holds the terms of each group of the pattern.
pub(super) fn facts(
    meaning: Meaning,
    groups: &[Vec<Term>],
    subjects: &[Term],
    is_over_cases: bool,
) -> Option<Vec<Fact>> {
    let each = |fact: &dyn Fn(&Term) -> Option<Vec<Fact>>| {
        subjects.first()?;
        Some(subjects.iter().map(fact).collect::<Option<Vec<_>>>()?.concat())
    };
    let length = |term: &Term| Term::Bars(term.clone().into());
    let bounded = |term: Term, relations: &[Relation]| {
        let bound = |(relation, group): (&Relation, &Vec<Term>)| {
            Some(Fact::Relation(term.clone(), *relation, group.first()?.clone()))
        };
        relations.iter().zip(groups).map(bound).collect::<Option<Vec<_>>>()
    };
    let as_text = |term: &Term| Fact::Letters(term.clone(), String::new());
    match meaning {
        Meaning::Nothing => Some(Vec::new()),
        Meaning::Unknown => None,
        Meaning::Magnitude => each(&|it| bounded(length(it), &[Relation::AtMost])),
        Meaning::Total => totals(groups, Term::clone, is_over_cases),
        Meaning::TotalLength => totals(groups, length, is_over_cases),
        Meaning::Length(relations) => {
            each(&|it| Some([vec![as_text(it)], bounded(length(it), relations)?].concat()))
        }
        Meaning::Value(relations) => each(&|it| bounded(it.clone(), relations)),
        Meaning::AtLeast(least) => {
            each(&|it| Some(vec![Fact::Implied(Term::number(least), 0, it.clone())]))
        }
        Meaning::NotEmpty => each(&|it| Some(vec![Fact::Implied(Term::number(1), 0, length(it))])),
        Meaning::Letters(letters) => {
            each(&|it| Some(vec![Fact::Letters(it.clone(), letters.to_owned())]))
        }
        Meaning::OneOf => each(&|it| one_of(it, &groups[0])),
        Meaning::Decimals => {
            let places =
                usize::try_from(groups[0].first()?.constant()?).ok().filter(|it| *it < 18)?;
            each(&|it| Some(vec![Fact::Decimals(it.clone(), places)]))
        }
        Meaning::Remainder(rest) => each(&|it| {
            Some(vec![Fact::Relation(
                it.clone().join('%', Term::number(2)),
                Relation::Equal,
                Term::number(rest),
            )])
        }),
        Meaning::Option(option) => each(&|it| Some(vec![Fact::Option(it.clone(), option)])),
        Meaning::Distinct => subjects.first().map(|_| vec![Fact::Distinct(subjects.to_vec())]),
        Meaning::Increasing => each(&|it| {
            Some(["sorted", "distinct"].map(|word| Fact::Option(it.clone(), word)).into())
        }),
        Meaning::Permutation => each(&|it| Some(vec![Fact::Permutation(it.clone())])),
        Meaning::Graph(option) => Some(vec![Fact::Graph(option)]),
    }
}

fn totals(
    groups: &[Vec<Term>],
    summed: fn(&Term) -> Term,
    is_over_cases: bool,
) -> Option<Vec<Fact>> {
    let limit = groups.get(1)?.first()?;
    let total = |it| Fact::Total { term: summed(it), limit: limit.clone(), is_over_cases };
    Some(groups[0].iter().map(total).collect())
}
