//! Changes elements until a condition over their whole array holds.
//!
//! Drawing the array again would hardly ever meet `sum(a) == k` or `all(a % 2 == 0)`. This is a
//! best effort: the guard itself decides afterwards.

use super::narrow;
use super::values::Distribution;
use crate::base::random::Random;
use crate::input::description::expression::{Expression, FieldId, Fold, Operator};
use crate::input::description::form;
use crate::input::description::model::{Field, Guard, Kind, Rule, Step, guards};
use crate::input::description::scope::Scope;

/// Values to try at one place.
const TRIES: usize = 40;
/// How many elements of a bag are tried to find one that begins with the values so far.
const MATCHING_PICKS: usize = 64;

struct Adjuster<'a, 'b> {
    scope: &'a mut Scope<'b>,
    id: FieldId,
    field: &'a Field,
    bounds: (i64, i64),
    /// What must hold at each place.
    everywhere: Vec<&'a Fold>,
    random: &'a mut Random,
}

/// A sum or count that must come to `limit`, or lie on the `side` of it that is -1 or 1.
struct Total<'a> {
    fold: &'a Fold,
    limit: i128,
    side: i128,
}

/// The conditions that directly follow a field.
fn conditions(following: &[Step]) -> impl Iterator<Item = &Expression> {
    guards(following).filter_map(|guard| match &guard.rule {
        Rule::Holds(condition) => Some(condition),
        _ => None,
    })
}

/// If the line takes the field `id` out of a bag or looks for it there: a value that is in the bag.
pub(super) fn present_value(
    scope: &Scope,
    id: FieldId,
    following: &[Step],
    random: &mut Random,
) -> Option<i64> {
    let mut sought = None;
    let mut note = |bag: usize, terms: &[Expression]| {
        let place =
            terms.iter().position(|term| matches!(term, Expression::Field(it) if *it == id));
        sought = sought.take().or(place.map(|place| (bag, place, terms[..place].to_vec())));
    };
    for step in following.iter().take_while(|step| !matches!(step, Step::EndLine)) {
        match step {
            Step::Guard(Guard { rule: Rule::Change { bag, terms, is_added: false }, .. }) => {
                note(*bag, terms)
            }
            // The value may have to be absent, so it is looked up only half of the time.
            Step::Guard(Guard { rule: Rule::Holds(condition), .. })
                if condition.reads_a_bag() && random.chance(50) =>
            {
                condition.any(&mut |part| {
                    if let Expression::Held(bag, terms) = part {
                        note(*bag, terms);
                    }
                    false
                });
            }
            _ => {}
        }
    }
    let (bag, place, earlier) = sought?;
    let earlier: Vec<_> =
        earlier.iter().map(|it| Some(scope.value(it)?.units)).collect::<Option<_>>()?;
    let mut picks = (0..MATCHING_PICKS).map_while(|_| scope.bags.pick(bag, random));
    let units = *picks.find(|element| element.starts_with(&earlier))?.get(place)?;
    let letter = scope.fields[id].letters.iter().position(|letter| i128::from(*letter) == units);
    letter.map_or(units.try_into().ok(), |index| Some(index as i64))
}

/// Now and then, an element of an array that a condition looks into, as `count(a == x) > 0` does.
pub(super) fn sought_element(
    scope: &Scope,
    following: &[Step],
    random: &mut Random,
) -> Option<i64> {
    let mut array = None;
    conditions(following).find(|condition| {
        condition.any(&mut |part| {
            if let Expression::Each(id) = part {
                array = Some(*id);
            }
            array.is_some()
        })
    });
    let cells = &scope.tables[array?].cells;
    (!cells.is_empty() && random.chance(50)).then(|| *random.pick(cells))
}

/// Adjusts the table that `scope` holds for the field.
pub(super) fn to_guards<'a>(
    scope: &mut Scope,
    (id, field): (FieldId, &Field),
    bounds: (i64, i64),
    following: &'a [Step],
    random: &mut Random,
) {
    let own_fold = |expression: &'a Expression, operator| match expression {
        Expression::Fold(fold) if fold.operator == operator && fold.arrays.contains(&id) => {
            Some(&**fold)
        }
        _ => None,
    };
    let everywhere: Vec<_> =
        conditions(following).filter_map(|condition| own_fold(condition, Operator::And)).collect();
    let total = |condition: &'a Expression| {
        let Expression::Binary(operator, sides) = condition else { return None };
        let (fold, limit, sign) = match own_fold(&sides[0], Operator::Add) {
            Some(fold) => (fold, &sides[1], 1),
            None => (own_fold(&sides[1], Operator::Add)?, &sides[0], -1),
        };
        Total::new(fold, *operator, scope.value(limit)?.floor(field.decimals)?, sign)
    };
    let totals: Vec<_> = conditions(following).filter_map(total).collect();
    if everywhere.is_empty() && totals.is_empty() {
        return;
    }
    let mut adjuster = Adjuster { scope, id, field, bounds, everywhere, random };
    adjuster.meet_everywhere();
    for total in &totals {
        adjuster.meet_total(total);
    }
    let mut table = std::mem::take(&mut scope.tables[id]);
    form::impose(field, bounds, &mut table.cells, table.columns);
    scope.set_table(id, table);
}

