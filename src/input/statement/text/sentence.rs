//! A sentence as phrase patterns see it: its words, and a mark in place of each formula.

use super::term::{Formula, Relation, Term};
use super::tokens::{Kind, Token, normalized, tokens_of_normalized};
use crate::base::text::{self, LazyRegex};

/// A longer formula is not parsed. That also bounds how deep its terms can be.
const MAX_FORMULA_TOKENS: usize = 200;
const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    /// It is `None` if it could not be parsed.
    Formula(Option<Formula>, Vec<Token>),
    Quoted(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    /// As it is shown to people.
    pub text: String,
    /// Lower-case words and signs with a space after each. `¤3` stands for piece 3 if that has a
    /// relation such as `≤`, `§3` if it is another formula, and `«3` if it is literal text.
    pub template: String,
    pub pieces: Vec<Piece>,
}

/// The value of a word such as `three`.
pub(crate) fn number_in(word: &str) -> Option<i64> {
    match word {
        "a" | "an" | "single" => Some(1),
        _ => NUMBERS.split(' ').position(|number| number == word).map(|value| value as i64),
    }
}

impl Sentence {
    pub fn all_in(passage: &str) -> Vec<Self> {
        static END: LazyRegex = LazyRegex::new(r"[.!?]\)?\s+(?:[A-Z$(`]|ith|[a-z]\b)|。");
        let passage =
            normalized(passage.trim().trim_start_matches(['•', '*']).trim_start_matches("- "));
        let (mut sentences, mut start) = (Vec::new(), 0);
        for found in END.find_iter(&passage) {
            let before = &passage[start..found.start()];
            let count = |sign| before.matches(sign).count();
            if count('$') % 2 + count('`') % 2 == 0
                && count('(') <= count(')') + found.as_str().matches(')').count()
            {
                let end =
                    found.start() + found.as_str().find(char::is_whitespace).unwrap_or(found.len());
                sentences.push(Self::new(&passage[std::mem::replace(&mut start, end)..end]));
            }
        }
        sentences.push(Self::new(&passage[start..]));
        sentences.retain(|sentence| sentence.template.contains(char::is_alphanumeric));
        sentences
    }

    fn new(source: &str) -> Self {
        let shown = source.replace('$', "").replace('⦃', "{").replace('⦄', "}");
        let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = text::shorten(&text::escape(shown), 300);
        let mut sentence = Self { text, template: String::new(), pieces: Vec::new() };
        let tokens = tokens_of_normalized(source);
        let is_prose = prose_among(&tokens);
        let mut start = 0;
        for run in is_prose.chunk_by(|a, b| !a && !b) {
            let run_tokens = &tokens[start..start + run.len()];
            start += run.len();
            match run_tokens {
                [token] if run[0] && token.kind == Kind::Quoted => {
                    sentence.add('«', Piece::Quoted(token.text.clone()))
                }
                [token] if run[0] => {
                    sentence.template += &format!("{} ", token.text.to_lowercase())
                }
                _ => {
                    let has_verb =
                        tokens.get(start).is_some_and(|it| ["is", "are"].contains(&&*it.text));
                    let subject = if has_verb { subject_start(run_tokens) } else { None };
                    let (first, rest) = run_tokens.split_at(subject.unwrap_or(run_tokens.len()));
                    sentence.add_formula(first);
                    sentence.add_formula(rest);
                }
            }
        }
        sentence
    }

    fn add(&mut self, mark: char, piece: Piece) {
        self.template += &format!("{mark}{} ", self.pieces.len());
        self.pieces.push(piece);
    }

    /// Commas at its ends belong to the prose.
    fn add_formula(&mut self, tokens: &[Token]) {
        let start = tokens.iter().take_while(|token| token.is(",")).count();
        let end = tokens.len() - tokens[start..].iter().rev().take_while(|it| it.is(",")).count();
        self.template += &", ".repeat(start.min(1));
        if let inner @ [_, ..] = &tokens[start..end] {
            let has_relation = inner.iter().any(|token| Relation::of(token).is_some());
            let formula =
                (inner.len() <= MAX_FORMULA_TOKENS).then(|| Formula::parse(inner)).flatten();
            self.add(if has_relation { '¤' } else { '§' }, Piece::Formula(formula, inner.to_vec()));
        }
        self.template += &", ".repeat((tokens.len() - end).min(1));
    }

