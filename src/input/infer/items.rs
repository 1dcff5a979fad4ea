//! Writes the items of one line of a description.

use std::collections::HashMap;

use super::column::Column;
use super::evidence::{Evidence, integer};
use super::names::{self, Names};
use super::numbers::{self, Bound, Role, Spread};
use super::part::{Layout, List, Shape};
use super::relations;
use super::size::{Size, Variable};
use super::slot::{Level, Slot};
use super::strings::Strings;
use super::tree::{Field, Item, Length, Statement, Values};
use super::variables::{Fit, Kind, Variables};

pub(super) struct Writer<'a> {
    pub evidence: &'a Evidence<'a>,
    pub layout: &'a Layout,
    pub variables: Variables<'a>,
    pub names: Names,
    /// Digits that turn out to be a string have no name as a number.
    pub named: HashMap<Variable, String>,
    /// The last string outside any repeat, with its part and lengths: the next may be as long.
    last_string: Option<(String, usize, Vec<usize>)>,
}

/// A single number, for comparing with the others on its line.
struct Number<'a> {
    name: String,
    column: &'a Column<'a>,
    /// What it is surely an index below.
    index_of: Option<Variable>,
}

impl<'a> Writer<'a> {
    pub fn new(evidence: &'a Evidence, layout: &'a Layout) -> Self {
        let variables = Variables::new(evidence, layout);
        Self {
            evidence,
            layout,
            variables,
            names: Names::default(),
            named: HashMap::new(),
            last_string: None,
        }
    }

