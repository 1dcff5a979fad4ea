//! Makes inputs from a description and a seed. The same seed gives the same bytes everywhere:
//! hash sets are only asked for membership, and floats only multiplied and compared.
//!
//! `plan` chooses the sizes, `builder` makes one attempt with them, and this file tries again until
//! an attempt is valid.

mod adjust;
mod builder;
mod graphs;
mod narrow;
mod plan;
mod polygons;
mod values;

use super::error::DescriptionError;
use super::expression::FieldId;
use super::model::{Description, Field, Kind, MAX_VALUES, Role};
use crate::base::random::Random;
use builder::{Builder, Cause};
use plan::Plan;

const MAX_ATTEMPTS: usize = 200;
/// The work of all attempts at one input together.
const MAX_WORK: usize = 3 * MAX_VALUES;

/// An input of a chosen size, with the name and value of its main size variable.
#[derive(Debug)]
pub(crate) struct Scaled {
    pub input: Vec<u8>,
    pub variable: String,
    pub size: u64,
}

impl Description {
    /// Input number `round` of the search with this `seed`. Early rounds are tiny.
    pub fn generate(&self, seed: u64, round: u64) -> Result<Vec<u8>, DescriptionError> {
        self.planned(seed, round, |random| Plan::for_round(round, &self.fields, true, random))
    }

    /// Like [`Self::generate`], without the rare rounds that have the largest sizes.
    pub fn generate_small(&self, seed: u64, round: u64) -> Result<Vec<u8>, DescriptionError> {
        self.planned(seed, round, |random| Plan::for_round(round, &self.fields, false, random))
    }

    /// An input whose lists are about `size` long, or as long as they may be. Its values have
    /// another shape in each `round`.
    pub fn generate_sized(
        &self,
        seed: u64,
        round: u64,
        size: i64,
    ) -> Result<Vec<u8>, DescriptionError> {
        self.planned(seed, round, |random| Plan::sized(size, round, &self.fields, random))
    }

    fn planned(
        &self,
        seed: u64,
        round: u64,
        plan: impl FnOnce(&mut Random) -> Plan,
    ) -> Result<Vec<u8>, DescriptionError> {
        // The seed is scrambled first, or neighbouring seeds would share their rounds.
        let mut random = Random::new(Random::new(seed).bits().wrapping_add(round));
        build(self, plan(&mut random), None, MAX_ATTEMPTS, &mut random).map(|(input, _)| input)
    }

    /// A random input whose sizes are at `fraction` of their largest, with the fewest data sets.
    pub fn generate_scaled(&self, seed: u64, fraction: f64) -> Result<Scaled, DescriptionError> {
        let main = main_size(&self.fields);
        let (plan, mut random) = (Plan::scaled(fraction), Random::new(seed));
        let (input, size) = build(self, plan, main, MAX_ATTEMPTS, &mut random)?;
        let (variable, size) = match main {
            Some(id) => (self.fields[id].name.clone(), size.unsigned_abs()),
            None => ("bytes".into(), input.len() as u64),
        };
        Ok(Scaled { input, variable, size })
    }
}

/// An input whose sizes exceed their least by at most about `size`, packed with data sets of at
/// most `set_ceiling` values.
pub(super) fn small(
    description: &Description,
    size: i64,
    set_ceiling: usize,
    random: &mut Random,
) -> Option<Vec<u8>> {
    let built = build(description, Plan::packed(size, set_ceiling), None, 1, random);
    built.ok().map(|(input, _)| input)
}

/// The first size that is not dwarfed by another; failing any, the first such integer.
fn main_size(fields: &[Field]) -> Option<FieldId> {
    let is_size = |field: &Field| field.role >= Role::Length;
    let has_sizes = fields.iter().any(is_size);
    let is_integer =
        |field: &Field| field.role == Role::Value && !field.is_text() && field.decimals == 0;
    let candidates = fields.iter().enumerate().filter(|(_, field)| {
        field.is_single()
            && field.kind != Kind::Index
            && if has_sizes { is_size(field) } else { is_integer(field) }
    });
    let largest = |field: &Field| field.extent.1.min(i64::MAX as f64);
    let bar = candidates.clone().map(|(_, field)| largest(field) / 10.0).fold(0.0, f64::max);
    candidates.clone().find(|(_, field)| largest(field) >= bar).map(|(id, _)| id)
}

/// A valid input, and the value of `main` in it.
fn build(
    description: &Description,
    mut plan: Plan,
    main: Option<FieldId>,
    max_attempts: usize,
    random: &mut Random,
) -> Result<(Vec<u8>, i64), DescriptionError> {
    let (mut attempts, mut work) = (0, 0);
    loop {
        let mut builder = Builder::new(description, plan, random);
        builder.main = main;
        let built = builder.block(&description.steps);
        attempts += 1;
        work += builder.work;
        let is_too_large = matches!(&built, Err(failure) if failure.cause == Cause::TooLarge);
        let error = match built {
            // Text can read back differently, as when an empty string has a word after it.
            Ok(()) => match description.validate(&builder.text.bytes) {
                Ok(()) => {
                    let size = main.map_or(0, |id| builder.scope.singles[id]);
                    return Ok((builder.text.bytes, size));
                }
                Err(violation) => DescriptionError::new(
                    &(0..0),
                    format!(
                        "the description does not make clear where one of its parts ends, so a \
                         generated input was misread ({violation}); give each list or repeat a \
                         count or a clear last line"
                    ),
                ),
            },
            Err(failure) => DescriptionError::new(&failure.span, explain(failure.cause)),
        };
        if attempts >= max_attempts || work > MAX_WORK || (is_too_large && plan.is_scaled()) {
            return Err(error);
        }
        plan = if is_too_large { plan.smaller() } else { plan.after_failure(attempts, random) };
    }
}

fn explain(cause: Cause) -> String {
    match cause {
        Cause::TooLarge => format!("making this input would take more than {MAX_VALUES} values"),
        Cause::Unmet(requirement) => format!(
            "could not generate an input in which {requirement}; loosen this part of the \
             description"
        ),
    }
}
