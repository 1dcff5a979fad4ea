//! Parses the formulas of a statement.

use super::tokens::{Kind, Token};

const MAX_DEPTH: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    Number(String),
    Variable(String, Vec<Term>),
    Quoted(String),
    Dots,
    Binary(char, Box<[Term; 2]>),
    /// `min`, `max` or `gcd`, or `len` for the length of a string.
    Call(String, Vec<Term>),
    /// An absolute value, or the length of a string.
    Bars(Box<Term>),
    Sum(Box<Term>),
    Tuple(Vec<Term>),
    Set(Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Link {
    /// A comma or a space.
    List,
    Relation(Relation),
}

/// Terms, with a link between each two.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub terms: Vec<Term>,
    pub links: Vec<Link>,
}

struct Parser<'a> {
    tokens: &'a [Token],
    depth: usize,
    /// A space then joins factors, as in `2 N`. Otherwise it separates the items of a list.
    multiplies_spaced: bool,
    is_in_bars: bool,
}

impl Relation {
    pub fn of(token: &Token) -> Option<Self> {
        let all = [
            Self::Less,
            Self::AtMost,
            Self::Equal,
            Self::Unequal,
            Self::AtLeast,
            Self::Greater,
            Self::In,
        ];
        ["<", "≤", "=", "≠", "≥", ">", "∈"]
            .iter()
            .position(|sign| token.is(sign))
            .map(|index| all[index])
    }

    /// The same relation, with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            other => other,
        }
    }
}

impl Formula {
    pub fn parse(tokens: &[Token]) -> Option<Self> {
        let multiplies_spaced = tokens.iter().any(|token| Relation::of(token).is_some());
        let mut parser = Parser { tokens, depth: 0, multiplies_spaced, is_in_bars: false };
        let mut formula = Self { terms: vec![parser.sum()?], links: Vec::new() };
        while let Some(next) = parser.tokens.first() {
            let relation = Relation::of(next);
            if relation.is_some() || next.is(",") {
                parser.tokens = &parser.tokens[1..];
            }
            formula.links.push(relation.map_or(Link::List, Link::Relation));
            formula.terms.push(parser.sum()?);
        }
        Some(formula)
    }
}

/// The items of one line of an input format, where nothing is multiplied. A sign is a literal.
pub(crate) fn atoms(tokens: &[Token]) -> Option<Vec<Term>> {
    let mut parser = Parser { tokens, depth: 0, multiplies_spaced: true, is_in_bars: false };
    let mut atoms = Vec::new();
    while let Some(next) = parser.tokens.first() {
        if next.kind == Kind::Sign && !"…⋮{".contains(&next.text) {
            atoms.extend((!next.is(",")).then(|| Term::Quoted(next.text.clone())));
            parser.tokens = &parser.tokens[1..];
        } else {
            atoms.push(parser.atom()?);
        }
    }
    Some(atoms)
}