    /// The names that `write` takes are free again afterwards.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let names = self.names.count();
        let written = write(self);
        self.names.truncate(names);
        written
    }

    pub fn name_of(&self, variable: Variable) -> String {
        self.named[&variable].clone()
    }

    pub fn size(&self, size: Size) -> String {
        size.written(|variable| self.name_of(variable))
    }

    pub fn line(&mut self, part: usize, kind: &Kind) -> Statement {
        let &Shape::Words { head, list, tail } = kind.shape else {
            let lines = kind.runs.iter().flatten().map(|&line| self.evidence.lines[line].text);
            return self.text(Strings::apart(lines)).into();
        };
        let quoted = |tag: &str| {
            if integer(tag.as_bytes()).is_some() { tag.to_owned() } else { format!("\"{tag}\"") }
        };
        let mut items = Vec::from_iter(kind.tag.map(|tag| Item::Literal(quoted(tag))));
        let (singles, mut conditions) = self.singles(part, &kind.head(self.evidence), 0);
        items.extend(singles);
        if let Some(list) = list {
            let lines: Vec<_> = kind.runs.iter().flatten().map(|&line| vec![line]).collect();
            let column = Column::new(self.evidence, &lines, |width| head..width - tail);
            let (name, item) = self.list(Variable { part, word: head }, list, &column);
            items.push(item);
            conditions.extend(
                name.map(|name| relations::of_elements(&name, &column)).unwrap_or_default(),
            );
        }
        for from_end in (1..=tail).rev() {
            let column = Column::new(self.evidence, &kind.runs, |width| {
                width - from_end..width - from_end + 1
            });
            items.push(self.single(Variable { part, word: head }, None, &column, None).1);
        }
        if items.is_empty() {
            items.push(Item::Literal("\"\"".into()));
        }
        Statement::Line { items, conditions }
    }

    /// The items for a line's single words but the first `skipped`, and the conditions on them.
    pub fn singles(
        &mut self,
        part: usize,
        head: &[(usize, Column)],
        skipped: usize,
    ) -> (Vec<Item>, Vec<Slot>) {
        let is_repeated = self.layout.parts[part].count.is_some();
        let indices = if is_repeated { self.variables.indices(part, head) } else { Vec::new() };
        let (mut items, mut numbers, mut conditions) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (word, column)) in head.iter().enumerate().skip(skipped) {
            let at = Variable { part, word: *word };
            let fit = if is_repeated {
                indices[place].map(|fit| (fit, self.trust_in_index(part, place, &indices, column)))
            } else {
                self.size_above(at, column)
            };
            let (name, item) = self.single(at, Some(at), column, fit);
            items.push(item);
            if !is_repeated {
                conditions.extend(name.as_ref().and_then(|name| relations::parity(name, column)));
            }
            if let Some(name) = name.filter(|_| self.variables.role(at).is_none()) {
                let index_of =
                    fit.filter(|(_, until)| *until >= Level::Far).map(|(fit, _)| fit.variable);
                numbers.push(Number { name, column, index_of });
            }
        }
        conditions.extend(comparisons(&numbers));
        if is_repeated
            && skipped == 0
            && numbers.len() == head.len()
            && !matches!(self.layout.parts[part].shape, Shape::Choice(_))
        {
            let names: Vec<_> = numbers.iter().map(|number| number.name.as_str()).collect();
            conditions.extend(
                (1..=names.len().min(2))
                    .filter_map(|count| relations::novelty(&names[..count], numbers[0].column)),
            );
        }
        (items, conditions)
    }

    /// Indices come first on their line; a small number further on may be small by chance.
    fn trust_in_index(
        &self,
        part: usize,
        place: usize,
        indices: &[Option<Fit>],
        column: &Column,
    ) -> Level {
        let is_index = |fit: &Option<Fit>| {
            fit.is_some_and(|fit| !self.variables.is_own_count(part, fit.variable))
        };
        let is_rectangle = indices.len() >= 4 && place < 4 && indices[..4].iter().all(is_index);
        if indices[..=place].iter().all(is_index) && (place < 2 || is_rectangle) {
            if place == 0 || column.count() > 1 { Level::Huge } else { Level::Near }
        } else if is_index(&indices[place]) {
            Level::after(column.count(), 0.8).max(Level::Likely)
        } else {
            Level::after(column.count(), 0.85)
        }
    }

    /// An earlier size that a number on a line of its own never exceeds.
    fn size_above(&self, at: Variable, column: &Column) -> Option<(Fit, Level)> {
        let mut fits = self.variables.fits(at, column).into_iter();
        let fit = fits.find(|fit| self.variables.role(fit.variable).is_some())?;
        let is_size = self.variables.role(at).is_some();
        Some((fit, if is_size { Level::after(column.count(), 0.6) } else { Level::Huge }))
    }

    fn bound(&self, (fit, until): (Fit, Level)) -> Bound {
        let own = [(fit.has_zero, 0), (fit.is_reached, 1)]
            .into_iter()
            .find(|(shows, _)| *shows)
            .map(|(_, origin)| origin);
        let origin = self.variables.origin(fit.variable).or(own);
        Bound {
            name: self.name_of(fit.variable),
            largest: fit.largest,
            is_reached: fit.is_reached,
            origin,
            until,
        }
    }

    /// The item for a single word, and its name if it is a number. `own` is it as a variable.
    fn single(
        &mut self,
        at: Variable,
        own: Option<Variable>,
        column: &Column,
        fit: Option<(Fit, Level)>,
    ) -> (Option<String>, Item) {
        let role = own.and_then(|it| self.variables.role(it));
        let fit = fit.filter(|(fit, _)| self.named.contains_key(&fit.variable));
        let length = own.and_then(|it| self.variables.length_of_words(it, column));
        if column.decimals.is_none() || (length.is_some() && role.is_none()) {
            return (None, self.word(at, column, length));
        }
        let name = self.names.fresh(self.usual_names(at, role));
        self.named.extend(own.map(|it| (it, name.clone())));
        let mut bound = fit.map(|fit| self.bound(fit));
        if let (Some(bound), None) = (&mut bound, &self.layout.parts[at.part].count) {
            // Alone, it is more likely an amount such as k <= n than an index from 0.
            bound.origin.get_or_insert(1);
        }
        let range = match role {
            Some(role) => numbers::size(Spread::of(column.values()), role, bound.as_ref()),
            None => numbers::value(column, bound.as_ref()),
        };
        let prime = relations::primality(&name, column).filter(|_| bound.is_none());
        let field = Field::new(&name, Values::Numbers(range)).with(prime);
        (Some(name), Item::Field(field))
    }

    fn usual_names(&self, variable: Variable, role: Option<Role>) -> &'static str {
        let counts_queries = self.layout.parts.iter().any(|part| {
            matches!(part.shape, Shape::Choice(_))
                && part.line_count().is_some_and(|size| size.variables() == [variable])
        });
        match role {
            Some(Role::SetCount) => names::SETS,
            Some(_) if counts_queries => names::QUERIES,
            Some(_) => names::SIZES,
            None => names::VALUES,
        }
    }

    fn word(&mut self, at: Variable, column: &Column, length: Option<Size>) -> Item {
        let strings = Strings::apart(column.words());
        let (lengths, first) = (strings.lengths(), column.words().next().unwrap_or_default());
        if lengths.count > 2
            && first.len() > 1
            && !first.contains(&b'"')
            && column.words().all(|word| word == first)
        {
            return Item::Literal(format!("\"{}\"", String::from_utf8_lossy(first)));
        }
        let name = self.names.fresh(names::STRINGS);
        if self.variables.is_string(at) {
            self.named.insert(at, format!("len({name})"));
        }
        let own: Vec<_> = column.words().map(<[u8]>::len).collect();
        let is_alone = self.layout.parts[at.part].count.is_none();
        let twin = self.last_string.take().filter(|(_, part, lengths)| {
            is_alone
                && *lengths == own
                && own.len() > 1
                && self.variables.is_in_same_block(*part, at.part)
        });
        let dimension = match (length, twin) {
            _ if lengths.most == 1 => None,
            (Some(size), _) => Some(Length::Given(self.size(size))),
            (None, Some((twin, ..))) => Some(Length::Given(format!("len({twin})"))),
            (None, None) => Some(strings.length()),
        };
        let is_string =
            is_alone && dimension.is_some() && self.layout.parts[at.part].shape.head() > 0;
        self.last_string = is_string.then(|| (name.clone(), at.part, own));
        Item::Field(strings.field(&name).sized(dimension))
    }

    /// The item for a list, and its name if it is an array of numbers.
    fn list(&mut self, at: Variable, list: List, column: &Column) -> (Option<String>, Item) {
        let size = match list {
            List::Counted(size) => Some(size),
            List::ToEndOfLine => None,
        };
        if column.decimals.is_none() {
            return (None, self.list_of_words(at, size, column));
        }
        let name = self.names.fresh(names::ARRAYS);
        let lengths = Spread::of_lengths(column.spans().map(|span| span.words.len()));
        let length = match size {
            Some(size) => Length::Given(self.size(size)),
            None => Length::Free(numbers::size(lengths, Role::Unstated, None)),
        };
        let is_one_short = size.is_some_and(|size| size.at_offset(-1).is_some());
        let labels = size
            .filter(|_| column.is_integer())
            .and_then(|size| relations::labels(&name, &self.size(size), is_one_short, column));
        let field = match labels {
            Some(labels) => Field::new(&name, Values::Other(labels)),
            None => self.elements(at, &name, column).with(relations::of_array(&name, column)),
        };
        (Some(name), Item::Field(field.sized([length])))
    }

    fn text(&mut self, lines: Strings) -> Field {
        lines.field(&self.names.fresh(names::STRINGS)).sized([lines.length()])
    }

    fn list_of_words(&mut self, at: Variable, size: Option<Size>, column: &Column) -> Item {
        let Some(size) = size else {
            let lines = column.spans().map(|span| self.evidence.lines[span.line].text);
            return Item::Field(self.text(Strings::apart(lines)));
        };
        let word = self.scoped(|writer| writer.word(at, column, None));
        self.last_string = None;
        Item::Inline(self.size(size), Box::new(word))
    }

    /// The field for the numbers of an array or grid, with no length yet.
    pub fn elements(&self, at: Variable, name: &str, column: &Column) -> Field {
        let own = self.layout.parts[at.part].sizes();
        let is_own = |fit: &Fit| own.iter().any(|size| size.variables().contains(&fit.variable));
        let mut fits = self.variables.fits(at, column);
        fits.retain(|fit| fit.is_close && self.named.contains_key(&fit.variable));
        let until = |fit: &Fit| {
            Level::after(column.count(), if is_own(fit) { 0.9 } else { 0.7 }).max(Level::Likely)
        };
        let bound = fits.first().map(|fit| self.bound((*fit, until(fit))));
        Field::new(name, Values::Numbers(numbers::value(column, bound.as_ref())))
            .with(relations::primality(name, column).filter(|_| column.count() > 3))
    }
}

fn comparisons(numbers: &[Number]) -> Vec<Slot> {
    let mut conditions = Vec::new();
    for (place, second) in numbers.iter().enumerate().take(5) {
        for (gap, first) in (1..).zip(numbers[..place].iter().rev()) {
            let times = first.column.count();
            let is_comparable = first.index_of == second.index_of;
            let are_corners = gap == 2 && numbers.len() >= 4;
            if is_comparable && (gap == 1 || are_corners || times >= 5) {
                let are_indices = (first.index_of.is_some() && gap == 1) || are_corners;
                conditions.push(relations::comparison(
                    [&first.name, &second.name],
                    times,
                    are_indices,
                ));
            }
        }
    }
    conditions
}
