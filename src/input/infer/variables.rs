//! What the numbers that stand alone are for: what they count, and which values they bound.

use std::collections::{HashMap, HashSet};

use super::column::Column;
use super::evidence::{Evidence, is_numeric};
use super::numbers::{Role, Spread};
use super::part::{Layout, Part, Shape};
use super::size::{Size, Variable};

/// How the values of a column lie below a variable.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub variable: Variable,
    pub is_reached: bool,
    pub has_zero: bool,
    /// Whether most runs come to a third of it, so that it is unlikely to be larger by accident.
    pub is_close: bool,
    pub largest: i64,
}

pub(super) struct Variables<'a> {
    evidence: &'a Evidence<'a>,
    layout: &'a Layout,
    roles: HashMap<Variable, Role>,
    /// The number of the first of the things that a variable counts, where some index shows it.
    origins: HashMap<Variable, i64>,
    /// Strings whose length no number gives. That length bounds indices as a number would.
    strings: HashSet<Variable>,
}

/// Lines of one shape: those of a part, or of one of its kinds of query.
pub(super) struct Kind<'a> {
    pub tag: Option<&'a str>,
    pub shape: &'a Shape,
    pub runs: Vec<Vec<usize>>,
}

impl<'a> Kind<'a> {
    pub fn all_of(part: &'a Part, evidence: &Evidence) -> Vec<Self> {
        let kind = |tag: Option<&'a str>, shape| {
            let is_own =
                |&line: &usize| tag.is_none_or(|tag| evidence.words_of(line)[0] == tag.as_bytes());
            Self {
                tag,
                shape,
                runs: part.runs.iter().map(|run| run.clone().filter(is_own).collect()).collect(),
            }
        };
        match &part.shape {
            Shape::Choice(shapes) => {
                shapes.iter().map(|(tag, shape)| kind(Some(tag), shape)).collect()
            }
            shape => vec![kind(None, shape)],
        }
    }

    /// The single words that follow the tag, with their places on the line.
    pub fn head<'b>(&self, evidence: &'b Evidence) -> Vec<(usize, Column<'b>)> {
        let words = usize::from(self.tag.is_some())..self.shape.head();
        words.map(|word| (word, Column::new(evidence, &self.runs, |_| word..word + 1))).collect()
    }
}

impl<'a> Variables<'a> {
    pub fn new(evidence: &'a Evidence, layout: &'a Layout) -> Self {
        let (roles, origins, strings) = Default::default();
        let mut variables = Self { evidence, layout, roles, origins, strings };
        for part in &layout.parts {
            let count = part.line_count();
            let is_table = count.is_some() && !part.shape.sizes().is_empty();
            for size in part.sizes() {
                variables.note_size(size, if is_table { Role::Side } else { Role::Length });
            }
        }
        if let Some(size) = layout.sets.as_ref().and_then(|sets| sets.count.size()) {
            variables.note_size(size, Role::SetCount);
        }
        for (number, part) in layout.parts.iter().enumerate() {
            for kind in Kind::all_of(part, evidence) {
                variables.note_line(number, &kind.head(evidence));
            }
        }
        let sizes = variables.roles.iter_mut().filter(|(_, role)| **role != Role::SetCount);
        if let Some((_, first)) = sizes.min_by_key(|(variable, _)| **variable) {
            *first = Role::Main.max(*first);
        }
        variables
    }

    fn note_line(&mut self, part: usize, head: &[(usize, Column)]) {
        let is_repeated = self.layout.parts[part].count.is_some();
        for (word, column) in head {
            let variable = Variable { part, word: *word };
            let is_string = column.decimals.is_none() && column.words().any(|word| word.len() > 1);
            if let Some(length) = self.length_of_words(variable, column) {
                self.note_size(length, if is_repeated { Role::Side } else { Role::Length });
            } else if is_string && !is_repeated {
                self.strings.insert(variable);
            }
        }
        if is_repeated {
            for fit in self.indices(part, head).into_iter().take(2).flatten() {
                self.note_index(part, fit);
            }
        }
    }

    fn note_size(&mut self, size: Size, role: Role) {
        let role = match size {
            Size::PowerOfTwo(_) => Role::Exponent,
            Size::Product(..) => Role::Side,
            Size::Linear { plus: ..0, .. } => role.max(Role::Main),
            _ => role,
        };
        for variable in size.variables() {
            let known = self.roles.entry(variable).or_insert(role);
            *known = role.max(*known);
        }
    }

