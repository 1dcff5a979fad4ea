//! Makes a description from a statement. It keeps only the facts that every sample agrees with.

use super::layout::Layout;
use super::rules::{self, Fact};
use super::text::{Passage, Sentence, Statement, Term};
use crate::base::text::LazyRegex;
use crate::input::Description;

/// Statements have a few dozen. Later ones are reported as not understood.
const MAX_FACTS: usize = 400;
/// Comments count towards the size that a description may have.
const MAX_COMMENTS: usize = 25;
/// A description must give an input in these rounds, which reach from tiny to middle sizes.
const TRIAL_ROUNDS: [u64; 6] = [0, 3, 10, 25, 40, 60];
/// How many sentences are left out in turn, to find one that the generator cannot meet.
const MAX_OMISSIONS: usize = 6;

/// Such a sentence adds no constraint. It allows something, or tells what follows from the others.
static ASIDE: LazyRegex = LazyRegex::new(concat!(
    r"constraints (?:of this problem )?guarantee|^(?:in hacks|it is possible that|",
    r"note that \w+ (?:may|can))|",
    r"^if the (?:ith |§\d+ )?(?:\w+ )?(?:character|symbol)|^in other words|",
    r"points will be awarded"
));

/// Such a sentence is about some of the tests only.
static SUBTASK: LazyRegex = LazyRegex::new(r"(?i)\d ?% of|subtask|worth \d+ points");

/// Elsewhere in a story, "distinct" is more often about what is to be counted.
static GIVEN_DISTINCT: LazyRegex =
    LazyRegex::new(r"(?:given|there are) §\d+ (?:pairwise )?distinct");

/// What a statement says about its input.
#[derive(Clone, Debug)]
pub(crate) struct Stated {
    /// The description. It is `None` if no reading of the lines fits the samples.
    pub text: Option<String>,
    /// The constraints that the description lacks, in the statement's words.
    pub unread: Vec<String>,
    /// What the statement does not say, so that the samples had to decide.
    pub guessed: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Constraints,
    Input,
    Legend,
}

struct Claim {
    text: String,
    facts: Vec<Fact>,
    /// It is reported if one of its facts cannot be used.
    is_binding: bool,
    is_unread: bool,
}

impl Stated {
    /// Whether the description holds all that the statement says, and nothing else.
    pub fn is_complete(&self) -> bool {
        self.text.is_some() && self.unread.is_empty() && self.guessed.is_empty()
    }

    /// The description, after comments on what it lacks.
    pub fn commented(&self) -> String {
        let heading = match self.text {
            None => "# The statement gave no description that fits the inputs.\n",
            Some(_) if self.is_complete() => {
                "# Read from the statement. Every constraint was understood.\n"
            }
            Some(_) => "# Read from the statement.\n",
        };
        let unread = self.unread.iter().map(|it| format!("# not understood: {it}\n"));
        let guessed = self.guessed.iter().map(|it| format!("# guessed from the inputs: {it}\n"));
        let comments: String = unread.chain(guessed).take(MAX_COMMENTS).collect();
        let more = (self.unread.len() + self.guessed.len()).saturating_sub(MAX_COMMENTS);
        let more = if more > 0 { format!("# and {more} more\n") } else { String::new() };
        format!("{heading}{comments}{more}{}", self.text.as_deref().unwrap_or_default())
    }
}

impl Statement {
    /// `inputs` are known to be legal. Without any, the statement's own samples are used.
    pub fn describe(&self, inputs: &[&str]) -> Stated {
        let own: Vec<_> = self.samples.iter().map(|(input, _)| input.as_str()).collect();
        let samples = if inputs.is_empty() { &own } else { inputs };
        let accepts = |layout: &Layout| accepting(layout, samples).is_some();
        let Some(layout) = Layout::read(self, samples).filter(accepts) else {
            let source = if self.constraints.is_empty() { &self.input } else { &self.constraints };
            let unread = sentences(source).map(|it| it.text).collect();
            return Stated { text: None, unread, guessed: Vec::new() };
        };
        let mut claims = self.claims(&layout);
        let (mut result, mut refused) = with_claims(&layout, &claims, None, samples);
        if !generates(&result, samples) {
            let is_hard = |fact: &Fact| !matches!(fact, Fact::Letters(..) | Fact::Implied(..));
            let suspects =
                (0..claims.len()).rev().filter(|it| claims[*it].facts.iter().any(is_hard));
            let mut attempts = suspects
                .take(MAX_OMISSIONS)
                .map(|it| with_claims(&layout, &claims, Some(it), samples));
            (result, refused) = attempts
                .find(|(layout, _)| generates(layout, samples))
                .unwrap_or_else(|| (layout.clone(), (0..claims.len()).collect()));
        }
        for index in refused {
            claims[index].is_unread |= claims[index].is_binding;
        }
        let unread = claims.into_iter().filter(|it| it.is_unread).map(|it| it.text).collect();
        // Inference does better than a layout with no bounds, because it also tries larger values.
        let guessed = result.guessed();
        if !guessed.is_empty() && result.text() == layout.text() {
            return Stated { text: None, unread, guessed: Vec::new() };
        }
        Stated { text: result.text(), unread, guessed }
    }

