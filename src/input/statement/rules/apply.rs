//! Records a fact with the variables that it is about.

use std::collections::HashSet;

use super::Fact;
use crate::input::statement::layout::{Bounds, Layout, Variable};
use crate::input::statement::text::{Relation, Term};

/// A set of numbers with a wider range is written as a condition, and not by its gaps.
const MAX_GAPS: i64 = 10;

impl Layout {
    /// `None` if the description language cannot say it. The layout is then of no further use.
    pub fn apply(&mut self, fact: &Fact) -> Option<()> {
        match fact {
            Fact::Letters(term, letters) => self.change(term, |it| it.allow(letters)),
            Fact::OneOf(term, values) => self.one_of(term, values),
            Fact::Decimals(term, places) => self.change(term, |it| it.decimals = Some(*places)),
            Fact::Huge { term, .. }
                if self.variables_of(term).any(|it| !matches!(&*it.alphabet, "" | "0-9")) =>
            {
                None
            }
            Fact::Huge { term, digits, is_signed, is_exact } => self.change(term, |it| {
                it.allow("0-9");
                it.length = Bounds { lows: vec!["1".into()], highs: vec![digits.to_string()] };
                it.is_narrowed = !is_exact;
                add(&mut it.options, "integer");
                is_signed.then(|| add(&mut it.options, "signed"));
            }),
            Fact::Relation(left, relation, right) => self.relate(left, *relation, right),
            Fact::Length(text, number) => {
                let is_open = self.variables_of(text).all(|it| it.length.highs.is_empty());
                is_open.then(|| self.relate(&text.bars(), Relation::Equal, number))?
            }
            Fact::Positive(term, least) => self.positive(term, *least),
            Fact::When(premise, consequence) => self.when(premise, consequence),
            Fact::Implied(low, gap, high) => {
                self.imply(low, *gap, high);
                Some(())
            }
            Fact::Option(term, "distinct") => self.distinct(std::slice::from_ref(term)),
            Fact::Option(term, option) => self.change(term, |it| match *option {
                // A number never gets a leading zero, but a string of digits could.
                "integer" if !it.is_text => {}
                "sorted" if !it.is_table() && !it.is_text => {
                    it.conditions.push(format!("sorted({})", it.name));
                }
                _ => add(&mut it.options, option),
            }),
            Fact::Distinct(terms) => self.distinct(terms),
            Fact::Permutation(term) => self.permutation(term),
            Fact::Total { term, limit, is_over_cases } => self.total(term, limit, *is_over_cases),
            Fact::Asked(words) => {
                let kinds = self.kinds();
                let are_known = !words.is_empty() && words.iter().all(|it| kinds.contains(it));
                are_known.then(|| self.asked.push(words.clone()))
            }
            Fact::Directed => {
                self.is_directed = true;
                Some(())
            }
            Fact::Graph(shape) => self.graph(*shape),
        }
    }

    fn change(&mut self, term: &Term, change: impl Fn(&mut Variable)) -> Option<()> {
        let meant = self.meant_by(term);
        meant.iter().for_each(|id| change(&mut self.variables[*id]));
        meant.first().map(drop)
    }

    fn positive(&mut self, term: &Term, least: i64) -> Option<()> {
        // "A positive n (0 ≤ n)" contradicts itself.
        let starts_at_zero = |it: &Variable| it.range.lows == ["0"];
        (least == 0 || !self.variables_of(term).any(starts_at_zero)).then_some(())?;
        let is_settled =
            |it: &Variable| it.is_text || it.range.lows.iter().any(|low| !low.starts_with('-'));
        if self.variables_of(term).all(is_settled) {
            return Some(());
        }
        let relation = if least > 0 { Relation::Greater } else { Relation::AtLeast };
        self.relate(term, relation, &Term::number(0))
    }

