//! Records a fact with the variables that it is about.

use std::collections::HashSet;

use super::Fact;
use crate::input::statement::layout::{Bounds, Graph, Layout, Variable, mentions};
use crate::input::statement::text::{Relation, Term};

impl Layout {
    /// `None` if the description language cannot say it. The layout is then of no further use.
    pub fn apply(&mut self, fact: &Fact) -> Option<()> {
        match fact {
            Fact::Letters(term, letters) => self.change(term, |it| {
                it.is_text = true;
                // A `-` that comes last is not part of a range.
                if !it.alphabet.contains(letters.as_str()) || letters == "-" {
                    let end = if letters == "-" {
                        it.alphabet.len()
                    } else {
                        it.alphabet.trim_end_matches('-').len()
                    };
                    it.alphabet.insert_str(end, letters);
                }
            }),
            Fact::Decimals(term, places) => self.change(term, |it| it.decimals = Some(*places)),
            Fact::Relation(left, relation, right) => self.relate(left, *relation, right),
            Fact::Implied(low, gap, high) => {
                self.imply(low, *gap, high);
                Some(())
            }
            Fact::Option(term, "distinct") => self.distinct(std::slice::from_ref(term)),
            Fact::Option(term, option) => self.change(term, |it| add(&mut it.options, option)),
            Fact::Distinct(terms) => self.distinct(terms),
            Fact::Permutation(term) => self.permutation(term),
            Fact::Total { term, limit, is_over_cases } => self.total(term, limit, *is_over_cases),
            Fact::Graph(option) => self.graph(option),
        }
    }

    fn change(&mut self, term: &Term, change: impl Fn(&mut Variable)) -> Option<()> {
        let meant = self.meant_by(term);
        meant.iter().for_each(|id| change(&mut self.variables[*id]));
        meant.first().map(drop)
    }

    fn distinct(&mut self, terms: &[Term]) -> Option<()> {
        let [at] = self.places(&terms.iter().collect::<Vec<_>>())[..] else { return None };
        let ids = terms
            .iter()
            .flat_map(Term::variables)
            .map(|it| self.resolve(it, at))
            .collect::<Option<Vec<_>>>()?;
        let all = || ids.iter().map(|id| &self.variables[*id]);
        if all().all(|it| !it.has_many() && !it.is_text) && terms.len() > 1 {
            let pairs = terms
                .iter()
                .enumerate()
                .flat_map(|(index, one)| terms[..index].iter().map(move |it| (it, one)));
            return pairs
                .into_iter()
                .try_for_each(|(one, other)| self.relate(one, Relation::Unequal, other));
        }
        if all().all(|it| it.has_many() && !it.is_table()) {
            let mut names =
                terms.iter().map(|it| self.expression(it, at)).collect::<Option<Vec<_>>>()?;
            let mut seen = HashSet::new();
            names.retain(|name| seen.insert(name.clone()));
            let condition = format!("new({})", names.join(", "));
            self.variables[at].conditions.push(condition);
            return Some(());
        }
        let it = &mut self.variables[at];
        let is_whole =
            matches!(terms, [Term::Variable(_, own)] if own.iter().all(|it| it.name().is_some()));
        (is_whole && (it.is_table() || it.is_text)).then(|| add(&mut it.options, "distinct"))
    }

    fn permutation(&mut self, term: &Term) -> Option<()> {
        let [at] = self.meant_by(term)[..] else { return None };
        let it = &self.variables[at];
        let count = &it.columns.as_ref().or(it.repeat.as_ref())?.count;
        let first = it.seen.range?.0.clamp(0, 1);
        let highs = vec![self.expression(&count.plus(first - 1), at)?];
        self.variables[at].range = Bounds { lows: vec![first.to_string()], highs };
        self.distinct(std::slice::from_ref(term))
    }

    fn total(&mut self, term: &Term, limit: &Term, is_over_cases: bool) -> Option<()> {
        let places = self.places(&[term, limit]);
        for &at in &places {
            let (mut text, most) = (self.expression(term, at)?, self.expression(limit, at)?);
            let it = &mut self.variables[at];
            if it.is_table() && !it.is_text {
                text = format!("sum({text})");
                if !is_over_cases {
                    it.conditions.push(format!("{text} <= {most}"));
                    continue;
                }
            }
            it.totals.push(format!("{text} <= {most}"));
        }
        // No one part is larger than the sum.
        self.imply(term, 0, limit);
        places.first().map(drop)
    }

    /// The edges are the first lines that start with two vertices.
    fn graph(&mut self, option: &'static str) -> Option<()> {
        let graph_at = |id: usize| {
            let (from, to) = (&self.variables[id], self.variables.get(id + 1)?);
            let count = &from
                .repeat
                .as_ref()
                .filter(|_| from.may_start_edge && !from.is_text && !to.is_text)?
                .count;
            let is_from_zero =
                from.range.lows.first().map_or(from.seen.range?.0 == 0, |low| low == "0");
            let vertices = if option == "tree" {
                self.expression(&count.plus(1), id).filter(|_| count.split_offset().1 == -1)?
            } else {
                let is_count = |it: &&Variable| {
                    let last =
                        if is_from_zero { format!("{}-1", it.name) } else { it.name.clone() };
                    to.range.highs.contains(&last)
                        && from.range.highs.iter().all(|high| mentions(high, &it.name))
                };
                self.variables[..id].iter().find(is_count)?.name.clone()
            };
            Some((id, Graph { vertices, is_from_zero, options: Vec::new() }))
        };
        let known = self.variables.iter().position(|it| it.graph.is_some());
        let (id, graph) = match known {
            Some(id) => (id, self.variables[id].graph.clone()?),
            None if option == "directed" => return Some(()),
            None => (0..self.variables.len()).find_map(graph_at)?,
        };
        add(&mut self.variables[id].graph.get_or_insert(graph).options, option);
        Some(())
    }
}

fn add(options: &mut Vec<&'static str>, option: &'static str) {
    if !options.contains(&option) {
        options.push(option);
    }
}
