//! What only the tests for Linux need of a world: users, signals, scripts and `/proc`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use super::{GRADER, World};

const NOBODY: u32 = 65534;

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn signal(child: &Child, signal: rustix::process::Signal) {
    rustix::process::kill_process(rustix::process::Pid::from_child(child), signal).unwrap();
}

impl World {
    /// From now on the grader runs as an ordinary user, who owns all that is here so far.
    pub fn for_ordinary_user(mut self) -> Self {
        if is_root() {
            self.is_nobody = true;
            fs::copy(GRADER, self.path("grader")).unwrap();
            for entry in walkdir::WalkDir::new(self.folder.path()) {
                std::os::unix::fs::lchown(entry.unwrap().path(), Some(NOBODY), Some(NOBODY))
                    .unwrap();
            }
        }
        self
    }

    pub fn script(&self, name: &str, content: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{content}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// How many live processes have their working folder in this world's scratch space.
    pub fn programs_running(&self) -> usize {
        let folders = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|process| process.path().join("cwd").read_link().ok());
        folders.filter(|folder| folder.starts_with(self.path("tmp"))).count()
    }

    pub(super) fn as_nobody(&self, command: &mut Command) {
        command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin").env("HOME", self.path(""));
    }
}
