//! A guessed description, which can be read at any level of boldness.

use super::evidence::InferError;
use super::print::print;
use super::slot::{Level, Reading, Slot};
use super::tree::Statement;
use crate::input::{Description, DescriptionError};

#[derive(Debug, Clone)]
pub(crate) struct Draft {
    statements: Vec<Statement>,
    /// Whether the layout is so loose that it says almost nothing about what is legal.
    pub is_last_resort: bool,
}

impl Draft {
    /// Keeps the properties that hold in all `inputs`. The input language's reader decides that.
    pub(super) fn new(
        statements: Vec<Statement>,
        is_last_resort: bool,
        inputs: &[&[u8]],
    ) -> Result<Self, InferError> {
        let mut draft = Self { statements, is_last_resort };
        draft.choose(Level::Any);
        draft.check(inputs)?;
        for place in 0..draft.slots().len() {
            for choice in (0..draft.slot(place).claims.len()).rev() {
                let slot = draft.slot(place);
                slot.chosen = choice;
                if slot.claims[choice].property.is_some() && draft.check(inputs).is_err() {
                    draft.slot(place).claims.remove(choice);
                }
            }
            let slot = draft.slot(place);
            slot.chosen = slot.at(Level::Any);
        }
        draft.choose(Level::Seen);
        draft.check(inputs)?;
        Ok(draft)
    }

    fn check(&self, inputs: &[&[u8]]) -> Result<(), InferError> {
        let description = self.chosen().map_err(|error| InferError {
            input: 0,
            line: 1,
            reason: format!("its description would be too large: {error}"),
        })?;
        inputs.iter().enumerate().try_for_each(|(input, bytes)| {
            description.validate_loosely(bytes).map_err(|violation| InferError {
                input,
                line: violation.line,
                reason: violation.message,
            })
        })
    }

    pub fn description(&self, at: impl Into<Reading>) -> Result<Description, DescriptionError> {
        Description::parse(&self.text(at))
    }

    pub fn text(&self, reading: impl Into<Reading>) -> String {
        print(&self.statements, Some(reading.into()), false)
    }

    /// The likely description, with comments on what is doubtful.
    pub fn commented(&self) -> String {
        print(&self.statements, Some(Level::Likely.into()), true)
    }

    pub(super) fn slots(&mut self) -> Vec<&mut Slot> {
        self.statements.iter_mut().flat_map(Statement::slots).collect()
    }

    pub(super) fn slot(&mut self, place: usize) -> &mut Slot {
        self.slots().swap_remove(place)
    }

    /// Marks in each slot the claim that `level` makes.
    pub(super) fn choose(&mut self, level: Level) {
        self.slots().into_iter().for_each(|slot| slot.chosen = slot.at(level));
    }

    /// The description that the marked claims make.
    pub(super) fn chosen(&self) -> Result<Description, DescriptionError> {
        Description::parse(&print(&self.statements, None, false))
    }
}
