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

    /// From now on every run that can start warm does so, and no ordinary run confirms it.
    pub fn always_warm(self) -> Self {
        self.with("GRADER_WARM_START", "always")
    }

    /// How many programs start warm in this command. Checks of a script's syntax count too.
    pub fn warm_runs(&self, line: &str) -> usize {
        let log = self.command(line).env("GRADER_LOG", "1").output().unwrap().stderr;
        String::from_utf8_lossy(&log).matches("after a warm start").count()
    }

    /// How many live processes have their working folder in this world's scratch space.
    pub fn programs_running(&self) -> usize {
        self.programs_with("").len()
    }

    /// The ids of those processes that have `word` in their command lines.
    pub fn programs_with(&self, word: &str) -> Vec<String> {
        let is_meant = |process: &fs::DirEntry| {
            let line = fs::read(process.path().join("cmdline")).unwrap_or_default();
            process.path().join("cwd").read_link().is_ok_and(|it| it.starts_with(self.path("tmp")))
                && String::from_utf8_lossy(&line).contains(word)
        };
        let processes = fs::read_dir("/proc").unwrap().flatten().filter(is_meant);
        processes.map(|process| process.file_name().to_string_lossy().into_owned()).collect()
    }

    pub(super) fn as_nobody(&self, command: &mut Command) {
        command.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin").env("HOME", self.path(""));
    }
}
