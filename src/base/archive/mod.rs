//! Unpacking archives into the cache, within stated limits and never outside their folder.
//!
//! `kind` knows them by name, `entries` reads any of them alike, and `unpack` writes them out.
//! `pack` makes the zips that the grader hands out.

mod entries;
mod kind;
mod pack;
mod unpack;

pub(crate) use kind::{is_archive, stem};
pub(crate) use pack::pack;
pub(crate) use unpack::{ArchiveLimits, Rules, Unpacked, unpack};
