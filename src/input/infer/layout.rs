//! Searches for the cheapest layout that reads every input to its end.
//!
//! All inputs are read side by side, one part after another, cheapest layouts first. Where data
//! sets begin, their parts are proposed from each input's first set, and then tried on all.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::estimate::{self, Estimate};
use super::evidence::{Evidence, InferError, Line, integer};
use super::part::{Count, Layout, Part, Sets, Shape};
use super::shape::Sighting;
use super::size::{Size, Variable};

const MAX_PARTS: usize = 16;
const MAX_VARIABLES: usize = 10;
/// The search may look at this many lines, and at each line of the evidence so many times more.
const BASE_WORK: usize = 1_500_000;
const WORK_PER_LINE: usize = 40;
/// What trying a step costs, as a number of lines.
const WORK_PER_STEP: usize = 60;

const PART: u32 = 10;
const SETS: u32 = 14;
const SENTINEL: u32 = 5;
const BLANK_SENTINEL: u32 = 45;
const EOF: u32 = 50;
/// A file that ends without a count seldom begins with other lines.
const EOF_AFTER_HEADER: u32 = 85;
/// For a first line `1` that counts nothing, though it is most likely the number of data sets.
const IDLE_ONE: u32 = 25;

/// All data sets together may cost this much less than the first, as they rule out chance.
const FIRST_SET_MARGIN: u32 = 15;

const ONCE: Count = Count::Given(Size::Constant(1));

/// A layout in the making.
#[derive(Clone, Default)]
struct State {
    layout: Layout,
    /// The next line of each input.
    cursors: Vec<usize>,
    variables: Vec<Variable>,
    estimates: Vec<Rc<Estimate>>,
    /// While the parts of data sets are proposed, the state before those.
    before_sets: Option<Rc<State>>,
}

enum Step {
    Line,
    Lines(Count),
    OpenSets(Count),
    CloseSets,
}

struct LayoutSearch<'a> {
    evidence: &'a Evidence<'a>,
    sentinel: Option<String>,
    has_blanks: bool,
    /// Steps to try, each with the state before it and its own cost.
    steps: Vec<(Rc<State>, Step, u32)>,
    /// Places in `steps`, by the least that a layout through them can cost.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    work: usize,
}

pub(super) fn search(evidence: &Evidence) -> Result<Layout, InferError> {
    let cursors = evidence.inputs.iter().map(|lines| lines.start).collect();
    let start = State { cursors, ..State::default() };
    let (steps, queue, work) = Default::default();
    let (sentinel, has_blanks) = (sentinel(evidence), evidence.has_inner_blanks());
    let mut search = LayoutSearch { evidence, sentinel, has_blanks, steps, queue, work };
    let mut furthest = start.cursors.clone();
    let mut best: Option<Layout> = None;
    search.propose(start);
    while let Some(Reverse((bound, place))) = search.queue.pop()
        && best.as_ref().is_none_or(|best| bound < best.cost)
        && search.work < BASE_WORK + WORK_PER_LINE * evidence.lines.len()
    {
        let Some(mut state) = search.take(place) else { continue };
        let is_at_end = state.cursors.iter().zip(&evidence.ends).all(|(at, end)| at >= end);
        if state.before_sets.is_none() && is_at_end {
            state.layout.cost += if has_idle_one(evidence, &state.layout) { IDLE_ONE } else { 0 };
            if best.as_ref().is_none_or(|best| state.layout.cost < best.cost) {
                let settled = search.settle(state);
                best = [best, settled].into_iter().flatten().min_by_key(|best| best.cost);
            }
        } else {
            if state.cursors.iter().sum::<usize>() > furthest.iter().sum() {
                furthest.clone_from(&state.cursors);
            }
            search.propose(state);
        }
    }
    best.ok_or_else(|| {
        let left = furthest.iter().zip(&evidence.ends).find(|(at, end)| at < end);
        let line = left.map_or(0, |(&at, _)| at);
        evidence.failure(line, "this line does not fit any layout that fits the earlier lines")
    })
}

