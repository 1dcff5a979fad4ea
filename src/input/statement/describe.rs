//! Makes a description from a statement. It keeps only the facts that every sample agrees with.

use super::claims::{Claim, Standing, sentences};
use super::layout::{Layout, Variable};
use super::rules::{Fact, Shape, Stage};
use super::text::Statement;
use crate::input::Description;

/// Statements have a few dozen. Later ones are reported as not understood.
const MAX_FACTS: usize = 400;
/// Comments count towards the size that a description may have.
const MAX_COMMENTS: usize = 25;
/// A description must give an input in these rounds, which reach from tiny to middle sizes.
const TRIAL_ROUNDS: [u64; 6] = [0, 3, 10, 25, 40, 60];
/// How many sentences may be left out because the generator cannot meet them.
const MAX_OMISSIONS: usize = 3;
/// Five random numbers from 1 to 5 are all different in only 4% of cases.
const SHORTEST_PERMUTATION: i64 = 5;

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
                "# Read from the statement. Every constraint that was found is understood.\n"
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
            let mut unread: Vec<_> = sentences(source).map(|it| it.text).collect();
            if self.input.is_empty() {
                unread.insert(
                    0,
                    "the lines of the input (no heading \"Input\" was found)".to_owned(),
                );
            }
            return Stated { text: None, unread, guessed: Vec::new() };
        };
        let claims = self.claims(&layout);
        let (mut result, refused) = generating(&layout, &claims, samples);
        let mut unread = Vec::new();
        for (index, Claim { text, standing, .. }) in claims.into_iter().enumerate() {
            let is_refused = standing == Standing::Understood && refused.contains(&index);
            let is_unread = standing == Standing::Unread || is_refused;
            unread.extend((is_unread && !unread.contains(&text)).then_some(text));
        }
        // Inference does better than a layout with no bounds, because it also tries larger values.
        if !result.guessed().is_empty() && !result.variables.iter().any(Variable::has_bound) {
            return Stated { text: None, unread, guessed: Vec::new() };
        }
        let shapes = guess_shapes(&mut result, samples);
        Stated { text: result.text(), unread, guessed: [result.guessed(), shapes].concat() }
    }
}

/// Adds what all the samples show, and what a story may have said in words that were not noticed.
/// Returns each addition in words.
fn guess_shapes(layout: &mut Layout, samples: &[&str]) -> Vec<String> {
    let mut guesses = Vec::new();
    if layout.may_hold_tree() {
        guesses.push((Fact::Graph(Shape::Tree), "that the edges form a tree".to_owned()));
    }
    for (id, it) in layout.variables.iter().enumerate().filter(|_| layout.is_from_prose) {
        let count = it.columns.as_ref().and_then(|span| layout.expression(&span.count, id));
        let is_long = it.seen.range.is_some_and(|(_, most)| most >= SHORTEST_PERMUTATION);
        if is_long
            && it.options.is_empty()
            && it.range.highs == Vec::from_iter(count)
            && it.is_table()
            && it.has_bound()
        {
            let words = format!("that {} is a permutation", it.name);
            guesses.push((Fact::Permutation(it.term()), words));
        }
    }
    for text in layout.variables.iter().filter(|it| it.lacks_length()) {
        let numbers = layout.variables.iter().filter(|it| it.is_one_number());
        let words = |it: &Variable| format!("that the length of {} is {}", text.name, it.name);
        guesses.extend(numbers.map(|it| (Fact::Length(text.term(), it.term()), words(it))));
    }
    let mut holds = |fact: &Fact| {
        let mut changed = layout.clone();
        changed.apply(fact)?;
        failing_part(&accepting(&changed, samples)?).is_none().then(|| *layout = changed)
    };
    guesses
        .into_iter()
        .filter(|(fact, _)| !samples.is_empty() && holds(fact).is_some())
        .map(|it| it.1)
        .collect()
}

fn accepting(layout: &Layout, samples: &[&str]) -> Option<Description> {
    let description = Description::parse(&layout.text()?).ok()?;
    samples
        .iter()
        .all(|it| description.validate_loosely(it.as_bytes()).is_ok())
        .then_some(description)
}

/// Where in its text the description asks for something that the generator cannot give.
fn failing_part(description: &Description) -> Option<std::ops::Range<usize>> {
    TRIAL_ROUNDS.iter().find_map(|round| description.generate(1, *round).err()).map(|it| it.span)
}

/// Like [`with_claims`], but without the claims that keep the generator from making inputs.
fn generating(layout: &Layout, claims: &[Claim], samples: &[&str]) -> (Layout, Vec<usize>) {
    let mut omitted = Vec::new();
    let mut best = with_claims(layout, claims, &omitted, samples);
    for _ in 0..=MAX_OMISSIONS {
        let (Some(text), Some(description)) = (best.0.text(), accepting(&best.0, samples)) else {
            break;
        };
        let Some(span) = failing_part(&description) else { return best };
        // The whole line, because a range is as much to blame as the name before it.
        let start = text[..span.start.min(text.len())].rfind('\n').map_or(0, |end| end + 1);
        let line = text[start..].lines().next().unwrap_or_default();
        let changes_line = |index: usize| {
            let attempt = with_claims(layout, claims, &[&omitted[..], &[index]].concat(), &[]);
            attempt.0.text().is_some_and(|text| text.lines().all(|other| other != line))
        };
        // A plain bound is rarely to blame.
        let mut suspects = Vec::from_iter(
            (0..claims.len()).filter(|it| !best.1.contains(it) && !claims[*it].facts.is_empty()),
        );
        suspects.sort_by_key(|it| {
            claims[*it].facts.iter().all(|fact| !matches!(fact, Fact::Implied(..)))
        });
        let Some(culprit) = suspects.into_iter().rfind(|it| changes_line(*it)) else { break };
        omitted.push(culprit);
        best = with_claims(layout, claims, &omitted, samples);
    }
    (layout.clone(), (0..claims.len()).collect())
}

/// The layout with all the facts that can be used, and the claims that have one which cannot.
fn with_claims(
    layout: &Layout,
    claims: &[Claim],
    omitted: &[usize],
    samples: &[&str],
) -> (Layout, Vec<usize>) {
    let (mut layout, mut refused) = (layout.clone(), omitted.to_vec());
    let kept = claims.iter().enumerate().filter(|(index, _)| !omitted.contains(index));
    let mut facts: Vec<_> =
        kept.flat_map(|(index, claim)| claim.facts.iter().map(move |fact| (index, fact))).collect();
    refused.extend(facts.split_off(facts.len().min(MAX_FACTS)).iter().map(|(index, _)| *index));
    facts.sort_by_key(|(_, fact)| fact.stage());
    // The parts of an alphabet are only right together.
    let is_one_step =
        |a: &(usize, &Fact), b: &(usize, &Fact)| a.0 == b.0 && b.1.stage() == Stage::Alphabets;
    let mut text = layout.text();
    for step in facts.chunk_by(is_one_step) {
        let mut changed = layout.clone();
        changed.focus.clone_from(&claims[step[0].0].kinds);
        let is_applied = step.iter().all(|(_, fact)| changed.apply(fact).is_some());
        changed.focus.clear();
        let new = changed.text();
        if is_applied && (new == text || accepting(&changed, samples).is_some()) {
            (layout, text) = (changed, new);
        } else if !matches!(step[0].1, Fact::Implied(..)) {
            refused.push(step[0].0);
        }
    }
    (layout, refused)
}
