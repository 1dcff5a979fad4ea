//! One attempt at an input: walks the steps, and goes back when a constraint is broken.

use std::ops::Range;

use super::plan::Plan;
use super::values::{self, Distribution};
use super::{adjust, graphs, narrow, polygons};
use crate::base::random::Random;
use crate::input::description::expression::FieldId;
use crate::input::description::form;
use crate::input::description::model::{
    Description, End, Field, Graph, Kind, MAX_SUMS, Polygon, Repeat, Role, Step, Table, guards,
};
use crate::input::description::number::Number;
use crate::input::description::scope::Scope;
use crate::input::description::text::Text;

/// Retries within one pass over a block.
const MAX_RETRIES: usize = 64;
/// Every so many retries the block starts again, since an early value may be to blame.
const RETRIES_PER_RESTART: usize = 16;
/// How many recent values a later one may copy, as a query that names an element does.
const RECENT_VALUES: usize = 16;

/// Why an attempt, or a part of one, was given up.
pub(super) struct Failure {
    pub span: Range<usize>,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    TooLarge,
    Unmet(&'static str),
}

type Built<T = ()> = Result<T, Failure>;

fn failure(span: &Range<usize>, cause: Cause) -> Failure {
    let span = span.clone();
    Failure { span, cause }
}

/// What must be undone to go back to a step.
struct Checkpoint {
    bytes: usize,
    values: usize,
    sums: [Number; MAX_SUMS],
    used: usize,
    changes: usize,
}

pub(super) struct Builder<'a> {
    plan: Plan,
    random: &'a mut Random,
    pub scope: Scope<'a>,
    pub text: Text,
    /// Steps taken and cells made, undone ones included.
    pub work: usize,
    values: usize,
    distributions: Vec<Distribution>,
    recent: [i64; RECENT_VALUES],
    /// The passes over the current block that are still to come, this one included.
    passes_left: usize,
    /// The same, in the innermost repeat alone.
    own_passes_left: usize,
    /// A plain value that is to be scaled as if it were a size.
    pub main: Option<FieldId>,
}

impl<'a> Builder<'a> {
    pub fn new(description: &'a Description, plan: Plan, random: &'a mut Random) -> Self {
        let mut builder = Self {
            plan,
            random,
            scope: Scope::new(&description.fields),
            text: Text::default(),
            work: 0,
            values: 0,
            distributions: vec![Distribution::Uniform; description.fields.len()],
            recent: [0; RECENT_VALUES],
            passes_left: 1,
            own_passes_left: 1,
            main: None,
        };
        builder.choose_distributions();
        builder
    }

    /// A field keeps its distribution through a data set, so that all weights can be large at once.
    fn choose_distributions(&mut self) {
        if self.plan.is_scaled() {
            return;
        }
        let shared = Distribution::any(self.random);
        for distribution in &mut self.distributions {
            let own = Distribution::any(self.random);
            *distribution = self.plan.values.unwrap_or(*self.random.pick(&[shared, own]));
        }
        self.work += self.distributions.len();
    }

    pub fn block(&mut self, steps: &[Step]) -> Built {
        let mut checkpoints = Vec::with_capacity(steps.len());
        let mut retries = 0;
        while let Some(step) = steps.get(checkpoints.len()) {
            let index = checkpoints.len();
            checkpoints.push(self.checkpoint());
            let Err(failure) = self.step(step, &steps[index + 1..], retries) else {
                continue;
            };
            retries = match step {
                // These have had retries of their own.
                Step::Repeat(_) | Step::Choice(_) => {
                    (retries + 1_usize).next_multiple_of(RETRIES_PER_RESTART)
                }
                _ => retries + 1,
            };
            let is_hopeless = index == 0 && matches!(step, Step::Guard(_));
            let is_exhausted = retries >= MAX_RETRIES || self.work > self.plan.max_work;
            if failure.cause == Cause::TooLarge || is_exhausted || is_hopeless {
                return Err(failure);
            }
            let restart = self.restart_point(&steps[..index], step, retries);
            self.restore(&checkpoints[restart]);
            checkpoints.truncate(restart);
        }
        Ok(())
    }

