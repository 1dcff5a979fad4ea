//! The legal inputs of a problem, as far as varying and shrinking them goes.

use std::sync::Arc;

use super::guess::stored_cases;
use crate::base::error::Result;
use crate::base::model::CaseKind;
use crate::base::random::Random;
use crate::engine::judge::TestCase;
use crate::engine::problem::{Problem, Selection};
use crate::input::call::Signatures;
use crate::input::{Constants, Description};

#[derive(Clone, Debug)]
pub(crate) enum Domain {
    Text(Description),
    /// It is always a guess, made from the known calls.
    Calls(Arc<Signatures>),
}

impl Domain {
    pub fn vary(
        &self,
        parent: &[u8],
        constants: &Constants,
        random: &mut Random,
    ) -> Option<Vec<u8>> {
        match self {
            Self::Text(description) => description.vary(parent, constants, random),
            Self::Calls(calls) => calls.vary(parent, &constants.numbers, random),
        }
    }

    /// The error says why `input` is not in the domain. `fails` gives `None` to end the search.
    pub fn shrink(
        &self,
        input: &[u8],
        fails: &mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Result<Vec<u8>, String> {
        match self {
            Self::Text(description) => {
                description.shrink(input, fails).map_err(|it| it.to_string())
            }
            Self::Calls(calls) => Ok(calls.shrink(input, fails)),
        }
    }
}

/// What the problem's calls and `also` have in common. `None` if new cases are no calls, or if no
/// call has a literal argument.
pub(crate) fn signatures(
    problem: &Problem,
    selection: &Selection,
    also: Option<&TestCase>,
) -> Result<Option<Arc<Signatures>>> {
    if problem.tests().settings.kind != CaseKind::Call {
        return Ok(None);
    }
    let stored = stored_cases(problem, selection)?;
    // A new call gets no input and no files, so it cannot stand for one that has them.
    let also = also.filter(|case| stored.iter().all(|known| known.name != case.name));
    let plain = stored.iter().chain(also).filter(|case| case.settings.is_only_a_call());
    let calls = plain.map(|case| case.input.bytes()).collect::<Result<Vec<_>>>()?;
    Ok(Signatures::of(calls.iter().map(Vec::as_slice)).map(Arc::new))
}
