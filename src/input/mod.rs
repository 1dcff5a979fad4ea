//! What a legal input looks like: the language that describes it, and inference from samples.

pub(crate) mod infer;
mod language;

pub(crate) use language::{
    Description, DescriptionError, RangeEnd, Reach, Unreached, canonical_number, is_convex,
    is_prime,
};
