//! The one way from a submission to a result.
//!
//! A [`TestSet`] admits a program (`submission`) and evaluates it (`evaluate`). That orders the
//! cases (`schedule`), runs each (`run`, `pass`), checks what it printed (`check`) and adds up the
//! points (`scoring`). Work on generated inputs joins at [`Judge::run`].

mod admission;
mod calls;
mod check;
mod conversation;
pub(crate) mod crash;
mod deadline;
mod demands;
mod doubt;
mod engine;
mod evaluate;
mod exception;
mod fingerprint;
mod hints;
mod java_hints;
mod jury;
mod leaks;
mod pass;
mod printed;
mod problem_judge;
mod protocol;
mod reply;
mod run;
mod run_limits;
mod schedule;
mod scorer;
mod scoring;
mod stored;
mod submission;
mod test_case;
mod test_set;
#[cfg(test)]
mod tests;
mod unit_tests;
mod validate;
mod verdict;
mod warm;
mod workers;

pub(crate) use deadline::Deadline;
pub(crate) use engine::{Engine, EngineOptions, JuryCall};
pub(crate) use evaluate::Policy;
pub(crate) use leaks::MEMORY_CHECKER;
pub(crate) use printed::Verbosity;
pub(crate) use problem_judge::Judge;
pub(crate) use run::Run;
pub(crate) use run_limits::RunLimits;
pub(crate) use schedule::Skipping;
pub(crate) use scoring::Scores;
pub(crate) use stored::ResultStore;
pub(crate) use submission::Submission;
pub(crate) use test_case::TestCase;
pub(crate) use test_set::TestSet;
pub(crate) use validate::Validators;
