//! What many cases and many mutants say about each line, where nothing was seen to go wrong.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::coverage::{CoverageMatrix, Observation};
use super::tally::{HALF_TRUSTED_RUNS, Tally};

use super::subject::Subject;
use super::suspect::{Clue, Evidence, Suspect};
use super::trace::Trace;
use crate::analysis::mutation::{Mutant, MutantKind};
use crate::analysis::syntax::{Construct, Printers, Probed, Role, Site, SourceFile};
use crate::analysis::syntax::{ancestors, line_of};
use crate::base::text::plural;

/// Code from the author's library has been used before, so evidence against it counts this much.
const LIBRARY_WEIGHT: f64 = 0.4;

/// The index of a file, and a line in it.
pub(super) type Line = (usize, usize);

#[derive(Default)]
struct Facts {
    is_library: bool,
    /// Of the failing and of the passing cases, how many run the line.
    runs: [usize; 2],
    /// The mutant that helps most, and the one that changes failing cases most and others least.
    best: Option<(f64, Tally)>,
    sharpest: Option<(f64, Tally)>,
    /// A mutant changes the wrong output, so that depends on this line.
    matters: bool,
}

/// The lines that can have had a say in the failing case.
pub(super) struct Lines {
    facts: BTreeMap<Line, Facts>,
    /// How many failing and passing cases were traced.
    traced: [usize; 2],
}

/// The lines of printing helpers, and of functions that stand among others that never run.
fn library_lines(file: &SourceFile, has_run: impl Fn(Node) -> bool) -> BTreeSet<usize> {
    let (printers, mut by_class) = (Printers::of(file), BTreeMap::<_, Vec<_>>::new());
    for function in file.all(Construct::Function) {
        let class = ancestors(function).find(|outer| file.construct(*outer) == Construct::Class);
        by_class.entry(class.map(|it| it.id())).or_default().push((has_run(function), function));
    }
    let mut lines = BTreeSet::new();
    for functions in by_class.values() {
        let unused = functions.iter().filter(|(has_run, _)| !has_run).count();
        for (_, function) in functions {
            let text = file.text(*function);
            let head = text.split('(').next().unwrap_or_default().to_lowercase();
            let is_own = ["main", "solve", "run"].iter().any(|name| head.contains(name));
            if (unused >= 2 && unused * 3 >= functions.len() && !is_own)
                || printers.helper_name(*function).is_some()
            {
                lines.extend(line_of(*function)..=function.end_position().row + 1);
            }
        }
    }
    lines
}

fn traces<'a>(seen: impl Iterator<Item = &'a Observation>) -> Vec<&'a Trace> {
    seen.filter_map(|seen| seen.trace.as_ref()).collect()
}

/// The lines of `file` that the failing case may run. `traces` are of failing and passing cases.
fn facts_of(
    file: &SourceFile,
    probed: &Probed,
    focus: Option<&Trace>,
    traces: &[Vec<&Trace>; 2],
) -> BTreeMap<usize, Facts> {
    let is_statement = |(_, site): &(usize, &Site)| {
        site.path == file.path && matches!(site.role, Role::Statement { .. })
    };
    let runs = |site| traces.each_ref().map(|all| all.iter().filter(|it| it.has_run(site)).count());
    let sites: Vec<_> = probed
        .sites()
        .filter(is_statement)
        .map(|(number, site)| (site, runs(number), focus.is_none_or(|it| it.has_run(number))))
        .collect();
    let has_run = |function: Node| {
        let mut inside =
            sites.iter().filter(|it| function.byte_range().contains(&it.0.range.start));
        inside.any(|(_, runs, _)| *runs != [0, 0])
    };
    // A line outside every statement, such as a constant's, counts as run by every case.
    let mut by_line =
        vec![Some(traces.each_ref().map(Vec::len)); file.root().end_position().row + 2];
    for function in file.all(Construct::Function).filter(|it| focus.is_some() && !has_run(*it)) {
        by_line[line_of(function)..=function.end_position().row + 1].fill(None);
    }
    let mut started = 0;
    for (site, runs, is_in_focus) in &sites {
        let breaks = file.bytes[site.range.clone()].iter().filter(|it| **it == b'\n').count();
        // Of the statements that start on one line, the first speaks for it.
        let is_later = site.line == std::mem::replace(&mut started, site.line);
        by_line[site.line + usize::from(is_later)..=site.line + breaks]
            .fill(is_in_focus.then_some(*runs));
    }
    let library = library_lines(file, has_run);
    let facts = |(line, runs): (usize, Option<_>)| {
        Some((line, Facts { runs: runs?, is_library: library.contains(&line), ..Facts::default() }))
    };
    by_line.into_iter().enumerate().filter_map(facts).collect()
}

impl Lines {
    pub fn new(subject: &Subject, probed: &Probed, coverage: &CoverageMatrix) -> Self {
        let traces = [traces(coverage.failing()), traces(coverage.passing())];
        let mut facts = BTreeMap::new();
        for (index, file) in subject.files.iter().enumerate() {
            let lines = facts_of(file, probed, coverage.focus.trace.as_ref(), &traces);
            facts.extend(lines.into_iter().map(|(line, facts)| ((index, line), facts)));
        }
        Self { facts, traced: traces.map(|all| all.len()) }
    }

