//! Reads a format block, in which each line shows one line of the input and dots stand for more.

use super::{Cell, INDEX, Row, Span};
use crate::base::text::LazyRegex;
use crate::input::statement::text::{
    Kind, Passage, Piece, Sentence, Statement, Term, atoms, tokens,
};

/// A longer block is not a format.
const MAX_LINES: usize = 100;
const MAX_LINE_TOKENS: usize = 200;

/// The name of a line that stands for a test case or a query.
static PLACEHOLDER: LazyRegex = LazyRegex::new(r"(?i)^(?:quer|case|test|op|event|クエリ)");
static ONLY_DOTS: LazyRegex =
    LazyRegex::new(r"^[\s$]*(?:[:：.…⋮]|\\[vcld]?dots|\\hspace\{[^}]*\}|\\[ ,;]|[\s$])+$");

/// `None` stands for a line of dots.
type Line = Option<Vec<Cell>>;

/// The ways to read the input section, the most likely first.
pub(super) fn readings(statement: &Statement) -> Vec<Vec<Row>> {
    let blocks = statement.input.iter().filter(|it| matches!(it, Passage::Lines(_)));
    let blocks: Vec<Vec<Row>> = blocks.map_while(|it| block(it.text())).take(MAX_LINES).collect();
    let Some((main, later)) = blocks.split_first() else { return Vec::new() };
    let mut fillings = vec![kinds(&later.concat()), later.first().cloned().unwrap_or_default()];
    fillings.extend([&statement.input, &statement.legend].map(|it| kinds(&templates(it))));
    fillings.retain(|rows| !rows.is_empty());
    let mut readings = Vec::new();
    for filling in &fillings {
        readings.extend(filled(main, filling));
    }
    readings.push(main.clone());
    // "The first line holds T. Each test case is in the following format".
    if let ([Row::Cells(cells)], Some(case)) = (&main[..], later.first())
        && let [Cell::Values { members, span: None, .. }] = &cells[..]
    {
        let span = Span { count: members[0].clone(), first: 1 };
        readings
            .push(vec![main[0].clone(), Row::Repeat { span, is_sets: true, body: case.clone() }]);
    }
    readings
}

/// The rows, with `filling` in place of a line such as `query_i`. `None` if there is no such line.
fn filled(rows: &[Row], filling: &[Row]) -> Option<Vec<Row>> {
    let mut rows = rows.to_vec();
    rows.iter_mut().find_map(|row| {
        let Row::Repeat { body, is_sets, .. } = row else { return None };
        let [Row::Cells(cells)] = &body[..] else { return None };
        let [Cell::Values { members, span: None, .. }] = &cells[..] else { return None };
        let name = members[0].name().filter(|name| PLACEHOLDER.is_match(name))?;
        *is_sets = name.starts_with(['c', 'C', 't', 'T']);
        *body = filling.to_vec();
        Some(())
    })?;
    Some(rows)
}

/// A choice between the rows that start with a word of their own.
pub(super) fn kinds(rows: &[Row]) -> Vec<Row> {
    let mut words = Vec::new();
    let is_new_kind = |row: &&Row| match row {
        Row::Cells(cells) if let [Cell::Word(word), ..] = &cells[..] => {
            let is_new = !words.contains(word);
            words.push(word.clone());
            is_new
        }
        _ => false,
    };
    let kinds: Vec<_> = rows.iter().filter(is_new_kind).cloned().collect();
    if kinds.len() < 2 { Vec::new() } else { vec![Row::Choice(kinds)] }
}

/// Lines such as `1 x y` that are quoted in the text. Those with variables come first.
pub(super) fn templates(passages: &[Passage]) -> Vec<Row> {
    let mut lines = Vec::new();
    for sentence in passages.iter().flat_map(|it| Sentence::all_in(it.text())) {
        for (index, piece) in sentence.pieces.iter().enumerate() {
            let starts_item = index == 0 && sentence.template.starts_with('§');
            let found = match piece {
                Piece::Quoted(text) => cells_in(text),
                Piece::Formula(_, tokens)
                    if tokens[0].kind == Kind::Number
                        && tokens
                            .get(1)
                            .map_or(starts_item, |it| it.is_spaced && it.kind == Kind::Name) =>
                {
                    atoms(tokens).and_then(|atoms| cells(&atoms))
                }
                Piece::Formula(..) => None,
            };
            lines.extend(found.filter(|cells| !cells.is_empty()));
        }
    }
    lines.sort_by_key(|cells| cells.len() == 1);
    lines.into_iter().take(MAX_LINES).map(|cells| Row::Cells(as_template(cells))).collect()
}

/// In `add x`, a name of several letters is a word.
fn as_template(mut cells: Vec<Cell>) -> Vec<Cell> {
    if let [Cell::Values { members, span: None, .. }, _, ..] = &cells[..]
        && let Term::Variable(name, none) = &members[0]
        && name.len() > 2
        && none.is_empty()
    {
        cells[0] = Cell::Word(name.clone());
    }
    cells
}

