//! What two arguments have to do with each other in every known call.

use super::value::Value;
use crate::base::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Link {
    /// The first is the length of the second, as C needs it.
    Length,
    SameLength,
    Index,
    AtMostLength,
    AtMost,
    /// The first occurs in the second.
    Member,
}

/// Each link with its words, and with the number of calls that it takes to believe it.
const LINKS: [(Link, &str, usize); 6] = [
    (Link::Length, "is the length of", 1),
    (Link::SameLength, "is as long as", 2),
    (Link::Index, "is an index of", 2),
    (Link::AtMostLength, "is at most the length of", 2),
    (Link::AtMost, "is at most", 3),
    (Link::Member, "occurs in", 3),
];

#[derive(Debug)]
pub(super) struct Relation {
    link: Link,
    words: &'static str,
    /// The indices of the two arguments.
    first: usize,
    second: usize,
}

impl Relation {
    /// `calls` are the arguments of each known call.
    pub fn all_in(calls: &[&[Value]]) -> Vec<Self> {
        let (count, mut found) = (calls[0].len(), Vec::new());
        for (first, second) in (0..count * count).map(|pair| (pair / count, pair % count)) {
            let believable = LINKS.into_iter().filter(|(.., least)| calls.len() >= *least);
            let mut relations =
                believable.map(|(link, words, _)| Self { link, words, first, second });
            let holds = |it: &Self| first != second && calls.iter().all(|call| it.holds(call));
            found.extend(relations.find(holds));
        }
        found
    }

    pub fn holds(&self, arguments: &[Value]) -> bool {
        let (first, second) = (&arguments[self.first], &arguments[self.second]);
        let with_length = first.integer().zip(second.len().map(|length| length as i128));
        match self.link {
            Link::Length => with_length.is_some_and(|(number, length)| number == length),
            Link::SameLength => first.len().is_some() && first.len() == second.len(),
            Link::Index => with_length.is_some_and(|(at, length)| (0..length).contains(&at)),
            Link::AtMostLength => with_length.is_some_and(|(at, end)| (0..=end).contains(&at)),
            Link::AtMost => first.integer().zip(second.integer()).is_some_and(|(a, b)| a <= b),
            Link::Member => !second.items().is_empty() && second.leaves().contains(&first),
        }
    }

    /// Whether it leaves no choice for the argument at `index`.
    pub fn decides(&self, index: usize) -> bool {
        self.link == Link::Length && self.first == index
    }

    /// Changes the first argument, if that is all it takes.
    pub fn repair(&self, arguments: &mut [Value], random: &mut Random) {
        let length = arguments[self.second].len().unwrap_or_default();
        match (self.holds(arguments), self.link, &mut arguments[self.first]) {
            (false, Link::Length, Value::Integer(number, _)) => *number = length as i128,
            (false, Link::SameLength, first) => first.truncate(length),
            (false, Link::Member, _) => {
                let leaves = arguments[self.second].leaves();
                if !leaves.is_empty() {
                    arguments[self.first] = (*random.pick(&leaves)).clone();
                }
            }
            _ => {}
        }
    }

    pub fn in_words(&self, name: impl Fn(usize) -> String) -> String {
        format!("{} {} {}", name(self.first), self.words, name(self.second))
    }
}
