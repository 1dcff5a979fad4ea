//! Decides which sentences of a statement are constraints, and reads each.

use super::layout::Layout;
use super::rules::{self, Fact, Reading, Setting, Wording};
use super::text::{Passage, Piece, Relation, Sentence, Statement, Term};
use crate::base::text::LazyRegex;

static ASIDE: Wording = Wording::new("{aside}");
/// Such a sentence is about some of the tests only.
static SUBTASK: LazyRegex = LazyRegex::new(r"(?i)\d ?% of|subtask|worth \d+ points");
static PERMISSION: Wording = Wording::new("{permission}");
static PROMISE: Wording = Wording::new("{promise}");
static STORY_PROMISE: Wording = Wording::new("{story-promise}");
static TASK: Wording = Wording::new("{task}");
static GIVEN: Wording = Wording::new("{given}");
static GIVEN_DISTINCT: Wording = Wording::new("{given-distinct}");
/// With such a word, a sentence does more than to allow or to explain something.
static STRICT: Wording = Wording::new(r"{promise}|\b(?:no|only|all|never|but)\b");
/// As in "if the character is `#`, the cell is blocked".
static EXPLANATION: Wording = Wording::new(
    r"\b(?:if|otherwise)\b.*(?:«|¤|equals? §)|(?:«|¤|equals? §).*\b(?:if|otherwise)\b",
);

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Constraints,
    Input,
    Legend,
}

pub(super) struct Claim {
    pub text: String,
    pub facts: Vec<Fact>,
    /// The first words of the kinds of query that it is about. It is empty for all kinds.
    pub kinds: Vec<String>,
    /// It is reported if one of its facts cannot be used.
    pub is_binding: bool,
    pub is_unread: bool,
}

impl Claim {
    /// Facts that are used only if they fit.
    fn hint(facts: Vec<Fact>) -> Self {
        Self { text: String::new(), facts, kinds: Vec::new(), is_binding: false, is_unread: false }
    }
}

impl Statement {
    pub(super) fn claims(&self, layout: &Layout) -> Vec<Claim> {
        let mut claims = Vec::new();
        let sources = [
            (Source::Constraints, &self.constraints),
            (Source::Input, &self.input),
            (Source::Legend, &self.legend),
        ];
        for (source, passages) in sources {
            let mut topic = Vec::new();
            for sentence in sentences(passages) {
                let declared = declared_by(&sentence, layout, source);
                if declared.is_empty() && is_aside(&sentence, source) {
                    continue;
                }
                let mut reading =
                    rules::read(&sentence, &Setting { layout, declared: &declared, topic: &topic });
                if source == Source::Input {
                    topic = topic_of(&sentence, declared, layout).unwrap_or(topic);
                }
                let hints = std::mem::take(&mut reading.hints);
                let claim = self.claim(sentence, reading, source, layout);
                if claim.is_binding {
                    claims.extend(hints.into_iter().map(|fact| Claim::hint(vec![fact])));
                }
                claims.push(claim);
            }
        }
        claims.extend(self.quoted_alphabet(layout, &claims));
        claims
    }

    fn claim(
        &self,
        sentence: Sentence,
        reading: Reading,
        source: Source,
        layout: &Layout,
    ) -> Claim {
        let Reading { mut facts, kinds, is_understood, seems_to_restrict, .. } = reading;
        let template = &sentence.template;
        // Without a list of constraints, a restriction may stand anywhere.
        let has_no_list = self.constraints.is_empty();
        let (is_binding, is_unread) = match source {
            Source::Constraints => (true, !is_understood),
            _ if PROMISE.is_match(template) => (true, !is_understood),
            Source::Input if layout.is_from_prose || has_no_list => (true, seems_to_restrict),
            Source::Legend
                if has_no_list && STORY_PROMISE.is_match(template) && !TASK.is_match(template) =>
            {
                facts.retain(|fact| {
                    is_understood || matches!(fact, Fact::Graph(_) | Fact::Directed)
                });
                (true, !is_understood && facts.iter().all(|it| matches!(it, Fact::Directed)))
            }
            _ => {
                let is_distinct = GIVEN_DISTINCT.is_match(template);
                facts.retain(|fact| match fact {
                    Fact::Distinct(_) => is_distinct,
                    Fact::Directed => true,
                    _ => GIVEN.is_match(template) && is_about_shape(fact, layout),
                });
                let has_distinct = facts.iter().any(|it| matches!(it, Fact::Distinct(_)));
                (is_distinct, is_distinct && !has_distinct)
            }
        };
        Claim { text: sentence.text, facts, kinds, is_binding, is_unread }
    }

