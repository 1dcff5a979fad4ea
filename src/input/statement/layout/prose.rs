//! Reads a layout from sentences such as "each of the next n lines contains two integers x and y".

use super::format::{cells, kinds, templates};
use super::{Cell, INDEX, Row, Span};
use crate::base::text::LazyRegex;
use crate::input::statement::text::{Piece, Sentence, Statement, Term, number_in};

/// It splits a sentence into what it says about lines, and what they hold.
static VERB: LazyRegex = LazyRegex::new(concat!(
    concat!(
        r"\b(?:contain(?:s|ing)?|consists? of|consisting of|ha(?:s|ve)|holds?|gives?|",
        r"there (?:is|are)|"
    ),
    r"(?:you are|you're|is|are) given|(?:begins?|starts?) with|comes?) "
));
static LINE: LazyRegex =
    LazyRegex::new(r"\b(?:lines?|input|of them|test case|row|second string)\b");
/// A sentence without a known verb still declares the numbers that it names and bounds.
static DECLARATION: LazyRegex = LazyRegex::new(r"(?:(?:§\d+|\w+) )?(?:integers?|numbers) §\d+ .*¤");
static NEXT_LINE: LazyRegex =
    LazyRegex::new(r"(?:,|and|;) (?:the )?(?:second|third|fourth|next|last) line");
static ORDINAL: LazyRegex = LazyRegex::new(r"\b(?:first|second|third|last|next line)\b");
static BRACKETS: LazyRegex = LazyRegex::new(r"\( [^()]*\) ");
static MANY_LINES: LazyRegex = LazyRegex::new(r"(§\d+) (?:\w+ )?(?:lines|rows|queries|edges)\b");
static EACH_LINE: LazyRegex = LazyRegex::new(r"\b(?:each|every|ith)\b");
static CASES: LazyRegex =
    LazyRegex::new(r"number of (?:the )?(?:test|input data|data ?sets|sets of|cases)");
/// A remark in brackets, or what follows the names and says what they mean.
static REMARK: LazyRegex = LazyRegex::new(concat!(
    r"\( [^()]*\) |(?:—|- |\b(?:where|denoting|representing|describing|which|meaning|",
    r"indicating|such that)\b).*"
));
static COUNTED: LazyRegex = LazyRegex::new(concat!(
    r"^(?:\w+ )*?(§\d+) (?:[a-z-]+ |, ){0,4}?(?:integers|numbers|characters|letters|",
    r"symbols|digits|elements|strings|words)\b"
));
static STRING: LazyRegex = LazyRegex::new(r"\b(?:string|word|sequence)\b");
static LENGTH: LazyRegex = LazyRegex::new(r"\b(?:of (?:length|size)|consisting|with|of §).*");

#[derive(Default)]
struct Reader {
    rows: Vec<Row>,
    /// How many lines were announced, by a sentence that did not say what they hold.
    announced: Option<Term>,
    /// Where the test cases start, and their number.
    cases: Option<(usize, Term)>,
    names: Vec<Term>,
}

/// The ways to read the input section, the most likely first.
pub(super) fn readings(statement: &Statement) -> Vec<Vec<Row>> {
    let sentences: Vec<_> =
        statement.input.iter().flat_map(|it| Sentence::all_in(it.text())).collect();
    let mut reader = Reader::default();
    for sentence in &sentences {
        let mut cuts: Vec<_> =
            NEXT_LINE.find_iter(&sentence.template).map(|it| it.start()).collect();
        cuts.push(sentence.template.len());
        cuts.into_iter().fold(0, |start, end| {
            reader.clause(sentence, &sentence.template[start..end]);
            end
        });
    }
    let mut bodies = vec![reader.rows.clone()];
    for kinds in [&statement.input, &statement.legend].map(|it| kinds(&templates(it))) {
        let mut rows = reader.rows.clone();
        let announced = reader.announced.clone();
        rows.extend(announced.map(|count| Row::Repeat {
            span: Span { count, first: 1 },
            is_sets: false,
            body: Vec::new(),
        }));
        if let (Some(Row::Repeat { body, .. }), [_]) = (rows.last_mut(), &kinds[..]) {
            *body = kinds;
            bodies.push(rows);
        }
    }
    let mut readings = Vec::new();
    for mut rows in bodies {
        if let Some((start, count)) = reader.cases.clone().filter(|(start, _)| *start < rows.len())
        {
            let body = match rows.split_off(start) {
                rest if matches!(&rest[..], [Row::Repeat { span, .. }] if span.count == count) => {
                    readings.push([rows, rest].concat());
                    continue;
                }
                rest => rest,
            };
            rows.push(Row::Repeat { span: Span { count, first: 1 }, is_sets: true, body });
        }
        readings.push(rows);
    }
    readings
}

