//! Reads the facts in a formula.

use super::Fact;
use crate::input::statement::layout::{Layout, Variable, is_index};
use crate::input::statement::text::{Formula, Link, Relation, Term};

/// Groups of terms with a relation between each two, as in `1 ≤ a, b ≤ 9`.
#[derive(Default)]
struct Chain {
    groups: Vec<Vec<Term>>,
    relations: Vec<Relation>,
}

/// The facts of each chain. `None` if some part is not understood. `indices` are the names that the
/// sentence uses as subscripts.
pub(super) fn facts(
    formula: &Formula,
    layout: &Layout,
    indices: &[&str],
) -> Option<Vec<Vec<Fact>>> {
    chains(formula).into_iter().map(|chain| chain.facts(layout, indices)).collect()
}

/// A comma joins two terms in `1 ≤ a, b ≤ 9`, but two chains in `a ≤ 9, 1 ≤ b`.
fn chains(Formula { terms, links }: &Formula) -> Vec<Chain> {
    let mut chains = vec![Chain { groups: vec![vec![terms[0].clone()]], ..Chain::default() }];
    for (index, link) in links.iter().enumerate() {
        let (left, right) = (&terms[index], &terms[index + 1]);
        let Some(chain) = chains.last_mut() else { break };
        let next = links[index..].iter().find(|link| **link != Link::List);
        let is_order =
            |it: &Relation| !matches!(it, Relation::Equal | Relation::Unequal | Relation::In);
        let is_constant = |term: &Term| *term != Term::Dots && term.variables().is_empty();
        let ends_chain = match (chain.relations.last(), next) {
            (Some(last), Some(Link::Relation(next))) => {
                let rises = |it: &Relation| matches!(it, Relation::Less | Relation::AtMost);
                is_constant(left)
                    || is_constant(right)
                    || !is_order(last)
                    || !is_order(next)
                    || rises(last) != rises(next)
            }
            _ => false,
        };
        match link {
            Link::Relation(relation) => {
                chain.relations.push(*relation);
                chain.groups.push(vec![right.clone()]);
            }
            Link::List if ends_chain => {
                chains.push(Chain { groups: vec![vec![right.clone()]], ..Chain::default() })
            }
            Link::List => chain.groups.last_mut().into_iter().for_each(|it| it.push(right.clone())),
        }
    }
    chains
}

/// `A_i` for any element of `A`.
pub(super) fn any_element(term: &Term) -> Term {
    Term::Variable(term.name().unwrap_or_default().to_owned(), vec![Term::named("i")])
}

/// The terms, with `A_i` in place of a list such as `A_1, …, A_N`.
pub(super) fn without_dots(terms: &[Term]) -> Vec<Term> {
    let is_in_list = |term: &Term| {
        terms.windows(2).any(|it| {
            it.contains(&Term::Dots)
                && it.iter().any(|it| it.name().is_some() && it.name() == term.name())
        })
    };
    let general = |term: &Term| if is_in_list(term) { any_element(term) } else { as_sum(term) };
    let mut terms: Vec<_> = terms.iter().filter(|it| **it != Term::Dots).map(general).collect();
    terms.dedup();
    terms
}

/// `A_1 + … + A_N` as a sum. Any other term stays as it is.
fn as_sum(term: &Term) -> Term {
    let (mut rest, mut parts) = (term, Vec::new());
    while let Term::Binary('+', sides) = rest {
        parts.push(&sides[1]);
        rest = &sides[0];
    }
    let is_part = |it: &&Term| **it == Term::Dots || it.name() == rest.name();
    let is_sum = rest.name().is_some() && parts.contains(&&Term::Dots) && parts.iter().all(is_part);
    if is_sum { Term::Sum(any_element(rest).into()) } else { term.clone() }
}

/// Whether they are `A_i` and `A_j`, and so stand for any two elements.
fn are_any_two(left: &Term, right: &Term) -> bool {
    matches!((left, right), (Term::Variable(a, i), Term::Variable(b, j))
        if a == b && i != j && matches!((&i[..], &j[..]), ([i], [j]) if is_index(i) && is_index(j)))
}

/// Whether they are `A_i` and `A_{i+1}`.
fn are_neighbours(left: &Term, right: &Term) -> bool {
    let (Term::Variable(a, i), Term::Variable(b, j)) = (left, right) else { return false };
    a == b && matches!((&i[..], &j[..]), ([i], [j]) if i.constant().is_none() && i.plus(1) == *j)
}

