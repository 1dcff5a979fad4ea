//! Plumbing and plain data that every other folder may use: errors, text, files and the cache.

pub(crate) mod archive;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod model;
pub(crate) mod random;
pub(crate) mod settings;
pub(crate) mod store;
pub(crate) mod suggestion;
pub(crate) mod text;
pub(crate) mod yaml;
