//! Writes a layout in the description language. Where the statement is silent, the samples decide.

use super::{Bounds, Cell, Graph, Layout, Row, Span, Variable};

/// Whether the name is in the expression.
pub(crate) fn mentions(expression: &str, name: &str) -> bool {
    expression.split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
}

impl Bounds {
    pub fn is_whole(&self) -> bool {
        !self.lows.is_empty() && !self.highs.is_empty()
    }

    fn text(&self, (least, greatest): (i64, i64)) -> String {
        let narrowest = |all: &[String], function: &str, seen: i64| {
            let mut all = all.to_vec();
            // Of several plain numbers, only one matters.
            let mut numbers: Vec<i64> = all.iter().filter_map(|it| it.parse().ok()).collect();
            numbers.sort_unstable();
            let narrowest = if function == "max" { numbers.last() } else { numbers.first() };
            all.retain(|it| it.parse().ok().is_none_or(|number: i64| Some(&number) == narrowest));
            let joined = all.into_iter().reduce(|all, next| format!("{function}({all}, {next})"));
            joined.unwrap_or_else(|| seen.to_string())
        };
        let (low, high) =
            (narrowest(&self.lows, "max", least), narrowest(&self.highs, "min", greatest));
        if low == high { low } else { format!("{low}..{high}") }
    }
}

impl Variable {
    /// The characters that the statement allows. For digits, it may give a range instead.
    fn stated_letters(&self) -> Option<String> {
        match (&self.range.lows[..], &self.range.highs[..]) {
            ([low], [high]) if self.seen.is_joined => Some(format!("{low}-{high}")),
            _ => Some(self.alphabet.clone()).filter(|letters| !letters.is_empty()),
        }
    }

    pub fn lacks_length(&self) -> bool {
        self.is_text
            && !self.seen.is_joined
            && self.length.highs.is_empty()
            && !self.is_one_letter()
    }

    fn is_one_letter(&self) -> bool {
        self.seen.lengths.is_none_or(|(_, longest)| longest == 1) && self.length.highs.is_empty()
    }

    fn kind(&self) -> String {
        let options: String = self.options.iter().map(|option| format!(" {option}")).collect();
        if !self.is_text {
            let decimals = self.decimals.unwrap_or(self.seen.decimals);
            let decimals =
                if decimals > 0 { format!(" decimals {decimals}") } else { String::new() };
            return format!(
                "{}{decimals}{options}",
                self.range.text(self.seen.range.unwrap_or((1, 1)))
            );
        }
        // A `-` that comes last is not part of a range.
        let (dash, others): (String, String) = self.seen.letters.iter().partition(|it| **it == '-');
        format!("\"{}\"{options}", self.stated_letters().unwrap_or(others + &dash))
    }
}

impl Layout {
    /// `None` if a size names a variable that is not there.
    pub fn text(&self) -> Option<String> {
        Some(self.lines(&self.rows)?.into_iter().map(|line| line + "\n").collect())
    }

    /// What had to be taken from the samples, such as `the range of N`.
    pub fn guessed(&self) -> Vec<String> {
        let mut guessed = Vec::new();
        for (id, it) in self.variables.iter().enumerate() {
            let is_end =
                self.variables[id.saturating_sub(1)..=id].iter().any(|it| it.graph.is_some());
            let parts = [
                ("range", !it.is_text && !is_end && !it.range.is_whole() || it.is_narrowed),
                (
                    "number of decimals",
                    !it.is_text && it.seen.decimals > 0 && it.decimals.is_none(),
                ),
                ("characters", it.is_text && it.stated_letters().is_none()),
                ("length", it.lacks_length()),
            ];
            for (part, _) in parts.into_iter().filter(|(_, is_guessed)| *is_guessed) {
                let text = format!("the {part} of {}", it.name);
                if !guessed.contains(&text) {
                    guessed.push(text);
                }
            }
        }
        guessed
    }

    /// The bags that count the queries which must occur, of those that start with one of `words`.
    fn bags_for(&self, words: &[String]) -> Vec<String> {
        let sets = self.asked.iter().enumerate();
        let own = sets.filter(|(_, set)| set.iter().any(|word| words.contains(word)));
        own.map(|(index, _)| format!("asked{}", index + 1)).collect()
    }

