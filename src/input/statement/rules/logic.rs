//! Reads the "if" and the "or" between the relations of a sentence.

use super::phrases::Wording;
use super::{Comparison, Fact};
use crate::input::statement::text::{Relation, Term};

/// The condition follows the word, or comes before it.
static IF: Wording = Wording::new(r"\b(if|when|whenever) |(implies|⇒|ならば?|のとき) ");

/// The facts of one chain of relations, and where its formula stands in the sentence's template.
pub(super) type Placed = (usize, Vec<Fact>);

/// The facts of a sentence with one condition, and its `template` without the word for that.
pub(super) fn conditional(template: &str, chains: &[Placed]) -> Option<(Vec<Fact>, String)> {
    let found = IF.captures(template)?;
    let word = found.get(0)?.range();
    let before = chains.iter().take_while(|(place, _)| *place < word.start).count();
    let (premise, rest) = match (found.get(1), template.find(" then ")) {
        (None, _) => chains.split_at(before),
        (_, Some(then)) => chains.split_at(chains.iter().filter(|it| it.0 < then).count()),
        _ if before == 0 => chains.split_at_checked(1)?,
        _ => (&chains[before..], &chains[..before]),
    };
    let facts = |chains: &[Placed]| Vec::from_iter(chains.iter().flat_map(|it| it.1.clone()));
    let (condition, mut facts) = (facts(premise), facts(rest));
    premise.first()?;
    // "If i ≠ j" is no real condition.
    if !condition.is_empty() {
        let when = Fact::When(comparisons(&condition)?, comparisons(&facts)?);
        // A bound that holds only at times can still stand in for one that is missing.
        facts.retain(|fact| matches!(fact, Fact::Implied(..)));
        facts.push(when);
    }
    Some((facts, [&template[..word.start], &template[word.end..]].concat()))
}

/// `None` if they say anything else, or nothing.
fn comparisons(facts: &[Fact]) -> Option<Vec<Comparison>> {
    let stated = facts.iter().filter(|fact| !matches!(fact, Fact::Implied(..)));
    let comparison = |fact: &Fact| match fact {
        Fact::Relation(left, relation, right) => Some((left.clone(), *relation, right.clone())),
        _ => None,
    };
    stated.map(comparison).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

/// The facts of a sentence such as `T = 1 or 2`, `A_i = -1 or 1 ≤ A_i ≤ N`, or `A_i ≠ A_j or
/// B_i ≠ B_j`. `values` are its terms that are in no relation.
pub(super) fn either(facts: &[Fact], values: &[Term]) -> Option<Vec<Fact>> {
    let distinct =
        |fact: &Fact| if let Fact::Distinct(terms) = fact { Some(terms.clone()) } else { None };
    if let Some(lists @ [_, _, ..]) =
        facts.iter().map(distinct).collect::<Option<Vec<_>>>().as_deref()
    {
        return Some(vec![Fact::Distinct(lists.concat())]);
    }
    let (equal, others): (Vec<_>, Vec<_>) =
        comparisons(facts)?.into_iter().partition(|it| it.1 == Relation::Equal);
    let (subject, _, special) = equal.first()?.clone();
    equal.iter().all(|it| it.0 == subject).then_some(())?;
    match &others[..] {
        [] => {
            let all = equal.into_iter().map(|it| it.2).chain(values.iter().cloned());
            let all: Vec<_> = all.collect();
            (all.len() > 1).then(|| vec![Fact::OneOf(subject, all)])
        }
        [low @ (least, Relation::AtMost, one), (other, relation, most)]
            if equal.len() == 1
                && [one, other] == [&subject; 2]
                && special.constant()? < least.constant()? =>
        {
            let mut facts = vec![
                Fact::Relation(special.clone(), Relation::AtMost, subject.clone()),
                Fact::Relation(subject.clone(), *relation, most.clone()),
            ];
            if special.plus(1) != *least {
                let is_other = (subject.clone(), Relation::Unequal, special);
                facts.push(Fact::When(vec![is_other], vec![low.clone()]));
            }
            Some(facts)
        }
        _ => None,
    }
}
