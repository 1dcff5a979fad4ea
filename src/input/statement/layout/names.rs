//! Finds the variables that a formula speaks of, and writes the formula as an expression.

use super::{Layout, Variable};
use crate::input::statement::text::Term;

/// Stands for the number of the pass, from 1, in a size that differs from line to line.
pub(crate) const INDEX: &str = "#";

/// Whether a subscript stands for any place, as in `A_i`.
pub(crate) fn is_index(term: &Term) -> bool {
    matches!(term.plain_name(), Some("i" | "j" | INDEX))
}

impl Layout {
    pub fn variables_of(&self, term: &Term) -> impl Iterator<Item = &Variable> {
        self.meant_by(term).into_iter().map(|id| &self.variables[id])
    }

    /// Every variable that `term` can mean. `x_i` means each of `x_1` and `x_2`.
    pub fn meant_by(&self, term: &Term) -> Vec<usize> {
        let Term::Variable(base, subscripts) = term else { return Vec::new() };
        let all = |test: &dyn Fn(&Variable) -> bool| -> Vec<usize> {
            let is_in_focus = |kind: &String| self.focus.is_empty() || self.focus.contains(kind);
            let fits =
                |it: &Variable| it.base == *base && it.kind.iter().all(is_in_focus) && test(it);
            (0..self.variables.len()).filter(|id| fits(&self.variables[*id])).collect()
        };
        let is_free = |it: &Term| {
            is_index(it)
                || it.is_listed()
                || it.plain_name().is_some() && self.meant_by(it).is_empty()
        };
        let (free, fixed): (Vec<_>, Vec<_>) = subscripts.iter().cloned().partition(is_free);
        let readings = [
            all(&|it| !subscripts.is_empty() && it.fixed == *subscripts),
            all(&|it| {
                it.fixed == fixed
                    && (free.is_empty() || it.has_many())
                    && (!free.is_empty() || !it.has_many() || it.blocks.len() > 1)
            }),
            all(&|it| fixed.is_empty() && (free.is_empty() || !it.fixed.is_empty())),
            all(&|it| it.fixed == fixed),
            all(&|it| free.is_empty() && it.is_table() && it.axes().len() == fixed.len()),
        ];
        readings.into_iter().find(|ids| !ids.is_empty()).unwrap_or_default()
    }

    /// The variable that `term` means at the place of the variable `at`.
    pub fn resolve(&self, term: &Term, at: usize) -> Option<usize> {
        let (meant, here) = (self.meant_by(term), self.variables.get(at)?);
        let is_family =
            meant.iter().any(|id| self.variables[*id].fixed != self.variables[meant[0]].fixed);
        meant.into_iter().rfind(|id| {
            let it = &self.variables[*id];
            *id <= at
                && here.blocks.starts_with(&it.blocks)
                && (!is_family || it.fixed == here.fixed)
                || *id < at
                    && it.is_table()
                    && it.is_alone
                    && here.blocks.starts_with(&it.blocks[..it.blocks.len() - 1])
        })
    }

    /// Whether `term` is one certain element of the array `id`, as `A_1` or `A_{N-1}` is.
    pub fn is_element(&self, term: &Term, id: usize) -> bool {
        let (it, Term::Variable(_, subscripts)) = (&self.variables[id], term) else { return false };
        let is_known = |it: &&Term| !is_index(it) && !self.meant_by(it).is_empty();
        let is_certain = |it: &Term| it.variables().iter().all(is_known);
        it.is_table()
            && it.fixed.is_empty()
            && !subscripts.is_empty()
            && subscripts.iter().all(is_certain)
    }

    fn element(&self, term: &Term, id: usize, at: usize) -> Option<String> {
        let (it, Term::Variable(_, subscripts)) = (&self.variables[id], term) else { return None };
        let mut text = it.name.clone();
        for (subscript, axis) in subscripts.iter().zip(it.axes()) {
            text += &format!("[{}]", self.expression(&subscript.plus(1 - axis.first), at)?);
        }
        Some(if it.columns.is_none() { text + "[1]" } else { text })
    }

    /// `term`, with each name that is no variable spelled out: as the length of a string, or as
    /// the factors of `NM`.
    pub fn factored(&self, term: &Term) -> Term {
        term.replaced(&|part| {
            let name = part.plain_name().filter(|_| self.meant_by(part).is_empty())?;
            if let Some((_, length)) = self.lengths.iter().find(|(known, _)| known == name) {
                return Some(length.clone());
            }
            let factors: Vec<_> = name.chars().map(|it| Term::named(&it.to_string())).collect();
            let are_known = factors.iter().all(|it| !self.meant_by(it).is_empty());
            let product = factors.into_iter().reduce(|all, next| all.join('*', next));
            product.filter(|_| are_known && name.len() <= 3)
        })
    }