fn cells_in(line: &str) -> Option<Vec<Cell>> {
    let marked = if line.contains('$') { line.to_owned() } else { format!("${line}$") };
    let tokens = Some(tokens(&marked)).filter(|it| it.len() <= MAX_LINE_TOKENS)?;
    cells(&atoms(&tokens)?.into_iter().map(with_split_subscript).collect::<Vec<_>>())
}

fn block(text: &str) -> Option<Vec<Row>> {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    let line = |line| if ONLY_DOTS.is_match(line) { Some(None) } else { cells_in(line).map(Some) };
    let mut lines: Vec<Line> = lines.take(MAX_LINES).map(line).collect::<Option<_>>()?;
    lines.dedup_by(|a, b| a.is_none() && b.is_none());
    // The number of test cases, two cases that look the same, and dots.
    if let [Some(head), cases @ .., None] = &lines[..]
        && let [count] = &names(head)[..]
        && cases.len() > 2
    {
        let span = Span { count: Term::named(count), first: 1 };
        let body = rows(&cases[..cases.len() / 2])?;
        return Some(vec![Row::Cells(head.clone()), Row::Repeat { span, is_sets: true, body }]);
    }
    rows(&lines)
}

fn rows(mut rest: &[Line]) -> Option<Vec<Row>> {
    let mut rows = Vec::new();
    while let Some(dots) = rest.iter().position(Option::is_none) {
        let [before, after] = [&rest[..dots], &rest[dots + 1..]]
            .map(|lines| lines.iter().map_while(Option::as_deref).collect::<Vec<_>>());
        let (start, period, end) = run_around(&before, &after, |cells| names(cells))?;
        rows.extend(before[..start].iter().map(|cells| Row::Cells(cells.to_vec())));
        rows.push(repeat(&before[start..start + period], &after[end - period..end], &rows)?);
        rest = &rest[dots + 1 + end..];
    }
    rows.extend(rest.iter().flatten().map(|cells| Row::Cells(cells.clone())));
    Some(rows)
}

/// Where the items that the dots continue start in `before`, how many take turns, and where they
/// end in `after`.
fn run_around<T, K: PartialEq>(
    before: &[T],
    after: &[T],
    key: impl Fn(&T) -> K,
) -> Option<(usize, usize, usize)> {
    let same = |a: &[T], b: &[T]| a.iter().map(&key).eq(b.iter().map(&key));
    let most = before.len().min(after.len());
    let period =
        (1..=most).find(|period| same(&before[before.len() - period..], &after[..*period]))?;
    let is_like = |items: &&[T]| same(items, &after[..period]);
    let start = before.len() - period * before.rchunks(period).take_while(is_like).count();
    Some((start, period, period * after.chunks(period).take_while(is_like).count()))
}

fn names(cells: &[Cell]) -> Vec<String> {
    let mut names: Vec<_> =
        cells.iter().flat_map(Cell::members).filter_map(Term::name).map(str::to_owned).collect();
    names.dedup();
    names
}

fn subscripts(term: &Term) -> &[Term] {
    if let Term::Variable(_, subscripts) = term { subscripts } else { &[] }
}

/// `a_{11}` and `a_{1N}` have two subscripts, but `a_{2N}` has one.
fn with_split_subscript(term: Term) -> Term {
    let Term::Variable(name, subscripts) = &term else { return term };
    let letter = |it: char| {
        it.to_digit(10).map_or(Term::named(&it.to_string()), |it| Term::number(it.into()))
    };
    let pair = match &subscripts[..] {
        [Term::Number(two)] if ["00", "01", "11", "12", "21", "22"].contains(&&**two) => {
            two.chars().map(letter).collect()
        }
        [Term::Binary('*', sides)] if sides[0].constant() == Some(1) => sides.to_vec(),
        _ => return term,
    };
    Term::Variable(name.clone(), pair)
}

/// Which subscript goes from `first` to `last`, and how far.
fn span_between(first: &Term, last: &Term) -> Option<(usize, Span)> {
    let (from, to) = (subscripts(first), subscripts(last));
    let place = from.iter().zip(to).position(|(a, b)| a != b).filter(|_| from.len() == to.len())?;
    let span = match from[place].constant() {
        Some(first) => Span { count: to[place].plus(1 - first), first },
        None => Span { count: to[place].clone().join('-', from[place].plus(-1)), first: 1 },
    };
    Some((place, span))
}

fn with_index(term: &Term, place: usize) -> Term {
    let mut term = term.clone();
    if let Term::Variable(_, subscripts) = &mut term
        && let Some(subscript) = subscripts.get_mut(place)
    {
        *subscript = Term::named(INDEX);
    }
    term
}