    /// If there is one string and no claim gives its characters: those that the section quotes.
    fn quoted_alphabet(&self, layout: &Layout, claims: &[Claim]) -> Option<Claim> {
        let texts: Vec<_> = layout.variables.iter().filter(|it| it.is_text).collect();
        let [text] = texts[..] else { return None };
        let gives_letters = |fact: &Fact| {
            matches!(fact, Fact::Letters(_, it) if !it.is_empty())
                || matches!(fact, Fact::OneOf(..))
        };
        let is_given = claims
            .iter()
            .any(|it| it.is_binding && !it.is_unread && it.facts.iter().any(gives_letters));
        let pieces = sentences(&self.input).flat_map(|it| it.pieces);
        let quoted = pieces.filter_map(|piece| match piece {
            Piece::Quoted(text) => Some(Term::Quoted(text)).filter(|it| it.letter().is_some()),
            Piece::Formula(..) => None,
        });
        (!is_given).then(|| Claim::hint(vec![Fact::OneOf(text.term(), quoted.collect())]))
    }
}

pub(super) fn sentences(passages: &[Passage]) -> impl Iterator<Item = Sentence> {
    let has_relation = |text: &str| text.contains(['≤', '<']) || text.contains("\\le");
    let prose =
        passages.iter().filter(move |it| matches!(it, Passage::Text(_)) || has_relation(it.text()));
    prose.flat_map(|it| match it {
        Passage::Lines(lines) => lines.lines().flat_map(Sentence::all_in).collect(),
        _ => Sentence::all_in(it.text()),
    })
}

/// Whether it adds no constraint: it allows something, or explains what a value means.
fn is_aside(sentence: &Sentence, source: Source) -> bool {
    let template = &sentence.template;
    let relations = sentence.relations();
    let explains = source == Source::Input
        && EXPLANATION.is_match(template)
        && matches!(relations[..], [] | [Relation::Equal]);
    let allows = PERMISSION.is_match(template) && relations.is_empty();
    ASIDE.is_match(template)
        || SUBTASK.is_match(&sentence.text)
        || (explains || allows) && !STRICT.is_match(template)
}

fn declared_by(sentence: &Sentence, layout: &Layout, source: Source) -> Vec<Term> {
    let own = layout
        .declarations
        .iter()
        .filter(|(text, _)| source == Source::Input && *text == sentence.text);
    own.flat_map(|(_, terms)| terms.clone()).filter(|it| !layout.meant_by(it).is_empty()).collect()
}

/// The arrays and strings that the next sentence may go on about: those that this one has
/// `declared`, or else the last one that it names.
fn topic_of(sentence: &Sentence, declared: Vec<Term>, layout: &Layout) -> Option<Vec<Term>> {
    let is_more = |term: &Term| layout.variables_of(term).any(|it| it.has_many() || it.is_text);
    if layout.is_from_prose {
        let more: Vec<_> = declared.iter().filter(|it| is_more(it)).cloned().collect();
        return [more, declared].into_iter().find(|terms| !terms.is_empty());
    }
    let terms = sentence.terms_in(&sentence.template);
    terms.iter().filter_map(Term::name).map(Term::named).rfind(is_more).map(|last| vec![last])
}

/// The story also speaks of the answer and of what happens later. It is only trusted to say what
/// kind of thing is given.
fn is_about_shape(fact: &Fact, layout: &Layout) -> bool {
    let is_text = |term: &Term| layout.variables_of(term).all(|it| it.is_text);
    match fact {
        Fact::Graph(_)
        | Fact::Permutation(_)
        | Fact::Relation(Term::Bars(_), Relation::Equal, _) => true,
        Fact::Letters(term, _) | Fact::OneOf(term, _) => is_text(term),
        Fact::Relation(Term::Bars(term), ..) => is_text(term),
        _ => false,
    }
}