    fn note_index(&mut self, part: usize, fit: Fit) {
        if self.is_own_count(part, fit.variable) {
            return;
        }
        // Anything larger is a modulus or a coordinate, and no number of things.
        if fit.largest <= 1_000_000 && !self.is_string(fit.variable) {
            self.roles.entry(fit.variable).or_insert(Role::Main);
        }
        if fit.has_zero {
            self.origins.insert(fit.variable, 0);
        } else if fit.is_reached {
            self.origins.entry(fit.variable).or_insert(1);
        }
    }

    pub fn role(&self, variable: Variable) -> Option<Role> {
        self.roles.get(&variable).copied()
    }

    pub fn is_string(&self, variable: Variable) -> bool {
        self.strings.contains(&variable)
    }

    pub fn origin(&self, variable: Variable) -> Option<i64> {
        self.origins.get(&variable).copied()
    }

    /// Whether the variable is the number of the part's lines, and of nothing before it.
    pub fn is_own_count(&self, part: usize, variable: Variable) -> bool {
        let count = self.layout.parts[part].line_count();
        count.and_then(|size| size.at_offset(0)) == Some(variable)
            && !self.counts_before(part, variable)
    }

    pub fn counts_before(&self, part: usize, variable: Variable) -> bool {
        let mut earlier = self.layout.parts[..part].iter().flat_map(|part| part.sizes());
        earlier.any(|size| size.variables().contains(&variable))
    }

    pub fn is_in_same_block(&self, first: usize, second: usize) -> bool {
        self.layout
            .sets
            .as_ref()
            .is_none_or(|sets| sets.parts.contains(&first) == sets.parts.contains(&second))
    }

    /// The words that can be named at a word of a part's line.
    fn in_scope(&self, at: Variable) -> impl Iterator<Item = Variable> {
        let sets = self.layout.sets.as_ref().map_or(0..0, |sets| sets.parts.clone());
        let parts = self.layout.parts.iter().enumerate().take(at.part + 1);
        let open = parts.filter(move |(number, part)| {
            part.count.is_none() && (!sets.contains(number) || sets.contains(&at.part))
        });
        open.flat_map(|(part, it)| (0..it.shape.head()).map(move |word| Variable { part, word }))
            .filter(move |variable| *variable < at)
    }

    /// The numbers among those that may be sizes. The count of data sets bounds nothing.
    pub fn visible(&self, at: Variable) -> Vec<Variable> {
        let is_count = |variable: &Variable| {
            let part = &self.layout.parts[variable.part];
            part.lines().all(|(line, _)| part.value(self.evidence, variable.word, line) >= Some(0))
        };
        self.in_scope(at)
            .filter(|&variable| self.role(variable) != Some(Role::SetCount))
            .filter(is_count)
            .collect()
    }

    /// The visible numbers, and then the strings' lengths, that no value of `column` exceeds.
    pub fn fits(&self, at: Variable, column: &Column) -> Vec<Fit> {
        if !column.is_integer() || column.count() == 0 {
            return Vec::new();
        }
        let fit = |variable| self.fit(variable, column);
        let strings = self.in_scope(at).filter(|&variable| self.is_string(variable));
        let mut lengths: Vec<_> = strings.filter_map(fit).collect();
        // An index into a short string also fits a long one, so the shortest comes first.
        lengths.sort_by_key(|fit| fit.largest);
        self.visible(at).into_iter().filter_map(fit).chain(lengths).collect()
    }

    fn limit(&self, variable: Variable, line: usize) -> Option<i64> {
        if self.is_string(variable) {
            let word = self.layout.parts[variable.part].word(self.evidence, variable.word, line)?;
            word.len().try_into().ok()
        } else {
            self.layout.value(self.evidence, variable, line)
        }
    }

