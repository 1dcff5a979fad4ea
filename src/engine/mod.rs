//! From a problem and a submission to a result: loading, building, running and judging.

pub(crate) mod compare;
pub(crate) mod exec;
pub(crate) mod generate;
pub(crate) mod judge;
pub(crate) mod problem;
pub(crate) mod program;
