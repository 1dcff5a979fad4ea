//! The lines and variables of an input, and what is known about each variable.
//!
//! `format` finds the lines in a format block. `clause` reads what a sentence says about lines, and
//! `prose` puts those together. `walk` reads the samples along the lines. `names` turns a formula
//! into an expression, and `print` writes the result.

mod clause;
mod format;
mod names;
mod print;
mod prose;
mod walk;

pub(super) use names::{INDEX, is_index};
pub(super) use print::mentions;

use super::text::{Statement, Term};

/// A format block has a few dozen.
const MAX_VARIABLES: usize = 200;
/// Words of the description language, which cannot name a variable there.
const RESERVED: &str = "i sum sets repeat where one of and or not as new put take index row column \
                        len min max all count tree graph abs gcd held until inline sorted \
                        increasing";

#[derive(Clone, Debug)]
pub(super) enum Row {
    Cells(Vec<Cell>),
    Repeat {
        span: Span,
        is_sets: bool,
        body: Vec<Row>,
    },
    /// The kinds of query.
    Choice(Vec<Row>),
}

/// How many there are, and the subscript of the first.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Span {
    pub count: Term,
    pub first: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Word(String),
    /// One value, an array, or several values that take turns. Their variables start at `id`.
    Values {
        members: Vec<Term>,
        span: Option<Span>,
        id: usize,
    },
}

/// Expressions, of which the narrowest count.
#[derive(Clone, Debug, Default)]
pub(super) struct Bounds {
    pub lows: Vec<String>,
    pub highs: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Variable {
    /// Its name in the description.
    pub name: String,
    /// Its letter in the statement.
    pub base: String,
    /// Subscripts that are part of its name, as in `x_1 y_1 x_2 y_2`.
    pub fixed: Vec<Term>,
    /// The blocks that it is in, from the outermost.
    pub blocks: Vec<usize>,
    /// The innermost repeat that it is in, unless that is one of test cases.
    pub repeat: Option<Span>,
    pub columns: Option<Span>,
    /// It fills every line of `repeat` alone.
    pub is_alone: bool,
    /// It is the first of two numbers that begin every line of `repeat`.
    pub may_start_edge: bool,
    pub seen: walk::Seen,
    pub is_text: bool,
    pub range: Bounds,
    pub length: Bounds,
    pub alphabet: String,
    pub decimals: Option<usize>,
    pub options: Vec<&'static str>,
    pub conditions: Vec<String>,
    /// Limits on a sum over the whole file.
    pub totals: Vec<String>,
    pub graph: Option<Graph>,
    /// The first word of its kind of query.
    pub kind: Option<String>,
    /// It cannot reach the statement's limit.
    pub is_narrowed: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    pub vertices: String,
    pub is_from_zero: bool,
    pub options: Vec<&'static str>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    rows: Vec<Row>,
    pub variables: Vec<Variable>,
    /// It was read from sentences, so those also hold its constraints.
    pub is_from_prose: bool,
    /// The text of each such sentence, with the variables that it brings in.
    pub declarations: Vec<(String, Vec<Term>)>,
    /// Names that stand for the length of a string.
    pub lengths: Vec<(String, Term)>,
    /// The kinds of query that the present fact is about. It is empty for all kinds.
    pub focus: Vec<String>,
    /// Sets of kinds of query. The input has a query from each set.
    pub asked: Vec<Vec<String>>,
    pub is_directed: bool,
    blocks: usize,
}

impl Cell {
    fn members(&self) -> &[Term] {
        if let Self::Values { members, .. } = self { members } else { &[] }
    }
    fn single(term: Term) -> Self {
        Self::Values { members: vec![term], span: None, id: 0 }
    }
}

impl Row {
    /// The word that a kind of query starts with.
    fn first_word(&self) -> Option<&String> {
        let Self::Cells(cells) = self else { return None };
        if let Cell::Word(word) = cells.first()? { Some(word) } else { None }
    }

    fn cells(&self) -> Vec<&Cell> {
        match self {
            Self::Cells(cells) => cells.iter().collect(),
            Self::Repeat { body: rows, .. } | Self::Choice(rows) => {
                rows.iter().flat_map(Self::cells).collect()
            }
        }
    }

    fn kinds(&self) -> Vec<String> {
        match self {
            Self::Cells(_) => Vec::new(),
            Self::Repeat { body, .. } => body.iter().flat_map(Self::kinds).collect(),
            Self::Choice(kinds) => kinds.iter().filter_map(Self::first_word).cloned().collect(),
        }
    }
}

impl Variable {
    pub fn term(&self) -> Term {
        Term::Variable(self.base.clone(), self.fixed.clone())
    }

    /// Whether it holds the parent of each vertex, which comes before the vertex.
    pub fn is_parent(&self) -> bool {
        let has_index = |text: &String| mentions(text, "index") || mentions(text, "i");
        self.has_many() && self.conditions.iter().chain(&self.range.highs).any(has_index)
    }
    /// Whether the description holds all its values at once, as an array or a grid.
    pub fn is_table(&self) -> bool {
        if self.is_text { self.seen.is_joined } else { self.columns.is_some() || self.is_alone }
    }

    /// Whether the statement gives it an upper bound or an alphabet.
    pub fn has_bound(&self) -> bool {
        !self.range.highs.is_empty() || !self.length.highs.is_empty() || !self.alphabet.is_empty()
    }

    pub fn is_one_number(&self) -> bool {
        !self.is_text && !self.has_many()
    }

    pub fn has_many(&self) -> bool {
        self.columns.is_some() || self.repeat.is_some()
    }

