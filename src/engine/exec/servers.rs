//! Deciding which servers are worth starting.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use crate::platform::Server;

/// A server takes about as long to start as two ordinary runs, so it waits for this many.
const ORDINARY_RUNS: u32 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum WarmMode {
    Off,
    #[default]
    On,
    /// For tests: every run that can start warm does so, and no ordinary run confirms it.
    Always,
}

#[derive(Default)]
pub(super) struct Demand {
    /// By the hash of each server: how often it was wanted, or `None` if it does not work.
    wishes: Mutex<HashMap<u64, Option<u32>>>,
}

impl Demand {
    fn with<T>(&self, server: &Server, change: impl FnOnce(&mut Option<u32>) -> T) -> T {
        let mut hasher = DefaultHasher::new();
        server.hash(&mut hasher);
        let mut wishes = self.wishes.lock().unwrap_or_else(PoisonError::into_inner);
        change(wishes.entry(hasher.finish()).or_insert(Some(0)))
    }

    /// Counts one more run that could use `server`, and says whether to start it now.
    pub fn justifies(&self, server: &Server, is_eager: bool) -> bool {
        self.with(server, |wishes| {
            *wishes = wishes.map(|count| count.saturating_add(1));
            wishes.is_some_and(|count| is_eager || server.is_urgent || count > ORDINARY_RUNS)
        })
    }

    /// The server did not outlast its first run, so it must wait again for ordinary runs.
    pub fn forget(&self, server: &Server) {
        self.with(server, |wishes| *wishes = wishes.and(Some(0)));
    }

    pub fn give_up(&self, server: &Server) {
        self.with(server, |wishes| *wishes = None);
    }
}
