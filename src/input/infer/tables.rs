//! Writes repeated lines as one line of a description: a grid, a graph or a polygon.

use super::column::Column;
use super::items::Writer;
use super::names;
use super::numbers;
use super::part::{List, Shape};
use super::relations::{self, Root};
use super::size::{Size, Variable};
use super::slot::{Level, Slot};
use super::strings::Strings;
use super::tree::{Field, Item, Length, Statement, Values};
use super::variables::{Fit, Kind};

/// `None` if the `count` lines are better left to a repeat.
pub(super) fn of(writer: &mut Writer, part: usize, count: Size, kind: &Kind) -> Option<Statement> {
    let at = Variable { part, word: 0 };
    let all = Column::new(writer.evidence, &kind.runs, |width| 0..width);
    let grid = match *kind.shape {
        Shape::Words { head: 0, list: Some(List::Counted(columns)), tail: 0 }
            if !columns.uses_index() && all.decimals.is_some() =>
        {
            Some(numbers_grid(writer, at, [count, columns], &all))
        }
        Shape::Words { head: 1, list: None, .. } => {
            letters_grid(writer, at, count, &all).or_else(|| {
                let is_ordered = all.decimals.is_some() && relations::is_ordered(&all);
                is_ordered.then(|| numbers_grid(writer, at, [count, Size::Constant(1)], &all))
            })
        }
        Shape::Row(columns) => {
            let rows = |run: &Vec<usize>| {
                run.iter().map(|&line| writer.evidence.lines[line].whole).collect()
            };
            let strings = Strings { runs: kind.runs.iter().map(rows).collect(), is_grid: true };
            let name = writer.names.fresh(names::GRIDS);
            Some(strings.field(&name).sized(lengths(writer, [count, columns])))
        }
        Shape::Words { head: 2.., list: None, .. } => {
            let head = kind.head(writer.evidence);
            return graph(writer, part, count, &head).or_else(|| polygon(writer, count, &head));
        }
        _ => None,
    };
    grid.map(Statement::from)
}

fn lengths(writer: &Writer, sides: [Size; 2]) -> [Length; 2] {
    sides.map(|side| Length::Given(writer.size(side)))
}

fn numbers_grid(writer: &mut Writer, at: Variable, sides: [Size; 2], cells: &Column) -> Field {
    let name = writer.names.fresh(names::GRIDS);
    let field = writer.elements(at, &name, cells).sized(lengths(writer, sides));
    match cells.values().next() {
        _ if sides[1] == Size::Constant(1) => field.with(relations::of_array(&name, cells)),
        Some(corner) if sides[0] == sides[1] => {
            let sides = cells.runs.iter().map(Vec::len);
            field.with(relations::of_square(&name, &corner.to_string(), sides))
        }
        _ => field,
    }
}

fn letters_grid(writer: &mut Writer, at: Variable, rows: Size, words: &Column) -> Option<Field> {
    let strings = Strings::grids(words);
    let seen = strings.lengths();
    let is_fixed =
        seen.least == seen.most && seen.count >= 3 && seen.most > 1 && words.decimals.is_none();
    let constant = is_fixed.then_some(Size::Constant(seen.most as usize));
    let columns = writer.variables.length_of_words(at, words).or(constant)?;

    let name = writer.names.fresh(names::GRIDS);
    let mut field = strings.field(&name).sized(lengths(writer, [rows, columns]));
    let corner = words
        .words()
        .next()
        .and_then(|word| word.first())
        .filter(|corner| corner.is_ascii_alphanumeric());
    if let (true, Some(&corner)) = (rows == columns, corner) {
        let corner = format!("\"{}\"", char::from(corner));
        field = field.with(relations::of_square(&name, &corner, words.runs.iter().map(Vec::len)));
    }
    Some(field)
}

/// Pairs of indices are edges unless they look like ranges in an array, or like queries.
fn graph(
    writer: &mut Writer,
    part: usize,
    count: Size,
    head: &[(usize, Column)],
) -> Option<Statement> {
    let [Some(from), Some(to), ..] = writer.variables.indices(part, head)[..] else { return None };
    let (vertices, [u, v]) = (from.variable, [&head[0].1, &head[1].1]);
    let is_tree = count.at_offset(-1) == Some(vertices);
    let is_ordered = u.values().zip(v.values()).all(|(u, v)| u <= v);
    let has_items = writer.variables.counts_before(part, vertices);
    let has_edges = writer.layout.parts[..part]
        .iter()
        .any(|part| part.count.is_some() && part.shape.head() >= 2);
    let has_loops = u.values().zip(v.values()).any(|(u, v)| u == v);
    let is_other = has_edges
        || (is_ordered && (has_items || has_loops))
        || writer.variables.is_own_count(part, vertices);
    let origin = origin([from, to])?;
    if to.variable != vertices
        || (is_other && !is_tree)
        || writer.variables.role(vertices).is_none()
    {
        return None;
    }
    let names = writer.names.count();
    let (ends, n) =
        ([(); 2].map(|()| writer.names.fresh(names::VERTICES)), writer.name_of(vertices));
    let (mut shape, mut options) = (Slot::default(), Vec::new());
    if is_tree {
        shape = shape.perhaps(format!("tree({n})"), Level::Huge, "tree");
    } else {
        let root = root(writer, part, vertices).map_or(Root::First(origin), Root::Given);
        options = relations::of_graph(u, root, is_ordered);
    }
    options.extend((origin == 0).then(|| Slot::fixed("from 0")));
    let values =
        Values::Other(shape.then(format!("graph({n}, {})", writer.size(count)), Level::Any));
    let (mut items, mut conditions) = writer.singles(part, head, 2);
    conditions.insert(0, relations::of_edges(&ends, [u, v], is_tree));
    items.insert(0, Item::Field(Field { names: ends.into(), lengths: vec![], values, options }));
    writer.names.truncate(names);
    Some(Statement::Line { items, conditions })
}

/// The first vertex. There is none if the ends run from 0 to the number of vertices.
fn origin(ends: [Fit; 2]) -> Option<i64> {
    let has_zero = ends.iter().any(|end| end.has_zero);
    (!has_zero || ends.iter().all(|end| !end.is_reached)).then_some(i64::from(!has_zero))
}

/// The first number before the edges that counts nothing and may be a vertex.
fn root(writer: &Writer, part: usize, vertices: Variable) -> Option<String> {
    let mut visible = writer.variables.visible(Variable { part, word: 0 }).into_iter();
    let root =
        visible.find(|&variable| variable != vertices && writer.variables.role(variable).is_none());
    root.and_then(|root| writer.named.get(&root).cloned())
}

fn polygon(writer: &mut Writer, count: Size, head: &[(usize, Column)]) -> Option<Statement> {
    let [(_, x), (_, y)] = head else { return None };
    let option = (x.is_integer() && y.is_integer()).then(|| relations::polygon(x, y))??;
    let both = Column { runs: [&x.runs[..], &y.runs].concat(), ..*x };
    let point = writer.scoped(|writer| [(); 2].map(|()| writer.names.fresh(names::VALUES)));
    let values = Values::Polygon(writer.size(count), numbers::value(&both, None));
    let options = vec![Slot::fixed(option)];
    Some(Field { names: point.into(), lengths: Vec::new(), values, options }.into())
}
