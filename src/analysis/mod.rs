//! Finding out why a program is wrong.
//!
//! `search` generates and shrinks inputs. `mutation` makes small changes to sources, which `syntax`
//! parses with the help of a `language`. `diagnose` finds suspect lines, and `counterexample`
//! brings a failing input and its diagnosis together.

pub(crate) mod counterexample;
pub(crate) mod diagnose;
pub(crate) mod language;
pub(crate) mod mutation;
pub(crate) mod search;
pub(crate) mod syntax;
