//! What a legal input looks like: the language that describes it, and inference from samples.

mod description;
pub(crate) mod infer;

pub(crate) use description::{
    Description, DescriptionError, RangeEnd, Reach, Unreached, canonical_number, is_convex,
    is_prime,
};
