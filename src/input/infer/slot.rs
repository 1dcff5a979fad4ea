//! The places in a draft at which the evidence leaves a choice.

use std::fmt;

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

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Term {
    /// A bound that is a whole number.
    Integer(i64),
    /// Any other bound, a type, an option or a condition. An empty text claims nothing.
    Text(String),
}

impl<T: Into<String>> From<T> for Term {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => formatter.write_str(text),
            Self::Integer(value) => match value.unsigned_abs().checked_ilog10() {
                Some(power @ 4..) if value.unsigned_abs() == 10_u64.pow(power) => {
                    write!(formatter, "{}e{power}", value.signum())
                }
                _ => write!(formatter, "{value}"),
            },
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Claim {
    pub term: Term,
    /// The last level that makes it.
    pub until: Level,
    /// A property, in a few words if it is worth a comment. Such a claim is only proposed, and the
    /// evidence must bear it out.
    pub property: Option<String>,
}

/// Claims for one place, the narrowest first. The last is made wherever no other is.
#[derive(Debug, Clone, Default)]
pub(super) struct Slot {
    pub claims: Vec<Claim>,
    /// The place of the claim that is being tested.
    pub chosen: usize,
}

impl Slot {
    /// A slot that leaves no choice.
    pub fn fixed(term: impl Into<Term>) -> Self {
        Self::default().then(term, Level::Any)
    }

    /// Adds a claim that is known to hold.
    pub fn then(mut self, term: impl Into<Term>, until: Level) -> Self {
        let term = term.into();
        match self.claims.last_mut() {
            Some(last) if last.property.is_none() && last.until >= until => {}
            Some(last) if last.term == term => last.until = until,
            _ => self.claims.push(Claim { term, until, property: None }),
        }
        self
    }

    pub fn perhaps(mut self, term: impl Into<Term>, until: Level, name: impl Into<String>) -> Self {
        self.claims.push(Claim { term: term.into(), until, property: Some(name.into()) });
        self
    }

    /// Adds an option, such as `sorted`, of the field `name`.
    pub fn option(self, name: &str, option: &str, until: Level) -> Self {
        self.perhaps(option, until, format!("{name}: {option}"))
    }

    pub fn condition(self, condition: &str, until: Level) -> Self {
        self.perhaps(condition, until, condition)
    }

    pub fn or_nothing(self) -> Self {
        self.then("", Level::Any)
    }

    /// Makes the chosen claim certain and the widest. Narrower claims stay for the search's start.
    pub fn settle(&mut self) {
        self.claims.truncate(self.chosen + 1);
        for claim in &mut self.claims {
            claim.until = claim.until.min(Level::Smaller);
            claim.property = claim.property.as_ref().map(|_| String::new());
        }
        self.claims[self.chosen].until = Level::Any;
    }

    /// The place of the claim that `reading` makes.
    pub fn at(&self, reading: impl Into<Reading>) -> usize {
        let Reading { bounds, properties } = reading.into();
        let is_made = |claim: &Claim| {
            claim.until >= if claim.property.is_some() { properties } else { bounds }
        };
        self.claims.iter().position(is_made).unwrap_or(self.claims.len() - 1)
    }
}