    /// Goes back over single values, which are cheap to draw again, before anything larger.
    fn restart_point(&self, done: &[Step], failed: &Step, retries: usize) -> usize {
        if retries.is_multiple_of(RETRIES_PER_RESTART) {
            return 0;
        }
        let costly = done.iter().rposition(|step| match step {
            Step::Field(id) => !self.scope.fields[*id].is_single(),
            other => matches!(other, Step::Repeat(_) | Step::Choice(_)),
        });
        let cheap = costly.map_or(0, |index| index + 1);
        let first_field = |wanted: &dyn Fn(FieldId) -> bool| {
            (cheap..done.len()).find(|&index| matches!(done[index], Step::Field(id) if wanted(id)))
        };
        let named = match failed {
            Step::Guard(guard) if !retries.is_multiple_of(4) => {
                first_field(&|id| guard.fields().contains(&id))
            }
            _ => None,
        };
        let earliest = named.or_else(|| first_field(&|_| true));
        earliest.or(costly).unwrap_or(0)
    }

    fn checkpoint(&self) -> Checkpoint {
        let (sums, used) = (self.scope.sums, self.scope.used.len());
        Checkpoint {
            bytes: self.text.bytes.len(),
            values: self.values,
            sums,
            used,
            changes: self.scope.bags.changes(),
        }
    }

    fn restore(&mut self, checkpoint: &Checkpoint) {
        self.text.bytes.truncate(checkpoint.bytes);
        self.values = checkpoint.values;
        self.scope.sums = checkpoint.sums;
        self.scope.used.truncate(checkpoint.used);
        self.scope.bags.undo(checkpoint.changes);
    }

    fn spend(&mut self, work: usize, span: &Range<usize>) -> Built {
        if self.work + work > self.plan.max_work {
            return Err(failure(span, Cause::TooLarge));
        }
        self.work += work;
        Ok(())
    }

    fn step(&mut self, step: &Step, following: &[Step], retries: usize) -> Built {
        self.work += 1 + self.scope.visits.take();
        match step {
            Step::Field(id) if self.scope.fields[*id].is_single() => {
                self.single(*id, following, retries)?;
            }
            Step::Field(id) => self.table(*id, following)?,
            Step::Word(word) => {
                self.work += word.len();
                self.text.word(word);
            }
            Step::EndLine => self.text.end_line(),
            Step::Guard(guard) if self.scope.enforce(&guard.rule) == Some(true) => {}
            Step::Guard(guard) => {
                return Err(failure(&guard.span, Cause::Unmet("this condition is true")));
            }
            Step::Repeat(repeat) => {
                let used = self.scope.used.len();
                self.repeat(repeat)?;
                self.scope.used.truncate(used);
            }
            Step::Choice(alternatives) => {
                let chosen = self.random.pick(alternatives);
                self.block(chosen)?;
            }
        }
        Ok(())
    }

    fn single(&mut self, id: FieldId, following: &[Step], retries: usize) -> Built {
        let field = &self.scope.fields[id];
        let bounds = self.scope.bounds(field).filter(|(low, high)| low <= high);
        let bounds = bounds.ok_or_else(|| no_room(field))?;
        let bounds = if field.is_text() {
            bounds
        } else {
            let bounds = narrow::bounds(&mut self.scope, id, bounds, following, self.passes_left);
            narrow::rising(&self.scope, id, bounds, following, self.own_passes_left)
        };
        // Narrowing probes each guard up to 64 times, so guards count for more than a step.
        self.work += 4 * guards(following).count();
        let earlier = *self.random.pick(&self.recent);
        let value = if field.role != Role::Value || self.main == Some(id) {
            self.plan.size((id, field), bounds, retries, self.random)
        } else if let Some(present) = adjust::present_value(&self.scope, id, following, self.random)
        {
            present.clamp(bounds.0, bounds.1)
        } else if retries > 0
            && let Some(element) = adjust::sought_element(&self.scope, following, self.random)
        {
            element.clamp(bounds.0, bounds.1)
        } else if retries > 0 {
            Distribution::Mixed.draw(bounds, self.random)
        } else if matches!(self.distributions[id], Distribution::Mixed | Distribution::AnyMagnitude)
            && (bounds.0..=bounds.1).contains(&earlier)
            && self.random.chance(40)
        {
            earlier
        } else {
            self.distributions[id].draw(bounds, self.random)
        };
        let value = if field.role == Role::Value {
            self.unused(id, value, bounds, following)
        } else {
            value
        };
        let value = form::single(field, bounds, value).ok_or_else(|| no_room(field))?;
        self.put(id, value);
        Ok(())
    }