    /// Whether the failing case runs `line`, or one next to it that could move to its side.
    pub fn is_near_run(&self, (file, line): Line) -> bool {
        self.facts.contains_key(&(file, line)) || self.facts.contains_key(&(file, line + 1))
    }

    pub fn has_run(&self, line: Line) -> bool {
        self.facts.contains_key(&line)
    }

    pub fn is_library(&self, line: Line) -> bool {
        self.facts.get(&line).is_some_and(|facts| facts.is_library)
    }

    pub fn note_that_it_matters(&mut self, line: Line) {
        self.facts.entry(line).or_default().matters = true;
    }

    pub fn add(&mut self, file: usize, mutant: &Mutant, tally: Tally) {
        // The more mutants of a kind there are, the more of them help by chance. Another type may
        // help through undefined behaviour.
        let weight = match mutant.kind {
            MutantKind::Condition => 0.7,
            kind if kind.is_rare() || kind == MutantKind::Type => 0.85,
            kind => 1.0 - f64::from(kind as u8) / 100.0,
        };
        log::debug!("evidence of a mutant: {} {:?} {tally:?}", mutant.line, mutant.kind);
        let facts = self.facts.entry((file, mutant.line)).or_default();
        let sharpness = if mutant.kind == MutantKind::Condition { 0.0 } else { tally.sharpness() };
        for (known, score) in [(&mut facts.best, tally.quality()), (&mut facts.sharpest, sharpness)]
        {
            if score * weight > known.map_or(0.0, |(most, _)| most) {
                *known = Some((score * weight, tally));
            }
        }
    }

    /// From 0 to 1: how much more often failing cases run the line than passing ones.
    pub fn coverage_score(&self, line: Line) -> f64 {
        let Some(Facts { runs, .. }) = self.facts.get(&line).filter(|_| self.traced[1] > 0) else {
            return 0.0;
        };
        let [failing, passing] =
            [0, 1].map(|kind| runs[kind] as f64 / self.traced[kind].max(1) as f64);
        // Among a few cases, only a line that no passing case runs stands out.
        let is_telling = runs[1] == 0 || self.traced[1] as f64 >= HALF_TRUSTED_RUNS;
        if is_telling { failing * (failing - passing).max(0.0) } else { 0.0 }
    }

    fn evidence(&self, line: Line) -> Vec<(Evidence, String)> {
        let Some(facts) = self.facts.get(&line) else { return Vec::new() };
        let weight = if facts.is_library { LIBRARY_WEIGHT } else { 1.0 };
        let breaks = |tally: Tally| match (tally.broken, tally.passing) {
            (_, 0) => String::new(),
            (0, passing) => {
                format!(", and breaks none of {}", plural(passing as usize, "passing case"))
            }
            (broken, passing) => {
                format!(", but breaks {broken} of {}", plural(passing as usize, "passing case"))
            }
        };
        let helps = facts.best.map(|(score, tally @ Tally { helped, failing, .. })| {
            let reason = format!(
                "a small edit of this line gives the right values in {helped} of {}",
                plural(failing as usize, "failing case")
            );
            (Evidence::Edit(score * weight), reason + &breaks(tally))
        });
        let changes = facts.sharpest.map(|(score, tally @ Tally { changed, failing, .. })| {
            let reason = format!(
                "the wrong output depends on this line: an edit changes it in {changed} of {}",
                plural(failing as usize, "failing case")
            );
            (Evidence::Influence(score * weight), reason + &breaks(tally))
        });
        let ([failing, passing], [all_failing, all_passing]) = (facts.runs, self.traced);
        let how = if passing == 0 { "only" } else { "mostly" };
        let runs = format!(
            "{how} failing cases run this line: it ran in {failing} of {all_failing} failing \
             cases, and in {passing} of {all_passing} passing cases"
        );
        let covers = (Evidence::Coverage(self.coverage_score(line) * weight), runs);
        let matters = facts.matters.then(|| {
            (Evidence::Dependence(weight), "the wrong output depends on this line".to_owned())
        });
        [helps, changes, Some(covers), matters]
            .into_iter()
            .flatten()
            .filter(|(it, _)| it.score() > 0.0)
            .collect()
    }

    /// What is known against `line` so far.
    pub fn score(&self, line: Line) -> f64 {
        self.evidence(line).iter().map(|(evidence, _)| evidence.score()).sum()
    }

    pub fn clues(&self, subject: &Subject) -> Vec<Clue> {
        let mut clues = Vec::new();
        for (&(file, line), facts) in &self.facts {
            let evidence = self.evidence((file, line));
            let suspect = |reason| subject.suspect(&subject.files[file].path, line, reason);
            let is_code = |suspect: &Suspect| {
                suspect.source.contains(char::is_alphanumeric)
                    && !suspect.source.starts_with(['#', '/'])
                    || facts.matters
            };
            clues.extend(
                evidence
                    .into_iter()
                    .filter_map(|(it, reason)| Some((it, suspect(reason).filter(is_code)?))),
            );
        }
        clues
    }
}
