//! An input description together with the place it was written, for located errors.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::input::{Description, DescriptionError};

pub(crate) struct InputDescription {
    pub parsed: Description,
    /// The passages, each on new lines.
    pub text: String,
    /// The description itself, and then any conditions that narrow it.
    passages: Vec<Passage>,
}

/// Text in the description language, and where it was written.
#[derive(Clone)]
pub(super) struct Passage {
    name: String,
    file: Arc<str>,
    range: Range<usize>,
}

impl Passage {
    /// `text` is the value at `span` of `file`.
    pub fn within(name: &str, file: &str, span: Range<usize>, text: &str) -> Self {
        // With escapes in the value, only the value itself can be pointed into.
        let (file, start) =
            file[span.clone()].find(text).map_or((text, 0), |start| (file, span.start + start));
        Self { name: name.to_owned(), file: file.into(), range: start..start + text.len() }
    }

    fn text(&self) -> &str {
        &self.file[self.range.clone()]
    }
}

impl InputDescription {
    pub fn inline(name: &str, text: &str) -> Result<Self> {
        Self::of(vec![Passage::within(name, text, 0..text.len(), text)])
    }

    pub(super) fn narrowed(&self, conditions: impl IntoIterator<Item = Passage>) -> Result<Self> {
        Self::of(self.passages.iter().cloned().chain(conditions).collect())
    }

    pub(super) fn of(passages: Vec<Passage>) -> Result<Self> {
        let text = passages.iter().map(Passage::text).collect::<Vec<_>>().join("\n");
        let parsed = Description::parse_narrowed(&text, passages[0].range.len())
            .map_err(|error| locate(&passages, &error))?;
        Ok(Self { parsed, text, passages })
    }

    pub fn locate(&self, error: &DescriptionError) -> Error {
        locate(&self.passages, error)
    }
}

fn locate(passages: &[Passage], error: &DescriptionError) -> Error {
    let (mut index, mut start) = (0, error.span.start);
    while start > passages[index].range.len() && index + 1 < passages.len() {
        start -= passages[index].range.len() + 1;
        index += 1;
    }
    let Passage { name, file, range } = &passages[index];
    let [start, end] = [start, start + error.span.len()].map(|at| range.end.min(range.start + at));
    Error::at(name, file, start..end, &error.message)
}

impl fmt::Debug for InputDescription {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}
