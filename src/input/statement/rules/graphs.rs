//! Records what a statement says about a graph. Its edges are the first lines that start with two
//! vertices.

use crate::input::statement::layout::{Graph, Layout, Variable, mentions};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Tree,
    Simple,
    Connected,
    /// Every vertex can be reached from every other.
    Reachable,
    Acyclic,
    NoLoops,
    NoRepeats,
    /// Each edge leads from a parent to its child.
    Rooted,
}

impl Shape {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "tree" => Self::Tree,
            "simple" => Self::Simple,
            "connected" => Self::Connected,
            "reachable" => Self::Reachable,
            "acyclic" => Self::Acyclic,
            "no-loops" => Self::NoLoops,
            "no-repeats" => Self::NoRepeats,
            "rooted" => Self::Rooted,
            _ => return None,
        })
    }
}

impl Layout {
    pub(super) fn graph(&mut self, shape: Shape) -> Option<()> {
        let option = match shape {
            Shape::Tree if self.variables.iter().any(Variable::is_parent) => return Some(()),
            Shape::Tree => "tree",
            // A description cannot give the edges of a tree a direction.
            Shape::Rooted => {
                return self.variables.iter().all(|it| it.graph.is_none()).then_some(());
            }
            Shape::Simple => "simple",
            Shape::Reachable if self.is_directed => return None,
            Shape::Connected | Shape::Reachable => "connected",
            // Without directions it is a forest, which a description cannot say.
            Shape::Acyclic => self.is_directed.then_some("acyclic")?,
            Shape::NoLoops | Shape::NoRepeats => return self.restrict_edges(shape),
        };
        let known = self.variables.iter().position(|it| it.graph.is_some());
        let graph_at = |id| Some((id, self.graph_at(id, shape == Shape::Tree)?));
        let (id, graph) = match known {
            Some(id) => (id, self.variables[id].graph.clone()?),
            None => (0..self.variables.len()).find_map(graph_at)?,
        };
        let options = &mut self.variables[id].graph.get_or_insert(graph).options;
        options.extend((!options.contains(&option)).then_some(option));
        Some(())
    }

    /// Whether some lines look like the edges of a tree, and no fact says what they are.
    pub fn may_hold_tree(&self) -> bool {
        let is_tree_sized = |id| {
            let both = self.graph_at(id, true).zip(self.graph_at(id, false));
            both.is_some_and(|(tree, graph)| tree.vertices == graph.vertices)
        };
        self.variables.iter().all(|it| it.graph.is_none())
            && (0..self.variables.len()).any(is_tree_sized)
    }

    fn ends(&self, id: usize) -> Option<[&Variable; 2]> {
        let (from, to) = (&self.variables[id], self.variables.get(id + 1)?);
        (from.may_start_edge && !from.is_text && !to.is_text).then_some([from, to])
    }

    fn graph_at(&self, id: usize, is_tree: bool) -> Option<Graph> {
        let [from, to] = self.ends(id)?;
        let count = &from.repeat.as_ref()?.count;
        let is_from_zero = from.range.lows.first().map_or(from.seen.range?.0 == 0, |it| it == "0");
        let vertices = if is_tree {
            self.expression(&count.plus(1), id).filter(|_| count.split_offset().1 == -1)?
        } else {
            let is_count = |it: &&Variable| {
                let last = if is_from_zero { format!("{}-1", it.name) } else { it.name.clone() };
                to.range.highs.contains(&last)
                    && from.range.highs.iter().all(|high| mentions(high, &it.name))
            };
            self.variables[..id].iter().rfind(is_count)?.name.clone()
        };
        let options = Vec::from_iter(self.is_directed.then_some("directed"));
        Some(Graph { vertices, is_from_zero, options })
    }

    fn restrict_edges(&mut self, shape: Shape) -> Option<()> {
        let id = (0..self.variables.len()).find(|id| self.ends(*id).is_some())?;
        let [from, to] = self.ends(id)?;
        let (u, v) = (&from.name, &to.name);
        let has_no_loops = to.range.lows.contains(&format!("{u}+1"))
            || [format!("{u} != {v}"), format!("{v} != {u}")]
                .iter()
                .any(|it| to.conditions.contains(it));
        let is_graph = self.graph_at(id, false).is_some();
        let condition = match shape {
            Shape::NoLoops if has_no_loops => return Some(()),
            Shape::NoLoops => format!("{u} != {v}"),
            _ if has_no_loops && is_graph => return self.graph(Shape::Simple),
            // The two ends of an edge in a bipartite graph are of different kinds.
            _ if self.is_directed || !is_graph => format!("new({u}, {v})"),
            _ => format!("new(min({u}, {v}), max({u}, {v}))"),
        };
        self.variables[id + 1].conditions.push(condition);
        Some(())
    }
}