impl Chain {
    fn facts(mut self, layout: &Layout, indices: &[&str]) -> Option<Vec<Fact>> {
        let terms = self.groups.concat();
        let variables: Vec<_> = terms.iter().flat_map(Term::variables).collect();
        let is_plain = |it: &&Term| matches!(it, Term::Variable(_, none) if none.is_empty());
        let is_free = |it: &Term| {
            let name = it.plain_name().map(|name| name.trim_end_matches('_'));
            name.is_some_and(|name| {
                "ijkq".contains(name)
                    && (layout.meant_by(it).is_empty() || indices.contains(&name) && name != "k")
            })
        };
        // `1 ≤ i ≤ N` only says which elements are meant.
        let is_enclosed = terms.len() > 2 && terms[1..terms.len() - 1].iter().all(is_free);
        if is_enclosed || variables.iter().all(is_plain) && terms.iter().any(is_free) {
            // Up to a constant, they are only some of the elements of a list that can be longer.
            let can_grow = |it: &Variable| it.axes().iter().any(|it| it.count.constant().is_none());
            let last = terms.last()?.constant().filter(|_| is_enclosed);
            let has_size = |it: &Variable| it.axes().iter().any(|it| it.count.constant() == last);
            let is_part = last.is_some() && !layout.variables.iter().any(has_size);
            return (!is_part || !layout.variables.iter().any(can_grow)).then(Vec::new);
        }
        let mut facts = Vec::new();
        // `0 = A_1 < A_2 < …` gives the first element, which is also a bound for the others.
        if let (
            [start, first, ..],
            [relation @ Relation::Equal, Relation::Less | Relation::AtMost, ..],
        ) = (&self.groups[..], &mut self.relations[..])
            && terms.contains(&Term::Dots)
        {
            facts.push(Fact::Relation(first[0].clone(), Relation::Equal, start[0].clone()));
            *relation = Relation::AtMost;
        }
        facts.extend(self.take_order());
        if self.groups.contains(&vec![Term::Dots]) {
            return None;
        }
        self.groups.iter_mut().for_each(|group| *group = without_dots(group));
        for (pair, relation) in self.groups.windows(2).zip(&self.relations) {
            for (left, right) in
                pair[0].iter().flat_map(|left| pair[1].iter().map(move |right| (left, right)))
            {
                facts.extend(related(left, *relation, right)?);
            }
        }
        if let ([_, _, ..], [first, .., last]) = (&self.relations[..], &terms[..])
            && self.relations.iter().all(|it| *it == Relation::Equal)
        {
            facts.insert(0, Fact::Relation(first.clone(), Relation::Equal, last.clone()));
        }
        facts.extend(self.implied());
        (!facts.is_empty()).then_some(facts)
    }

    /// Replaces `A_1 < A_2 < … < A_N` or `A_i < A_{i+1}` with `A_i`, and returns its order.
    fn take_order(&mut self) -> Vec<Fact> {
        let single =
            |index: usize| self.groups.get(index).filter(|it| it.len() == 1).map(|it| &it[0]);
        let is_step = |index: &usize| match (single(*index), single(index + 1)) {
            (Some(left), Some(right)) => *right == Term::Dots || are_neighbours(left, right),
            _ => false,
        };
        let Some(step) = (0..self.relations.len()).find(is_step) else { return Vec::new() };
        let element = any_element(&self.groups[step][0]);
        let is_own = |index: &usize| {
            single(*index).is_some_and(|it| *it == Term::Dots || it.name() == element.name())
        };
        let own: Vec<_> = (0..self.groups.len()).filter(is_own).collect();
        let options: &[_] = match self.relations[step] {
            Relation::Less => &["sorted", "distinct"],
            Relation::AtMost => &["sorted"],
            Relation::Greater => &["descending", "distinct"],
            Relation::AtLeast => &["descending"],
            _ => return Vec::new(),
        };
        let [first, .., last] = own[..] else { return Vec::new() };
        // `A_1 < B_1 < A_2 < …` and `0 = A_1 < …` say more than an order.
        if last - first + 1 != own.len() || self.relations.contains(&Relation::Equal) {
            return Vec::new();
        }
        self.groups.splice(first..=last, [vec![element.clone()]]);
        self.relations.drain(first..last);
        options.iter().map(|option| Fact::Option(element.clone(), option)).collect()
    }