    fn lines(&self, rows: &[Row]) -> Option<Vec<String>> {
        let block = |head: String, body: Vec<String>| {
            let inner = body.into_iter().map(|line| format!("  {line}"));
            std::iter::once(format!("{head} {{")).chain(inner).chain(["}".to_owned()]).collect()
        };
        let of_row = |row: &Row| match row {
            Row::Cells(cells) => self.line(cells),
            Row::Choice(kinds) => {
                let kind = |kind: &Row| {
                    let mut lines = self.lines(std::slice::from_ref(kind))?;
                    for bag in self.bags_for(&Vec::from_iter(kind.first_word().cloned())) {
                        let word = if lines[0].contains(" where ") { "and" } else { "where" };
                        lines[0] += &format!(" {word} put({bag})");
                    }
                    Some(if lines.len() == 1 {
                        lines.concat()
                    } else {
                        format!("{{ {} }}", lines.join("; "))
                    })
                };
                Some(block("one of".to_owned(), kinds.iter().map(kind).collect::<Option<_>>()?))
            }
            Row::Repeat { span, is_sets, body } => {
                let (id, lines) = (row.first_id().unwrap_or(0), self.lines(body)?);
                let first = &self.variables[id];
                let is_one_line = !is_sets && matches!(body[..], [Row::Cells(_)]);
                if is_one_line && (first.graph.is_some() || first.is_alone && first.is_table()) {
                    return Some(lines);
                }
                let has_index = !is_sets && lines.iter().any(|line| mentions(line, "i"));
                let (word, index) = (
                    if *is_sets { "sets" } else { "repeat" },
                    if has_index { " as i" } else { "" },
                );
                let head = format!("{word} {}{index}", self.expression(&span.count, id)?);
                let kinds = if let [choice @ Row::Choice(_)] = &body[..] {
                    choice.kinds()
                } else {
                    Vec::new()
                };
                let asked =
                    self.bags_for(&kinds).into_iter().map(|bag| format!("where held({bag}) > 0"));
                Some([block(head, lines), asked.collect()].concat())
            }
        };
        Some(rows.iter().map(of_row).collect::<Option<Vec<Vec<_>>>>()?.concat())
    }

    /// The line, and then its limits on sums.
    fn line(&self, cells: &[Cell]) -> Option<Vec<String>> {
        let (mut items, mut conditions, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        for cell in cells {
            let (members, span, id) = match cell {
                Cell::Word(word) if word.parse::<u64>().is_ok() => {
                    items.push(word.clone());
                    continue;
                }
                Cell::Word(word) => {
                    items.push(format!("\"{word}\""));
                    continue;
                }
                Cell::Values { members, span, id } => (members.len(), span, *id),
            };
            let (own, first) = (&self.variables[id..id + members], &self.variables[id]);
            let own_conditions = own.iter().flat_map(|it| it.conditions.iter().cloned());
            totals.extend(own.iter().flat_map(|it| &it.totals).map(|it| format!("sum {it}")));
            match span {
                Some(Span { count, .. }) if members > 1 || !first.is_table() => {
                    let inner =
                        (id..id + members).map(|id| self.item(id)).collect::<Option<Vec<_>>>()?;
                    let inner = with_conditions(&inner, &own_conditions.collect::<Vec<_>>());
                    items.push(format!(
                        "repeat {} inline {{ {inner} }}",
                        self.expression(count, id)?
                    ));
                    continue;
                }
                _ if let Some(graph) = &first.graph => {
                    items.push(self.edges(id, graph, &mut conditions)?)
                }
                _ if id > 0 && self.variables[id - 1].graph.is_some() => {}
                _ => items.push(self.item(id)?),
            }
            conditions.extend(own_conditions);
        }
        Some([vec![with_conditions(&items, &conditions)], totals].concat())
    }

    fn item(&self, id: usize) -> Option<String> {
        let it = &self.variables[id];
        let size = |span: &Span| Some(format!("[{}]", self.expression(&span.count, id)?));
        let sizes = if it.is_table() {
            let rows =
                it.repeat.as_ref().filter(|_| it.is_alone).map_or(Some(String::new()), size)?;
            rows + &it.columns.as_ref().map_or(Some("[1]".to_owned()), size)?
        } else if it.is_text && !it.is_one_letter() {
            let (shortest, longest) = it.seen.lengths.unwrap_or((1, 1));
            // A string that has only a greatest length can be as short as one character.
            let shortest = if it.length.highs.is_empty() { shortest } else { 1 };
            format!("[{}]", it.length.text((shortest as i64, longest as i64)))
        } else {
            String::new()
        };
        Some(format!("{}{sizes}: {}", it.name, it.kind()))
    }

    /// The two ends of an edge have no range, so a bound such as `u < v` becomes a condition.
    fn edges(&self, id: usize, graph: &Graph, conditions: &mut Vec<String>) -> Option<String> {
        let (from, to) = (&self.variables[id], &self.variables[id + 1]);
        for (bounds, sign) in [(&to.range.lows, ">="), (&to.range.highs, "<=")] {
            let relative = bounds.iter().filter(|bound| mentions(bound, &from.name));
            conditions.extend(relative.map(|bound| format!("{} {sign} {bound}", to.name)));
        }
        let Graph { vertices, is_from_zero, options } = graph;
        let shape = if options.contains(&"tree") {
            format!("tree({vertices})")
        } else {
            let edges = self.expression(&from.repeat.as_ref()?.count, id)?;
            format!("graph({vertices}, {edges}) {}", options.join(" "))
        };
        Some(format!(
            "{} {}: {shape}{}",
            from.name,
            to.name,
            if *is_from_zero { " from 0" } else { "" }
        ))
    }
}

fn with_conditions(items: &[String], conditions: &[String]) -> String {
    match conditions {
        [] => items.join(", "),
        _ => format!("{} where {}", items.join(", "), conditions.join(" and ")),
    }
}