/// The last line, if it is the same in all inputs and looks as if it were there to end them.
fn sentinel(evidence: &Evidence) -> Option<String> {
    let words = evidence.words_of(evidence.ends[0] - 1);
    let is_usual = |word: &&[u8]| {
        ["0", "-1", "0.0", "#", "*", ".", "$", "end", "stop", "quit", "exit"]
            .iter()
            .any(|end| word.eq_ignore_ascii_case(end.as_bytes()))
    };
    let is_keyword =
        |line: &Line| line.text.len() > 2 && line.text.iter().all(u8::is_ascii_uppercase);
    let is_only_keyword = is_keyword(&evidence.lines[evidence.ends[0] - 1])
        && evidence.ends[0] > 2
        && evidence.lines.iter().filter(|line| is_keyword(line)).count() == evidence.inputs.len();
    let is_shared = evidence.ends.iter().all(|end| evidence.words_of(end - 1) == words);
    (is_shared && (is_only_keyword || words.iter().all(is_usual)))
        .then(|| String::from_utf8_lossy(&words.join(&b' ')).into_owned())
}

fn has_idle_one(evidence: &Evidence, layout: &Layout) -> bool {
    layout.parts.len() > 1
        && evidence.inputs.iter().all(|lines| evidence.lines[lines.start].text == b"1")
        && !layout.used().contains(&Variable { part: 0, word: 0 })
}

