//! `problem.yaml` and DOMjudge's ini: the problem's kind and its limits.

use serde_json::{Value, json};

use super::package::Package;
use crate::base::error::{Result, bail};
use crate::base::model::{MIB, number};
use crate::engine::judge::TestSet;
use crate::engine::problem::Problem;

pub(super) struct Config<'a> {
    pub set: &'a TestSet<'a>,
    pub is_scored: bool,
    /// Whether the output validator gives scores.
    pub has_scores: bool,
    /// For the legacy version's default output validator, where all cases have the same.
    pub flags: Vec<String>,
}

pub(super) fn title(problem: &Problem) -> &str {
    if problem.title().is_empty() { problem.id() } else { problem.title() }
}

impl Config<'_> {
    pub fn add(&self, package: &mut Package) -> Result<()> {
        let problem = self.set.judge.problem;
        let mut keys =
            json!({"name": title(problem), "uuid": uuid(problem), "limits": self.limits(package)?});
        if !problem.origin().credit.is_empty() {
            keys["source"] = problem.origin().credit.clone().into();
        }
        if package.is_legacy() {
            self.add_legacy_keys(&mut keys, package)?;
        } else {
            self.add_newer_keys(&mut keys, package);
        }
        package.add_yaml("problem.yaml".to_owned(), &keys);
        if !problem.build_rules().package_languages.is_empty() {
            package.lose("the list of allowed languages is left out");
        }
        let files = problem.task().files();
        for name in [&files.input, &files.output].into_iter().flatten() {
            package.lose(format!(
                "the file {name} is not used: submissions must use standard input and output"
            ));
        }
        Ok(())
    }

    fn limits(&self, package: &mut Package) -> Result<Value> {
        let (limits, all) = (self.set.judge.limits, self.set.judge.problem.limits());
        for language in all.by_language.keys() {
            package.lose(format!("the separate limits for {language} are left out"));
        }
        let mut longest = 0;
        for answer in self.set.cases.iter().flat_map(|case| &case.answer) {
            longest = longest.max(answer.len()?);
        }
        Ok(json!({
            "memory": limits.memory.div_ceil(MIB),
            "output": limits.output_for(longest).div_ceil(MIB),
            // The format's usual 60 s are left to the validator that stands for a description.
            "validation_time": all.jury.time.as_secs_f64().ceil().max(60.0) as u64,
        }))
    }

    fn add_legacy_keys(&self, keys: &mut Value, package: &mut Package) -> Result<()> {
        let (judge, task) = (&self.set.judge, self.set.judge.problem.task());
        if task.max_passes() > 1 {
            bail!(
                "the legacy version cannot hold a problem with several passes; use version \
                 2025-09"
            );
        }
        keys["type"] = if self.is_scored { "scoring" } else { "pass-fail" }.into();
        let words = [
            (!task.is_compared(), "custom"),
            (task.is_interactive(), "interactive"),
            (self.has_scores, "score"),
        ];
        for (key, text) in
            [("validation", chosen(&words)), ("validator_flags", self.flags.join(" "))]
        {
            if !text.is_empty() {
                keys[key] = text.into();
            }
        }
        if self.has_scores {
            package.lose(if task.is_interactive() {
                "DOMjudge 8.3 and 9.0 cannot judge this package, because its interactor gives \
                 part credit; for DOMjudge 9.0, export version 2025-09 instead"
            } else {
                "DOMjudge 8.3 cannot judge this package, because its checker gives part credit; \
                 use a later DOMjudge"
            });
        }
        if self.is_scored {
            package.lose("DOMjudge gives points only from version 10 on");
        }
        let timing = judge.problem.limits().timing;
        keys["limits"]["time_multiplier"] = number(timing.accepted_margin);
        keys["limits"]["time_safety_margin"] = number(timing.too_slow_margin);
        let seconds = judge.limits.time.as_secs_f64();
        package.add_text("domjudge-problem.ini".to_owned(), format!("timelimit = {seconds}\n"));
        package.lose("only DOMjudge reads the time limit; Kattis derives one from the solutions");
        Ok(())
    }

    fn add_newer_keys(&self, keys: &mut Value, package: &mut Package) {
        let (judge, task) = (&self.set.judge, self.set.judge.problem.task());
        keys["problem_format_version"] = "2025-09".into();
        // DOMjudge reads one text, and no list.
        keys["type"] = chosen(&[
            (self.is_scored, "scoring"),
            (!self.is_scored, "pass-fail"),
            (task.is_interactive(), "interactive"),
            (task.max_passes() > 1, "multi-pass"),
        ])
        .into();
        let (seconds, timing) = (judge.limits.time.as_secs_f64(), judge.problem.limits().timing);
        let limits = &mut keys["limits"];
        limits["time_limit"] = seconds.into();
        // The limit must be a multiple of it.
        if seconds.fract() != 0.0 {
            limits["time_resolution"] = seconds.into();
        }
        limits["time_multipliers"] = json!({
            "ac_to_time_limit": timing.accepted_margin,
            "time_limit_to_tle": timing.too_slow_margin,
        });
        if task.max_passes() > 1 {
            limits["validation_passes"] = task.max_passes().into();
        }
        if self.is_scored {
            package.lose("BAPCtools cannot open a problem that has points");
        }
        if task.is_compared() || self.is_scored {
            package.lose(
                "DOMjudge reads the settings for comparing and scoring only in the legacy version",
            );
        }
    }
}

fn chosen(words: &[(bool, &str)]) -> String {
    let words: Vec<_> =
        words.iter().filter(|(is_chosen, _)| *is_chosen).map(|(_, word)| *word).collect();
    words.join(" ")
}

/// The same for every export of a problem, so that a judge takes a later one for an update.
fn uuid(problem: &Problem) -> String {
    let hash = blake3::hash(format!("{}\n{}", problem.id(), problem.title()).as_bytes());
    let mut bytes = [0; 16];
    bytes.copy_from_slice(&hash.as_bytes()[..16]);
    uuid::Builder::from_custom_bytes(bytes).into_uuid().to_string()
}
