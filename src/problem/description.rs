//! An input description together with the place it was written, for located errors.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::input::{Description, DescriptionError};

pub(crate) struct InputDescription {
    pub parsed: Description,
    pub text: String,
    origin: Origin,
}

struct Origin {
    name: String,
    file: String,
    /// Where the description starts in `file`.
    offset: usize,
}

impl InputDescription {
    pub fn inline(name: &str, text: &str) -> Result<Self> {
        Self::within(name, text, 0..text.len(), text)
    }

    /// `text` is the value at `span` of `file`.
    pub(super) fn within(name: &str, file: &str, span: Range<usize>, text: &str) -> Result<Self> {
        // With escapes in the value, only the value itself can be pointed into.
        let (file, offset) =
            file[span.clone()].find(text).map_or((text, 0), |start| (file, span.start + start));
        let origin = Origin { name: name.to_owned(), file: file.to_owned(), offset };
        let parsed = Description::parse(text).map_err(|error| origin.locate(&error))?;
        Ok(Self { parsed, text: text.to_owned(), origin })
    }

    pub fn locate(&self, error: &DescriptionError) -> Error {
        self.origin.locate(error)
    }
}

impl Origin {
    fn locate(&self, error: &DescriptionError) -> Error {
        Error::at(
            &self.name,
            &self.file,
            self.offset + error.span.start..self.offset + error.span.end,
            &error.message,
        )
    }
}
