//! The calls that are like the known ones: making them, varying them and shrinking them.

use std::collections::HashSet;

use super::expression::Call;
use super::generate::Generator;
use super::relation::Relation;
use super::shape::Shape;
use super::shrink::{smaller, weight, with_equal_numbers_lowered};
use super::value::Value;
use crate::base::random::Random;

/// How often a call is made anew before it meets all that the known calls have in common.
const MAX_ATTEMPTS: usize = 40;
/// Every pair of arguments may be related, so a call with more of them is left as it is.
const MAX_ARGUMENTS: usize = 64;

#[derive(Debug)]
pub(crate) struct Signatures(Vec<Signature>);

/// The known calls that differ only in their arguments.
#[derive(Debug)]
struct Signature {
    calls: Vec<Call>,
    shapes: Vec<Shape>,
    relations: Vec<Relation>,
}

impl Signature {
    fn of(calls: Vec<Call>) -> Self {
        let all: Vec<_> = calls.iter().map(|call| &call.arguments[..]).collect();
        let shape = |index: usize| Shape::of(all.iter().map(|it| it[index].clone()).collect());
        let (shapes, relations) = ((0..all[0].len()).map(shape).collect(), Relation::all_in(&all));
        Self { calls, shapes, relations }
    }

    /// The call with these arguments, after they have been made to fit. `None` if they do not.
    fn settled(&self, mut arguments: Vec<Value>, random: &mut Random) -> Option<Call> {
        self.shapes.iter().zip(&mut arguments).for_each(|(shape, value)| shape.tidy(value));
        self.relations.iter().for_each(|relation| relation.repair(&mut arguments, random));
        let is_allowed = |(index, value)| {
            self.relations.iter().any(|it| it.decides(index)) || self.shapes[index].allows(value)
        };
        let is_legal = arguments.iter().enumerate().all(is_allowed)
            && self.relations.iter().all(|relation| relation.holds(&arguments));
        let call = Call { pieces: self.calls[0].pieces.clone(), arguments };
        (is_legal && self.calls.iter().any(|known| known.serves(&call))).then_some(call)
    }

    fn in_words(&self) -> String {
        let name = |index: usize| format!("x{}", index + 1);
        let shapes = self.shapes.iter().enumerate();
        let free = shapes.filter(|(index, _)| !self.relations.iter().any(|it| it.decides(*index)));
        let mut lines = vec![self.calls[0].spelled(|index, _| name(index))];
        lines.extend(free.map(|(index, shape)| format!("{}: {}", name(index), shape.in_words())));
        lines.extend(self.relations.iter().map(|relation| relation.in_words(name)));
        lines.join("\n  ") + "\n"
    }
}

fn as_input(call: &Call) -> Vec<u8> {
    format!("{call}\n").into_bytes()
}

impl Signatures {
    /// `None` if no call has an argument that could be changed.
    pub fn of<'a>(calls: impl IntoIterator<Item = &'a [u8]>) -> Option<Self> {
        let parsed = calls.into_iter().map(|code| Call::parse(&String::from_utf8_lossy(code)));
        let mut calls: Vec<_> =
            parsed.filter(|call| (1..=MAX_ARGUMENTS).contains(&call.arguments.len())).collect();
        calls.sort_by(|one, other| one.pieces.cmp(&other.pieces));
        let alike = calls.chunk_by(|one, other| one.pieces == other.pieces);
        let all: Vec<_> = alike.map(|calls| Signature::of(calls.to_vec())).collect();
        (!all.is_empty()).then_some(Self(all))
    }

    /// How many known calls it rests on.
    pub fn evidence(&self) -> usize {
        self.0.iter().map(|signature| signature.calls.len()).sum()
    }

    pub fn in_words(&self) -> String {
        self.0.iter().map(Signature::in_words).collect()
    }

    fn find(&self, input: &[u8]) -> Option<(&Signature, Call)> {
        let call = Call::parse(&String::from_utf8_lossy(input));
        Some((self.0.iter().find(|it| it.calls[0].pieces == call.pieces)?, call))
    }

    /// A call whose lengths and numbers mostly stay within `size`.
    pub fn generate(&self, size: usize, constants: &[i64], random: &mut Random) -> Option<Vec<u8>> {
        let signature = random.pick(&self.0);
        (0..MAX_ATTEMPTS).find_map(|_| {
            let like = signature.shapes.iter().zip(&random.pick(&signature.calls).arguments);
            let mut generator = Generator { random, size, constants, used: Vec::new() };
            let arguments = like.map(|(shape, like)| generator.value(shape, like)).collect();
            signature.settled(arguments, random).as_ref().map(as_input)
        })
    }

    /// A call that differs a little from `input`.
    pub fn vary(&self, input: &[u8], constants: &[i64], random: &mut Random) -> Option<Vec<u8>> {
        let (signature, call) = self.find(input)?;
        (0..MAX_ATTEMPTS).find_map(|_| {
            let (mut arguments, index) =
                (call.arguments.clone(), random.below(call.arguments.len()));
            let used = arguments.iter().flat_map(Value::leaves).cloned().collect();
            Generator { random, size: 4, constants, used }
                .change(&signature.shapes[index], &mut arguments[index]);
            signature.settled(arguments, random).filter(|it| *it != call).as_ref().map(as_input)
        })
    }

    /// The smallest call found for which `fails` is true. `fails` gives `None` to end the search.
    pub fn shrink(&self, input: &[u8], fails: &mut dyn FnMut(&[u8]) -> Option<bool>) -> Vec<u8> {
        let Some((signature, mut best)) = self.find(input) else { return input.to_vec() };
        let (mut tried, mut smallest) = (HashSet::new(), input.to_vec());
        let random = &mut Random::new(0);
        loop {
            let (arguments, limit) = (best.arguments.clone(), weight(&best.arguments));
            let arguments = &arguments;
            let of_argument = |index: usize| {
                let with = move |it| [&arguments[..index], &[it], &arguments[index + 1..]].concat();
                smaller(&signature.shapes[index], &arguments[index]).map(with)
            };
            let candidates = (0..arguments.len())
                .flat_map(of_argument)
                .chain(with_equal_numbers_lowered(arguments))
                .filter_map(|arguments| signature.settled(arguments, random))
                .filter(|call| weight(&call.arguments) < limit)
                .filter(|call| tried.insert(blake3::hash(&as_input(call))));
            let mut outcomes = candidates.map_while(|call| Some((fails(&as_input(&call))?, call)));
            let Some((_, call)) = outcomes.find(|(has_failed, _)| *has_failed) else { break };
            (smallest, best) = (as_input(&call), call);
        }
        smallest
    }
}
