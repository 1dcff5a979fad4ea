//! Finds the lines of an input that is described in sentences.
//!
//! Each clause has a likely reading and a few others. The search takes as few of the others as it
//! must for the lines to fit the samples.

use super::clause::{Clause, Content, clauses};
use super::format::{cells, kinds, templates};
use super::{Cell, INDEX, Layout, Row, Span};
use crate::input::statement::text::{Sentence, Statement, Term};

/// How many clauses may get a reading other than their likely one.
const MAX_DOUBTS: usize = 3;
/// How many readings of clauses are tried in all.
const MAX_STEPS: usize = 6000;
/// A section on the input has about a dozen.
const MAX_CLAUSES: usize = 60;

/// The lines so far.
#[derive(Clone, Default)]
struct Reading {
    rows: Vec<Row>,
    /// How many lines were announced, by a clause that did not say what they hold.
    announced: Option<Term>,
    /// The row that holds the number of test cases.
    cases: Option<usize>,
    /// Each clause that brought in variables, with those.
    declared: Vec<(usize, Vec<Term>)>,
}

struct Search<'a> {
    clauses: Vec<Clause>,
    /// The ways to read a line that is one of several kinds of query.
    kinds: Vec<Vec<Row>>,
    /// The letters that the statement does not use, for what it gives no name.
    free_names: Vec<Term>,
    speaks_of_tests: bool,
    steps: usize,
    fitting: &'a dyn Fn(Vec<Row>) -> Option<Layout>,
}

/// `fitting` gives a layout if the rows fit the samples.
pub(super) fn search(
    statement: &Statement,
    fitting: &dyn Fn(Vec<Row>) -> Option<Layout>,
) -> Option<Layout> {
    let sentences = statement.input.iter().flat_map(|it| Sentence::all_in(it.text()));
    let sentences: Vec<_> = sentences.take(MAX_CLAUSES).collect();
    let all = sentences.iter().enumerate().flat_map(|(at, it)| clauses(it, sentences.get(at + 1)));
    let used: Vec<_> = sentences.iter().flat_map(|it| it.terms_in(&it.template)).collect();
    let used: Vec<_> = used.iter().flat_map(Term::variables).filter_map(Term::name).collect();
    let free = "a b c d e f g u v w x y z".split(' ').filter(|it| !used.contains(it));
    let kinds = [&statement.input, &statement.legend].map(|it| kinds(&templates(it)));
    let mut search = Search {
        clauses: all.take(MAX_CLAUSES).collect(),
        kinds: kinds.into_iter().filter(|it| !it.is_empty()).collect(),
        free_names: free.map(Term::named).collect(),
        speaks_of_tests: sentences.iter().any(|it| it.template.contains("test")),
        steps: 0,
        fitting,
    };
    (0..=MAX_DOUBTS).find_map(|doubts| search.extend(&Reading::default(), 0, doubts))
}

