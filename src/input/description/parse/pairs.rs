//! Parses a line that stands for many pairs: the edges of `u v: tree(n)` or `u v: graph(n, m)`,
//! or the corners of `x y: polygon(n, 0..99)`.

use super::declarations::Name;
use super::parser::Parser;
use super::tokens::Parsed;
use crate::input::description::expression::{Expression, Operator};
use crate::input::description::model::{Field, Graph, Guard, Kind, Polygon, Repeat, Rule, Step};

impl Parser<'_> {
    pub fn edges(&mut self, steps: &mut Vec<Step>, names: Vec<Name>, start: usize) -> Parsed<()> {
        let (graph, count) = self.graph()?;
        let span = self.tokens.span_from(start);
        if !is_pair(&names) {
            let message = "an edge needs two plain names, as in `u v: tree(n)`";
            return Err(self.tokens.error_from(start, message));
        }
        for (condition, text) in edge_count_limits(&graph, &count) {
            let (rule, text, span) = (Rule::Holds(condition), text.into(), span.clone());
            self.place(steps, Guard { rule, text, span });
        }
        let last = graph.vertices.clone().offset(graph.first_vertex - 1);
        let bounds = [Expression::whole(graph.first_vertex), last];
        let repeat =
            Repeat::counted(count, self.line_of_pair(names, Kind::Endpoint, bounds)?, span);
        steps.push(Step::Repeat(Repeat { graph: Some(graph), ..repeat }));
        Ok(())
    }

    /// What follows `polygon(`.
    pub fn corners(&mut self, steps: &mut Vec<Step>, names: Vec<Name>, start: usize) -> Parsed<()> {
        let count = self.arithmetic()?;
        self.tokens.expect(",")?;
        let low = self.arithmetic()?;
        self.tokens.expect("..")?;
        let bounds = [low, self.arithmetic()?];
        self.tokens.expect(")")?;
        let polygon = Polygon { clockwise: self.option(&["clockwise"])?.is_some() };
        if !is_pair(&names) {
            let message = "a corner needs two plain names, as in `x y: polygon(n, 0..99)`";
            return Err(self.tokens.error_from(start, message));
        }
        let span = self.tokens.span_from(start);
        let rule = Rule::Holds(count.clone().join(Operator::AtLeast, Expression::whole(3)));
        self.place(steps, Guard { rule, text: "corners >= 3".into(), span: span.clone() });
        let repeat = Repeat::counted(count, self.line_of_pair(names, Kind::Corner, bounds)?, span);
        steps.push(Step::Repeat(Repeat { polygon: Some(polygon), ..repeat }));
        Ok(())
    }

    fn line_of_pair(
        &mut self,
        names: Vec<Name>,
        kind: Kind,
        [low, high]: [Expression; 2],
    ) -> Parsed<Vec<Step>> {
        let mut body = Vec::new();
        // The line is a block of its own, as far as `new` is concerned.
        self.nesting += 1;
        self.scoped(|parser| {
            for name in names {
                let field = Field::new(name.text, name.span, low.clone(), high.clone());
                parser.declare(&mut body, Field { kind, ..field })?;
            }
            parser.rest_of_line(&mut body)
        })?;
        self.nesting -= 1;
        Ok(body)
    }

    /// The graph and its number of edges.
    fn graph(&mut self) -> Parsed<(Graph, Expression)> {
        let is_tree = self.tokens.advance().text == "tree";
        self.tokens.expect("(")?;
        let vertices = self.arithmetic()?;
        let count = if is_tree {
            vertices.clone().offset(-1)
        } else {
            self.tokens.expect(",")?;
            self.arithmetic()?
        };
        self.tokens.expect(")")?;
        let mut graph = Graph { vertices, first_vertex: 1, ..Graph::default() };
        (graph.simple, graph.connected) = (is_tree, is_tree);
        let options = ["simple", "connected", "directed", "acyclic", "reachable", "from"];
        while let Some(option) = self.option(&options)? {
            match option {
                "simple" => graph.simple = true,
                "connected" => graph.connected = true,
                "directed" => graph.directed = true,
                "acyclic" => (graph.directed, graph.acyclic) = (true, true),
                "reachable" => {
                    self.tokens.expect("from")?;
                    graph.root = Some(self.arithmetic()?);
                    (graph.directed, graph.connected) = (true, true);
                }
                _ => graph.first_vertex = self.integer(0..=1)?,
            }
        }
        Ok((graph, count))
    }
}

fn is_pair(names: &[Name]) -> bool {
    names.len() == 2 && names.iter().all(|name| name.dimensions.is_empty())
}

/// The limits that statements leave unsaid.
fn edge_count_limits(graph: &Graph, count: &Expression) -> Vec<(Expression, &'static str)> {
    let spanning = graph.vertices.clone().offset(-1);
    let mut limits = Vec::new();
    if let Some(root) = &graph.root {
        let from_zero = root.clone().offset(-graph.first_vertex);
        let low = from_zero.clone().join(Operator::AtLeast, Expression::whole(0));
        let high = from_zero.join(Operator::AtMost, spanning.clone());
        limits.push((low.join(Operator::And, high), "the start is a vertex"));
    }
    if graph.connected {
        let enough = count.clone().join(Operator::AtLeast, spanning.clone());
        limits.push((enough, "edges >= vertices - 1"));
    }
    if graph.simple {
        let pairs = graph.vertices.clone().join(Operator::Multiply, spanning);
        let (most, text) = if graph.directed && !graph.acyclic {
            (pairs, "edges <= vertices * (vertices - 1)")
        } else {
            let half = pairs.join(Operator::Divide, Expression::whole(2));
            (half, "edges <= vertices * (vertices - 1) / 2")
        };
        limits.push((count.clone().join(Operator::AtMost, most), text));
    }
    limits
}
