//! What the commands do. Each workflow combines the engine with the analyses.

pub(crate) mod bundle;
pub(crate) mod class;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod harden;
pub(crate) mod receive;
pub(crate) mod scaffold;
pub(crate) mod stress;
pub(crate) mod verify;
pub(crate) mod watch;
