//! Records a relation as a bound of a variable where it can, and otherwise as a condition.

use super::Comparison;
use crate::input::statement::layout::{Bounds, Layout, Variable, mentions};
use crate::input::statement::text::{Relation, Term};

impl Layout {
    /// The variables at which all of `terms` are known for the first time.
    pub(super) fn places(&self, terms: &[&Term]) -> Vec<usize> {
        let terms: Vec<_> = terms.iter().map(|it| self.factored(it)).collect();
        let variables: Vec<_> = terms.iter().flat_map(Term::variables).collect();
        let mut places: Vec<_> = variables.iter().flat_map(|it| self.meant_by(it)).collect();
        places.sort_unstable();
        places.dedup();
        let is_known = |term: &&Term, at| {
            self.resolve(term, at).is_some()
                || **term == Term::named("i") && self.meant_by(term).is_empty()
        };
        places.retain(|at| variables.iter().all(|term| is_known(term, *at)));
        places
    }

    pub(super) fn relate(&mut self, left: &Term, relation: Relation, right: &Term) -> Option<()> {
        // "A string of length N" gives the name `N` its meaning, if no line holds it.
        if let (Term::Bars(_), Relation::Equal, Some(name)) = (left, relation, right.plain_name())
            && self.factored(right) == *right
            && self.meant_by(right).is_empty()
        {
            self.lengths.push((name.to_owned(), left.clone()));
            return Some(());
        }
        let (left, right) = (&self.factored(left), &self.factored(right));
        let is_huge =
            |term: &&Term| self.variables_of(term).any(|it| it.options.contains(&"integer"));
        if relation == Relation::Equal && (left == right || self.is_width(left, right)) {
            return Some(());
        } else if right.variables().iter().any(is_huge) {
            return self.least_of_huge(left, relation, right);
        } else if !self.has_one_index(left, right) {
            return self.neighbours(left, relation, right);
        }
        let places = self.places(&[left, right]);
        places.first()?;
        places.into_iter().try_for_each(|at| {
            self.bound(left, relation, right, at, false)
                .or_else(|| self.bound(right, relation.mirrored(), left, at, false))
                .or_else(|| self.condition(left, relation, right, at))
        })
    }

    /// Whether `length` is that of a row of characters which the layout gives this `width`.
    fn is_width(&self, length: &Term, width: &Term) -> bool {
        let Term::Bars(row) = length else { return false };
        let has_width =
            |it: &Variable| it.columns.as_ref().is_some_and(|span| span.count == *width);
        self.variables_of(row).any(|it| it.seen.is_joined && has_width(it))
    }

    /// A number that is kept as its digits can start at 0 or at 1.
    fn least_of_huge(&mut self, least: &Term, relation: Relation, huge: &Term) -> Option<()> {
        match (least.constant()?, relation) {
            (0, Relation::AtMost) => Some(()),
            (0, Relation::Less) | (1, Relation::AtMost) => {
                let first = Term::Call("first".to_owned(), vec![huge.clone()]);
                self.relate(&first, Relation::Unequal, &Term::Quoted("0".to_owned()))
            }
            _ => None,
        }
    }

    /// A relation between elements of one array that are a fixed step apart, as `A_i ≠ A_{i+1}`.
    fn neighbours(&mut self, left: &Term, relation: Relation, right: &Term) -> Option<()> {
        let step = |term: &Term| match term {
            Term::Variable(_, own)
                if let [(Some(index), step)] =
                    Vec::from_iter(own.iter().map(Term::split_offset))[..] =>
            {
                (index.plain_name() == Some("i")).then_some(step)
            }
            _ => None,
        };
        let elements = [left.variables(), right.variables()].concat();
        let elements: Vec<_> = elements.into_iter().filter(|it| it.is_listed()).collect();
        let steps = elements.iter().map(|it| step(it)).collect::<Option<Vec<_>>>()?;
        let (first, last) = (*steps.iter().min()?, *steps.iter().max()?);
        let [at] = self.meant_by(&Term::named(elements[0].name()?))[..] else { return None };
        let it = &self.variables[at];
        let is_own = |term: &&Term| term.name() == Some(&it.base);
        (elements.iter().all(is_own) && it.is_table() && it.axes().len() == 1).then_some(())?;
        let shifted = |term: &Term| {
            let back = Term::number(last - step(term)?);
            Some(Term::Call("earlier".to_owned(), vec![it.term(), back]))
        };
        let text =
            self.comparison(&(left.replaced(&shifted), relation, right.replaced(&shifted)), at)?;
        self.variables[at].conditions.push(format!("all(index <= {} or {text})", last - first));
        Some(())
    }

