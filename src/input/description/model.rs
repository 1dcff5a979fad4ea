//! A parsed description, and the values of an input that follows it.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;

use super::expression::{Expression, FieldId};

/// The most values in one array, vertices in one graph, or pieces of one generated input.
pub(super) const MAX_VALUES: usize = 16_000_000;
pub(super) const MAX_SUMS: usize = 8;
pub(super) const UNBOUNDED: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);

/// What the inputs of a problem look like: its fields, and the steps that lay them out. An exported
/// validator reads its serialised form.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Description {
    pub(super) fields: Vec<Field>,
    pub(super) steps: Vec<Step>,
}

/// One named value, array or grid. Every value is held as an integer: a real as its units of the
/// last decimal place, a character as its index in `letters`.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Field {
    pub name: String,
    #[serde(skip)]
    pub span: Range<usize>,
    /// None for a single value, the length of an array, or the rows and columns of a grid.
    pub dimensions: Vec<Expression>,
    pub low: Expression,
    pub high: Expression,
    pub decimals: u32,
    /// The alphabet and then the marks; empty for numbers.
    pub letters: Vec<u8>,
    /// Values outside `low..high` that occur exactly once.
    pub marks: Vec<i64>,
    /// If not empty, the marks must be joined by side steps over cells with these values.
    pub floor: Vec<i64>,
    pub sorted: bool,
    /// Sorted from the largest down.
    pub descending: bool,
    pub distinct: bool,
    pub form: Form,
    pub symmetric: bool,
    /// The value on a grid's diagonal, which may lie outside `low..high`.
    pub diagonal: Option<i64>,
    pub kind: Kind,
    #[serde(skip)]
    pub role: Role,
    /// Bounds on the value that hold in every input.
    #[serde(skip)]
    pub extent: (f64, f64),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(super) enum Kind {
    #[default]
    Plain,
    Permutation,
    /// Element `i` is the parent of vertex `i + 1`, and comes before it.
    Parents,
    /// One end of an edge.
    Endpoint,
    /// One coordinate of a polygon's corner.
    Corner,
    /// The length of the next word, which the input does not state.
    WordLength,
    /// Implied by the input: the number of values in the rest of the line.
    ListLength,
    /// Implied by the input: the number of characters in the rest of the line.
    LineLength,
    /// The count of the next repeat, which the input does not state.
    RepeatCount,
    /// The number of the pass over a repeat, from 1. It is no step.
    Index,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(super) enum Form {
    #[default]
    Any,
    Prime,
    /// The alphabet lists pairs of brackets, the opening one first.
    Balanced,
    /// Digits with no leading zero. A `-` that ends the alphabet may stand before them.
    Integer,
}

/// How a field bears on the size of the input, from least to most.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Value,
    SetCount,
    Length,
    /// A size that is multiplied by another, as the sides of a grid are.
    Side,
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Step {
    Field(FieldId),
    Word(String),
    EndLine,
    Guard(Guard),
    Repeat(Repeat),
    /// Alternatives, each of which starts with a `Word` of its own.
    Choice(Vec<Vec<Step>>),
}

/// A constraint, placed right after the last field it names.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Guard {
    pub rule: Rule,
    /// The condition, or the term of the sum, as messages quote it.
    pub text: String,
    #[serde(skip)]
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Serialize)]
pub(super) enum Rule {
    Holds(Expression),
    Sum {
        index: usize,
        term: Expression,
        limit: Expression,
    },
    /// No earlier pass over the innermost repeat had these values here. `id` tells rules apart.
    New {
        id: usize,
        terms: Vec<Expression>,
    },
    /// The value is at least `step` more than in the previous pass over the innermost repeat.
    Rising {
        id: usize,
        field: FieldId,
        step: i64,
    },
    /// Puts these values in a bag, or takes them out. A whole array stands for each of its
    /// elements.
    Change {
        bag: usize,
        terms: Vec<Expression>,
        is_added: bool,
    },
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Repeat {
    pub count: Expression,
    pub end: End,
    pub is_sets: bool,
    pub index: Option<FieldId>,
    /// Present for a list of edges, whose body starts with the two endpoints.
    pub graph: Option<Graph>,
    /// Present for a list of corners, whose body starts with the two coordinates.
    pub polygon: Option<Polygon>,
    pub body: Vec<Step>,
    #[serde(skip)]
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub(super) enum End {
    #[default]
    Counted,
    Sentinel(String),
    Eof,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Graph {
    pub vertices: Expression,
    pub first_vertex: i64,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// The vertex from which every other can be reached.
    pub root: Option<Expression>,
}

/// A strictly convex polygon.
#[derive(Debug, Clone, Copy, Serialize)]
pub(super) struct Polygon {
    pub clockwise: bool,
}

/// The values of one pass over a block: one node for each step.
pub(super) type Record = Vec<Node>;

#[derive(Debug, Clone)]
pub(super) enum Node {
    Nothing,
    Single(i64),
    Table(Box<Table>),
    Repeat(Vec<Record>),
    Choice(usize, Record),
}

/// A grid in row order; an array is a grid of one row.
#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub rows: usize,
    pub columns: usize,
    pub cells: Vec<i64>,
}

impl Field {
    pub fn new(name: String, span: Range<usize>, low: Expression, high: Expression) -> Self {
        Self { name, span, low, high, extent: UNBOUNDED, ..Self::default() }
    }

    pub fn is_single(&self) -> bool {
        self.dimensions.is_empty()
    }

    pub fn is_grid(&self) -> bool {
        self.dimensions.len() == 2
    }

    pub fn is_text(&self) -> bool {
        !self.letters.is_empty()
    }

    pub fn has_spaces(&self) -> bool {
        self.letters.contains(&b' ')
    }

    pub fn is_written(&self) -> bool {
        matches!(
            self.kind,
            Kind::Plain | Kind::Permutation | Kind::Parents | Kind::Endpoint | Kind::Corner
        )
    }

    /// The upper bound of element `index`, given the bounds of the whole field.
    pub fn high_at(&self, index: usize, (low, high): (i64, i64)) -> i64 {
        match self.kind {
            Kind::Parents => high.min(low.saturating_add(index as i64)),
            _ => high,
        }
    }
}

impl Repeat {
    pub fn counted(count: Expression, body: Vec<Step>, span: Range<usize>) -> Self {
        Self { count, body, span, ..Self::default() }
    }

    /// The ends of an edge, or the coordinates of a corner.
    pub fn pair(&self) -> Option<[FieldId; 2]> {
        let [Step::Field(first), Step::Field(second), ..] = self.body[..] else { return None };
        (self.graph.is_some() || self.polygon.is_some()).then_some([first, second])
    }
}

impl Guard {
    /// The fields in the condition, or in the terms, in order of declaration.
    pub fn fields(&self) -> Vec<FieldId> {
        match &self.rule {
            Rule::Holds(subject) | Rule::Sum { term: subject, .. } => subject.fields(),
            Rule::Rising { field, .. } => vec![*field],
            Rule::New { terms, .. } | Rule::Change { terms, .. } => {
                let fields: BTreeSet<_> = terms.iter().flat_map(Expression::fields).collect();
                fields.into_iter().collect()
            }
        }
    }
}

/// The guards with which `steps` begin.
pub(super) fn guards(steps: &[Step]) -> impl Iterator<Item = &Guard> {
    steps.iter().map_while(|step| match step {
        Step::Guard(guard) => Some(guard),
        _ => None,
    })
}