    fn one_of(&mut self, term: &Term, values: &[Term]) -> Option<()> {
        let number = |it: &Term| match it {
            Term::Quoted(text) => text.parse().ok(),
            _ => it.constant(),
        };
        let is_quoted = matches!(values.first()?, Term::Quoted(_));
        let is_word = |it: &Variable| it.is_text || is_quoted && !it.has_many();
        let numbers = values.iter().map(number).collect::<Option<Vec<i64>>>();
        let Some(numbers) = numbers.filter(|_| !self.variables_of(term).any(is_word)) else {
            let letters = values.iter().map(Term::letter).collect::<Option<Vec<_>>>()?;
            return self
                .change(term, |it| letters.iter().for_each(|one| it.allow(&one.to_string())));
        };
        let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
        self.relate(term, Relation::AtLeast, &Term::number(least))?;
        self.relate(term, Relation::AtMost, &Term::number(most))?;
        let compared = |relation, value| (term.clone(), relation, Term::number(value));
        if most.checked_sub(least)? > MAX_GAPS {
            let others = numbers.iter().filter(|it| **it != most);
            let others: Vec<_> = others.map(|it| compared(Relation::Unequal, *it)).collect();
            return self.when(&others, &[compared(Relation::Equal, most)]);
        }
        let mut gaps = (least..most).filter(|it| !numbers.contains(it));
        gaps.try_for_each(|gap| self.relate(term, Relation::Unequal, &Term::number(gap)))
    }

    fn distinct(&mut self, terms: &[Term]) -> Option<()> {
        let [at] = self.places(&terms.iter().collect::<Vec<_>>())[..] else { return None };
        let ids = terms.iter().flat_map(Term::variables).map(|it| self.resolve(it, at));
        let ids = ids.collect::<Option<Vec<_>>>()?;
        let all = || ids.iter().map(|id| &self.variables[*id]);
        if all().all(|it| it.has_many() && !it.is_table()) {
            let names = terms.iter().map(|it| self.expression(it, at));
            let (mut names, mut seen) = (names.collect::<Option<Vec<_>>>()?, HashSet::new());
            names.retain(|name| seen.insert(name.clone()));
            let (names, conditions) = (names.join(", "), &mut self.variables[at].conditions);
            match conditions.iter_mut().find(|it| **it == format!("sorted({names})")) {
                Some(order) => *order = format!("increasing({names})"),
                None => add(conditions, format!("new({names})")),
            }
            return Some(());
        }
        let it = &mut self.variables[at];
        let is_whole =
            matches!(terms, [Term::Variable(_, own)] if own.iter().all(|it| it.name().is_some()));
        (is_whole && (it.is_table() || it.is_text)).then(|| add(&mut it.options, "distinct"))
    }

    fn permutation(&mut self, term: &Term) -> Option<()> {
        let [at] = self.meant_by(term)[..] else { return None };
        let it = &self.variables[at];
        let count = &it.columns.as_ref().or(it.repeat.as_ref())?.count;
        let first = it.seen.range?.0.clamp(0, 1);
        let highs = vec![self.expression(&count.plus(first - 1), at)?];
        self.variables[at].range = Bounds { lows: vec![first.to_string()], highs };
        self.distinct(std::slice::from_ref(term))
    }

    fn total(&mut self, term: &Term, limit: &Term, is_over_cases: bool) -> Option<()> {
        let places = self.places(&[term, limit]);
        for &at in &places {
            let (mut text, most) = (self.expression(term, at)?, self.expression(limit, at)?);
            let it = &mut self.variables[at];
            if it.is_table() && !it.is_text {
                text = format!("sum({text})");
                if !is_over_cases {
                    it.conditions.push(format!("{text} <= {most}"));
                    continue;
                }
            }
            // A limit for the lines of each test case would be taken for one on the whole file.
            (is_over_cases || !it.has_many() || it.blocks.len() < 2).then_some(())?;
            it.totals.push(format!("{text} <= {most}"));
        }
        // No one part is larger than the sum.
        self.imply(term, 0, limit);
        places.first().map(drop)
    }
}

impl Variable {
    fn allow(&mut self, letters: &str) {
        self.is_text = true;
        // A `-` that comes last is not part of a range.
        let end = self.alphabet.strip_suffix('-').unwrap_or(&self.alphabet).len();
        match letters {
            "-" if end == self.alphabet.len() => self.alphabet.push('-'),
            _ if letters == "-" || self.alphabet.contains(letters) => {}
            _ => self.alphabet.insert_str(end, letters),
        }
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
