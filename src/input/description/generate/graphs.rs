//! Builds trees and graphs in the shapes that break programs.

use std::collections::HashSet;

use crate::base::random::Random;
use crate::input::description::graph::Edge;
use crate::input::description::model::Graph;

/// The parents of vertices `1..vertices`, each smaller than its child.
pub(super) fn parents(vertices: usize, plain: bool, random: &mut Random) -> Vec<usize> {
    let shape = if plain { None } else { Some(random.below(10)) };
    let spine = vertices.div_ceil(2);
    let parent = |vertex: usize| match shape {
        // A path, a star, a binary tree, a caterpillar, a deep random tree.
        Some(0 | 1) => vertex - 1,
        Some(2) => 0,
        Some(3) => (vertex - 1) / 2,
        Some(4) if vertex < spine => vertex - 1,
        Some(4) => random.below(spine),
        Some(5) => vertex - 1 - random.below(vertex.min(3)),
        _ => random.below(vertex),
    };
    (1..vertices).map(parent).collect()
}

/// `count` edges with the properties of `graph`, or `None` if there are no such edges.
pub(super) fn edges(
    graph: &Graph,
    vertices: usize,
    root: Option<usize>,
    count: usize,
    plain: bool,
    random: &mut Random,
) -> Option<Vec<Edge>> {
    let mut edges = Vec::with_capacity(count);
    if graph.connected || (!plain && random.chance(40)) {
        let parents = parents(vertices, plain, random);
        edges.extend(parents.into_iter().zip(1..).map(<Edge>::from).take(count));
    }
    add_edges(graph, vertices, count, &mut edges, random)?;
    // The spanning tree leads away from this vertex.
    let mut source = 0;
    // Left in order, a path runs from the first vertex to the last: the deepest case there is.
    if plain || random.chance(65) {
        let mut labels: Vec<_> = (0..vertices).collect();
        random.shuffle(&mut labels);
        random.shuffle(&mut edges);
        source = labels.first().copied().unwrap_or(0);
        for edge in &mut edges {
            *edge = edge.map(|vertex| labels[vertex]);
            if !graph.directed && random.chance(50) {
                edge.reverse();
            }
        }
    }
    if let Some(root) = root {
        for vertex in edges.iter_mut().flatten().filter(|vertex| [source, root].contains(vertex)) {
            *vertex = source + root - *vertex;
        }
    }
    Some(edges)
}

fn add_edges(
    graph: &Graph,
    vertices: usize,
    count: usize,
    edges: &mut Vec<Edge>,
    random: &mut Random,
) -> Option<()> {
    let ascending = graph.acyclic || !graph.directed;
    let no_loops = graph.simple || graph.acyclic;
    let allowed = |[from, to]: Edge| (from != to || !no_loops) && (from <= to || !ascending);
    if edges.len() == count {
        return Some(());
    } else if vertices <= usize::from(no_loops) {
        return None;
    }
    let mut taken: HashSet<Edge> = edges.iter().copied().collect();
    // Guessing would find the last free pairs of a dense graph too slowly.
    if graph.simple && vertices.saturating_mul(vertices - 1) / 4 < count {
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
        let mut free: Vec<_> =
            pairs.filter(|edge| allowed(*edge) && !taken.contains(edge)).collect();
        random.shuffle(&mut free);
        edges.extend(free.get(..count - edges.len())?);
    }
    while edges.len() < count {
        let edge = [random.below(vertices), random.below(vertices)];
        if allowed(edge) && (!graph.simple || taken.insert(edge)) {
            edges.push(edge);
        }
    }
    Some(())
}
