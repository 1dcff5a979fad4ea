//! Which of a problem's cases to work on.
//!
//! It is passed beside the problem and never changes it, so whatever follows from all the cases,
//! such as a derived time limit, is the same under every selection.

use super::case::{Case, Patterns};
use super::definition::Problem;
use crate::base::error::{Result, bail};
use crate::base::text;

#[derive(Debug, PartialEq)]
pub(crate) enum Selection {
    All,
    /// For work that makes its own inputs.
    Nothing,
    /// By name or glob.
    Matching(Vec<String>),
}

impl Selection {
    pub fn cases_of<'a>(&self, problem: &'a Problem) -> Result<Vec<&'a Case>> {
        let all = &problem.tests.cases;
        let wanted = match self {
            Self::All => return Ok(all.iter().collect()),
            Self::Nothing => return Ok(Vec::new()),
            Self::Matching(wanted) => wanted,
        };
        let patterns = Patterns::new(wanted)?;
        let is_chosen = |case: &&Case| patterns.matches(&case.name) || wanted.contains(&case.name);
        let chosen: Vec<_> = all.iter().filter(is_chosen).collect();
        if chosen.is_empty() {
            let names: Vec<_> = all.iter().map(|case| &case.name).collect();
            let (wanted, names) = (wanted.join("`, `"), text::some_of(&names));
            bail!("no case matches `{wanted}`; {} has {names}", problem.id);
        }
        Ok(chosen)
    }
}