impl<'a> Total<'a> {
    /// `sign` is -1 if the fold stands on the right of `operator`.
    fn new(fold: &'a Fold, operator: Operator, limit: i128, sign: i128) -> Option<Self> {
        let (side, margin) = match operator {
            Operator::Equal => (0, 0),
            Operator::AtMost => (-sign, 0),
            Operator::Less => (-sign, 1),
            Operator::AtLeast => (sign, 0),
            Operator::Greater => (sign, 1),
            _ => return None,
        };
        Some(Self { fold, limit: limit.checked_add(side * margin)?, side })
    }

    fn excess(&self, total: i128) -> i128 {
        let excess = total.saturating_sub(self.limit);
        if excess.signum() == self.side { 0 } else { excess }
    }
}

impl Adjuster<'_, '_> {
    fn cells(&mut self) -> &mut [i64] {
        &mut self.scope.tables[self.id].cells
    }

    fn is_mark(&self, place: usize) -> bool {
        self.field.marks.contains(&self.scope.tables[self.id].cells[place])
    }

    fn term(&self, fold: &Fold, place: usize) -> Option<i128> {
        self.scope.term(fold, place)?.floor(self.field.decimals)
    }

    fn holds(&self, place: usize) -> bool {
        self.everywhere.iter().all(|fold| self.term(fold, place).is_some_and(|truth| truth != 0))
    }

    /// Goes from the first place to the last, since a term may look at the elements before it.
    fn meet_everywhere(&mut self) {
        for place in 0..self.cells().len() {
            let is_met = self.holds(place)
                || self.is_mark(place)
                || (self.field.kind != Kind::Permutation && self.redraw(place))
                || self.swap(place);
            if !is_met {
                return;
            }
        }
    }

    fn redraw(&mut self, place: usize) -> bool {
        let bounds = (self.bounds.0, self.field.high_at(place, self.bounds));
        let (drawn, before) = (self.cells()[place], self.cells()[place.saturating_sub(1)]);
        let narrowed = narrow::passing(bounds, |value| {
            self.cells()[place] = value;
            self.holds(place)
        });
        for attempt in 0..TRIES {
            let step = self.random.between(-2, 2);
            let value = match attempt % 4 {
                0 | 1 => Distribution::Mixed.draw(narrowed.unwrap_or(bounds), self.random),
                2 => drawn.saturating_add(step),
                _ => before.saturating_add(step),
            };
            self.cells()[place] = value.clamp(bounds.0, bounds.1);
            if self.holds(place) {
                return true;
            }
        }
        self.cells()[place] = drawn;
        false
    }

    fn swap(&mut self, place: usize) -> bool {
        let count = self.cells().len();
        for _ in 0..TRIES {
            let other = self.random.below(count);
            self.cells().swap(place, other);
            if self.holds(place) && (other > place || self.holds(other)) {
                return true;
            }
            self.cells().swap(place, other);
        }
        false
    }

    fn total(&self, fold: &Fold) -> Option<i128> {
        let mut places = 0..self.scope.tables[self.id].cells.len();
        places.try_fold(0_i128, |total, place| total.checked_add(self.term(fold, place)?))
    }

    fn meet_total(&mut self, wanted: &Total) -> Option<()> {
        let (fold, excess) = (wanted.fold, |total| wanted.excess(total));
        let mut total = self.scale_down(wanted)?;
        if !self.everywhere.is_empty() {
            self.meet_everywhere();
            total = self.total(fold)?;
        }
        let mut places: Vec<_> = (0..self.cells().len()).filter(|&at| !self.is_mark(at)).collect();
        self.random.shuffle(&mut places);
        for place in places {
            if excess(total) == 0 {
                break;
            }
            let bounds = (self.bounds.0, self.field.high_at(place, self.bounds));
            let (mut best, others) =
                (self.cells()[place], total.checked_sub(self.term(fold, place)?)?);
            let exact = i128::from(best).saturating_sub(excess(total));
            let exact = exact.clamp(bounds.0.into(), bounds.1.into()) as i64;
            let drawn = [(); 4].map(|()| Distribution::Mixed.draw(bounds, self.random));
            for value in [exact, bounds.0, bounds.1].into_iter().chain(drawn) {
                self.cells()[place] = value;
                let tried = others.checked_add(self.term(fold, place)?)?;
                if excess(tried).unsigned_abs() < excess(total).unsigned_abs() && self.holds(place)
                {
                    (best, total) = (value, tried);
                }
            }
            self.cells()[place] = best;
        }
        Some(())
    }

    /// Shrinks all elements alike while the total is far too large, which keeps them varied.
    fn scale_down(&mut self, wanted: &Total) -> Option<i128> {
        let Total { fold, limit, .. } = *wanted;
        let (mut total, least) = (self.total(fold)?, 0.clamp(self.bounds.0, self.bounds.1));
        let is_amount =
            !self.field.is_text() && !self.field.distinct && self.field.marks.is_empty();
        while is_amount && limit > 0 && wanted.excess(total) > limit {
            let drawn = self.cells().to_vec();
            let divisor = i64::try_from(total / limit).unwrap_or(i64::MAX);
            for cell in self.cells() {
                *cell = least + (*cell - least) / divisor;
            }
            let scaled = self.total(fold)?;
            if scaled >= total {
                self.cells().copy_from_slice(&drawn);
                break;
            }
            total = scaled;
        }
        Some(total)
    }
}