/// `last` as two subscripts if `first` has two, as `a_{HW}` has after `a_{H1}`.
fn like(first: &Term, last: &Term) -> Term {
    let (Term::Variable(name, own), 2) = (last, subscripts(first).len()) else {
        return last.clone();
    };
    let pair = match &own[..] {
        [Term::Binary('*', sides)] => sides.to_vec(),
        [Term::Variable(two, _)] => two.chars().map(|it| Term::named(&it.to_string())).collect(),
        _ => return last.clone(),
    };
    Term::Variable(name.clone(), pair)
}

/// The cells of one line, where `A_1 A_2 … A_N` is one.
pub(super) fn cells(mut atoms: &[Term]) -> Option<Vec<Cell>> {
    let plain = |atom: &Term| match atom {
        Term::Number(word) | Term::Quoted(word) => Some(Cell::Word(word.clone())),
        Term::Variable(..) => Some(Cell::single(atom.clone())),
        _ => None,
    };
    let mut cells = Vec::new();
    while let Some(dots) = atoms.iter().position(|atom| *atom == Term::Dots) {
        let (before, after) = (&atoms[..dots], &atoms[dots + 1..]);
        let (start, period, end) = run_around(before, after, |it| it.name().map(str::to_owned))?;
        let (place, span) =
            span_between(&before[start], &like(&before[start], &after[end - period]))?;
        cells.extend(before[..start].iter().map(plain).collect::<Option<Vec<_>>>()?);
        let members =
            before[start..start + period].iter().map(|it| with_index(it, place)).collect();
        cells.push(Cell::Values { members, span: Some(span), id: 0 });
        atoms = &after[end..];
    }
    cells.extend(atoms.iter().map(plain).collect::<Option<Vec<_>>>()?);
    Some(cells)
}

/// The lines from `first` to `last`. Without subscripts, a count from the `earlier` rows is taken.
fn repeat(first: &[&[Cell]], last: &[&[Cell]], earlier: &[Row]) -> Option<Row> {
    let leader = |lines: &[&[Cell]]| lines[0].iter().flat_map(Cell::members).next().cloned();
    let (from, to) = (leader(first)?, leader(last)?);
    let is_count = |row: &&Row| match row {
        Row::Cells(cells) => matches!(cells[..], [Cell::Values { span: None, .. }]),
        _ => false,
    };
    let Some((place, span)) = span_between(&from, &to) else {
        let Row::Cells(head) = earlier.last().filter(is_count).or(earlier.first())? else {
            return None;
        };
        let counts: Vec<_> = head.iter().flat_map(Cell::members).collect();
        let count =
            counts.iter().find(|it| matches!(it.name(), Some("T" | "Q"))).or(counts.last())?;
        let body = first.iter().map(|cells| Row::Cells(cells.to_vec())).collect();
        let is_sets = count.name() == Some("T");
        return Some(Row::Repeat {
            span: Span { count: (*count).clone(), first: 1 },
            is_sets,
            body,
        });
    };
    let general = |(first, last): (&Cell, &Cell)| {
        let mut cell = first.clone();
        if let (Cell::Values { members, span, .. }, Cell::Values { span: last, .. }) =
            (&mut cell, last)
        {
            *members = members.iter().map(|it| with_index(it, place)).collect();
            if let (Some(span), Some(last)) = (span, last) {
                span.count = general_count(&span.count, &last.count);
            }
        }
        cell
    };
    let row = |(first, last): (&&[Cell], &&[Cell])| {
        // The short lines of a triangle are written without dots.
        let is_run = |cells: &[Cell]| matches!(cells, [Cell::Values { span: Some(_), .. }]);
        let spelled_out = |short: &[Cell], long: &[Cell]| {
            let span = Some(Span { count: Term::number(short.len() as i64), first: 1 });
            vec![Cell::Values { members: long[0].members().to_vec(), span, id: 0 }]
        };
        let (first, last) = match (is_run(first), is_run(last)) {
            (false, true) => (spelled_out(first, last), last.to_vec()),
            (true, false) => (first.to_vec(), spelled_out(last, first)),
            _ => (first.to_vec(), last.to_vec()),
        };
        Row::Cells(first.iter().zip(&last).map(general).collect())
    };
    Some(Row::Repeat { span, is_sets: false, body: first.iter().zip(last).map(row).collect() })
}

/// The length of an array on any line, from its lengths on the first line and on the last.
fn general_count(first: &Term, last: &Term) -> Term {
    let (rest, offset) = first.split_offset();
    match rest {
        _ if first == last => first.clone(),
        Some(own @ Term::Variable(_, subscripts)) if !subscripts.is_empty() => {
            with_index(own, 0).plus(offset)
        }
        Some(_) => first.plus(1).join('-', Term::named(INDEX)),
        None => Term::named(INDEX).plus(offset - 1),
    }
}
