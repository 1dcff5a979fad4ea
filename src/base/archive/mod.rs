//! Unpacking archives into the cache, within stated limits and never outside their folder.
//!
//! `kind` knows them by name, `entries` reads any of them alike, and `unpack` writes them out.

mod entries;
mod kind;
mod unpack;

pub(crate) use kind::{is_archive, stem};
pub(crate) use unpack::{ArchiveLimits, Rules, Unpacked, unpack};