impl Reader {
    fn clause(&mut self, sentence: &Sentence, template: &str) {
        let verb = VERB.find_iter(template).find(|verb| LINE.is_match(&template[..verb.start()]));
        let split = verb.map(|it| it.end()).or_else(|| Some(DECLARATION.find(template)?.start()));
        let (subject, object) = template.split_at(split.unwrap_or(template.len()));
        let count = MANY_LINES.captures(subject).and_then(|it| sentence.terms_in(&it[1]).pop());
        let is_cases = |count: &Term| self.cases.as_ref().is_some_and(|(_, it)| it == count);
        let count = count.filter(|it| !is_cases(it) && it.constant().is_none_or(|it| it > 1));
        let mut found = self.cells(sentence, object, &REMARK);
        if found.is_empty() && object.contains('¤') {
            found = self.cells(sentence, object, &BRACKETS);
        }
        if found.is_empty() {
            self.announced = count.or(self.announced.take());
            return;
        }
        self.names.extend(found.iter().flat_map(|cell| match cell {
            Cell::Values { members, .. } => members.clone(),
            Cell::Word(_) => Vec::new(),
        }));
        if let (true, None, [Cell::Values { members, .. }]) =
            (CASES.is_match(template), &self.cases, &found[..])
        {
            self.cases = Some((self.rows.len() + 1, members[0].clone()));
        }
        let announced = self
            .announced
            .take()
            .filter(|_| EACH_LINE.is_match(subject) || !ORDINAL.is_match(subject));
        self.rows.push(match count.or(announced) {
            Some(count) => Row::Repeat {
                span: Span { count, first: 1 },
                is_sets: false,
                body: vec![Row::Cells(found)],
            },
            None => Row::Cells(found),
        });
    }

    /// The new variables that `object` names outside its `remarks`.
    fn cells(&self, sentence: &Sentence, object: &str, remarks: &LazyRegex) -> Vec<Cell> {
        let plain = remarks.replace_all(object, "");
        let is_new = |term: &Term| match term {
            Term::Variable(name, subscripts) => !self.names.iter().any(|known| {
                known == term
                    || known.name() == Some(name)
                        && subscripts.iter().all(super::is_index)
                        && !subscripts.is_empty()
            }),
            _ => *term == Term::Dots,
        };
        let counted = COUNTED
            .captures(&plain)
            .and_then(|it| Some((sentence.terms_in(&it[1]).pop()?, it.get(0)?.end())));
        let counted =
            counted.filter(|(count, _)| count.constant().is_none() || !plain.contains(", "));
        let is_string = STRING.is_match(&plain) && counted.is_none();
        let named = if is_string {
            LENGTH.replace(&plain, "")
        } else {
            plain[counted.as_ref().map_or(0, |it| it.1)..].into()
        };
        let marks: Vec<_> = named.split(' ').filter(|word| number_in(word).is_none()).collect();
        let mut terms = sentence.terms_in(&marks.join(" "));
        terms.retain(is_new);
        if !terms.contains(&Term::Dots) {
            let all = std::mem::take(&mut terms);
            all.into_iter().for_each(|term| terms.extend((!terms.contains(&term)).then_some(term)));
        }
        let bounded = || {
            let formulas = sentence.pieces_in(object).filter_map(|piece| match piece {
                Piece::Formula(formula, _) => formula.as_ref(),
                Piece::Quoted(_) => None,
            });
            formulas
                .flat_map(|it| &it.terms)
                .find(|it| it.name().is_some() && is_new(it) && !super::is_index(it))
                .cloned()
        };
        match counted {
            _ if terms.contains(&Term::Dots) => cells(&terms).unwrap_or_default(),
            Some((count, _)) if terms.len() <= 1 || count.constant().is_none() => {
                let name = terms.first().cloned().or_else(bounded);
                let name = name.as_ref().and_then(Term::name).unwrap_or("a").to_owned();
                let members = vec![Term::Variable(name, vec![Term::named(INDEX)])];
                vec![Cell::Values { members, span: Some(Span { count, first: 1 }), id: 0 }]
            }
            _ if terms.is_empty() && is_string => vec![Cell::single(Term::named("s"))],
            _ if terms.is_empty() => Vec::from_iter(bounded().map(Cell::single)),
            _ => terms.into_iter().map(Cell::single).collect(),
        }
    }
}
