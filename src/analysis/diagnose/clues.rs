//! The suspects that traces show: faults as they happened, and lines that go with failing.

use super::coverage::{CoverageMatrix, Observation};
use super::subject::Subject;
use super::suspect::{Clue, Evidence, Suspect};
use super::trace::{Fault, Trace};
use crate::analysis::mutation::{Aim, Context, MutantKind};
use crate::analysis::syntax::{self, Probed, Role, Site};
use crate::base::model::{Mistake, Verdict};

pub(super) struct Clues<'a> {
    pub subject: &'a Subject<'a>,
    pub probed: &'a Probed,
}

impl Clues<'_> {
    pub fn clue(&self, evidence: Evidence, site: &Site, reason: impl AsRef<str>) -> Option<Clue> {
        Some((evidence, self.subject.suspect(&site.path, site.line, reason)?))
    }

    /// The first variable that is read before it is set, and the first `scanf` that fails.
    pub fn faults(&self, trace: &Trace, of_uninit: Evidence) -> Vec<Clue> {
        let (mut scan, mut clues) = (None, Vec::new());
        for fault in &trace.faults {
            match *fault {
                Fault::FailedScan { site, got } => {
                    scan = scan.or(self.probed.site(site).zip(Some(got)))
                }
                Fault::UninitRead { site } => {
                    clues.extend(
                        self.probed
                            .site(site)
                            .and_then(|read| self.uninit_read(read, scan, of_uninit)),
                    );
                    break;
                }
            }
        }
        if let Some((site, got)) = scan {
            let evidence = if got.is_some() { Evidence::Fault } else { Evidence::ReadsPastEnd };
            clues.extend(self.clue(evidence, site, failed_scan(site, got)));
        }
        clues
    }

    /// An uninitialised read that the failing case does not show, but another does.
    pub fn faults_elsewhere(&self, coverage: &CoverageMatrix) -> Vec<Clue> {
        if coverage.focus.has_uninit_read() {
            return Vec::new();
        }
        let other = coverage.others.iter().find(|seen| seen.has_uninit_read());
        let Some(trace) = other.and_then(|seen| seen.trace.as_ref()) else { return Vec::new() };
        let mut clues = self.faults(trace, Evidence::Fault);
        for (evidence, suspect) in &mut clues {
            *evidence = Evidence::MaybeUninit;
            suspect.reason.insert_str(0, "in another case, ");
        }
        clues
    }

    fn uninit_read(
        &self,
        read: &Site,
        scan: Option<(&Site, Option<usize>)>,
        evidence: Evidence,
    ) -> Option<Clue> {
        let Role::Read { name, declared_on } = &read.role else { return None };
        if let Some((site @ Site { role: Role::Scan { targets, .. }, .. }, got)) = scan
            && targets.contains(name)
        {
            let reason = format!(
                "{}, so line {} reads `{name}` before it has a value",
                failed_scan(site, got),
                read.line
            );
            return self.clue(evidence, site, reason);
        }
        let reason = format!(
            "reads `{name}` before it has a value: line {declared_on} declares it without one"
        );
        self.clue(evidence, read, reason)
    }

    pub fn endless_loop(&self, seen: &Observation) -> Option<Clue> {
        let number = seen.running_loop(self.probed)?;
        let site = self.probed.site(number)?;
        let Role::Round { deciding, .. } = &site.role else { return None };
        let has_changed = seen.trace.as_ref()?.late.as_ref()?.changed.contains(&number);
        if has_changed || deciding.is_empty() {
            let reason = "this loop was still running when the program was stopped: it never \
                          ends, or is too slow";
            return self.clue(Evidence::RunningLoop, site, reason);
        }
        let verb = if deciding.len() == 1 { "stays" } else { "stay" };
        let reason = format!(
            "this loop never ends: `{}` {verb} the same, so its condition stays true",
            deciding.join("` and `")
        );
        self.clue(Evidence::Cause, site, reason)
    }

    /// Where a program chose an exit code other than 0, as far as its lines show.
    pub fn ending(&self, Observation { case, result, trace }: &Observation) -> Option<Clue> {
        let trace = trace.as_ref().filter(|_| case.settings.kind.is_program());
        let is_only_fault = result.slip == Some(Mistake::ExitCode);
        let evidence = if is_only_fault { Evidence::Mistake } else { Evidence::Ending };
        let trace = trace.filter(|_| result.verdict == Verdict::RuntimeError)?;
        let reason = "this line ends the program with an exit code other than 0";
        let last = self.clue(evidence, self.probed.site(*trace.order.last()?)?, reason);
        let chooses_code = |(_, suspect): &Clue| {
            let code = suspect.source.replace([' ', '(', ')'], "");
            ["return", "exit"]
                .iter()
                .any(|word| code.contains(word) && !code.contains(&format!("{word}0")))
        };
        let void_main = self.subject.files.iter().find_map(|file| {
            let functions = syntax::children(file.root()).into_iter();
            let context = Context::new(file, Aim::Repair);
            let mut fixes = functions.flat_map(|it| file.language.mutants(&context, it));
            let line = fixes.find(|fix| fix.kind == MutantKind::Omission)?.line;
            self.subject.suspect(&file.path, line, "`void main` gives a random exit code")
        });
        void_main.map(|suspect| (evidence, suspect)).or(last.filter(chooses_code))
    }

    /// Where a problem's driver does the printing, a wrong value comes out of a `return`.
    pub fn last_return(&self, Observation { case, result, trace }: &Observation) -> Option<Clue> {
        let prints =
            |(_, site): (usize, &Site)| matches!(site.role, Role::Statement { prints: true });
        let has_driver =
            self.subject.sources.driver().is_some() && !self.probed.sites().any(prints);
        let is_called = has_driver || !case.settings.kind.is_program();
        if result.verdict != Verdict::WrongAnswer || !is_called {
            return None;
        }
        let sites = || {
            trace
                .iter()
                .flat_map(|trace| trace.order.iter().rev())
                .filter_map(|site| self.probed.site(*site))
        };
        let reason = "this is the last `return` that runs; its value may have gone wrong earlier";
        let mut clues = sites().filter_map(|site| self.clue(Evidence::Result, site, reason));
        let unreturned = || {
            self.clue(
                Evidence::Result,
                sites().next()?,
                "this is the last line that runs, and the program never reaches a `return`",
            )
        };
        clues.find(|(_, suspect)| suspect.source.contains("return")).or_else(unreturned)
    }

    /// The first number in the failing case that does not fit its type. Hashes overflow on purpose,
    /// so a place where passing cases do that too is passed over.
    pub fn overflow(&self, coverage: &CoverageMatrix) -> Vec<Clue> {
        let passing: Vec<_> = coverage.passing().filter_map(|seen| seen.trace.as_ref()).collect();
        let is_telling = |(site, _): &&(usize, String)| {
            let has_it = |trace: &&&Trace| trace.overflows.iter().any(|(other, _)| other == site);
            passing.iter().filter(has_it).count() * 4 <= passing.len()
        };
        let overflows = coverage.focus.trace.iter().flat_map(|trace| &trace.overflows);
        let Some((site, text)) = overflows
            .filter(is_telling)
            .find_map(|(it, text)| Some((self.probed.site(*it)?, text)))
        else {
            return Vec::new();
        };
        let evidence = if passing.is_empty() { Evidence::Bystander } else { Evidence::Cause };
        let team_reason =
            (!coverage.focus.case.is_public()).then(|| "an integer overflows".to_owned());
        let seen = self.clue(evidence, site, format!("integer overflow: {text}"));
        let mut clues =
            Vec::from_iter(seen.map(|(_, it)| (evidence, Suspect { team_reason, ..it })));
        if let Role::Calculation { total: Some((name, line)) } = &site.role {
            let reason = format!("the type of `{name}` is too narrow for line {}", site.line);
            clues.extend(
                self.subject.suspect(&site.path, *line, reason).map(|it| (Evidence::Bystander, it)),
            );
        }
        clues
    }
}

fn failed_scan(site: &Site, got: Option<usize>) -> String {
    match (&site.role, got) {
        (Role::Scan { wanted, .. }, Some(got)) if got < *wanted => {
            format!(
                "`scanf` gets only {got} of {wanted} values, because the input does not fit its \
                 format string"
            )
        }
        _ => "`scanf` fails, because the input has already ended".to_owned(),
    }
}