    /// In `1 ≤ l < r ≤ N`, `l` is less than `N`, and `r` is more than 1.
    fn implied(&self) -> Vec<Fact> {
        let mut facts = Vec::new();
        for (first, lows) in self.groups.iter().enumerate() {
            for (last, highs) in self.groups.iter().enumerate().skip(first + 1) {
                let between = &self.relations[first..last];
                if between.iter().all(|it| matches!(it, Relation::Less | Relation::AtMost)) {
                    let gap = between.iter().filter(|it| **it == Relation::Less).count() as i64;
                    let pairs =
                        lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high)));
                    facts.extend(
                        pairs.map(|(low, high)| Fact::Implied(low.clone(), gap, high.clone())),
                    );
                }
            }
        }
        facts
    }
}

fn related(left: &Term, relation: Relation, right: &Term) -> Option<Vec<Fact>> {
    let total = |term: &Term, limit: &Term| Fact::Total {
        term: term.clone(),
        limit: limit.clone(),
        is_over_cases: false,
    };
    let plain = Fact::Relation(left.clone(), relation, right.clone());
    Some(match (left, relation, right) {
        _ if let Some(huge) = huge(left, relation, right) => vec![huge],
        (_, Relation::Unequal, _) if let Some(terms) = distinct(left, right) => {
            vec![Fact::Distinct(terms)]
        }
        (Term::Variable(a, ij), Relation::Equal, Term::Variable(b, ji))
            if a == b && ij.len() == 2 && ij.iter().all(is_index) && ij.iter().rev().eq(ji) =>
        {
            vec![Fact::Option(left.clone(), "symmetric")]
        }
        (Term::Variable(_, ii), Relation::Equal, _)
            if ii.len() == 2 && is_index(&ii[0]) && ii[0] == ii[1] =>
        {
            right.constant().filter(|value| *value == 0)?;
            vec![Fact::Option(left.clone(), "diagonal 0")]
        }
        (Term::Sum(term), Relation::AtMost, _) => vec![total(term, right)],
        (Term::Sum(term), Relation::Equal, _) => {
            vec![plain, Fact::Implied((**term).clone(), 0, right.clone())]
        }
        // No part of a sum or a product of sizes is larger than the whole.
        (Term::Binary('+' | '*', parts), Relation::AtMost, _) => parts
            .iter()
            .map(|it| Fact::Implied(it.clone(), 0, right.clone()))
            .chain([plain])
            .collect(),
        (_, Relation::AtMost, Term::Binary('*', parts)) if left.constant() == Some(1) => parts
            .iter()
            .map(|it| Fact::Implied(left.clone(), 0, it.clone()))
            .chain([plain])
            .collect(),
        (_, Relation::In, Term::Set(values)) => vec![Fact::OneOf(left.clone(), values.clone())],
        _ => vec![plain],
    })
}

/// The values that together occur only once, if `left ≠ right` is about any two lines.
fn distinct(left: &Term, right: &Term) -> Option<Vec<Term>> {
    let match_up =
        |ones: &[Term], others: &[Term]| ones.iter().zip(others).all(|(a, b)| are_any_two(a, b));
    let unordered =
        |pair: &[Term]| ["min", "max"].map(|it| Term::Call(it.to_owned(), pair.to_vec())).into();
    match (left, right) {
        _ if are_any_two(left, right) => Some(vec![left.clone()]),
        (Term::Tuple(ones), Term::Tuple(others)) if match_up(ones, others) => Some(ones.clone()),
        (Term::Set(ones), Term::Set(others)) if ones.len() == 2 && match_up(ones, others) => {
            Some(unordered(ones))
        }
        (Term::Tuple(ones), Term::Tuple(others)) if let [u, v] = &others[..] => {
            match_up(ones, &[v.clone(), u.clone()]).then(|| unordered(ones))
        }
        _ => None,
    }
}

/// If one side is a limit that does not fit in 64 bits.
fn huge(left: &Term, relation: Relation, right: &Term) -> Option<Fact> {
    matches!(relation, Relation::Less | Relation::AtMost).then_some(())?;
    let (subject, limit, is_signed) = match (left, right) {
        (Term::Binary('-', sides), _) if sides[0].constant() == Some(0) => (right, &sides[1], true),
        (Term::Bars(inner), _) => (&**inner, right, true),
        _ => (left, right, false),
    };
    let Term::Binary('^', power) = limit.split_offset().0? else { return None };
    let (base, exponent) = (power[0].constant()?, power[1].whole_value()?);
    let digits = match base {
        10 => exponent,
        _ => (exponent as f64 * (base as f64).log10()) as i64,
    };
    let term = subject.name().map(|_| subject.clone())?;
    (digits > 18).then_some(Fact::Huge { term, digits, is_signed, is_exact: base == 10 })
}