    /// The rows and the columns of a table, as far as it has them.
    pub fn axes(&self) -> Vec<&Span> {
        self.repeat.iter().filter(|_| self.is_alone).chain(&self.columns).collect()
    }

    /// The subscript of its first value.
    pub fn first(&self) -> i64 {
        self.columns.as_ref().or(self.repeat.as_ref()).map_or(1, |span| span.first)
    }
}

impl Layout {
    /// The first reading of the statement that fits every sample.
    pub fn read(statement: &Statement, samples: &[&str]) -> Option<Self> {
        let words = |sample| {
            let lines = str::lines(sample).map(|line| Vec::from_iter(line.split_whitespace()));
            Vec::from_iter(lines.filter(|words| !words.is_empty()))
        };
        let mut lines: Vec<_> = samples.iter().copied().map(words).collect();
        lines.sort_by_key(Vec::len);
        let fitting = |mut rows: Vec<Row>| {
            let mut layout = Self::default();
            layout.declare(&mut rows, &Variable::default());
            layout.rows = rows;
            let is_sized = (1..=MAX_VARIABLES).contains(&layout.variables.len());
            let fits = is_sized && lines.iter().all(|sample| layout.walk(sample).is_some());
            fits.then_some(layout)
        };
        let from_format = format::readings(statement).into_iter().find_map(fitting);
        let mut layout = from_format.or_else(|| prose::search(statement, &fitting))?;
        // A program may read the blank line before each test case, so inputs must have it.
        let starts_blank = |sample: &&str| sample.lines().nth(1).is_some_and(str::is_empty);
        if let [_, Row::Repeat { is_sets: true, body, .. }] = &mut layout.rows[..]
            && !samples.is_empty()
            && samples.iter().all(starts_blank)
        {
            body.insert(0, Row::Cells(vec![Cell::Word(String::new())]));
        }
        Some(layout)
    }

    /// The word that each kind of query starts with.
    pub fn kinds(&self) -> Vec<String> {
        self.rows.iter().flat_map(Row::kinds).collect()
    }

    /// `around` says where the rows are.
    fn declare(&mut self, rows: &mut [Row], around: &Variable) {
        for row in rows {
            match row {
                Row::Cells(cells) => {
                    let is_single = |cell: &Cell| matches!(cell, Cell::Values { span: None, .. });
                    let mut around = around.clone();
                    around.may_start_edge &= cells.len() >= 2 && cells[..2].iter().all(is_single);
                    around.is_alone &= cells.len() == 1;
                    for cell in cells {
                        self.declare_cell(cell, &around);
                        around.may_start_edge = false;
                    }
                }
                Row::Repeat { span, is_sets, body } => {
                    let is_one_line = !*is_sets && matches!(body[..], [Row::Cells(_)]);
                    let repeat = (!*is_sets).then(|| span.clone());
                    let inner = self.inside(around);
                    let (is_alone, may_start_edge) = (is_one_line, is_one_line);
                    self.declare(body, &Variable { repeat, is_alone, may_start_edge, ..inner });
                }
                Row::Choice(kinds) => {
                    for kind in kinds {
                        let inner =
                            Variable { kind: kind.first_word().cloned(), ..self.inside(around) };
                        self.declare(std::slice::from_mut(kind), &inner);
                    }
                }
            }
        }
    }

    fn inside(&mut self, around: &Variable) -> Variable {
        self.blocks += 1;
        let blocks = [&around.blocks[..], &[self.blocks]].concat();
        let (repeat, kind) = (around.repeat.clone(), around.kind.clone());
        Variable { blocks, repeat, kind, ..Variable::default() }
    }

    fn declare_cell(&mut self, cell: &mut Cell, around: &Variable) {
        let Cell::Values { members, span, id } = cell else { return };
        *id = self.variables.len();
        let mut around = around.clone();
        match span {
            Some(_) if members.len() > 1 => {
                around = Variable { repeat: span.clone(), ..self.inside(&around) };
            }
            Some(Span { count, .. }) => {
                let varies =
                    |term: &&Term| matches!(term, Term::Variable(name, _) if name == INDEX);
                around.is_alone &= !count.variables().iter().any(varies);
                around.columns = span.clone();
            }
            None => {}
        }
        for member in members.iter().take(MAX_VARIABLES + 1) {
            let Term::Variable(base, subscripts) = member else { continue };
            // Outside every list, `S_i` and `S_j` are two names.
            let is_single = around.blocks.is_empty() && !around.has_many();
            let fixed = subscripts.iter().filter(|it| is_single || !is_index(it));
            let fixed: Vec<_> = fixed.cloned().collect();
            let name = self.free_name(base, &fixed, &around.blocks);
            self.variables.push(Variable { name, base: base.clone(), fixed, ..around.clone() });
        }
    }

    fn free_name(&self, base: &str, fixed: &[Term], blocks: &[usize]) -> String {
        let parts = fixed.iter().map(|term| match term {
            Term::Number(text) | Term::Variable(text, _) => text.as_str(),
            _ => "_",
        });
        let mut name: String = std::iter::once(base).chain(parts).collect();
        name.retain(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        if !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
            name.insert(0, 'x');
        }
        let is_taken = |name: &str| {
            RESERVED.split_whitespace().any(|word| word == name)
                || self.variables.iter().any(|it| it.name == name && blocks.starts_with(&it.blocks))
        };
        while self.variables.len() <= MAX_VARIABLES && is_taken(&name) {
            name.push('_');
        }
        name
    }
}