    /// `value`, or another if that must be new and is not. The last free value takes many draws.
    fn unused(
        &mut self,
        id: FieldId,
        mut value: i64,
        bounds: (i64, i64),
        following: &[Step],
    ) -> i64 {
        let range = usize::try_from(bounds.1.abs_diff(bounds.0)).unwrap_or(usize::MAX);
        for _ in 0..8 * self.scope.used.len().min(range) {
            self.scope.singles[id] = value;
            if !guards(following).any(|guard| self.scope.is_repeating(&guard.rule)) {
                break;
            }
            self.work += 1;
            value = self.random.between(bounds.0, bounds.1);
        }
        value
    }

    fn put(&mut self, id: FieldId, value: i64) {
        self.scope.singles[id] = value;
        self.recent[self.values % RECENT_VALUES] = value;
        self.values += 1;
        self.text.single(&self.scope.fields[id], value);
    }

    fn table(&mut self, id: FieldId, following: &[Step]) -> Built {
        let field = &self.scope.fields[id];
        let (rows, columns) = self.scope.shape(field).ok_or_else(|| {
            let is_positive = |size| self.scope.value(size).is_some_and(|size| size.units >= 0);
            bad_size(&field.span, field.dimensions.iter().all(is_positive))
        })?;
        if rows * columns > self.plan.set_ceiling {
            return Err(no_room(field));
        }
        self.spend((rows * columns).max(rows), &field.span)?;
        let bounds = self.scope.bounds(field).ok_or_else(|| no_room(field))?;
        let plain = self.plan.is_scaled() || self.plan.values.is_some();
        let drawn = match self.plan.values.filter(|_| field.kind == Kind::Plain && !field.distinct)
        {
            Some(Distribution::Highest) => (bounds.0.max(bounds.1.saturating_sub(1)), bounds.1),
            Some(Distribution::Lowest) => (bounds.0, bounds.0.min(bounds.1)),
            _ => bounds,
        };
        let cells = values::cells(field, drawn, rows * columns, plain, self.random);
        let mut cells = cells.ok_or_else(|| no_room(field))?;
        if self.plan.counts_up && field.marks.is_empty() && field.kind != Kind::Parents {
            cells
                .iter_mut()
                .zip((bounds.0..=bounds.1).cycle())
                .for_each(|(cell, value)| *cell = value);
        }
        values::join_marks(field, &mut cells, columns, self.random);
        form::impose(field, bounds, &mut cells, columns);
        for earlier in self.recent.iter_mut().take(cells.len()) {
            *earlier = *self.random.pick(&cells);
        }
        if form::fault(field, &cells, columns).is_some() {
            return Err(no_room(field));
        }
        self.values += cells.len();
        self.scope.set_table(id, Table { rows, columns, cells });
        adjust::to_guards(&mut self.scope, (id, field), bounds, following, self.random);
        self.text.table(field, &self.scope.tables[id]);
        Ok(())
    }

