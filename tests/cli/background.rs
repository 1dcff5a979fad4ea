//! A grader that a test talks to while it runs.

use std::process::Child;

use rustix::process::Signal;

use crate::world::{World, signal};

/// A grader that runs until interrupted, and is killed if the test fails first.
pub struct Background(pub Child);

impl Background {
    /// Everything that it prints goes to the file `log`.
    pub fn start(world: &World, line: &str) -> Self {
        let log = std::fs::File::create(world.path("log")).unwrap();
        Self(world.command(line).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    pub fn interrupt(mut self) {
        signal(&self.0, Signal::INT);
        assert_eq!(self.0.wait().unwrap().code(), Some(130));
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
