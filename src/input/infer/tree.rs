//! The lines, blocks and fields of a draft. They mirror the input language, but have a [`Slot`]
//! wherever the evidence leaves a choice.

use super::slot::Slot;

#[derive(Debug, Clone)]
pub(super) enum Statement {
    Line { items: Vec<Item>, conditions: Vec<Slot> },
    Block { opening: Opening, body: Vec<Statement> },
}

#[derive(Debug, Clone)]
pub(super) enum Opening {
    OneOf,
    /// `keyword` is `sets` or `repeat`. `ending` is what follows the count, such as `until eof`.
    Loop {
        keyword: &'static str,
        count: Length,
        ending: String,
    },
}

#[derive(Debug, Clone)]
pub(super) enum Item {
    /// A word that is always the same, as a description spells it.
    Literal(String),
    Field(Field),
    /// An item that stands several times on one line. The text says how many times.
    Inline(String, Box<Item>),
}

/// A variable of the input, such as `a[n]: 1..9 sorted`. An edge or a point has two names.
#[derive(Debug, Clone)]
pub(super) struct Field {
    pub names: Vec<String>,
    pub lengths: Vec<Length>,
    pub values: Values,
    pub options: Vec<Slot>,
}

#[derive(Debug, Clone)]
pub(super) enum Length {
    /// An expression in earlier variables.
    Given(String),
    /// No number in the input gives this length.
    Free(Range),
}

#[derive(Debug, Clone)]
pub(super) enum Values {
    Numbers(Range),
    /// The number of corners, and the range of their coordinates.
    Polygon(String, Range),
    /// An alphabet, a graph, a permutation or another type that one slot holds whole.
    Other(Slot),
}

#[derive(Debug, Clone)]
pub(super) struct Range {
    pub low: Slot,
    pub high: Slot,
    pub decimals: u32,
}

impl Field {
    pub fn new(name: &str, values: Values) -> Self {
        Self { names: vec![name.to_owned()], lengths: Vec::new(), values, options: Vec::new() }
    }

    pub fn sized(self, lengths: impl IntoIterator<Item = Length>) -> Self {
        Self { lengths: lengths.into_iter().collect(), ..self }
    }

    pub fn with(mut self, options: impl IntoIterator<Item = Slot>) -> Self {
        self.options.extend(options);
        self
    }
}

impl Item {
    fn slots(&mut self) -> Vec<&mut Slot> {
        let Field { lengths, values, options, .. } = match self {
            Self::Literal(_) => return Vec::new(),
            Self::Inline(_, item) => return item.slots(),
            Self::Field(field) => field,
        };
        let values = match values {
            Values::Numbers(range) | Values::Polygon(_, range) => range.slots(),
            Values::Other(slot) => vec![slot],
        };
        lengths.iter_mut().flat_map(Length::slots).chain(values).chain(options).collect()
    }
}

impl Length {
    fn slots(&mut self) -> Vec<&mut Slot> {
        if let Self::Free(range) = self { range.slots() } else { Vec::new() }
    }
}

impl Range {
    fn slots(&mut self) -> Vec<&mut Slot> {
        vec![&mut self.low, &mut self.high]
    }
}

impl From<Field> for Statement {
    fn from(field: Field) -> Self {
        Self::Line { items: vec![Item::Field(field)], conditions: Vec::new() }
    }
}

impl Statement {
    /// All slots, in the order in which they are printed.
    pub fn slots(&mut self) -> Vec<&mut Slot> {
        match self {
            Self::Line { items, conditions } => {
                items.iter_mut().flat_map(Item::slots).chain(conditions).collect()
            }
            Self::Block { opening, body } => {
                let count = match opening {
                    Opening::OneOf => Vec::new(),
                    Opening::Loop { count, .. } => count.slots(),
                };
                count.into_iter().chain(body.iter_mut().flat_map(Self::slots)).collect()
            }
        }
    }
}
