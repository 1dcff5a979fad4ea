//! Taking problems from the Competitive Companion browser extension.

mod inbox;
mod server;
mod task;

pub(crate) use inbox::{Inbox, Received};
pub(crate) use server::{PORTS, listen};
