//! The pieces that a layout is made of, each with the lines of the evidence that it reads.

use std::ops::Range;
use std::rc::Rc;

use super::evidence::{Evidence, integer};
use super::size::{Size, Variable};

/// One line of a description: read once, or many times in a row.
#[derive(Debug, Clone)]
pub(super) struct Part {
    pub count: Option<Count>,
    /// The lines that it reads each time it comes up, in order.
    pub runs: Vec<Range<usize>>,
    pub shape: Shape,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Count {
    Given(Size),
    Sentinel(String),
    Eof,
}

/// What the words of a line are.
#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// Single words, then perhaps a list, and then more single words.
    Words {
        head: usize,
        list: Option<List>,
        tail: usize,
    },
    Text,
    /// So many characters, spaces among them.
    Row(Size),
    /// For each first word, the shape of the whole line.
    Choice(Vec<(String, Shape)>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum List {
    Counted(Size),
    ToEndOfLine,
}

/// Parts that are repeated together.
#[derive(Debug, Clone)]
pub(super) struct Sets {
    pub count: Count,
    pub parts: Range<usize>,
    /// How many there are in each input.
    pub passes: Vec<usize>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Layout {
    pub parts: Vec<Rc<Part>>,
    pub sets: Option<Sets>,
    pub cost: u32,
}

impl Part {
    /// Each line with its number in its run, from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.runs.iter().flat_map(|run| run.clone().zip(1..))
    }

    /// One of its words, as it stands when `line` is read.
    pub fn word<'a>(&self, evidence: &Evidence<'a>, word: usize, line: usize) -> Option<&'a [u8]> {
        let run = self.runs[..self.runs.partition_point(|run| run.start <= line)].last()?;
        evidence.words_of(line.min(run.end.checked_sub(1)?)).get(word).copied()
    }

    pub fn value(&self, evidence: &Evidence, word: usize, line: usize) -> Option<i64> {
        integer(self.word(evidence, word, line)?)
    }

    /// The formula that counts its lines, if one does.
    pub fn line_count(&self) -> Option<Size> {
        self.count.as_ref()?.size()
    }

    pub fn sizes(&self) -> Vec<Size> {
        let mut sizes = self.shape.sizes();
        sizes.extend(self.line_count());
        sizes
    }
}

impl Count {
    pub fn size(&self) -> Option<Size> {
        if let Self::Given(size) = self { Some(*size) } else { None }
    }
}

impl Shape {
    pub fn tuple(head: usize) -> Self {
        Self::Words { head, list: None, tail: 0 }
    }

    pub fn is_open_ended(&self) -> bool {
        matches!(self, Self::Words { list: Some(List::ToEndOfLine), .. } | Self::Text)
    }

    /// How many single words it begins with.
    pub fn head(&self) -> usize {
        if let Self::Words { head, .. } = self { *head } else { 0 }
    }

    pub fn sizes(&self) -> Vec<Size> {
        match self {
            Self::Words { list: Some(List::Counted(size)), .. } | Self::Row(size) => vec![*size],
            Self::Choice(shapes) => shapes.iter().flat_map(|(_, shape)| shape.sizes()).collect(),
            _ => Vec::new(),
        }
    }
}

impl Layout {
    pub fn value(&self, evidence: &Evidence, variable: Variable, line: usize) -> Option<i64> {
        self.parts[variable.part].value(evidence, variable.word, line)
    }

    pub fn sizes(&self) -> impl Iterator<Item = Size> {
        let of_sets = self.sets.as_ref().and_then(|sets| sets.count.size());
        self.parts.iter().flat_map(|part| part.sizes()).chain(of_sets)
    }

    /// Whether lines of any length help a costly layout out, as they can with any input.
    pub fn is_last_resort(&self) -> bool {
        self.cost > 180 && self.parts.iter().any(|part| part.shape.is_open_ended())
    }

    /// The variables that count something.
    pub fn used(&self) -> Vec<Variable> {
        self.sizes().flat_map(Size::variables).collect()
    }
}