    /// It needs ranges that always hold, since the condition only narrows them.
    pub(super) fn when(
        &mut self,
        premise: &[Comparison],
        consequence: &[Comparison],
    ) -> Option<()> {
        let all = || premise.iter().chain(consequence);
        let terms: Vec<_> = all().flat_map(|(left, _, right)| [left, right]).collect();
        let is_bounded = |it: &Variable| it.is_text || it.range.is_whole();
        let variables = terms.iter().flat_map(|it| it.variables());
        (variables.flat_map(|it| self.variables_of(it)).all(is_bounded)
            && terms.iter().all(|one| terms.iter().all(|other| self.has_one_index(one, other))))
        .then_some(())?;
        let places = self.places(&terms);
        for &at in &places {
            let joined = |all: &[Comparison]| {
                let texts = all.iter().map(|it| self.comparison(it, at));
                Some(texts.collect::<Option<Vec<_>>>()?.join(" and "))
            };
            let text = format!("(not ({}) or {})", joined(premise)?, joined(consequence)?);
            self.add_condition(text, at);
        }
        places.first().map(drop)
    }

    pub(super) fn imply(&mut self, low: &Term, gap: i64, high: &Term) {
        let (low, high) = (&self.factored(low), &self.factored(high));
        for at in self.places(&[low, high]) {
            let gap = if self.variables[at].seen.decimals > 0 { 0 } else { gap };
            self.bound(low, Relation::AtMost, &high.plus(-gap), at, true);
            self.bound(high, Relation::AtLeast, &low.plus(gap), at, true);
            // In `Y < P`, the limit of `P` also holds for `Y`, even if `P` comes later.
            if let (Some(own), Some(other)) = (self.resolve(low, at), self.resolve(high, at))
                && let Some(limit) = self.variables[other].range.highs.first().cloned()
                && !limit.contains(char::is_alphabetic)
                && self.variables[own].range.highs.is_empty()
            {
                self.variables[own].range.highs.push(if gap > 0 {
                    format!("{limit}-{gap}")
                } else {
                    limit
                });
            }
        }
    }

    /// `A_i + A_j ≤ N` is about two elements at once, which a description cannot say.
    fn has_one_index(&self, left: &Term, right: &Term) -> bool {
        let variables = [left.variables(), right.variables()].concat();
        let lists: Vec<_> = variables
            .into_iter()
            .filter_map(|term| match term {
                Term::Variable(_, subscripts)
                    if self.meant_by(term).iter().any(|id| {
                        self.variables[*id].fixed.is_empty() && !self.is_element(term, *id)
                    }) =>
                {
                    Some(subscripts)
                }
                _ => None,
            })
            .collect();
        lists
            .iter()
            .all(|one| lists.iter().all(|other| one.iter().zip(*other).all(|(a, b)| a == b)))
    }

    fn has_table(&self, expression: &str, at: usize) -> bool {
        self.variables[..=at].iter().filter(|it| it.is_table()).any(|Variable { name, .. }| {
            let whole = [
                format!("len({name})"),
                format!("sum({name})"),
                format!("{name}["),
                format!("count({name} "),
            ];
            mentions(
                &whole.iter().fold(expression.to_owned(), |text, it| text.replace(it, " ")),
                name,
            )
        })
    }

