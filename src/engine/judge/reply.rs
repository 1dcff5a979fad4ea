//! Asking a program's harness for a call or a unit test, and reading what came of it.
//!
//! `program/harness/mod.rs` describes the form of a request and its reply.

use std::hash::{BuildHasher, RandomState};

use bstr::ByteSlice;

use crate::base::error::Result;
use crate::base::model::{Data, PRINTS, RAISES};
use crate::engine::program::Program;
use crate::input::call::{Value, last_name};

pub(super) struct Request {
    /// What the program gets on standard input.
    pub data: Data,
    /// A submission cannot guess it, so nothing that it prints passes for an outcome.
    mark: String,
}

pub(super) struct Reply {
    /// What the program printed while it was loaded.
    pub opening: Vec<u8>,
    /// What it printed during the call or the test.
    pub prints: Vec<u8>,
    /// `None` if the program ended before there was one.
    pub outcome: Option<String>,
}

/// An exception, as a harness reports it.
pub(super) struct Raised<'a> {
    /// The name of its class, and then those of the classes above it.
    pub kinds: Vec<&'a str>,
    pub message: &'a str,
}

impl Request {
    /// `stdin` is left for the submission to read.
    pub fn new(program: &Program, wanted: &str, stdin: &[u8]) -> Result<Self> {
        let random = RandomState::new();
        let mark = format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1));
        let body = format!("{mark}\n{}", program.request(wanted)?);
        let data = [format!("{:010}{body}", body.len()).as_bytes(), stdin].concat().into();
        Ok(Self { data, mark })
    }

    pub fn reply_in(&self, stdout: &[u8]) -> Reply {
        let parts: Vec<_> = stdout.splitn_str(4, &self.mark).collect();
        Reply {
            opening: parts[0].to_vec(),
            prints: parts.get(1).copied().unwrap_or_default().to_vec(),
            outcome: (parts.len() == 4).then(|| parts[2].to_str_lossy().into_owned()),
        }
    }
}

impl Reply {
    pub fn raised(&self) -> Option<Raised<'_>> {
        let rest = self.outcome.as_ref()?.strip_prefix(RAISES)?;
        let (kinds, message) = rest.split_once(": ").unwrap_or((rest, ""));
        Some(Raised { kinds: kinds.split(' ').map(last_name).collect(), message: message.trim() })
    }

    pub fn returns_nothing(&self) -> bool {
        let is_nothing = |text: &String| matches!(Value::parse(text), Some(Value::Nothing(_)));
        self.outcome.as_ref().is_some_and(|it| it.len() < 16 && is_nothing(it))
    }

    /// The outcome of a call, as an answer would give it.
    pub fn as_answer(&self) -> Vec<u8> {
        let text = match (self.raised(), &self.outcome) {
            (Some(raised), _) => format!("{RAISES}{}", raised.kinds[0]),
            (None, None) => return Vec::new(),
            _ if self.returns_nothing() && !self.prints.trim_ascii().is_empty() => {
                format!("{PRINTS}{}", Value::Text(self.prints.to_str_lossy().into_owned(), '"'))
            }
            (None, Some(outcome)) => outcome.clone(),
        };
        (text + "\n").into_bytes()
    }
}
