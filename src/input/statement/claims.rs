//! Decides which sentences of a statement are constraints, and reads each.

use super::layout::{Layout, Variable};
use super::rules::{self, Fact, Leftover, Reading, Setting, Shape, Wording};
use super::text::{Passage, Piece, Relation, Sentence, Statement, Term};
use crate::base::text::LazyRegex;

static ASIDE: Wording = Wording::new("{aside}");
static PERMISSION: Wording = Wording::new("{permission}");
static EXPLANATION: Wording = Wording::new("{explanation}");
static STRICT: Wording = Wording::new("{strict}");
static PROMISE: Wording = Wording::new("{promise}");
static ASSUMPTION: Wording = Wording::new(r"\byou (?:may|can) assume");
static STORY_PROMISE: Wording = Wording::new("{story-promise}");
static TASK: Wording = Wording::new("{task}");
static GIVEN: Wording = Wording::new("{given}");
static GIVEN_DISTINCT: Wording = Wording::new("{given-distinct}");
/// Such a sentence is about some of the tests only.
static SUBTASK: LazyRegex = LazyRegex::new(
    r"(?i)\d ?\\?%\$? of (?:the |all )?(?:test|point|score|data)|subtask \$?\d|worth \d+ points",
);

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Constraints,
    Input,
    Legend,
    /// The output, the notes and so on.
    Elsewhere,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// Its facts are used only if they fit.
    Hint,
    /// It is reported if one of its facts cannot be used.
    Understood,
    Unread,
}

pub(super) struct Claim {
    pub text: String,
    pub facts: Vec<Fact>,
    /// The first words of the kinds of query that it is about. It is empty for all kinds.
    pub kinds: Vec<String>,
    pub standing: Standing,
}

impl Standing {
    fn unread_if(is_unread: bool) -> Self {
        if is_unread { Self::Unread } else { Self::Understood }
    }
}

impl Claim {
    fn hint(facts: Vec<Fact>) -> Self {
        Self { text: String::new(), facts, kinds: Vec::new(), standing: Standing::Hint }
    }
}

impl Statement {
    pub(super) fn claims(&self, layout: &Layout) -> Vec<Claim> {
        let mut claims = Vec::new();
        let sources = [
            (Source::Constraints, &self.constraints),
            (Source::Input, &self.input),
            (Source::Legend, &self.legend),
            (Source::Elsewhere, &self.elsewhere),
        ];
        for (source, passages) in sources {
            let mut topic = Vec::new();
            let matters =
                |it: &Sentence| source != Source::Elsewhere || is_promise(&it.template, source);
            for sentence in sentences(passages).filter(matters) {
                let declared = declared_by(&sentence, layout, source);
                let setting = Setting { layout, declared: &declared, topic: &topic };
                let mut reading = rules::read(&sentence, &setting);
                if declared.is_empty() && is_aside(&sentence, &reading, source) {
                    continue;
                } else if source == Source::Input {
                    topic = topic_of(&sentence, declared, layout).unwrap_or(topic);
                }
                let standing = self.weigh(&sentence.template, &mut reading, source, layout);
                let Reading { facts, hints, kinds, .. } = reading;
                if standing != Standing::Hint {
                    claims.extend(hints.into_iter().map(|fact| Claim::hint(vec![fact])));
                }
                claims.push(Claim { text: sentence.text, facts, kinds, standing });
            }
        }
        claims.extend(self.quoted_alphabet(layout, &claims));
        claims
    }

    /// Decides how far a sentence binds, and keeps only the facts that it can be trusted with.
    fn weigh(
        &self,
        template: &str,
        reading: &mut Reading,
        source: Source,
        layout: &Layout,
    ) -> Standing {
        match source {
            Source::Input if !is_promise(template, source) => {
                // Beside a format block and a list of constraints, most sentences explain the
                // block.
                let explains_block = !layout.is_from_prose && !self.constraints.is_empty();
                let harmless =
                    if explains_block { Leftover::Unknown } else { Leftover::Description };
                Standing::unread_if(reading.leftover > harmless)
            }
            Source::Legend if !is_promise(template, source) => {
                weigh_story(template, reading, layout)
            }
            _ => Standing::unread_if(reading.leftover > Leftover::Nothing),
        }
    }

    /// If the input has one string and no claim gives its characters, this suggests the characters
    /// that the input section quotes.
    fn quoted_alphabet(&self, layout: &Layout, claims: &[Claim]) -> Option<Claim> {
        let texts: Vec<_> = layout.variables.iter().filter(|it| it.is_text).collect();
        let [text] = texts[..] else { return None };
        let gives_letters = |fact: &Fact| {
            matches!(fact, Fact::Letters(_, it) if !it.is_empty())
                || matches!(fact, Fact::OneOf(..))
        };
        let is_given = claims
            .iter()
            .any(|it| it.standing == Standing::Understood && it.facts.iter().any(gives_letters));
        if is_given {
            return None;
        }
        let pieces = sentences(&self.input).flat_map(|it| it.pieces);
        let quoted = pieces.filter_map(|piece| match piece {
            Piece::Quoted(text) => Some(Term::Quoted(text)).filter(|it| it.letter().is_some()),
            Piece::Formula(..) => None,
        });
        Some(Claim::hint(vec![Fact::OneOf(text.term(), quoted.collect())]))
    }
}

/// In a story, "you may assume" is more often about the rules of the task.
fn is_promise(template: &str, source: Source) -> bool {
    PROMISE.is_match(template) || source != Source::Legend && ASSUMPTION.is_match(template)
}

/// Decides how far a sentence of the story binds, and keeps only its facts about the input.
fn weigh_story(template: &str, reading: &mut Reading, layout: &Layout) -> Standing {
    let Reading { facts, leftover, .. } = reading;
    if STORY_PROMISE.is_match(template) && !TASK.is_match(template) {
        if *leftover == Leftover::Nothing {
            return Standing::Understood;
        }
        facts.retain(|it| matches!(it, Fact::Graph(_) | Fact::Directed));
        let has_graph = facts.iter().any(|it| matches!(it, Fact::Graph(_)));
        return Standing::unread_if(*leftover == Leftover::Restriction || !has_graph);
    }
    if GIVEN_DISTINCT.is_match(template) {
        facts.retain(|it| matches!(it, Fact::Distinct(_)) || is_about_shape(it, layout));
        return Standing::unread_if(!facts.iter().any(|it| matches!(it, Fact::Distinct(_))));
    }
    let is_given = GIVEN.is_match(template);
    facts.retain(|it| matches!(it, Fact::Directed) || is_given && is_about_shape(it, layout));
    // If a tree is given and the input has a list, that list is meant to be a tree.
    let has_list = layout.variables.iter().any(Variable::has_many);
    let is_tree = facts.iter().any(|it| matches!(it, Fact::Graph(Shape::Tree)));
    if has_list && is_tree { Standing::Understood } else { Standing::Hint }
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
fn is_aside(sentence: &Sentence, reading: &Reading, source: Source) -> bool {
    let template = &sentence.template;
    let relations = sentence.relations();
    let explains = source == Source::Input
        && EXPLANATION.is_match(template)
        && matches!(relations[..], [] | [Relation::Equal]);
    let allows = PERMISSION.is_match(template) && relations.is_empty() && reading.facts.is_empty();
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