impl Parser<'_> {
    fn accept(&mut self, sign: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.is(sign));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = if self.accept("-") {
            Term::number(0).join('-', self.product()?)
        } else {
            self.accept("+");
            self.product()?
        };
        while let Some(sign) = ['+', '-'].into_iter().find(|sign| self.accept(&sign.to_string())) {
            sum = sum.join(sign, self.product()?);
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        while let Some(next) = self.tokens.first() {
            let is_factor = next.kind == Kind::Name
                || next.is("(")
                || (next.is("|") && !self.is_in_bars && !next.is_spaced);
            let is_joined =
                is_factor && (self.multiplies_spaced || !next.is_spaced) && product != Term::Dots;
            match ['*', '/', '%'].into_iter().find(|sign| self.accept(&sign.to_string())) {
                Some(sign) => product = product.join(sign, self.power()?),
                None if is_joined => product = product.join('*', self.power()?),
                None => break,
            }
        }
        Some(product)
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.atom()?;
        if self.accept("^") { Some(base.join('^', self.script()?.pop()?)) } else { Some(base) }
    }

    /// What follows `_` or `^`.
    fn script(&mut self) -> Option<Vec<Term>> {
        if self.accept("{") {
            return self.list("}");
        }
        let (first, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        match first.kind {
            Kind::Number => Some(vec![Term::Number(first.text.clone())]),
            Kind::Name => Some(vec![Term::Variable(first.text.clone(), Vec::new())]),
            _ if first.is("(") => self.list(")"),
            _ => None,
        }
    }

    /// Terms with commas between, up to the sign `closer`.
    fn list(&mut self, closer: &str) -> Option<Vec<Term>> {
        let outer = (self.multiplies_spaced, self.is_in_bars);
        (self.multiplies_spaced, self.is_in_bars, self.depth) =
            (true, closer == "|", self.depth + 1);
        let mut terms = Vec::new();
        while !self.accept(closer) {
            terms.push((self.depth <= MAX_DEPTH).then(|| self.sum())??);
            self.accept(",");
        }
        ((self.multiplies_spaced, self.is_in_bars), self.depth) = (outer, self.depth - 1);
        Some(terms)
    }

    fn only(&mut self, closer: &str) -> Option<Term> {
        let mut terms = self.list(closer)?;
        if terms.len() == 1 { terms.pop() } else { Some(Term::Tuple(terms)) }
    }

    fn atom(&mut self) -> Option<Term> {
        let (Token { kind, text, .. }, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        match (kind, text.as_str()) {
            (Kind::Number, _) => Some(Term::Number(text.clone())),
            (Kind::Quoted, _) => Some(Term::Quoted(text.clone())),
            (Kind::Sign, "…" | "⋮") => Some(Term::Dots),
            (Kind::Sign, "(") => self.only(")"),
            (Kind::Sign, "{") => match self.only("}")? {
                Term::Variable(name, none) if none.is_empty() => self.variable(name),
                Term::Tuple(terms) => Some(Term::Set(terms)),
                inner => Some(inner),
            },
            (Kind::Sign, "⦃") => self.list("⦄").map(Term::Set),
            (Kind::Sign, "|") => Some(Term::Bars(self.only("|")?.into())),
            (Kind::Sign, "∑") => self.summed(),
            (Kind::Name, "\\frac" | "\\dfrac" | "\\tfrac") => {
                let above = self.script()?.pop()?;
                Some(above.join('/', self.script()?.pop()?))
            }
            (Kind::Name, "min" | "max" | "gcd") if self.accept("(") => {
                Some(Term::Call(text.clone(), self.list(")")?))
            }
            (Kind::Name, "min" | "max") if self.accept("⦃") => {
                Some(Term::Call(text.clone(), self.list("⦄")?))
            }
            (Kind::Name | Kind::Word, _) => self.variable(text.clone()),
            _ => None,
        }
    }

    /// The limits of a sum are passed over: it is taken to run over all that there is.
    fn summed(&mut self) -> Option<Term> {
        while self.accept("_") || self.accept("^") {
            let mut open = 0;
            let length = self.tokens.iter().position(|token| {
                open += i32::from(token.is("{")) - i32::from(token.is("}"));
                open == 0
            })?;
            self.tokens = &self.tokens[length + 1..];
        }
        self.depth += 1;
        Some(Term::Sum((self.depth <= MAX_DEPTH).then(|| self.product())??.into()))
    }

    fn variable(&mut self, mut name: String) -> Option<Term> {
        while self.accept("'") {
            name.push('_');
        }
        let mut subscripts = Vec::new();
        loop {
            if self.accept("_") {
                subscripts.extend(self.script()?);
            } else if self.tokens.first().is_some_and(|it| !it.is_spaced) && self.accept("[") {
                subscripts.extend(self.list("]")?);
            } else {
                return Some(Term::Variable(name.trim_start_matches('\\').to_owned(), subscripts));
            }
        }
    }
}

impl Term {
    pub fn number(value: i64) -> Self {
        match value {
            0.. => Self::Number(value.to_string()),
            _ => Self::number(0).join('-', Self::Number(value.unsigned_abs().to_string())),
        }
    }

    pub fn named(name: &str) -> Self {
        Self::Variable(name.to_owned(), Vec::new())
    }

    pub fn join(self, sign: char, right: Self) -> Self {
        Self::Binary(sign, Box::new([self, right]))
    }

    /// Its length or its absolute value.
    pub fn bars(&self) -> Self {
        Self::Bars(self.clone().into())
    }

    /// Whether it is a variable with subscripts.
    pub fn is_listed(&self) -> bool {
        matches!(self, Self::Variable(_, subscripts) if !subscripts.is_empty())
    }

    /// The one character that it is written with.
    pub fn letter(&self) -> Option<char> {
        let (Self::Number(text) | Self::Quoted(text)) = self else { return None };
        text.parse().ok().filter(char::is_ascii)
    }

    /// The parts of a tuple, or else the term itself.
    pub fn members(&self) -> Vec<Self> {
        if let Self::Tuple(terms) = self { terms.clone() } else { vec![self.clone()] }
    }

    /// A whole number that may be written with powers and products, as `2 * 10^5` is.
    pub fn whole_value(&self) -> Option<i64> {
        self.value(&|_| None)
    }

    /// Its value as a whole number, given those of its variables.
    pub fn value(&self, of_variable: &dyn Fn(&Self) -> Option<i64>) -> Option<i64> {
        let (sign, sides) = match self {
            Self::Number(digits) => return digits.parse().ok(),
            Self::Binary(sign, sides) => (sign, sides),
            _ => return of_variable(self),
        };
        let (left, right) = (sides[0].value(of_variable)?, sides[1].value(of_variable)?);
        match sign {
            '+' => left.checked_add(right),
            '-' => left.checked_sub(right),
            '*' => left.checked_mul(right),
            '/' => left.checked_div(right),
            '^' => left.checked_pow(right.try_into().ok()?),
            _ => None,
        }
    }

    /// With each part that `new` knows replaced.
    pub fn replaced(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        let each = |terms: &[Self]| terms.iter().map(|it| it.replaced(new)).collect();
        new(self).unwrap_or_else(|| match self {
            Self::Binary(sign, sides) => sides[0].replaced(new).join(*sign, sides[1].replaced(new)),
            Self::Call(name, terms) => Self::Call(name.clone(), each(terms)),
            Self::Bars(inner) => inner.replaced(new).bars(),
            Self::Sum(inner) => Self::Sum(inner.replaced(new).into()),
            _ => self.clone(),
        })
    }

    pub fn name(&self) -> Option<&str> {
        if let Self::Variable(name, _) = self { Some(name) } else { None }
    }

    /// Its name, if it is a variable without subscripts.
    pub fn plain_name(&self) -> Option<&str> {
        self.name().filter(|_| matches!(self, Self::Variable(_, none) if none.is_empty()))
    }

    /// The term without the whole number that is added to it, and that number.
    pub fn split_offset(&self) -> (Option<&Self>, i64) {
        match self {
            Self::Number(digits) if let Ok(value) = digits.parse::<i32>() => (None, value.into()),
            Self::Binary(sign @ ('+' | '-'), sides)
                if let (None, amount) = sides[1].split_offset() =>
            {
                let (rest, offset) = sides[0].split_offset();
                (rest, if *sign == '+' { offset + amount } else { offset - amount })
            }
            _ => (Some(self), 0),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        if let (None, value) = self.split_offset() { Some(value) } else { None }
    }

    pub fn plus(&self, amount: i64) -> Self {
        let (rest, offset) = self.split_offset();
        match (rest.cloned(), offset + amount) {
            (None, value) => Self::number(value),
            (Some(rest), 0) => rest,
            (Some(rest), total) => {
                rest.join(if total > 0 { '+' } else { '-' }, Self::number(total.abs()))
            }
        }
    }

    /// The variables in it, without those in subscripts.
    pub fn variables(&self) -> Vec<&Self> {
        match self {
            Self::Variable(..) => vec![self],
            Self::Binary(_, sides) => sides.iter().flat_map(Self::variables).collect(),
            Self::Call(_, terms) | Self::Tuple(terms) | Self::Set(terms) => {
                terms.iter().flat_map(Self::variables).collect()
            }
            Self::Bars(inner) | Self::Sum(inner) => inner.variables(),
            Self::Number(_) | Self::Quoted(_) | Self::Dots => Vec::new(),
        }
    }
}