    fn repeat(&mut self, repeat: &Repeat) -> Built {
        let count_of = |size| {
            self.scope.count(size).ok_or_else(|| {
                let is_positive = self.scope.value(size).is_some_and(|size| size.units >= 0);
                bad_size(&repeat.span, is_positive)
            })
        };
        let count = count_of(&repeat.count)?;
        if let Some(graph) = &repeat.graph {
            return self.edges(repeat, graph, count_of(&graph.vertices)?, count);
        } else if let Some(polygon) = repeat.polygon {
            return self.corners(repeat, polygon, count);
        }
        let outer = (self.passes_left, self.own_passes_left);
        let built = (1..=count).rev().try_for_each(|left| {
            (self.passes_left, self.own_passes_left) = (outer.0.saturating_mul(left), left);
            self.scope.begin_pass(repeat, count - left);
            self.pass(repeat)
        });
        (self.passes_left, self.own_passes_left) = outer;
        if let End::Sentinel(line) = &repeat.end {
            self.work += line.len();
            self.text.word(line);
            self.text.end_line();
        }
        built
    }

    /// One pass over the body of a repeat, which must not look like its sentinel.
    fn pass(&mut self, repeat: &Repeat) -> Built {
        let start = self.checkpoint();
        for _ in 0..MAX_RETRIES {
            self.spend(1, &repeat.span)?;
            if repeat.is_sets {
                self.choose_distributions();
            }
            self.block(&repeat.body)?;
            let first_line = self.text.bytes[start.bytes..].split(|&byte| byte == b'\n').next();
            let ends_early = match &repeat.end {
                End::Sentinel(line) => first_line == Some(line.as_bytes()),
                _ => false,
            };
            let is_too_large = repeat.is_sets && self.values - start.values > self.plan.set_ceiling;
            if !ends_early && !is_too_large {
                return Ok(());
            }
            self.restore(&start);
            self.choose_distributions();
        }
        let cause = Cause::Unmet("the repeated lines differ from the line that ends the repeat");
        Err(failure(&repeat.span, cause))
    }

    fn edges(&mut self, repeat: &Repeat, graph: &Graph, vertices: usize, count: usize) -> Built {
        self.spend(vertices + 4 * count, &repeat.span)?;
        let edges = graphs::edges(
            graph,
            vertices,
            self.scope.root(graph),
            count,
            self.plan.is_scaled(),
            self.random,
        );
        let impossible = || failure(&repeat.span, Cause::Unmet("such a graph exists"));
        for edge in edges.ok_or_else(impossible)? {
            let [from, to] = edge.map(|vertex| vertex as i64 + graph.first_vertex);
            self.spend(1, &repeat.span)?;
            let start = self.checkpoint();
            // The other way round meets conditions such as `u < v`.
            match self.pass_with(&repeat.body, [from, to]) {
                Err(_) if !graph.acyclic => {
                    self.restore(&start);
                    self.pass_with(&repeat.body, [to, from])?;
                }
                built => built?,
            }
        }
        Ok(())
    }

    fn corners(&mut self, repeat: &Repeat, polygon: Polygon, count: usize) -> Built {
        self.spend(8 * count, &repeat.span)?;
        let bounds = repeat.pair().and_then(|[x, _]| self.scope.bounds(&self.scope.fields[x]));
        let corners =
            bounds.and_then(|bounds| polygons::corners(polygon, count, bounds, self.random));
        let impossible = || failure(&repeat.span, Cause::Unmet("such a polygon fits"));
        corners
            .ok_or_else(impossible)?
            .into_iter()
            .try_for_each(|corner| self.pass_with(&repeat.body, corner))
    }

    /// One pass over a body whose first two values are given.
    fn pass_with(&mut self, body: &[Step], pair: [i64; 2]) -> Built {
        for (step, value) in body.iter().zip(pair) {
            if let Step::Field(id) = step {
                self.put(*id, value);
            }
        }
        self.block(&body[pair.len()..])
    }
}

fn no_room(field: &Field) -> Failure {
    failure(&field.span, Cause::Unmet("there are values that fit this"))
}

fn bad_size(span: &Range<usize>, is_positive: bool) -> Failure {
    let undefined = Cause::Unmet("this size is zero or more");
    failure(span, if is_positive { Cause::TooLarge } else { undefined })
}
