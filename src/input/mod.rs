//! What a legal input looks like: the language that describes it, inference from samples, and the
//! reading of statements. For a function, the input is a call.

pub(crate) mod call;
mod description;
pub(crate) mod infer;
pub(crate) mod statement;

pub(crate) use description::{
    Constants, Description, DescriptionError, RangeEnd, Reach, Unreached, canonical_number,
    is_convex, is_prime,
};