    fn fit(&self, variable: Variable, column: &Column) -> Option<Fit> {
        let (mut is_reached, mut has_zero, mut largest) = (false, false, 0);
        let (mut close_runs, mut runs) = (0, 0);
        for run in &column.runs {
            let mut is_close = false;
            for span in run {
                let limit = self.limit(variable, span.line)?;
                largest = largest.max(limit);
                for value in column.values_in(span) {
                    if !(0..=limit).contains(&value) {
                        return None;
                    }
                    is_reached |= value == limit;
                    has_zero |= value == 0;
                    is_close |= value >= limit / 3;
                }
            }
            close_runs += usize::from(is_close);
            runs += usize::from(run.iter().any(|span| !span.words.is_empty()));
        }
        Some(Fit { variable, is_reached, has_zero, is_close: 2 * close_runs > runs, largest })
    }

    /// A formula that gives the length of every word, if they are strings.
    pub fn length_of_words(&self, at: Variable, column: &Column) -> Option<Size> {
        let used = self.layout.used();
        let visible = self.visible(at);
        let mut sizes = Size::candidates(&visible, |variable| used.contains(&variable));
        sizes.retain(|(_, cost)| {
            *cost < if column.count() > 1 && !column.words().all(is_numeric) { 18 } else { 4 }
        });
        sizes.sort_by_key(|(_, cost)| *cost);
        let is_string = |size: &Size| column.decimals.is_none() || shows_digits(column, *size);
        let has_long_word = column.words().any(|word| word.len() > 1);
        sizes
            .into_iter()
            .map(|(size, _)| size)
            .filter(|size| has_long_word && is_string(size))
            .find(|size| {
                column.spans().all(|span| {
                    let length = size
                        .value(|variable| self.layout.value(self.evidence, variable, span.line), 0);
                    column.words_in(span).iter().all(|word| Some(word.len()) == length)
                })
            })
    }

    /// For each number on a repeated line, the variable that it is most likely an index below.
    pub fn indices(&self, part: usize, head: &[(usize, Column)]) -> Vec<Option<Fit>> {
        let used = self.layout.used();
        let is_tree = |variable| {
            self.layout.parts[part].sizes().iter().any(|size| size.at_offset(-1) == Some(variable))
        };
        let all: Vec<_> = head
            .iter()
            .map(|(word, column)| self.fits(Variable { part, word: *word }, column))
            .collect();
        // One end of the edges is enough to show what both are.
        let of_ends: Vec<_> = all
            .iter()
            .take(2)
            .flatten()
            .filter(|fit| fit.is_close)
            .map(|fit| fit.variable)
            .collect();
        let count = self.layout.parts[part].line_count().and_then(|size| size.at_offset(0));
        let mut chosen: Vec<Option<Fit>> = Vec::new();
        for mut fits in all {
            fits.retain(|fit| {
                let is_close =
                    fit.is_close || (chosen.len() < 2 && of_ends.contains(&fit.variable));
                let counts_earlier = self.counts_before(part, fit.variable);
                // The number of vertices comes before that of the edges, and counts no later lines.
                let is_later =
                    count.is_some_and(|count| count < fit.variable) && used.contains(&fit.variable);
                counts_earlier || is_tree(fit.variable) || (is_close && !is_later)
            });
            fits.sort_by_key(|fit| (!is_tree(fit.variable), self.is_own_count(part, fit.variable)));
            // After a row comes a column, and after a vertex of one side a vertex of the other.
            let partner = chosen
                .last()
                .copied()
                .flatten()
                .filter(|_| chosen.len() % 2 == 1)
                .filter(|last| !is_tree(last.variable))
                .and_then(|last| {
                    let next = Variable { word: last.variable.word + 1, ..last.variable };
                    let is_pair =
                        [last.variable, next].iter().all(|it| self.role(*it) == Some(Role::Side))
                            || [last.variable, next].iter().all(|it| !used.contains(it));
                    fits.iter().find(|fit| is_pair && fit.variable == next)
                });
            chosen.push(partner.or(fits.first()).copied());
        }
        chosen
    }
}

/// Whether words whose length matches a number are strings of digits, and not numbers by chance.
fn shows_digits(column: &Column, length: Size) -> bool {
    let lengths = Spread::of_lengths(column.words().map(<[u8]>::len));
    let is_binary = column.words().flatten().all(|digit| b"01".contains(digit));
    let is_round = column.words().all(|word| word[1..].iter().all(|&digit| digit == b'0'));
    let least = if is_binary {
        2
    } else if lengths.count >= 3 {
        3
    } else {
        5
    };
    column.is_integer() && length.at_offset(0).is_some() && !is_round && lengths.most >= least
}
