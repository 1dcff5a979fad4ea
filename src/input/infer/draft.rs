//! A guessed description, which can be read at any level of boldness.

use super::evidence::InferError;
use super::slot::{Level, Piece, Reading, Row, Slot};
use crate::input::{Description, DescriptionError};

/// Comments start no further left than this.
const COMMENT_COLUMN: usize = 40;

#[derive(Debug, Clone)]
pub(crate) struct Draft {
    rows: Vec<Row>,
    /// Whether the layout is so loose that it says next to nothing of what is legal.
    pub is_last_resort: bool,
}

impl Draft {
    /// Keeps the properties that hold in all `inputs`. The validator's own reader decides that.
    pub(super) fn new(
        rows: Vec<Row>,
        is_last_resort: bool,
        inputs: &[&[u8]],
    ) -> Result<Self, InferError> {
        let mut draft = Self { rows, is_last_resort };
        let loosest = draft.choices(Level::Any);
        draft.check(&loosest, inputs)?;
        let mut verdicts = Vec::new();
        for (place, slot) in draft.slots().enumerate() {
            for (choice, claim) in slot.0.iter().enumerate() {
                let mut choices = loosest.clone();
                choices[place] = choice;
                verdicts.push(claim.property.is_none() || draft.check(&choices, inputs).is_ok());
            }
        }
        let mut verdicts = verdicts.into_iter();
        for slot in draft.slots_mut() {
            slot.0.retain(|_| verdicts.next() == Some(true));
        }
        draft.check(&draft.choices(Level::Seen), inputs)?;
        Ok(draft)
    }

    fn check(&self, choices: &[usize], inputs: &[&[u8]]) -> Result<(), InferError> {
        let description = self.with(choices).map_err(|error| InferError {
            input: 0,
            line: 1,
            reason: format!("its description is past a limit: {error}"),
        })?;
        inputs.iter().enumerate().try_for_each(|(input, bytes)| {
            description.validate_loosely(bytes).map_err(|violation| InferError {
                input,
                line: violation.line,
                reason: violation.message,
            })
        })
    }

    pub fn description(
        &self,
        reading: impl Into<Reading>,
    ) -> Result<Description, DescriptionError> {
        self.with(&self.choices(reading))
    }

    pub fn text(&self, reading: impl Into<Reading>) -> String {
        self.lines(&self.choices(reading)).join("\n") + "\n"
    }

    /// The likely description, with comments on what is doubtful.
    pub fn commented(&self) -> String {
        let lines = self.lines(&self.choices(Level::Likely));
        let commented = lines.iter().zip(&self.rows).map(|(line, row)| match doubts(row) {
            Some(comment) => format!("{line:COMMENT_COLUMN$}  # {comment}\n"),
            None => format!("{line}\n"),
        });
        commented.collect()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.rows.iter().flat_map(slots_in)
    }

    pub(super) fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.rows.iter_mut().flat_map(|row| &mut row.pieces).filter_map(|piece| match piece {
            Piece::Slot(slot) => Some(slot),
            Piece::Text(_) => None,
        })
    }

    /// For each slot, the place of its claim.
    pub(super) fn choices(&self, reading: impl Into<Reading>) -> Vec<usize> {
        let reading = reading.into();
        self.slots().map(|slot| slot.at(reading)).collect()
    }

    pub(super) fn with(&self, choices: &[usize]) -> Result<Description, DescriptionError> {
        Description::parse(&self.lines(choices).join("\n"))
    }

    fn lines(&self, choices: &[usize]) -> Vec<String> {
        let mut claims = self.slots().zip(choices).map(|(slot, &choice)| &slot.0[choice].text);
        let line = |row: &Row| {
            let mut line = "  ".repeat(row.depth);
            for piece in &row.pieces {
                line.extend(match piece {
                    Piece::Text(text) => Some(text.as_str()),
                    Piece::Slot(_) => claims.next().map(String::as_str),
                });
            }
            line
        };
        self.rows.iter().map(line).collect()
    }
}

fn slots_in(row: &Row) -> impl Iterator<Item = &Slot> {
    row.pieces.iter().filter_map(|piece| match piece {
        Piece::Slot(slot) => Some(slot),
        Piece::Text(_) => None,
    })
}

fn doubts(row: &Row) -> Option<String> {
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    for slot in slots_in(row) {
        let (narrowest, made) = (&slot.0[0], &slot.0[slot.at(Level::Likely)]);
        // What is kept only among the sizes seen is too likely to be chance to mention.
        if narrowest.until == Level::Smaller && narrowest.text != made.text {
            left_out.extend(narrowest.property.as_deref().filter(|words| !words.is_empty()));
        }
        if made.until < Level::Huge {
            kept.extend(made.property.as_deref());
        }
    }
    let parts = [("doubtful", kept), ("left out, as it may be chance", left_out)];
    let parts = parts.into_iter().filter(|(_, properties)| !properties.is_empty());
    parts
        .map(|(title, properties)| format!("{title}: {}", properties.join(", ")))
        .reduce(|first, second| format!("{first}; {second}"))
}