    /// If `subject` is the variable `at` or its size, `limit` becomes a bound of it.
    fn bound(
        &mut self,
        subject: &Term,
        relation: Relation,
        limit: &Term,
        at: usize,
        only_if_missing: bool,
    ) -> Option<()> {
        let (inner, has_bars) =
            if let Term::Bars(inner) = subject { (&**inner, true) } else { (subject, false) };
        let it = &self.variables[at];
        let is_length = has_bars && it.is_text;
        let is_digits =
            it.seen.is_joined && limit.constant().is_some_and(|it| (0..=9).contains(&it));
        (self.resolve(inner, at) == Some(at)
            && !self.is_element(inner, at)
            && (!it.is_text || is_length != it.seen.is_joined && (is_length || is_digits)))
            .then_some(())?;
        let step = |amount: i64| match it.decimals.unwrap_or(it.seen.decimals) {
            0 => limit.plus(amount),
            _ if is_length => limit.plus(amount),
            places => limit
                .clone()
                .join(if amount > 0 { '+' } else { '-' }, Term::Number(format!("1e-{places}"))),
        };
        let (mut low, high) = match relation {
            Relation::Less => (None, Some(step(-1))),
            Relation::AtMost => (None, Some(limit.clone())),
            Relation::Equal => (Some(limit.clone()), Some(limit.clone())),
            Relation::AtLeast => (Some(limit.clone()), None),
            Relation::Greater => (Some(step(1)), None),
            Relation::Unequal | Relation::In => return None,
        };
        if has_bars && !is_length {
            low.is_none().then_some(())?;
            low = Some(Term::number(0).join('-', high.clone()?));
        }
        let text = |term: Option<Term>| match term {
            Some(term) => {
                let text = self.expression(&term, at)?;
                let is_apart = !mentions(&text, &it.name)
                    && !mentions(&text, "index")
                    && !self.has_table(&text, at);
                is_apart.then_some(Some(text))
            }
            None => Some(None),
        };
        let (low, high) = (text(low)?, text(high)?);
        let it = &mut self.variables[at];
        let Bounds { lows, highs } = if is_length { &mut it.length } else { &mut it.range };
        for (bounds, new) in [(lows, low), (highs, high)] {
            bounds.extend(
                new.filter(|new| !bounds.contains(new) && (bounds.is_empty() || !only_if_missing)),
            );
        }
        Some(())
    }

    fn comparison(&self, (left, relation, right): &Comparison, at: usize) -> Option<String> {
        let sign = match relation {
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "==",
            Relation::Unequal => "!=",
            Relation::AtLeast => ">=",
            Relation::Greater => ">",
            Relation::In => return None,
        };
        let compared = |left, right| {
            Some(format!("{} {sign} {}", self.expression(left, at)?, self.expression(right, at)?))
        };
        match (left, right) {
            (Term::Tuple(ones), Term::Tuple(others)) if *relation == Relation::Unequal => {
                let parts = ones.iter().zip(others).map(|(one, other)| compared(one, other));
                Some(format!("({})", parts.collect::<Option<Vec<_>>>()?.join(" or ")))
            }
            _ => compared(left, right),
        }
    }

    fn add_condition(&mut self, text: String, at: usize) {
        let text = if self.has_table(&text, at) { format!("all({text})") } else { text };
        let conditions = &mut self.variables[at].conditions;
        conditions.extend((!conditions.contains(&text)).then_some(text));
    }

    fn condition(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        at: usize,
    ) -> Option<()> {
        let text = self.comparison(&(left.clone(), relation, right.clone()), at)?;
        // `P_i < i` keeps `P_i` below the last subscript.
        if mentions(&text, "index")
            && matches!(relation, Relation::Less | Relation::AtMost)
            && let Some(span) =
                self.variables[at].columns.clone().or(self.variables[at].repeat.clone())
        {
            self.bound(left, Relation::AtMost, &span.count.plus(span.first - 1), at, true);
        }
        self.add_condition(text, at);
        Some(())
    }
}