impl Search<'_> {
    /// Reads the clauses from `next` on, of which exactly `doubts` get a less likely reading.
    fn extend(&mut self, reading: &Reading, next: usize, doubts: usize) -> Option<Layout> {
        self.steps += 1;
        if next == self.clauses.len() || self.steps > MAX_STEPS {
            return (doubts == 0 && self.steps <= MAX_STEPS).then(|| self.finish(reading))?;
        }
        let mut choices = self.choices(reading, next).into_iter();
        let likely = choices.next()?;
        // A doubt is more often about a later clause.
        self.extend(&likely, next + 1, doubts).or_else(|| {
            let doubts = doubts.checked_sub(1)?;
            choices.find_map(|other| self.extend(&other, next + 1, doubts))
        })
    }

    /// `reading` with each way to read one more clause, the most likely first.
    fn choices(&self, reading: &Reading, index: usize) -> Vec<Reading> {
        let clause = &self.clauses[index];
        let mut lines: Vec<Vec<Cell>> = Vec::new();
        let mut says_something = false;
        for content in &clause.contents {
            let Some(line) = self.cells(reading, content) else { continue };
            says_something |= !matches!(content, Content::List(_));
            lines.extend((!lines.contains(&line)).then_some(line));
        }
        let with = |rows: Vec<Row>| {
            let mut next = Reading { announced: None, ..reading.clone() };
            let cells: Vec<_> = rows.iter().flat_map(Row::cells).collect();
            if clause.counts_cases && matches!(cells[..], [Cell::Values { span: None, .. }]) {
                next.cases.get_or_insert(next.rows.len());
            }
            next.declared
                .push((index, cells.into_iter().flat_map(Cell::members).cloned().collect()));
            next.rows.extend(rows);
            next
        };
        let mut choices: Vec<_> = arranged(clause, reading, &lines).into_iter().map(with).collect();
        // "The ith line contains u_i and v_i" may only repeat what is known.
        let repeats = !clause.is_one_line
            && clause.names.iter().any(Term::is_listed)
            && !clause.names.iter().any(|it| reading.is_new(it));
        let place = if clause.declares && says_something && !repeats { choices.len() } else { 0 };
        let announced = clause.lines.clone().or(reading.announced.clone());
        choices.insert(place, Reading { announced, ..reading.clone() });
        choices
    }

    fn cells(&self, reading: &Reading, content: &Content) -> Option<Vec<Cell>> {
        let free = || self.free_names.iter().find(|it| reading.is_new(it));
        match content {
            Content::Values(terms, most) => {
                let mut new: Vec<Term> = Vec::new();
                let has_dots = terms.contains(&Term::Dots);
                for term in terms.iter().filter(|it| **it == Term::Dots || reading.is_new(it)) {
                    new.extend((has_dots || !new.contains(term)).then(|| term.clone()));
                }
                new.truncate(*most);
                cells(&new).filter(|cells| !cells.is_empty())
            }
            Content::Array(count, names) => {
                let mut new = names.iter().filter(|it| it.name().is_some() && reading.is_new(it));
                let name =
                    new.clone().find(|it| it.is_listed()).or(new.find(|it| !super::is_index(it)));
                let name = name.or_else(free)?.name()?.to_owned();
                let members = vec![Term::Variable(name, vec![Term::named(INDEX)])];
                let span = Some(Span { count: count.clone(), first: 1 });
                Some(vec![Cell::Values { members, span, id: 0 }])
            }
            Content::List(names) => {
                let (_, first) = reading.declared.get(reading.cases.map_or(0, |row| row + 1))?;
                self.cells(reading, &Content::Array(first.first()?.clone(), names.clone()))
            }
            Content::Text => {
                let usual = Term::named("s");
                Some(vec![Cell::single(if reading.is_new(&usual) {
                    usual
                } else {
                    free()?.clone()
                })])
            }
        }
    }

    /// The first layout that fits, with or without kinds of query and test cases.
    fn finish(&self, reading: &Reading) -> Option<Layout> {
        let mut all = vec![reading.rows.clone()];
        for kinds in &self.kinds {
            let mut rows = reading.rows.clone();
            rows.extend(reading.announced.clone().map(|count| repeat(count, false, Vec::new())));
            if let Some(Row::Repeat { body, .. }) = rows.last_mut() {
                body.clone_from(kinds);
                all.insert(usize::from(reading.announced.is_none()), rows);
            }
        }
        let mut layout = all.into_iter().find_map(|rows| {
            let in_cases = in_cases(&rows, reading.cases.unwrap_or(0));
            let both = match reading.cases {
                Some(_) => [in_cases, None],
                None if self.speaks_of_tests => [in_cases, Some(rows)],
                None => [Some(rows), in_cases],
            };
            both.into_iter().flatten().find_map(self.fitting)
        })?;
        let text = |(index, terms): &(usize, Vec<Term>)| {
            (self.clauses[*index].text.clone(), terms.clone())
        };
        (layout.is_from_prose, layout.declarations) =
            (true, reading.declared.iter().map(text).collect());
        Some(layout)
    }
}

impl Reading {
    fn is_new(&self, term: &Term) -> bool {
        let is_general = |it: &Term| match it {
            Term::Variable(_, subscripts) => subscripts.iter().any(super::is_index),
            _ => false,
        };
        let is_same = |known: &Term| {
            known == term
                || known.name() == term.name()
                    && (is_general(term) || is_general(known) && !term.is_listed())
        };
        !self.declared.iter().flat_map(|(_, terms)| terms).any(is_same)
    }
}

/// The rows that a clause may stand for, given the `lines` that it may describe.
fn arranged(clause: &Clause, reading: &Reading, lines: &[Vec<Cell>]) -> Vec<Vec<Row>> {
    let count = clause.lines.clone().or(reading.announced.clone().filter(|_| !clause.is_one_line));
    let repeated = |count: &Option<Term>, line: &[Cell]| match count.clone() {
        Some(count) => vec![repeat(count, false, vec![Row::Cells(line.to_vec())])],
        None => vec![Row::Cells(line.to_vec())],
    };
    let Some((likely, others)) = lines.split_first() else { return Vec::new() };
    let mut all = vec![repeated(&count, likely)];
    if likely.len() > 1 {
        all.push(likely.iter().map(|cell| Row::Cells(vec![cell.clone()])).collect());
    }
    all.extend(others.iter().map(|line| repeated(&count, line)));
    let other_count = reading.announced.clone().filter(|_| count.is_none());
    all.extend((other_count != count).then(|| repeated(&other_count, likely)));
    all
}

fn repeat(count: Term, is_sets: bool, body: Vec<Row>) -> Row {
    Row::Repeat { span: Span { count, first: 1 }, is_sets, body }
}

/// `rows`, with those after the row `head` as the test cases that it counts.
fn in_cases(rows: &[Row], head: usize) -> Option<Vec<Row>> {
    let (before, rest @ [_, ..]) = rows.split_at_checked(head + 1)? else { return None };
    let Row::Cells(cells) = &before[head] else { return None };
    let [Cell::Values { members, span: None, .. }] = &cells[..] else { return None };
    // "The next t lines" are the test cases themselves.
    let body = rest.iter().flat_map(|row| match row {
        Row::Repeat { span, body, .. } if span.count == members[0] => body.clone(),
        _ => vec![row.clone()],
    });
    Some([before, &[repeat(members[0].clone(), true, body.collect())]].concat())
}
