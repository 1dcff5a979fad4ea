//! Who handed something in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Student {
    /// No two in a class are alike: namesakes have their ids added.
    #[serde(rename = "student")]
    pub name: String,
    /// The course platform's number for them, where the download has one.
    #[serde(rename = "student_id", skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}