    /// The signs such as `≤` in its formulas.
    pub fn relations(&self) -> Vec<Relation> {
        let tokens = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Formula(_, tokens) => &tokens[..],
            Piece::Quoted(_) => &[],
        });
        tokens.filter_map(Relation::of).collect()
    }

    /// The names that its formulas use as subscripts.
    pub fn subscripts(&self) -> Vec<&str> {
        let terms = self.pieces.iter().flat_map(|piece| match piece {
            Piece::Formula(Some(formula), _) => &formula.terms[..],
            _ => &[],
        });
        let subscripts = terms.flat_map(Term::variables).flat_map(|variable| match variable {
            Term::Variable(_, subscripts) => &subscripts[..],
            _ => &[],
        });
        subscripts.filter_map(Term::plain_name).collect()
    }

    /// The pieces whose marks are in `part` of the template.
    pub fn pieces_in<'a>(&'a self, part: &'a str) -> impl Iterator<Item = &'a Piece> {
        let marks = part.split(' ').filter_map(|word| word.strip_prefix(['§', '¤', '«']));
        marks.filter_map(|number| self.pieces.get(number.parse::<usize>().ok()?))
    }

    /// The terms of all the pieces in `part`, and its numbers that are written as words.
    pub fn terms_in(&self, part: &str) -> Vec<Term> {
        let of_word = |word| match self.pieces_in(word).next() {
            Some(Piece::Formula(formula, _)) => formula.clone().map_or(Vec::new(), |it| it.terms),
            Some(Piece::Quoted(text)) => vec![Term::Quoted(text.clone())],
            None => Vec::from_iter(number_in(word).filter(|_| word.len() > 2).map(Term::number)),
        };
        part.split(' ').flat_map(of_word).collect()
    }
}

/// In "1 ≤ n ≤ 9, n is even", where the second `n` starts.
fn subject_start(tokens: &[Token]) -> Option<usize> {
    let last = tokens.iter().rposition(|it| Relation::of(it).is_some())?;
    let mut depth = 0;
    let is_comma = |it: &Token| {
        depth += i32::from(it.is("(") || it.is("{") || it.is("⦃"))
            - i32::from(it.is(")") || it.is("}") || it.is("⦄"));
        depth == 0 && it.is(",")
    };
    Some(last + tokens[last..].iter().position(is_comma)? + 1)
}

/// For each token, whether it belongs to the prose, and not to a formula.
fn prose_among(tokens: &[Token]) -> Vec<bool> {
    let is_relation = |index: usize| tokens.get(index).is_some_and(|it| Relation::of(it).is_some());
    let (mut is_prose, mut open, mut braces) = (Vec::new(), Vec::new(), 0_usize);
    for (index, token) in tokens.iter().enumerate() {
        let is_before_word = tokens.get(index + 1).is_none_or(|next| next.kind == Kind::Word);
        braces += usize::from(token.is("{") || token.is("⦃"));
        is_prose.push(match token.kind {
            Kind::Word => braces == 0,
            Kind::Quoted => braces == 0 && !is_relation(index.wrapping_sub(1)),
            Kind::Sign if token.text == "-" => is_before_word,
            Kind::Sign => ".:;—⇒!?。、".contains(&token.text),
            Kind::Name | Kind::Number => false,
        });
        braces = braces.saturating_sub(usize::from(token.is("}") || token.is("⦄")));
        if token.is("(") {
            open.push(index);
        } else if token.is(")") {
            // Brackets around words or a whole relation make a remark.
            let first = open.pop();
            let is_remark = |inner: usize| is_prose[inner] || (is_relation(inner) && braces == 0);
            if first.is_none_or(|first| (first..index).any(is_remark)) {
                first.into_iter().chain([index]).for_each(|bracket| is_prose[bracket] = true);
            }
        }
    }
    open.into_iter().for_each(|bracket| is_prose[bracket] = true);
    is_prose
}
