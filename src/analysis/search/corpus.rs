//! The inputs that a search keeps in order to vary them: those that showed something new.

use std::collections::{BTreeMap, HashSet};
use std::sync::{PoisonError, RwLock};

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::model::Data;
use crate::base::random::Random;
use crate::base::text;
use crate::engine::judge::TestCase;

/// A larger input takes too long to run many variations of it.
pub(super) const MAX_BYTES: u64 = 16 << 10;
const MAX_CLASSES: usize = 6;
/// So many inputs of each class are kept even if they reach nothing new.
const FIRST_INPUTS: usize = 8;

/// An input, with what a program did on it.
pub(crate) struct Novelty {
    pub case: TestCase,
    /// Each statement that ran, and how often, roughly.
    pub coverage: Vec<(usize, u8)>,
}

/// Sorted by the class of their answers, so that a rare `Yes` is varied as often as all the `No`s.
#[derive(Default)]
pub(crate) struct Corpus(RwLock<BTreeMap<Vec<u8>, Class>>);

#[derive(Default)]
struct Class {
    inputs: Vec<Vec<u8>>,
    reached: HashSet<(usize, u8)>,
}

/// The first word of an answer, if that names a case as `Yes` and `-1` do. Otherwise it is empty.
pub(crate) fn answer_class(answer: &Data) -> Result<Vec<u8>> {
    let start = answer.start(16)?;
    let word = start.fields_with(char::is_whitespace).next().unwrap_or_default();
    let is_special = matches!(word, b"0" | b"-1") || word.iter().all(u8::is_ascii_alphabetic);
    Ok(if is_special { word.to_vec() } else { Vec::new() })
}

impl Corpus {
    /// Keeps the input if it reached something that no other of its class did.
    pub fn offer(&self, Novelty { case, coverage }: Novelty) -> Result<()> {
        if case.input.len()? > MAX_BYTES {
            return Ok(());
        }
        let mut classes = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let mut name = case.answer.as_ref().map(answer_class).transpose()?.unwrap_or_default();
        if classes.len() >= MAX_CLASSES && !classes.contains_key(&name) {
            name.clear();
        }
        let (class, input) = (classes.entry(name).or_default(), text::unix(&case.input.bytes()?));
        let known = class.reached.len();
        class.reached.extend(coverage);
        if (class.reached.len() > known || class.inputs.len() < FIRST_INPUTS)
            && !class.inputs.contains(&input)
        {
            class.inputs.push(input);
        }
        Ok(())
    }

    pub(super) fn pick(&self, random: &mut Random) -> Option<Vec<u8>> {
        let classes = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let class = classes.values().nth(random.below(classes.len()))?;
        // The latest input has come furthest, and has been varied least.
        let any = random.pick(&class.inputs);
        class.inputs.last().filter(|_| random.chance(40)).or(Some(any)).cloned()
    }
}
