//! A change that makes a right program slightly wrong, to see whether its tests notice.

use super::edit::Edit;
use super::file::SourceFile;

pub(crate) struct Fault {
    pub edit: Edit,
    /// What must change with it for the program to stay sound, such as a `scanf` format.
    pub companions: Vec<Edit>,
    /// What it does, where the edited line would not make that plain.
    pub effect: Option<String>,
}

impl From<Edit> for Fault {
    fn from(edit: Edit) -> Self {
        Self { edit, companions: Vec::new(), effect: None }
    }
}

impl Fault {
    pub fn applied(&self, file: &SourceFile) -> Vec<u8> {
        let mut edits: Vec<_> = self.companions.iter().chain([&self.edit]).collect();
        edits.sort_by_key(|edit| edit.range.start);
        let mut text = file.bytes.clone();
        for edit in edits.into_iter().rev() {
            text.splice(edit.range.clone(), edit.text.bytes());
        }
        text
    }
}