    /// `term` in the description language, at the place of the variable `at`.
    pub fn expression(&self, term: &Term, at: usize) -> Option<String> {
        self.operand(&self.factored(term), at, 0)
    }

    fn call(&self, function: &str, terms: &[Term], at: usize) -> Option<String> {
        let parts = terms.iter().map(|it| self.operand(it, at, 0)).collect::<Option<Vec<_>>>()?;
        let subject = self.resolve(terms.first()?, at).map(|id| &self.variables[id]);
        // Rows of text have no name as a whole, so only `S_i` can be counted in, and not `S`.
        let is_at_hand = |it: &&Variable| it.is_table() || !it.has_many() || terms[0].is_listed();
        match (function, &parts[..]) {
            ("count", [text, letter]) => {
                subject.filter(is_at_hand).map(|_| format!("count({text} == {letter})"))
            }
            ("first", [text]) => Some(format!("{text}[1]")),
            ("earlier", [array, back]) if back == "0" => Some(array.clone()),
            ("earlier", [array, back]) if subject?.columns.is_some() => {
                Some(format!("{array}[index-{back}]"))
            }
            ("earlier", [array, back]) => Some(format!("{array}[index-{back}][1]")),
            (_, [_, _, ..]) => {
                parts.into_iter().reduce(|all, it| format!("{function}({all}, {it})"))
            }
            _ => None,
        }
    }

    /// It has brackets if it binds less tightly than `least`.
    fn operand(&self, term: &Term, at: usize, least: usize) -> Option<String> {
        let bracketed =
            |text: String, strength| if strength < least { format!("({text})") } else { text };
        Some(match term {
            Term::Number(digits) => digits.clone(),
            Term::Variable(name, _) if name == INDEX => "i".to_owned(),
            Term::Variable(..) => match self.resolve(term, at) {
                Some(id) if self.is_element(term, id) => self.element(term, id, at)?,
                Some(id) => self.variables[id].name.clone(),
                None if *term == Term::named("i") && self.variables[at].has_many() => {
                    let here = &self.variables[at];
                    let index = if here.is_table() { "index" } else { "i" };
                    match here.first() - 1 {
                        _ if here.columns.is_some() && here.repeat.is_some() => return None,
                        0 => index.to_owned(),
                        offset => bracketed(format!("{index}{offset:+}"), 1),
                    }
                }
                None => return None,
            },
            Term::Binary('-', sides) if sides[0].constant() == Some(0) => {
                bracketed(format!("-{}", self.operand(&sides[1], at, 2)?), 1)
            }
            Term::Binary('*', sides) if let Some(digits) = spelled_out(sides) => digits,
            Term::Sum(inner) if self.variables[at].is_table() => {
                format!("sum({})", self.operand(inner, at, 0)?)
            }
            Term::Binary(sign, sides) => {
                let strength = ["+-", "*/%", "^"].iter().position(|it| it.contains(*sign))? + 1;
                let left = self.operand(&sides[0], at, strength + usize::from(*sign == '^'))?;
                bracketed(
                    format!("{left}{sign}{}", self.operand(&sides[1], at, strength + 1)?),
                    strength,
                )
            }
            Term::Call(name, terms) => self.call(name, terms, at)?,
            Term::Bars(inner) => {
                let is_text = self.resolve(inner, at).is_some_and(|id| self.variables[id].is_text);
                format!("{}({})", if is_text { "len" } else { "abs" }, self.operand(inner, at, 0)?)
            }
            Term::Quoted(text) if text.len() == 1 && text != "'" => format!("'{text}'"),
            _ => return None,
        })
    }
}

/// `250000` for `2.5 × 10^5`, which a description would take for a real number.
fn spelled_out(factors: &[Term; 2]) -> Option<String> {
    let [Term::Number(digits), Term::Binary('^', power)] = factors else { return None };
    let (whole, fraction) = digits.split_once('.')?;
    let width = usize::try_from(power[1].constant()?).ok()?;
    let is_whole = power[0].constant() == Some(10) && (fraction.len()..=18).contains(&width);
    is_whole.then(|| format!("{whole}{fraction:0<width$}"))
}