impl LayoutSearch<'_> {
    /// Queues every step that may follow.
    fn propose(&mut self, state: State) {
        let state = Rc::new(state);
        let (layout, is_open) = (&state.layout, state.before_sets.is_some());
        let mut steps = Vec::new();
        if let (true, Some(sets)) = (is_open, &layout.sets)
            && let [first, others @ ..] = &layout.parts[sets.parts.start..]
            && (first.count.is_some() || !others.is_empty())
        {
            steps.push((Step::CloseSets, 0));
        }
        if layout.parts.len() < MAX_PARTS {
            steps.push((Step::Line, PART));
            for (count, cost) in self.counts(&state) {
                let is_plain = count.size().is_none_or(|size| size.at_offset(0).is_some());
                if layout.sets.is_none() && is_plain {
                    // Sets seldom keep their own counts to the very end by chance.
                    let cost = if count == Count::Eof { cost / 2 } else { cost };
                    steps.push((Step::OpenSets(count.clone()), SETS + cost));
                }
                // The more lines, the less likely that nothing in them is a count.
                let left = self.evidence.ends[0].saturating_sub(state.cursors[0]);
                let uncounted = if count == Count::Eof { 2 * left.min(15) as u32 } else { 0 };
                steps.push((Step::Lines(count), PART + cost + uncounted));
            }
        }
        for (step, cost) in steps {
            let bound =
                (layout.cost + cost).saturating_sub(if is_open { FIRST_SET_MARGIN } else { 0 });
            self.queue.push(Reverse((bound, self.steps.len())));
            self.steps.push((state.clone(), step, cost));
        }
    }

    /// The ways to count the lines that come next, with their costs.
    fn counts(&mut self, state: &State) -> Vec<(Count, u32)> {
        let (evidence, used) = (self.evidence, state.layout.used());
        let vertices = state.variables.first().filter(|&&first| self.has_edges(state, first));
        let is_used = |variable| used.contains(&variable) || vertices == Some(&variable);
        let mut sizes = Size::candidates(&state.variables, is_used);
        sizes.sort_by_key(|(_, cost)| *cost);
        let left: Vec<_> = state
            .cursors
            .iter()
            .zip(&evidence.ends)
            .map(|(at, end)| end.saturating_sub(*at))
            .collect();
        let is_open = state.before_sets.is_some();
        if !is_open && left[0] > 2 && left.len() > 1 && left.iter().all(|&lines| lines == left[0]) {
            sizes.push((Size::Constant(left[0]), 33));
        }
        self.work += sizes.len() * state.cursors.len();
        let (mut counts, mut seen) = (Vec::new(), HashSet::new());
        for (size, cost) in sizes {
            let length = |(input, &at)| {
                Some(self.run(&state.layout, &Count::Given(size), input, at)?.0.len())
            };
            let Some(lengths): Option<Vec<_>> =
                state.cursors.iter().enumerate().map(length).collect()
            else {
                continue;
            };
            // A formula may match by chance a count that is small or never varies.
            let chance = match lengths.iter().max() {
                Some(..=1) => 8 + cost,
                Some(2) => 3 * cost,
                _ if lengths.iter().all(|&length| length == lengths[0]) => cost / 2,
                _ => 0,
            };
            // More lines by the count just used are more likely the further lines of data sets.
            let last = state.layout.parts.last().and_then(|part| part.count.as_ref());
            let chance = chance
                + match size {
                    Size::Linear { times: 2.., plus: 0, .. } if state.layout.parts.len() == 1 => 22,
                    _ if last == Some(&Count::Given(size)) => 8,
                    _ => 0,
                };
            // Formulas that agree on the first data set may differ on the others.
            if seen.insert(lengths) || (is_open && cost < 20) {
                counts.push((Count::Given(size), cost + chance));
            }
        }
        counts.extend(self.sentinel.clone().map(|line| (Count::Sentinel(line), SENTINEL)));
        counts.extend(self.has_blanks.then(|| (Count::Sentinel(String::new()), BLANK_SENTINEL)));
        let follows_list = |part: &Rc<Part>| matches!(part.count, Some(Count::Sentinel(_)));
        let eof =
            if state.layout.parts.last().is_none_or(follows_list) { EOF } else { EOF_AFTER_HEADER };
        counts.extend((!is_open).then_some((Count::Eof, eof)));
        counts
    }

    /// Whether the next lines may start with two of so many vertices, which then count no lines.
    fn has_edges(&self, state: &State, vertices: Variable) -> bool {
        state.cursors.iter().zip(&self.evidence.ends).filter(|(at, end)| at < end).all(
            |(&at, _)| {
                let last = state.layout.value(self.evidence, vertices, at - 1);
                let ends = self.evidence.words_of(at).get(..2);
                ends.is_some_and(|ends| {
                    ends.iter().all(|end| (Some(0)..=last).contains(&integer(end)))
                })
            },
        )
    }

    /// The state after a queued step, if the inputs allow it.
    fn take(&mut self, place: usize) -> Option<State> {
        let (before, step, cost) = &self.steps[place];
        let mut state = State::clone(before);
        state.layout.cost += cost;
        self.work += WORK_PER_STEP;
        let count = match step {
            Step::OpenSets(count) => {
                let parts = state.layout.parts.len()..MAX_PARTS;
                // The number of data sets is no size within them.
                let own = count.size().map(Size::variables).unwrap_or_default();
                state.variables.retain(|variable| !own.contains(variable));
                state.layout.sets = Some(Sets { count: count.clone(), parts, passes: Vec::new() });
                state.before_sets = Some(Rc::new(state.clone()));
                return Some(state);
            }
            Step::CloseSets => return self.close_sets(&state),
            Step::Line => None,
            Step::Lines(count) => Some(count.clone()),
        };
        let mut runs = Vec::new();
        for (input, at) in state.cursors.iter_mut().enumerate() {
            let (run, next) =
                self.run(&state.layout, count.as_ref().unwrap_or(&ONCE), input, *at)?;
            runs.push(run);
            *at = next;
        }
        self.add_part(&mut state, count, runs)?;
        Some(state)
    }

    /// A finished layout, with the shapes and the cost that all its lines bear out.
    fn settle(&mut self, state: State) -> Option<Layout> {
        let State { mut layout, estimates, .. } = state;
        if !estimates.is_empty() {
            self.work += self.evidence.lines.len();
        }
        for estimate in estimates {
            estimate.settle(self.evidence, &mut layout)?;
        }
        Some(layout)
    }

    /// The lines that `count` takes from `at` on, and the line after them.
    fn run(
        &self,
        layout: &Layout,
        count: &Count,
        input: usize,
        at: usize,
    ) -> Option<(Range<usize>, usize)> {
        let (evidence, last) = (self.evidence, self.evidence.ends[input]);
        let end = match count {
            Count::Given(size) => {
                at.checked_add(size.value(|variable| layout.value(evidence, variable, at - 1), 0)?)?
            }
            Count::Eof => last.max(at),
            Count::Sentinel(sentinel) => {
                let end = (at..last).find(|&line| self.is_sentinel(sentinel, line))?;
                return Some((at..end, end + 1));
            }
        };
        (end <= evidence.inputs[input].end).then_some((at..end, end))
    }

    fn is_sentinel(&self, sentinel: &str, line: usize) -> bool {
        self.evidence
            .words_of(line)
            .iter()
            .copied()
            .eq(sentinel.split_whitespace().map(str::as_bytes))
    }

    fn add_part(
        &mut self,
        state: &mut State,
        count: Option<Count>,
        runs: Vec<Range<usize>>,
    ) -> Option<()> {
        let evidence = self.evidence;
        let mut part = Part { count, runs, shape: Shape::Text };
        let spread = estimate::spread(&part);
        let is_estimate = spread.is_some();
        let lines = spread.unwrap_or_else(|| part.lines().collect());
        self.work += lines.len();
        let (layout, variables) = (&state.layout, &state.variables[..]);
        let is_repeated = part.count.is_some();
        let mut used = layout.used();
        used.extend(part.sizes().into_iter().flat_map(Size::variables));
        let sighting =
            Sighting { evidence, layout, variables, used: &used, lines: &lines, is_repeated };
        let (shape, cost) = sighting.cheapest()?;
        state.estimates.extend(is_estimate.then(|| Rc::new(Estimate::new(sighting, cost))));
        let is_count = |&word: &usize| {
            lines.iter().all(|&(line, _)| {
                integer(evidence.words_of(line)[word]).is_some_and(|value| value >= 0)
            })
        };
        let words = (0..if is_repeated { 0 } else { shape.head() }).filter(is_count);
        state.variables.extend(words.map(|word| Variable { part: layout.parts.len(), word }));
        while state.variables.len() > MAX_VARIABLES {
            // The first and the latest are the likeliest to count something.
            state.variables.remove(MAX_VARIABLES / 2);
        }
        part.shape = shape;
        state.layout.parts.push(Rc::new(part));
        state.layout.cost += cost;
        Some(())
    }

    /// Reads all data sets as the first was read, and shapes their parts anew from all of them.
    fn close_sets(&mut self, open: &State) -> Option<State> {
        let mut state = State::clone(open.before_sets.as_ref()?);
        let (first, outer_variables) = (state.layout.parts.len(), state.variables.clone());
        let mut all = open.layout.clone();
        for part in &mut all.parts[first..] {
            Rc::make_mut(part).runs.clear();
        }
        let mut passes = Vec::new();
        for (input, at) in state.cursors.iter_mut().enumerate() {
            passes.push(self.read_sets(&mut all, input, at)?);
        }
        for part in all.parts.drain(first..).map(Rc::unwrap_or_clone) {
            let used = state.layout.used();
            let sizes = Size::candidates(&state.variables, |variable| used.contains(&variable));
            state.layout.cost += PART
                + match &part.count {
                    Some(Count::Given(size)) => sizes.iter().find(|(other, _)| other == size)?.1,
                    Some(Count::Sentinel(line)) if line.is_empty() => BLANK_SENTINEL,
                    Some(_) => SENTINEL,
                    None => 0,
                };
            self.add_part(&mut state, part.count, part.runs)?;
        }
        let (count, parts) = (all.sets?.count, first..state.layout.parts.len());
        // Two sets that nothing counts are as likely two different lists, and lines of any length
        // can be grouped in any way.
        let are_few = passes.iter().all(|&it| it == passes[0] && it <= 2);
        if state.layout.parts[first..].iter().all(|part| part.shape.is_open_ended())
            && count.size().is_none()
        {
            return None;
        } else if count == Count::Eof && are_few {
            state.layout.cost += EOF;
        }
        state.layout.sets = Some(Sets { count, parts, passes });
        state.variables = outer_variables;
        Some(state)
    }

    /// Adds one input's lines to the runs of the data sets' parts, and says how many sets it has.
    fn read_sets(&mut self, layout: &mut Layout, input: usize, at: &mut usize) -> Option<usize> {
        let Sets { count, parts, .. } = layout.sets.clone()?;
        let given = match count {
            Count::Given(_) => Some(self.run(layout, &count, input, *at)?.0.len()),
            _ => None,
        };
        let last = self.evidence.ends[input];
        for pass in 0..=last.saturating_sub(*at) {
            match count {
                Count::Given(_) if given == Some(pass) => return Some(pass),
                Count::Eof if *at >= last => return Some(pass),
                Count::Sentinel(ref sentinel) if *at < last && self.is_sentinel(sentinel, *at) => {
                    *at += 1;
                    return Some(pass);
                }
                _ => {}
            }
            for part in parts.start..layout.parts.len() {
                let count = layout.parts[part].count.as_ref().unwrap_or(&ONCE);
                let (run, next) = self.run(layout, count, input, *at)?;
                Rc::make_mut(&mut layout.parts[part]).runs.push(run);
                *at = next;
                self.work += 1;
            }
        }
        None
    }
}
