//! Connectivity and the other properties that edges and grids must have.

use std::collections::HashSet;

use super::model::{Field, Graph};

/// Two vertices, numbered from 0.
pub(super) type Edge = [usize; 2];

/// Disjoint sets of vertices.
pub(super) struct Components(Vec<usize>);

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self((0..vertices).collect())
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Merges the set of `vertex` into that of `into`, whose root stays a root.
    pub fn merge(&mut self, vertex: usize, into: usize) {
        let root = self.root(vertex);
        self.0[root] = self.root(into);
    }
}

impl Graph {
    /// A value that is equal for two edges exactly when one repeats the other.
    pub fn identity(&self, [from, to]: Edge) -> Edge {
        if self.directed || from <= to { [from, to] } else { [to, from] }
    }

    /// What is wrong with these edges, if anything, and the index of the edge to blame.
    pub fn fault(
        &self,
        vertices: usize,
        root: Option<usize>,
        edges: &[Edge],
    ) -> Option<(usize, String)> {
        let label = |vertex: usize| vertex as i64 + self.first_vertex;
        if self.simple {
            let mut seen = HashSet::with_capacity(edges.len());
            for (index, &edge) in edges.iter().enumerate() {
                let [from, to] = edge.map(label);
                if from == to {
                    return Some((index, format!("the edge {from} {to} is a loop")));
                } else if !seen.insert(self.identity(edge)) {
                    return Some((index, format!("the edge {from} {to} occurs twice")));
                }
            }
        }
        if self.connected {
            let mut components = Components::new(vertices);
            for &[from, to] in edges {
                components.merge(from, to);
            }
            if let Some(apart) = (1..vertices).find(|&v| components.root(v) != components.root(0)) {
                let (first, apart) = (label(0), label(apart));
                return Some((0, format!("vertex {apart} is not connected to {first}")));
            }
        }
        if let Some(root) = root
            && let Some(apart) = first_unreached(vertices, root, edges)
        {
            let (root, apart) = (label(root), label(apart));
            return Some((0, format!("vertex {apart} cannot be reached from {root}")));
        }
        if self.acyclic && has_directed_cycle(edges) {
            return Some((0, "the edges form a cycle".into()));
        }
        None
    }
}

/// The places of the first mark and of one that cannot be reached from it, if the field forbids
/// that.
pub(super) fn disconnected_marks(
    field: &Field,
    cells: &[i64],
    columns: usize,
) -> Option<[usize; 2]> {
    if field.floor.is_empty() {
        return None;
    }
    let is_mark = |at: &usize| field.marks.contains(&cells[*at]);
    let is_open = |at: usize| is_mark(&at) || field.floor.contains(&cells[at]);
    let mut components = Components::new(cells.len());
    for at in (0..cells.len()).filter(|&at| is_open(at)) {
        if at % columns > 0 && is_open(at - 1) {
            components.merge(at, at - 1);
        }
        if at >= columns && is_open(at - columns) {
            components.merge(at, at - columns);
        }
    }
    let mut marks = (0..cells.len()).filter(is_mark);
    let first = marks.next()?;
    let apart = marks.find(|&at| components.root(at) != components.root(first))?;
    Some([first, apart])
}

fn first_unreached(vertices: usize, root: usize, edges: &[Edge]) -> Option<usize> {
    let mut edges = edges.to_vec();
    edges.sort_unstable();
    let (mut is_reached, mut pending) = (vec![false; vertices], vec![root]);
    while let Some(vertex) = pending.pop() {
        if !std::mem::replace(&mut is_reached[vertex], true) {
            let outgoing = edges[edges.partition_point(|edge| edge[0] < vertex)..].iter();
            pending.extend(outgoing.take_while(|edge| edge[0] == vertex).map(|edge| edge[1]));
        }
    }
    is_reached.iter().position(|is_reached| !is_reached)
}

/// Peels off edges that leave a source. The cost does not depend on the number of vertices.
fn has_directed_cycle(edges: &[Edge]) -> bool {
    let mut edges = edges.to_vec();
    edges.sort_unstable();
    // A vertex is known by the index of its first outgoing edge; one with none is on no cycle.
    let first_from = |vertex: usize| {
        let index = edges.partition_point(|edge| edge[0] < vertex);
        (edges.get(index)?[0] == vertex).then_some(index)
    };
    let mut incoming = vec![0_usize; edges.len()];
    for target in edges.iter().filter_map(|edge| first_from(edge[1])) {
        incoming[target] += 1;
    }
    let mut sources: Vec<usize> = (0..edges.len())
        .filter(|&index| incoming[index] == 0 && first_from(edges[index][0]) == Some(index))
        .collect();
    while let Some(source) = sources.pop() {
        let outgoing = edges[source..].iter().take_while(|edge| edge[0] == edges[source][0]);
        for target in outgoing.filter_map(|edge| first_from(edge[1])) {
            incoming[target] -= 1;
            if incoming[target] == 0 {
                sources.push(target);
            }
        }
    }
    incoming.iter().any(|&count| count > 0)
}