    fn claims(&self, layout: &Layout) -> Vec<Claim> {
        let mut claims = Vec::new();
        let sources = [
            (Source::Constraints, &self.constraints),
            (Source::Input, &self.input),
            (Source::Legend, &self.legend),
        ];
        for (source, passages) in sources {
            let mut topic = Vec::new();
            for sentence in sentences(passages)
                .filter(|it| !ASIDE.is_match(&it.template) && !SUBTASK.is_match(&it.text))
            {
                let reading = rules::read(&sentence, layout, &topic);
                let is_promise =
                    ["guarante", "保証"].iter().any(|it| sentence.template.contains(it));
                let (is_binding, is_unread) = match source {
                    Source::Constraints => (true, !reading.is_understood),
                    _ if is_promise => (true, !reading.is_understood),
                    Source::Input if layout.is_from_prose || self.constraints.is_empty() => {
                        (true, reading.seems_to_restrict)
                    }
                    _ => (false, false),
                };
                let mut facts = reading.facts;
                if !is_binding {
                    let is_given = ["given", "there is", "we have", "you have", "あり", "与え"]
                        .iter()
                        .any(|it| sentence.template.contains(it));
                    let is_distinct = GIVEN_DISTINCT.is_match(&sentence.template);
                    facts.retain(|fact| match fact {
                        Fact::Distinct(_) => is_distinct,
                        _ => is_given && is_about_shape(fact, layout),
                    });
                }
                if source == Source::Input {
                    topic = topic_of(&sentence, layout).unwrap_or(topic);
                }
                claims.push(Claim { text: sentence.text, facts, is_binding, is_unread });
            }
        }
        claims
    }
}

fn sentences(passages: &[Passage]) -> impl Iterator<Item = Sentence> {
    let prose = passages.iter().filter(|it| {
        matches!(it, Passage::Text(_))
            || it.text().contains(['≤', '<'])
            || it.text().contains("\\le")
    });
    prose.flat_map(|it| match it {
        Passage::Lines(lines) => lines.lines().flat_map(Sentence::all_in).collect(),
        _ => Sentence::all_in(it.text()),
    })
}

/// The arrays and strings that a sentence names, which the next sentence may go on about.
fn topic_of(sentence: &Sentence, layout: &Layout) -> Option<Vec<Term>> {
    let mut names: Vec<_> = sentence
        .terms_in(&sentence.template)
        .iter()
        .filter_map(|it| it.name().map(Term::named))
        .collect();
    names.dedup();
    names.retain(|it| {
        layout
            .meant_by(it)
            .iter()
            .any(|id| layout.variables[*id].has_many() || layout.variables[*id].is_text)
    });
    names.pop().map(|last| vec![last])
}

/// The story also speaks of the answer and of what happens later. It is only trusted to say what
/// kind of thing is given.
fn is_about_shape(fact: &Fact, layout: &Layout) -> bool {
    let is_text =
        |term: &Term| layout.meant_by(term).iter().all(|id| layout.variables[*id].is_text);
    match fact {
        Fact::Graph(_) | Fact::Permutation(_) => true,
        Fact::Letters(term, _) => is_text(term),
        Fact::Relation(Term::Bars(term), ..) => is_text(term),
        _ => false,
    }
}

fn accepting(layout: &Layout, samples: &[&str]) -> Option<Description> {
    let description = Description::parse(&layout.text()?).ok()?;
    samples
        .iter()
        .all(|it| description.validate_loosely(it.as_bytes()).is_ok())
        .then_some(description)
}

fn generates(layout: &Layout, samples: &[&str]) -> bool {
    accepting(layout, samples)
        .is_some_and(|it| TRIAL_ROUNDS.iter().all(|round| it.generate(1, *round).is_ok()))
}

/// The layout with all the facts that can be used, and the claims that have one which cannot.
fn with_claims(
    layout: &Layout,
    claims: &[Claim],
    omitted: Option<usize>,
    samples: &[&str],
) -> (Layout, Vec<usize>) {
    let (mut layout, mut refused) = (layout.clone(), Vec::from_iter(omitted));
    let kept = claims.iter().enumerate().filter(|(index, _)| Some(*index) != omitted);
    let mut facts: Vec<_> =
        kept.flat_map(|(index, claim)| claim.facts.iter().map(move |fact| (index, fact))).collect();
    refused.extend(facts.split_off(facts.len().min(MAX_FACTS)).iter().map(|(index, _)| *index));
    facts.sort_by_key(|(_, fact)| fact.rank());
    // The parts of an alphabet are only right together.
    let is_one_step =
        |a: &(usize, &Fact), b: &(usize, &Fact)| a.0 == b.0 && a.1.rank() + b.1.rank() == 0;
    for step in facts.chunk_by(is_one_step) {
        let mut changed = layout.clone();
        if step.iter().all(|(_, fact)| changed.apply(fact).is_some())
            && accepting(&changed, samples).is_some()
        {
            layout = changed;
        } else if !matches!(step[0].1, Fact::Implied(..)) {
            refused.push(step[0].0);
        }
    }
    (layout, refused)
}
