//! Text with places at which the evidence leaves a choice.

/// How far a description goes beyond its evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Only the sizes and values between those seen, with all that holds of them.
    Seen,
    /// What the inputs show, and whatever is smaller.
    Smaller,
    /// Without what may well be chance.
    Likely,
    /// Somewhat larger, and only with what is hardly chance.
    Near,
    /// With values up to the usual 1e9.
    Far,
    /// With sizes up to the usual 1e5.
    Huge,
    /// What only a validator can vouch for.
    Any,
}

impl Level {
    /// The last level to keep a property that would hold by this chance.
    pub(super) fn trusting(chance: f64) -> Self {
        match chance {
            ..0.01 => Self::Huge,
            ..0.05 => Self::Near,
            ..0.15 => Self::Likely,
            _ => Self::Smaller,
        }
    }

    /// The level for a property that holds by `chance` each of so many `times`.
    pub(super) fn after(times: usize, chance: f64) -> Self {
        Self::trusting(chance.powi(times.min(1000) as i32))
    }
}

/// One description among a draft's. Its bounds may go further than its properties do.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reading {
    pub bounds: Level,
    pub properties: Level,
}

impl From<Level> for Reading {
    fn from(level: Level) -> Self {
        Self { bounds: level, properties: level }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Claim {
    pub text: String,
    /// The last level that makes it.
    pub until: Level,
    /// A property, in a few words if it is worth a comment. Such a claim is only proposed, and the
    /// evidence must bear it out.
    pub property: Option<String>,
}

/// Claims for one place, the narrowest first. The last is made wherever no other is.
#[derive(Debug, Clone, Default)]
pub(super) struct Slot(pub Vec<Claim>);

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Text(String),
    Slot(Slot),
}

/// A line of a description.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub depth: usize,
    pub pieces: Vec<Piece>,
}

impl Slot {
    /// Adds a claim that is known to hold.
    pub fn then(mut self, text: impl Into<String>, until: Level) -> Self {
        let text = text.into();
        match self.0.last_mut() {
            Some(last) if last.property.is_none() && last.until >= until => {}
            Some(last) if last.text == text => last.until = until,
            _ => self.0.push(Claim { text, until, property: None }),
        }
        self
    }

    pub fn perhaps(
        mut self,
        text: impl Into<String>,
        until: Level,
        property: impl Into<String>,
    ) -> Self {
        self.0.push(Claim { text: text.into(), until, property: Some(property.into()) });
        self
    }

    /// Adds an option, such as `sorted`, of the field `name`.
    pub fn option(self, name: &str, option: &str, until: Level) -> Self {
        self.perhaps(format!(" {option}"), until, format!("{name}: {option}"))
    }

    pub fn condition(self, condition: &str, until: Level) -> Self {
        self.perhaps(format!(" where {condition}"), until, condition)
    }

    pub fn or_nothing(self) -> Piece {
        Piece::Slot(self.then("", Level::Any))
    }

    /// Makes one claim certain and the widest. What is narrower remains for the search's start.
    pub fn settle(&mut self, choice: usize) {
        self.0.truncate(choice + 1);
        for claim in &mut self.0 {
            claim.until = claim.until.min(Level::Smaller);
            claim.property = claim.property.as_ref().map(|_| String::new());
        }
        self.0[choice].until = Level::Any;
    }

    /// The place of the claim that `reading` makes.
    pub fn at(&self, reading: impl Into<Reading>) -> usize {
        let Reading { bounds, properties } = reading.into();
        let is_made = |claim: &Claim| {
            claim.until >= if claim.property.is_some() { properties } else { bounds }
        };
        self.0.iter().position(is_made).unwrap_or(self.0.len() - 1)
    }
}

impl<T: Into<String>> From<T> for Piece {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}
