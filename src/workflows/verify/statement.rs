//! Notes where a problem's statement and its description disagree.

use super::Verification;
use crate::analysis::search::guess;
use crate::base::error::Result;
use crate::base::suggestion::Note;
use crate::engine::judge::TestSet;
use crate::input::Description;

/// Small inputs show the lower bounds and the ranges of values.
const SMALL_ROUNDS: u64 = 80;

impl Verification {
    pub(super) fn compare_with_statement(&mut self, set: &TestSet) -> Result<()> {
        let problem = set.judge.problem;
        let Some(written) = &problem.authoring().description else { return Ok(()) };
        let stated = guess::stated_for(problem, &set.cases)?.filter(|it| it.guessed.is_empty());
        let Some(stated) = stated else { return Ok(()) };
        let Some(Ok(read)) = stated.text.as_deref().map(Description::parse) else { return Ok(()) };
        if let Some(why) = first_misfit(&written.parsed, &read) {
            let text = format!("the description allows an input that the statement forbids: {why}");
            self.notes.push(Note::new(text));
        }
        // A constraint that was not understood may be what forbids it.
        if stated.is_complete()
            && let Some(why) = first_misfit(&read, &written.parsed)
        {
            let text = format!("the statement allows an input that the description forbids: {why}");
            self.notes.push(Note::new(text));
        }
        Ok(())
    }
}

/// Why `judge` rejects one of the inputs that `source` generates.
fn first_misfit(source: &Description, judge: &Description) -> Option<String> {
    let small = (0..SMALL_ROUNDS).map(|round| source.generate(1, round));
    let inputs = small.chain(std::iter::once_with(|| Ok(source.generate_scaled(1, 1.0)?.input)));
    inputs.flatten().find_map(|input| judge.validate_loosely(&input).err()).map(|it| it.message)
}
